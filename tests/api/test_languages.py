"""The commands, the library and the API in other languages."""

from fractions import Fraction

import pytest

import problems
from bayesquiz.api.sizes import size_of
from bayesquiz.cli import main
from problems.languages import ENGLISH, languages, speaking
from tests.api.test_library import BOXES, SCREENING
from tests.api.test_public import printed

OTHERS = [each for each in languages() if each != ENGLISH]
WORDS = {"statement", "text", "label", "guide", "language", "labels"}
MEAN = {"given": ["x ~ pick(0, 2.55)"], "ask": "E(x)"}


def without_words(value):
    if isinstance(value, dict):
        return {name: without_words(each) for name, each in value.items() if name not in WORDS}
    return list(map(without_words, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("language", OTHERS)
def test_only_a_records_words_are_translated_and_its_key_is_graded_right(language):
    for listing in problems.scenarios():
        english, told = (problems.generate(listing.id, 3, each).record for each in (None, language))

        assert without_words(told) == without_words(english), listing.id
        assert told["statement"] != english["statement"]
        for record in told.get("parts", [told]):
            if "key" in record:
                assert record["language"] == language
                assert problems.grade(record, record["key"]).verdict == "correct", listing.id


def test_the_command_the_api_and_the_library_agree_on_a_regional_tag(api, capsys):
    record = problems.generate("screening", 1, "de").record
    listed = printed(capsys, "scenarios", "--language", "de_DE")

    assert printed(capsys, "generate", "screening", "--seed", 1, "--language", "DE") == [record]
    assert api.get("generate/screening", seed=1, language="de-AT").json() == record
    assert api.get("generate/screening/batch", seed=1, count=1, language="de").json() == [record]
    assert api.get("scenarios", language="de").json() == listed != api.get("scenarios").json()


def test_an_unknown_language_is_refused_with_the_list(api, capsys):
    refusal = f"There is no language “tlh”. Choose one of: {', '.join(languages())}."
    with pytest.raises(SystemExit):
        main(["generate", "screening", "--language", "tlh"])
    assert refusal in capsys.readouterr().err
    with pytest.raises(problems.LanguageError, match=refusal):
        problems.scenarios("tlh")
    for reply in (
        api.get("scenarios", language="tlh"),
        api.get("generate/screening", language="tlh"),
        api.post("grade", BOXES | {"answer": "1", "language": "tlh"}),
    ):
        assert (reply.status_code, reply.json()) == (422, {"error": refusal})


def test_a_file_is_not_passed_off_as_another_language():
    with pytest.raises(problems.ScenarioError, match="language is “en”, not “de”"):
        problems.generate(SCREENING, language="de")


def test_each_record_is_read_by_its_own_language(send):
    answers = [("de", "1,275"), ("fr", "1,275"), ("de", 1.275), (None, "1.275"), ("de", "1275")]
    records = [MEAN | {"language": language, "answer": answer} for language, answer in answers]
    results = send("grade", records)

    assert [result["value"] for result in results] == ["51/40"] * 4 + ["1275"]
    assert len({result["message"] for result in results[:4]}) == 3
    assert send("solve", records[:1]) == [{"key": "51/40", "decimal": "1.275"}]


@pytest.mark.parametrize("language", OTHERS)
def test_working_may_use_the_storys_labels(send, language):
    record = problems.generate("screening", 1, language).record
    ill, positive = record["labels"]["ill"], record["labels"]["evidence"]
    lines = [f"P({ill} ∩ {positive}) = 0,03 · 0,82 = 0,0246", f"P({positive}) = 0,0246"]
    part = {"given": ["P(rain) = 0.3"], "ask": "P(not rain)", "language": language}
    part |= {"labels": {"rain": "Xyz"}, "working": ["P(Xyz) = 0,4"], "answer": "0,6"}

    first, second = send("grade", [record | {"working": lines, "answer": "0,9"}, part])
    assert (first["lines"], second["lines"]) == (["correct", "incorrect"], ["incorrect"])


@pytest.mark.parametrize("labels", [["a"], {"first": 1}, {"first": "a" * 201}])
def test_bad_labels_are_an_error_except_in_english(send, labels):
    record = BOXES | {"labels": labels, "answer": "3/11"}
    english, german = send("grade", [record, record | {"language": "de"}])

    assert english["verdict"] == "correct"
    assert "“labels”" in german["error"]


def test_labels_count_towards_the_size_of_marking_working():
    record = BOXES | {"language": "de", "working": ["1/8"]}

    assert size_of(record | {"labels": {"first": "x" * 100}}) == size_of(record) + 300


def test_what_names_no_language_stays_english_whoever_asks(api):
    def replies():
        record = MEAN | {"answer": "1,275"}
        asked = api.get("generate/screening", seed=1, worked=True), api.get("generate/nothing")
        return [
            reply.json() for reply in (*asked, api.post("grade", record), api.post("solve", {}))
        ]

    def results():
        return problems.generate("screening", 1).solution, problems.grade(MEAN, "1,275")

    before = replies(), results()
    api.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "de"
    assert replies() == before[0]
    with speaking("de"):
        assert results() == before[1]


def test_a_variant_keeps_its_language():
    german, english = (problems.generate("two-boxes", 1, each) for each in ("de", None))
    grade = german.grade("0,757")

    assert (grade.verdict, grade.value) == ("correct", Fraction(757, 1000))
    assert grade.message != english.grade("0.757").message
    assert "75,7" in german.solution
    assert german.steps[-1].key == english.steps[-1].key
