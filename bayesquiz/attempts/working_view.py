"""An answer's working as it is shown: each line's verdict, and what each mark was for."""

from dataclasses import dataclass, replace
from fractions import Fraction

from django.utils.translation import gettext_lazy

from bayesquiz.attempts.models import Submission
from problems.languages import language
from problems.working.marking import LineVerdict

_HEADINGS = {
    LineVerdict.CORRECT: gettext_lazy("Right"),
    LineVerdict.FOLLOWS: gettext_lazy("Follows on"),
    LineVerdict.INCORRECT: gettext_lazy("Not right"),
    LineVerdict.UNREADABLE: gettext_lazy("Not checked"),
}
_FIRST_ERROR = gettext_lazy("First wrong line")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    verdict: str = ""
    heading: str = ""
    feedback: str = ""
    is_first_error: bool = False
    language: str = ""
    """Of its feedback."""


@dataclass(frozen=True, slots=True)
class MethodMark:
    purpose: str
    share: Fraction
    is_earned: bool


@dataclass(frozen=True, slots=True)
class MarkedWorking:
    lines: list[Line]
    marks: tuple[MethodMark, ...] = ()
    percent: int = 0
    """Of the points, before the cost of hints or of lateness."""
    was_shown_figures: bool = False
    """Whether its marks were lost because a hint had revealed a figure."""
    has_more_marks: bool = False

    def earned_only(self) -> "MarkedWorking":
        """What the other marks are for spells out the method, as a hint would."""
        earned = tuple(mark for mark in self.marks if mark.is_earned)
        return replace(self, marks=earned, has_more_marks=earned != self.marks)


def unmarked_working(answer: Submission) -> MarkedWorking | None:
    lines = [Line(text) for text in answer.working.splitlines()]
    return MarkedWorking(lines) if lines else None


def marked_working(answer: Submission, *, with_marks: bool = True) -> MarkedWorking | None:
    """This shows every verdict. `view_model.feedback_on` decides whether a student may see them."""
    if not (marking := answer.marked):
        return unmarked_working(answer)
    lines = [
        Line(
            text,
            verdict,
            str(_FIRST_ERROR if number == marking.first_error else _HEADINGS[verdict]),
            str(feedback or ""),
            number == marking.first_error,
            (feedback and feedback.language) or language(),
        )
        for number, (text, verdict, feedback) in enumerate(marking.lines)
    ]
    if not (with_marks and marking.marks):
        return MarkedWorking(lines) if lines else None
    credit = Fraction(answer.credit)
    if credit != marking.credit:
        return MarkedWorking(lines, was_shown_figures=True)
    marks = (MethodMark(str(why), share, won) for why, share, won in marking.marks)
    return MarkedWorking(lines, tuple(marks), round(100 * credit))
