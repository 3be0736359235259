"""The steps that multiply the odds by a likelihood ratio, for two hypotheses."""

from problems.grading.misconceptions import Method
from problems.hints.counting import StepBuilder, is_opposite
from problems.hints.phrasing import Said
from problems.hints.steps import HintSteps, Stage, Step, multiplied
from problems.messages import gettext as _
from problems.notation.expressions import ONE, Expression, evaluate, over, product
from problems.notation.parse import AnswerFormat
from problems.problem import Problem

_MOST_RATIOS = 3


def can_update_odds(problem: Problem) -> bool:
    model, given = problem.model, problem.given
    return (
        len(model.priors) == 2
        and not given.total
        and all(given.observations[0])
        and all(model.joints)
    )


class OddsBuilder(StepBuilder):
    def update(self, first: Step) -> HintSteps:
        self.add(first)
        say, of, other = self.phrasing.say, self.of, 1 - self.of
        rival = self.words.hypotheses[other].clause
        priors = self.stated_priors(ONE)
        said = say(
            _(
                "At the start, with no evidence yet, what are the odds that {hypothesis_clause}? "
                "Write them as x:y, where x is the chance of that and y is the chance that "
                "{rival_clause}."
            ),
            _("The odds at the start"),
            rival_clause=rival,
        )
        before = self._step("odds-before", said, over(priors[of], priors[other]), "odds-reversed")
        after = product(before, self._likelihood_ratio(rival))
        said = say(
            _(
                "Multiply the odds at the start by each likelihood ratio, once for every time "
                "that its result is seen. What are the odds now that {hypothesis_clause}?"
            )
            if "ratio" not in self.steps
            else _(
                "Multiply the odds at the start by the likelihood ratio. What are the odds now "
                "that {hypothesis_clause}?"
            ),
            _("The odds after the evidence"),
        )
        if self.query.answer_format is AnswerFormat.ODDS:
            self.answer(said, after)
        else:
            odds = self._step("odds-after", said, after, "odds-reversed")
            said = say(
                _(
                    "Odds of x to y are a probability of x out of x + y. So what is the "
                    "probability that {hypothesis_clause}?"
                ),
                _("From odds to a probability"),
            )
            self.from_odds(said, odds)
        return HintSteps(self.problem, self.steps, self.values, None, [], [], None)

    def _likelihood_ratio(self, rival: str) -> Expression:
        """Each kind of result has a ratio of its own, which is what makes odds quick."""
        say, of, other = self.phrasing.say, self.of, 1 - self.of
        pairs = list(zip(self.figures(of), self.figures(other), strict=True))
        if len(pairs) == 1 or len(set(pairs)) > _MOST_RATIOS:
            said = say(
                _(
                    "Find the chance that {evidence_clause} if {hypothesis_clause}. Divide it by "
                    "the same chance if {rival_clause}. This is the likelihood ratio. What is it?"
                ),
                _("The likelihood ratio"),
                rival_clause=rival,
            )
            return self._step("ratio", said, over(self.likelihood(of), self.likelihood(other)))
        ratios = {}
        for pair in dict.fromkeys(pairs):
            turn = pairs.index(pair)
            said = say(
                _(
                    "Take just one result: “{result}”. Divide its chance if {hypothesis_clause} "
                    "by its chance if {rival_clause}. This is its likelihood ratio. What is it?"
                ),
                _("The likelihood ratio for “{result}”"),
                rival_clause=rival,
                result=self.phrasing.result(turn),
            )
            if any(map(is_opposite, pair)):
                said = said.advising(
                    _("Where the story gives the opposite of a chance, take it from 1 first.")
                )
            ratios[pair] = self._step(f"ratio-{turn}", said, over(*pair))
        return multiplied([ratios[pair] for pair in pairs])

    def _step(self, id: str, said: Said, expression: Expression, reversal: str = "") -> Expression:
        """Odds, which name the mistake of writing them backwards, or else a plain ratio."""
        answer_format = AnswerFormat.ODDS if reversal else AnswerFormat.AMOUNT
        wrong = (
            [Method(reversal, 1 / evaluate(expression, self.values), self.of)] if reversal else []
        )
        return self.add(Step(id, Stage.UPDATE, answer_format, *said, expression, tuple(wrong)))
