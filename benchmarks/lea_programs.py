"""The yardstick for solving: the exercises of tests/data/exercises.jsonl, as `lea` programs.

`lea` runs a model forwards from a whole distribution. Left out are the exercises whose figures
must first be solved for, such as P(a), P(b) and P(a or b), and those with no finite distribution.
The programs use floats, which are its default and its quickest numbers.
"""

from functools import partial

import lea
from lea import P, event, if_, pmf, vals

PROGRAMS = {}
"""From an exercise's id to a function that builds its model and answers its question."""


def ask(model, questions):
    """`model` returns the variables that each question takes."""
    for name, question in questions.items():
        PROGRAMS[name] = lambda question=question: question(*model())


def caused(prior, if_so, if_not):
    cause = event(prior)
    return cause, if_(cause, event(if_so), event(if_not))


def by_case(weights, outcomes, make=event):
    """Cases are numbered from 0."""
    case = pmf(dict(enumerate(weights)))
    return case, case.switch(dict(enumerate(map(make, outcomes))))


def table(rows):
    cell = pmf({(r, c): n for r, row in enumerate(rows) for c, n in enumerate(row)})
    return cell[0], cell[1]


def drawn(count, **bag):
    """Draw in order, without putting back."""

    def rest(left, count):
        if count == 1:
            return pmf({(kind,): n for kind, n in left.items() if n})
        first = pmf({kind: n for kind, n in left.items() if n})
        return first.switch(
            {k: (k,) + rest(left | {k: n - 1}, count - 1) for k, n in left.items() if n}  # noqa: RUF005
        )

    hand = rest(bag, count)
    return [hand[n] for n in range(count)]


def dice(count):
    return lea.interval(1, 6).new(count)


def are_independent(a, b):
    return abs(P(a & b) - P(a) * P(b)) < 1e-12


def posterior(cause, effect):
    return P(cause.given(effect))


def posterior_of(number, seen=True):
    return lambda case, effect: P((case == number).given(effect == seen))


def is_even(a, b):
    return (a + b) % 2 == 0


ask(
    lambda: (event(0.3), event(0.7)),
    {
        "oi-3.13/2": lambda a, b: P(a & b),
        "oi-3.13/3": lambda a, b: P(a | b),
        "oi-3.13/4": posterior,
    },
)
ask(lambda: (event(0.5), event(0.2)), {"fr-2010/1": lambda a, b: P(a | b)})
ask(
    lambda: (event(0.3), event(0.6), event(0.1)),
    {"mit-12b-2/1": lambda a, b, c: P(a) / P(~a), "mit-12b-2/2": lambda a, b, c: P(b) / P(c)},
)
ask(
    partial(table, [(11, 20, 2), (6, 6, 1), (25, 7, 2), (18, 1, 1)]),
    {
        "oi-3.15/1": lambda party, view: P((view == 0) & (party == 3)) == 0,
        "oi-3.15/2": lambda party, view: P((view == 0) | (party == 3)),
        "oi-3.15/3": lambda party, view: posterior(view == 0, party == 3),
        "oi-3.15/4": lambda party, view: posterior(view == 0, party == 0),
        "oi-3.15/6": lambda party, view: posterior(party == 1, view == 1),
    },
)
BURGERS = [(5, 162, 10, 27, 5, 26, 13), (6, 181, 12, 27, 1, 20, 5)]
ask(
    partial(table, BURGERS),
    {
        "oi-3.17/1": lambda sex, chain: P((sex == 1) & (chain == 0)) == 0,
        "oi-3.17/2": lambda sex, chain: posterior(chain == 1, sex == 0),
        "oi-3.17/3": lambda sex, chain: posterior(chain == 1, sex == 1),
        "oi-3.17/6": lambda sex, chain: P((chain == 4) | (sex == 1)),
    },
)
ask(
    lambda: [pmf(dict(enumerate(row))) for row in BURGERS],
    {"oi-3.17/4": lambda his, hers: P((his == 1) & (hers == 1))},
)
for name, figures in {
    "oi-3.19/2": (0.8, 0.86, 0.65),
    "oi-3.21/1": (0.02, 0.98, 0.26),
    "nc-3/1": (0.6, 0.3, 0.2),
    "nc-5/1": (0.001, 0.99, 0.005),
    "nc-9/1": (0.4, 0.3, 0.7),
    "bh-1/1": (0.8, 0.1, 0.01),
    "tb2-1/1": (0.5, 1, 0.5),
    "sr-2M3/1": (0.5, 0.3, 1),
    "sr-2H2/1": (0.5, 0.1, 0.2),
    "sr-2H4/1": (0.5, 0.8, 0.35),
}.items():
    ask(partial(caused, *figures), {name: posterior})
