import re
from fractions import Fraction

from playwright.sync_api import expect

from bayesquiz.accounts.models import User
from bayesquiz.assignments.building import create_set
from bayesquiz.courses.enrolment import create_course
from tests.browser.people import PASSWORD, sign_in


def signed_in(visit, device, name, **flags):
    user = User.objects.create_user(name, password=PASSWORD, **flags)
    page = visit("/classes/", **device)
    sign_in(page, name)
    return user, page


def test_a_teacher_writes_a_scenario_assigns_it_and_a_student_solves_it(visit, device, accessible):
    user, teacher = signed_in(visit, device, "teacher", is_teacher=True)
    course = create_course(user, "Statistics", "UTC")
    work = create_set(course, "Week one", "homework", [])
    teacher.get_by_role("link", name="Your scenarios").click()
    accessible(teacher)
    teacher.get_by_role("link", name="Use the simple form").click()
    teacher.get_by_label("Title").fill("Late buses")
    teacher.get_by_label("Story", exact=True).fill("It snows on $snw")
    expect(teacher.get_by_label("$snw")).to_be_visible()
    teacher.get_by_label("Story", exact=True).fill(
        "It snows on $snow of winter days. The bus is late on $late of snowy days, "
        "and on 15% of the others. Today it is late."
    )
    teacher.get_by_label("$snow").fill("5% to 20%")
    expect(teacher.get_by_label("$snw")).to_have_count(0)
    expect(teacher.locator(".finding")).to_contain_text("$late: Give its values")
    teacher.get_by_label("$late").fill("50% to 90% by 5%")
    for position, name in enumerate(["Snow", "No snow", "Late"]):
        teacher.get_by_label("Short name").nth(position).fill(name)
    teacher.get_by_label("Said of one case").first.fill("it is snowing")
    teacher.get_by_label("Chance before the evidence").first.fill("$snow")
    teacher.get_by_label("Chance of the evidence if Snow").fill("$late")
    teacher.get_by_label("Chance of the evidence if No snow").fill("15%")
    teacher.get_by_label("Ask for").select_option("posterior")
    teacher.get_by_role("group", name="About").get_by_text("Snow", exact=True).click()
    expect(teacher.locator(".finding")).to_contain_text(
        re.compile(r"Ready. There are 1\d\d variants")
    )
    teacher.get_by_text("Pictures", exact=True).first.click()
    accessible(teacher)
    teacher.get_by_role("button", name="Save").click()
    expect(teacher.get_by_text("Saved.")).to_be_visible()

    teacher.goto(f"/sets/{work.pk}/bank/")
    teacher.get_by_role("button", name="Add Late buses").click()
    teacher.get_by_role("link", name="Done").click()
    teacher.get_by_role("button", name="Publish").click()
    expect(teacher.get_by_text("Published.", exact=True)).to_be_visible()

    pupil, student = signed_in(visit, device, "student")
    course.members.create(user=pupil, name="A Student")
    student.goto(f"/sets/{work.pk}/")
    student.get_by_role("button", name="Late buses").click()
    expect(student.get_by_text("What is the probability that it is snowing?")).to_be_visible()
    snow, late, _ = map(int, re.findall(r"(\d+)%", student.locator(".story").first.inner_text()))
    student.locator("[name=answer]").fill(
        str(Fraction(snow * late, snow * late + (100 - snow) * 15))
    )
    student.keyboard.press("Enter")
    expect(student.locator(".feedback.correct")).to_be_visible()
    assert work.participations.get(member__user=pupil).earned == 1
