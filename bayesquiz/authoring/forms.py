"""The simple form's fields and their wording. `documents` reads them."""

from collections.abc import Iterable, Iterator
from typing import Any

from django import forms
from django.utils import translation
from django.utils.html import escape, format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from bayesquiz.authoring.documents import fields_from
from bayesquiz.authoring.models import Sharing
from bayesquiz.authoring.ranges import Table
from bayesquiz.authoring.story_form import Place, StoryForm
from problems import messages
from problems.questions import QUESTION_TYPES
from problems.scenario import samples

_TERMS = {
    "bayes": gettext_lazy("Prior, likelihood, evidence, posterior"),
    "test": gettext_lazy("Prevalence, sensitivity, specificity"),
    "symbols": gettext_lazy("Symbols, such as P(E|H)"),
}
_UNKNOWNS = {
    "prior": gettext_lazy("Its chance before the evidence"),
    "likelihood": gettext_lazy("The chance of the evidence under it"),
    "complement": gettext_lazy("The chance of no such evidence under it"),
}
_SECTIONS = {
    "hypotheses": gettext_lazy("The hypotheses"),
    "parameters": gettext_lazy("The numbers"),
    "evidence": gettext_lazy("The evidence"),
    "given": gettext_lazy("The evidence"),
    "next": gettext_lazy("What comes next"),
    "ask": gettext_lazy("The question"),
}
_PEOPLE = pgettext_lazy("cases", "people")
_EXAMPLES = {
    "hypotheses.0": (
        pgettext_lazy("label", "Ill"),
        pgettext_lazy("clause", "the person is ill"),
        pgettext_lazy("plural", "are ill"),
    ),
    "hypotheses.1": (
        pgettext_lazy("label", "Well"),
        pgettext_lazy("clause", "the person is well"),
        pgettext_lazy("plural", "are well"),
    ),
    "evidence": (
        pgettext_lazy("label", "Positive"),
        pgettext_lazy("clause", "the test is positive"),
        pgettext_lazy("plural", "test positive"),
    ),
}


def _numbered(index: int) -> str:
    return _("Hypothesis {number}").format(number=index + 1)


def _marked(index: int, name: str) -> str:
    """A label marks its hypothesis's name, so that a script can follow a change to it."""
    return format_html('<span data-name-of="{}">{}</span>', index, name)


def _within(part: str, label: str) -> str:
    return _("{part}, “{label}”").format(part=part, label=label)


