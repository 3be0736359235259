"""Lines of working as students of each language type them."""

from fractions import Fraction

import pytest

from problems.exercise import bare_part
from problems.languages import speaking
from problems.notation.statements import read_term
from problems.questions import question_for
from problems.working.marking import mark
from problems.working.vocabulary import in_plain_notation, part_vocabulary
from problems.working.words import words

# By hand: P(A ∩ B) = 0.2, P(not A ∩ B) = 0.15, P(B) = 0.35, P(A ∪ B) = 0.55, P(A | B) = 4/7.
GIVEN = ("N(all) = 2000", "P(A) = 0.4", "P(B | A) = 0.5", "P(B | not A) = 0.25")


def marked(language, lines, answer="4/7", ask="P(A | B)"):
    with speaking(language):
        return mark(question_for(bare_part(GIVEN, ask, "number")), answer, lines)


RIGHT = {
    "de": """P_A(B) = 0,5 ¦ PA(B) = 50 % ¦ P_A̅(B) = 1 von 4 ¦ P_Ā(B̅) = 0,75 ¦ P_{nicht A}(B) = 0.25
        P_nicht A(B) = 0,25 ¦ P(A und B) = 0,4 · 0,5 = 0,2 ¦ P(A oder B) = 0,55 ¦ P(A): 0,4
        P_B(A) = P(A ∩ B) : P(B) = 0,2 : 0,35 ≈ 0,571 ¦ P(A ∩ B) : P(B) = 4/7 ¦ P(B) ist 0,35
        P(B gegeben A) = 0,5 ¦ N(A̅) = 2.000 · 0,6 = 1.200 ¦ N(A und B) = 50 % von 800 = 400
        P(B) = 0,4 mal 0,5 plus 0,6 mal 0,25 = 0,35 ¦ A und B sind nicht unabhängig
        P_B(A) = 0,2 : (0,2 + 0,15) = 0,57 ¦ P(A̅ ∩ B) = 15 Prozent ¦ P_(A und B)(A) = 1""",
    "fr": """P_A(B) = 0,5 ¦ P(B sachant A) = 1 sur 2 ¦ P(A et B) = 0,2 ¦ P(A ou B) = 0,55
        P(non A) = 0,6 ¦ P(A) : 0,4 ¦ N(non A) = 2 000 × 0,6 = 1 200 ¦ P(B) vaut 35 %
        A et B ne sont pas indépendants ¦ donc P_B(A) = 4/7 soit 0,571 ¦ p_A(B̅) = 0,5""",
    "es": """P(A y B) = 0,2 ¦ P(A o B) = 0,55 ¦ P(no A y B) = 0,15 ¦ P(B dado A) = 1 de cada 2
        P(B/A) = 0,5 ¦ P(B | Aᶜ) = 0,25 ¦ P(B | A̅) = 0,25 ¦ P(A Y NO B) = 0,2
        A y B no son independientes ¦ por tanto P(A | B) = 0,2 entre 0,35 = 0,571""",
}


@pytest.mark.parametrize(
    ("language", "line"),
    [
        (language, line.strip())
        for language, lines in RIGHT.items()
        for line in lines.replace("\n", "¦").split("¦")
    ],
)
def test_a_right_line_is_correct(language, line):
    assert marked(language, [line]).lines[0].verdict == "correct"


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("de", "P_B(A) = 0,5"),
        ("de", "N(A̅) = 1,200"),
        ("fr", "P(A ou B) = 0,2"),
        ("fr", "A et B sont indépendants"),
        ("es", "P(A y B) = 0,55"),
    ],
)
def test_a_wrong_line_is_not_excused_by_another_reading(language, line):
    assert marked(language, [line], answer="0,1").lines[0].verdict == "incorrect"


def test_an_answer_taken_from_the_last_line_keeps_its_decimal_comma():
    marking = marked("de", ["odds(B | A̅) = 1,275"], answer="", ask="odds(B | not A)")

    assert marking.grade.value == Fraction("1.275")


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("fr", "L’ALARME SONNE et pas defectueux", "alarm and not faulty"),
        ("fr", "Défectueux ou l'alarme sonne", "faulty or alarm"),
        ("fr", "D̅é̅f̅e̅c̅t̅u̅e̅u̅x̅", "not faulty"),
        ("es", "e y y", "e and y"),
        ("es", "no o o no e", "not o or not e"),
        ("es", "y e o", "y and o"),
    ],
)
def test_a_storys_labels_and_letters_are_told_from_connectives(language, typed, meant):
    labels = {"alarm": "L’alarme sonne", "faulty": "Défectueux"}
    variables = dict.fromkeys(["alarm", "faulty", "e", "y", "o"], (True, False))
    with speaking(language):
        read = part_vocabulary(labels, variables, words()).in_notation(typed)

    assert read_term(read) == read_term(meant)


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("de", "P(krank und nicht positiv) = 1 von 1.000", "P(krank and not positiv) = 1 in 1000"),
        ("de", "gain := 1,275 * win", "gain := 1.275 * win"),
        ("fr", "cote(A sachant B) = 3", "odds(A | B) = 3"),
        ("es", "P(x + y = 3 o A) = 0,5", "P(x + y = 3 or A) = 0,5"),
    ],
)
def test_the_calculator_takes_the_languages_words(language, typed, meant):
    with speaking(language):
        assert in_plain_notation(typed) == meant
