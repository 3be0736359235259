"""What is due, and working through a set."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import overview, progress
from bayesquiz.assignments.access import find_set
from bayesquiz.authoring.library import may_author
from bayesquiz.courses.access import member_of, staff_of
from bayesquiz.sending.once import repeatable


@signed_in("GET")
def arrive(request: UserRequest) -> HttpResponse:
    """Where signing in leads."""
    has_classes = request.user.is_teacher or request.user.memberships.filter(dropped=False).exists()
    return redirect("classes" if has_classes else "progress")


@signed_in("GET")
def classes(request: UserRequest) -> HttpResponse:
    members = list(
        request.user.memberships.filter(dropped=False).select_related("course").order_by("-pk")
    )
    current = [member for member in members if not member.course.archived_at]
    studied = [member for member in members if not member.is_staff]
    entries = overview.entries_for(studied, timezone.now())
    # A set that had not opened when its course was archived is not coming up.
    listed = [e for e in entries if not (e.state == "soon" and e.assignment.course.archived_at)]
    context = {
        "teaching": [member for member in current if member.is_staff],
        "studying": [member for member in current if not member.is_staff],
        "taught": [member for member in members if member.is_staff and member not in current],
        "may_author": may_author(request.user),
        "sets": overview.by_state(listed),
    }
    return render(request, "assignments/classes.html", context)


@signed_in("GET")
def take(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, member_of)
    set_progress = progress.SetProgress(assignment, me, timezone.now())
    entry = overview.entry_for(
        set_progress.schedule,
        me,
        set_progress.participation,
        overview.is_held(set_progress),
        set_progress.now,
        overview.score_so_far(set_progress),
    )
    ends, allowed = (
        set_progress.window.ends(set_progress.participation.started_at),
        set_progress.window.allowed,
    )
    running = allowed and set_progress.is_open and set_progress.participation.started_at
    # Titles alone would help a student who has not started the clock.
    online = assignment.online or me.is_staff
    unstarted = not set_progress.states and set_progress.participation.started_at is None
    veiled = entry.state == "soon" or (unstarted and (allowed or not online))
    context = {
        "me": me,
        "entry": entry,
        "online": online,
        "must_start": set_progress.must_start,
        "only_credit": set_progress.has_only_credit_to_take,
        "minutes": allowed and -(-int(allowed.total_seconds()) // 60),
        "seconds_left": int((ends - set_progress.now).total_seconds())
        if running and ends
        else None,
        "problems": [] if veiled else overview.problem_lines(set_progress),
        "has_parts": len(set_progress.problems) < len(set_progress.items),
    }
    return render(request, "assignments/take.html", context)


def _to_attempt(attempt_id: int | None, assignment_id: int) -> HttpResponse:
    return redirect("attempt", attempt_id) if attempt_id else redirect("set", assignment_id)


@repeatable
@signed_in("POST")
def start(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, member_of)
    progress.start(assignment, me, timezone.now())
    return _to_attempt(progress.open_next(assignment, me, None, timezone.now()), assignment_id)


@repeatable
@signed_in("POST")
def open_item(request: UserRequest, assignment_id: int, item_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, member_of, with_items=False)
    return _to_attempt(progress.open_item(assignment, me, item_id, timezone.now()), assignment_id)


@repeatable
@signed_in("POST")
def open_next(request: UserRequest, assignment_id: int, attempt_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, member_of, with_items=False)
    return _to_attempt(
        progress.open_next(assignment, me, attempt_id, timezone.now()), assignment_id
    )


@signed_in("POST")
def restart_trial(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    assignment.participations.filter(member=me).delete()
    return redirect("set", assignment_id)
