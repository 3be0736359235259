"""The editor for an exercise in parts, as a browser without JavaScript uses it."""

from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.datastructures import MultiValueDict

from bayesquiz.authoring import parts_documents
from bayesquiz.authoring.models import OwnScenario
from bayesquiz.authoring.previews import source_of
from bayesquiz.authoring.varying import with_names
from problems import bank
from problems.questions import question_for
from problems.scenario import lint
from problems.scenario.generation import generate
from problems.scenario.loading import document_of, parse_scenario
from tests.authoring.test_editor import assign, filled_in
from tests.support import fixed_parts_source

DATA = Path(__file__).parents[1] / "data"
BUSES = {
    "title": "Buses",
    "story": "30% of pupils come by bus. Of those 20% are late, and 5% of the others.",
    "given": "P(bus) = 0.3\r\n\r\nP(late | bus) = 20%\r\nP(late | not bus) = 5%",
    "parts": "2",
    "parts.0.text": "How likely is a pupil to be late?",
    "parts.0.ask": "P(late) = ?",
    "parts.1.text": "Why?",
    "parts.1.kind": "explanation",
    "parts.1.guide": "Two paths.",
}


@pytest.fixture
def send(school):
    def send(fields, do="update"):
        return school.teacher.client.post("/scenarios/new/", fields | {"do": do}, follow=True)

    return send


def beside(response, field, tone):
    page = BeautifulSoup(response.text, "html.parser")
    return " ".join(note.text for note in page.select(f'.{tone}[data-beside="id_{field}"]'))


def named(**typed):
    return with_names(MultiValueDict({name: [text] for name, text in typed.items()}))[0]


def test_real_numbers_give_a_key_and_the_events_at_once(send):
    page = send(BUSES)

    assert "19/200" in beside(page, "parts.0", "found")  # 0.3 × 0.2 + 0.7 × 0.05
    assert beside(page, "given", "found") == "Events found: bus, late"
    assert beside(page, "given", "query") == ""


def test_a_number_that_is_given_a_range_varies_in_the_story_and_the_key_alike(send):
    send(BUSES | {"vary.3/10": "21 to 45"}, "save")

    scenario = OwnScenario.objects.get(ready=True).scenario
    shares = set()
    for seed in range(8):
        question = question_for(generate(scenario, seed))
        shares.add(bus := Fraction(question.problem.story.partition("% ")[0]) / 100)
        assert question.value == bus / 5 + (1 - bus) / 20
    assert len(shares) > 3


def test_a_saved_exercise_is_set_with_its_mathematics_and_its_printed_tree(send, school):
    send(BUSES | {"tree": "bus, late", "parts.0.text": r"Find \(P(late)\)."}, "save")

    attempt = school.ana.open(assign(school, OwnScenario.objects.get()))

    page = BeautifulSoup(school.ana.get(f"/problems/{attempt.pk}/").text, "html.parser")
    assert page.select_one(".question math").text == "P(late)"
    assert "not bus" in page.select_one(".story svg").text.lower()
    assert attempt.question.key == "19/200"


def test_a_number_can_be_put_back(send):
    varying = filled_in(send(BUSES | {"vary.3/10": "20% to 40%"}))
    fixed = filled_in(send(varying, "stop-varying:bus"))

    assert varying["story"][0].startswith("$bus of pupils")
    assert fixed["story"] == [BUSES["story"]]
    assert "parameters.bus" not in fixed


def test_equal_numbers_vary_only_where_they_are_ticked(send):
    urn = {"story": "5 red, 5 black.", "given": "ball ~ pick(black: 5, red: 5)"}
    sent = filled_in(send(BUSES | urn))
    red = [sent["at"][0], sent["at"][3]]

    after = filled_in(send(sent | {"vary.5": "2 to 9", "at": red}))

    assert after["story"] == ["$red red, 5 black."]
    assert after["given"] == ["ball ~ pick(black: 5, red: $red)"]


@pytest.mark.parametrize(
    ("story", "given", "value", "expected"),
    [
        (
            "It costs $5.",
            "gain := 9 * win - 5",
            "5",
            "It costs $$$number.|gain := 9 * win - $number",
        ),
        ("ten tosses.", "h ~ binomial(10,0.5)", "10", "$tosses tosses.|h ~ binomial($tosses,0.5)"),
        ("Two of 2 red.", "a ~ draw(red: 2)", "2", "Two of $red red.|a ~ draw(red: $red)"),
        ("6 sides, 0.6.", "die ~ pick(1..6)", "6", "$sides sides, 0.6.|die ~ pick(1..$sides)"),
        ("Ill: 0,02.", "P(ill) = 0,02", "1/50", "Ill: $ill.|P(ill) = $ill"),
        ("Men (1,000).", "N(all) = 1000", "1000", "Men ($all).|N(all) = $all"),
        ("1 in 4 win.", "P(win) = 1/4", "1/4", "$win win.|P(win) = $win"),
        ("3 of 8 win.", "P(win) = 3/8", "3", "$win of 8 win.|P(win) = $win/8"),
    ],
)
def test_a_number_is_found_however_it_is_written(story, given, value, expected):
    fields = named(story=story, given=given, **{f"vary.{value}": "3 to 9"})

    assert f"{fields['story']}|{fields['given']}" == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("20 to 40 by 5", "20% to 40% by 5%"), ("0.2 to 0.4", "0.2 to 0.4"), ("7.5, 9", "7.5%, 9%")],
)
def test_a_range_for_a_percentage_may_leave_out_the_sign(typed, meant):
    fields = named(story=BUSES["story"], given=BUSES["given"], **{"vary.3/10": typed})

    assert fields["parameters.bus"] == meant


