"""Exercises from textbooks and exam papers, each set as a scenario file in tests/data/chapter."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from problems.grading.verdicts import Verdict
from problems.notation.inline import Inline, pieces, plain
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import load_scenario

FOLDER = Path(__file__).parents[1] / "data" / "chapter"
BOOKS = {
    book["id"]: book
    for book in map(json.loads, (FOLDER / "answers.jsonl").read_text("utf-8").splitlines())
}
# Where a source's part is “answer, and say why”, the saying why is a part of its own here.
REASONS = {"bh-5": 1, "os-3": 5, "de-by-2015": 2}
# The sources print no figures for their trees. These were read off the stories, top to bottom.
TREES = {
    "oi-3.19": "0.8 0.86 0.14 0.2 0.65 0.35",
    "os-3": "5/8 5/8 3/8 3/8 5/8 3/8",
    "al-aqa-2013": "0.9 0.15 0.75 0.1 0.1 0.35 0.65",
    "al-edx-2006": "9/12 8/11 3/11 3/12 9/11 2/11",
    "al-edx-2023-jan": "5/9 4/8 8/13 5/13 4/8 7/13 6/13 4/9 5/8 7/13 6/13 3/8 6/13 7/13",
}
AS_OPTIONS = {
    "M or S; the union of the three cells": ["M ∪ S", "(M ∩ ¬S) ∪ (¬M ∩ S) ∪ (M ∩ S)"],
    "P(M|S)": ["P(M | S)"],
}


def figures(text):
    return [Fraction(word.rstrip(",")) for word in text.split() if word[0].isdigit()]


def check_choice(part, answer):
    options = part.problem.exercise.parts[part.position].options
    right = [plain(option.text) for option in options if option.right]
    if answer[0].isdigit():
        assert figures(" ".join(right)) == figures(answer)
    else:
        assert {t.lower() for t in right} == {t.lower() for t in AS_OPTIONS.get(answer, [answer])}


def check(part, answer, id):
    match part.part_kind:
        case "explanation":
            assert answer is None
            assert part.needs_marking
            return
        case "tree":
            assert [cell.value for cell in part.blanks.cells] == figures(TREES[id])
        case "table":
            inner = [cell.value for row in part.blanks.rows[:-1] for cell in row.cells[:-1]]
            assert inner == figures(answer)
        case "choice":
            check_choice(part, answer)
        case "yes-no":
            assert part.blanks.unpack(part.key)["choice"] == answer
        case _ if "." in answer:  # irrational, and printed to 12 places
            assert abs(part.value - Fraction(answer)) < Fraction(1, 10**12)
        case _:
            assert part.value == Fraction(answer)
    assert part.grade(part.key).verdict is Verdict.CORRECT


@pytest.mark.parametrize("id", BOOKS)
def test_every_part_has_the_answer_of_its_source(id):
    scenario = load_scenario(FOLDER / f"{id}.toml")
    answers = list(BOOKS[id]["answers"])
    if id in REASONS:
        answers.insert(REASONS[id], None)

    parts = question_for(generate(scenario, 1)).parts

    assert scenario.source == BOOKS[id]["source"]
    for part, answer in zip(parts, answers, strict=True):
        check(part, answer, id)
    marked = [piece for piece in pieces(scenario.statement) if isinstance(piece, Inline)]
    assert [piece.typed for piece in marked if not piece.is_notation] == []
