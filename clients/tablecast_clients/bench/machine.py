"""What a run needs of this machine: enough open files, and a server of its own."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

_SPARE_FILES = 256
_START_SECONDS = 60


@dataclass(frozen=True)
class OwnServer:
    address: str
    pid: int
    filesystem: str | None


def allow_connections(count: int) -> None:
    """Raises the limit on open files, for this process and the server that it starts."""
    if sys.platform == "win32":
        return
    import resource

    needed = count + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < needed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        except (ValueError, OSError):
            raise OSError(f"This run needs {needed} open files, and `ulimit -Hn` allows {hard}.") from None


@contextlib.contextmanager
def own_server(flags: Sequence[str], parent: Path | None = None) -> Iterator[OwnServer]:
    """Runs `tablecast serve` on free loopback ports, with its data in a temporary folder under `parent`."""
    # Not the system's temporary folder, which is often in memory, where a commit costs nothing.
    parent = parent or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parent.mkdir(parents=True, exist_ok=True)
    mqtt_port, http_port = _free_ports()
    address = f"http://127.0.0.1:{http_port}"
    # The operator's variables may name the store or broker of a host that people are playing on.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TABLECAST_")}
    with tempfile.TemporaryDirectory(prefix="tablecast-bench-", dir=parent) as name:
        folder = Path(name).resolve()
        command = [sys.executable, "-m", "tablecast", "serve", "--data", str(folder / "data")]
        command += ["--mqtt-port", str(mqtt_port), "--http-port", str(http_port), "--command-rate", "0"]
        log = folder / "server.log"
        with log.open("wb") as output:
            process = subprocess.Popen([*command, *flags], env=environment, stdout=output, stderr=output)
        try:
            _await_health(process, address, log)
            yield OwnServer(address, process.pid, _filesystem(folder))
        finally:
            process.terminate()
            try:
                process.wait(15)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


def _await_health(process: subprocess.Popen[bytes], address: str, log: Path) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            opener.open(f"{address}/healthz", timeout=5).close()
        except OSError:
            time.sleep(0.05)
        else:
            return
    said = [line for line in log.read_text(errors="replace").splitlines() if line.strip()]
    reason = said[-1].removeprefix("tablecast: ") if said else "it is silent."
    raise ChildProcessError(f"The server did not start: {reason}")


def _filesystem(folder: Path) -> str | None:
    mounts = [mount for mount in psutil.disk_partitions(all=True) if folder.is_relative_to(mount.mountpoint)]
    return max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype if mounts else None
