"""Deleting an account."""

from datetime import timedelta

from django.db.models import ForeignObjectRel
from django.test import Client
from django.utils import timezone

from bayesquiz.accounts.invitations import invite_first_owner
from bayesquiz.accounts.models import User
from bayesquiz.api.tokens import make_token
from bayesquiz.assignments import building
from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.courses.enrolment import create_course
from bayesquiz.courses.models import Course, Member
from problems import bank
from tests.paper.room import Room
from tests.privacy.traces import (
    PASSWORD,
    give_password,
    leave,
    practise,
    state_beliefs,
    tables_with,
)
from tests.school import DUE, NOON, WRONG, Person, School, words

LATER = DUE + timedelta(days=3)
# Before adding one, see to it in privacy/erasing.py, record.py and course_deletion.py, and docs.
HANDLED = {
    "accounts.User_groups.user",
    "accounts.User_user_permissions.user",
    "accounts.Invitation.made_by",
    "account.EmailAddress.user",
    "api.Token.user",
    "assignments.Adjustment.member",
    "assignments.Change.by",
    "assignments.Extension.member",
    "assignments.Participation.member",
    "attempts.Attempt.student",
    "authoring.OwnScenario.author",
    "courses.Member.user",
    "jobs.Job.user",
    "lab.Round.student",
    "lti.Identity.user",
    "paper.Entry.by",
    "paper.Entry.member",
    "paper.Version.member",
    "remarks.Remark.by",
}


def agree(school, member):
    url = f"{school.url}people/{member.pk}/erase/"
    assert "cannot be undone" in school.teacher.reads(url)
    assert school.teacher.post(url).status_code == 302


def test_every_table_that_refers_to_a_person_is_handled():
    assert {
        f"{relation.field.model._meta.label}.{relation.field.name}"
        for model in (User, Member)
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, ForeignObjectRel)
    } == HANDLED


def test_no_table_holds_anything_of_a_student_who_has_left_once_the_teacher_agrees(school):
    zoe = school.enrol("Zebedee Quixley", student_id="S-90210", email="zq@example.org")
    practise(zoe.client, "0.657483")
    room, quiz = Room(school), school.assign("quiz")
    room.type(zoe, "0.918273", code=room.version(zoe).code)
    room.type(zoe, "0.564738")
    zoe.post(f"/sets/{quiz.pk}/start/")
    zoe.act(zoe.open(quiz), "draft", answer="0.192837")
    zoe.post(f"{school.url}lab/")
    state_beliefs(zoe.client, 1)
    give_password(zoe)
    make_token(zoe.user, "Quixley's laptop", NOON.date())
    school.extend(room.set, LATER, zoe, school.ana)
    school.change(room.set, f"students/{zoe.member.pk}/override", override=1, reason="Had mumps")
    school.change(room.set, f"log/{room.set.changes.first().pk}/undo")
    school.change(
        room.set, f"students/{school.ben.member.pk}/override", override=0, reason="Helped Zeb Q"
    )
    Member.objects.filter(pk=zoe.member.pk).update(name="Zeb Q")
    phone = Client()
    phone.post("/accounts/login/", {"login": "zebedee", "password": PASSWORD})
    traces = ["zebedee", "Zeb Q", "Quixley", "S-90210", "zq@example", "mumps"]
    traces += ["0.918273", "0.564738", "0.192837", "0.657483"]
    assert tables_with(*traces) == {
        "accounts_user",
        "api_token",
        "assignments_change",
        "attempts_draft",
        "attempts_submission",
        "courses_member",
        "django_session",
        "paper_entry",
        "paper_version",
    }

    zoe.post("/your-data/delete/", {"password": PASSWORD})
    assert tables_with("0.657483", "laptop", "'zebedee'") == set()
    agree(school, zoe.member)

    assert tables_with(*traces) == set()
    assert not Attempt.objects.exists()
    assert "/login/" in phone.get("/classes/").url


