"""The view of any game that describes its table as widgets."""

from functools import cached_property

from rich.console import Group, RenderableType
from rich.text import Text

from tablecast_clients.terminal.scene import Json
from tablecast_clients.terminal.views.view import View
from tablecast_clients.terminal.widgets.candidates import all_candidates
from tablecast_clients.terminal.widgets.drawing import Drawing
from tablecast_clients.terminal.widgets.lines import Lines
from tablecast_clients.terminal.widgets.words import tappable


class WidgetView(View):
    @cached_property
    def _shown(self) -> Json:
        return dict(self.scene.private.get("view") or self.scene.public.get("view") or {"widgets": []})

    @cached_property
    def _lines(self) -> Lines:
        candidates = all_candidates(self.scene.moves, self.scene.forms, self._shown.get("defaults", {}))
        return Lines(tappable(self._shown["widgets"]) if candidates else {}, candidates)

    def draw(self, typed: str) -> RenderableType:
        drawing = Drawing(self.scene, self._lines.items, typed)
        parts = [drawing.column(self._shown["widgets"])]
        if self.scene.playing and (prompt := self._shown.get("prompt")):
            parts += ["", Text(prompt, "bold")]
        return Group(*parts)

    def choices(self) -> dict[str, Json]:
        return self._lines.listed

    def hint(self) -> str:
        ways = self._lines.usages()
        if lines := list(self.choices()):
            examples = " or ".join(dict.fromkeys((lines[0], max(lines, key=lambda line: line.count(" ")))))
            ways.append(f"a move such as {examples}, or pick one with Tab")
        return f"Type {', or '.join(ways)}." if ways else ""

    def interpret(self, line: str) -> Json | None:
        return self._lines.read(line)
