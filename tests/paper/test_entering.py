from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from bayesquiz.assignments import building, syncing
from bayesquiz.attempts.history import past_of, released_mistakes
from bayesquiz.attempts.models import Submission
from bayesquiz.paper import answer_views, entering, grid
from bayesquiz.paper.marking import Marking
from bayesquiz.paper.places import VERSION, Place
from tests.paper.room import Room, fields_of, pages_of
from tests.school import DUE, NOON, WRONG, close_to, words
from tests.tasks import awaited


def inverse(question):
    return str(question.model.likelihoods[0])


def test_answers_are_graded_diagnosed_and_scored_as_online(room, school):
    ana, ben = school.ana, school.ben
    page = words(room.type(ana, room.keys(ana)[0], inverse(room.question(ana, 2))))
    room.type(ben, close_to(room.version(ben).draws.get(number=1)), "-")

    assert "Saved for 1 student." in page
    assert (school.score(ana), school.score(ben)) == ("1", "0.5")
    assert "Reversing the condition" in page
    assert "Reversing the condition" in room.teacher.reads(f"{school.url}insight/")
    assert "1 of 2" in ana.reads(f"/sets/{room.set.pk}/")
    assert "Reversing the condition?" in ana.reads(f"/problems/{room.attempts(ana)[1].pk}/")
    assert "with no answer" in room.teacher.reads(f"/sets/{room.set.pk}/students/{ben.member.pk}/")


def test_a_choice_is_entered_by_the_letter_that_is_printed(school):
    room, ana = Room(school, "homework", ["whodunit"]), school.ana
    joints = room.question(ana).model.joints
    letter = "abcdef"[joints.index(max(joints))]
    assert "Give one letter from A to" in words(room.type(ana, "z"))
    room.type(ana, f"({letter})")
    assert (school.score(ana), room.entered(ana)[1]) == ("1", letter.upper())


@pytest.mark.parametrize("days_after", [0.5, 30])
def test_entering_after_the_due_date_is_neither_late_nor_too_late(school, days_after):
    room = Room(school, late_until=DUE + timedelta(days=1))
    school.at(DUE, days=days_after)
    room.teacher.client.force_login(room.teacher.user)
    room.type(school.ana, *room.keys(school.ana))
    assert school.score(school.ana) == "2"

    school.set(room.set, due_at=NOON - timedelta(days=1), late_penalty=50)
    syncing.sync(room.set.pk, timezone.now())
    assert school.score(school.ana) == "2"


def test_a_typo_is_corrected_in_either_direction_and_nothing_stored_is_edited(room, school):
    ana, key = school.ana, room.keys(school.ana)[0]
    room.type(ana, inverse(room.question(ana)), room.keys(ana)[1])
    (mistyped, kept), first = room.attempts(ana), list(Submission.objects.order_by("pk").values())

    room.type(ana, key)
    assert school.score(ana) == "2"
    assert "Reversing" not in room.teacher.reads(f"{school.url}insight/")
    assert not released_mistakes(ana.user.pk, timezone.now()).exists()
    assert [past.first_try for past in past_of(ana.user.pk, timezone.now())] == [True, True]
    assert ana.get(f"/problems/{mistyped.pk}/").status_code == 404
    assert ana.act(mistyped, "solution").status_code == 404

    page = words(room.type(ana, WRONG))
    assert school.score(ana) == "1"
    assert f"Q1: {key}, entered by teacher" in page
    assert room.attempts(ana)[1] == kept
    assert list(Submission.objects.order_by("pk").values())[:2] == first


def test_clearing_a_row_takes_the_sheet_back(room, school):
    room.type(school.ana, *room.keys(school.ana))
    room.type(school.ana, "", "")
    assert school.score(school.ana) == "Not started"
    assert not school.ana.open(room.set).by_staff


def test_changing_the_version_marks_the_same_answers_again(room, school):
    ana, bens = school.ana, room.version(school.ben).code
    room.type(ana, *room.keys(school.ben))
    assert school.score(ana) == "0"
    room.type(ana, code=f" {bens.lower()}")
    assert school.score(ana) == "2"
    assert "entered for more than one student" in words(room.type(school.ben, "-"))


