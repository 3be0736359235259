"""One step towards an answer, and the grading of an answer to it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from problems.grading.misconceptions import Method
from problems.grading.verdicts import CORRECT, Grade, Verdict, fits, is_unexplained, judge
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.notation import formatting
from problems.notation.expressions import (
    Equation,
    Expression,
    Number,
    Operation,
    UnreadableError,
    as_decimal,
    as_fraction,
    equation,
    evaluate,
    names,
    number,
    over,
    product,
    substitute,
)
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat, read_answer, read_formula
from problems.problem import Problem

FIRST_STEP = "asked"
ANSWER = "answer"
"""The id of the step whose value is the key. Answering it is answering the problem."""

_follows_slip = define(
    "follows-slip",
    "Your method is right: that follows from your earlier working. "
    "The slip is in step {step}. Mend that one, then come back.",
)
_follows_rounding = define(
    "follows-rounding",
    "Your method is right: that follows from your earlier working. "
    "It is off because step {step} was rounded. Use the exact value shown there.",
)
_IN_THE_STORY = define(
    "step-from-story", "Everything this step needs is in the story. Read it once more."
)()
_from_step = define("step-from-step", "Start from the answer to step {step}.")
_from_steps = define(
    "step-from-steps", "This step combines the answers to steps {others} and {last}."
)
_because = define("step-reason", "That is not it yet. {reason}")
_right_probability = define(
    "step-right-probability",
    "That is the right probability. Out of {population} {cases}, it makes {count}.",
)
_NOT_AN_OPTION = define("not-an-option", "Choose one of the options.")()


def follows_earlier_step(feedback: Message) -> bool:
    """Return whether the answer was right, given the student's own value at an earlier step."""
    return feedback.code in ("follows-slip", "follows-rounding")


class Slip(NamedTuple):
    """A student's inexact value at an earlier step."""

    value: Fraction
    accepted: bool = False
    """Whether it was marked correct, being only rounded."""


class Approach(StrEnum):
    """A way of working that a student or a teacher can choose. The values are stored."""

    COUNTS = "counts"
    TREE = "tree"
    FORMULA = "formula"
    ODDS = "odds"

    @property
    def label(self) -> str:
        return {
            Approach.COUNTS: _("Counting"),
            Approach.TREE: _("Tree"),
            Approach.FORMULA: _("Formula"),
            Approach.ODDS: _("Odds"),
        }[self]


class Stage(Enum):
    ASKED = gettext_noop("What is asked")
    GIVEN = gettext_noop("What is given")
    COUNTS = gettext_noop("Count the cases")
    PATHS = gettext_noop("Follow each path")
    RATIO = gettext_noop("Take the ratio")
    FORMULA = gettext_noop("The formula")
    UPDATE = gettext_noop("Update the odds")
    ODDS = gettext_noop("Work back through the odds")
    READ = gettext_noop("Read the sentence")
    CHECK = gettext_noop("Check each line")
    WORKING = gettext_noop("Work it out")
    DECIDE = gettext_noop("Decide")

    def __str__(self) -> str:
        return _(self.value)


class Need(Enum):
    """How much a step is needed. `shortening` drops the least needed first."""

    COPIED = auto()
    """It only copies a figure from the story."""
    SMALL = auto()
    REPEATED = auto()
    """The same calculation has been done for two hypotheses already."""
    PIECE = auto()
    """It breaks down a hard step."""
    ESSENTIAL = auto()


@dataclass(frozen=True, slots=True)
class Choice:
    id: str
    """Stored in place of the words. It says what the choice is, never whether it is right."""
    content: str | Equation
    feedback: Message = CORRECT
    method: str = ""
    """The misconception behind a wrong choice, if it has one."""

    @property
    def is_right(self) -> bool:
        return self.feedback == CORRECT

    def __str__(self) -> str:
        return str(self.content)


@dataclass(frozen=True, slots=True)
class Step:
    """A small question. Its prompt never holds the value of another step."""

    id: str
    stage: Stage
    answer_format: AnswerFormat
    prompt: str
    label: str
    """Heads the step's line in the worked solution."""
    expression: Expression | None = None
    """In terms of the story's figures and of earlier steps."""
    methods: tuple[Method, ...] = ()
    """The wrong values that this step invites."""
    choices: tuple[Choice, ...] = ()
    reason: str = ""
    """Why the figure is what it is. It may state it, so it waits for a try."""
    need: Need = Need.ESSENTIAL
    about: str = ""
    """The label of the hypothesis that it is for."""
    shown: Expression | None = None
    """The working in figures, where that is plainer than `expression` filled in."""

    @property
    def right_choice(self) -> Choice:
        return next(choice for choice in self.choices if choice.is_right)


