"""Derive the hint steps from the model, starting from the figures that the story gives."""

from dataclasses import replace
from fractions import Fraction

from problems.grading.misconceptions import Method, step_methods
from problems.hints import phrasing
from problems.hints.phrasing import Said
from problems.hints.populations import round_population, whole_population
from problems.hints.steps import ANSWER, Approach, HintSteps, Need, Stage, Step, multiplied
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
from problems.problem import Problem

_MOST_GROUPS_ASKED = 3
_AS_PROBABILITY = {"joint": "path", "total": "sum", "next": "onward"}
"""An id means one value in every way of working, so a count and its probability differ in id."""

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


def _is_copied(figure: Expression) -> bool:
    """Return whether it is one number or one fraction, with nothing to work out."""
    match figure:
        case Number() | Operation("/", Number(), Number()):
            return True
    return False


def is_opposite(figure: Expression) -> bool:
    return isinstance(figure, Operation) and figure.sign == "−" and figure.left == ONE


class StepBuilder:
    """Builds every step, for `shortening` to choose from. Methods return the new step's name.

    With no approach it builds the one ladder that attempts begun without a choice have. Their
    stored answers name its ids and values, so those never change.
    """

    def __init__(self, problem: Problem, query: Query, approach: Approach | None) -> None:
        self.problem, self.given, self.words = problem, problem.given, problem.wording
        self.model = model = problem.model
        self.query, self.of, self.approach = query, problem.ask.of, approach
        self.cell = hypothesis(self.of) & EVIDENCE
        self.asks_for_cell = query.event == self.cell
        self.steps: dict[str, Step] = {}
        self.values: dict[str, Fraction] = {}
        self.likelihoods: dict[int, Expression] = {}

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

        self.population = self._population() if approach in (None, Approach.COUNTS) else None
        self.scale = self.population or 1
        self.everyone = number(self.scale)
        self.stage = Stage.FORMULA if approach is Approach.FORMULA else Stage.PATHS
        self.answer_format = AnswerFormat.PROBABILITY
        words: type[phrasing.Phrasing] = (
            phrasing.Formula if approach is Approach.FORMULA else phrasing.Tree
        )
        if self.population:
            self.stage, self.answer_format = Stage.COUNTS, AnswerFormat.COUNT
            words = phrasing.Counts
        self.phrasing = words(problem, query, self.population)

    def _population(self) -> int | None:
        if self.given.total:
            return int(evaluate(_figure(self.given.total), {}))
        if self.approach is None:
            return whole_population(self.shares())
        match _figure(next(filter(None, self.given.priors), "1")):
            case Operation("/", _, Operation("+") as everyone):
                return round_population(self.shares(), int(evaluate(everyone, {})))
        return round_population(self.shares())

    def shares(self) -> list[Fraction]:
        """Return the probabilities that the steps turn into counts."""
        model = self.model
        shares = [*model.priors, *(model.joints[index] for index in self.direct)]
        if self.overall_figure:
            shares.append(model.evidence)
        if model.next:
            shares += times(model.joints, model.next)
        return shares

    def count(self, *first: Step) -> HintSteps:
        """Return these steps, and then those from the story's figures to the key."""
        for step in first:
            self.add(step)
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
            self._finish(joints, overall)
        return self.built(groups, [joints.get(index) for index in range(len(groups))], overall)

    def built(
        self, groups: list[Expression], joints: list[Expression | None], overall: Expression | None
    ) -> HintSteps:
        if self.approach is Approach.FORMULA:
            return HintSteps(self.problem, self.steps, self.values, None, [], [], None)
        rates = tuple(map(self.likelihoods.get, range(len(groups))))
        return HintSteps(
            *(self.problem, self.steps, self.values, self.population, groups, joints, overall),
            likelihoods=() if self.population else rates,
        )

    def add(self, step: Step) -> Name:
        self.steps[step.id] = step
        if step.expression is not None:
            self.values[step.id] = evaluate(step.expression, self.values)
        return Name(step.id)

    def _need_for(self, index: int, usually: Need = Need.ESSENTIAL) -> Need:
        is_third = index in self.direct[2:] and usually is Need.ESSENTIAL
        return Need.REPEATED if is_third else usually

    # What the story gives.

    def stated_priors(self, whole: Expression) -> list[Expression]:
        figures = [_figure(text) if text else None for text in self.given.priors]
        return [figure or minus(whole, *filter(None, figures)) for figure in figures]

    def figures(self, index: int) -> list[Expression]:
        """Return the chance of each observation under a hypothesis, as the story has it."""
        return [_figure(text) for row in self.given.observations if (text := row[index])]

    def _from_counts(self) -> tuple[list[Expression], dict[int, Expression], Expression | None]:
        def amount(count: Expression) -> Expression:
            assert self.given.total
            everyone = number(evaluate(_figure(self.given.total), {}))
            return count if self.population else over(count, everyone)

        joints = {i: self.joint(i, amount(multiplied(self.figures(i)))) for i in self.direct}
        overall = None
        if self.overall_figure:
            overall = self._overall(amount(_figure(self.overall_figure)))
        return self.stated_priors(self.everyone), joints, overall

    def _from_rates(self) -> tuple[list[Expression], dict[int, Expression], Expression | None]:
        lead, priors = self.direct[0], self.stated_priors(ONE)
        priors[lead] = self.prior(lead, priors[lead])
        likelihoods = {index: self.likelihood(index) for index in self.direct}
        rate = None
        if self.overall_figure:
            wrong = step_methods("overall", self.model, 0, _MISREAD)
            said = self.phrasing.overall_rate()
            rate = self.rate("overall", said, _figure(self.overall_figure), wrong)
        groups = self.groups(priors)
        joints = {i: self.joint(i, product(groups[i], likelihoods[i])) for i in self.direct}
        if rate is not None and self.population:
            return groups, joints, self._overall(product(self.everyone, rate))
        return groups, joints, rate

    def rate(
        self,
        id: str,
        said: Said,
        figure: Expression,
        wrong: list[Method],
        need: Need = Need.ESSENTIAL,
        reason: str = "",
        about: str = "",
    ) -> Name:
        """A figure that needs a reason is not simply copied, however plain it looks."""
        if is_opposite(figure):
            said = said.advising(_("The story gives the opposite, so work it out from that."))
        if _is_copied(figure) and not reason:
            need = Need.COPIED
        step = Step(id, Stage.GIVEN, AnswerFormat.PROBABILITY, *said, figure, tuple(wrong))
        return self.add(replace(step, need=need, reason=reason, about=about))

    def prior(self, index: int, figure: Expression) -> Name:
        wrong = step_methods("prior", self.model, index, _MISREAD)
        said, reason = self.phrasing.prior(index), self.problem.reasons.given
        return self.rate("prior", said, figure, wrong, Need.SMALL, reason)

    def likelihood(self, index: int) -> Expression:
        factors, is_first = self.figures(index), index == self.direct[0]
        figure, said = multiplied(factors), self.phrasing.likelihood(index)
        reason, slugs = self.problem.reasons.likelihood(index), _MISREAD_LIKELIHOOD
        is_one_of_many = isinstance(figure, Number) and len(self.direct) > 2 and not is_first
        if is_one_of_many and self.approach is None:
            self.likelihoods[index] = figure
            return figure
        is_product = len(factors) > 1 and self.model.likelihoods[index] != 1
        if is_product:
            said = said.advising(_("Multiply the chances of all the separate results."))
        if len(factors) > 1 and index == self._shown_in_detail():
            figure = self._broken_down(index, factors)
        is_sum = isinstance(figure, Operation) and figure.sign == "+"
        is_printed = isinstance(figure, Number) and figure.text.endswith("%")
        is_hard = (reason and not is_printed) or is_product or is_sum or is_opposite(figure)
        several = _MISCOMBINED if len(factors) > 1 else ()
        self.likelihoods[index] = self.rate(
            f"likelihood-{index}",
            said,
            figure,
            step_methods("likelihood", self.model, index, (*several, *slugs)),
            self._need_for(index, Need.ESSENTIAL if is_hard else Need.SMALL),
            reason,
            sentence(self.words.hypotheses[index].label),
        )
        return self.likelihoods[index]

    def _shown_in_detail(self) -> int | None:
        """Return the first hypothesis whose product is worth breaking down."""
        if self.approach is None:
            return self.direct[0] if self.model.alone else None
        return next((i for i in self.direct if self.model.likelihoods[i] not in (0, 1)), None)

    def _broken_down(self, index: int, factors: list[Expression]) -> Expression:
        """Give a step to each factor that takes thought, and to the start of a long product."""
        alone, named = self.model.alone, dict[Expression, Expression]()
        pieces = []
        for turn, figure in enumerate(factors):
            if alone or (figure not in named and not _is_copied(figure)):
                wrong = [Method("with-replacement", alone[turn][index], index)] if alone else []
                said = self.phrasing.one_result(index, turn)
                named[figure] = self.rate(f"draw-{turn}", said, figure, wrong, Need.PIECE)
            pieces.append(named.get(figure, figure))
        if self.approach and len(pieces) > 2:
            said, pair = self.phrasing.two_results(index), product(*pieces[:2])
            added = Method("added-not-multiplied", evaluate(total(factors[:2]), {}), index)
            pieces[:2] = [self.rate("draw-pair", said, pair, [added], Need.PIECE)]
        return multiplied(pieces)

    # Counts, or probabilities.

    def amount(
        self,
        id: str,
        said: Said,
        amount: Expression,
        wrong: list[Method],
        need: Need = Need.ESSENTIAL,
        index: int | None = None,
    ) -> Name:
        if self.approach and not self.population:
            kind, dash, rest = id.partition("-")
            id = _AS_PROBABILITY.get(kind, kind) + dash + rest
        about = "" if index is None else sentence(self.words.hypotheses[index].label)
        step = Step(id, self.stage, self.answer_format, *said, amount, tuple(wrong))
        return self.add(replace(step, need=need, about=about))

    def groups(self, priors: list[Expression]) -> list[Expression]:
        if not isinstance(self.phrasing, phrasing.Counts):
            return priors
        lead, groups = self.direct[0], [product(self.everyone, prior) for prior in priors]
        for index in sorted(range(len(priors)), key=lambda index: index != lead):
            if index != lead and self.model.priors[index] == self.model.priors[lead]:
                groups[index] = groups[lead]
            elif index != lead and len(priors) == 2:
                groups[index] = minus(self.everyone, groups[lead])
            elif index == lead or (index in self.direct and len(priors) <= _MOST_GROUPS_ASKED):
                slugs = ("complement", "wrong-rate")
                groups[index] = self.amount(
                    f"group-{index}",
                    self.phrasing.group(index, index == lead),
                    groups[index],
                    step_methods("group", self.model, index, slugs, self.scale),
                    Need.ESSENTIAL if index == lead else Need.SMALL,
                )
        return groups

    def joint(self, index: int, amount: Expression) -> Expression:
        is_first = index == self.direct[0]
        said = self.phrasing.joint(index, is_first)
        if index not in self.direct:
            said = self.phrasing.remainder(index)
        if self.asks_for_cell and index == self.of and not self.population:
            return self.answer(said, amount)
        need = self._need_for(index)
        if index in self.direct[1:] and self.query.answer_format is not AnswerFormat.ODDS:
            if self.given.total and not self.model.next:
                need = Need.COPIED
            elif not self.model.joints[index]:
                need = Need.SMALL
        wrong = step_methods("joint", self.model, index, _MISCOUNTED, self.scale)
        return self.amount(f"joint-{index}", said, amount, wrong, need, index)

    def _overall(self, amount: Expression) -> Expression:
        if self.query.event == EVIDENCE and not self.population:
            return self.answer(self.phrasing.total(), amount)
        wrong = _left_out([self.scale * joint for joint in self.model.joints])
        return self.amount("total", self.phrasing.total(), amount, wrong)

    def _predicted(self, joints: dict[int, Expression]) -> Expression:
        slugs = ("prediction-from-prior", "wrong-rate")
        parts = [
            self.amount(
                f"next-{index}",
                self.phrasing.onward(index),
                product(joints[index], _figure(text)),
                step_methods("next", self.model, index, slugs, self.scale),
                Need.SMALL,
            )
            for index, text in enumerate(self.given.next)
        ]
        wrong = _left_out([self.values[part.text] for part in parts])
        name = self.amount("next-total", self.phrasing.onward_total(), total(parts), wrong)
        self.steps[name.text] = replace(self.steps[name.text], reason=self.problem.reasons.next)
        return name

    # The ratio.

    def from_odds(self, said: Said, odds: Expression) -> None:
        """End with the probability that goes with these odds, shown as x out of x + y."""
        x, y = map(number, evaluate(odds, self.values).as_integer_ratio())
        self.answer(said, over(odds, total([ONE, odds])))
        self.steps[ANSWER] = replace(self.steps[ANSWER], shown=over(x, total([x, y])))

    def answer(self, said: Said, expression: Expression) -> Name:
        stage = Stage.RATIO if self.population or self.query.given != ALWAYS else self.stage
        return self.add(Step(ANSWER, stage, self.query.answer_format, *said, expression))

    def _finish(self, joints: dict[int, Expression], overall: Expression | None) -> None:
        """Divide the cases with the event and the condition by those with the condition."""
        query, of, said = self.query, self.of, self.phrasing.ratio()
        if self.model.next and isinstance(self.phrasing, phrasing.Formula):
            assert overall is not None
            terms = []
            for i, text in enumerate(self.given.next):
                updated, need = over(joints[i], overall), Need.PIECE if i else Need.ESSENTIAL
                name = self.amount(f"updated-{i}", self.phrasing.updated(i), updated, [], need)
                terms.append(product(name, _figure(text)))
            self.answer(said, total(terms))
            return
        amounts = {ALWAYS: self.everyone, EVIDENCE: overall, self.cell: joints.get(of)}
        if self.model.next:
            amounts[NEXT & EVIDENCE] = self._predicted(joints)
        numerator, denominator = amounts[query.event & query.given], amounts[query.given]
        assert numerator is not None
        assert denominator is not None
        if query.answer_format is AnswerFormat.ODDS:
            others = [joint for index, joint in joints.items() if index != of]
            against = minus(denominator, numerator) if self.given.evidence else total(others)
            self.answer(said, Operation(":", numerator, against))
        else:
            self.answer(said, over(numerator, denominator))
