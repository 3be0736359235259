"""A set's versions and what has been entered for them, and the checking of a row against those."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from string import ascii_uppercase
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from bayesquiz.assignments.cells import Cell
from bayesquiz.assignments.models import Assignment
from bayesquiz.attempts.actions import unfinished
from bayesquiz.attempts.models import Action, Outcome
from bayesquiz.common.points import points_shown, read_points
from bayesquiz.courses.models import Member
from bayesquiz.paper import codes
from bayesquiz.paper.models import Draw, Entry, Version
from bayesquiz.paper.pdf import is_marked_by_hand
from bayesquiz.paper.places import VERSION, Place
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.grading.verdicts import Verdict
from problems.languages import speaking
from problems.questions.base import Question
from problems.working.marking import mark

Cells = dict[Place, str]
"""One student's version code, then their answers. Empty cells are left out."""
NO_ANSWER = "-"
FOLLOWS = "ft"
"""For an answer that follows from the student's own tree or table, whose cells are not entered."""
AWARDED = "awarded"
"""Stands for the verdict where staff give the points."""
_TOO_MANY_MISSES = 3
_VERDICTS: dict[str, str] = {
    Verdict.CORRECT: gettext_noop("Correct"),
    Verdict.CLOSE: gettext_noop("Close"),
    Verdict.INCORRECT: gettext_noop("Incorrect"),
    Verdict.UNREADABLE: gettext_noop("Unreadable"),
    AWARDED: gettext_noop("Points given"),
}


class Result(NamedTuple):
    verdict: str
    mistake: str
    follows: bool = False

    @property
    def verdict_title(self) -> str:
        return _("Follows through") if self.follows else _(_VERDICTS[self.verdict])

    @property
    def mistake_title(self) -> str:
        return MISCONCEPTIONS[self.mistake].title if self.mistake in MISCONCEPTIONS else ""


