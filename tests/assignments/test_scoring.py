import csv
import io
import re
from datetime import timedelta
from fractions import Fraction
from random import Random

import pytest
from python_calamine import CalamineWorkbook

from tests.school import DUE, NOON, WRONG, close_to

LATE = DUE + timedelta(days=1)


def test_not_started_zero_and_excused_are_different(school):
    work, cai = school.assign(), school.enrol("Cai Cedar")
    school.ben.answer(school.ben.open(work), WRONG)
    school.change(work, f"students/{cai.member.pk}/override", excused="on")

    assert [school.score(p) for p in (school.ana, school.ben, cai)] == [
        "Not started",
        "0",
        "Excused",
    ]


def test_each_student_gets_their_own_numbers_and_keeps_them(school):
    work = school.assign(scenarios=["screening"])
    attempts = [school.enrol(f"Pupil{n} X").open(work) for n in range(6)]

    assert len({attempt.question.key for attempt in attempts}) >= 5
    assert school.ana.open(work) == school.ana.open(work)


def test_close_answers_and_hints_have_their_price_and_the_student_is_told(school):
    work, ana = school.assign(), school.ana
    first, second = ana.open(work), ana.open(work, 2)
    ana.answer(first, close_to(first))
    ana.act(second, "hint", step="asked")
    ana.answer(second)

    assert school.score(ana) == "1.3"
    page = ana.reads(f"/sets/{work.pk}/")
    assert "0.5 of 1. Close, for 50%." in page
    assert "0.8 of 1. Correct. Hints cost 20%." in page


def test_the_late_penalty_touches_only_what_is_gained_late(school):
    work, ana = school.assign(late_until=LATE, late_penalty=40), school.ana
    first = ana.open(work)
    ana.answer(first, close_to(first))
    school.at(DUE, hours=1)
    ana.answer(first)

    assert school.score(ana) == "0.8"  # 0.5, and 60% of the other 0.5


def test_tries_run_out(school):
    work, ana = school.assign(tries=2), school.ana
    attempt = ana.open(work)
    for text in (WRONG, "0.000002", None):
        ana.answer(attempt, text)

    assert (school.score(ana), ana.open(work)) == ("0", attempt)


def test_fresh_numbers_on_each_retry_until_the_tries_are_used(school):
    work, ana = school.assign(tries=3, fresh_on_retry=True), school.ana
    attempts = []
    for _ in range(4):
        attempts.append(ana.open(work))
        ana.answer(attempts[-1], WRONG)

    assert len(set(attempts)) == 3
    assert attempts[0].question.key != attempts[1].question.key


def test_a_final_number_can_be_required_at_no_cost_in_tries(school):
    work, ana = school.assign(tries=1, final_number=True), school.ana
    attempt = ana.open(work)

    assert "Work that out" in ana.answer(attempt, f"({attempt.question.key}) × 1")
    assert "Correct" in ana.answer(attempt)


def test_a_mastery_set_deals_problems_until_each_skill_is_mastered(school):
    work, ana = (
        school.assign("mastery", ["overall-faults", "positive-rate", "screening"]),
        school.ana,
    )
    assert [item.title for item in work.items.all()] == [
        "Total probability",
        "Base rates and error rates",
    ]
    for _ in range(4):
        attempt = ana.open(work)
        ana.answer(attempt, WRONG)
        ana.answer(attempt)
    assert school.score(ana) == "0"

    for _ in range(5):
        last = ana.open(work)
        ana.answer(last)
    assert (school.score(ana), ana.open(work)) == ("1", last)


def test_a_teachers_trial_never_reaches_the_gradebook_or_the_insight(school):
    work = school.assign(published=False, opens_at=DUE - timedelta(hours=1))
    school.teacher.solve(work)
    assert "1 of 2" in school.teacher.reads(f"/sets/{work.pk}/")
    school.teacher.post(f"/sets/{work.pk}/arrange/", {"action": "publish"})

    assert "Students with work here: 0 of 2" in school.teacher.reads(f"{school.url}insight/")
    assert len(school.teacher.get(f"{school.url}grades/csv/").text.splitlines()) == 3
    school.teacher.post(f"/sets/{work.pk}/restart/")
    assert "Not started" in school.teacher.reads(f"/sets/{work.pk}/")


