"""What a solution and its pictures show agrees with the problem, across the bank."""

import re
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from problems import bank
from problems.diagrams.counts import CountTable, TableRow
from problems.diagrams.gallery import pictures_of
from problems.diagrams.trees import count_tree
from problems.hints.steps import ANSWER
from problems.notation import formatting
from problems.records.questions import problem_record
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import ScenarioError
from tests.shown import Worlds, agrees, check_icons, icons_in
from tests.support import first_from_bank

SINGLE = [id for id, each in bank.scenarios().items() if each.kind != "parts"]
CHOOSING = ("most-likely", "name-quantity", "spot-error")


def drawn(scenario_id, count=12):
    return first_from_bank(scenario_id, count)


def table_of(solution):
    return next((section.table for section in solution if section.table), None)


def check_table(table, worlds):
    whole = Fraction(table.totals.total.replace(",", ""))
    expected = [*worlds.cells, tuple(map(sum, zip(*worlds.cells, strict=True)))]
    for row, (seen, unseen) in zip((*table.rows, table.totals), expected, strict=True):
        cells = (row.with_evidence, row.without_evidence, row.total)
        for cell, share in zip(cells, (seen, unseen, seen + unseen), strict=True):
            assert cell == "–" or Fraction(cell.replace(",", "")) == whole * share
    return whole


@pytest.mark.parametrize("scenario", SINGLE)
def test_every_picture_has_the_problems_own_figures(scenario):
    for question in drawn(scenario):
        worlds, pictures = Worlds(problem_record(question.problem)), pictures_of(question)
        table = table_of(question.solution())
        whole = check_table(table, worlds) if table else 1
        if pictures is None:
            continue
        for array in pictures.icons:
            drawn_as = [(run.amount, icons_in(run.path)) for run in array.runs]
            check_icons(array.title, drawn_as, worlds, whole)
        forward, backward = pictures.trees
        paths = [share for cells in worlds.cells for share in cells]
        assert agrees([node.note for node in forward.nodes if node.note], paths)
        assert agrees([node.amount for node in backward.nodes if node.kept], worlds.posteriors)
        assert agrees([column.prior for column in pictures.area.columns], worlds.priors)
        assert agrees([column.rate for column in pictures.area.columns], worlds.likelihoods)
        assert agrees([piece.amount for piece in pictures.beliefs[-1].pieces], worlds.posteriors)
        assert agrees([row.posterior for row in pictures.rows[:-1]], worlds.posteriors)


def meanings(problem):
    """Return the value of each quantity that a solution might say is asked for."""
    record, words = problem_record(problem), problem.wording
    worlds, e, found = Worlds(record), words.evidence.clause, {}
    for index, event in enumerate(words.hypotheses):
        h, posterior, rate = event.clause, worlds.posteriors[index], worlds.likelihoods[index]
        found |= {
            f"The probability that {h}, given that {e}.": posterior,
            f"The odds that {h}, given that {e}.": posterior < 1 and posterior / (1 - posterior),
            f"The probability that {e}, given that {h}.": rate,
            f"The probability of the outcome “{words.no_evidence}”, given that {h}.": 1 - rate,
            f"The probability that {h} and also {e}.": worlds.cells[index][0],
            f"The probability that {h}, before anything is observed.": worlds.priors[index],
        }
    coming = map(Fraction, record["question"].get("next", {}).values())
    return found | {
        f"The overall probability that {e}.": worlds.evidence,
        f"The probability that {words.next.clause}, given that {e}.": sum(
            rate * weight for rate, weight in zip(coming, worlds.posteriors, strict=False)
        ),
        f"The possibility with the highest probability, given that {e}.": list(record["priors"])[
            worlds.posteriors.index(max(worlds.posteriors))
        ],
    }


