"""What every kind of question provides."""

from abc import ABC, abstractmethod
from fractions import Fraction
from random import Random
from typing import ClassVar, Literal

from problems.grading.misconceptions import Method
from problems.grading.verdicts import Grade
from problems.hints import symbols
from problems.hints.solution import Line, Solution
from problems.hints.steps import Choice, HintSteps
from problems.messages import Message
from problems.model.phrases import Wording
from problems.model.shorthand import Record
from problems.model.table import Model, Query
from problems.notation.expressions import (
    Equation,
)
from problems.notation.parse import AnswerFormat
from problems.problem import Ask, Problem, QuestionType


class Question(ABC):
    """To add a type: name it in `QuestionType`, subclass this, and list it in `QUESTION_TYPES`."""

    type: ClassVar[QuestionType]
    label: ClassVar[str]
    """For the editor's menu, untranslated."""
    usual_wording: ClassVar[str] = ""
    """What the editor suggests asking, untranslated. {seen} and {coming} are clauses."""
    answer_format: ClassVar[AnswerFormat]
    skill: ClassVar[str] = ""
    """Empty where the skill follows from the scenario's shape."""

    # What a scenario or a record of this type must hold.
    about_one_hypothesis: ClassVar[bool] = True
    asks_model_value: ClassVar[bool] = False
    """Whether the key is the value of `query`. Other types start from rates alone."""
    predicts: ClassVar[bool] = False
    solves_for_input: ClassVar[bool] = False
    needs_two_hypotheses: ClassVar[bool] = False
    needs_terms: ClassVar[bool] = False
    needs_placeholder: ClassVar[str] = ""
    """One of `story_words` that the story must use."""
    needs_figures_of: ClassVar[Literal["all", "asked", "none"]] = "all"
    may_state_evidence: ClassVar[bool] = True
    has_pictures: ClassVar[bool] = True

    def __init__(self, problem: Problem) -> None:
        """Raises ImpossibleError if the model leaves the question with no answer."""
        self.problem, self.model, self.words = problem, problem.model, problem.wording
        self.ask = problem.ask
        self.query = self.query_on(self.model, self.ask.of)

    @staticmethod
    @abstractmethod
    def query_on(model: Model, of: int) -> Query:
        """Return the probability that the question asks for, or is built on."""

    # Setting the question.

    @classmethod
    def choose(cls, random: Random, unknown: str, under: int, terms: str) -> Ask:
        """Return what to ask, from a scenario's `ask` table. The hypothesis is drawn later."""
        return Ask(cls.type)

    @classmethod
    def completed(cls, model: Model, ask: Ask, target: Fraction) -> Model:
        """Return the model with the input to be found, if there is one, set to reach the target."""
        return model

    @classmethod
    def story_words(cls, query: Query, ask: Ask, words: Wording, random: Random) -> dict[str, str]:
        """Return the placeholders that this type adds to a story."""
        return {} if cls.asks_model_value else {"legend": symbols.legend(query, words)}

    @classmethod
    def from_record(cls, model: Model, of: int, fields: Record) -> Problem:
        """Read this type's own fields of a record's `question`."""
        return Problem.bare(model, Ask(cls.type, of))

    def record_fields(self) -> Record:
        """Return what `from_record` reads."""
        return {}

    # Answering it.

    @property
    @abstractmethod
    def key(self) -> str:
        """For programs: an exact number, or the id of the right choice."""

    @property
    @abstractmethod
    def shown_key(self) -> str | Equation: ...

    @property
    def value(self) -> Fraction | None:
        """The key as a number, unless the answer is a choice."""
        return None

    def methods(self) -> list[Method]:
        """Return the values that known wrong methods give, the commonest first."""
        return []

    @property
    def choices(self) -> tuple[Choice, ...]:
        return ()

    @property
    def exhibit(self) -> list[Line]:
        """Numbered lines that the question is about."""
        return []

    @abstractmethod
    def grade(self, text: str) -> Grade: ...

    @abstractmethod
    def hint_steps(self) -> HintSteps: ...

    @abstractmethod
    def solution(self) -> Solution: ...

    @property
    def population(self) -> int | None:
        """How many cases the solution counts, or None if it works in probabilities."""
        return self.hint_steps().population

    def formula_lines(self) -> list[Equation]:
        """Return the key worked out by formula, for the types that have one."""
        return []

    def defect(self) -> Message | None:
        """Return why a sound answer could be marked wrong here, if it could."""
        return None

    def unfairness(self) -> Message | None:
        """Return why an unsound answer could be marked correct here, if it could."""
        return None

    @abstractmethod
    def is_guessable(self) -> bool:
        """Return whether luck or an exempt wrong method could well earn a correct verdict."""

    @abstractmethod
    def exposes(self, mistake: str) -> bool:
        """Return whether making this mistake here would be noticed and named."""
