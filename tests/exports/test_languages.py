"""A translated export marks as the English one does."""

from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest

from bayesquiz.cli import main
from bayesquiz.exports import markup
from problems import bank
from problems.languages import ENGLISH, languages
from tests.exports.platforms import read_moodle

OTHERS = [each for each in languages() if each != ENGLISH]
ONE_OF_EACH_KIND = list(
    {s.kind: s.id for s in bank.scenarios().values() if s.kind != "parts"}.values()
)


def exported(folder, platform, language, *scenarios):
    options = ["--seed", "1", "--language", language, "--output", str(folder / "out")]
    assert main(["export", platform, *scenarios, *options]) == 0
    return (folder / "out").read_bytes()


@pytest.mark.parametrize("language", OTHERS)
def test_moodle_gets_the_same_numbers_with_other_words(tmp_path, language):
    english, told = (
        read_moodle(exported(tmp_path, "moodle", each, *ONE_OF_EACH_KIND))
        for each in (ENGLISH, language)
    )
    for before, after in zip(english, told, strict=True):
        assert [each[:3] for each in after.answers] == [each[:3] for each in before.answers]
        assert after.units == before.units
        assert not {each[-1] for each in after.answers} & {each[-1] for each in before.answers}
        assert after.solution != before.solution


@pytest.mark.parametrize("language", OTHERS)
def test_canvas_gets_the_same_numbers(tmp_path, language):
    def compared(language):
        with ZipFile(BytesIO(exported(tmp_path, "qti", language, *ONE_OF_EACH_KIND))) as package:
            quiz = fromstring(package.read(package.namelist()[-1]))
        return [test.text for test in quiz.iterfind(".//*[@respident]")]

    assert compared(language) == compared(ENGLISH) != []


def test_a_teacher_is_told_what_a_decimal_comma_needs(tmp_path, capsys):
    for language, is_told in (("en", False), ("fr", True)):
        exported(tmp_path, "moodle", language, "screening")
        assert ("reads a decimal comma only if" in capsys.readouterr().out) == is_told


def test_subscripts_and_bars_are_set_and_their_words_stay_text():
    assert markup.text("P_{A ∩ <b>}(B\u0305)") == (
        'P<sub>A ∩ &lt;b&gt;</sub>(<span style="text-decoration:overline;">B</span>)'
    )
