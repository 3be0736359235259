"""Problems with parts in a set.

P(bus) = 0.4, P(late | bus) = 0.3 and P(late | not bus) = 0.1, so P(late) = 0.12 + 0.06 = 0.18.
"""

import re
from datetime import timedelta
from fractions import Fraction

import pytest
from django.utils import timezone

from bayesquiz.assignments import building, syncing, versions
from bayesquiz.assignments.models import Participation
from bayesquiz.attempts import actions
from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.authoring.models import OwnScenario
from problems.questions.number_part import NumberPart
from tests.school import DUE, NOON, words
from tests.support import DATA, fixed_parts_source

TREE, LATE, BUS_IF_LATE, INDEPENDENT, TABLE, CHOICE, EXPLANATION = range(1, 8)
RIGHT_TREE = {"0-0": "0.3", "0-1": "0.7", "1": "0.6", "1-0": "0.1", "1-1": "0.9"}
VARYING = (DATA / "every-part.toml").read_text("utf-8")


def with_parts(school, preset="homework", source=None, **settings):
    work = school.assign(preset, scenarios=(), **settings)
    building.add_item(work, "own-buses", source or fixed_parts_source())
    return work


def tree(**changed):
    cells = RIGHT_TREE | {name[1:].replace("_", "-"): text for name, text in changed.items()}
    return {f"cell-branch-{id}": text for id, text in cells.items()}


def page(person, attempt):
    return person.reads(f"/problems/{attempt.pk}/")


def state_of(attempt):
    return AttemptState.load(Attempt.objects.get(pk=attempt.pk))


def mark(attempt, share, comment=""):
    actions.mark_explanation(attempt, Fraction(share), comment, timezone.now())
    syncing.rescore(attempt)


def test_opening_any_part_issues_them_all_on_one_draw(school):
    work = with_parts(school, source=VARYING)

    opened = school.ana.open(work, BUS_IF_LATE)
    school.ana.open(work, TREE)

    assert opened.part == 2
    assert [item.points for item in work.items.all()] == [1, 2, 1, 1, 1, 1, 1]
    assert sorted(Attempt.objects.values_list("part", "seed")) == [
        (n, opened.seed) for n in range(7)
    ]


def test_a_tree_earns_a_share_for_each_right_box(school):
    work, ana = with_parts(school), school.ana

    said = words(ana.act(ana.open(work, TREE), "answer", **tree(_1_0="0.25")))

    assert "Partly right" in said
    assert school.score(ana) == "0.8"


def test_a_roughly_rounded_box_earns_the_credit_for_a_close_answer(school):
    source = fixed_parts_source().replace('other = "10%"', 'other = "12%"')
    work, ana = with_parts(school, source=source), school.ana

    ana.act(ana.open(work, TREE), "answer", **tree(_1_0="0.12", _1_1="0.9"))

    assert school.score(ana) == "0.9"  # four boxes, and half of the fifth


def test_a_wrong_answer_used_rightly_earns_the_later_part_and_not_its_key(school):
    work, ana = with_parts(school, keys="on-request"), school.ana
    ana.answer(ana.open(work, LATE), "0.25")
    later = ana.open(work, BUS_IF_LATE)

    said = ana.answer(later, "0.48")  # 0.12 / 0.25

    assert "follows rightly from your earlier answer" in said
    assert "The answer:" not in page(ana, later)
    assert "0.25" in page(ana, later)
    assert school.score(ana) == "1"


def test_an_answer_sent_before_the_part_that_it_builds_on_can_be_sent_again(school):
    work, ana = with_parts(school), school.ana
    later = ana.open(work, BUS_IF_LATE)
    assert "Not right" in ana.answer(later, "0.48")
    ana.answer(ana.open(work, LATE), "0.25")

    assert "follows rightly" in ana.answer(later, "0.48")


def test_a_quiz_shows_no_verdict_on_any_part_or_box_until_its_release(school):
    work, ana = with_parts(school, "quiz"), school.ana
    ana.post(f"/sets/{work.pk}/start/")
    first, later = ana.open(work, TREE), ana.open(work, BUS_IF_LATE)

    replies = [
        ana.act(first, "answer", **tree(_1_0="oops", _1_1="0.5")),
        ana.act(first, "answer", **tree(_1_0="0.25")),
        ana.act(ana.open(work, LATE), "answer", answer="0.25"),
        ana.act(later, "answer", answer="0.48"),
        ana.get(f"/problems/{later.pk}/"),
        ana.get(f"/sets/{work.pk}/"),
    ]

    for reply in replies:
        assert not re.search(r"mark (correct|incorrect|partial|close)|follows rightly", reply.text)
    school.at(DUE, minutes=5)
    assert "follows rightly" in page(ana, later)
    assert school.score(ana) == "1.8"


