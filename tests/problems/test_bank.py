"""What holds for the bank as a whole, and for every draw of its scenarios with one question."""

import json
from collections import Counter
from decimal import Context, Decimal
from fractions import Fraction
from random import Random

import pytest

from problems import bank
from problems.curriculum import FAMILIES, SKILLS, skill_of
from problems.diagrams.counts import count_table
from problems.grading.misconceptions import MISCONCEPTIONS, diagnose
from problems.notation.expressions import as_text, evaluate, names
from problems.problem import Problem, QuestionType
from problems.questions import QUESTION_TYPES, question_for
from problems.records.questions import problem_record
from problems.scenario.examples import example_for
from problems.scenario.generation import choose_ask, draw, generate
from tests.problems.english import SLIPS_OF_ENGLISH
from tests.support import DATA, first_from_bank, from_bank, key_by_enumeration

BANK = list(bank.scenarios().values())
SCENARIOS = [scenario for scenario in BANK if scenario.kind != "parts"]
IDS = [scenario.id for scenario in SCENARIOS]


def drawn(scenario_id):
    return first_from_bank(scenario_id, 40)


@pytest.fixture(params=IDS)
def every_kind(request):
    return drawn(request.param)


@pytest.fixture(params=[s.id for s in SCENARIOS if QUESTION_TYPES[s.ask.kind].asks_model_value])
def questions(request):
    """Draws of a scenario whose key is the model's own."""
    return drawn(request.param)


def test_keys_agree_with_enumeration(questions):
    for question in questions:
        assert question.value == key_by_enumeration(problem_record(question.problem))
        assert sum(question.problem.model.posteriors) == 1


def test_every_displayed_form_of_the_key_is_marked_correct(every_kind):
    for question in every_kind:
        shown = question.shown_key
        forms = (
            [shown] if question.choices else [*map(as_text, shown.sides), shown.roughly, str(shown)]
        )
        for text in filter(None, [question.key, *forms]):
            assert question.grade(text).verdict == "correct", text


def test_following_the_steps_reaches_the_key(every_kind):
    for question in every_kind[:15]:
        hint_steps = question.hint_steps()
        assert next(iter(hint_steps.steps)) == "asked"
        for step in hint_steps.steps.values():
            working = hint_steps.working(step)
            for text in [str(working)] if step.choices else [as_text(working.sides[-1])]:
                assert hint_steps.grade(step, text, {}).verdict == "correct", (step.id, text)
                assert step.id != "answer" or question.grade(text).verdict == "correct"
        assert question.solution()


def test_every_step_with_choices_has_one_right_one_and_explains_the_rest(every_kind):
    for question in every_kind[:15]:
        hint_steps = question.hint_steps()
        for step in (step for step in hint_steps.steps.values() if step.choices):
            grades = [hint_steps.grade(step, str(choice), {}) for choice in step.choices]
            assert [result.verdict for result in grades].count("correct") == 1
            assert all(
                result.message and set(result.methods) <= MISCONCEPTIONS.keys() for result in grades
            )


def test_every_line_of_the_formula_is_true(questions):
    for question in questions:
        lines = question.formula_lines()
        for line in lines:
            values = {evaluate(side, {}) for side in line.sides if not list(names(side))}
            assert len(values) == 1, str(line)
        assert values == {question.value}


def test_the_table_is_whole_and_adds_up(questions):
    for question in questions:
        with_table = "counts" if "counts" in question.approaches else "tree"
        hint_steps = question.taking(with_table).hint_steps()
        table = count_table(hint_steps, hint_steps.steps)
        rows = [[r.with_evidence, r.without_evidence, r.total] for r in (*table.rows, table.totals)]
        for line in [*rows, *zip(*rows, strict=True)]:
            if "–" not in line:
                *parts, whole = (Fraction(cell.replace(",", "")) for cell in line)
                assert sum(parts) == whole
                assert all(
                    p >= 0 and (p.denominator == 1 or not hint_steps.population) for p in parts
                )


def exceptions(problem):
    """The exceptions of docs/grading.md, written out again."""
    model = problem.model
    b, h = model.priors[problem.ask.of], model.likelihoods[problem.ask.of]
    e = sum(prior * rate for prior, rate in zip(model.priors, model.likelihoods, strict=True))
    equal, rare = len(set(model.priors)) == 1, Fraction(5, 100)
    excused = {
        "ignored-prior": equal,
        "unweighted-average": equal and problem.ask.type == "evidence",
        "swapped-error-rate": (e - b * h) / (1 - b) == Fraction(1, 2),
        "unweighted-alternative": b < rare,
        "probability-times-ratio": b < rare,
        "odds-for-probability": b * h / e < rare,
        "probability-for-odds": b * h / e < rare,
        "prior-over-evidence": h > 1 - rare,
    }
    return {slug for slug, applies in excused.items() if applies}


