"""Find which student a row of a spreadsheet is about."""

from collections import defaultdict

from django.utils.translation import gettext as _

from bayesquiz.courses.models import Member
from bayesquiz.paper.tables import Line
from bayesquiz.rosters.cells import words
from bayesquiz.rosters.headings import FAMILY_NAME_PART, VAGUE_ID

_NAME_PARTS = ("given_name", "name", "family_name", FAMILY_NAME_PART)
_IDENTIFIERS = ("student_id", "login", "email", "canvas_id", VAGUE_ID)


class UnmatchedError(Exception):
    """The message is for the teacher."""


def _name(text: str) -> str:
    """The order of the words does not count: “Alder, Ana” is “Ana Alder”."""
    return " ".join(sorted(words(text)))


def _identifier(text: str) -> str:
    return text.casefold().lstrip("#'0")  # a spreadsheet drops an ID's leading zeros


class Register:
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
