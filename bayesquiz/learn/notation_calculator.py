"""The calculator for any problem: givens and questions as they are written on the board."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from problems.diagrams.sample_space import SampleSpace
from problems.exercise import PartKind, bare_part
from problems.hints.solution import Solution
from problems.model import ImpossibleError
from problems.model.limits import counting_work
from problems.model.solving import Model
from problems.notation import keys
from problems.notation.expressions import Equation, UnreadableError
from problems.notation.statements import format_of, names_in, near_twins, read_term, show
from problems.notation.terms import Term
from problems.numerals import Sentence
from problems.questions import question_for
from problems.questions.part import model_of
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
        terms = [_read(text) for text in asks]
        keyed = [_key(model, text, term) for text, term in zip(asks, terms, strict=True)]
        answers = [
            answer._replace(working=_working(givens, text, model, term))
            if answer.key and not isinstance(term, str)
            else answer
            for answer, text, term in zip(keyed, asks, terms, strict=True)
        ]
        answered = [
            t for t, a in zip(terms, answers, strict=True) if a.key and not isinstance(t, str)
        ]
        pictures = SampleSpace(model, answered[-1] if answered else None, {})
        names = dict.fromkeys(name for given in model.statements for name in names_in(given))
        return Result("", _events(model), near_twins(list(names)), answers, pictures or None)


def _lines(text: str) -> tuple[str, ...]:
    return tuple(map(in_plain_notation, filter(None, map(str.strip, text.splitlines()))))


def _read(text: str) -> Term | str:
    """Return the term, or why there is none."""
    try:
        return read_term(text)
    except UnreadableError as error:
        return str(error)


def _key(model: Model, text: str, term: Term | str) -> Answer:
    if isinstance(term, str):
        return Answer(text, fault=term)
    try:
        value = model.value(term)
    except ImpossibleError as error:
        return Answer(show(term), fault=str(error))
    if isinstance(value, bool):
        return Answer(show(term), _("Yes") if value else _("No"))
    return Answer(show(term), keys.ending_in(value, format_of(term), is_exact=model.is_exact(term)))


def _working(givens: tuple[str, ...], text: str, model: Model, term: Term) -> Solution | None:
    kind: PartKind = "yes-no" if isinstance(model.value(term), bool) else "number"
    with suppress(ImpossibleError):  # the key stands without it
        question = question_for(bare_part(givens, text, kind))
        return question.solution() if question.has_route else None
    return None


def _events(model: Model) -> list[tuple[str, list[str]]]:
    def listed(outcomes: tuple[object, ...]) -> list[str]:
        if isinstance(outcomes[0], bool):
            return []
        names = [str(outcome) for outcome in outcomes]
        return names if len(names) <= 12 else [*names[:3], "…", names[-1]]

    return [(name, listed(outcomes)) for name, outcomes in model.variables.items()]
