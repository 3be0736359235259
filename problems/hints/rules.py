"""The textbook's rules: what each is called, how a hint suggests it, and what it costs a route."""

from enum import StrEnum
from typing import NamedTuple

from problems.messages import gettext as _
from problems.messages import gettext_noop


class Rule(StrEnum):
    """The values are stored with a student's steps, so they are never renamed."""

    GIVEN = "given"
    EARLIER = "earlier"
    COMPLEMENT = "complement"
    IMPOSSIBLE = "impossible"
    CERTAIN = "certain"
    SAME = "same"
    SUM = "sum"
    TOTAL = "total"
    REST = "rest"
    ADDITION = "addition"
    OVERLAP = "overlap"
    ADDITION_BACKWARDS = "addition-backwards"
    PRODUCT = "product"
    ONLY_PATH = "only-path"
    PRODUCT_BACKWARDS = "product-backwards"
    MIXTURE = "mixture"
    CONDITIONAL = "conditional"
    INDEPENDENT = "independent"
    SEPARATE_STAGES = "separate-stages"
    IRRELEVANT = "irrelevant"
    SHARE = "share"
    SHARE_WITHIN = "share-within"
    HEAD_COUNT = "head-count"
    ODDS = "odds"
    FROM_ODDS = "from-odds"
    UPDATE = "update"
    UPDATE_AGAIN = "update-again"
    PREDICTION = "prediction"
    UPDATE_BACKWARDS = "update-backwards"
    RATIO = "ratio"
    CANCELLING = "cancelling"
    PROPORTION = "proportion"
    WEIGHTS = "weights"
    EQUATION = "equation"
    OUTCOMES = "outcomes"
    ALL_OUTCOMES = "all-outcomes"
    EQUALLY_LIKELY = "equally-likely"
    CHANCE = "chance"
    DRAW = "draw"
    DRAW_FROM_REST = "draw-from-rest"
    CHOOSE = "choose"
    ORDERS = "orders"
    BINOMIAL = "binomial"
    REPEATED = "repeated"
    HYPERGEOMETRIC = "hypergeometric"
    POISSON = "poisson"
    EXPECTATION = "expectation"
    MEAN = "mean"
    LINEARITY = "linearity"
    ARITHMETIC = "arithmetic"
    TEST_INDEPENDENT = "test-independent"
    TEST_EXCLUSIVE = "test-exclusive"
    COMPARE = "compare"

    @property
    def heading(self) -> str:
        return _(_ENTRIES[self].heading)

    @property
    def advice(self) -> str:
        return _(_ENTRIES[self].advice)

    @property
    def cost(self) -> int:
        return _ENTRIES[self].cost


class _Entry(NamedTuple):
    heading: str
    advice: str
    cost: int = 100
    """An ordinary step costs 100. A rule that students find hard costs more."""


