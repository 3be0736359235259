"""The routes that students take through priors and observations, from the figures as printed."""

import re
from fractions import Fraction
from math import lcm

from tests.problems.working.students import (
    STYLES,
    Step,
    as_one_calculation,
    exactly,
    needed,
    write,
)


def as_decimals(text):
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("−", "-").replace("×", "*")
    return re.sub(r"([\d.]+)%", lambda figure: exactly(Fraction(figure[1]) / 100), text)


class _Story:
    """Names each figure, and keeps a step for each that takes any working out."""

    def __init__(self, problem):
        given, self.steps = problem.given, []
        self.names, self.of = problem.model.hypotheses, problem.ask.of
        self.each = range(len(self.names))
        self.total = given.total and self.figure("everyone", "N(all)", given.total)
        letter = "N" if self.total else "P"
        self.priors = [
            text and self.figure(f"p{h}", f"{letter}({self.names[h]})", text)
            for h, text in enumerate(given.priors)
        ]
        if self.priors.count(None) == 1:
            h, rest = self.priors.index(None), [self.total or "1", *filter(None, self.priors)]
            self.priors[h] = self.figure(f"p{h}", f"{letter}({self.names[h]})", " - ".join(rest))
        own = self.priors[self.of]
        self.own_prior = next((f"({step.sum})" for step in self.steps if step.name == own), own)
        self.likelihoods = [
            self._likelihood(h, [row[h] for row in given.observations]) for h in self.each
        ]
        self.evidence = given.evidence and self.figure("e", f"{letter}(evidence)", given.evidence)
        self.next = [_factor(as_decimals(text)) for text in given.next]

    def _likelihood(self, h, column):
        if None in column:
            return None
        name = self.names[h]
        quantity = f"N({name} and evidence)" if self.total else f"P(evidence | {name})"
        text = column[0] if len(column) == 1 else " * ".join(map(_factor, column))
        return self.figure(f"l{h}", quantity, text)

    def figure(self, name, quantity, text):
        text = as_decimals(text)
        if re.fullmatch(r"[\d.]+(/\d+)?", text):
            return _factor(text)
        self.steps.append(Step(name, quantity, text))
        return name


def _factor(text):
    return text if re.fullmatch(r"[\d.]+%?", text) else f"({text})"


def routes(problem):
    """Return each route that fits, by name."""
    story, kind = _Story(problem), problem.ask.type.value
    if kind == "solve-for":
        found = {"backwards": _backwards(story, problem)}
    elif story.total:
        found = {"table": _table(story, kind)}
    else:
        tree = needed([*story.steps, *_tree(story, kind)])
        found = {"tree": tree, "counts": _counts(story, kind, tree)}
        found["formula"] = _formula(story, tree)
        if kind in ("posterior", "odds") and len(story.names) == 2 and all(story.likelihoods):
            found["odds"] = _odds(story, kind)
    return {name: needed(_in_order(story, route)) for name, route in found.items()}


def _in_order(story, route):
    return list({step.name: step for step in [*story.steps, *route]}.values())


def _total(story, letter):
    summed = Step("e", f"{letter}(evidence)", " + ".join(f"j{h}" for h in story.each))
    return [] if story.evidence else [summed]


def _ending(story, kind, evidence, prior, whole=""):
    """Return the last step, from the joint probabilities or counts j0, j1, …"""
    name, own = story.names[story.of], f"j{story.of}"
    others = " + ".join(f"j{h}" for h in story.each if h != story.of)
    match kind:
        case "posterior":
            return [Step("key", f"P({name} | evidence)", f"{own} / {evidence}", f"{own} / {prior}")]
        case "odds":
            below = f"({others})" if "+" in others else others
            return [Step("key", f"odds({name} | evidence)", f"{own} / {below}")]
        case "joint":
            return [Step("key", f"P({name} and evidence)", f"{own} / {whole}")]
    return [Step("key", "P(evidence)", f"{evidence} / {whole}")]


def _joints(story, letter, groups, evidence):
    """Where the story leaves out a likelihood, that group has what is left of the evidence."""
    return [
        Step(
            f"j{h}",
            f"{letter}({story.names[h]} and evidence)",
            f"{groups[h]} * {story.likelihoods[h]}"
            if story.likelihoods[h]
            else f"{evidence} - j{1 - h}",
        )
        for h in sorted(story.each, key=lambda h: not story.likelihoods[h])
    ]


