"""In `fixed_parts`, P(bus) = 0.4, P(late | bus) = 0.3 and P(late | not bus) = 0.1."""

import json
import re
from fractions import Fraction

import pytest

from problems.grading.verdicts import Verdict
from problems.problem import Problem
from problems.questions import question_for
from problems.questions.statement import Statement
from problems.scenario.loading import parse_scenario
from tests.support import DATA, parts

TREE = ["", "0.3", "0.7", "0.6", "0.1", "0.9"]
TABLE = "120 280 400 60 540 600 180 820".split()  # noqa: SIM905


def exercise(given, *tables):
    text = f'title = "T"\nstory = "S"\ngiven = {json.dumps(given)}\n'
    text += "".join(f'[[parts]]\ntext = "Q"\n{table}\n' for table in tables)
    return parts(parse_scenario(text, id="t"))


def filled(part, figures, **changes):
    typed = dict(zip((cell.id for cell in part.blanks.cells), figures, strict=False))
    return part.blanks.pack(typed | {id.replace("_", "-"): text for id, text in changes.items()})


def decided(part, choice, first="", second=""):
    return part.blanks.pack({"choice": choice, "first": first, "second": second})


def test_each_part_has_its_kind_letter_points_and_key():
    drawn = parts()

    assert [(p.letter, p.part_kind, p.points, p.has_one_try) for p in drawn] == [
        ("a", "tree", 1, False),
        ("b", "number", 2, False),
        ("c", "number", 1, False),
        ("d", "yes-no", 1, True),
        ("e", "table", 1, False),
        ("f", "choice", 1, True),
        ("g", "explanation", 1, False),
    ]
    assert [drawn[1].value, drawn[2].value] == [Fraction(18, 100), Fraction(2, 3)]
    assert [p.grade(p.key).verdict for p in drawn] == [Verdict.CORRECT] * 6 + [Verdict.UNMARKED]
    assert all(p.grade("").verdict is Verdict.UNREADABLE for p in drawn)


def test_every_part_comes_back_from_its_snapshot():
    for part in parts():
        stored = json.loads(json.dumps(part.problem.snapshot(), sort_keys=True))
        steps = json.loads(json.dumps(part.steps_record()))
        again = question_for(Problem.from_snapshot(stored)).with_steps(steps)

        assert again.problem == part.problem
        assert (again.key, str(Statement.of(again))) == (part.key, str(Statement.of(part)))
        assert again.solution() == part.solution()


def test_a_stored_exercise_opens_with_its_keys():
    stored = json.loads((DATA / "snapshot-3.json").read_text("utf-8"))

    part = question_for(Problem.from_snapshot(stored))

    assert (part.letter, part.key, part.parts[1].key) == ("c", "2/3", "9/50")


def test_a_tree_and_a_table_are_marked_cell_by_cell():
    tree, table = parts()[0], parts()[4]

    assert tree.grade(filled(tree, TREE)).verdict is Verdict.CORRECT
    assert table.grade(filled(table, TABLE)).verdict is Verdict.CORRECT
    grade = table.grade(filled(table, TABLE, cell_0_0="12", cell_1_1=""))
    assert (grade.verdict, grade.share) == (Verdict.PARTIAL, Fraction(6, 8))
    assert [id for id, v in grade.cells.items() if v != "correct"] == ["cell-0-0", "cell-1-1"]


def test_one_slip_in_a_table_costs_one_cell():
    table = parts()[4]

    grade = table.grade(filled(table, "100 300 400 60 540 600 160 840".split()))  # noqa: SIM905

    assert grade.share == Fraction(7, 8)


def test_the_other_branch_follows_from_a_slip_but_not_from_certainty():
    tree = parts()[0]

    assert tree.grade(filled(tree, ["", "0.2", "0.8", *TREE[3:]])).share == Fraction(4, 5)
    assert tree.grade(filled(tree, ["", "0", "1", *TREE[3:]])).share == Fraction(3, 5)


def test_made_up_figures_that_add_up_earn_nothing():
    tree, table = parts()[0], parts()[4]

    assert tree.grade(filled(tree, ["0.5"] * 6)).verdict is Verdict.INCORRECT
    made_up = ["250", "250", "500"] * 2 + ["500", "500"]
    assert table.grade(filled(table, made_up)).verdict is Verdict.INCORRECT


def test_an_unreadable_cell_tells_nothing_about_the_others():
    tree = parts()[0]

    grade = tree.grade(filled(tree, TREE, branch_1="six tenths?!"))

    assert (grade.verdict, grade.cells) == (Verdict.UNREADABLE, {"branch-1": Verdict.UNREADABLE})


