"""Template filters: working and stories as MathML, a table of counts as a tree, and points."""

import re
from collections.abc import Iterator
from itertools import groupby

from django import template
from django.template.defaultfilters import stringfilter
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from bayesquiz.common.inline_maths import barred, prose, symbols
from bayesquiz.common.points import points_shown
from problems.diagrams.trees import count_tree
from problems.messages import gettext
from problems.notation import conventions, formatting, inline
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    Number,
    Operation,
    as_text,
    bracketed,
    names,
    shown,
    signed_terms,
)

register = template.Library()
_WIDEST_PIECE, _LONGEST_SYMBOL = 28, 12
"""In characters. A phone shows about thirty on a line."""
# A capital that starts a word, as in P(Condition), is text and not a symbol.
_LETTER = r"\b[A-Z](?:[₀-₉]+|\b)"
_SYMBOL_PARTS = re.compile(rf"(?P<mo>[()|])|(?P<mi>{_LETTER})|(?P<mtext>(?:(?!{_LETTER})[^()|])+)")


@register.filter
def maths(content: str | Equation) -> SafeString:
    """Return an Equation as MathML, and anything else as prose."""
    if not isinstance(content, Equation):
        return content if isinstance(content, SafeString) else prose(content)
    # Browsers do not break lines inside <math>, so each piece is an element of its own.
    sides = [_terms(side, "=" if index else "") for index, side in enumerate(content.sides)]
    if content.roughly:
        sides.append(iter([_math(f"{_sign('≈')}<mn>{escape(content.roughly)}</mn>")]))
    # Each side is a group, so that a line breaks between sides before it breaks within one.
    groups = map("".join, sides)
    return mark_safe(f'<span class="maths"><span>{"</span><span>".join(groups)}</span></span>')


@register.filter
def rule(text: str) -> SafeString:
    """Return a rule in symbols or words, such as "P(H|E) = P(H) × P(E|H) / P(E)", as MathML.

    For the lessons' own text. A division takes all that is on each side of it.
    """

    def tree(side: str) -> Expression:
        for sign in "/+×":
            left, found, right = side.replace(" · ", " × ").rpartition(f" {sign} ")
            if found:
                return Operation(sign, tree(left), tree(right))
        return Name(side)

    return maths(Equation(tuple(map(tree, text.split(" = ")))))


@register.filter
def breakable(figure: str) -> SafeString:
    """Let a long fraction wrap at its bar, and not within a number."""
    return mark_safe(escape(figure).replace("/", "/<wbr>"))


def _sign(sign: str) -> str:
    return f'<mo form="infix">{conventions.sign(sign)}</mo>' if sign else ""


def _terms(expression: Expression, lead: str) -> Iterator[str]:
    for sign, term in signed_terms(expression, lead):
        if _width(term) <= _WIDEST_PIECE:
            yield _math(_sign(sign) + _markup(term))
        elif isinstance(term, Operation) and term.sign in "×−" and not any(bracketed(term)):
            yield from _terms(term.left, sign)
            yield from _terms(term.right, term.sign)
        elif any(len(name) > _LONGEST_SYMBOL for name in names(term)):
            # Events named in words are set as text, which can wrap between the words.
            words = prose(as_text(term).replace(")/", ") / "))
            yield f"<span>{_math(_sign(sign)) if sign else ''}{words}</span>"
        else:
            yield _math(_sign(sign) + _markup(term))


def _math(markup: str) -> str:
    return f'<math displaystyle="true">{markup}</math>'


def _width(expression: Expression) -> int:
    if not isinstance(expression, Operation):
        return len(expression.text.replace(conventions.BAR, ""))
    sides = _width(expression.left), _width(expression.right)
    return max(sides) if expression.sign == "/" else sum(sides) + 3


def _markup(expression: Expression) -> str:
    if isinstance(expression, Number):
        return f"<mn>{escape(shown(expression))}</mn>"
    if isinstance(expression, Name):
        return f"<mrow>{_symbol(shown(expression))}</mrow>"
    sides = [_markup(expression.left), _markup(expression.right)]
    if expression.sign == "/":
        return f"<mfrac>{''.join(sides)}</mfrac>"
    wrapped = zip(sides, bracketed(expression), strict=True)
    left, right = (
        f"<mrow><mo>(</mo>{side}<mo>)</mo></mrow>" if wrap else side for side, wrap in wrapped
    )
    if expression.sign == "^":
        return f"<msup>{left}{right}</msup>"
    return f"<mrow>{left}{_sign(expression.sign)}{right}</mrow>"


def _symbol(text: str) -> str:
    def set_run(run: conventions.Run) -> str:
        markup = _SYMBOL_PARTS.sub(_symbol_part, run.text)
        return barred(markup) if run.is_barred else markup

    markup = ""
    for is_lowered, group in groupby(conventions.runs(text), key=lambda run: run.is_lowered):
        inner = "".join(map(set_run, group))
        if is_lowered:  # The P has been set already.
            before, tag, letter = markup.rpartition("<mi ")
            markup, inner = before, f"<msub>{tag}{letter}<mrow>{inner}</mrow></msub>"
        markup += inner
    return markup


@register.filter
def svg_text(text: str) -> SafeString:
    """Return a diagram's label with its bars drawn."""
    return mark_safe(
        "".join(
            f'<tspan class="barred">{escape(run.text)}</tspan>'
            if run.is_barred
            else escape(run.text)
            for run in conventions.runs(text)
        )
    )


@register.simple_tag
def notation() -> dict[str, object]:
    """What the keys for working need to know of the language being spoken."""
    return {
        "has_subscripts": conventions.has_subscripts(),
        "times": conventions.sign("×"),
        "and": gettext("and"),
        "not": gettext("not"),
    }


def _symbol_part(part: re.Match[str]) -> str:
    text = escape(part[0]).replace(" ", "&nbsp;")
    if part.lastgroup == "mo":
        gap = "0.15em" if text == "|" else "0"
        return f'<mo stretchy="false" lspace="{gap}" rspace="{gap}">{text}</mo>'
    # Automatic italics use characters that many phones have no font for; CSS slants these.
    return (
        f'<mi mathvariant="normal">{text}</mi>'
        if part.lastgroup == "mi"
        else f"<mtext>{text}</mtext>"
    )


register.filter(prose)
register.filter(symbols)
register.filter("plain", stringfilter(inline.plain))
register.filter("spoken", stringfilter(conventions.spoken))
register.filter("whole", formatting.whole)
register.filter("local", stringfilter(formatting.local))
register.filter("figure", formatting.plain)
register.filter(count_tree)
register.filter("points", points_shown)
