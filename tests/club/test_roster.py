"""Lists of members, as people save them."""

import pytest

from tablecast.cli.roster import read_roster
from tablecast.errors import UserError

BOTH = [("ann-smith", "Ann Smith"), ("zoe-oneil", "Zoë O'Neil")]


@pytest.mark.parametrize(
    "saved",
    [
        "Ann Smith\nZoë O'Neil".encode(),
        "\ufeffName,E-mail\r\nAnn Smith,a@example.org\r\n,\r\nZoe\u0308 O'Neil,\r\n".encode(),
        "Members\n\nSurname;First name\nSmith;Ann\nO'Neil;Zoë\n".encode(),
        'Full Name\tPaid\r\n Ann\u00a0 Smith \tyes\r\n"Zoë O\'Neil"\tno\r\n'.encode("utf-16"),
        "ann-smith, Ann Smith\rzoe-oneil, Zoë O'Neil\r".encode(),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "list.csv").write_bytes(saved)
    assert [member[:2] for member in read_roster(tmp_path / "list.csv")] == BOTH


@pytest.mark.parametrize(
    ("saved", "complaint"),
    [
        (b"Ann,Smith\nBob,Jones\n", "not clear which has the names"),
        (b"id,name\nann,Ann\nann,Bob\n", "lines 2 and 3 both have the id"),
        (b"id,name\na@example.org,Ann\n", 'line 2: "a@example.org" cannot be an id'),
        (b"name\nAnn\nZo\xeb\n", "line 3, is not UTF-8"),
        (b"name\n", "lists nobody"),
    ],
)
def test_an_unclear_list_is_refused_with_its_cause(tmp_path, saved, complaint):
    (tmp_path / "list.csv").write_bytes(saved)
    with pytest.raises(UserError, match=complaint):
        read_roster(tmp_path / "list.csv")