def _tree(story, kind):
    products = _joints(story, "P", story.priors, story.evidence)
    if kind == "joint":
        return products[: [step.name for step in products].index(f"j{story.of}") + 1]
    steps = [*products, *_total(story, "P")]
    if kind == "evidence":
        return steps
    if kind == "predictive":
        updated = [
            Step(f"u{h}", f"P({name} | evidence)", f"j{h} / e")
            for h, name in enumerate(story.names)
        ]
        weighted = " + ".join(f"u{h} * {story.next[h]}" for h in story.each)
        return [*steps, *updated, Step("key", "P(next | evidence)", weighted)]
    return steps + _ending(story, kind, story.evidence or "e", story.own_prior)


def _formula(story, tree):
    """The tree's own sums, put into one line."""
    own = [step for step in tree if step not in story.steps]
    figures = [Step(step.name, "", step.name.upper()) for step in story.steps]
    text = re.sub(r"\(([A-Z]\w*)\)", r"\1", as_one_calculation(figures + own)).lower()
    text = re.sub(r"(?<!/ )\(([\w.]+ \* [\w.]+)\)(?= \+|\)|$)", r"\1", text)
    swapped = (own[-1].swapped and story.likelihoods[story.of]) or ""
    return [Step("key", own[-1].quantity, text, swapped)]


def _counts(story, kind, tree):
    """The student picks a population in which the counts are whole, if a modest one will do."""
    values = write(tree, STYLES[0]).values
    whole = lcm(100, *(value.denominator for name, value in values.items() if name[0] in "pj"))
    population = next((size for size in (1000, 2000, 10_000, 100_000) if not size % whole), whole)
    steps = [Step("all", "N(all)", str(population if population <= 10**6 else 10_000))]
    for h, name in enumerate(story.names):
        steps.append(Step(f"n{h}", f"N({name})", f"all * {story.priors[h]}"))
    joints = _joints(story, "N", [f"n{h}" for h in story.each], "seen")
    if story.evidence:
        steps += [Step("seen", "N(evidence)", f"all * {story.evidence}"), *joints]
    else:
        steps += [*joints, Step("seen", "N(evidence)", " + ".join(step.name for step in joints))]
    if kind != "predictive":
        return steps + _ending(story, kind, "seen", f"(all * {story.own_prior})", "all")
    again = " + ".join(f"j{h} * {story.next[h]}" for h in story.each)
    return [
        *steps,
        Step("again", "N(evidence and next)", again),
        Step("key", "P(next | evidence)", "again / seen"),
    ]


def _table(story, kind):
    """The story gives head counts."""
    cells, prior = story.likelihoods, story.own_prior
    steps = []
    if cells[story.of] is None:
        cells[story.of] = f"j{story.of}"
        rest = f"{story.evidence} - {cells[1 - story.of]}"
        steps.append(Step(f"j{story.of}", f"N({story.names[story.of]} and evidence)", rest))
    if not story.evidence:
        steps.append(Step("e", "N(evidence)", " + ".join(cells)))
    [last] = _ending(story, kind, story.evidence or "e", prior, story.total)
    own = f"j{story.of}", cells[story.of]
    return [*steps, last._replace(sum=last.sum.replace(*own), swapped=last.swapped.replace(*own))]


def _odds(story, kind):
    h, other, name = story.of, 1 - story.of, story.names[story.of]
    steps = [
        Step("before", f"odds({name})", f"{story.priors[h]} / {story.priors[other]}"),
        _ratio(story, h),
        Step("after", f"odds({name} | evidence)", "before * ratio"),
    ]
    last = Step("key", f"P({name} | evidence)", "after / (1 + after)")
    return steps if kind == "odds" else [*steps, last]


def _ratio(story, h):
    return Step(
        "ratio",
        f"P(evidence | {story.names[h]}) / P(evidence | {story.names[1 - h]})",
        f"{story.likelihoods[h]} / {story.likelihoods[1 - h]}",
    )


def _backwards(story, problem):
    """From the posterior that is wanted to the figure that is missing."""
    ask, target = problem.ask, as_decimals(problem.given.target)
    h, name = ask.under, story.names[ask.under]
    share = target if h == story.of else f"(1 - {target})"
    rest = f"(1 - {target})" if h == story.of else target
    if ask.subject == "prior":
        return [
            Step("after", f"odds({name} | evidence)", f"{share} / {rest}"),
            _ratio(story, h),
            Step("before", f"odds({name})", "after / ratio"),
            Step("key", f"P({name})", "before / (1 + before)"),
        ]
    known = f"{story.priors[1 - h]} * {story.likelihoods[1 - h]}"
    steps = [
        Step("known", f"P({story.names[1 - h]} and evidence)", known),
        Step("e", "P(evidence)", f"known / {rest}"),
        Step("joint", f"P({name} and evidence)", "e - known"),
        Step("rate", f"P(evidence | {name})", f"joint / {story.priors[h]}"),
    ]
    complement = Step("key", f"P(not evidence | {name})", "1 - rate")
    return [*steps, complement] if ask.subject == "complement" else steps
