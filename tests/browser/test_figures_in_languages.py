"""Figures and notation on pages in other languages."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE

pytestmark = pytest.mark.django_db(transaction=True)


def test_sliders_write_a_decimal_comma(visit):
    page = visit("/learn/base-rates/", locale="de", **PHONE)
    page.locator("#prevalence").fill("2.5")
    expect(page.locator("#prevalence-shown")).to_have_text("2,5")
    expect(page.locator("#live")).to_contain_text("2,5 %")

    page.goto("/calculator/?mode=rates")
    page.locator("input[type=range]").first.fill("6")
    expect(page.locator("[data-figure=probability]").first).to_have_value("0,5\u202f%")


def test_the_calculator_reads_french_and_sets_subscripts_and_bars(visit, accessible):
    page = visit("/calculator/?mode=notation", locale="fr", **PHONE)
    page.locator("#given").fill("P(A) = 0,4\nP_A(B) = 1 sur 2\nP(B sachant non A) = 25 %")
    page.locator("#ask").fill("P_B(non A)")

    expect(page.locator(".finding")).to_contain_text("42,9 %")
    expect(page.locator(".finding sub")).to_have_text("B")
    expect(page.locator(".finding .barred")).to_have_text("A")
    expect(page.locator("#live msub mover").first).to_be_attached()
    accessible(page)
