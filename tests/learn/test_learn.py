import re
from fractions import Fraction
from itertools import product

import pytest

from bayesquiz.common.maths_tags import rule
from bayesquiz.learn.lessons import LESSONS
from problems import bank
from problems.curriculum import SKILLS
from problems.grading.misconceptions import MISCONCEPTIONS

pytestmark = pytest.mark.django_db  # each page reads the exam switch


def words(response):
    assert response.status_code == 200
    return " ".join(re.sub(r"<[^>]+>", "", response.text).split())


@pytest.fixture
def calculate(client):
    return lambda **query: words(client.get("/calculator/", query))


@pytest.mark.parametrize("slug", LESSONS)
def test_a_lesson_holds_at_both_ends_of_every_slider(client, slug):
    sliders = LESSONS[slug].sliders
    findings = set()
    for ends in product(*((slider.lowest, slider.highest) for slider in sliders)):
        query = {slider.parameter: end for slider, end in zip(sliders, ends, strict=True)}
        part = client.get(f"/learn/{slug}/", query, headers={"HX-Request": "true"}).text
        assert "<svg" in part
        assert "<b></b>" not in part
        findings.add(re.search(r'class="finding">(.*)', part)[1])

    assert len(findings) > 1
    assert LESSONS[slug].practice in bank.scenarios()


@pytest.mark.parametrize(
    ("slug", "query", "expected"),
    [
        ("conditional-probability", {}, "Of the late pupils, about 66.7% came by bus"),  # 12 of 18
        ("and-or-not", {}, "counted twice, and 65% use the pool or the sauna"),  # 45 + 30 − 10
        ("and-or-not", {}, "6 doubles and 6 high totals, but 2 rolls are both. So 10 of"),
        ("independence", {}, "but 28% do both. The events are not independent"),
        ("independence", {"both": "20"}, "The events are independent"),  # 50% of 40%
        ("independence", {"both": "0"}, "exclusive, and not independent"),
        ("draws-and-trials", {}, "together they have 52.5%"),  # 3 × (3 × 7 × 6) / (10 × 9 × 8)
        ("draws-and-trials", {}, "the answer would be 44.1%"),  # 3 × 0.3 × 0.7 × 0.7
        ("medical-tests", {}, "negative predictive value is about 97.6%"),  # 8,100 of 8,300
        ("medical-tests", {"prevalence": "30"}, "likelihood ratio of 8, and takes them to 24 : 7"),
        (
            "expected-cost",
            {},
            "cost of 800 and stopping costs 500. It is cheaper to stop",
        ),  # 9 : 13.5
        ("expected-cost", {"service": "900"}, "It is cheaper to run on"),
        ("expected-cost", {"service": "800"}, "both have an expected cost of 800"),
        ("total-probability", {}, "together are 20% of the box"),  # 5 + 6 + 9
        ("base-rates", {}, "right about 8.33% of the time"),  # 9 of 108
        ("base-rates", {"prevalence": "10"}, "right 50% of the time"),
        ("base-rates", {"prevalence": "1e9", "hit": "<b>"}, "right about 8.33% of the time"),
        ("odds-and-repeated-evidence", {}, "from 20% to 40%"),  # 1:4 × 8 × 1/3
        ("prosecutors-fallacy", {}, "innocent with probability 90%"),  # 9 of 10 matches
        ("bayes-and-laplace", {}, "gives: 3+14+2=23≈66.7%"),  # 4 of 6
    ],
)
def test_a_lessons_numbers_follow_its_figures(client, slug, query, expected):
    assert expected in words(client.get(f"/learn/{slug}/", query))


def test_every_mistake_and_skill_has_a_lesson():
    assert {each.lesson for each in (*MISCONCEPTIONS.values(), *SKILLS.values())} == LESSONS.keys()


def test_feedback_links_to_the_lesson_that_fits(desk):
    assert "/learn/base-rates/" in desk.answer("0.94")
    assert "/learn/conditional-probability/" in desk.answer("0.79")
    assert "/learn/the-terms/" in desk.answer("0.0335")


