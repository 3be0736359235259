"""Collect the people in a grid, and account for every row that is left out or doubtful."""

from collections.abc import Iterator

from bayesquiz.rosters.cells import has_digit, is_comment, is_name
from bayesquiz.rosters.junk import is_label, is_subheading, is_test_student
from bayesquiz.rosters.limits import MAX_FIELD
from bayesquiz.rosters.model import KEY_ROLES, ROLES, Grid, Layout, Person, Roster, RosterError
from bayesquiz.rosters.row import read_person

_Seen = dict[tuple[str, str], Person]
_NOT_A_PERSON = "Left out: “{}” does not look like a person."


def read_roster(grid: list[list[str]], layout: Layout) -> Roster:
    """Return the people in file order. No two of them share an e-mail address, ID or login."""
    roster = Roster([], [])
    seen: _Seen = {}
    for person, row, doubts in _candidates(grid, layout):
        keys = _keys(person)
        if is_comment(row):
            roster.conflicts.append(
                (person.row, "Left out: a row that begins with # is a comment.")
            )
            continue
        if not keys and not roster.people and is_subheading(row, layout.roles):
            refusal = _NOT_A_PERSON.format(person.name[:MAX_FIELD])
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
        if row == header or is_label([row[index] for index in identifying if index < len(row)]):
            continue
        person, doubts = read_person(number, row, layout.roles)
        if is_test_student(person):
            continue
        if expects_keys and person.name and not doubts and not _keys(person):
            doubts.append(f"“{person.name}” has no e-mail address, ID or login.")
        if headed and any(row[max(headed, identifying[-1] + 1) :]):
            doubts.append("The row has more cells than there are headings; they may have shifted.")
        yield person, row, doubts


def _identifying_columns(layout: Layout) -> list[int]:
    if not set(layout.roles) <= set(ROLES):
        raise RosterError("Choose what each column holds from the list.")
    columns = [index for index, role in enumerate(layout.roles) if role not in ("", "section")]
    if not columns:
        raise RosterError(
            "No column of names, e-mail addresses, student IDs or logins was found. "
            "Put headings such as “Name”, “Email” and “Student ID” above the list."
        )
    return columns


def _keys(person: Person) -> list[tuple[str, str]]:
    return [(role, value) for role in KEY_ROLES if (value := getattr(person, role))]


def _width(row: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(row) if cell), default=0)


def _refusal(person: Person, row: list[str], layout: Layout) -> str:
    keys = _keys(person)
    if not person.name and not keys:
        return "Left out: the row has no usable name, e-mail address, ID or login."
    if max(len(person.name), len(person.family_name)) > MAX_FIELD:
        return f"Left out: the name is longer than {MAX_FIELD} characters."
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
    return _NOT_A_PERSON.format(text) if is_note else ""


def _clash(person: Person, earlier: Person, role: str) -> str:
    if role == "name":
        return (
            f"Left out: “{person.name}” is also in row {earlier.row}. "
            "If these are two people, add an e-mail address or ID for each."
        )
    return (
        f"Left out: {ROLES[role]} “{getattr(person, role)}” of {person.name} is also in "
        f"row {earlier.row} ({earlier.name}), with other details."
    )
