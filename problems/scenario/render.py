"""Put drawn figures and words into a scenario's text."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from string import Template

from problems import english
from problems.exercise import Reasons
from problems.languages import language
from problems.problem import Phrase, Wording, plain_cases, plain_next
from problems.scenario.schema import BayesScenario, EventText, Observation
from problems.scenario.spellings import percent_after

_INLINE = re.compile(r"\\\(.*?\\\)")
_FULL_STOP = re.compile(r"(?<=[\w%)”“»])(?<!\.\w)\.$")  # but not that of “p.m.”


@cache
def _sign_said_twice(spoken: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=\d)[\xa0\u202f]?%(?={percent_after()})")


def fill(text: str, words: Mapping[str, str]) -> str:
    if "$" not in text:
        return text
    return _tidied(Template(text).substitute(words), language())


@lru_cache(maxsize=1024)  # Short phrases come out the same on most draws.
def _tidied(text: str, spoken: str) -> str:
    return english.with_articles(_sign_said_twice(spoken).sub("", text))


def fill_notation(line: str, figures: Mapping[str, str]) -> str:
    """A fraction gets brackets wherever the arithmetic around it could pull it apart."""

    def figure(found: re.Match[str]) -> str:
        name = found["named"] or found["braced"]
        if not name:
            return "$"
        before, after = line[: found.start()].rstrip(), line[found.end() :].lstrip()
        stands_alone = before[-1:] in "=<>(,;:+" and after[:1] in "=<>),;+"
        text = figures[name]
        return text if stands_alone or "/" not in text else f"({text})"

    return (
        _sign_said_twice(language()).sub("", Template.pattern.sub(figure, line))
        if "$" in line
        else line
    )


def with_any_figures(line: str) -> str:
    """Return notation that can be read before a draw is made."""
    return Template.pattern.sub("2", line)


def fill_prose(text: str, words: Mapping[str, str], figures: Mapping[str, str]) -> str:
    """Inline mathematics takes the bare figure, where the sentence around it has “three balls”."""
    return fill(_INLINE.sub(lambda maths: _fill_inline(maths[0], words, figures), text), words)


def _fill_inline(maths: str, words: Mapping[str, str], figures: Mapping[str, str]) -> str:
    return f"\\({fill_notation(maths[2:-2], {**words, **figures}).replace('$', '$$')}\\)"


def mid_sentence(phrase: str) -> str:
    """A phrase that was typed as a sentence has to fit inside ours."""
    return english.uncapitalised(_FULL_STOP.sub("", phrase))


def reasons_of(scenario: BayesScenario, words: Mapping[str, str]) -> Reasons:
    each = tuple([fill(event.reason, words) for event in scenario.hypotheses.values()])
    coming = fill(scenario.next.reason, words) if scenario.next else ""
    return Reasons(fill(scenario.given.reason, words), each if any(each) else (), coming)


def wording_of(
    scenario: BayesScenario, observations: list[Observation], words: Mapping[str, str]
) -> Wording:
    def event(text: EventText) -> Phrase:
        clause, plural = (mid_sentence(fill(part, words)) for part in (text.clause, text.plural))
        return Phrase(fill(text.label, words), clause, plural)

    evidence = event(scenario.evidence)
    return Wording(
        cases=fill(scenario.cases, words) or plain_cases(),
        pronoun=scenario.pronoun,
        hypotheses=tuple(map(event, scenario.hypotheses.values())),
        evidence=evidence,
        no_evidence=fill(scenario.evidence.otherwise, words),
        next=event(scenario.next) if scenario.next else plain_next(),
        observations=tuple([fill(seen.label, words) for seen in observations]),
    )
