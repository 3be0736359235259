"""The scenarios that ship with bayesquiz: one file each, at <family>/<scenario>.toml."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from problems.scenario.loading import parse_scenario
from problems.scenario.schema import Scenario


@cache
def scenarios() -> Mapping[str, Scenario]:
    """Return the bank by id, in order of family and level."""
    loaded = [
        parse_scenario(path.read_text("utf-8"), id=path.stem, family=path.parent.name)
        for path in Path(__file__).parent.glob("*/*.toml")
    ]
    loaded.sort(key=lambda scenario: (scenario.family, scenario.level, scenario.id))
    return {scenario.id: scenario for scenario in loaded}


def source(id: str) -> str:
    """Return the text of a scenario's file."""
    return (Path(__file__).parent / scenarios()[id].family / f"{id}.toml").read_text("utf-8")
