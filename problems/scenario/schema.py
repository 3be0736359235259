"""The scenario file format (docs/scenarios.md). `validate` checks that the parts agree."""

import re
from abc import abstractmethod
from fractions import Fraction
from functools import cached_property
from itertools import chain
from string import Template
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from problems.exercise import Outline
from problems.languages import ENGLISH
from problems.messages import Message, gettext_noop
from problems.notation.expressions import ONE, names
from problems.notation.parse import AnswerFormat
from problems.problem import QuestionType
from problems.questions import QUESTION_TYPES
from problems.questions.base import BayesQuestion, Numeric
from problems.scenario.field_types import (
    ANY_CASE,
    MAX_ENDINGS,
    ONE_OR_MORE,
    Cell,
    Identifier,
    Language,
    Phrase,
    Remark,
    Table,
    Text,
    Title,
    Words,
)
from problems.scenario.formulas import Condition, Formula
from problems.scenario.parameters import Parameter

LEVELS = {
    1: gettext_noop("First steps"),
    2: gettext_noop("Standard"),
    3: gettext_noop("Challenging"),
}
"""Pass a name to `gettext` where it is shown."""
MAX_HYPOTHESES = 8
MAX_OBSERVATIONS = 20
MAX_PARAMETERS = 60


class ScenarioError(ValueError):
    """The scenario cannot be used. `field` is the dotted place in the file, if there is one."""

    def __init__(self, scenario: str, field: str, message: Message) -> None:
        super().__init__(scenario, field, message)
        self.scenario, self.field, self.message = scenario, field, message
        self.others: tuple[str, ...] = ()
        """Every place at fault, where givens contradict each other."""

    @classmethod
    def at(cls, scenario: str, fields: tuple[str, ...], message: Message) -> Self:
        error = cls(scenario, fields[-1] if fields else "", message)
        error.others = fields
        return error

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.scenario, self.field, str(self.message))))


class EventText(Table):
    label: Phrase
    clause: Phrase
    plural: Phrase


class ExplainedEvent(EventText):
    reason: Remark = ""
    """Why its likelihoods are what they are."""


class Ending(Table):
    when: Condition | None = None
    text: Text

    @property
    def compared(self) -> list[str]:
        return [*names(self.when.left), *names(self.when.right)] if self.when else []


class EvidenceText(EventText):
    otherwise: Phrase


class Observation(Table):
    label: Cell = ""
    likelihoods: dict[str, Formula] = {}
    alone: dict[str, Formula] = {}
    times: Formula = ONE


class GivenFormulas(Table):
    total: Formula | None = None
    priors: dict[str, Formula] = {}
    observations: list[Observation] = Field(min_length=1, max_length=MAX_OBSERVATIONS)
    evidence: Formula | None = None
    next: dict[str, Formula] = {}
    reason: Remark = ""
    """Why the priors are what they are."""


class AskTable(Table):
    kind: Annotated[QuestionType, ANY_CASE]
    of: list[str] = []
    """One of these hypotheses is drawn."""
    text: Text
    terms: Annotated[Literal["", "bayes", "test", "symbols"], ANY_CASE] = ""
    unknown: Annotated[Literal["", "prior", "likelihood", "complement"], ANY_CASE] = ""
    under: str = ""
    target: Formula | None = None


