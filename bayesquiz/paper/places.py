"""Where an answer stands on a sheet, and so which column of a grid or spreadsheet takes it."""

from typing import NamedTuple


class Place(NamedTuple):
    number: int
    letter: str = ""
    """Empty unless the problem has parts."""

    def __str__(self) -> str:
        return f"{self.number}{self.letter}"


VERSION = Place(0)
"""The column for the sheet's code."""
