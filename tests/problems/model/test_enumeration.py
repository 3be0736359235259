"""Seeded random problems, against listing every world or every corner. No engine code is shared."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from math import comb
from random import Random

import pytest

from problems.model import ImpossibleError, UndeterminedError
from problems.model.solving import solve_givens
from problems.notation.formatting import rough
from problems.notation.statements import read_term

COLOURS = ("red", "green", "blue")


def any_event(random, atoms, depth=2):
    """Return an event as text, and as a test of one world."""
    if not depth or random.random() < 0.25:
        return random.choice(atoms)
    (a, in_a), (b, in_b) = (any_event(random, atoms, depth - 1) for _ in range(2))
    return random.choice(
        [
            (f"({a} and {b})", lambda w: in_a(w) and in_b(w)),
            (f"({a} or {b})", lambda w: in_a(w) or in_b(w)),
            (f"(not {a})", lambda w: not in_a(w)),
        ]
    )


def any_draw(random, name, numbers):
    """Return a distribution as text, and as a function from a world to its weighted outcomes."""
    a, b, c = (random.randint(1, 3) for _ in range(3))
    source = random.choice([*numbers, None])
    extra, more = (f" + {source}", lambda w: w[source]) if source else ("", lambda w: 0)

    def bag(w):
        balls = ["red"] * (a + more(w)) + ["green"] * b + ["blue"] * c
        pairs = [(x, y) for i, x in enumerate(balls) for j, y in enumerate(balls) if i != j]
        return {pair: pairs.count(pair) for pair in pairs}

    def heads(w):
        n = a + more(w)
        return {(k,): comb(n, k) * b**k * c ** (n - k) for k in range(n + 1)}

    return {
        "bag": (f"draw(red: {a}{extra}, green: {b}, blue: {c})", bag),
        "heads": (f"binomial({a}{extra}, {b}/{b + c})", heads),
        "spin": (f"pick(0: {a}, 1: {b}{extra})", lambda w: {(0,): a, (1,): b + more(w)}),
    }[name]


def any_experiment(random):
    p = Fraction(random.randint(1, 9), 10)
    lines = [random.choice([f"P(wet) = {p}", f"wet ~ chance({p})"])]
    worlds = [({"wet": True}, p), ({"wet": False}, 1 - p)]
    atoms, numbers, balls = [("wet", lambda w: w["wet"])], [], []
    for step in range(3):
        kind = random.choice(["bag", "heads", "spin"])
        names = [f"u{step}", f"v{step}"] if kind == "bag" else [f"n{step}"]
        condition, holds = any_event(random, atoms[: 1 + len(numbers) + len(balls)], 1)
        (yes, if_so), (no, if_not) = (any_draw(random, kind, numbers[:1]) for _ in range(2))
        lines += [
            f"{', '.join(names)} | {s}{condition} ~ {d}" for s, d in [("", yes), ("not ", no)]
        ]
        worlds = [
            (
                w | dict(zip(names, outcome, strict=True)),
                chance * Fraction(n, sum(weights.values())),
            )
            for w, chance in worlds
            for weights in [(if_so if holds(w) else if_not)(w)]
            for outcome, n in weights.items()
        ]
        for name in names:
            value = random.choice(COLOURS if kind == "bag" else [0, 1])
            atoms.append((f"({name} = {value})", lambda w, n=name, v=value: w[n] == v))
        (balls if kind == "bag" else numbers).extend(names)
    if balls:
        atoms += [
            ("(count(red) >= 2)", lambda w: [w[n] for n in balls].count("red") >= 2),
            (f"({balls[0]} = {balls[-1]})", lambda w: w[balls[0]] == w[balls[-1]]),
        ]
    if numbers:
        atoms.append((f"({' + '.join(numbers)} < 3)", lambda w: sum(w[n] for n in numbers) < 3))
    return lines, worlds, atoms


@pytest.mark.parametrize("seed", range(40))
def test_draws_agree_with_listing_every_world(seed):
    random = Random(seed)
    lines, worlds, atoms = any_experiment(random)
    model = solve_givens(lines)
    for _ in range(4):
        (a, in_a), (b, in_b), (c, in_c) = (any_event(random, atoms) for _ in range(3))
        possible = [(w, chance) for w, chance in worlds if in_c(w)]
        if not (whole := sum(chance for _, chance in possible)):
            with pytest.raises(ImpossibleError, match="probability 0"):
                model.value(read_term(f"P({a} | {c})"))
            continue
        first, second, both = (
            sum(chance for w, chance in possible if all(test(w) for test in tests)) / whole
            for tests in ([in_a], [in_b], [in_a, in_b])
        )
        assert model.value(read_term(f"P({a} | {c})")) == first
        assert model.value(read_term(f"E(3 * {a} - {b} | {c})")) == 3 * first - second
        assert model.value(read_term(f"independent({a}, {b} | {c})")) is (both == first * second)


WORLDS = [dict(zip("abc", values, strict=True)) for values in product((True, False), repeat=3)]
ATOMS = [(name, lambda w, n=name: w[n]) for name in "abc"]


def only_solution(rows, columns):
    """Return the one solution that is 0 outside these columns, if there is just one."""
    rows = [[Fraction(row[n]) for n in (*columns, -1)] for row in rows]
    for n in range(len(columns)):
        if (found := next((r for r in range(n, len(rows)) if rows[r][n]), None)) is None:
            return None
        rows[n], rows[found] = rows[found], rows[n]
        pivot = [value / rows[n][n] for value in rows[n]]
        rows = [
            [x - row[n] * y for x, y in zip(row, pivot, strict=True)] if row[n] else row
            for row in rows
        ]
        rows[n] = pivot
    if any(row[-1] for row in rows[len(columns) :]):
        return None
    return {column: row[-1] for column, row in zip(columns, rows, strict=False)}


def corners(equations):
    rows = [[1] * 9, *equations]
    supports = (s for size in range(1, len(rows) + 1) for s in combinations(range(8), size))
    solutions = (only_solution(rows, support) for support in supports)
    return (each for each in solutions if each and min(each.values()) > 0)


def mass(table, *tests):
    return sum(p for n, p in table.items() if all(test(WORLDS[n]) for test in tests))


def any_givens(random):
    """Return givens that are true of one table, though now and then a figure is spoilt."""
    weights = [random.choice([0, 0, 1, 2, 3]) + (n == 0) for n in range(8)]
    table = {n: Fraction(weight, sum(weights)) for n, weight in enumerate(weights)}
    lines, equations = [], []
    for _ in range(random.randint(2, 4)):
        (a, in_a), (b, in_b) = any_event(random, ATOMS), any_event(random, ATOMS, 1)
        if random.random() < 0.5 or not mass(table, in_b):
            figure = (
                mass(table, in_a) if random.random() < 0.7 else Fraction(random.randint(0, 4), 4)
            )
            lines.append(f"P({a}) = {figure}")
            equations.append([*(int(in_a(w)) for w in WORLDS), figure])
        else:
            figure = mass(table, in_a, in_b) / mass(table, in_b)
            lines += [f"P({b}) = {mass(table, in_b)}", f"P({a} | {b}) = {figure}"]
            equations.append([*(int(in_b(w)) for w in WORLDS), mass(table, in_b)])
            equations.append([*(in_b(w) * (in_a(w) - figure) for w in WORLDS), 0])
    return lines, equations


# The spare events make the table large enough to be split into blocks.
@pytest.mark.parametrize("spare", [["x := a or b or c"], ["x := a or b or c or d or e"]])
@pytest.mark.parametrize("seed", range(30))
def test_tables_with_gaps_agree_with_listing_every_corner(seed, spare):
    random = Random(f"{seed} {spare}")
    lines, equations = any_givens(random)
    if not (tables := list(corners(equations))):
        with pytest.raises(ImpossibleError) as caught:
            solve_givens(lines + spare)
        assert not any(corners([equations[line] for line in caught.value.lines]))
        return
    model = solve_givens(lines + spare)
    for _ in range(8):
        (a, in_a), (b, in_b) = any_event(random, ATOMS), any_event(random, ATOMS, 1)
        values = {mass(t, in_a, in_b) / mass(t, in_b) for t in tables if mass(t, in_b)}
        ask = read_term(f"P({a} | {b})")
        if len(values) == 1:
            assert model.value(ask) == values.pop()
        elif values:
            ends = f"from {rough(min(values))} to {rough(max(values))}\\.$"
            with pytest.raises(UndeterminedError, match=ends):
                model.value(ask)
        else:
            with pytest.raises(ImpossibleError, match="probability 0"):
                model.value(ask)


def any_true_givens(random):
    """Return a population in which a and b are independent, and true givens of every kind."""
    sides = [[random.choice([0, 1, 1, 2, 3, 5]), random.randint(1, 4)] for _ in "ab"]
    splits = [random.randint(0, 4) for _ in range(4)]
    table = {
        n: Fraction(sides[0][w["a"]] * sides[1][w["b"]] * abs(4 * w["c"] - splits[n // 2]))
        for n, w in enumerate(WORLDS)
    }

    def quantity():
        (a, in_a), (b, in_b) = (any_event(random, ATOMS, random.randint(0, 1)) for _ in range(2))
        found = [(f"N({a})", mass(table, in_a)), (f"P({a})", mass(table, in_a) / mass(table))]
        if mass(table, in_b):
            found += 2 * [(f"P({a} | {b})", mass(table, in_a, in_b) / mass(table, in_b))]
        return random.choice(found)

    lines = ["independent(a, b)", "x := a or b or c"]
    for _ in range(random.randint(3, 7)):
        (left, x), (right, y) = quantity(), quantity()
        ways = [f"{left} = {x}"] * 4 + [f"{left} + {right} = {x + y}"]
        if y:
            ways += [f"{left} = ({x / y}) * {right}", f"{left} / {right} = {x / y}"]
        lines.append(random.choice(ways))
    return lines, [quantity() for _ in range(8)]


def answers(lines, asks):
    found = {}
    with suppress(UndeterminedError):
        model = solve_givens(lines)
        for ask in asks:
            with suppress(UndeterminedError):
                found[ask] = model.value(read_term(ask))
    return found


def test_true_givens_of_any_kind_give_only_true_keys_whatever_their_order():
    answered = 0
    for seed in range(120):
        random = Random(seed)
        lines, truths = any_true_givens(random)
        found = answers(lines, dict(truths))

        assert found.items() <= dict(truths).items(), lines
        assert found == answers(random.sample(lines, len(lines)), dict(truths)), lines
        answered += len(found)
    assert answered > 200  # Refusing everything would pass the checks above.