_ENTRIES = {
    Rule.GIVEN: _Entry(
        gettext_noop("From the story"),
        gettext_noop("The story states it. Look for the figure that describes exactly this."),
        0,
    ),
    Rule.EARLIER: _Entry(
        gettext_noop("From an earlier part"),
        gettext_noop("An earlier part asked for the same thing."),
        0,
    ),
    Rule.COMPLEMENT: _Entry(
        gettext_noop("The complement"),
        gettext_noop(
            "Either it happens or it does not, so take the probability of the opposite from 1."
        ),
        40,
    ),
    Rule.IMPOSSIBLE: _Entry(
        gettext_noop("It cannot happen"),
        gettext_noop("Look for a way in which it could happen."),
        50,
    ),
    Rule.CERTAIN: _Entry(
        gettext_noop("It always happens"),
        gettext_noop("Look for a way in which it could fail to happen."),
        50,
    ),
    Rule.SAME: _Entry(
        gettext_noop("The same cases"),
        gettext_noop(
            "Ask which cases this covers. You already have a figure for exactly those cases."
        ),
        60,
    ),
    Rule.SUM: _Entry(
        gettext_noop("Add the separate cases"),
        gettext_noop("Split it into cases that cannot happen together, and add them."),
    ),
    Rule.TOTAL: _Entry(
        gettext_noop("Total probability"),
        gettext_noop("It can come about in more than one way. Add up all the ways."),
    ),
    Rule.REST: _Entry(
        gettext_noop("What is left of a total"),
        gettext_noop("Start from a total that includes it, and take away the rest of that total."),
    ),
    Rule.ADDITION: _Entry(
        gettext_noop("The addition rule"),
        gettext_noop(
            "Add the events, then correct for the overlap, so that nothing is counted twice."
        ),
        90,
    ),
    Rule.OVERLAP: _Entry(
        gettext_noop("The addition rule, for the overlap"),
        gettext_noop(
            "Adding the two events counts their overlap twice. See by how much that sum "
            "exceeds “one or the other”."
        ),
    ),
    Rule.ADDITION_BACKWARDS: _Entry(
        gettext_noop("The addition rule, rearranged"),
        gettext_noop(
            "Write down the addition rule for “or”, put in what you know, and solve for what "
            "is missing."
        ),
        130,
    ),
    Rule.PRODUCT: _Entry(
        gettext_noop("Multiply along the path"),
        gettext_noop(
            "Multiply along the path. At each stage, use the probability that holds after "
            "what has already happened."
        ),
    ),
    Rule.ONLY_PATH: _Entry(
        gettext_noop("Multiply along the only path"),
        gettext_noop(
            "Only one path through the tree leads to this. Find it, and multiply along it."
        ),
    ),
    Rule.PRODUCT_BACKWARDS: _Entry(
        gettext_noop("The multiplication rule, rearranged"),
        gettext_noop(
            "You know a part of this group, and what share of the group that part is. Divide "
            "the part by the share."
        ),
        140,
    ),
    Rule.MIXTURE: _Entry(
        gettext_noop("Total probability, solved for a branch"),
        gettext_noop(
            "Call it x, so that its opposite is 1 − x. Write the known total as the sum of "
            "two paths, and solve for x."
        ),
        250,
    ),
    Rule.CONDITIONAL: _Entry(
        gettext_noop("Conditional probability, P(A ∩ B) / P(B)"),
        gettext_noop(
            "Only the cases that fit what comes after the bar count now. Divide the probability "
            "that both things happen by the probability of what comes after the bar."
        ),
    ),
    Rule.INDEPENDENT: _Entry(
        gettext_noop("Multiply independent events"),
        gettext_noop("These events are independent, so multiply their probabilities."),
        90,
    ),
    Rule.SEPARATE_STAGES: _Entry(
        gettext_noop("Multiply stage by stage"),
        gettext_noop(
            "Work out what must happen at each stage. One stage does not affect the next, so "
            "multiply those probabilities."
        ),
        90,
    ),
    Rule.IRRELEVANT: _Entry(
        gettext_noop("Independence"),
        gettext_noop("Ask whether knowing what comes after the bar changes the chance at all."),
        50,
    ),
    Rule.SHARE: _Entry(
        gettext_noop("A share of everyone"),
        gettext_noop("Divide the number that fit by the number in all."),
        70,
    ),
    Rule.SHARE_WITHIN: _Entry(
        gettext_noop("A share of one group"),
        gettext_noop(
            "Look only at the group named after the bar. Count those in it that fit, and divide "
            "by the size of that group."
        ),
        70,
    ),
    Rule.HEAD_COUNT: _Entry(
        gettext_noop("From a share to a count"),
        gettext_noop("Multiply the size of the group by the share of it that fits."),
        110,
    ),
    Rule.ODDS: _Entry(
        gettext_noop("Odds"),
        gettext_noop("Odds set the chance that it happens against the chance that it does not."),
        130,
    ),
    Rule.FROM_ODDS: _Entry(
        gettext_noop("From odds to a probability"),
        gettext_noop(
            "Odds of x to y are a probability of x out of x + y. With the odds as one number, "
            "that is odds / (1 + odds)."
        ),
        150,
    ),
    Rule.UPDATE: _Entry(
        gettext_noop("Update the odds"),
        gettext_noop("Multiply the odds before the evidence by the likelihood ratio."),
        150,
    ),
    Rule.UPDATE_AGAIN: _Entry(
        gettext_noop("Bayes’ rule, once more"),
        gettext_noop(
            "Start from the probabilities that you found after the earlier evidence. Multiply "
            "each by its chance of the new evidence, then divide the path you want by their sum."
        ),
        150,
    ),
    Rule.PREDICTION: _Entry(
        gettext_noop("Total probability, after the evidence"),
        gettext_noop(
            "Multiply the updated probability of each possibility by its chance of this "
            "result, and add."
        ),
    ),
    Rule.UPDATE_BACKWARDS: _Entry(
        gettext_noop("Update the odds, backwards"),
        gettext_noop(
            "Evidence multiplies the odds by the likelihood ratio. Divide by it to get the "
            "odds before the evidence."
        ),
        150,
    ),
    Rule.RATIO: _Entry(
        gettext_noop("A ratio of two probabilities"),
        gettext_noop("Find how many times as large the first is as the second."),
        130,
    ),
    Rule.CANCELLING: _Entry(
        gettext_noop("The overlap cancels"),
        gettext_noop(
            "Write each conditional probability as a fraction. They have the same "
            "numerator, so it cancels."
        ),
        250,
    ),
    Rule.PROPORTION: _Entry(
        gettext_noop("Share out in proportion"),
        gettext_noop(
            "The story says how the possibilities compare, and together they make 1. Share 1 "
            "out in that proportion."
        ),
        110,
    ),
    Rule.WEIGHTS: _Entry(
        gettext_noop("Bayes’ rule with ratios"),
        gettext_noop(
            "Call the smallest of the unknown rates x, and write each path with it. Divide "
            "the path you want by the sum of all the paths, and x cancels."
        ),
        350,
    ),
    Rule.EQUATION: _Entry(
        gettext_noop("From a relation in the story"),
        gettext_noop(
            "The story relates it to other figures. Put in those that you know, and solve for it."
        ),
    ),
    Rule.OUTCOMES: _Entry(
        gettext_noop("Count the outcomes"),
        gettext_noop("List them in order, so that you miss none."),
        50,
    ),
    Rule.ALL_OUTCOMES: _Entry(
        gettext_noop("Count all the outcomes"),
        gettext_noop("Multiply together the numbers of possibilities at each stage."),
        20,
    ),
    Rule.EQUALLY_LIKELY: _Entry(
        gettext_noop("Equally likely outcomes"),
        gettext_noop(
            "The outcomes are equally likely. Divide the number that fit by the number that "
            "are possible."
        ),
        70,
    ),
    Rule.CHANCE: _Entry(
        gettext_noop("From the story"),
        gettext_noop("The story gives the chances for this stage. Pick out what applies here."),
        5,
    ),
    Rule.DRAW: _Entry(
        gettext_noop("One draw"),
        gettext_noop("Divide the number of possibilities that fit by the number in all."),
        10,
    ),
    Rule.DRAW_FROM_REST: _Entry(
        gettext_noop("A draw from what is left"),
        gettext_noop(
            "What was drawn is not put back. Count what is left, and how many of those fit."
        ),
        20,
    ),
    Rule.CHOOSE: _Entry(
        gettext_noop("Count the choices"),
        gettext_noop(
            "Count the ways to choose which ones they are. The order of choosing does not matter."
        ),
        20,
    ),
    Rule.ORDERS: _Entry(
        gettext_noop("Allow for every order"),
        gettext_noop(
            "Every order has the same probability. Multiply the probability of one order by "
            "the number of orders."
        ),
        150,
    ),
    Rule.BINOMIAL: _Entry(
        gettext_noop("The binomial formula"),
        gettext_noop(
            "Multiply the chances of the successes and the failures for one order, then "
            "multiply by the number of orders."
        ),
        80,
    ),
    Rule.REPEATED: _Entry(
        gettext_noop("The same result every time"),
        gettext_noop(
            "The trials are independent and all go the same way. Multiply the chance of that "
            "result by itself, once for each trial."
        ),
        60,
    ),
    Rule.HYPERGEOMETRIC: _Entry(
        gettext_noop("Count the selections"),
        gettext_noop(
            "Multiply the ways to choose those that fit by the ways to choose the others. "
            "Divide by the ways to choose from them all."
        ),
        80,
    ),
    Rule.POISSON: _Entry(
        gettext_noop("The Poisson formula"),
        gettext_noop(
            "For a Poisson count with mean m, the probability of exactly k is exp(−m) × m^k / k!."
        ),
        80,
    ),
    Rule.EXPECTATION: _Entry(
        gettext_noop("Expected value"),
        gettext_noop("Multiply each possible value by its probability, and add the results."),
    ),
    Rule.MEAN: _Entry(
        gettext_noop("The mean of a count"),
        gettext_noop(
            "The expected number is the number of trials times the chance of success in one."
        ),
        60,
    ),
    Rule.LINEARITY: _Entry(
        gettext_noop("Expected value, piece by piece"),
        gettext_noop(
            "Find the expected value of each piece, then put the pieces together. A fixed amount "
            "stays as it is."
        ),
        110,
    ),
    Rule.ARITHMETIC: _Entry(
        gettext_noop("Put the figures together"),
        gettext_noop("Put in the value of each quantity, and work it out."),
    ),
    Rule.TEST_INDEPENDENT: _Entry(
        gettext_noop("The test for independence"),
        gettext_noop(
            "Events are independent exactly when the probability that they all happen equals "
            "the product of their probabilities."
        ),
    ),
    Rule.TEST_EXCLUSIVE: _Entry(
        gettext_noop("The test for exclusive events"),
        gettext_noop(
            "Events are mutually exclusive exactly when the probability that they happen "
            "together is 0."
        ),
    ),
    Rule.COMPARE: _Entry(
        gettext_noop("Compare the figures"), gettext_noop("Compare the figures that decide it.")
    ),
}
