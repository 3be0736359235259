"""The mathematics in a story as MathML. It is set token by token, to keep the author's signs."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from problems.messages import gettext
from problems.notation.conventions import BAR, runs
from problems.notation.inline import Inline, pieces

_TOKEN = re.compile(
    r"(?P<number>(?:\d+(?:[.,\u202f]\d+)*|\.\d+)(?:\s?%)?)"
    r"|(?P<name>[^\W\d_](?:[^\W_]|[\u0300-\u036f'′’])*)"
    r"|(?P<sign>:=|\.\.|\S)"
)
_CONNECTIVES = ("and", "or", "not", "given", "in")
_RELATIONS = ("=", "≈", "<", ">", "≤", "≥", "≠", ":=", "~", "+")
_CLOSING = {"(": ")", "{": "}", "[": "]"}
_GAP = '<mspace width="0.28em"></mspace>'


class _Item(NamedTuple):
    markup: str
    sign: str = ""
    """Empty for an operand."""
    inside: str = ""
    """A bracket's contents, which stand bare in a fraction or a power."""


def prose(text: object) -> SafeString:
    """Return text as HTML, with its inline mathematics as MathML."""
    return mark_safe("".join(map(_piece, pieces(str(text)))))


def _piece(piece: str | Inline) -> str:
    if isinstance(piece, str) or not piece.is_notation:
        return symbols(str(piece))
    # Browsers do not break lines inside <math>, so each side is an element of its own.
    sides = [""]
    for item in _items(_TOKEN.finditer(str(piece))):
        if item.sign in _RELATIONS:
            sides.append("")
        sides[-1] += item.markup
    return "<wbr>".join(f"<math>{side}</math>" for side in sides if side)


def symbols(content: object) -> SafeString:
    """Return a sentence as HTML, with its subscripts and bars set."""
    text = str(content)
    as_html = mark_safe if isinstance(text, SafeString) else escape
    if "P_" not in text and BAR not in text:
        return as_html(text)
    html = ""
    for is_lowered, group in groupby(runs(text), key=lambda run: run.is_lowered):
        inner = "".join(_run(as_html(run.text), run.is_barred) for run in group)
        html += f"<sub>{inner}</sub>" if is_lowered else inner
    return mark_safe(html)


def _run(html: str, is_barred: bool) -> str:
    if not is_barred:
        return html
    denial = f'<span class="unseen">{escape(gettext("not"))} </span>'
    return f'{denial}<span class="barred">{html}</span>'


def barred(markup: str) -> str:
    """Return MathML under a bar. Phones have no font that stretches one, so it is a border."""
    return f'<mover accent="true" class="barred"><mrow>{markup}</mrow><mo>‾</mo></mover>'


def _tight(sign: str, gap: str = "0") -> str:
    return f'<mo stretchy="false" lspace="{gap}" rspace="{gap}">{escape(sign)}</mo>'


def _row(items: list[_Item]) -> str:
    return f"<mrow>{''.join(item.markup for item in items)}</mrow>"


def _items(tokens: Iterator[re.Match[str]], until: str = "") -> list[_Item]:
    items: list[_Item] = []
    for token in tokens:
        text, follows_operand = token[0], bool(items) and not items[-1].sign
        if text == until:
            break
        if text in _CLOSING:
            inside = _row(_items(tokens, _CLOSING[text]))
            bracket = _tight(text) + inside + _tight(_CLOSING[text])
            if follows_operand:
                items[-1] = _Item(f"<mrow>{items[-1].markup}{bracket}</mrow>")
            else:
                items.append(_Item(f"<mrow>{bracket}</mrow>", inside=inside))
        elif text == "_" and follows_operand:
            under = "".join(_subscript(first, tokens) for first in islice(tokens, 1))
            items[-1] = _Item(f"<msub>{items[-1].markup}<mrow>{under}</mrow></msub>")
        elif token.lastgroup == "sign":
            items.append(_Item(_sign(text, follows_operand), text))
        elif text.lower() in _CONNECTIVES:
            items.append(_Item(f"{_GAP * follows_operand}<mtext>{text}</mtext>{_GAP}", text))
        elif follows_operand:
            items[-1] = _Item(f"<mrow>{items[-1].markup}{_GAP}{_operand(token)}</mrow>")
        else:
            items.append(_Item(_operand(token)))
    return _stacked(_stacked(items, "^"), "/")


def _subscript(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> str:
    return _row(_items(tokens, "}")) if first[0] == "{" else _operand(first)


def _sign(sign: str, follows_operand: bool) -> str:
    if sign == "|":
        return _tight(sign, "0.2em")
    return f'<mo form="{"infix" if follows_operand else "prefix"}">{escape(sign)}</mo>'


def _operand(token: re.Match[str]) -> str:
    text = escape(token[0])
    if token.lastgroup == "number":
        return f"<mn>{text}</mn>"
    if BAR in text:
        return barred(f'<mi mathvariant="normal">{text.replace(BAR, "")}</mi>')
    # Automatic italics use characters that many phones have no font for; CSS slants these.
    return f'<mi mathvariant="normal">{text}</mi>'


def _stacked(items: list[_Item], sign: str) -> list[_Item]:
    """Set each power, or each fraction, that has an operand on both sides."""
    done: list[_Item] = []
    for item in items:
        if len(done) < 2 or done[-1].sign != sign or done[-2].sign or item.sign:
            done.append(item)
            continue
        left, right = done[-2], item.inside or item.markup
        done[-2:] = [
            _Item(
                f"<msup>{left.markup}{right}</msup>"
                if sign == "^"
                else f"<mfrac>{left.inside or left.markup}{right}</mfrac>"
            )
        ]
    return done
