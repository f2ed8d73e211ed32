import re

import pytest

from tests.support.programs import ROOT


class Page:
    def __init__(self, path):
        self.text = (ROOT / path).read_text()

    def rows(self, first_heading):
        """The cells of every table whose first column has this heading."""
        tables = re.findall(rf"^\| {first_heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", self.text, re.MULTILINE)
        return [
            [cell.strip() for cell in line[1:-1].split("|")]
            for table in tables
            for line in table.splitlines()
        ]

    def table(self, first_heading):
        """The code spans of each further cell, by each code span of the first."""
        spans = [[re.findall("`([^`]+)`", cell) for cell in row] for row in self.rows(first_heading)]
        return {name: rest for names, *rest in spans for name in names}


@pytest.fixture(scope="session")
def page():
    return Page
