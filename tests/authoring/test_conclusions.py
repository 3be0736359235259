import pytest
from django.utils.datastructures import MultiValueDict

from bayesquiz.authoring.documents import document_from, fields_from
from bayesquiz.authoring.fields import FieldReader, conclusion_field
from bayesquiz.authoring.forms import EditorForm
from bayesquiz.authoring.previews import preview_of
from problems import bank
from problems.scenario.loading import document_of


def typed_into_a_copy(conclusion):
    fields = fields_from(document_of(bank.source("clinic-test"))) | {"conclusion": conclusion}
    sent = {n: list(map(str, v)) if isinstance(v, list) else [str(v)] for n, v in fields.items()}
    return document_from(MultiValueDict(sent))


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("", []),
        ("It costs $5.\r\nThat is all.", "It costs $$5. That is all."),
        (
            "answer >= 0.5=>Most.\n\nFew.",
            [{"when": "answer >= 0.5", "text": "Most."}, {"text": "Few."}],
        ),
        ("=> Rain => wet.", "Rain => wet."),
    ],
)
def test_what_is_typed_comes_back_with_the_same_meaning(typed, written):
    def read(text):
        return FieldReader(MultiValueDict({"conclusion": [text]})).conclusion("conclusion")

    assert read(typed) == written
    assert read(conclusion_field(written)) == written


def test_the_answer_needs_no_row_among_the_numbers():
    document = typed_into_a_copy("$after > before => Up to about $Answer.")
    preview = preview_of(document, EditorForm(document), 0)

    assert list(document["parameters"]) == ["prevalence", "hit", "false_alarm"]
    assert preview["draws"][0]["question"].problem.conclusion.startswith("Up to about ")


@pytest.mark.parametrize("typed", ["answer => Yes.", "answer < 0.5 =>", "First.\nanswer < 1 => B."])
def test_a_slip_is_shown_at_its_field(typed):
    document = typed_into_a_copy(typed)

    assert preview_of(document, EditorForm(document), 0)["place"].field_id == "id_conclusion"
