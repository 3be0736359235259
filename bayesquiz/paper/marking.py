"""A set's versions and what has been entered for them, and the checking of a row against those."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from hashlib import sha256
from string import ascii_uppercase
from typing import NamedTuple

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from bayesquiz.assignments.cells import Cell
from bayesquiz.assignments.models import Assignment
from bayesquiz.attempts.actions import unfinished
from bayesquiz.attempts.models import Outcome
from bayesquiz.courses.models import Member
from bayesquiz.paper import codes
from bayesquiz.paper.models import Draw, Entry, Version
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.grading.verdicts import Verdict
from problems.questions.base import Question

VERSION = 0
Cells = dict[int, str]
"""One student's version code, then their answers by number. Empty cells are left out."""
NO_ANSWER = "-"
_TOO_MANY_MISSES = 3
_VERDICTS: dict[str, str] = {
    Verdict.CORRECT: gettext_noop("Correct"),
    Verdict.CLOSE: gettext_noop("Close"),
    Verdict.INCORRECT: gettext_noop("Incorrect"),
    Verdict.UNREADABLE: gettext_noop("Unreadable"),
}


class Result(NamedTuple):
    verdict: str
    mistake: str

    @property
    def verdict_title(self) -> str:
        return _(_VERDICTS[self.verdict])

    @property
    def mistake_title(self) -> str:
        return MISCONCEPTIONS[self.mistake].title if self.mistake in MISCONCEPTIONS else ""


@dataclass
class Row:
    member: Member
    cells: Cells
    stored: Cells
    """What stood when the row was read: nothing, if no sheet had been entered."""
    results: dict[int, Result] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    earned: Decimal | None = None
    scores: tuple[Cell, Cell] | None = None
    """The student's score before and after, once the row has been stored or tried out."""

    @property
    def is_changed(self) -> bool:
        return self.cells != self.stored

    @property
    def replaced(self) -> list[tuple[int, str, str]]:
        """Each stored cell that would change, by number, with its old and its new text."""
        pairs = ((n, old, self.cells.get(n, "")) for n, old in sorted(self.stored.items()))
        return [(n, old, new) for n, old, new in pairs if old != new]


def digest(rows: list[Row]) -> str:
    """Tie a confirmation to what was previewed."""
    changes = [(r.member.pk, sorted(r.stored.items()), sorted(r.cells.items())) for r in rows]
    return sha256(repr(changes).encode()).hexdigest()


def current_entries(assignment: Assignment) -> QuerySet[Entry]:
    entries = Entry.objects.filter(attempt__item_attempt__participation__assignment=assignment)
    return entries.exclude(attempt__outcome=Outcome.WITHDRAWN)


def as_submitted(question: Question, cell: str) -> str:
    """Return the answer as it would be sent online, where a choice goes by its id."""
    return question.choices[ascii_uppercase.index(cell)].id if question.choices else cell


def draws_of(assignment: Assignment, version: Version) -> dict[int, Draw]:
    draws = list(version.draws.all())
    taken = {draw.item_id for draw in draws}
    spare = {item.scenario: item for item in assignment.items.all() if item.pk not in taken}
    for draw in draws:
        if draw.item_id is None:  # removed from the set, but perhaps added again
            draw.item = spare.pop(draw.scenario, None)
    return {draw.number: draw for draw in draws}