@dataclass(frozen=True)
class HintSteps:
    counted: Problem | None
    """The table of hypotheses behind the steps. A route through a derivation has none."""
    steps: dict[str, Step]
    values: dict[str, Fraction]
    population: int | None
    """None where the steps use probabilities."""
    groups: list[Expression]
    joints: list[Expression | None]
    total: Expression | None
    """With `groups` and `joints`, the diagrams' cells. None marks one that is not needed, and
    steps that count nothing have no groups."""
    grade_answer: Callable[[str], Grade] | None = None
    """The question's own grading, for the step whose value is the key."""
    likelihoods: tuple[Expression | None, ...] = ()
    """For the branches of a probability tree."""

    @property
    def problem(self) -> Problem:
        assert self.counted is not None
        return self.counted

    @cached_property
    def _figures(self) -> list[str]:
        given = self.problem.given
        figures = (
            *given.priors,
            *given.next,
            *(text for row in given.observations for text in row),
        )
        return list(filter(None, figures))

    @cached_property
    def _as_in_the_story(self) -> dict[Fraction, Expression]:
        """A reader looks for 68/100 or 0.05, and would not know them as 17/25 or 1/20."""
        found = {pair for text in self._figures for pair in _spellings(text)}
        ways = Counter(value for value, _spelling in found)
        return {value: spelling for value, spelling in found if ways[value] == 1}

    @cached_property
    def in_fractions(self) -> bool:
        given, texts = self.problem.given, self._figures
        if given.total is not None or not any("%" in text or "." in text for text in texts):
            return True
        return not all(formatting.terminates(evaluate(read_formula(text), {})) for text in texts)

    def written(self, value: Fraction) -> Expression:
        """Return the exact value in the notation of the story: a fraction or a decimal."""
        if not self.in_fractions:
            return as_decimal(value)
        return self._as_in_the_story.get(value) or as_fraction(value)

    def working(self, step: Step) -> str | Equation:
        """Return the step's answer, and how it comes about."""
        if step.expression is None:
            return step.right_choice.content
        earlier = {name: self.written(self.values[name]) for name in names(step.expression)}
        filled = step.shown or substitute(step.expression, earlier)
        if step.stage is not Stage.GIVEN or _multiplies(filled):
            filled = _without_percentages(filled)
        if step.id == ANSWER:
            return ending_in(self.values[ANSWER], step.answer_format, filled)
        value = self.values[step.id]
        if step.answer_format is AnswerFormat.ODDS:
            sides = (Number(Fraction(n), str(n)) for n in value.as_integer_ratio())
            return equation(filled, Operation(":", *sides))  # 1:9,999 could not be typed back.
        is_awkward = not (self.in_fractions or formatting.terminates(value))
        roughly = formatting.decimal(value) if is_awkward else ""
        return equation(filled, self.written(value), roughly=roughly)

    def grade(self, step: Step, text: str, slipped: Mapping[str, Slip]) -> Grade:
        """Grade an answer. `slipped` holds the student's inexact values at earlier steps."""
        if step.choices:
            return grade_choice(step.choices, text)
        if step.id == ANSWER and self.grade_answer:
            result = self.grade_answer(text)
        else:
            result = self._judge(step, text)
        if result.verdict in (Verdict.CLOSE, Verdict.INCORRECT):
            result = self._blame(step, text, slipped, result)
        if is_unexplained(result.feedback) and step.id != ANSWER:
            return result._replace(feedback=self._nudge(step))
        return result

    def _judge(self, step: Step, text: str) -> Grade:
        value, words = self.values[step.id], self.problem.wording
        result = judge(text, value, step.answer_format, methods=lambda: step.methods, wording=words)
        if self.population and result.verdict is not Verdict.CORRECT and (result.value or 0) < 1:
            share = judge(text, value / self.population, AnswerFormat.PROBABILITY)
            if step.answer_format is AnswerFormat.COUNT and share.verdict is Verdict.CORRECT:
                said = _right_probability(
                    population=formatting.whole(self.population),
                    cases=words.cases,
                    count=formatting.plain(value),
                )
                return Grade(Verdict.CORRECT, value, said)
        return result

    def step_for(self, probability: Fraction) -> str | None:
        """Return the id of the first step that works this out, as it stands or as a count."""
        for id, step in self.steps.items():
            scale = self.population if step.answer_format is AnswerFormat.COUNT else None
            if self.values.get(id) == probability * (scale or 1):
                return id
        return None

    def _position(self, step_id: str) -> int:
        return list(self.steps).index(step_id) + 1

    def _nudge(self, step: Step) -> Message:
        """Say where the step's ingredients are, for an answer that matches no misconception."""
        if step.reason:
            return _because(reason=step.reason)
        *others, last = sorted({self._position(name) for name in self._inputs(step.id)}) or [0]
        if not last:
            return _IN_THE_STORY
        if not others:
            return _from_step(step=last)
        return _from_steps(others=", ".join(map(str, others)), last=last)

    def _blame(self, step: Step, text: str, slipped: Mapping[str, Slip], result: Grade) -> Grade:
        """Point at an earlier step if this answer is right given the student's value there."""
        culprits = self.sources(step.id) & slipped.keys()
        try:
            follows = culprits and fits(
                read_answer(text, step.answer_format),
                self._carried(step.id, slipped),
                step.answer_format,
            )
        except UnreadableError:  # the student's own values divide by zero
            return result
        if not follows:
            return result
        culprit = min(culprits, key=lambda name: (slipped[name].accepted, self._position(name)))
        follows_from = _follows_rounding if slipped[culprit].accepted else _follows_slip
        return result._replace(feedback=follows_from(step=self._position(culprit)), methods=())

    def _inputs(self, step_id: str) -> list[str]:
        expression = self.steps[step_id].expression
        return [] if expression is None else list(names(expression))

    def sources(self, step_id: str) -> set[str]:
        """Return the steps that this one builds on, directly or not."""
        inputs = self._inputs(step_id)
        return set(inputs).union(*map(self.sources, inputs))

    def _carried(self, step_id: str, slipped: Mapping[str, Slip]) -> Fraction:
        expression = self.steps[step_id].expression
        assert expression is not None
        values = {
            name: slipped[name].value if name in slipped else self._carried(name, slipped)
            for name in names(expression)
        }
        return evaluate(expression, values)


