"""A story with parts, worked as a person works it. The figures are those of `fixed_parts`."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from bayesquiz.assignments import syncing
from bayesquiz.attempts.issuing import fresh_variant, issue
from bayesquiz.attempts.models import Draft, Policy
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.people import another_tab, end_sessions, press, press_twice, visit_as
from tests.school import Person
from tests.support import fixed_parts

TREE = ["0.3", "0.7", "0.6", "0.1", "0.9"]
TABLE = ["120", "280", "400", "60", "540", "600", "180", "820"]


@pytest.fixture
def ana(live_server):
    return Person("ana")


def story(person, **policy):
    attempts = []
    for part in fresh_variant(fixed_parts()).parts:
        terms = Policy(tries=1 if part.question.has_one_try else None, **policy)
        first = attempts[0] if attempts else None
        attempts.append(issue(person.user.pk, part, terms, timezone.now(), first_part=first))
    return attempts


def address(attempt):
    return f"/problems/{attempt.pk}/"


def boxes(page):
    return page.locator("#your-answer").get_by_role("textbox")


def fill(page, figures):
    for box, figure in zip(boxes(page).all(), figures, strict=True):
        box.fill(figure)


def held(page):
    return [box.input_value() for box in boxes(page).all()]


def check(page):
    press(page, page.get_by_role("button", name="Check"))


def go_to(page, letter):
    press(page, page.locator("#results").get_by_role("link", name=f"Go to part ({letter})").last)
    expect(page.locator("#part h2")).to_contain_text(f"Part ({letter})")


def verdict(page):
    return page.locator("#results .feedback")


def test_every_kind_of_part_is_worked_on_a_phone(visit, ana, accessible):
    page = visit_as(visit, ana, address(story(ana)[0]), **PHONE)
    fill(page, ["0.3", "0.7", "0.6", "0.25", "0.9"])
    check(page)
    expect(verdict(page)).to_contain_text("Partly right")
    expect(boxes(page).nth(3)).to_have_accessible_description("Not right")
    expect(boxes(page).nth(3)).to_be_focused()
    accessible(page)

    boxes(page).nth(3).fill("1")
    expect(boxes(page).nth(3)).to_have_accessible_description("")
    press(page, page.get_by_role("button", name="Type slash"))
    page.keyboard.type("10")
    check(page)
    expect(verdict(page)).to_contain_text("Correct")

    go_to(page, "b")
    expect(page.get_by_role("region", name="Part (a)")).to_contain_text("1/10")
    fill(page, ["0.25"])
    check(page)
    expect(verdict(page)).to_contain_text("Not right")
    go_to(page, "c")
    fill(page, ["0.12/0.25"])
    check(page)
    expect(verdict(page)).to_contain_text("follows rightly from your earlier answer")

    go_to(page, "d")
    press(page, page.locator("#your-answer").get_by_text("No", exact=True))
    fill(page, ["0.3", "0.1"])
    accessible(page)
    check(page)
    expect(verdict(page)).to_contain_text("Correct")

    go_to(page, "e")
    fill(page, TABLE)
    accessible(page)
    check(page)
    expect(verdict(page)).to_contain_text("Correct")

    go_to(page, "f")
    press(page, page.get_by_text("The share of bus riders who are late"))
    check(page)
    go_to(page, "g")
    fill(page, ["They are out of different groups."])
    press(page, page.get_by_role("button", name="Compare with the guide"))
    expect(page.locator("#results")).to_contain_text("They are shares of different groups")
    accessible(page)


def test_enter_moves_through_a_tree_and_sends_it_only_from_the_button(visit, ana):
    first = story(ana)[0]
    page = visit_as(visit, ana, address(first), **DESKTOP)
    page.get_by_role("textbox", name="P(Late | Bus)", exact=True).focus()

    for figure in TREE:
        page.keyboard.type(figure)
        page.keyboard.press("Enter")
    assert not first.submissions.exists()
    page.keyboard.press("Enter")

    expect(verdict(page)).to_contain_text("Correct")


def test_a_table_works_without_javascript_and_a_hint_keeps_what_is_typed(visit, ana):
    *earlier, table, _choice, _explanation = story(ana)
    for part in earlier:
        ana.answer(part)
    page = visit_as(visit, ana, address(table), java_script_enabled=False, **PHONE)
    fill(page, ["120", *[""] * 7])
    boxes(page).first.press("Enter")
    assert not table.submissions.exists()

    press(page, page.get_by_text("Hint", exact=True))
    expect(page.get_by_role("heading", name="Step by step")).to_be_visible()
    assert held(page)[0] == "120"
    fill(page, TABLE)
    press(page, page.locator("#your-answer").get_by_role("button", name="Check"))

    expect(verdict(page)).to_contain_text("Correct")


def test_a_locked_step_names_the_part_and_opens_when_it_is_given_up(visit, ana, accessible):
    parts = story(ana)
    page = visit_as(visit, ana, address(parts[2]), **PHONE)
    press(page, page.get_by_role("button", name="Hint"))
    page.get_by_role("button", name="Reveal this step").press("Enter")
    expect(page.locator("#help")).to_contain_text("would give away the answer to part (e)")
    accessible(page)

    page.get_by_role("button", name="Give up part (e) and open the step").press("Enter")

    expect(page.locator("#help").get_by_role("textbox")).to_be_focused()
    press(page, page.get_by_role("link", name="Part (e)", exact=True))
    expect(page.locator("#results")).to_contain_text("this part takes no more answers")


def test_boxes_survive_a_reload_another_tab_and_the_end_of_the_time(visit, ana):
    closes = timezone.now() + timedelta(hours=1)
    first = story(ana, keeps_drafts=True, closes_at=closes)[0]
    page = visit_as(visit, ana, address(first), **PHONE)
    typed = ["0.3", "7/10", "", "10%", "9/"]

    fill(page, typed)
    expect(page.locator("#draft-state")).to_contain_text("Draft saved.")
    page.reload()

    assert held(page) == held(another_tab(page, address(first))) == typed
    assert held(visit_as(visit, ana, address(first), **DESKTOP)) == typed
    syncing.hand_in(Draft.objects.all(), closes + timedelta(hours=1))
    assert first.submissions.get().share == "3/5"


def test_a_double_press_sends_a_tree_once_and_leaves_no_draft(visit, ana):
    first = story(ana)[0]
    page = visit_as(visit, ana, address(first), **PHONE)
    fill(page, ["0.3", "0.7", "0.6", "0.25", "0.9"])

    press_twice(page, page.get_by_role("button", name="Check"), 120)

    expect(verdict(page)).to_contain_text("Partly right")
    assert first.submissions.count() == 1
    assert page.evaluate("localStorage.drafts") == "[]"


def test_an_explanation_outlasts_an_ended_session(visit, ana):
    page = visit_as(visit, ana, address(story(ana)[6]), **DESKTOP)
    fill(page, ["Two lines,\nboth kept."])
    page.reload()
    end_sessions()

    press(page, page.get_by_role("button", name="Compare with the guide"))

    expect(page.get_by_role("alert")).to_contain_text("what you typed is still here")
    assert held(page) == ["Two lines,\nboth kept."]
