"""Read one row as a person."""

import re

from bayesquiz.rosters.cells import Entry, is_email, order_name, split_entry
from bayesquiz.rosters.model import KEY_ROLES, ROLES, Person
from bayesquiz.rosters.vocabulary import PLACEHOLDERS
from bayesquiz.spreadsheets.cells import clean, is_error
from bayesquiz.spreadsheets.limits import MAX_FIELD
from problems.messages import gettext

_ROUNDED = re.compile(r"\d([.,]\d+E\+?|E\+)\d+", re.IGNORECASE)
_MARKUP = re.compile(r"[<>\[\]{}=@?]")
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0{1,2}")


def read_person(number: int, row: list[str], roles: tuple[str, ...]) -> tuple[Person, list[str]]:
    """Return the person, whose name may be empty or too long, and any doubts about the row."""
    cells: dict[str, list[str]] = {role: [] for role in ROLES}
    doubts: list[str] = []
    for role, cell in zip(roles, row, strict=False):
        if not role or not (text := clean(cell)) or _is_placeholder(role, text):
            continue
        if is_error(text):
            doubts.append(
                gettext("“{text}” is a spreadsheet's error, so it is not used.").format(text=text)
            )
        else:
            cells[role].append(text)
    first = {role: found[0] if found else "" for role, found in cells.items()}

    entry = split_entry(first["name"]) if first["name"] else Entry()
    # Only brackets set a name apart here: "ada byron@example.edu" is a typing error.
    is_wrapped = first["email"].endswith((">", ",", ";")) or " " not in first["email"]
    address = split_entry(first["email"]) if is_wrapped and "@" in first["email"] else Entry()
    if address.name and "<" not in first["email"]:
        address = Entry()
    name, family = _name(entry.name, cells)
    if not name and address.name:
        name, family = order_name(address.name)

    keys = {role: first[role] for role in KEY_ROLES}
    keys["email"] = (address.email or first["email"] or entry.email).lower()
    keys["student_id"] = first["student_id"] or entry.student_id
    keys = {role: _key(role, value, doubts) for role, value in keys.items()}
    if len(first["section"]) > MAX_FIELD:
        doubts.append(gettext("The section was cut to {limit} characters.").format(limit=MAX_FIELD))
    if "\ufffd" in name:
        doubts.append(gettext("Some letters of the name were lost. Save the file as UTF-8."))
    elif _MARKUP.search(name):
        doubts.append(gettext("The name has symbols in it; check it."))
    return Person(number, name, family, section=first["section"][:MAX_FIELD], **keys), doubts


def _is_placeholder(role: str, text: str) -> bool:
    is_real_name = role.endswith("name") and text.istitle() and text.isalpha()  # Nan, Null
    return text.lower() in PLACEHOLDERS and not is_real_name


def _name(whole: str, cells: dict[str, list[str]]) -> tuple[str, str]:
    given = " ".join(cells["given_name"])
    # "van der" comes first, whichever side of the family name its column is on.
    family = " ".join(sorted(cells["family_name"], key=lambda part: not part.islower()))
    if whole and not (given and family):
        name, set_apart = order_name(whole)
        return name, family or set_apart
    return f"{given} {family}".strip(), family


def _key(role: str, value: str, doubts: list[str]) -> str:
    """Return the value, or nothing if it could match the wrong person."""
    if not value:
        return ""
    if len(value) > MAX_FIELD:
        doubts.append(
            gettext("{column} is longer than {limit} characters, so it is not used.").format(
                column=gettext(ROLES[role]), limit=MAX_FIELD
            )
        )
        return ""
    if role == "email":
        value = value.strip("'")
        if is_email(value):
            return value
        doubts.append(
            gettext("“{value}” is not an e-mail address, so it is not used.").format(value=value)
        )
        return ""
    # Brightspace writes #, and people type ', to protect leading zeros.
    value = value.lstrip("#'").strip()
    if _ROUNDED.fullmatch(value):
        doubts.append(
            gettext(
                "A spreadsheet rounded the ID to {value}, so it is not used. "
                "Export the list again, or format the column as text."
            ).format(value=value)
        )
        return ""
    whole = _WHOLE_NUMBER.fullmatch(value)
    return whole[1] if whole else value
