"""Find a printed problem among those that a scenario, since edited, can tell."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from random import Random

from problems.model import ImpossibleError
from problems.notation.expressions import UnreadableError
from problems.problem import Problem
from problems.questions import question_for
from problems.questions.base import Question
from problems.questions.statement import statement
from problems.scenario.generation import Values, choose_task, generate, illustrate, shuffled
from problems.scenario.schema import Scenario, ScenarioError

_STARTS, _MAX_CANDIDATES = 1500, 1000


def retold(scenario: Scenario, seed: int, printed: Question) -> Question | None:
    """Return the problem that reads exactly as the printed one does, if there is one."""
    words = statement(printed)
    for problem in islice(_candidates(scenario, seed, words), _MAX_CANDIDATES):
        if problem.story == printed.problem.story and any(problem.model.joints):
            question = question_for(problem)
            if statement(question) == words:
                return question
    return None


def _candidates(scenario: Scenario, seed: int, words: str) -> Iterator[Problem]:
    with suppress(ScenarioError):
        yield generate(scenario, seed)
    for values in _values_in(scenario, seed, words.casefold()):
        for of, setting in product(scenario.ask.of or [""], scenario.settings):
            ask = scenario.ask.model_copy(update={"of": [of] if of else []})
            narrowed = scenario.model_copy(update={"ask": ask, "settings": [setting]})
            with suppress(ImpossibleError, UnreadableError):
                yield illustrate(narrowed, values)


def _values_in(scenario: Scenario, seed: int, words: str) -> Iterator[Values]:
    """Yield the seed's sets of numbers whose stated figures are all among the words.

    With another key, other draws are rejected as unfair or impossible, and the printed one may
    itself be. So every point in the seed's stream is tried as the start of a draw.
    """
    stream, random, seen = Random(f"{scenario.id}:{seed}"), Random(0), []
    choose_task(scenario, stream)
    for _ in range(1 if scenario.is_fixed else _STARTS):
        random.setstate(stream.getstate())
        stream.getrandbits(32)
        values: dict[str, Fraction] = {}
        with suppress(ImpossibleError, UnreadableError):
            for name, parameter in scenario.parameters.items():
                values[name] = parameter.draw(random, values)
                figure = parameter.written(name, values[name])[0].rstrip("%").casefold()
                if name in scenario.stated and figure not in words:
                    break
            else:
                if (placed := shuffled(scenario, values, random)) not in seen:
                    seen.append(placed)
                    yield placed
