"""The fields of an exercise in parts, and their wording."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from django import forms
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from bayesquiz.authoring.parts_documents import (
    REMOVED,
    Fields,
    filled_options,
    option_count,
    part_count,
)
from bayesquiz.authoring.story_form import Place, StoryForm
from bayesquiz.authoring.varying import Figure, figures_of, fixed_figure
from problems.curriculum import SKILLS
from problems.languages import speaking
from problems.scenario import samples
from problems.scenario.parts_schema import MAX_OPTIONS, MAX_PARTS


class PartsForm(StoryForm):
    """It shows all that was typed, so changing a part's kind and back again loses nothing."""

    def __init__(
        self, fields: Fields, sharing: str, numbers: Sequence[str], events: Sequence[str]
    ) -> None:
        super().__init__(fields.dict() | {"coincides": fields.getlist("coincides")}, sharing)
        self._typed = fields
        with translation.override(self.spoken):
            # Translators: One word, for examples such as P(late | bus).
            self._bus = bus = pgettext("the name of an event", "bus")
            self._late = late = pgettext("the name of an event", "late")
        self.title = self._text("title", _("Title"))
        self.story = self._text(
            "story",
            _("Story"),
            _("Type it with its real numbers. You can make them vary further down."),
            example=gettext_lazy("At a school, 30% of pupils come by bus. Of those, 20% are late…"),
            rows=6,
        )
        self.tree = self._text(
            "tree",
            _("A tree after the story"),
            _("Name its two or three stages. It is printed with all its figures."),
            example=f"{bus}, {late}",
        )
        self.given = self._text(
            "given",
            _("Givens"),
            _("One to a line, as on the board. Use the numbers as the story has them."),
            example=f"P({bus}) = 30%\nP({late} | {bus}) = 20%",
            rows=self._height("given", 5),
        )
        self.parts = [self._part(index) for index in range(part_count(fields))]
        self.has_room = len(self.parts) < MAX_PARTS
        self.removed = {name: fields[name] for name in fields if name.startswith(REMOVED)}
        self.removed_from = fields.get(f"{REMOVED}from", "")
        self.numbers = [self._named(name) for name in numbers]
        figures = [self._figure(figure) for figure in figures_of(fields)]
        self.figures = [row for row in figures if row["figure"].is_given]
        self.other_figures = [row for row in figures if not row["figure"].is_given]
        self.any_other_varies = any(row["values"].value() for row in self.other_figures)
        self.events = [self._event(name) for name in events]
        skills = [(slug, skill.name) for slug, skill in SKILLS.items()]
        self.more = self._story_options() | {
            "source": self._text("source", _("Where it comes from")),
            "skill": self._choice("skill", _("Skill"), [("", _("As the givens suggest")), *skills]),
        }

    def _height(self, name: str, least: int) -> int:
        return min(max(self._typed.get(name, "").count("\n") + 2, least), 25)

    def _tick(self, name: str, label: str) -> forms.BoundField:
        return self._add(name, forms.BooleanField(label=label))

    def _part(self, index: int) -> dict[str, Any]:
        name, letter = f"parts.{index}", ascii_lowercase[index]
        bus, late = self._bus, self._late

        def text(key: str, label: str, hint: str = "", eg: str = "", rows: int = 0) -> Any:
            place = _("Part ({letter}), “{label}”").format(letter=letter, label=label)
            return self._text(f"{name}.{key}", label, hint, place, eg, rows)

        def option(n: int) -> dict[str, Any]:
            label = _("Option {number}").format(number=n + 1)
            return {
                "text": text(f"options.{n}.text", label),
                "right": self._tick(f"{name}.options.{n}.right", _("Right")),
                "feedback": text(f"options.{n}.feedback", _("Said to those who choose it")),
                "when": text(f"options.{n}.when", _("Right only when"), eg="P(a) > P(b)"),
            }

        kinds = {
            "": _("A number, or yes or no"),
            "tree": _("A tree to fill in"),
            "table": _("A two-way table to fill in"),
            "choice": _("A choice that you write"),
            "explanation": _("An explanation that you mark"),
        }
        ask = _("Not the answer itself: that is worked out for you.")
        shown = _("One to a line. The student fills in all the others.")
        reason = _("Hints show this, so leave the answer out.")
        closing = _(
            "It ends this part’s solution. $answer is the answer, and $money is the answer to two "
            "decimal places. For a sentence that is not always true, give it a line with a "
            "condition first: P(late) > 0.5 => Most pupils are late."
        )
        options = [option(n) for n in range(option_count(self._typed, name))]
        self._places[name] = _("Part ({letter})").format(letter=letter)
        return {
            "name": name,
            "letter": letter,
            "kind": self._choice(f"{name}.kind", _("Answered with"), kinds.items()),
            "text": text("text", _("Question"), rows=2),
            "ask": text("ask", _("What it asks, in notation"), ask, f"P({bus} | {late})"),
            "stages": text("stages", _("Stages"), _("Two or three, in order."), f"{bus}, {late}"),
            "rows": text("rows", _("Rows"), eg=bus),
            "columns": text("columns", _("Columns"), eg=late),
            "total": text("total", _("Count it out of"), eg="1000"),
            "shown": text("shown", _("Boxes that come filled in"), shown, f"P({bus})", 2),
            "guide": text("guide", _("What a good answer says"), rows=2),
            "reason": text("reason", _("Why the figures are what they are"), reason, rows=2),
            "conclusion": text("conclusion", _("Closing sentence"), closing, rows=3),
            "points": text("points", _("Points"), eg="1"),
            "given": text(
                "given", _("Givens for this part only"), rows=self._height(f"{name}.given", 2)
            ),
            "instead": self._tick(f"{name}.instead", _("Use these in place of the story’s givens")),
            "keep_order": self._tick(f"{name}.keep_order", _("Keep the options in this order")),
            "choose": text("choose", _("How many are right, where conditions decide"), eg="1"),
            "options": options,
            "has_room": len(options) < MAX_OPTIONS,
        }

    def _named(self, name: str) -> dict[str, Any]:
        return self._number(name) | {
            "fixed": fixed_figure(self._typed, name),
            "was": self._typed.get(f"was.{name}", ""),
        }

    def _figure(self, figure: Figure) -> dict[str, Any]:
        label = _("Let {figure} vary over").format(figure=figure.written)
        example = figure.suggestion
        return {"figure": figure, "values": self._text(figure.field, label, example=example)}

    def _event(self, name: str) -> dict[str, Any]:
        labels = {
            "label": _("Short name"),
            "otherwise": _("Name for the rest"),
            "clause": _("Said of one case"),
        }
        examples = {"clause": pgettext_lazy("clause", "the person is ill")}
        with speaking(self.spoken):
            hints = {"clause": samples.with_clause("…")}
        return {
            "name": name,
            "fields": [
                self._text(
                    f"events.{name}.{key}", label, hints.get(key, ""), name, examples.get(key, "")
                )
                for key, label in labels.items()
            ],
        }

    def field_of(self, place: str) -> str:
        """Return the field, or else the part, that stands for this place in the file."""
        steps = place.split(".")
        if steps[2:3] == ["options"]:
            part = ".".join(steps[:2])
            filled = dict(enumerate(filled_options(self._typed, part)))
            option = filled.get(int(steps[3])) if steps[3:] else None
            if option is None:
                return part
            key = {"right": "when", "feedback": "feedback"}.get(steps[-1], "text")
            return f"{option}.{key}"
        stems = (".".join(steps[:length]) for length in range(len(steps), 0, -1))
        names = (name for stem in stems for name in (stem, f"{stem}.label"))
        return next((name for name in names if name in self._places), "")

    def place_of(self, field: str) -> Place:
        return Place(self._places.get(field, ""), field and f"id_{field}")
