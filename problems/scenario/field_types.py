"""The kinds of text in a scenario file. All of it stays text."""

import re
from string import Template
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from problems.languages import languages, nearest_language
from problems.messages import define
from problems.scenario.formulas import OPERATOR_WORDS

MAX_PLACEHOLDERS = 100
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_BREAKING_SPACE = re.compile(r"[^\S\xa0\u202f]+")
_BLANK_LINE = re.compile(r"\n\s*\n")

_UNPRINTABLE_CHARACTER = define(
    "scenario.unprintable-character", "This holds the unprintable character {character}."
)
_BAD_PLACEHOLDER = define(
    "scenario.bad-placeholder", "A placeholder is written $name, and a dollar sign $$."
)
_TOO_MANY_PLACEHOLDERS = define(
    "scenario.too-many-placeholders", "This has more than {limit} placeholders."
)
MISSING = define("scenario.missing", "This is missing.")
_BAD_NAME = define(
    "scenario.bad-name", "A name is a small letter, then up to 39 small letters, digits or _."
)
_RESERVED_NAME = define(
    "scenario.reserved-name", "“{name}” has a meaning of its own, so choose another name."
)
NOT_LISTED = define("scenario.not-listed", "This must be one of {options}.")


class Table(BaseModel):
    """A table in a scenario file. A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def on_one_line(text: str) -> str:
    """No-break spaces stay: French has one before a question mark."""
    return _BREAKING_SPACE.sub(" ", text.strip())


def _words(text: str) -> str:
    if found := _UNPRINTABLE.search(text):
        raise ValueError(_UNPRINTABLE_CHARACTER(character=ascii(found[0])))
    return on_one_line(text)


def _template(text: str) -> str:
    if not Template(text).is_valid():
        raise ValueError(_BAD_PLACEHOLDER())
    if text.count("$") > MAX_PLACEHOLDERS:
        raise ValueError(_TOO_MANY_PLACEHOLDERS(limit=MAX_PLACEHOLDERS))
    return "\n\n".join(map(_words, _BLANK_LINE.split(text.strip())))


def _filled_in(text: str) -> str:
    if not text:
        raise ValueError(MISSING())
    return text


def _identifier(text: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", text):
        raise ValueError(_BAD_NAME())
    if text in (*OPERATOR_WORDS, "asked", "legend", "sentence"):
        raise ValueError(_RESERVED_NAME(name=text))
    return text


def _language(tag: str) -> str:
    if found := nearest_language(tag):
        return found
    raise ValueError(NOT_LISTED(options=", ".join(languages())))


Language = Annotated[str, AfterValidator(_language)]
Words = Annotated[str, Field(max_length=200), AfterValidator(_words)]
Title = Annotated[Words, AfterValidator(_filled_in)]
Cell = Annotated[str, Field(max_length=200), AfterValidator(_template)]
Phrase = Annotated[Cell, AfterValidator(_filled_in)]
Text = Annotated[str, Field(max_length=4000), AfterValidator(_template), AfterValidator(_filled_in)]
Remark = Annotated[str, Field(max_length=4000), AfterValidator(_template)]
Line = Annotated[
    str,
    Field(max_length=1000),
    AfterValidator(_words),
    AfterValidator(_template),
    AfterValidator(_filled_in),
]
"""A given or an ask, in the notation."""
Identifier = Annotated[str, AfterValidator(_identifier)]
MAX_ENDINGS = 12
ONE_OR_MORE = BeforeValidator(lambda text: [{"text": text}] if isinstance(text, str) else text)
"""A conclusion that needs no condition is written as its text alone."""
ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