def everywhere(school, work):
    """Ana's score as each page and each file has it."""

    def column(kind, index):
        text = school.teacher.get(f"{school.url}grades/{kind}/").content.decode("utf-8-sig")
        return next(row for row in csv.reader(io.StringIO(text)) if "ana" in "".join(row).lower())[
            index
        ]

    workbook = CalamineWorkbook.from_filelike(
        io.BytesIO(school.teacher.get(f"{school.url}grades/xlsx/").content)
    )
    work_url = f"/sets/{work.pk}/students/{school.ana.member.pk}/"
    found = [
        re.search(
            r"([\d.]+) of [\d.]+", school.ana.reads(f"/sets/{work.pk}/").partition("2027, ")[2]
        )[1],
        re.search(r"T\.(?: Late[^%]+%\.)? ?([\d.]+) of", school.ana.reads("/classes/"))[1],
        re.search(rf'{work_url}">([\d.]+)', school.teacher.get(f"{school.url}grades/").text)[1],
        re.search(r"Week one: ([\d.]+) of", school.teacher.reads(work_url))[1],
        str(workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()[1][5]),
        *map(column, ("csv", "canvas", "blackboard", "brightspace"), (5, 5, 3, 2)),
        round(Fraction(column("moodle", 1)) / 100 * Fraction("3.35"), 2),  # it takes per cent
    ]
    return set(map(Fraction, found))


@pytest.mark.parametrize("seed", range(12))
def test_later_work_never_lowers_a_score_and_every_view_of_it_agrees(school, seed):
    random, ana = Random(seed), school.ana
    rules = {
        name: random.choice([0, 15, 33, 50, 100])
        for name in ("hint_cost", "close_credit", "late_penalty")
    }
    work = school.assign(late_until=LATE, tries=None, fresh_on_retry=seed % 3 == 0, **rules)
    work.items.filter(position=2).update(points="2.35")
    school.course.members.filter(user=ana.user).update(login="ana", email="ana@example.org")
    on_time, best, hinted, solved, last = [0, 0], [0, 0], set(), set(), 0

    for turn in range(14):
        school.at(NOON, hours=5 * turn)  # due at 48, closed after 72
        item = random.randrange(2)
        attempt, move = (
            ana.open(work, item + 1),
            random.choice(["wrong", "close", "close", "hint", "right"]),
        )
        if move == "hint":
            ana.act(attempt, "hint", step="asked")
            hinted.add(attempt)
        elif item not in solved:
            ana.answer(attempt, {"wrong": WRONG, "close": close_to(attempt), "right": None}[move])
            share = {"wrong": 0, "close": Fraction(rules["close_credit"], 100), "right": 1}[move]
            best[item] = max(
                best[item], share * (1 - Fraction(rules["hint_cost"], 100) * (attempt in hinted))
            )
            on_time[item] = best[item] if 5 * turn <= 48 else on_time[item]
            solved |= {item} if move == "right" else set()
        score = Fraction(school.score(ana))
        shares = [
            t + (b - t) * (1 - Fraction(rules["late_penalty"], 100))
            for t, b in zip(on_time, best, strict=True)
        ]
        assert abs(score - shares[0] - Fraction("2.35") * shares[1]) <= Fraction(1, 200)
        assert score >= last
        last = score

    assert everywhere(school, work) == {last}


def test_a_mastery_set_traps_nobody_on_one_problem(school):
    work = school.assign("mastery", ["screening"], hints=False, keys="after-close")
    first = school.ana.open(work)
    assert school.ana.open(work) == first
    school.ana.answer(first, WRONG)
    assert school.ana.open(work) != first
