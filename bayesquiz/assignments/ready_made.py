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
    "court": ReadyMade(
        _("Evidence in court"),
        ["jury-verdict", "matching-trace", "two-witnesses", "cleared-suspect", "expert-report"],
    ),
}
CHOICES = [(code, ready_made.title) for code, ready_made in READY_MADE.items()]
