import re
from fractions import Fraction

import pytest

from problems.grading.misconceptions import MISCONCEPTIONS, diagnose, wrong_values
from problems.model.solving import solve_givens
from problems.notation.statements import read_term
from problems.problem import storyless

TEST = "P(ill) = 0.2; P(positive | ill) = 0.9; P(positive | not ill) = 0.3"
OVERLAP = "P(a) = 0.5; P(b) = 0.4; P(a and b) = 0.1"
TABLE = "N(all) = 50; N(girl) = 30; N(bus) = 20; N(girl and bus) = 14"
BAG = "first, second ~ draw(red: 3, blue: 5)"
BOXES = (
    "box ~ pick(small, large); ball | box = small ~ pick(red: 1, blue: 3); "
    "ball | box = large ~ pick(red: 4, blue: 2)"
)
BAYES = "P(ill | positive)"
CASES = [
    (OVERLAP, "P(a or b)", "overlap-counted-twice", "0.9"),
    (TABLE, "N(girl or bus)", "overlap-counted-twice", "50"),
    ("sixes ~ binomial(3, 1/6)", "P(sixes >= 1)", "overlap-counted-twice", "1/2"),
    (OVERLAP, "P(a or b)", "assumed-independent", "0.7"),
    (OVERLAP, "P(a and b)", "assumed-independent", "0.2"),
    (OVERLAP, "P(a and b)", "added-not-multiplied", "0.9"),
    ("P(a) = 0.5; P(b) = 0.4; exclusive(a, b)", "P(a and b)", "exclusive-for-independent", "0.2"),
    ("P(a) = 0.5; P(b) = 0.4; independent(a, b)", "P(a and b)", "exclusive-for-independent", "0"),
    (TABLE, "P(bus | girl)", "wrong-total", "14/50"),
    (TABLE, "P(bus | girl)", "wrong-total", "14/20"),
    (BAG, "P(count(red) = 1)", "one-order-only", "15/56"),
    (BAG, "P(first != second)", "one-order-only", "15/56"),
    ("heads ~ binomial(4, 1/2)", "P(heads = 2)", "one-order-only", "1/16"),
    (BAG, "P(count(red) = 2)", "with-replacement", "9/64"),
    ("reds ~ hypergeometric(2, 3, 5)", "P(reds = 2)", "with-replacement", "9/64"),
    (BOXES, "P(ball = red)", "pooled", "5/10"),
    (BOXES, "P(box = small | ball = red)", "pooled", "1/5"),
    (BOXES, "P(box = small and ball = red)", "pooled", "1/10"),
    (BOXES, "odds(box = small | ball = red)", "pooled", "1/4"),
    (TEST, BAYES, "inverse", "0.9"),
    (TEST, BAYES, "joint", "0.18"),
    (TEST, BAYES, "ignored-prior", "9/12"),
    (TEST, BAYES, "prior-only", "0.2"),
    (TEST, BAYES, "evidence-only", "0.42"),
    (TEST, BAYES, "complement", "24/42"),
    (TEST, BAYES, "prior-over-evidence", "20/42"),
    (TEST, BAYES, "odds-for-probability", "18/24"),
    (TEST, BAYES, "swapped-error-rate", "18/74"),
    (TEST, BAYES, "probability-times-ratio", "0.6"),
    (TEST, "P(ill and positive)", "posterior-for-joint", "18/42"),
    (TEST, "P(positive)", "unweighted-average", "0.6"),
    (TEST, "P(positive)", "likelihood-sum", "1.2"),
    (TEST, "P(positive)", "likelihood-only", "0.3"),
    (TEST, "P(positive)", "hypothesis-left-out", "0.18"),
    (TEST, "odds(ill | positive)", "probability-for-odds", "18/42"),
    (TEST, "odds(ill | positive)", "odds-reversed", "24/18"),
]


def methods(givens, ask, slug):
    found = wrong_values(solve_givens(givens.split("; ")), read_term(ask))
    return [method for method in found if method.slug == slug]


@pytest.mark.parametrize(("givens", "ask", "slug", "value"), CASES)
def test_a_misconception_gives_its_value_and_a_question_with_no_other_figure(
    givens, ask, slug, value
):
    (method,) = (each for each in methods(givens, ask, slug) if each.value == Fraction(value))

    message = str(diagnose(method, storyless(()), "YOURS"))

    assert not method.is_exempt
    assert "?" in message
    assert not re.search(r"\d", message)


@pytest.mark.parametrize(
    ("givens", "ask"),
    [
        (BOXES.replace("small, large", "small: 4, large: 6"), "P(ball = red)"),
        (BOXES.replace("red: 1, blue: 3", "red: 0.25, blue: 0.75"), "P(ball = red)"),
        (BOXES, "P(ball = red | box = small)"),
        (BOXES, "P(box = small)"),
    ],
)
def test_pooling_is_named_only_where_boxes_are_counted_and_it_is_a_mistake(givens, ask):
    assert methods(givens, ask, "pooled") == []


def test_every_rewrite_has_a_case():
    rewritten = {slug for slug, each in MISCONCEPTIONS.items() if each.of_any_ask}

    assert rewritten == {slug for _, _, slug, _ in CASES}


@pytest.mark.parametrize(
    ("givens", "ask", "slug"),
    [
        ("P(a) = 0.5; P(b) = 0.4; P(a and b) = 0.2", "P(a or b)", "assumed-independent"),
        ("P(a) = 0.5; P(b) = 0.4; exclusive(a, b)", "P(a or b)", "overlap-counted-twice"),
        (BAG, "P(second = red)", "with-replacement"),
    ],
)
def test_a_rule_that_is_true_of_the_problem_is_no_mistake(givens, ask, slug):
    assert [method.is_exempt for method in methods(givens, ask, slug)] == [True]


def test_a_mistake_that_needs_an_open_figure_is_left_out():
    assert methods("P(a | b) = 0.3", "P(a | b)", "inverse") == []
