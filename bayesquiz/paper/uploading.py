"""Work out what an uploaded spreadsheet would change. An empty cell changes nothing."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from django.utils.translation import gettext as _

from bayesquiz.courses.models import Member
from bayesquiz.paper import codes
from bayesquiz.paper.matching import Register, UnmatchedError
from bayesquiz.paper.pile import VERSION, Pile, Row
from bayesquiz.paper.recovery import recover
from bayesquiz.paper.tables import Line, read_tables
from problems.notation.expressions import UnreadableError


@dataclass
class Plan:
    ignored: list[str]
    rows: list[Row] = field(default_factory=list)
    """Those that are sound and differ from what is stored."""
    unchanged: int = 0
    empty: int = 0
    faults: list[str] = field(default_factory=list)


def plan_upload(
    pile: Pile, students: list[Member], data: bytes, today: date, encoding: str = ""
) -> Plan:
    lines, ignored = read_tables(data, pile.width, encoding)
    plan, register = Plan(list(dict.fromkeys(ignored))), Register(students)
    by_id = {student.pk: student for student in students}
    lines_of: dict[Member, list[Line]] = defaultdict(list)
    for line in lines:
        if not _answers(line):
            plan.empty += 1
            continue
        try:
            lines_of[register.find(line) or _owner(pile, by_id, line)].append(line)
        except UnmatchedError as error:
            plan.faults.append(f"{line.place()}: {error}")
    for member, (line, *others) in lines_of.items():
        if other := next((o for o in others if _content(o) != _content(line)), None):
            plan.faults.append(f"{line.place()}: {_repeated(member, other)}")
        elif line.stray is not None:
            plan.faults.append(
                _(
                    "{place}: {student} has more cells than there are headings. An answer "
                    "with a comma in it needs quotation marks."
                ).format(place=line.place(), student=member.label)
            )
        elif (row := _row(pile, member, line, today)).errors:
            plan.faults += [
                f"{line.place(n)} ({member.label}): {e}" for n, e in sorted(row.errors.items())
            ]
        elif row.is_changed:
            plan.rows.append(row)
        else:
            plan.unchanged += 1
    pile.add_doubts(plan.rows)
    return plan


def _repeated(member: Member, other: Line) -> str:
    if other.sheet:
        return _("{student} also has answers in row {number} of “{sheet}”. Keep one.").format(
            student=member.label, number=other.index + 1, sheet=other.sheet
        )
    return _("{student} also has answers in row {number}. Keep one.").format(
        student=member.label, number=other.index + 1
    )


def _answers(line: Line) -> list[int]:
    return sorted(n for n in line.columns if isinstance(n, int) and n and line.cell(n).text)


def _content(line: Line) -> dict[int, str]:
    return {n: line.cell(n).text for n in (VERSION, *_answers(line))}


def _owner(pile: Pile, students: dict[int, Member], line: Line) -> Member:
    """A row that names nobody is about the student whose name is printed on the sheet."""
    code = codes.tidy(line.cell(VERSION).text)
    if code and (error := pile.version_error(code)):
        raise UnmatchedError(error)
    owner = pile.versions[code].member_id if code else None
    if owner is None or owner not in students:
        raise UnmatchedError(_("Say which student these answers are from."))
    return students[owner]


def _row(pile: Pile, member: Member, line: Line, today: date) -> Row:
    before = pile.expected(member)
    code = codes.tidy(line.cell(VERSION).text) or before.get(VERSION, "")
    draws = pile.draws(code) if code in pile.versions else {}
    same_sheet = code == before.get(VERSION)
    cells, errors, notes = before | {VERSION: code}, {}, []
    for number in _answers(line):
        cells[number] = line.cell(number).text
        if number not in draws or draws[number].item_id is None:
            continue
        try:
            spellings, note = recover(line.cell(number), draws[number].question, today)
        except UnreadableError as error:
            errors[number] = str(error)
            continue
        if same_sheet and before.get(number) in spellings:  # what is stored was typed exactly
            cells[number] = before[number]
        else:
            cells[number] = spellings[0]
            notes += [f"{line.place(number)}: {note}"] if note else []
    row = pile.check(member, cells)
    row.errors |= errors
    row.notes += notes
    return row
