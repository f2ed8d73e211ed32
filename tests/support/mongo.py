"""Real mongod processes on free loopback ports."""

import secrets
import shutil
import signal
import subprocess

import pytest
from pymongo import MongoClient
from pymongo.errors import PyMongoError

from tests.support.programs import program
from tests.support.server import free_port, until

_SHARED = pytest.StashKey()


class Mongod:
    def __init__(self, folder, *flags):
        mongod = program("mongod", "micromamba create -y -p .tools -c conda-forge mongodb")
        self.data = folder / "db"
        self.data.mkdir(parents=True, exist_ok=True)
        self.port, self.log = free_port(), folder / "mongod.log"
        self.address = f"127.0.0.1:{self.port}"
        self.command = [
            *(mongod, "--dbpath", self.data, "--port", str(self.port), "--bind_ip", "127.0.0.1"),
            *("--nounixsocket", "--wiredTigerCacheSizeGB", "0.25", "--quiet", *flags),
            *("--setParameter", "enableTestCommands=1"),
            *("--setParameter", "diagnosticDataCollectionEnabled=false"),
        ]
        self.process = None

    def launch(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log)
        return self

    def start(self):
        return self.launch().wait()

    def wait(self):
        def up():
            assert self.process.poll() is None, f"mongod ended:\n{self.log.read_text()[-3000:]}"
            return self.hello()

        until(up, "mongod to start", timeout=90)
        return self

    def client(self, **options):
        return MongoClient("127.0.0.1", self.port, directConnection=True, **options)

    def admin(self, command, value=1, **arguments):
        with self.client() as client:
            return client.admin.command(command, value, **arguments)

    def hello(self):
        try:
            with self.client(timeoutMS=300) as client:
                return client.admin.command("hello")
        except PyMongoError:
            return {}

    def kill(self):
        if self.process is not None:
            self.process.send_signal(signal.SIGKILL)
            self.process.wait(timeout=30)

    def discard(self):
        self.kill()
        shutil.rmtree(self.data)  # its journal alone takes hundreds of megabytes


class ReplicaSet:
    """`with ReplicaSet(folder) as mongo:`, then `mongo.url()` names a new database each time."""

    def __init__(self, folder, size=1):
        flags = ("--replSet", "rs0", "--oplogSize", "50")
        self.nodes = [Mongod(folder / f"node{number}", *flags) for number in range(size)]

    def __enter__(self):
        try:
            for node in self.nodes:
                node.launch()
            members = [{"_id": n, "host": node.wait().address} for n, node in enumerate(self.nodes)]
            settings = {"electionTimeoutMillis": 1500, "heartbeatIntervalMillis": 500}
            self.nodes[0].admin("replSetInitiate", {"_id": "rs0", "members": members, "settings": settings})
            self.primary()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.discard()

    def primary(self):
        def elected():
            alive = [node for node in self.nodes if node.process.poll() is None]
            return next((node for node in alive if node.hello().get("isWritablePrimary")), None)

        return until(elected, "a primary", timeout=90)

    def url(self, database=None):
        hosts = ",".join(node.address for node in self.nodes)
        return f"mongodb://{hosts}/{database or 't' + secrets.token_hex(6)}?replicaSet=rs0"


@pytest.fixture(scope="session")
def mongo(pytestconfig, tmp_path_factory):
    """One node for all the tests that leave it running, whichever conftest.py imports this."""
    if _SHARED not in pytestconfig.stash:
        shared = pytestconfig.stash[_SHARED] = ReplicaSet(tmp_path_factory.mktemp("mongo")).__enter__()
        pytestconfig.add_cleanup(shared.__exit__)
    return pytestconfig.stash[_SHARED]
