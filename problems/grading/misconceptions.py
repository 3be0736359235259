"""The catalogue of misconceptions: what each does to a problem, and how to ask about it.

A match is evidence, not proof, so each message is a question. None holds a figure other than
the student's own, so none can give the key away.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from problems.messages import Message, define, gettext_noop
from problems.messages import gettext as _
from problems.model.table import EVIDENCE, NEXT, Model, Query, Row, add, combined, times
from problems.notation.expressions import Operation, evaluate
from problems.notation.parse import AnswerFormat, read_formula
from problems.problem import Problem, Wording

if TYPE_CHECKING:
    from problems.model import solving
    from problems.notation.terms import Term

MAX_HYPOTHESES_TO_SINGLE_OUT = 12
"""Among very many hypotheses, some would match any answer by chance."""
SMALL, _HALF = Fraction(1, 20), Fraction(1, 2)

_Results = Iterable[tuple[Fraction | None, int]]


class Method(NamedTuple):
    """The value that a misconception leads to in one problem."""

    slug: str
    value: Fraction
    hypothesis: int = 0
    """The hypothesis that it concerns."""
    is_exempt: bool = False
    """For an ask in the notation: whether it lands near the key by the nature of the problem."""
    terms: "tuple[Term, Term] | None" = None
    """For an ask in the notation: the ask, and what the message mentions beside it."""
    labels: Mapping[str, str] | None = None


@dataclass(frozen=True, slots=True)
class Misconception:
    slug: str
    """Stored with answers, so never renamed."""
    _title: str
    _advice: str
    question: Callable[..., Message]
    """In it, {h} is a hypothesis, {e} the evidence, {n} the prediction and {you} the answer."""
    lesson: str
    rewrite: Callable[[Query, Model, int], _Results] = lambda q, m, h: ()
    """From the query, its model and the hypothesis asked about: each answer that results, with
    the hypothesis that it concerns."""
    in_steps: Mapping[str, Callable[[Model, int], Iterable[Fraction | None]]] = field(
        default_factory=dict
    )
    """For each quantity that a step may ask of a hypothesis, the shares that result."""
    is_exempt: Callable[[Query, Model, int], bool] = lambda q, m, h: False
    """Whether it lands at or near the key by the nature of the problem."""
    of_any_ask: str = ""
    """The function in `rewrites` that does the same for a question in the textbook notation."""
    in_notation: Callable[..., Message] | None = None
    """Replaces a `question` that needs a story's phrases. {other} is what the rewrite names."""

    @property
    def title(self) -> str:
        return _(self._title)

    @property
    def advice(self) -> str:
        """What to do next time, in any story."""
        return _(self._advice)


def _ratio(numerator: Fraction, denominator: Fraction) -> Fraction | None:
    return numerator / denominator if denominator else None


def _with(row: Row, index: int, value: Fraction) -> Row:
    return (*row[:index], value, *row[index + 1 :])


def _rival(model: Model, index: int) -> list[int]:
    """Return the other hypothesis, if there are just two and one observation."""
    return [1 - index] if len(model.priors) == 2 and len(model.observations) == 1 else []


def _singled_out(model: Model) -> list[int]:
    if len(model.joints) > MAX_HYPOTHESES_TO_SINGLE_OUT:
        return []
    return [index for index, joint in enumerate(model.joints) if joint]


def _likeliest(model: Model) -> int:
    return model.joints.index(max(model.joints))


def _alone(model: Model) -> tuple[Row, ...]:
    return model.alone or model.observations


def _seeing(query: Query, likelihoods: Row) -> Fraction | None:
    return query.answer_from(times(query.model.priors, likelihoods))


def _figures(model: Model, index: int) -> Row:
    return (*model.priors, *model.likelihoods)


def _likelihood_ratio(odds: Query) -> list[Fraction]:
    prior_odds = odds.answer_from(odds.model.priors)
    return [odds.value / prior_odds] if prior_odds else []


def _ignoring_prior(query: Query, model: Model, of: int) -> _Results:
    if query.answer_format is AnswerFormat.ODDS:
        return [(ratio, of) for ratio in _likelihood_ratio(query)]
    return [(query.answer_from(model.likelihoods), of)]


def _swapping_a_rate(query: Query, model: Model, of: int) -> _Results:
    swapped = _rival(model, of)
    if swapped and query.about is None:
        swapped = [index for index in (0, 1) if model.likelihoods[index] != _HALF]
    for index in swapped:
        joint = model.priors[index] - model.joints[index]
        yield query.answer_from(_with(model.joints, index, joint)), index