def test_drafts_of_every_kind_are_handed_in_and_follow_from_each_other(school):
    work, ana = with_parts(school, "quiz"), school.ana
    ana.post(f"/sets/{work.pk}/start/")
    drafts = {
        BUS_IF_LATE: {"answer": "0.48"},
        LATE: {"answer": "0.25"},
        TREE: tree(_1_1="9/"),
        INDEPENDENT: {"cell-choice": "no", "cell-first": ""},
        EXPLANATION: {"answer": "Because"},
    }
    for number, fields in drafts.items():
        ana.act(ana.open(work, number), "draft", **fields)

    school.at(NOON, hours=1)

    assert school.score(ana) == "2.3"  # 1 that follows, 0.8 for the tree, 0.5 for a bare no
    assert Participation.objects.get().awaiting == 1


def test_a_late_tree_counts_once_the_deadline_moves_past_it(school):
    work, ana = with_parts(school), school.ana
    attempt = ana.open(work, TREE)
    school.at(DUE, minutes=5)

    reply = ana.act(attempt, "answer", **tree(_1_0="0.25"))

    assert "mark correct" not in reply.text
    assert school.score(ana) == "0"
    school.extend(work, DUE + timedelta(days=1), ana)
    assert school.score(ana) == "0.8"


def test_long_boxes_and_explanations_read_back(school):
    work, ana = with_parts(school), school.ana
    first, last = ana.open(work, TREE), ana.open(work, EXPLANATION)
    essay = "One line.\n" * 499 + "The end."

    ana.act(first, "answer", **dict.fromkeys(tree(), '"' * 2000) | {"cell-branch-1-1": "0.9"})
    ana.answer(last, essay.replace("\n", "\r\n"))

    assert first.question.blanks.unpack(first.submissions.get().text)["branch-1-1"] == "0.9"
    assert last.submissions.get().text == essay


@pytest.mark.parametrize("number", [INDEPENDENT, CHOICE])
def test_a_choice_and_a_yes_or_no_have_one_try(school, number):
    work, ana = with_parts(school), school.ana
    attempt = ana.open(work, number)

    ana.answer(attempt, next(c.id for c in attempt.question.choices if not c.is_right))
    ana.answer(attempt)

    assert school.score(ana) == "0"


def test_the_latest_mark_for_an_explanation_stands_and_is_as_late_as_the_answer(school):
    work, ana = with_parts(school, late_until=DUE + timedelta(days=9)), school.ana
    attempt = ana.open(work, EXPLANATION)

    assert "Your teacher will mark it" in ana.answer(attempt, "The groups <b>differ</b>.")
    assert "marks for explanations to come" in ana.reads(f"/sets/{work.pk}/")
    assert "shares of different groups" not in page(ana, attempt)
    school.at(DUE, days=1)
    mark(attempt, 1)
    mark(attempt, "1/2", "Say which groups.")

    assert school.score(ana) == "0.5"
    assert "50% of its points. Say which groups." in page(ana, attempt).replace(".Say", ". Say")
    assert "The groups <b>differ</b>." in page(ana, attempt)
    assert Participation.objects.get().awaiting == 0


def test_a_mark_for_an_explanation_is_held_with_the_other_verdicts(school):
    work, ana = with_parts(school, "quiz"), school.ana
    ana.post(f"/sets/{work.pk}/start/")
    attempt = ana.open(work, EXPLANATION)
    ana.answer(attempt, "The groups differ.")

    mark(attempt, 1, "Well put.")

    assert "Well put." not in page(ana, attempt)
    school.at(DUE, minutes=5)
    assert "Well put." in page(ana, attempt)


def test_no_step_shows_the_key_of_a_part_that_can_still_earn_marks(school):
    work, ana = with_parts(school), school.ana
    attempt = ana.open(work, BUS_IF_LATE)

    for step in attempt.question.hint_steps().steps:
        ana.act(attempt, "hint", step=step)
        ana.act(attempt, "reveal", step=step)
        if step != "answer":
            ana.act(attempt, "answer", step=step, answer="0.18")

    shown = page(ana, attempt)
    assert "would give away the answer" in shown
    assert "0.18" not in shown.replace("Not right 0.18", "")
    assert "18%" not in shown
    ana.solve(work, LATE)
    assert school.score(ana) == "2"


def test_giving_up_the_parts_in_the_way_opens_a_step_and_they_earn_nothing(school):
    work, ana = with_parts(school), school.ana
    attempt = ana.open(work, BUS_IF_LATE)

    for step in attempt.question.hint_steps().steps:
        ana.act(attempt, "hint", unlock=step)
        ana.act(attempt, "reveal", step=step)
    ana.solve(work, TABLE)  # one of its cells is the pupils who come by bus and are late

    assert "would give away" not in page(ana, attempt)
    assert "takes no more answers" in page(ana, ana.open(work, TABLE))
    assert school.score(ana) == "0"


