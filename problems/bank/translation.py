"""Which parts of a scenario's file are words. The rest is mathematics, and is written once."""

import re
from collections.abc import Callable, Collection
from string import Template
from typing import Any

Document = dict[str, Any]

_WORDS = {
    *("title", "story", "table", "text", "guide", "feedback", "reason", "conclusion"),
    *("cases", "label", "otherwise", "clause", "plural"),
}


def translated(document: Document, translate: Callable[[str, str], str]) -> Document:
    """Return the file with each text replaced by `translate(field, text)`."""
    parameters = document.get("parameters", {})

    def walk(value: Any, field: str, key: str) -> Any:
        if key == "settings" and isinstance(value, dict):
            return _setting(translate(field, "\n".join(f"{k} = {v}" for k, v in value.items())))
        if key == "unit":
            return translate(field, " / ".join(value)).split(" / ")
        if isinstance(value, dict):
            return {k: walk(v, f"{field}.{k}".lstrip("."), k) for k, v in value.items()}
        if isinstance(value, list):
            return [walk(each, field, key) for each in value]
        if key in _WORDS and isinstance(value, str) and _has_words(value, parameters):
            return translate(field, _unwrapped(value))
        return value

    return {key: walk(value, key, key) for key, value in document.items()}


def _setting(text: str) -> dict[str, str]:
    """A setting is one message, so that a language can give it the forms that its grammar needs."""
    pairs = (line.partition("=") for line in text.splitlines())
    return {name.strip(): words.strip() for name, _, words in pairs}


def _has_words(text: str, parameters: Collection[str]) -> bool:
    return bool(
        re.search(r"[^\W\d]", Template(text).safe_substitute(dict.fromkeys(parameters, "")))
    )


def _unwrapped(text: str) -> str:
    return "\n\n".join(" ".join(each.split()) for each in re.split(r"\n\s*\n", text.strip()))
