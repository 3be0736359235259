"""Ways to a mark that need no understanding. They show only across many draws of one question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

from problems.grading.fairness import passing
from problems.grading.misconceptions import Method, would_pass
from problems.grading.verdicts import Verdict, judge
from problems.messages import Message, define
from problems.notation import formatting
from problems.notation.expressions import UnreadableError, evaluate
from problems.notation.parse import AnswerFormat, read_formula
from problems.questions.base import Question
from problems.scenario.spellings import plainly

_FEWEST_DRAWS = 10
_FEWEST_SIGHTINGS = 3
_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?(?: ?%| per ?cent|(?:/| in | out of )\d[\d,]*\b)?|\.\d+")
_WORD = re.compile(r"[^\W\d_]{5,}")

_in_some_draws = define("lint.in-some-draws", "{reason} That happens in {count} of {draws} draws.")
_blind_answer = define(
    "lint.blind-answer", "A blind answer of {answer} would be right or close. Widen the ranges."
)
_PRINTS_KEY = define("lint.prints-key", "The story prints a figure that is the answer.")()
_prints_choice = define(
    "lint.prints-choice", "The word “{word}” appears only when it is in the right choice."
)


def shortcuts(drawn: Sequence[Question]) -> Iterator[Message]:
    """Yield each shortcut that works on most of these draws of one question or part."""
    if len(drawn) < _FEWEST_DRAWS:
        return
    if drawn[0].choices:
        yield from _telltale_words(drawn)
    elif drawn[0].value is not None:
        found = Counter(reason for question in drawn for reason in _open_to(question))
        for reason, count in found.most_common():
            if 2 * count > len(drawn):
                yield how_often(reason, count, len(drawn))
        yield from islice(_blind_answers(drawn), 1)


def how_often(reason: Message, count: int, draws: int) -> Message:
    return reason if count == draws else _in_some_draws(reason=reason, count=count, draws=draws)


def figures_in(text: str) -> dict[Fraction, str]:
    """Return the numbers that prose gives in digits, each as it is shown."""
    figures = {}
    for written in (found.rstrip(",") for found in _FIGURE.findall(plainly(text))):
        with suppress(UnreadableError):
            figures[evaluate(read_formula(written), {})] = formatting.local(written)
    return figures


def printed(question: Question) -> str:
    problem = question.problem
    exhibit = (words for words, _maths in question.exhibit)
    return " ".join([problem.story, problem.question, *chain(*problem.table), *exhibit])


def _open_to(question: Question) -> Iterator[Message]:
    """A method that gives exactly the key is sound here, or is the point of the problem."""
    key, methods = question.value, question.methods()
    assert key is not None
    inexact = [method for method in methods if method.value != key]
    passed = passing(inexact, key, question.answer_format, question.results_carrying)
    yield from dict.fromkeys(would_pass(method.slug) for method in passed)
    is_the_point = any(m.value == key and m.slug in question.problem.coincides for m in methods)
    figures = [Method("", figure) for figure in figures_in(printed(question))]
    if not is_the_point and passing(figures, key, question.answer_format):
        yield _PRINTS_KEY


def _blind_answers(drawn: Sequence[Question]) -> Iterator[Message]:
    """Yield short answers that are right on most draws, or right or close on four in five.

    A close answer earns no marks, but it earns a free try and says where the key is.
    """
    keys = [question.value for question in drawn if question.value is not None]
    answer_format = drawn[0].answer_format
    if len(set(keys)) == 1:  # Lint says so in other words.
        return
    guesses = [
        Counter(f"{formatting.significant(key, digits):f}" for key in keys).most_common(1)[0][0]
        for digits in (1, 2)
    ]
    if answer_format is AnswerFormat.PROBABILITY:
        guesses += ["0.1", "0.01", "100%"]  # These also stand for keys with a zero more.
    for guess in dict.fromkeys(map(formatting.local, guesses)):
        verdicts = Counter(judge(guess, key, answer_format).verdict for key in keys)
        right, count = (
            verdicts[Verdict.CORRECT],
            verdicts[Verdict.CORRECT] + verdicts[Verdict.CLOSE],
        )
        if 2 * right > len(keys) or 5 * count >= 4 * len(keys):
            yield how_often(_blind_answer(answer=guess), count, len(keys))


def _telltale_words(drawn: Sequence[Question]) -> Iterator[Message]:
    """Yield the words that are printed on just those draws where the right choice has them."""
    pairs = [
        (
            set(_WORD.findall(printed(question).casefold())),
            {
                word
                for choice in question.choices
                if choice.is_right
                for word in _WORD.findall(str(choice).casefold())
            },
        )
        for question in drawn
    ]
    for word, count in sorted(Counter(w for shown, right in pairs for w in shown & right).items()):
        if _FEWEST_SIGHTINGS <= count <= len(drawn) - _FEWEST_SIGHTINGS and all(
            (word in shown) == (word in right) for shown, right in pairs
        ):
            yield _prints_choice(word=word)
