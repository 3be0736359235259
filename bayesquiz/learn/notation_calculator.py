"""The calculator for any problem: givens and questions as they are written on the board."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from problems.diagrams.sample_space import SampleSpace
from problems.hints.solution import Solution
from problems.model import ImpossibleError
from problems.model.limits import counting_work
from problems.model.solving import Model
from problems.notation.expressions import Equation, UnreadableError
from problems.notation.statements import names_in, near_twins, read_term, show
from problems.numerals import Sentence
from problems.questions.part import Part, model_of
from problems.questions.yes_no_part import YesNoPart
from problems.records.givens import bare_question
from problems.working.vocabulary import in_plain_notation

MAX_QUESTIONS = 10
MAX_CHARACTERS = 6_000  # the page's address holds them, at up to nine bytes each
EXAMPLE = {
    # Translators: Each event's name is one word. Write "not" as a word.
    # xgettext:no-python-format
    "given": gettext_lazy("P(ill) = 1%\nP(positive | ill) = 90%\nP(not positive | not ill) = 91%"),
    "ask": gettext_lazy("P(positive)\nP(ill | positive)"),
}


class Answer(NamedTuple):
    asked: str
    key: str | Equation = ""
    working: Solution | None = None
    fault: str = ""


@dataclass
class Result:
    fault: str = ""
    """Why the givens describe nothing."""
    events: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each name that was found, with its outcomes unless it is a yes-or-no event."""
    twins: list[tuple[str, str]] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    pictures: SampleSpace | None = None


def calculate(given: str, ask: str) -> Result:
    givens, asks = _lines(given[:MAX_CHARACTERS]), _lines(ask[:MAX_CHARACTERS])
    if len(given) + len(ask) > MAX_CHARACTERS or len(asks) > MAX_QUESTIONS:
        words = _("The calculator takes up to {characters:,} characters and {questions} questions.")
        return Result(Sentence(words).format(characters=MAX_CHARACTERS, questions=MAX_QUESTIONS))
    if not givens:
        return Result(_("Type what is given, such as P(rain) = 30%."))
    with counting_work():  # one allowance for the whole page, which anyone may open
        try:
            model = model_of(givens)
        except ImpossibleError as error:
            return Result(str(error))
        keyed = [_keyed(givens, text) for text in asks]  # before any working spends the allowance
        answers = [
            answer._replace(working=_working(question)) if question else answer
            for answer, question in keyed
        ]
        answered = [question.term for _answer, question in keyed if question]
        pictures = SampleSpace(model, answered[-1] if answered else None, {})
        names = dict.fromkeys(name for given in model.statements for name in names_in(given))
        return Result("", _events(model), near_twins(list(names)), answers, pictures or None)


def _lines(text: str) -> tuple[str, ...]:
    return tuple(map(in_plain_notation, filter(None, map(str.strip, text.splitlines()))))


def _keyed(givens: tuple[str, ...], text: str) -> tuple[Answer, Part | None]:
    try:
        asked = show(read_term(text))
    except UnreadableError as error:
        return Answer(text, fault=str(error)), None
    try:
        question = bare_question(givens, text)
    except ImpossibleError as error:
        return Answer(asked, fault=str(error)), None
    if isinstance(question, YesNoPart):
        return Answer(asked, _("Yes") if question.answer else _("No")), question
    return Answer(asked, question.shown_key), question


def _working(question: Part) -> Solution | None:
    with suppress(ImpossibleError):  # the key stands without it
        return question.solution() if question.has_route else None
    return None


def _events(model: Model) -> list[tuple[str, list[str]]]:
    def listed(outcomes: tuple[object, ...]) -> list[str]:
        if isinstance(outcomes[0], bool):
            return []
        names = [str(outcome) for outcome in outcomes]
        return names if len(names) <= 12 else [*names[:3], "…", names[-1]]

    return [(name, listed(outcomes)) for name, outcomes in model.variables.items()]
