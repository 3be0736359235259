"""Collect the people in a grid, and account for every row that is left out or doubtful."""

import re
from collections.abc import Iterator

from bayesquiz.rosters.cells import has_digit, is_id, is_name
from bayesquiz.rosters.headings import folded
from bayesquiz.rosters.model import KEY_ROLES, ROLES, Layout, Person, Roster
from bayesquiz.rosters.row import read_person
from bayesquiz.rosters.vocabulary import ROW_LABELS
from bayesquiz.spreadsheets.cells import Grid, fold, is_comment, words
from bayesquiz.spreadsheets.limits import MAX_FIELD, SpreadsheetError
from problems.messages import define, gettext

_Seen = dict[tuple[str, str], Person]

_LABELS = folded(ROW_LABELS)
_COUNTS = {"students", "rows", "records", "participants"}
# Canvas gives its test student a random login, whatever the name is translated to.
_RANDOM_LOGIN = re.compile(r"[0-9a-f]{40}")

_UNKNOWN_ROLE = define("roster.unknown-role", "Choose what each column holds from the list.")
_NO_PEOPLE = define(
    "roster.no-people",
    "No column of names, e-mail addresses, student IDs or logins was found. Put headings such"
    " as “Name”, “Email” and “Student ID” above the list.",
)


def read_roster(grid: list[list[str]], layout: Layout) -> Roster:
    """Return the people in file order. No two of them share an e-mail address, ID or login."""
    roster = Roster([], [])
    seen: _Seen = {}
    for person, row, doubts in _candidates(grid, layout):
        keys = _keys(person)
        if is_comment(row):
            roster.conflicts.append(
                (person.row, gettext("Left out: a row that begins with # is a comment."))
            )
            continue
        if not keys and not roster.people and _is_subheading(row, layout.roles):
            refusal = _not_a_person(person.name[:MAX_FIELD])
        else:
            refusal = _refusal(person, row, layout)
        if keys and not person.name:
            person = person._replace(name=keys[0][1])
        marks = [(role, value.casefold()) for role, value in keys or [("name", person.name)]]
        if not refusal and (shared := next((mark for mark in marks if mark in seen), None)):
            earlier = seen[shared]
            if keys and earlier._replace(row=person.row) == person:
                continue
            refusal = _clash(person, earlier, role=shared[0])
        if refusal:
            doubts = [refusal] if person.name else [*doubts, refusal]
        else:
            roster.people.append(person)
            seen.update(dict.fromkeys(marks, person))
        if doubts:
            roster.conflicts.append((person.row, " ".join(doubts)))
    return roster


def _candidates(grid: Grid, layout: Layout) -> Iterator[tuple[Person, list[str], list[str]]]:
    """Yield the person, the cells and the doubts of each row that is not known junk."""
    identifying = _identifying_columns(layout)
    start = 0 if layout.header_row is None else layout.header_row + 1
    header = grid[start - 1] if 0 < start <= len(grid) else []
    headed = _width(header) if sum(map(bool, header)) > 1 else None
    expects_keys = bool(set(KEY_ROLES) & set(layout.roles))
    for number, row in enumerate(grid[start:], start=start + 1):
        if row == header or _is_label([row[index] for index in identifying if index < len(row)]):
            continue
        person, doubts = read_person(number, row, layout.roles)
        if _is_test_student(person):
            continue
        if expects_keys and person.name and not doubts and not _keys(person):
            doubts.append(
                gettext("“{name}” has no e-mail address, ID or login.").format(name=person.name)
            )
        if headed and any(row[max(headed, identifying[-1] + 1) :]):
            doubts.append(
                gettext("The row has more cells than there are headings; they may have shifted.")
            )
        yield person, row, doubts


def _identifying_columns(layout: Layout) -> list[int]:
    if not set(layout.roles) <= set(ROLES):
        raise SpreadsheetError(_UNKNOWN_ROLE())
    columns = [index for index, role in enumerate(layout.roles) if role not in ("", "section")]
    if not columns:
        raise SpreadsheetError(_NO_PEOPLE())
    return columns


def _keys(person: Person) -> list[tuple[str, str]]:
    return [(role, value) for role in KEY_ROLES if (value := getattr(person, role))]


def _width(row: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(row) if cell), default=0)


def _refusal(person: Person, row: list[str], layout: Layout) -> str:
    keys = _keys(person)
    if not person.name and not keys:
        return gettext("Left out: the row has no usable name, e-mail address, ID or login.")
    if max(len(person.name), len(person.family_name)) > MAX_FIELD:
        return gettext("Left out: the name is longer than {limit} characters.").format(
            limit=MAX_FIELD
        )
    if person.name and keys:
        return ""
    # A footer such as "Printed on 3 May" fills one cell of a wider table.
    lone = sum(map(bool, row)) == 1 and sum(map(bool, layout.roles)) > 1
    if keys:
        text = keys[0][1]
        is_note = lone and " " in text
    else:
        text = person.name
        is_note = not is_name(text) or (lone and has_digit(text))
    return _not_a_person(text) if is_note else ""


def _clash(person: Person, earlier: Person, role: str) -> str:
    if role == "name":
        return gettext(
            "Left out: “{name}” is also in row {row}. "
            "If these are two people, add an e-mail address or ID for each."
        ).format(name=person.name, row=earlier.row)
    return gettext(
        "Left out: {column} “{value}” of {name} is also in row {row} ({other}), with other details."
    ).format(
        column=gettext(ROLES[role]),
        value=getattr(person, role),
        name=person.name,
        row=earlier.row,
        other=earlier.name,
    )


def _not_a_person(text: str) -> str:
    return gettext("Left out: “{text}” does not look like a person.").format(text=text)


def _is_label(cells: list[str]) -> bool:
    """Whether a row's name and key cells hold only a label such as "Points" or "Total: 31"."""
    filled = [cell for cell in cells if any(map(str.isalnum, cell))]
    if not filled:
        return True
    if any(is_id(cell) or "@" in cell for cell in filled):
        return False
    text = " ".join(filled)
    label = "".join(word for word in words(text) if not word.isdigit())
    lone = sum(any(map(str.isalpha, cell)) for cell in filled) == 1
    return lone and (label in _LABELS or (label in _COUNTS and has_digit(text)))


def _is_subheading(row: list[str], roles: tuple[str, ...]) -> bool:
    """Whether a row with no keys, above the first student, is "Points" in an unknown language."""
    if "canvas_id" in roles:
        return True
    cells = list(zip(roles, row, strict=False))
    halves = [cell for role, cell in cells if role in ("given_name", "family_name")]
    has_marks = any(has_digit(cell) for role, cell in cells if not role)
    return "email" in roles and has_marks and len(halves) == 2 and not all(halves)


def _is_test_student(person: Person) -> bool:
    if person.login.endswith("_previewuser"):  # Blackboard's
        return True
    if person.student_id or person.email:
        return False
    is_random = bool(person.canvas_id and _RANDOM_LOGIN.fullmatch(person.login))
    return is_random or fold(person.name) == "teststudent"