def multiplied(factors: list[Expression]) -> Expression:
    """Return the product, with a factor that repeats as a power."""
    runs = {factor: factors.count(factor) for factor in factors}
    return product(*(f if n == 1 else Operation("^", f, number(n)) for f, n in runs.items()))


def _spellings(text: str) -> Iterator[tuple[Fraction, Expression]]:
    """Yield a figure of the story and its opposite, each in the figure's own notation."""
    figure = read_formula(text)
    value = evaluate(figure, {})
    if not 0 < value < 1:
        return
    if "%" in text or "." in text:
        yield from ((each, as_decimal(each)) for each in (value, 1 - value))
    elif isinstance(figure, Operation) and figure.sign == "/":
        whole = evaluate(figure.right, {})
        if whole.denominator == (whole * value).denominator == 1:
            for each in (value, 1 - value):
                yield each, over(*(Number(n, str(n)) for n in (whole * each, whole)))


def _multiplies(expression: Expression) -> bool:
    return isinstance(expression, Operation) and expression.sign in "×^"


def _without_percentages(expression: Expression) -> Expression:
    """Decimals are what a student multiplies, and what a calculator takes."""
    match expression:
        case Operation(sign, left, right):
            return Operation(sign, _without_percentages(left), _without_percentages(right))
        case Number(value, text) if text.endswith("%"):
            return as_decimal(value)
    return expression


def choice_named(choices: tuple[Choice, ...], text: str) -> Choice | None:
    """Return the choice with this id or these words."""
    typed = text.strip().casefold()
    for choice in sorted(choices, key=lambda choice: choice.id != text):
        if typed and typed in (str(choice).casefold(), choice.id.casefold()):
            return choice
    return None


def grade_choice(choices: tuple[Choice, ...], text: str) -> Grade:
    choice = choice_named(choices, text)
    if choice is None:
        return Grade(Verdict.UNREADABLE, None, _NOT_AN_OPTION)
    verdict = Verdict.CORRECT if choice.is_right else Verdict.INCORRECT
    return Grade(verdict, None, choice.feedback, (choice.method,) if choice.method else ())
