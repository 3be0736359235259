"""Keys and refusals for particular givens. Every expected value is worked out by hand."""

from decimal import Context, Decimal
from fractions import Fraction
from itertools import permutations
from math import comb, factorial

import pytest

from problems.model import ImpossibleError, TooLargeError, UndeterminedError, limits
from problems.model.solving import cost_of, solve_givens
from problems.model.table import EVIDENCE, hypothesis
from problems.notation.statements import read_term, spell
from tests.support import model as shorthand

SCREENING = "P(ill) = 1%; P(positive | ill) = 90%; P(not positive | not ill) = 91%"
COIN = "coin ~ pick(fair, bent); P(heads | bent) = 0.8; P(heads | fair) = 0.5"

SERIES = (
    "P(d) = 0.2; P(a | d) / P(a | not d) = 8; P(b | d) = 3 * P(b | not d); "
    "independent(a, b | d); independent(a, b | not d)"
)
TWO_ROOTS = "independent(a, b); P(a and b) = 1/6; P(a or b) = 2/3"


def solved(givens):
    return solve_givens(givens.split("; ") if isinstance(givens, str) else givens)


def key(givens, ask):
    return solved(givens).value(read_term(ask))


def names(count, joint=", "):
    return joint.join(f"x{n}" for n in range(count))


@pytest.mark.parametrize(
    ("givens", "ask", "expected"),
    [
        (SCREENING, "P(ill | positive)", "90/981"),
        ("P(ill) = 30%; P(pos | ill) / P(pos | not ill) = 8", "odds(ill | pos)", "24/7"),
        ("P(ill | pos) = 0.5; P(pos | ill) = 8 * P(pos | not ill)", "P(ill)", "1/9"),
        ("independent(a, b); P(a | b) = 0.3; P(a or b) = 0.6", "P(b)", "3/7"),
        ("independent(a, b, c); P(a) = 0.3; P(a and b) = 0.15; P(b and c) = 0.1", "P(c)", "1/5"),
        ("independent(a, b); P(a) = 2 * P(b); P(a or b) = 0.52", "P(a)", "2/5"),
        ("m in {a, b, c}; independent(m, d); P(d | a) = 0.2; P(b) = 0.5", "P(d and b)", "1/10"),
        ("P(a | b) = P(a | not b); P(a) = 0.4; P(a or b) = 0.7", "P(b)", "1/2"),
        ("P(a | b) = P(a | not b); P(a) = 0.4", "P(a | b)", "2/5"),
        ("P(a or b or c) = 0; P(d) = 0.5", "P(a and d)", "0"),
        ("P(a) = 0.4; P(a and b) = 0.4; P(c | b) = 1", "P(c | a)", "1"),
        ("P(a) = 0; P(b | a) = 0.5; P(b | a) = 0.6; P(b) = 0.2", "P(b)", "1/5"),
        ("P(a) = 0; P(b | a) = 2 * P(c); P(c) = 0.9", "P(c)", "9/10"),
        ("N(a) = 5; N(b) = 7; N(a and b) = 2", "N(a or b)", "10"),
        ("N(a) = 30; P(a) = 0.2", "N(not a)", "120"),
        ("x in {1, 2, 3}; P(x = 1) = 0.2; E(x) = 2.1", "E((x - E(x))^2)", "49/100"),
        ("win ~ chance(0.01); gain := 100 * win - 5", "E(gain)", "-4"),
        ("x ~ pick(0..2)", "E(1 / x | x > 0)", "3/4"),
        ("a ~ pick(x: 0.5, y: 0.2, z: rest)", "P(z)", "3/10"),
        ("reds ~ hypergeometric(3, 4, 6)", "P(reds = 2)", "36/120"),
        ("k | a ~ binomial(2, 1/2); k | not a ~ pick(0); P(a) = 1/2", "P(count(2) = 1)", "1/8"),
        ("a, b, c ~ pick(red: 1 + count(red), blue: 1 + count(blue))", "P(count(red) = 3)", "1/4"),
        (COIN, "P(bent | heads)", "8/13"),
        (COIN + "; P(rain) = 0.2", "P(rain and bent)", "1/10"),
        ("a, b ~ draw(r: 3, g: 2); P(w | a = b) = 0.5; P(w | a != b) = 0.1", "P(w)", "13/50"),
        ("a ~ chance(0.3); b ~ chance(0.2); P(b | a) = 0.5", "P(a or b)", "7/20"),
        (
            "a, b | i ~ chance(0.9); a, b | not i ~ chance(0.1); P(i | a and b) = 0.5",
            "P(i)",
            "1/82",
        ),
        ("P(Rain) = 0.3; P(late | rain) = 0.5", "P(LATE and rain)", "3/20"),
        ("P(A) = 0.3; P(a) = 0.5", "P(A) + P(a)", "4/5"),
        (SERIES, "P(d | a and b)", "6/7"),
        ("2P(a) = P(b) = 5/13; P(a | b) = 2/5", "P(a or b)", "11/26"),
        ("m in {a, b, c}; P(a) = P(b) = P(c)", "P(b)", "1/3"),
        (TWO_ROOTS, "P(a) + P(b)", "5/6"),
        ("independent(a, b); P(c) = 0.3", "P(c)", "3/10"),
        ("P(a) = 0.4; P(b | a) = x; P(b | not a) = 0.2; P(b) = 0.4", "x", "7/10"),
        ("m in {a, b, c}; P(a) = 2 * k; P(b) = 3 * k; P(c) = 1 - 10 * k + 0.5", "k", "1/10"),
        ("P(a) = 1 - p; P(b) = p / 2; P(a) = P(b)", "p", "2/3"),
        ("P(a) = 0.5; P(b | a) = 0.4; k ~ binomial(2, P(a and b))", "P(k = 1)", "8/25"),
        (
            "d ~ pick(1..4); k ~ binomial(2, P(d = 1)); w ~ chance(min(k, 1))",
            "P(w)",
            "7/16",
        ),
        ("k ~ poisson(0.9)", "E(k^2) - E(k)^2 - E(k)", "0"),
        ("k ~ poisson(0.9)", "E(100 * k - 90)", "0"),
    ],
)
def test_the_key_is_what_the_givens_determine_in_any_order(givens, ask, expected):
    for order in permutations(givens.split("; ")):
        assert key(order, ask) == Fraction(expected)


