"""What the engine has to say, and its translation.

A `Message` is a code and its arguments, so it can be stored and compared. It becomes words only
when it is shown. Text that is only ever read, such as a step's prompt, goes through `gettext`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from string import Formatter
from typing import Any, Self

from problems import english
from problems.contractions import ready_to_fill
from problems.earlier_messages import EARLIER
from problems.languages import ENGLISH, catalogue, language, speaking

_DOMAIN = "engine"
_texts: dict[str, str] = {}


def gettext(text: str) -> str:
    return ready_to_fill(catalogue(_DOMAIN, language()).gettext(text))


def pgettext(context: str, text: str) -> str:
    return ready_to_fill(catalogue(_DOMAIN, language()).pgettext(context, text))


def ngettext(singular: str, plural: str, number: int) -> str:
    return ready_to_fill(catalogue(_DOMAIN, language()).ngettext(singular, plural, number))


def gettext_noop(text: str) -> str:
    """Mark a constant for the catalogue. Pass it to `gettext` where it is shown."""
    return text


@dataclass(frozen=True, slots=True)
class Message:
    code: str
    arguments: Mapping[str, "str | int | Message"] = field(default_factory=dict, hash=False)
    language: str = field(default="", compare=False)
    """Of a stored message that holds text. Any other is said in the language being spoken."""

    def __str__(self) -> str:
        if self.language and self.language != language():
            with speaking(self.language):
                return str(self)
        earlier = EARLIER.get(self.code)
        if earlier and _placeholders(earlier) == self.arguments.keys():
            return earlier.format_map(self.arguments)
        text = gettext(_texts[self.code])
        if pronoun := self.arguments.get("pronoun"):
            text = english.with_pronoun(text, str(pronoun))
        return text.format_map(self.arguments)

    @property
    def _holds_text(self) -> bool:
        """A story's words or a written number would not fit another language's sentence."""
        return any(
            value._holds_text if isinstance(value, Message) else isinstance(value, str)
            for value in self.arguments.values()
        )

    def to_json(self) -> dict[str, Any]:
        arguments = {
            name: value.to_json() if isinstance(value, Message) else value
            for name, value in self.arguments.items()
        }
        data = {"code": self.code, "arguments": arguments}
        made_in = self.language or language()
        return data | {"language": made_in} if made_in != ENGLISH and self._holds_text else data

    @classmethod
    def from_json(cls, data: Mapping[str, Any], *, any_language: bool = False) -> Self:
        """`any_language` is for text that belongs to no language, such as an address."""
        arguments = {
            name: cls.from_json(value, any_language=any_language)
            if isinstance(value, Mapping)
            else value
            for name, value in data["arguments"].items()
        }
        message = cls(data["code"], arguments)
        if any_language or not message._holds_text:
            return message
        return replace(message, language=data.get("language", ENGLISH))


def _placeholders(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def define(code: str, text: str) -> Callable[..., Message]:
    """Return the maker of a message. Codes are stored, so one is never renamed or reused."""
    if _texts.setdefault(code, text) != text:
        raise ValueError(f"The message “{code}” is defined twice.")
    # Only what the sentence uses is kept, so a stored message holds nothing that was not shown.
    used = sorted(_placeholders(text)) + ["pronoun"] * (english.WHO in text)
    return lambda **arguments: Message(code, {name: arguments[name] for name in used})


verbatim = define("verbatim", "{text}")
"""Words that come with no code, such as feedback that an earlier release stored."""


def message_of(error: ValueError) -> Message:
    cause = error.args[0]
    return cause if isinstance(cause, Message) else verbatim(text=str(error))
