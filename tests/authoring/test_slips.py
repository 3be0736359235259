"""What a teacher types in good faith gives the key that the story implies, or a reason."""

from fractions import Fraction

import pytest
from django.utils.datastructures import MultiValueDict

from bayesquiz.authoring import ambiguities
from bayesquiz.authoring.documents import document_from, fields_from
from bayesquiz.authoring.forms import EditorForm
from bayesquiz.authoring.previews import preview_of
from bayesquiz.authoring.ranges import parameter_from, typed_form
from problems import bank
from problems.scenario.parameters import Parameter

TESTS = " The test is positive for 90% of the ill and 20% of the rest."
ILL = {
    "title": "A test",
    "story": "$rate of people are ill." + TESTS,
    "parameters.rate": "10%",
    "hypotheses.0.label": "Ill",
    "hypotheses.1.label": "Well",
    "given.priors.0": "$rate",
    "evidence.label": "Positive",
    "given.observations.0.likelihoods.0": "90%",
    "given.observations.0.likelihoods.1": "20%",
    "ask.kind": "posterior",
    "ask.of": "0",
}
HIT = "given.observations.0.likelihoods.0"
FALSE_ALARM = "given.observations.0.likelihoods.1"
URN = {
    "story": "An urn holds $red red and $blue blue." + TESTS,
    "parameters.rate": "",
    "parameters.red": "1 to 9",
    "parameters.blue": "2 to 9",
    "given.priors.0": "red / (red + blue)",
}


def document(changed):
    return document_from(MultiValueDict({name: [text] for name, text in (ILL | changed).items()}))


def preview(changed):
    return preview_of(document(changed), EditorForm(document(changed)), 0)


def drawn(changed):
    return preview(changed)["draws"][0]["question"]


def values(table):
    parameter = Parameter.model_validate(table)
    return [parameter.value(n, {}) for n in range(parameter.size)]


@pytest.mark.parametrize(
    ("changed", "place", "reason"),
    [
        ({"given.priors.0": "1:9"}, "Ill, “Chance before", "written as odds"),
        (URN | {"given.priors.0": "red to blue"}, "Ill, “Chance before", "written as odds"),
        ({"story": "$rate% are ill.", "parameters.rate": "0.1 to 0.9"}, "$rate", "a percentage"),
        ({"story": "${rate} per cent.", "parameters.rate": "0.5"}, "$rate", "a percentage"),
        ({"parameters.rate": "0.1 to 0.9", "unit.rate": "%"}, "$rate", "Put the % in its values"),
        ({"given.priors.0": "$rate%"}, "Ill, “Chance before", "already a percentage"),
        ({HIT: "(100 - rate)/100"}, "Chance of the evidence if Ill", "already a percentage"),
        ({HIT: "90"}, "Chance of the evidence if Ill", "“Head count in all”, under More"),
        ({"given.total": "200", HIT: "100%"}, "Chance of the evidence if Ill", "number of cases"),
        (URN | {HIT: "red/red + blue"}, "", "A probability for “Ill” is"),
    ],
)
def test_a_slip_that_would_change_the_key_is_refused_at_its_field(changed, place, reason):
    found = preview(changed)

    assert found["place"].words.startswith(place)
    assert reason in str(found["fault"])


@pytest.mark.parametrize(
    ("changed", "opening"),
    [
        ({"story": "$rate% are ill."}, "10% are ill."),
        ({"story": "$rate per cent are ill.", HIT: "90 percent"}, "10 per cent are ill."),
        ({"story": "There is an $rate chance."}, "There is a 10% chance."),
        ({"story": "Ill: $rate\nWell: the\nrest"}, "Ill: 10%\n\nWell: the rest"),
        (
            {"story": "Of 500, $rate ($ill) are ill.", "parameters.ill": "500 * rate"},
            "Of 500, 10% (50) are ill.",
        ),
        (
            {"story": "$rate are ill and $well are not.", "parameters.well": "1 – rate"},
            "10% are ill and 90% are not.",
        ),
    ],
)
def test_the_story_reads_as_it_was_meant(changed, opening):
    question = drawn(changed)

    assert question.problem.story == opening
    assert question.value == Fraction(9, 9 + 18)  # of 100 people