def test_a_tree_leaves_out_what_cannot_happen():
    (tree,) = exercise(["first, second ~ draw(red: 1, blue: 3)"], 'stages = ["first", "second"]')

    assert [cell.key for cell in tree.blanks.cells] == ["1/4", "1", "3/4", "1/3", "2/3"]


@pytest.mark.parametrize(
    "figures",
    [
        ("0.12", "0.072"),
        ("0.072", "12%"),
        ("0.3", "0.18"),
        ("0.3", "0.1"),
        ("2/3", "0.4"),
        ("0.7", "0.82"),
    ],
)
def test_any_figures_that_decide_independence_earn_full_marks(figures):
    part = parts()[3]

    assert part.grade(decided(part, "no", *figures)).verdict is Verdict.CORRECT
    assert part.grade(decided(part, "yes", *figures)).verdict is Verdict.INCORRECT


@pytest.mark.parametrize("figures", [(), ("0.12",), ("0.4", "0.3"), ("0.12", "0.12")])
def test_a_yes_or_no_without_the_deciding_figures_earns_half(figures):
    part = parts()[3]

    grade = part.grade(decided(part, "no", *figures))

    assert (grade.verdict, grade.share) == (Verdict.PARTIAL, Fraction(1, 2))


@pytest.mark.parametrize("figures", [("0.06",), ("0.06", "0"), ("0.64", "0.7")])
def test_exclusiveness_is_decided_by_the_overlap_or_by_the_sum(figures):
    (part,) = exercise(["P(A) = 0.4", "P(B) = 0.3", "P(A or B) = 0.64"], 'ask = "exclusive(A, B)"')

    assert part.grade(decided(part, "no", *figures)).verdict is Verdict.CORRECT


def test_a_wrong_earlier_answer_used_rightly_earns_the_later_part():
    reverse = parts()[2]

    grade = reverse.grade("0.12/0.2", {1: "0.2"})

    assert (grade.verdict, grade.follows) == (Verdict.CORRECT, True)
    assert reverse.grade("0.12/0.2", {1: "0.18"}).verdict is Verdict.INCORRECT
    assert not reverse.grade("2/3", {1: "0.2"}).follows


@pytest.mark.parametrize(
    ("earlier", "answer"), [("1", "0.12"), ("0.9999", "0.12"), ("0.12", "1"), ("0", "0")]
)
def test_a_value_that_makes_the_later_part_trivial_is_not_carried(earlier, answer):
    assert parts()[2].grade(answer, {1: earlier}).verdict is Verdict.INCORRECT


def test_a_wrong_tree_carries_forward():
    tree, late = parts()[:2]

    assert late.grade("0.4*0.3 + 0.5*0.1", {0: filled(tree, TREE, branch_1="0.5")}).follows
    assert late.grade("0.4*0.2 + 0.6*0.1", {0: filled(tree, TREE, branch_0_0="0.2")}).follows


def test_a_wrong_table_of_counts_carries_forward():
    given = ["P(bus) = 0.4", "P(late | bus) = 0.3", "P(late | not bus) = 0.1"]
    table, reverse = exercise(
        given, 'rows = "bus"\ncolumns = "late"\ntotal = 1000', 'ask = "P(bus | late)"'
    )
    wrong = filled(table, "100 300 400 60 540 600 160 840".split())  # noqa: SIM905

    assert reverse.grade("100/160", {0: wrong}).follows


def test_a_wrong_overlap_carries_into_the_test_of_independence():
    given = ["P(A) = 0.4", "P(B) = 0.3", "P(A or B) = 0.58"]
    _, independent = exercise(given, 'ask = "P(A and B)"', 'ask = "independent(A, B)"')
    answer = decided(independent, "no", "0.2", "0.12")

    assert independent.grade(answer).verdict is Verdict.INCORRECT
    assert independent.grade(answer, {0: "0.2"}).follows


def test_a_wrong_answer_carries_by_a_route_that_the_hints_do_not_take():
    given = ["P(A) = 0.5", "P(B) = 0.3", "P(A and B) = 0.1"]
    _, only_first = exercise(given, 'ask = "P(A or B)"', 'ask = "P(A and not B)"')

    assert only_first.grade("0.75 - 0.3", {0: "0.75"}).follows
    assert only_first.grade("0.75 - 0.3", {0: "0.7"}).verdict is Verdict.INCORRECT


def test_one_earlier_answer_can_be_taken_from_another():
    given = ["place in {w, x, y, z}", "P(w) = 0.1", "P(x) = 0.25", "P(y) = 0.2"]
    *_, last = exercise(given, 'ask = "P(not y)"', 'ask = "P(w or x)"', 'ask = "P(z)"')

    assert last.grade("0.7 - 0.1", {0: "0.7", 1: "0.33"}).verdict is Verdict.INCORRECT
    assert last.grade("0.7 - 0.33", {0: "0.7", 1: "0.33"}).follows


