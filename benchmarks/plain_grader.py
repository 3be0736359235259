"""The yardstick for `bayesquiz grade`: docs/grading.md in plain Fractions, on values already read.

It knows only a posterior with two hypotheses and one observation, words no feedback, and does not
follow working that was rounded along the way.
"""

from fractions import Fraction

HALF_A_PER_CENT, FIVE_PER_CENT = Fraction(1, 200), Fraction(1, 20)


def band(target):
    return min(target * HALF_A_PER_CENT, (1 - target) * FIVE_PER_CENT)


def fits(value, digits, unit, target):
    if value in (0, 1):
        return value == target
    gap = target - value
    return (
        abs(gap) <= band(target)
        or (digits >= 2 and abs(gap) <= unit / 2)
        or (digits >= 3 and 0 <= gap < unit)
    )


def wrong_methods(b, h, f, joint, e):
    return [
        *(h, joint, b, e, 1 - joint / e, h / (h + f), b / e, joint / (e - joint), h - f, 1 - f),
        joint / (joint + f),
        joint / (joint + (1 - b) * (1 - f)),
    ]


def verdict(b, h, f, value, digits, unit):
    """The prior, the two likelihoods, and the answer with its digits and its last place."""
    joint, other = b * h, (1 - b) * f
    e = joint + other
    key = joint / e
    if fits(value, digits, unit, key):
        return "correct"
    if abs(key - value) <= unit / 2:
        return "close"
    if [m for m in wrong_methods(b, h, f, joint, e) if fits(value, digits, unit, m)]:
        return "incorrect"
    if abs(key - value) <= 4 * band(key) or 0 <= key - value < unit:
        return "close"
    for places in (2, 3, 4):
        nudge = Fraction(1, 10**20)  # so that a half rounds up
        top, rest = round(joint + nudge, places), round(other + nudge, places)
        if top and rest and fits(value, digits, unit, top / (top + rest)):
            return "close"
    return "incorrect"
