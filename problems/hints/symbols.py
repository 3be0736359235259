"""The letters and symbols that formulas are written in."""

from problems import english
from problems.messages import gettext as _
from problems.model.table import Model, Query
from problems.notation.expressions import Expression, Name, over, product, total
from problems.problem import Wording

PRIOR, LIKELIHOOD, EVIDENCE = Name("P(H)"), Name("P(E|H)"), Name("P(E)")
OTHER_PRIOR, OTHER_LIKELIHOOD = Name("P(not H)"), Name("P(E|not H)")
BOTH, POSTERIOR = Name("P(H ∩ E)"), Name("P(H|E)")
LIKELIHOOD_RATIO = over(LIKELIHOOD, OTHER_LIKELIHOOD)
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(model: Model) -> list[str]:
    return [f"H{index + 1}".translate(SUBSCRIPTS) for index in range(len(model.hypotheses))]


def letter(query: Query, wording: Wording, index: int) -> str:
    """Return what a formula calls a hypothesis. One that the legend leaves out has its label."""
    if query.about is None:
        return numbered(query.model)[index]
    if index == query.about:
        return "H"
    return "not H" if len(wording.hypotheses) == 2 else wording.hypotheses[index].label


def weighted(weight: str, rate: str, hypotheses: list[str]) -> Expression:
    return total(product(Name(weight.format(h)), Name(rate.format(h))) for h in hypotheses)


def legend(query: Query, wording: Wording) -> str:
    """Say what the letters stand for."""
    if query.about is None:
        phrases = dict(zip(numbered(query.model), wording.hypotheses, strict=True))
    else:
        phrases = {"H": wording.hypotheses[query.about]}
    phrases["E"] = wording.evidence
    if query.model.next:
        phrases["N"] = wording.next
    *first, last = (
        _("{letter} for “{clause}”").format(
            letter=letter, clause=english.inside_quotes(phrase.clause)
        )
        for letter, phrase in phrases.items()
    )
    # Translators: each item is the message “{letter} for “{clause}””. {letters} has one or more.
    return _("Write {letters} and {last}.").format(letters=", ".join(first), last=last)
