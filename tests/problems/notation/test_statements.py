import re
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from problems.notation.expressions import Name, Number, UnreadableError, number
from problems.notation.statements import (
    format_of,
    names_in,
    near_twins,
    read_statement,
    read_term,
    show,
    spell,
)
from problems.notation.terms import (
    Among,
    And,
    Arithmetic,
    Call,
    Comparison,
    Definition,
    Draw,
    Exclusive,
    Expectation,
    HeadCount,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Standard,
    Weighted,
)
from tests.support import cases

A, B, C = map(Name, "ABC")


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("not A and B or C", Or((And((Not(A), B)), C))),
        ("A or B and not C", Or((A, And((B, Not(C)))))),
        ("not A = B", Not(Comparison("=", A, B))),
        ("A - B - C", Arithmetic("−", Arithmetic("−", A, B), C)),
        ("A + B * C", Arithmetic("+", A, Arithmetic("×", B, C))),
        ("A^B^2", Arithmetic("^", A, Arithmetic("^", B, number(2)))),
        ("-A^2", Arithmetic("−", number(0), Arithmetic("^", A, number(2)))),
        ("A + B in {2, C}", Among(Arithmetic("+", A, B), (number(2), C))),
        ("P(A or B | C)", Probability(Or((A, B)), C)),
        ("P(E | N)", Probability(Name("E"), Name("N"))),
        ("P(in | given)", Probability(Name("in"), Name("given"))),
        ("E(count | odds)", Expectation(Name("count"), Name("odds"))),
        ("N(all)", HeadCount(None)),
        ("12,5 %", Number(Fraction(1, 8), "12.5%")),
    ],
)
def test_signs_bind_as_in_the_textbook(text, term):
    assert read_term(text) == term


def test_a_draw_has_variables_a_condition_and_weights():
    weights = ((Fraction(1), number(2)), (Fraction(2), number(2)), ("C", None))

    assert read_statement("x, y | A, B ~ pick(1..2: 2, C: rest)") == Draw(
        ("x", "y"), And((A, B)), Weighted("pick", weights)
    )


