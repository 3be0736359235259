"""Turn a file of any supported kind into a rectangle of tidy text."""

from collections.abc import Iterable

from bayesquiz.rosters.cells import clean
from bayesquiz.rosters.delimited import text_rows
from bayesquiz.rosters.layout import guess_layout
from bayesquiz.rosters.limits import check_bytes, check_size
from bayesquiz.rosters.model import Grid, RosterError
from bayesquiz.rosters.workbook import is_workbook, sheets
from problems.decoding import decoded


def read_grid(data: bytes, encoding: str = "") -> list[list[str]]:
    """The bytes decide the format. Row i of the grid is row i + 1 of the file."""
    check_bytes(data)
    if is_workbook(data):
        grid = max(map(_rectangle, sheets(data)), key=_likeness_to_a_roster, default=[])
    else:
        grid = _rectangle(text_rows(data, encoding=encoding))
    if not grid:
        raise RosterError("The file is empty.")
    return grid


def assumed_encoding(data: bytes, encoding: str = "") -> str:
    """Return the encoding that the file is read in, or "" if the file leaves no doubt."""
    return "" if is_workbook(data) else decoded(data, encoding).assumed


def _rectangle(rows: Iterable[list[str]]) -> Grid:
    """Empty rows at the bottom and empty columns at the right do not count against the limits."""
    filled: dict[int, list[str]] = {}
    height = width = 0
    for index, row in enumerate(rows):
        while row and not row[-1].strip():
            row.pop()
        if row:
            check_size(index + 1, max(width, len(row)))
            cells = [cell and clean(cell) for cell in row]
            if any(cells):
                filled[index] = cells
                height, width = index + 1, max(width, len(cells))
    grid = [filled.get(index, []) for index in range(height)]
    return [row + [""] * (width - len(row)) for row in grid]


def _likeness_to_a_roster(grid: Grid) -> tuple[int, bool, int]:
    layout = guess_layout(grid)
    kinds = len(set(layout.roles) - {""})
    return min(kinds, 2), layout.header_row is not None, sum(map(any, grid))
