"""The log stores codes and arguments, and words them when they are shown."""

from datetime import timedelta
from importlib import import_module

from django.apps import apps
from django.db.models.signals import post_save

from bayesquiz.assignments import building, changes, log, proposals
from bayesquiz.assignments.models import Assignment, Change
from bayesquiz.courses.models import Member
from tests.privacy.traces import tables_with
from tests.school import DUE, NOON

LATER = DUE + timedelta(days=1)


def shown(school):
    return [line.description for line in log.lines(school.course, school.course.changes.all())]


def as_first_released(school, words):
    """Give the newest line these words, as 0.1.0 stored them, and migrate it."""
    change = school.course.changes.first()
    change.description = words
    migration = import_module("bayesquiz.assignments.migrations.0008_read_stored_words")
    migration.read_line(change, lambda name: apps.get_model("assignments", name).objects)
    change.save()
    return words


def override(school, assignment, student, **data):
    school.change(assignment, f"students/{student.member.pk}/override", **data)


def test_a_line_follows_a_corrected_name_and_keeps_braces_as_text(school):
    override(school, school.assign(), school.ana, override=1, reason="Ill {points}")
    Member.objects.filter(pk=school.ana.member.pk).update(name="Ana {Ash}")

    assert shown(school) == ["Ana {Ash} is given 1. Ill {points}"]
    assert "assignments_change" not in tables_with("Alder", "Ash")


def test_lines_stored_as_english_still_show_undo_and_lose_a_name(school):
    homework, ana, ben, stored = school.assign(), school.ana, school.ben, []
    school.set(homework, tries=2)
    stored.append(as_first_released(school, "Settings. tries at each problem: 4 → 2."))
    school.extend(homework, LATER, ana)
    stored.append(as_first_released(school, "Extension until Thursday for Ana Alder."))
    school.extend(homework, LATER, ana, ben)  # it names her, and moves only his date
    stored.append(as_first_released(school, "Extension until Thursday for Ana Alder, Ben Birch."))
    override(school, homework, ben, override="0.5")
    stored.append(as_first_released(school, "Ben Birch is given 0.5. Helped Ana Alder. Twice"))
    override(school, homework, ana, excused="on")
    stored.append(as_first_released(school, "Ana Alder is excused."))
    undo = f"log/{homework.changes.first().pk}/undo"
    preview = school.teacher.post(f"/sets/{homework.pk}/{undo}/").text
    assert "This will undo: Ana Alder is excused." in preview
    school.change(homework, undo)
    stored.append(as_first_released(school, "Undid: Ana Alder is excused."))
    assert shown(school) == stored[::-1]

    log.forget(ana.member)
    school.change(homework, f"log/{homework.changes.last().pk}/undo")

    assert Assignment.objects.get().tries == 4
    assert shown(school) == [
        "Undid: Settings. tries at each problem: 4 → 2.",
        *["A score was changed for a student whose account is deleted."] * 2,
        "Ben Birch is given 0.5. Helped [name deleted]. Twice",
        "Extension until Thursday for Ben Birch, a student whose account is deleted.",
        "Extension until Thursday for a student whose account is deleted.",
        "Settings. tries at each problem: 4 → 2.",
    ]
    assert "assignments_change" not in tables_with("Alder")


def test_a_waiting_follow_up_is_found_whatever_it_is_called(school):
    made = building.follow_up(school.course, "inverse")
    Assignment.objects.update(title="Nachbereitung")

    assert building.follow_up(school.course, "inverse") == made
    assert building.follow_up(school.course, "joint") != made


def test_the_count_of_scores_includes_a_draft_that_the_change_hands_in(school):
    work, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{work.pk}/start/")
    attempt = ana.open(work)
    ana.act(attempt, "draft", answer=attempt.question.key)
    school.at(NOON, minutes=10)
    school.set(work, minutes=5)

    assert (school.score(ana), work.changes.get().scores_changed) == ("1", 1)


def test_the_count_of_scores_leaves_out_an_answer_sent_during_the_change(school):
    work = school.assign()
    attempt = school.ana.open(work)
    school.at(NOON, seconds=1)

    def answer(**kwargs):
        school.ana.answer(attempt)

    post_save.connect(answer, sender=Change)
    try:
        proposal = proposals.settings(work, {"hint_cost": 5})
        changes.apply(school.course, work, proposal, school.teacher.user, NOON)
    finally:
        post_save.disconnect(answer, sender=Change)

    assert (school.score(school.ana), work.changes.get().scores_changed) == ("1", 0)
