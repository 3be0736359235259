"""Template tags for the language switch, and for text in another language than its page's."""

import re

from django import template
from django.conf import settings
from django.template.base import FilterExpression, Parser, Token
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from bayesquiz.common import languages
from problems import numerals
from problems.languages import language, speaking

register = template.Library()
_TAKES_TYPING = re.compile(r'<textarea|<input (?!type="hidden")')


@register.simple_block_tag(takes_context=True)
def with_language_switch(context: template.Context, content: SafeString) -> SafeString:
    """Follow a page's content with the switch. An error page has no request, only a `place`.

    Where leaving the page would lose something, the switch opens a new tab. `forms.js` does
    better for typing, and so does a page that gives a `language_form` to be sent along.
    """
    request = context.get("request")
    form = context.get("language_form")
    is_reply = request.method == "POST" if request else context.get("is_reply")
    switch = {
        "languages": settings.LANGUAGES,
        "current": get_language(),
        "is_fixed": request and languages.is_fixed(request),
        "place": context.get("place") or (languages.place(request) if request else "/"),
        "form": form,
        "address": context.get("address"),
        "is_reply": is_reply,
        "holds_typing": not form and _TAKES_TYPING.search(content),
    }
    return content + render_to_string("languages.html", switch)


@register.simple_tag
def lang(code: str | None = None) -> str:
    """Give the attribute for text in this language, or else the engine's, if not the page's."""
    code = language() if code is None else code
    return format_html(' lang="{}"', code) if code and code != get_language() else ""


@register.filter
def per_cent(number: int) -> str:
    return numerals.local(f"{number}%")


class _Speaking(template.Node):
    def __init__(self, code: FilterExpression, nodelist: template.NodeList) -> None:
        self.code, self.nodelist = code, nodelist

    def render(self, context: template.Context) -> SafeString:
        with speaking(self.code.resolve(context)):
            return self.nodelist.render(context)


@register.tag("speaking")
def speaking_tag(parser: Parser, token: Token) -> template.Node:
    """Have the engine use a problem's language until `endspeaking`. The site keeps the page's."""
    _name, code = token.split_contents()
    nodelist = parser.parse(["endspeaking"])
    parser.delete_first_token()
    return _Speaking(parser.compile_filter(code), nodelist)
