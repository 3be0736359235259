import json
import re
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from problems.grading.verdicts import Verdict
from problems.hints.derivation import deciding_figures, route_through, route_to
from problems.hints.route import Route, Words
from problems.hints.rules import Rule
from problems.hints.steps import ANSWER, FIRST_STEP, Slip, follows_earlier_step
from problems.languages import speaking
from problems.model.solving import solve_givens
from problems.notation.expressions import evaluate
from problems.notation.statements import read_term, spell

TEST = "P(ill) = 1%; P(positive | ill) = 90%; P(not positive | not ill) = 91%"
BAG = "first, second ~ draw(red: 3, blue: 5)"
DICE = "first, second ~ pick(1..6)"
TABLE = "N(all) = 50; N(girl) = 30; N(bus) = 20; N(girl and bus) = 14"


def model_of(givens):
    return solve_givens(givens.split("; "))


def route(givens, ask, *known, **options):
    return route_to(model_of(givens), read_term(ask), list(map(read_term, known)), **options)


def lines(found):
    return [str(found.working(step)) for step in found.steps]


def test_bayes_rule_goes_along_each_path_and_then_divides():
    assert lines(route(TEST, "P(ill | positive)")) == [
        "P(ill and positive) = P(ill) × P(positive | ill) = 0.01 × 0.9 = 0.009",
        "P(positive | not ill) = 1 − P(not positive | not ill) = 1 − 0.91 = 0.09",
        "P(not ill and positive) = P(not ill) × P(positive | not ill) = (1 − 0.01) × 0.09 = 0.0891",
        "P(positive) = P(ill and positive) + P(not ill and positive) = 0.009 + 0.0891 = 0.0981",
        "P(ill | positive) = P(ill and positive)/P(positive) = 0.009/0.0981 = 10/109 ≈ 0.0917",
    ]


@pytest.mark.parametrize(
    ("givens", "ask", "rules", "key"),
    [
        ("P(a) = 0.3; P(b) = 0.7; independent(a, b)", "P(a or b)", "independent addition", "0.79"),
        ("P(a) = 0.3; P(b) = 0.4; exclusive(a, b)", "P(a or b)", "sum", "0.7"),
        ("P(a) = 0.4; P(b) = 0.3; P(a or b) = 0.6", "P(a | b)", "overlap conditional", "1/3"),
        (TABLE, "P(bus | not girl)", "rest rest share-within", "6/20"),
        (BAG, "P(count(red) >= 1)", "draw-from-rest product complement", "9/14"),
        (DICE, "P(first = 6 | first + second = 9)", "outcomes outcomes equally-likely", "1/4"),
        ("heads ~ binomial(5, 0.5)", "P(heads = 2)", "choose binomial", "10/32"),
        ("heads ~ binomial(5, 0.2)", "E(heads)", "mean", "1"),
        ("aces ~ hypergeometric(2, 2, 3)", "P(aces = 1)", "choose hypergeometric", "6/10"),
        ("a, b, c ~ chance(0.1)", "P(a + b + c = 1)", "separate-stages orders", "0.243"),
        (
            "P(ill) = 30%; P(positive | ill) / P(positive | not ill) = 8",
            "P(ill | positive)",
            "odds update from-odds",
            "24/31",
        ),
        ("P(b) = 0.5; P(b | a) = 0.8; P(b | not a) = 0.4", "P(a)", "mixture", "1/4"),
        (
            "exclusive(a, b, c); P(a) = 0.5; P(b) = 0.3; P(c) = 0.2; "
            "P(d | a) = 0.1; P(d | b) = 0.2; P(d | c) = 0.3",
            "P(c | d)",
            "product product product total conditional",
            "6/17",
        ),
        (
            "h in {a, b}; P(a) = 0.5; independent(x, y | h); "
            "P(x | a) = 0.1; P(x | b) = 0.2; P(y | a) = 0.4; P(y | b) = 0.5",
            "P(a | x and y)",
            "independent product independent product total conditional",
            "4/14",
        ),
        ("P(a) = P(b) + 0.1; P(b) = 0.3", "P(a)", "equation", "0.4"),
        ("prize ~ pick(0: 7, 5: 2, 20: 1)", "E(prize)", "expectation", "3"),
        (
            "P(a) = 0.5; P(b) = 0.5; P(c) = 0.8; independent(a, b, c)",
            "P(c and (a or b))",
            "independent addition independent",
            "0.6",
        ),
    ],
)
def test_each_shape_gets_the_rules_that_a_teacher_would_use(givens, ask, rules, key):
    steps = route(givens, ask).steps

    assert [step.rule for step in steps] == rules.split()
    assert (steps[-1].id, steps[-1].value) == (ANSWER, Fraction(key))


