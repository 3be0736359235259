"""The Venn diagram, the grid and the tree, against figures worked out by hand."""

from fractions import Fraction
from math import hypot

import pytest

from problems import bank
from problems.diagrams.gallery import pictures_of
from problems.diagrams.sample_space import SampleSpace
from problems.model.solving import solve_givens
from problems.notation.statements import read_term
from tests.support import parts


def pictures(givens, ask=None, **labels):
    return SampleSpace(solve_givens(givens.split(";")), ask and read_term(ask), labels)


def test_a_venn_diagram_has_each_regions_count_and_marks_what_is_asked():
    drawn = pictures("N(all) = 30; N(girl) = 18; N(bus) = 12; N(girl and bus) = 5", "P(bus | girl)")

    assert [circle.label for circle in drawn.venn.circles] == ["girl", "bus"]
    assert [(r.amount, r.in_condition, r.is_asked) for r in drawn.venn.regions] == [
        ("5", True, True),
        ("13", True, False),
        ("7", False, False),
        ("5", False, False),
    ]
    assert drawn.tree is drawn.grid is None


@pytest.mark.parametrize("events", ["a, b", "a, b, c"])
def test_each_figure_of_a_venn_diagram_stands_in_its_own_region(events):
    venn = pictures(f"{events} ~ chance(1/2)").venn

    for region in venn.regions:
        within = [hypot(region.x - c.x, region.y - c.y) < c.radius for c in venn.circles]
        assert tuple(within) == region.inside


def test_nothing_is_drawn_that_the_givens_leave_open():
    assert not pictures("P(a) = 0.3; P(b) = 0.7", "P(a)")


def test_a_grid_counts_the_pairs_of_two_dice():
    drawn = pictures("first, second ~ pick(1..6)", "P(first + second > 7 | first > 3)")

    assert (drawn.grid.asked, drawn.grid.possible) == (3 + 4 + 5, 18)
    assert [cell.is_asked for cell in dict(drawn.grid.rows)["4"]] == [False] * 3 + [True] * 3


def test_a_grid_leaves_out_pairs_that_cannot_come_up_and_is_not_for_unequal_ones():
    grid = pictures("first, second ~ draw(a: 1, b: 1, c: 1)", "P(first = a)").grid

    assert (grid.asked, grid.possible) == (2, 6)
    assert pictures("first, second ~ pick(a: 1, b: 1, c: 2)").grid is None


def test_a_tree_of_three_draws_has_each_branch_and_path():
    tree = pictures("first, second, third ~ draw(red: 3, blue: 2)", "P(count(red) = 2)").tree
    leaves = [node for node in tree.nodes if node.note]

    assert [Fraction(node.amount) for node in tree.nodes[:3]] == [
        Fraction(3, 5),
        Fraction(1, 2),
        Fraction(1, 3),
    ]
    assert [Fraction(leaf.note) * 10 for leaf in leaves] == [1, 2, 2, 1, 2, 1, 1]  # no third blue
    assert [leaf.kept for leaf in leaves] == [False, True, True, False, True, False, False]


def test_a_tree_starts_from_the_condition_whatever_the_order_of_the_givens():
    givens = "P(late | bus) = 0.2; P(late | not bus) = 0.1; P(bus) = 0.4"
    tree = pictures(givens, bus="By bus").tree

    assert [(node.label, node.amount) for node in tree.nodes[:2]] == [
        ("By bus", "0.4"),
        ("Late", "0.2"),
    ]


def figure(text):
    return Fraction(text.lstrip("≈").replace(",", "").replace("almost ", ""))


@pytest.mark.parametrize(
    "scenario", [id for id, s in bank.scenarios().items() if s.kind == "parts"]
)
def test_the_pictures_of_the_bank_add_up_and_mark_the_key(scenario):
    for part in parts(bank.scenarios()[scenario]):
        if not (drawn := pictures_of(part)):
            continue
        is_chance = part.part_kind == "number" and part.text.ask.startswith("P(") and drawn.event
        if drawn.tree:
            paths = [figure(node.note) for node in drawn.tree.nodes if node.note]
            assert abs(sum(paths) - 1) < 0.01
        if drawn.grid and is_chance:
            assert Fraction(drawn.grid.asked, drawn.grid.possible) == part.value
        if drawn.venn and is_chance:
            asked, known = (
                sum(figure(region.amount) for region in drawn.venn.regions if getattr(region, mark))
                for mark in ("is_asked", "in_condition")
            )
            assert abs(asked / known - part.value) < 0.01
