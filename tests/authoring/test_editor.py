"""The editor's pages, and a teacher's scenario in a set."""

import re
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.datastructures import MultiValueDict

from bayesquiz.authoring.documents import document_from
from bayesquiz.authoring.models import OwnScenario
from bayesquiz.authoring.previews import source_of
from bayesquiz.authoring.ranges import parameter_from
from problems import bank
from problems.scenario.generation import generate
from problems.scenario.loading import parse_scenario
from problems.scenario.parameters import Parameter
from tests.school import Person, words

RAIN = {
    "title": "A full café",
    "story": "It rains on $Rain of days. The café, where tea is $2, is full on $wet of wet days\r\n"
    "and on 20% of dry ones.\r\n\r\nToday it is full.",
    "parameters.rain": "10 to 30%",
    "parameters.wet": "70%, 90%",
    "hypotheses.0.label": "Wet",
    "hypotheses.0.clause": "it is raining",
    "hypotheses.1.label": "Dry",
    "given.priors.0": "$rain",
    "evidence.label": "Full",
    "given.observations.0.likelihoods.0": "wet",
    "given.observations.0.likelihoods.1": "20%",
    "ask.kind": "posterior",
    "ask.of": "0",
}


def filled_in(response):
    """What a browser would send from the editor as it stands."""
    sent = {}
    for field in BeautifulSoup(response.text, "html.parser").select("#editor [name]:not(button)"):
        if field.name == "select":
            chosen = (
                field.select("[selected]")
                or field.select("option")[: "multiple" not in field.attrs]
            )
            values = [option["value"] for option in chosen]
        elif field.get("type") == "checkbox":
            values = [field.get("value", "on")] * field.has_attr("checked")
        else:
            values = [
                field.text.removeprefix("\n")
                if field.name == "textarea"
                else field.get("value", "")
            ]
        sent.setdefault(field["name"], []).extend(values)
    return {name: values for name, values in sent.items() if values}


def save(person, fields=RAIN, at="/scenarios/new/", **changed):
    response = person.post(at, fields | changed | {"do": "save"})
    return OwnScenario.objects.get(pk=re.match(r"/scenarios/(\d+)/", response.url)[1])


def preview(person, changed):
    return words(person.post("/scenarios/preview/", RAIN | changed))


def assign(school, own):
    work = school.assign(scenarios=[])
    school.teacher.post(f"/sets/{work.pk}/bank/", {"scenario": own.slug})
    return work


def test_every_single_question_of_the_bank_comes_through_the_form_unchanged(school, monkeypatch):
    monkeypatch.setattr("bayesquiz.authoring.views.preview_of", lambda *arguments: {"fault": "-"})
    for id, original in bank.scenarios().items():
        if original.kind == "parts":
            continue
        sent = filled_in(school.teacher.get("/scenarios/new/", {"copy": id}))
        source = source_of(document_from(MultiValueDict(sent)))
        copy = parse_scenario(source, id=id, family=original.family)
        for seed in range(3):
            theirs, ours = generate(original, seed), generate(copy, seed)
            ours.model.hypotheses = theirs.model.hypotheses  # their ids follow their names
            assert ours == theirs


