"""Draw a problem from a scenario. The same scenario and seed always give the same problem."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import NamedTuple, overload

from problems.exercise import PartProblem
from problems.languages import speaking
from problems.messages import define
from problems.model import ImpossibleError, givens
from problems.model.table import NO_EVIDENCE, Model, Row
from problems.notation.expressions import (
    Expression,
    UnreadableError,
    as_plain_text,
    evaluate,
    substitute,
)
from problems.notation.grammar import MAX_LENGTH
from problems.problem import Ask, Given, Problem
from problems.questions import QUESTION_TYPES, question_for
from problems.questions.base import BayesQuestion
from problems.scenario.conclusions import explained
from problems.scenario.draws import Values, check_requirements, draw_values, first_usable, shuffled
from problems.scenario.look_alikes import clearest
from problems.scenario.parts_generation import generate_parts, illustrate_parts
from problems.scenario.parts_schema import PartsScenario
from problems.scenario.render import fill, wording_of
from problems.scenario.schema import BayesScenario, Observation, Scenario

MAX_REPEATS = 20
_LARGEST_FIGURE = 10**18

_no_share = define("impossible.no-share", "A hypothesis has no share of the cases.")
_bad_repeats = define(
    "impossible.bad-repeats", "“times” is not a whole number from 0 to {max_repeats}."
)
_too_many_observations = define(
    "impossible.too-many-observations", "More than {max_repeats} things are observed."
)
_no_observations = define("impossible.no-observations", "Nothing is observed.")
_too_many_digits = define("impossible.too-many-digits", "A figure has too many digits.")
_long_working = define(
    "impossible.long-working", "A figure’s working is longer than {max_length} characters."
)


class _Draw(NamedTuple):
    question: BayesQuestion
    values: Values
    words: dict[str, str]


@overload
def generate(scenario: BayesScenario, seed: int) -> Problem: ...
@overload
def generate(scenario: Scenario, seed: int) -> Problem | PartProblem: ...
def generate(scenario: Scenario, seed: int) -> Problem | PartProblem:
    """Return a draw that is possible and fair. Of several parts, return the first."""
    with speaking(scenario.language):
        return _generate(scenario, Random(f"{scenario.id}:{seed}"))


def _generate(scenario: Scenario, random: Random) -> Problem | PartProblem:
    if isinstance(scenario, PartsScenario):
        return generate_parts(scenario, random)
    assert isinstance(scenario, BayesScenario)
    # Chosen once, so that rejected draws do not make one answer commoner than another.
    ask = choose_ask(scenario, random)
    first = first_usable(
        scenario, lambda: _usable(scenario, ask, draw_values(scenario, random), random)
    )
    asked = first.question.ask

    def again(random: Random) -> _Draw:
        return _usable(scenario, ask, draw_values(scenario, random), random, asked.of)

    best = clearest(scenario, asked, first, again, lambda drawn: [drawn.question], random)
    return explained(scenario, *best)


def choose_ask(scenario: BayesScenario, random: Random) -> Ask:
    ask = scenario.ask
    under = list(scenario.hypotheses).index(ask.under) if ask.under else 0
    return QUESTION_TYPES[ask.kind].choose(random, ask.unknown, under, ask.terms)


def draw(scenario: BayesScenario, ask: Ask, random: Random) -> Problem:
    """Make one draw, or raise ImpossibleError with the reason for rejecting it."""
    return checked(scenario, ask, draw_values(scenario, random), random)


def checked(scenario: BayesScenario, ask: Ask, values: Values, random: Random) -> Problem:
    """Tell the story with these values, or raise ImpossibleError with the reason not to."""
    with speaking(scenario.language):
        return explained(scenario, *_usable(scenario, ask, values, random))


def _usable(
    scenario: BayesScenario, ask: Ask, values: Values, random: Random, of: int | None = None
) -> _Draw:
    check_requirements(scenario, values)
    values = shuffled(scenario, values, random)
    problem, words = _tell(scenario, ask, values, random, of)
    if min(problem.model.priors) <= 0:
        raise ImpossibleError(_no_share())
    if not any(problem.model.joints):
        raise ImpossibleError(NO_EVIDENCE)
    question = question_for(problem)
    # Fixed numbers cannot be drawn again, so their author is told of a lenient mark instead.
    if reason := question.defect() or (None if scenario.is_fixed else question.unfairness()):
        raise ImpossibleError(reason)
    return _Draw(question, values, words)


@overload
def illustrate(scenario: BayesScenario, chosen: Values) -> Problem: ...
@overload
def illustrate(scenario: Scenario, chosen: Values) -> Problem | PartProblem: ...
def illustrate(scenario: Scenario, chosen: Values) -> Problem | PartProblem:
    """Tell the story with these parameter values, in or out of range, fair or not."""
    with speaking(scenario.language):
        return _illustrate(scenario, chosen)


def _illustrate(scenario: Scenario, chosen: Values) -> Problem | PartProblem:
    random, values = Random(0), dict(chosen)
    for name, parameter in scenario.parameters.items():
        if name not in values:
            values[name] = parameter.draw(random, values)
    if isinstance(scenario, PartsScenario):
        return illustrate_parts(scenario, values)
    assert isinstance(scenario, BayesScenario)
    first = scenario.model_copy(
        update={
            "ask": scenario.ask.model_copy(update={"of": scenario.ask.of[:1]}),
            "settings": scenario.settings[:1],
        }
    )
    problem, words = _tell(first, choose_ask(first, random), values, random)
    with suppress(ImpossibleError, UnreadableError):  # With no answer there is nothing to conclude.
        return explained(scenario, question_for(problem), values, words)
    return problem


def _tell(
    scenario: BayesScenario, ask: Ask, values: Values, random: Random, of: int | None = None
) -> tuple[Problem, dict[str, str]]:
    """Return the problem, and the words that its placeholders stood for."""
    words, stated = _written(scenario, values)
    observations = _repeated(scenario, values)
    if of is None:
        offered = scenario.ask.of
        of = list(scenario.hypotheses).index(random.choice(offered)) if offered else 0
    ask, question_type = replace(ask, of=of), QUESTION_TYPES[ask.type]
    model = _model(scenario, values, observations)
    if scenario.ask.target:
        model = question_type.completed(model, ask, evaluate(scenario.ask.target, values))
    query = question_type.query_on(model, of)
    words |= random.choice(scenario.settings)
    wording = wording_of(scenario, observations, words)
    words["asked"] = wording.hypotheses[of].clause
    words |= question_type.story_words(query, ask, wording, random)
    problem = Problem(
        scenario=scenario.id,
        family=scenario.family,
        level=scenario.level,
        title=scenario.title,
        story=fill(scenario.story, words),
        table=[[fill(cell, words) for cell in row] for row in scenario.table],
        question=fill(scenario.ask.text, words),
        model=model,
        ask=ask,
        given=_given(scenario, observations, stated),
        wording=wording,
        coincides=scenario.coincides,
        language=scenario.language,
    )
    return problem, words


def _written(
    scenario: BayesScenario, values: Values
) -> tuple[dict[str, str], dict[str, Expression]]:
    """Return each parameter as the story words it, and as the working starts from it."""
    words: dict[str, str] = {}
    stated: dict[str, Expression] = {}
    for name, parameter in scenario.parameters.items():
        words[name], stated[name] = parameter.written(name, values[name])
        if parameter.formula is not None and name not in scenario.stated:
            stated[name] = substitute(parameter.formula, stated)
    return words, stated


def _repeated(scenario: BayesScenario, values: Values) -> list[Observation]:
    observations = []
    for observation in scenario.given.observations:
        times = evaluate(observation.times, values)
        if times.denominator != 1 or not 0 <= times.numerator <= MAX_REPEATS:
            raise ImpossibleError(_bad_repeats(max_repeats=MAX_REPEATS))
        observations += [observation] * times.numerator
    if len(observations) > MAX_REPEATS:
        raise ImpossibleError(_too_many_observations(max_repeats=MAX_REPEATS))
    if not observations:
        raise ImpossibleError(_no_observations())
    return observations


def _model(scenario: BayesScenario, values: Values, observations: list[Observation]) -> Model:
    given, names = scenario.given, tuple(scenario.hypotheses)

    def figure(formula: Expression) -> Fraction:
        value = evaluate(formula, values)
        if max(abs(value.numerator), value.denominator) > _LARGEST_FIGURE:
            raise ImpossibleError(_too_many_digits())
        return value

    def partial(formulas: Mapping[str, Expression]) -> list[Fraction | None]:
        return [figure(formulas[name]) if name in formulas else None for name in names]

    def row(formulas: Mapping[str, Expression]) -> Row:
        """A likelihood that is to be solved for stands as 1 until then."""
        return tuple([Fraction(1) if rate is None else rate for rate in partial(formulas)])

    overall = None if given.evidence is None else figure(given.evidence)
    first = observations[0].likelihoods
    if given.total is not None:
        total = figure(given.total)
        priors, only = givens.from_counts(total, partial(given.priors), partial(first), overall)
        rows = [only]
    elif overall is not None:
        priors = givens.shares(partial(given.priors))
        rows = [givens.from_marginal(priors, partial(first), overall)]
    else:
        priors = givens.shares(partial(given.priors))
        rows = [row(seen.likelihoods) for seen in observations]
    alone: tuple[Row, ...] = ()
    if any(seen.alone for seen in observations):
        alone = tuple([row(seen.alone or seen.likelihoods) for seen in observations])
    return Model(names, priors, tuple(rows), alone, row(given.next) if given.next else ())


def _given(
    scenario: BayesScenario, observations: list[Observation], written: Mapping[str, Expression]
) -> Given:
    given, names = scenario.given, list(scenario.hypotheses)

    def stated(formula: Expression | None) -> str | None:
        text = None if formula is None else as_plain_text(substitute(formula, written))
        if text and len(text) > MAX_LENGTH:
            raise ImpossibleError(_long_working(max_length=MAX_LENGTH))
        return text

    return Given(
        priors=[stated(given.priors.get(n)) if given.priors else f"1/{len(names)}" for n in names],
        observations=[[stated(seen.likelihoods.get(n)) for n in names] for seen in observations],
        evidence=stated(given.evidence),
        next=[text for name in names if (text := stated(given.next.get(name)))],
        total=stated(given.total),
        target=stated(scenario.ask.target),
    )
