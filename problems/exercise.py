"""An exercise: one story with its numbers drawn, and several parts. Complete in itself."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple, Self

from problems.languages import ENGLISH, language

SNAPSHOT_FORMAT = 3
KIND = "parts"
"""The `kind` of a scenario that has parts."""

PartKind = Literal["number", "yes-no", "choice", "tree", "table", "explanation"]


class Outline(NamedTuple):
    """What is known of a part before any numbers are drawn."""

    letter: str
    part_kind: PartKind
    points: Fraction


def letter_of(position: int, count: int) -> str:
    return ascii_lowercase[position] if count > 1 else ""


class Reasons(NamedTuple):
    """Why figures that the story does not simply state are what they are. Any may be empty."""

    given: str = ""
    """For the priors, or for a part's givens."""
    likelihoods: tuple[str, ...] = ()
    """One for each hypothesis, or none at all. It covers all the observations."""
    next: str = ""

    def likelihood(self, hypothesis: int) -> str:
        return self.likelihoods[hypothesis] if self.likelihoods else ""

    @property
    def sentences(self) -> list[str]:
        return [text for text in (self.given, *self.likelihoods, self.next) if text]


NO_REASONS = Reasons()


@dataclass(frozen=True, slots=True)
class EventWords:
    label: str = ""
    otherwise: str = ""
    """The label for the cases in which it does not happen."""
    clause: str = ""


@dataclass(frozen=True, slots=True)
class Option:
    id: str
    text: str
    right: bool
    feedback: str = ""
    when: str = ""
    """The yes-or-no ask that settled whether it is right, if one did."""


@dataclass(frozen=True, slots=True)
class PrintedBranch:
    label: str
    figure: str
    branches: tuple["PrintedBranch", ...] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["label"], data["figure"], tuple(map(cls.from_json, data["branches"])))


@dataclass(frozen=True, slots=True)
class PartText:
    """One part as it was set. All notation is kept as text, with the figures filled in."""

    kind: PartKind
    text: str = ""
    points: Fraction = Fraction(1)
    given: tuple[str, ...] = ()
    """All that holds in this part, the story's givens included."""
    ask: str = ""
    axes: tuple[str, ...] = ()
    """A tree's stages, or a table's rows and columns."""
    shown: tuple[str, ...] = ()
    """The quantities whose cells come filled in."""
    total: int | None = None
    """How many cases a table counts, if the givens do not say."""
    options: tuple[Option, ...] = ()
    deciding: tuple[str, ...] = ()
    """The yes-or-no asks that settled which option is right, in no telling order."""
    guide: str = ""
    reason: str = ""
    conclusion: str = ""

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        read: dict[str, Any] = {
            name: tuple(data[name]) for name in ("given", "axes", "shown", "deciding")
        }
        read["points"] = Fraction(data["points"])
        read["options"] = tuple(Option(**option) for option in data["options"])
        return cls(**{**data, **read})


@dataclass(frozen=True)
class Exercise:
    parts: tuple[PartText, ...]
    scenario: str = ""
    family: str = ""
    level: int = 1
    title: str = ""
    story: str = ""
    table: list[list[str]] = field(default_factory=list)
    """Part of the story. Its first row and first column are headings."""
    tree: tuple[PrintedBranch, ...] = ()
    """Part of the story. `table` then lists its paths, for wherever it cannot be drawn."""
    events: dict[str, EventWords] = field(default_factory=dict)
    coincides: tuple[str, ...] = ()
    language: str = field(default_factory=language)
    """Of its words. Whatever is said about it must be said in this language too."""


@dataclass(frozen=True)
class PartProblem:
    """One part of an exercise, with the attributes that every problem has."""

    exercise: Exercise
    position: int = 0

    @property
    def scenario(self) -> str:
        return self.exercise.scenario

    @property
    def family(self) -> str:
        return self.exercise.family

    @property
    def level(self) -> int:
        return self.exercise.level

    @property
    def title(self) -> str:
        return self.exercise.title

    @property
    def story(self) -> str:
        return self.exercise.story

    @property
    def table(self) -> list[list[str]]:
        return self.exercise.table

    @property
    def coincides(self) -> tuple[str, ...]:
        return self.exercise.coincides

    @property
    def language(self) -> str:
        return self.exercise.language

    @property
    def question(self) -> str:
        return self.exercise.parts[self.position].text

    @property
    def conclusion(self) -> str:
        return self.exercise.parts[self.position].conclusion

    @property
    def reasons(self) -> Reasons:
        return Reasons(self.exercise.parts[self.position].reason)

    def snapshot(self) -> dict[str, Any]:
        """Return JSON data from which the whole exercise comes back, with no need of the bank."""
        data = asdict(self.exercise)
        for part in data["parts"]:
            part["points"] = str(part["points"])
        return data | {"format": SNAPSHOT_FORMAT, "part": self.position}

    @classmethod
    def from_snapshot(cls, data: Mapping[str, Any]) -> Self:
        exercise = Exercise(
            parts=tuple(map(PartText.from_json, data["parts"])),
            events={name: EventWords(**words) for name, words in data["events"].items()},
            tree=tuple(map(PrintedBranch.from_json, data["tree"])),
            coincides=tuple(data["coincides"]),
            language=data.get("language", ENGLISH),
            **{n: data[n] for n in ("scenario", "family", "level", "title", "story", "table")},
        )
        return cls(exercise, data["part"])


def bare_part(given: Sequence[str], ask: str, kind: PartKind = "number") -> PartProblem:
    """Return a problem with no story, such as one that is typed into the calculator."""
    return PartProblem(Exercise((PartText(kind, given=tuple(given), ask=ask),)))
