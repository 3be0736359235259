"""The kinds of question that ask for something other than the model's key."""

from fractions import Fraction

import pytest

from problems import bank
from problems.model.shorthand import RecordError, model_record
from problems.notation.expressions import evaluate, names
from problems.questions import question_for
from problems.records.questions import problem_record, record_problem
from tests.support import draws, first_from_bank, key_by_enumeration, pinned, record


def of_kind(kind, count=40):
    scenarios = [s for s in bank.scenarios().values() if s.kind == kind]
    return [question for each in scenarios for question in first_from_bank(each.id, count)]


def from_record(*rows, **question):
    return question_for(record_problem(record(*rows, **question)))


def test_the_most_likely_has_the_largest_posterior_and_no_shortcut_finds_it():
    for question in of_kind("most-likely"):
        given = model_record(question.model)
        posteriors = {
            name: key_by_enumeration(given | {"question": {"kind": "posterior", "of": name}})
            for name in given["priors"]
        }
        assert question.key == max(posteriors, key=posteriors.get)
        for row, method in (
            (given["priors"], "prior-only"),
            (given["observations"][0], "ignored-prior"),
        ):
            shortcut = max(row, key=lambda name, row=row: Fraction(row[name]))
            assert question.grade(shortcut).methods == (method,)


def test_a_tie_for_most_likely_has_no_key():
    with pytest.raises(ValueError, match="tie"):
        assert from_record("0.2 0.8", "0.4 0.1", kind="most-likely").key


def test_a_solved_input_brings_the_posterior_to_the_storys_target():
    for question in of_kind("solve-for"):
        target = Fraction(question.problem.given.target.rstrip("%")) / 100
        posterior = {"kind": "posterior", "of": question.model.hypotheses[question.ask.of]}
        assert (
            key_by_enumeration(problem_record(question.problem) | {"question": posterior}) == target
        )
        assert question.hint_steps().values["answer"] == Fraction(question.key)
        assert all(
            question.grade(str(method.value)).verdict != "correct" for method in question.methods()
        )


def test_the_specificity_that_makes_a_positive_reliable():
    # Of 1,000 people 90 are true positives, so 10 false ones are allowed among 900.
    scenario = pinned("needed-specificity", prevalence="0.1", sensitivity="0.9", target="0.9")
    question = question_for(draws(scenario, 1)[0])

    assert question.key == "89/90"
    assert question.grade("1/90").methods == ("complement",)
    assert "target-for-input" in question.grade("90%").methods


@pytest.mark.parametrize(
    ("unknown", "under", "key"),
    [("prior", "a", "3/11"), ("prior", "b", "8/11"), ("likelihood", "a", "9/10"),
     ("likelihood", "b", "4/45"), ("complement", "b", "41/45")],
)  # fmt: skip
def test_any_input_of_a_record_can_be_solved_for(unknown, under, key):
    # The target is odds of 3:1. The record has prior odds of 1:3 and a likelihood ratio of 8.
    question = {"kind": "solve-for", "unknown": unknown, "under": under, "target": "75%"}

    assert from_record("1/4 3/4", "0.8 0.1", **question).key == key


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (
            {"kind": "solve-for", "unknown": "likelihood", "under": "a", "target": "0.99"},
            "No value",
        ),
        ({"kind": "solve-for", "unknown": "prior", "under": "a", "target": "1"}, "No value"),
        ({"kind": "solve-for", "unknown": "prior", "under": "a"}, "question.target"),
        ({"kind": "solve-for", "unknown": "prior", "under": "z"}, "question.under"),
        ({"kind": "name-quantity", "terms": "test", "quantity": "joint"}, "question.quantity"),
        ({"kind": "spot-error"}, "question.error"),
    ],
)
def test_a_faulty_question_is_told_why(question, cause):
    with pytest.raises((RecordError, ValueError), match=cause):
        from_record("1/4 3/4", "0.8 0.1", **question)


def test_each_sentence_states_the_figure_of_the_quantity_it_is_keyed_to():
    seen = set()
    for question in of_kind("name-quantity"):
        (b, _), (h, f) = question.model.priors, question.model.likelihoods
        e = b * h + (1 - b) * f
        value = {"prior": b, "likelihood": h, "evidence": e, "joint": b * h, "posterior": b * h / e,
                 "false-alarm": f, "specificity": 1 - f}[question.key]  # fmt: skip
        [figure] = [word for word in question.problem.story.split() if "%" in word]
        assert abs(Fraction(figure.strip("“”%.")) - 100 * value) <= Fraction(1, 20)
        seen.add(question.key)
    assert len(seen) == 7


def test_reversing_a_conditional_sentence_is_named():
    question = from_record(
        "1/4 3/4", "0.8 0.1", kind="name-quantity", terms="symbols", quantity="likelihood"
    )

    assert question.grade("p(e|h)").verdict == "correct"
    assert question.grade("P(H|E)").methods == ("inverse",)
    assert question.grade("Q").verdict == "unreadable"


def test_a_shown_solution_has_the_planted_error_and_no_other():
    seen = set()
    for question in of_kind("spot-error"):
        *lines, (conclusion, _) = question.exhibit
        values = [{evaluate(s, {}) for s in line.sides if not list(names(s))} for _, line in lines]
        hypothesis = question.words.hypotheses[0].clause

        assert [len(found) for found in values] == [1 + (question.key == "addition"), 1, 1]
        assert (values[2] == {question.query.value}) == (question.key in ("none", "reversed"))
        assert conclusion.startswith(f"So the probability that {hypothesis}") != (
            question.key == "reversed"
        )
        assert ("P(H) × P(E) " in str(lines[1][1])) == (question.key == "independence")
        seen.add(question.key)
    assert len(seen) == 6


@pytest.mark.parametrize("kind", ["most-likely", "solve-for", "name-quantity", "spot-error"])
def test_a_generated_record_has_the_same_key(kind):
    for question in of_kind(kind, 10):
        assert question_for(record_problem(problem_record(question.problem))).key == question.key