def test_boxes_that_steps_reveal_earn_nothing_even_with_another_go(school):
    head, first, *_rest = fixed_parts_source().split("[[parts]]")
    work = with_parts(school, source=f"{head}[[parts]]{first}", hint_cost=0, fresh_on_retry=True)
    for person in (school.ana, school.ben):
        attempt = person.open(work)
        for step in attempt.question.hint_steps().steps:
            assert "Give up this box" in person.act(attempt, "hint", step=step).text
            person.act(attempt, "reveal", step=step)

    school.ana.solve(work)
    school.ben.act(attempt, "answer", **{"cell-branch-1": "0.01"})
    school.ben.solve(work)

    assert school.score(school.ana) == "0.4"  # the story itself states two of the five
    assert school.score(school.ben) == "0"


def test_a_solution_that_shows_another_key_says_so_first_and_that_key_never_earns(school):
    work, ana = with_parts(school, keys="on-request", fresh_on_retry=True), school.ana
    attempt = ana.open(work, BUS_IF_LATE)

    assert re.search(r"The solution also shows the answers? to parts? .*\(b\)", page(ana, attempt))
    assert ana.act(attempt, "solution").status_code == 403
    ana.act(attempt, "solution", gives_up_parts="yes")
    for number in (TREE, INDEPENDENT, TABLE, CHOICE, EXPLANATION):
        ana.act(ana.open(work, number), "solution", gives_up_parts="yes")
    ana.solve(work, LATE)
    school.at(DUE, hours=1)
    school.extend(work, DUE + timedelta(days=2), ana)
    for number in range(TREE, EXPLANATION):
        ana.solve(work, number)

    assert school.score(ana) == "0"


def test_new_numbers_come_together_and_only_for_the_parts_with_a_go_left(school):
    work, ana = with_parts(school, source=VARYING, fresh_on_retry=True), school.ana
    wrong = ana.open(work, LATE)
    ana.answer(wrong, "0.999")
    assert ana.open(work, LATE) == wrong
    assert "when you have finished the other parts" in ana.reads(f"/sets/{work.pk}/")
    ana.answer(ana.open(work, BUS_IF_LATE), "0.001")
    choice = ana.open(work, CHOICE)
    ana.answer(choice, next(c.id for c in choice.question.choices if not c.is_right))
    for number in (TREE, INDEPENDENT, TABLE, EXPLANATION):
        ana.solve(work, number)

    again = ana.open(work, BUS_IF_LATE)

    assert sorted(again.first_part.parts.values_list("part", flat=True)) == [1, 2]
    assert "This part is not asked with these numbers" in page(ana, again)


def test_opened_steps_outlast_a_release_that_derives_others(school, monkeypatch):
    work, ana = with_parts(school), school.ana
    ana.solve(work, TREE)
    ana.solve(work, TABLE)
    attempt = ana.open(work, LATE)
    steps = list(attempt.question.hint_steps().steps)
    ana.act(attempt, "hint", step=steps[0])
    before = page(ana, attempt)

    monkeypatch.setattr(NumberPart, "find_route", lambda self: None)

    assert list(state_of(attempt).hint_steps.steps) == steps
    assert page(ana, attempt) == before


def test_a_problem_moves_and_goes_whole_but_is_voided_by_the_part(school):
    work = school.assign(scenarios=["screening"], published=False)
    building.add_item(work, "own-buses", fixed_parts_source())
    third = work.items.get(part=2)

    school.teacher.post(f"/sets/{work.pk}/arrange/", {"action": f"up:{third.pk}"})
    school.change(work, f"items/{third.pk}/change", void="yes")

    assert [item.part for item in work.items.all()] == [*range(7), None]
    assert list(work.items.filter(void=True)) == [third]
    assert "1. Buses and lateness" in school.teacher.reads(f"/sets/{work.pk}/manage/")
    school.teacher.post(f"/sets/{work.pk}/arrange/", {"action": f"remove:{third.pk}"})
    assert [item.scenario for item in work.items.all()] == ["screening"]


def test_a_new_version_adds_and_voids_parts_and_keeps_the_teachers_points(school):
    head, *parts = fixed_parts_source().split("[[parts]]")
    work = with_parts(school, source="[[parts]]".join([head, *parts[:2]]))
    work.items.filter(part=0).update(points=5)

    def edit(count):
        own = OwnScenario(title="Buses", source="[[parts]]".join([head, *parts[:count]]))
        versions.bring_up_to_date(work.items.all(), own)
        return [(item.letter, item.points) for item in work.items.filter(void=False)]

    assert edit(3) == [("a", 5), ("b", 2), ("c", 1)]
    assert edit(1) == [("a", 5)]
    school.ana.solve(work, 1)
    assert school.score(school.ana) == "5"
    assert edit(2) == [("a", 5), ("b", 2)]


def test_a_preview_shows_every_part_with_its_key(school):
    work = with_parts(school)

    shown = school.teacher.reads(f"/sets/{work.pk}/items/{work.items.first().pk}/preview/")

    assert [f"Part ({letter})" in shown for letter in "abcdefg"] == [True] * 7
    assert "540" in shown
    assert "They are shares of different groups" in shown
