"""A record's `language`, and the `labels` by which its story names the events in that language."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from problems.exercise import EventWords, PartProblem
from problems.languages import ENGLISH, languages, nearest_language
from problems.messages import gettext as _
from problems.model.shorthand import Record, RecordError
from problems.problem import Problem, storyless

MAX_LABELS = 2_000
MAX_LABEL = 200

_EVIDENCE, _NO_EVIDENCE, _NEXT, _OBSERVATION = "evidence", "not evidence", "next", "observation {}"


class LanguageError(ValueError):
    """There is no such language. The message lists those that there are."""


def language_named(tag: object) -> str:
    """Return our language for a tag such as "DE" or "de-AT", and English for none."""
    if tag is None or tag == "":
        return ENGLISH
    if isinstance(tag, str) and (found := nearest_language(tag)):
        return found
    raise LanguageError(
        _("There is no language “{tag}”. Choose one of: {languages}.").format(
            tag=str(tag)[:40], languages=", ".join(languages())
        )
    )


def language_of(record: Mapping[str, Any]) -> str:
    try:
        return language_named(record.get("language"))
    except LanguageError as error:
        raise RecordError(str(error)) from None


def language_fields(problem: Problem | PartProblem) -> Record:
    """Return what `in_language` reads. English needs neither, as its ids are English words."""
    if problem.language == ENGLISH:
        return {}
    if isinstance(problem, PartProblem):
        events = problem.exercise.events
        labels = {name: event.label for name, event in events.items()}
        labels |= {f"not {name}": event.otherwise for name, event in events.items()}
    else:
        words = problem.wording
        labels = {_EVIDENCE: words.evidence.label, _NO_EVIDENCE: words.no_evidence}
        labels |= {_NEXT: words.next.label} if problem.model.next else {}
        labels |= {_OBSERVATION.format(n): each for n, each in enumerate(words.observations, 1)}
        named = zip(problem.model.hypotheses, words.hypotheses, strict=True)
        labels |= {name: phrase.label for name, phrase in named}
    return {"language": problem.language, "labels": {k: v for k, v in labels.items() if v}}


def in_language(
    problem: Problem | PartProblem, record: Mapping[str, Any], language: str
) -> Problem | PartProblem:
    """Give a problem with no story the record's labels. Call it while speaking the language."""
    labels = _labels(record)
    if isinstance(problem, PartProblem):
        names = dict.fromkeys(name.removeprefix("not ") for name in labels)
        events = {n: EventWords(labels.get(n, ""), labels.get(f"not {n}", "")) for n in names}
        return PartProblem(replace(problem.exercise, events=events, language=language))
    # A hypothesis takes its label first, in case it is called "evidence".
    words = storyless(tuple(labels.pop(name, name) for name in problem.model.hypotheses))
    stages = range(1, len(problem.model.observations) + 1)
    observations = tuple(labels.get(_OBSERVATION.format(n), "") for n in stages)
    words = replace(
        words,
        evidence=words.evidence._replace(label=labels.get(_EVIDENCE, words.evidence.label)),
        no_evidence=labels.get(_NO_EVIDENCE, words.no_evidence),
        next=words.next._replace(label=labels.get(_NEXT, words.next.label)),
        observations=observations if any(observations) else (),
    )
    return replace(problem, wording=words, language=language)


def check_labels(record: Mapping[str, Any]) -> None:
    labels = record.get("labels")
    if labels is None:
        return
    if not isinstance(labels, dict) or not all(
        isinstance(text, str) for pair in labels.items() for text in pair
    ):
        example = '{"ill": "Krank"}'
        raise RecordError(_("“labels” must be like {example}.").format(example=example))
    if len(labels) > MAX_LABELS or any(len(t) > MAX_LABEL for p in labels.items() for t in p):
        raise RecordError(
            _("“labels” may hold {most:,} labels, of {length} characters each.").format(
                most=MAX_LABELS, length=MAX_LABEL
            )
        )


def _labels(record: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: text.strip() for name, text in (record.get("labels") or {}).items() if text.strip()
    }