def test_routes_through_random_tables_arrive_at_the_share_of_the_cells():
    random = Random(5)
    events = {
        "a": lambda a, b: a,
        "not b": lambda a, b: not b,
        "a or b": lambda a, b: a or b,
        "not a and b": lambda a, b: b and not a,
        "not a and not b": lambda a, b: not a and not b,
    }
    starts = [
        ("a", "not b", "a or b"),
        ("a", "not a and b", "not b"),
        ("a", "not b", "not a and not b"),
    ]
    for stated, (event, given) in product(starts, product(events, repeat=2)):
        cells = {cell: random.randint(1, 30) for cell in product((True, False), repeat=2)}

        def size(*texts, cells=cells):
            return sum(n for cell, n in cells.items() if all(events[t](*cell) for t in texts))

        givens = "; ".join(f"P({text}) = {size(text)}/{size()}" for text in stated)
        found = route(givens, f"P({event} | {given})")

        values = {}
        for step in found.steps:
            values[step.id] = evaluate(found.expression(step), values)
        assert values[ANSWER] == Fraction(size(event, given), size(given))


def test_a_route_starts_from_earlier_parts_and_carries_their_errors():
    found = route(TEST, "P(ill | positive)", "P(positive)")

    assert [step.rule for step in found.steps] == [Rule.PRODUCT, Rule.CONDITIONAL]
    assert found.carried({read_term("P(positive)"): Fraction("0.1")}) == Fraction("0.09")
    assert found.carried({read_term("P(not ill and positive)"): Fraction("0.1")}) is None
    assert found.carried({read_term("P(positive)"): Fraction(0)}) is None


def test_a_second_test_carries_on_from_the_first_posterior():
    givens = "P(ill) = 0.1; one, two | ill ~ chance(0.8); one, two | not ill ~ chance(0.2)"
    found = route(givens, "P(ill | one and two)", "P(ill | one)")

    assert found.carried({read_term("P(ill | one)"): Fraction(1, 2)}) == Fraction(4, 5)


def test_a_step_reveals_what_its_working_shows_however_that_is_spelt():
    found = route(TEST, "P(ill | positive)")
    first = found.steps[0].id

    assert found.reveals(first, read_term("P(positive and ill)"))
    assert not found.reveals(first, read_term("P(positive)"))
    assert found.reveals(ANSWER, read_term("P(not positive)"))
    assert not found.reveals(None, read_term("P(ill | not positive)"))


def test_prompts_use_the_story_and_hold_no_figure():
    words = Words({"ill": "Ill"}, {"ill": "she is ill", "positive": "the test is positive"})
    steps = route(TEST, "P(ill | positive)", words=words).hint_steps().steps

    assert steps[ANSWER].prompt.startswith(
        "What is P(Ill | positive), the probability that she is ill, given that the test is"
    )
    assert not any(re.search(r"\d\.\d|%", step.prompt) for step in steps.values())


def test_step_ids_do_not_depend_on_the_figures():
    first = route(TEST, "P(ill | positive)").hint_steps().steps
    second = route(TEST.replace("1%;", "20%;"), "P(ill | positive)").hint_steps().steps

    assert list(first) == list(second)
    assert max(map(len, first)) <= 40


def test_steps_name_mistakes_and_trace_a_slip_to_its_source():
    found = route(TEST, "P(ill | positive)")
    hints, joint = found.hint_steps(), found.steps[0].id

    def grade(step, text, **slipped):
        return hints.grade(hints.steps[step], text, slipped)

    assert grade(FIRST_STEP, "P(positive | ill)").methods == ("inverse",)
    assert grade(joint, "0.9%").verdict is Verdict.CORRECT
    assert grade(joint, "0.9").methods == ("posterior-for-joint",)
    assert "P(ill) × P(positive | ill)" in grade(joint, "0.5").message
    slip = {joint: Slip(Fraction("0.09"))}
    assert follows_earlier_step(grade(found.steps[3].id, "0.1791", **slip).feedback)


def test_yes_or_no_ends_by_comparing_the_deciding_figures():
    ask = "independent(girl, bus)"

    figures = deciding_figures(model_of(TABLE), read_term(ask))

    assert list(map(spell, figures)) == ["P(girl and bus)", "P(girl) * P(bus)"]
    assert lines(route(TABLE, ask))[-1] == (
        "P(girl and bus) = 7/25; P(girl) × P(bus) = 6/25. "
        "These differ, so they are not independent."
    )