def test_a_wrong_second_stage_carries_though_the_stages_are_independent():
    given = ["first, second ~ pick(hit: 0.7, miss: rest)"]
    tree, once = exercise(given, 'stages = ["first", "second"]', 'ask = "P(count(hit) = 1)"')
    wrong = filled(tree, ["0.7", "0.6", "0.4", "0.3", "0.7", "0.3"])

    assert once.grade("0.7*0.4 + 0.3*0.7", {0: wrong}).follows


def test_a_wrong_table_of_counts_carries_into_the_test_of_independence():
    given = ["N(all) = 200", "N(A) = 60", "N(A and B) = 21", "N(not A and B) = 35"]
    table, independent = exercise(given, 'rows = "A"\ncolumns = "B"', 'ask = "independent(A, B)"')
    wrong = filled(table, "21 39 60 49 91 140 70 130".split())  # noqa: SIM905

    assert independent.grade(decided(independent, "yes", "21/200", "0.3*0.35"), {0: wrong}).follows


def test_a_table_padded_with_one_figure_does_not_make_events_independent():
    given = ["N(all) = 200", "N(A) = 60", "N(A and B) = 21", "N(not A and B) = 35"]
    table, independent = exercise(given, 'rows = "A"\ncolumns = "B"', 'ask = "independent(A, B)"')
    padded = filled(table, ["50", "50", "100"] * 2 + ["100", "100"])

    grade = independent.grade(decided(independent, "yes", "0.5", "0.5"), {0: padded})

    assert grade.verdict is Verdict.INCORRECT


def test_one_figure_typed_in_every_part_earns_nothing():
    given = ["P(A) = 0.2", "P(B | A) = 0.9", "P(B | not A) = 0.3"]
    _, chance = exercise(given, 'ask = "odds(A | B)"', 'ask = "P(A | B)"')

    assert chance.grade("0.002", {0: "0.002"}).verdict is Verdict.INCORRECT
    assert chance.grade("1/3", {0: "0.5"}).follows


def test_an_answer_under_other_givens_is_not_carried():
    _, later = exercise(
        ["P(A) = 0.3", "P(B) = 0.7"],
        'given = ["independent(A, B)"]\nask = "P(A and B)"',
        'given = ["P(A and B) = 0.1"]\nask = "P(A | B)"',
    )

    assert later.value == Fraction(1, 7)
    assert later.grade("0.2/0.7", {0: "0.2"}).verdict is Verdict.INCORRECT


def test_a_solution_gives_away_the_parts_that_it_works_out():
    given = ["P(bus) = 0.4", "P(late | bus) = 0.3", "P(late | not bus) = 0.1"]
    asks = ["P(late)", "P(bus | late)", "P(not late)", "odds(bus | late)", "P(not late | bus)"]
    late, reverse, *_ = exercise(given, *(f'ask = "{ask}"' for ask in asks))

    assert late.gives_away(None) >= {2}
    assert not late.gives_away(None) & {1, 3}
    assert reverse.gives_away(None) >= {0, 2, 3}


def test_a_key_is_given_away_under_another_name_too():
    given = ["P(A) = 0.4", "P(B) = 0.3", "P(A or B) = 0.58"]
    _, product = exercise(given, 'ask = "P(A and B)"', 'ask = "P(A) * P(B)"')

    assert product.gives_away("answer") == {0}


def test_every_step_that_shows_another_key_says_so():
    drawn = parts()
    showing = [
        (part, step.id)
        for part in drawn
        for step in part.hint_steps().steps.values()
        if part is not drawn[1]
        and re.search(r"0\.18\b|\b180\b", str(part.hint_steps().working(step)))
    ]

    assert {part.letter for part, _ in showing} >= {"c", "e"}
    assert all(1 in part.gives_away(step_id) for part, step_id in showing)


def test_a_quantity_that_the_student_has_found_is_no_secret():
    reverse = parts()[2]
    table = parts()[4]

    assert 4 in reverse.gives_away("answer", {1: "0.2"})
    assert not reverse.gives_away("answer", {4: table.key})


def test_feedback_does_not_confirm_the_key_of_an_unsolved_part():
    reverse = parts()[2]

    assert reverse.grade("0.18").feedback == reverse.grade("0.19").feedback
    assert reverse.grade("0.18", {1: "0.18"}).methods