TERMS = {
    "P(A and B)": [
        *("P(A ∩ B)", "p(A,B)", "Pr(A AND B)", "ℙ(A∧B)", "P[A & B]", "P{A n B}", "Prob(A;B)"),
        *("Ｐ（Ａ，Ｂ）", "P (A\u00a0∩\u200bB) = ?", "P(A ∩ B).", r"$\Pr\left(A \cap B\right)$"),
    ],
    "P(not A and not B)": ["P(neither A nor B)", "P(Ā∩B̄)"],
    "P(red)": ["\u0420(red)", "P(re\u00add)"],
    "1/3": ["33 1/3 %", "33⅓%"],
    "2.5": ["2½", "2 1/2"],
    "30%": ["30 per cent", "30percent"],
    "6/120": ["3!/5!"],
    "3 * 0.1": ["3x0.1", "3 x 0,1"],
    "choose(4, 2) / choose(52, 2)": ["4C2/52C2"],
    "P(A or B)": ["P(A ∪ B)", "P(A U B)", "P(A∨B)", r"\mathbb{P}(A \cup B)"],
    "P(not A)": [
        *("P(¬A)", "P(A')", "P(A’)", "P(A′)", "P(Aᶜ)", "P(A^c)", "P(A^{C})", "P(Ā)", "P(A\u0305)"),
        *("P(~A)", "P(!A)", "P(NOT A)", r"P(\bar A)", r"P(\overline{A})", r"P(A^\complement)"),
    ],
    "P(not A1)": ["P(Ā₁)", "P(A₁ᶜ)"],
    "P(not (A or B))": ["P((A ∪ B)')", "P((A∪B)ᶜ)", r"P(\overline{A \cup B})"],
    "P(A and not B)": [r"P(A \ B)", "P(A∖B)", "P(A but not B)", "P(A∩B̄)"],
    "P(A | B)": [
        *("P_B(A)", "p_{B}(A)", "P(A given B)", "P(A GIVEN THAT B)", "P(A∣B)", "P(A/B)"),
        r"P(A \mid B)",
    ],
    "P(A | not B)": ["P_B̄(A)", "P_B'(A)", r"P_{\bar B}(A)", r"P_\bar{B}(A)", "P(A/B')"],
    "P(A | B and C)": ["P(A | B, C)", "P_(B ∩ C)(A)"],
    "P(T | not D)": ["P(T+ | D-)", "P(T+|D−)", "P(T⁺ | D⁻)"],
    "P(ill | not positive)": ["P(ill | -)", r"P(\text{ill} | \text{not positive})"],
    "P(2 <= X and X < 5)": ["P(2 ≤ X < 5)", r"P(2 \le X \lt 5)"],
    "P(X = 1 and Y != 2)": ["P(X=1,Y≠2)", "P(X == 1, Y <> 2)"],
    "P(not (X in {1, 2, 3}))": ["P(X ∉ {1,2,3})", "P(X not in {1..3})"],
    "P(A) * P(B)": ["P(A)P(B)", "P(A) × P(B)", "P(A)·P(B)", "P(A) x P(B)"],
    "1/2 * P(A)": ["1/2 P(A)", "½ P(A)", r"\frac{1}{2}P(A)"],
    "E(2 * x + 1)": ["E[2x + 1]", "𝔼(2x+1)"],
    "E(X^2)": ["E(X²)", "E(X**2)"],
    "2 * N(A)": ["2 n(A)", "2N(A)"],
    "N(all)": ["n(Ω)", "N(ALL)"],
    "choose(5, 2)": ["C(5,2)", r"\binom{5}{2}"],
    "max(0.5, P(A) * 0.25)": ["max(0,5; P(A) * 0,25)", "max((0,5), P(A) * (0,25))"],
    "P(больной | 陽性 and बीमार and ābols)": ["P(больной|陽性∩बीमार, a\u0304bols)"],
}
GIVENS = {
    "P(M) = 0.02": ["P(M) = 0,02", "P(M)=0,02;", "P(M) = 0{,}02", "P(M) = 0·02"],
    "P(M) = 12.125%": ["P(M) = 12,125 %", r"P(M) = 12.125\%"],
    "P(M) = 1/1000": ["P(M) = 1 in 1000", "P(M) = 1 out of 1 000", "P(M) = 1÷1000"],
    "P(M) = 1/1000000": ["P(M) = 1/1,000,000"],
    "N(all) = 1200": ["N(all) = 1,200", "N(all) = 1 200", "N(all) = 1\u202f200"],
    "odds(A) = 3/2": ["Odds(A) = 3:2", "odds(A) = 3 to 2"],
    "gain := 100 * win - 5": ["gain ≔ £100 × win − £5", "gain := 100€ * win - 5 €"],
    "x in {2, 4, 6, 8}": ["x ∈ {2,4,6,8}", "x in {2, 4, ..., 8}", r"x \in \{2;4;\dots;8\}"],
    "x in {-1, 0.5, 1/3}": ["x in {−1; 0,5; 1/3}"],
    "die ~ pick(1..6)": [
        "die ∼ Pick(1…6)",
        "die~pick(1, 2, ..., 6)",
        "die ~ pick{1...6}",
        "die ~ pick(1-6)",
        "die ~ pick(1 to 6)",
    ],
    "box ~ pick(a: 0.3, b: rest)": ["box ~ pick(a: 0,3; b: REST)"],
    "x ~ draw(red: 3, blue: 2)": ["x ~ draw(3 red, 2 blue)", "x ~ draw(red = 3, blue = 2)"],
    "x ~ pick(1: 2, 2: 3)": ["x ~ pick(1:2,2:3)"],
    "rain ~ chance(0.3)": ["rain ~ chance(0,3)", "rain ~ Bernoulli(0.3)"],
    "X | not A ~ binomial(10, 0.5)": ["X | ~A ~ B(10,0.5)", "X given Ā ~ Bin(10; 0,5)"],
    "X ~ poisson(0.9)": ["X ~ Po(0,9)", r"X \sim \text{Poisson}(0.9)"],
    "independent(A, B)": ["A ⊥ B", "A and B are independent.", "A, B independent"],
    "independent(A, B | C and D)": ["Independent(A; B given C, D)", "A ⫫ B | C, D"],
    "P(A and B and C) = 0": ["A ∩ B ∩ C = ∅"],
    "exclusive(A, B)": ["A ∩ B = ∅", "disjoint(A,B)", "A and B are mutually exclusive"],
}


def each_spelling(table):
    return [(written, plain) for plain, spellings in table.items() for written in spellings]


@pytest.mark.parametrize(("written", "plain"), each_spelling(TERMS))
def test_a_term_may_be_written_as_on_a_board(written, plain):
    assert spell(read_term(written)) == plain


