"""A problem has one language at a time, and changing it changes nothing that is stored."""

import pytest
import tomli_w
from django.utils import timezone

from bayesquiz.assignments import building, syncing
from bayesquiz.attempts.models import Attempt, Draft
from bayesquiz.attempts.state import as_typed_now
from problems import bank
from problems.curriculum import SKILLS
from problems.languages import speaking
from problems.scenario.generation import generate
from tests.school import NOON, WRONG
from tests.translation.readers import OTHERS, parsed, said, switch, title_in

COUNTING = """
title = "Busfahrten"
language = "de"
level = 1
story = "Von 5100 Personen kommt ein Viertel mit dem Bus."
given = ["P(bus) = 0.25"]

[events]
bus = { label = "Bus" }

[[parts]]
text = "Wie viele kommen mit dem Bus?"
ask = "5100 * P(bus)"
"""


def story_in(language, attempt):
    with speaking(language):
        return generate(bank.scenarios()[attempt.scenario], attempt.seed).story.split("\n\n")[0]


@pytest.mark.parametrize("language", OTHERS)
def test_a_problem_is_retold_for_student_and_teacher_and_its_work_stays(school, language):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    ana.answer(attempt, WRONG)
    ana.act(attempt, "hint")
    ana.act(attempt, "reveal", step="asked")
    issued = attempt.snapshot

    for person in (ana, school.teacher):
        switch(person, language)

    page = parsed(ana.get(f"/problems/{attempt.pk}/"))
    staffs = parsed(school.teacher.get(f"/sets/{work.pk}/students/{ana.member.pk}/"))
    for shown in (page, staffs):
        assert shown.select_one(".story p").text == story_in(language, attempt)
        assert not shown.select_one(".story").has_attr("lang")
        assert WRONG in shown.text
    assert said(language, "Revealed") in page.select_one("#step-asked").text
    assert title_in(language, "clinic-test") in ana.reads("/progress/")
    ana.answer(attempt)
    assert school.score(ana) == "0.8"  # less the fifth that hints cost
    assert Attempt.objects.get().snapshot == issued


@pytest.mark.parametrize("preset", ["homework", "mastery"])
def test_nothing_that_is_kept_between_requests_holds_a_language(school, preset):
    work = school.assign(preset)
    for person, language in [(school.ana, "de"), (school.ben, "en")]:
        switch(person, language)
        person.open(work)
        person.get("/practice/")

        issued = Attempt.objects.filter(student=person.user)
        assert {each.snapshot.get("language", "en") for each in issued} == {language}
        with speaking(language):
            name = SKILLS[work.items.first().skill].name
        title = name if preset == "mastery" else title_in(language, "clinic-test")
        assert title in person.reads(f"/sets/{work.pk}/")


def german_set(school, preset="homework", source=COUNTING, **settings):
    work = school.assign(preset, scenarios=(), **settings)
    building.add_item(work, "own-bus", source)
    return work


def test_a_german_scenario_keeps_german_hints_and_feedback_whoever_reads_it(school):
    work = german_set(school, source=tomli_w.dumps(bank.document("screening", "de")))
    seen = {}
    for person, language in [(school.ana, "de"), (school.ben, "en")]:
        switch(person, language)
        attempt = person.open(work)
        person.answer(attempt, "?")
        person.act(attempt, "hint")
        page = parsed(person.get(f"/problems/{attempt.pk}/"))
        seen[language] = page.select(".feedback p + p, #step-asked legend, #answer-wants span")

    assert [each.text for each in seen["en"]] == [each.text for each in seen["de"]]
    assert [each["lang"] for each in seen["en"]] == ["de"] * 3
    assert (page.html["lang"], page.select_one(".story")["lang"]) == ("en-GB", "de")
    assert page.select_one("#answer")["data-language"] == "de"


def test_a_german_scenario_reads_numbers_in_german_whoever_answers(school):
    attempt = school.ana.open(german_set(school))

    school.ana.answer(attempt, "1,275")

    assert attempt.submissions.get().value == "51/40"
    assert "," in school.ana.get("/reading/probability/?answer=3/11&language=de").text


def test_a_draft_is_read_as_it_was_typed_whoever_hands_it_in(school):
    work = school.assign("quiz", scenarios=["screening"], minutes=10)
    switch(school.ana, "de")
    school.ana.post(f"/sets/{work.pk}/start/")
    attempt = school.ana.open(work)
    school.ana.act(attempt, "draft", answer="12,500 %")
    school.at(NOON, minutes=11)

    syncing.hand_in(Draft.objects.all(), timezone.now())

    assert attempt.submissions.values_list("value", "language").get() == ("1/8", "de")


@pytest.mark.parametrize(
    ("text", "typed_in", "read_in", "same"),
    [
        ("1,275", "en", "de", "1.275"),
        ("1,275", "de", "en", "1.275"),
        ("1,275", "de", "fr", "1,275"),
    ],
)
def test_an_earlier_parts_answer_keeps_its_value_after_a_switch(text, typed_in, read_in, same):
    with speaking(read_in):
        assert as_typed_now(text, typed_in) == same