class Scenario(Table):
    """What both formats have: a story, and the numbers and words that vary in it."""

    id: str
    family: str
    original: "Scenario | None" = Field(None, repr=False, exclude=True)
    """The scenario of which this is a translation, if it is one."""
    language: Language = ENGLISH
    title: Title
    level: Literal[1, 2, 3] = 2
    story: Text
    table: list[Annotated[list[Cell], Field(max_length=12)]] = Field([], max_length=30)
    require: list[Condition] = Field([], max_length=30)
    coincides: tuple[str, ...] = ()
    parameters: dict[Identifier, Parameter] = Field({}, max_length=MAX_PARAMETERS)
    shuffle: list[Annotated[list[Identifier], Field(min_length=1)]] = Field([], max_length=30)
    """Rows of parameters whose values change places, row for row, once they are drawn."""
    settings: list[dict[Identifier, Words]] = Field([{}], min_length=1, max_length=50)

    @property
    @abstractmethod
    def kind(self) -> str: ...

    @property
    @abstractmethod
    def outline(self) -> list[Outline]: ...

    @property
    @abstractmethod
    def questions(self) -> list[str]:
        """What the student reads after the story, before it is filled in."""

    @property
    def texts(self) -> dict[str, str]:
        """Each text that may hold placeholders, by its field."""
        return {"story": self.story, "table": " ".join(chain(*self.table))}

    def derived_placeholders(self, field: str) -> set[str]:
        """Return those that this field may use besides parameters and settings."""
        return set()

    @cached_property
    def findings(self) -> dict[str, Any]:
        """Keeps what trial draws have shown, for as long as the scenario is in memory."""
        return self.original.findings if self.original else {}

    @cached_property
    def is_fixed(self) -> bool:
        """Whether every draw has the same numbers, as a textbook's problem does."""
        return not self.shuffle and all(each.size == 1 for each in self.parameters.values())

    @cached_property
    def statement(self) -> str:
        """All that the student gets to read, before it is filled in."""
        return "\n\n".join([self.story, *self.questions, *chain(*self.table)])

    @cached_property
    def stated(self) -> frozenset[str]:
        """The placeholders that the student gets to read."""
        return frozenset(Template(self.statement).get_identifiers())

    def follows(self, name: str, pattern: str) -> bool:
        """Whether the statement has this pattern just after the placeholder."""
        return bool(re.search(rf"\$(?:{name}\b|{{{name}}})(?:{pattern})", self.statement))


class BayesScenario(Scenario):
    """One question about hypotheses and evidence."""

    cases: Cell = ""
    pronoun: Annotated[Literal["that", "who"], ANY_CASE] = "that"
    """Only English has a use for it."""
    hypotheses: dict[Title, ExplainedEvent] = Field(min_length=2, max_length=MAX_HYPOTHESES)
    evidence: EvidenceText
    next: ExplainedEvent | None = None
    given: GivenFormulas
    ask: AskTable
    conclusion: Annotated[list[Ending], ONE_OR_MORE] = Field([], max_length=MAX_ENDINGS)

    @property
    def question_type(self) -> type[BayesQuestion]:
        return QUESTION_TYPES[self.ask.kind]

    @property
    def kind(self) -> str:
        return self.ask.kind.value

    @property
    def outline(self) -> list[Outline]:
        is_choice = self.question_type.answer_format is AnswerFormat.CHOICE
        return [Outline("", "choice" if is_choice else "number", Fraction(1))]

    @property
    def questions(self) -> list[str]:
        return [self.ask.text]

    @property
    def texts(self) -> dict[str, str]:
        events: dict[str, EventText] = {f"hypotheses.{n}": e for n, e in self.hypotheses.items()}
        events |= {"evidence": self.evidence} | ({"next": self.next} if self.next else {})
        texts = super().texts | {"cases": self.cases, "ask.text": self.ask.text}
        for field, event in events.items():
            texts |= {f"{field}.{part}": text for part, text in vars(event).items()}
        texts["given.observations"] = " ".join(seen.label for seen in self.given.observations)
        texts["given.reason"] = self.given.reason
        return texts | {f"conclusion.{n}.text": e.text for n, e in enumerate(self.conclusion)}

    @property
    def results(self) -> set[str]:
        """The figures that a conclusion can use. A parameter or a setting keeps its own name."""
        question = self.question_type
        found = {"answer"} if issubclass(question, Numeric) else set()
        if self.ask.kind is not QuestionType.EVIDENCE:
            found |= {"before", "after"}
        return found - {*self.parameters, *self.settings[0]}

    @cached_property
    def results_used(self) -> set[str]:
        used = [[*e.compared, *Template(e.text).get_identifiers()] for e in self.conclusion]
        return self.results.intersection(chain(*used))

    def derived_placeholders(self, field: str) -> set[str]:
        if field.startswith("conclusion."):
            is_about_none = self.question_type.predicts or self.ask.kind is QuestionType.EVIDENCE
            return self.results | (set() if is_about_none else {"asked"})
        if field not in ("story", "ask.text"):
            return set()
        derived = {"asked"} if self.question_type.about_one_hypothesis else set()
        derived |= set() if self.question_type.asks_model_value else {"legend"}
        return derived | {self.question_type.needs_placeholder}
