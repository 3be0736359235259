"""QTI 1.2 as Canvas reads it: one quiz, which picks a variant from each problem's group."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import chain, count
from math import ceil, floor
from typing import IO, NamedTuple
from uuid import uuid4
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile

from bayesquiz.exports import markup, spans
from bayesquiz.exports.elements import DECLARATION, element, encoded, inside
from bayesquiz.exports.pools import Pool
from problems.languages import speaking
from problems.messages import gettext
from problems.notation import formatting
from problems.notation.parse import AnswerFormat
from problems.questions.base import Question

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_RESPONSE = "response1"
# Canvas tells what a piece of feedback is for by its name.
_FOR_ALL, _IF_WRONG = "general_fb", "general_incorrect_fb"
_PLACES = 4
_STEPS_IN_A_BAND = 2
_HALF = Fraction(1, 2)
_ZEROS = ("0", "0.0", "0.00", "0.000", "0%")


class Numbers(NamedTuple):
    """The answers to a numerical question, in the four decimal places that Canvas keeps."""

    power: int
    """The student enters the answer times 10 to this power."""
    low: str
    high: str
    roundings: list[str]
    """Right answers that lie outside the range."""
    mistakes: list[str]


def write(file: IO[bytes], title: str, pools: Iterable[Pool]) -> None:
    # Canvas can overwrite a quiz that has the same identifier, so each export has its own.
    quiz = f"bayesquiz_{uuid4().hex}"
    questions, settings = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    with ZipFile(file, "w", ZIP_DEFLATED) as package:
        package.writestr(
            "imsmanifest.xml", DECLARATION + encoded(_manifest(quiz, questions, settings))
        )
        package.writestr(settings, DECLARATION + encoded(_settings(quiz, title)))
        with package.open(questions, "w") as member:
            member.write(DECLARATION)
            with (
                inside(member, "questestinterop", xmlns=_QTI),
                inside(member, "assessment", ident=quiz, title=title),
                inside(member, "section", ident="root_section"),
            ):
                groups = chain.from_iterable(pool.split() for pool in pools)
                for number, pool in enumerate(groups, 1):
                    _write_group(member, f"{quiz}_{number}", pool)


def _manifest(quiz: str, questions: str, settings: str) -> Element:
    resources = [
        element(
            "resource",
            element("file", href=questions),
            element("dependency", identifierref=f"{quiz}_settings"),
            identifier=quiz,
            type="imsqti_xmlv1p2",
        ),
        element(
            "resource",
            element("file", href=settings),
            identifier=f"{quiz}_settings",
            type="associatedcontent/imscc_xmlv1p1/learning-application-resource",
            href=settings,
        ),
    ]
    return element(
        "manifest",
        element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3")),
        element("organizations"),
        element("resources", *resources),
        identifier=f"{quiz}_manifest",
        xmlns=_PACKAGE,
    )


def _settings(quiz: str, title: str) -> Element:
    values = {"title": title, "quiz_type": "assignment", "shuffle_answers": "false"}
    return element(
        "quiz", *(element(*pair) for pair in values.items()), identifier=quiz, xmlns=_CANVAS
    )


def _write_group(file: IO[bytes], group: str, pool: Pool) -> None:
    points = element("selection_extension", element("points_per_item", str(pool.points)))
    pick_one = element("selection", element("selection_number", "1"), points)
    with inside(file, "section", ident=group, title=pool.short_title):
        file.write(encoded(element("selection_ordering", pick_one)))
        for number, (name, question) in enumerate(pool.named(), 1):
            with speaking(question.problem.language):
                parts = list(_item(question, pool))
            file.write(encoded(element("item", *parts, ident=f"{group}_{number}", title=name)))


def _item(question: Question, pool: Pool) -> Iterator[Element]:
    feedback = {_FOR_ALL: _html(markup.solution(question))}
    conditions = [_showing(_FOR_ALL, element("other"))]
    if question.needs_marking:
        kind, text, response = "essay_question", markup.question(question), _typed()
    elif question.value == 0 and not question.choices:
        # A numerical question reads any words as 0, so this one is matched as text.
        kind, text, response = (
            "short_answer_question",
            markup.question(question, _usual_power(question.answer_format)),
            _typed(),
        )
        zeros = dict.fromkeys([*_ZEROS, *map(formatting.local, _ZEROS)])
        conditions.append(_scoring(*(_test("varequal", zero) for zero in zeros)))
    elif not question.choices:
        numbers = numbers_for(question)
        kind, text = "numerical_question", markup.question(question, numbers.power)
        response = _typed(fibtype="Decimal")
        # Canvas marks every listed number correct, so wrong methods go in the feedback alone.
        conditions += _right_numbers(numbers)
        if numbers.mistakes:
            mistakes = markup.heading(gettext("Common mistakes")) + markup.listed(numbers.mistakes)
            feedback[_IF_WRONG] = _html(mistakes)
            conditions.append(_showing(_IF_WRONG, element("other")))
    else:
        kind, text = "multiple_choice_question", markup.question(question)
        choices = {str(number): choice for number, choice in enumerate(question.choices, 1)}
        labels = (
            element("response_label", _plain(str(choice)), ident=number)
            for number, choice in choices.items()
        )
        options = element("render_choice", *labels)
        response = element("response_lid", options, ident=_RESPONSE, rcardinality="Single")
        for number, choice in choices.items():
            if not choice.is_right:
                feedback[f"{number}_fb"] = _plain(str(choice.feedback))
                conditions.append(_showing(f"{number}_fb", _test("varequal", number)))
        right = next(number for number, choice in choices.items() if choice.is_right)
        conditions.append(_scoring(_test("varequal", right)))
    yield _metadata(question_type=kind, points_possible=str(pool.points))
    yield element("presentation", _html(text), response)
    score = element("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    yield element("resprocessing", element("outcomes", score), *conditions)
    for name, material in feedback.items():
        yield element("itemfeedback", element("flow_mat", material), ident=name)


def _typed(**attributes: str) -> Element:
    box = element("render_fib", element("response_label", ident="answer1"), **attributes)
    return element("response_str", box, ident=_RESPONSE, rcardinality="Single")


def _right_numbers(numbers: Numbers) -> Iterator[Element]:
    yield _scoring(_test("vargte", numbers.low), _test("varlte", numbers.high))
    for value in numbers.roundings:
        no_margin = element("and", _test("vargte", value), _test("varlte", value))
        yield _scoring(element("or", _test("varequal", value), no_margin))


def _metadata(**fields: str) -> Element:
    entries = (
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in fields.items()
    )
    return element("itemmetadata", element("qtimetadata", *entries))


def _html(html: str) -> Element:
    return element("material", element("mattext", html, texttype="text/html"))


def _plain(words: str) -> Element:
    """Canvas turns a lone paragraph of HTML into text, and loses any & or < in doing so."""
    return element("material", element("mattext", markup.inert(words), texttype="text/plain"))


def _test(comparison: str, value: str) -> Element:
    return element(comparison, value, respident=_RESPONSE)


def _scoring(*tests: Element) -> Element:
    full_marks = element("setvar", "100", action="Set", varname="SCORE")
    return element(
        "respcondition", element("conditionvar", *tests), full_marks, **{"continue": "No"}
    )


def _showing(feedback: str, test: Element) -> Element:
    show = element("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return element("respcondition", element("conditionvar", test), show, **{"continue": "Yes"})


def numbers_for(question: Question) -> Numbers:
    spans.check_key(question)
    key, margin = spans.band(spans.key_of(question), question.answer_format)
    wrong = dict(spans.wrong_values(question))
    right = [*spans.accepted(key, question.answer_format), *spans.carried(question)]
    power = _power(right, wrong, question.answer_format)
    steps = 10 ** (power + _PLACES)
    low, high = ceil((key - margin) * steps), floor((key + margin) * steps)
    points = (span.centre * steps for span in right[1:])
    return Numbers(
        power,
        _written(low),
        _written(high),
        [_written(int(at)) for at in points if at.denominator == 1 and not low <= at <= high],
        [
            gettext("If you gave {answer}: {feedback}").format(
                answer=formatting.decimal(value * 10**power), feedback=wrong[value]
            )
            for value in wrong
        ],
    )


def _usual_power(answer_format: AnswerFormat) -> int:
    return 2 if answer_format is AnswerFormat.PROBABILITY else 0


def _power(right: list[spans.Span], wrong: Iterable[Fraction], answer_format: AnswerFormat) -> int:
    """Ask for a percentage or the number itself, unless four places would change a verdict."""

    def passes(value: Fraction) -> bool:
        return any(span.covers(value) for span in right)

    def is_fine_enough(power: int) -> bool:
        step = Fraction(1, 10 ** (power + _PLACES))
        if 0 < right[0].margin < _STEPS_IN_A_BAND * step:
            return False
        return not any(passes(floor(value / step + _HALF) * step) for value in refused)

    refused = [value for value in wrong if not passes(value)]
    powers = chain([2], count(6, 3)) if _usual_power(answer_format) else count(0, 3)
    return next(filter(is_fine_enough, powers))


def _written(steps: int) -> str:
    return f"{Decimal(f'{steps}e-{_PLACES}'):f}"
