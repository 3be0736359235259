"""How marks for method combine with a set's other rules. Their scheme is tested with working."""

from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest

from bayesquiz.attempts.models import Attempt
from problems.working.marking import mark
from tests.paper.room import Room, pages_of
from tests.school import DUE, NOON, WRONG, close_to, right_top

POINTS = 60


def worth(question, text):
    credit = mark(question, text).credit
    assert 0 < credit < 1
    return credit * POINTS


def assign(school, *preset, **settings):
    work = school.assign(*preset, **settings)
    work.items.update(points=POINTS)
    return work


def earned(school):
    return pytest.approx(Fraction(Decimal(school.score(school.ana))), abs=0.005)


def test_a_wrong_calculation_earns_its_method_at_once_and_a_worse_try_takes_nothing(school):
    work, ana = assign(school), school.ana
    attempt = ana.open(work)
    ana.answer(attempt, right_top(attempt.question))
    expected = worth(attempt.question, right_top(attempt.question))
    assert earned(school) == expected
    assert "Marks for method" in ana.reads(f"/sets/{work.pk}/")

    ana.answer(attempt, WRONG)
    assert earned(school) == expected
    ana.answer(attempt)
    assert earned(school) == POINTS


def test_steps_shown_in_different_tries_do_not_add_up(school):
    work, ana = assign(school), school.ana
    attempt = ana.open(work)
    (ill, well), (hit, alarm) = attempt.question.model.priors, attempt.question.model.likelihoods
    tries = right_top(attempt.question), f"0.00000123/(({ill})*({hit}) + ({well})*({alarm}))"
    for text in tries:
        ana.answer(attempt, text)

    assert earned(school) == max(worth(attempt.question, text) for text in tries)


def test_hints_and_lateness_cost_the_same_share_of_method_marks(school):
    work, ana = assign(school, late_until=DUE + timedelta(days=1), late_penalty=50), school.ana
    attempt = ana.open(work)
    ana.act(attempt, "example")
    school.at(DUE, hours=1)
    ana.answer(attempt, right_top(attempt.question))

    assert earned(school) == worth(attempt.question, right_top(attempt.question)) * 4 / 10


@pytest.mark.parametrize("shown", ["steps", "solution"])
def test_a_method_that_was_shown_earns_nothing(school, shown):
    work, ana = assign(school, hint_cost=0, keys="on-request"), school.ana
    attempt = ana.open(work)
    if shown == "solution":
        ana.act(attempt, "solution")
    else:
        for step in list(attempt.question.hint_steps().steps)[:-1]:
            ana.act(attempt, "hint", step=step)
            ana.act(attempt, "reveal", step=step)
    ana.answer(attempt, right_top(attempt.question))

    assert school.score(ana) == "0"


def test_a_close_answer_and_method_marks_do_not_add_up(school):
    work, ana = assign(school, close_credit=90), school.ana
    attempt = ana.open(work)
    ana.answer(attempt, right_top(attempt.question))
    ana.answer(attempt, close_to(attempt))

    assert earned(school) == 54


@pytest.mark.parametrize("when", [NOON, DUE + timedelta(days=1)])
def test_switching_method_marks_reaches_past_work_even_in_a_closed_set(school, when):
    work, ana = assign(school, method_marks=False), school.ana
    attempt = ana.open(work)
    ana.answer(attempt, right_top(attempt.question))
    assert school.score(ana) == "0"
    school.at(when)

    school.set(work, method_marks=True)
    assert earned(school) == worth(attempt.question, right_top(attempt.question))
    assert work.changes.get().scores_changed == 1
    school.change(work, f"log/{work.changes.get().pk}/undo")
    assert school.score(ana) == "0"


def test_a_quiz_says_nothing_of_method_marks_until_its_release(school):
    work, ana = assign(school, "quiz"), school.ana
    ana.post(f"/sets/{work.pk}/start/")
    attempt = ana.open(work)
    ana.answer(attempt, right_top(attempt.question))
    assert "Marks for method" not in ana.reads(f"/sets/{work.pk}/")

    school.at(DUE, minutes=2)
    assert "Marks for method" in ana.reads(f"/sets/{work.pk}/")


def test_paper_earns_method_marks_from_a_calculation_and_needs_no_lines_typed_in(school):
    room, ana = Room(school, requires_working=True), school.ana
    room.set.items.update(points=POINTS)
    calculation = right_top(room.question(ana))
    room.type(ana, calculation, room.keys(ana)[1])

    assert earned(school) == POINTS + worth(room.question(ana), calculation)
    assert "Show your working." in pages_of(room.pdf())[0]


def test_requiring_working_leaves_past_marks_and_holds_for_answers_to_come(school):
    work, ana = school.assign(), school.ana
    ana.solve(work)
    second = ana.open(work, 2)
    school.set(work, requires_working=True)
    ana.answer(second)

    assert school.score(ana) == "1"
    assert "Working must be shown." in ana.reads(f"/sets/{work.pk}/")


def test_the_default_route_changes_only_problems_that_are_untouched(school):
    work, ana = school.assign(approach="tree"), school.ana
    begun, untouched = ana.open(work), ana.open(work, 2)
    ana.answer(begun, WRONG)
    school.set(work, approach="formula")

    routes = dict(Attempt.objects.values_list("pk", "approach"))
    assert routes == {begun.pk: "tree", untouched.pk: "formula"}
    assert "“Tree” → “Formula”" in school.teacher.reads(f"/sets/{work.pk}/manage/")


@pytest.mark.parametrize("approach", ["", "odds"])
def test_previews_and_printed_solutions_take_the_sets_route(school, approach):
    room = Room(school, "homework", ["screening"], approach=approach)
    preview = school.teacher.reads(f"/sets/{room.set.pk}/items/{room.set.items.get().pk}/preview/")

    for solution in (preview, pages_of(room.pdf("solutions"))[0]):
        assert ("Update the odds" in solution) == (approach == "odds")
