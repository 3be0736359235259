"""Each way of working reaches the key by its own steps, and spends them on what is difficult."""

import re
from dataclasses import replace
from fractions import Fraction
from statistics import mean

import pytest

from problems import bank
from problems.diagrams.counts import count_table
from problems.diagrams.trees import count_tree
from problems.exercise import Reasons, bare_part
from problems.hints.derivation import MAX_SEARCH_WORK, route_to
from problems.hints.steps import Approach
from problems.model.limits import counting_work
from problems.model.solving import solve_givens
from problems.notation.expressions import as_text
from problems.notation.statements import read_term
from problems.questions import question_for
from problems.scenario.generation import generate
from tests.problems.english import SLIPS_OF_ENGLISH
from tests.support import first_from_bank, pinned, screening

SINGLE = [id for id, each in bank.scenarios().items() if each.kind != "parts"]
TEST = ("P(ill) = 1%", "P(positive | ill) = 90%", "P(positive | not ill) = 9%")


def question_of(scenario):
    return question_for(generate(scenario, 0))


def drawn(scenario_id):
    count = 4 if scenario_id in SINGLE else 1
    return [part for question in first_from_bank(scenario_id, count) for part in question.parts]


def in_every_way(question):
    return [question.taking(approach) for approach in question.approaches] or [question]


def workings(question):
    steps = question.hint_steps()
    return {id: str(steps.working(step)) for id, step in steps.steps.items() if id != "asked"}


def text_of(solution):
    return "\n".join(
        "\n".join([section.title, section.text, *(f"{a} {b}" for a, b in section.lines)])
        for section in solution
    )


@pytest.mark.parametrize(
    ("approach", "expected"),
    [
        (
            "tree",
            {
                "likelihood-1": "1 − 0.95 = 0.05",
                "path-0": "0.04 × 0.79 = 0.0316",
                "path-1": "(1 − 0.04) × 0.05 = 0.048",
                "sum": "0.0316 + 0.048 = 0.0796",
                "answer": "0.0316/0.0796 = 79/199 ≈ 39.7%",
            },
        ),
        (
            "odds",
            {
                "odds-before": "0.04/(1 − 0.04) = 1:24",
                "likelihood-1": "1 − 0.95 = 0.05",
                "ratio": "0.79/0.05 = 15.8",
                "odds-after": "1/24 × 15.8 = 79:120",
                "answer": "79/(79 + 120) = 79/199 ≈ 39.7%",
            },
        ),
    ],
)
def test_an_approach_has_its_own_working(approach, expected):
    assert workings(question_of(screening()).taking(approach)) == expected


def test_the_formula_is_the_one_that_exams_print():
    question = question_of(screening()).taking("formula")

    assert workings(question)["formula-first"] == "P(H|E) = P(H ∩ E)/P(E)"
    assert "P(H|E) = P(H ∩ E)/P(E) = 0.0316/0.0796" in text_of(question.solution())


def test_an_approach_that_does_not_fit_gives_the_usual_one():
    question = question_of(bank.scenarios()["three-bags"])

    assert "odds" not in question.approaches
    assert workings(question.taking("odds")) == workings(question)


def test_a_question_about_odds_multiplies_by_each_likelihood_ratio():
    question = question_of(bank.scenarios()["two-witnesses"])

    assert list(workings(question)) == ["odds-before", "ratio-0", "ratio-1", "answer"]


def test_reading_a_table_is_not_called_bayes_rule():
    for question in in_every_way(question_of(bank.scenarios()["travel-survey"])):
        solution = text_of(question.solution())

        assert "The definition of conditional probability" in solution
        assert "Bayes" not in solution


def test_a_long_product_starts_with_two_factors():
    coin = pinned("weighted-coin", "weighted", share=".15", bias=".85", tosses="4")

    assert workings(question_of(coin))["draw-pair"] == "0.85 × 0.85 = 0.7225"


def test_a_tree_shows_a_path_only_once_it_is_found():
    steps = question_of(screening()).taking("tree").hint_steps()

    def spoken(*settled):
        return count_tree(count_table(steps, settled)).description

    assert "Positive: 0.79 (whole path ?)" in spoken()
    assert "0.05" not in spoken()
    assert "Positive: 0.79 (whole path 0.0316)" in spoken("path-0")


@pytest.mark.parametrize(("approach", "step"), [("counts", "joint-1"), ("tree", "path-1")])
def test_a_probability_leads_to_the_step_that_works_it_out(approach, step):
    question = question_of(screening()).taking(approach)

    assert question.step_for(Fraction("0.048")) == step
    assert question.step_for(Fraction("0.123")) is None


def test_a_reason_earns_a_step_and_waits_for_a_try():
    problem = generate(screening(), 0)
    reason = "The leaflet gives 0.79."
    question = question_for(
        replace(problem, reasons=Reasons(likelihoods=(reason, "")), conclusion="Test again.")
    )
    steps = question.hint_steps()
    step = steps.steps["likelihood-0"]

    assert "0.79" not in step.prompt
    assert reason in steps.grade(step, "0.123", {}).message
    for each in in_every_way(question):
        assert reason in text_of(each.solution())
        assert each.solution()[-1].text == "Test again."


def test_work_begun_on_the_long_ladder_keeps_it():
    question = question_of(screening()).taking("tree").with_steps([])
    steps = question.hint_steps()

    assert question.approaches == ()
    assert list(steps.steps) == [
        *("asked", "prior", "likelihood-0", "likelihood-1", "group-0"),
        *("joint-0", "joint-1", "total", "answer", "formula"),
    ]
    assert steps.values["total"] == 796
    assert steps.steps["formula"].right_choice.id == "P(H|E) = (P(H) × P(E|H))/P(E)"


