"""What is left to a student whose problem has ended unsolved: its solution, and a twin."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _

from bayesquiz.attempts.models import NEVER, Policy
from bayesquiz.attempts.state import AttemptState


@dataclass(frozen=True, slots=True)
class Ending:
    sentences: list[str]
    offers_twin: bool


def twin_from(policy: Policy) -> datetime | None:
    """A twin's solution shows the method, so it waits for all that a quiz holds back."""
    if not policy.is_quiz:
        return None
    key_from = None if policy.key_from == NEVER else policy.key_from
    return max(filter(None, (policy.closes_at, policy.verdicts_from, key_from)), default=NEVER)


def needs_twin(state: AttemptState, now: datetime) -> bool:
    """While verdicts are held this is the same for a right answer as for a wrong one."""
    ended = state.is_over(now) or state.policy.is_closed(now)
    return ended and not (state.is_solved(now) or state.attempt.needs_marking)


def offers_twin(state: AttemptState, now: datetime) -> bool:
    opens = twin_from(state.policy)
    is_time = state.policy.shows_verdicts(now) and (opens is None or now > opens)
    return is_time and needs_twin(state, now)


def ending_of(state: AttemptState, now: datetime) -> Ending | None:
    if not needs_twin(state, now):
        return None
    policy, sentences = state.policy, []
    if state.tries_left == 0 and not policy.by_staff:
        sentences.append(_("You have no tries left here."))
    elif policy.is_closed(now) and state.counted:
        sentences.append(_("This problem has closed."))
    if not state.key_shown:
        sentences.append(_when_the_solution_comes(policy, now))
    opens = twin_from(policy)
    if opens and now <= opens < NEVER and policy.shows_verdicts(now):
        words = _("A twin problem with full help will be offered here after the quiz, in {time}.")
        sentences.append(words.format(time=_until(opens, now)))
    elif opens and now <= opens < NEVER:
        words = _("If you need it, a twin problem with full help will be offered here in {time}.")
        sentences.append(words.format(time=_until(opens, now)))
    return Ending(sentences, offers_twin(state, now))


def _when_the_solution_comes(policy: Policy, now: datetime) -> str:
    if policy.shows_key(now):
        return _("You can see the solution now.")
    release = max(filter(None, (policy.key_from, policy.verdicts_from)))
    if release == NEVER:
        return _("Your teacher has not set a time for the solution to be shown.")
    words = _("The solution will be here when the set has closed for everyone, in {time}.")
    return words.format(time=_until(release, now))


def _until(moment: datetime, now: datetime) -> str:
    """Round up to the minute, so that nobody comes back too soon."""
    return timeuntil(moment + timedelta(seconds=59), now)
