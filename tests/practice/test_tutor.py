"""Mastery and the choice of problem, tried on simulated students."""

import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
import time_machine
from django.utils import timezone

from bayesquiz.attempts import actions
from bayesquiz.attempts.history import Past, past_of
from bayesquiz.attempts.models import Attempt
from bayesquiz.practice import tutor
from bayesquiz.practice.choosing import Pick, move_on, practise
from bayesquiz.practice.mastery import standings_from
from bayesquiz.practice.tutor import plan_next, why_chosen
from problems import bank
from problems.curriculum import SKILLS, skill_of

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
SINGLE = {id: scenario for id, scenario in bank.scenarios().items() if scenario.kind != "parts"}


class Learner:
    """Works through the real actions and database, a minute a problem."""

    def __init__(self, student):
        self.id, self.now, self.attempts = student.pk, START, []

    def work(self, behaviour, count=1, **pick):
        for _ in range(count):
            self.now += timedelta(minutes=1)
            if self.attempts and not pick:
                pk = move_on(self.attempts[-1], self.now)
                self.attempts.append(Attempt.objects.get(pk=pk))
            else:
                self.attempts.append(practise(self.id, Pick(**pick), self.now))
            first = self.attempts[-1]
            for self.part in first.parts.order_by("part") or [first]:
                behaviour(self, self.part.question)
        return self.attempts[-1]

    def do(self, action, *arguments, **options):
        return action(self.id, self.part.pk, *arguments, self.now, **options)

    def answer(self, text):
        self.do(actions.take_answer, "answer", text)

    @property
    def standings(self):
        return standings_from(past_of(self.id, self.now))

    @property
    def mastered(self):
        return {name for name, standing in self.standings.items() if standing.card}


@pytest.fixture
def learner(student):
    return Learner(student)


def knows(learner, question):
    learner.answer(question.key)


def guesses(learner, question):
    learner.answer(
        str(random.choice(question.choices)) if question.choices else f"{random.randint(1, 99)}%"
    )


def gives_up(learner, question):
    learner.do(actions.show_solution, gives_up_parts=True)


def reveals_then_answers(learner, question):
    for step in question.hint_steps().steps if question.has_route else ():
        learner.do(actions.unlock_step, step)
        if step == "answer":
            break
        learner.do(actions.reveal_step, step)
    learner.answer(question.key)


def right_second_time(learner, question):
    wrong = (choice.id for choice in question.choices if choice.id != question.key)
    if question.part_kind in ("tree", "table"):
        learner.answer(question.blanks.pack({question.blanks.empty_cells[0].id: "0"}))
    else:
        learner.answer(next(wrong, "0"))
    learner.answer(question.key)


def test_a_student_who_knows_masters_every_skill_in_order(learner):
    while len(learner.mastered) < len(SKILLS) and len(learner.attempts) < 6 * len(SKILLS):
        before = learner.mastered
        attempt = learner.work(knows)
        assert set(SKILLS[attempt.skill].needs) <= before

    assert learner.mastered == SKILLS.keys()
    families = [attempt.family for attempt in learner.attempts]
    assert sum(first == second for first, second in pairwise(families)) <= len(families) // 8


def test_a_student_who_slips_one_time_in_five_still_masters_every_skill(learner):
    while len(learner.mastered) < len(SKILLS) and len(learner.attempts) < 250:
        learner.work(knows if random.random() < 0.8 else right_second_time)

    assert learner.mastered == SKILLS.keys()


@pytest.mark.parametrize("behaviour", [guesses, reveals_then_answers, right_second_time, gives_up])
def test_no_skill_is_mastered_without_right_unaided_first_tries(learner, behaviour):
    learner.work(behaviour, 25)
    for skill in SKILLS:
        learner.work(behaviour, 20 if behaviour is guesses else 4, skill=skill)

    assert learner.mastered == set()


def tries(skill, *results, guessable=False):
    return [
        Past(
            n,
            None,
            {},
            "",
            "",
            skill,
            guessable,
            "on-request",
            "unaided",
            result,
            "",
            START + timedelta(minutes=n),
        )
        for n, result in enumerate(results)
    ]


def test_knowledge_tracing_by_hand():
    # 0.1 × 0.9 / (0.09 + 0.9 × 0.15) = 0.4, and then a tenth of the rest is learnt.
    assert standings_from(tries("bayes", True))["bayes"].known == pytest.approx(0.46)
    assert not standings_from(tries("bayes", True, True))["bayes"].mastered
    assert standings_from(tries("bayes", True, True, True))["bayes"].mastered


@pytest.mark.parametrize("skill", SKILLS)
def test_no_run_of_luck_or_exempt_methods_is_mastery(skill):
    assert not standings_from(tries(skill, *[True] * 30, guessable=True))[skill].mastered


def test_a_diagnosed_mistake_is_followed_by_a_problem_that_exposes_it():
    [last] = tries("bayes", False)
    for _ in range(30):
        plan = plan_next([last._replace(mistake="ignored-prior")], START)
        model = plan.variant.question.model
        without_prior = model.likelihoods[plan.variant.question.problem.ask.of] / sum(
            model.likelihoods
        )

        assert "ignored-prior" in plan.variant.question.grade(str(without_prior)).methods
        assert "Ignoring the base rate" in str(plan.reason)