@pytest.mark.parametrize("scenario", SINGLE)
def test_every_approach_reaches_the_key_in_sound_english(scenario):
    for question in drawn(scenario):
        values = {}
        for taken in in_every_way(question):
            steps = taken.hint_steps()
            assert list(steps.steps)[-1] == "answer"
            assert steps.values.get("answer") == question.value
            for id, step in steps.steps.items():
                working = steps.working(step)
                typed = str(working) if step.choices else as_text(working.sides[-1])
                assert steps.grade(step, typed, {}).verdict == "correct", (id, typed)
                assert not SLIPS_OF_ENGLISH.search(step.prompt), step.prompt
                # Answers stay settled when a student changes approach.
                assert values.setdefault(id, steps.values.get(id)) == steps.values.get(id)
            assert taken.solution()


@pytest.mark.parametrize("scenario", SINGLE)
def test_an_imagined_population_is_round(scenario):
    for question in drawn(scenario):
        population = question.taking("counts").hint_steps().population
        if population and not question.problem.given.total:
            is_the_storys = scenario == "which-press" and population % 500 == 0
            assert is_the_storys or re.fullmatch(r"\d\d0{1,2}|\d0{2,6}", str(population))


def test_ladders_are_short_and_never_over_ten_steps():
    def lengths(questions):
        return [len(each.hint_steps().steps) for each in questions if each.has_route]

    everything = [question for id in bank.scenarios() for question in drawn(id)]

    assert mean(lengths(question for id in SINGLE for question in drawn(id))) < 7
    assert mean(lengths(everything)) < 5.5
    assert max(lengths(each for question in everything for each in in_every_way(question))) <= 10


@pytest.mark.parametrize(
    ("given", "ask", "last_rules"),
    [
        (TEST, "P(ill | positive)", {"formula": "conditional", "odds": "from-odds"}),
        (TEST, "P(positive)", {"tree": "total"}),
        (
            ("N(girl and bus) = 12", "N(girl) = 30", "N(all) = 50"),
            "P(bus | girl)",
            {"counts": "share-within", "formula": "conditional"},
        ),
    ],
)
def test_a_part_offers_the_routes_that_really_differ(given, ask, last_rules):
    part = question_for(bare_part(given, ask, "number"))

    assert {a: part.taking(a).route.facts[-1].rule for a in part.approaches} == last_rules


def test_a_parts_chosen_route_is_the_one_that_is_kept():
    part = question_for(bare_part(TEST, "P(ill | positive)", "number"))
    by_odds = part.taking("odds")

    assert workings(part.taking("odds").with_steps(by_odds.steps_record())) == workings(by_odds)
    assert workings(by_odds) != workings(part)
    assert workings(by_odds.taking("")) == workings(part)


def test_a_search_stops_at_its_own_limit_and_leaves_the_rest_of_an_allowance():
    model, ask = solve_givens(["heads ~ binomial(5000, 0.5)"]), read_term("P(heads > 2500)")

    with counting_work() as work:
        allowed = work.allowed
        assert route_to(model, ask) is None

    assert work.done < 1.1 * MAX_SEARCH_WORK
    assert work.allowed == allowed


@pytest.mark.parametrize("scenario", ["needed-specificity", "robot-specification"])
def test_a_tree_keeps_back_the_branch_that_is_asked_for(scenario):
    question = question_of(bank.scenarios()[scenario]).taking("tree")
    steps = question.hint_steps()

    table = count_table(steps, steps.steps.keys() - {"answer"})

    assert table.branches[question.ask.under] == ("?", "?")


def drawn_from(scenario_id, seed):
    return question_for(generate(bank.scenarios()[scenario_id], seed))


def test_a_story_that_has_its_own_total_is_counted_out_of_it():
    question = drawn_from("which-press", 1)

    assert all(f"makes {n}" in question.problem.story for n in ("2,000", "4,000", "5,000"))
    assert question.taking("counts").population == 11_000


def test_counts_are_not_the_usual_way_when_long_decimals_need_a_huge_population():
    question = drawn_from("weighted-coin", 1)

    assert question.taking("counts").population == 800_000
    assert question.approach == "tree"


def test_a_likelihood_ratio_is_not_explained_by_a_product_that_it_does_not_use():
    steps = drawn_from("two-witnesses", 1).taking("odds").hint_steps()
    step = steps.steps["ratio-0"]

    assert "multiply" not in str(steps.grade(step, "77", {}).feedback).lower()
    assert "take it from 1" in step.prompt


def test_a_share_that_is_the_rest_of_the_target_is_explained():
    prompts = [s.prompt for s in drawn_from("robot-specification", 1).hint_steps().steps.values()]

    assert any("99% is what the target of 1% leaves over" in prompt for prompt in prompts)


def lines_of(scenario, seed, approach):
    steps = question_for(generate(bank.scenarios()[scenario], seed)).taking(approach).hint_steps()
    return [str(steps.working(step)) for step in steps.steps.values()]


def test_a_shortened_product_has_each_factor_once():
    assert "0.8^4 = 0.4096" in lines_of("fund-manager", 0, Approach.FORMULA)


def test_the_figures_of_the_story_keep_their_notation():
    urns = " ".join(lines_of("two-urns", 0, Approach.TREE))

    assert "× 32/100" in urns
    assert "= 8/25" not in urns
    assert "1 − 80% = 0.2" in lines_of("yield-curve-odds", 0, Approach.TREE)
