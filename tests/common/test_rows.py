"""Hand-written SQL reads what the ORM reads."""

from datetime import timedelta, timezone
from decimal import Decimal

from django.contrib.sessions.models import Session

from bayesquiz.accounts.models import User
from bayesquiz.assignments.models import Assignment, Item, ItemAttempt, Participation
from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.common import rows
from bayesquiz.courses.models import Course, Member


def spelled_out(instance):
    return {name: repr(value) for name, value in vars(instance).items() if name != "_state"}


def test_every_column_comes_with_the_value_and_type_that_the_orm_gives(school):
    zoe, assignment = school.enrol("Zoe"), school.assign()
    assignment.items.update(points=Decimal("0.1"))
    zoe.solve(assignment)

    for model in (
        Session,
        User,
        Course,
        Member,
        Assignment,
        Item,
        Participation,
        ItemAttempt,
        Attempt,
        Submission,
    ):
        expected = [spelled_out(row) for row in model.objects.order_by("pk")]
        found = rows.select(model, f"ORDER BY {model._meta.pk.column}")
        assert expected
        assert [spelled_out(row) for row in found] == expected


def test_a_deferred_column_is_read_when_it_is_wanted(school):
    attempt = school.enrol("Zoe").open(school.assign())
    join = "JOIN attempts_attempt attempt ON attempt.id = attempt_id"

    [[link, found]] = rows.joined([ItemAttempt, Attempt], join, defer=("snapshot",))

    assert found.get_deferred_fields() == {"snapshot"}
    assert (link.pk, found.seed, found.snapshot) == (attempt.pk, attempt.seed, attempt.snapshot)


def test_a_moment_is_matched_exactly_in_any_time_zone(school):
    attempt = school.enrol("Zoe").open(school.assign())
    elsewhere = attempt.issued_at.astimezone(timezone(timedelta(hours=9)))

    assert rows.select(Attempt, "WHERE issued_at = %s", elsewhere) == [attempt]


def test_an_id_too_large_to_store_finds_nothing(school):
    zoe = school.enrol("Zoe")

    assert zoe.get(f"/problems/{10**30}/").status_code == 404
    assert zoe.get(f"/sets/{10**30}/").status_code == 404
