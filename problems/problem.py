"""A problem: a scenario with its numbers drawn, complete in itself."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, Self

from problems import english, exercise
from problems.exercise import NO_REASONS, PartProblem, Reasons
from problems.languages import ENGLISH, language
from problems.messages import gettext as _
from problems.messages import pgettext
from problems.model.table import Model, Row

SNAPSHOT_FORMAT = 2
_PLAIN_FIELDS = ("scenario", "family", "level", "title", "story", "table", "question")

Snapshot = dict[str, Any]


class SnapshotError(ValueError):
    """The snapshot is in a format that this release cannot read."""


class QuestionType(StrEnum):
    """Each has one class in `problems.questions`. Files and snapshots hold the values."""

    POSTERIOR = "posterior"
    EVIDENCE = "evidence"
    JOINT = "joint"
    ODDS = "odds"
    PREDICTIVE = "predictive"
    MOST_LIKELY = "most-likely"
    SOLVE_FOR = "solve-for"
    NAME_QUANTITY = "name-quantity"
    SPOT_ERROR = "spot-error"


@dataclass(frozen=True, slots=True)
class Ask:
    """What a problem asks of its model."""

    type: QuestionType
    of: int = 0
    """The position of the hypothesis asked about, for the types that ask about one."""
    subject: str = ""
    """The input to find, the quantity to name, or the error that was planted."""
    under: int = 0
    """The hypothesis whose input is to be found."""
    terms: str = ""
    """The vocabulary to name a quantity in."""


class Phrase(NamedTuple):
    label: str
    """For a diagram: "Positive"."""
    clause: str
    """Of one case, after "the probability that": "the test is positive"."""
    plural: str
    """Of many cases, after "how many": "test positive"."""


@dataclass(frozen=True)
class Wording:
    """The few phrases of a story from which every step and message is built."""

    cases: str
    """What is counted: "people"."""
    pronoun: str
    """For English alone: "who" or "that"."""
    hypotheses: tuple[Phrase, ...]
    evidence: Phrase
    no_evidence: str
    """The diagram's label for the cases without the evidence."""
    next: Phrase
    observations: tuple[str, ...] = ()
    """A label for each observation, where the story has them."""

    def say(self, text: str, **more: object) -> str:
        """Fill in a translated sentence. It may use {cases} and {evidence_plural} besides."""
        known = {"cases": self.cases, "evidence_plural": self.evidence.plural}
        return english.with_pronoun(text, self.pronoun).format_map(known | more)


def plain_next() -> Phrase:
    """Return words for a prediction that the story does not describe."""
    return Phrase(
        pgettext("label", "Next"),
        pgettext("clause", "the next observation is as predicted"),
        pgettext("plural", "go on as predicted"),
    )


def plain_cases() -> str:
    """Return what is counted, where the story does not say."""
    return pgettext("cases", "cases")


def storyless(hypotheses: tuple[str, ...]) -> Wording:
    """Return wording for a model that came with no story."""
    return _storyless(hypotheses, language())


@lru_cache(maxsize=64)
def _storyless(hypotheses: tuple[str, ...], spoken: str) -> Wording:
    clause, plural = pgettext("clause", "“{name}” is true"), pgettext("plural", "are “{name}”")
    return Wording(
        cases=plain_cases(),
        pronoun="that",
        hypotheses=tuple(
            Phrase(name, clause.format(name=name), plural.format(name=name)) for name in hypotheses
        ),
        evidence=Phrase(
            pgettext("label", "Evidence"),
            pgettext("clause", "the evidence appears"),
            pgettext("plural", "show the evidence"),
        ),
        no_evidence=pgettext("label", "No evidence"),
        next=plain_next(),
    )


@dataclass(frozen=True)
class Given:
    """The figures as the story states them, such as "1 − 95%". None marks one it leaves out."""

    priors: list[str | None]
    observations: list[list[str | None]]
    evidence: str | None = None
    next: list[str] = field(default_factory=list)
    total: str | None = None
    """If set, the priors, observations and evidence are head counts out of this many."""
    target: str | None = None
    """The posterior to reach, where an input is to be found."""


_NOTHING_GIVEN = Given([], [])


