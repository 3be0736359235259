import re
from xml.etree.ElementTree import fromstring

import pytest

from bayesquiz.exports import markup
from problems import bank
from problems.questions import question_for
from problems.scenario.generation import generate
from tests.exports.examples import exported, own, written
from tests.exports.platforms import READERS, seen

AWKWARD = (
    r"<b>R&D</b> &amp; ]]> $$5$$ \(x \[y\] [tex]z[/tex] @@PLUGINFILE@@ ______ (y) "
    "https://example.org/a.mp4 {mlang en} 日本語"
)


def from_bank(name):
    return question_for(generate(bank.scenarios()[name], 0))


@pytest.mark.parametrize("details", [{}, {"kind": "most-likely", "prior": "0.5"}])
def test_a_teachers_text_is_shown_as_it_was_typed(platform, details):
    [lms_question] = exported(platform, own(words=AWKWARD, **details))

    assert lms_question.text.count(AWKWARD) == 5  # the story, three cells and the question
    assert AWKWARD in lms_question.solution
    assert not details or lms_question.options[0][0] == AWKWARD


@pytest.mark.parametrize("details", [{}, {"kind": "most-likely", "prior": "0.5"}])
def test_no_moodle_filter_finds_anything_to_act_on(details):
    quiz = fromstring(written("moodle", [own(words=AWKWARD, **details)]))
    shown = [node.text for node in quiz.iterfind(".//*[@format='html']/text")]

    assert any("(y)" in html for html in shown)
    for html in shown:
        assert not re.search(r"\$\$|\\[(\[]|\[tex|@@|__|://|\{m", html)
        assert "(y)" not in re.sub('<span class="nolink">[^<]*</span>', "", html)


def test_characters_that_xml_cannot_hold_become_spaces(platform):
    [lms_question] = READERS[platform](written(platform, [own()], "one\x01two"))

    assert lms_question.group[-2] == "one two"


def test_titles_keep_their_slashes_and_brackets(platform):
    [lms_question] = READERS[platform](written(platform, [own(words="/p < 5%/")], '"A/B" & <C>/'))

    assert lms_question.name == "/p < 5%/, variant 1"
    assert lms_question.group[-2] == '"A/B" & <C>/'
    assert lms_question.group[-1].endswith("/p < 5%/")


def test_a_story_table_keeps_its_cells_and_headings(platform):
    question = from_bank("table-with-gaps")
    [lms_question] = exported(platform, question)
    rows = fromstring(f"<p>{lms_question.html}</p>").findall(".//tr")

    assert [["".join(cell.itertext()) for cell in row] for row in rows] == question.problem.table
    assert {cell.get("scope") for cell in rows[0][1:]} == {"col"}
    assert {row[0].get("scope") for row in rows[1:]} == {"row"}


def test_the_lines_of_a_faulty_solution_are_numbered(platform):
    [lms_question] = exported(platform, from_bank("dice-homework"))
    lines = re.findall("<li>(.*?)</li>", re.search("<ol>.*</ol>", lms_question.html)[0])

    assert len(lines) == 4
    assert seen(lines[0]).startswith("Adding the two ways, P(E) = ")


def test_the_solution_counts_the_cases(platform):
    [lms_question] = exported(platform, own())

    assert "Ill 316 84 400 Well 480 9,120 9,600 All 796 9,204 10,000" in lms_question.solution
    assert lms_question.solution.endswith("= 79/199 ≈ 39.7%")


@pytest.mark.parametrize(
    ("platform", "details", "asked"),
    [
        ("moodle", {}, "Give a decimal such as 0.123, not a fraction or a percentage."),
        ("qti", {}, "Give a percentage without the % sign"),
        ("qti", {"prior": "0.000001"}, "the probability multiplied by 1,000,000, as a decimal"),
        ("moodle", {"kind": "odds"}, "Give the odds as one decimal number"),
        ("qti", {"kind": "odds"}, "Give the odds as one decimal number"),
    ],
)
def test_the_question_names_the_form_that_the_platform_takes(platform, details, asked):
    assert asked in exported(platform, own(**details))[0].text


def test_every_solution_in_the_bank_is_short_enough_to_edit_in_canvas():
    longest = max(len(markup.solution(from_bank(name))) for name in bank.scenarios())

    assert longest <= 5 * 1024
