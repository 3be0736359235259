"""Marks an answer together with its working. The rules are in docs/working.md."""

from collections.abc import Sequence
from fractions import Fraction

from problems.grading.verdicts import Verdict
from problems.questions.base import NO_ANSWERS, Earlier, Question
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
    "mark",
    "takes_working",
]

MAX_LINES, MAX_LINE_LENGTH = 30, 300


def takes_working(question: Question) -> bool:
    return question.part_kind == "number"


def event_keys(question: Question) -> list[tuple[str, str]]:
    """Return a label and the text to insert for each of the story's events."""
    return []


def mark(
    question: Question, answer: str, lines: Sequence[str] = (), earlier: Earlier = NO_ANSWERS
) -> Marking:
    grade = question.grade(answer, earlier)
    credit = Fraction(1) if grade.verdict is Verdict.CORRECT else grade.share or Fraction(0)
    marked = tuple(MarkedLine(line, LineVerdict.UNREADABLE) for line in lines)
    return Marking(grade, marked, credit=credit)
