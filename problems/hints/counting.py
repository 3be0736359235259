"""Derive the hint steps from the model, starting from the figures that the story gives."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

from problems.grading import slips
from problems.grading.methods import Method
from problems.hints import choices
from problems.hints.steps import ANSWER, HintSteps, Stage, Step
from problems.model import Kind, times
from problems.model.phrases import Event
from problems.notation.expressions import (
    ONE,
    Expression,
    Name,
    Number,
    Operation,
    evaluate,
    minus,
    number,
    over,
    product,
    total,
)
from problems.notation.formatting import sentence
from problems.notation.parse import AnswerFormat, read_formula
from problems.problem import Problem

MAX_POPULATION = 1_000_000
_MIN_POPULATION = 100
_MOST_GROUPS_ASKED = 3


def counting_steps(problem: Problem) -> HintSteps:
    return StepBuilder(problem).build()


def whole_population(shares: Iterable[Fraction]) -> int | None:
    """Return a round number of cases of which every share is whole, if there is a small one."""
    needed = lcm(*(share.denominator for share in shares))
    for power in range(2, 7):
        if 10**power % needed == 0:
            return int(10**power)
    while needed < _MIN_POPULATION:
        needed *= 10
    return needed if needed <= MAX_POPULATION else None


def _figure(text: str) -> Expression:
    return _fractions_kept(read_formula(text))


def _fractions_kept(tree: Expression) -> Expression:
    """Read from the left, 1/2 × 1/3 is (1/2 × 1)/3. It is meant, and shown, as two fractions."""
    if not isinstance(tree, Operation):
        return tree
    left, right = _fractions_kept(tree.left), _fractions_kept(tree.right)
    if (
        tree.sign == "/"
        and isinstance(left, Operation)
        and left.sign == "×"
        and _divides(left.left)
    ):
        return product(left.left, over(left.right, right))
    return Operation(tree.sign, left, right)


def _divides(tree: Expression) -> bool:
    return isinstance(tree, Operation) and (
        tree.sign == "/" or _divides(tree.left) or _divides(tree.right)
    )


class StepBuilder:
    """Each public method adds a step and returns its name, for use in later steps."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.given, self.words = problem, problem.given, problem.wording
        self.model = model = problem.model
        self.kind, self.of = model.question.kind, model.question.of
        self.steps: dict[str, Step] = {}
        self.values: dict[str, Fraction] = {}

        everyone = range(len(model.priors))
        stated = [index for index in everyone if self.given.observations[0][index]]
        shortcut = self.kind is Kind.JOINT or (self.given.evidence and not model.question.next)
        # The hypotheses whose cases with the evidence are worked out from the story's figures.
        self.direct = [self.of] if shortcut and self.of in stated else stated
        self.direct.sort(key=lambda index: index != self.of)
        self.unstated = next((index for index in everyone if index not in stated), None)
        self.needs_remainder = self.unstated == self.of or bool(
            self.unstated is not None and model.question.next
        )
        uses_overall = self.kind is not Kind.JOINT or self.needs_remainder
        self.overall_figure = self.given.evidence if uses_overall else None

        self.population = self.choose_population()
        self.scale = self.population or 1
        self.everyone = number(self.scale)
        self.stage = Stage.COUNTS if self.population else Stage.PATHS
        self.answer_format = AnswerFormat.COUNT if self.population else AnswerFormat.PROBABILITY

    def choose_population(self) -> int | None:
        if self.given.total:
            return int(evaluate(_figure(self.given.total), {}))
        model = self.model
        shares = [*model.priors, *(model.joints[index] for index in self.direct)]
        if self.overall_figure:
            shares.append(model.evidence)
        if model.question.next:
            shares += times(model.joints, model.question.next)
        return whole_population(shares)

    def build(self) -> HintSteps:
        self.add(choices.asked_step(self.problem))
        from_story = self._from_counts if self.given.total else self._from_rates
        groups, joints, overall = from_story()
        if overall is not None and self.unstated is not None and len(joints) == len(groups) - 1:
            rest = minus(overall, *joints.values())
            joints[self.unstated] = (
                self.joint(self.unstated, rest) if self.needs_remainder else rest
            )
        if overall is None and len(joints) == len(groups):
            overall = total(joints.values())
            if self.kind is not Kind.ODDS:
                overall = self._overall(overall)
        self._finish(joints, overall)
        self.add(choices.formula_step(self.problem))
        cells = [joints.get(index) for index in range(len(groups))]
        return HintSteps(
            self.problem, self.steps, self.values, self.population, groups, cells, overall
        )

    def add(self, step: Step) -> Name:
        self.steps[step.id] = step
        if step.expression is not None:
            self.values[step.id] = evaluate(step.expression, self.values)
        return Name(step.id)

    # What the story gives.

    def stated_priors(self, whole: Expression) -> list[Expression]:
        figures = [_figure(text) if text else None for text in self.given.priors]
        return [figure or minus(whole, *filter(None, figures)) for figure in figures]

    def _stated_likelihood(self, index: int) -> Expression:
        column = [_figure(text) for row in self.given.observations if (text := row[index])]
        runs = {figure: column.count(figure) for figure in column}
        return product(*(f if n == 1 else Operation("^", f, number(n)) for f, n in runs.items()))

    def _from_counts(self) -> tuple[list[Expression], dict[int, Expression], Expression | None]:
        self.stage = Stage.GIVEN
        joints = {index: self.joint(index, self._stated_likelihood(index)) for index in self.direct}
        overall = None
        if self.overall_figure:
            overall = self._overall(_figure(self.overall_figure))
        self.stage = Stage.COUNTS
        return self.stated_priors(self.everyone), joints, overall

    def _from_rates(self) -> tuple[list[Expression], dict[int, Expression], Expression | None]:
        lead, priors = self.direct[0], self.stated_priors(ONE)
        priors[lead] = self.prior(lead, priors[lead])
        likelihoods = {index: self._likelihood_unless_plain(index) for index in self.direct}
        rate = None
        if self.overall_figure:
            rate = self._overall_rate(_figure(self.overall_figure))
        groups = self.groups(priors) if self.population else priors
        joints = {i: self.joint(i, product(groups[i], likelihoods[i])) for i in self.direct}
        if rate is not None and self.population:
            return groups, joints, self._overall(product(self.everyone, rate))
        return groups, joints, rate

    def rate(
        self, id: str, prompt: str, label: str, figure: Expression, wrong: list[Method]
    ) -> Name:
        if isinstance(figure, Operation) and figure.sign == "−" and figure.left == ONE:
            prompt += " The story gives the opposite, so work it out from that."
        return self.add(
            Step(id, Stage.GIVEN, AnswerFormat.PROBABILITY, prompt, label, figure, tuple(wrong))
        )

    def prior(self, index: int, figure: Expression) -> Name:
        clause = self.words.hypotheses[index].clause
        seen = self.words.evidence.clause
        prompt = f"Leave aside whether {seen}. What is the probability that {clause}?"
        label = f"The prior probability that {clause}"
        return self.rate("prior", prompt, label, figure, slips.for_prior(self.model, index))

    def likelihood(self, index: int) -> Name:
        h, e = self.words.hypotheses[index].clause, self.words.evidence.clause
        in_turn = self.model.alone and index == self.direct[0]
        figure = self._draws_in_turn(index) if in_turn else self._stated_likelihood(index)
        return self.rate(
            f"likelihood-{index}",
            f"Suppose that {h}. What is then the probability that {e}?",
            f"The probability that {e}, if {h}",
            figure,
            slips.for_likelihood(self.model, index),
        )

    def _draws_in_turn(self, index: int) -> Expression:
        """Without replacement, each draw is a step of its own for the first hypothesis."""
        h, draws = self.words.hypotheses[index].clause, []
        for turn, row in enumerate(self.given.observations):
            label = "".join(self.words.observations[turn : turn + 1]).lower()
            draw = f"draw {turn + 1} ({label})" if label else f"draw {turn + 1}"
            earlier = ", given the draws before it" if turn else ""
            wrong = [Method("with-replacement", self.model.alone[turn][index], index)]
            prompt = f"Suppose that {h}. What is the probability of {draw}{earlier}?"
            figure = _figure(row[index] or "")
            draws.append(
                self.rate(f"draw-{turn}", prompt, f"The chance of {draw}, if {h}", figure, wrong)
            )
        return product(*draws)

    def _likelihood_unless_plain(self, index: int) -> Expression:
        """Among many hypotheses, copying out every figure would be a chore."""
        figure = self._stated_likelihood(index)
        plain = isinstance(figure, Number) and len(self.direct) > 2 and index != self.direct[0]
        return figure if plain else self.likelihood(index)

    def _overall_rate(self, figure: Expression) -> Name:
        clause = self.words.evidence.clause
        prompt = f"Over all {self.words.cases}, what is the probability that {clause}?"
        label = f"The overall probability that {clause}"
        return self.rate("overall", prompt, label, figure, slips.for_overall_rate(self.model))

    # Counts, or probabilities where whole counts would be too large.

    def _amount(
        self,
        id: str,
        events: list[Event],
        count_prompt: str,
        amount: Expression,
        wrong: list[Method],
    ) -> Name:
        if self.population:
            prompt, label = count_prompt, sentence(self.words.those(*events))
        else:
            chance = f"probability that {' and also '.join(event.clause for event in events)}"
            prompt, label = f"Seen from the start, what is the {chance}?", f"The {chance}"
        return self.add(
            Step(id, self.stage, self.answer_format, prompt, label, amount, tuple(wrong))
        )

    def groups(self, priors: list[Expression]) -> list[Expression]:
        lead, cases = self.direct[0], f"{self.population:,} {self.words.cases}"
        groups = [product(self.everyone, prior) for prior in priors]
        for index in sorted(range(len(priors)), key=lambda index: index != lead):
            event = self.words.hypotheses[index]
            if index != lead and self.model.priors[index] == self.model.priors[lead]:
                groups[index] = groups[lead]
            elif index != lead and len(priors) == 2:
                groups[index] = minus(self.everyone, groups[lead])
            elif index == lead or (index in self.direct and len(priors) <= _MOST_GROUPS_ASKED):
                opening = (
                    f"Picture {cases}. On average, how many"
                    if index == lead
                    else f"How many of the {cases}"
                )
                wrong = slips.for_group(self.model, index, self.scale)
                prompt = f"{opening} {event.plural}?"
                groups[index] = self._amount(
                    f"group-{index}", [event], prompt, groups[index], wrong
                )
        return groups

    def joint(self, index: int, amount: Expression) -> Expression:
        if self.kind is Kind.JOINT and index == self.of and not self.population:
            return self._answer(self.problem.question, amount)
        event, evidence = self.words.hypotheses[index], self.words.evidence
        prompt = f"Of the {self.words.those(event)}, how many {evidence.plural}?"
        wrong = slips.for_joint(self.model, index, self.scale)
        return self._amount(f"joint-{index}", [event, evidence], prompt, amount, wrong)

    def _overall(self, amount: Expression) -> Expression:
        if self.kind is Kind.EVIDENCE and not self.population:
            return self._answer(self.problem.question, amount)
        evidence = self.words.evidence
        prompt = f"In all, how many of the {self.scale:,} {self.words.cases} {evidence.plural}?"
        wrong = slips.for_sum(dict(enumerate(self.scale * joint for joint in self.model.joints)))
        return self._amount("total", [evidence], prompt, amount, wrong)

    def _predicted(self, joints: dict[int, Expression]) -> Expression:
        evidence, coming = self.words.evidence, self.words.next
        parts = {}
        for index, text in enumerate(self.given.next):
            event = self.words.hypotheses[index]
            parts[index] = self._amount(
                f"next-{index}",
                [event, evidence, coming],
                f"Of the {self.words.those(event, evidence)}, how many {coming.plural}?",
                product(joints[index], _figure(text)),
                slips.for_next(self.model, index, self.scale),
            )
        return self._amount(
            "next-total",
            [evidence, coming],
            f"In all, how many of the {self.words.those(evidence)} {coming.plural}?",
            total(parts.values()),
            slips.for_sum({index: self.values[part.text] for index, part in parts.items()}),
        )

    # The ratio.

    def _answer(self, prompt: str, expression: Expression) -> Name:
        answer_format = self.model.question.answer_format
        return self.add(Step(ANSWER, Stage.RATIO, answer_format, prompt, "The answer", expression))

    def _finish(self, joints: dict[int, Expression], overall: Expression | None) -> None:
        if ANSWER in self.steps:
            return
        words, of = self.words, self.of
        subject, evidence = words.hypotheses[of], words.evidence
        everyone = f"all {self.scale:,} {words.cases}"
        if self.kind is Kind.JOINT:
            prompt = f"What fraction of {everyone} {subject.plural} and {evidence.plural}?"
            self._answer(prompt, over(joints[of], self.everyone))
            return
        assert overall is not None
        among = f"Keep only the {words.those(evidence)}."
        if self.kind is Kind.EVIDENCE:
            self._answer(f"What fraction of {everyone} is that?", over(overall, self.everyone))
        elif self.kind is Kind.POSTERIOR:
            self._answer(
                f"{among} What fraction of them {subject.plural}?", over(joints[of], overall)
            )
        elif self.kind is Kind.PREDICTIVE:
            prompt = f"{among} What fraction of them {words.next.plural}?"
            self._answer(prompt, over(self._predicted(joints), overall))
        else:
            others = [joint for index, joint in joints.items() if index != of]
            against = minus(overall, joints[of]) if self.given.evidence else total(others)
            prompt = (
                f"{among} What is the ratio of those {words.pronoun} {subject.plural} to the rest?"
            )
            self._answer(prompt, Operation(":", joints[of], against))
