"""What are the odds of a hypothesis now? The prior odds times the likelihood ratio."""

from problems.grading.verdicts import CORRECT
from problems.hints.choices import evidence_unused, reversed_condition
from problems.hints.solution import Substitution
from problems.hints.symbols import (
    LIKELIHOOD_RATIO,
    OTHER_LIKELIHOOD,
    OTHER_PRIOR,
    PRIOR,
)
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model.table import EVIDENCE, Model, Query, hypothesis
from problems.notation.expressions import (
    Expression,
    Name,
    Operation,
    minus,
    over,
    product,
    total,
)
from problems.notation.parse import AnswerFormat
from problems.problem import QuestionType
from problems.questions.base import ProbabilityQuestion

_NO_PRIOR = define("odds.no-prior", "That leaves out the prior odds.")()
_PRIOR_NOT_ODDS = define("odds.prior-not-odds", "The prior must be odds too.")()
_NOT_ODDS = define("odds.not-odds", "The question asks for odds.")()


class Odds(ProbabilityQuestion):
    type = QuestionType.ODDS
    label = gettext_noop("The odds of a hypothesis now")
    usual_wording = gettext_noop(
        # Translators: $asked is a clause.
        "Given that {seen_clause}, what are the odds that $asked?"
    )
    skill = "odds"
    answer_format = AnswerFormat.ODDS
    updates_odds = True
    misconceptions = (
        "probability-for-odds",
        "odds-reversed",
        "prior-only",
        "ignored-prior",
        "probability-times-ratio",
        "swapped-error-rate",
        "hypothesis-left-out",
    )

    @staticmethod
    def query_on(model: Model, of: int) -> Query:
        return Query(
            model, hypothesis(of), given=EVIDENCE, about=of, answer_format=AnswerFormat.ODDS
        )

    def formula(self) -> tuple[Name, Expression]:
        return Name("odds(H|E)"), product(over(PRIOR, OTHER_PRIOR), LIKELIHOOD_RATIO)

    def wrong_formulas(self) -> list[tuple[Expression, Message, str]]:
        return [
            (LIKELIHOOD_RATIO, _NO_PRIOR, "ignored-prior"),
            (Operation("×", PRIOR, LIKELIHOOD_RATIO), _PRIOR_NOT_ODDS, "probability-times-ratio"),
        ]

    def readings(self) -> list[tuple[str, Message, str]]:
        seen = self.words.evidence.clause
        return [
            ("posterior-odds", CORRECT, ""),
            ("posterior", _NOT_ODDS, "probability-for-odds"),
            ("prior-odds", evidence_unused(evidence=seen), "prior-only"),
            ("likelihood", reversed_condition(evidence=seen), "inverse"),
        ]

    @property
    def formula_name(self) -> str:
        return _("Odds times the likelihood ratio")

    def prepare(self, numbers: Substitution) -> None:
        numbers.find_likelihood()
        given, of = self.problem.given, self.ask.of
        value = numbers.written(self.model.probability(EVIDENCE, given=~hypothesis(of)))
        numbers.numbers[OTHER_LIKELIHOOD.text] = value
        if given.evidence or len(numbers.other_terms) > 1:
            rest = (
                minus(numbers.evidence, numbers.terms[of])
                if given.observations[0][of] and given.evidence
                else total(numbers.other_terms)
            )
            numbers.work_out(OTHER_LIKELIHOOD, over(rest, numbers.numbers[OTHER_PRIOR.text]), value)
