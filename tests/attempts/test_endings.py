"""A problem that ends unsolved always says what comes next."""

from datetime import timedelta

import pytest
import time_machine

from bayesquiz.attempts.models import NEVER, Attempt
from problems import bank
from tests.school import DUE, WRONG, words


def fail(person, attempt):
    for number in range(1, attempt.tries + 1):
        page = person.answer(attempt, f"0.00000{number}")
    return page


def twin_of(person, attempt):
    return person.post(f"/problems/{attempt.pk}/twin/")


def test_when_tries_run_out_the_page_says_what_is_left(school):
    attempt = school.ana.open(school.assign(tries=2, keys="after-close"))
    assert twin_of(school.ana, attempt).status_code == 403

    page = fail(school.ana, attempt)

    assert "You have no tries left" in page
    assert "when the set has closed for everyone, in 2 days." in page
    assert "hint" not in page.lower()
    assert "Read the lesson on this" not in page
    assert "Try a twin problem" in page


def test_a_twin_has_another_key_and_full_help_and_leads_back(school):
    attempt = school.ana.open(school.assign(tries=1, hints=False, keys="never"))
    assert "has not set a time" in fail(school.ana, attempt)

    assert twin_of(school.ana, attempt).url == twin_of(school.ana, attempt).url
    assert twin_of(school.ben, attempt).status_code == 404

    twin = Attempt.objects.get(twin_of=attempt.pk)
    page = school.ana.get(f"/problems/{twin.pk}/")
    assert twin.scenario == attempt.scenario
    assert attempt.question.grade(twin.question.key).verdict == "incorrect"
    assert "Step by step" in page.text
    assert f'href="/problems/{attempt.pk}/"' in page.text
    assert "Worked solution" in words(school.ana.act(twin, "solution"))
    assert not twin.is_set_work


@pytest.mark.parametrize("answer", [WRONG, None])
def test_in_a_quiz_the_twin_waits_and_tells_nothing(school, answer):
    quiz = school.assign(
        scenarios=["screening"], tries=1, hints=False, feedback_held=True, keys="after-close"
    )
    attempt = school.ana.open(quiz)

    page = school.ana.answer(attempt, answer)

    assert "twin problem with full help will be offered here in 2 days." in page
    assert twin_of(school.ana, attempt).status_code == 403
    school.at(DUE, seconds=1)
    assert twin_of(school.ana, attempt).status_code == (302 if answer else 403)


def test_a_quiz_whose_keys_are_never_shown_offers_the_twin_once_it_closes(school, sit):
    desk = sit(tries=1, is_quiz=True, closes_at=DUE, key_from=NEVER)

    assert "after the quiz, in 2\xa0days." in desk.answer(WRONG)
    with time_machine.travel(DUE + timedelta(seconds=1)):
        assert desk.post("twin").status_code == 302


def test_a_story_with_fixed_numbers_gives_way_to_another(sit, seeded):
    desk = sit(next(scenario for scenario in bank.scenarios().values() if scenario.is_fixed))
    desk.post("solution", gives_up_parts="yes")

    page = desk.client.get(desk.post("twin").url).text

    assert "another story" in page
    assert Attempt.objects.get(twin_of=desk.attempt.pk).scenario != desk.attempt.scenario


def test_a_lessons_problem_leads_back_to_it(client, db):
    lesson = client.get("/learn/base-rates/")
    link = f"/practice/?scenario={lesson.context['lesson'].practice}&amp;lesson=base-rates"
    assert link in lesson.text
    back = 'href="/learn/base-rates/">Back to the lesson'

    assert back in client.get(link.replace("&amp;", "&")).text
    onward = f"/practice/after/{Attempt.objects.get().pk}/"
    assert back in client.post(onward, {"like": ""}, follow=True).text
    assert back not in client.post(onward, follow=True).text
    assert client.get("/practice/?lesson=nothing").status_code == 404