def test_a_scenario_from_blank_is_told_as_typed_and_keyed_by_bayes_rule(school):
    attempt = school.ana.open(assign(school, save(school.teacher)))

    told = re.fullmatch(
        r"It rains on (\d+)% of days. The café, where tea is \$2, is full on (70|90)% of wet days "
        r"and on 20% of dry ones.\n\nToday it is full.",
        attempt.question.problem.story,
    )
    rain, wet = int(told[1]), int(told[2])
    assert attempt.question.problem.question == (
        "Given that the result is “Full”, what is the probability that it is raining?"
    )
    assert "Reversing the condition" in school.ana.answer(attempt, f"{wet}%")
    school.ana.answer(attempt, str(Fraction(rain * wet, rain * wet + (100 - rain) * 20)))
    assert school.score(school.ana) == "1"
    assert "Teachers’ own problems" in school.ana.reads("/progress/")


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("1% to 3%", "1/100 2/100 3/100"),
        ("1-3%", "1/100 2/100 3/100"),
        ("From 10 to 30 in steps of 10", "10 20 30"),
        ("between 0,1 and 0,3", "1/10 2/10 3/10"),
        ("10% – 20% by 5", "1/10 3/20 1/5"),
        ("1,000 to 1,002", "1000 1001 1002"),
        ("1,000, 2,000 or 5,000", "1000 2000 5000"),
        ("0,25; 0,5", "1/4 1/2"),
        ("1 in 100, 1 in 200", "1/100 1/200"),
        ("10,20,30", "10 20 30"),
    ],
)
def test_ranges_are_read_as_people_type_them(typed, values):
    parameter = Parameter.model_validate(parameter_from(typed, "", "", {}))

    assert [parameter.value(n, {}) for n in range(parameter.size)] == [
        *map(Fraction, values.split())
    ]


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ({"title": " "}, "Title: This is missing."),
        ({"story": RAIN["story"] + " $snow"}, "$snow: Give its values, such as 1% to 8%."),
        ({"parameters.rain": "30% to 10%"}, "$rain: Put the smaller number first."),
        ({"parameters.rain": "rain + 1"}, "$rain: “rain” is not a number that can be worked out"),
        ({"hypotheses.1.label": ""}, "Hypothesis 2, “Short name”: This is missing."),
        (
            {"given.observations.0.likelihoods.1": ""},
            "Chance of the evidence if Dry: This is missing",
        ),
        (
            {"given.priors.0": "rain +"},
            "Wet, “Chance before the evidence”: That stops in the middle",
        ),
        (
            {"story": "It rains on $rain of days."},
            "evidence if Wet: “wet” is not stated in the story",
        ),
        ({"given.priors.1": "50%"}, "No draw is usable. The priors sum to"),
        ({"ask.of": []}, "The question: Say which hypothesis"),
        ({"ask.kind": "predictive"}, "What comes next, “Short name”:"),
        ({"require": "rain >= 20%"}, "48%: The requirement “rain >= 20%” fails."),  # 10 of 21
    ],
)
def test_the_preview_names_the_field_and_the_trouble_in_plain_words(school, changed, said):
    assert said in preview(school.teacher, changed)


def test_an_unfinished_scenario_is_kept_as_typed_and_cannot_be_assigned(school):
    unfinished = RAIN | {"parameters.rain": "5 +* 3", "hypotheses.1.label": "", "title": ""}
    own = save(school.teacher, unfinished)

    again = filled_in(school.teacher.get(f"/scenarios/{own.pk}/"))
    assert (own.ready, own.title, again["parameters.rain"]) == (False, "Untitled", ["5 +* 3"])
    assert again["given.observations.0.likelihoods.1"] == ["20%"]
    assert not assign(school, own).items.exists()


def test_too_long_a_story_is_handed_back_unsaved(school):
    response = school.teacher.post(
        "/scenarios/new/", RAIN | {"story": "ab " * 20_000, "do": "save"}
    )

    assert "Not saved: This is longer than 50,000 characters" in words(response)
    assert len(filled_in(response)["story"][0]) == 59_999


def test_a_stale_tab_does_not_overwrite_a_later_save_unasked(school):
    at = f"/scenarios/{save(school.teacher).pk}/"
    stale = filled_in(school.teacher.get(at))
    own = save(school.teacher, at=at, title="Later")

    asked = school.teacher.post(at, stale | {"title": "Stale", "do": "save"})
    own.refresh_from_db()
    assert ("saved from another page" in words(asked), own.title) == (True, "Later")
    assert save(school.teacher, filled_in(asked), at=at).title == "Stale"


def test_removing_a_hypothesis_takes_its_figures_and_leaves_the_others(school):
    three = filled_in(school.teacher.post("/scenarios/new/", RAIN | {"do": "add-hypothesis"}))
    three |= {
        "hypotheses.2.label": "Snow",
        "given.observations.0.likelihoods.2": "5%",
        "ask.of": "2",
    }
    two = filled_in(school.teacher.post("/scenarios/new/", three | {"do": "remove-hypothesis:1"}))

    assert [two[f"hypotheses.{n}.label"] for n in (0, 1)] == [["Wet"], ["Snow"]]
    assert (two["given.observations.0.likelihoods.1"], two["ask.of"]) == (["5%"], ["1"])


def test_an_edit_reaches_a_set_until_it_is_begun_and_never_alters_issued_work(school):
    own = save(school.teacher)
    work, at = assign(school, own), f"/scenarios/{own.pk}/"
    save(school.teacher, at=at, title="Second")
    attempt = school.ana.open(work)
    issued = attempt.snapshot
    save(school.teacher, at=at, title="Third")

    assert (attempt.title, work.items.get().title) == ("Second", "Second")
    assert "This scenario has been edited" in school.teacher.reads(f"/sets/{work.pk}/manage/")
    school.change(work, "arrange", action=f"update:{work.items.get().pk}")
    assert "Took the new version of “Second”" in school.teacher.reads(f"/sets/{work.pk}/manage/")
    save(school.teacher, at=at, story="")  # a draft again
    school.teacher.post(f"{at}delete/")
    assert school.ben.open(work).title == "Third"
    assert school.ana.open(work).snapshot == issued


