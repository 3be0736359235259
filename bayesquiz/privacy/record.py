"""All that is stored about a person, as far as they may know it yet.

Fields are named one by one, so that a column added later cannot leak by default.
"""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bayesquiz.accounts.models import User
from bayesquiz.assignments.log import rows_of
from bayesquiz.assignments.models import Change
from bayesquiz.assignments.overview import entries_for, note_on
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts.models import Action, Attempt, Draft, Outcome, Submission
from bayesquiz.attempts.state import AttemptState
from bayesquiz.attempts.view_model import feedback_on
from bayesquiz.courses.models import Member
from bayesquiz.lab.models import Round
from bayesquiz.lti.models import Delivery
from bayesquiz.paper.models import Entry, Version
from bayesquiz.remarks.models import Kind, Remark, shown_to_student
from problems.hints.steps import ANSWER

Record = dict[str, Any]

_ABOUT = gettext_lazy(
    "What this site stores about you. Times are in UTC. Marks that your teacher has not released "
    "yet are left out, and so are answer keys, your password and anything about other people."
)
_ACCOUNT = "username first_name email date_joined last_login is_guest is_teacher is_owner language"
_MEMBER = (
    "role joined_at dropped name family_name email student_id login canvas_id section "
    "extra_time_percent slip_made_at"
)


def _fields(row: object, names: str) -> Record:
    return {name: getattr(row, name) for name in names.split()}


def record_of(user: User, now: datetime) -> Record:
    members = user.memberships.filter(course__being_deleted=False).select_related("course")
    rounds = Round.objects.filter(student=user).order_by("pk").prefetch_related("beliefs")
    changes = Change.objects.filter(by=user).select_related("assignment", "course").order_by("pk")
    return {
        "about": str(_ABOUT),
        "made_at": now,
        "account": _fields(user, _ACCOUNT),
        "courses": [_course(member, now) for member in members.order_by("pk")],
        "problems": _problems(user, now),
        "lab_rounds": [_round(round) for round in rounds],
        "lms_identities": [
            {
                "lms": identity.platform.name,
                "id_there": identity.subject,
                "scores_sent": [
                    {"set": sent.line_item.assignment.title, "score": sent.score}
                    for sent in Delivery.objects.filter(identity=identity).order_by("pk")
                ],
            }
            for identity in user.identities.order_by("pk")
        ],
        "api_tokens": [_fields(token, "name made_on used_on") for token in user.api_tokens.all()],
        "scenarios": [_fields(own, "title sharing source") for own in user.scenarios.all()],
        # Without their wording, which names students.
        "changes_you_made": [
            {"course": c.course.title, "set": c.assignment and c.assignment.title, "at": c.at}
            for c in changes
        ],
        "replies_and_comments_you_wrote": [
            {"course": remark.course.title, "at": remark.at, "kind": remark.kind}
            for remark in Remark.objects.filter(by__user=user).select_related("course")
        ],
        "paper_answers_you_entered": Entry.objects.filter(by=user).count(),
    }


def _course(member: Member, now: datetime) -> Record:
    sheets = Version.objects.filter(member=member).select_related("printing").order_by("pk")
    return {
        "course": member.course.title,
        **_fields(member, _MEMBER),
        "changes_by_staff": [
            {"at": change.at, "changed": name, "from": old, "to": new}
            for change in member.course.changes.filter(assignment=None).order_by("pk")
            for model, pk, name, old, new in change.edits
            if (model, pk) == (Member.__name__, member.pk)
        ],
        "sets": _sets(member, now),
        "worksheets": [
            {"printed_at": sheet.printing.made_at, **_fields(sheet, "name student_id")}
            for sheet in sheets
        ],
    }