@pytest.mark.parametrize(("written", "plain"), each_spelling(GIVENS))
def test_a_given_may_be_written_as_on_a_board(written, plain):
    assert spell(read_statement(written)) == plain


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" ", "Nothing is written"),
        ("= 0.3", "cannot begin with “=”"),
        ("P(A = 0.3", "opens “(A = 0.3” is never closed"),
        ("P(A)) = 0.3", "ends “P(A))” has no partner"),
        ("P(A] = 0.3", "ends “P(A]” has no partner"),
        ("P(A) =", "missing after “P(A) =”"),
        ("P(A and) = 0.3", "missing after “P(A and”"),
        ("P(A) = 0.3 0.4", "“0.4” cannot come after “P(A) = 0.3”"),
        ("P(A) = 2 1/0", "divides by zero"),
        ("P(A) = 1/101!", "too large"),
        ("P(A) = 0.3 @", "“@” has no meaning"),
        ("P(A) ≈ 0.3", "“≈” has no meaning"),
        ("P(red ball) = 0.3", "as in red_ball"),
        ("P(non-smoker) = 0.3", "as in non_smoker"),
        ("P(A | B | C) = 0.3", "condition after “P(A | B”"),
        ("Q(A) = 0.3", "“Q” is followed by a bracket"),
        ("X = binomial(3, 0.5)", "X ~ binomial(…)"),
        ("X ~ normal(0, 1)", "After ~ comes pick"),
        ("X ~ binomial(10, 0,5)", "binomial(n, p). With decimal commas"),
        ("X ~ pick(a: 0,3, b: 0,7)", "comma in “a: 0,3” separates"),
        ("X ~ draw(red: 1,000, blue: 5)", "comma in “red: 1,000” separates"),
        ("independent(A)", "independent(A, B, …)"),
        ("P(A) = 1/1,000", "Write 1000 or 1,"),
        ("N(A) = 1.200", "Write 1200 or 1.2,"),
        ("P(A) = 0,1,2", "“0,1,2” is not one number"),
        ("X ~ pick(6..1)", "“6..1” is not a range"),
        ("X in {2, 4, ..., 7}", "is not a range"),
        ("X in {a, b, a}", "“a” is listed twice"),
        ("X, X ~ chance(0.5)", "“X” is listed twice"),
        ("X in {1/0}", "divides by zero"),
        ("P(A) = 1:3", "as odds"),
        ("P(A) = P(B)/P(C)P(D)", "below the division sign"),
        ("P(A) = 0.1, P(B) = 0.2", "a line of its own"),
        ("P(A) > 0.3", "cannot be an inequality"),
        ("P(A)", "“P(A)” states nothing"),
        pytest.param("(" * 4001, "longer than 4000", id="long"),
        pytest.param("x := " + "(" * 21 + "A" + ")" * 21, "more than 20 deep", id="brackets"),
        pytest.param("x := " + "not " * 900 + "A", "more than 100 operations", id="nots"),
        pytest.param("x := " + "1+" * 1900 + "1", "more than 100 operations", id="sum"),
        pytest.param("x := A" + "'" * 3000, "more than 100 operations", id="primes"),
        pytest.param("x := " + "9" * 300, "too large", id="digits"),
        ("x := 1e1000", "too large"),
        ("x ~ pick(1..1e99)", "more than 1000 outcomes"),
        ("x ~ pick(1..600, 601..1001)", "more than 1000 outcomes"),
    ],
)
def test_an_error_says_what_and_where(text, said):
    with pytest.raises(UnreadableError) as caught:
        read_statement(text)

    assert said in str(caught.value)


NAMES = ["A", "b", "c", "x", "n", "u", "E", "N", "P", "to", "count", "test_1", "größe", "雨", "e2"]
FIGURES = [number(1), number(12), Number(Fraction(1, 4), "0.25"), Number(Fraction(1, 20), "5%")]


def some(random, make, least=2):
    return tuple(make() for _ in range(random.randint(least, 3)))


def random_term(random, depth):
    def inner():
        return random_term(random, depth - 1)

    def event():  # as an event, A / B is a condition and A - B a slip
        simple = Name(random.choice(NAMES))
        compared = Comparison("<", inner(), inner())
        return random.choice([simple, compared, Not(simple), Or((compared, And((simple, A))))])

    def given():
        return random.choice([event, lambda: None])()

    if not depth or random.random() < 0.15:
        return random.choice([Name(random.choice(NAMES)), random.choice(FIGURES)])
    makers = [
        lambda: Not(inner()),
        lambda: random.choice([And, Or, Exclusive])(some(random, inner)),
        lambda: Comparison(random.choice(["=", "!=", "<", "<=", ">", ">="]), inner(), inner()),
        lambda: Among(inner(), (Name(random.choice(NAMES)), *random.sample(FIGURES, 2))),
        lambda: Arithmetic(random.choice("+−×/^"), inner(), inner()),
        lambda: Arithmetic(random.choice("+−×/^"), number(0), inner()),
        lambda: Call(random.choice(["max", "min"]), some(random, inner)),
        lambda: Call("choose", (inner(), inner())),
        lambda: Call(random.choice(["count", "abs"]), (inner(),)),
        lambda: Probability(event(), given()),
        lambda: Odds(event(), given()),
        lambda: Expectation(inner(), given()),
        lambda: HeadCount(given()),
        lambda: Independent(some(random, inner), given()),
    ]
    return random.choice(makers)()


