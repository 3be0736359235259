"""Check the figures in a picture against a listing of every world, made without the engine."""

import re
from fractions import Fraction
from itertools import product
from math import prod


class Worlds:
    """`cells` has each hypothesis's share of all cases, with the evidence and without it."""

    def __init__(self, record, is_evidence=all):
        rows, self.cells = record["observations"], []
        for name, prior in record["priors"].items():
            rates, shares = [Fraction(row[name]) for row in rows], {True: 0, False: 0}
            for happened in product((True, False), repeat=len(rows)):
                chances = (r if yes else 1 - r for r, yes in zip(rates, happened, strict=True))
                shares[is_evidence(happened)] += Fraction(prior) * prod(chances)
            self.cells.append((shares[True], shares[False]))
        self.priors = [seen + unseen for seen, unseen in self.cells]
        self.likelihoods = [seen / (seen + unseen) for seen, unseen in self.cells]
        self.evidence = sum(seen for seen, _ in self.cells)
        self.posteriors = [seen / self.evidence for seen, _ in self.cells]


def agrees(texts, values):
    """A figure is exact unless it says that it is rounded, and then good to three digits."""

    def same(text, value):
        rounded, figure, unit = re.fullmatch(r"(about |≈)?([\d.e-]+)(%?)", text).groups()
        shown = Fraction(figure) / (100 if unit else 1)
        return abs(shown - value) <= value / 200 if rounded else shown == value

    return all(same(text, value) for text, value in zip(texts, values, strict=True))


def icons_in(path):
    return sum(int(w) * int(h) for w, h in re.findall(r"h(\d+)v(\d+)", path)) // 100


def check_icons(title, runs, worlds, whole):
    """`runs` has each amount in the key with its icons. The table counts `whole` cases, or 1."""
    cases = int(
        re.search(r"\d[\d,]*(?= in all$)|(?<=of )\d[\d,]*|(?<=every )\d[\d,]*", title)[0].replace(
            ",", ""
        )
    )
    is_everyone = len(runs) > len(worlds.cells)
    shares = worlds.posteriors
    if is_everyone:
        shares = [share for column in zip(*worlds.cells, strict=True) for share in column]
    if whole != 1:
        assert cases == (whole if is_everyone else whole * worlds.evidence), title
    else:
        assert "every" in title
    size = sum(icons for _, icons in runs)
    for (amount, icons), share in zip(runs, shares, strict=True):
        assert abs(icons - share * size) < 1
        if amount == "fewer than 1":
            assert 0 < share * cases < 1
        else:
            gap = abs(int(amount.removeprefix("about ").replace(",", "")) - share * cases)
            assert 0 < gap < 1 if amount.startswith("about") else gap == 0
