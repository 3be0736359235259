"""The formula for each kind of question, in symbols."""

from problems.model import ABOUT_ONE_HYPOTHESIS, Kind, Model
from problems.model.phrases import Wording
from problems.notation.expressions import Expression, Name, over, product, total

PRIOR, LIKELIHOOD, EVIDENCE = Name("P(H)"), Name("P(E|H)"), Name("P(E)")
OTHER_PRIOR, OTHER_LIKELIHOOD = Name("P(not H)"), Name("P(E|not H)")
LIKELIHOOD_RATIO = over(LIKELIHOOD, OTHER_LIKELIHOOD)
_INNER_QUOTES = str.maketrans("“”", "‘’")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(model: Model) -> list[str]:
    return [f"H{index + 1}".translate(_SUBSCRIPTS) for index in range(len(model.hypotheses))]


def weighted(weight: str, rate: str, hypotheses: list[str]) -> Expression:
    return total(product(Name(weight.format(h)), Name(rate.format(h))) for h in hypotheses)


def formula(model: Model) -> tuple[Name, Expression]:
    """Return what is asked for, and what it equals."""
    match model.question.kind:
        case Kind.POSTERIOR:
            return Name("P(H|E)"), over(product(PRIOR, LIKELIHOOD), EVIDENCE)
        case Kind.JOINT:
            return Name("P(H and E)"), product(PRIOR, LIKELIHOOD)
        case Kind.EVIDENCE:
            return EVIDENCE, weighted("P({})", "P(E|{})", numbered(model))
        case Kind.ODDS:
            return Name("odds(H|E)"), product(over(PRIOR, OTHER_PRIOR), LIKELIHOOD_RATIO)
        case Kind.PREDICTIVE:
            return Name("P(N|E)"), weighted("P({}|E)", "P(N|{})", numbered(model))


def legend(model: Model, wording: Wording) -> str:
    """Say what the letters stand for."""
    question = model.question
    if question.kind in ABOUT_ONE_HYPOTHESIS:
        events = {"H": wording.hypotheses[question.of]}
    else:
        events = dict(zip(numbered(model), wording.hypotheses, strict=True))
    events["E"] = wording.evidence
    if question.kind is Kind.PREDICTIVE:
        events["N"] = wording.next
    *first, last = (
        f"{letter} for “{event.clause.translate(_INNER_QUOTES)}”"
        for letter, event in events.items()
    )
    return f"Write {', '.join(first)} and {last}."
