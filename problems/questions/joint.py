"""How likely are a hypothesis and the evidence together? This is the product rule."""

from problems.grading.verdicts import CORRECT
from problems.hints import symbols
from problems.hints.choices import NOTHING_KNOWN
from problems.hints.symbols import (
    LIKELIHOOD,
    PRIOR,
)
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model.table import EVIDENCE, Model, Query, hypothesis
from problems.notation.expressions import (
    Expression,
    Name,
    product,
    total,
)
from problems.problem import QuestionType
from problems.questions.base import ProbabilityQuestion

_NOT_INDEPENDENT = define("joint.not-independent", "That holds only if H and E are independent.")()
_NOT_A_SUM = define("joint.not-a-sum", "A share of a share is a product.")()
_HALF_ASKED = define("joint.half-asked", "That is only one of the two things asked.")()


class Joint(ProbabilityQuestion):
    type = QuestionType.JOINT
    label = gettext_noop("A hypothesis and the evidence together")
    usual_wording = gettext_noop(
        # Translators: $asked is a clause.
        "What is the probability that $asked and also {seen_clause}?"
    )
    skill = "product"
    needs_figures_of = "asked"
    has_pictures = False  # The story need not give the figures for the rest of a picture.
    misconceptions = (
        "likelihood-only",
        "posterior-for-joint",
        "prior-only",
        "evidence-only",
        "assumed-independent",
        "added-not-multiplied",
    )

    @staticmethod
    def query_on(model: Model, of: int) -> Query:
        return Query(model, hypothesis(of) & EVIDENCE, about=of)

    def formula(self) -> tuple[Name, Expression]:
        return symbols.BOTH, product(PRIOR, LIKELIHOOD)

    def wrong_formulas(self) -> list[tuple[Expression, Message, str]]:
        return [
            (product(PRIOR, symbols.EVIDENCE), _NOT_INDEPENDENT, "assumed-independent"),
            (total([PRIOR, LIKELIHOOD]), _NOT_A_SUM, "added-not-multiplied"),
        ]

    def readings(self) -> list[tuple[str, Message, str]]:
        return [
            ("joint", CORRECT, ""),
            ("likelihood", NOTHING_KNOWN, "likelihood-only"),
            ("posterior", NOTHING_KNOWN, "posterior-for-joint"),
            ("evidence", _HALF_ASKED, "evidence-only"),
        ]

    @property
    def formula_name(self) -> str:
        return _("The multiplication rule")
