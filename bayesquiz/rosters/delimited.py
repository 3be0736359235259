"""Rows from a text file: a table with any common separator, or one person a line."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from bayesquiz.rosters.cells import clean, is_comment, is_email, is_id
from bayesquiz.rosters.headings import SEARCH_ROWS, strength
from bayesquiz.rosters.limits import MAX_COLUMNS
from bayesquiz.rosters.model import Grid, RosterError
from problems.decoding import decoded

# In order of preference: names hold commas far more often than tabs.
_SEPARATORS = "\t;|,:"
_NO_SEPARATOR = "\x1f"
_SAMPLE_CHARACTERS = 100_000
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_DOCUMENT = re.compile(r"\s*(%PDF|\{\\rtf|<[?!]|<html|<table|\[\s*[{\[\"]|\{\s*\")", re.IGNORECASE)
_AFTER_ADDRESS = re.compile(r"(@[^\s,;@]+)[\s,;]+")
_SAVE_AS = "Save the list as an Excel workbook or as CSV in UTF-8."


def text_rows(
    data: bytes, headings: Callable[[list[str]], int] = strength, encoding: str = ""
) -> Iterator[list[str]]:
    """`headings` counts those in a row. The separator that brings out the most is used."""
    text = decoded(data, encoding).text
    start = text[:_SAMPLE_CHARACTERS]
    if _DOCUMENT.match(start):
        raise RosterError(f"This is a PDF, RTF, HTML, XML or JSON file, not a table. {_SAVE_AS}")
    if len(_BINARY.findall(start)) > len(start) / 50:
        raise RosterError(f"This file is neither readable text nor a spreadsheet. {_SAVE_AS}")
    text = _unfold_recipients(text)
    return _rows(text, _separator(text[:_SAMPLE_CHARACTERS], headings))


def _unfold_recipients(text: str) -> str:
    """Give each address its own row if the text is the one "To:" line of an e-mail."""
    line = text.strip()
    if line.count("@") < 2 or "\n" in line or "\r" in line or "\t" in line:
        return text
    return _AFTER_ADDRESS.sub("\\1\n", line)


def _separator(start: str, headings: Callable[[list[str]], int]) -> str:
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
        if separator not in ",:" or strength(split[0]) or _has_columns(start, separator, split):
            return separator
    return "\t" if "\t" in start else _NO_SEPARATOR


def _has_columns(start: str, separator: str, rows: Grid) -> bool:
    """Tell a table from lines such as `Byron, Ada <ada@example.edu>` and `1: Ada Byron`."""
    if len(re.findall(rf"(?<!<mailto){separator}\S", start)) > start.count(f"{separator} "):
        return True
    tabular = sum(
        len(row) > 3 or any(map(is_email, row)) or (len(row) == 2 and any(map(is_id, row)))
        for row in rows
    )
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
        raise RosterError(
            f"Row {done + 1} has a quotation mark that is never closed, or a very long cell."
        ) from None
