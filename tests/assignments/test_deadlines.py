from datetime import UTC, datetime, timedelta

import pytest

from bayesquiz.assignments.models import Assignment
from bayesquiz.courses.models import Course
from tests.school import DUE, NOON, WRONG, words

LATER = DUE + timedelta(days=2)


def can_see_key(person, attempt):
    return person.act(attempt, "solution").status_code == 200


def test_the_deadlines_own_second_counts_and_the_next_does_not(school):
    work, ana = school.assign(), school.ana
    first, second = ana.open(work), ana.open(work, 2)
    school.at(DUE)
    assert "Correct" in ana.answer(first)
    assert not can_see_key(ana, second)
    school.at(DUE, seconds=1)

    assert "not marked" in ana.answer(second)
    assert school.score(ana) == "1"
    assert school.ben.open(work) is None
    assert "came late" in school.teacher.reads(f"/sets/{work.pk}/students/{ana.member.pk}/")


def test_nothing_opens_or_is_listed_early(school):
    work = school.assign(opens_at=NOON + timedelta(hours=1))

    assert school.ana.open(work) is None
    assert school.ana.post(f"/sets/{work.pk}/start/").status_code == 403
    assert "A positive test" not in school.ana.reads(f"/sets/{work.pk}/")
    school.at(NOON, hours=1)
    assert school.ana.open(work)


def test_dates_are_typed_and_shown_in_the_courses_zone_across_a_clock_change(school):
    work = school.assign()
    # New York's clocks go forward on 14 March 2027.
    school.set(work, opens_at="2027-03-13T17:00", due_at="2027-03-14T17:00")
    work.refresh_from_db()

    assert (work.opens_at.hour, work.due_at.hour) == (22, 21)
    assert "Opens Sat 13 Mar 2027, 17:00 EST. Due Sun 14 Mar 2027, 17:00 EDT." in school.ana.reads(
        "/classes/"
    )


@pytest.mark.parametrize("typed", ["2027-03-14T02:30", "2027-11-07T01:30"])
def test_a_time_that_the_clocks_skip_or_repeat_is_queried(school, typed):
    work = school.assign()
    response = school.teacher.post(
        f"/sets/{work.pk}/settings/", school.settings_form(work, due_at=typed)
    )

    assert "The clocks change then" in words(response)


def test_a_quiz_over_a_clock_change_lasts_its_real_minutes(school):
    before = datetime(2027, 3, 14, 6, 45, tzinfo=UTC)  # 01:45, and 02:00 becomes 03:00
    quiz = school.assign("quiz", due_at=before + timedelta(hours=5))
    school.at(before)
    school.ana.post(f"/sets/{quiz.pk}/start/")

    assert "until Sun 14 Mar 2027, 03:15 EDT" in school.ana.reads(f"/sets/{quiz.pk}/")


def test_a_copy_keeps_the_times_on_the_wall_and_no_students(school):
    work = school.assign()  # due at 07:00 EST
    school.ana.solve(work)
    school.extend(work, LATER, school.ana)
    school.teacher.post(f"{school.url}copy/", {"title": "Autumn", "days": 182})
    copy = Assignment.objects.get(course__title="Autumn")

    assert copy.course.when(copy.due_at) == "Wed 1 Sep 2027, 07:00 EDT"
    assert [item.scenario for item in copy.items.all()] == ["clinic-test", "screening"]
    assert [
        rows.count() for rows in (copy.course.students, copy.participations, copy.extensions)
    ] == [0] * 3
    assert len(set(Course.objects.values_list("join_code"))) == 2
    assert school.score(school.ana) == "1"


def test_the_clock_starts_only_when_the_student_says(school):
    quiz = school.assign("quiz")

    assert school.ana.open(quiz) is None
    assert "A positive test" not in school.ana.reads(f"/sets/{quiz.pk}/")
    school.ana.post(f"/sets/{quiz.pk}/start/")
    school.at(NOON, minutes=20)
    school.ana.post(f"/sets/{quiz.pk}/start/")
    assert "until Mon 1 Mar 2027, 07:30 EST" in school.ana.reads("/classes/")


def test_what_was_typed_is_handed_in_when_time_runs_out(school):
    quiz, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    first, second = ana.open(quiz), ana.open(quiz, 2)
    ana.act(first, "draft", answer="0.")
    ana.act(first, "draft", answer=first.question.key)
    ana.act(second, "draft", answer=second.question.key)
    ana.answer(second, WRONG)
    assert f'value="{first.question.key}"' in ana.get(f"/problems/{first.pk}/").text
    assert school.score(ana) == "0"

    school.at(NOON, minutes=30, seconds=1)
    assert ana.act(first, "draft", answer=WRONG).status_code == 403
    assert [school.score(ana), school.score(ana)] == ["1", "1"]
    assert first.submissions.count() == second.submissions.count() == 1