class Marking:
    def __init__(self, assignment: Assignment, members: list[Member]) -> None:
        """Only these members' answers are read."""
        self.assignment = assignment
        versions = Version.objects.filter(printing__assignment=assignment)
        self.versions = {version.code: version for version in versions.order_by("pk")}
        self._final_number = dict(assignment.printings.values_list("pk", "final_number"))
        self._printed: dict[int | None, list[str]] = defaultdict(list)
        for version in self.versions.values():
            self._printed[version.member_id].append(version.code)
        self._draws: dict[str, dict[int, Draw]] = {}
        self._cells: dict[int, Cells] = defaultdict(dict)
        self._results: dict[int, dict[int, Result]] = defaultdict(dict)
        self.read_answers(members)

    def read_answers(self, members: list[Member]) -> None:
        entries = current_entries(self.assignment).filter(member__in=members)
        for member, code, number, text in entries.values_list(
            "member", "draw__version__code", "draw__number", "text"
        ):
            self._cells[member] |= {VERSION: code} | ({number: text} if text else {})
        for member, number, *result in entries.filter(
            attempt__submissions__step="answer"
        ).values_list(
            "member", "draw__number", "attempt__submissions__verdict", "attempt__mistake"
        ):
            self._results[member][number] = Result(*result)

    @cached_property
    def width(self) -> int:
        """The most problems on any version."""
        draws = Draw.objects.filter(version__printing__assignment=self.assignment)
        return int(draws.aggregate(most=Max("number"))["most"] or 0)

    def draws(self, code: str) -> dict[int, Draw]:
        if code not in self._draws:
            self._draws[code] = draws_of(self.assignment, self.versions[code])
        return self._draws[code]

    def requires_final_number(self, code: str) -> bool:
        return self._final_number[self.versions[code].printing_id]

    def stored(self, member: Member) -> Cells:
        return dict(self._cells[member.pk])

    def expected(self, member: Member) -> Cells:
        """Return what is stored or else, if just one version was printed for them, its code."""
        printed = self._printed[member.pk]
        return self.stored(member) or ({VERSION: printed[0]} if len(printed) == 1 else {})

    def as_stored(self, member: Member) -> Row:
        return Row(member, self.expected(member), self.stored(member), self._results[member.pk])

    def version_error(self, code: str) -> str:
        if not code:
            return _("Give the version code from the top of the sheet.")
        if not codes.is_well_formed(code):
            return _(
                "“{code}” is mistyped. A code is the five letters at the top of the sheet."
            ).format(code=code[:20])
        return (
            ""
            if code in self.versions
            else _("No sheet of this set has the code {code}.").format(code=code)
        )

    def check(self, member: Member, typed: Cells) -> Row:
        """Return the row tidied and graded, with an error for each cell that cannot be taken."""
        row = Row(member, {}, self.stored(member))
        answers = {n: text for n, text in sorted(typed.items()) if n != VERSION and text}
        code = codes.tidy(typed.get(VERSION, ""))
        if not answers:
            return row
        if error := self.version_error(code):
            row.errors[VERSION] = error
            return row
        draws = self.draws(code)
        for number, text in answers.items():
            if number in draws and draws[number].item_id is None:
                row.notes.append(
                    _("Problem {number} was removed from the set, so it is not marked.").format(
                        number=number
                    )
                )
            elif text in ("-", "–", "—", "−"):
                row.cells |= {VERSION: code, number: NO_ANSWER} if number in draws else {}
            elif number not in draws:
                row.errors[number] = _("Version {code} has no problem {number}.").format(
                    code=code, number=number
                )
            else:
                self._grade(row, code, draws[number], text)
        return row

    def _grade(self, row: Row, code: str, draw: Draw, text: str) -> None:
        question = draw.question
        if not question.choices:
            final_number = self.requires_final_number(code)
            grade = unfinished(question, text, final_number) or question.grade(text)
        elif text := _letter(question, text):
            grade = question.grade(as_submitted(question, text))
        else:
            last = ascii_uppercase[len(question.choices) - 1]
            row.errors[draw.number] = _("Give one letter from A to {last}.").format(last=last)
            return
        if grade.verdict is Verdict.UNREADABLE:
            row.errors[draw.number] = grade.message
        else:
            row.cells |= {VERSION: code, draw.number: text}
            row.results[draw.number] = Result(grade.verdict, next(iter(grade.methods), ""))

    def add_warnings(self, rows: list[Row]) -> None:
        """Note the signs that a row has been given the wrong version."""
        entered = current_entries(self.assignment).values_list("member", "draw__version__code")
        holding = dict(entered.distinct())
        marked = [row for row in rows if len(row.cells) > 1 and not row.errors]
        holding |= {row.member.pk: row.cells[VERSION] for row in marked}
        holders: dict[str, int] = defaultdict(int)
        for code in holding.values():
            holders[code] += 1
        for row in marked:
            code = row.cells[VERSION]
            if holders[code] > 1:
                row.notes.append(
                    _("Version {code} is entered for more than one student.").format(code=code)
                )
            numeric = [r for n, r in row.results.items() if not row.cells[n].isalpha()]
            if len(numeric) >= _TOO_MANY_MISSES and set(numeric) == {Result(Verdict.INCORRECT, "")}:
                row.notes.append(
                    _(
                        "No number here is right, close or a known mistake. Is it version {code}?"
                    ).format(code=code)
                )


def _letter(question: Question, text: str) -> str:
    """Return the letter of the choice that is meant by “b”, “(B)” or its words, if any."""
    lettered = dict(zip(ascii_uppercase, question.choices, strict=False))
    if (letter := text.strip("()[]. ").upper()) in lettered:
        return letter
    return next((k for k, c in lettered.items() if str(c).casefold() == text.casefold()), "")
