"""Bytes to rows, from a workbook or a text file. Nothing here knows what the rows are about."""

from bayesquiz.spreadsheets.limits import MAX_BYTES, SpreadsheetError
from bayesquiz.spreadsheets.workbook import is_workbook
from problems.decoding import decoded

__all__ = ["MAX_BYTES", "SpreadsheetError", "assumed_encoding"]


def assumed_encoding(data: bytes, encoding: str = "") -> str:
    """Return the encoding that the file is read in, or "" if the file leaves no doubt."""
    return "" if is_workbook(data) else decoded(data, encoding).assumed
