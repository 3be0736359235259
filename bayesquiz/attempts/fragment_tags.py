"""Template tags for the parts of a page that are rendered once a process."""

from functools import cache

from django import template
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from bayesquiz.attempts.closing import closure_of
from problems.languages import language

register = template.Library()


@register.simple_tag
def fixed(name: str, **flags: bool) -> SafeString:
    """Include a template that is the same for every visitor with these languages and flags."""
    return _rendered(name, get_language(), language(), **flags)


@cache
def _rendered(name: str, language: str, problems_language: str, **flags: bool) -> SafeString:
    return render_to_string(name, {"demo": settings.DEMO} | flags)


@register.simple_tag(takes_context=True)
def navigation(context: template.Context) -> SafeString:
    """Leave out the links that are closed. An error page has no request, nor maybe a database."""
    request = context.get("request")
    return fixed("navigation.html", closed=bool(request and closure_of(request)))
