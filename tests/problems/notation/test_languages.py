"""Numbers and notation in each language. What is expected comes from its schools' usage."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems.languages import languages, speaking
from problems.notation import conventions, formatting, inline, keys
from problems.notation.expressions import Name, UnreadableError, as_plain_text, as_text, number
from problems.notation.parse import AnswerFormat, is_calculation, read_answer, read_yes_no
from problems.notation.statements import read_term, show, spell
from problems.numerals import Sentence

PROBABILITY, ODDS = AnswerFormat.PROBABILITY, AnswerFormat.ODDS
COUNT, AMOUNT = AnswerFormat.COUNT, AnswerFormat.AMOUNT
WITH_A_DECIMAL_COMMA = ("de", "fr", "es")


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", "12,345.6 ¦ 1,000 ¦ 27.5% ¦ 1 in 4 ¦ three ¦ 20,000"),
        ("de", "12~345,6 ¦ 1000 ¦ 27,5~% ¦ 1 von 4 ¦ drei ¦ 20~000"),
        ("fr", "12~345,6 ¦ 1~000 ¦ 27,5~% ¦ 1 sur 4 ¦ trois ¦ 20~000"),
        ("es", "12~345,6 ¦ 1000 ¦ 27,5~% ¦ 1 de cada 4 ¦ tres ¦ 20~000"),
    ],
)
def test_numbers_are_written_as_the_language_writes_them(language, written):
    with speaking(language):
        figures = [
            formatting.plain(Fraction("12345.6")),
            formatting.whole(1000),
            formatting.percent(Fraction("0.275")),
            formatting.one_in(Fraction(1, 4)),
            formatting.in_words(3),
            Sentence("{count:,}").format(count=20000),
        ]

    assert " ¦ ".join(figures) == written.replace("~", "\u202f")


@pytest.mark.parametrize(
    ("language", "plain", "shown"),
    [
        ("en", "P(B | not A)", "P(B | not A)"),
        ("de", "P(B | not A)", "P_A̅(B)"),
        ("fr", "P(C | A and B)", "P_{A et B}(C)"),
        ("es", "P(not B | A)", "P(B̅ | A)"),
        ("de", "choose(5, 2) * 0.5", "(5 über 2) · 0,5"),
        ("fr", "choose(5, 2)", "(2 parmi 5)"),
        ("es", "P(X in {0.5, 2})", "P(X ∈ {0,5; 2})"),
        ("de", "P(not (not A or B))", "P(nicht (A̅ oder B))"),
    ],
)
def test_terms_are_shown_in_the_languages_notation_and_spelt_plainly(language, plain, shown):
    with speaking(language):
        assert show(read_term(plain)) == shown
        assert spell(read_term(plain)) == plain


def test_what_is_stored_does_not_depend_on_the_language():
    with speaking("de"):
        figure = number(Fraction("1234.5"))

        assert (as_plain_text(figure), as_text(figure)) == ("1,234.5", "1234,5")
        assert as_text(Name("P(E|not H)")) == "P_H̅(E)"
        assert inline.plain(r"\(P_A(B) = 0.25\)") == "P_A(B) = 0,25"


def test_subscripts_and_bars_can_be_set_or_read_aloud():
    assert conventions.runs("So P_{A̅ ∩ B}(C̅) is") == [
        ("So P", False, False),
        ("A", True, True),
        (" ∩ B", True, False),
        ("(", False, False),
        ("C", False, True),
        (") is", False, False),
    ]
    with speaking("fr"):
        assert conventions.spoken("P_H̅(E) = 0,5") == "P(E sachant non H) = 0,5"


@pytest.mark.parametrize("language", languages())
@settings(derandomize=True, max_examples=60, deadline=None)
@given(digits=st.integers(1, 999_999), places=st.integers(0, 6))
def test_whatever_is_shown_can_be_typed_back(language, digits, places):
    value, rate = Fraction(digits, 10**places), Fraction(digits, 10**6)
    with speaking(language):
        assert read_answer(formatting.whole(digits), COUNT).value == digits
        assert read_answer(formatting.percent(rate), PROBABILITY).value == rate
        for key, form in ((value, AMOUNT), (value, ODDS), (rate, PROBABILITY)):
            assert read_answer(str(keys.ending_in(key, form)), form).value == key
        if language != "en":
            assert read_answer(formatting.plain(value), AMOUNT).value == value
            assert read_answer(formatting.one_in(rate), PROBABILITY).value == rate


QUARTERS = {
    "de": """1 von 4 ¦ eins von vier ¦ ein Viertel ¦ 25 Prozent ¦ etwa 0,25 ¦ 1 : 4 ¦ 0,5 mal 0,5
        0,1 : (0,1 + 0,3) ¦ 1:8 + 1:8 ¦ 50 % von 0,5 ¦ 250 von 1.000 ¦ 2500 von 10 000 ¦ 2,5 von 10
        Die Wahrscheinlichkeit beträgt 0,25. ¦ Antwort: 25 % ¦ P_A(B) = 1/4, also 25 %
        (4 über 1) · 0,5^4 ¦ 1 geteilt durch 4 ¦ 25 % der Personen ¦ 3 Schüler von 12""",
    "fr": """1 sur 4 ¦ une chance sur quatre ¦ un quart ¦ 25 pour cent ¦ vingt-cinq pour cent
        environ 0,25 ¦ 1/4 soit 25 % ¦ La probabilité est de 0,25 ¦ 0,5 fois 0,5 ¦ 250 sur 1 000
        (1 parmi 4) × 0,5^4 ¦ 25 % des élèves ¦ 25 % de chances ¦ 1 divisé par 4 ¦ P(A) : 0,25""",
    "es": """1 de cada 4 ¦ uno de cada cuatro ¦ un cuarto ¦ 25 por ciento ¦ 1 entre 4 ¦ 0,5 por 0,5
        La probabilidad es de 0,25 ¦ 1/4, es decir, 25 % ¦ C(4; 1) · 0,5^4 ¦ 250 de cada 1.000
        aproximadamente 0,25 ¦ P(A o B) = 0,25 ¦ 1 de 4 ¦ 1/4 o 25 %""",
}
IN_ANY_LANGUAGE = "0,25 ¦ 0.25 ¦ ,25 ¦ 25 % ¦ 1/4 ¦ 1 in 4 ¦ 0,5 · 0,5 ¦ C(4,1)/16 ¦ 2·12,5 %"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (language, text.strip())
        for language, texts in QUARTERS.items()
        for text in f"{texts} ¦ {IN_ANY_LANGUAGE}".replace("\n", "¦").split("¦")
    ],
)
def test_an_answer_is_read_with_the_languages_words(language, text):
    with speaking(language):
        assert read_answer(text, PROBABILITY).value == Fraction(1, 4)


@pytest.mark.parametrize("language", WITH_A_DECIMAL_COMMA)
@pytest.mark.parametrize(
    ("text", "form", "value"),
    [
        ("1,275", AMOUNT, "1.275"),
        ("1,275", ODDS, "1.275"),
        ("1.275", COUNT, "1275"),
        ("1.000", COUNT, "1000"),
        ("1.275 €", AMOUNT, "1275"),
        ("1.275,50", AMOUNT, "1275.5"),
        ("1.275.000", AMOUNT, "1275000"),
        ("1.275 %", PROBABILITY, "0.01275"),
        ("1.27", AMOUNT, "1.27"),
        ("-0,53 €", AMOUNT, "-0.53"),
        ("25€60", AMOUNT, "25.6"),
        ("25€ 05", AMOUNT, "25.05"),
        ("1 250€60", AMOUNT, "1250.6"),
        ("3:2", ODDS, "1.5"),
        ("1.275", AMOUNT, None),
        ("1.275", ODDS, None),
        ("1/1.275", PROBABILITY, None),
        ("1,275", COUNT, None),
    ],
)
def test_a_number_with_two_readings_follows_the_language_or_is_queried(language, text, form, value):
    with speaking(language):
        if value:
            assert read_answer(text, form).value == Fraction(value)
        else:
            with pytest.raises(UnreadableError) as queried:
                read_answer(text, form)
            assert queried.value.message.arguments == {"first": "1,275", "second": "1275"}


@pytest.mark.parametrize(
    ("language", "text", "form"),
    [
        ("de", "3 € Verlust", AMOUNT),
        ("de", "nicht 0,25", PROBABILITY),
        ("de", "0,25 oder 0,75", PROBABILITY),
        ("de", "30 weniger", COUNT),
        ("fr", "soixante-douze", COUNT),
        ("fr", "moins de 0,25", PROBABILITY),
        ("fr", "3 milliards", AMOUNT),
        ("es", "0,25 o 0,75", PROBABILITY),
        ("es", "5 euros de pérdida", AMOUNT),
    ],
)
def test_words_that_change_a_figure_are_not_passed_over(language, text, form):
    with speaking(language), pytest.raises(UnreadableError):
        read_answer(text, form)


@pytest.mark.parametrize(
    ("language", "yes", "no"),
    [
        ("de", "Ja, weil 0,2 = 0,2", "nein"),
        ("fr", "OUI", "Non car 0,2 ≠ 0,21"),
        ("es", "Sí, porque no cambia", "no"),
        ("es", "si", "No porque 0,2 ≠ 0,21"),
        ("de", "yes", "no"),
    ],
)
def test_yes_and_no(language, yes, no):
    with speaking(language):
        assert (read_yes_no(yes), read_yes_no(no)) == (True, False)


def test_a_calculation_is_recognised_in_the_languages_signs():
    with speaking("de"):
        assert is_calculation("0,1 : (0,1 + 0,3)", PROBABILITY)
        assert not is_calculation("1 von 4", PROBABILITY)


def test_a_sum_above_one_is_told_that_no_probability_is():
    with pytest.raises(UnreadableError, match="no probability can be"):
        read_answer("1.15", PROBABILITY)


@pytest.mark.parametrize("language", WITH_A_DECIMAL_COMMA)
def test_an_apostrophe_marks_decimals_or_thousands_and_is_queried_if_it_could_be_either(language):
    with speaking(language):
        for typed in ("0'125", "0’125", "12´5 %", "0'5 · 0'25", "125/1'000"):
            assert read_answer(typed, PROBABILITY).value == Fraction(1, 8)
        assert read_answer("1'250'000", COUNT).value == 1_250_000
        assert read_answer("1'275", COUNT).value == 1275
        assert read_answer("1'275.50", AMOUNT).value == Fraction("1275.5")
        with pytest.raises(UnreadableError):
            read_answer("1'275", AMOUNT)
