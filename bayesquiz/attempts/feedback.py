"""What a student is told about one answer."""

from dataclasses import dataclass
from datetime import datetime

from bayesquiz.attempts.models import Submission
from bayesquiz.attempts.state import AttemptState
from problems.grading.misconceptions import LESSON_FOR, MISTAKES
from problems.grading.verdicts import NO_MATCH, Verdict
from problems.hints.steps import FOLLOWS
from problems.skills import SKILLS

SAVED = "saved"
HEADINGS = {
    Verdict.CORRECT: "Correct",
    Verdict.CLOSE: "Close",
    Verdict.INCORRECT: "Not right",
    Verdict.UNREADABLE: "Could not read that",
    SAVED: "Saved",
}


@dataclass(frozen=True, slots=True)
class Feedback:
    text: str
    verdict: str
    message: str
    mistake: str = ""
    """The title of the mistake that the answer matches."""
    lesson: str = ""

    @property
    def heading(self) -> str:
        return HEADINGS[self.verdict]


def decisive(answers: list[Submission], work: AttemptState, now: datetime) -> Submission:
    """Return the answer to show first: the right one, or else the latest that stands."""
    released = work.policy.shows_verdicts(now)
    standing = [a for a in answers if not a.too_late or a in work.counted or a in work.late]
    right = [
        a for a in standing if released and a.verdict == Verdict.CORRECT and a not in work.late
    ]
    if work.is_finished(now) or right:
        return (right or standing or answers)[-1]
    return answers[-1]


def feedback_on(answer: Submission, work: AttemptState, now: datetime) -> Feedback:
    if answer in work.late:
        return Feedback(
            answer.text,
            SAVED,
            "It arrived after the deadline, so it is not marked. Your teacher can see it, and it "
            "will count if they move your deadline past it.",
        )
    if any(later.overtakes(answer) for later in work.counted if later.pk > answer.pk):
        return Feedback(answer.text, SAVED, "This draft gave way to the answer that you sent.")
    if answer.too_late and answer not in work.counted:
        return Feedback(
            answer.text, SAVED, "This problem was not taking answers, so it is not marked."
        )
    if answer.verdict != Verdict.UNREADABLE and not work.policy.shows_verdicts(now):
        return Feedback(answer.text, SAVED, "Your answer is stored. The marking comes later.")
    if answer.verdict != Verdict.INCORRECT:
        return Feedback(answer.text, answer.verdict, _current(answer, work))
    if answer.mistake in MISTAKES:
        title, lesson = MISTAKES[answer.mistake].title, LESSON_FOR[answer.mistake]
        return Feedback(answer.text, answer.verdict, answer.message, title, lesson)
    lesson = SKILLS[work.attempt.skill].lesson if answer.message == NO_MATCH else ""
    return Feedback(answer.text, answer.verdict, _current(answer, work), lesson=lesson)


def _current(answer: Submission, work: AttemptState) -> str:
    """Return the stored message, brought up to date with the steps."""
    if answer.message == NO_MATCH and work.may_have_help and not work.hinted:
        return f"{NO_MATCH} The hint steps can find where it goes wrong."
    if answer.message.startswith(FOLLOWS):
        later = (s for s in work.submissions if s.pk > answer.pk and s.step in work.settled)
        if any(submission.step in work.hint_steps.sources(answer.step) for submission in later):
            return "That followed from an earlier step, which has changed since. Work it out again."
    return answer.message