def test_help_fades_from_a_worked_example_to_none(learner, monkeypatch):
    one_skill = [s for s in SINGLE.values() if skill_of(s) == "conditional"]
    monkeypatch.setattr(tutor, "scenarios_for", lambda skill: one_skill * (skill == "conditional"))
    behaviours = [gives_up, gives_up, knows, knows, knows, knows]

    assert [learner.work(behaviour).support for behaviour in behaviours] == [
        "offer", "steps", "example", "steps", "on-request", "after-a-try",
    ]  # fmt: skip
    assert [p.first_try for p in past_of(learner.id, learner.now)] == [False] * 2 + [True] * 4


def test_a_mastered_skill_comes_back_after_longer_and_longer_gaps(learner, client, student):
    while not learner.mastered:
        learner.work(knows)
    gaps = []
    for _ in range(3):
        due = learner.standings["conditional"].card.due
        gaps.append(due - learner.now)
        learner.now = due
        with time_machine.travel(due):
            client.force_login(student)
            assert "Due for review: <b>Conditional" in client.get("/progress/").text
        attempt = learner.work(knows)
        assert (attempt.skill, "due for review" in why_chosen(attempt)) == ("conditional", True)

    assert timedelta(days=1) <= gaps[0] < gaps[1] < gaps[2]


def test_a_failed_review_brings_more_practice_but_locks_nothing(learner):
    while not learner.mastered:
        learner.work(knows)
    learner.now += timedelta(days=30)
    learner.work(gives_up)

    assert not learner.standings["conditional"].mastered
    assert learner.standings["product"].unlocked


def test_hints_wait_for_a_first_try_once_help_has_faded(sit):
    desk = sit(support="after-a-try")

    assert desk.post("hint", step="asked").status_code == 403
    assert ">Hint<" in desk.answer("0.9")
    assert desk.post("hint", step="asked").status_code == 200


def test_a_worked_example_has_other_numbers_and_counts_as_help(desk):
    shown = desk.post("example").text

    assert "A worked example" in shown
    assert "Out of" in shown
    desk.answer("79/199")
    assert (desk.outcome, desk.attempt.first_try) == ("hinted", False)


def test_a_guess_costs_nothing_and_meets_the_truth_only_at_the_end(desk):
    assert "39.7" not in desk.post("guess", guess="80").text
    desk.post("guess", guess="40")
    assert "guesses against" not in desk.client.get("/progress/").text

    assert "You guessed 80% (the ring). The truth is about 39.7%" in desk.answer("79/199")
    assert (desk.outcome, desk.attempt.first_try) == ("unaided", True)
    assert "in percentage points: 40." in desk.client.get("/progress/").text


def test_a_choice_has_two_tries_and_each_wrong_option_uses_one(learner):
    attempt = learner.work(lambda *_: None, scenario="test-leaflet")
    for choice in [choice for choice in attempt.question.choices if not choice.is_right][:2]:
        learner.answer(str(choice))
    learner.answer(attempt.question.key)

    attempt.refresh_from_db()
    assert attempt.outcome == "unsolved"


def test_the_next_problem_stays_within_a_chosen_topic(client, db):
    client.get("/practice/", {"family": "urn", "level": "2"})
    for data in ({}, {"like": ""}, {}):
        client.post(f"/practice/after/{Attempt.objects.latest('pk').pk}/", data)

    assert list(Attempt.objects.values_list("family", "level")) == [("urn", 2)] * 4


@pytest.mark.parametrize("scenario", SINGLE.values(), ids=SINGLE)
def test_every_scenario_can_be_worked_on_its_page(sit, scenario):
    desk = sit(scenario, support="example")
    hint_steps = desk.attempt.question.hint_steps()
    assert "A worked example" in desk.page()
    desk.post("hint", step="asked")
    for step in hint_steps.steps.values():
        desk.answer(
            str(step.right_choice if step.choices else hint_steps.values[step.id]), step=step.id
        )

    assert desk.outcome == "hinted"
    assert "Worked solution" in desk.post("solution").text


@pytest.mark.parametrize("support", ["example", "steps"])
def test_help_that_came_unasked_takes_nothing_from_a_right_first_answer(sit, student, support):
    desk = sit(support=support)
    desk.answer("79/199")

    assert desk.outcome == "unaided"
    # As for a guessable problem: 0.09 / (0.09 + 0.9 × 0.35) = 2/9, and a tenth of the rest.
    known = standings_from(past_of(student.pk, timezone.now()))[desk.attempt.skill].known
    assert known == pytest.approx(0.3)


def test_following_steps_that_came_unasked_leaves_the_skill_as_it_was(sit, student):
    desk = sit(support="steps")
    desk.post("reveal", step="asked")
    desk.answer("79/199")

    assert desk.outcome == "hinted"
    assert standings_from(past_of(student.pk, timezone.now()))[desk.attempt.skill].tries == 0
