from fractions import Fraction
from random import Random

from problems import bank
from problems.messages import Message
from problems.questions import question_for
from problems.scenario.generation import choose_ask, draw, generate
from tests.support import pinned, question


def test_the_message_names_one_method_and_the_list_has_them_all():
    # The likelihood, one minus the other likelihood, and 0.9/(0.9 + 0.1) are all 0.9.
    result = question("0.2 0.8", "0.9 0.1").grade("0.90")

    assert result.methods == ("inverse", "ignored-prior", "false-alarm-complement")
    assert result.feedback.code == "inverse"


def test_a_method_that_gives_the_very_number_is_likelier_than_one_that_rounds_to_it():
    # Ignoring the prior gives 0.7/0.88 ≈ 0.795, and is the commoner mistake.
    result = question("0.8 0.2", "0.7 0.18").grade("0.80")

    assert result.methods[:2] == ("prior-only", "ignored-prior")


def test_stored_feedback_that_named_several_methods_still_opens():
    stored = {
        "code": "also-matches",
        "arguments": {
            "question": {"code": "complement", "arguments": {}},
            "others": {"code": "inverse-named", "arguments": {}},
        },
    }

    assert "opposite outcome" in str(Message.from_json(stored))


def test_pooling_two_boxes_is_named():
    boxes = pinned("two-boxes", "first", hit1="1", miss1="3", hit2="4", miss2="2")

    # One of the five balls of that colour is in the first box.
    result = question_for(generate(boxes, 0)).grade("1/5")

    assert result.methods[0] == "pooled"
    assert "one heap" in result.message


def test_chances_that_are_written_as_fractions_are_not_boxes():
    coins = question_for(generate(bank.scenarios()["two-headed-coin"], 0))

    assert "pooled" not in [method.slug for method in coins.methods()]


def test_issued_draws_seldom_have_two_methods_with_one_value():
    scenario, random = bank.scenarios()["recession-warning"], Random(0)

    def is_unclear(problem):
        values = [m.value for m in question_for(problem).methods() if m.value <= Fraction(1)]
        return len(set(values)) < len(values)

    plain = []
    while len(plain) < 100:
        try:
            plain.append(draw(scenario, choose_ask(scenario, random), random))
        except ValueError:
            continue
    issued = [generate(scenario, seed) for seed in range(100)]

    assert 4 * sum(map(is_unclear, issued)) < sum(map(is_unclear, plain))
