"""Read a scenario file. Whatever is wrong with it comes back as a ScenarioError."""

import re
import tomllib
from decimal import Decimal
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from problems.curriculum import OWN
from problems.decoding import decoded
from problems.languages import ENGLISH, nearest_language, speaking
from problems.messages import Message, define
from problems.problem import QuestionType
from problems.scenario.field_types import MISSING, NOT_LISTED
from problems.scenario.parts_schema import PartsScenario
from problems.scenario.parts_validate import parts_faults
from problems.scenario.schema import BayesScenario, Scenario, ScenarioError
from problems.scenario.spellings import with_plain_figures
from problems.scenario.validate import faults

MAX_CHARACTERS = 50_000
MAX_BYTES = 4 * MAX_CHARACTERS
_MAX_DOTS_A_LINE = 500  # reading a dotted key takes memory by the square of its length

_EMPTY = define("scenario.empty", "This file is empty.")
_TOO_LONG = define("scenario.too-long", "This is longer than {max_length:,} characters.")
_TOO_MANY_DOTS = define("scenario.too-many-dots", "A line has more than {limit} full stops.")
_TOO_DEEP = define("scenario.too-deep", "This is nested too deeply, or holds a huge number.")
_BAD_TOML = define("scenario.bad-toml", "This is not valid TOML: {detail}.")
_BAD_LINE = define("scenario.bad-line", "This is not valid TOML: {detail} in {line}.")
_CURLY_QUOTES = define(
    "scenario.curly-quotes",
    'This is not valid TOML: {detail} in {line}. Text goes in straight quotes, "like this".',
)
_UNKNOWN_KEY = define(
    "scenario.unknown-key",
    "There is no such key here. Check its spelling, and the [heading] above it.",
)
_NOT_TEXT = define("scenario.not-text", "Write this as text, in quotes.")
_NOT_A_LIST = define("scenario.not-a-list", "Write this as a list, in square brackets.")
_NOT_A_TABLE = define("scenario.not-a-table", "Write this as a table of keys and values.")
_TOO_FEW = define("scenario.too-few", "Give at least {min_length}.")
_TOO_MANY = define("scenario.too-many", "Give at most {max_length}.")
_NOT_EXPECTED = define("scenario.not-expected", "This must be {expected}.")
_WRONG_TYPE = define("scenario.wrong-type", "This is not the kind of value that goes here.")
_BY_ERROR_TYPE = {
    "missing": MISSING,
    "extra_forbidden": _UNKNOWN_KEY,
    "string_type": _NOT_TEXT,
    "string_too_long": _TOO_LONG,
    "too_short": _TOO_FEW,
    "too_long": _TOO_MANY,
    "list_type": _NOT_A_LIST,
    "tuple_type": _NOT_A_LIST,
    "dict_type": _NOT_A_TABLE,
    "model_type": _NOT_A_TABLE,
    "literal_error": _NOT_EXPECTED,
}


def load_scenario(path: str | PathLike[str]) -> Scenario:
    """Read a scenario file. Its name, less the ending, is the scenario's id."""
    with Path(path).open("rb") as file:
        return parse_scenario(decoded(file.read(MAX_BYTES + 1)).text, id=Path(path).stem)


@lru_cache(maxsize=64)  # A teacher's file is read for every student, and keeps its `findings`.
def parse_scenario(text: str, *, id: str, family: str = OWN) -> Scenario:
    if not text.strip():
        raise ScenarioError(id, "", _EMPTY())
    return scenario_from(document_of(text, id), id=id, family=family)


def scenario_from(
    document: dict[str, Any], *, id: str, family: str, original: Scenario | None = None
) -> Scenario:
    """`original` is the scenario of which this one is a translation, with the same mathematics."""
    with speaking(language_of(document)):
        plain = document if original else with_plain_figures(document)
        return _validated(plain | {"id": id, "family": family, "original": original})


def language_of(document: dict[str, Any]) -> str:
    """A language that we do not have is reported once the document is validated."""
    return nearest_language(str(document.get("language", ""))) or ENGLISH


def _validated(document: dict[str, Any]) -> Scenario:
    id = document["id"]
    has_parts = "parts" in document or isinstance(document.get("given"), list)
    scenario: PartsScenario | BayesScenario
    try:
        scenario = (PartsScenario if has_parts else BayesScenario).model_validate(document)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the thing to mend.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise ScenarioError(id, *_explained(first)) from None
    found = parts_faults(scenario) if isinstance(scenario, PartsScenario) else faults(scenario)
    for field, message in found:
        raise ScenarioError(id, field, message)
    return scenario


def document_of(text: str, id: str = "") -> dict[str, Any]:
    """Return the file's tables, unchecked."""
    if len(text) > MAX_CHARACTERS:
        raise ScenarioError(id, "", _TOO_LONG(max_length=MAX_CHARACTERS))
    lines = re.split(r"\r\n|\r|\n", text.replace("\xa0", " "))
    if any(line.count(".") > _MAX_DOTS_A_LINE for line in lines):
        raise ScenarioError(id, "", _TOO_MANY_DOTS(limit=_MAX_DOTS_A_LINE))
    try:
        return tomllib.loads("\n".join(lines), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = lines[int(place[1]) - 1] if place else ""
        curly = re.search(r"=[\s\[]*[“”‘’„]", line)
        message = _CURLY_QUOTES if curly else _BAD_LINE if line else _BAD_TOML
        raise ScenarioError(id, "", message(detail=str(error), line=repr(line[:60]))) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise ScenarioError(id, "", _TOO_DEEP()) from None


def _explained(fault: ErrorDetails) -> tuple[str, Message]:
    place, context = [str(part) for part in fault["loc"] if part != "[key]"], fault.get("ctx", {})
    if place[:1] == ["parts"] and place[4:5] == ["right"]:
        del place[5:]  # pydantic names the member of the union that it tried
    if place == ["ask", "kind"] and fault["type"] != "missing":
        return "ask.kind", NOT_LISTED(options=", ".join(QuestionType))
    match context.get("error", ValueError()).args:
        case [Message() as raised]:
            return ".".join(place), raised
    return ".".join(place), _BY_ERROR_TYPE.get(fault["type"], _WRONG_TYPE)(**context)
