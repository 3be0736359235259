"""A route through a derivation, and the hint steps and worked solution that it gives."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any, Self

from problems.grading.misconceptions import Method, wrong_values
from problems.grading.verdicts import Grade, judge
from problems.hints.graph import Graph, Measure, few
from problems.hints.outcomes import OutOfReachError, Space, figure
from problems.hints.prompts import Words, step_id, yes_or_no
from problems.hints.rules import Rule
from problems.hints.solution import Line, Section, Solution
from problems.hints.steps import ANSWER, HintSteps, Slip, Stage, Step
from problems.messages import Message, define
from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.model.solving import Model
from problems.notation import formatting, lists
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    Number,
    Operation,
    UnreadableError,
    as_fraction,
    as_text,
    equation,
    evaluate,
    substitute,
)
from problems.notation.parse import AnswerFormat
from problems.notation.statements import format_of, read_term, spell
from problems.notation.terms import Arithmetic, Term, walk

__all__ = ["Fact", "Route", "Words", "step_id"]

_LONGEST_DENOMINATOR = 10**6
_MOST_DIGITS_EXACTLY = 8
_DIGITS_WHEN_ROUNDED = 6
_LONGEST_RUN = 6
_COUNTED = (Rule.OUTCOMES, Rule.ALL_OUTCOMES)
_try_formula = define("step-formula", "That is not it yet. Use {formula}.")


@dataclass(frozen=True, slots=True)
class Fact:
    """One quantity on a route."""

    id: str
    quantity: Term
    rule: Rule
    value: Fraction
    """For yes or no, 1 or 0."""
    formula: Expression
    """In figures from the story and the ids of earlier facts."""
    inputs: tuple[str, ...]
    is_step: bool
    """Otherwise it is copied or worked out within the steps that use it."""
    is_asked: bool
    listing: str = ""
    """The outcomes that were counted, if they are few."""

    @property
    def is_yes_or_no(self) -> bool:
        return format_of(self.quantity) is AnswerFormat.YES_NO


@dataclass(frozen=True)
class Route:
    model: Model = field(compare=False)
    facts: tuple[Fact, ...]
    """Each comes after those that it uses."""
    words: Words

    @cached_property
    def steps(self) -> tuple[Fact, ...]:
        return tuple(fact for fact in self.facts if fact.is_step)

    @cached_property
    def by_id(self) -> dict[str, Fact]:
        return {fact.id: fact for fact in self.facts}

    def expression(self, fact: Fact) -> Expression:
        """Return the fact in terms of earlier steps and of figures."""
        return substitute(fact.formula, {name: self._as_input(name) for name in fact.inputs})

    def _as_input(self, name: str) -> Expression:
        fact = self.by_id[name]
        if fact.is_step:
            return Name(name)
        if fact.rule in (Rule.EARLIER, Rule.CHOOSE):
            return self.written(fact)
        return self.expression(fact)

    # Following a student's own values, and what a step shows.

    @cached_property
    def _graph(self) -> Graph:
        return Graph(Space(self.model))

    def _same(self, first: Term, second: Term) -> bool:
        try:
            return self._graph.read(first) == self._graph.read(second)
        except (ImpossibleError, OutOfReachError):  # One was asked under other givens.
            return False

    def carried(self, values: Mapping[Term, Fraction]) -> Fraction | None:
        """Return the answer that follows from a student's own values, if the route uses any."""
        return self.carried_to(self.facts[-1].quantity, values)

    def carried_to(self, quantity: Term, values: Mapping[Term, Fraction]) -> Fraction | None:
        found: dict[str, Fraction] = {}
        for fact in self.facts:
            is_wanted = self._same(fact.quantity, quantity)
            if not is_wanted or fact.rule is Rule.EARLIER:
                own = [v for term, v in values.items() if self._same(term, fact.quantity)]
                if own and fact.rule not in (Rule.GIVEN, *_COUNTED):
                    found[fact.id] = own[0]
            if fact.id not in found and found.keys() & fact.inputs and not fact.is_yes_or_no:
                inputs = {name: found.get(name, self.by_id[name].value) for name in fact.inputs}
                try:
                    found[fact.id] = evaluate(fact.formula, inputs)
                except UnreadableError:  # The student's own values divide by zero.
                    return None
            if is_wanted:
                return found.get(fact.id)
        return None

    def _meaning(self, term: Term) -> Hashable:
        """The probability, odds and count of an event or its opposite all tell one another."""
        node = self._graph.nodes[self._graph.read(term).text]
        if not isinstance(node, Measure):
            return node
        return frozenset({node.event & node.given, ~node.event & node.given})

    def _shown_in(self, fact: Fact) -> Iterator[Fact]:
        yield fact
        for source in map(self.by_id.__getitem__, fact.inputs):
            yield from [source] if source.is_step else self._shown_in(source)

    def reveals(self, step_id: str | None, quantity: Term) -> bool:
        """Return whether a step's working, or with None the solution, shows the quantity."""
        if step_id is not None and step_id not in self.by_id:
            return False
        shown = self.facts if step_id is None else self._shown_in(self.by_id[step_id])
        try:
            meaning = self._meaning(quantity)
        except (ImpossibleError, OutOfReachError):  # It is asked under other givens.
            return False
        return any(
            self._meaning(fact.quantity) == meaning
            for fact in shown
            if fact.is_asked or fact.rule not in (Rule.GIVEN, Rule.CHANCE)
        )

    # Writing it out.

    @cached_property
    def _in_fractions(self) -> bool:
        """Follow the story: its figures are decimals or percentages, or else we use fractions."""
        terms = (term for statement in self.model.statements for term in walk(statement))
        return all(term.text.lstrip("-−").isdigit() for term in terms if isinstance(term, Number))

    def written(self, fact: Fact) -> Expression:
        """Return the value exactly, or to six digits where that would be too long to read."""
        if _is_long(fact.value):
            digits = formatting.significant(fact.value, _DIGITS_WHEN_ROUNDED)
            return Number(fact.value, f"{digits:f}…")
        is_share = (
            format_of(fact.quantity) is not AnswerFormat.AMOUNT and fact.value.denominator > 1
        )
        return as_fraction(fact.value) if self._in_fractions and is_share else _decimal(fact.value)

    def symbol(self, fact: Fact) -> Expression:
        return Name(self.words.show(fact.quantity))

    def in_symbols(self, fact: Fact) -> Expression:
        def symbol(source: Fact) -> Expression:
            text = self.words.show(source.quantity)
            is_compound = source.rule in (Rule.ARITHMETIC, Rule.RATIO) or " / " in text
            return Name(f"({text})" if is_compound else text)

        symbols = {name: symbol(self.by_id[name]) for name in fact.inputs}
        return _for_working(substitute(fact.formula, symbols))

    def working(self, fact: Fact) -> str | Equation:
        """Return the rule in symbols, then with the numbers, then the value."""
        if fact.is_yes_or_no:
            return self._conclusion(fact)
        if fact.listing:
            return _("There are {count}: {outcomes}.").format(
                count=fact.value, outcomes=fact.listing
            )
        values = {step.id: self.written(step) for step in self.steps}
        sides = [self.symbol(fact)]
        if (fact.inputs and not isinstance(fact.quantity, Arithmetic)) or fact.rule in (
            Rule.CANCELLING,
            Rule.EQUATION,
        ):
            sides.append(self.in_symbols(fact))
        if fact.rule is not Rule.EARLIER:
            filled = substitute(self.expression(fact), values)
            sides.append(filled if fact.rule in (Rule.GIVEN, Rule.CHANCE) else _for_working(filled))
        value = fact.value
        if _is_long(value):
            return equation(*sides, roughly=as_text(self.written(fact)).rstrip("…"))
        if format_of(fact.quantity) is AnswerFormat.ODDS:
            return equation(
                *sides, Operation(":", *map(as_fraction, map(Fraction, value.as_integer_ratio())))
            )
        sides.append(self.written(fact))
        if formatting.terminates(value):
            return equation(*sides, *([_decimal(value)] if fact.is_asked else []))
        return equation(*sides, roughly=formatting.decimal(value) if fact.is_asked else "")

    def _conclusion(self, fact: Fact) -> str:
        figures = lists.with_semicolons(
            str(equation(self.symbol(source), self.written(source)))
            for source in map(self.by_id.__getitem__, fact.inputs)
        )
        sentences = {
            (Rule.TEST_INDEPENDENT, 1): _("{figures}. These agree, so they are independent."),
            (Rule.TEST_INDEPENDENT, 0): _("{figures}. These differ, so they are not independent."),
            (Rule.TEST_EXCLUSIVE, 1): _(
                "{figures}. They never happen together, so they are mutually exclusive."
            ),
            (Rule.TEST_EXCLUSIVE, 0): _(
                "{figures}. They can happen together, so they are not mutually exclusive."
            ),
            (Rule.COMPARE, 1): _("{figures}. So the answer is yes."),
            (Rule.COMPARE, 0): _("{figures}. So the answer is no."),
        }
        return sentences[fact.rule, int(fact.value)].format(figures=figures)

    def _step(self, fact: Fact) -> Step:
        prompt, label = self.words.prompt(fact.quantity, fact.rule), fact.rule.heading
        if fact.is_yes_or_no:
            choices = yes_or_no(bool(fact.value))
            return Step(fact.id, Stage.DECIDE, AnswerFormat.CHOICE, prompt, label, choices=choices)
        answer_format = format_of(fact.quantity)
        if answer_format is AnswerFormat.COUNT and fact.value.denominator != 1:
            answer_format = AnswerFormat.AMOUNT
        stage = Stage.COUNTS if answer_format is AnswerFormat.COUNT else Stage.WORKING
        return Step(fact.id, stage, answer_format, prompt, label, self.expression(fact))

    def hint_steps(
        self,
        grade_answer: Callable[[str], Grade] | None = None,
        is_secret: Callable[[Fraction], bool] = lambda value: False,
    ) -> HintSteps:
        """A step names no mistake whose value is secret, as another part's key is."""
        last = self.facts[-1]
        reading = self.words.reading(last.quantity) if last.id == ANSWER else None
        steps = [*([reading] if reading else []), *map(self._step, self.steps)]
        values = {fact.id: fact.value for fact in self.steps if not fact.is_yes_or_no}
        by_id = {step.id: step for step in steps}
        return _RouteSteps(
            None, by_id, values, None, [], [], None, grade_answer, route=self, is_secret=is_secret
        )

    def solution(self) -> Solution:
        def copied(*rules: Rule) -> list[Line]:
            facts = (fact for fact in self.facts if fact.rule in rules and not fact.is_step)
            return [("", self.working(fact)) for fact in facts]

        sections = (
            Section(str(Stage.GIVEN), "", copied(Rule.GIVEN, Rule.CHANCE)),
            Section(Rule.EARLIER.heading, "", copied(Rule.EARLIER)),
            Section(_("The working"), "", [line for f in self.steps for line in self._lines(f)]),
        )
        return [section for section in sections if section.lines]

    def _lines(self, step: Fact) -> Iterator[Line]:
        if step.rule is Rule.DRAW and (counted := self._counted(step)):
            yield Rule.OUTCOMES.heading, counted
        yield step.rule.heading, self.working(step)

    def _counted(self, draw: Fact) -> str:
        """List the numbers that a single draw counts, where they are equally likely."""
        graph, space = self._graph, self._graph.space
        match draw.formula, graph.nodes[graph.read(draw.quantity).text]:
            case Operation("/", Number(fit), Number(every)), Measure(event=event, given=given):
                event = space.assuming(event, given)
            case _:
                return ""
        name, *others = space.variables_of(event) or ("", "")
        if others or len(space.cases[name]) != every:
            return ""
        found = sorted(o for o in space.outcomes(event, name) if isinstance(o, int))
        runs = groupby(enumerate(found), key=lambda pair: pair[1] - pair[0])
        listed = few(_run([n for _index, n in run]) for _offset, run in runs)
        if not (listed and 1 < len(found) == fit):
            return ""
        return _("Of the {total} equally likely outcomes, these {count} fit: {outcomes}.").format(
            total=every, count=fit, outcomes=lists.of_figures(listed)
        )

    # Storing it, so that better hints never alter work that has begun.

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {
                "id": fact.id,
                "quantity": spell(fact.quantity),
                "rule": fact.rule.value,
                "value": formatting.exact(fact.value),
                "formula": _packed(fact.formula),
                "inputs": list(fact.inputs),
                "is_step": fact.is_step,
                "is_asked": fact.is_asked,
                "listing": fact.listing,
            }
            for fact in self.facts
        ]

    @classmethod
    def from_json(cls, model: Model, data: Any, words: Words | None = None) -> Self:
        facts = (
            Fact(
                each["id"],
                read_term(each["quantity"]),
                Rule(each["rule"]),
                Fraction(each["value"]),
                _unpacked(each["formula"]),
                tuple(each["inputs"]),
                each["is_step"],
                each["is_asked"],
                each["listing"],
            )
            for each in data
        )
        return cls(model, tuple(facts), words or Words())


