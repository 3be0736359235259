"""The editor's fields and their wording. `documents` reads them, and the engine checks them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django import forms

from bayesquiz.authoring.documents import fields_from
from bayesquiz.authoring.models import Sharing
from bayesquiz.authoring.ranges import Table
from problems.grading.misconceptions import MISTAKES
from problems.model import Kind
from problems.model.task import TaskKind
from problems.scenario.schema import LEVELS

_KINDS = {
    Kind.POSTERIOR: "How likely a hypothesis now is",
    Kind.ODDS: "The odds of a hypothesis now",
    Kind.EVIDENCE: "How likely the evidence is overall",
    Kind.JOINT: "A hypothesis and the evidence together",
    Kind.PREDICTIVE: "What will be seen next",
    TaskKind.MOST_LIKELY: "Which hypothesis is most likely",
    TaskKind.SOLVE_FOR: "The input that reaches a target",
    TaskKind.NAME_QUANTITY: "The name of a quantity",
    TaskKind.SPOT_ERROR: "The error in a solution",
}
_SHOWS = {
    "": "As typed",
    "count": "Whole: 3",
    "words": "Word: three",
    "decimal": "0.25",
    "percent": "25%",
    "fraction": "1/4",
    "one-in": "1 in 4",
}
_TERMS = {
    "bayes": "Prior, likelihood, evidence, posterior",
    "test": "Prevalence, sensitivity, specificity",
    "symbols": "Symbols, such as P(E|H)",
}
_UNKNOWNS = {
    "prior": "Its chance before the evidence",
    "likelihood": "The chance of the evidence under it",
    "complement": "The chance of no such evidence under it",
}
_SECTIONS = {
    "hypotheses": "The hypotheses",
    "parameters": "The numbers",
    "evidence": "The evidence",
    "given": "The evidence",
    "next": "What comes next",
    "ask": "The question",
}
_EXAMPLES = {
    "hypotheses.0": ("Ill", "the person is ill", "are ill"),
    "hypotheses.1": ("Well", "the person is well", "are well"),
    "evidence": ("Positive", "the test is positive", "test positive"),
}


class Place(NamedTuple):
    """Where in the form a fault is."""

    words: str
    field_id: str


class EditorForm(forms.Form):
    def __init__(self, document: Table, sharing: str = Sharing.PRIVATE) -> None:
        super().__init__(initial=fields_from(document) | {"sharing": sharing}, label_suffix="")
        self._ids, self._places = list(document["hypotheses"]), dict[str, str]()
        self.names = [
            self.initial.get(f"hypotheses.{n}.label") or f"Hypothesis {n + 1}"
            for n in range(len(self._ids))
        ]
        self.numbers = [self._number(name) for name in document.get("parameters", {})]
        self.opening = self._opening()
        self.hypotheses = [self._hypothesis(index) for index in range(len(self._ids))]
        self.evidence = self._event("evidence", "The evidence") | {
            "otherwise": self._text("evidence.otherwise", "Name for the rest", example="Negative")
        }
        observed = range(self.initial["given.observations"])
        self.observations = [self._observation(index) for index in observed]
        self.coming = self._event("next", "What comes next") | {
            "rates": self._row("given.next", "Its chance if")
        }
        self.ask, self.more = self._ask(), self._more()

    def _add(self, name: str, field: forms.Field, place: str = "") -> forms.BoundField:
        field.required = False
        self.fields[name], self._places[name] = field, place or str(field.label)
        return self[name]

    def _text(
        self,
        name: str,
        label: str,
        hint: str = "",
        place: str = "",
        example: str = "",
        rows: int = 0,
    ) -> forms.BoundField:
        attrs: dict[str, Any] = {"autocomplete": "off"}
        attrs |= {"placeholder": f"e.g. {example}"} if example else {}
        attrs |= {} if name in ("title", "story") else {"autocapitalize": "none"}
        widget = forms.Textarea(attrs | {"rows": rows}) if rows else forms.TextInput(attrs)
        return self._add(name, forms.CharField(label=label, help_text=hint, widget=widget), place)

    def _choice(self, name: str, label: str, choices: Iterable[Any]) -> forms.BoundField:
        return self._add(name, forms.ChoiceField(label=label, choices=list(choices)))

    def _decision(self, name: str, label: str, choices: Iterable[Any]) -> forms.BoundField:
        """A choice that the key depends on, so none is made beforehand."""
        return self._choice(name, label, [("", "Choose…"), *choices])

    def _opening(self) -> list[forms.BoundField]:
        hint = "Write $ and a name, such as $rate, for each number that should vary."
        example = "An illness affects $rate of people. A test finds $hit of cases…"
        return [
            self._text("title", "Title"),
            self._text("story", "Story", hint, example=example, rows=7),
        ]

    def _number(self, name: str) -> dict[str, Any]:
        values = self._text(f"parameters.{name}", f"${name}", example="1% to 8%")
        return {
            "name": name,
            "values": values,
            "show": self._choice(f"show.{name}", "Written like", _SHOWS.items()),
            "unit": self._text(f"unit.{name}", "Followed by", example="ball / balls"),
        }

    def _event(self, name: str, place: str) -> dict[str, Any]:
        labels = {"label": "Short name", "clause": "Said of one case", "plural": "Said of many"}
        hints = {"clause": "“The probability that …”", "plural": "“How many of them …?”"}
        examples = _EXAMPLES.get(name, ("", "", ""))
        return {
            part: self._text(
                f"{name}.{part}", label, hints.get(part, ""), f"{place}, “{label}”", example
            )
            for (part, label), example in zip(labels.items(), examples, strict=True)
        }

    def _hypothesis(self, index: int) -> dict[str, Any]:
        label, example = "Chance before the evidence", "" if index else "1% or $rate"
        place = f"{self.names[index]}, “{label}”"
        prior = self._text(f"given.priors.{index}", label, place=place, example=example)
        return self._event(f"hypotheses.{index}", f"Hypothesis {index + 1}") | {"prior": prior}

    def _row(self, name: str, label: str) -> list[tuple[forms.BoundField, str]]:
        return [
            (self._text(f"{name}.{n}", label, place=f"{label} {hypothesis}"), hypothesis)
            for n, hypothesis in enumerate(self.names)
        ]

    def _observation(self, index: int) -> dict[str, Any]:
        name = f"given.observations.{index}"
        return {
            "rates": self._row(f"{name}.likelihoods", "Chance of the evidence if"),
            "alone": self._row(f"{name}.alone", "Chance as a first draw if"),
            "label": self._text(f"{name}.label", "Name in the pictures"),
            "times": self._text(f"{name}.times", "Times it is seen, independently", example="2"),
        }

    def _ask(self) -> dict[str, forms.BoundField]:
        hypotheses = list(enumerate(self.names))
        about = forms.MultipleChoiceField(
            label="About", choices=hypotheses, widget=forms.CheckboxSelectMultiple
        )
        hint = "Leave blank for the usual wording. $asked is the hypothesis asked about."
        return {
            "kind": self._decision("ask.kind", "Ask for", _KINDS.items()),
            "of": self._add("ask.of", about, "The question"),
            "text": self._text("ask.text", "Wording", hint, "The question’s wording", rows=2),
            "terms": self._choice("ask.terms", "Names to choose from", _TERMS.items()),
            "target": self._text("ask.target", "Chance that the hypothesis must reach"),
            "under": self._decision("ask.under", "The input belongs to", hypotheses),
            "unknown": self._decision("ask.unknown", "The input to find", _UNKNOWNS.items()),
        }

    def _more(self) -> dict[str, forms.BoundField]:
        methods = [(slug, mistake.title) for slug, mistake in MISTAKES.items()]
        coincides = forms.MultipleChoiceField(
            label="Wrong methods that equal the answer by design", choices=methods
        )
        texts = {
            "table": ("A table after the story", "A row to a line, with | between cells."),
            "require": ("Conditions on a draw", "One to a line, such as red < total."),
            "shuffle": (
                "Numbers that change places",
                "A row of names to a line, such as rate_a, hit_a. The rows swap values at random.",
            ),
            "settings": ("Words that vary", "A line of names (pet | food), then lines of words."),
        }
        total = "With this, give every chance above as a number of cases."
        overall = "With this, leave one hypothesis’s chance of the evidence blank."
        return {
            **{name: self._text(name, *words, rows=3) for name, words in texts.items()},
            "total": self._text("given.total", "Head count in all", total),
            "overall": self._text("given.evidence", "Overall chance of the evidence", overall),
            "coincides": self._add("coincides", coincides),
            "level": self._choice("level", "Level", LEVELS.items()),
            "cases": self._text("cases", "What the hints count", example="people"),
            "pronoun": self._add("pronoun", forms.BooleanField(label="They are people")),
            "sharing": self._choice("sharing", "Who can use and copy it", Sharing.choices),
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
        return Place(_SECTIONS.get(field.partition(".")[0], ""), "")