def test_a_row_in_which_nothing_matches_is_queried(school):
    room = Room(school, "homework", ["clinic-test", "screening", "two-urns"])
    assert "Is it version" not in words(room.type(school.ana, WRONG, WRONG))
    assert "Is it version" in words(room.type(school.ana, WRONG, WRONG, WRONG))


def test_an_error_loses_nothing_and_holds_up_nobody_else(room, school):
    ana, ben = school.ana, school.ben
    form = room.grid() | {f"cell-{ben.member.pk}-1": room.keys(ben)[0]}
    response = room.type(ana, "27.3", room.keys(ana)[1], form=form)
    assert "Q1: 27.3 is more than 1, and no probability can be. Did you mean 27.3%?" in words(
        response
    )
    assert fields_of(response)[f"cell-{ana.member.pk}-1"] == "27.3"
    assert (school.score(ana), school.score(ben)) == ("Not started", "1")

    room.type(ana, room.keys(ana)[0], form=fields_of(response))
    assert school.score(ana) == "2"


@pytest.mark.parametrize(
    ("code", "answers", "cause"),
    [
        ("BBBBC", ["0.5"], "is mistyped"),
        ("BBBBB", ["0.5"], "No sheet of this set has"),
        ("BBBBB", [], "Enter an answer to go with the version"),
        (None, ["9" * 5000], "200 characters"),
    ],
)
def test_a_row_that_cannot_be_taken_says_why(room, school, code, answers, cause):
    assert cause in words(room.type(school.ana, *answers, code=code))
    assert not Submission.objects.exists()


def test_the_final_number_rule_is_the_one_that_was_printed(school):
    room = Room(school, final_number=True)
    school.set(room.set, final_number=False)
    assert "Work that out" in words(room.type(school.ana, "0.5 * 0.2 + 0.1"))


def test_two_people_can_enter_at_once_and_neither_overwrites_unawares(room, school):
    ana, stale = school.ana, room.grid()
    first, second = room.keys(ana)
    room.type(ana, first)
    room.type(ana, None, second, form=stale)
    room.type(ana, first, form=stale)
    assert (school.score(ana), Submission.objects.filter(step="answer").count()) == ("2", 2)

    response = room.type(ana, WRONG, form=stale)
    assert f"“{first}” has been saved here meanwhile" in words(response)
    assert school.score(ana) == "2"
    room.type(ana, form=fields_of(response))
    assert school.score(ana) == "1"


def test_a_row_that_was_checked_before_another_was_saved_is_not_stored(room, school):
    ana = school.ana
    marking = Marking(room.set, [ana.member])
    row = marking.check(ana.member, {VERSION: room.version(ana).code, Place(1): WRONG})
    room.type(ana, *room.keys(ana))
    assert entering.enter_rows(marking, [row], room.teacher.user, timezone.now()) == 0
    assert "at the same moment" in row.errors[VERSION]
    assert school.score(ana) == "2"


def test_turning_the_page_saves_it(room, school, monkeypatch):
    monkeypatch.setattr(grid, "STUDENTS_A_PAGE", 1)
    response = room.type(school.ana, *room.keys(school.ana), form=room.grid() | {"page": 2})
    assert f"seen-{school.ben.member.pk}" in fields_of(response)
    assert school.score(school.ana) == "2"


def test_the_student_cannot_answer_it_or_get_hints(room, school):
    ana = school.ana
    room.type(ana, WRONG, "")
    school.set(room.set, tries=9)
    for attempt in room.attempts(ana):
        assert ana.act(attempt, "answer", answer=attempt.question.key).status_code == 403
        assert ana.act(attempt, "hint", step="asked").status_code == 403
        assert ana.act(attempt, "draft", answer=attempt.question.key).status_code == 403
    assert school.score(ana) == "0"


@pytest.mark.parametrize("preset", ["homework", "quiz"])
def test_a_sheet_closes_no_problem_that_had_not_been_opened(school, preset):
    room, ana = Room(school, preset), school.ana
    room.type(ana, WRONG)
    ana.post(f"/sets/{room.set.pk}/start/")
    for number in (1, 2):
        ana.solve(room.set, number)

    assert school.score(ana) == "2"


