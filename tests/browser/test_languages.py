"""The student's journey in each language, on a phone, where long words break layouts."""

import pytest
from django.utils import translation
from playwright.sync_api import expect

from bayesquiz.attempts.models import Attempt
from problems.languages import languages
from tests.browser.conftest import PHONE
from tests.browser.people import visit_as
from tests.school import School
from tests.translation.readers import OTHERS, title_in

pytestmark = pytest.mark.django_db(transaction=True)

# Whatever sticks out of the screen, or out of its own button, unless it is made to scroll.
OVERFLOWING = """() => [...document.querySelectorAll("body *")].filter((each) =>
    each.checkVisibility() && !each.closest(".scrolls, .unseen, .skip, svg *") && (
        each.getBoundingClientRect().right > document.documentElement.clientWidth + 1
        || (each.matches("button, .button, h1, h2") && each.scrollWidth > each.clientWidth + 1)
    )).map((each) => each.outerHTML.slice(0, 120))"""


def press(control):
    """By the keyboard, as two quick taps on one spot would pass for a double click."""
    control.press("Enter")


def fits(page):
    assert page.evaluate(OVERFLOWING) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def button(page, language, english):
    with translation.override(language):
        return page.get_by_role("button", name=translation.gettext(english), exact=True)


def with_comma(value, language):
    figure = f"{float(value):.5f}"
    return figure if language == "en" else figure.replace(".", ",")


def send(page, text, verdict):
    page.locator("#answer").fill(text)
    page.locator("#answer").press("Enter")
    expect(page.locator(f"#results .feedback.{verdict}")).to_be_visible()
    fits(page)


def switch_to(page, language):
    press(page.locator(f".languages [value={language}]"))
    expect(page.locator(f".languages [value={language}]")).to_have_attribute("aria-current", "true")


@pytest.fixture
def course(live_server):
    return School(None)


@pytest.mark.parametrize("language", languages())
def test_the_students_journey_fits_a_phone(visit, course, language):
    work = course.assign(scenarios=["two-shots", "screening"], due_at=None)
    page = visit_as(visit, course.ana, "/", locale=language, **PHONE)
    fits(page)

    page.goto("/practice/?scenario=screening")
    expect(page.locator("h1")).to_have_text(title_in(language, "screening"))
    question = Attempt.objects.get().question
    prior, hit = question.model.priors[0], question.model.likelihoods[0]
    send(page, with_comma(hit, language), "incorrect")
    press(button(page, language, "Hint"))
    for settled in (1, 2, 3):
        press(button(page, language, "Reveal this step").last)
        expect(page.locator(".steps .revealed")).to_have_count(settled)
        fits(page)
    press(page.locator(".show-working summary"))
    line = "{} × {} = {}".format(*(with_comma(v, language) for v in (prior, hit, prior * hit)))
    page.locator("#working").fill(line)
    send(page, with_comma(question.value, language), "correct")
    expect(page.locator("#results .lines .correct")).to_have_count(1)
    press(button(page, language, "Show solution"))
    expect(page.locator("#solution")).to_be_visible()
    fits(page)

    page.goto(f"/sets/{work.pk}/")
    expect(page.locator("h2").first).to_contain_text(title_in(language, "two-shots"))
    fits(page)
    press(page.locator(".rows button").first)
    expect(page.locator("#part")).to_be_visible()
    for cell in Attempt.objects.get(scenario="two-shots", part=0).question.blanks.empty_cells:
        page.locator(f"#cell-{cell.id}").fill(with_comma(cell.value, language))
    fits(page)
    press(button(page, language, "Check"))
    expect(page.locator("#results .feedback.correct")).to_be_visible()
    fits(page)

    page.goto("/learn/bayes-rule/")
    before = page.locator("#live").inner_text()
    page.get_by_role("slider").first.press("ArrowRight")
    expect(page.locator("#live")).not_to_have_text(before, use_inner_text=True)
    fits(page)
    for path in ("/progress/", "/topics/", "/calculator/", "/classes/"):
        page.goto(path)
        fits(page)


@pytest.mark.parametrize("scripts", [True, False])
def test_switching_keeps_the_problem_and_all_that_is_typed(visit, scripts):
    page = visit("/practice/?scenario=screening", java_script_enabled=scripts, **PHONE)
    button(page, "en", "Hint").press("Enter")
    button(page, "en", "Reveal this step").press("Enter")
    expect(page.locator(".steps .revealed")).to_have_count(1)
    typed = {".steps input[type=text]": "0.0", "#answer": "3/", "#working": "2 × 3"}
    press(page.locator(".show-working summary"))
    for field, text in typed.items():
        page.locator(field).fill(text)

    switch_to(page, "de")

    expect(page.locator("h1")).to_have_text(title_in("de", "screening"))
    for field, text in typed.items():
        expect(page.locator(field)).to_have_value(text)
    assert Attempt.objects.count() == 1


def test_switching_carries_any_form_over_but_no_password(visit, accessible):
    page = visit("/accounts/login/?next=/classes/", **PHONE)
    page.get_by_label("Username").fill("robin")
    page.get_by_label("Password").fill("secret")
    page.get_by_role("checkbox").check()

    for language in OTHERS:
        switch_to(page, language)
        expect(page.locator("[name=login]")).to_have_value("robin")

    expect(page.get_by_role("checkbox")).to_be_checked()
    expect(page.locator("[name=password]")).to_have_value("")
    assert page.url.endswith("?next=/classes/")
    accessible(page)