def test_a_range_for_a_small_percentage_is_of_small_percentages():
    fields = named(story="0.9% are ill.", given="P(ill) = 0.9%", **{"vary.9/1000": "0.1 to 0.5"})

    assert fields["parameters.ill"] == "0.1% to 0.5%"


def test_parts_are_added_moved_removed_and_put_back(send):
    sent, order = BUSES, []
    for do in ("move-up:1", "add-part", "remove-part:0", "restore-part:0"):
        sent = filled_in(send(sent, do))
        order.append([sent[f"parts.{n}.text"][0][:3] for n in range(int(sent["parts"][0]))])

    assert order == [["Why", "How"], ["Why", "How", ""], ["How", ""], ["Why", "How", ""]]
    assert sent["parts.0.guide"] == ["Two paths."]


@pytest.mark.parametrize(
    ("slip", "field", "tone", "words"),
    [
        ({"given": "P(bus) = 30%\nP(late | bus = 20%"}, "given", "fault", "P(late | bus = 20%"),
        ({"given": BUSES["given"] + "\nP(late) = 30%"}, "given", "fault", "P(late) = 30%"),
        ({"given": "P(train) = 30%\nP(late | trian) = 20%"}, "given", "query", "“trian”"),
        ({"given": BUSES["given"].replace("20%", "21%")}, "given", "query", "give 21%"),
        ({"story": "0.3% come by bus, 20%, 5%."}, "given", "fault", "0.3 alone means 30%"),
        ({"parts.0.ask": "P(laet)"}, "parts.0.ask", "fault", "laet"),
        (
            {"given": "P(bus) = 30%\nP(late) = 5%", "parts.0.ask": "P(late | bus)"},
            "given",
            "query",
            "Is a given missing?",
        ),
        ({"parts.0.text": "What are the odds?"}, "parts.0.ask", "fault", "Odds and a probability"),
        ({"vary.3/10": "40% to 20%"}, "parameters.bus", "fault", "smaller number first"),
        ({"story": "30% do, 70% do not.", "vary.3/10": "20 to 40"}, "varying", "query", "70%"),
        ({"parts.0.text": r"Find \(P(late\)."}, "parts.0.text", "query", "plain text"),
    ],
)
def test_a_slip_is_shown_beside_its_field(send, slip, field, tone, words):
    assert words in beside(send(BUSES | slip), field, tone)


def test_whatever_is_typed_in_any_field_the_page_comes_back(school, monkeypatch):
    monkeypatch.setattr(lint, "DRAWS", 2)
    random, typed = Random(3), parts_documents.fields_from(document_of(fixed_parts_source()))
    names = [*typed, "vary.2/5", "parameters.x", "events.a.b", "events.", "tree", "removed.from"]
    odd = ["", "$", "$x", "{0}", "1/0", "9" * 5000, "-1", "²", "a to b", "\\(", "P(", "0, 1", "\0"]
    actions = [
        "save",
        "move-up:9",
        "remove-part:7",
        "restore-part:",
        "stop-varying:x",
        "add-option:x",
    ]
    for _ in range(25):
        sent = typed.dict() | {name: random.choice(odd) for name in random.sample(names, 2)}
        page = school.teacher.post(
            "/scenarios/new/", sent | {"do": random.choice(actions)}, follow=True
        )
        assert "parts.0.text" in filled_in(page)


def test_only_a_part_with_no_route_is_said_to_have_none(send):
    both = {"parts.1.kind": "", "parts.1.ask": "P(a)", "parts.1.instead": "on"}
    page = send(BUSES | both | {"parts.1.given": "P(a) + P(b) = 0.9\nP(a) - P(b) = 0.1"})

    assert "No route" in beside(page, "parts.1", "query")
    assert "1/2" in beside(page, "parts.1", "found")
    assert beside(page, "parts.0", "query") == ""
    assert "Hint steps" in page.text


def test_a_draft_comes_back_as_it_was_typed(send):
    draft = {"parts": "2", "given": "P(", "parts.1.kind": "tree", "parts.1.points": "many"}

    reopened = filled_in(send(draft, "save"))

    assert {name: reopened[name][0] for name in draft} == draft
    assert not OwnScenario.objects.get().ready


def test_a_file_is_imported_saved_and_downloaded_whole(school):
    client, source = school.teacher.client, (DATA / "every-part.toml").read_bytes()
    page = client.post("/scenarios/", {"file": SimpleUploadedFile("a.toml", source)}, follow=True)
    own = OwnScenario.objects.get()

    client.post(f"/scenarios/{own.pk}/", filled_in(page) | {"do": "save"})

    downloaded = client.get(f"/scenarios/files/{own.slug}/").text
    assert downloaded != source.decode()
    assert meaning(downloaded) == meaning(source.decode())


def meaning(source):
    scenario = parse_scenario(source, id="")
    parameters = {n: (p.size, p.show, p.unit) for n, p in scenario.parameters.items()}
    rest = {name: value for name, value in scenario if name != "parameters"}
    return rest, parameters, [(p.start, p.to, p.values) for p in scenario.parameters.values()]


def test_the_form_loses_nothing_of_any_exercise_in_the_bank_or_the_chapter():
    sources = [path.read_text("utf-8") for path in (DATA / "chapter").glob("*.toml")]
    sources += [bank.source(id) for id, each in bank.scenarios().items() if each.kind == "parts"]
    for source in sources:
        fields = parts_documents.fields_from(document_of(source))
        assert meaning(source_of(parts_documents.document_from(fields))) == meaning(source)
