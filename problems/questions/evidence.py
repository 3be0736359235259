"""How likely is the evidence overall? This is the law of total probability."""

from problems.grading.verdicts import CORRECT
from problems.hints import symbols
from problems.hints.choices import NOTHING_KNOWN
from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model.table import EVIDENCE, Model, Query
from problems.notation.expressions import (
    Expression,
    Name,
    total,
)
from problems.problem import QuestionType
from problems.questions.base import ProbabilityQuestion

_UNWEIGHTED = define("evidence.unweighted", "Each rate must be weighted by its group’s share.")()
_ONE_TERM = define("evidence.one-term", "That is only one of the ways.")()
_ONE_WAY = define("evidence.one-way", "That is only one way for it to happen.")()


class Evidence(ProbabilityQuestion):
    type = QuestionType.EVIDENCE
    label = gettext_noop("How likely the evidence is overall")
    usual_wording = gettext_noop("What is the probability that {seen_clause}?")
    skill = "total"
    about_one_hypothesis = False
    may_state_evidence = False
    misconceptions = (
        "hypothesis-left-out",
        "likelihood-only",
        "unweighted-average",
        "likelihood-sum",
        "complement",
        "swapped-error-rate",
    )

    @staticmethod
    def query_on(model: Model, of: int) -> Query:
        return Query(model, EVIDENCE)

    def formula(self) -> tuple[Name, Expression]:
        return symbols.EVIDENCE, symbols.weighted("P({})", "P(E|{})", symbols.numbered(self.model))

    def wrong_formulas(self) -> list[tuple[Expression, Message, str]]:
        each = symbols.numbered(self.model)
        return [
            (total(Name(f"P(E|{h})") for h in each), _UNWEIGHTED, "likelihood-sum"),
            (symbols.weighted("P({})", "P(E|{})", each[:1]), _ONE_TERM, "hypothesis-left-out"),
        ]

    def readings(self) -> list[tuple[str, Message, str]]:
        return [
            ("evidence", CORRECT, ""),
            ("likelihood", NOTHING_KNOWN, "likelihood-only"),
            ("posterior", NOTHING_KNOWN, ""),
            ("joint", _ONE_WAY, "hypothesis-left-out"),
        ]

    @property
    def formula_name(self) -> str:
        return _("Total probability")