def test_the_calculator_takes_figures_in_every_form(calculate):
    test = {"prevalence": "0,04", "sensitivity": "79 %", "specificity": "19/20"}
    assert "Exactly 79/199" in calculate(**test)
    # 4 × 79 × 21 against 96 × 5 × 95
    assert "Exactly 553/4353" in calculate(**test, positives="1", negatives="1")
    assert "Exactly 89/120" in calculate(
        mode="marginal", prior=".15", likelihood=".89", marginal=".18"
    )
    assert "Exactly 4/5" in calculate(
        mode="counts", size1="40", seen1="5", size2="60", seen2="20", of="2"
    )
    dice = {f"rate{n}_{h}": f"1/{sides}" for n in (1, 2) for h, sides in enumerate((6, 8, 12), 1)}
    assert "Exactly 16/29" in calculate(mode="rates", hypotheses="3", **dice)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("mode=marginal&prior=0.1%25&likelihood=1&marginal=0.01%25", "already accounts for 0.1%"),
        ("mode=marginal&prior=0.5&likelihood=0.2&marginal=0.9", "only 60%"),
        ("mode=marginal&prior=0.5&likelihood=0&marginal=0", "evidence is impossible"),
        (
            "prevalence=4&sensitivity=1&specificity=1",
            "Prevalence: 4 is more than 1, and no probability can be. Did you mean 4%?",
        ),
        ("prevalence=.1&sensitivity=1", "Specificity: This needs a figure"),
        ("prevalence=.1&sensitivity=1&specificity=1&positives=99", "from 0 to 15"),
        ("mode=counts&size1=4&seen1=5&size2=6&seen2=1", "A group of 4 cannot have 5"),
        ("mode=counts&size1=0&seen1=0&size2=0&seen2=0", "at least one case"),
        ("mode=rates&prior1=.5&prior2=.6&rate1_1=1&rate1_2=1", "sum to 1.1"),
        ("mode=rates&name1=a&name2=a&rate1_1=1&rate1_2=1", "a name of its own"),
        (
            "mode=rates&prior1=.5&rate1_1=1&rate1_2=1&hypotheses=3",
            "Hypothesis 3, Chance of observation 1",
        ),
    ],
)
def test_impossible_figures_get_the_reason_and_no_answer(client, query, reason):
    page = words(client.get(f"/calculator/?{query}"))

    assert reason in page
    assert "Exactly" not in page


@pytest.mark.parametrize("figures", list(product(("0", "1", "1/10000", "1e-900"), repeat=3)))
def test_extreme_figures_get_an_answer_or_a_reason(calculate, figures):
    for mode, names in (
        ("test", "prevalence sensitivity specificity"),
        ("marginal", "prior likelihood marginal"),
    ):
        page = calculate(mode=mode, **dict(zip(names.split(), figures, strict=True)))
        assert ("Exactly" in page) != ("no answer for these figures" in page)


def test_the_calculator_at_its_limits(calculate):
    rates = {f"rate{n}_{h}": f"{h}/{10 + n}" for n in range(1, 31) for h in range(1, 11)}
    page = calculate(mode="rates", hypotheses="99", observations="99", of="10", **rates)

    assert f"Exactly {Fraction(10**30, sum(h**30 for h in range(1, 11)))}" in page
    assert "Add a hypothesis" not in page


@pytest.mark.parametrize(
    ("figure", "limit"),
    [("1/" + "7" * 80 + "{}", "8,000 characters"), ("1/{}^90", "1,000 digits")],
)
@pytest.mark.parametrize("path", ["/calculator/", "/lab/simulate/"])
def test_figures_past_a_limit_are_refused_and_kept(client, path, figure, limit):
    rates = {f"rate{n}_{h}": figure.format(10 * n + h) for n in range(1, 31) for h in range(1, 11)}
    response = client.get(path, {"mode": "rates", "hypotheses": 10} | rates, follow=True)

    assert f"more than {limit}" in words(response)
    assert f'value="{rates["rate30_10"]}"' in response.text


def test_a_long_figure_that_the_answer_does_not_use_is_taken(calculate):
    page = calculate(mode="rates", prior1="0", rate1_1="1/7^300", rate1_2="1/2", of="2")

    assert "Exactly 1." in page


def test_names_stay_text(client):
    query = {
        "mode": "counts",
        "name1": '"><script>',
        "size1": 4,
        "seen1": 1,
        "size2": 6,
        "seen2": 1,
    }
    for path in ("/calculator/", "/lab/simulate/"):
        page = client.get(path, query).text
        assert "&quot;&gt;&lt;script&gt;" in page
        assert '"><script>' not in page


def test_a_capital_that_starts_a_word_is_not_set_as_a_symbol():
    markup = rule("P(Swab positive | H₁) = P(A and Élan)")

    assert re.findall(r"<mi [^>]*>(.*?)</mi>", markup) == ["P", "H₁", "P", "A"]
    assert "<mtext>Swab&nbsp;positive&nbsp;</mtext>" in markup
