import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import problems
from problems import bank
from tests.support import key_by_enumeration, record

BOXES = record("1/2 1/2", "1/4 2/3")
SCREENING = Path(bank.__file__).parent / "diagnostic-test" / "screening.toml"


def test_figures_may_be_any_kind_of_number():
    given = BOXES | {
        "priors": {"a": 0.1, "b": Decimal("0.9")},
        "observations": ({"a": 1, "b": Fraction(1, 3)},),
    }

    # Of 10 cases, 1 and 3 show the evidence.
    assert problems.solve(given) == Fraction(1, 4)
    assert problems.grade(given, Fraction(1, 4)).verdict == "correct"
    assert problems.grade(given | {"answer": "1/4"}, 0).verdict == "incorrect"


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ([BOXES], problems.RecordError, "one JSON object"),
        (BOXES | {"priors": {1: "1/2", 2: "1/2"}}, problems.RecordError, "with text"),
        (record("1/2 1/2", "0 0"), problems.ImpossibleError, "impossible"),
        (BOXES, problems.RecordError, "no “answer”"),
    ],
)
def test_a_bad_record_raises_with_the_cause(given, error, cause):
    with pytest.raises(error, match=cause):
        problems.grade(given)


def test_a_file_gives_the_same_problem_as_the_bank():
    variant = problems.generate("Screening", seed=5)

    assert problems.generate(SCREENING, 5).record == variant.record
    assert problems.generate(str(SCREENING), 5).record == variant.record
    assert variant.key == key_by_enumeration(variant.record)
    with pytest.raises(problems.ScenarioError, match="Did you mean screening"):
        problems.generate("screenin")


def test_every_single_problem_has_steps_that_reach_its_key_and_a_solution():
    for listing in problems.scenarios():
        if listing.kind == "parts":
            continue
        variant = problems.generate(listing.id, seed=2)
        last = next(step for step in variant.steps if step.id == "answer")

        assert variant.grade(last.key).verdict == "correct"
        assert problems.solve(variant.record) == variant.key
        assert last.choices or last.working in variant.solution


def test_solving_and_grading_load_nothing_slow():
    program = (
        f"import sys, problems; problems.grade({BOXES}, '0.2'); "
        "print({'django', 'pydantic', 'problems.bank', 'tqdm', 'problems.notation.textbook'}"
        " & set(sys.modules)); "
        "[getattr(problems, name) for name in problems.__all__]; print('django' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\nFalse\n"