def _leaving_one_out(query: Query, model: Model, of: int) -> _Results:
    if query.about is None or len(model.joints) > 2:
        for index in _singled_out(model):
            if index != query.about:
                yield query.answer_from(_with(model.joints, index, Fraction(0))), index


def _only_eliminating(query: Query, model: Model, of: int) -> _Results:
    if len(model.priors) > 2 and 0 in model.likelihoods:
        yield _seeing(query, tuple(Fraction(bool(rate)) for rate in model.likelihoods)), of


_CATALOGUE = (
    Misconception(
        "inverse",
        gettext_noop("Reversing the condition"),
        gettext_noop("Ask which fact you already know. That one goes after “given”."),
        define(
            "inverse",
            # Translators: {e} and {h} are clauses.
            "{you} is the probability that {e}, given that {h}. Were you answering that? The "
            "question runs the other way: you already know that {e}.",
        ),
        lesson="conditional-probability",
        rewrite=lambda q, m, h: [(m.likelihoods[h], h)],
        of_any_ask="reversing",
        in_notation=define(
            "inverse-in-notation",
            # Translators: say where your notation puts the condition.
            "Did you work out {other}? The question runs the other way: in {asked}, what you "
            "already know comes after the bar.",
        ),
    ),
    Misconception(
        "ignored-prior",
        gettext_noop("Ignoring the base rate"),
        gettext_noop("Weigh each likelihood by how common its hypothesis was to begin with."),
        define(
            "ignored-prior",
            "Did you treat the possibilities as equally likely to begin with? That gives "
            "{you}. The evidence has to be weighed against how likely each one already was.",
        ),
        lesson="base-rates",
        rewrite=_ignoring_prior,
        is_exempt=lambda q, m, h: len(set(m.priors)) == 1,
        of_any_ask="ignoring_the_prior",
    ),
    Misconception(
        "joint",
        gettext_noop("Stopping before the division"),
        gettext_noop("Divide the joint probability by the probability of the evidence."),
        define(
            "joint",
            # Translators: {h} and {e} are clauses.
            "{you} is the probability that {h} and also {e}. Did you stop there? You know that "
            "{e}, so only the {cases} who {e_plural} count.",
        ),
        lesson="bayes-rule",
        rewrite=lambda q, m, h: [(m.joints[h], h)],
        of_any_ask="not_dividing",
        in_notation=define(
            "joint-in-notation",
            "Did you stop at {other}? That is a share of all cases. Only those that meet the "
            "condition count here, so there is still a division to do.",
        ),
    ),
    Misconception(
        "prior-only",
        gettext_noop("Ignoring the evidence"),
        gettext_noop("The prior is only the starting point. Bring in the likelihood."),
        define(
            "prior-only",
            # Translators: {e} is a clause.
            "Did you stop at the prior? {you} takes no account of whether {e}.",
        ),
        lesson="bayes-rule",
        rewrite=lambda q, m, h: [(q.answer_from(m.priors), h)],
        of_any_ask="ignoring_the_condition",
        in_notation=define(
            "prior-only-in-notation",
            "Did you work out {other}? That takes no account of what you are told has happened.",
        ),
    ),
    Misconception(
        "evidence-only",
        gettext_noop("Giving the probability of the evidence"),
        gettext_noop(
            "The total for the evidence is a step on the way. Ask what part of it you need."
        ),
        define(
            "evidence-only",
            # Translators: {e} is a clause.
            "{you} is the overall probability that {e}. Did you stop there? Only some of those "
            "{cases} {h_plural}.",
        ),
        lesson="bayes-rule",
        rewrite=lambda q, m, h: [(m.evidence, h)],
        of_any_ask="giving_the_condition",
        in_notation=define(
            "evidence-only-in-notation",
            "Did you stop at {other}? That is the total to divide by. Ask what part of it you"
            " need.",
        ),
    ),
    Misconception(
        "complement",
        gettext_noop("Answering the opposite question"),
        gettext_noop("Before answering, read again which outcome is asked about."),
        define(
            "complement",
            "Did you work out the opposite outcome? Read again which one is asked about.",
        ),
        lesson="conditional-probability",
        rewrite=lambda q, m, h: [(1 - q.value, h)],
        in_steps={
            "prior": lambda m, h: [1 - m.priors[h]],
            "overall": lambda m, h: [1 - m.evidence],
            "group": lambda m, h: [1 - m.priors[h]],
        },
        of_any_ask="opposite",
    ),
    Misconception(
        "prior-over-evidence",
        gettext_noop("Leaving the likelihood out of the top"),
        gettext_noop("The top of Bayes’ rule is the prior times the likelihood."),
        define(
            "prior-over-evidence",
            "Did you divide all the {cases} who {h_plural} by all the {cases} who {e_plural}? "
            "That gives {you}. The top should count only those for which both things are true.",
        ),
        lesson="bayes-rule",
        rewrite=lambda q, m, h: [(m.priors[h] / m.evidence, h)],
        is_exempt=lambda q, m, h: m.likelihoods[h] > 1 - SMALL,
        of_any_ask="dividing_the_whole_event",
        in_notation=define(
            "prior-over-evidence-in-notation",
            "Did you put {other} on top of the fraction? The top should count only the cases "
            "in which both things are true.",
        ),
    ),
    Misconception(
        "odds-for-probability",
        gettext_noop("Giving odds for a probability"),
        gettext_noop("A probability divides by all the cases, including those on top."),
        define(
            "odds-for-probability",
            "Did you divide the favourable cases by the other cases? That gives odds. A "
            "probability divides by all the {cases} who {e_plural}.",
        ),
        lesson="odds-and-repeated-evidence",
        rewrite=lambda q, m, h: [(_ratio(q.value, 1 - q.value), h)],
        is_exempt=lambda q, m, h: m.posteriors[h] < SMALL,
        of_any_ask="odds_for_probability",
        in_notation=define(
            "odds-for-probability-in-notation",
            "Did you divide the cases that fit by the cases that do not? That gives odds. A "
            "probability divides by both together.",
        ),
    ),
    Misconception(
        "likelihood-difference",
        gettext_noop("Subtracting the likelihoods"),
        gettext_noop("Likelihoods belong to different groups. Turn each into a count first."),
        define(
            "likelihood-difference",
            "Did you subtract one rate from the other? That gives {you}, but the two rates "
            "are shares of different groups of {cases}.",
        ),
        lesson="base-rates",
        rewrite=lambda q, m, h: [(m.likelihoods[h] - m.likelihoods[i], i) for i in _rival(m, h)],
    ),
    Misconception(
        "false-alarm-complement",
        gettext_noop("Taking one minus the other group’s rate"),
        gettext_noop("A rate within one group says nothing about how large that group is."),
        define(
            "false-alarm-complement",
            "Of the {cases} who {h_plural}, {you} are not among those who {e_plural}. Were you "
            "answering that? The question is about the {cases} who {e_plural}.",
        ),
        lesson="prosecutors-fallacy",
        rewrite=lambda q, m, h: [(1 - m.likelihoods[i], i) for i in _rival(m, h)],
    ),
    Misconception(
        "unweighted-alternative",
        gettext_noop("Not weighting the alternative"),
        gettext_noop("Multiply every likelihood by its own prior, not only the first."),
        define(
            "unweighted-alternative",
            "Did you use the rate for the {cases} who {h_plural} without multiplying it by their "
            "share of all {cases}? That gives {you}.",
        ),
        lesson="total-probability",
        rewrite=lambda q, m, h: [
            (_ratio(m.joints[h], m.joints[h] + m.likelihoods[i]), i) for i in _rival(m, h)
        ],
        is_exempt=lambda q, m, h: m.priors[h] < SMALL,
    ),
    Misconception(
        "swapped-error-rate",
        gettext_noop("Using a rate in place of its complement"),
        gettext_noop(
            "Check whether the story says how often the evidence appears, or how often it does not."
        ),
        define(
            "swapped-error-rate",
            # Translators: {e} is a clause.
            "For the {cases} who {h_plural}, did you use the rate of the opposite result? You "
            "need the probability that {e}.",
        ),
        lesson="the-terms",
        rewrite=_swapping_a_rate,
        in_steps={
            "likelihood": lambda m, h: [1 - m.likelihoods[h]],
            "joint": lambda m, h: [m.priors[h] - m.joints[h]],
        },
        is_exempt=lambda q, m, h: q.about is not None and m.likelihoods[1 - h] == _HALF,
        of_any_ask="swapping_a_rate",
        in_notation=define(
            "swapped-error-rate-in-notation",
            "Did you use the rate of the opposite result in place of {other}? Check which of "
            "the two the story gives.",
        ),
    ),
    Misconception(
        "last-observation-only",
        gettext_noop("Using only the last observation"),
        gettext_noop("Every observation counts: multiply their likelihoods."),
        define(
            "last-observation-only",
            "Did you use just one observation? The last one by itself gives {you}, but "
            "they all count.",
        ),
        lesson="odds-and-repeated-evidence",
        rewrite=lambda q, m, h: [(_seeing(q, _alone(m)[-1]), h)],
        in_steps={"likelihood": lambda m, h: [_alone(m)[-1][h]]},
    ),
    Misconception(
        "first-observation-only",
        gettext_noop("Using only the first observation"),
        gettext_noop("Every observation counts: multiply their likelihoods."),
        define(
            "first-observation-only",
            "Did you stop after the first observation? That gives {you}, but they all count.",
        ),
        lesson="odds-and-repeated-evidence",
        rewrite=lambda q, m, h: (
            [(_seeing(q, _alone(m)[0]), h)] if _alone(m)[0] != _alone(m)[-1] else []
        ),
        in_steps={"likelihood": lambda m, h: [_alone(m)[0][h]]},
    ),
    Misconception(
        "with-replacement",
        gettext_noop("Treating draws as replaced"),
        gettext_noop("When a draw is not put back, count again what is left before the next."),
        define(
            "with-replacement",
            "Did you use the same chances for every draw? That gives {you}. Here each draw "
            "changes what is left for the next.",
        ),
        lesson="draws-and-trials",
        rewrite=lambda q, m, h: (
            [(_seeing(q, combined(m.alone)), h)] if _alone(m) != m.observations else []
        ),
        in_steps={"likelihood": lambda m, h: [combined(_alone(m))[h]]},
        of_any_ask="putting_back",
    ),
    Misconception(
        "hypothesis-left-out",
        gettext_noop("Leaving out a possibility"),
        gettext_noop("List every way the evidence could come about before you add."),
        define(
            "hypothesis-left-out",
            "Did you leave out the {cases} who {h_plural}? Some of them {e_plural} too.",
        ),
        lesson="many-hypotheses",
        rewrite=_leaving_one_out,
        of_any_ask="leaving_one_out",
        in_notation=define(
            "hypothesis-left-out-in-notation",
            "Did you leave out the path through “{other}”? It can happen that way too.",
        ),
    ),
    Misconception(
        "pooled",
        gettext_noop("Pooling the boxes"),
        gettext_noop("Work out the chance within each box, then weigh it by that box’s chance."),
        define(
            "pooled",
            "Did you put everything into one heap and count? That gives {you}, but one lot is "
            "chosen first and the lots differ in size, so the items are not equally likely.",
        ),
        lesson="total-probability",
        of_any_ask="pooling",
    ),
    Misconception(
        "elimination-only",
        gettext_noop("Only crossing out the impossible"),
        gettext_noop("Evidence can favour one of the remaining hypotheses over another."),
        define(
            "elimination-only",
            # Translators: {e} is a clause.
            "Did you cross out what is now impossible and share its chance among the rest? For "
            "each possibility that is left, you also need the chance that {e}.",
        ),
        lesson="many-hypotheses",
        rewrite=_only_eliminating,
    ),
    Misconception(
        "likelihood-only",
        gettext_noop("Giving a likelihood by itself"),
        gettext_noop("A likelihood holds within one group. Multiply it by that group’s share."),
        define(
            "likelihood-only",
            # Translators: {e} and {h} are clauses.
            "{you} is the probability that {e}, given that {h}. Were you answering that? Here you "
            "are not told that {h}.",
        ),
        lesson="conditional-probability",
        rewrite=lambda q, m, h: [
            (m.likelihoods[i], i) for i in (_singled_out(m) if q.about is None else [h])
        ],
        of_any_ask="one_rate_only",
        in_notation=define(
            "likelihood-only-in-notation",
            "Did you give {other}? That holds within one group only, and the question is "
            "about all of them.",
        ),
    ),
    Misconception(
        "unweighted-average",
        gettext_noop("Averaging without weights"),
        gettext_noop("Weigh each rate by the probability of its hypothesis."),
        define(
            "unweighted-average",
            "Did you take a plain average of the rates? That gives {you}, but the "
            "possibilities are not equally likely.",
        ),
        lesson="total-probability",
        rewrite=lambda q, m, h: [(add(m.next or m.likelihoods) / len(m.priors), h)],
        is_exempt=lambda q, m, h: not m.next and len(set(m.priors)) == 1,
        of_any_ask="averaging",
    ),
    Misconception(
        "likelihood-sum",
        gettext_noop("Adding rates from different groups"),
        gettext_noop("Weigh each rate by the probability of its hypothesis, then add."),
        define(
            "likelihood-sum",
            "Did you add the rates as they stand? That gives {you}, but each is a share of "
            "a different group of {cases}.",
        ),
        lesson="total-probability",
        rewrite=lambda q, m, h: [(add(m.likelihoods), h)],
        of_any_ask="adding_rates",
        in_notation=define(
            "likelihood-sum-in-notation",
            "Did you add the rates as they stand? Each is a share of a different group, so "
            "first multiply it by the probability of that group.",
        ),
    ),
    Misconception(
        "posterior-for-joint",
        gettext_noop("Reading “and” as “given”"),
        gettext_noop("“And” is a share of all cases, so there is nothing to divide by."),
        define(
            "posterior-for-joint",
            # Translators: {h} and {e} are clauses.
            "{you} is the probability that {h}, given that {e}. Were you answering that? The "
            "question asks for both at once, out of all {cases}.",
        ),
        lesson="conditional-probability",
        rewrite=lambda q, m, h: [(_ratio(q.value, m.evidence), h)],
        of_any_ask="given_for_and",
        in_notation=define(
            "posterior-for-joint-in-notation",
            "Did you work out {other}? That supposes that one of the two is already known. "
            "The question asks for both at once, out of all cases.",
        ),
    ),
    Misconception(
        "assumed-independent",
        gettext_noop("Treating the events as independent"),
        gettext_noop("Multiply by the rate within the group, not by the overall rate."),
        define(
            "assumed-independent",
            "Did you multiply the two overall probabilities? That works only for independent "
            "events. Use the rate among the {cases} who {h_plural}.",
        ),
        lesson="independence",
        rewrite=lambda q, m, h: [(m.priors[h] * m.evidence, h)],
        of_any_ask="as_if_independent",
        in_notation=define(
            "assumed-independent-in-notation",
            "Did you multiply the separate probabilities? That works only for independent "
            "events. Here, knowing one changes the chance of the other.",
        ),
    ),
    Misconception(
        "added-not-multiplied",
        gettext_noop("Adding for “and”"),
        gettext_noop("For one thing and then another, multiply."),
        define(
            "added-not-multiplied",
            "Did you add the probabilities? That gives {you}. Both happening cannot be "
            "more likely than either one.",
        ),
        lesson="conditional-probability",
        rewrite=lambda q, m, h: [(m.priors[h] + m.likelihoods[h], h)],
        in_steps={"likelihood": lambda m, h: [add(row[h] for row in m.observations)]},
        of_any_ask="adding_for_and",
    ),
    Misconception(
        "probability-for-odds",
        gettext_noop("Giving a probability for odds"),
        gettext_noop("Odds set the cases for beside the cases against, not beside the total."),
        define(
            "probability-for-odds",
            # Translators: {h} is a clause.
            "Did you work out the probability that {h}? Odds compare the cases for with the cases "
            "against, not with the total.",
        ),
        lesson="odds-and-repeated-evidence",
        rewrite=lambda q, m, h: [(m.posteriors[h], h)],
        is_exempt=lambda q, m, h: m.posteriors[h] < SMALL,
        of_any_ask="probability_for_odds",
        in_notation=define(
            "probability-for-odds-in-notation",
            "Did you work out the probability? Odds compare the cases for with the cases "
            "against, not with the total.",
        ),
    ),
    Misconception(
        "odds-reversed",
        gettext_noop("Reversing the odds"),
        gettext_noop("Odds in favour put the cases for first."),
        define(
            "odds-reversed",
            # Translators: {h} is a clause.
            "Did you give the odds against? Put the chance that {h} on the left.",
        ),
        lesson="odds-and-repeated-evidence",
        rewrite=lambda q, m, h: [(_ratio(Fraction(1), q.value), h)],
        of_any_ask="odds_against",
        in_notation=define(
            "odds-reversed-in-notation",
            "Did you give the odds against? In {asked}, the cases in which it happens come first.",
        ),
    ),
    Misconception(
        "probability-times-ratio",
        gettext_noop("Updating a probability as if it were odds"),
        gettext_noop("Turn the prior into odds before multiplying by the likelihood ratio."),
        define(
            "probability-times-ratio",
            "Did you multiply the prior probability by the likelihood ratio? That rule "
            "needs the prior odds.",
        ),
        lesson="odds-and-repeated-evidence",
        rewrite=lambda q, m, h: [(m.priors[h] * ratio, h) for ratio in _likelihood_ratio(q)],
        is_exempt=lambda q, m, h: m.priors[h] < SMALL,
        of_any_ask="probability_times_ratio",
    ),
    Misconception(
        "prediction-from-prior",
        gettext_noop("Predicting from the prior"),
        gettext_noop("Update first, then predict with the posterior."),
        define(
            "prediction-from-prior",
            # Translators: {e} is a clause.
            "{you} is the prediction before anything is observed. Did you forget that {e}? It "
            "changes how likely each possibility is.",
        ),
        lesson="bayes-and-laplace",
        rewrite=lambda q, m, h: [(q.answer_from(m.priors), h)],
        in_steps={"next": lambda m, h: [m.priors[h] * m.next[h]]},
    ),
    Misconception(
        "likeliest-only",
        gettext_noop("Betting on the likeliest hypothesis"),
        gettext_noop("Every hypothesis that is still possible has a share in a prediction."),
        define(
            "likeliest-only",
            # Translators: {h} is a clause.
            "{you} would be right if you knew that {h}. Did you assume so? It is not certain.",
        ),
        lesson="bayes-and-laplace",
        rewrite=lambda q, m, h: [(m.next[_likeliest(m)], _likeliest(m))],
    ),
    Misconception(
        "posterior-for-prediction",
        gettext_noop("Stopping at the posterior"),
        gettext_noop("After updating, weigh each hypothesis’s prediction by its posterior."),
        define(
            "posterior-for-prediction",
            # Translators: {h} and {n} are clauses.
            "{you} is the updated probability that {h}. Did you stop there? The question asks "
            "whether {n}.",
        ),
        lesson="bayes-and-laplace",
        rewrite=lambda q, m, h: [(max(m.posteriors), _likeliest(m))],
    ),
    Misconception(
        "unscaled-prediction",
        gettext_noop("Predicting what has already happened"),
        gettext_noop("What you have seen is certain now, so divide by its probability."),
        define(
            "unscaled-prediction",
            # Translators: {e} and {n} are clauses.
            "{you} is the probability, from the start, that {e} and then {n}. Did you forget to "
            "divide? The first part has already happened.",
        ),
        lesson="bayes-and-laplace",
        rewrite=lambda q, m, h: [(m.probability(NEXT & EVIDENCE), h)],
    ),
    Misconception(
        "target-for-input",
        gettext_noop("Taking the target for the input"),
        gettext_noop(
            "The target is a posterior. The input that reaches it depends on the other figures too."
        ),
        define(
            "target-for-input",
            "{you} is the target itself. Did you expect the answer to equal it? The two are "
            "shares of different groups of {cases}.",
        ),
        lesson="base-rates",
    ),
    Misconception(
        "prior-left-as-odds",
        gettext_noop("Leaving an answer as odds"),
        gettext_noop("Odds of a to b are a probability of a out of a + b."),
        define(
            "prior-left-as-odds",
            "Did you find the prior odds and stop? The question asks for a probability.",
        ),
        lesson="odds-and-repeated-evidence",
    ),
    Misconception(
        "misnamed",
        gettext_noop("Mixing up the terms"),
        gettext_noop(
            "First find which group the figure is a share of, then what is counted in it."
        ),
        define("misnamed", "Which group is the figure a share of?"),
        lesson="the-terms",
    ),
    Misconception(
        "missed-error",
        gettext_noop("Passing a faulty solution"),
        gettext_noop(
            "Check each line against the rule it claims to use, and the last against the question."
        ),
        define("missed-error", "Does every line follow from the rule it names?"),
        lesson="bayes-rule",
    ),
    Misconception(
        "wrong-group",
        gettext_noop("Counting from the wrong group"),
        gettext_noop("Each rate applies to one group. Find that group’s size first."),
        define(
            "wrong-group",
            "Did you start from the wrong group? This step is about the {cases} who {h_plural}.",
        ),
        lesson="total-probability",
        in_steps={
            "joint": lambda m, h: [share * m.likelihoods[h] for share in (Fraction(1), *m.priors)]
        },
    ),
    Misconception(
        "whole-group",
        gettext_noop("Counting a whole group"),
        gettext_noop("Within each group, keep only the cases that show the evidence."),
        define(
            "whole-group",
            "That is all the {cases} who {h_plural}. Did you mean to keep only those who "
            "{e_plural}?",
        ),
        lesson="conditional-probability",
        in_steps={"joint": lambda m, h: [m.priors[h]]},
    ),
    Misconception(
        "wrong-figure",
        gettext_noop("Picking the wrong figure from the story"),
        gettext_noop("For each figure in the story, ask: a share of what?"),
        define(
            "wrong-figure",
            "Did you take {you} from another part of the story? It describes something "
            "else. Ask of each figure: a share of which {cases}?",
        ),
        lesson="conditional-probability",
        in_steps={"prior": _figures, "likelihood": _figures, "overall": _figures},
    ),
    Misconception(
        "wrong-rate",
        gettext_noop("Applying the wrong rate"),
        gettext_noop("Match each rate to the group that it describes."),
        define(
            "wrong-rate",
            "Did you use a rate that belongs elsewhere? This step is about the {cases} who "
            "{h_plural}.",
        ),
        lesson="total-probability",
        in_steps={
            "group": _figures,
            "joint": lambda m, h: [m.priors[h] * rate for rate in m.likelihoods],
            "next": lambda m, h: [m.joints[h] * rate for rate in m.next],
        },
    ),
    Misconception(
        "joint-for-likelihood",
        gettext_noop("Reading “if” as “and”"),
        gettext_noop("Once you suppose a hypothesis, its prior plays no part."),
        define(
            "joint-for-likelihood",
            # Translators: {h} is a clause.
            "Did you multiply by the prior? Here you may suppose that {h}, so look at those "
            "{cases} alone.",
        ),
        lesson="conditional-probability",
        in_steps={"likelihood": lambda m, h: [m.joints[h]]},
    ),
    Misconception(
        "part-over-part",
        gettext_noop("Dividing one part by the other"),
        gettext_noop("A probability is a part over the whole."),
        define(
            "part-over-part",
            "Did you divide one part by the other part? A probability divides by the whole.",
        ),
        lesson="conditional-probability",
        in_steps={"likelihood": lambda m, h: [_ratio(m.likelihoods[h], 1 - m.likelihoods[h])]},
    ),
    Misconception(
        "wrong-total",
        gettext_noop("Dividing by the wrong total"),
        gettext_noop(
            "In a table, first find the row, column or grand total that the question is out of."
        ),
        define(
            "wrong-total",
            "Did you divide by the wrong total? That gives {you}. Ask whether the question "
            "picks from all the cases or from just one group, and if so which.",
        ),
        lesson="conditional-probability",
        of_any_ask="wrong_total",
    ),
    Misconception(
        "overlap-counted-twice",
        gettext_noop("Adding without taking off the overlap"),
        gettext_noop(
            "Before adding for “or”, ask whether both can happen. If so, take the overlap off once."
        ),
        define(
            "overlap-counted-twice",
            "Did you just add them? They can happen together, so those cases have been "
            "counted more than once.",
        ),
        lesson="and-or-not",
        of_any_ask="keeping_the_overlap",
    ),
    Misconception(
        "exclusive-for-independent",
        gettext_noop("Mixing up exclusive and independent"),
        gettext_noop(
            "Exclusive events never happen together. Independent events do, as often as the "
            "product of their probabilities says."
        ),
        define(
            "exclusive-for-independent",
            "Did you mix up “exclusive” and “independent”? Exclusive events never happen "
            "together. Independent events can, and neither changes the chance of the other.",
        ),
        lesson="independence",
        of_any_ask="exclusive_for_independent",
    ),
    Misconception(
        "one-order-only",
        gettext_noop("Forgetting the other orders"),
        gettext_noop("List the orders in which it could happen, and count every one."),
        define(
            "one-order-only",
            "Did you work out just one order? That gives {you}, but the same result can come "
            "in another order too.",
        ),
        lesson="draws-and-trials",
        of_any_ask="one_order_only",
    ),
)
MISCONCEPTIONS = {entry.slug: entry for entry in _CATALOGUE}

