"""Feedback and choices are stored as codes, and what 0.1.0 stored as English still holds."""

from importlib import import_module

import pytest
from django.utils import timezone

from bayesquiz.attempts.models import Submission
from problems import bank
from problems.messages import Message

coded = import_module("bayesquiz.attempts.migrations.0005_coded_feedback").coded
columns = import_module("bayesquiz.attempts.migrations.0004_sets_picks_and_reasons")._columns
FOLLOWS = "Your method is right: that follows from your earlier working."


@pytest.fixture
def choosing(sit):
    scenario = next(s for s in bank.scenarios().values() if s.kind == "name-quantity")
    desk = sit(scenario, tries=3)
    return desk, [choice for choice in desk.attempt.question.choices if not choice.is_right]


def test_feedback_is_stored_as_its_code(desk):
    assert "matches no common mistake" in desk.answer("0.99871")
    assert desk.stored("feedback") == [{"code": "no-match", "arguments": {}}]


def test_a_choice_is_stored_by_id_and_shown_in_words(choosing):
    desk, (first, second, *_) = choosing

    assert f"“{first}”" in desk.answer(first.id)
    assert f"“{second}”" in desk.answer(str(second))
    assert desk.stored("text") == [first.id, second.id]


def test_a_choice_that_was_stored_in_words_is_still_ticked_and_costs_no_second_try(choosing):
    desk, (first, second, *_) = choosing
    old = {"action": "answer", "step": "answer", "verdict": "incorrect", "uses_try": True}
    Submission.objects.create(
        attempt=desk.attempt, at=timezone.now(), text=str(first), feedback=coded("No {x}."), **old
    )
    type(desk.attempt).objects.update(outcome="open")

    ticked = [line for line in desk.page().splitlines() if " checked" in line]
    assert [f'value="{first.id}"' in line for line in ticked] == [True]
    assert "No {x}." in desk.page()
    for choice in (first, second, first):
        desk.answer(choice.id)
    assert desk.stored("uses_try") == [True, True, False]


@pytest.mark.parametrize(
    ("sentence", "code"),
    [
        ("That is not the answer, and it matches no common mistake.", "no-match"),
        (f"{FOLLOWS} The slip is in step 12. Mend that one, then come back.", "follows-slip"),
        (
            f"{FOLLOWS} It is off because step 3 was rounded. Use the exact value shown there.",
            "follows-rounding",
        ),
        ("That is a rate. This step asks how many {people}.", "verbatim"),
    ],
)
def test_a_stored_sentence_reads_the_same_once_coded(sentence, code):
    message = Message.from_json(coded(sentence))

    assert (message.code, str(message)) == (code, sentence)


def test_a_stored_origin_becomes_a_set_or_a_pick():
    assert columns("/sets/12/", "Week 1. No due date.") == {"assignment_id": 12}
    assert columns("practice?family=urn&level=2", "You asked.") == {
        "pick": {"family": "urn", "level": "2"},
        "reasons": [["as-written", "You asked."]],
    }
