"""Deal rounds and take beliefs. Both are safe to repeat."""

from collections import defaultdict
from datetime import datetime, timedelta
from random import Random, SystemRandom
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from bayesquiz.accounts.students import guest_adopted
from bayesquiz.common import locks
from bayesquiz.lab.models import BALLS, Belief, Round

DRAWS = 4
ROUNDS_KEPT_IN_VIEW = 50
_LESSON = timedelta(hours=3)
# Never 50%, which would say nothing of the weight given to the prior. With these urns and four
# draws the exact belief stays between 1% and 99%, the range that a student can state.
_PRIORS = (20, 25, 30, 40, 60, 70, 75, 80)
_REDS = ((6, 4), (7, 4), (6, 3), (4, 6), (4, 7), (3, 6))


def deal(random: Random) -> Round:
    prior, (red_in_a, red_in_b) = random.choice(_PRIORS), random.choice(_REDS)
    urn, red = ("A", red_in_a) if random.randrange(100) < prior else ("B", red_in_b)
    draws = "".join("R" if random.randrange(BALLS) < red else "B" for _ in range(DRAWS))
    return Round(prior_percent=prior, red_in_a=red_in_a, red_in_b=red_in_b, urn=urn, draws=draws)


def rounds_of(student_id: int, most: int = ROUNDS_KEPT_IN_VIEW) -> list[tuple[Round, list[int]]]:
    """Return the latest rounds, newest first, each with the beliefs stated so far."""
    rounds = Round.objects.filter(student_id=student_id).order_by("-pk").prefetch_related("beliefs")
    return [(round, [belief.percent for belief in round.beliefs.all()]) for round in rounds[:most]]


@transaction.atomic
def start_round(student_id: int, now: datetime, shared_with: str | None = None) -> None:
    """Deal a round unless one is in play. It is shared as the last was, if that was recent."""
    locks.student(student_id)
    latest = rounds_of(student_id, 1)
    if shared_with is None:
        recent = latest and now - latest[0][0].started_at < _LESSON
        shared_with = latest[0][0].shared_with if recent else ""
    if not any(len(said) < len(r.draws) and r.shared_with == shared_with for r, said in latest):
        round = deal(SystemRandom())
        round.student_id, round.started_at, round.shared_with = student_id, now, shared_with
        round.save()


def finished_rounds(shared_with: str) -> list[list[tuple[Round, list[int]]]]:
    """Return the rounds shared with a class, grouped by student."""
    by_student = defaultdict(list)
    for round in Round.objects.filter(shared_with=shared_with).prefetch_related("beliefs"):
        if len(beliefs := [belief.percent for belief in round.beliefs.all()]) == len(round.draws):
            by_student[round.student_id].append((round, beliefs))
    return list(by_student.values())


@transaction.atomic
def state_belief(round: Round, draws_seen: int, percent: int, now: datetime) -> None:
    """Keep the belief if it is for the latest draw shown. The first one stated stands."""
    if draws_seen == Belief.objects.filter(round=round).count() + 1 <= len(round.draws):
        Belief.objects.get_or_create(
            round=round, draws_seen=draws_seen, defaults={"percent": percent, "at": now}
        )


@receiver(guest_adopted)
def _hand_over(guest_id: int, user_id: int, **kwargs: Any) -> None:
    Round.objects.filter(student_id=guest_id).update(student_id=user_id)
