"""Problems with parts, as far as each platform can hold them."""

import json
import re
from fractions import Fraction
from html import unescape
from xml.etree.ElementTree import fromstring

import pytest

from bayesquiz.cli import main
from problems import bank
from tests.exports.platforms import READERS, MoodleQuestion, read_canvas, read_moodle, seen
from tests.reports import buses
from tests.school import words

_FIELD = re.compile(r"\{(\d+):(NM|MCV):(.*?)\}")
_ANSWER = re.compile(r"(=|%0%)(.+?)(?:(?<!&)#(.*))?")


def read_cloze(data):
    """Return the words of the only question, and its fields, each worth its weight."""
    [node] = fromstring(data).iterfind("question[@type='cloze']")
    html, fields = node.findtext("questiontext/text"), []
    for weight, kind, answers in _FIELD.findall(html):
        field = MoodleQuestion("", "", int(weight), "", "")
        for sign, text, feedback in (_ANSWER.fullmatch(a).groups("") for a in answers.split("~")):
            if kind == "NM":
                centre, tolerance = text.split(":")
                field.answers.append(
                    (centre, float(tolerance), sign == "=", seen(unescape(feedback)))
                )
            else:
                field.options.append((seen(unescape(text)), sign == "=", seen(unescape(feedback))))
        field.answers.append(("*", 0, False, ""))
        fields.append(field)
    return seen(_FIELD.sub("", html)), fields


@pytest.fixture
def export(tmp_path, capsys):
    def export(platform, scenario=buses.SOURCE):
        if str(scenario).startswith("title"):
            (tmp_path / "own.toml").write_text(scenario)
            scenario = tmp_path / "own.toml"
        output = tmp_path / "out"
        arguments = [
            platform,
            str(scenario),
            "--count",
            "1",
            "--seed",
            "1",
            "--output",
            str(output),
        ]
        status = main(["export", *arguments])
        return output.read_bytes() if status == 0 else None, "".join(capsys.readouterr())

    return export


def test_moodle_keeps_one_story_and_weighs_each_part_by_its_points(export):
    data, said = export("moodle")
    text, fields = read_cloze(data)
    story = text.partition("(a)")[0]
    bus, by_bus, otherwise = buses.rates(story)
    tree, (late, reverse, yes_no, *figures), table, choice = (
        fields[:5],
        fields[5:10],
        fields[10:-1],
        fields[-1],
    )

    assert text.count("Of the pupils") == 1
    assert "\\(" not in text
    keys = [by_bus, 1 - by_bus, 1 - bus, otherwise, 1 - otherwise]
    assert all(field.passes(str(float(key))) for field, key in zip(tree, keys, strict=True))
    assert late.passes(str(float(buses.late(story))))
    assert reverse.passes(f"{float(buses.bus_if_late(story)):.3}")
    right, feedback = reverse.match(str(float(by_bus)))
    assert not right
    assert feedback
    assert [words for words, right, _ in yes_no.options if right] == ["No"]
    assert table[0].passes(str(1000 * bus * by_bus))
    assert not table[-1].passes("999")
    weights = [
        sum(field.points for field in part) for part in (tree, [late], [yes_no, *figures], table)
    ]
    assert [Fraction(weight, choice.points) for weight in weights] == [1, 2, 1, 1]
    assert "Wrote 1 question" in said
    assert "“Buses and lateness (g)” is left out" in said


def test_canvas_repeats_the_story_for_each_part_that_it_can_mark(export):
    data, said = export("qti")
    late, *_others, essay = questions = read_canvas(data)

    assert [question.group[1][-2] for question in questions] == list("bcdfg")
    assert all("Of the pupils" in question.text for question in questions)
    assert late.points == 2
    assert late.passes(str(float(100 * buses.late(late.text.partition("(b)")[0]))))
    assert "shares of different groups" in essay.solution
    assert "Wrote 5 questions" in said
    assert all(f"({letter})” is left out" in said for letter in "ae")


def test_the_page_says_what_is_left_out_and_a_voided_part_is_not_exported(school):
    work = buses.assign(school)
    work.items.filter(part=0).update(void=True)
    address = f"/sets/{work.pk}/export/"

    page = words(school.teacher.get(address))
    assert "(e)” is left out: Canvas" in page
    assert "(g)” is left out: Moodle" in page
    assert "(a)" not in page
    text, _fields = read_cloze(
        school.teacher.post(address, {"format": "moodle", "count": 1}).content
    )
    assert "(b)" in text
    assert "Complete the tree" not in text


def test_a_file_with_nothing_in_it_is_not_written(export):
    only = 'title = "Why"\nlevel = 1\nstory = "A."\n'
    only += '[[parts]]\nkind = "explanation"\ntext = "Why?"\nguide = "So."'
    data, said = export("moodle", only)
    assert data is None
    assert "Moodle can hold none of this" in said


def test_a_teachers_words_cannot_break_a_field(export):
    awkward = "=a ~ b} #1 {1:NM:=2} <i> &amp; \\"
    text = buses.FILE.read_text().replace('"That runs the other way."', json.dumps(awkward))
    text = text.replace('"The share of late pupils who ride the bus"', json.dumps(awkward))
    _text, fields = read_cloze(export("moodle", text)[0])
    assert (awkward, False, awkward) in fields[-1].options


def test_a_loss_is_a_negative_number(export):
    bet = 'title = "Bet"\nlevel = 1\nstory = "Win 5 one time in 7, or lose 2.5."\n'
    bet += (
        'given = ["P(win) = 1/7"]\n[[parts]]\ntext = "Gain?"\nask = "5 * P(win) - 2.5 * P(not win)"'
    )
    for read, platform in ((read_moodle, "moodle"), (read_canvas, "qti")):
        [question] = read(export(platform, bet)[0])
        answers = ("-1.4286", "-1.43", "-1.4", "1.43", "-1.5")  # the key is -10/7
        assert list(map(question.passes, answers)) == [True, True, True, False, False]


def test_every_field_of_the_banks_problems_has_a_right_answer(export):
    for scenario in bank.scenarios().values():
        if sum(part.part_kind != "explanation" for part in scenario.outline) > 1:
            _text, fields = read_cloze(export("moodle", scenario.id)[0])
            assert all(any(answer[-2] for answer in f.options or f.answers) for f in fields)


def test_a_skill_whose_problems_start_with_a_tree_still_makes_a_pool(school, platform):
    work = school.assign("mastery", ["three-dumplings"])
    data = school.teacher.post(
        f"/sets/{work.pk}/export/", {"format": platform, "count": 12}
    ).content
    questions = READERS[platform](data)
    assert len(questions) == 12
    assert not any("Complete the" in question.text for question in questions)