def test_conditions_need_cover_only_the_cases_that_can_happen():
    draws = "x | a ~ chance(0.1); x | b ~ chance(0.2); x | not (a or b) ~ chance(0.3)"

    assert key(f"exclusive(a, b); P(a) = 0.2; P(b) = 0.3; {draws}", "P(x)") == Fraction("0.23")
    with pytest.raises(ImpossibleError, match="Two givens say how “x” is drawn"):
        solved(f"P(a) = 0.2; P(b) = 0.3; {draws}")


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        ("independent(first, total = 7)", True),
        ("independent(first, total)", False),
        ("independent(first, second | total = 7)", False),
        ("independent(first = 1, second = 1, total = 7)", False),
        ("exclusive(first = 1, total = 8)", True),
        ("exclusive(first = 1, first = 2, total = 8)", False),
        ("P(total = 6) != P(total = 8)", False),
    ],
)
def test_yes_or_no(ask, expected):
    assert key("first, second ~ pick(1..6); total := first + second", ask) is expected


@pytest.mark.parametrize(
    ("givens", "words", "lines"),
    [
        (SCREENING + "; P(x) = 0.5; P(positive) = 10%", "P(positive) 9.81%, not 10%", (0, 1, 2, 4)),
        ("m in {a, b}; P(a) = 0.3334; P(b) = 0.6667", "sum to 1.0001, not 1", (1, 2)),
        (
            "N(all) = 30; N(a) = 20; N(b) = 18; N(a and b) = 5",
            "N(not a and not b) -3",
            (0, 1, 2, 3),
        ),
        ("P(c) = 0.5; P(a) = 0.2; P(a and b and c) = 0.3", "between 0 and 0.2", (1, 2)),
        ("P(b | a) = 0.5; P(b | a) = 0.6", "0.5, not 0.6", (0, 1)),
        ("P(b | a) / 2 = 0.9", "cannot be true", (0,)),
        ("P(a) = 0.5; P(b | a) = 1.5", "from 0 to 1", (1,)),
        ("N(a) = 5; P(a) = 0", "contradict", (0, 1)),
        ("a, b ~ pick(1..6); P(a = b) = 0.5", "≈0.167, not 0.5", (0, 1)),
        ("m in {a, b}; P(a) = P(b) = 0.6; P(c) = 0.5", "sum to 1.2", (1,)),
        ("N(a) = 2.5", "not a head count", (0,)),
        ("independent(a, b); P(a and b) = 0.4; P(a or b) = 0.6", "contradict", (0, 1, 2)),
        ("k ~ binomial(2, P(k = 1))", "rests on a draw", (0,)),
        ("P(a or b) = 0.5; k ~ binomial(2, P(a))", "do not determine P(a)", (0,)),
        ("box ~ pick(a, b); x | a ~ chance(0.1)", "box = b", (1,)),
        ("a, b, c ~ draw(r: 1, g: 1)", "3 cannot be drawn from only 2", (0,)),
        ("d ~ pick(1..6); a ~ chance(d / 5)", "1.2 is outside", (1,)),
        ("k ~ binomial(2, p); P(k = 0) = 0.25", "“p” is used as a figure", (0,)),
        ("a := b; b := a", "in terms of itself", (0, 1)),
        ("a | b ~ chance(0.1); b | a ~ chance(0.1)", "depends on itself", (0, 1)),
        ("d ~ pick(1..3); d in {1, 2}", "two different ways", (0, 1)),
        ("m in {a, b}; P(m = c) = 0.1", "cannot be “c”", (1,)),
        ("a, b ~ pick(r, g); P(r) = 0.5", "as in “a = r”", (1,)),
        ("P(a) = 0.5; b = 0.3", "has no one value", (1,)),
        ("P(a) = 0.5; P(b", "cannot be read", (1,)),
    ],
)
def test_impossible_givens_name_the_cause_and_the_lines(givens, words, lines):
    with pytest.raises(ImpossibleError) as caught:
        solved(givens)

    assert words in str(caught.value.message)
    assert caught.value.lines == lines


