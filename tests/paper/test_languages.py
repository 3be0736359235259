"""Sheets in one language, and a teacher whose browser is in another."""

import io
from datetime import date

import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from bayesquiz.cli import main
from bayesquiz.paper.autoformat import Cell, undo_autoformat
from bayesquiz.paper.places import VERSION, Place
from bayesquiz.paper.regrading import find_printed
from bayesquiz.paper.tables import read_tables
from problems import bank
from problems.languages import ENGLISH, languages, speaking
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import scenario_from
from tests.exports.examples import own
from tests.paper.room import Room, pages_of, workbook
from tests.paper.test_parts import TEXT, Parts


def browse_in(school, language):
    school.teacher.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language


@pytest.fixture
def german(school):
    """Its one problem asks for odds, which may be over 1."""
    odds = next(each.id for each in bank.scenarios().values() if each.kind == "odds")
    browse_in(school, "de")
    room = Room(school, "homework", [odds])
    browse_in(school, "en")
    return room


@pytest.mark.parametrize("language", [each for each in languages() if each != ENGLISH])
def test_a_pdf_has_its_language_and_sets_its_notation(tmp_path, language):
    options = ["--seed", "1", "--language", language, "--output", str(tmp_path / "a.pdf")]
    assert main(["export", "pdf", "screening", "insure-or-not", *options]) == 0

    for name in ("a.pdf", "a-key.pdf", "a-solutions.pdf"):
        text = " ".join(pages_of((tmp_path / name).read_bytes()))
        assert PdfReader(tmp_path / name).root_object["/Lang"].startswith(language)
        assert [each for each in ("P_", "\u0305", "0.0", "nswer", " the ") if each in text] == []
    assert "0,03" in text


def test_a_printing_keeps_its_language(german, school):
    downloaded = german.pdf("key")
    browse_in(school, "de")

    assert german.pdf("key") == downloaded
    assert PdfReader(io.BytesIO(downloaded)).root_object["/Lang"].startswith("de")
    browse_in(school, "en")
    assert "Language: Deutsch." in school.teacher.reads(german.url)


def test_an_answer_is_read_in_the_sheets_language(german, school):
    german.type(school.ana, "1,275")
    german.upload(workbook([["Name", "Q1"], ["Ben Birch", 1.275]]))

    for person in (school.ana, school.ben):
        assert german.entered(person)[1:] == ["1,275"]
        [attempt] = german.attempts(person)
        assert attempt.submissions.get().verdict != "unreadable"


def test_a_teachers_scenario_keeps_its_language_in_another_printing(school):
    room = Parts(school, f'language = "fr"\n{TEXT}')
    room.fill(school.ana, a="0.5")
    sheet = " ".join(pages_of(room.pdf(version=room.version(school.ana).code)))

    assert (room.entered(school.ana)[1], school.score(school.ana)) == ("0,5", "0.5")
    assert ("Réponse 1b" in sheet, "Answer 2" in sheet) == (True, True)


@pytest.mark.parametrize("language", languages())
def test_a_template_is_read_back_by_someone_with_another_language(room, school, language):
    browse_in(school, language)
    data = room.teacher.get(f"{room.url}template/").content
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    lines, ignored = read_tables(data, [Place(1), Place(2)])

    assert ignored == []
    assert list(lines[0].columns) == ["name", "student_id", "login", VERSION, Place(1), Place(2)]
    assert ("Username" in rows[0]) == (language == ENGLISH)


@pytest.mark.parametrize(
    "headings",
    [
        "Name;Aufgabe 1;Antwort 2b",
        "Élève;Réponse 1;Exercice 2 b)",
        "Alumno;Pregunta 1;Ejercicio 2b",
    ],
)
def test_a_teachers_own_headings_are_read(headings):
    [line], _ignored = read_tables(f"{headings}\nAna;0,5;0,25".encode(), [Place(1), Place(2, "b")])

    assert [line.cell(place).text for place in (Place(1), Place(2, "b"))] == ["0,5", "0,25"]


@pytest.mark.parametrize("text", ["11. Mrz", "11-mars", "11-mar", "03. Nov", "3-noviembre"])
def test_a_date_in_any_language_is_a_fraction_again(text):
    assert undo_autoformat(Cell(text), own(), date(2027, 1, 2)).spellings == ["3/11"]


def test_a_printed_draw_is_found_again_only_in_its_own_language():
    with speaking("de"):
        german = bank.scenarios()["screening"]
        printed = question_for(generate(german, 5))
    # It rejects the printed draw, so the figures have to be searched for.
    corrected = scenario_from(
        bank.document("screening", "de") | {"require": ["0 > 1"]},
        id="screening",
        family="diagnostic-test",
    )

    assert find_printed(german, 5, printed).key == printed.key
    assert find_printed(corrected, 5, printed).key == printed.key
    assert find_printed(bank.scenarios()["screening"], 5, printed) is None
