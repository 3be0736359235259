"""Where a message's word runs into a story's phrase, as French “que” does into “il pleut”.

The catalogue says which words do that, and before what.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from problems.languages import catalogue, language
from problems.numerals import with_local_numbers

_WORD_AND_PLACEHOLDER = re.compile(r"\b(\w+) \{(\w+)\}")


@cache
def _rules(spoken: str) -> dict[str, tuple[str, tuple[str, ...]]]:
    pgettext = catalogue("engine", spoken).pgettext
    # Translators: Keep “none”, unless a word must change just before a placeholder. Then give the
    # word, its short form and the beginnings that call for it: “que qu’ a e i o u; si s’ il”.
    rules = (rule.split() for rule in pgettext("contractions", "none").split(";"))
    return {rule[0]: (rule[1], tuple(rule[2:])) for rule in rules if len(rule) > 2}


class _Contracting(str):
    __slots__ = ()

    def format(self, /, *args: object, **kwargs: object) -> str:
        return self._before(kwargs).format(*args, **kwargs)

    def format_map(self, mapping: Mapping[str, Any], /) -> str:  # type: ignore[override]
        return self._before(mapping).format_map(mapping)

    def _before(self, values: Mapping[str, object]) -> str:
        def joined(found: re.Match[str]) -> str:
            word, name = found.groups()
            short, beginnings = _rules(language()).get(word.lower(), ("", ()))
            if not beginnings or not str(values.get(name, "")).startswith(beginnings):
                return found[0]
            return f"{short.capitalize() if word.istitle() else short}{{{name}}}"

        return with_local_numbers(_WORD_AND_PLACEHOLDER.sub(joined, self))


def ready_to_fill(message: str) -> str:
    """Return a translated message whose `format` writes numbers and joins words as it should."""
    is_needed = "{" in message and _rules(language())
    return _Contracting(message) if is_needed else with_local_numbers(message)