class EditorForm(StoryForm):
    def __init__(self, document: Table, sharing: str = Sharing.PRIVATE) -> None:
        super().__init__(fields_from(document), sharing)
        self._ids = list(document["hypotheses"])
        self.names = [
            self.initial.get(f"hypotheses.{n}.label") or _numbered(n) for n in range(len(self._ids))
        ]
        self.numbers = [self._number(name) for name in document.get("parameters", {})]
        self.opening = self._opening()
        self.hypotheses = [self._hypothesis(index) for index in range(len(self._ids))]
        self.evidence = self._event("evidence", _("The evidence")) | {
            "otherwise": self._text(
                "evidence.otherwise",
                _("Name for the rest"),
                example=pgettext_lazy("label", "Negative"),
            )
        }
        observed = range(self.initial["given.observations"])
        self.observations = [self._observation(index) for index in observed]
        self.coming = self._event("next", _("What comes next")) | {
            "rates": self._row("given.next", _("Its chance if {hypothesis}")),
            "reason": self._text("next.reason", _("Why it has those chances"), rows=2),
        }
        self.reasons = [
            self._text("given.reason", _("Why the chances before the evidence are so"), rows=2),
            *map(self._reason, range(len(self._ids))),
        ]
        self.has_reasons = any(field.value() for field in self.reasons)
        self.conclusion = self._text(
            "conclusion",
            _("Closing sentence"),
            _(
                "It ends the solution, and says what the answer means. $answer is the answer. "
                "$before and $after are the chances before and after the evidence."
            ),
            example=gettext_lazy("Only about $answer of those who test positive are ill."),
            rows=4,
        )
        self.ask, self.more = self._ask(), self._more()

    def _decision(self, name: str, label: str, choices: Iterable[Any]) -> forms.BoundField:
        """A choice that the key depends on, so none is made beforehand."""
        return self._choice(name, label, [("", _("Choose…")), *choices])

    def _opening(self) -> list[forms.BoundField]:
        hint = _("Write $ and a name, such as $rate, for each number that should vary.")
        example = gettext_lazy("An illness affects $rate of people. A test finds $hit of cases…")
        return [
            self._text("title", _("Title")),
            self._text("story", _("Story"), hint, example=example, rows=7),
        ]

    def _event(self, name: str, place: str) -> dict[str, Any]:
        labels = {
            "label": _("Short name"),
            "clause": _("Said of one case"),
            "plural": _("Said of many"),
        }
        examples = _EXAMPLES.get(name, ("", "", ""))
        hints = self._in_use(name, *examples[1:])
        return {
            part: self._text(
                f"{name}.{part}", label, hints.get(part, ""), _within(place, label), example
            )
            for (part, label), example in zip(labels.items(), examples, strict=True)
        }

    def _in_use(self, name: str, clause: object, plural: object) -> dict[str, str]:
        """Return a hint's own sentence for each phrase. A script keeps the phrase up to date."""

        def phrase(field: str, example: object) -> str:
            example = str(example) or "…"
            typed = self.initial.get(field) or example
            return format_html(
                '<i data-phrase="{}" data-example="{}">{}</i>', field, example, typed
            )

        with translation.override(self.spoken):
            sentences = {
                "clause": format_html(
                    escape(samples.with_clause("{clause}")), clause=phrase(f"{name}.clause", clause)
                ),
                "plural": format_html(
                    escape(samples.with_plural("{cases}", "{plural}")),
                    cases=phrase("cases", _PEOPLE),
                    plural=phrase(f"{name}.plural", plural),
                ),
            }
        return {
            part: format_html('<q lang="{}">{}</q>', self.spoken, sentence)
            for part, sentence in sentences.items()
        }

    def _hypothesis(self, index: int) -> dict[str, Any]:
        label, example = (
            _("Chance before the evidence"),
            "" if index else gettext_lazy("1% or $rate"),
        )
        place = _within(self.names[index], label)
        prior = self._text(f"given.priors.{index}", label, place=place, example=example)
        return self._event(f"hypotheses.{index}", _numbered(index)) | {"prior": prior}

    def _reason(self, index: int) -> forms.BoundField:
        label, name = _("Why the evidence has its chance if {hypothesis}"), self.names[index]
        return self._text(
            f"hypotheses.{index}.reason",
            format_html(label, hypothesis=_marked(index, name)),
            place=label.format(hypothesis=name),
            rows=2,
        )

    def _row(self, name: str, label: str) -> list[forms.BoundField]:
        row = []
        for n, hypothesis in enumerate(self.names):
            marked = _marked(n, hypothesis)
            place = label.format(hypothesis=hypothesis)
            row.append(
                self._text(f"{name}.{n}", format_html(label, hypothesis=marked), place=place)
            )
        return row

    def _observation(self, index: int) -> dict[str, Any]:
        name = f"given.observations.{index}"
        return {
            "rates": self._row(f"{name}.likelihoods", _("Chance of the evidence if {hypothesis}")),
            "alone": self._row(f"{name}.alone", _("Chance as a first draw if {hypothesis}")),
            "label": self._text(f"{name}.label", _("Name in the pictures")),
            "times": self._text(f"{name}.times", _("Times it is seen, independently"), example="2"),
        }

    def _ask(self) -> dict[str, forms.BoundField]:
        kinds = [
            (kind, messages.gettext(question.label)) for kind, question in QUESTION_TYPES.items()
        ]
        hypotheses = list(enumerate(self.names))
        about = forms.MultipleChoiceField(
            label=_("About"), choices=hypotheses, widget=forms.CheckboxSelectMultiple
        )
        hint = _("Leave blank for the usual wording. $asked is the hypothesis asked about.")
        return {
            "kind": self._decision("ask.kind", _("Ask for"), kinds),
            "of": self._add("ask.of", about, _("The question")),
            "text": self._text("ask.text", _("Wording"), hint, _("The question’s wording"), rows=2),
            "terms": self._choice("ask.terms", _("Names to choose from"), _TERMS.items()),
            "target": self._text("ask.target", _("Chance that the hypothesis must reach")),
            "under": self._decision("ask.under", _("The input belongs to"), hypotheses),
            "unknown": self._decision("ask.unknown", _("The input to find"), _UNKNOWNS.items()),
        }

    def _more(self) -> dict[str, forms.BoundField]:
        total = _("With this, give every chance above as a number of cases.")
        overall = _("With this, leave one hypothesis’s chance of the evidence blank.")
        return self._story_options() | {
            "total": self._text("given.total", _("Head count in all"), total),
            "overall": self._text("given.evidence", _("Overall chance of the evidence"), overall),
            "cases": self._text(
                "cases",
                _("What the hints count"),
                _("A plural noun, with no article."),
                example=_PEOPLE,
            ),
            "pronoun": self._add("pronoun", forms.BooleanField(label=_("They are people"))),
        }

    def _candidates(self, field: str) -> Iterator[str]:
        parts = field.split(".")
        for at in (1,) if parts[0] == "hypotheses" else (-1,) if parts[0] == "given" else ():
            if len(parts) > 1 and parts[at] in self._ids:
                parts[at] = str(self._ids.index(parts[at]))
        for length in range(len(parts), 0, -1):
            stem = ".".join(parts[:length])
            yield from (stem, f"{stem}.label", f"{stem}.0")

    def place_of(self, field: str) -> Place:
        """Return the place in the form that stands for this field of the file."""
        for name in self._candidates(field):
            if name in self.fields:
                return Place(self._places[name], self[name].auto_id)
        return Place(str(_SECTIONS.get(field.partition(".")[0], "")), "")
