from datetime import timedelta
from pathlib import Path

from django.utils import timezone
from playwright.sync_api import expect

from bayesquiz.accounts.invitations import invite_first_owner
from bayesquiz.assignments import syncing
from bayesquiz.assignments.models import Assignment, Participation
from bayesquiz.attempts.models import Attempt
from bayesquiz.demo import simulate_class
from tests.browser.people import register, sign_in


def press(page, name):
    page.get_by_role("button", name=name).first.press("Enter")


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def enter(page, username, password):
    sign_in(page, username, password)
    expect(page.get_by_role("heading", name="Your classes")).to_be_visible()


def test_from_the_owner_link_to_exported_grades(visit, device, accessible):
    teacher = visit(invite_first_owner(timezone.now()), timezone_id="Europe/Berlin", **device)
    accessible(teacher)
    register(teacher, "teacher", "Create my account")
    follow(teacher, "Create a course")
    teacher.get_by_label("Course title").fill("Statistics")
    expect(teacher.get_by_label("Time zone")).to_have_value("Europe/Berlin")
    press(teacher, "Create the course")
    follow(teacher, "Make a set")
    teacher.get_by_label("Medical tests").check()
    press(teacher, "Create the set")
    follow(teacher, "Add from the bank")
    follow(teacher, "Preview Which box?")
    expect(teacher.locator("#draw-two-boxes")).to_contain_text("Two boxes")
    accessible(teacher)
    press(teacher, "Add Which box?")
    expect(teacher.get_by_role("status")).to_contain_text("In the set: 6")
    follow(teacher, "Done")
    press(teacher, "Publish")
    follow(teacher, "Invite students")

    student = visit(teacher.get_by_role("link", name="/join/").inner_text(), **device)
    follow(student, "Sign up")
    register(student, "robin")
    student.get_by_label("Your name").fill("Robin Rowan")
    press(student, "Join")
    follow(student, "Medical tests and base rates")
    press(student, "Open Sensitivity and specificity")
    expect(student.get_by_label("Your answer")).to_be_visible()
    student.get_by_label("Your answer").fill(Attempt.objects.get().question.key)
    press(student, "Check")
    expect(student.locator("#results")).to_contain_text("Correct")
    press(student, "Next problem")
    expect(student.get_by_role("heading", level=1)).to_contain_text("How reassuring")
    follow(student, "All its problems")
    expect(student.get_by_role("main")).to_contain_text("1 of 6")

    follow(teacher, "People")
    follow(teacher, "Import a roster")
    teacher.get_by_label("Or paste the list").fill("Robin Rowan\nSam Spruce")
    press(teacher, "Preview")
    expect(teacher.get_by_role("main")).to_contain_text("New: 1.")
    accessible(teacher)
    press(teacher, "Import")
    expect(teacher.locator(".slips")).to_contain_text("Sam Spruce")
    follow(teacher, "Gradebook")
    with teacher.expect_download() as download:
        teacher.get_by_role("link", name="CSV").click()

    assert Path(download.value.path()).read_text("utf-8-sig").splitlines()[1:] == [
        "Robin Rowan,,,,,1,1,6,16.67",
        "Sam Spruce,,,,,,0,0,",
    ]


def test_every_page_of_a_course_is_accessible(visit, device, accessible, monkeypatch):
    monkeypatch.setattr("bayesquiz.demo.STUDENTS", 8)
    logins = simulate_class(timezone.now())
    work = Assignment.objects.first()
    page = visit("/classes/", **device)
    enter(page, *logins["teacher"])
    paths = [
        "",
        "people/",
        "invite/",
        "slips/",
        "grades/",
        "insight/",
        "projector/",
        "settings/",
        "sets/new/",
    ]
    paths = [f"/courses/{work.course_id}/{path}" for path in paths]
    set_progress = f"students/{work.participations.first().member_id}/"
    for path in [
        *paths,
        *(f"/sets/{work.pk}/{path}" for path in ("settings/", "extend/", set_progress, "manage/")),
    ]:
        page.goto(path)
        accessible(page)
    press(page, "Void")
    expect(page.get_by_role("heading", name="Check the change")).to_be_visible()
    accessible(page)

    page = visit("/classes/", **device)
    enter(page, *logins["student"])
    accessible(page)
    follow(page, work.title)
    accessible(page)


def test_a_timed_quiz_keeps_what_was_typed_when_time_runs_out(visit, accessible, monkeypatch):
    monkeypatch.setattr("bayesquiz.demo.STUDENTS", 1)
    logins = simulate_class(timezone.now())
    quiz = Assignment.objects.get(title="Many hypotheses")
    Assignment.objects.filter(pk=quiz.pk).update(minutes=1, hints=False, feedback_held=True)
    page = visit("/classes/")
    enter(page, *logins["student"])
    follow(page, quiz.title)
    press(page, "Start the clock")
    expect(page.get_by_role("timer")).to_contain_text("left")
    accessible(page)
    attempt = Attempt.objects.latest("pk")
    page.route("**/draft/", lambda route: route.abort())
    page.get_by_label("Your answer").press_sequentially(attempt.question.key)
    expect(page.locator("#draft-state")).to_contain_text("NOT saved")
    page.unroute("**/draft/")
    expect(page.locator("#draft-state")).to_have_text("Draft saved.")

    set_progress = Participation.objects.filter(item_attempts=attempt.pk)
    set_progress.update(started_at=timezone.now() - timedelta(seconds=57))
    syncing.sync(quiz.pk, timezone.now(), pk=set_progress.get().pk)
    page.reload()
    expect(page.locator("#results")).to_contain_text("The marking comes later")
    assert set_progress.get().earned == 1