def test_feedback_at_a_step_does_not_confirm_another_key():
    given = ["P(bus) = 0.4", "P(late | bus) = 0.3", "P(late | not bus) = 0.1"]

    def named_at_the_overlap(*tables):
        steps = exercise(given, 'ask = "P(late)"', *tables)[0].hint_steps()
        (id,) = (id for id, value in steps.values.items() if value == Fraction(12, 100))
        return steps.grade(steps.steps[id], "2/3", {}).methods

    assert named_at_the_overlap()
    assert not named_at_the_overlap('ask = "P(bus | late)"')


def test_several_right_options_are_chosen_as_one_set():
    options = ", ".join(f'{{ text = "{t}", right = {str(t in "bd").lower()} }}' for t in "abcd")
    (part,) = exercise([], f"keep_order = true\noptions = [{options}]")

    assert [words for words, _ in part.exhibit] == list("abcd")
    assert len(part.choices) == 6
    assert [str(c) for c in part.choices if part.grade(c.id).verdict == "correct"] == ["2 and 4"]


def test_hints_lead_to_the_figures_that_decide_a_choice_or_a_yes_or_no():
    given = ["P(A) = 0.4", "P(B) = 0.2", "P(A and B) = 0.1"]
    options = '{ text = "x", right = "P(A|B) > P(B|A)" }, { text = "y", right = "P(A|B) < P(B|A)" }'
    for table in (f"options = [{options}]", 'ask = "P(A | B) > P(B | A)"'):
        steps = exercise(given, table)[0].hint_steps()

        assert {steps.values[id] for id in steps.steps} == {Fraction(1, 2), Fraction(1, 4)}


@pytest.mark.parametrize(
    ("bill", "verdict", "follows"),
    [("45", "correct", True), ("25", "incorrect", False), ("20", "incorrect", False)],
)
def test_a_choice_follows_from_a_wrong_earlier_figure(bill, verdict, follows):
    """The expected bill is 0.1 × 200 = 20, and the cover costs 30."""
    _bill, choice = exercise(
        ["P(damage) = 0.1", "bill := 200 * damage"],
        'ask = "E(bill)"',
        'kind = "choice"\noptions = [{ text = "Cover", right = "E(bill) > 30" }, '
        '{ text = "Go without", right = "E(bill) < 30" }]',
    )

    grade = choice.grade("Cover", {0: bill})

    assert (grade.verdict, grade.follows) == (verdict, follows)
    assert choice.grade("Go without", {0: bill}).verdict is Verdict.CORRECT


def test_a_wrong_tree_of_independent_stages_carries_along_its_paths():
    tree, both_miss, one_hit = exercise(
        ["first, second ~ pick(hit: 0.65, miss: rest)"],
        'kind = "tree"\nstages = ["first", "second"]',
        'ask = "P(first = miss and second = miss)"',
        'ask = "P(count(hit) = 1)"',
    )
    own = {0: filled(tree, ["0.65", "0.6", "0.4", "0.35", "0.7", "0.3"])}

    assert both_miss.grade("0.35 × 0.3", own).follows
    assert one_hit.grade("0.65 × 0.4 + 0.35 × 0.7", own).follows


def test_the_solution_of_a_choice_states_the_comparison():
    bill, choice = exercise(
        ["P(damage) = 0.2", "bill := 134 * damage"],
        'ask = "E(bill)"',
        'kind = "choice"\noptions = [{ text = "Cover", right = "E(bill) > 30" }, '
        '{ text = "Go without", right = "E(bill) <= 30" }]',
    )

    assert str(bill.shown_key) == "26.8"
    assert choice.solution()[-2].lines == [("", "26.8 < 30, so E(bill) < 30.")]


def test_only_an_amount_that_could_be_negative_mentions_a_minus_sign():
    ratio, mean = exercise(
        ["P(a) = 0.2", "P(b | a) = 0.9", "P(b | not a) = 0.2"],
        'ask = "P(b | a) / P(b | not a)"',
        'ask = "E(7 * a)"',
    )

    assert ["minus" in part.instructions for part in (ratio, mean)] == [False, True]


@pytest.mark.parametrize(
    ("ask", "shown"),
    [
        ("P(second = red | first != red)", "P(second is red | first is not red)"),
        ("P(first = second)", "P(first matches second)"),
        ("P(count(red) >= 1)", "P(at least 1 red)"),
        ("P(count(red) = 0)", "P(no red)"),
        ("E(count(red))", "E(number of red)"),
    ],
)
def test_draws_are_shown_in_words(ask, shown):
    (part,) = exercise(["first, second ~ draw(red: 3, blue: 8)"], f'ask = "{ask}"')

    assert part.wording.show(part.term) == shown
