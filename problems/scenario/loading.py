"""Read a scenario file. Whatever is wrong with it comes back as a ScenarioError."""

import re
import tomllib
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from problems.decoding import decoded
from problems.families import OWN
from problems.model import Kind
from problems.model.task import TaskKind
from problems.scenario.schema import Scenario, ScenarioError
from problems.scenario.validate import faults

MAX_CHARACTERS = 50_000
MAX_BYTES = 4 * MAX_CHARACTERS
_MAX_DOTS_A_LINE = 500  # reading a dotted key takes memory by the square of its length

_REASONS = {
    "missing": "this is missing",
    "extra_forbidden": "there is no such key here. Check its spelling, and the [heading] above it",
    "string_type": "write this as text, in quotes",
    "string_too_long": "this is longer than {max_length:,} characters",
    "too_short": "give at least {min_length}",
    "too_long": "give at most {max_length}",
    "list_type": "write this as a list, in square brackets",
    "literal_error": "this must be {expected}",
}


def load_scenario(path: str | PathLike[str]) -> Scenario:
    """Read a scenario file. Its name, less the ending, is the scenario's id."""
    with Path(path).open("rb") as file:
        return parse_scenario(decoded(file.read(MAX_BYTES + 1)).text, id=Path(path).stem)


def parse_scenario(text: str, *, id: str, family: str = OWN) -> Scenario:
    if not text.strip():
        raise ScenarioError(id, "", "this file is empty")
    try:
        scenario = Scenario.model_validate(document_of(text, id) | {"id": id, "family": family})
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the thing to mend.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise ScenarioError(id, *_explained(first)) from None
    for field, reason in faults(scenario):
        raise ScenarioError(id, field, reason)
    return scenario


def document_of(text: str, id: str = "") -> dict[str, Any]:
    """Return the file's tables, unchecked."""
    if len(text) > MAX_CHARACTERS:
        raise ScenarioError(id, "", f"this is longer than {MAX_CHARACTERS:,} characters")
    lines = re.split(r"\r\n|\r|\n", text.replace("\xa0", " "))
    if any(line.count(".") > _MAX_DOTS_A_LINE for line in lines):
        raise ScenarioError(id, "", f"a line has more than {_MAX_DOTS_A_LINE} full stops")
    try:
        return tomllib.loads("\n".join(lines), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = lines[int(place[1]) - 1] if place else ""
        advice = f" in {line[:60]!r}" if line else ""
        if re.search(r"=[\s\[]*[“”‘’„]", line):
            advice += '. Text goes in straight quotes, "like this"'
        raise ScenarioError(id, "", f"not valid TOML: {error}{advice}") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise ScenarioError(id, "", "this is nested too deeply, or holds a huge number") from None


def _explained(fault: ErrorDetails) -> tuple[str, str]:
    place = [str(part) for part in fault["loc"] if part != "[key]"]
    if place[:2] == ["ask", "kind"] and len(place) > 2:
        return "ask.kind", f"this must be one of {', '.join([*Kind, *TaskKind])}"
    if fault["type"] in _REASONS:
        return ".".join(place), _REASONS[fault["type"]].format(**fault.get("ctx", {}))
    return ".".join(place), fault["msg"].removeprefix("Value error, ")
