"""Lists of the bank's problems that a teacher can start a set from."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _


class ReadyMade(NamedTuple):
    title: Promise
    scenarios: list[str]


READY_MADE = {
    "conditional": ReadyMade(
        _("Conditional probability"),
        [
            "travel-survey",
            "party-guests",
            "and-from-a-table",
            "forecast-and-cloud",
            "table-with-gaps",
        ],
    ),
    "and-or-not": ReadyMade(
        _("And, or and not"),
        ["where-is-the-parcel", "one-or-the-other", "museum-visitors", "out-of-the-dungeon"],
    ),
    "independence": ReadyMade(
        _("Independent and exclusive events"),
        ["two-alarms", "listening-habits", "two-faults", "morning-orders"],
    ),
    "draws-and-trials": ReadyMade(
        _("Draws and repeated trials"),
        ["two-in-the-dark", "flat-batteries", "two-shots", "stickers-in-packets"],
    ),
    "first-steps": ReadyMade(
        _("First steps with Bayes’ rule"),
        ["positive-rate", "two-boxes", "clinic-test", "recession-warning", "missed-payment"],
    ),
    "medical-tests": ReadyMade(
        _("Medical tests and base rates"),
        ["test-leaflet", "screening", "negative-result", "second-test", "needed-specificity"],
    ),
    "many-hypotheses": ReadyMade(
        _("Many hypotheses"),
        ["overall-faults", "which-press", "three-bags", "whodunit", "monty-hall"],
    ),
    "odds": ReadyMade(
        _("Odds and repeated evidence"),
        ["suspicious-word", "night-witness", "put-back", "two-sweets", "next-toss"],
    ),
    "test-accuracy": ReadyMade(
        _("Sensitivity, specificity and predictive values"),
        [
            "how-good-is-the-test",
            "what-a-result-is-worth",
            "planning-a-screening-day",
            "from-abstract-to-table",
        ],
    ),
    "likelihood-ratios": ReadyMade(
        _("Likelihood ratios and tests in series"),
        [
            "two-likelihood-ratios",
            "before-and-after-the-test",
            "safe-to-go-home",
            "tests-in-series",
        ],
    ),
    "expected-cost": ReadyMade(
        _("Deciding by expected cost"),
        ["insure-or-not", "wheel-at-the-fete", "stop-the-machine", "price-of-a-mistake"],
    ),
    "court": ReadyMade(
        _("Evidence in court"),
        ["jury-verdict", "matching-trace", "two-witnesses", "cleared-suspect", "expert-report"],
    ),
}
CHOICES = [(code, ready_made.title) for code, ready_made in READY_MADE.items()]
