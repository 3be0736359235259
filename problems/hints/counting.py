"""Derive the hint steps from the model, starting from the figures that the story gives."""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from math import lcm

from problems.grading.misconceptions import Method, step_methods
from problems.hints.steps import ANSWER, HintSteps, Stage, Step
from problems.messages import gettext as _
from problems.model.events import ALWAYS
from problems.model.table import EVIDENCE, NEXT, Query, add, hypothesis, times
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
from problems.problem import Phrase, Problem

MAX_POPULATION = 1_000_000
_MIN_POPULATION = 100
_MOST_GROUPS_ASKED = 3


_MISREAD = ("complement", "wrong-figure")
_MISCOMBINED = (
    "with-replacement",
    "last-observation-only",
    "first-observation-only",
    "added-not-multiplied",
)
_MISREAD_LIKELIHOOD = (
    "swapped-error-rate",
    "joint-for-likelihood",
    "part-over-part",
    "wrong-figure",
)
_MISCOUNTED = ("whole-group", "swapped-error-rate", "wrong-group", "wrong-rate")


def _left_out(parts: list[Fraction]) -> list[Method]:
    whole = add(parts)
    return [Method("hypothesis-left-out", whole - part, index) for index, part in enumerate(parts)]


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

    def __init__(self, problem: Problem, query: Query) -> None:
        self.problem, self.given, self.words = problem, problem.given, problem.wording
        self.model = model = problem.model
        self.query, self.of = query, problem.ask.of
        self.cell = hypothesis(self.of) & EVIDENCE
        self.asks_for_cell = query.event == self.cell
        self.steps: dict[str, Step] = {}
        self.values: dict[str, Fraction] = {}

        everyone = range(len(model.priors))
        stated = [index for index in everyone if self.given.observations[0][index]]
        shortcut = self.asks_for_cell or (self.given.evidence and not model.next)
        # The hypotheses whose cases with the evidence are worked out from the story's figures.
        self.direct = [self.of] if shortcut and self.of in stated else stated
        self.direct.sort(key=lambda index: index != self.of)
        self.unstated = next((index for index in everyone if index not in stated), None)
        self.needs_remainder = self.unstated == self.of or bool(
            self.unstated is not None and model.next
        )
        uses_overall = not self.asks_for_cell or self.needs_remainder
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
        if model.next:
            shares += times(model.joints, model.next)
        return whole_population(shares)

    def count(self, first: Step, ratio_prompt: str, last: Step) -> HintSteps:
        """Return the steps from the story's figures to the key, between these two."""
        self.add(first)
        from_story = self._from_counts if self.given.total else self._from_rates
        groups, joints, overall = from_story()
        if overall is not None and self.unstated is not None and len(joints) == len(groups) - 1:
            rest = minus(overall, *joints.values())
            joints[self.unstated] = (
                self.joint(self.unstated, rest) if self.needs_remainder else rest
            )
        if overall is None and len(joints) == len(groups):
            overall = total(joints.values())
            if self.query.answer_format is not AnswerFormat.ODDS:
                overall = self._overall(overall)
        if ANSWER not in self.steps:
            self._finish(ratio_prompt, joints, overall)
        self.add(last)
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
            prompt += " " + _("The story gives the opposite, so work it out from that.")
        return self.add(
            Step(id, Stage.GIVEN, AnswerFormat.PROBABILITY, prompt, label, figure, tuple(wrong))
        )

    def prior(self, index: int, figure: Expression) -> Name:
        clause = self.words.hypotheses[index].clause
        seen = self.words.evidence.clause
        prompt = _("Leave aside whether {seen}. What is the probability that {clause}?").format(
            seen=seen, clause=clause
        )
        label = _("The prior probability that {clause}").format(clause=clause)
        return self.rate(
            "prior", prompt, label, figure, step_methods("prior", self.model, index, _MISREAD)
        )

    def likelihood(self, index: int) -> Name:
        h, e = self.words.hypotheses[index].clause, self.words.evidence.clause
        several = _MISCOMBINED if len(self.model.observations) > 1 else ()
        in_turn = self.model.alone and index == self.direct[0]
        figure = self._draws_in_turn(index) if in_turn else self._stated_likelihood(index)
        return self.rate(
            f"likelihood-{index}",
            _("Suppose that {hypothesis}. What is then the probability that {evidence}?").format(
                hypothesis=h, evidence=e
            ),
            _("The probability that {evidence}, if {hypothesis}").format(evidence=e, hypothesis=h),
            figure,
            step_methods("likelihood", self.model, index, (*several, *_MISREAD_LIKELIHOOD)),
        )

    def _draws_in_turn(self, index: int) -> Expression:
        """Without replacement, each draw is a step of its own for the first hypothesis."""
        h, draws = self.words.hypotheses[index].clause, []
        for turn, row in enumerate(self.given.observations):
            wrong = [Method("with-replacement", self.model.alone[turn][index], index)]
            draw = _("draw {number}").format(number=turn + 1)
            if label := "".join(self.words.observations[turn : turn + 1]).lower():
                draw = _("draw {number} ({label})").format(number=turn + 1, label=label)
            prompt = (
                _(
                    "Suppose that {hypothesis}. What is the probability of {draw}, given the draws "
                    "before it?"
                ).format(hypothesis=h, draw=draw)
                if turn
                else _("Suppose that {hypothesis}. What is the probability of {draw}?").format(
                    hypothesis=h, draw=draw
                )
            )
            figure = _figure(row[index] or "")
            draws.append(
                self.rate(
                    f"draw-{turn}",
                    prompt,
                    _("The chance of {draw}, if {hypothesis}").format(draw=draw, hypothesis=h),
                    figure,
                    wrong,
                )
            )
        return product(*draws)

    def _likelihood_unless_plain(self, index: int) -> Expression:
        """Among many hypotheses, copying out every figure would be a chore."""
        figure = self._stated_likelihood(index)
        plain = isinstance(figure, Number) and len(self.direct) > 2 and index != self.direct[0]
        return figure if plain else self.likelihood(index)

    def _overall_rate(self, figure: Expression) -> Name:
        clause = self.words.evidence.clause
        prompt = _("Over all {cases}, what is the probability that {clause}?").format(
            cases=self.words.cases, clause=clause
        )
        label = _("The overall probability that {clause}").format(clause=clause)
        return self.rate(
            "overall", prompt, label, figure, step_methods("overall", self.model, 0, _MISREAD)
        )

    # Counts, or probabilities where whole counts would be too large.

    def _amount(
        self,
        id: str,
        events: list[Phrase],
        count_prompt: str,
        amount: Expression,
        wrong: list[Method],
    ) -> Name:
        if self.population:
            prompt, label = count_prompt, sentence(self.words.those(*events))
        else:
            clauses = reduce(
                lambda a, b: _("{first} and also {second}").format(first=a, second=b),
                (event.clause for event in events),
            )
            prompt = _("Seen from the start, what is the probability that {clauses}?").format(
                clauses=clauses
            )
            label = _("The probability that {clauses}").format(clauses=clauses)
        return self.add(
            Step(id, self.stage, self.answer_format, prompt, label, amount, tuple(wrong))
        )

    def groups(self, priors: list[Expression]) -> list[Expression]:
        lead, population, cases = self.direct[0], self.population, self.words.cases
        groups = [product(self.everyone, prior) for prior in priors]
        for index in sorted(range(len(priors)), key=lambda index: index != lead):
            event = self.words.hypotheses[index]
            if index != lead and self.model.priors[index] == self.model.priors[lead]:
                groups[index] = groups[lead]
            elif index != lead and len(priors) == 2:
                groups[index] = minus(self.everyone, groups[lead])
            elif index == lead or (index in self.direct and len(priors) <= _MOST_GROUPS_ASKED):
                prompt = (
                    _(
                        "Picture {population:,} {cases}. On average, how many {event_plural}?"
                    ).format(population=population, cases=cases, event_plural=event.plural)
                    if index == lead
                    else _("How many of the {population:,} {cases} {event_plural}?").format(
                        population=population, cases=cases, event_plural=event.plural
                    )
                )
                slugs = ("complement", "wrong-rate")
                wrong = step_methods("group", self.model, index, slugs, self.scale)
                groups[index] = self._amount(
                    f"group-{index}", [event], prompt, groups[index], wrong
                )
        return groups

    def joint(self, index: int, amount: Expression) -> Expression:
        if self.asks_for_cell and index == self.of and not self.population:
            return self._answer(self.problem.question, amount)
        event, evidence = self.words.hypotheses[index], self.words.evidence
        prompt = _("Of the {those_event}, how many {evidence_plural}?").format(
            those_event=self.words.those(event), evidence_plural=evidence.plural
        )
        wrong = step_methods("joint", self.model, index, _MISCOUNTED, self.scale)
        return self._amount(f"joint-{index}", [event, evidence], prompt, amount, wrong)

    def _overall(self, amount: Expression) -> Expression:
        if self.query.event == EVIDENCE and not self.population:
            return self._answer(self.problem.question, amount)
        evidence = self.words.evidence
        prompt = _("In all, how many of the {scale:,} {cases} {evidence_plural}?").format(
            scale=self.scale, cases=self.words.cases, evidence_plural=evidence.plural
        )
        wrong = _left_out([self.scale * joint for joint in self.model.joints])
        return self._amount("total", [evidence], prompt, amount, wrong)

    def _predicted(self, joints: dict[int, Expression]) -> Expression:
        evidence, coming = self.words.evidence, self.words.next
        parts = {}
        for index, text in enumerate(self.given.next):
            event = self.words.hypotheses[index]
            parts[index] = self._amount(
                f"next-{index}",
                [event, evidence, coming],
                _("Of the {those_event}, how many {coming_plural}?").format(
                    those_event=self.words.those(event, evidence), coming_plural=coming.plural
                ),
                product(joints[index], _figure(text)),
                step_methods(
                    "next", self.model, index, ("prediction-from-prior", "wrong-rate"), self.scale
                ),
            )
        return self._amount(
            "next-total",
            [evidence, coming],
            _("In all, how many of the {those_evidence} {coming_plural}?").format(
                those_evidence=self.words.those(evidence), coming_plural=coming.plural
            ),
            total(parts.values()),
            _left_out([self.values[part.text] for part in parts.values()]),
        )

    # The ratio.

    def _answer(self, prompt: str, expression: Expression) -> Name:
        answer_format = self.query.answer_format
        return self.add(
            Step(ANSWER, Stage.RATIO, answer_format, prompt, _("The answer"), expression)
        )

    def _finish(
        self, prompt: str, joints: dict[int, Expression], overall: Expression | None
    ) -> None:
        """Divide the cases with the event and the condition by those with the condition."""
        query, of = self.query, self.of
        amounts = {ALWAYS: self.everyone, EVIDENCE: overall, self.cell: joints.get(of)}
        if self.model.next:
            amounts[NEXT & EVIDENCE] = self._predicted(joints)
        numerator, denominator = amounts[query.event & query.given], amounts[query.given]
        assert numerator is not None
        assert denominator is not None
        if query.answer_format is AnswerFormat.ODDS:
            others = [joint for index, joint in joints.items() if index != of]
            against = minus(denominator, numerator) if self.given.evidence else total(others)
            self._answer(prompt, Operation(":", numerator, against))
        else:
            self._answer(prompt, over(numerator, denominator))
