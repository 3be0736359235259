"""What both of the editor's forms hold: a story and its numbers. Nothing here can fail."""

import re
from string import Template

from django.utils.datastructures import MultiValueDict

from bayesquiz.authoring.ranges import Table, parameter_from, typed_form
from problems.languages import ENGLISH, speaking
from problems.notation.typed_words import without_accents
from problems.scenario.field_types import on_one_line
from problems.scenario.formulas import names_in
from problems.scenario.loading import language_of
from problems.scenario.schema import MAX_PARAMETERS
from problems.scenario.spellings import plainly

_DOLLAR = re.compile(r"\$\$|\$\{\w+\}|\$[A-Za-z]\w*|\$", re.ASCII)
_WORD = re.compile(r"[^\W\d]\w+")
_NAMED = re.compile(rf"\$\$|\$\{{?{_WORD.pattern}")
_CELL_BORDER = re.compile(r"\t|\|(?![^()]*\))")
_RULED_LINE = re.compile(r"[\s|:+]*--[\s|:+-]*")
_NEW_LINE_MEANT = re.compile(r"(?<!\n)\n(?= *(?:[A-Z•*]|[-–] |\(?\w[.)] ))")
# Where nouns have capitals, one at the start of a line tells nothing.
_NEW_LINE_AFTER_A_STOP = re.compile(r"(?<=[.:?!])\n(?!\n)|(?<!\n)\n(?= *(?:[•*]|[-–] |\(?\w[.)] ))")
_DERIVED = ("asked", "legend", "sentence")
_RESULTS = ("answer", "money", "before", "after")
_ARROW = re.compile(r"=>|⇒")


def _unaccented(name: re.Match[str]) -> str:
    """A file's names are ASCII, so $größe is kept as $grosse."""
    return name[0] if name[0].isascii() else without_accents(name[0].casefold())


