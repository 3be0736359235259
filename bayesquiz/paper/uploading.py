"""Work out what an uploaded spreadsheet would change. An empty cell changes nothing."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from django.utils.translation import gettext as _

from bayesquiz.courses.models import Member
from bayesquiz.paper import codes
from bayesquiz.paper.autoformat import undo_autoformat
from bayesquiz.paper.marking import Cells, Marking, Row
from bayesquiz.paper.pdf import is_marked_by_hand
from bayesquiz.paper.places import VERSION, Place
from bayesquiz.paper.tables import Line, read_tables
from bayesquiz.rosters.headings import FAMILY_NAME_PART, VAGUE_ID
from bayesquiz.spreadsheets.cells import words
from problems.languages import speaking
from problems.notation.expressions import UnreadableError

_NAME_PARTS = ("given_name", "name", "family_name", FAMILY_NAME_PART)
_IDENTIFIERS = ("student_id", "login", "email", "canvas_id", VAGUE_ID)


class UnmatchedError(Exception):
    """The message is for the teacher."""


def _name(text: str) -> str:
    """The order of the words does not count: “Alder, Ana” is “Ana Alder”."""
    return " ".join(sorted(words(text)))


def _identifier(text: str) -> str:
    return text.casefold().lstrip("#'0")  # a spreadsheet drops an ID's leading zeros


class StudentIndex:
    def __init__(self, students: list[Member]) -> None:
        self._index: dict[tuple[str, str], set[Member]] = defaultdict(set)
        for student in students:
            self._index["name", _name(student.name)].add(student)
            for role, value in (
                ("student_id", student.student_id),
                ("login", student.login),
                ("login", student.user.username),
                ("email", student.email),
                ("canvas_id", student.canvas_id),
            ):
                if key := _identifier(value):
                    self._index[role, key].add(student)

    def _identified(self, role: str, text: str) -> set[Member]:
        roles = _IDENTIFIERS if role in (VAGUE_ID, "name") else (role,)
        return set().union(*(self._index.get((r, _identifier(text)), ()) for r in roles))

    def find(self, line: Line) -> Member | None:
        """Return None if the row names nobody. Details that disagree are an error."""
        name = " ".join(filter(None, (line.cell(part).text for part in _NAME_PARTS)))
        given = {role: text for role in _IDENTIFIERS if (text := line.cell(role).text)}
        if not name and not given:
            return None
        by_role = {role: self._identified(role, text) for role, text in given.items()}
        names = (name, line.cell("name").text)
        named = set().union(*(self._index.get(("name", _name(n)), ()) for n in names if _name(n)))
        # A column headed "Student" may hold an ID or an address.
        matches = [m for m in (named or self._identified("name", name), *by_role.values()) if m]
        said = ", ".join(filter(None, (name, *given.values())))[:100]
        if not matches:
            raise UnmatchedError(
                _("“{details}” is not a student of this course.").format(details=said)
            )
        found = set.intersection(*matches)
        if len(found) > 1:
            raise UnmatchedError(
                _("Several students are “{details}”. Add a student ID or username.").format(
                    details=said
                )
            )
        student = found.pop() if found else None
        has_another_id = student and student.student_id and by_role.get("student_id") == set()
        if student is None or has_another_id:
            raise UnmatchedError(
                _("The details “{details}” are not all one student’s.").format(details=said)
            )
        return student


@dataclass
class Plan:
    ignored: list[str]
    rows: list[Row] = field(default_factory=list)
    """Those that are sound and differ from what is stored."""
    unchanged: int = 0
    empty: int = 0
    faults: list[str] = field(default_factory=list)


def plan_upload(
    marking: Marking, students: list[Member], data: bytes, today: date, encoding: str = ""
) -> Plan:
    lines, ignored = read_tables(data, marking.places, encoding)
    plan, index = Plan(list(dict.fromkeys(ignored))), StudentIndex(students)
    by_id = {student.pk: student for student in students}
    lines_of: dict[Member, list[Line]] = defaultdict(list)
    for line in lines:
        if not _answers(line):
            plan.empty += 1
            continue
        try:
            lines_of[index.find(line) or _owner(marking, by_id, line)].append(line)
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
        elif (row := _row(marking, member, line, today)).errors:
            plan.faults += [
                f"{line.place(n)} ({member.label}): {e}" for n, e in sorted(row.errors.items())
            ]
        elif row.is_changed:
            plan.rows.append(row)
        else:
            plan.unchanged += 1
    marking.add_warnings(plan.rows)
    return plan


def _repeated(member: Member, other: Line) -> str:
    if other.sheet:
        return _("{student} also has answers in row {number} of “{sheet}”. Keep one.").format(
            student=member.label, number=other.index + 1, sheet=other.sheet
        )
    return _("{student} also has answers in row {number}. Keep one.").format(
        student=member.label, number=other.index + 1
    )


def _answers(line: Line) -> list[Place]:
    return sorted(
        n for n in line.columns if isinstance(n, Place) and n.number and line.cell(n).text
    )


def _content(line: Line) -> Cells:
    return {n: line.cell(n).text for n in (VERSION, *_answers(line))}


def _owner(marking: Marking, students: dict[int, Member], line: Line) -> Member:
    """A row that names nobody is about the student whose name is printed on the sheet."""
    code = codes.tidy(line.cell(VERSION).text)
    if code and (error := marking.version_error(code)):
        raise UnmatchedError(error)
    owner = marking.versions[code].member_id if code else None
    if owner is None or owner not in students:
        raise UnmatchedError(_("Say which student these answers are from."))
    return students[owner]


def _row(marking: Marking, member: Member, line: Line, today: date) -> Row:
    before = marking.expected(member)
    code = codes.tidy(line.cell(VERSION).text) or before.get(VERSION, "")
    draws = marking.draws(code) if code in marking.versions else {}
    same_sheet = code == before.get(VERSION)
    cells, errors, notes = before | {VERSION: code}, {}, []
    for number in _answers(line):
        cells[number] = line.cell(number).text
        if number not in draws or draws[number].item_id is None:
            continue
        if is_marked_by_hand(question := draws[number].question):
            continue
        try:
            with speaking(question.problem.language):
                spellings, note = undo_autoformat(line.cell(number), question, today)
        except UnreadableError as error:
            errors[number] = str(error)
            continue
        if same_sheet and before.get(number) in spellings:  # what is stored was typed exactly
            cells[number] = before[number]
        else:
            cells[number] = spellings[0]
            notes += [f"{line.place(number)}: {note}"] if note else []
    row = marking.check(member, cells)
    row.errors |= errors
    row.notes += notes
    return row