def test_nor_of_somebody_from_an_lms_who_types_a_word_instead(campus, school):
    work = campus.assign()
    campus.cara.launch()
    campus.cara.solve(work)
    campus.wait(minutes=3)
    campus.tess.launch()
    give_password(school.teacher)
    sent = campus.cara.get("/your-data/download/").json()["lms_identities"]
    assert sent[0]["scores_sent"] == [{"set": "Week one", "score": "1 of 2"}]
    traces = ["Cedar", "cara@", "'cara'", "Teal", "'tess'", '"tess"']
    assert {"lti_identity", "lti_launch", "lti_context"} <= tables_with(*traces)

    assert "does not match" in words(campus.cara.post("/your-data/delete/", {"typed": "no"}))
    for person in (campus.cara, campus.tess):
        person.post("/your-data/delete/", {"typed": " Delete "})
    agree(school, school.course.members.get(name="Cara Cedar"))

    assert tables_with(*traces) == set()
    campus.wait(minutes=10)
    assert campus.cara.launch().status_code == 200
    assert "Their work was erased from: Week one" in school.teacher.reads(f"{school.url}people/")


def test_a_launch_after_deleting_the_account_finds_the_same_work(campus, school, lms):
    work = campus.assign()
    campus.cara.launch()
    campus.cara.solve(work)
    practise(campus.cara.client, "0.657483")
    campus.cara.post("/your-data/delete/", {"typed": "delete"})
    campus.wait(minutes=10)

    campus.cara.launch()
    assert "1 of 2" in campus.cara.reads(f"/sets/{work.pk}/")
    assert tables_with("0.657483") == set()
    assert school.course.members.get(name="Cara Cedar").left_at is None
    assert lms.grade("cara", 0) == (1, 2)


def test_a_wrong_password_deletes_nothing_and_guessing_is_limited(school):
    give_password(school.ana)

    replies = [school.ana.post("/your-data/delete/", {"password": "guess"}) for _ in range(11)]

    assert "not your password" in words(replies[0])
    assert replies[-1].status_code == 429
    assert User.objects.filter(username="ana").exists()


def test_a_guest_deletes_only_their_own_work_and_starts_afresh(db):
    guest, _ = practise(answer="0.123"), practise(answer="0.456")

    page = guest.post("/your-data/delete/", {"typed": "delete"}, follow=True)

    assert "Your data has been deleted" in words(page)
    assert list(Submission.objects.values_list("text", flat=True)) == ["0.456"]
    assert User.objects.count() == 1
    assert guest.get("/practice/").status_code == 200


def test_a_failed_quiz_stays_in_the_gradebook_beside_a_second_accounts(school):
    quiz, teacher, notice = school.assign("quiz"), school.teacher, "A student has deleted their"
    school.ana.post(f"/sets/{quiz.pk}/start/")
    school.ana.answer(school.ana.open(quiz), WRONG)
    Person("again").post(f"/join/{school.course.join_code}/", {"name": "ana alder"})
    assert notice not in teacher.reads(f"{school.url}grades/")
    assert "Statistics stay with that course" in school.ana.reads("/your-data/delete/")

    leave(school.ana)

    assert not User.objects.filter(username="ana").exists()
    assert school.score(school.ana) == "0"
    assert WRONG in teacher.reads(f"/sets/{quiz.pk}/students/{school.ana.member.pk}/")
    assert notice in teacher.reads(f"{school.url}grades/")
    listed = "two accounts.Ana Alder (account deleted)ana alder (again)"
    assert listed in teacher.reads(f"{school.url}people/")
    teacher.post(f"{school.url}people/change/", {"action": "seen"})
    assert notice not in teacher.reads(school.url)


def test_each_course_keeps_its_marks_until_its_own_teacher_agrees(school):
    ana, other = school.ana, School.__new__(School)
    ana.solve(school.assign())
    other.teacher = Person("other", is_teacher=True)
    other.course = create_course(other.teacher.user, "Physics", "UTC")
    other.url = f"/courses/{other.course.pk}/"
    there = other.course.members.create(user=ana.user, name="Ana")
    ana.solve(other.assign())
    school.teacher.post(f"{school.url}archive/", {"archived": "yes", "confirmed": ""})
    assert Course.objects.get(pk=school.course.pk).archived_at

    leave(ana)
    other.teacher.post(f"{other.url}people/{ana.member.pk}/erase/")
    agree(other, there)

    assert (school.score(ana), Attempt.objects.count()) == ("1", 1)
    agree(school, ana.member)
    assert not Attempt.objects.exists()
    assert User.objects.count() == 3


