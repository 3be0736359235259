"""Dates and times as the reader's language writes them. Each is also a template filter."""

from datetime import date, datetime

from django import template
from django.utils.formats import date_format
from django.utils.translation import pgettext

register = template.Library()


@register.filter(expects_localtime=True)
def day(at: date) -> str:
    # Translators: In the letters of Django's `date` filter. This one gives "2 Jan 2027".
    return date_format(at, pgettext("date format", "j M Y"))


@register.filter(expects_localtime=True)
def moment(at: datetime) -> str:
    # Translators: In the letters of Django's `date` filter: "Sat 2 Jan 2027, 13:05 CET".
    return date_format(at, pgettext("date format", "D j M Y, H:i T"))


@register.filter(expects_localtime=True)
def brief_moment(at: datetime) -> str:
    # Translators: In the letters of Django's `date` filter: "Sat 2 Jan, 13:05".
    return date_format(at, pgettext("date format", "D j M, H:i"))


@register.filter(expects_localtime=True)
def exact_moment(at: datetime) -> str:
    # Translators: In the letters of Django's `date` filter: "Sat 2 Jan, 13:05:59".
    return date_format(at, pgettext("date format", "D j M, H:i:s"))