@dataclass
class Row:
    member: Member
    cells: Cells
    stored: Cells
    """What stood when the row was read: nothing, if no sheet had been entered."""
    results: dict[Place, Result] = field(default_factory=dict)
    errors: dict[Place, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    earned: Decimal | None = None
    scores: tuple[Cell, Cell] | None = None
    """The student's score before and after, once the row has been stored or tried out."""

    @property
    def is_changed(self) -> bool:
        return self.cells != self.stored

    @property
    def replaced(self) -> list[tuple[Place, str, str]]:
        """Each stored cell that would change, with its old and its new text."""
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


def awarded(draw: Draw, cell: str) -> Fraction | None:
    """Return the share of the points that a checked cell gives, unless it holds an answer."""
    if is_marked_by_hand(draw.question):
        return Fraction(cell.replace(",", ".")) / Fraction(draw.points or 1)
    return Fraction(1) if cell == FOLLOWS else None


def draws_of(assignment: Assignment, version: Version) -> dict[Place, Draw]:
    draws = list(version.draws.all())
    taken = {draw.item_id for draw in draws}
    spare = {(i.scenario, i.part or 0): i for i in assignment.items.all() if i.pk not in taken}
    for draw in draws:
        if draw.item_id is None:  # removed from the set, but perhaps added again
            draw.item = spare.pop((draw.scenario, draw.question.position), None)
    return {draw.place: draw for draw in draws}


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
        self._draws: dict[str, dict[Place, Draw]] = {}
        self._cells: dict[int, Cells] = defaultdict(dict)
        self._results: dict[int, dict[Place, Result]] = defaultdict(dict)
        self.read_answers(members)

    def read_answers(self, members: list[Member]) -> None:
        entries = current_entries(self.assignment).filter(member__in=members)
        for member, code, number, letter, text in entries.values_list(
            "member", "draw__version__code", "draw__number", "draw__letter", "text"
        ):
            self._cells[member] |= {VERSION: code} | ({Place(number, letter): text} if text else {})
        graded = entries.filter(attempt__submissions__action__in=(Action.ANSWER, Action.MARK))
        for member, number, letter, verdict, mistake, follows in graded.values_list(
            "member",
            "draw__number",
            "draw__letter",
            "attempt__submissions__verdict",
            "attempt__mistake",
            "attempt__submissions__follows",
        ):
            result = Result(verdict or AWARDED, mistake, follows)
            self._results[member][Place(number, letter)] = result

    @cached_property
    def places(self) -> list[Place]:
        """All that any version has, in order."""
        draws = Draw.objects.filter(version__printing__assignment=self.assignment)
        return sorted(map(Place._make, draws.values_list("number", "letter").distinct()))

    @cached_property
    def points_to_give(self) -> dict[Place, Decimal]:
        """The most for each part that staff mark, wherever all printings agree on it."""
        firsts = {v.printing_id: code for code, v in reversed(self.versions.items())}
        found = defaultdict(set)
        for code in firsts.values():
            for place, draw in self.draws(code).items():
                found[place].add(draw.points if is_marked_by_hand(draw.question) else None)
        agreed = {place: each.pop() for place, each in found.items() if len(each) == 1}
        return {place: points for place, points in agreed.items() if points is not None}

    def draws(self, code: str) -> dict[Place, Draw]:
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
        for place, text in answers.items():
            if place in draws and draws[place].item_id is None:
                row.notes.append(
                    _("Problem {number} was removed from the set, so it is not marked.").format(
                        number=place
                    )
                )
            elif text in ("-", "–", "—", "−"):
                row.cells |= {VERSION: code, place: NO_ANSWER} if place in draws else {}
            elif place not in draws:
                row.errors[place] = _not_printed(code, place, draws)
            else:
                try:
                    # The student wrote in the sheet's language, whoever is typing it in.
                    with speaking(draws[place].question.problem.language):
                        row.cells[place], row.results[place] = self._grade(row, code, place, text)
                    row.cells[VERSION] = code
                except ValidationError as refusal:
                    row.errors[place] = str(refusal.message)
        return row

    def _grade(self, row: Row, code: str, place: Place, text: str) -> tuple[str, Result]:
        """Return the cell tidied, and its result. The row holds the cells that come before it."""
        draws = self.draws(code)
        question = draws[place].question
        if is_marked_by_hand(question):
            return _points(draws[place], text), Result(AWARDED, "")
        before = question.parts[: question.position]
        if text.casefold() == FOLLOWS and any(part.blanks for part in before):
            return FOLLOWS, Result(AWARDED, "")
        earlier = {
            draws[other].question.position: as_submitted(draws[other].question, row.cells[other])
            for other, result in row.results.items()
            if other.number == place.number and result.verdict != AWARDED
        }
        if not question.choices:
            final_number = self.requires_final_number(code)
            grade = (
                unfinished(question, text, final_number) or mark(question, text, (), earlier).grade
            )
        elif text := _letter(question, text):
            grade = question.grade(as_submitted(question, text), earlier)
        else:
            last = ascii_uppercase[len(question.choices) - 1]
            raise ValidationError(_("Give one letter from A to {last}.").format(last=last))
        if grade.verdict is Verdict.UNREADABLE:
            raise ValidationError(grade.message)
        return text, Result(grade.verdict, next(iter(grade.methods), ""), grade.follows)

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
            numeric = [
                result
                for place, result in row.results.items()
                if result.verdict != AWARDED and not row.cells[place].isalpha()
            ]
            if len(numeric) >= _TOO_MANY_MISSES and set(numeric) == {Result(Verdict.INCORRECT, "")}:
                row.notes.append(
                    _(
                        "No number here is right, close or a known mistake. Is it version {code}?"
                    ).format(code=code)
                )


def _not_printed(code: str, place: Place, draws: dict[Place, Draw]) -> str:
    parts = [f"Q{other}" for other in sorted(draws) if other.number == place.number]
    if parts and not place.letter:
        return _("Problem {number} has parts, and each needs its own column: {parts}.").format(
            number=place, parts=", ".join(parts)
        )
    return _("Version {code} has no problem {number}.").format(code=code, number=place)


def _points(draw: Draw, text: str) -> str:
    if (points := read_points(text, draw.points)) is None:
        raise ValidationError(
            _("Mark this part yourself, and give its points as a number from 0 to {most}.").format(
                most=points_shown(draw.points)
            )
        )
    return points_shown(points)


def _letter(question: Question, text: str) -> str:
    """Return the letter of the choice that is meant by “b”, “(B)” or its words, if any."""
    lettered = dict(zip(ascii_uppercase, question.choices, strict=False))
    if (letter := text.strip("()[]. ").upper()) in lettered:
        return letter
    return next((k for k, c in lettered.items() if str(c).casefold() == text.casefold()), "")
