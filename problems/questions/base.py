"""What every type of question provides, and what those answered with a number share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, overload

from problems.exercise import PartKind, PartProblem
from problems.grading.fairness import passing, passing_methods
from problems.grading.misconceptions import Method, is_exempt, pooled, would_pass, wrong_methods
from problems.grading.rounding import along_table
from problems.grading.verdicts import Grade, early_roundings, judge
from problems.hints import symbols
from problems.hints.choices import asked_step, formula_step
from problems.hints.counting import StepBuilder
from problems.hints.odds import OddsBuilder, can_update_odds
from problems.hints.populations import is_easy_to_count
from problems.hints.shortening import shortened
from problems.hints.solution import (
    Line,
    Section,
    Solution,
    Substitution,
    asked_section,
    given_section,
    working_sections,
)
from problems.hints.steps import Approach, Choice, HintSteps
from problems.messages import Message
from problems.messages import gettext as _
from problems.model.events import ALWAYS
from problems.model.shorthand import Record
from problems.model.table import Model, Query
from problems.notation import formatting
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    substitute,
)
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat, instruction
from problems.problem import Ask, Problem, QuestionType, Wording
from problems.questions.blanks import Blanks

if TYPE_CHECKING:
    from problems.questions.part import Part

Earlier = Mapping[int, str]
"""The student's latest counted answer to each other part, by its position."""
NO_ANSWERS: Earlier = MappingProxyType({})

QUESTION_TYPES: dict[QuestionType, type["BayesQuestion"]] = {}
PART_TYPES: dict[PartKind, type["Part"]] = {}


class Question(ABC):
    """Something with one answer: a whole problem, or one part of an exercise."""

    problem: Problem | PartProblem
    position = 0
    points = Fraction(1)
    needs_marking = False
    """Whether a teacher has to read the answer."""
    has_pictures: ClassVar[bool] = True
    _wanted = ""
    """The approach that was asked for, which may not fit."""

    @abstractmethod
    def __init__(self, problem: Any) -> None: ...

    @property
    @abstractmethod
    def answer_format(self) -> AnswerFormat: ...

    @property
    def parts(self) -> Sequence["Question"]:
        """All parts of this draw, in order."""
        return [self]

    @property
    def letter(self) -> str:
        """Empty if this is the only part."""
        return ""

    @property
    def part_kind(self) -> PartKind:
        return "choice" if self.answer_format is AnswerFormat.CHOICE else "number"

    @property
    def has_one_try(self) -> bool:
        return self.part_kind in ("choice", "yes-no")

    @property
    def has_route(self) -> bool:
        """Whether there are hint steps."""
        return True

    @property
    def blanks(self) -> Blanks | None:
        return None

    @property
    def instructions(self) -> str:
        """Which forms of answer are accepted."""
        return instruction(self.answer_format)

    @property
    def guide(self) -> str:
        """What a good explanation says."""
        return ""

    @property
    def approaches(self) -> tuple[Approach, ...]:
        """The ways of working that fit, the usual one first. With under two, there is no choice."""
        return ()

    @property
    def approach(self) -> Approach | None:
        """The one that the steps and the solution take."""
        fitting = self.approaches
        return Approach(self._wanted) if self._wanted in fitting else next(iter(fitting), None)

    def taking(self, approach: str) -> Self:
        """Return this question worked in that way, or in the usual way if that does not fit."""
        if approach == self._wanted:
            return self
        taken = self._afresh()
        taken._wanted = approach
        return taken

    def _afresh(self) -> Self:
        return type(self)(self.problem)

    def step_for(self, value: Fraction) -> str | None:
        """Return the id of the step that works out this probability, if one does."""
        return self.hint_steps().step_for(value)

    def steps_record(self) -> Any:
        """Return the steps as JSON data, or None if no release can change them."""
        return None

    def with_steps(self, record: Any) -> Self:
        """Return this question with the steps that `steps_record` once gave."""
        return self

    def gives_away(self, step_id: str | None, earlier: Earlier = NO_ANSWERS) -> frozenset[int]:
        """Return the other parts whose key this step, or else the key and solution, reveals.

        A quantity that the student has already got right in `earlier` is no longer a secret.
        """
        return frozenset()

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

    def results_carrying(self, digits: int) -> list[Decimal]:
        """Return where our routes end for someone who carries so many significant digits."""
        return []

    @property
    def choices(self) -> tuple[Choice, ...]:
        return ()

    @property
    def exhibit(self) -> list[Line]:
        """Numbered lines that the question is about."""
        return []

    @abstractmethod
    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade: ...

    @abstractmethod
    def hint_steps(self) -> HintSteps: ...

    @abstractmethod
    def worked(self) -> Solution:
        """Return the solution as far as the key."""

    def solution(self) -> Solution:
        conclusion = self.problem.conclusion
        closing = [Section(_("What this means"), conclusion, [])] if conclusion else []
        return [*self.worked(), *closing]

    @property
    def population(self) -> int | None:
        """How many cases the solution counts, or None if it works in probabilities."""
        return None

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


