"""Whatever a teacher types, it is refused with a reason or works all the way through."""

import copy
from random import Random

from django.template.loader import render_to_string

from bayesquiz.authoring.forms import EditorForm
from bayesquiz.authoring.previews import shown, source_of
from problems import bank
from problems.problem import Problem, QuestionType
from problems.questions import question_for
from problems.scenario import lint
from problems.scenario.loading import document_of, parse_scenario
from problems.scenario.schema import ScenarioError

FIGURES = [
    "0",
    "1",
    "2",
    "1/2",
    "100%",
    "0.999999",
    "1e-9",
    "1/1000003",
    "1 in 1,000",
    "-1",
    "10^11",
    "1/3",
]
ODDITIES = [
    *FIGURES,
    "",
    " ",
    "$",
    "x",
    "{0}",
    "1/0",
    "9^9^9",
    "a < b",
    3,
    0.5,
    True,
    [],
    {},
    ["a"],
]


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def mangled(document, random):
    document = copy.deepcopy(document)
    for _ in range(random.randint(1, 3)):
        roll = random.random()
        if roll < 0.2:
            kind = random.choice(list(QuestionType)).value
            document["ask"] |= {"kind": kind, "of": [random.choice(list(document["hypotheses"]))]}
            if kind in ("evidence", "predictive", "most-likely"):
                document["ask"] |= {"of": [], "text": "What?"}
            document["story"] += " $legend" * (kind == "spot-error")
        elif roll < 0.5:
            name = random.choice(list(document["parameters"]))
            document["parameters"][name] = random.sample(FIGURES, random.randint(1, 2))
        elif roll < 0.75:
            node, key = random.choice(
                [p for p in places(document["given"]) if isinstance(p[0][p[1]], str)]
            )
            node[key] = random.choice(FIGURES)
        else:
            node, key = random.choice(list(places(document)))
            if roll < 0.85:
                del node[key]
            else:
                node[key] = random.choice(ODDITIES)
            break
    return document


def try_out(document):
    """Return whether the scenario is accepted, having used all of it if so."""
    try:
        found = lint.lint(parse_scenario(source_of(document), id="any"))
    except ScenarioError:
        return False
    EditorForm(document)
    render_to_string("authoring/preview.html", {"draws": [*map(shown, found.samples)]})
    for drawn in found.samples:
        question = question_for(Problem.from_snapshot(drawn.problem.snapshot()))
        assert question.grade(question.key).verdict == "correct"
        render_to_string("solution.html", {"solution": question.solution()})
        hint_steps = question.hint_steps()
        for step in hint_steps.steps.values():
            right = str(step.right_choice) if step.choices else str(hint_steps.values[step.id])
            assert hint_steps.grade(step, right, {}).verdict == "correct"
    return True


def test_a_mangled_scenario_is_refused_or_works(monkeypatch):
    monkeypatch.setattr(lint, "DRAWS", 6)
    single = [id for id, scenario in bank.scenarios().items() if scenario.kind != "parts"]
    random, documents = Random(5), [document_of(bank.source(id)) for id in single]
    accepted = [try_out(mangled(document, random)) for document in documents * 5]

    assert 30 < sum(accepted) < len(accepted) - 30