def test_marks_and_keys_wait_for_as_long_as_the_set_says(school):
    room, ana = Room(school, "quiz"), school.ana
    room.type(ana, room.keys(ana)[0], inverse(room.question(ana, 2)))
    school.extend(room.set, DUE + timedelta(days=1), school.ben)
    right, wrong = room.attempts(ana)

    def sees():
        paths = [f"/sets/{room.set.pk}/", "/classes/", "/progress/"]
        return " ".join(map(ana.reads, [*paths, *(f"/problems/{a.pk}/" for a in (right, wrong))]))

    school.at(DUE, hours=1)
    secrets = ["1 of 2", "Correct", "Reversing", "The answer:"]
    assert [secret for secret in secrets if secret in sees()] == []
    assert ana.act(wrong, "solution").status_code == 403
    school.at(DUE, days=1, minutes=1, seconds=1)
    assert [secret for secret in secrets if secret not in sees()] == []
    assert ana.act(wrong, "solution").status_code == 200


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"published": False}, "Publish the set"), ({"opens_at": DUE}, "does not open until")],
)
def test_nothing_is_entered_into_a_set_that_students_cannot_see(school, settings, cause):
    room, pk = Room(school, **settings), school.ana.member.pk
    response = room.type(school.ana, "0.5", form={f"seen-{pk}": "[]"})
    assert cause in words(response)
    assert fields_of(response)[f"cell-{pk}-1"] == "0.5"
    assert cause in words(room.preview("Name,Q1\nAna Alder,0.5"))
    assert not Submission.objects.exists()


def test_online_work_is_kept_and_stays_open_and_the_better_answer_counts(room, school):
    ana = school.ana
    ana.solve(room.set, 1)
    in_hand = ana.open(room.set, 2)
    room.type(ana, WRONG, WRONG)
    assert school.score(ana) == "1"
    assert ana.open(room.set, 2) == in_hand
    ana.answer(in_hand)
    room.type(ana, "", "")
    assert school.score(ana) == "2"


@pytest.mark.parametrize("preset", ["homework", "quiz"])
def test_a_paper_only_set_gives_no_problems_online(school, preset):
    room, ana = Room(school, preset), school.ana
    room.teacher.post(f"{room.url}online/", {"online": "no"})
    ana.post(f"/sets/{room.set.pk}/start/")
    assert ana.open(room.set) is None
    page = ana.reads(f"/sets/{room.set.pk}/")
    assert ("not done online" in page, "A positive test" in page) == (True, False)
    assert school.score(ana) == "Not started"

    room.teacher.post(f"{room.url}online/", {"online": "yes"})
    ana.post(f"/sets/{room.set.pk}/start/")
    assert ana.open(room.set)


def test_an_extension_after_the_release_gives_one_go_online_whatever_is_corrected(school):
    room, ana = Room(school, tries=1), school.ana
    room.type(ana, WRONG, WRONG)
    school.at(DUE, days=1)
    school.extend(room.set, DUE + timedelta(days=5), ana)
    room.type(ana, "-")
    fresh = ana.open(room.set)
    assert not fresh.by_staff
    ana.answer(fresh, WRONG)
    room.type(ana, WRONG)
    assert ana.open(room.set) == fresh


def test_problems_removed_added_and_voided_after_printing(school):
    room, ana = Room(school, "homework", ["two-urns", "clinic-test", "screening"]), school.ana
    removed, voided, _ = room.set.items.all()
    room.teacher.post(f"/sets/{room.set.pk}/arrange/", {"action": f"remove:{removed.pk}"})
    building.add_item(room.set, "two-boxes")
    assert "These sheets lack “Which box?”" in room.teacher.reads(room.url)
    school.change(room.set, f"items/{voided.pk}/change", void="yes", points="1")

    assert "Problem 1 was removed" in words(room.type(ana, *room.keys(ana)))
    assert school.score(ana) == "1"
    school.change(room.set, f"items/{voided.pk}/change", void="no", points="1")
    assert school.score(ana) == "2"
    ana.solve(room.set, 3)
    assert school.score(ana) == "3"


