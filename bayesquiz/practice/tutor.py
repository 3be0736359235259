"""Decide what a student should meet next, with how much help, and say why."""

import random
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext_lazy

from bayesquiz.attempts.history import Past
from bayesquiz.attempts.issuing import Variant, fresh_variant
from bayesquiz.attempts.models import Attempt, Outcome, Support
from bayesquiz.practice.mastery import Standing, standings_from
from problems import bank
from problems.curriculum import SKILLS, skill_of
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.languages import language
from problems.scenario.schema import Scenario

_CONFIDENT = 0.8
_RECENT = 3
_DRAWS_TO_EXPOSE = 6

_REASONS = {
    "asked": gettext_lazy("You asked for one like this."),
    "twin": gettext_lazy(
        "This is a twin of a problem that you did not solve. It counts for no marks."
    ),
    "same-skill": gettext_lazy(
        "The one that you did not solve has no twin to offer, so this is another story that "
        "practises “{skill}”. It counts for no marks."
    ),
    "mastered": gettext_lazy("You have mastered “{skill}”."),
    "due": gettext_lazy("“{skill}” is due for review."),
    "new": gettext_lazy("A new skill that you are ready for: “{skill}”."),
    "weakest": gettext_lazy("Of the skills you are ready for, “{skill}” needs practice most."),
    "in-form": gettext_lazy(
        "You have mastered every skill, and no review is due. This one keeps you in form."
    ),
    "mistake": gettext_lazy(
        "Your last problem showed a sign of a common mistake: “{mistake}”. "
        "On this one that would give a different answer."
    ),
}


class Reason(NamedTuple):
    """Why a problem was chosen. It is stored, so a code is never renamed or reused."""

    code: str
    subject: str = ""
    """The slug of a skill or a mistake."""

    def __str__(self) -> str:
        if self.code == "as-written":  # by release 0.1.0, which stored the sentence
            return self.subject
        if self.code == "mistake":
            return _REASONS[self.code].format(mistake=MISCONCEPTIONS[self.subject].title)
        return _REASONS[self.code].format(skill=self.subject and SKILLS[self.subject].name)


def why_chosen(attempt: Attempt) -> str:
    return " ".join(str(Reason(*stored)) for stored in attempt.reasons)


class Plan(NamedTuple):
    variant: Variant
    support: str
    reason: Reason


def scenarios_for(skill: str) -> list[Scenario]:
    return _scenarios_for(skill, language())


@cache
def _scenarios_for(skill: str, language: str) -> list[Scenario]:
    return [scenario for scenario in bank.scenarios().values() if skill_of(scenario) == skill]


def _is_one_typed_answer(scenario: Scenario) -> bool:
    return [kind for _letter, kind, _points in scenario.outline] == ["number"]


def plan_next(past: Sequence[Past], now: datetime) -> Plan:
    standings = standings_from(past)
    if plan := _follow_up(past, standings):
        return plan
    pools = {skill: scenarios_for(skill) for skill in standings}
    if not any(attempt.tried_at or attempt.first_part_id for attempt in past):  # a newcomer
        pools = {skill: list(filter(_is_one_typed_answer, pool)) for skill, pool in pools.items()}
    standing, reason = _choose_skill({s: standings[s] for s in pools if pools[s]}, past, now)
    pool = pools[standing.skill]
    easiest = min(scenario.level for scenario in pool)
    pool = [scenario for scenario in pool if scenario.level <= easiest + standing.tries]
    variant = fresh_variant(freshest_first(pool, past)[0])
    return Plan(variant, _support(standing, past), reason)


def freshest_first(pool: Sequence[Scenario], past: Sequence[Past]) -> list[Scenario]:
    """Put first the scenarios met least often, and among those a family not just seen."""
    met = Counter(attempt.scenario for attempt in past)
    families = {attempt.family: age for age, attempt in enumerate(past[-_RECENT:], 1)}
    shuffled = random.sample(pool, len(pool))
    return sorted(shuffled, key=lambda s: (met[s.id], families.get(s.family, 0)))


def _follow_up(past: Sequence[Past], standings: dict[str, Standing]) -> Plan | None:
    """After a diagnosed mistake, find a problem on which the same mistake would show."""
    if not past or past[-1].mistake not in MISCONCEPTIONS or past[-1].skill not in standings:
        return None
    last = past[-1]
    pool = freshest_first(scenarios_for(last.skill), past)
    for scenario in pool[:_DRAWS_TO_EXPOSE]:
        variant = fresh_variant(scenario)
        if any(part.exposes(last.mistake) for part in variant.question.parts):
            reason = Reason("mistake", last.mistake)
            return Plan(variant, _support(standings[last.skill], past), reason)
    return None


def _choose_skill(
    standings: dict[str, Standing], past: Sequence[Past], now: datetime
) -> tuple[Standing, Reason]:
    if due := [standing for standing in standings.values() if standing.is_due(now)]:
        standing = min(due, key=lambda standing: standing.card.due if standing.card else now)
        return standing, Reason("due", standing.skill)
    waiting = [s for s in standings.values() if s.unlocked and not s.mastered]
    if not waiting:
        return random.choice(list(standings.values())), Reason("in-form")
    # A skill that has just been skipped makes way for another, if there is one.
    skipped = past[-1].skill if past and past[-1].tried_at is None else None
    standing = min(waiting, key=lambda standing: (standing.skill == skipped, standing.known))
    return standing, Reason("weakest" if standing.tries else "new", standing.skill)


def _support(standing: Standing, past: Sequence[Past]) -> str:
    """Help fades as the skill grows, and comes back after two problems left unsolved."""
    if standing.known >= _CONFIDENT:
        return Support.AFTER_A_TRY
    latest = [p for p in past if p.skill == standing.skill and p.tried_at][-2:]
    if not latest:
        return Support.OFFER
    solved = [p.outcome in (Outcome.UNAIDED, Outcome.HINTED) for p in latest]
    if solved == [False, False]:
        return Support.EXAMPLE
    if latest[-1].support == Support.EXAMPLE or latest[-1].outcome == Outcome.UNSOLVED:
        return Support.STEPS
    return Support.ON_REQUEST
