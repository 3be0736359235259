"""Rows from a text file: a table with any common separator, or a list of one column."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from bayesquiz.spreadsheets.cells import Grid, clean, is_comment
from bayesquiz.spreadsheets.limits import MAX_COLUMNS, SpreadsheetError
from problems.decoding import decoded
from problems.messages import define

SEARCH_ROWS = 50
"""How far down a file its headings may be."""

# In order of preference: names hold commas far more often than tabs.
_SEPARATORS = "\t;|,:"
_NO_SEPARATOR = "\x1f"
_SAMPLE_CHARACTERS = 100_000
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_DOCUMENT = re.compile(r"\s*(%PDF|\{\\rtf|<[?!]|<html|<table|\[\s*[{\[\"]|\{\s*\")", re.IGNORECASE)

_NOT_A_TABLE = define(
    "spreadsheet.not-a-table",
    "This is a PDF, RTF, HTML, XML or JSON file, not a table. Save the list as an Excel "
    "workbook or as CSV in UTF-8.",
)
_NOT_TEXT = define(
    "spreadsheet.not-text",
    "This file is neither readable text nor a spreadsheet. Save the list as an Excel workbook"
    " or as CSV in UTF-8.",
)
_OPEN_QUOTE = define(
    "spreadsheet.open-quote",
    "Row {row} has a quotation mark that is never closed, or a very long cell.",
)

RowTest = Callable[[list[str]], int]


def text_of(data: bytes, encoding: str = "") -> str:
    text = decoded(data, encoding).text
    start = text[:_SAMPLE_CHARACTERS]
    if _DOCUMENT.match(start):
        raise SpreadsheetError(_NOT_A_TABLE())
    if len(_BINARY.findall(start)) > len(start) / 50:
        raise SpreadsheetError(_NOT_TEXT())
    return text


def text_rows(
    text: str, headings: RowTest, is_record: RowTest = lambda row: False
) -> Iterator[list[str]]:
    """`headings` counts those in a row. The separator that brings out the most is used.

    Without headings, `is_record` says whether a short row was rightly split at its commas.
    """
    return _rows(text, _separator(text[:_SAMPLE_CHARACTERS], headings, is_record))


def _separator(start: str, headings: RowTest, is_record: RowTest) -> str:
    samples: dict[str, Grid] = {}
    for separator in _SEPARATORS:
        lines = io.StringIO(start, newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        first = islice(filter(any, reader), SEARCH_ROWS)
        samples[separator] = [list(map(clean, row[:MAX_COLUMNS])) for row in first]
    headed = {
        separator: max((headings(row) for row in rows if len(row) > 1), default=0)
        for separator, rows in samples.items()
    }
    best = max(headed, key=headed.__getitem__)
    if headed[best] > 1:
        return best
    for separator, sample in samples.items():
        rows = [row for row in sample if not is_comment(row)]
        split = [row for row in rows if len(row) > 1]
        if not split or len(split) * 2 < len(rows):
            continue
        if (
            separator not in ",:"
            or headings(split[0])
            or _has_columns(start, separator, split, is_record)
        ):
            return separator
    return "\t" if "\t" in start else _NO_SEPARATOR


def _has_columns(start: str, separator: str, rows: Grid, is_record: RowTest) -> bool:
    """Tell a table from lines such as `Byron, Ada <ada@example.edu>` and `1: Ada Byron`."""
    if len(re.findall(rf"(?<!<mailto){separator}\S", start)) > start.count(f"{separator} "):
        return True
    tabular = sum(bool(len(row) > 3 or is_record(row)) for row in rows)
    return tabular * 2 > len(rows)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline=None).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = used = 0
    try:
        for row in reader:
            if reader.line_num > used + 1:
                # A stray quotation mark would swallow the people below it, so be strict here.
                record = lines[used : reader.line_num]
                list(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
            done, used = done + 1, reader.line_num
            yield row
    except csv.Error:
        raise SpreadsheetError(_OPEN_QUOTE(row=done + 1)) from None