def test_no_wrong_method_passes(questions):
    for question in questions:
        problem = question.problem
        for slug, value, *_ in question.methods():
            by_design = slug in problem.coincides and value == question.value
            if slug in exceptions(problem) or by_design:
                continue
            top, bottom = map(Decimal, value.as_integer_ratio())
            rounded = [f"{Context(prec=n).divide(top, bottom):.{n - 1}e}" for n in (2, 3)]
            for text in [str(value), *rounded]:
                assert question.grade(text).verdict != "correct", (slug, text)


def test_the_english_is_sound(every_kind):
    for question in every_kind[:12]:
        problem = question.problem
        texts = [
            problem.story,
            problem.question,
            *(s.prompt for s in question.hint_steps().steps.values()),
        ]
        texts += [str(diagnose(method, problem.wording, "25%")) for method in question.methods()]
        for text in texts:
            assert not SLIPS_OF_ENGLISH.search(text), text


def test_labels_fit_the_diagrams(every_kind):
    for words in (question.words for question in every_kind):
        labels = [words.no_evidence, words.evidence.label, *(h.label for h in words.hypotheses)]
        assert max(map(len, labels)) <= 16
        assert len(words.cases) <= 12


def test_a_snapshot_brings_the_problem_back(every_kind):
    for problem in (question.problem for question in every_kind[:6]):
        stored = json.dumps(problem.snapshot(), sort_keys=True)
        assert Problem.from_snapshot(json.loads(stored)) == problem


def test_every_scenario_has_a_worked_example_that_cannot_be_copied(every_kind):
    for seed, question in enumerate(every_kind[:6]):
        twin = example_for(question, bank.scenarios()[question.problem.scenario], seed)
        assert twin.key != question.key


@pytest.mark.parametrize("scenario", SCENARIOS, ids=IDS)
def test_enough_draws_are_usable_that_generating_never_fails(scenario):
    random, usable = Random(0), 0
    for _ in range(100):
        try:
            usable += bool(draw(scenario, choose_ask(scenario, random), random))
        except ValueError:
            continue
    assert usable >= 25


def test_the_bank_is_broad():
    assert len(SCENARIOS) >= 40
    assert {scenario.ask.kind for scenario in SCENARIOS} == set(QuestionType)
    per_skill = Counter(map(skill_of, BANK))
    assert per_skill.keys() == SKILLS.keys()
    assert min(per_skill.values()) >= 2


def test_the_first_releases_skills_need_no_later_ones():
    """Otherwise an upgrade would lock skills that students have mastered."""
    first = {"conditional", "product", "total", "bayes", "terms", "base-rates", "many", "odds"}
    first |= {"repeated", "checking", "backwards", "predict"}

    assert {need for skill in first for need in SKILLS[skill].needs} <= first


def has_a_hundred_keys(scenario):
    keys = {question.value for question in drawn(scenario.id)}
    for seed in range(40, 300):
        keys.add(from_bank(scenario.id, seed).value)
        if len(keys) == 100:
            return True
    return False


def test_four_in_five_posterior_scenarios_give_neighbours_different_keys():
    posteriors = [scenario for scenario in SCENARIOS if scenario.ask.kind == "posterior"]
    varied = [s for s in posteriors if has_a_hundred_keys(s)]

    assert len(varied) >= 0.8 * len(posteriors)


def test_stories_say_what_they_assume():
    for scenario in SCENARIOS:
        problem = drawn(scenario.id)[0].problem
        if scenario.family in ("diagnostic-test", "courtroom"):
            assert "made up" in problem.story, scenario.id
        if len(problem.model.observations) > 1 and not problem.model.alone:
            assert "independent" in problem.story, scenario.id


def test_the_first_five_families_have_three_scenarios_at_rising_levels():
    for family in ("urn", "diagnostic-test", "forecaster", "recession", "coins"):
        assert {s.level for s in SCENARIOS if s.family == family} == {1, 2, 3}
    assert Counter(scenario.family for scenario in BANK).keys() == FAMILIES.keys()


def test_no_two_files_share_an_id():
    assert len(list(DATA.parents[1].glob("problems/bank/*/*.toml"))) == len(BANK)


def test_a_seed_gives_the_same_problem_on_every_machine():
    stored = json.loads((DATA / "snapshot-1.json").read_text("utf-8"))

    assert generate(bank.scenarios()["two-sweets"], 1).model == Problem.from_snapshot(stored).model


def test_a_stored_snapshot_still_opens():
    problem = Problem.from_snapshot(json.loads((DATA / "snapshot-1.json").read_text("utf-8")))

    # Two mints: 5/6 × 4/5 from the second tin, against 2/6 × 1/5 from the first.
    assert question_for(problem).hint_steps().values["answer"] == Fraction(20, 22)
    assert "5 mints and 1 toffee." in problem.story
