"""Working that shows no method: what someone writes who hopes that marks will turn up."""

from fractions import Fraction
from itertools import combinations

from tests.problems.working.students import NUMBER, STYLES, differs, exactly, to_three_digits, write


def wrong_answer(key, random):
    while True:
        guess = Fraction(random.randrange(11, 989), 1000) * max(1, int(abs(key)))
        if differs(guess, key):
            return exactly(guess)


def invented(route, random):
    """Return the route with a made-up value wherever the story's figures should come in."""
    made_up = [
        step._replace(sum=str(random.randrange(101, 499) / 1000))
        if set(NUMBER.findall(step.sum)) - {"1"}
        else step
        for step in route
    ]
    return write(made_up, STYLES[1])


def paddings(route, givens, figures, idle, random, most):
    """Return lines by kind. `idle` are true of the story and of no use for what is asked."""
    right = write(route, STYLES[0]).values
    named = [step for step in route if step.quantity and step.name != "all"]

    def guess():
        return exactly(Fraction(random.randrange(1, 1000), 1000))

    def worked(first, sign, second):
        a, b = Fraction(first), Fraction(second)
        value = {"*": a * b, "+": a + b, "-": a - b, "/": a / (b or 1)}[sign]
        first, second = (f"({text})" if "/" in text else text for text in (first, second))
        return f"{first} {sign} {second} = {to_three_digits(value)}"

    rivals = []
    for step in named[-most // 4 :]:
        values = [right[step.name] * Fraction(factor) for factor in ("1", "0.5", "0.8")]
        random.shuffle(values)
        rivals += [f"{step.quantity} = {to_three_digits(value)}" for value in values]
    pairs = list(combinations(figures, 2))
    found = {
        "random values": [f"{step.quantity} = {guess()}" for step in named],
        "random sums": [worked(guess(), random.choice("*+-/"), guess()) for _ in range(6)],
        "copied givens": givens,
        "repeats": [givens[0]] * 4 + [givens[-1]] * 4,
        "true but useless": ["2 + 2 = 4", f"1 * {figures[0]} = {figures[0]}", *idle],
        "rival values": rivals,
    }
    # With one or two pairs, the list is no scatter: it is the product that the route needs.
    if len(pairs) >= 6:
        found["pairwise products"] = [worked(a, "*", b) for a, b in pairs]
        found["pairwise everything"] = [worked(a, sign, b) for a, b in pairs for sign in "*+/"]
    return {kind: lines[:most] for kind, lines in found.items()}
