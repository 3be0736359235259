"""The lessons and the calculator, under a finger and on a narrow screen."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE

UNFOLD = "document.querySelectorAll('details').forEach(part => part.open = true)"
SPILLING = """() => [
  ...[...document.querySelectorAll('.node')].flatMap((node) => {
    const box = node.querySelector('rect').getBoundingClientRect();
    return [...node.querySelectorAll('text')].filter((text) => {
      const { left, right } = text.getBoundingClientRect();
      return text.matches('.path') ? right > innerWidth : left < box.left || right > box.right;
    });
  }),
  ...[...document.querySelectorAll('.scrolls')].filter((box) => box.scrollWidth > box.clientWidth),
].map((part) => part.textContent)"""
LONG = {
    "example": {"mode": "rates"},
    "rare": {"prevalence": "1/30001", "sensitivity": "0.9876", "specificity": "0.9993"},
    "repeated": {"prevalence": "1%", "sensitivity": "90%", "specificity": "91%", "positives": 5},
    "certain": {"prevalence": "1%", "sensitivity": "99%", "specificity": "99.9%", "positives": 12},
    "crowd": {"mode": "counts", "name1": "Chest infections", "name2": "Bronchopneumonia"}
    | {"size1": 987654321, "seen1": 123456789, "size2": 999999999, "seen2": 234567891},
}


@pytest.mark.parametrize(
    ("path", "label"),
    [("/learn/base-rates/", "People with the condition"), ("/calculator/", "Slider: Prevalence")],
)
def test_the_result_follows_a_slider_while_it_is_dragged(visit, path, label):
    page = visit(path, **PHONE)
    slider, finding = page.get_by_label(label), page.locator(".finding")
    slider.scroll_into_view_if_needed()
    box, seen = slider.bounding_box(), set()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 10, middle)
    page.mouse.down()
    # Keep moving, with no pause in which a page that waits for one would catch up.
    for step in range(2000):
        page.mouse.move(box["x"] + 20 + (7 * step) % int(box["width"] - 40), middle)
        seen.add(finding.inner_text())
        if len(seen) == 3:
            break
    page.mouse.move(box["x"] + box["width"], middle)
    page.mouse.up()

    assert len(seen) == 3
    expect(finding).to_contain_text("30%" if "learn" in path else "100%")


def test_every_button_can_be_pressed_while_the_calculator_complains(visit):
    page = visit("/calculator/?mode=rates&hypotheses=3&observations=2&prior1=7", **PHONE)
    complaint = page.locator(".pinned")
    expect(complaint).to_be_in_viewport()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")

    form = page.locator("form.card").bounding_box()
    assert form["y"] + form["height"] <= complaint.bounding_box()["y"]


@pytest.mark.parametrize("figures", LONG)
def test_long_figures_stay_in_their_boxes_on_a_phone(visit, figures):
    page = visit(f"/calculator/?{urlencode(LONG[figures])}", **PHONE)
    page.evaluate(UNFOLD)

    expect(page.locator("#live")).to_contain_text("Exactly")
    assert page.evaluate(SPILLING) == []
