"""A problem: a scenario with its numbers drawn, complete in itself."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from problems.model import Model
from problems.model.phrases import Event, Wording, storyless
from problems.model.shorthand import from_record, to_record
from problems.model.task import Task, TaskKind

SNAPSHOT_FORMAT = 1
_PLAIN_FIELDS = ("scenario", "family", "level", "title", "story", "table", "question")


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
    task: Task | None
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

    @classmethod
    def bare(cls, model: Model, task: Task | None = None) -> Self:
        """Return a problem with no story, which can be graded but has no steps."""
        return cls(model, task, _NOTHING_GIVEN, storyless(model.hypotheses))

    @property
    def kind(self) -> str:
        return self.task.kind if self.task else self.model.question.kind

    def snapshot(self) -> dict[str, Any]:
        """Return JSON data from which the problem comes back whole, with no need of the bank."""
        words = self.wording
        events = {
            "hypotheses": [event._asdict() for event in words.hypotheses],
            "evidence": words.evidence._asdict(),
            "next": words.next._asdict(),
        }
        return {name: getattr(self, name) for name in _PLAIN_FIELDS} | {
            "format": SNAPSHOT_FORMAT,
            "model": to_record(self.model),
            # Some databases reorder the keys of a JSON object.
            "order": self.model.hypotheses,
            "task": self.task and asdict(self.task),
            "given": vars(self.given),
            "wording": vars(words) | events,
            "coincides": self.coincides,
        }

    @classmethod
    def from_snapshot(cls, data: dict[str, Any]) -> Self:
        record, words, task = data["model"], data["wording"], data["task"]
        priors = {name: record["priors"][name] for name in data["order"]}
        events = {
            "hypotheses": tuple(Event(**event) for event in words["hypotheses"]),
            "evidence": Event(**words["evidence"]),
            "next": Event(**words["next"]),
            "observations": tuple(words["observations"]),
        }
        return cls(
            model=from_record(record | {"priors": priors}),
            task=task and Task(**task | {"kind": TaskKind(task["kind"])}),
            given=Given(**data["given"]),
            wording=Wording(**words | events),
            coincides=tuple(data["coincides"]),
            **{name: data[name] for name in _PLAIN_FIELDS},
        )
