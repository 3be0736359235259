"""The pictures in the lessons and the calculator agree with the figures beside them."""

import re
from fractions import Fraction
from html import unescape

import pytest

from bayesquiz.learn.lessons import LESSONS
from problems.records.questions import problem_record
from tests.school import words
from tests.shown import Worlds, agrees, check_icons, icons_in
from tests.support import record

pytestmark = pytest.mark.django_db


def check_page(page, worlds):
    """Check every icon array against the worlds and the page's table. Return how many."""
    counted = re.search(r"<caption>Out of ([\d,]+)", page)
    arrays = [figure for figure in page.split("<figcaption>")[1:] if "An icon array" in figure]
    for figure in (array.partition("</figure>")[0] for array in arrays):
        icons = map(icons_in, re.findall(r'<path d="([^"]*)"', figure))
        runs = list(zip(re.findall("<b>(.*?)</b>", figure), icons, strict=True))
        title = unescape(figure.partition("<")[0])
        whole = int(counted[1].replace(",", "")) if counted else 1
        if not counted and "every" not in title:  # a lesson with no table counts its own crowd
            crowd = int(re.search(r"\d[\d,]*", title)[0].replace(",", ""))
            whole = crowd / worlds.evidence if title.startswith("Only") else crowd
        check_icons(title, runs, worlds, whole)
    return len(arrays)


def test_the_lessons_draw_the_cases_that_they_count(client):
    checked = 0
    for slug, lesson in LESSONS.items():
        if lesson.example:  # it has no icon array
            continue
        for place in ("lowest", "value", "highest"):
            sliders = [slider.set_to(getattr(slider, place)) for slider in lesson.sliders]
            page = client.get(f"/learn/{slug}/", {s.parameter: s.value for s in sliders}).text
            checked += check_page(page, Worlds(problem_record(lesson.problem_with(sliders))))

    assert checked >= 12


def test_the_island_has_one_culprit(client):
    page = words(client.get("/learn/prosecutors-fallacy/"))

    assert "Only the islanders who match the trace: 10 in all Innocent: 9Guilty: 1" in page


@pytest.mark.parametrize("scale", [1, 5, 11, 1000, 10**7])
def test_the_calculator_draws_the_counts_that_were_typed(client, scale):
    counts = {"size1": 40, "seen1": 12, "size2": 60, "seen2": 7}
    query = {"mode": "counts"} | {name: scale * count for name, count in counts.items()}
    page = client.get("/calculator/", query).text

    assert f"Out of {100 * scale:,} cases</caption>" in page
    assert check_page(page, Worlds(record("2/5 3/5", "12/40 7/60"))) == 2


@pytest.mark.parametrize(("positives", "negatives"), [(1, 0), (0, 2), (1, 1), (3, 2), (1, 6)])
def test_test_results_count_in_any_order(client, positives, negatives):
    query = {"prevalence": "1%", "sensitivity": "90%", "specificity": "91%"}
    response = client.get("/calculator/", query | {"positives": positives, "negatives": negatives})
    tests = record("0.01 0.99", *["0.9 0.09"] * (positives + negatives))
    worlds = Worlds(tests, is_evidence=lambda results: sum(results) == positives)

    key, evidence = re.search(r"Exactly (\S+)\. .*? of (.*?%)", words(response)).groups()
    assert Fraction(key) == worlds.posteriors[0]
    assert agrees([evidence], [worlds.evidence])
    assert check_page(response.text, worlds)
    assert response.text.count("<figcaption>After") == positives + negatives