@pytest.mark.parametrize("kind", ["posterior", "odds", "most-likely"])
def test_the_usual_question_says_what_was_seen(kind):
    question = drawn({"ask.kind": kind, "evidence.clause": "The test is positive."})

    assert question.problem.question.startswith("Given that the test is positive, wh")


def test_phrases_typed_as_sentences_fit_into_the_hints():
    changed = {"hypotheses.0.clause": "You are ill.", "evidence.clause": "Ann rings at 5 p.m."}
    _, asked = preview(changed)["draws"][0]["steps"][0]

    assert "that you are ill, given that Ann rings at 5 p.m." in str(asked)


@pytest.mark.parametrize(
    ("slip", "sound", "warning"),
    [
        ({"parameters.old": "1 to 9"}, {}, "is not used anywhere"),
        (URN | {HIT: "red / blue"}, URN, "its formula may be wrong"),
        ({"ask.text": "Are you well?"}, {"ask.text": "Are you ill, or well?"}, "name another"),
        (
            {"hypotheses.1.label": "Not ill", "ask.text": "Is Al not ill?"},
            {"hypotheses.1.label": "Not ill", "ask.text": "How likely is it that Al is ill?"},
            "name another",
        ),
        (URN | {"story": "It has $red red balls and $blue blue."}, URN, "$red can be 1"),
    ],
)
def test_a_likely_slip_is_warned_of(slip, sound, warning):
    assert warning in " ".join(map(str, preview(slip)["report"].warnings))
    assert warning not in " ".join(map(str, preview(sound)["report"].warnings))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1% to 3", "1/100 2/100 3/100"),
        ("1, 2 and 5%", "1/100 2/100 5/100"),
        ("1 to 2 per cent", "1/100 2/100"),
        ("10-20 by 5", "10 15 20"),
        ("10,20", "10 20"),
        ("100,200,300", "100 200 300"),
        ("0.1,0.2", "1/10 2/10"),
        ("0,25", "1/4"),
        ("2,500", "2500"),
        ("100,000,000", "100000000"),
        ("1/1,000", "1/1000"),
    ],
)
def test_more_ways_to_type_a_range(typed, expected):
    assert values(parameter_from(typed, "", "", {})) == [*map(Fraction, expected.split())]


@pytest.mark.parametrize(
    "written", [{"from": "5%", "to": 0.2, "step": 0.05}, [0.05, "10%", "15%", "1/5"]]
)
def test_a_files_decimals_among_percentages_keep_their_value_in_the_form(written):
    again = parameter_from(*typed_form(written, {}), {})

    assert values(again) == [Fraction(n, 20) for n in (1, 2, 3, 4)]


def test_a_price_comes_back_as_it_was_typed():
    assert fields_from(document({"story": "It is $5."}))["story"] == "It is $5."


def test_saving_a_draft_does_not_fix_how_a_sum_is_written():
    draft = document({"parameters.rate": "", "parameters.well": "1 - rate"})

    assert fields_from(draft)["show.well"] == ""


@pytest.mark.parametrize(
    "typed", ["Yes | No\nIll | 18 | 2", "| | Yes | No |\n|---|:-:|---|\n| Ill | 18 | 2 |"]
)
def test_a_table_may_lack_its_corner_or_have_borders(typed):
    assert document({"table": typed})["table"] == [["", "Yes", "No"], ["Ill", "18", "2"]]


RARE = {"story": "0.5% of people are ill." + TESTS, "parameters.rate": ""}
PRIOR = "given.priors.0"


