from fractions import Fraction

import pytest

from problems.diagrams.counts import count_table
from problems.diagrams.trees import count_tree
from problems.hints.populations import round_population
from problems.hints.steps import Slip
from problems.questions import question_for
from problems.scenario.generation import generate
from tests.support import SCREENING_STEPS, pinned, screening


def ladder_of(scenario):
    return question_for(generate(scenario, 0)).hint_steps()


@pytest.fixture(scope="module")
def hint_steps():
    return ladder_of(screening())


def answer(hint_steps, step, text, **slipped):
    values = {name.replace("_", "-"): Slip(Fraction(value)) for name, value in slipped.items()}
    return hint_steps.grade(hint_steps.steps[step], text, values)


def test_the_steps_run_from_the_question_through_counts_to_the_key(hint_steps):
    assert list(hint_steps.steps) == list(SCREENING_STEPS)
    assert {answer(hint_steps, *pair).verdict for pair in SCREENING_STEPS.items()} == {"correct"}
    assert "10,000 people" in hint_steps.steps["group-0"].prompt


def test_a_specificity_is_turned_into_a_false_alarm_rate(hint_steps):
    assert str(hint_steps.working(hint_steps.steps["likelihood-1"])) == "1 − 0.95 = 0.05"
    assert "opposite" in hint_steps.steps["likelihood-1"].prompt


def test_a_given_marginal_replaces_the_other_branch():
    hint_steps = ladder_of(pinned("was-it-forecast", forecast="0.15", right="0.89", extra="0.03"))

    assert hint_steps.values == {
        "group-0": 1500,
        "joint-0": 1335,
        "total": 1800,
        "answer": Fraction(1335, 1800),
    }


def test_head_counts_are_read_straight_from_the_story():
    hint_steps = ladder_of(
        pinned("party-guests", "groom", guests="100", bride="40", hats="25", both="5")
    )

    assert hint_steps.values == {"joint-0": 5, "total": 25, "joint-1": 20, "answer": Fraction(4, 5)}


@pytest.mark.parametrize(
    ("step", "text", "method"),
    [
        (
            "asked",
            "The probability that the test is positive, given that the person has the condition",
            "inverse",
        ),
        ("likelihood-1", "95%", "swapped-error-rate"),
        ("group-0", "9,600", "complement"),
        ("joint-0", "7900", "wrong-group"),
        ("joint-1", "500", "wrong-group"),
        ("joint-1", "9120", "swapped-error-rate"),
        ("total", "316", "hypothesis-left-out"),
        ("answer", "316/400", "inverse"),
    ],
)
def test_a_wrong_step_is_diagnosed(hint_steps, step, text, method):
    result = answer(hint_steps, step, text)

    assert (result.verdict, result.methods[0]) == ("incorrect", method)


def test_a_count_must_be_exact(hint_steps):
    assert answer(hint_steps, "total", "795").verdict == "incorrect"
    assert answer(hint_steps, "total", "795").message.endswith("steps 4 and 5.")
    assert answer(hint_steps, "total", "316 + 480").verdict == "correct"


def test_a_step_that_follows_from_an_earlier_slip_is_told_so(hint_steps):
    carried = answer(hint_steps, "total", "816", joint_1=500)

    assert carried.verdict == "incorrect"
    assert "Your method is right" in carried.message
    assert "step 5" in carried.message
    assert "method is right" not in answer(hint_steps, "total", "817", joint_1=500).message


def test_a_slip_is_followed_through_steps_that_were_not_answered(hint_steps):
    # 316 / (316 + 9,600 × 0.5) = 0.0618
    assert "step 2" in answer(hint_steps, "answer", "0.062", likelihood_1="0.5").message


def test_a_step_that_follows_from_an_accepted_rounding_is_told_so(hint_steps):
    rounded = {"likelihood-1": Slip(Fraction(482, 9600), accepted=True)}

    assert (
        "step 2 was rounded"
        in hint_steps.grade(hint_steps.steps["joint-1"], "482", rounded).message
    )


def test_a_rate_typed_for_a_count_is_told_so(hint_steps):
    assert "how many people" in answer(hint_steps, "joint-0", "79%").message


@pytest.mark.parametrize("text", ["0.04*0.79", "0.0316", "3.2%", "316/10000"])
def test_a_counting_step_takes_the_right_probability(hint_steps, text):
    result = answer(hint_steps, "joint-0", text)

    assert (result.verdict, result.value) == ("correct", 316)
    assert result.message == "That is the right probability. Out of 10,000 people, it makes 316."


def test_a_slip_of_zero_is_no_trouble(hint_steps):
    assert answer(hint_steps, "answer", "0.1", total=0).verdict == "incorrect"


def test_populations_are_round_and_at_most_a_million():
    assert round_population([Fraction(1, 2), Fraction(3, 2000)]) == 10_000
    assert round_population([Fraction(1, 8), Fraction(1, 3)]) == 240
    assert round_population([Fraction(1, 17), Fraction(1, 50)], in_story=8_500) == 8_500
    assert round_population([Fraction(1, 36_001)], in_story=36_001) is None
    assert round_population([Fraction(1, 2_000_000)]) is None


def test_past_a_million_the_steps_use_probabilities():
    hint_steps = ladder_of(pinned("weighted-coin", "weighted", share=".15", bias=".85", tosses="4"))

    assert hint_steps.population is None
    assert hint_steps.values["path-0"] == Fraction("0.15") * Fraction("0.85") ** 4
    assert answer(hint_steps, "path-0", "0.078").verdict == "correct"


def test_the_table_fills_in_as_steps_are_settled(hint_steps):
    def cells(*settled):
        table = count_table(hint_steps, settled)
        return [[r.with_evidence, r.without_evidence, r.total] for r in (*table.rows, table.totals)]

    assert cells() == [["?", "?", "?"], ["?", "?", "?"], ["?", "?", "10,000"]]
    assert cells("group-0", "joint-0")[:2] == [["316", "84", "400"], ["?", "?", "9,600"]]
    assert cells(*hint_steps.steps)[2] == ["796", "9,204", "10,000"]


def test_the_tree_has_the_same_shape_whatever_the_numbers(hint_steps):
    other = ladder_of(pinned("screening", prevalence="0.09", sensitivity="0.9", specificity="0.85"))

    assert count_tree(count_table(hint_steps, ())) == count_tree(count_table(other, ()))
    assert "Positive: 316" in count_tree(count_table(hint_steps, hint_steps.steps)).description


def test_the_solution_uses_the_students_own_numbers(hint_steps):
    solution = question_for(hint_steps.problem).solution()

    assert str(solution[2].lines[-1][1]) == "316/796 = 79/199 ≈ 39.7%"
    assert [str(line) for _words, line in solution[3].lines] == [
        "P(H ∩ E) = P(H) × P(E|H) = 0.04 × 0.79 = 0.0316",
        "P(E) = 0.04 × 0.79 + 0.96 × 0.05 = 0.0796",
        "P(H|E) = P(H ∩ E)/P(E) = 0.0316/0.0796 = 79/199 ≈ 39.7%",
    ]


def test_a_draw_that_is_not_put_back_has_a_step_of_its_own():
    tins = pinned("two-sweets", "first", mints1="2", toffees1="4", mints2="5", toffees2="1")
    hint_steps = ladder_of(tins)

    assert answer(hint_steps, "draw-1", "1/5").verdict == "correct"
    assert answer(hint_steps, "draw-1", "2/6").methods == ("with-replacement",)
