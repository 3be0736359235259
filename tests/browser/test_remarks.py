"""A student asks, and the teacher goes from a set's figures to the answers and replies."""

from django.utils import timezone
from playwright.sync_api import expect

from bayesquiz.demo import simulate_class
from tests.browser.test_teaching import enter, follow, press


def test_a_question_is_asked_corrected_and_replied_to(visit, device, accessible, monkeypatch):
    monkeypatch.setattr("bayesquiz.demo.STUDENTS", 1)
    logins = simulate_class(timezone.now())
    student, teacher = visit("/classes/", **device), visit("/classes/", **device)
    enter(student, *logins["student"])
    follow(student, "Many hypotheses")
    press(student, "Open")
    student.get_by_label("Your answer").fill("0.12")
    student.get_by_role("link", name="Ask your teacher").click()
    student.get_by_label("Your question").fill("Wich press?")
    accessible(student)
    press(student, "Send the question")
    press(student, "Take the question back")
    expect(student.get_by_label("Your question")).to_have_value("Wich press?")
    student.get_by_label("Your question").fill("Which press?")
    press(student, "Send the question")
    expect(student.locator("#remarks")).to_contain_text("Sent.")
    expect(student.get_by_label("Your answer")).to_have_value("0.12")
    student.get_by_label("Your answer").press("Enter")
    expect(student.locator("#results .feedback")).to_be_visible()

    enter(teacher, *logins["teacher"])
    follow(teacher, "Simulated class")
    follow(teacher, "Many hypotheses")
    follow(teacher, "How is it going?")
    accessible(teacher)
    follow(teacher, "Tried it 1 of 1")
    expect(teacher.get_by_role("main")).to_contain_text("0.12")
    accessible(teacher)
    follow(teacher, "Questions (1)")
    accessible(teacher)
    follow(teacher, "Simulated student 01: The factory")
    accessible(teacher)
    teacher.get_by_label("Your reply").fill("All of them.")
    press(teacher, "Send the reply")
    expect(teacher.get_by_role("status")).to_contain_text("Your reply is sent")

    follow(student, "Classes")
    follow(student, "Your teacher has replied about “The factory")
    expect(student.locator("#remarks")).to_contain_text("All of them.")
    accessible(student)