def _sets(member: Member, now: datetime) -> list[Record]:
    started = dict(member.participations.values_list("assignment", "started_at"))
    extended = dict(member.extension_set.values_list("assignment", "until"))
    adjustments = list(member.adjustments.select_related("item").order_by("pk"))
    theirs, found = rows_of(member), []
    for entry in entries_for([member], now):
        assignment = entry.assignment
        adjusted = [each for each in adjustments if each.assignment_id == assignment.pk]
        if assignment.pk not in started and assignment.pk not in extended and not adjusted:
            continue
        held = assignment.feedback_held and now <= Schedule(assignment).release
        changes = [
            {"at": change.at, "changed": name, "from": old, "to": new}
            for change in assignment.changes.order_by("pk")
            for model, pk, name, old, new in change.edits
            if (model, pk) in theirs and not (held and name in ("override", "share"))
        ]
        found.append(
            {
                "set": assignment.title,
                "deadline": entry.deadline,
                "started_at": started.get(assignment.pk),
                "extended_until": extended.get(assignment.pk),
                "score": entry.score,
                "changes_by_staff": changes,
                "problems_adjusted": [
                    {
                        "problem": each.item.name,
                        "late_answers_accepted_until": each.accepted_until,
                        "share_of_points": None if held else each.share or None,
                    }
                    for each in adjusted
                ],
            }
        )
    return found


def _problems(user: User, now: datetime) -> list[Record]:
    submissions = defaultdict(list)
    for submission in Submission.objects.filter(attempt__student=user).order_by("pk"):
        submissions[submission.attempt_id].append(submission)
    drafts = Draft.objects.filter(attempt__student=user).in_bulk()
    remarks = defaultdict(list)
    for remark in shown_to_student(now).filter(attempt__student=user):
        remarks[remark.attempt_id].append(remark)
    return [
        _problem(
            AttemptState(attempt, submissions[attempt.pk]),
            drafts.get(attempt.pk),
            remarks[attempt.pk],
            now,
        )
        for attempt in Attempt.objects.filter(student=user).order_by("pk").iterator()
    ]


def _problem(
    state: AttemptState, draft: Draft | None, remarks: list[Remark], now: datetime
) -> Record:
    attempt, shown = state.attempt, state.attempt.snapshot
    brief = {"title": attempt.title, "issued_at": attempt.issued_at, "note": note_on(attempt)}
    if state.withdrawn:  # it may have been somebody else's sheet
        remarks = [remark for remark in remarks if remark.kind == Kind.QUESTION]
    if remarks:
        brief["remarks"] = [_fields(remark, "at kind text") for remark in remarks]
    if state.withdrawn:
        return brief | {"outcome": Outcome.WITHDRAWN.label}
    if "parts" in shown:
        shown = shown | {"question": shown["parts"][attempt.part]["text"]}
    done = [
        s for s in state.submissions if s.action != Action.MARK or state.policy.shows_verdicts(now)
    ]
    return brief | {
        **{part: shown[part] for part in ("story", "table", "question") if shown.get(part)},
        "outcome": state.outcome.label if state.policy.shows_verdicts(now) else _("Marks to come"),
        "what_you_did": [_submission(submission, state, now) for submission in done],
        **({"draft": state.as_shown(ANSWER, draft.text)} if draft and draft.text else {}),
        **({"draft_working": draft.working} if draft and draft.working else {}),
    }


def _submission(submission: Submission, state: AttemptState, now: datetime) -> Record:
    entry = {"at": submission.at, "action": submission.action, "step": submission.step}
    if submission.action == Action.GUESS:
        return entry | {"guess": submission.value}
    if submission.action == Action.MARK:
        return entry | {"share_of_points": submission.share, "comment": submission.text}
    if submission.action == Action.ROUTE:
        return entry | {"method": submission.text}
    if submission.action != Action.ANSWER:
        return entry
    with state.attempt.speaking():
        feedback = feedback_on(submission, state, now)
    entry |= {"typed": feedback.text, "verdict": feedback.heading, "feedback": feedback.message}
    if working := feedback.working:
        entry["working"] = [_fields(line, "text verdict feedback") for line in working.lines]
        entry["marks"] = [
            _fields(mark, "purpose is_earned") | {"share_of_points": str(mark.share)}
            for mark in working.marks
        ]
    return entry | ({"mistake": feedback.mistake} if feedback.mistake else {})


def _round(round: Round) -> Record:
    beliefs = [_fields(belief, "draws_seen percent at") for belief in round.beliefs.all()]
    return _fields(round, "started_at prior_percent red_in_a red_in_b") | {
        "shared_with_a_class": bool(round.shared_with),
        "draws": round.draws[: len(beliefs) + 1],
        "beliefs": beliefs,
        "urn": round.urn if len(beliefs) == len(round.draws) else _("Still hidden"),
    }
