"""Moodle XML: a category of variants for each problem."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import IO
from xml.etree.ElementTree import Element

from bayesquiz.exports import cloze, markup, spans
from bayesquiz.exports.elements import DECLARATION, element, encoded, inside
from bayesquiz.exports.pools import Pool
from bayesquiz.exports.spans import DIGITS, Span
from problems.grading.verdicts import CORRECT
from problems.languages import speaking
from problems.messages import gettext
from problems.notation.parse import AnswerFormat
from problems.questions.base import Question

_LONGEST_NAME = 255
_NO_UNITS_ASKED = "3"
_WORDS = re.compile(r"(?:^|(?<=>))[^<]+")


def write(file: IO[bytes], title: str, pools: Iterable[Pool]) -> None:
    file.write(DECLARATION)
    with inside(file, "quiz"):
        for number, pool in enumerate(pools, 1):
            file.write(encoded(_category(title, f"{number:02}. {pool.short_title}")))
            for name, question in pool.named():
                with speaking(question.problem.language):
                    file.write(encoded(_whole(name, question, pool)))


def _name(words: str) -> str:
    """Moodle deletes from a name whatever looks like a tag."""
    return words.replace("<", "&lt;").replace(">", "&gt;")[:_LONGEST_NAME]


def _category(*names: str) -> Element:
    # A slash in a name is doubled, and the spaces keep it apart from those between names.
    path = " / ".join(_name(name).replace("/", "//") for name in names)
    where = element("category", element("text", f"$course$/top/ {path}"))
    return element("question", where, type="category")


def _unlinked(html: str) -> str:
    """Moodle's filters add no links or smileys within this class."""
    return _WORDS.sub(r'<span class="nolink">\g<0></span>', html)


def _html(tag: str, html: str) -> Element:
    return element(tag, element("text", _unlinked(html)), format="html")


def _whole(name: str, first: Question, pool: Pool) -> Element:
    if not pool.parts:
        return _question(name, first, pool.points)
    questions = [first.parts[part.position] for part in pool.parts]
    if len(questions) == 1 and not questions[0].blanks:
        return _question(name, questions[0], pool.parts[0].points)
    solutions = (markup.part_heading(each) + markup.solution(each) for each in questions)
    return element(
        "question",
        element("name", element("text", _name(name))),
        _html("questiontext", cloze.text_of(first, pool.parts)),
        _html("generalfeedback", "".join(solutions)),
        type="cloze",
    )


def _question(name: str, question: Question, points: Decimal) -> Element:
    return element(
        "question",
        element("name", element("text", _name(name))),
        _html("questiontext", markup.question(question)),
        _html("generalfeedback", markup.solution(question)),
        element("defaultgrade", str(points)),
        *(_choices(question) if question.choices else _numbers(question)),
        type="multichoice" if question.choices else "numerical",
    )


def _answer(content: str, feedback: str, *more: Element, right: bool = False) -> Element:
    return element(
        "answer",
        element("text", content),
        *more,
        _html("feedback", markup.paragraph(feedback)),
        fraction="100" if right else "0",
        format="html",
    )


def _choices(question: Question) -> Iterator[Element]:
    yield element("single", "true")
    yield element("shuffleanswers", "false")
    yield element("showstandardinstruction", "0")
    for choice in question.choices:
        option = _unlinked(markup.text(choice.content))
        yield _answer(option, str(choice.feedback), right=choice.is_right)


def _numbers(question: Question) -> Iterator[Element]:
    """Moodle takes the first answer that matches, and shows the first right one as the key."""
    spans.check_key(question)
    wrong = dict(spans.wrong_values(question))
    traps = _misread_fractions(question, wrong)
    for value in traps.values():  # before the key, which their first number would match
        yield _number(Span(value, value / 10**DIGITS), wrong[value])
    yield from _units(question.answer_format, {*traps, *_denominators(question)})
    for span in spans.right_answers_to(question):
        yield _number(span, str(CORRECT), right=True)
    for span, feedback in spans.wrong_answers(question):
        yield _number(span, feedback)
    if question.answer_format is AnswerFormat.PROBABILITY:
        yield _number(spans.ONE_OR_MORE, markup.not_a_decimal())
    yield _answer("*", gettext("That is not the answer."), element("tolerance", "0"))


def _misread_fractions(question: Question, wrong: dict[Fraction, str]) -> dict[int, Fraction]:
    """Return by denominator the wrong values that start like the key, as 3/4 does for odds of 3."""
    roundings = spans.roundings(spans.key_of(question), question.answer_format)
    numerators = [value for value in roundings if value.denominator == 1]
    traps = {
        numerator / value: value
        for numerator in numerators
        for value in wrong
        if 0 < value < numerator
    }
    return {int(divisor): value for divisor, value in traps.items() if divisor.denominator == 1}


def _denominators(question: Question) -> set[int]:
    """Return what the key is likely to be written over: in lowest terms, or as the steps count."""
    lowest = spans.key_of(question).denominator
    values = question.hint_steps().values.values() if question.has_route else ()
    counts = (int(value) for value in values if value > 0 and value % lowest == 0)
    return {lowest, *counts}


def _units(answer_format: AnswerFormat, denominators: set[int]) -> Iterator[Element]:
    """Moodle objects to a fraction, but if it is handed in anyway, marks its first number and takes
    the rest for a unit. So "/19" is made a unit that divides by 19."""
    signs, units = "/:" if answer_format is AnswerFormat.ODDS else "/", {}
    if answer_format is AnswerFormat.PROBABILITY:
        units["%"] = 100
    units |= {f"{sign}{n}": n for n in sorted(denominators) for sign in signs if 1 < n < 10**DIGITS}
    if units:
        listed = (
            element("unit", element("multiplier", str(divisor)), element("unit_name", name))
            for name, divisor in units.items()
        )
        yield element("units", *listed)
        yield element("showunits", _NO_UNITS_ASKED)


def _number(span: Span, feedback: str, *, right: bool = False) -> Element:
    centre, margin = span.written()
    return _answer(centre, feedback, element("tolerance", margin), right=right)
