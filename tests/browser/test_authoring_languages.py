from playwright.sync_api import expect

from bayesquiz.accounts.models import User
from tests.browser.people import PASSWORD, sign_in

TYPED = {
    "title": "Grippetest",
    "story": "$krank der Personen haben Grippe. Ein Test ist bei 90 % der Kranken positiv, "
    "aber auch bei 2,5 % der Gesunden.",
    "parameters.krank": "2 bis 12 %",
    "cases": "Personen",
    "hypotheses.0.label": "Krank",
    "hypotheses.0.clause": "die Person Grippe hat",
    "hypotheses.0.plural": "Grippe haben",
    "given.priors.0": "$krank",
    "hypotheses.1.label": "Gesund",
    "hypotheses.1.clause": "die Person gesund ist",
    "hypotheses.1.plural": "gesund sind",
    "evidence.label": "Positiv",
    "evidence.otherwise": "Negativ",
    "evidence.clause": "der Test positiv ist",
    "evidence.plural": "positiv getestet werden",
    "given.observations.0.likelihoods.0": "0,9",
    "given.observations.0.likelihoods.1": "2,5 %",
}


def test_a_teacher_writes_in_german_and_sees_each_phrase_in_a_hint(visit, device, accessible):
    User.objects.create_user("teacher", password=PASSWORD, is_teacher=True)
    page = visit("/scenarios/new/", **device)
    sign_in(page, "teacher")
    expect(page.get_by_label("They are people")).to_be_visible()
    page.wait_for_load_state()  # of the editor's script
    page.get_by_label("Language of the story").select_option("de")
    expect(page.locator("q").first).to_contain_text("dass die Person krank ist")
    expect(page.get_by_label("They are people")).to_be_hidden()
    page.wait_for_load_state()
    for name, text in TYPED.items():
        page.locator(f'[name="{name}"]').fill(text)
    page.get_by_label("Ask for").select_option("posterior")
    page.get_by_role("group", name="About").get_by_text("Krank", exact=True).click()

    expect(page.locator("q").first).to_contain_text("dass die Person Grippe hat")
    expect(page.locator(".finding")).to_contain_text("Ready.")
    expect(page.locator("#steps-1")).to_contain_text("dass der Test positiv ist")
    accessible(page)
