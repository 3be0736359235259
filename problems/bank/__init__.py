"""The scenarios that ship with bayesquiz: one file each, at <family>/<scenario>.toml."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from problems.bank.translation import Document, translated
from problems.exercise import PartProblem
from problems.languages import ENGLISH, catalogue, language, speaking
from problems.problem import Problem
from problems.scenario.generation import generate
from problems.scenario.loading import document_of, scenario_from
from problems.scenario.schema import Scenario, ScenarioError
from problems.scenario.spellings import with_local_figures


def scenarios() -> Mapping[str, Scenario]:
    """Return the bank by id, in order of family and level, in the language being spoken."""
    return _Bank(language())


def source(id: str) -> str:
    """Return the text of a scenario's file."""
    return _files()[id][0].read_text("utf-8")


def document(id: str, language: str) -> Document:
    """Return the tables of a scenario's file as an author in this language would write them."""
    with speaking(language):
        return with_local_figures(_translated(id, language), is_plain=True)


def retold(problem: Problem | PartProblem, seed: int, language: str) -> Problem | PartProblem:
    """Return the same draw in another language, or the problem itself if the bank has no such draw.

    It has none for a teacher's scenario, or for one that has changed since the problem was drawn.
    """
    id = problem.scenario
    if problem.language == language or id not in _files():
        return problem
    if problem.family != _files()[id][0].parent.name:
        return problem
    position = problem.position if isinstance(problem, PartProblem) else 0

    def drawn(language: str) -> Problem | PartProblem:
        first = _drawn(id, seed, language)
        return (
            replace(first, position=position) if isinstance(first, PartProblem) else replace(first)
        )

    def stored(problem: Problem | PartProblem) -> str:
        return json.dumps(problem.snapshot(), sort_keys=True)

    try:
        return drawn(language) if stored(drawn(problem.language)) == stored(problem) else problem
    except ScenarioError:
        return problem


@lru_cache(maxsize=256)  # A page shows the same draw again after every answer.
def _drawn(id: str, seed: int, language: str) -> Problem | PartProblem:
    return generate(_scenario(id, language), seed)


class _Bank(Mapping[str, Scenario]):
    """Reads each scenario when it is first wanted."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __getitem__(self, id: str) -> Scenario:
        return _scenario(id, self.language)

    def __iter__(self) -> Iterator[str]:
        return iter(_files())

    def __len__(self) -> int:
        return len(_files())


@cache
def _files() -> dict[str, tuple[Path, Document]]:
    paths = Path(__file__).parent.glob("*/*.toml")
    read = [(path, document_of(path.read_text("utf-8"))) for path in paths]
    read.sort(key=lambda each: (each[0].parent.name, each[1]["level"], each[0].stem))
    return {path.stem: (path, document) for path, document in read}


@cache
def _scenario(id: str, language: str) -> Scenario:
    path = _files()[id][0]
    original = None if language == ENGLISH else _scenario(id, ENGLISH)
    return scenario_from(
        _translated(id, language), id=id, family=path.parent.name, original=original
    )


def _translated(id: str, language: str) -> Document:
    original, words = _files()[id][1], catalogue("bank", language)
    if language == ENGLISH:
        return original
    told = translated(original, lambda field, text: words.pgettext(id, text))
    return {"language": language} | {key: value for key, value in told.items() if key != "pronoun"}
