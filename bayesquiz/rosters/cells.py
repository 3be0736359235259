"""What a cell says of a person: whether it is a name, an address or an ID, and its parts."""

import re
from typing import NamedTuple

from bayesquiz.spreadsheets.cells import fold
from bayesquiz.spreadsheets.limits import MAX_FIELD

_EMAIL = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[\w-]+(\.[\w-]+)+")
_ID = re.compile(r"[#']?[A-Za-z]{0,4}-?\d[\d-]{3,}[A-Za-z]?")
_DATE = re.compile(r"\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4}")
_LOGIN = re.compile(r"#?[a-z][a-z0-9._-]+")
_NOT_IN_NAMES = re.compile(r"[@=<>{}\[\]|\\:;!%$]")
_MAX_NAME_WORDS = 8
_LIST_MARK = re.compile(r"(?:\(?\d{1,5}[.):]\s*(?=[^\d\s])|\d{1,3}\s+(?:[-–]\s+)?|[-–—*•·◦▪]\s*)")
_ADDRESS = re.compile(r"(?:mailto:)?([^\s<>()\[\],;:\"]*@[^\s<>()\[\],;\"]*)", re.IGNORECASE)
_EMPTY_BRACKETS = re.compile(r"<\s*>|\(\s*\)|\[\s*\]")
_EDGES = " ,;:-–—"
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv", "phd"}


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


class Entry(NamedTuple):
    name: str = ""
    email: str = ""
    student_id: str = ""


def split_entry(text: str) -> Entry:
    """Take apart a cell such as `3. Byron, Ada <ada@example.edu>`."""
    if len(text) > 3 * MAX_FIELD:
        return Entry(name=text)
    # An address may itself begin like a list item: 12.smith@example.edu.
    if " " in text and (mark := _LIST_MARK.match(text)):
        text = text[mark.end() :]
    email = student_id = ""
    if "@" in text and (found := _ADDRESS.search(text)):
        email = found[1]
        text = _EMPTY_BRACKETS.sub("", text.replace(found[0], ""))
    parts = text.strip(_EDGES).split()
    for end in (0, -1):
        # Neither a year nor the number in "Student 00012" is an ID.
        word = parts[end].strip("(),;:") if len(parts) not in (0, 2) else ""
        if not student_id and len(word) > 4 and is_id(word):
            student_id = word
            del parts[end]
    name = " ".join(parts).strip(_EDGES)
    if len(name) > 1 and name[0] == name[-1] and name[0] in "\"'":
        name = name[1:-1].strip()
    return Entry(name, email, student_id)


def order_name(text: str) -> tuple[str, str]:
    """Return the name as "Given Family", and the family name if a comma sets it apart."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if len(parts) < 2:
        return "".join(parts), ""
    suffixes = [part for part in parts[1:] if fold(part) in _SUFFIXES and part != "Ii"]
    family, *given = (part for part in parts if part not in suffixes or part is parts[0])
    return " ".join([*given, family, *suffixes]), family if given else ""
