"""The skills laid out by what they need, with where a student stands in each."""

from datetime import datetime
from functools import cache
from itertools import groupby
from typing import NamedTuple

from django.utils.translation import gettext_lazy

from bayesquiz.practice.mastery import MASTERED, START, Standing
from problems.curriculum import SKILLS

_WORDS = {
    "locked": gettext_lazy("Later"),
    "ready": gettext_lazy("Ready to start"),
    "learning": gettext_lazy("Learning"),
    "mastered": gettext_lazy("Mastered"),
    "due": gettext_lazy("Review due"),
}


class SkillTile(NamedTuple):
    slug: str
    name: str
    lesson: str
    state: str
    words: str
    percent: int
    """How far from the start to mastery."""
    needs: list[str]
    review_at: datetime | None


@cache
def _depth(skill: str) -> int:
    return max((_depth(need) + 1 for need in SKILLS[skill].needs), default=0)


def skill_map(standings: dict[str, Standing], now: datetime) -> list[list[SkillTile]]:
    """Return the skills in rows. Each needs only skills from earlier rows."""
    rows = groupby(sorted(SKILLS, key=_depth), _depth)
    return [[_tile(standings[skill], now) for skill in row] for _, row in rows]


def _tile(standing: Standing, now: datetime) -> SkillTile:
    skill = SKILLS[standing.skill]
    if standing.is_due(now):
        state = "due"
    elif standing.mastered:
        state = "mastered"
    else:
        state = "learning" if standing.tries else "ready" if standing.unlocked else "locked"
    along = int(100 * (standing.known - START) / (MASTERED - START))
    return SkillTile(
        slug=standing.skill,
        name=skill.name,
        lesson=skill.lesson,
        state=state,
        words=str(_WORDS[state]),
        percent=100 if standing.mastered else min(along, 95),
        needs=[SKILLS[need].name for need in skill.needs],
        review_at=standing.card.due if standing.card and state == "mastered" else None,
    )
