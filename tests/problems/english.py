"""Slips that filling in a template can make, such as “1 balls” and “a 8”."""

import re

SLIPS_OF_ENGLISH = re.compile(
    r"(?<![\d.,/])\b(1|one) (?!in |of |means|is |has |was |does |holds )[a-z]+[^sui\W]s\b"
    r"|\ba (8|1[18]\b|[aeio])|\ban [b-df-gj-np-tv-z2-79]|\b(\w+) \3\b|[${}]|  | [,.]|\.\."
    r"|\b[Aa]ll (two|2)\b(?![,.]?\d)|“[^”]*“"
)
