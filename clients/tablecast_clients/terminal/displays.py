"""The two ways to sit at the terminal: a full screen, or line by line for pipes and screen readers."""

import contextlib
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterable

from rich.cells import cell_len
from rich.console import Console, Group
from rich.layout import Layout
from rich.padding import Padding
from rich.text import Text

from tablecast_clients.terminal import keyboard, screen
from tablecast_clients.terminal.scene import Scene
from tablecast_clients.terminal.seat import Seat
from tablecast_clients.terminal.text import clean
from tablecast_clients.terminal.views import view_of

_SETTLE_SECONDS = 0.01  # lets the topics of one change arrive together
_TICK_SECONDS = 0.5
_OFFLINE_SECONDS = 1.0
_RECONNECTING = "Reconnecting…"


def _in_background(
    seat: Seat, handle: Callable[[str], None], source: Iterable[str], last: bool = False
) -> None:
    """Handles each item on a thread. A fault ends the program; with `last`, so does the source's end."""

    def run() -> None:
        ends = True
        try:
            for item in source:
                handle(item)
            ends = last
        finally:
            seat.done |= ends
            seat.changed.set()

    threading.Thread(target=run, daemon=True).start()


class _Display:
    def __init__(self, seat: Seat, console: Console) -> None:
        self.seat, self.console = seat, console
        self.scene = Scene()
        self.offline = False

    def follow(self, draw: Callable[[], None]) -> None:
        """Draws on each change, and once more after the last."""
        seen = time.monotonic()
        while True:
            done = self.seat.done
            self.seat.changed.clear()
            if scene := self.seat.scene():
                if scene.moves and not self.scene.moves and "snap" not in view_of(scene).choices():
                    self.console.bell()
                self.scene, seen = scene, time.monotonic()
            self.offline = time.monotonic() - seen > _OFFLINE_SECONDS
            draw()
            if done:
                return
            self.seat.changed.wait(_TICK_SECONDS)
            time.sleep(_SETTLE_SECONDS)


class FullScreen(_Display):
    def __init__(self, seat: Seat, console: Console) -> None:
        super().__init__(seat, console)
        self.typed = ""
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._drawn = ""

    def run(self) -> None:
        with keyboard.unbuffered(), self.console.screen():
            _in_background(self.seat, self._press, keyboard.keys())
            _in_background(self.seat, self.seat.enter, iter(self._lines.get, None))
            self.follow(self._draw)

    def _press(self, key: str) -> None:
        view = view_of(self.scene)
        if key == "end":
            self.seat.done = True
        elif key == " " and not self.typed:
            if "snap" in view.choices() and not self.offline:
                self._lines.put("snap")
        elif key == "enter":
            if not self.offline or self.typed in ("quit", "exit", "q"):
                self._lines.put(self.typed)
                self.typed = ""
        elif key == "backspace":
            self.typed = self.typed[:-1]
        elif key == "clear":
            self.typed, self.seat.page, self.seat.notice = "", None, ""
        elif len(key) == 1:
            self.typed += clean(key)
        elif " " not in self.typed:  # an arrow must not wipe out a half-written sentence
            self.typed = view.step(self.typed, key)
        self.seat.changed.set()

    def _draw(self) -> None:
        seat, scene, (width, height) = self.seat, self.scene, self.console.size
        typed, page = self.typed, seat.page
        news = list(seat.news.lines(scene).values())
        hint = "Enter goes back." if page else screen.hint(scene)
        while typed and cell_len(typed) > width - 20:
            typed = typed[1:]
        foot = [
            Text(_RECONNECTING if self.offline else seat.notice, "bold yellow"),
            Text(hint, "dim"),
            Text.assemble(screen.state(scene, clock=True), (" > ", "bold"), typed, (" ", "reverse")),
        ]
        foot_rows = self.console.render_lines(Group(*foot), self.console.options.reset_height())
        frame = Layout()
        frame.split_column(
            Layout(screen.heading(scene), size=1),
            Layout(Padding(page or screen.body(scene, typed, news, width), (height > 22, 0, 0, 0))),
            Layout(Group(*foot), size=len(foot_rows)),
        )
        with self.console.capture() as capture:
            self.console.update_screen(frame)
        if (drawn := capture.get()) != self._drawn:
            self._drawn = drawn
            self.console.file.write(drawn)
            self.console.file.flush()


class Lines(_Display):
    """Prints the news as it comes, and the table whenever it has changed."""

    def __init__(self, seat: Seat, console: Console) -> None:
        super().__init__(seat, console)
        self._told = 0
        self._drawn = ""
        self._busy = threading.Lock()

    def run(self) -> None:
        # Its own file object: Python cannot exit while a thread is reading sys.stdin.
        with contextlib.suppress(OSError):
            lines = open(0, encoding=sys.stdin.encoding, errors="replace", closefd=False)  # noqa: SIM115
            _in_background(self.seat, self._enter, lines, last=self.seat.client.session is not None)
        self.follow(self._draw)

    def _enter(self, line: str) -> None:
        self.seat.enter(line)
        with self._busy:
            if self.seat.page or self.seat.notice:
                self.console.print(self.seat.page or Text(self.seat.notice, "bold yellow"))

    def _draw(self) -> None:
        scene, console = self.scene, self.console
        choices = " ".join(view_of(scene).choices())
        state = Text(f"Your move: {choices}", "bold green") if choices else screen.state(scene, clock=False)
        with self._busy:
            for self._told, line in self.seat.news.lines(scene, self._told).items():  # noqa: B020
                console.print(line)
            with console.capture() as capture:
                console.print(
                    "", screen.heading(scene), screen.table(scene, ""), screen.scores(scene), sep="\n"
                )
                console.print(Text(screen.hint(scene), "dim"))
                console.print(state, soft_wrap=True)
            drawn = f"{_RECONNECTING}\n" if self.offline else capture.get()
            if drawn != self._drawn:
                self._drawn = drawn
                console.file.write(drawn)
                console.file.flush()
