"""A real Mosquitto on free loopback ports, run from what `tablecast mosquitto-config` writes."""

import socket
import subprocess

from typer.testing import CliRunner

from tablecast.cli.app import app
from tests.support.programs import program
from tests.support.server import free_port, until


class Mosquitto:
    """`with Mosquitto(folder) as broker:`, then `broker.url` is for --broker. `flags` go to the command."""

    def __init__(self, folder, *flags):
        self.program = program("mosquitto", "apt-get install mosquitto")
        self.folder, self.conf, self.log = folder, folder / "mosquitto.conf", folder / "mosquitto.log"
        self.port, self.ws_port = free_port(), free_port()
        ports = ["--mqtt-port", str(self.port), "--ws-port", str(self.ws_port)]
        done = CliRunner().invoke(app, ["mosquitto-config", str(folder), *ports, *map(str, flags)])
        assert done.exit_code == 0, done.exception
        self.url = done.stdout.strip()
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen([self.program, "-c", self.conf], stdout=log, stderr=log)

        def up():
            assert self.process.poll() is None, f"Mosquitto ended:\n{self.log.read_text()}"
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        until(up, "Mosquitto to start")
        return self

    def kill(self):
        if self.process is not None:
            self.process.kill()
            self.process.wait(timeout=30)

    def restart(self):
        self.kill()
        return self.start()