def test_extra_time_is_set_once_and_outlasts_the_closing_time(school):
    quiz, ana = school.assign("quiz", due_at=NOON + timedelta(minutes=30)), school.ana
    for person in (ana, school.ben):
        person.post(f"/sets/{quiz.pk}/start/")
    school.standing("extra_time", ana, extra_time_percent=50)
    school.at(NOON, minutes=45)
    ana.solve(quiz)

    assert school.score(ana) == "1"
    assert not can_see_key(school.ben, school.ben.open(quiz))
    school.at(NOON, minutes=45, seconds=1)
    assert can_see_key(school.ben, school.ben.open(quiz))


def test_one_deadline_is_shown_everywhere_and_a_sections_extension_never_shortens_it(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    school.extend(work, LATER, section="A")
    school.extend(work, DUE + timedelta(days=1), section="A")
    school.extend(work, NOON + timedelta(hours=1), school.ben)

    pages = [
        ana.reads(path) for path in ("/classes/", f"/sets/{work.pk}/", f"/problems/{attempt.pk}/")
    ]
    pages.append(school.teacher.reads(f"/sets/{work.pk}/students/{ana.member.pk}/"))
    assert all("Due Fri 5 Mar 2027, 07:00 EST" in page for page in pages)
    assert "Due Wed 3 Mar 2027" in school.ben.reads("/classes/")
    school.at(LATER)
    ana.answer(attempt)
    assert school.score(ana) == "1"


def test_keys_stay_hidden_until_the_last_extension_ends(school):
    work = school.assign()
    attempt = school.ben.open(work)
    school.extend(work, LATER, school.ana)
    school.at(LATER)
    assert not can_see_key(school.ben, attempt)
    school.at(LATER, minutes=1)
    assert can_see_key(school.ben, attempt)


def test_an_extension_before_the_release_reopens_the_same_problem(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    school.extend(work, LATER, school.ben)
    school.at(DUE, hours=1)
    school.extend(work, LATER, ana)

    assert ana.open(work) == attempt
    assert "Correct" in ana.answer(attempt)


@pytest.mark.parametrize("preset", ["homework", "quiz"])
def test_an_extension_after_the_release_draws_fresh_numbers_for_the_unsolved(school, preset):
    work, ana, ben = school.assign(preset), school.ana, school.ben
    for person in (ana, ben):
        person.post(f"/sets/{work.pk}/start/")
    solved, unsolved, bens = ana.open(work), ana.open(work, 2), ben.open(work)
    ana.answer(solved)
    school.at(DUE, hours=1)
    school.extend(work, LATER, ana, new_clock="on")
    ana.post(f"/sets/{work.pk}/start/")

    fresh = ana.open(work, 2)
    assert ana.open(work) == solved
    assert fresh.question.key != unsolved.question.key
    assert "not marked" in ana.answer(unsolved)
    assert can_see_key(ben, bens)
    assert not can_see_key(ana, fresh)
    assert school.score(ana) == "1"
    ana.answer(fresh)
    assert school.score(ana) == "2"


def test_a_regrade_gives_nobody_a_second_participation(school):
    quiz, ana = school.assign("quiz", feedback_held=False, keys="on-request"), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    attempt = ana.open(quiz)
    school.at(NOON, hours=1)
    school.set(quiz, close_credit=70)
    school.extend(quiz, LATER, ana)

    assert ana.post(f"/sets/{quiz.pk}/start/").status_code == 403
    assert ana.open(quiz) == attempt


def test_an_extension_takes_back_a_late_penalty(school):
    work = school.assign(late_until=LATER)
    school.at(DUE, hours=1)
    school.ana.solve(work)
    assert school.score(school.ana) == "0.8"
    school.extend(work, DUE + timedelta(hours=2), school.ana)
    assert school.score(school.ana) == "1"


def test_an_extension_can_restart_a_clock_that_ran_out_before_the_due_date(school):
    quiz, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    attempt = ana.open(quiz)
    ana.act(attempt, "draft", answer=WRONG)
    school.at(NOON, hours=1)
    school.extend(quiz, DUE, ana, new_clock="on")
    assert "not marked" in ana.answer(attempt, "0.5")
    ana.post(f"/sets/{quiz.pk}/start/")

    assert ana.open(quiz) == attempt
    ana.answer(attempt)
    assert school.score(ana) == "1"


def test_a_draft_survives_a_shorter_limit_and_work_on_the_steps(school):
    work, ana = school.assign(minutes=30, hint_cost=0), school.ana
    ana.post(f"/sets/{work.pk}/start/")
    attempt = ana.open(work)
    school.at(NOON, minutes=20)
    ana.act(attempt, "draft", answer=attempt.question.key)
    ana.act(attempt, "hint", step="asked")
    ana.act(
        attempt,
        "answer",
        step="asked",
        answer=str(attempt.question.hint_steps().steps["asked"].right_choice),
    )
    school.set(work, minutes=10)

    assert school.score(ana) == "1"


def test_moving_section_neither_takes_nor_gives_an_extension(school):
    work = school.assign()
    school.extend(work, LATER, section="A")
    school.at(DUE, hours=1)
    school.ana.solve(work)
    for person, section in ((school.ana, "B"), (school.ben, "A")):
        move = {"action": "section", "section": section, "member": person.member.pk}
        school.teacher.post(f"{school.url}people/change/", move)

    assert (school.score(school.ana), school.ben.open(work)) == ("1", None)


def test_a_dropped_students_extension_holds_nobodys_marks(school):
    work = school.assign()
    attempt = school.ana.open(work)
    school.extend(work, LATER, school.ben)
    school.at(DUE, hours=1)
    form = {"action": "drop", "member": school.ben.member.pk}
    preview = words(school.teacher.post(f"{school.url}people/standing/", form))
    assert "no undo can take back. Ana Alder" in preview
    assert not can_see_key(school.ana, attempt)
    school.standing("drop", school.ben)

    assert can_see_key(school.ana, attempt)


@pytest.mark.parametrize("remedy", ["earlier date", "undo", "withdraw"])
def test_a_mistaken_extension_can_be_put_right_after_its_clock_has_started(school, remedy):
    quiz, ana, ben = school.assign("quiz"), school.ana, school.ben
    for person in (ana, ben):
        person.post(f"/sets/{quiz.pk}/start/")
    ben.solve(quiz)
    school.at(NOON, hours=1)
    form = {"until": "2028-03-03T07:00", "members": ana.member.pk, "new_clock": "on"}
    assert "waits for held marks and solutions until Fri 3 Mar 2028" in words(
        school.teacher.post(f"/sets/{quiz.pk}/extend/", form)
    )
    school.change(quiz, "extend", **form)
    ana.post(f"/sets/{quiz.pk}/start/")
    ana.solve(quiz)
    if remedy == "earlier date":
        school.extend(quiz, DUE + timedelta(hours=1), ana)
    elif remedy == "undo":
        school.change(quiz, f"log/{quiz.changes.first().pk}/undo")
    else:
        school.change(quiz, f"students/{ana.member.pk}/withdraw")
    school.at(DUE, hours=2)

    assert all("1 of 2" in person.reads(f"/sets/{quiz.pk}/") for person in (ana, ben))


def test_a_running_clock_starts_again_without_stopping_the_student(school):
    quiz, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    attempt = ana.open(quiz)
    school.at(NOON, minutes=20)
    school.extend(quiz, NOON + timedelta(hours=2), ana, new_clock="on")
    school.at(NOON, minutes=49)
    ana.answer(attempt)

    assert school.score(ana) == "1"
    assert "until Mon 1 Mar 2027, 07:50 EST" in ana.reads("/classes/")


def test_an_extension_that_would_do_nothing_says_so(school):
    quiz, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    url, both = f"/sets/{quiz.pk}/extend/", [ana.member.pk, school.ben.member.pk]
    early = words(school.teacher.post(url, {"until": "2027-03-02T07:00", "members": both}))
    no_clock = words(school.teacher.post(url, {"until": "2027-03-09T07:00", "members": both}))

    assert ("would change nothing" in early, "Make the change" in early) == (True, False)
    assert "nor the clock of these students moves. Ana Alder." in no_clock


def test_undoing_an_extension_brings_no_penalty_where_no_late_work_is_taken(school):
    work = school.assign()
    school.extend(work, LATER, school.ana)
    school.at(DUE, hours=1)
    school.ana.solve(work)
    school.change(work, f"log/{work.changes.first().pk}/undo")

    assert school.score(school.ana) == "1"


def test_extra_time_given_after_the_release_starts_no_new_clock(school):
    quiz, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    school.at(DUE, minutes=5)
    school.standing("extra_time", ana, extra_time_percent=50)

    assert ana.post(f"/sets/{quiz.pk}/start/").status_code == 403