def test_the_work_of_a_student_who_has_an_account_cannot_be_erased(school):
    school.ana.solve(school.assign())

    school.teacher.post(f"{school.url}people/{school.ana.member.pk}/erase/")

    assert school.score(school.ana) == "1"


def test_what_is_left_of_the_log_can_be_undone(school):
    work = school.assign()
    school.extend(work, LATER, school.ana, school.ben)
    school.change(work, f"students/{school.ana.member.pk}/override", override=2)

    leave(school.ana)
    agree(school, school.ana.member)

    page = school.teacher.reads(f"/sets/{work.pk}/manage/")
    assert "for Ben Birch, a student whose account is deleted." in page
    assert page.count("Undo") == 1
    for change in list(work.changes.all()):
        school.change(work, f"log/{change.pk}/undo")
    assert work.extensions.get().until is None


def test_the_log_forgets_a_student_whom_it_named_without_changing_anything_for_them(school):
    work = school.assign()
    school.extend(work, LATER, school.ben)
    school.standing("extra_time", school.ana, extra_time_percent=50)
    school.extend(work, DUE, school.ana, school.ben)
    assert school.teacher.reads(f"/sets/{work.pk}/manage/").count("Ana Alder") == 1
    [course] = school.ana.get("/your-data/download/").json()["courses"]
    assert [(c["changed"], c["to"]) for c in course["changes_by_staff"]] == [
        ("extra_time_percent", 50)
    ]
    assert len(school.teacher.get("/your-data/download/").json()["changes_you_made"]) == 3

    leave(school.ana)

    assert tables_with("Alder") == set()
    assert "Ben Birch, a student whose" in school.teacher.reads(f"/sets/{work.pk}/manage/")
    assert "Extra time on timed sets becomes 50%" in school.teacher.reads(school.url)


def test_marks_stop_waiting_for_the_extension_of_a_student_who_has_left(school):
    quiz, ben = school.assign("quiz"), school.ben
    school.extend(quiz, LATER, school.ana)
    ben.post(f"/sets/{quiz.pk}/start/")
    ben.solve(quiz)
    school.at(DUE, seconds=1)
    assert "Marks to come" in ben.reads("/classes/")

    leave(school.ana)

    assert "1 of 2" in ben.reads("/classes/")


def test_a_classmate_keeps_what_they_wrote_on_the_leavers_worksheet(school):
    room = Room(school)
    room.type(school.ben, *room.keys(school.ana), code=room.version(school.ana).code)
    before = room.entered(school.ben)

    leave(school.ana)

    assert (room.entered(school.ben), school.score(school.ben)) == (before, "2")


def test_a_teacher_leaves_only_once_the_course_has_another_and_it_carries_on(school):
    room, teacher = Room(school), school.teacher
    source = bank.source("two-urns")
    own = teacher.user.scenarios.create(title="Urns", source=source, ready=True)
    building.add_item(room.set, own.slug, source)
    room.type(school.ana, *room.keys(school.ana), code=room.version(school.ana).code)
    school.set(room.set, close_credit=60)
    school.enrol("Helper H", role="assistant")
    give_password(teacher)
    refusal = teacher.post("/your-data/delete/", {"password": PASSWORD})
    assert "cannot be left without a teacher" in words(refusal)
    school.teacher = heir = school.enrol("Heir H", role="teacher")

    leave(teacher)

    assert "A former member of staff" in heir.reads(f"/sets/{room.set.pk}/manage/")
    assert heir.get(f"{room.url}answers/").status_code == 200
    school.change(room.set, f"log/{room.set.changes.first().pk}/undo")
    assert "Correct" in school.ana.solve(room.set, 3)
    assert school.score(school.ana) == "3"
    assert not school.course.departures.exists()


def test_a_site_whose_only_owner_leaves_can_get_another(db):
    owner = Person("owner", is_owner=True, is_teacher=True)
    assert "only owner" in owner.reads("/your-data/delete/")

    leave(owner)

    heir = Person("heir")
    heir.post(invite_first_owner(timezone.now()))
    assert User.objects.get().is_owner
