"""Judges each claim in turn, following the student's own values through."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from problems.messages import Message
from problems.model import ImpossibleError, TooLargeError
from problems.notation.terms import Term
from problems.working import messages
from problems.working.calculations import Calculation
from problems.working.faults import Comparer, Fault, Finding
from problems.working.ledger import Entry, Ledger, Sense, is_head_count
from problems.working.plans import Plan, Quantity, is_same
from problems.working.reading import Claim
from problems.working.results import LineVerdict, Stage
from problems.working.vocabulary import Vocabulary

_MAX_PASSES = 4
_ROUNDING = 1 / 20

Meaning = tuple[Quantity, float]
"""A quantity, and 1 or else the population in which it is counted."""


@dataclass(slots=True, eq=False)
class Judged:
    claim: Claim
    verdict: LineVerdict = LineVerdict.UNREADABLE
    feedback: Message | None = None
    quantity: Quantity | None = None
    scale: float = 1.0
    is_labelled: bool = False
    fault: Fault | None = None
    uses: list[Entry] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)
    """How each side was read, as far as the sides are right or follow."""
    has_rule: bool = False
    """Whether the method is right for the quantity, whatever the arithmetic."""
    has_true_input: bool = False
    """Whether a value that follows, with no calculation shown, also rests on a true one."""
    finding: Finding = field(default_factory=Finding)
    """How its calculation compares with the quantity's rules."""
    pieces: list[Sense] = field(default_factory=list)
    """Every reading of the parts of a wrong calculation."""
    entry: Entry | None = None
    is_guess: bool = False
    """Whether it is wrong only if we guess rightly what it was meant to be."""

    @property
    def calculation(self) -> Calculation | None:
        return next((side for side in self.claim.sides if not side.is_symbolic), None)


def follow(
    plan: Plan,
    vocabulary: Vocabulary,
    claims: Sequence[Claim],
    earlier: Sequence[Entry],
    population: float | None,
) -> list[Judged]:
    """Judge the claims, of which the last is the answer.

    A sum with no label means what it is later used for, so finding that out starts a new pass.
    """
    intents: dict[Claim, Quantity] = {}
    for _ in range(_MAX_PASSES):
        known = len(intents)
        judged = _Pass(Ledger(plan, population, earlier), vocabulary, intents).run(claims)
        if len(intents) == known:
            break
    return judged


