"""Tidy one cell, and say what it looks like."""

import re
import unicodedata

from bayesquiz.rosters.limits import MAX_FIELD

# Persian and Indic names are spelt with these two invisible characters.
_JOINERS = "\u200c\u200d"
_EMAIL = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[\w-]+(\.[\w-]+)+")
_ID = re.compile(r"[#']?[A-Za-z]{0,4}-?\d[\d-]{3,}[A-Za-z]?")
_DATE = re.compile(r"\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4}")
_LOGIN = re.compile(r"#?[a-z][a-z0-9._-]+")
_NOT_IN_NAMES = re.compile(r"[@=<>{}\[\]|\\:;!%$]")
# Spreadsheets translate these: #VALUE! is also #WERT! and #¡VALOR!. #### is a column too narrow.
_ERROR = re.compile(r"#[¡¿]?[\w/ .]{2,20}[!?]|#(?:N/[ABD]|NV|Н/Д|GETTING_DATA|#{2,})|Err:\d{3}")
_COMMENT = re.compile(r"#+ (?!\d{1,3}\b)")
_MAX_NAME_WORDS = 8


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


def words(text: str) -> list[str]:
    """Split into words for comparison, ignoring case, accents and punctuation."""
    marks = unicodedata.normalize("NFKD", text[:MAX_FIELD].casefold())
    return re.findall(r"[^\W_]+", "".join(m for m in marks if not unicodedata.combining(m)))


def fold(text: str) -> str:
    return "".join(words(text))


def is_error(text: str) -> bool:
    """Whether this is what a spreadsheet shows in place of a value, such as #DIV/0!."""
    return bool(_ERROR.fullmatch(text))


def is_comment(row: list[str]) -> bool:
    """The space tells a comment from Brightspace's `#20260114`."""
    return bool(row and _COMMENT.match(row[0]))


def is_email(text: str) -> bool:
    return len(text) <= MAX_FIELD and bool(_EMAIL.fullmatch(text))


def is_id(text: str) -> bool:
    return len(text) <= MAX_FIELD and bool(_ID.fullmatch(text)) and not _DATE.fullmatch(text)


def is_login(text: str) -> bool:
    return bool(_LOGIN.fullmatch(text))


def is_name(text: str) -> bool:
    start = text[:MAX_FIELD]
    return (
        sum(map(str.isalpha, start)) * 2 > sum(map(str.isdigit, start))
        and start.count(" ") < _MAX_NAME_WORDS
        and not _NOT_IN_NAMES.search(start)
    )


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
