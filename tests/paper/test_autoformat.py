from datetime import date, datetime, time, timedelta
from fractions import Fraction

import pytest

from bayesquiz.paper.autoformat import Cell, cell_of, undo_autoformat
from problems.notation.expressions import UnreadableError
from problems.questions import question_for
from problems.records.questions import record_problem

TODAY = date(2027, 3, 1)


def asking(kind, key):
    """Evidence that says nothing leaves the prior as it is."""
    chance = Fraction(key) / (1 + Fraction(key)) if kind == "odds" else Fraction(key)
    record = {
        "priors": {"a": str(chance), "b": str(1 - chance)},
        "observations": [{"a": "1/2", "b": "1/2"}],
        "question": {"kind": kind, "of": "a"},
    }
    return question_for(record_problem(record))


def read(value, key="5/7", kind="posterior"):
    """Text is from a CSV file, and anything else from a workbook."""
    cell = Cell(value) if isinstance(value, str) else cell_of(value)
    return undo_autoformat(cell, asking(kind, key), TODAY).spellings[0]


@pytest.mark.parametrize(
    "value",
    [
        date(2027, 3, 11), date(2026, 11, 3), datetime.fromisoformat("2027-11-03"), "11-Mar",
        "03-Nov", "Nov-03", "3. Nov", "11-Mar-27", "March 11, 2027", "3/11/2027", "11/03/27",
        "03.11.2027", "2027-03-11", "2027/11/03", "3/11",
    ],
)  # fmt: skip
def test_a_date_is_the_one_probability_that_it_can_have_been(value):
    assert read(value) == "3/11"


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        (date(1947, 3, 1), "3/47"),
        (date(2019, 9, 1), "9/19"),
        (date(2027, 3, 1), "1/3"),
        (date(2027, 1, 3), "1/3"),
        (date(2027, 1, 25), "1/25"),
        (date(2500, 3, 1), "3/2500"),
        ("Mar-47", "3/47"),
        ("01/03/1947", "3/47"),
        ("1/2/3", "1/2/3"),
        ("3/4/12", "3/4/12"),
        (0.1 + 0.2 - 0.03, "0.27"),
        (1.5e-07, "0.00000015"),
    ],
)
def test_other_conversions_are_undone_and_calculations_left_alone(value, typed):
    assert read(value) == typed


@pytest.mark.parametrize(
    ("value", "key"), [(date(2027, 3, 1), "1/9"), (date(1997, 9, 1), "9/1997")]
)
def test_a_less_likely_reading_that_would_be_right_is_asked_about(value, key):
    with pytest.raises(UnreadableError, match="made this the date"):
        read(value, key)


@pytest.mark.parametrize("key", ["3/11", "11/3", "5"])
@pytest.mark.parametrize("value", [date(2027, 3, 11), "03-Nov"])
def test_odds_are_never_turned_either_way_round(value, key):
    with pytest.raises(UnreadableError, match="from 3/11 or 11/3"):
        read(value, key, "odds")


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        (time(3, 8), "3:8"),
        (timedelta(hours=27, minutes=8), "27:8"),
        (datetime.fromisoformat("1900-01-01T03:08"), "27:8"),
        ("3:08:00 PM", "15:8"),
        ("12:05:00 AM", "0:5"),
        ("3:80", "3:80"),
        (date(1947, 3, 1), "3/47"),
    ],
)
def test_odds_that_became_a_time_come_back(value, typed):
    assert read(value, "5", "odds") == typed


@pytest.mark.parametrize("value", [(3 * 60 + 80) / 1440, 46457.0])
def test_odds_that_became_a_count_of_days_are_asked_about(value):
    with pytest.raises(UnreadableError, match="makes of a date or time"):
        read(value, "3/80", "odds")


@pytest.mark.parametrize(
    ("value", "key", "taken"),
    [
        (0.4, "0.403", "0.40"),
        ("0,4", "0.403", "0,40"),
        (0.02, "0.0196", "0.020"),
        (0.4, "0.43", "0.4"),  # close, where 0.40 would be wrong
        ("2.70%", "0.0273", "2.7%"),
        ("2%", "0.0196", "2%"),
    ],
)
def test_a_number_has_the_benefit_of_its_trailing_zeros(value, key, taken):
    assert read(value, key) == taken


def test_a_long_duration_in_an_ods_file_is_odds():
    assert undo_autoformat(cell_of("PT119H13M00S"), asking("odds", "5"), TODAY).spellings == [
        "119:13"
    ]


def test_a_text_cell_has_lost_no_zeros():
    assert undo_autoformat(cell_of("0.4"), asking("posterior", "0.403"), TODAY).spellings == ["0.4"]