class _Pass:
    def __init__(
        self, ledger: Ledger, vocabulary: Vocabulary, intents: dict[Claim, Quantity]
    ) -> None:
        self.ledger, self.plan, self.vocabulary = ledger, ledger.plan, vocabulary
        self.intents = intents
        self.judged: dict[Claim, Judged] = {}

    def run(self, claims: Sequence[Claim]) -> list[Judged]:
        before = None
        for claim in claims:
            self.comparer = Comparer(self.ledger, self.vocabulary)
            self.judged[claim] = now = Judged(claim)
            self._judge(now, before)
            self._learn_intents(now, is_answer=claim is claims[-1])
            self._record(now)
            before = now
        self._settle_guesses()
        return list(self.judged.values())

    # One claim

    def _judge(self, now: Judged, before: Judged | None) -> None:
        claim = now.claim
        labels, is_count, sides = claim.labels, claim.is_count, claim.sides
        if claim.statement is not None:
            self._as_statement(now, claim.statement)
            return
        if claim.is_broken or not sides:
            now.feedback = claim.unread or messages.NO_CLAIM
            return
        nodes = (node for side in sides for node in side.walk())
        now.uses = list(dict.fromkeys(filter(None, map(self.ledger.source, nodes))))
        if claim.continues and before and self._continue(now, before):
            return
        if claim.continues and before and not before.calculation:
            labels, is_count = before.claim.labels, before.claim.is_count
            claim.labels, claim.is_count = labels, is_count
        now.is_labelled = bool(labels)
        # A calculation under the student's own letters can still be judged by its figures.
        is_bare = len(sides) == 1 and not sides[0].parts
        if claim.unread and not labels and (is_bare or claim.unread.code == "working.not-fixed"):
            now.feedback = claim.unread
            return
        labels = labels or ([self.intents[claim]] if claim in self.intents else [])
        first = sides[0]
        if labels:
            self._as_labelled(now, first, list(self._scaled(labels, is_count)))
        elif first.is_symbolic:
            self._as_equation(now)
            return
        else:
            self._as_unlabelled(now, first)
        self._check_chain(now, first, sides[1:])

    def _as_statement(self, now: Judged, statement: Term) -> None:
        """Judge a comparison, or a claim that events are independent or exclusive."""
        try:
            holds = self.plan.world.holds(statement)
        except TooLargeError:
            raise
        except ImpossibleError:
            now.feedback = messages.NO_CLAIM
            return
        now.verdict = LineVerdict.CORRECT if holds else LineVerdict.INCORRECT
        if not holds:
            now.feedback, now.fault = (
                messages.NOT_SO,
                Fault(Stage.OTHER, self.plan.goal, messages.NOT_SO),
            )

    def _scaled(self, labels: Sequence[Quantity], is_count: bool | None) -> Iterator[Meaning]:
        for quantity in labels:
            scales = self.ledger.scales(quantity)
            chosen = scales if is_count is None else scales[-1:] if is_count else scales[:1]
            yield from ((quantity, scale) for scale in chosen)

    def _continue(self, now: Judged, before: Judged) -> bool:
        """Judge a line that starts with "=" as more of the last one, if it can be that."""
        if not before.calculation:
            return False
        last, first = before.claim.sides[-1], now.claim.sides[0]
        is_finished = last.reading is not None
        if is_finished and not self._agree(last, first, before.scale):
            return False
        now.quantity, now.scale, now.has_rule = before.quantity, before.scale, before.has_rule
        now.is_labelled, now.is_guess = before.is_labelled, before.is_guess
        now.claim.labels = before.claim.labels
        now.uses += filter(None, [before.entry])
        now.verdict = before.verdict
        if before.verdict in (LineVerdict.INCORRECT, LineVerdict.FOLLOWS):
            now.verdict, now.feedback = LineVerdict.FOLLOWS, messages.FOLLOWS
        self._check_chain(now, last, now.claim.sides)
        return True

    def _accept(self, now: Judged, side: Calculation, meanings: Sequence[Meaning]) -> bool:
        """Accept the side if it is true of one of these, or follows for one."""
        ledger = self.ledger
        for quantity, scale in sorted(meanings, key=lambda each: not ledger.is_true(side, *each)):
            sense = ledger.sense_of(side, quantity.value * scale)
            is_true = not side.is_symbolic and ledger.is_true(side, quantity, scale)
            if is_true or (sense and not sense.is_carried):
                is_rough = not is_true and sense is not None and sense.is_rough
                verdict = LineVerdict.FOLLOWS if is_rough else LineVerdict.CORRECT
                sense = sense or Sense(quantity.value * scale, side)
                return self._accepted(now, (quantity, scale), sense, verdict, messages.ROUGH)
        for quantity, scale in meanings:
            if sense := ledger.sense_of(side, quantity.value * scale):
                return self._accepted(
                    now, (quantity, scale), sense, LineVerdict.FOLLOWS, messages.FOLLOWS
                )
        return self._carry(now, side, meanings)

    def _carry(
        self, now: Judged, side: Calculation, meanings: Sequence[Meaning], is_strict: bool = False
    ) -> bool:
        """Accept the side if it has the value that a route makes of the student's own."""
        for quantity, value, sources, has_true_input in self.ledger.carried(
            [quantity for quantity, _ in meanings]
        ):
            for scale in (s for q, s in meanings if q == quantity and not side.is_symbolic):
                if is_strict and not is_same(side.value, value * scale):
                    continue
                if value != 0 and self._comes_to(side, value * scale, scale):
                    now.uses += sources
                    now.has_true_input = has_true_input
                    is_carried = any(entry.is_wrong for entry in sources)
                    sense = Sense(quantity.value * scale, side, is_carried=is_carried)
                    why = messages.FOLLOWS if is_carried else messages.ROUGH
                    return self._accepted(now, (quantity, scale), sense, LineVerdict.FOLLOWS, why)
        return False

    def _accepted(
        self, now: Judged, meaning: Meaning, sense: Sense, verdict: LineVerdict, why: Message
    ) -> bool:
        (now.quantity, now.scale), now.verdict, now.has_rule = meaning, verdict, True
        now.feedback = why if verdict is LineVerdict.FOLLOWS else None
        now.senses.append(sense)
        now.uses += (part.entry for part in sense.walk() if part.entry)
        if sense.node.parts and not sense.node.is_symbolic:
            now.finding = self.comparer.by_rule(sense.node, meaning[0])
        return True

    def _as_labelled(self, now: Judged, side: Calculation, meanings: list[Meaning]) -> None:
        if self._accept(now, side, meanings):
            return
        now.has_rule = False
        is_large = side.value > 1
        meanings.sort(key=lambda each: (each[0].value * each[1] > 1) != is_large)
        findings = [(self.comparer.by_rule(side, q), (q, scale)) for q, scale in meanings]
        finding, (quantity, scale) = max(findings, key=lambda pair: pair[0].closeness)
        if now.claim.is_count is None and len(self.ledger.scales(quantity)) > 1:
            scale = self.ledger.scales(quantity)[is_large or finding.scale != 1]
        self._reject(now, side, (quantity, scale), finding)

    def _reject(self, now: Judged, side: Calculation, meaning: Meaning, finding: Finding) -> None:
        quantity = meaning[0]
        (now.quantity, now.scale), now.verdict = meaning, LineVerdict.INCORRECT
        general = messages.is_not(figure=side.text, quantity=self.vocabulary.symbol(quantity.term))
        now.fault = finding.fault or Fault(self.plan.stage_of(quantity), quantity, general)
        earlier = self.ledger.entry_for(now.fault.quantity)
        if earlier and not earlier.is_wrong and now.fault.stage is not Stage.NUMERATOR:
            # They had that quantity right, so the slip is in the step that uses it.
            now.fault = now.fault._replace(stage=self.plan.stage_of(quantity), quantity=quantity)
        now.finding, now.feedback = finding, now.fault.message
        # A calculation that stops short, as a product with no division does, is a piece itself.
        pieces = side.parts if finding.has_shape or side.is_figure else [side]
        now.pieces = [s for piece in pieces for n in piece.walk() for s in self.ledger.senses(n)]

    def _as_unlabelled(self, now: Judged, side: Calculation) -> None:
        plan, ledger = self.plan, self.ledger
        if self._accept(now, side, list(self._scaled(now.claim.hints, None))):
            return
        if side.is_figure and (entry := ledger.source(side)) and entry.quantity:
            self._accept(now, side, [(entry.quantity, entry.scale)])
            return
        found = [m for sense in ledger.senses(side) for m in ledger.meanings(sense.value)]
        if side.is_figure:
            found += ledger.meanings(side.value, _ROUNDING) if side.reading else ()
        if side.sign != "+":
            found = [meaning for meaning in found if meaning != (plan.everyone, 1.0)]
        claimed = {entry.quantity for entry in ledger.entries}
        on_route = sorted(
            (meaning for meaning in found if meaning[0] in plan.on_route),
            key=lambda meaning: (not self._uses_rule(side, meaning[0]), meaning[0] in claimed),
        )
        # With a wrong figure at hand, the rule that fits says which reading is meant.
        by_rule = [meaning for meaning in on_route if self._uses_rule(side, meaning[0])]
        later = [q for q in plan.on_route if q not in claimed and q in plan.ways]
        others = [m for m in found if side.parts or m[0] in plan.stated or m[0] == plan.everyone]
        if not (
            self._accept(now, side, by_rule[:1])
            or self._accept(now, side, on_route)
            or self._carry(now, side, list(self._scaled(later, None)), is_strict=bool(side.parts))
            or (not self._has_foreign_figure(side) and self._accept(now, side, others))
        ):
            self._guess(now, side, claimed)

    def _has_foreign_figure(self, node: Calculation) -> bool:
        """Return whether a calculation holds a decimal that comes from nowhere."""
        return any(
            part.reading
            and part is not node
            and not part.value.is_integer()
            and not (self.plan.is_figure(part.value) or self.ledger.source(part))
            and not any(self.ledger.meanings(sense.value) for sense in self.ledger.senses(part))
            for part in node.walk()
        )

    def _uses_rule(self, side: Calculation, quantity: Quantity) -> bool:
        return bool(side.parts) and not self.comparer.by_rule(side, quantity).wrong

    def _guess(self, now: Judged, side: Calculation, claimed: set[Quantity | None]) -> None:
        now.is_guess, now.feedback = True, now.claim.unread or messages.UNLABELLED
        if not side.parts:
            return
        plan = self.plan
        findings = [(self.comparer.by_rule(side, q), q) for q in plan.on_route | plan.ways]

        def likelihood(pair: tuple[Finding, Quantity]) -> float:
            finding, quantity = pair
            value = abs(quantity.value * finding.scale)
            nearness = min(value, abs(side.value)) / (max(value, abs(side.value)) or 1)
            doubts = (quantity in claimed) + (quantity not in plan.on_route)
            return finding.closeness - doubts + nearness / 4

        finding, quantity = max(findings, key=likelihood, default=(Finding(), plan.goal))
        if finding.right:
            is_count = quantity.is_share and (finding.scale != 1 or side.value > 1)
            scale = self.ledger.population if is_count else None
            self._reject(now, side, (quantity, scale or 1.0), finding)

    def _as_equation(self, now: Judged) -> None:
        """Judge a line that begins with a formula in symbols, or in the unknown."""
        first, *others = now.claim.sides
        true = self.ledger.senses(first)[0]
        if not others:
            now.feedback = messages.NO_CLAIM
            return
        if meanings := [m for m in self.ledger.meanings(true.value) if m[0] in self.plan.on_route]:
            is_target = (self.plan.target, 1.0) in meanings
            meaning = (self.plan.target, 1.0) if is_target and self.plan.target else meanings[0]
            self._accepted(now, meaning, true, LineVerdict.CORRECT, messages.FOLLOWS)
            self._check_chain(now, first, others)
            return
        values = [self.ledger.senses(side)[0].value for side in now.claim.sides]
        own = [self.ledger.own_value(side) for side in now.claim.sides]
        for verdict, found in ((LineVerdict.CORRECT, values), (LineVerdict.FOLLOWS, own)):
            if all(
                side.counts_as(found[0]) or abs(value - found[0]) <= abs(found[0]) / 200
                for side, value in zip(others, found[1:], strict=True)
            ):
                now.verdict = verdict
                now.feedback = messages.FOLLOWS if verdict is LineVerdict.FOLLOWS else None
                return
        now.verdict, now.feedback = LineVerdict.INCORRECT, messages.SIDES_DIFFER
        now.fault = Fault(Stage.OTHER, self.plan.goal, messages.SIDES_DIFFER)

    def _comes_to(self, side: Calculation, value: float, scale: float) -> bool:
        return is_head_count(side, value) if scale != 1 else side.counts_as(value)

    def _agree(self, before: Calculation, side: Calculation, scale: float) -> bool:
        if self._comes_to(side, before.value, scale) or before.rounds(side.value):
            return True
        # 0.0891 + 0.009 may go on as 0.089 + 0.009, with each part rounded.
        return bool(side.parts) and any(
            self.ledger.sense_of(before, sense.value) for sense in self.ledger.senses(side)
        )

    def _check_chain(self, now: Judged, before: Calculation, rest: Sequence[Calculation]) -> None:
        for side in rest:
            meaning = [(now.quantity, now.scale)] if now.quantity else []
            is_wrong = now.verdict is LineVerdict.INCORRECT
            if before.is_symbolic or side.is_symbolic:
                if meaning and not is_wrong:
                    self._after_a_formula(now, before, side, meaning)
            elif self._agree(before, side, now.scale):
                if now.senses and not is_wrong and side.parts:
                    now.senses += filter(None, [self.ledger.sense_of(side, now.senses[0].value)])
            elif not is_wrong and meaning and self.ledger.is_true(side, *meaning[0]):
                now.verdict, now.feedback = LineVerdict.CORRECT, None
            elif not is_wrong or now.is_guess:
                self._slip(now, before, side)
            before = side
        follows = now.verdict is LineVerdict.FOLLOWS and not before.is_symbolic
        if follows and now.quantity and self.ledger.is_true(before, now.quantity, now.scale):
            now.verdict, now.feedback = LineVerdict.CORRECT, None

    def _after_a_formula(
        self, now: Judged, before: Calculation, side: Calculation, meaning: list[Meaning]
    ) -> None:
        verdict = now.verdict
        if self._accept(now, side, meaning):
            if side.is_symbolic:
                now.verdict = verdict
        elif side.counts_as(self.ledger.own_value(before)):
            sense = Sense(meaning[0][0].value * meaning[0][1], side, is_carried=True)
            self._accepted(now, meaning[0], sense, LineVerdict.FOLLOWS, messages.FOLLOWS)
        else:
            now.senses.clear()
            self._as_labelled(now, side, meaning)

    def _slip(self, now: Judged, before: Calculation, side: Calculation) -> None:
        if now.verdict is not LineVerdict.INCORRECT:
            message = messages.arithmetic(calculation=before.text, figure=side.text)
            if side.rounds(before.value):
                message = messages.too_round(figure=side.text)
            now.fault = Fault(Stage.ARITHMETIC, now.quantity or self.plan.goal, message)
            now.verdict, now.feedback = LineVerdict.INCORRECT, message
        if all(each.reading for each in now.claim.sides) and not now.claim.continues:
            now.has_rule = False  # It is only a list of values.
        now.is_guess = False

    def _record(self, now: Judged) -> None:
        numeric = [side for side in now.claim.sides if not side.is_symbolic]
        if (
            not numeric
            or now.claim.is_broken
            or not (now.quantity or numeric[0].parts or now.is_guess)
        ):
            return
        last = numeric[-1]
        values = [last.value]
        if len(numeric) > 1 and self._agree(numeric[-2], last, now.scale):
            values.append(numeric[-2].value)
        is_rough = now.feedback is messages.ROUGH or (
            now.quantity is not None
            and 0 < last.digits < 3
            and not is_same(last.value, now.quantity.value * now.scale)
            and not (len(values) > 1 and is_same(*values))
        )
        is_wrong = now.verdict is not LineVerdict.CORRECT and now.feedback is not messages.ROUGH
        now.entry = Entry(now.claim, values, now.quantity, now.scale, is_wrong, is_rough)
        if now.is_guess:
            now.entry.unplaced = list(self.ledger.senses(numeric[0]))
        self.ledger.add(now.entry)

    # What later lines show about earlier ones

    def _learn_intents(self, now: Judged, is_answer: bool) -> None:
        """Where a result stands in the wrong place, see whether it was meant for that place."""
        if now.verdict is not LineVerdict.INCORRECT or not now.calculation:
            return
        places = [(fault.node, fault.quantity) for fault in now.finding.faults if fault.node]
        if is_answer and now.calculation.is_figure:
            places.append((now.claim.sides[0], self.plan.goal))
        for node, quantity in places:
            entry = self.ledger.source(node)
            source = self.judged.get(entry.claim) if entry and entry.claim else None
            while source and source.claim.continues and source.uses and source.uses[-1].claim:
                source = self.judged[source.uses[-1].claim]
            if not source or source.is_labelled or source.claim in self.intents:
                continue
            if not source.calculation or source.quantity == quantity:
                continue
            holder = self.ledger.entry_for(quantity)
            finding = self.comparer.by_rule(source.calculation, quantity)
            is_near = finding.has_shape and finding.right >= 1
            # A line with only a figure on it is there to say what that figure is.
            is_repeat = source.calculation.is_figure and (bool(source.uses) or is_answer)
            # It may be true of something else by chance: off the route, or by none of its rules.
            is_idle = source.quantity not in self.plan.on_route
            is_chance = finding.has_shape and finding.right and (is_idle or source.finding.wrong)
            is_free = not holder or holder.is_wrong or holder.scale != source.scale
            if source.is_guess or is_chance or (is_free and (is_idle or is_repeat or is_near)):
                self.intents[source.claim] = quantity

    def _settle_guesses(self) -> None:
        """A sum that we could not place is right if a right line is built on it."""
        every = (part for now in self.judged.values() for top in now.senses for part in top.walk())
        # A later line has shown what these were meant to be.
        confirmed = {
            part.entry
            for part in every
            if part.entry and not any(is_same(part.value, s.value) for s in part.entry.unplaced)
        }
        for now in reversed(self.judged.values()):
            is_sound = now.verdict in (LineVerdict.CORRECT, LineVerdict.FOLLOWS)
            read = [sense for top in now.senses for sense in top.walk()]
            for entry in now.uses:
                source = self.judged.get(entry.claim) if entry.claim else None
                if not source or not source.is_guess or entry in confirmed:
                    continue
                values = [sense.value for sense in read if sense.entry is entry]
                taken = [s for s in entry.unplaced if any(is_same(s.value, v) for v in values)]
                if is_sound and now.claim.continues and not now.is_guess:
                    taken = entry.unplaced[:1]
                if is_sound and taken:
                    sense = taken[0]
                    source.verdict = (
                        LineVerdict.FOLLOWS if sense.is_carried else LineVerdict.CORRECT
                    )
                    source.feedback = messages.FOLLOWS if sense.is_carried else None
                    source.quantity = source.fault = None
                    source.senses, source.is_guess = [sense], False
                elif (
                    source.verdict is LineVerdict.UNREADABLE
                    and now.verdict is LineVerdict.INCORRECT
                ):
                    source.verdict, source.feedback = LineVerdict.INCORRECT, messages.NOT_A_STEP
                    source.fault = Fault(Stage.OTHER, self.plan.goal, messages.NOT_A_STEP)
