"""Solutions on paper have the pictures that the solution page has."""

import io
from fractions import Fraction

import pytest
from pypdf import PdfReader

from bayesquiz.paper import pdf
from problems.languages import speaking
from tests.paper.room import pages_of
from tests.paper.test_export import problem, squeezed


def printed(first, document=pdf.Document.SOLUTIONS):
    sheet = pdf.Worksheet("ABCDE", [list(map(pdf.Part, first.parts))])
    return pdf.build(document, [sheet], pdf.Style("Quiz", language=first.problem.language))


def text_of(content):
    return squeezed(" ".join(pages_of(content)))


def test_a_bayes_solution_has_a_tree_with_the_counts_of_its_table():
    question = problem("screening")
    [table] = [section.table for section in question.solution() if section.table]

    boxes = [table.cases, table.totals.total]
    for row in table.rows:
        boxes += [row.label, row.total, table.evidence, row.with_evidence]
        boxes += [table.no_evidence, row.without_evidence]
    assert squeezed("".join(boxes)) in text_of(printed(question))


@pytest.mark.parametrize(("language", "mark"), [("en", "."), ("de", ",")])
def test_a_venn_diagram_has_the_probability_of_each_region(language, mark):
    with speaking(language):
        question = problem("two-alarms")
    both, some = (Fraction(part.key) for part in question.parts)
    text = text_of(printed(question)).replace(mark, ".")

    first, second = (
        question.model.probability(question.model.cases_of(name)[0]) for name in ("first", "second")
    )
    regions = (both, first - both, second - both, 1 - some)
    assert text.count("".join(f"{float(region):g}" for region in regions)) == 2


@pytest.mark.parametrize(
    ("scenario", "caption"),
    [
        ("two-alarms", "Striped, what is asked"),
        ("three-dumplings", "Heavy borders mark the paths"),
        ("first-die-and-total", "The dot is filled where"),
    ],
)
def test_pictures_give_keys_away_so_only_solutions_have_them(scenario, caption):
    has = [squeezed(caption) in text_of(printed(problem(scenario), each)) for each in pdf.Document]
    assert dict(zip(pdf.Document, has, strict=True)) == {
        "worksheets": False,
        "key": False,
        "solutions": True,
    }


def test_batches_that_are_typeset_side_by_side_stay_in_order(monkeypatch):
    monkeypatch.setitem(pdf._QUESTIONS_A_BATCH, pdf.Document.WORKSHEETS, 1)
    parts = [pdf.Part(problem("screening"))]
    sheets = [pdf.Worksheet(f"CODE{letter}", [parts]) for letter in "ABCDEFGH"]

    pages = PdfReader(
        io.BytesIO(pdf.build(pdf.Document.WORKSHEETS, sheets, pdf.Style("Quiz")))
    ).pages

    for sheet, page in zip(sheets, pages, strict=True):
        assert sheet.code in squeezed(page.extract_text())
