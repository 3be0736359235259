import json

import pytest

from problems import bank
from problems.grading.verdicts import CORRECT
from problems.languages import speaking
from problems.messages import Message, gettext
from problems.questions import QUESTION_TYPES, question_for
from problems.scenario.generation import generate


def feedback_in(language, kind):
    """Return each message that one problem of this kind can give, and how it reads."""
    id = next(id for id, scenario in bank.scenarios().items() if scenario.kind == kind)
    with speaking(language):
        question = question_for(generate(bank.scenarios()[id], 0))
        answers = [c.id for c in question.choices] + [str(m.value) for m in question.methods()]
        given = [question.grade(answer).feedback for answer in [*answers, question.key, "?"]]
        given += [c.feedback for step in question.hint_steps().steps.values() for c in step.choices]
        return [(message, json.dumps(message.to_json()), str(message)) for message in given]


@pytest.mark.parametrize("kind", QUESTION_TYPES)
@pytest.mark.parametrize("made_in", ["en", "de"])
def test_stored_feedback_keeps_its_language_only_if_it_holds_words(kind, made_in):
    for message, stored, as_made in feedback_in(made_in, kind):
        holds_words = any(isinstance(value, str) for value in message.arguments.values())
        with speaking("fr"):
            restored = Message.from_json(json.loads(stored))

            assert restored == message
            assert (str(restored) == as_made) == holds_words


def test_a_message_with_no_arguments_is_stored_alike_in_every_language():
    with speaking("de"):
        assert CORRECT.to_json() == {"code": CORRECT.code, "arguments": {}}


def test_feedback_that_was_stored_with_a_noun_phrase_reads_as_it_did():
    stored = {"code": "wrong-group", "arguments": {"those_h": "people who are ill"}}

    with speaking("de"):
        assert str(Message.from_json(stored)) == (
            "Did you start from the wrong group? This step is about the people who are ill."
        )


@pytest.mark.parametrize(("id", "said"), [("screening", "people who"), ("which-press", " that ")])
def test_english_says_who_of_people_and_that_of_things(id, said):
    question = question_for(generate(bank.scenarios()[id], 0))
    joint = next(method for method in question.methods() if method.slug == "joint")

    assert said in str(question.grade(str(joint.value)).feedback).partition("so only")[2]


@pytest.mark.parametrize(
    ("clause", "said"), [("il pleut", "sachant qu’il pleut"), ("le bus part", "sachant que le bus")]
)
def test_french_joins_its_own_word_to_a_phrase_that_starts_with_a_vowel(clause, said):
    with speaking("fr"):
        text = gettext("The probability that {hypothesis_clause}, given that {evidence_clause}")

        assert said in text.format(hypothesis_clause="la rue est mouillée", evidence_clause=clause)
