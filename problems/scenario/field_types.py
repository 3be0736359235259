"""The kinds of text in a scenario file. All of it stays text."""

import re
from string import Template
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from problems.scenario.formulas import OPERATOR_WORDS

MAX_PLACEHOLDERS = 100
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
PERCENT_AFTER = r"\s?(?:%|(?i:per ?cent)\b)"
_BLANK_LINE = re.compile(r"\n\s*\n")


class Table(BaseModel):
    """A table in a scenario file. A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def _words(text: str) -> str:
    if found := _UNPRINTABLE.search(text):
        raise ValueError(f"this holds the unprintable character {found[0]!a}")
    return " ".join(text.split())


def _template(text: str) -> str:
    if not Template(text).is_valid():
        raise ValueError("a placeholder is written $name, and a dollar sign $$")
    if text.count("$") > MAX_PLACEHOLDERS:
        raise ValueError(f"this has more than {MAX_PLACEHOLDERS} placeholders")
    return "\n\n".join(map(_words, _BLANK_LINE.split(text.strip())))


def _filled_in(text: str) -> str:
    if not text:
        raise ValueError("this is missing")
    return text


def _identifier(text: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", text):
        raise ValueError("a name is a small letter, then up to 39 small letters, digits or _")
    if text in (*OPERATOR_WORDS, "asked", "legend", "sentence"):
        raise ValueError(f"“{text}” has a meaning of its own, so choose another name")
    return text


Words = Annotated[str, Field(max_length=200), AfterValidator(_words)]
Title = Annotated[Words, AfterValidator(_filled_in)]
Cell = Annotated[str, Field(max_length=200), AfterValidator(_template)]
Phrase = Annotated[Cell, AfterValidator(_filled_in)]
Text = Annotated[str, Field(max_length=4000), AfterValidator(_template), AfterValidator(_filled_in)]
Identifier = Annotated[str, AfterValidator(_identifier)]
ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
