"""The words of a route's steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from hashlib import blake2s

from problems.grading.verdicts import CORRECT
from problems.hints.outcomes import joined
from problems.hints.rules import Rule
from problems.hints.steps import FIRST_STEP, Choice, Stage, Step
from problems.messages import Message, define
from problems.messages import gettext as _
from problems.notation.expressions import ONE, Name, Number, number
from problems.notation.formatting import local
from problems.notation.parse import AnswerFormat
from problems.notation.statements import show, spell
from problems.notation.terms import (
    And,
    Arithmetic,
    Call,
    Comparison,
    Exclusive,
    Expectation,
    HeadCount,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Term,
)

_REVERSED = define(
    "reading-reversed",
    # Translators: say where your notation puts the condition.
    "That runs the other way. What you already know goes after the bar.",
)()
_NOT_BOTH = define(
    "reading-not-both",
    "That is a share of all cases. Here one of the two things is already known to be true.",
)()
_NOTHING_KNOWN = define(
    "reading-nothing-known",
    "That supposes that one of the two things is already known. Here neither is.",
)()
_BOTH_NEEDED = define(
    "reading-both-needed", "With “or”, one of the two is enough. Here both must happen."
)()
_ONE_IS_ENOUGH = define(
    "reading-one-is-enough", "With “and”, both must happen. Here one of the two is enough."
)()
_TESTS_INDEPENDENCE = define(
    "reading-tests-independence",
    "That is the test for independence. Exclusive events never happen together.",
)()
_TESTS_COVERING = define(
    "reading-tests-covering",
    "That says that at least one of them always happens. They might still happen together.",
)()
_COMPARE_AGAIN = define("compare-again", "That is not what the figures show.")()


def step_id(quantity: Term, *counted_over: str) -> str:
    """Return an id that depends on the quantity alone, so that it is the same in every draw."""
    text = " ".join([spell(quantity), *counted_over])
    return "q-" + blake2s(text.encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Words:
    """What a scenario calls its events, by name. Names alone will do."""

    labels: Mapping[str, str] = field(default_factory=dict)
    clauses: Mapping[str, str] = field(default_factory=dict)

    def show(self, term: Term) -> str:
        return show(term, self.labels)

    def clause(self, event: Term | None) -> str:
        """Return the event in the story's words, if it has words for all of it."""
        match event:
            case Name(text):
                return self.clauses.get(text, "")
            # An opposite with a label of its own, such as "No alarm", is plainer than any denial.
            case Not(Name(text)) if text in self.clauses and f"not {text}" not in self.labels:
                # Translators: this is a clause itself, in the same form as the one that it denies.
                return _("it is not true that {clause}").format(clause=self.clauses[text])
            case And(events) | Or(events) if not any(isinstance(e, And | Or) for e in events):
                # A denial comes last, or it would seem to cover what follows it.
                clauses = [self.clause(e) for e in sorted(events, key=lambda e: isinstance(e, Not))]
                pair = (
                    # Translators: two of a story's clauses, joined into one clause.
                    _("{first_clause} and {second_clause}")
                    if isinstance(event, And)
                    else _("{first_clause} or {second_clause}")
                )
                if all(clauses):
                    return reduce(
                        lambda a, b: pair.format(first_clause=a, second_clause=b), clauses
                    )
        return ""

    def prompt(self, quantity: Term, rule: Rule) -> str:
        return f"{self._question(quantity, rule)} {rule.advice}"

    def _question(self, quantity: Term, rule: Rule) -> str:
        shown = self.show(quantity)
        match quantity:
            case HeadCount(None) if rule is Rule.ALL_OUTCOMES:
                return _("How many equally likely outcomes are there in all?")
            case HeadCount(event) if event and rule is Rule.OUTCOMES:
                return _("How many outcomes fit “{event_label}”?").format(
                    event_label=self.show(event)
                )
            case HeadCount(None):
                return _("How many are there in all?")
            case HeadCount(event) if event:
                return _("How many fit “{event_label}”?").format(event_label=self.show(event))
            case Expectation(Name() as amount, None):
                return _("What is {quantity}, the expected value of “{amount}”?").format(
                    quantity=shown, amount=self.show(amount)
                )
            case Call("choose", (Number(text=n), Number(text=k))):
                return _("In how many ways can you choose {k} out of {n}?").format(
                    k=local(k), n=local(n)
                )
            case Arithmetic("/", Probability(event, first), Probability(same, second)) if (
                event == same and first and second
            ):
                return _("What is the likelihood ratio, {quantity}?").format(quantity=shown)
            case Independent():
                return _("Are they independent?")
            case Exclusive():
                return _("Are they mutually exclusive?")
            case Comparison() | Not() | And() | Or():
                return _("Is it true that {claim}?").format(claim=shown)
            case Probability(event, None) if clause := self.clause(event):
                return _("What is {quantity}, the probability that {event_clause}?").format(
                    quantity=shown, event_clause=clause
                )
            case Probability(event, given) if self.clause(event) and self.clause(given):
                return _(
                    "What is {quantity}, the probability that {event_clause}, given that "
                    "{condition_clause}?"
                ).format(
                    quantity=shown,
                    event_clause=self.clause(event),
                    condition_clause=self.clause(given),
                )
            case Odds(event, None) if clause := self.clause(event):
                return _("What are the odds that {event_clause}?").format(event_clause=clause)
            case Odds(event, given) if self.clause(event) and self.clause(given):
                return _(
                    "What are the odds that {event_clause}, given that {condition_clause}?"
                ).format(event_clause=self.clause(event), condition_clause=self.clause(given))
        return _("What is {quantity}?").format(quantity=shown)

    def reading(self, ask: Term) -> Step | None:
        """Return a step that puts the question into symbols, where it is easily misread."""
        right = ask
        prompt = _(
            # Translators: say where your notation puts the condition.
            "Which of these does the question ask for? The bar | is read as “given”."
        )
        wrong: list[tuple[Term, Message, str]]
        match ask:
            case Exclusive((first, second)):
                both = Probability(And((first, second)))
                multiplied = Arithmetic("×", Probability(first), Probability(second))
                right = Comparison("=", both, number(0))
                prompt = _("Which of these would mean that they are mutually exclusive?")
                wrong = [
                    (Comparison("=", both, multiplied), _TESTS_INDEPENDENCE, ""),
                    (Comparison("=", Probability(Or((first, second))), ONE), _TESTS_COVERING, ""),
                ]
            case Probability(event, given) if given and event != given:
                wrong = [
                    (Probability(given, event), _REVERSED, "inverse"),
                    (Probability(joined([event, given])), _NOT_BOTH, "joint"),
                ]
            case Probability(And((first, second)), None):
                wrong = [
                    (Probability(second, first), _NOTHING_KNOWN, "posterior-for-joint"),
                    (Probability(Or((first, second))), _BOTH_NEEDED, ""),
                ]
            case Probability(Or((first, second)), None):
                wrong = [
                    (Probability(second, first), _NOTHING_KNOWN, ""),
                    (Probability(And((first, second))), _ONE_IS_ENOUGH, ""),
                ]
            case _:
                return None
        choices = (
            Choice(step_id(term), self.show(term), feedback, method)
            for term, feedback, method in [(right, CORRECT, ""), *wrong]
        )
        return Step(
            FIRST_STEP,
            Stage.ASKED,
            AnswerFormat.CHOICE,
            prompt,
            str(Stage.ASKED),
            choices=tuple(sorted(choices, key=lambda choice: choice.id)),
        )


def yes_or_no(answer: bool) -> tuple[Choice, ...]:
    return (
        Choice("yes", _("Yes"), CORRECT if answer else _COMPARE_AGAIN),
        Choice("no", _("No"), _COMPARE_AGAIN if answer else CORRECT),
    )