@dataclass(frozen=True, kw_only=True)
class _RouteSteps(HintSteps):
    route: Route
    is_secret: Callable[[Fraction], bool]

    def working(self, step: Step) -> str | Equation:
        fact = self.route.by_id.get(step.id)
        return self.route.working(fact) if fact else step.right_choice.content

    def grade(self, step: Step, text: str, slipped: Mapping[str, Slip]) -> Grade:
        if step.id == ANSWER and step.choices and self.grade_answer:
            return self.grade_answer(text)
        return super().grade(step, text, slipped)

    def _judge(self, step: Step, text: str) -> Grade:
        fact, route = self.route.by_id[step.id], self.route

        def methods() -> list[Method]:
            if fact.rule in _COUNTED:
                return []
            found = wrong_values(route.model, fact.quantity, route.words.labels)
            return [method for method in found if not self.is_secret(method.value)]

        return judge(text, fact.value, step.answer_format, methods=methods)

    def _nudge(self, step: Step) -> Message:
        fact = self.route.by_id[step.id]
        if not fact.inputs:
            return super()._nudge(step)
        return _try_formula(formula=as_text(self.route.in_symbols(fact)))


def _run(numbers: list[int]) -> str:
    shown = numbers if len(numbers) <= _LONGEST_RUN else [*numbers[:2], "…", numbers[-1]]
    return lists.of_figures(map(str, shown))


