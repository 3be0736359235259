"""Find the class list in a file."""

import re

from bayesquiz.rosters.cells import is_email, is_id
from bayesquiz.rosters.headings import strength
from bayesquiz.rosters.layout import guess_layout
from bayesquiz.spreadsheets.cells import Grid, rectangle
from bayesquiz.spreadsheets.delimited import text_of, text_rows
from bayesquiz.spreadsheets.limits import EMPTY, SpreadsheetError, check_bytes
from bayesquiz.spreadsheets.workbook import is_workbook, sheets

_AFTER_ADDRESS = re.compile(r"(@[^\s,;@]+)[\s,;]+")


def read_grid(data: bytes, encoding: str = "") -> list[list[str]]:
    """The bytes decide the format. Row i of the grid is row i + 1 of the file."""
    check_bytes(data)
    if is_workbook(data):
        grid = max(map(rectangle, sheets(data)), key=_likeness_to_a_roster, default=[])
    else:
        grid = rectangle(
            text_rows(_unfold_recipients(text_of(data, encoding)), strength, _is_person)
        )
    if not grid:
        raise SpreadsheetError(EMPTY())
    return grid


def _unfold_recipients(text: str) -> str:
    """Give each address its own row if the text is the one "To:" line of an e-mail."""
    line = text.strip()
    if line.count("@") < 2 or "\n" in line or "\r" in line or "\t" in line:
        return text
    return _AFTER_ADDRESS.sub("\\1\n", line)


def _is_person(row: list[str]) -> bool:
    return any(map(is_email, row)) or (len(row) == 2 and any(map(is_id, row)))


def _likeness_to_a_roster(grid: Grid) -> tuple[int, bool, int]:
    layout = guess_layout(grid)
    kinds = len(set(layout.roles) - {""})
    return min(kinds, 2), layout.header_row is not None, sum(map(any, grid))
