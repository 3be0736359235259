"""A teacher writes a scenario in German, French or Spanish."""

from fractions import Fraction
from html import unescape

import pytest
from bs4 import BeautifulSoup
from django.utils.datastructures import MultiValueDict

from bayesquiz.authoring import documents, parts_documents
from bayesquiz.authoring.ambiguities import strict_lint
from bayesquiz.authoring.models import OwnScenario
from bayesquiz.authoring.previews import source_of
from bayesquiz.authoring.ranges import parameter_from
from bayesquiz.authoring.varying import with_names
from problems import bank
from problems.languages import languages, speaking
from problems.notation import inline
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import document_of, parse_scenario
from problems.scenario.schema import ScenarioError

GRIPPE = {
    "language": "de",
    "title": "Grippe",
    "story": "2,5 % der\nPersonen sind krank. Der Test erkennt 90 % von ihnen und irrt bei 5 %.",
    "cases": "Personen",
    "hypotheses": "2",
    "hypotheses.0.label": "Krank",
    "hypotheses.0.clause": "die Person krank ist",
    "hypotheses.0.plural": "krank sind",
    "hypotheses.1.label": "Gesund",
    "hypotheses.1.clause": "die Person gesund ist",
    "hypotheses.1.plural": "gesund sind",
    "evidence.label": "Positiv",
    "evidence.clause": "der Test positiv ist",
    "evidence.plural": "positiv getestet werden",
    "given.priors.0": "2,5 %",
    "given.observations": "1",
    "given.observations.0.likelihoods.0": "0,9",
    "given.observations.0.likelihoods.1": "5 Prozent",
    "ask.kind": "posterior",
    "ask.of": "0",
}


def sent(fields):
    return MultiValueDict({k: v if isinstance(v, list) else [v] for k, v in fields.items()})


def loaded(document):
    return parse_scenario(source_of(document), id="draft")


def test_a_german_story_gets_german_hints_whatever_the_teachers_language(school):
    page = school.teacher.client.post("/scenarios/new/", GRIPPE | {"do": "save"}, follow=True)
    preview = BeautifulSoup(page.text, "html.parser").select_one("#live [lang=de]").text
    own = OwnScenario.objects.get()
    question = question_for(generate(parse_scenario(own.source, id="own"), 0))

    assert own.ready
    assert question.value == Fraction(25 * 90, 25 * 90 + 975 * 5)
    assert question.problem.story.startswith("2,5 % der Personen")
    assert "Personen, die krank sind" in preview
    assert not {"that", "who", "the", "and"} & set(preview.split())


def test_a_new_scenario_is_in_the_teachers_language_with_its_examples(school):
    page = school.teacher.client.get("/scenarios/new/", headers={"Accept-Language": "de"})
    form = BeautifulSoup(page.text, "html.parser").select_one("#editor")

    assert form.select_one("[name=language] [selected]")["value"] == "de"
    assert "dass die Person krank ist" in form.find(id="id_hypotheses.0.clause_helptext").text


def test_a_copy_of_a_bank_scenario_is_in_the_teachers_language(school):
    page = school.teacher.client.get(
        "/scenarios/new/?copy=screening", headers={"Accept-Language": "de"}
    )

    assert bank.document("screening", "de")["title"] in unescape(page.text)
    assert 'value="0,01 bis 0,09 ' in page.text


@pytest.mark.parametrize("id", bank.scenarios())
def test_a_german_copy_that_has_been_through_the_form_keeps_its_mathematics(id):
    document = document_of(source_of(bank.document(id, "de")))
    if "parts" in document:
        copy = loaded(parts_documents.document_from(parts_documents.fields_from(document)))
    else:
        fields = documents.fields_from(document)
        texts = {n: list(map(str, v)) if isinstance(v, list) else str(v) for n, v in fields.items()}
        copy = loaded(documents.document_from(sent(texts)))
    original = bank.scenarios()[id]

    def ranges(scenario):
        return {
            name: (each.start, each.to, each.step, each.values, each.formula, each.show)
            for name, each in scenario.parameters.items()
        }

    assert copy.language == "de"
    assert ranges(copy) == ranges(original)
    assert [(r.left, r.right) for r in copy.require] == [
        (r.left, r.right) for r in original.require
    ]
    if "parts" in document:
        assert (copy.statements, copy.asks) == (original.statements, original.asks)


