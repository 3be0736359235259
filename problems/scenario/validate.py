"""Check that the fields of a scenario agree with each other."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from string import Template

from problems.grading.misconceptions import MISCONCEPTIONS
from problems.messages import Message, define
from problems.notation.expressions import ONE, Expression, Name, Number, Operation, names
from problems.scenario.field_types import MISSING
from problems.scenario.schema import BayesScenario, Scenario
from problems.scenario.spellings import percent_after

MAX_TERMS = 40
"""In one formula, once the parameters that the story does not state are written out."""

Faults = Iterator[tuple[str, Message]]
"""Each field at fault, with the reason."""

_NOT_A_HYPOTHESIS = define("scenario.not-a-hypothesis", "“{name}” is not a hypothesis.")
_NOT_A_METHOD = define("scenario.not-a-method", "“{name}” is not a known wrong method.")
NOT_A_PARAMETER = define("scenario.not-a-parameter", "“{name}” is not a parameter.")
_NOT_SHOWN = define("scenario.not-shown", "“{name}” is not shown in the story or its table.")
_NOT_EARLIER = define("scenario.not-earlier", "“{name}” is not an earlier parameter.")
NOT_STATED = define("scenario.not-stated", "“{name}” is not stated in the story.")
_NOT_A_PLACEHOLDER = define("scenario.not-a-placeholder", "“{name}” is not a known placeholder.")
_TOO_MANY_TERMS = define("scenario.too-many-terms", "Written out, this has over {limit} terms.")
_ABOUT_NO_HYPOTHESIS = define(
    "scenario.about-no-hypothesis", "A question of kind {kind} is about no one hypothesis."
)
_NEEDS_TWO = define("scenario.needs-two", "A question of kind {kind} needs exactly two.")
_RATES_ALONE = define("scenario.rates-alone", "A question of kind {kind} starts from rates alone.")
_ALREADY_A_PERCENTAGE = define(
    "scenario.already-a-percentage",
    "“{name}” is already a percentage, so leave out the % or the 100.",
)
_ALSO_A_PARAMETER = define("scenario.also-a-parameter", "“{name}” is also a parameter.")
_TOO_LARGE_A_CHANCE = define(
    "scenario.too-large-a-chance",
    "{figure} is too large for a chance. Write a percentage with %, or give a total for head "
    "counts.",
)
_WHICH_HYPOTHESIS = define(
    "scenario.which-hypothesis", "Say which hypothesis the question is about."
)
_NEEDS_ASKED = define(
    "scenario.needs-asked",
    "The question is about one of several hypotheses, so name it with $asked.",
)
_ONLY_FOR_PREDICTION = define(
    "scenario.only-for-prediction", "This goes with a prediction, and with no other question."
)
_PREDICTION_NEEDS_RATES = define(
    "scenario.prediction-needs-rates", "A prediction needs rates, not head counts."
)
_STATES_THE_ANSWER = define(
    "scenario.states-the-answer", "The story cannot state what the question asks for."
)
_ONLY_FOR_NAMING = define(
    "scenario.only-for-naming", "This goes with a name-quantity question, and with no other."
)
_NEEDS_SENTENCE = define(
    "scenario.needs-sentence", "Write $sentence where the quantity to be named is to be stated."
)
_NEEDS_LEGEND = define(
    "scenario.needs-legend", "Write $legend where the story is to say what H and E stand for."
)
_ONLY_FOR_SOLVING = define(
    "scenario.only-for-solving", "This goes with solving for an input, and with no other question."
)
_GIVES_THE_UNKNOWN = define(
    "scenario.gives-the-unknown", "Leave out the figure that is to be found."
)
_ONE_FIGURE_TOO_MANY = define(
    "scenario.one-figure-too-many", "Leave one figure out: it follows from the overall figure."
)
_ONE_OBSERVATION_ONLY = define(
    "scenario.one-observation-only", "A total, an overall figure or an unknown allows only one."
)
_UNEVEN_SHUFFLE = define(
    "scenario.uneven-shuffle", "Give rows of the same length, and name each parameter once."
)
_SHUFFLE_IT_TOO = define(
    "scenario.shuffle-it-too", "This uses a shuffled parameter, so shuffle it too."
)
_PERCENT_IN_UNIT = define(
    "scenario.percent-in-unit",
    "Put the % in its values, such as 1% to 8%, and not in the word after it.",
)
_NOT_A_PERCENTAGE = define(
    "scenario.not-a-percentage",
    "The story makes this a percentage, so give it as one, such as 1% to 8%.",
)
_NOT_A_COUNT = define("scenario.not-a-count", "With a total, give this as a number of cases.")
_UNEVEN_SETTINGS = define("scenario.uneven-settings", "Every setting must have the same keys.")
_UNEVEN_TABLE = define("scenario.uneven-table", "Every row must have the same number of cells.")
_SAME_WORDS = define("scenario.same-words", "Another hypothesis has the same words.")
_NEEDS_PLACEHOLDER = define("scenario.needs-placeholder", "Write ${name} in the story.")
_ONLY_THE_LAST = define(
    "scenario.only-the-last", "Only the last closing sentence can go without a condition."
)
_WHERE_TO_WRITE = {"sentence": _NEEDS_SENTENCE, "legend": _NEEDS_LEGEND}


def faults(scenario: BayesScenario) -> Faults:
    yield from _text_faults(scenario)
    for check in (_wording_faults, _question_faults, _setup_faults, _given_faults):
        yield from check(scenario)
    yield from _parameter_faults(scenario)
    yield from _formula_faults(scenario)
    yield from _shuffle_faults(scenario)
    yield from _percent_faults(scenario)
    yield from _scale_faults(scenario)
    yield from _conclusion_faults(scenario)


def common_faults(scenario: Scenario) -> Faults:
    """Check what both formats have."""
    for check in (_text_faults, _parameter_faults, _shuffle_faults, _percent_faults):
        yield from check(scenario)


def unknown(
    field: str, used: Iterable[str], known: Iterable[str], message: Callable[..., Message]
) -> Faults:
    for name in sorted(set(used) - set(known)):
        yield field, message(name=name)


def unreachable(field: str, conditions: Sequence[object]) -> Faults:
    """A sentence with no condition always stands, so it comes last."""
    if None in conditions[:-1]:
        yield f"{field}.{conditions.index(None)}.when", _ONLY_THE_LAST()


def _conclusion_faults(scenario: BayesScenario) -> Faults:
    known = {*scenario.parameters, *scenario.results}
    yield from unreachable("conclusion", [ending.when for ending in scenario.conclusion])
    for n, ending in enumerate(scenario.conclusion):
        yield from unknown(f"conclusion.{n}.when", ending.compared, known, NOT_A_PARAMETER)


def _question_faults(scenario: BayesScenario) -> Faults:
    ask, given, question = scenario.ask, scenario.given, scenario.question_type
    if not question.about_one_hypothesis and ask.of:
        yield "ask.of", _ABOUT_NO_HYPOTHESIS(kind=ask.kind)
    if question.about_one_hypothesis and not ask.of:
        yield "ask.of", _WHICH_HYPOTHESIS()
    yield from unknown("ask.of", ask.of, scenario.hypotheses, _NOT_A_HYPOTHESIS)
    if len(set(ask.of)) > 1 and not {"asked", "legend", "sentence"} & scenario.stated:
        yield "ask.text", _NEEDS_ASKED()
    for field, part in (("next", scenario.next), ("given.next", given.next)):
        if question.predicts != bool(part):
            yield field, _ONLY_FOR_PREDICTION()
    if question.predicts and given.total is not None:
        yield "given.total", _PREDICTION_NEEDS_RATES()
    if not question.may_state_evidence and given.evidence is not None:
        yield "given.evidence", _STATES_THE_ANSWER()


def _setup_faults(scenario: BayesScenario) -> Faults:
    ask, given, question = scenario.ask, scenario.given, scenario.question_type
    if question.needs_terms != bool(ask.terms):
        yield "ask.terms", _ONLY_FOR_NAMING()
    if (needed := question.needs_placeholder) and needed not in scenario.stated:
        yield "story", _WHERE_TO_WRITE.get(needed, _NEEDS_PLACEHOLDER)(name=needed)
    solving = question.solves_for_input
    for name in ("unknown", "under", "target"):
        if solving != bool(getattr(ask, name)):
            yield f"ask.{name}", MISSING() if solving else _ONLY_FOR_SOLVING()
    if question.asks_model_value:
        return
    if question.needs_two_hypotheses and len(scenario.hypotheses) != 2:
        yield "hypotheses", _NEEDS_TWO(kind=ask.kind)
    for name in ("evidence", "total"):
        if getattr(given, name) is not None:
            yield f"given.{name}", _RATES_ALONE(kind=ask.kind)
    if solving:
        yield from unknown("ask.under", [ask.under], scenario.hypotheses, _NOT_A_HYPOTHESIS)
        reason = _GIVES_THE_UNKNOWN()
        if ask.unknown == "prior" and given.priors:
            yield f"given.priors.{next(iter(given.priors))}", reason
        if ask.unknown != "prior" and ask.under in given.observations[0].likelihoods:
            yield f"given.observations.0.likelihoods.{ask.under}", reason


def _given_faults(scenario: BayesScenario) -> Faults:
    given, count = scenario.given, len(scenario.hypotheses)
    has_marginal = given.evidence is not None
    one_left_out = has_marginal or scenario.ask.unknown in ("likelihood", "complement")
    rows = [("priors", given.priors, {count, count - 1} | ({0} if given.total is None else set()))]
    rows.append(("next", given.next, {0, count}))
    for index, observation in enumerate(given.observations):
        where = f"observations.{index}"
        rows.append((f"{where}.likelihoods", observation.likelihoods, {count - one_left_out}))
        rows.append((f"{where}.alone", observation.alone, {0, count}))
    for field, row, sizes in rows:
        yield from unknown(f"given.{field}", row, scenario.hypotheses, _NOT_A_HYPOTHESIS)
        if len(row) > max(sizes):
            yield f"given.{field}", _ONE_FIGURE_TOO_MANY()
        elif len(row) not in sizes:
            missing = next(name for name in scenario.hypotheses if name not in row)
            yield f"given.{field}.{missing}", MISSING()
    single = len(given.observations) == 1 and given.observations[0].times == ONE
    if (has_marginal or given.total is not None or scenario.ask.unknown) and not single:
        yield "given.observations", _ONE_OBSERVATION_ONLY()


def _shuffle_faults(scenario: Scenario) -> Faults:
    moved = list(chain(*scenario.shuffle))
    yield from unknown("shuffle", moved, scenario.parameters, NOT_A_PARAMETER)
    yield from unknown("shuffle", moved, scenario.stated, _NOT_SHOWN)
    if len(set(moved)) < len(moved) or len(set(map(len, scenario.shuffle))) > 1:
        yield "shuffle", _UNEVEN_SHUFFLE()
    for name, parameter in scenario.parameters.items():
        if name not in moved and set(names(parameter.formula or ONE)) & set(moved):
            yield f"parameters.{name}", _SHUFFLE_IT_TOO()


def _terms(formula: Expression, sizes: dict[str, int]) -> int:
    if isinstance(formula, Operation):
        return _terms(formula.left, sizes) + _terms(formula.right, sizes)
    return sizes.get(formula.text, 1) if isinstance(formula, Name) else 1


def deducible(scenario: Scenario) -> set[str]:
    """Return the parameters that the student reads, or can work out from those."""
    readable = set(scenario.stated)
    for name, parameter in scenario.parameters.items():
        if parameter.formula is not None and set(names(parameter.formula)) <= readable:
            readable.add(name)
    return readable


def _sizes(scenario: Scenario) -> dict[str, int]:
    """Return how many terms each parameter brings into a formula."""
    sizes: dict[str, int] = {}
    for name, parameter in scenario.parameters.items():
        sizes[name] = 1 if name in scenario.stated else _terms(parameter.formula or ONE, sizes)
    return sizes


def _parameter_faults(scenario: Scenario) -> Faults:
    sizes, earlier = _sizes(scenario), set[str]()
    for name, parameter in scenario.parameters.items():
        formula, field = parameter.formula or ONE, f"parameters.{name}"
        yield from unknown(field, names(formula), earlier, _NOT_EARLIER)
        if _terms(formula, sizes) > MAX_TERMS:
            yield field, _TOO_MANY_TERMS(limit=MAX_TERMS)
        earlier.add(name)
    for rule in scenario.require:
        yield from unknown(
            "require", [*names(rule.left), *names(rule.right)], sizes, NOT_A_PARAMETER
        )


def _formula_faults(scenario: BayesScenario) -> Faults:
    sizes, readable = _sizes(scenario), deducible(scenario)
    needed = scenario.question_type.needs_figures_of
    for field, hypothesis, formula in given_formulas(scenario):
        yield from unknown(field, names(formula), sizes, NOT_A_PARAMETER)
        if _terms(formula, sizes) > MAX_TERMS:
            yield field, _TOO_MANY_TERMS(limit=MAX_TERMS)
        if needed == "all" or (needed == "asked" and hypothesis in scenario.ask.of):
            yield from unknown(field, names(formula), readable, NOT_STATED)


def _over_a_hundred(formula: Expression) -> Iterator[str]:
    """Yield the names that are divided by 100, as a per cent sign after one also does."""
    if isinstance(formula, Operation):
        if formula.sign == "/" and isinstance(formula.right, Number) and formula.right.value == 100:
            yield from names(formula.left)
        yield from chain(_over_a_hundred(formula.left), _over_a_hundred(formula.right))


def _percent_faults(scenario: Scenario) -> Faults:
    """Find where the story and the key would differ over what is a percentage."""
    for name, parameter in scenario.parameters.items():
        field = f"parameters.{name}"
        if any(re.match(percent_after(), word) for word in parameter.unit or ()):
            yield field, _PERCENT_IN_UNIT()
        if parameter.show != "percent" and scenario.follows(name, percent_after()):
            yield field, _NOT_A_PERCENTAGE()
    for name, parameter in scenario.parameters.items():
        yield from _divided_again(scenario, f"parameters.{name}", parameter.formula or ONE)


def _divided_again(scenario: Scenario, field: str, formula: Expression) -> Faults:
    for name in _over_a_hundred(formula):
        if scenario.parameters[name].show == "percent":
            yield field, _ALREADY_A_PERCENTAGE(name=name)


def _scale_faults(scenario: BayesScenario) -> Faults:
    """Find figures that are a percentage twice over, or a chance where a count is wanted."""
    counted = scenario.given.total is not None
    figures = [(field, formula) for field, _, formula in given_formulas(scenario)]
    for field, formula in figures:
        yield from _divided_again(scenario, field, formula)
    for field, formula in figures:
        if not isinstance(formula, Number) or field.endswith(".times"):
            continue
        if counted and formula.text.endswith("%"):
            yield field, _NOT_A_COUNT()
        if not counted and formula.value > 1:
            yield field, _TOO_LARGE_A_CHANCE(figure=formula.text)


def given_formulas(scenario: BayesScenario) -> Iterator[tuple[str, str | None, Expression]]:
    """Yield each figure that the model starts from, after its field and its hypothesis."""
    given = scenario.given
    rows = {"given.priors": given.priors, "given.next": given.next}
    whole = {"given.total": given.total, "given.evidence": given.evidence}
    for index, observation in enumerate(given.observations):
        where = f"given.observations.{index}"
        rows |= {
            f"{where}.likelihoods": observation.likelihoods,
            f"{where}.alone": observation.alone,
        }
        whole[f"{where}.times"] = observation.times
    for field, row in rows.items():
        yield from ((f"{field}.{name}", name, formula) for name, formula in row.items())
    for field, figure in (*whole.items(), ("ask.target", scenario.ask.target)):
        if figure is not None:
            yield field, None, figure


def _text_faults(scenario: Scenario) -> Faults:
    words = scenario.settings[0].keys()
    if any(setting.keys() != words for setting in scenario.settings):
        yield "settings", _UNEVEN_SETTINGS()
    for name in sorted(words & scenario.parameters.keys()):
        yield "settings", _ALSO_A_PARAMETER(name=name)
    known = {*scenario.parameters, *words}
    for field, text in scenario.texts.items():
        allowed = known | scenario.derived_placeholders(field)
        yield from unknown(field, Template(text).get_identifiers(), allowed, _NOT_A_PLACEHOLDER)
    if len({len(row) for row in scenario.table}) > 1:
        yield "table", _UNEVEN_TABLE()
    yield from unknown("coincides", scenario.coincides, MISCONCEPTIONS, _NOT_A_METHOD)


def _wording_faults(scenario: BayesScenario) -> Faults:
    for part in ("label", "clause"):
        said = [getattr(event, part).casefold() for event in scenario.hypotheses.values()]
        for index, name in enumerate(scenario.hypotheses):
            if said[index] in said[:index]:
                yield f"hypotheses.{name}.{part}", _SAME_WORDS()
