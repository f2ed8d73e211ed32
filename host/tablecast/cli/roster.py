"""Reads a list of members, as a spreadsheet or an editor saves it."""

import csv
import hashlib
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tablecast.accounts import Admission
from tablecast.core.commands.messages import Hello
from tablecast.core.operators.logins import SESSION_ID
from tablecast.errors import UserError
from tablecast.kit.messages import Refusal
from tablecast.textfile import read_text

_DELIMITERS = ",;\t|"
_HEADINGS = {  # without case, spaces or signs. Of two columns for one part, the earlier word here wins.
    "id": ("id", "playerid", "sessionid", "session", "username", "user", "login", "userid", "memberid"),
    "name": ("displayname", "name", "names", "fullname", "playername", "membername", "player", "member"),
    "first": ("firstname", "givenname", "forename", "first"),
    "last": ("lastname", "familyname", "surname", "last"),
}
_ADVICE = (
    'Put a heading above each column: "name" (or "first name" and "last name"), and "id" if you have ids.'
)

Row = tuple[int, list[str]]  # its line's number, and its cells
Columns = dict[str, int]  # the place of each part of _HEADINGS that the list has


class Member(NamedTuple):
    id: str
    name: str
    line: int = 0


def read_roster(path: Path) -> list[Member]:
    """Raises a UserError that names the line of the first fault. A member without an id gets one."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise UserError(f'{path} is a workbook. Save the sheet as "CSV UTF-8", and give that file.')
    columns, rows = _table(read_text(path), path)
    members: dict[str, Member] = {}
    given = [_member(line, cells, columns, path) for line, cells in rows]
    taken, uses = {each.id for each in given}, Counter[str]()
    for member in given:
        if member.name and not member.id:
            member = member._replace(id=_free_id(id_for(member.name), taken, uses))
        if member.id and (earlier := members.setdefault(member.id, member)).name != member.name:
            raise UserError(f'{path}: lines {earlier.line} and {member.line} both have the id "{member.id}".')
    if not members:
        raise UserError(f"{path} lists nobody.")
    return [*members.values()]


def id_for(name: str) -> str:
    """The same name always gives the same id, so that a longer list can be enrolled again."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", name.casefold()) if each.isascii())
    words = "-".join(re.findall(r"[a-z0-9]+", letters.replace("'", "")))
    return words or f"member-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def checked_name(name: str) -> str:
    """Raises a Refusal for a name that HELLO would refuse."""
    return Hello.read({"name": name}, f'The name "{name[:60]}" does not fit').name or name


def _table(text: str, path: Path) -> tuple[Columns, list[Row]]:
    """Takes the delimiter under which most headings are known. Rows above the headings are a title."""
    try:
        readings = [[*_rows(text, delimiter)] for delimiter in _DELIMITERS]
    except csv.Error as error:
        raise UserError(f"{path} is not a list of members: {error}.") from error
    headed = [
        (columns, rows, place)
        for rows in readings
        for place, (_, cells) in enumerate(rows[:20])
        if (columns := _columns(cells))
    ]
    if headed:
        columns, rows, place = max(headed, key=lambda each: (len(each[0]), len(each[1][each[2]][1])))
        headings = rows[place][1]
        for line, cells in rows[place + 1 :]:
            if len(cells) > len(headings):
                raise UserError(f"{path}, line {line}, has more cells than there are headings. {_ADVICE}")
        return columns, [row for row in rows[place + 1 :] if row[1] != headings]
    rows = max(readings, key=lambda rows: sum(len(cells) for _, cells in rows))
    return _guess_columns(rows, path), rows


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [
            " ".join(unicodedata.normalize("NFC", cell).strip("\ufeff\u200b\x1a").split()) for cell in row
        ]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("# "):
            yield reader.line_num, cells


def _columns(cells: Sequence[str]) -> Columns:
    words = [re.sub(r"[\W_]", "", cell.casefold()) for cell in cells]
    found = {
        part: next((words.index(each) for each in headings if each in words), None)
        for part, headings in _HEADINGS.items()
    }
    return {part: place for part, place in found.items() if place is not None}


def _guess_columns(rows: Sequence[Row], path: Path) -> Columns:
    """Without headings: names alone, or ids and names. "Ann,Smith" could be either, and is refused."""
    width = max((len(cells) for _, cells in rows), default=1)
    if width == 1:
        return {"name": 0}
    firsts = [cells[0] for _, cells in rows]
    capitalised = sum(each.istitle() for each in firsts)
    if width == 2 and all(map(SESSION_ID.fullmatch, firsts)) and 2 * capitalised <= len(firsts):
        return {"id": 0, "name": 1}
    raise UserError(f"{path} has {width} columns, and it is not clear which has the names. {_ADVICE}")


def _member(line: int, cells: Sequence[str], columns: Columns, path: Path) -> Member:
    parts = {part: cells[place] for part, place in columns.items() if place < len(cells) and cells[place]}
    player = parts.get("id", "")
    if player and not SESSION_ID.fullmatch(player):
        raise UserError(f'{path}, line {line}: "{player[:80]}" cannot be an id. {Admission.BAD_ID.value}')
    # Beside only one of "first name" and "surname", the column "name" holds the other half.
    halves = ("first" in columns) + ("last" in columns)
    order = ("name",) if halves != 1 and "name" in parts else ("first", "name", "last")
    name = " ".join(parts[part] for part in order if part in parts)
    try:
        return Member(player, checked_name(name) if name else player, line)
    except Refusal as refusal:
        raise UserError(f"{path}, line {line}: {refusal.message}") from None


def _free_id(stem: str, taken: set[str], uses: Counter[str]) -> str:
    while True:
        uses[stem] += 1
        if (player := stem if uses[stem] == 1 else f"{stem}-{uses[stem]}") not in taken:
            taken.add(player)
            return player
