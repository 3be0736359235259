"""`scenarios` and `generate`, and finding the scenarios and seeds that a command names."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial

from bayesquiz.cli import CommandError
from problems import catalogue
from problems.catalogue import Variant
from problems.languages import speaking
from problems.messages import gettext
from problems.notation.inline import plain
from problems.questions import question_for
from problems.questions.base import Question
from problems.questions.statement import Statement
from problems.scenario.generation import generate
from problems.scenario.loading import load_scenario
from problems.scenario.schema import Scenario, ScenarioError


def find_scenario(name: str, language: str | None) -> Scenario:
    return _opened(partial(catalogue.find_scenario, language=language), name)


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
            with speaking(scenario.language):
                question = question_for(generate(scenario, seed))
            yield question
    except ScenarioError as error:
        raise CommandError(str(error)) from None


def list_scenarios(arguments: Namespace) -> int:
    rows = [listing._asdict() for listing in catalogue.scenarios(arguments.language)]
    if arguments.json:
        print(*map(json.dumps, rows), sep="\n")
        return 0
    table = [[name.upper() for name in rows[0]], *([*map(str, row.values())] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    return 0


def print_problems(arguments: Namespace) -> int:
    scenario, seeds = find_scenario(arguments.scenario, arguments.language), seeds_of(arguments)
    describe = _as_json if arguments.json else _for_people
    for seed, question in zip(seeds, drawn(scenario, seeds), strict=True):
        with speaking(scenario.language):
            print(describe(question, seed))
    return 0


def _as_json(question: Question, seed: int) -> str:
    return json.dumps(Variant(question, seed).record)


def _for_people(question: Question, seed: int) -> str:
    problem = question.problem
    blocks = [
        gettext("{title} ({scenario}, seed {seed})").format(
            title=problem.title, scenario=problem.scenario, seed=seed
        ),
        Statement.of(question).story_text,
    ]
    blocks = list(map(_wrapped, blocks))
    for part in question.parts:
        statement = Statement.of(part)
        blocks.append(_wrapped(f"{statement.question_text(part.letter)}\n{statement.instructions}"))
        blocks.append(gettext("Key: {key}").format(key=plain(str(part.shown_key))))
    return "\n\n".join(blocks) + "\n"


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, 80) for line in text.split("\n"))
