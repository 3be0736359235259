"""Find the scenarios and seeds that a command names, and draw their problems."""

from argparse import Namespace
from collections.abc import Callable, Iterator

from bayesquiz.cli import CommandError
from problems import catalogue
from problems.questions import question_for
from problems.questions.base import Question
from problems.scenario.generation import generate
from problems.scenario.loading import load_scenario
from problems.scenario.schema import Scenario, ScenarioError


def find_scenario(name: str) -> Scenario:
    return _opened(catalogue.find_scenario, name)


def read_scenario(name: str) -> Scenario:
    return _opened(load_scenario, name)


def _opened(load: Callable[[str], Scenario], name: str) -> Scenario:
    try:
        return load(name)
    except OSError as error:
        raise CommandError(f"cannot read {name}: {error.strerror}") from None
    except ScenarioError as error:
        raise CommandError(str(error)) from None


def seeds_of(arguments: Namespace) -> range:
    first = catalogue.random_seed() if arguments.seed is None else arguments.seed
    return range(first, first + arguments.count)


def drawn(scenario: Scenario, seeds: range) -> Iterator[Question]:
    try:
        for seed in seeds:
            yield question_for(generate(scenario, seed))
    except ScenarioError as error:
        raise CommandError(str(error)) from None