@pytest.mark.parametrize(
    ("language", "typed", "values"),
    [
        ("de", "0,1 bis 0,3", ["1/10", "1/5", "3/10"]),
        ("de", "0,1-0,3", ["1/10", "1/5", "3/10"]),
        ("de", "von 1 bis 3 Prozent", ["1/100", "1/50", "3/100"]),
        ("de", "1.000 bis 2.000 in Schritten von 500", ["1000", "1500", "2000"]),
        ("de", "1,275; 2,5", ["51/40", "5/2"]),
        ("de", "1,5", ["3/2"]),
        ("de", "2, 5 oder 10", ["2", "5", "10"]),
        ("de", "0.25, 0.5", ["1/4", "1/2"]),
        ("fr", "de 1,5 % à 1,7 %", ["3/200", "2/125", "17/1000"]),
        ("fr", "1 000 ; 2 500", ["1000", "2500"]),
        ("es", "10 a 12", ["10", "11", "12"]),
        ("en", "1,275; 2.5", ["1275", "5/2"]),
    ],
)
def test_values_are_read_as_the_storys_language_writes_them(language, typed, values):
    fields = GRIPPE | {"language": language, "parameters.n": typed}
    fields |= {"given.observations.0.likelihoods.1": "5%", "given.priors.0": "2%"}
    parameter = loaded(documents.document_from(sent(fields))).parameters["n"]

    assert [str(parameter.value(n, {})) for n in range(parameter.size)] == values


def test_a_joining_word_is_still_a_name_in_a_sum():
    with speaking("es"):
        assert parameter_from("2 * a + 1", "", "", {})["formula"] == "2 * a + 1"


def test_numbers_with_decimal_commas_are_made_to_vary():
    fields = {
        "language": "de",
        "title": "Busse",
        "story": "Von 1.200 Kindern kommen 300 mit dem Bus. Davon sind 12,5 % zu spät.",
        "given": "N(all) = 1.200\nN(bus) = 300\nP(spaet | bus) = 0,125",
        "parts": "1",
        "parts.0.text": "Wie wahrscheinlich ist beides?",
        "parts.0.ask": "P(bus and spaet)",
        "vary.1/8": "22,5",
        "vary.1200": "2.400",
    }
    named, _ = with_names(sent(fields))
    question = question_for(generate(loaded(parts_documents.document_from(named)), 0))

    assert question.value == Fraction(300, 2400) * Fraction(225, 1000)
    assert "".join(question.problem.story.split()).endswith("sind22,5%zuspät.")


@pytest.mark.parametrize(
    ("language", "given", "ask"),
    [
        ("de", "P(a und nicht b) = 0,2", "P(nicht(b oder nicht a))"),
        ("fr", "P(a et non b) = 0,2", "P(non b et a)"),
        ("es", "P(y y no b) = 0,2", "P(no b and y)"),
    ],
)
def test_givens_take_the_languages_own_connectives(language, given, ask):
    document = {"language": language, "title": "T", "story": "0,2", "given": [given]}
    scenario = loaded(document | {"parts": [{"text": "?", "ask": ask}]})

    assert question_for(generate(scenario, 0)).value == Fraction(1, 5)


def test_a_name_may_be_typed_with_accents():
    fields = GRIPPE | {"story": "$Größe, 90 % und 5 %.", "given.priors.0": "$größe"}
    scenario = loaded(documents.document_from(sent(fields | {"parameters.grosse": "3%"})))

    assert generate(scenario, 0).story.startswith("3\u202f%, 90")


def test_a_bare_percentage_is_queried_with_a_decimal_comma():
    fields = GRIPPE | {"story": "0,5 % sind krank. 90 %, 5 %.", "given.priors.0": "0,5"}

    with pytest.raises(ScenarioError) as raised:
        strict_lint(loaded(documents.document_from(sent(fields))))

    assert raised.value.message.code == "editor.bare-percentage"


@pytest.mark.parametrize(("language", "is_warned"), [("en", True), ("es", False)])
def test_only_english_is_warned_of_a_plural_after_one(language, is_warned):
    fields = GRIPPE | {"language": language, "story": "Tras $n lunes: 2%, 90% y 5%."}
    fields |= {"parameters.n": "1; 2", "given.priors.0": "2%"}
    fields |= {"given.observations.0.likelihoods.1": "5%"}
    warnings = strict_lint(loaded(documents.document_from(sent(fields)))).warnings

    assert ("lint.plural-after-one" in [warning.code for warning in warnings]) == is_warned


@pytest.mark.parametrize("language", languages())
def test_each_example_of_the_notation_can_be_read(school, language):
    page = school.teacher.client.get("/scenarios/new/?parts", headers={"Accept-Language": language})
    *examples, _in_a_story = BeautifulSoup(page.text, "html.parser").select(".crib code")

    assert len(examples) > 20
    assert [each.text for each in examples if not inline.Inline(each.text).is_notation] == []


def test_a_language_that_we_lack_is_refused_by_name():
    with pytest.raises(ScenarioError, match="language: This must be one of en, de, es, fr"):
        parse_scenario('language = "xx"\n' + bank.source("screening"), id="draft")