ask(
    partial(caused, 0.85, 0.32, 0.62),
    {
        "fr-2014/1": lambda paper, in_time: posterior(in_time, ~paper),
        "fr-2014/2": lambda paper, in_time: P(paper & ~in_time),
        "fr-2014/3": lambda paper, in_time: P(in_time),
    },
)
ask(partial(by_case, (2000, 4000, 6000), (0.01, 0.03, 0.15)), {"nc-7/1": posterior_of(0)})
ask(partial(by_case, (50, 40, 10), (0.01, 0.005, 0.001)), {"soa-19/1": posterior_of(2)})
ask(partial(by_case, (50, 35, 15), (0.4, 0.25, 0.35)), {"cfa-1/1": posterior_of(0)})
ask(
    partial(by_case, (50, 35, 15), (0.45, 0.6, 0.8)),
    {"es-mad-4.1/1": lambda engine, top: P(~top), "es-mad-4.1/2": posterior_of(2)},
)
ask(
    partial(by_case, (1, 1, 1), (2, 3, 2), vals),
    {"tb2-3/1": posterior_of(2, seen=2), "tb2-3/2": posterior_of(1, seen=3)},
)
ask(partial(by_case, (1, 4), (0.1, 0.02), partial(lea.binom, 30)), {"soa-27/1": posterior_of(0, 1)})
ask(
    partial(by_case, (2, 1, 1), (0.5, 0.6, 0.9), partial(lea.binom, 5)),
    {f"mit-11-1/{coin + 1}": posterior_of(coin, seen=0) for coin in range(3)},
)
ask(
    partial(by_case, (1, 1, 1), (0.2, 0.6, 0.8), partial(lea.binom, 3)),
    {"aima-14.1/2": lambda coin, heads: 1 in coin.given(heads == 2).mode()},
)
ask(
    partial(by_case, [1] * 11, range(11), lambda n: lea.binom(20, n / 10)),
    {"tricky/9": posterior_of(7, seen=14)},
)
ask(
    lambda: [lea.binom(4, 1 / 2500)],
    {"ww-7/1": lambda aces: P(aces == 0), "ww-7/2": lambda aces: P(aces >= 1)},
)
ask(lambda: [lea.binom(3, 0.25)], {"fr-2010/3": lambda greens: P(greens >= 1)})
ask(
    partial(dice, 2),
    {
        "ww-5/1": lambda a, b: P(a == b),
        "ww-5/2": lambda a, b: P(is_even(a, b)),
        "ww-5/3": lambda a, b: P((a == b) & is_even(a, b)),
        "ww-5/4": lambda a, b: posterior(a == b, is_even(a, b)),
        "ww-5/5": lambda a, b: posterior(is_even(a, b), a == b),
        "ww-5/6": lambda a, b: are_independent(a == b, is_even(a, b)),
        "gs-3/1": lambda a, b: posterior(a + b > 7, a == 4),
        "gs-3/2": lambda a, b: posterior(a + b > 7, a > 3),
        "gs-3/3": lambda a, b: posterior(a + b > 7, a == 1),
        "gs-3/4": lambda a, b: posterior(a + b > 7, a < 5),
    },
)
ask(
    partial(dice, 6),
    {"Six dice": lambda *each: posterior(sum(each) == 21, lea.max_of(*each) == 6)},
)
ask(
    lambda: (event(2 / 3), pmf({"red": 3, "yellow": 4, "blue": 5})),
    {
        "os-1/1": lambda heads, bead: P(heads & (bead == "red")),
        "os-1/2": lambda heads, bead: P(bead == "blue"),
    },
)
ask(
    lambda: event(5 / 8).new(2),
    {
        "os-3/2": lambda a, b: P(a & b),
        "os-3/3": lambda a, b: P(a | b),
        "os-3/4": lambda a, b: posterior(b, a),
        "os-3/5": are_independent,
    },
)
ask(
    partial(drawn, 2, y=1, r=2, g=3),
    {
        "ww-3/1": lambda a, b: posterior((a == "y") | (b == "y"), (a == "r") | (b == "r")),
        "ww-3/2": lambda a, b: posterior((a == "r") | (b == "r"), a == b),
        "ww-3/3": lambda a, b: posterior((a == "g") & (b == "g"), a == b),
    },
)
ask(
    partial(drawn, 3, spade_ace=1, ace=3, eight=1, other=47),
    {
        "bh-5/1": lambda a, b, c: posterior(
            c.is_any_of("spade_ace", "ace"), (a == "spade_ace") & (b == "eight")
        )
    },
)
ask(
    partial(drawn, 2, s=13, h=13, d=13, c=13),
    {"mit-3-2/1": lambda a, b: posterior(b == "s", a != "s")},
)
ask(
    partial(drawn, 2, b=9, r=3),
    {
        "al-edx-2006/2": lambda a, b: P(b == "r"),
        "al-edx-2006/3": lambda a, b: posterior((a == "r") & (b == "r"), b == "r"),
    },
)
ask(
    partial(drawn, 2, m=3, f=2, h=10),
    {
        "es-and-25/1": lambda a, b: P((a == "m") & (b == "m")),
        "es-and-25/2": lambda a, b: P((a != "h") & (b != "h")),
        "es-and-25/3": lambda a, b: posterior(a == "f", b == "f"),
    },
)
ask(partial(caused, 0.5, 7 / 12, 5 / 12), {"nc-1/1": lambda first, second: P(second)})


