"""Stories with parts, in practice and in mastery sets."""

import pytest
from django.utils import timezone

from bayesquiz.attempts.history import past_of
from bayesquiz.attempts.models import Attempt
from bayesquiz.practice import tutor
from bayesquiz.practice.choosing import Pick, move_on, practise
from bayesquiz.practice.mastery import standings_from
from problems import bank
from problems.curriculum import skill_of
from tests.school import WRONG, words
from tests.support import every_part


@pytest.fixture
def only_parts(monkeypatch):
    """A bank whose one story has seven parts."""
    scenario = every_part()
    monkeypatch.setattr(bank, "scenarios", lambda: {scenario.id: scenario})
    tutor._scenarios_for.cache_clear()
    yield scenario
    tutor._scenarios_for.cache_clear()


def story_for(person, **pick):
    first = practise(person.user.pk, Pick(**pick), timezone.now())
    return list(first.first_part.parts.order_by("part"))


def standing(person, scenario):
    return standings_from(past_of(person.user.pk, timezone.now()))[skill_of(scenario)]


def test_a_newcomers_first_problem_is_one_typed_answer(school):
    for _ in range(20):
        question = tutor.plan_next([], timezone.now()).variant.question
        assert [part.part_kind for part in question.parts] == ["number"]


def test_a_story_is_one_success_once_every_marked_part_is_right(school, only_parts):
    ana = school.ana
    *marked, last, _explanation = story_for(ana, kind="tree")

    for attempt in marked:
        ana.answer(attempt)
    assert standing(ana, only_parts).tries == 0
    ana.answer(last)

    assert standing(ana, only_parts).tries == 1
    assert standing(ana, only_parts).known == pytest.approx(0.46)  # 0.09 / 0.225, then learning


def test_a_story_is_one_failure_however_many_parts_go_wrong(school, only_parts):
    for attempt in story_for(school.ana, kind="tree")[1:3]:
        school.ana.answer(attempt, WRONG)

    assert standing(school.ana, only_parts).tries == 1
    assert standing(school.ana, only_parts).known < 0.2


@pytest.mark.parametrize(("slips", "success"), [(1, True), (2, False)])
def test_a_long_story_forgives_one_slip_that_is_mended_unaided(school, only_parts, slips, success):
    parts = story_for(school.ana, kind="tree")
    for attempt in parts[1 : 1 + slips]:
        school.ana.answer(attempt, WRONG)
    for attempt in parts:
        school.ana.answer(attempt)

    assert [past.first_try for past in past_of(school.ana.user.pk, timezone.now())] == [success]


@pytest.mark.parametrize("id", [id for id, s in bank.scenarios().items() if s.kind == "parts"])
def test_every_story_in_the_bank_can_be_worked_by_its_hints(school, id):
    ana, first = school.ana, practise(school.ana.user.pk, Pick(scenario=id), timezone.now())

    for attempt in first.parts.order_by("part") or [first]:
        steps = attempt.question.hint_steps()
        for step in steps.steps.values():
            if ana.act(attempt, "hint", step=step.id).status_code == 403:
                break  # it is locked, or follows one that is
            right = step.right_choice.id if step.choices else str(steps.values.get(step.id))
            if step.id != "answer":
                ana.act(attempt, "answer", step=step.id, answer=right)
        ana.answer(attempt)
        attempt.refresh_from_db()
        assert attempt.outcome in ("hinted", "unaided", "written")

    assert "Worked solution" in words(ana.act(first, "solution"))
    assert first.question.problem.title in ana.reads(f"/problems/{attempt.pk}/")


def test_an_explanation_in_practice_shows_the_guide_and_moves_nothing(school, only_parts):
    ana, attempt = school.ana, story_for(school.ana, kind="explanation")[-1]
    assert "shares of different groups" not in ana.reads(f"/problems/{attempt.pk}/")

    said = ana.answer(attempt, "The groups differ.")

    assert "They are shares of different groups" in said
    assert standing(ana, only_parts).tries == 0


def test_practice_resumes_at_the_first_open_part_and_moves_on_once(school, only_parts):
    parts = story_for(school.ana, kind="table")
    school.ana.answer(parts[0])

    assert practise(school.ana.user.pk, Pick(), timezone.now(), resume=True) == parts[1]
    assert move_on(parts[3], timezone.now()) == move_on(parts[3], timezone.now())
    assert Attempt.objects.count() == 14


def test_a_mastery_set_takes_three_whole_stories_and_asks_for_no_explanation(school, only_parts):
    work, ana = school.assign("mastery", [only_parts.id]), school.ana

    for _ in range(3 * 6):
        assert school.score(ana) in ("Not started", "0")
        ana.solve(work)

    assert school.score(ana) == "1"
    assert Attempt.objects.values("seed").distinct().count() == 3


@pytest.mark.parametrize(
    ("name", "kind"), [("A tree to fill in", "tree"), ("Yes or no, with figures", "yes-no")]
)
def test_a_kind_of_question_can_be_picked_by_name(school, name, kind):
    assert f'?kind={kind}">{name}' in school.ana.get("/topics/").text

    school.ana.get("/practice/", {"kind": kind})

    assert kind in [attempt.question.part_kind for attempt in Attempt.objects.all()]


def test_a_wrong_choice_is_marked_after_its_hints_were_opened(school):
    ana = school.ana
    *costs, choice, _explanation = story_for(ana, scenario="two-ways-to-the-airport")
    for attempt in costs:
        ana.answer(attempt)
    first_step = next(iter(choice.question.hint_steps().steps))
    assert "Step by step" in words(ana.act(choice, "hint", step=first_step))
    wrong = next(option for option in choice.question.choices if not option.is_right)

    assert "Not right" in ana.answer(choice, wrong.id)


def test_a_table_that_was_right_is_not_shown_twice_above_a_later_part(school):
    ana = school.ana
    table, later, _last = story_for(ana, scenario="morning-orders")
    ana.answer(table)
    ana.act(table, "solution")

    assert ana.get(f"/problems/{later.pk}/").text.count('class="two-way"') == 1