define("also-matches", "{question}")  # Stored feedback has this code where several methods fitted.
_would_pass = define("unfair.method", "The wrong method “{title}” would be marked correct.")


_OF_SEVERAL_OBSERVATIONS = ("last-observation-only", "first-observation-only", "with-replacement")


def wrong_methods(query: Query, slugs: Sequence[str]) -> list[Method]:
    """Return the values that these misconceptions give, then those of misused observations."""
    model, of = query.model, query.about or 0
    if len(model.observations) > 1:
        slugs = (*slugs, *_OF_SEVERAL_OBSERVATIONS)
    return [
        Method(slug, value, index)
        for slug in slugs
        for value, index in MISCONCEPTIONS[slug].rewrite(query, model, of)
        if value is not None and value.numerator >= 0
    ]


def pooled(problem: Problem, query: Query) -> list[Method]:
    """Return what comes of tipping boxes of different sizes together, if the story has boxes."""
    given = problem.given
    if len(given.observations) != 1 or given.total or query.model.next:
        return []
    texts = [text for text in given.observations[0] if text and "/" in text]
    # Outside the urn family, a plain 1/6 is a chance rather than a count of what a box holds.
    if len(texts) < len(given.priors) or not (
        problem.family == "urn" or all("/(" in text for text in texts)
    ):
        return []
    sizes = []
    for formula in map(read_formula, texts):
        if not isinstance(formula, Operation) or formula.sign != "/":
            return []
        sizes.append(evaluate(formula.right, {}))
    hits = times(tuple(sizes), query.model.likelihoods)
    if len(set(sizes)) == 1 or any(count.denominator != 1 for count in (*sizes, *hits)):
        return []
    whole = add(sizes)
    value = query.answer_from(tuple(count / whole for count in hits))
    # If boxes are chosen in proportion to their sizes, pooling them is sound.
    is_sound = query.model.priors == tuple(size / whole for size in sizes)
    return [] if value is None or is_sound else [Method("pooled", value, query.about or 0)]


