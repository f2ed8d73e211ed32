"""`tablecast serve`."""

import asyncio
import contextlib
import gc
import sys
from functools import partial
from typing import TYPE_CHECKING

from tablecast.cli.options import with_settings
from tablecast.logs import configure_logs
from tablecast.settings import Settings
from tablecast.tasks import cancel_and_wait

if TYPE_CHECKING:
    from tablecast.server import Server


@with_settings()
def serve(settings: Settings) -> None:
    """Run the host. Each flag is also a TABLECAST_* variable, and a key in the --config file."""
    from tablecast.server import Server  # slow to import, and only needed here

    configure_logs(settings.log_level, settings.log_format)
    _allow_many_sockets()
    # A move makes many short-lived objects and no cycles, so the collector's default pace is wasted work.
    gc.freeze()
    gc.set_threshold(100_000, 10, 100)
    # Each statement of a SQLite commit waits for the interpreter's lock, which a busy loop keeps this long.
    sys.setswitchinterval(0.0005)
    server = Server(settings)
    with asyncio.Runner(loop_factory=_fastest_loop) as runner, contextlib.suppress(KeyboardInterrupt):
        try:
            runner.run(server.run(partial(_greet, server)))
        finally:  # the runner would cancel what is left only once, and then wait for it
            runner.run(cancel_and_wait(*asyncio.all_tasks(runner.get_loop())))


def _fastest_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            wanted = 65_536 if hard == resource.RLIM_INFINITY else hard
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _greet(server: "Server") -> None:
    import segno

    settings, phones = server.settings, server.lan_urls()
    print("tablecast is ready.")
    print(f"  Open    {server.url(settings.listen_on)}")
    print(f"  MQTT    {server.link.location}")
    print(f"  Data    {server.store.location}")
    if settings.lan:
        print(f"  Phones  {' or '.join(phones) or 'cannot reach this machine: it is on no network'}")
    if phones:
        with contextlib.suppress(UnicodeEncodeError):  # a terminal without block characters
            segno.make(phones[0], micro=False).terminal(compact=True, border=2)
    sys.stdout.flush()
