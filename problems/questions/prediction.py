"""How likely is the next observation? Each hypothesis's forecast, weighted by its posterior."""

from problems.grading.verdicts import CORRECT
from problems.hints import symbols
from problems.hints.choices import evidence_unused
from problems.hints.solution import Substitution
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model.table import EVIDENCE, NEXT, Model, Query
from problems.notation.expressions import (
    Expression,
    Name,
    over,
)
from problems.problem import QuestionType
from problems.questions.base import ProbabilityQuestion

_PRIOR_WEIGHTS = define("predictive.prior-weights", "Those weights ignore E.")()
_REVERSED_WEIGHTS = define("predictive.reversed-weights", "The weights are the wrong way round.")()
_ON_THE_WAY = define(
    "predictive.on-the-way", "That is a step on the way. The question is about what comes next."
)()
_not_known = define(
    "predictive.not-known",
    # Translators: {hypothesis} is a clause.
    "You do not know that {hypothesis}.",
)


class Prediction(ProbabilityQuestion):
    type = QuestionType.PREDICTIVE
    label = gettext_noop("What will be seen next")
    usual_wording = gettext_noop(
        "Given that {seen_clause}, what is the probability that {coming_clause}?"
    )
    skill = "predict"
    about_one_hypothesis = False
    predicts = True
    misconceptions = (
        "prediction-from-prior",
        "likeliest-only",
        "posterior-for-prediction",
        "unweighted-average",
        "ignored-prior",
        "unscaled-prediction",
        "complement",
    )

    @staticmethod
    def query_on(model: Model, of: int) -> Query:
        return Query(model, NEXT, given=EVIDENCE)

    def formula(self) -> tuple[Name, Expression]:
        return Name("P(N|E)"), symbols.weighted("P({}|E)", "P(N|{})", symbols.numbered(self.model))

    def wrong_formulas(self) -> list[tuple[Expression, Message, str]]:
        each = symbols.numbered(self.model)
        return [
            (symbols.weighted("P({})", "P(N|{})", each), _PRIOR_WEIGHTS, "prediction-from-prior"),
            (symbols.weighted("P(E|{})", "P(N|{})", each), _REVERSED_WEIGHTS, "inverse"),
        ]

    def readings(self) -> list[tuple[str, Message, str]]:
        seen, first = self.words.evidence.clause, self.words.hypotheses[0].clause
        return [
            ("next-given-evidence", CORRECT, ""),
            ("next", evidence_unused(evidence=seen), "prediction-from-prior"),
            ("next-given-hypothesis", _not_known(hypothesis=first), "likeliest-only"),
            ("posterior", _ON_THE_WAY, "posterior-for-prediction"),
        ]

    @property
    def formula_name(self) -> str:
        return _("Total probability, after the evidence")

    def prepare(self, numbers: Substitution) -> None:
        numbers.find_evidence()
        posteriors = self.model.posteriors
        for index, h in enumerate(symbols.numbered(self.model)):
            numbers.numbers[f"P(N|{h})"] = numbers.written(self.model.next[index])
            working = over(numbers.terms[index], numbers.evidence)
            numbers.work_out(Name(f"P({h}|E)"), working, numbers.written(posteriors[index]))