def _is_long(value: Fraction) -> bool:
    is_short = formatting.significant(value, _MOST_DIGITS_EXACTLY) == value
    return value.denominator > _LONGEST_DENOMINATOR and not is_short


def _decimal(value: Fraction) -> Expression:
    return figure(value) if formatting.terminates(value) else as_fraction(value)


def _for_working(expression: Expression) -> Expression:
    """Write percentages as decimals, and negative numbers in brackets."""
    if isinstance(expression, Operation):
        left, right = map(_for_working, (expression.left, expression.right))
        if expression.sign == "−" and as_text(left) == "0" and isinstance(right, Number):
            return Number(-right.value, f"(−{right.text})")
        return Operation(expression.sign, left, right)
    if isinstance(expression, Number) and expression.text.endswith(("%", "‰")):
        return _decimal(expression.value)
    if isinstance(expression, Number) and expression.value < 0:
        return Number(expression.value, f"(−{expression.text.lstrip('-−')})")
    return expression


def _packed(expression: Expression) -> Any:
    if isinstance(expression, Operation):
        return [expression.sign, _packed(expression.left), _packed(expression.right)]
    if isinstance(expression, Number):
        return [formatting.exact(expression.value), expression.text]
    return expression.text


def _unpacked(data: Any) -> Expression:
    if isinstance(data, str):
        return Name(data)
    if len(data) == 2:
        return Number(Fraction(data[0]), data[1])
    return Operation(data[0], _unpacked(data[1]), _unpacked(data[2]))
