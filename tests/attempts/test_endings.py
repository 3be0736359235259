"""A problem that ends unsolved always says what comes next."""

import pytest

from bayesquiz.attempts.models import Attempt
from problems import bank
from tests.school import DUE, NOON, WRONG, words


def fail(person, attempt):
    for number in range(1, attempt.tries + 1):
        page = person.answer(attempt, f"0.00000{number}")
    return page


def twin_of(person, attempt):
    return person.post(f"/problems/{attempt.pk}/twin/")


def gets_twin(person, attempt):
    assert twin_of(person, attempt).status_code == 302
    return Attempt.objects.filter(twin_of=attempt.pk).exists()


def test_when_tries_run_out_the_page_says_what_is_left(school):
    attempt = school.ana.open(school.assign(tries=2, keys="after-close"))
    assert not gets_twin(school.ana, attempt)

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
    assert not gets_twin(school.ana, attempt)
    school.at(DUE, seconds=1)
    assert gets_twin(school.ana, attempt) == (answer == WRONG)


def test_a_quiz_whose_keys_are_never_shown_offers_the_twin_once_it_closes(school):
    quiz = school.assign(scenarios=["screening"], tries=1, minutes=20, keys="never")
    school.ana.post(f"/sets/{quiz.pk}/start/")
    attempt = school.ana.open(quiz)

    assert "after the quiz, in 20 minutes." in fail(school.ana, attempt)
    assert not gets_twin(school.ana, attempt)
    school.at(NOON, minutes=21)
    assert gets_twin(school.ana, attempt)


def test_a_teachers_story_has_no_twin_while_its_solution_is_withheld(school):
    assignment = school.assign(scenarios=["screening"], tries=1, keys="after-close")
    assignment.items.update(scenario="own-1", source=bank.source("screening"))
    attempt = school.ana.open(assignment)
    fail(school.ana, attempt)

    assert "another story" in school.ana.reads(twin_of(school.ana, attempt).url)
    school.ana.act(Attempt.objects.latest("pk"), "solution", gives_up_parts="yes")
    school.at(DUE, seconds=1)
    twin_of(school.ana, attempt)

    twins = Attempt.objects.filter(twin_of=attempt.pk).order_by("pk")
    assert [twin.scenario == "own-1" for twin in twins] == [False, True]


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


def test_a_try_with_new_numbers_is_offered_while_one_is_left(school):
    work, ana = school.assign(tries=2, fresh_on_retry=True), school.ana
    first = ana.open(work)

    page = ana.answer(first, WRONG)

    assert "again for marks, with new numbers" in page
    assert "Try again with new numbers" in ana.reads(f"/problems/{first.pk}/")
    onward = ana.post(f"/sets/{work.pk}/after/{first.pk}/").url
    second = Attempt.objects.latest("pk")
    assert (onward, second.scenario) == (f"/problems/{second.pk}/", first.scenario)
    assert "new numbers" not in ana.answer(second, WRONG)