def alike(case, count, make, outcomes):
    """Return the case, and variables that are independent once it is known."""
    return case, *(case.switch({k: make(v) for k, v in outcomes.items()}) for _ in range(count))


def hats():
    trick, two_headed = caused(0.5, 0.01, 0)
    return trick, two_headed, if_(two_headed, 7, lea.binom(7, 0.5)) == 7


def sides(card):
    """A card is its number of black sides. Return whether its face, and its back, is black."""
    face = card.switch({2: True, 1: event(0.5), 0: False})
    return face, card - face == 1


def two_cards():
    cards = vals(0, 1, 2).draw(2)
    return *sides(cards[0]), sides(cards[1])[0]


def pandas():
    species, says_a = caused(0.5, 0.8, 0.35)
    return *alike(species, 2, event, {True: 0.1, False: 0.2}), says_a


def journey():
    start = event(0.9)
    early = pmf({"early": 15, "punctual": 75, "late": 10})
    return start, if_(start, early, pmf({"punctual": 35, "late": 65}))


def moved_on():
    a, b = (each == "g" for each in drawn(2, g=5, b=4))
    return a, b, (a + b).switch({n: event((6 + n) / 13) for n in range(3)})


def exam():
    book, mastery = caused(0.5, 0.9, 0.7)
    passes = if_(book, if_(mastery, event(0.9), event(0.5)), if_(mastery, event(0.8), event(0.3)))
    return book, 2000 * passes - 100 * book


def symptoms():
    ill, fever = caused(0.1, 0.8, 0.1)
    return ill, fever & ~if_(ill, event(0.7), event(0.2))


ask(
    hats,
    {
        "bh-7/1": lambda trick, two_headed, seen: posterior(trick, seen),
        "bh-7/2": lambda trick, two_headed, seen: posterior(two_headed, seen),
    },
)
ask(
    lambda: alike(vals(6, 8, 12), 4, partial(lea.interval, 1), {6: 6, 8: 8, 12: 12}),
    {"tb3-1/1": lambda n, a, b, c, d: P((n == 8).given(a == 1, b == 3, c == 5, d == 7))},
)
ask(
    lambda: alike(vals(0, 1), 2, lambda socks: vals(*socks), {0: "kw", 1: "rgb"}),
    {"tb3-3/1": lambda drawer, a, b: posterior(a == "w", a == b)},
)
ask(
    lambda: alike(pmf({0: 2, 1: 1, 2: 1}), 3, event, {0: 0.5, 1: 0.6, 2: 0.9}),
    {"mit-12a-1/1": lambda coin, a, b, c: P(c.given(a, b))},
)
ask(
    lambda: by_case((2, 3), (4, 3), lambda white: lea.joint(*drawn(2, w=white, b=5 - white))),
    {"tricky/11": posterior_of(1, seen=("w", "w"))},
)
ask(lambda: sides(pmf({2: 2, 1: 1, 0: 1})), {"sr-2M5/1": lambda face, back: posterior(back, face)})
ask(two_cards, {"sr-2M7/1": lambda face, back, other: P(back.given(face, ~other))})
ask(pandas, {"sr-2H4/2": lambda a, first, second, says_a: P(a.given(says_a, first, ~second))})
ask(
    journey,
    {
        "al-aqa-2013/2": lambda start, arrival: P(arrival != "late"),
        "al-aqa-2013/3": lambda start, arrival: posterior(start, arrival == "punctual"),
        "al-aqa-2013/4": lambda start, arrival: posterior(~start, arrival != "late"),
    },
)
ask(
    lambda: (*journey(), *journey()),
    {"al-aqa-2013/5": lambda s, a, t, b: P((s != t).given(a == "late", b == "late"))},
)
ask(
    moved_on,
    {
        "al-edx-2023-jan/2": lambda a, b, c: P(a != b),
        "al-edx-2023-jan/3": lambda a, b, c: P((a == b) & (b == c)),
        "al-edx-2023-jan/4": lambda a, b, c: P((a & b & c).given(a == b, b == c)),
    },
)
ask(
    exam,
    {
        "aima-16.20/2": lambda book, gain: gain.given(book).mean(),
        "aima-16.20/3": lambda book, gain: gain.given(~book).mean(),
        "aima-16.20/4": lambda book, gain: gain.given(book).mean() > gain.given(~book).mean(),
    },
)
ask(symptoms, {"tricky/7": posterior})
