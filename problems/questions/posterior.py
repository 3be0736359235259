"""How likely is a hypothesis, now that the evidence is known? This is Bayes' rule."""

from problems.grading.verdicts import CORRECT
from problems.hints import symbols
from problems.hints.choices import evidence_unused, reversed_condition
from problems.hints.solution import Substitution
from problems.hints.symbols import (
    LIKELIHOOD,
    PRIOR,
)
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model.table import EVIDENCE, Model, Query, hypothesis
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    over,
    product,
)
from problems.problem import QuestionType
from problems.questions.base import ProbabilityQuestion

_UNDIVIDED = define("posterior.undivided", "That stops before dividing by the total.")()
_WRONG_NUMERATOR = define(
    "posterior.wrong-numerator", "The top must count the cases with both H and E."
)()
_WRONG_DENOMINATOR = define(
    "posterior.wrong-denominator", "The bottom must be what you already know, and that is E."
)()
_EXCHANGED = define("posterior.exchanged", "P(H) and P(E) have changed places.")()
_both_uncertain = define(
    "posterior.both-uncertain",
    # Translators: {evidence} is a clause.
    "That treats both as still uncertain. You already know that {evidence}, so that belongs after "
    "“given”.",
)


class Posterior(ProbabilityQuestion):
    type = QuestionType.POSTERIOR
    label = gettext_noop("How likely a hypothesis now is")
    usual_wording = gettext_noop(
        # Translators: $asked is a clause.
        "Given that {seen_clause}, what is the probability that $asked?"
    )
    updates_odds = True
    misconceptions = (
        "elimination-only",
        "inverse",
        "ignored-prior",
        "joint",
        "prior-only",
        "evidence-only",
        "complement",
        "prior-over-evidence",
        "odds-for-probability",
        "likelihood-difference",
        "false-alarm-complement",
        "unweighted-alternative",
        "swapped-error-rate",
        "hypothesis-left-out",
    )

    @staticmethod
    def query_on(model: Model, of: int) -> Query:
        return Query(model, hypothesis(of), given=EVIDENCE, about=of)

    def formula(self) -> tuple[Name, Expression]:
        return symbols.POSTERIOR, over(product(PRIOR, LIKELIHOOD), symbols.EVIDENCE)

    def wrong_formulas(self) -> list[tuple[Expression, Message, str]]:
        return [
            (product(PRIOR, LIKELIHOOD), _UNDIVIDED, "joint"),
            (over(PRIOR, symbols.EVIDENCE), _WRONG_NUMERATOR, "prior-over-evidence"),
            (over(product(symbols.EVIDENCE, LIKELIHOOD), PRIOR), _EXCHANGED, ""),
        ]

    def readings(self) -> list[tuple[str, Message, str]]:
        seen = self.words.evidence.clause
        return [
            ("posterior", CORRECT, ""),
            ("likelihood", reversed_condition(evidence=seen), "inverse"),
            ("joint", _both_uncertain(evidence=seen), "joint"),
            ("prior", evidence_unused(evidence=seen), "prior-only"),
        ]

    @property
    def formula_name(self) -> str:
        if self.problem.given.total:  # Nothing is reversed: a table gives both pieces directly.
            return _("The definition of conditional probability")
        return _("Bayes’ rule")

    def first_formula(self) -> tuple[Equation, list[tuple[Expression, Message, str]]]:
        return Equation((symbols.POSTERIOR, over(symbols.BOTH, symbols.EVIDENCE))), [
            (symbols.BOTH, _UNDIVIDED, "joint"),
            (over(symbols.BOTH, PRIOR), _WRONG_DENOMINATOR, "inverse"),
            (over(PRIOR, symbols.EVIDENCE), _WRONG_NUMERATOR, "prior-over-evidence"),
        ]

    def prepare(self, numbers: Substitution) -> None:
        numbers.find_both()
        numbers.find_evidence()
