"""Marks an answer together with its working. The rules are in docs/working.md."""

import re
from collections.abc import Sequence
from fractions import Fraction
from importlib import import_module

from problems.grading.verdicts import Grade, Verdict
from problems.questions.base import NO_ANSWERS, BayesQuestion, Earlier, Question
from problems.working import messages
from problems.working.results import LineVerdict, Mark, MarkedLine, Marking, Stage

__all__ = [
    "MAX_LINES",
    "MAX_LINE_LENGTH",
    "LineVerdict",
    "Mark",
    "MarkedLine",
    "Marking",
    "Stage",
    "event_keys",
    "has_operator",
    "mark",
    "takes_working",
]

MAX_LINES, MAX_LINE_LENGTH = 100, 1000

_NONE, _ALL = Fraction(0), Fraction(1)
_OPERATOR = re.compile(r"[\d)%]\s*(?:[^\d\s.,%]|\s\.)\D*\d")
_FRACTION = re.compile(r"\s*\d+\s*/\s*\d+\s*")
# Imported late, so that grading bare numbers does not wait for the notation and the solver.
_EXAMINING = "problems.working.examining"


def takes_working(question: Question) -> bool:
    """A yes or no has boxes of its own for the figures that decide it."""
    return question.part_kind == "number"


def event_keys(question: Question) -> list[tuple[str, str]]:
    """Return a label and the text to insert for each of the story's events."""
    if not takes_working(question):
        return []
    keys: list[tuple[str, str]] = import_module(_EXAMINING).vocabulary_of(question).keys
    return keys


def mark(
    question: Question,
    answer: str,
    lines: Sequence[str] = (),
    earlier: Earlier = NO_ANSWERS,
    *,
    is_guarded: bool = False,
    grade: Grade | None = None,
) -> Marking:
    """Grade the answer and mark its working. Too much working is refused as unreadable.

    `is_guarded` is for a student who can try again: lines that are guesses then get no verdict.
    `grade` is that of an answer with no lines, if the caller has it already.
    """
    if len(lines) > MAX_LINES:
        return _unmarked(Grade(Verdict.UNREADABLE, None, messages.too_many(limit=MAX_LINES)), lines)
    if any(len(line) > MAX_LINE_LENGTH for line in lines):
        return _unmarked(
            Grade(Verdict.UNREADABLE, None, messages.too_long(limit=MAX_LINE_LENGTH)), lines
        )
    has_lines = any(map(str.strip, lines))
    # Lines beside a choice or a yes or no get verdicts, though they earn nothing.
    if not takes_working(question) and not (has_lines and question.has_one_try):
        return _unmarked(question.grade(answer, earlier), lines)._replace(shows_method=True)
    if not has_lines:
        grade = grade or question.grade(answer, earlier)
        if grade.value is None or not _may_show_method(question, answer):
            return _unmarked(grade, lines)._replace(shows_method=_is_one_figure(question, grade))
    marking: Marking = import_module(_EXAMINING).examine(
        question, answer, lines, earlier, is_guarded, grade
    )
    return marking


def has_operator(answer: str) -> bool:
    """Return whether the answer joins figures, other than as one plain fraction."""
    return bool(_OPERATOR.search(answer)) and not _FRACTION.fullmatch(answer)


def _may_show_method(question: Question, answer: str) -> bool:
    if _FRACTION.fullmatch(answer):  # It is only a number, unless it may be of head counts.
        return not isinstance(question, BayesQuestion) or bool(question.problem.given.total)
    return has_operator(answer)


def _is_one_figure(question: Question, grade: Grade) -> bool:
    """Return whether a right answer is all the working that there is to show."""
    if grade.verdict is not Verdict.CORRECT or not question.problem.story:
        return False
    return not isinstance(question, BayesQuestion) and not (
        import_module(_EXAMINING).plan_of(question).needs_working
    )


def _unmarked(grade: Grade, lines: Sequence[str]) -> Marking:
    credit = _ALL if grade.verdict is Verdict.CORRECT else grade.share or _NONE
    unread = tuple(MarkedLine(line, LineVerdict.UNREADABLE) for line in lines)
    return Marking(grade, unread, credit=credit)
