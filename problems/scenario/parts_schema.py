"""The format of a scenario with several parts (docs/scenarios.md)."""

from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool, model_validator

from problems.exercise import KIND, Outline, PartKind, letter_of
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat
from problems.notation.statements import format_of, read_statement, read_term
from problems.notation.terms import Statement, Term
from problems.scenario.field_types import (
    ANY_CASE,
    MAX_ENDINGS,
    ONE_OR_MORE,
    Cell,
    Line,
    Remark,
    Table,
    Text,
    Words,
)
from problems.scenario.formulas import Exact, Formula
from problems.scenario.render import with_any_figures
from problems.scenario.schema import Scenario

MAX_PARTS = 12
MAX_GIVENS = 60
MAX_OPTIONS = 8

Givens = Annotated[list[Line], Field(max_length=MAX_GIVENS)]
Stages = Annotated[list[Line], Field(min_length=2, max_length=3)]


class EventTable(Table):
    label: Cell = ""
    otherwise: Cell = ""
    clause: Cell = ""


class OptionTable(Table):
    text: Text
    right: StrictBool | Line = False
    """A yes-or-no ask here is decided afresh on each draw."""
    feedback: Remark = ""


class PartEnding(Table):
    when: Line | None = None
    """A yes-or-no ask."""
    text: Text


class PartTable(Table):
    kind: Annotated[PartKind, ANY_CASE]
    text: Text
    points: Exact = Fraction(1)
    given: Givens = []
    instead: StrictBool = False
    """Whether its givens take the place of the story's."""
    ask: Line | None = None
    stages: Stages | None = None
    rows: Line | None = None
    columns: Line | None = None
    total: Formula | None = None
    shown: Givens = []
    options: Annotated[list[OptionTable], Field(min_length=2, max_length=MAX_OPTIONS)] | None = None
    choose: Literal[1, 2, 3] | None = None
    keep_order: StrictBool = False
    guide: Remark = ""
    reason: Remark = ""
    conclusion: Annotated[list[PartEnding], ONE_OR_MORE] = Field([], max_length=MAX_ENDINGS)

    @model_validator(mode="before")
    @classmethod
    def _with_kind(cls, data: Any) -> Any:
        """A part's kind follows from its keys, and a number or a yes or no from its ask."""
        if not isinstance(data, dict) or data.get("kind") not in (None, "number", "yes-no"):
            return data
        by_key = {"stages": "tree", "rows": "table", "options": "choice", "guide": "explanation"}
        implied = [kind for key, kind in by_key.items() if key in data and "ask" not in data]
        kind = implied[0] if implied else "yes-no" if is_yes_or_no(data.get("ask")) else "number"
        return data | {"kind": kind}

    @property
    def axes(self) -> dict[str, str]:
        """A tree's stages, or a table's rows and columns, by their fields."""
        stages = {f"stages.{index}": stage for index, stage in enumerate(self.stages or ())}
        sides = {"rows": self.rows, "columns": self.columns}
        return stages | {field: line for field, line in sides.items() if line}

    @property
    def deciding(self) -> list[str]:
        """The asks by which each draw decides which option is right."""
        return sorted(each.right for each in self.options or () if isinstance(each.right, str))

    @property
    def right_options(self) -> int:
        """How many options every draw must make right."""
        return self.choose or max(1, sum(option.right is True for option in self.options or ()))


def is_yes_or_no(ask: object) -> bool:
    try:
        return format_of(read_term(with_any_figures(str(ask)))) is AnswerFormat.YES_NO
    except UnreadableError:  # reported with its field, once the file has been read
        return False


class PartsScenario(Scenario):
    skill: Words = ""
    """Empty where it follows from the givens."""
    source: Words = ""
    """Where the exercise comes from."""
    given: Givens = []
    tree: Stages | None = None
    """The stages of a tree that is printed with the story."""
    events: dict[Words, EventTable] = Field({}, max_length=MAX_GIVENS)
    parts: list[PartTable] = Field(min_length=1, max_length=MAX_PARTS)

    @property
    def kind(self) -> str:
        return KIND

    @property
    def outline(self) -> list[Outline]:
        return [
            Outline(letter_of(position, len(self.parts)), part.kind, part.points)
            for position, part in enumerate(self.parts)
        ]

    @property
    def questions(self) -> list[str]:
        options = [option.text for part in self.parts for option in part.options or ()]
        return [part.text for part in self.parts] + options

    @property
    def statements(self) -> list[Statement]:
        """Every given, the parts' own too, with stand-ins for the figures that are drawn."""
        lines = [*self.given, *(line for part in self.parts for line in part.given)]
        return [read_statement(with_any_figures(line)) for line in lines]

    @property
    def asks(self) -> list[Term]:
        return [read_term(with_any_figures(part.ask)) for part in self.parts if part.ask]

    def option_ids(self, position: int) -> list[str]:
        """Teachers tend to write the right option first, so ids follow the alphabet.

        A translation has the ids of its original, so that a key is the same in every language.
        """
        if isinstance(self.original, PartsScenario):
            return self.original.option_ids(position)
        texts = [option.text for option in self.parts[position].options or ()]
        return [f"option-{sorted(texts).index(text) + 1}" for text in texts]

    def givens_of(self, position: int) -> dict[str, str]:
        """Return all that holds in a part, by its field."""
        part = self.parts[position]
        shared = {} if part.instead else {f"given.{n}": line for n, line in enumerate(self.given)}
        return shared | {f"parts.{position}.given.{n}": line for n, line in enumerate(part.given)}

    def terms_of(self, position: int) -> dict[str, str]:
        """Return the rest of a part's notation, by its field."""
        part = self.parts[position]
        terms = part.axes | ({"ask": part.ask} if part.ask else {})
        terms |= {f"shown.{n}": line for n, line in enumerate(part.shown)}
        for n, option in enumerate(part.options or ()):
            if isinstance(option.right, str):
                terms[f"options.{n}.right"] = option.right
        terms |= {f"conclusion.{n}.when": e.when for n, e in enumerate(part.conclusion) if e.when}
        return {f"parts.{position}.{field}": line for field, line in terms.items()}

    @property
    def notation(self) -> dict[str, str]:
        """Every given and term, by its field."""
        lines = {f"given.{n}": line for n, line in enumerate(self.given)}
        lines |= {f"tree.{n}": stage for n, stage in enumerate(self.tree or ())}
        for position in range(len(self.parts)):
            lines |= self.givens_of(position) | self.terms_of(position)
        return lines

    @property
    def texts(self) -> dict[str, str]:
        texts = super().texts
        for name, event in self.events.items():
            texts |= {f"events.{name}.{key}": text for key, text in vars(event).items()}
        for position, part in enumerate(self.parts):
            place = f"parts.{position}"
            texts |= {f"{place}.text": part.text, f"{place}.guide": part.guide}
            texts[f"{place}.reason"] = part.reason
            texts |= {f"{place}.conclusion.{n}.text": e.text for n, e in enumerate(part.conclusion)}
            for n, option in enumerate(part.options or ()):
                texts[f"{place}.options.{n}.text"] = option.text
                texts[f"{place}.options.{n}.feedback"] = option.feedback
        return texts

    def derived_placeholders(self, field: str) -> set[str]:
        match field.split("."):
            case ["parts", position, "conclusion", *_] if (
                self.parts[int(position)].kind == "number"
            ):
                return {"answer", "money"}
        return set()
