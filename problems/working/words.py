"""Every word that is read in a line of working, other than the story's own names for its events.

Each entry lists spellings with commas between them. A translation adds to the English ones.
"""

import re
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from problems.messages import gettext, gettext_noop
from problems.notation.typed_words import any_of, as_typed


class Role(Enum):
    """A name for a quantity that says what it is for, and not which event it is about."""

    ANSWER = gettext_noop("answer, final answer, ans, result")
    TOP = gettext_noop("top, numerator, top line")
    BOTTOM = gettext_noop("bottom, denominator, bottom line")
    TOTAL = gettext_noop("total, sum, total probability, marginal likelihood")
    EVERYONE = gettext_noop("all, everyone, population, n, imagine, suppose, assume, take")
    PRIOR = gettext_noop("prior, prior probability, base rate")
    LIKELIHOOD = gettext_noop("likelihood")
    POSTERIOR = gettext_noop("posterior, posterior probability")
    PRIOR_ODDS = gettext_noop("prior odds, pre-test odds, pretest odds, odds before")
    RATIO = gettext_noop("likelihood ratio, lr, bayes factor")
    POSTERIOR_ODDS = gettext_noop("posterior odds, post-test odds, odds after, new odds")


_CONNECTIVES = {
    "and": gettext_noop("and, but, with, then"),
    "or": gettext_noop("or"),
    "not": gettext_noop("not, no, non"),
    "|": gettext_noop("given, given that, if"),
}
_OPERATORS = {
    "*": "x, times, multiplied by",
    "/": "over, divided by, out of, in",
    "+": "plus",
    "-": "minus",
    ":": "to",
    "%": "percent, per cent",
    "of": "of",
}
"""`typed_words` turns each language's own into these."""
_FILLERS = gettext_noop(
    "so, therefore, thus, hence, the, a, an, is, are, who, that, of, them, both, about, roughly, "
    "approx, approximately, number, probability, chance, people, cases"
)
_EQUALS = gettext_noop(
    "equals, gives, makes, comes to, and got, and get, to get, which is, which gives"
)
_IS = gettext_noop("is, is about, is roughly, is approximately, is equal to")
_RESTATED = gettext_noop("or, i.e., ie, that is, which is")
_PRECISION = gettext_noop(
    "s.f., s.f, sf, sig figs, sig. figs., sig fig, significant figures, significant digits, "
    "d.p., d.p, dp, decimal places, decimal place"
)
_ROUNDED = gettext_noop("to, correct to, rounded to")
_POSITIVE = gettext_noop("positive")
_NEGATIVE = gettext_noop("negative")
_STEP = gettext_noop("step, line")
_EVIDENCE = gettext_noop("evidence, E")
_HYPOTHESIS = gettext_noop("hypothesis, H")
_NEXT = gettext_noop("next, N")
_ODDS = gettext_noop("odds")
_ALL = (
    *(role.value for role in Role),
    *_CONNECTIVES.values(),
    *(_FILLERS, _EQUALS, _STEP, _EVIDENCE, _HYPOTHESIS, _NEXT, _ODDS),
    *(_IS, _RESTATED, _PRECISION, _ROUNDED, _POSITIVE, _NEGATIVE),
)


class Words(NamedTuple):
    """One language's words, in lower case."""

    roles: Mapping[str, Role]
    connectives: Mapping[str, str]
    operators: Mapping[str, str]
    operator: re.Pattern[str]
    fillers: frozenset[str]
    equals: re.Pattern[str]
    is_: re.Pattern[str]
    """As in "P(ill) is 0.01" or "5% of 20 is 1"."""
    restated: re.Pattern[str]
    """A figure and then another that may be the same, as in "0.25 or 25%"."""
    precision: re.Pattern[str]
    """A note such as "(3 s.f.)"."""
    opposites: Mapping[str, str]
    numbering: re.Pattern[str]
    symbol: re.Pattern[str]
    """The start of a quantity such as P(…), up to its bracket."""
    odds: tuple[str, ...]
    evidence: tuple[str, ...]
    hypothesis: tuple[str, ...]
    next: tuple[str, ...]


def words() -> Words:
    return _words(tuple(map(gettext, _ALL)))


@lru_cache(maxsize=8)
def _words(translated: tuple[str, ...]) -> Words:
    local = dict(zip(_ALL, translated, strict=True))

    def spelt(entry: str) -> tuple[str, ...]:
        listed = f"{entry},{local.get(entry, entry)}".split(",")
        return tuple(spelling for word in listed for spelling in as_typed(word))

    def paired(entry: str) -> list[str]:
        return [word.strip().lower() for word in f"{entry},{local[entry]}".split(",")]

    operators = {word: sign for sign, entry in _OPERATORS.items() for word in spelt(entry)}
    step, odds, is_, restated, precision, rounded = (
        "|".join(map(re.escape, sorted(spelt(entry), key=len, reverse=True)))
        for entry in (_STEP, _ODDS, _IS, _RESTATED, _PRECISION, _ROUNDED)
    )
    figure = r"[\d.,/]*\d ?%?"
    positive = dict(zip(paired(_POSITIVE), paired(_NEGATIVE), strict=False))
    return Words(
        roles={word: role for role in Role for word in spelt(role.value)},
        connectives={word: sign for sign, entry in _CONNECTIVES.items() for word in spelt(entry)},
        operators=operators,
        operator=any_of(operators, edge=r"[^\W\d]"),
        fillers=frozenset(spelt(_FILLERS)),
        equals=any_of(spelt(_EQUALS)),
        is_=re.compile(rf"(?:(?<=\d_)|(?<=[\d%)])) +(?:{is_}) +(?=[-\d.(_])", re.IGNORECASE),
        restated=re.compile(
            rf"(?<![\d.,/])({figure}),? +(?:(?:{restated}) +|\()({figure})\)?\.?\s*$", re.IGNORECASE
        ),
        precision=re.compile(
            rf"(?:,? +| ?\()(?:(?:{rounded}) )?\d{{1,2}} ?(?:{precision})(?!\w)\)?", re.IGNORECASE
        ),
        opposites=positive | {negative: word for word, negative in positive.items()},
        numbering=re.compile(
            rf"\s*(?:(?:{step}) ?\d+[.):]?|\(?[a-h]\)|\d{{1,2}}[.)](?! *[-+*/×÷=])|[-•*∴])\s+",
            re.IGNORECASE,
        ),
        symbol=re.compile(
            r"(?<![^\W\d])(?:\\?(?:prob|pr|[pрρ])(?:_\{[^{}]*\}|_[^\s(]+)?"
            rf"|(?P<odds>{odds}|o)|(?P<count>n)|e)"
            r" ?(?:\\left)?[(\[{]",
            re.IGNORECASE,
        ),
        odds=spelt(_ODDS),
        evidence=spelt(_EVIDENCE),
        hypothesis=spelt(_HYPOTHESIS),
        next=spelt(_NEXT),
    )
