import re
from fractions import Fraction

import pytest

from problems import bank
from problems.diagrams.charts import BOTTOM, LEFT, RIGHT, TOP
from problems.diagrams.gallery import Gallery
from problems.records.questions import record_problem
from problems.scenario.generation import generate
from tests.support import record, screening


def gallery(*rows):
    return Gallery(record_problem(record(*rows)))


def icons_in(run):
    return sum(int(w) * int(h) for w, h in re.findall(r"h(\d+)v(\d+)", run.path)) // 100


def test_the_reversed_tree_has_the_same_paths_and_ends_in_posteriors():
    forward, backward = Gallery(generate(screening(), 0)).trees

    assert [node.amount for node in forward.nodes] == [
        "0.04",
        "0.79",
        "0.21",
        "0.96",
        "0.05",
        "0.95",
    ]
    assert [node.amount for node in backward.nodes[:3]] == ["0.0796", "≈0.397", "≈0.603"]
    assert sorted(n.note for n in forward.nodes) == sorted(n.note for n in backward.nodes)


def test_the_icons_drawn_are_the_icons_counted():
    everyone, kept = gallery("0.01 0.99", "0.9 0.1").icons

    assert [icons_in(run) for run in everyone.runs] == [9, 99, 1, 891]
    assert [(run.amount, icons_in(run)) for run in kept.runs] == [("about 8", 8), ("about 92", 92)]


def test_a_one_in_ten_thousand_prior_can_still_be_seen():
    pictures = gallery("1/10000 9999/10000", "0.99 0.01")
    [kept] = pictures.icons

    assert icons_in(kept.runs[0]) == 10  # 99 in 10,098
    assert pictures.area.columns[0].width == "0.03"  # to scale, with the bar to enlarge it
    assert pictures.area.has_sliver
    assert pictures.area.posterior.pieces[0].width == 3
    assert pictures.beliefs[0].pieces[0].amount == "0.01%"


def test_areas_are_priors_times_likelihoods():
    area = gallery("1/4 3/4", "0.8 0.1").area

    assert [(float(c.width), float(c.height)) for c in area.columns] == [(85, 160), (255, 20)]
    assert not area.has_sliver


def test_belief_is_updated_once_for_each_observation():
    bars = gallery("0.2 0.8", "0.8 0.4", "0.8 0.4", "0.2 0.6").beliefs

    assert [bar.pieces[0].amount for bar in bars] == ["20%", "about 33.3%", "50%", "25%"]


def test_the_curve_passes_through_bayes_rule():
    _, curve, _ = gallery("1/4 3/4", "0.8 0.1").curve.series
    for point in curve.line.split():
        x, y = map(Fraction, point.split(","))
        prior, posterior = (x - LEFT) / (RIGHT - LEFT), (BOTTOM - y) / (BOTTOM - TOP)
        assert abs(posterior - 8 * prior / (1 + 7 * prior)) < 0.003


@pytest.mark.parametrize(
    "scenario", [s for s in bank.scenarios().values() if s.kind != "parts"], ids=lambda s: s.id
)
def test_every_picture_of_every_scenario_fills_its_frame(scenario):
    for seed in range(5):
        pictures = Gallery(generate(scenario, seed))
        for bar in (*pictures.beliefs, pictures.area.posterior):
            assert sum(piece.width for piece in bar.pieces) == 340
            assert all(piece.width >= 3 or piece.amount == "0%" for piece in bar.pieces)
        for array in pictures.icons:
            assert 0 <= array.width * array.height // 100 - sum(map(icons_in, array.runs)) < 20
        for tree in pictures.trees:
            assert all(0 <= node.y <= tree.height - 42 for node in tree.nodes)
