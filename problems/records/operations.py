"""Solve and grade problem records, for the library, the commands and the API alike."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from typing import Any

from problems.grading.verdicts import Grade
from problems.messages import gettext as _
from problems.model.shorthand import Record, RecordError, as_typed
from problems.notation import formatting, keys
from problems.notation.parse import AnswerFormat
from problems.questions import question_for
from problems.questions.base import Question
from problems.records.questions import record_problem

Answer = str | bool | int | float | Fraction | Decimal


def solve(record: Mapping[str, Any]) -> Fraction | str:
    """Return the key: an exact number, "yes" or "no", or the id of the right choice.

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
    if is_notated(record):
        # Imported late, so that a run on priors and observations does not wait for the notation.
        question: Question = import_module("problems.records.givens").notated(record).question()
        return question
    if "parts" in record and "priors" not in record:
        raise RecordError(
            _("This is an exercise with “parts”. Send each part that has an “ask” as a record.")
        )
    return question_for(record_problem(dict(record)))


def is_notated(record: Mapping[str, Any]) -> bool:
    """Beside `priors`, a field called `given` is a spare one, and is ignored like any other."""
    return "priors" not in record and ("given" in record or "ask" in record)


def key_of(question: Question) -> Fraction | str:
    return question.key if question.value is None else question.value


def grade_under(question: Question, answer: Answer | None) -> Grade:
    if isinstance(answer, bool) and question.answer_format is AnswerFormat.YES_NO:
        answer = keys.written(answer)
    text = "" if answer is None else as_typed(answer)
    if text is None:
        raise RecordError(_("“answer” must be text or a number."))
    return question.grade(text)


def solved(record: Record) -> Record:
    """Return `solve` as JSON data."""
    question = _question(record)
    if question.value is None:
        return {"key": question.key}
    is_large = question.answer_format in (AnswerFormat.AMOUNT, AnswerFormat.COUNT)
    decimal = (formatting.amount if is_large else formatting.decimal)(question.value)
    return {"key": question.key, "decimal": decimal.replace(",", "")}


def graded(record: Record) -> Record:
    """Return `grade` as JSON data."""
    result = grade(record)
    return {
        "verdict": result.verdict.value,
        "value": None if result.value is None else formatting.exact(result.value),
        "methods": result.methods,
        "message": result.message,
    }