@pytest.mark.parametrize(
    ("givens", "ask", "words"),
    [
        ("P(a) = 0.3; P(b) = 0.7", "P(a and b)", "anything from 0 to 0.3"),
        ("P(a) = 0.7; P(b) = 0.6", "P(a | b)", "anything from 0.5 to 1"),
        ("P(a) = 0.5; P(b) = 0.4", "independent(a, b)", "do not determine"),
        (COIN + "; P(win | heads) = 0.3", "P(win | bent)", "do not determine"),
        (TWO_ROOTS, "P(a)", "too much open"),
        (SERIES, "P(d | a and not b)", "too much open"),
        ("P(a) = 0.7; P(b) = 0.6", "P(a and b) > 0.3", "do not determine"),
        ("P(a) = 0.5; P(b) = 0.5", "exclusive(a, b)", "do not determine"),
        ("P(a) = 0.2", "N(a)", "do not determine"),
        ("N(all) = 10; P(a) = 1/3", "N(a)", "not a head count"),
        ("a, b ~ pick(1..6)", "P(a = 6 | a + b = 13)", "probability 0"),
        ("P(a) = 1", "odds(a)", "infinite"),
        ("x ~ pick(0..2)", "E(1 / x)", "divides by zero"),
        ("x ~ pick(0..2)", "P(x)", "not an event"),
        (SCREENING, "P(ill | postive)", "Did you mean “positive”?"),
    ],
)
def test_a_question_without_one_answer_gets_no_number(givens, ask, words):
    with pytest.raises(ImpossibleError) as caught:
        key(givens, ask)

    assert words in str(caught.value.message)


@pytest.mark.parametrize(
    ("givens", "ask", "expected"),
    [
        ("P(a) = 0.7; P(b) = 0.6", "exclusive(a, b)", False),
        ("P(a) = 0.7; P(b) = 0.6", "P(a and b) >= 0.3", True),
        ("P(a) = 0.7; P(b) = 0.6", "P(a | b) < 0.5", False),
        ("P(a | b) = 1/2; P(b | a) = 1/3", "P(a) > P(b)", True),
        ("P(pos | ill) = 0.9; P(pos | not ill) = 0.2", "independent(ill, pos)", False),
        ("N(a and b) = 3", "exclusive(a, b)", False),
        (TWO_ROOTS, "independent(b, a)", True),
    ],
)
def test_bounds_can_settle_a_yes_or_no(givens, ask, expected):
    assert key(givens, ask) is expected


def test_irrational_keys_are_right_to_forty_digits():
    def exp(power):
        return Fraction(Context(prec=60).exp(Decimal(power)))

    claims = solved("k ~ poisson(2)")
    root = solved("independent(a, b); P(a) = P(b); P(a and b) = 0.5")
    for model, ask, expected in [
        (claims, "P(k = 3)", exp(-2) * 8 / 6),
        (claims, "P(2 * k - 300 = 0)", exp(-2) * 2**150 / factorial(150)),
        (claims, "P(k / 10 = 15)", exp(-2) * 2**150 / factorial(150)),
        (claims, "P(abs(k - 150) < 1)", exp(-2) * 2**150 / factorial(150)),
        (claims, "E(50^k)", exp(98)),
        (root, "P(a)", Fraction(Context(prec=60).sqrt(Decimal("0.5")))),
    ]:
        assert abs(model.value(read_term(ask)) / expected - 1) < Fraction(1, 10**40)
        assert not model.is_exact(read_term(ask))