@pytest.mark.parametrize(
    ("sharing", "expected"),
    [("private", set()), ("colleagues", {"cora"}), ("site", {"cora", "other"})],
)
def test_a_scenario_reaches_only_those_it_is_shared_with(school, sharing, expected):
    own = save(school.teacher, sharing=sharing)
    people = [
        school.enrol("Cora C", role="teacher"),
        school.enrol("Gone G", role="teacher", dropped=True),
        school.enrol("Helper H", role="assistant"),
        Person("other", is_teacher=True),
        school.ana,
    ]
    for url in ("/scenarios/", f"/scenarios/new/?copy={own.slug}", f"/scenarios/files/{own.slug}/"):
        assert {p.user.username for p in people if "A full café" in p.get(url).text} == expected
    assert {person.post(f"/scenarios/{own.pk}/", RAIN).status_code for person in people} == {404}


def test_a_file_moves_out_and_in_and_a_faulty_one_names_its_field(school):
    other = Person("other", is_teacher=True)
    download = school.teacher.get(f"/scenarios/files/{save(school.teacher).slug}/")

    def upload(data):
        return other.post("/scenarios/", {"file": SimpleUploadedFile("cafe.toml", data)})

    assert download["Content-Disposition"] == 'attachment; filename="a-full-cafe.toml"'
    assert upload(download.content).url == upload(download.content).url
    assert other.user.scenarios.get().source == download.text
    refusal = words(upload(download.content.replace(b"label", b"lable", 1)))
    assert "cafe.toml: hypotheses.wet.lable: There is no such key" in refusal


def test_what_a_teacher_writes_stays_text(school):
    markup = '<i x="{{7*7}}">{0}%s'
    fields = {
        name: f"{text}{markup}"
        for name, text in RAIN.items()
        if re.search("title|story|label|clause", name)
    }
    fields |= {"cases": markup, "unit.wet": markup, "table": f"{markup} | b\nc | d"}
    own = save(school.teacher, RAIN | fields)
    work = assign(school, own)
    type(work).objects.update(keys="on-request")
    attempt = school.ana.open(work)
    school.ana.act(attempt, "hint", step="asked")
    school.ana.act(attempt, "solution")
    pages = [school.ana.get(f"/problems/{attempt.pk}/"), school.ana.get(f"/sets/{work.pk}/")]
    pages += map(
        school.teacher.get, ["/scenarios/", f"/scenarios/{own.pk}/", f"/sets/{work.pk}/manage/"]
    )

    for page in pages:
        assert "<i x=" not in page.text
        assert markup in words(page)


def test_a_blank_editor_makes_no_choice_that_the_key_depends_on(school):
    blank = filled_in(school.teacher.get("/scenarios/new/"))
    untouched = {name: blank.get(name, []) for name in ("ask.kind", "ask.of")}

    assert [blank[f"ask.{name}"] for name in ("kind", "under", "unknown")] == [[""]] * 3
    assert "Ask for: This is missing" in preview(school.teacher, untouched)
    assert "Say which hypothesis" in preview(school.teacher, untouched | {"ask.kind": "posterior"})


def test_a_scenario_that_is_queried_is_saved_as_a_draft(school):
    story = RAIN["story"].replace("20%", "1%")
    own = save(school.teacher, RAIN | {"story": story, "given.observations.0.likelihoods.1": "1"})

    assert not own.ready
    assert "Write 1% or 100%" in school.teacher.reads(f"/scenarios/{own.pk}/")


def test_a_file_that_is_not_unicode_is_shown_before_it_is_imported(school):
    source = source_of(document_from(MultiValueDict({n: [t] for n, t in RAIN.items()})))
    data = source.replace("A full café", "Plná kavárna, déšť").encode("cp1250")
    asked = school.teacher.post("/scenarios/", {"file": SimpleUploadedFile("a.toml", data)})
    assert "was read as Western European" in words(asked)

    carried = BeautifulSoup(asked.text, "html.parser").select_one("[name=carried]")["value"]
    form = {"carried": carried, "encoding": "windows-1250"}
    assert "déšť" in words(school.teacher.post("/scenarios/", form | {"import": "mac-roman"}))
    assert not OwnScenario.objects.exists()
    school.teacher.post("/scenarios/", form | {"import": "windows-1250"})
    assert OwnScenario.objects.get().title == "Plná kavárna, déšť"


@pytest.mark.parametrize(("role", "may"), [("assistant", False), ("teacher", True)])
def test_your_scenarios_is_offered_to_those_who_may_open_it(school, role, may):
    person = school.enrol("Cora C", role=role)

    assert ("Your scenarios" in person.reads("/classes/")) == may
    assert (person.get("/scenarios/").status_code == 200) == may
