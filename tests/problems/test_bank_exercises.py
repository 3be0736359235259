"""What holds for every draw of every scenario in the bank that has several parts."""

import re
from collections import Counter
from fractions import Fraction

import pytest

from problems import bank
from problems.curriculum import skill_of
from problems.hints.rules import Rule
from problems.notation.expressions import Equation, evaluate, names
from problems.notation.statements import names_in, read_statement
from tests.problems import solved_by_hand
from tests.problems.english import SLIPS_OF_ENGLISH
from tests.support import first_from_bank

EXERCISES = {id: s for id, s in bank.scenarios().items() if s.kind == "parts"}
FIGURE = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?)(%?)")
DRAWS, DRAWS_FOLLOWED = 40, 4


def drawn(id):
    """Each draw, as its parts."""
    return [question.parts for question in first_from_bank(id, DRAWS)]


@pytest.fixture(params=EXERCISES)
def id(request):
    return request.param


def printed(parts):
    problem = parts[0].problem
    cells = [cell for row in problem.table for cell in row]
    return [problem.story, *cells, *(part.problem.question for part in parts)]


def figures_printed(parts):
    return [
        Fraction(digits.replace(",", "")) / (100 if percent else 1)
        for digits, percent in FIGURE.findall(" ".join(printed(parts)))
    ]


def by_hand(id, parts):
    return getattr(solved_by_hand, id.replace("-", "_"))(*figures_printed(parts))


def whole_paths(branches):
    return [
        branch.cell.value * rest
        for branch in branches
        for rest in (whole_paths(branch.branches) or [1])
    ]


def right_choice(part):
    (text,) = (str(choice.content) for choice in part.choices if choice.is_right)
    return text


def test_keys_agree_with_a_solution_from_the_printed_figures(id):
    for parts in drawn(id):
        for part, expected in zip(parts, by_hand(id, parts), strict=True):
            match part.part_kind:
                case "number":
                    assert part.value == expected
                case "yes-no":
                    assert right_choice(part) == ("Yes" if expected else "No")
                case "choice":
                    assert right_choice(part).startswith(expected)
                case "tree":
                    assert whole_paths(part.blanks.branches) == expected
                case "table":
                    inner = [cell.value for row in part.blanks.rows[:-1] for cell in row.cells[:-1]]
                    assert inner == expected
                case _:
                    assert expected is None
                    assert part.guide


def assert_adds_up(working, value):
    """A long figure may be cut short in the working, but stays within a part in 10,000."""
    if isinstance(working, Equation):
        for side in (side for side in working.sides if not list(names(side))):
            assert abs(evaluate(side, {}) - value) <= abs(value) / 10_000, str(working)


def test_every_part_has_steps_that_reach_its_key(id):
    for parts in drawn(id)[:DRAWS_FOLLOWED]:
        for part in (part for part in parts if not part.needs_marking):
            assert part.has_route, part.letter
            assert part.grade(part.key).verdict == "correct"
            hint_steps = part.hint_steps()
            for step in hint_steps.steps.values():
                text = step.right_choice.id if step.choices else str(hint_steps.values[step.id])
                assert hint_steps.grade(step, text, {}).verdict == "correct", (step.id, text)
                if not step.choices:
                    assert_adds_up(hint_steps.working(step), hint_steps.values[step.id])
            if part.part_kind == "number":
                assert hint_steps.values["answer"] == part.value


def test_no_wrong_method_passes_unless_it_is_exempt(id):
    for parts in drawn(id)[:10]:
        for part in parts:
            for method in (method for method in part.methods() if not method.is_exempt):
                assert part.grade(str(method.value)).verdict != "correct", method.slug


def test_neighbours_seldom_have_the_same_keys(id):
    keys = Counter(tuple(part.key for part in parts) for parts in drawn(id))

    assert len(keys) >= DRAWS / 2


def test_no_fixed_choice_passes_unread(id):
    for column in zip(*drawn(id), strict=True):
        if column[0].has_one_try:
            ((_, commonest),) = Counter(map(right_choice, column)).most_common(1)
            assert commonest <= 0.75 * DRAWS, column[0].letter


def test_the_english_is_sound(id):
    for parts in drawn(id)[:DRAWS_FOLLOWED]:
        prompts = [s.prompt for part in parts for s in part.hint_steps().steps.values()]
        for text in printed(parts) + prompts:
            assert not SLIPS_OF_ENGLISH.search(text), text


def test_stories_say_what_they_assume(id):
    scenario, story = EXERCISES[id], drawn(id)[0][0].problem.story
    if scenario.family == "medicine":
        assert "made up" in story
    if re.search(r"independent|binomial|, \w+ ~ pick\(\w+:", " ".join(scenario.given)):
        assert "independent" in story


def test_every_name_has_a_label_to_translate(id):
    scenario = EXERCISES[id]
    labelled = {name for name, event in scenario.events.items() if event.label}
    for part in drawn(id)[0]:
        named = {name for line in part.text.given for name in names_in(read_statement(line))}
        outcomes = {o for each in part.model.variables.values() for o in each if isinstance(o, str)}

        assert named | outcomes | set(part.model.variables) <= labelled


def test_no_advice_says_condition_which_stories_use_for_an_illness():
    assert [rule for rule in Rule if re.search(r"\bcondition\b", rule.advice)] == []


def test_labels_fit_the_diagrams(id):
    for parts in drawn(id):
        for event in parts[0].problem.exercise.events.values():
            assert max(len(event.label), len(event.otherwise)) <= 16


def test_every_kind_of_part_is_well_represented():
    kinds = [{part.part_kind for part in scenario.outline} for scenario in EXERCISES.values()]

    assert len(kinds) >= 30
    assert sum(bool(each & {"tree", "table"}) for each in kinds) >= 10
    for kind in ("yes-no", "choice", "explanation"):
        assert sum(kind in each for each in kinds) >= 3


def test_each_of_their_skills_has_easy_ones_and_more_than_mastery_takes():
    for skill in set(map(skill_of, EXERCISES.values())):
        levels = [s.level for s in EXERCISES.values() if skill_of(s) == skill]
        assert len(levels) > 3
        assert levels.count(1) >= 2


@pytest.mark.parametrize(
    ("id", "skill"),
    [
        ("one-or-the-other", "events"),
        ("two-alarms", "independence"),
        ("spot-check", "draws"),
        ("stickers-in-packets", "trials"),
        ("before-and-after-the-test", "odds"),
        ("two-likelihood-ratios", "likelihood-ratios"),
        ("stop-the-machine", "expected-cost"),
        ("same-test-new-place", "bayes"),
        ("how-good-is-the-test", "conditional"),
    ],
)
def test_a_skill_that_is_not_named_follows_from_the_notation(id, skill):
    assert skill_of(EXERCISES[id].model_copy(update={"skill": ""})) == skill


def test_the_length_of_an_option_is_no_clue(id):
    for part in drawn(id)[0]:
        if part.part_kind == "choice":
            lengths = [len(str(choice)) for choice in part.choices]
            assert max(lengths) - min(lengths) <= 1
