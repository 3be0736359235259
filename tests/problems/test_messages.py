import json
from gettext import NullTranslations

import pytest

from problems import bank, messages
from problems.messages import Message
from problems.questions import QUESTION_TYPES, question_for
from problems.scenario.generation import generate


class Marking(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"


def one_question(kind):
    scenario = next(s for s in bank.scenarios().values() if s.kind == kind)
    return question_for(generate(scenario, 0))


def choices_in(question):
    return [step.choices for step in question.hint_steps().steps.values() if step.choices]


@pytest.mark.parametrize("kind", QUESTION_TYPES)
def test_feedback_can_be_stored_and_worded_later_in_another_language(kind, monkeypatch):
    question = one_question(kind)
    answers = [c.id for c in question.choices] + [str(m.value) for m in question.methods()]
    given = [question.grade(answer).feedback for answer in [*answers, question.key, "?"]]
    given += [choice.feedback for choices in choices_in(question) for choice in choices]
    stored = json.dumps([feedback.to_json() for feedback in given])
    monkeypatch.setattr(messages, "_translator", Marking())

    restored = list(map(Message.from_json, json.loads(stored)))
    assert restored == given
    assert all(str(feedback).startswith("«") for feedback in restored)


@pytest.mark.parametrize("kind", QUESTION_TYPES)
def test_steps_are_translated_and_their_choices_keep_their_ids(kind, monkeypatch):
    question = one_question(kind)
    ids = [{choice.id: choice.is_right for choice in choices} for choices in choices_in(question)]
    monkeypatch.setattr(messages, "_translator", Marking())
    translated = question_for(question.problem)

    assert [{c.id: c.is_right for c in choices} for choices in choices_in(translated)] == ids
    assert list(map(len, choices_in(translated))) == list(map(len, ids))
    for step in translated.hint_steps().steps.values():
        assert step.prompt.startswith("«") or step.prompt == question.problem.question
    assert all(section.title.startswith("«") for section in translated.solution())