class BayesQuestion(Question):
    """One question about hypotheses and evidence.

    To add a type: name it in `QuestionType`, subclass this, and import it in `__init__`.
    """

    problem: Problem
    type: ClassVar[QuestionType]
    label: ClassVar[str]
    """For the editor's menu, untranslated."""
    usual_wording: ClassVar[str] = ""
    """What the editor suggests asking, untranslated. {seen} and {coming} are clauses."""
    answer_format: AnswerFormat = AnswerFormat.PROBABILITY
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

    def __init_subclass__(cls) -> None:
        if "type" in vars(cls):
            QUESTION_TYPES[cls.type] = cls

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

    # Hints.

    _has_one_ladder = False
    """Whether it keeps the long ladder that every problem had before there was a choice."""

    def with_steps(self, record: Any) -> Self:
        """These steps follow from the approach. The only record, `[]`, asks for the long ladder."""
        return self if record is None else self.with_long_ladder()

    def with_long_ladder(self) -> Self:
        """Return it with every step, counted out of any population that comes out whole."""
        restored = self._afresh()
        restored._has_one_ladder = True
        return restored

    @cached_property
    def approaches(self) -> tuple[Approach, ...]:
        return () if self._has_one_ladder else self.fitting()

    def fitting(self) -> tuple[Approach, ...]:
        """Return the approaches that suit this draw, the best first."""
        return ()

    @abstractmethod
    def all_steps(self) -> HintSteps:
        """Return every step of the working, however small."""

    @cached_property
    def full_steps(self) -> HintSteps:
        return self.all_steps()

    def hint_steps(self) -> HintSteps:
        return self._hint_steps

    @cached_property
    def _hint_steps(self) -> HintSteps:
        return self.full_steps if self._has_one_ladder else shortened(self.full_steps)

    @property
    def population(self) -> int | None:
        return self.full_steps.population

    def formula_lines(self) -> list[Equation]:
        """Return the key worked out by formula, for the types that have one."""
        return []


class Numeric(BayesQuestion):
    """A question that is answered with a number."""

    @property
    @abstractmethod
    def value(self) -> Fraction: ...

    @property
    def key(self) -> str:
        return formatting.exact(self.value)

    @property
    def shown_key(self) -> Equation:
        return ending_in(self.value, self.answer_format)

    def is_guessable(self) -> bool:
        return self._guessable

    @cached_property
    def _guessable(self) -> bool:
        return bool(passing(self.methods(), self.value, self.answer_format, self.results_carrying))

    def exposes(self, mistake: str) -> bool:
        found = [
            method
            for method in self.methods()
            if method.slug == mistake
            and (method.value <= 1 or self.answer_format is AnswerFormat.ODDS)
        ]
        return bool(found) and not passing(
            found, self.value, self.answer_format, self.results_carrying
        )


