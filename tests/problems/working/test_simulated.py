"""Simulated students over the whole bank. `students_sweep` runs more draws, and every script."""

from fractions import Fraction

import pytest

from problems import bank
from problems.languages import speaking
from tests.problems.working import students_sweep as sweep

SEEDS = [0]


def test_the_students_reach_every_scenario_that_asks_for_a_number():
    reached = {question.problem.scenario for question in sweep.numeric_questions(0)}
    left_out = {each.kind for each in bank.scenarios().values() if each.id not in reached}

    assert left_out == {"most-likely", "name-quantity", "spot-error"}


def test_a_right_route_is_never_marked_down():
    marked_down = sweep.right_routes(SEEDS)

    assert marked_down.share == 0, marked_down.report()
    assert marked_down.tried.total() > 1000


@pytest.mark.parametrize("language", ["de", "fr", "es"])
def test_working_in_another_language_is_marked_as_it_is_in_english(language):
    with speaking(language):
        marked_down = sweep.right_routes(SEEDS, share=0.4)
        missed, _, not_followed = sweep.slipped_routes(SEEDS, share=0.04)

    assert marked_down.share == 0, marked_down.report()
    assert marked_down.tried.total() > 400
    assert missed.share <= Fraction(2, 100), missed.report()
    assert not_followed.share <= Fraction(5, 100), not_followed.report()


def test_the_first_wrong_line_is_found_and_its_value_followed_through():
    missed, _, not_followed = sweep.slipped_routes(SEEDS, share=0.15)

    assert missed.share <= Fraction(2, 100), missed.report()
    assert not_followed.share <= Fraction(5, 100), not_followed.report()
    assert len(missed.tried) == 10  # five ways to slip, in the notation and as plain sums


def test_random_and_padded_working_earns_next_to_nothing():
    earned = sweep.padded_working(SEEDS, share=0.1)

    assert earned.share < Fraction(2, 100), earned.report()
    assert len(earned.tried) == 9