def present(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


class FieldReader:
    def __init__(self, data: "MultiValueDict[str, str]") -> None:
        self.data = data
        self.language = language_of({"language": data.get("language")})
        self.mentioned: list[str] = []
        self._words: list[str] = []

    def plain(self, name: str) -> str:
        return "\n".join((self.data.get(name) or "").replace("\0", "").splitlines()).strip(" \n")

    def count(self, name: str, least: int, most: int) -> int:
        typed = self.plain(name)[:3]
        return min(max(int(typed) if typed.isdecimal() else 0, least), most)

    def text(self, name: str) -> str:
        """A dollar sign that starts no name is a dollar sign, and names have no capitals."""
        typed = _NAMED.sub(_unaccented, self.plain(name))
        text = _DOLLAR.sub(lambda found: "$$" if found[0] == "$" else found[0].lower(), typed)
        self.mentioned += Template(text).get_identifiers()
        return text

    def _mention(self, formula: str) -> None:
        with speaking(self.language):  # The last word of “5 Prozent” is no name.
            self.mentioned += names_in(plainly(formula))

    def formula(self, name: str) -> str:
        formula = _WORD.sub(_unaccented, self.plain(name))
        self._mention(formula)
        return formula

    def conclusion(self, name: str) -> str | list[Table]:
        """A line with an arrow has a condition before it. Other lines run on as one text."""
        endings: list[Table] = []
        mentioned = len(self.mentioned)
        for line in lines_of(self.text(name)):
            when, text = _ARROW.split(line, 1) if _ARROW.search(line) else ("", line)
            when, text = when.strip(), text.strip()
            if not when and endings and "when" not in endings[-1]:
                endings[-1]["text"] += f" {text}"
            else:
                endings.append(present({"when": when}) | {"text": text})
            if not name.startswith("parts."):  # A part's condition is notation, with $ for names.
                self._mention(when)
        self.mentioned[mentioned:] = [n for n in self.mentioned[mentioned:] if n not in _RESULTS]
        return endings[0]["text"] if [list(each) for each in endings] == [["text"]] else endings

    def story(self) -> Table:
        """Return the keys that every scenario has. `parameters` must be read last of all."""
        names, *word_sets = _cells(self.plain("settings")) or [[]]
        names = [without_accents(name.casefold()).lstrip("$") for name in names]
        self._words = names
        is_english = self.language == ENGLISH
        new_line = _NEW_LINE_MEANT if is_english else _NEW_LINE_AFTER_A_STOP
        return {
            "language": "" if is_english else self.language,
            "title": self.plain("title"),
            "level": self.count("level", 1, 3),
            "story": new_line.sub("\n\n", self.text("story")),
            "table": _table(self.text("table")),
            "require": lines_of(self.formula("require")),
            "shuffle": [names_in(line) for line in lines_of(self.formula("shuffle"))],
            "coincides": self.data.getlist("coincides"),
            "settings": [dict(zip(names, words, strict=False)) for words in word_sets],
        }

    def parameters(self) -> Table:
        """Each name that is mentioned gets a row, and a row with figures in it is never dropped."""
        with speaking(self.language):
            return self._parameters()

    def _parameters(self) -> Table:
        rows = [name.partition(".")[2] for name in self.data if name.startswith("parameters.")]
        typed = {
            name: _WORD.sub(_unaccented, self.plain(f"parameters.{name}"))
            for name in rows[: 2 * MAX_PARAMETERS]
        }
        made_from = {
            name: names_in(plainly(parameter_from(text, "", "", {}).get("formula", "")))
            for name, text in typed.items()
        }
        wanted = [*self.mentioned, *(name for names in made_from.values() for name in names)]
        wanted = [name for name in wanted if name not in (*_DERIVED, *self._words)][:1000]
        waiting = [n for n in dict.fromkeys([*typed, *wanted]) if typed.get(n) or n in wanted]
        del waiting[2 * MAX_PARAMETERS :]
        found: Table = {}
        while waiting:  # a formula comes after the parameters that it is made from
            name = next(
                (n for n in waiting if set(made_from.get(n, ())) <= found.keys()), waiting[0]
            )
            waiting.remove(name)
            show, unit = self.plain(f"show.{name}"), self.plain(f"unit.{name}")
            found[name] = parameter_from(typed.get(name, ""), show, unit, found)
        return found


def _cells(text: str) -> list[list[str]]:
    lines = (line for line in text.split("\n") if line.strip())
    return [[cell.strip() for cell in _CELL_BORDER.split(line)] for line in lines]


def _table(text: str) -> list[list[str]]:
    """A pasted table may have rules and borders, and a typed one may lack its empty corner."""
    rows = _cells("\n".join(line for line in text.split("\n") if not _RULED_LINE.fullmatch(line)))
    if rows and all(len(row) > 2 and row[0] == row[-1] == "" for row in rows):
        rows = [row[1:-1] for row in rows]
    if {len(row) - len(rows[0]) for row in rows[1:]} == {1} and rows[0][0]:
        rows[0].insert(0, "")
    return rows


def flowed(text: str) -> str:
    """Undo a file's line breaks within paragraphs, and the second dollar sign of a price."""
    text = re.sub(r"\$\$(?=\d)", "$", text)
    return "\n\n".join(on_one_line(block) for block in re.split(r"\n\s*\n", text.strip()))


def conclusion_field(conclusion: str | list[Table]) -> str:
    """Return what `FieldReader.conclusion` reads."""
    lines = []
    for ending in [{"text": conclusion}] if isinstance(conclusion, str) else conclusion:
        when, text = ending.get("when", ""), on_one_line(flowed(ending["text"]))
        lines.append(f"{when} => {text}".strip() if when or _ARROW.search(text) else text)
    return "\n".join(lines)


def _lines(rows: list[list[str]]) -> str:
    return "\n".join(" | ".join(row) for row in rows)


def story_fields(document: Table) -> Table:
    """Return what the fields that `story` and `parameters` read hold."""
    word_sets = document.get("settings", [])
    names = list(dict.fromkeys(name for words in word_sets for name in words))
    fields: Table = {
        "language": language_of(document),
        "title": document.get("title", ""),
        "level": document.get("level", 2),
        "story": flowed(document.get("story", "")),
        "table": _lines(document.get("table", [])),
        "require": "\n".join(document.get("require", [])),
        "shuffle": "\n".join(", ".join(row) for row in document.get("shuffle", [])),
        "coincides": document.get("coincides", []),
        "settings": _lines([names, *([words.get(n, "") for n in names] for words in word_sets)]),
    }
    for name, parameter in document.get("parameters", {}).items():
        parts = (f"parameters.{name}", f"show.{name}", f"unit.{name}")
        with speaking(fields["language"]):
            fields.update(zip(parts, typed_form(parameter, document["parameters"]), strict=True))
    return fields
