"""A problem with parts as Moodle's embedded answers, which keep one story and one draw together."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from html import escape
from math import gcd, lcm
from typing import NamedTuple

from bayesquiz.exports import markup, spans
from bayesquiz.exports.pools import Part
from problems.notation.expressions import Number
from problems.notation.parse import AnswerFormat
from problems.notation.statements import show
from problems.questions.base import Question
from problems.questions.blanks import Cell
from problems.questions.yes_no_part import SHARE_WITHOUT_FIGURES, YesNoPart

_MAIN = ""
"""The id of a field that is not a cell: a lone number, or a choice."""
# Moodle decodes entities once it has found where each answer and its feedback end.
_SEPARATORS = str.maketrans({sign: f"&#{ord(sign)};" for sign in "~#}"})


class _Answer(NamedTuple):
    text: str
    is_right: bool
    feedback: str = ""


def text_of(first: Question, parts: Sequence[Part]) -> str:
    """Return the story and its parts as HTML, with a field for each answer."""
    questions = [first.parts[part.position] for part in parts]
    points = [
        {id: share * Fraction(part.points) for id, share in _shares(question).items()}
        for part, question in zip(parts, questions, strict=True)
    ]
    # A field's weight has to be a whole number.
    each = [value for own in points for value in own.values()]
    unit = Fraction(gcd(*(v.numerator for v in each)), lcm(*(v.denominator for v in each)))
    return markup.story(first) + "".join(
        _part(question, {id: int(value / unit) if unit else 1 for id, value in own.items()})
        for question, own in zip(questions, points, strict=True)
    )


def _shares(question: Question) -> dict[str, Fraction]:
    """Return how a part's points are split between its fields, by id."""
    cells = _cells(question)
    if not cells:
        return {_MAIN: Fraction(1)}
    main = {_MAIN: SHARE_WITHOUT_FIGURES} if question.choices else {}
    return main | {cell.id: (1 - sum(main.values(), Fraction(0))) / len(cells) for cell in cells}


def _cells(question: Question) -> list[Cell]:
    """The 0 that a figure is compared with is not asked for."""
    cells = question.blanks.empty_cells if question.blanks else []
    return [cell for cell in cells if not isinstance(cell.term, Number)]


def _part(question: Question, weights: dict[str, int]) -> str:
    def box(cell: Cell) -> str:
        if cell.shown:
            return markup.text(cell.shown)
        right = spans.right_answers(cell.value, cell.answer_format)
        return _field(weights[cell.id], "NM", (_Answer(_span(span), True) for span in right))

    html, cells = markup.asked(question), _cells(question)
    if question.choices:
        options = (
            _Answer(markup.text(choice.content), choice.is_right, markup.text(str(choice.feedback)))
            for choice in question.choices
        )
        html += f"<div>{_field(weights[_MAIN], 'MCV', options)}</div>"
    elif not cells:
        html += markup.paragraph(markup.instruction(question.answer_format))
        html += f"<p>{_field(weights[_MAIN], 'NM', _numbers(question))}</p>"
    for answer_format in dict.fromkeys(cell.answer_format for cell in cells):
        html += markup.paragraph(markup.instruction(answer_format))
    if isinstance(question, YesNoPart):
        # Here any figures that decide it will do, but a field has one key and so must name it.
        names = ((show(cell.term, question.labels), cell) for cell in cells if cell.term)
        html += "".join(f"<p>{markup.text(name)} = {box(cell)}</p>" for name, cell in names)
    elif question.blanks:
        html += markup.boxes(question.blanks, box)
    return html


def _numbers(question: Question) -> Iterator[_Answer]:
    """Moodle takes the first answer that matches."""
    spans.check_key(question)
    for span in spans.right_answers_to(question):
        yield _Answer(_span(span), True)
    for span, feedback in spans.wrong_answers(question):
        yield _Answer(_span(span), False, markup.text(feedback))
    if question.answer_format is AnswerFormat.PROBABILITY:
        yield _Answer(_span(spans.ONE_OR_MORE), False, markup.text(markup.not_a_decimal()))


def _span(span: spans.Span) -> str:
    return ":".join(span.written())


def _field(weight: int, kind: str, answers: Iterable[_Answer]) -> str:
    def quoted(html: str) -> str:
        return escape(html, quote=False).translate(_SEPARATORS)

    listed = (
        ("=" if is_right else "%0%") + quoted(text) + (feedback and f"#{quoted(feedback)}")
        for text, is_right, feedback in answers
    )
    return f"{{{weight}:{kind}:{'~'.join(listed)}}}"