def test_a_rational_key_from_poisson_counts_is_exact():
    model, ask = solved("a, b ~ poisson(2.5)"), read_term("P(a = 1 | a + b = 4)")

    assert (model.value(ask), model.is_exact(ask)) == (Fraction(4, 16), True)
    assert model.value(read_term("independent(a > 1, b = 0)")) is True


def test_large_problems_fit_within_the_limit_on_work():
    hands = Fraction(comb(30, 8) * comb(35, 12), comb(65, 20))
    assert key(f"{names(20)} ~ draw(r: 30, g: 25, b: 10)", "P(count(r) = 8)") == hands
    assert key(f"{names(6)} ~ pick(1..6)", f"P({names(6, ' + ')} = 21)") == Fraction(4332, 6**6)
    matched = " + ".join(f"(x{n} <= 6)" for n in range(6))
    lottery = Fraction(comb(6, 3) * comb(43, 3), comb(49, 6))
    assert key(f"{names(6)} ~ draw(1..49)", f"P({matched} = 3)") == lottery
    weights = [h**140 * (100 - h) ** 60 for h in range(101)]
    trials = "h ~ pick(0..100); k ~ binomial(200, h / 100)"
    assert key(trials, "P(h = 70 | k = 140)") == Fraction(weights[70], sum(weights))


def test_twelve_events_solve_as_draws_or_as_stated_probabilities():
    links = [
        (f"x{n + 1} | {sign}x{n}", p) for n in range(11) for sign, p in [("", 0.9), ("not ", 0.1)]
    ]
    drawn = ["x0 ~ chance(1)", *(f"{link} ~ chance({p})" for link, p in links)]
    stated = ["P(x0) = 1", *(f"P({link}) = {p}" for link, p in links)]
    apart = [*(f"P(x{n}) = 0.1" for n in range(12)), f"independent({names(12)})"]

    assert key(drawn, "P(x11)") == key(stated, "P(x11)") == (1 + Fraction(4, 5) ** 11) / 2
    assert key(apart, f"P({names(12, ' or ')})") == 1 - Fraction(9, 10) ** 12
    with pytest.raises(UndeterminedError):
        key(stated, "P(x5 | x11)")


@pytest.mark.parametrize(
    ("givens", "ask"),
    [
        (["P(a) = 0.5"] * (limits.MAX_GIVENS + 1), "P(a)"),
        (f"{names(limits.MAX_VARIABLES + 1)} ~ chance(0.5)", "P(x0)"),
        (f"P({names(13, ' or ')}) = 0.5", "P(x0)"),
        ("k ~ binomial(1000000, 0.5)", "P(k = 1)"),
        ("k ~ binomial(5000, 0.123456789)", "P(k = 1)"),
        ("k ~ poisson(100000)", "P(k = 1)"),
        ("k ~ poisson(1)", "P(k = 100000)"),
        ("a ~ pick(1..6)", "E(9^9^9^a)"),
        ("a ~ pick(1..6)", "choose(10^9, 10^8)"),
        (["d0 := 2", *(f"d{n + 1} := d{n} * d{n}" for n in range(40))], "d40"),
        ("a, b ~ pick(1..1000)", "P(a < b)"),
    ],
)
def test_a_problem_past_a_limit_is_refused(givens, ask):
    with pytest.raises(TooLargeError):
        key(givens, ask)


def test_cost_tells_an_ordinary_exercise_from_a_large_one():
    assert 0 < cost_of(SCREENING.split("; "), read_term("P(ill | positive)")) < 5_000
    assert cost_of(["a, b ~ pick(1..1000)"], read_term("P(a < b)")) >= limits.MAX_WORK


def test_equal_events_have_one_canonical_form():
    model = solved("m in {a, b}; P(bad | a) = 0.1; both := bad and a; N(all) = 50")

    assert model.canonical(read_term("BOTH")) == model.canonical(read_term("not m != a and bad"))
    assert [spell(case) for case in model.cases_of("m")] == ["m = a", "m = b"]
    assert [spell(case) for case in model.cases_of("bad")] == ["bad", "not bad"]
    assert (model.variables, model.population) == ({"m": ("a", "b"), "bad": (True, False)}, 50)


def test_priors_and_observations_mean_the_same_as_draws():
    table = shorthand("1/2 1/3 1/6", "1/4 1/5 9/10")
    draws = "h ~ pick(0: 3, 1: 2, 2: 1); e ~ chance((h = 0) / 4 + (h = 1) / 5 + 0.9 * (h = 2))"

    assert (
        table.probability(hypothesis(2), EVIDENCE) == key(draws, "P(h = 2 | e)") == Fraction(18, 41)
    )