def test_a_table_is_filled_from_its_own_cells_and_givens_get_no_step():
    cells = [
        "girl and bus",
        "girl and not bus",
        "not girl and bus",
        "not girl and not bus",
        "not girl",
    ]

    found = route_through(model_of(TABLE), [read_term(f"N({cell})") for cell in cells])

    assert sorted(step.value for step in found.steps) == [6, 14, 16, 20]


@pytest.mark.parametrize(
    ("givens", "ask"),
    [
        (DICE, "P(first + second = 4)"),
        ("calls ~ poisson(2)", "P(calls > 1)"),
        (BAG, "odds(first = second)"),
    ],
)
def test_a_stored_route_reads_back(givens, ask):
    found = route(givens, ask)

    stored = json.loads(json.dumps(found.to_json()))

    assert Route.from_json(found.model, stored).solution() == found.solution()


@pytest.mark.parametrize(
    ("givens", "ask"),
    [
        ("P(a) = 0.3; P(b) = 0.7", "P(a and b)"),
        ("rate ~ pick(0..100); heads ~ binomial(50, rate / 100)", "P(rate = 60 | heads = 30)"),
        ("a, b, c, d ~ pick(1..100)", "P(a = b)"),
    ],
)
def test_there_is_no_route_to_what_is_open_or_too_long_to_follow(givens, ask):
    assert route(givens, ask) is None


def test_a_step_does_not_confirm_a_secret_by_naming_it_as_a_mistake():
    found = route(TEST, "P(positive)")
    hints = found.hint_steps(is_secret=lambda value: value == Fraction(10, 109))

    assert hints.grade(hints.steps[found.steps[0].id], "10/109", {}).methods == ()
    assert hints.grade(hints.steps[found.steps[0].id], "0.9", {}).methods != ()


def test_an_event_that_cannot_happen_has_a_route():
    assert route("P(bus) = 0.4", "exclusive(bus, not bus)").steps[0].rule is Rule.IMPOSSIBLE


def test_events_on_independent_dice_are_not_called_independent():
    givens = f"{DICE}; low := first <= 2; high := first + second = 8"  # 1/36, not 1/3 × 5/36

    prompt = route(givens, "P(low and high)").hint_steps().steps[ANSWER].prompt

    assert "at each stage" in prompt
    assert "independent" not in prompt


def test_an_opposite_with_its_own_label_is_not_spelled_out_as_a_denial():
    words = Words({"ill": "Ill", "not ill": "Well"}, {"ill": "she is ill"})

    prompt = route(TEST, "P(not ill)", words=words).hint_steps().steps[ANSWER].prompt

    assert prompt.startswith("What is P(Well)?")


def test_the_rest_of_a_pick_is_worked_out_and_not_read_from_the_story():
    found = route("spin ~ pick(big: 0.1, small: 0.3, nothing: rest)", "P(spin = nothing)")

    assert lines(found) == ["P(spin = nothing) = 1 − 0.1 − 0.3 = 0.6"]


def test_exclusive_causes_that_leave_something_over_count_that_too():
    found = route(
        "exclusive(a, b); P(a) = 0.5; P(b) = 0.3; "
        "P(d | a) = 0.1; P(d | b) = 0.2; P(d | not a and not b) = 0.3",
        "P(d)",
    )

    assert found.steps[-1].value == Fraction("0.17")


def test_whether_events_are_exclusive_begins_by_choosing_the_test():
    steps = route("P(a and b) = 0.4", "exclusive(a, b)").hint_steps().steps

    assert str(steps[FIRST_STEP].right_choice) == "P(a and b) = 0"


def test_the_solution_of_one_draw_lists_the_numbers_that_fit():
    found = route("ticket ~ pick(1..36)", "P(ticket >= 3 and ticket <= 15 or ticket = 30)")

    assert found.solution()[-1].lines[0][1] == (
        "Of the 36 equally likely outcomes, these 14 fit: 3, 4, …, 15, 30."
    )


@pytest.mark.parametrize(
    ("language", "pairs", "numbers"),
    [
        ("en", "(2, 10), (3, 9)", "2, 10"),
        ("de", "(2; 10); (3; 9)", "2; 10"),
        ("fr", "(2~; 10)~; (3~; 9)", "2~; 10"),
    ],
)
def test_a_list_of_outcomes_cannot_be_misread_as_decimals(language, pairs, numbers):
    def solution(givens, ask):
        lines = (line for section in route(givens, ask).solution() for line in section.lines)
        return " ".join(str(working) for _label, working in lines).replace("\u202f", "~")

    with speaking(language):
        assert pairs in solution("a, b ~ pick(1..10)", "P(a + b = 12)")
        assert numbers in solution("ticket ~ pick(1..36)", "P(ticket = 2 or ticket = 10)")
