"""A teacher changes one problem, with a slip and an undo on the way."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from bayesquiz.assignments import syncing
from bayesquiz.assignments.models import Assignment
from tests.browser.people import visit_as
from tests.school import WRONG, School


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def test_a_mark_a_late_answer_tries_and_full_credit(visit, device, accessible):
    school, now = School(None), timezone.now()
    work, ana = school.assign(due_at=now + timedelta(days=1), keys="never"), school.ana
    first, second = ana.open(work), ana.open(work, 2)
    ana.answer(first, WRONG)
    Assignment.objects.update(due_at=now - timedelta(hours=1))
    syncing.sync(work.pk, now)
    ana.answer(second)
    page = visit_as(visit, school.teacher, f"/sets/{work.pk}/students/{ana.member.pk}/", **device)
    main = page.get_by_role("main")

    page.get_by_text("Change this mark").first.click()
    accessible(page)
    points = page.get_by_label("Points, out of 1").first
    points.fill("5")
    page.get_by_role("button", name="Preview the new mark").first.click()
    expect(main).to_contain_text("This problem is out of 1.")
    expect(page.get_by_label("Points")).to_have_value("5")
    page.get_by_label("Points").fill("0,5")
    page.get_by_label("Points").press("Enter")
    expect(page.get_by_role("row", name="Ana Alder")).to_contain_text("0.5")
    press(page, "Make the change")
    expect(main).to_contain_text("The teacher changed this mark.")

    press(page, "Accept the late answer")
    press(page, "Make the change")
    expect(main).to_contain_text("1.5 of 2")

    page.goto(f"/sets/{work.pk}/manage/")
    page.get_by_role("link", name="Tries or full credit").first.click()
    page.get_by_label("Tries at this problem").fill("6")
    accessible(page)
    press(page, "Set the tries")
    press(page, "Make the change")
    expect(main).to_contain_text("This one has 6 tries.")
    page.get_by_role("link", name="Tries or full credit").first.click()
    press(page, "Void with full credit")
    press(page, "Make the change")
    expect(main).to_contain_text("(voided, with full credit)")
    accessible(page)
    assert school.score(ana) == "2"

    press(page, "Undo")
    press(page, "Make the change")
    student = visit_as(visit, ana, f"/sets/{work.pk}/", **device)
    expect(student.get_by_role("main")).to_contain_text("1.5 of 2")
    expect(student.get_by_role("main")).to_contain_text("The teacher changed this mark.")