class ProbabilityQuestion(Numeric):
    """Asks for P(event | given). Its key, grading, steps and solution all follow from `query`."""

    asks_model_value = True
    updates_odds: ClassVar[bool] = False
    """Whether odds times a likelihood ratio can lead to the key."""
    misconceptions: ClassVar[tuple[str, ...]]
    """The commonest first."""

    @abstractmethod
    def readings(self) -> list[tuple[str, Message, str]]:
        """Return the first step's options: an id in `choices.readings`, feedback, and a method."""

    @abstractmethod
    def formula(self) -> tuple[Name, Expression]:
        """Return what is asked for in symbols, and what it equals."""

    @abstractmethod
    def wrong_formulas(self) -> list[tuple[Expression, Message, str]]: ...

    def first_formula(self) -> tuple[Equation, list[tuple[Expression, Message, str]]]:
        """Return the formula that the working starts from, and wrong ones to set beside it."""
        return Equation(self.formula()), self.wrong_formulas()

    def prepare(self, numbers: Substitution) -> None:
        """Work out what the formula needs and the story does not state."""
        numbers.find_likelihood()

    @property
    def value(self) -> Fraction:
        return self.query.value

    def methods(self) -> list[Method]:
        return self._methods

    @cached_property
    def _methods(self) -> list[Method]:
        found = wrong_methods(self.query, self.misconceptions)
        return [*pooled(self.problem, self.query), *found]

    def results_carrying(self, digits: int) -> list[Decimal]:
        return along_table(self.query, digits)

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        return judge(
            text,
            self.value,
            self.answer_format,
            methods=self.methods,
            wording=self.words,
            rounded_early=early_roundings(self.query),
            carried=self.results_carrying,
            is_excused=lambda slug: is_exempt(slug, self.query),
        )

    def unfairness(self) -> Message | None:
        slugs = passing_methods(
            self.query, self.methods(), self.problem.coincides, self.results_carrying
        )
        return would_pass(slugs[0]) if slugs else None

    def fitting(self) -> tuple[Approach, ...]:
        asks_for_odds = self.answer_format is AnswerFormat.ODDS
        if self.problem.given.total:
            divides = self.query.given != ALWAYS and not asks_for_odds
            return (Approach.COUNTS, Approach.FORMULA) if divides else (Approach.COUNTS,)
        drawn = counts_or_tree(StepBuilder(self.problem, self.query, Approach.COUNTS).population)
        odds = [Approach.ODDS] if self.updates_odds and can_update_odds(self.problem) else []
        return (*odds, *drawn) if asks_for_odds else (*drawn, Approach.FORMULA, *odds)

    @property
    def population(self) -> int | None:
        return StepBuilder(self.problem, self.query, self.approach).population

    def all_steps(self) -> HintSteps:
        problem, approach = self.problem, self.approach
        asked, legend = asked_step(problem, self.readings()), symbols.legend(self.query, self.words)
        builder = OddsBuilder(problem, self.query, approach)
        if approach is Approach.ODDS:
            steps = builder.update(asked)
        elif approach is Approach.FORMULA:
            prompt = _(
                # Translators: say where your notation puts the condition.
                "{legend} The sign ∩ means “and”, and | means “given”. Which is right?"
            )
            chosen = formula_step(
                "formula-first", prompt.format(legend=legend), problem, *self.first_formula()
            )
            steps = builder.count(asked, chosen)
        else:
            steps = builder.count(asked)
        if approach is None:
            prompt = _("{legend} Which formula says what you have just done?").format(legend=legend)
            rule, wrong = Equation(self.formula()), self.wrong_formulas()
            builder.add(formula_step("formula", prompt, problem, rule, wrong))
        return replace(steps, grade_answer=self.grade)

    def formula_lines(self) -> list[Equation]:
        counted = self.taking(Approach.COUNTS) if self.problem.given.total else self
        numbers = Substitution(counted.full_steps)
        self.prepare(numbers)
        subject, rule = self.first_formula()[0].sides
        filled = substitute(rule, numbers.numbers)
        return [*numbers.lines, ending_in(self.value, self.answer_format, subject, rule, filled)]

    def worked(self, heading: str = "") -> Solution:
        steps, legend = self.full_steps, symbols.legend(self.query, self.words)
        lines: list[Line] = [("", line) for line in self.formula_lines()]
        if self.approach is Approach.FORMULA:
            working = [*given_section(steps), Section(self.formula_name, legend, lines)]
        elif self.approach is Approach.ODDS and self.answer_format is not AnswerFormat.ODDS:
            working = working_sections(steps)
        else:
            title = _("The same in symbols: {rule}").format(rule=self.formula_name)
            working = [*working_sections(steps), Section(title, legend, lines)]
        return [asked_section(steps, heading), *working]

    @property
    @abstractmethod
    def formula_name(self) -> str: ...


def counts_or_tree(population: int | None) -> tuple[Approach, ...]:
    """Return a tree, and counts if there is a round population, with the easier first."""
    if population is None:
        return (Approach.TREE,)
    both = (Approach.COUNTS, Approach.TREE)
    return both if is_easy_to_count(population) else both[::-1]


@overload
def question_for(problem: Problem) -> BayesQuestion: ...
@overload
def question_for(problem: PartProblem) -> "Part": ...
def question_for(problem: Problem | PartProblem) -> Question:
    """Raises ImpossibleError if the model leaves the question with no answer."""
    if isinstance(problem, PartProblem):
        kind = problem.exercise.parts[problem.position].kind
        if kind not in PART_TYPES:  # Grading a plain record should not wait for the solver to load.
            import_module(f"problems.questions.{kind.replace('-', '_')}_part")
        return PART_TYPES[kind](problem)
    return QUESTION_TYPES[problem.ask.type](problem)
