"""The fields that both of the editor's forms have, and their wording."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.utils import translation
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bayesquiz.authoring.models import Sharing
from bayesquiz.authoring.ranges import Table, examples
from problems import messages
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.notation.formatting import local
from problems.scenario.loading import language_of
from problems.scenario.schema import LEVELS

_SENTENCES = ("title", "story", "text", "guide", "feedback", "reason", "conclusion")
_SHOWS = {
    "": gettext_lazy("As typed"),
    "count": gettext_lazy("Whole: 3"),
    "words": gettext_lazy("Word: three"),
    "decimal": "0.25",
    "percent": "25%",
    "fraction": "1/4",
    "one-in": gettext_lazy("1 in 4"),
}


class Place(NamedTuple):
    """Where in the form a fault is."""

    words: str
    field_id: str


class StoryForm(forms.Form):
    def __init__(self, fields: Table, sharing: str) -> None:
        super().__init__(initial=fields | {"sharing": sharing}, label_suffix="")
        self._places: dict[str, str] = {}
        self.spoken = self.initial["language"] = language_of(fields)
        with translation.override(self.spoken):
            self.examples = examples()
            self._shows = _SHOWS | {"decimal": local("0.25"), "percent": local("25%")}
        named = [(code, capfirst(name)) for code, name in settings.LANGUAGES]
        hint = _("Students get its hints and solutions in this language, whatever their own.")
        choice = forms.ChoiceField(label=_("Language of the story"), help_text=hint, choices=named)
        self.language = self._add("language", choice)

    def _in_its_language(self, example: object) -> str:
        """Return a lazy translation as the story's language has it, not the teacher's."""
        with translation.override(self.spoken):
            return str(example)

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
        example: object = "",
        rows: int = 0,
    ) -> forms.BoundField:
        attrs: dict[str, Any] = {"autocomplete": "off"}
        if example:
            told = self._in_its_language(example)
            attrs["placeholder"] = _("e.g. {example}").format(example=told)
        if not name.endswith(_SENTENCES):
            attrs["autocapitalize"] = "none"
        else:
            attrs["lang"] = self.spoken  # for the spelling checker
        widget = forms.Textarea(attrs | {"rows": rows}) if rows else forms.TextInput(attrs)
        return self._add(name, forms.CharField(label=label, help_text=hint, widget=widget), place)

    def _choice(self, name: str, label: str, choices: Iterable[Any]) -> forms.BoundField:
        return self._add(name, forms.ChoiceField(label=label, choices=list(choices)))

    def _number(self, name: str) -> dict[str, Any]:
        values = self._text(f"parameters.{name}", f"${name}", example=self.examples["range"])
        return {
            "name": name,
            "values": values,
            "show": self._choice(f"show.{name}", _("Written like"), self._shows.items()),
            "unit": self._text(
                f"unit.{name}", _("Followed by"), example=gettext_lazy("ball / balls")
            ),
        }

    def _story_options(self) -> dict[str, forms.BoundField]:
        methods = [(slug, each.title) for slug, each in MISCONCEPTIONS.items()]
        coincides = forms.MultipleChoiceField(
            label=_("Wrong methods that equal the answer by design"), choices=methods
        )
        texts = {
            "table": (_("A table after the story"), _("A row to a line, with | between cells.")),
            "require": (_("Conditions on a draw"), _("One to a line, such as red < total.")),
            "shuffle": (
                _("Numbers that change places"),
                _(
                    "A row of names to a line, such as rate_a, hit_a. "
                    "The rows swap values at random."
                ),
            ),
            "settings": (
                _("Words that vary"),
                _("A line of names (pet | food), then lines of words."),
            ),
        }
        return {
            **{name: self._text(name, *words, rows=3) for name, words in texts.items()},
            "coincides": self._add("coincides", coincides),
            "level": self._choice(
                "level", _("Level"), [(n, messages.gettext(name)) for n, name in LEVELS.items()]
            ),
            "sharing": self._choice("sharing", _("Who can use and copy it"), Sharing.choices),
        }
