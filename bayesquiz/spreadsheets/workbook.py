"""Rows from the sheets of an .xlsx, .xls or .ods workbook, read in a process of its own.

On some files calamine ends the process that it runs in, or takes all of its memory.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence

from bayesquiz.spreadsheets.cells import Grid
from bayesquiz.spreadsheets.limits import MAX_SECONDS, SpreadsheetError
from problems.messages import define

Sheet = tuple[str, Sequence[Sequence[object]]]  # a name, and rows of text, numbers and dates

DAMAGED = define(
    "spreadsheet.damaged",
    "This file is damaged or is not a spreadsheet. Save the list as .xlsx or as CSV.",
)
HAS_PASSWORD = define(
    "spreadsheet.has-password", "The workbook has a password. Save a copy without one."
)
_TOO_SLOW = define(
    "spreadsheet.too-slow",
    "The workbook takes too long to read. Keep only the sheets and columns that are needed.",
)

ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_EXACT_DIGITS = 15  # a spreadsheet rounds longer numbers
_READER = [sys.executable, "-P", "-m", "bayesquiz.spreadsheets.unpacking"]


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, _OLD_OFFICE))


def sheets(data: bytes) -> Iterator[Grid]:
    """Yield the rows of each visible sheet, as text."""
    for _, rows in sheet_values(data):
        yield [list(map(as_text, row)) for row in rows]


def sheet_values(data: bytes) -> list[Sheet]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        output = subprocess.check_output(
            _READER, input=data, stderr=subprocess.DEVNULL, env=environment, timeout=MAX_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise SpreadsheetError(_TOO_SLOW()) from None
    except subprocess.CalledProcessError:
        raise SpreadsheetError(DAMAGED()) from None
    reply: list[Sheet] | SpreadsheetError = pickle.loads(output)
    if isinstance(reply, SpreadsheetError):
        raise reply
    return reply


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < 10**_EXACT_DIGITS else f"{value:.14E}"
    return str(value)
