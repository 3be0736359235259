"""Solve and grade problem records, for the library, the commands and the API alike."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from typing import Any

from problems.grading.verdicts import Verdict
from problems.messages import gettext as _
from problems.model.shorthand import Record, RecordError, as_typed, calculated_length
from problems.notation import formatting, keys
from problems.notation.parse import AnswerFormat
from problems.questions import question_for
from problems.questions.base import Question
from problems.records.questions import record_problem
from problems.records.results import Grade, feedback_on_lines, marks_of
from problems.working.marking import MAX_LINE_LENGTH, MAX_LINES, Marking, mark

Answer = str | bool | int | float | Fraction | Decimal

_FULL = Fraction(1)


def solve(record: Mapping[str, Any]) -> Fraction | str:
    """Return the key: an exact number, "yes" or "no", or the id of the right choice.

    Raises RecordError if the record is malformed, and ImpossibleError if it has no answer.
    """
    question = _question(record)
    return question.key if question.value is None else question.value


def grade(
    record: Mapping[str, Any], answer: Answer | None = None, working: Sequence[str] | None = None
) -> Grade:
    """Grade an answer and its working, by default the record's own. Raises as `solve` does."""
    return Grade.of(_marking(record, answer, working))


def _marking(
    record: Mapping[str, Any], answer: Answer | None = None, working: Sequence[str] | None = None
) -> Marking:
    question = _question(record)
    lines = working_lines(record.get("working") if working is None else working)
    if answer is None:
        if "answer" not in record and not lines:
            raise RecordError(_("There is no “answer” to grade."))
        answer = record.get("answer")
    if isinstance(answer, bool) and question.answer_format is AnswerFormat.YES_NO:
        answer = keys.written(answer)
    text = answer_text(answer)
    if not lines:
        # Most records have no method to look for, and looking costs far more than grading.
        result = question.grade(text)
        if result.verdict is Verdict.CORRECT:
            return Marking(result, credit=_FULL)
        if "priors" in record and not calculated_length(text):
            return Marking(result)
    return mark(question, text, lines)


def answer_text(answer: Answer | None) -> str:
    text = "" if answer is None else as_typed(answer)
    if text is None:
        raise RecordError(_("“answer” must be text or a number."))
    return text


def working_lines(working: object) -> Sequence[str]:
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
    for index, line in enumerate(map(as_typed, working)):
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
    question = _question(record)
    if question.value is None:
        return {"key": question.key}
    is_large = question.answer_format in (AnswerFormat.AMOUNT, AnswerFormat.COUNT)
    decimal = (formatting.amount if is_large else formatting.decimal)(question.value)
    return {"key": question.key, "decimal": decimal.replace(",", "")}


def graded(record: Record) -> Record:
    """Return `grade` as JSON data."""
    marking = _marking(record)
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