def random_given(random):
    term, names = random_term(random, 3), tuple(random.sample(NAMES, random.randint(1, 3)))
    outcomes = random.choice([names, list(map(Fraction, range(-1, 3))), [Fraction(1, 3)]])
    weight = random.choice([term, number(1), None])
    distribution = random.choice(
        [Weighted("draw", tuple((o, weight) for o in outcomes)), Standard("binomial", (term, A))]
    )
    return random.choice(
        [
            Definition(names[0], term),
            Comparison("=", Probability(A), term),
            Draw(names, random.choice([None, Not(A), Comparison("=", term, B)]), distribution),
        ]
    )


def test_the_plain_spelling_reads_back():
    random = Random(1)
    for _ in range(600):
        term, given = random_term(random, 4), random_given(random)

        assert read_term(spell(term)) == term, spell(term)
        assert read_statement(spell(given)) == given, spell(given)


def test_mistyped_givens_are_read_or_refused_and_never_crash():
    random = Random(2)
    lines = [*(text for text, _ in each_spelling(GIVENS) + each_spelling(TERMS)), "x := P_B(A)"]
    lines += {given: None for case in cases("exercises") for given in case["given"]}
    marks, read = sorted(set("".join(lines))), 0
    for _ in range(5000):
        text = random.choice(lines)
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(text) + 1)
            text = text[:at] + random.choice(["", random.choice(marks)]) + text[at + read % 2 :]
        with suppress(UnreadableError):
            given = read_statement(text)
            read += bool(show(given))

    assert read > 500


def test_students_see_labels_and_printed_signs():
    term = read_term("P(top_grade | not b) * 2 >= 1 - P(x != 3)")

    assert show(term, {"b": "boarder"}) == "P(top grade | not boarder) × 2 ≥ 1 − P(x ≠ 3)"


def test_a_denial_may_have_a_label_of_its_own():
    assert show(read_term("P(not pos | not ill)"), {"not pos": "Clear"}) == "P(Clear | not ill)"


def test_a_computed_figure_is_spelt_so_that_it_reads_back():
    term = Arithmetic("/", number(12000), number(Fraction(-1, 3)))

    assert spell(term) == "12000/(-1/3)"


def test_names_are_listed_once_and_without_the_notations_own_words():
    given = read_statement("x, y | not A ~ pick(red: count(A) + k, blue: rest)")

    assert names_in(given) == ("x", "y", "red", "blue", "A", "k")


def test_only_likely_slips_are_near_twins():
    distinct = ["a", "b", "A", "box_a", "box_b", "test1", "test2", "male", "female"]
    slips = [("positive", "postive"), ("late", "ltae"), ("ill", "Ill"), ("top_set", "topset")]
    slips.append(("C", "\u0421"))

    assert near_twins(distinct + [name for pair in slips for name in pair]) == slips


@pytest.mark.parametrize(
    ("answer_format", "asks"),
    [
        ("probability", ["P(A | B)", "1 - P(A)", "P(A) * P(B)"]),
        ("odds", ["odds(A | B)"]),
        ("count", ["N(A)", "N(A) + N(B)", "N(all) - N(A)", "choose(5, 2)"]),
        ("amount", ["E(x)", "P(A) / P(B)", "P(A) - P(B)", "P(A) + P(B)", "N(A) - N(B)"]),
        ("yes-no", ["independent(A, B)", "exclusive(A, B)", "P(A) > 0.5", "0.1 < P(A) < 0.5"]),
    ],
)
def test_the_form_of_the_answer_follows_from_the_ask(answer_format, asks):
    assert {format_of(read_term(ask)) for ask in asks} == {answer_format}


def test_the_manuals_other_spellings_mean_their_plain_one():
    page = (Path(__file__).parents[3] / "docs" / "notation.md").read_text("utf-8")
    table = page.split("## Other ways to write it")[1].split("\n\n")[1].replace(r"\|", "|")
    rows = [re.findall("`(.+?)`", row) for row in table.splitlines()[2:]]

    assert len(rows) > 10
    for plain, *others in rows:
        read = read_statement if "~ " in plain else read_term
        assert {spell(read(other)) for other in others} == {plain}
