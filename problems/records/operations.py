"""Solve and grade problem records, for the library, the commands and the API alike."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from problems.grading.verdicts import Grade
from problems.messages import gettext as _
from problems.model.shorthand import Record, RecordError, as_typed
from problems.notation import formatting
from problems.questions import question_for
from problems.questions.base import Question
from problems.records.questions import record_problem

Answer = str | int | float | Fraction | Decimal


def solve(record: Mapping[str, Any]) -> Fraction | str:
    """Return the key: an exact number, or the id of the right choice.

    Raises RecordError if the record is malformed, and ImpossibleError if it has no answer.
    """
    return key_of(_question(record))


def grade(record: Mapping[str, Any], answer: Answer | None = None) -> Grade:
    """Grade an answer, by default the record's own `answer`. Raises as `solve` does."""
    question = _question(record)
    if answer is None:
        if "answer" not in record:
            raise RecordError(_("There is no “answer” to grade."))
        answer = record["answer"]
    return grade_under(question, answer)


def _question(record: object) -> Question:
    if not isinstance(record, Mapping):
        raise RecordError(_("A record must be one JSON object, {…}."))
    return question_for(record_problem(dict(record)))


def key_of(question: Question) -> Fraction | str:
    return question.key if question.value is None else question.value


def grade_under(question: Question, answer: Answer | None) -> Grade:
    text = "" if answer is None else as_typed(answer)
    if text is None:
        raise RecordError(_("“answer” must be text or a number."))
    return question.grade(text)


def solved(record: Record) -> Record:
    """Return `solve` as JSON data."""
    key = solve(record)
    if isinstance(key, str):
        return {"key": key}
    return {"key": formatting.exact(key), "decimal": formatting.decimal(key).replace(",", "")}


def graded(record: Record) -> Record:
    """Return `grade` as JSON data."""
    result = grade(record)
    return {
        "verdict": result.verdict.value,
        "value": None if result.value is None else formatting.exact(result.value),
        "methods": result.methods,
        "message": result.message,
    }
