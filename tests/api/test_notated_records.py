"""Records with `given` and `ask`, through the library, the commands and the API."""

from fractions import Fraction

import pytest

import problems
from bayesquiz.accounts import limits
from bayesquiz.api import schemas
from tests.support import cases, record

EXERCISES = cases("exercises")
KEYED = [case for case in EXERCISES if "key" in case]
REFUSED = [case for case in EXERCISES if "key" not in case]
SCREENING = {
    "given": ["P(ill) = 1%", "P(positive | ill) = 90%", "P(positive | not ill) = 9%"],
    "ask": "P(ill | positive)",
}


def is_key(found, key):
    if "." in key:  # irrational, and written to 12 digits
        return abs(Fraction(found) - Fraction(key)) < Fraction(key) / 10**11
    return str(found) == key


def wrong_answer(key):
    return {"yes": "no", "no": "yes", "0": "1/2"}.get(key) or str(Fraction(key) * 3 / 7)


def test_the_library_solves_and_grades_every_exercise():
    for case in KEYED:
        assert is_key(problems.solve(case), case["key"]), case["id"]
        assert problems.grade(case, case["key"]).verdict == "correct", case["id"]
        assert problems.grade(case, wrong_answer(case["key"])).verdict == "incorrect", case["id"]


def test_one_batch_solves_and_grades_every_exercise(send):
    solved = send("solve", KEYED)
    graded = send("grade", [case | {"answer": case["key"]} for case in KEYED])

    for case, result, grade in zip(KEYED, solved, graded, strict=True):
        assert is_key(result["key"], case["key"]), case["id"]
        assert (grade["id"], grade["verdict"]) == (case["id"], "correct")


CAUSES = [
    ("9.81%", "“P(positive) = 10%”"),
    ("sum to 1.1", "“P(c) = 0.3”"),
    ("negative", "“N(girl and bus) = 5”"),
    ("from 0 to 0.3", "“P(b) = 0.7”"),
    ("do not determine", "“P(b) = 0.4”"),
    ("probability 0", "first + second = 13"),
    ("No given mentions", "“postive”"),
    ("box = c", "“ball | box = b ~"),
]


def test_a_refusal_names_its_cause_and_the_lines_at_fault(send):
    results = send("solve", REFUSED)

    assert results == send("grade", [case | {"answer": "1/2"} for case in REFUSED])
    for case, result, (cause, line) in zip(REFUSED, results, CAUSES, strict=True):
        with pytest.raises(problems.ImpossibleError) as caught:
            problems.solve(case)
        assert cause in str(caught.value)
        assert line in str(caught.value)
        assert result["error"].endswith(str(caught.value))


def test_the_library_gives_the_positions_of_the_lines_at_fault():
    with pytest.raises(problems.ImpossibleError) as caught:
        problems.solve({"given": ["P(A) = 0.3", "P(B) = 0.5", "P(not A) = 0.6"], "ask": "P(B)"})

    assert caught.value.lines == (0, 2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"given": "P(ill) = 1%"}, "“given” must be a list"),
        ({"given": [1]}, "“given” must be a list"),
        ({"ask": None}, "“ask” must be text"),
        ({"ask": "P(ill |)"}, "“ask” cannot be read. Something is missing after “P(ill |”"),
        ({"given": ["P(ill) = 1%", "P(positive | ill = 90%"]}, "“P(positive | ill = 90%”"),
        ({"given": ["P(ill) = 1%"] * 501}, "at most 500 givens"),
        ({"given": ["ill ~ binomial(1e9, 0.5)"], "ask": "P(ill = 1)"}, "trials"),
        ({"answer": True}, "must be text or a number"),
    ],
)
def test_a_malformed_record_is_a_record_error(api, change, cause):
    malformed = SCREENING | {"answer": "0.5"} | change
    with pytest.raises(problems.RecordError) as caught:
        problems.grade(malformed)
    response = api.post("grade", malformed)

    assert cause in str(caught.value)
    assert (response.status_code, response.json()) == (422, {"error": str(caught.value)})


@pytest.mark.parametrize(("answer", "method"), [("90%", "inverse"), ("0.009", "joint")])
def test_a_mistake_is_named_as_it_is_for_priors_and_observations(answer, method):
    assert method in problems.grade(record("0.01 0.99", "0.9 0.09"), answer).methods
    assert method in problems.grade(SCREENING, answer).methods


def test_yes_or_no_may_be_a_json_boolean(api):
    asked = SCREENING | {"ask": "independent(ill, positive)"}
    results = api.post("grade/batch", [asked | {"answer": a} for a in (False, True, 0.5)]).json()

    assert [result["verdict"] for result in results] == ["correct", "incorrect", "unreadable"]


def test_each_keyed_part_of_a_generated_exercise_is_a_record(api):
    scenario = next(listing.id for listing in problems.scenarios() if listing.kind == "parts")
    exercise = api.get(f"generate/{scenario}", seed=1, worked="true").json()
    keyed = [part for part in exercise["parts"] if "key" in part]
    solved = api.post("solve/batch", keyed).json()

    assert keyed
    assert [result["key"] for result in solved] == [part["key"] for part in keyed]
    assert all(part["steps"] and part["solution"] for part in keyed)
    assert schemas.Exercise.model_validate(exercise).model_dump(exclude_unset=True) == exercise
    assert "Send each part" in api.post("solve", exercise).json()["error"]


def test_a_defined_name_is_answered_as_its_definition_is():
    given = [*SCREENING["given"], "ppv := P(ill | positive)", "likely := ppv > 1/2"]

    assert problems.solve({"given": given, "ask": "likely"}) == "no"
    assert problems.grade({"given": given, "ask": "ppv"}, "9.2").verdict == "unreadable"


def test_a_spare_field_called_given_leaves_a_record_of_priors_as_it_was():
    assert problems.solve(record("1/2 1/2", "1/4 2/3") | {"given": ["priors"]}) == Fraction(3, 11)


def test_a_heavy_record_fills_a_batch_and_counts_as_many_requests(api, monkeypatch):
    given = ["p ~ pick(0..100)", "heads ~ binomial(200, p / 100)"]
    heavy = {"given": given, "ask": "E(p | heads > 150)"}
    monkeypatch.setattr(limits.API, "most", 60)
    first, second = api.post("solve/batch", [heavy, SCREENING]).json()

    assert ("key" in first, "Send it again" in second["error"]) == (True, True)
    assert api.post("solve", heavy).status_code == 429
