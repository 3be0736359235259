import json
import textwrap
from argparse import Namespace

from bayesquiz.cli.drawing import drawn, find_scenario, seeds_of
from problems.catalogue import Variant
from problems.questions.base import Question


def run(arguments: Namespace) -> int:
    scenario, seeds = find_scenario(arguments.scenario), seeds_of(arguments)
    describe = _as_json if arguments.json else _for_people
    for seed, question in zip(seeds, drawn(scenario, seeds), strict=True):
        print(describe(question, seed))
    return 0


def _as_json(question: Question, seed: int) -> str:
    return json.dumps(Variant(question, seed).record)


def _for_people(question: Question, seed: int) -> str:
    problem = Variant(question, seed)
    heading = f"{problem.title} ({problem.scenario}, seed {seed})"
    text = f"{heading}\n\n{problem.statement}\n{problem.instructions}"
    wrapped = "\n".join(textwrap.fill(line, 80) for line in text.split("\n"))
    return f"{wrapped}\n\nKey: {question.shown_key}\n"
