"""The gradebook's rows as HTML. A template takes seconds over a large class's 20,000 cells."""

from decimal import Decimal
from functools import cache

from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from bayesquiz.assignments.cells import Cell
from bayesquiz.common.points import points_shown, points_text
from bayesquiz.reports.gradebook import Gradebook
from problems import numerals


def table_rows(book: Gradebook) -> SafeString:
    sets = [column.assignment.pk for column in book.columns]
    links = [reverse("student_work", args=[pk, 0]).removesuffix("0/") for pk in sets]
    words, out_of = cache(_words), escape(_("{points} of {possible}"))
    rows = []
    for row in book.rows:
        student, id, percent = row.student, row.student.pk, row.percent
        late = [pk in row.late for pk in sets]
        provisional = [pk in row.provisional for pk in sets]
        shown = zip(links, map(words, row.cells, row.counted, late, provisional), strict=True)
        cells = "".join([f'<td><a href="{link}{id}/">{text}</a></td>' for link, text in shown])
        total = out_of.format(points=points_shown(row.total), possible=points_shown(row.possible))
        share = "" if percent is None else numerals.local(f"{points_text(percent)}%")
        total += _provisional() if row.provisional else ""
        rows.append(
            f'<tr><th scope="row">{escape(student.label)}</th>{cells}'
            f"<td>{total}</td><td>{share}</td></tr>"
        )
    return mark_safe("\n".join(rows))


def _words(cell: Cell, counted: Decimal | None, late: bool, provisional: bool) -> str:
    if cell.points is None:
        return format_html("<i>{}</i>", cell if counted is None else _("Missed: 0"))
    if counted is None:
        return format_html("<i>{}</i>", _("Opened"))
    overridden = _sign("*", _("(overridden)")) if cell.overridden else ""
    unmarked = _sign("†", _("(a late answer is not marked)")) if late else ""
    return f"{cell}{overridden}{unmarked}{_provisional() if provisional else ''}"


def _provisional() -> str:
    return _sign("‡", _("(provisional: an explanation is not marked yet)"))


def _sign(sign: str, meaning: str) -> str:
    return format_html(
        '<span aria-hidden="true">{}</span><span class="unseen"> {}</span>', sign, meaning
    )
