"""Solve and grade problem records, for the library, the commands and the API alike.

A record's figures, keys and faults are the same in every language. Its `language` is that of the
student: it decides how the answer and the working are read, and words the feedback.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from decimal import Decimal
from fractions import Fraction
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from problems import languages
from problems.grading.verdicts import Verdict
from problems.languages import ENGLISH, speaking
from problems.messages import gettext as _
from problems.model.shorthand import Record, RecordError, as_typed, calculated_length
from problems.notation import digits, formatting, keys
from problems.notation.parse import AnswerFormat
from problems.questions import question_for
from problems.questions.base import Question
from problems.records.language import check_labels, in_language, language_of
from problems.records.questions import record_problem
from problems.records.results import Grade, feedback_on_lines, marks_of
from problems.working.marking import MAX_LINE_LENGTH, MAX_LINES, Marking, mark

Answer = str | bool | int | float | Fraction | Decimal

_FULL = Fraction(1)
_Report = TypeVar("_Report")


def solve(record: Mapping[str, Any]) -> Fraction | str:
    """Return the key: an exact number, "yes" or "no", or the id of the right choice.

    Raises RecordError if the record is malformed, and ImpossibleError if it has no answer.
    """
    with speaking(ENGLISH):
        question = _question(record)
        return question.key if question.value is None else question.value


def grade(
    record: Mapping[str, Any], answer: Answer | None = None, working: Sequence[str] | None = None
) -> Grade:
    """Grade an answer and its working, by default the record's own. Raises as `solve` does."""
    return _reported(Grade.of, record, answer, working)


def _reported(
    report: Callable[[Marking], _Report],
    record: Mapping[str, Any],
    answer: Answer | None = None,
    working: Sequence[str] | None = None,
) -> _Report:
    # Bulk grading is in English already, and changing language costs it a few per cent.
    with nullcontext() if languages.language() == ENGLISH else speaking(ENGLISH):
        question = _question(record)
        language = language_of(record)
        text, lines = _typed(question, record, answer, working, language)
        if language == ENGLISH:
            return report(_marking(question, record, text, lines))
        check_labels(record)
        _key = question.key  # raises now if there is none
    with speaking(language):
        question = type(question)(in_language(question.problem, record, language))
        return report(_marking(question, record, text, lines))


def _typed(
    question: Question,
    record: Mapping[str, Any],
    answer: Answer | None,
    working: Sequence[str] | None,
    language: str,
) -> tuple[str, Sequence[str]]:
    lines = working_lines(record.get("working") if working is None else working, language)
    if answer is None:
        if "answer" not in record and not lines:
            raise RecordError(_("There is no “answer” to grade."))
        answer = record.get("answer")
    if isinstance(answer, bool) and question.answer_format is AnswerFormat.YES_NO:
        answer = keys.written(answer)
    return answer_text(answer, language), lines


def _marking(
    question: Question, record: Mapping[str, Any], text: str, lines: Sequence[str]
) -> Marking:
    if not lines:
        # Most records have no method to look for, and looking costs far more than grading.
        result = question.grade(text)
        if result.verdict is Verdict.CORRECT:
            return Marking(result, credit=_FULL)
        if "priors" in record and not calculated_length(text):
            return Marking(result)
        return mark(question, text, grade=result)
    return mark(question, text, lines)


def _as_typed(value: object, language: str) -> str | None:
    """A number that came as a number is not open to two readings, so it gets the decimal mark."""
    text = as_typed(value)
    if language == ENGLISH or text is None or type(value) is str:
        return text
    with speaking(language):
        return formatting.local(text)


def answer_text(answer: Answer | None, language: str) -> str:
    text = "" if answer is None else _as_typed(answer, language)
    if text is None:
        raise RecordError(_("“answer” must be text or a number."))
    return text


def working_lines(working: object, language: str = ENGLISH) -> Sequence[str]:
    """Return the lines as typed, or raise RecordError."""
    if working is None:
        return ()
    if not isinstance(working, list | tuple):
        example = '["P(A and B) = 0.3 * 0.5 = 0.15"]'
        raise RecordError(
            _("“working” must be a list of lines, like {example}.").format(example=example)
        )
    if len(working) > MAX_LINES:
        raise RecordError(_("“working” has more than {most:,} lines.").format(most=MAX_LINES))
    lines = []
    for index, line in enumerate(_as_typed(each, language) for each in working):
        if line is None:
            raise RecordError(_("working[{index}] must be text or a number.").format(index=index))
        if len(line) > MAX_LINE_LENGTH:
            raise RecordError(
                _("working[{index}] is longer than {most:,} characters.").format(
                    index=index, most=MAX_LINE_LENGTH
                )
            )
        lines.append(line)
    return lines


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


def solved(record: Record) -> Record:
    """Return `solve` as JSON data."""
    with speaking(ENGLISH):
        return _key_fields(_question(record))


def _key_fields(question: Question) -> Record:
    if question.value is None:
        return {"key": question.key}
    is_large = question.answer_format in (AnswerFormat.AMOUNT, AnswerFormat.COUNT)
    decimal = (digits.amount if is_large else digits.decimal)(question.value)
    return {"key": question.key, "decimal": decimal.replace(",", "")}


def graded(record: Record) -> Record:
    """Return `grade` as JSON data."""
    return _reported(partial(_grade_fields, record), record)


def _grade_fields(record: Record, marking: Marking) -> Record:
    result = marking.grade
    fields: Record = {
        "verdict": result.verdict.value,
        "value": None if result.value is None else formatting.exact(result.value),
        "methods": result.methods,
        "message": result.message,
        "credit": str(marking.credit),
    }
    if record.get("working") is not None:
        fields["lines"] = [line.verdict.value for line in marking.lines]
        fields["line_feedback"] = feedback_on_lines(marking)
    if marking.marks:
        fields["marks"] = [
            each._asdict() | {"share": str(each.share)} for each in marks_of(marking)
        ]
    return fields
