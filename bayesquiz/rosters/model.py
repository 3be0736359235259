"""What the stages of reading a roster hand to one another."""

from typing import NamedTuple

from problems.messages import gettext_noop

ROLES: dict[str, str] = {
    "": gettext_noop("Ignore"),
    "name": gettext_noop("Full name"),
    "given_name": gettext_noop("Given name"),
    "family_name": gettext_noop("Family name"),
    "email": gettext_noop("E-mail address"),
    "student_id": gettext_noop("Student ID"),
    "login": gettext_noop("Login"),
    "section": gettext_noop("Section"),
    "canvas_id": gettext_noop("Canvas ID"),
}
NAME_ROLES = ("name", "given_name", "family_name")
# Each of these belongs to one person. The first present stands in for a missing name.
KEY_ROLES = ("login", "email", "student_id", "canvas_id")


class Layout(NamedTuple):
    header_row: int | None  # index into the grid; people start below it
    roles: tuple[str, ...]  # a key of ROLES for each column
    sure: bool  # False: the teacher should check the columns


class Person(NamedTuple):
    row: int  # counted from 1
    name: str
    family_name: str  # "" unless the file sets it apart, by a column or a comma
    email: str
    student_id: str
    login: str
    section: str
    canvas_id: str


class Roster(NamedTuple):
    people: list[Person]
    conflicts: list[tuple[int, str]]  # one message for each row that is left out or doubtful