@pytest.mark.parametrize("scenario", SINGLE)
def test_what_a_solution_says_is_asked_has_the_key_as_its_value(scenario):
    for question in drawn(scenario):
        asked = [
            section.text for section in question.solution() if section.title == "What is asked"
        ]
        # These two ask about a text, and no probability is their answer.
        about_a_text = question.ask.type in ("name-quantity", "spot-error")
        values = [str(meanings(question.problem)[text]) for text in asked]
        assert values == ([] if about_a_text else [question.key])


@pytest.mark.parametrize("scenario", SINGLE)
def test_a_product_of_fractions_is_shown_as_one(scenario):
    for question in drawn(scenario):
        for line in (str(line) for section in question.solution() for _, line in section.lines):
            assert not re.search(r"\(\d+/\d+ × \d+\)/\d+", line), line


def test_twins_multiplies_two_halves():
    [question, *_] = drawn("twins")
    hint_steps = question.full_steps

    assert str(hint_steps.working(hint_steps.steps["likelihood-1"])) == "1/2 × 1/2 = 0.25"


@pytest.mark.parametrize(
    "scenario", [id for id, each in bank.scenarios().items() if each.kind in CHOOSING]
)
def test_every_option_is_right_about_as_often_as_any_other(scenario):
    problems = drawn(scenario, 600)
    fair_share = len(problems) / len(problems[0].choices)
    right = [(question.choices, question.shown_key) for question in problems]
    by_place = Counter([str(choice) for choice in choices].index(key) for choices, key in right)

    for wins in (by_place, Counter(key for _, key in right)):
        assert len(wins) == len(problems[0].choices)
        assert 0.6 * fair_share < min(wins.values()) <= max(wins.values()) < 1.4 * fair_share


@pytest.mark.parametrize("scenario", SINGLE)
def test_no_fixed_position_passes_the_choice_steps(scenario):
    pages = {
        (question.problem.story, str(question.problem.table), question.problem.question): question
        for question in drawn(scenario, 60)
    }
    places = defaultdict(list)
    for question in pages.values():
        for step in question.hint_steps().steps.values():
            if step.choices and step.id != ANSWER:
                places[step.id].append(step.choices.index(step.right_choice))

    # A check of one line is answered yes or no, and most lines are sound, so runs are compared.
    runs = Counter(zip(*places.values(), strict=True))
    if len(pages) >= 20:
        assert max(runs.values()) <= 0.6 * len(pages)
    if len(pages) >= 20 and question.ask.type != "spot-error":
        assert all(max(Counter(each).values()) < 0.7 * len(each) for each in places.values())
    assert len(runs) > 1 or len(pages) == 1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('[["cold", "c1"], ["flu"]]', "same length"),
        ('[["c1"], ["c1"]]', "each parameter once"),
        ('[["c1"], ["c9"]]', "“c9” is not a parameter"),
        ('[["cold"], ["flu"]]', "parameters.allergy: This uses a shuffled parameter"),
    ],
)
def test_a_shuffle_that_would_make_the_story_untrue_is_refused(rows, cause):
    source = re.sub(r"(?m)^shuffle = .*", f"shuffle = {rows}", bank.source("cause-of-a-cough"))

    with pytest.raises(ScenarioError, match=cause):
        parse_scenario(source, id="cough")


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("0.345", "0.345"),
        ("10/29", "≈0.345"),
        ("0.000123456", "≈0.000123"),
        ("1/3000000000", "≈3.33e-10"),
        ("5e-10", "5e-10"),
        ("0.9999999999993", "almost 1"),
    ],
)
def test_a_long_figure_is_shortened_and_says_so(value, shown):
    assert formatting.brief(Fraction(value)) == shown


def test_a_tree_rounds_a_fraction_that_only_its_table_has_room_for():
    row = TableRow("Ill", "123456789012/987654321097", "10,000,000,000", "1")
    nodes = count_tree(CountTable("", "Cases", "Yes", "No", [row], row)).nodes

    assert [node.amount for node in nodes[2:]] == ["≈0.125", "10,000,000,000"]