@pytest.mark.parametrize(
    ("slip", "place", "query", "put_right", "key"),
    [
        # Of 2,000 people 10 are ill, and 9 of them and 398 others test positive.
        (RARE | {PRIOR: "0.5"}, "Ill, “Chance before", "0.5% or 50%", {PRIOR: "0.5%"}, "9/407"),
        (RARE | {PRIOR: "0.5"}, "Ill, “Chance before", "0.5% or 50%", {PRIOR: "50%"}, "9/11"),
        (RARE | {PRIOR: "", "given.priors.1": "1 - 0.5"}, "Well, “Chance before", "0.5% or 50%",
         {"given.priors.1": "1 - 0.5%"}, "9/407"),
        (RARE | {"story": "1 in 200 are ill." + TESTS, PRIOR: ".5"}, "Ill, “Chance before",
         "the story has 1 in 200", {PRIOR: "1/200"}, "9/407"),
        (RARE | {"story": "Half a percent are ill." + TESTS, PRIOR: "0.5"}, "Ill, “Chance before",
         "0.5% or 50%", {PRIOR: "0.005"}, "9/407"),
        # Of 1,000 people 100 are ill, and 90 of them and 9 others test positive.
        ({"story": "$rate are ill. Positive: 90% of them, 1% of the rest.", FALSE_ALARM: "1"},
         "Chance of the evidence if Well", "1% or 100%", {FALSE_ALARM: "1%"}, "10/11"),
        (RARE | {PRIOR: ""}, "Ill, “Chance before", "story’s 0.5%", {PRIOR: "1/2"}, "9/11"),
        ({PRIOR: ""}, "Ill, “Chance before", "story’s $rate", {PRIOR: "rate"}, "1/3"),
        ({"ask.text": "What is the probability that Al is not ill, given a positive test?"},
         "The question", "the opposite", {"ask.of": "1"}, "2/3"),
        ({"hypotheses.0.label": "Cancer", "hypotheses.1.label": "No cancer",
          "ask.text": "How likely is it that she doesn’t have cancer?"},
         "The question", "the opposite", {"ask.of": "1"}, "2/3"),
        ({"hypotheses.1.label": "Not ill", "ask.of": "1",
          "ask.text": "What is the chance that Al is ill?"},
         "The question", "the opposite", {"ask.of": "0"}, "1/3"),
        ({"ask.text": "What are the odds that Al is ill?"}, "Ask for", "different answers",
         {"ask.kind": "odds"}, "1/2"),
    ],
)  # fmt: skip
def test_what_has_two_readings_is_queried_until_it_has_one(slip, place, query, put_right, key):
    found = preview(slip)

    assert found["place"].words.startswith(place)
    assert query in str(found["fault"])
    assert drawn(slip | put_right).value == Fraction(key)


@pytest.mark.parametrize(
    "sound",
    [
        {"story": "0.1 of people are ill." + TESTS, "parameters.rate": "", PRIOR: "0.1"},
        {"story": "$rate are ill, and 1% are tall." + TESTS, HIT: "1 - 10%"},
        {"ask.text": "Al’s test is not negative. What is the chance that he is ill?"},
        {"ask.text": "What is the chance that Al is ill, given that the test is not negative?"},
        {"ask.text": "What is the chance that Al is not well?"},
    ],
)
def test_what_has_one_reading_is_not_queried(sound):
    assert drawn(sound).value == Fraction(1, 3)


def test_no_scenario_of_the_bank_is_queried(monkeypatch):
    monkeypatch.setattr(ambiguities, "lint", lambda scenario, seed: scenario.id)

    assert [ambiguities.strict_lint(s) for s in bank.scenarios().values()] == list(bank.scenarios())


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ({HIT: "90"}, "fill in “Head count in all”, under More."),
        ({HIT: "hit", "parameters.hit": "hit + 1"}, "not a number that can be worked out first."),
        ({"evidence.label": "$asked"}, "“asked” is not something that can be used there."),
        ({HIT: "legend"}, "“legend” is not one of the numbers."),
        ({"given.total": "100"}, "With a “Head count in all”, give this"),
    ],
)
def test_a_fault_is_worded_for_the_form_and_not_for_the_file(changed, words):
    assert words in str(preview(changed)["fault"])