def test_a_problem_removed_by_mistake_is_marked_once_it_is_added_again(room, school):
    room.set.items.first().delete()
    building.add_item(room.set, "clinic-test")
    assert "These sheets lack" not in room.teacher.reads(room.url)
    room.type(school.ana, *room.keys(school.ana))
    room.type(school.ana, None, WRONG)
    assert school.score(school.ana) == "1"


def test_a_correction_is_previewed_and_logged_and_can_be_declined(room, school):
    ana, ben = school.ana, school.ben
    room.type(ana, *room.keys(ana))
    form = room.grid() | {f"cell-{ben.member.pk}-1": room.keys(ben)[0]}
    asked = room.type(ana, WRONG, form=form, confirm=False)
    cells = BeautifulSoup(asked.text, "html.parser").select("[role=alert] tbody :is(th, td)")

    assert [cell.text for cell in cells] == [
        f"Ana AlderQ1: {room.keys(ana)[0]} → {WRONG}",
        "2",
        "1",
    ]
    assert (school.score(ana), school.score(ben)) == ("2", "1")
    room.save(fields_of(asked) | {"keep": ""})
    assert room.entered(ana)[1:] == room.keys(ana)

    room.type(ana, WRONG)
    assert school.score(ana) == "1"
    assert room.log() == [
        ("Entered answers from paper. Sheets: 1.", 1),
        ("Entered answers from paper. Sheets: 1.", 1),
        ("Corrected answers from paper. Sheets: 1.", 1),
    ]


def test_a_confirmation_covers_only_what_was_previewed(room, school):
    ana = school.ana
    room.type(ana, *room.keys(ana))
    asked = room.type(ana, WRONG, confirm=False)
    digest = BeautifulSoup(asked.text, "html.parser").select_one("[name=confirmed]")["value"]
    again = room.type(ana, None, "", form=fields_of(asked) | {"confirmed": digest}, confirm=False)

    assert "Replace what was entered?" in words(again)
    assert school.score(ana) == "2"


def test_the_page_is_not_turned_past_a_doubt_about_the_version(room, school, monkeypatch):
    monkeypatch.setattr(grid, "STUDENTS_A_PAGE", 1)
    ana, ben = school.ana, school.ben
    room.type(ben, "-", form=fields_of(room.teacher.get(f"{room.url}answers/?page=2")))
    stopped = room.type(ana, WRONG, code=room.version(ben).code, form=room.grid() | {"page": 2})

    assert "entered for more than one student" in words(stopped)
    assert f"seen-{ana.member.pk}" in fields_of(stopped)
    assert f"seen-{ben.member.pk}" in fields_of(room.save(fields_of(stopped) | {"page": 2}))


def test_many_answers_are_saved_by_the_worker(room, school, monkeypatch):
    monkeypatch.setattr(answer_views, "_STORED_AT_ONCE", 3)
    form = room.grid()
    for person in (school.ana, school.ben):
        form[f"cell-{person.member.pk}-1"] = room.keys(person)[0]
    sent = room.teacher.post(f"{room.url}answers/", form)

    assert school.score(school.ana) == "Not started"
    awaited(room.teacher.client, sent)
    assert (school.score(school.ana), school.score(school.ben)) == ("1", "1")


def test_an_archived_course_offers_nothing_that_would_be_refused(room, school):
    type(school.course).objects.update(archived_at=timezone.now())
    for path in ("", "answers/", "upload/"):
        page = BeautifulSoup(room.teacher.get(room.url + path).text, "html.parser").main

        assert "archived" in page.text
        assert page.select("form[method=post] button") == []
    assert "Ana Alder" in pages_of(room.pdf())[0]


def test_namesakes_are_told_apart_on_their_sheets_and_in_the_grid(school):
    school.course.members.filter(role="student").update(name="Wei Zhang")
    room = Room(school)
    labels = ["Wei Zhang (ana)", "Wei Zhang (ben)"]

    assert [room.version(person).name for person in (school.ana, school.ben)] == labels
    assert all(label in room.teacher.reads(f"{room.url}answers/") for label in labels)
