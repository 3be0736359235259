from fractions import Fraction

from playwright.sync_api import expect

from problems.questions import question_for
from problems.scenario.generation import generate
from tests.browser.test_authoring import signed_in

GIVENS = "P(train) = 30%\nP(late | train) = 20%\nP(late | not train) = 5%"


def test_a_teacher_types_an_exercise_mends_slips_and_makes_a_number_vary(visit, device, accessible):
    user, page = signed_in(visit, device, "teacher", is_teacher=True)
    page.get_by_role("link", name="Your scenarios").click()
    page.get_by_role("link", name="Write an exercise in parts").click()
    form, givens = page.locator("#editor"), page.get_by_label("Givens", exact=True)
    page.get_by_label("Title").fill("Trains")
    page.get_by_label("Story", exact=True).fill(
        r"30% of staff come by train. Of those 20% are late, and \(P(late | not train) = 5%\)."
    )
    givens.fill(GIVENS.replace("| train)", "| train"))
    expect(form.locator(".fault code")).to_have_text("P(late | train = 20%")
    givens.fill(GIVENS.replace("| train)", "| trian)"))
    expect(form.locator(".query")).to_contain_text("“train” and “trian”")
    givens.fill(GIVENS)
    first, second = (page.get_by_role("group", name=f"Part ({letter})") for letter in "ab")
    first.get_by_label("Question").fill("How likely is someone to be late?")
    first.get_by_label("What it asks").fill("P(late)")
    expect(first.locator(".found")).to_contain_text("19/200")
    expect(form.locator(".query, .fault")).to_have_count(0)
    expect(page.locator("#live .story math").first).to_contain_text("late")

    page.get_by_role("button", name="Add a part").click()
    second.get_by_label("Question").fill("Complete the tree.")
    second.get_by_label("Answered with").select_option("tree")
    expect(second.get_by_label("What it asks")).to_be_hidden()
    second.get_by_label("Stages").fill("train, late")
    page.get_by_role("button", name="Move up (b)").click()
    expect(first.get_by_label("Stages")).to_have_value("train, late")
    page.get_by_label("Let 30% vary").fill("21 to 45")
    expect(page.locator(".finding")).to_contain_text("variants")
    accessible(page)
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_label("$train")).to_have_value("21% to 45%")
    tree, number = question_for(generate(user.scenarios.get().scenario, 1)).parts
    train = Fraction(tree.problem.story.partition("%")[0]) / 100
    assert tree.blanks.cells[0].value == train
    assert number.value == train / 5 + (1 - train) / 20
