"""Check that the parts of a scenario agree with each other."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from string import Template

from problems.grading.misconceptions import MISTAKES
from problems.model import Kind
from problems.model.task import TaskKind
from problems.notation.expressions import ONE, Expression, Name, Number, Operation, names
from problems.scenario.field_types import PERCENT_AFTER
from problems.scenario.schema import EventText, Scenario

ABOUT_EVERY_HYPOTHESIS = (Kind.EVIDENCE, Kind.PREDICTIVE, TaskKind.MOST_LIKELY)
MAX_TERMS = 40
"""In one formula, once the parameters that the story does not state are written out."""

Faults = Iterator[tuple[str, str]]
"""Each field at fault, with the reason."""


def faults(scenario: Scenario) -> Faults:
    for check in (_text_faults, _question_faults, _task_faults, _given_faults, _formula_faults):
        yield from check(scenario)
    yield from _shuffle_faults(scenario)
    yield from _scale_faults(scenario)


def _unknown(field: str, used: Iterable[str], known: Iterable[str], what: str) -> Faults:
    for name in sorted(set(used) - set(known)):
        yield field, f"“{name}” is not {what}"


def _question_faults(scenario: Scenario) -> Faults:
    ask, given = scenario.ask, scenario.given
    if ask.kind in ABOUT_EVERY_HYPOTHESIS and ask.of:
        yield "ask.of", f"a question of kind {ask.kind} is about no one hypothesis"
    if ask.kind not in ABOUT_EVERY_HYPOTHESIS and not ask.of:
        yield "ask.of", "say which hypothesis the question is about"
    yield from _unknown("ask.of", ask.of, scenario.hypotheses, "a hypothesis")
    if len(set(ask.of)) > 1 and not {"asked", "legend", "sentence"} & scenario.stated:
        yield "ask.text", "the question is about one of several hypotheses, so name it with $asked"
    yield from _unknown("coincides", scenario.coincides, MISTAKES, "a known wrong method")
    for field, part in (("next", scenario.next), ("given.next", given.next)):
        if (ask.kind is Kind.PREDICTIVE) != bool(part):
            yield field, "this goes with a prediction, and with no other question"
    if ask.kind is Kind.PREDICTIVE and given.total is not None:
        yield "given.total", "a prediction needs rates, not head counts"
    if ask.kind is Kind.EVIDENCE and given.evidence is not None:
        yield "given.evidence", "the story cannot state what the question asks for"


def _task_faults(scenario: Scenario) -> Faults:
    ask, given = scenario.ask, scenario.given
    if (ask.kind is TaskKind.NAME_QUANTITY) != bool(ask.terms):
        yield "ask.terms", "this goes with a name-quantity question, and with no other"
    if ask.terms and "sentence" not in scenario.stated:
        yield "story", "write $sentence where the quantity to be named is to be stated"
    if ask.kind is TaskKind.SPOT_ERROR and "legend" not in scenario.stated:
        yield "story", "write $legend where the story is to say what H and E stand for"
    solving = ask.kind is TaskKind.SOLVE_FOR
    for name in ("unknown", "under", "target"):
        if solving != bool(getattr(ask, name)):
            yield f"ask.{name}", "this goes with solving for an input, and with no other question"
    if not isinstance(ask.kind, TaskKind):
        return
    if ask.kind is not TaskKind.MOST_LIKELY and len(scenario.hypotheses) != 2:
        yield "hypotheses", f"a question of kind {ask.kind} needs exactly two"
    for name in ("evidence", "total"):
        if getattr(given, name) is not None:
            yield f"given.{name}", f"a question of kind {ask.kind} starts from rates alone"
    if solving:
        yield from _unknown("ask.under", [ask.under], scenario.hypotheses, "a hypothesis")
        reason = "leave out the figure that is to be found"
        if ask.unknown == "prior" and given.priors:
            yield f"given.priors.{next(iter(given.priors))}", reason
        if ask.unknown != "prior" and ask.under in given.observations[0].likelihoods:
            yield f"given.observations.0.likelihoods.{ask.under}", reason


def _given_faults(scenario: Scenario) -> Faults:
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
        yield from _unknown(f"given.{field}", row, scenario.hypotheses, "a hypothesis")
        if len(row) > max(sizes):
            yield f"given.{field}", "leave one figure out: it follows from the overall figure"
        elif len(row) not in sizes:
            missing = next(name for name in scenario.hypotheses if name not in row)
            yield f"given.{field}.{missing}", "this is missing"
    single = len(given.observations) == 1 and given.observations[0].times == ONE
    if (has_marginal or given.total is not None or scenario.ask.unknown) and not single:
        yield "given.observations", "a total, an overall figure or an unknown allows only one"


def _shuffle_faults(scenario: Scenario) -> Faults:
    moved = list(chain(*scenario.shuffle))
    yield from _unknown("shuffle", moved, scenario.parameters, "a parameter")
    yield from _unknown("shuffle", moved, scenario.stated, "shown in the story or its table")
    if len(set(moved)) < len(moved) or len(set(map(len, scenario.shuffle))) > 1:
        yield "shuffle", "give rows of the same length, and name each parameter once"
    for name, parameter in scenario.parameters.items():
        if name not in moved and set(names(parameter.formula or ONE)) & set(moved):
            yield f"parameters.{name}", "this uses a shuffled parameter, so shuffle it too"


def _terms(formula: Expression, sizes: dict[str, int]) -> int:
    if isinstance(formula, Operation):
        return _terms(formula.left, sizes) + _terms(formula.right, sizes)
    return sizes.get(formula.text, 1) if isinstance(formula, Name) else 1


def _formula_faults(scenario: Scenario) -> Faults:
    sizes: dict[str, int] = {}
    readable, too_long = set(scenario.stated), f"written out, this has over {MAX_TERMS} terms"
    for name, parameter in scenario.parameters.items():
        formula, field = parameter.formula or ONE, f"parameters.{name}"
        yield from _unknown(field, names(formula), sizes, "an earlier parameter")
        if (terms := _terms(formula, sizes)) > MAX_TERMS:
            yield field, too_long
        if parameter.formula is not None and set(names(formula)) <= readable:
            readable.add(name)
        sizes[name] = 1 if name in scenario.stated else terms
    for rule in scenario.require:
        yield from _unknown(
            "require", [*names(rule.left), *names(rule.right)], sizes, "a parameter"
        )
    ask = scenario.ask
    for field, hypothesis, formula in given_formulas(scenario):
        yield from _unknown(field, names(formula), sizes, "a parameter")
        if _terms(formula, sizes) > MAX_TERMS:
            yield field, too_long
        # A joint probability needs no word of the other hypotheses, and a name needs no figures.
        needed = ask.kind is not Kind.JOINT or hypothesis in ask.of
        if needed and ask.kind is not TaskKind.NAME_QUANTITY:
            yield from _unknown(field, names(formula), readable, "stated in the story")


def _over_a_hundred(formula: Expression) -> Iterator[str]:
    """Yield the names that are divided by 100, as a per cent sign after one also does."""
    if isinstance(formula, Operation):
        if formula.sign == "/" and isinstance(formula.right, Number) and formula.right.value == 100:
            yield from names(formula.left)
        yield from chain(_over_a_hundred(formula.left), _over_a_hundred(formula.right))


def _scale_faults(scenario: Scenario) -> Faults:
    """Find where the story and the key would differ over what is a percentage or a count."""
    parameters, counted = scenario.parameters, scenario.given.total is not None
    for name, parameter in parameters.items():
        field = f"parameters.{name}"
        if any(re.match(PERCENT_AFTER, word) for word in parameter.unit or ()):
            yield field, "put the % in its values, such as 1% to 8%, and not in the word after it"
        if parameter.show != "percent" and scenario.follows(name, PERCENT_AFTER):
            yield field, "the story makes this a percentage, so give it as one, such as 1% to 8%"
    figures = [(field, formula) for field, _, formula in given_formulas(scenario)]
    derived = [(f"parameters.{name}", p.formula) for name, p in parameters.items() if p.formula]
    for field, formula in (*derived, *figures):
        for name in _over_a_hundred(formula):
            if parameters[name].show == "percent":
                yield field, f"“{name}” is already a percentage, so leave out the % or the 100"
    for field, formula in figures:
        if not isinstance(formula, Number) or field.endswith(".times"):
            continue
        if counted and formula.text.endswith("%"):
            yield field, "with a total, give this as a number of cases"
        if not counted and formula.value > 1:
            advice = "Write a percentage with %, or give a total for head counts"
            yield field, f"{formula.text} is too large for a chance. {advice}"


def given_formulas(scenario: Scenario) -> Iterator[tuple[str, str | None, Expression]]:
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


def texts_of(scenario: Scenario) -> dict[str, str]:
    """Return each text that may hold placeholders, by its field."""
    events: dict[str, EventText] = {f"hypotheses.{n}": e for n, e in scenario.hypotheses.items()}
    events |= {"evidence": scenario.evidence} | ({"next": scenario.next} if scenario.next else {})
    texts = {"story": scenario.story, "cases": scenario.cases, "ask.text": scenario.ask.text}
    for field, event in events.items():
        texts |= {f"{field}.{part}": text for part, text in vars(event).items()}
    texts["table"] = " ".join(chain(*scenario.table))
    texts["given.observations"] = " ".join(seen.label for seen in scenario.given.observations)
    return texts


def _text_faults(scenario: Scenario) -> Faults:
    words = scenario.settings[0].keys()
    if any(setting.keys() != words for setting in scenario.settings):
        yield "settings", "every setting must have the same keys"
    for name in sorted(words & scenario.parameters.keys()):
        yield "settings", f"“{name}” is also a parameter"
    known = {*scenario.parameters, *words}
    derived = {"asked"} if scenario.ask.kind not in ABOUT_EVERY_HYPOTHESIS else set()
    derived |= {"legend"} if isinstance(scenario.ask.kind, TaskKind) else set()
    derived |= {"sentence"} if scenario.ask.terms else set()
    for field, text in texts_of(scenario).items():
        allowed = known | derived if field in ("story", "ask.text") else known
        yield from _unknown(field, Template(text).get_identifiers(), allowed, "a known placeholder")
    if len({len(row) for row in scenario.table}) > 1:
        yield "table", "every row must have the same number of cells"
    for part in ("label", "clause"):
        said = [getattr(event, part).casefold() for event in scenario.hypotheses.values()]
        for index, name in enumerate(scenario.hypotheses):
            if said[index] in said[:index]:
                yield f"hypotheses.{name}.{part}", "another hypothesis has the same words"
