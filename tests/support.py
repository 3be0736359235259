"""Examples that a reader can check on paper, and expected values found without the engine."""

import json
import re
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

from problems import bank
from problems.questions import question_for
from problems.records.questions import record_problem
from problems.scenario.generation import generate
from problems.scenario.loading import load_scenario, parse_scenario
from problems.scenario.parameters import Parameter

DATA = Path(__file__).parent / "data"


def cases(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()]


def record(priors, *observations, **question):
    """Hypotheses are named a, b, c…, and the question is the posterior of a unless changed."""

    def named(row):
        return dict(zip("abcdefgh", row.split(), strict=False))

    if "next" in question:
        question["next"] = named(question["next"])
    return {
        "priors": named(priors),
        "observations": [named(row) for row in observations],
        "question": {"kind": "posterior", "of": "a"} | question,
    }


def question_of(given):
    return question_for(record_problem(given))


def question(*rows, **asked):
    return question_of(record(*rows, **asked))


def model(*rows, **asked):
    return record_problem(record(*rows, **asked)).model


def pinned(scenario_id, of=None, **values):
    """Return the scenario with these parameters fixed, each to a value its range allows."""
    scenario = bank.scenarios()[scenario_id]
    parameters = dict(scenario.parameters)
    for name, text in values.items():
        old, value = parameters[name], Fraction(text)
        in_range = not old.values and old.start <= value <= old.to
        assert value in old.values or (in_range and (value - old.start) % old.step == 0), name
        parameters[name] = Parameter(values=[str(value)], show=old.show, unit=old.unit)
    ask = scenario.ask.model_copy(update={"of": [of]}) if of else scenario.ask
    return scenario.model_copy(update={"parameters": parameters, "ask": ask})


def screening():
    """Of 10,000 people 400 are ill. 316 of them and 480 others test positive: the key is 79/199."""
    return pinned("screening", prevalence="0.04", sensitivity="0.79", specificity="0.95")


SCREENING_STEPS = {
    "asked": "The probability that the person has the condition, given that the test is positive",
    "likelihood-1": "0.05",
    "group-0": "400",
    "joint-0": "316",
    "joint-1": "480",
    "total": "796",
    "answer": "316/796",
}


def every_part():
    """A tree, two numbers, a yes or no, a table, a choice and an explanation."""
    return load_scenario(DATA / "every-part.toml")


def fixed_parts():
    """`every_part` with P(bus) = 0.4, P(late | bus) = 0.3 and P(late | not bus) = 0.1.

    So P(late) = 0.18, P(bus | late) = 2/3, and the table's cells are 120, 280, 60 and 540.
    """
    return parse_scenario(fixed_parts_source(), id="fixed-parts")


def fixed_parts_source():
    source = (DATA / "every-part.toml").read_text("utf-8")
    for name, value in {"bus": "40%", "late": "30%", "other": "10%"}.items():
        source = re.sub(rf"(?m)^{name} = {{ from.*", f'{name} = "{value}"', source)
    return source


def parts(scenario=None, seed=0):
    """Return the questions of one draw, by default of `fixed_parts`."""
    return question_for(generate(scenario or fixed_parts(), seed)).parts


def draws(scenario, count):
    return [generate(scenario, seed) for seed in range(count)]


@cache
def from_bank(scenario_id, seed):
    """Return a draw's question, in English. Many files look at the same ones, so they are kept."""
    return question_for(generate(bank.scenarios()[scenario_id], seed))


def first_from_bank(scenario_id, count):
    return [from_bank(scenario_id, seed) for seed in range(count)]


def key_by_enumeration(given):
    """List every world (a hypothesis, then each observation happening or not) and add up."""
    question = given["question"]
    rows = given["observations"] + ([question["next"]] if "next" in question else [])
    worlds = []
    for hypothesis, prior in given["priors"].items():
        for happened in product((True, False), repeat=len(rows)):
            weight = Fraction(prior)
            for row, yes in zip(rows, happened, strict=True):
                weight *= Fraction(row[hypothesis]) if yes else 1 - Fraction(row[hypothesis])
            worlds.append((hypothesis, happened, weight))
    assert sum(weight for *_, weight in worlds) == 1
    seen = [world for world in worlds if all(world[1][: len(given["observations"])])]
    evidence = sum(weight for *_, weight in seen)
    joint = sum(weight for hypothesis, _, weight in seen if hypothesis == question.get("of"))
    match question["kind"]:
        case "evidence":
            return evidence
        case "joint":
            return joint
        case "posterior":
            return joint / evidence
        case "odds":
            return joint / (evidence - joint)
        case "predictive":
            return sum(weight for _, happened, weight in seen if happened[-1]) / evidence