@dataclass(slots=True)
class Problem:
    model: Model
    ask: Ask
    given: Given
    wording: Wording
    scenario: str = ""
    family: str = ""
    level: int = 1
    title: str = ""
    story: str = ""
    table: list[list[str]] = field(default_factory=list)
    """Part of the story. Its first row and first column are headings."""
    question: str = ""
    coincides: tuple[str, ...] = ()
    conclusion: str = ""
    """What the answer means. It gives the key away."""
    reasons: Reasons = NO_REASONS
    language: str = field(default_factory=language)
    """Of its words. Whatever is said about it must be said in this language too."""

    @classmethod
    def bare(cls, model: Model, ask: Ask) -> Self:
        """Return a problem with no story, which can be graded but has no steps."""
        return cls(model, ask, _NOTHING_GIVEN, storyless(model.hypotheses))

    def snapshot(self) -> Snapshot:
        """Return JSON data from which the problem comes back whole, with no need of the bank."""
        model, words = self.model, self.wording
        phrases = {
            "hypotheses": [phrase._asdict() for phrase in words.hypotheses],
            "evidence": words.evidence._asdict(),
            "next": words.next._asdict(),
        }
        return {name: getattr(self, name) for name in _PLAIN_FIELDS} | {
            "format": SNAPSHOT_FORMAT,
            # Rows are lists because some databases reorder the keys of a JSON object.
            "model": {
                "hypotheses": model.hypotheses,
                "priors": _texts(model.priors),
                "observations": list(map(_texts, model.observations)),
                "alone": list(map(_texts, model.alone)),
                "next": _texts(model.next),
            },
            "ask": asdict(self.ask),
            "given": vars(self.given),
            "wording": vars(words) | phrases,
            "coincides": self.coincides,
            "conclusion": self.conclusion,
            "reasons": self.reasons._asdict(),
            "language": self.language,
        }

    @classmethod
    def from_snapshot(cls, data: Snapshot) -> Self | PartProblem:
        """Read a snapshot of any format, a part's included, or raise SnapshotError."""
        if data.get("format") == exercise.SNAPSHOT_FORMAT:
            return PartProblem.from_snapshot(data)
        if data.get("format") == 1:
            data = _from_format_1(data)
        if data.get("format") != SNAPSHOT_FORMAT:
            raise SnapshotError(
                _(
                    "This problem was stored in format {found}, but this release of bayesquiz "
                    "reads formats 1 to {latest}. Upgrade to open it."
                ).format(found=data.get("format"), latest=exercise.SNAPSHOT_FORMAT)
            )
        model, words, ask = data["model"], data["wording"], data["ask"]
        phrases = {
            "hypotheses": tuple(Phrase(**phrase) for phrase in words["hypotheses"]),
            "evidence": Phrase(**words["evidence"]),
            "next": Phrase(**words["next"]),
            "observations": tuple(words["observations"]),
        }
        reasons = Reasons(**data.get("reasons", {}))
        return cls(
            model=Model(
                tuple(model["hypotheses"]),
                _row(model["priors"]),
                tuple(map(_row, model["observations"])),
                tuple(map(_row, model["alone"])),
                _row(model["next"]),
            ),
            ask=Ask(**ask | {"type": QuestionType(ask["type"])}),
            given=Given(**data["given"]),
            wording=Wording(**words | phrases),
            coincides=tuple(data["coincides"]),
            conclusion=data.get("conclusion", ""),
            reasons=reasons._replace(likelihoods=tuple(reasons.likelihoods)),
            language=data.get("language", ENGLISH),
            **{name: data[name] for name in _PLAIN_FIELDS},
        )


def _texts(row: Row) -> list[str]:
    return list(map(str, row))


def _row(texts: list[str]) -> Row:
    return tuple(map(Fraction, texts))


def _from_format_1(data: Snapshot) -> Snapshot:
    """Format 1 kept the question inside the model's record, and some types in a `task`."""
    record, names = data["model"], data["order"]
    question = record["question"]

    def listed(row: dict[str, str]) -> list[str]:
        return [row[name] for name in names]

    ask = {"kind": question["kind"], "of": names.index(question.get("of", names[0]))}
    ask |= data["task"] or {}
    ask["type"] = ask.pop("kind")
    model = {
        "hypotheses": names,
        "priors": listed(record["priors"]),
        "observations": list(map(listed, record["observations"])),
        "alone": list(map(listed, record.get("alone", []))),
        "next": listed(question["next"]) if "next" in question else [],
    }
    return data | {"format": 2, "model": model, "ask": ask}
