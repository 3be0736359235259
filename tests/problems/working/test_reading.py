"""Lines as students write them. Each is true of the story, so it only has to be read."""

import pytest

import problems
from tests.support import cases

NOTATED = {
    "given": ["P(ill) = 1%", "P(positive | ill) = 90%", "P(not positive | not ill) = 91%"],
    "ask": "P(ill | positive)",
}
SHORTHAND = {
    "priors": {"ill": "1%", "well": "99%"},
    "observations": [{"ill": "90%", "well": "9%"}],
    "question": {"kind": "posterior", "of": "ill"},
}
SPELLINGS = r"""
P(ill | positive) = 0.0917 (3 s.f.)
P(ill | positive) = 0.0917 (3sf)
P(ill | positive) = 0.0917 to 3 s.f.
P(ill | positive) = 0.092 (to 2 significant figures)
P(ill | positive) = 0.09174... ≈ 0.092
P(ill | positive) = 0.0917 or 9.17%
P(ill | positive) = 0.0917 (9.17%)
P(ill | positive) = 0.0917 i.e. 9.17%
P(ill | positive) = 1 in 10.9
P(ill | positive) = 9 out of 98
P(ill | positive) is about 9.2 percent
P(ill | positive) = 9.17 x 10⁻²
$P(\text{ill} \mid \text{positive}) = \frac{0.01 \times 0.9}{0.009 + 0.99 \cdot 0.09}$
\(P(ill \cap positive) = 0.9\%\)
P(ill | positive) &= 0.0917 \\
P(positive) = (0.01)(0.9) + (0.99)(0.09) = 0.0981
P(ill and positive) = 0.01 (0.9)
P(positive) = 0.01 x 0.9 + 0.99 X 0.09
P(ill ∩ positive) = 0,01 · 0,9 = 0,009
P(positive): 0.0981
**P(positive) = 0.0981**
P(positive) = 0.0981 by the law of total probability
By Bayes' theorem, P(ill | positive) = 0.0917
Step 2: P(positive) = 0.0981
P(ill) = 0.01, P(not ill) = 0.99
P(ill) = 0.01 and P(not ill) = 0.99
P(ill) = 0.01 => P(not ill) = 0.99
P(ill) = 0.01   P(not ill) = 0.99
P(ill and positive) = 0.01 x P(positive | ill) = 0.009
P(¬ill ∧ positive) = 0.0891
P(- | not ill) = 0.91
P(positive | not ill) = 1 - P(negative | not ill) = 0.09
odds(ill) = 1 to 99
10,000 × 0.01 = 100
0.01*0.9=0.009 0.99*0.09=0.0891 0.009+0.0891=0.0981
I did 0.01 times 0.9 and got 0.009, then 0.99 times 0.09 which is 0.0891
1% of 90% is 0.9%
""".strip().splitlines()


@pytest.mark.parametrize("record", [NOTATED, SHORTHAND], ids=["given", "priors"])
def test_true_lines_are_correct_however_they_are_written(record):
    verdicts = {line: problems.grade(record, "0.5", [line]).lines[0] for line in SPELLINGS}

    assert verdicts == dict.fromkeys(SPELLINGS, "correct")


@pytest.mark.parametrize(
    "line",
    [
        "P(ill | positive) = 0.917 (3 s.f.)",
        "P(ill | positive) is 0.9",
        "P(ill) = 0.01 and P(not ill) = 0.9",
        r"P(ill | positive) = \frac{0.01 \times 0.9}{0.99}",
        "P(negative | not ill) = 0.09",
    ],
)
def test_false_lines_are_still_false(line):
    assert problems.grade(NOTATED, "0.5", [line]).lines == ("incorrect",)


def test_a_choice_of_values_is_not_read_as_its_true_one():
    graded = problems.grade(NOTATED, "0.5", ["P(positive) = 0.05 or 0.0981"])

    assert (graded.lines, graded.credit) == (("unreadable",), 0)


def test_a_function_that_we_cannot_work_out_is_not_called_wrong():
    assert problems.grade(NOTATED, "0.0917", ["ln(1/99) + ln(10) = -2.29"]).lines == ("unreadable",)


def test_of_two_results_the_one_conditioned_on_is_a_records_evidence():
    lines = ["P(positive | ill) = 0.1", "P(ill | negative) = 0.0917"]

    assert problems.grade(SHORTHAND, "0.0917", lines).lines == ("correct", "correct")


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("P(ill and positive) = 0.009 ≠ 0.000981 = P(ill)P(positive)", "correct"),
        ("P(ill | positive) > P(positive | ill)", "incorrect"),
        ("so ill and positive are not independent", "correct"),
        ("independent(ill, positive)", "incorrect"),
    ],
)
def test_a_line_may_assert_a_yes_or_no(line, verdict):
    assert problems.grade(NOTATED, "0.5", [line]).lines == (verdict,)


def test_functions_inside_an_event_are_read():
    record = {"given": ["first, second ~ draw(red: 3, blue: 2)"], "ask": "P(count(red) >= 1)"}
    lines = ["P(count(red) = 0) = 2/5 * 1/4 = 0.1", "P(count(red) >= 1) = 0.1"]

    assert problems.grade(record, "0.1", lines).lines == ("correct", "incorrect")


def test_a_copied_given_is_never_wrong_and_earns_nothing():
    for case in cases("exercises"):
        if "key" in case:
            graded = problems.grade(case, "", case["given"])
            unread = [
                line
                for line, verdict in zip(case["given"], graded.lines, strict=True)
                if verdict != "correct" and (verdict != "unreadable" or line[:2] in ("P(", "N("))
            ]

            assert unread == [], case["id"]
            assert graded.credit == 0 or graded.verdict == "correct", case["id"]
