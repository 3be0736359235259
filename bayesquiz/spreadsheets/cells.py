"""Tidy a cell's text, and gather tidy rows into a rectangle."""

import re
import unicodedata
from collections.abc import Iterable

from bayesquiz.spreadsheets.limits import MAX_FIELD, check_size

Grid = list[list[str]]

# Persian and Indic names are spelt with these two invisible characters.
_JOINERS = "\u200c\u200d"
# Spreadsheets translate these: #VALUE! is also #WERT! and #¡VALOR!. #### is a column too narrow.
_ERROR = re.compile(r"#[¡¿]?[\w/ .]{2,20}[!?]|#(?:N/[ABD]|NV|Н/Д|GETTING_DATA|#{2,})|Err:\d{3}")
_COMMENT = re.compile(r"#+ (?!\d{1,3}\b)")


def clean(text: str) -> str:
    """Return the text on one line, without control characters or a spreadsheet's ="…"."""
    if not text.isprintable():
        text = "".join(
            mark for mark in text if mark.isprintable() or mark.isspace() or mark in _JOINERS
        )
    text = text.strip()
    if len(text) > 2 and text.startswith('="') and text.endswith('"'):
        text = text[2:-1].replace('""', '"')
    return unicodedata.normalize("NFC", " ".join(text.split()))


def unaccented(text: str) -> str:
    """Return the start of the text in lower case, with no accents."""
    marks = unicodedata.normalize("NFKD", text[:MAX_FIELD].casefold())
    return "".join(mark for mark in marks if not unicodedata.combining(mark))


def words(text: str) -> list[str]:
    """Split into words for comparison, ignoring case, accents and punctuation."""
    return re.findall(r"[^\W_]+", unaccented(text))


def fold(text: str) -> str:
    return "".join(words(text))


def is_error(text: str) -> bool:
    """Whether this is what a spreadsheet shows in place of a value, such as #DIV/0!."""
    return bool(_ERROR.fullmatch(text))


def is_comment(row: list[str]) -> bool:
    """The space tells a comment from Brightspace's `#20260114`."""
    return bool(row and _COMMENT.match(row[0]))


def rectangle(rows: Iterable[list[str]]) -> Grid:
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
