"""The calculator's four ways of giving figures. Each is a form that yields a question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import comb
from typing import TYPE_CHECKING, Any, ClassVar

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from problems.model import ImpossibleError, givens
from problems.model.shorthand import exceeds_digits
from problems.model.table import Model, Row, add
from problems.notation import formatting
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, read_answer
from problems.numerals import Sentence
from problems.problem import (
    Ask,
    Given,
    Phrase,
    Problem,
    QuestionType,
    Wording,
    plain_next,
    storyless,
)
from problems.questions import question_for
from problems.questions.base import BayesQuestion

MAX_HYPOTHESES = 10
MAX_OBSERVATIONS = 30
MAX_NAME = 16
MAX_CHARACTERS = 8_000
MAX_DIGITS = 1_000
if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MAX_COUNT = 10**9


class _ExactField(forms.Field):
    """Reads a figure exactly, in any spelling that a typed answer may have."""

    answer_format: AnswerFormat

    def __init__(self, label: "StrOrPromise", **options: Any) -> None:
        attrs = {"autocomplete": "off", "data-figure": self.answer_format.value}
        super().__init__(label=label, widget=forms.TextInput(attrs), **options)
        self.error_messages["required"] = gettext_lazy("This needs a figure.")

    def to_python(self, value: str | None) -> Fraction | None:
        try:
            return read_answer(value, self.answer_format).value if value and value.strip() else None
        except UnreadableError as error:
            raise forms.ValidationError(str(error)) from None


class RateField(_ExactField):
    answer_format = AnswerFormat.PROBABILITY


class CountField(_ExactField):
    answer_format = AnswerFormat.COUNT

    def __init__(self, label: "StrOrPromise", most: int = MAX_COUNT) -> None:
        super().__init__(label)
        self.most = most

    def validate(self, value: Fraction | None) -> None:
        super().validate(value)
        if value is not None and (value.denominator != 1 or value > self.most):
            raise forms.ValidationError(
                Sentence(_("Give a whole number from 0 to {most:,}.")).format(most=self.most)
            )


def _stated(value: Fraction) -> str:
    return formatting.percent(value) if formatting.is_short(value) else formatting.exact(value)


def _model(names: tuple[str, ...], priors: Row, observations: Sequence[Row]) -> Model:
    """Refuse, before multiplying, figures whose working and pictures would take long."""
    if exceeds_digits((priors, *observations), MAX_DIGITS):
        raise ImpossibleError(
            Sentence(
                _("The exact working would run to more than {most:,} digits. Round the figures.")
            ).format(most=MAX_DIGITS)
        )
    return Model(names, priors, tuple(observations))


def _size(query: Mapping[str, Any], name: str, lowest: int, highest: int, usual: int) -> int:
    text = str(query.get(name, ""))
    return min(max(int(text), lowest), highest) if text.isdecimal() and len(text) < 9 else usual


class Figures(forms.Form):
    title: ClassVar[str]
    example: ClassVar[dict[str, str]]
    defaults: ClassVar[dict[str, str]] = {}
    hypotheses = observations = 0
    """How many there are, in the forms that let the user choose."""
    in_turn: Problem | None = None
    """The observations one by one, where the problem takes them together in any order."""

    def __init__(self, query: Mapping[str, Any]) -> None:
        """A query with no figures at all shows the example."""
        has_figures = any(name in query for name in self.example)
        data = {name: query[name] for name in query} if has_figures else self._example()
        data = self.defaults | data
        too_long = sum(map(len, data.values())) > MAX_CHARACTERS
        # An unbound form shows the text again without reading it.
        super().__init__(
            None if too_long else data, initial=data, label_suffix="", use_required_attribute=False
        )
        self.refusal = ""
        """Why there is no answer, where no one field is at fault."""
        if too_long:
            self.refusal = Sentence(
                _("The figures come to more than {most:,} characters. Shorten them.")
            ).format(most=MAX_CHARACTERS)
        self.groups: list[tuple[str, list[forms.BoundField]]] = []
        self.lay_out(data)

    def _example(self) -> dict[str, str]:
        return {
            field: _(text) if field.startswith("name") else formatting.local(text)
            for field, text in self.example.items()
        }

    def lay_out(self, data: dict[str, str]) -> None:
        self.groups.append(("", list(self)))

    def build(self, cleaned: dict[str, Any]) -> Problem:
        raise NotImplementedError

    def complaints(self) -> list[tuple[str, str]]:
        """Return the first few faults, each with the place of its field."""
        return [
            (f"{legend}, {field.label}".removeprefix(", "), str(field.errors[0]))
            for legend, fields in self.groups
            for field in fields
            if field.errors
        ][:3]

    def question(self) -> BayesQuestion | None:
        """Return None if there is none. `refusal` or `complaints` then says why."""
        try:
            return question_for(self.build(self.cleaned_data)) if self.is_valid() else None
        except ImpossibleError as reason:
            self.refusal = str(reason)
            return None


class TestFigures(Figures):
    title = gettext_noop("A test")
    example = {
        "prevalence": "1%",
        "sensitivity": "90%",
        "specificity": "91%",
        "positives": "1",
        "negatives": "0",
    }
    defaults = {"positives": "1", "negatives": "0"}
    prevalence = RateField(gettext_lazy("Prevalence"))
    sensitivity = RateField(gettext_lazy("Sensitivity"))
    specificity = RateField(gettext_lazy("Specificity"))
    positives = CountField(gettext_lazy("Positive results"), MAX_OBSERVATIONS // 2)
    negatives = CountField(gettext_lazy("Negative results"), MAX_OBSERVATIONS // 2)

    def build(self, cleaned: dict[str, Any]) -> Problem:
        prior, hit, spared = (
            cleaned[name] for name in ("prevalence", "sensitivity", "specificity")
        )
        results = ["positive"] * int(cleaned["positives"]) + ["negative"] * int(
            cleaned["negatives"]
        )
        if not results:
            raise ImpossibleError(_("Give at least one result."))
        rates = {"positive": (hit, 1 - spared), "negative": (1 - hit, spared)}
        stated: dict[str, list[str | None]] = {
            "positive": [_stated(hit), f"1 − {_stated(spared)}"],
            "negative": [f"1 − {_stated(hit)}", _stated(spared)],
        }
        phrases = {
            "positive": Phrase(_("positive"), _("the test is positive"), _("test positive")),
            "negative": Phrase(_("negative"), _("the test is negative"), _("test negative")),
        }
        labels = tuple(phrases[result].label for result in results)
        seen, otherwise = (
            Phrase(_("These results"), _("these results come up"), _("get these results")),
            _("Others"),
        )
        if len(results) == 1:
            seen = phrases[results[0]]
            otherwise = phrases["negative" if results == ["positive"] else "positive"].label
        people = (
            Phrase(_("Condition"), _("the person has the condition"), _("have the condition")),
            Phrase(
                _("No condition"), _("the person does not have it"), _("do not have the condition")
            ),
        )
        in_turn = Problem(
            _model(("ill", "well"), (prior, 1 - prior), [rates[result] for result in results]),
            Ask(QuestionType.POSTERIOR),
            Given([_stated(prior), None], [stated[result] for result in results]),
            Wording(_("people"), _("who"), people, seen, otherwise, plain_next(), labels),
        )
        if len(set(results)) == 1:
            return in_turn
        self.in_turn = in_turn
        return _in_any_order(in_turn, comb(len(results), results.count("positive")))


def _in_any_order(problem: Problem, orders: int) -> Problem:
    """Return the problem whose evidence is the same results in any of so many orders."""

    def stated(column: Sequence[str | None]) -> str:
        powers = (f"({text})" + f"^{n}" * (n > 1) for text, n in Counter(column).items())
        return " × ".join([str(orders), *powers])

    together = tuple(orders * rate for rate in problem.model.likelihoods)
    columns = zip(*problem.given.observations, strict=True)
    evidence = Phrase(
        _("These results"),
        _("these results come up in some order"),
        _("get these results in some order"),
    )
    return replace(
        problem,
        model=replace(problem.model, observations=(together,)),
        given=replace(problem.given, observations=[[*map(stated, columns)]]),
        wording=replace(problem.wording, evidence=evidence, observations=()),
    )


class MarginalFigures(Figures):
    title = gettext_noop("With a marginal")
    example = {"prior": "15%", "likelihood": "89%", "marginal": "18%"}
    prior = RateField(gettext_lazy("Prior, P(H)"))
    likelihood = RateField(gettext_lazy("Likelihood, P(E|H)"))
    marginal = RateField(gettext_lazy("Marginal, P(E)"))

    def build(self, cleaned: dict[str, Any]) -> Problem:
        prior, likelihood, overall = (cleaned[name] for name in self.example)
        priors, names = (prior, 1 - prior), ("H", _("Not H"))
        rates = givens.from_marginal(priors, [likelihood, None], overall)
        phrases = (
            Phrase("H", _("the hypothesis is true"), _("fit the hypothesis")),
            Phrase(_("Not H"), _("the hypothesis is false"), _("do not fit the hypothesis")),
        )
        return Problem(
            _model(names, priors, [rates]),
            Ask(QuestionType.POSTERIOR),
            Given([_stated(prior), None], [[_stated(likelihood), None]], _stated(overall)),
            replace(storyless(names), hypotheses=phrases),
        )


class _NamedFigures(Figures):
    """Figures for hypotheses that the user names."""

    def lay_out(self, data: dict[str, str]) -> None:
        named = sum(f"name{n}" in data for n in range(1, MAX_HYPOTHESES + 1))
        self.hypotheses = _size(data, "hypotheses", 2, MAX_HYPOTHESES, max(named, 2))
        self.numbers = range(1, self.hypotheses + 1)
        for n in self.numbers:
            name = forms.CharField(label=_("Name"), max_length=MAX_NAME, required=False)
            self._group(
                _("Hypothesis {number}").format(number=n), {f"name{n}": name} | self.fields_for(n)
            )
        if data.get("of") not in [str(n) for n in self.numbers]:
            data["of"] = "1"
        choices = [(n, _("Hypothesis {number}").format(number=n)) for n in self.numbers]
        self._group(
            "", {"of": forms.TypedChoiceField(label=_("Ask about"), choices=choices, coerce=int)}
        )

    def fields_for(self, n: int) -> dict[str, forms.Field]:
        raise NotImplementedError

    def _group(self, legend: str, fields: Mapping[str, forms.Field]) -> None:
        self.fields.update(fields)
        self.groups.append((legend, [self[name] for name in fields]))

    def column(self, prefix: str) -> list[Any]:
        return [self.cleaned_data[f"{prefix}{n}"] for n in self.numbers]

    def named(self, priors: Row, observations: list[Row], given: Given) -> Problem:
        names = tuple(
            name or _("Hypothesis {number}").format(number=n)
            for n, name in enumerate(self.column("name"), 1)
        )
        if len(set(names)) < len(names):
            raise ImpossibleError(_("Give each hypothesis a name of its own."))
        ask = Ask(QuestionType.POSTERIOR, of=self.cleaned_data["of"] - 1)
        return Problem(_model(names, priors, observations), ask, given, storyless(names))


class RateFigures(_NamedFigures):
    title = gettext_noop("Any rates")
    example = {
        "name1": gettext_noop("Machine A"), "prior1": "50%", "rate1_1": "1%",
        "name2": gettext_noop("Machine B"), "prior2": "30%", "rate1_2": "4%",
        "name3": gettext_noop("Machine C"), "prior3": "", "rate1_3": "10%",
    }  # fmt: skip

    def lay_out(self, data: dict[str, str]) -> None:
        given = sum(f"rate{n}_1" in data for n in range(1, MAX_OBSERVATIONS + 1))
        self.observations = _size(data, "observations", 1, MAX_OBSERVATIONS, max(given, 1))
        super().lay_out(data)

    def fields_for(self, n: int) -> dict[str, forms.Field]:
        rates = {
            f"rate{seen}_{n}": RateField(_("Chance of observation {number}").format(number=seen))
            for seen in range(1, self.observations + 1)
        }
        return {f"prior{n}": RateField(_("Prior (blank for the rest)"), required=False), **rates}

    def build(self, cleaned: dict[str, Any]) -> Problem:
        priors = givens.shares(self.column("prior"))
        rows = [tuple(self.column(f"rate{seen}_")) for seen in range(1, self.observations + 1)]
        given = Given([*map(_stated, priors)], [[*map(_stated, row)] for row in rows])
        return self.named(priors, rows, given)


class CountFigures(_NamedFigures):
    title = gettext_noop("Counts")
    example = {
        "name1": gettext_noop("Bus"), "size1": "40", "seen1": "12",
        "name2": gettext_noop("Walked"), "size2": "60", "seen2": "6",
    }  # fmt: skip

    def fields_for(self, n: int) -> dict[str, forms.Field]:
        return {
            f"size{n}": CountField(_("Cases in this group")),
            f"seen{n}": CountField(_("Of those, with the evidence")),
        }

    def build(self, cleaned: dict[str, Any]) -> Problem:
        sizes, seen = self.column("size"), self.column("seen")
        priors, rates = givens.from_counts(add(sizes), sizes, seen, None)
        given = Given([*map(str, sizes)], [[*map(str, seen)]], total=str(sum(sizes)))
        return self.named(priors, [rates], given)


MODES: dict[str, type[Figures]] = {
    "test": TestFigures,
    "rates": RateFigures,
    "counts": CountFigures,
    "marginal": MarginalFigures,
}


def mode_of(query: Mapping[str, Any]) -> str:
    return mode if (mode := str(query.get("mode"))) in MODES else "test"
