"""What marking finds, in a form that can be stored."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple, Self

from problems.grading.verdicts import Grade
from problems.messages import Message
from problems.messages import gettext as _


class LineVerdict(StrEnum):
    CORRECT = "correct"
    FOLLOWS = "follows"
    """Not true, but what a right rule gives from the student's own earlier values."""
    INCORRECT = "incorrect"
    UNREADABLE = "unreadable"


class Stage(StrEnum):
    """The kind of step at which working goes wrong. The values are stored."""

    GIVEN = "given"
    COMPLEMENT = "complement"
    PRODUCT = "product"
    TOTAL = "total"
    NUMERATOR = "numerator"
    QUOTIENT = "quotient"
    ODDS = "odds"
    ARITHMETIC = "arithmetic"
    OTHER = "other"

    @property
    def label(self) -> str:
        return {
            Stage.GIVEN: _("Reading a figure from the story"),
            Stage.COMPLEMENT: _("Taking a probability from 1"),
            Stage.PRODUCT: _("Multiplying along a branch"),
            Stage.TOTAL: _("Adding up the total"),
            Stage.NUMERATOR: _("Choosing the top of the fraction"),
            Stage.QUOTIENT: _("Dividing"),
            Stage.ODDS: _("Working with odds"),
            Stage.ARITHMETIC: _("Arithmetic"),
            Stage.OTHER: _("Another step"),
        }[self]


class MarkedLine(NamedTuple):
    text: str
    verdict: LineVerdict
    feedback: Message | None = None


class Mark(NamedTuple):
    purpose: Message
    share: Fraction
    is_earned: bool


class Marking(NamedTuple):
    grade: Grade
    lines: tuple[MarkedLine, ...] = ()
    marks: tuple[Mark, ...] = ()
    """The scheme of the route taken. Empty when no working was shown."""
    credit: Fraction = Fraction(0)
    shows_method: bool = False
    """Whether enough of a route is shown for a set that requires working."""
    first_error: int | None = None
    """An index into `lines`."""
    broke_at: Stage | None = None
    wrong_value_of: Fraction | None = None
    """The true value of the quantity that first went wrong, so that hints can start there."""
    tells_of: frozenset[int] = frozenset()
    """The other parts whose key a line is labelled with, so that its verdict would test that."""

    def to_json(self) -> dict[str, Any]:
        """Return everything but the grade, which is stored apart."""
        return {
            "lines": [
                [text, verdict.value, feedback and feedback.to_json()]
                for text, verdict, feedback in self.lines
            ],
            "marks": [
                [purpose.to_json(), str(share), is_earned]
                for purpose, share, is_earned in self.marks
            ],
            "credit": str(self.credit),
            "shows_method": self.shows_method,
            "first_error": self.first_error,
            "broke_at": self.broke_at and self.broke_at.value,
            "wrong_value_of": None if self.wrong_value_of is None else str(self.wrong_value_of),
            "tells_of": sorted(self.tells_of),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any], grade: Grade) -> Self:
        return cls(
            grade,
            tuple(
                MarkedLine(text, LineVerdict(verdict), feedback and Message.from_json(feedback))
                for text, verdict, feedback in data["lines"]
            ),
            tuple(
                Mark(Message.from_json(purpose), Fraction(share), is_earned)
                for purpose, share, is_earned in data["marks"]
            ),
            Fraction(data["credit"]),
            data["shows_method"],
            data["first_error"],
            data["broke_at"] and Stage(data["broke_at"]),
            None if data["wrong_value_of"] is None else Fraction(data["wrong_value_of"]),
            frozenset(data["tells_of"]),
        )
