"""A problem and its solution as plain HTML, which no platform's sanitiser or filter changes.

Working is written on one line, since a Moodle that cleans its questions drops MathML.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape

from problems.diagrams.counts import CountTable
from problems.messages import gettext
from problems.notation import formatting
from problems.notation.conventions import Run, runs
from problems.notation.expressions import Equation
from problems.notation.inline import plain
from problems.notation.parse import AnswerFormat
from problems.questions.base import Question
from problems.questions.blanks import Blanks, Branch, Cell
from problems.questions.statement import Statement

# The platforms look in the text itself for $$ and \( (formulas), @@, [tex], {…}, a row of
# underscores (where the answer box goes) and addresses. A word joiner hides each, unseen.
_TRIGGERS = re.compile(r"(?<=[\\@\[{])|(?<=\$)(?=\$)|(?<=_)(?=_)|(?<=:)(?=//)")
_JOINER = "\N{WORD JOINER}"
# No stylesheet travels with a question.
_TABLE_LOOK = 'border="1" cellpadding="6" style="margin-bottom:1em;"'
_BAR_LOOK = 'style="text-decoration:overline;"'


def inert(content: str | Equation) -> str:
    return _TRIGGERS.sub(_JOINER, plain(str(content)))


def text(content: str | Equation) -> str:
    return "".join(map(_set, runs(plain(str(content)))))


def _set(run: Run) -> str:
    html = escape(_TRIGGERS.sub(_JOINER, run.text), quote=False)
    html = f"<span {_BAR_LOOK}>{html}</span>" if run.is_barred else html
    return f"<sub>{html}</sub>" if run.is_lowered else html


def paragraph(content: str | Equation) -> str:
    return f"<p>{text(content)}</p>"


def heading(title: str) -> str:
    return f"<h4>{text(title)}</h4>"


def listed(lines: Iterable[str], tag: str = "ul") -> str:
    items = "".join(f"<li>{text(line)}</li>" for line in lines)
    return items and f"<{tag}>{items}</{tag}>"


def instruction(answer_format: AnswerFormat, power: int = 0) -> str:
    """Say what the box takes: the answer times 10 to this power."""
    factor = (
        formatting.whole(10**power)
        if power <= 9
        else gettext("10 to the power {power}").format(power=power)
    )
    if answer_format is AnswerFormat.COUNT:
        return gettext("Give a whole number.")
    if answer_format is AnswerFormat.AMOUNT and power:
        return gettext(
            "Give the answer multiplied by {factor}, as one decimal number with no unit. Keep "
            "at least three significant digits."
        ).format(factor=factor)
    if answer_format is AnswerFormat.AMOUNT:
        return gettext(
            "Give one decimal number, with no unit. Keep at least three significant digits."
        )
    if answer_format is AnswerFormat.ODDS and power:
        return gettext(
            "Give the odds as one decimal number: 5 to 4 is 1.25. Multiply that by "
            "{factor} before you enter it. Keep at least two significant digits."
        ).format(factor=factor)
    if answer_format is AnswerFormat.ODDS:
        return gettext(
            "Give the odds as one decimal number: 5 to 4 is 1.25. Keep at least two "
            "significant digits."
        )
    if power == 0:
        return gettext(
            "Give a decimal such as 0.123, not a fraction or a percentage. Keep at "
            "least two significant digits, and more if it would round to 1."
        )
    if power == 2:
        return gettext(
            # xgettext:no-python-format
            "Give a percentage without the % sign: for 12.3%, enter 12.3. Keep at "
            "least two significant digits, and more if it would round to 100."
        )
    return gettext(
        "Give the probability multiplied by {factor}, as a decimal. Keep at least "
        "two significant digits, and more if it would round to {factor}."
    ).format(factor=factor)


def not_a_decimal() -> str:
    return gettext(
        "Moodle read that as 1 or more: it may stop at a fraction’s line. Did you "
        "give a fraction or a percentage? Give a decimal such as 0.123."
    )


def story(question: Question) -> str:
    statement = Statement.of(question)
    return "".join(map(paragraph, statement.paragraphs)) + _table(statement.table)


def asked(question: Question) -> str:
    statement = Statement.of(question)
    exhibit = listed((f"{words} {working}".rstrip() for words, working in statement.exhibit), "ol")
    if question.letter:
        return f"<p><strong>({question.letter}) {text(statement.question)}</strong></p>{exhibit}"
    return f"{exhibit}<p><strong>{text(statement.question)}</strong></p>"


def question(question: Question, power: int = 0) -> str:
    is_number = not (question.choices or question.needs_marking)
    how = paragraph(instruction(question.answer_format, power)) if is_number else ""
    return story(question) + asked(question) + how


def part_heading(question: Question) -> str:
    name = gettext("Part ({letter})").format(letter=question.letter)
    return f"<h3>{text(name)}</h3>" if question.letter else ""


def boxes(blanks: Blanks, box: Callable[[Cell], str]) -> str:
    """Lay out the HTML that `box` gives for each cell. A tree is a table that forks rightwards."""
    if blanks.layout == "tree":
        rows = list(_paths(blanks.branches, box))
    else:
        rows = ["<td></td>" + "".join(f'<th scope="col">{text(c)}</th>' for c in blanks.columns)]
        for name, cells in blanks.rows:
            filled = "".join(f"<td>{box(cell)}</td>" for cell in cells)
            rows.append(f'<th scope="row">{text(name)}</th>{filled}')
    return f"<table {_TABLE_LOOK}><tbody><tr>{'</tr><tr>'.join(rows)}</tr></tbody></table>"


def _paths(branches: Sequence[Branch], box: Callable[[Cell], str]) -> Iterator[str]:
    for label, cell, onward in branches:
        first, *rest = list(_paths(onward, box)) or [""]
        yield f'<td rowspan="{1 + len(rest)}">{text(label)}<br/>{box(cell)}</td>{first}'
        yield from rest


def solution(question: Question) -> str:
    if question.needs_marking:
        return paragraph(question.guide)
    parts = []
    if question.blanks and not question.choices:
        parts.append(boxes(question.blanks, lambda cell: text(cell.shown_key)))
    for section in [] if parts and not question.has_route else question.solution():
        lines = (_line(*line) for line in section.lines)
        parts += [heading(section.title), section.text and paragraph(section.text), listed(lines)]
        if section.table:
            parts.append(_counts(section.table, section.title))
    return "".join(parts)


def lead_of(label: str, working: str | Equation) -> str:
    """Return the label of a line in a solution, with a colon if it needs one."""
    needs_colon = label and working and not label.endswith("?")
    # Translators: Before a calculation, as in “The answer: 3/11”.
    return gettext("{label}:").format(label=label) if needs_colon else label


def _line(label: str, working: str | Equation) -> str:
    return f"{lead_of(label, working)} {working}".lstrip()


def _counts(table: CountTable, under: str) -> str:
    caption = "" if table.caption == under else table.caption
    return _table(table.cells(), caption)


def _table(rows: Sequence[Sequence[str]], caption: str = "") -> str:
    def cell(row: int, column: int, content: str) -> str:
        if not content:
            return "<td></td>"
        if row and column:
            return f"<td>{text(content)}</td>"
        return f'<th scope="{"row" if row else "col"}">{text(content)}</th>'

    body = "".join(
        f"<tr>{''.join(cell(row, *entry) for entry in enumerate(cells))}</tr>"
        for row, cells in enumerate(rows)
    )
    title = caption and f"<caption>{text(caption)}</caption>"
    return body and f"<table {_TABLE_LOOK}>{title}<tbody>{body}</tbody></table>"