def step_methods(
    quantity: str, model: Model, index: int, slugs: Iterable[str], scale: int = 1
) -> list[Method]:
    """Return the values that these misconceptions give at a step, out of `scale` cases."""
    return [
        Method(slug, scale * share, index)
        for slug in slugs
        for share in MISCONCEPTIONS[slug].in_steps[quantity](model, index)
        if share is not None
    ]


def is_exempt(slug: str, query: Query) -> bool:
    return MISCONCEPTIONS[slug].is_exempt(query, query.model, query.about or 0)


_FIRST_FOR_ANY_ASK = (
    "wrong-total",
    "pooled",
    "overlap-counted-twice",
    "with-replacement",
    "one-order-only",
)
_FOR_ANY_ASK = sorted(
    ((entry.slug, entry.of_any_ask) for entry in _CATALOGUE if entry.of_any_ask),
    key=lambda pair: pair[0] not in _FIRST_FOR_ANY_ASK,
)
"""Where several give one value, the one that is particular to this shape of problem is named."""


def wrong_values(
    model: "solving.Model", ask: "Term", labels: Mapping[str, str] | None = None
) -> list[Method]:
    """Return the values that misconceptions give for an ask in the notation."""
    # Loaded late, so that grading in bulk starts without the solver and the parser.
    found = import_module("problems.grading.rewrites").results(model, ask, _FOR_ANY_ASK)
    return [
        Method(slug, value, 0, is_exempt, (ask, about or ask), labels)
        for slug, (value, about, is_exempt) in found
    ]


def diagnose(method: Method, wording: Wording, answer: str) -> Message:
    """Ask about a misconception in the problem's own terms."""
    entry = MISCONCEPTIONS[method.slug]
    if method.terms:
        show = import_module("problems.notation.statements").show
        asked, other = (show(term, method.labels) for term in method.terms)
        return (entry.in_notation or entry.question)(you=answer, asked=asked, other=other)
    subject, evidence = wording.hypotheses[method.hypothesis], wording.evidence
    return entry.question(
        you=answer,
        cases=wording.cases,
        pronoun=wording.pronoun,
        h=subject.clause,
        h_plural=subject.plural,
        e=evidence.clause,
        e_plural=evidence.plural,
        n=wording.next.clause,
    )


def would_pass(slug: str) -> Message:
    return _would_pass(title=MISCONCEPTIONS[slug].title)
