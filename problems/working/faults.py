"""Sets a wrong calculation beside the right ones, piece by piece, to find where they part."""

from collections.abc import Sequence
from typing import NamedTuple

from problems.messages import Message
from problems.model.limits import spend
from problems.working import messages
from problems.working.calculations import Calculation, operation
from problems.working.ledger import Ledger
from problems.working.plans import Formula, Piece, Quantity, formula, is_same, value_of
from problems.working.results import Stage
from problems.working.vocabulary import Vocabulary

_NEUTRAL = {"+": 0.0, "×": 1.0}
_MOST_PAIRED = 6


class Fault(NamedTuple):
    stage: Stage
    quantity: Quantity
    message: Message
    node: Calculation | None = None
    """The figure that stands where `quantity` should, if that is the fault."""


class Finding(NamedTuple):
    right: float = 0
    """How many pieces are right."""
    wrong: int = 0
    fault: Fault | None = None
    """The first."""
    sound: frozenset[Quantity] = frozenset()
    """The quantities whose own rule is used rightly, whatever went wrong before it."""
    unsound: frozenset[Quantity] = frozenset()
    has_shape: bool = False
    """Whether it is the same operation as the rule's."""
    has_top: bool = False
    scale: float = 1.0
    others: tuple[Fault, ...] = ()

    @property
    def closeness(self) -> float:
        return self.right - self.wrong + self.has_shape / 2 if self.right else -99

    @property
    def is_attempt(self) -> bool:
        return not self.wrong or (self.has_shape and self.right >= 1)

    @property
    def faults(self) -> tuple[Fault, ...]:
        return (self.fault, *self.others) if self.fault else ()


class Comparer:
    """Good for one claim: it remembers what the ledger said."""

    def __init__(self, ledger: Ledger, vocabulary: Vocabulary) -> None:
        self.ledger, self.plan, self.vocabulary = ledger, ledger.plan, vocabulary
        self._found: dict[tuple[Calculation, Quantity], Finding] = {}

    def by_rule(self, node: Calculation, quantity: Quantity) -> Finding:
        """Compare the calculation with the nearest of the quantity's rules."""
        if (found := self._found.get((node, quantity))) is None:
            found = self._found[node, quantity] = self._wrong_figure(node, quantity)
            for way in self.plan.ways.get(quantity, ()):
                if isinstance(way.piece, Formula):
                    finding = self._formula(node, way.piece, quantity, way.stage)
                    if finding.closeness > found.closeness:
                        found = finding
            if (counted := self._as_head_count(node, quantity)).closeness > found.closeness:
                found = counted
            if found.wrong and quantity not in found.sound:
                found = found._replace(unsound=found.unsound | {quantity})
            self._found[node, quantity] = found
        return found

    def _as_head_count(self, node: Calculation, quantity: Quantity) -> Finding:
        """Compare with the rule that turns a share into a count, or a count into a share."""
        size = self.ledger.population
        if not size or not quantity.is_share or len(node.parts) != 2 or node.sign not in "×/":
            return Finding()
        for rest, whole in (node.parts, node.parts[::-1]) if node.sign == "×" else (node.parts,):
            if whole.value == size:
                found = self._piece(rest, quantity, quantity, Stage.OTHER)
                scale = size if node.sign == "×" else 1.0
                return found._replace(right=found.right + 1, has_shape=True, scale=scale)
        return Finding()

    def _scale(self, node: Calculation, piece: Piece) -> float | None:
        """Return the scale at which the calculation is the piece, if it is."""
        spend(4)
        value, size = value_of(piece), self.ledger.population
        counts = size and (not isinstance(piece, Quantity) or piece.is_share)
        for scale in (1.0, size) if size and counts else (1.0,):
            if self.ledger.sense_of(node, value * scale):
                return scale
        return None

    def _piece(self, node: Calculation, piece: Piece, owner: Quantity, stage: Stage) -> Finding:
        if (scale := self._scale(node, piece)) is not None:
            return Finding(0.5 if piece == 1.0 else 1, scale=scale)
        if isinstance(piece, Quantity):
            return self.by_rule(node, piece)
        if isinstance(piece, Formula) and (found := self._formula(node, piece, owner, stage)).right:
            return found._replace(sound=found.sound - {owner})
        return Finding(0, 1, Fault(stage, owner, messages.wrong_figure(figure=node.text)))

    def _wrong_figure(self, node: Calculation, quantity: Quantity) -> Finding:
        plan, name = self.plan, self.vocabulary.symbol
        words = {"figure": node.text, "quantity": name(quantity.term)}
        message, stage = messages.is_not(**words), plan.stage_of(quantity)
        # To say what a figure is would confirm it, so only what can be copied is named.
        actual = [q for q in plan.worth(node.value) if q in plan.stated and q != plan.goal]
        if node.is_symbolic:
            message = messages.is_wrong_formula(quantity=words["quantity"])
        elif actual and quantity != plan.goal and is_same(node.value, 1 - quantity.value):
            message, stage = messages.not_taken_from_one(**words), Stage.COMPLEMENT
        elif len(actual) == 1 and node.is_figure:
            message = messages.is_another(actual=self.vocabulary.symbol(actual[0].term), **words)
            stage = Stage.GIVEN if stage is Stage.COMPLEMENT else stage
        return Finding(0, 1, Fault(stage, quantity, message, node))

    def _formula(self, node: Calculation, rule: Formula, owner: Quantity, stage: Stage) -> Finding:
        spend(10)
        if rule.sign in _NEUTRAL and (node.sign == rule.sign or node.is_figure or rule.sign == "+"):
            found = self._in_any_order(node, rule, owner, stage)
        elif node.sign == rule.sign and len(node.parts) == len(rule.parts) == 2:
            found = self._in_order(node, rule, owner, stage)
        else:
            found = Finding()
        if node.sign != rule.sign and self._has_pieces(node.parts, rule.parts):
            message = messages.WRONG_OPERATION.get(rule.sign, messages.SOMETHING_MISSING)
            return Finding(len(rule.parts), 1, Fault(stage, owner, message))
        return found

    def _has_pieces(self, nodes: Sequence[Calculation], pieces: Sequence[Piece]) -> bool:
        return len(nodes) == len(pieces) and not self._left_over(nodes, pieces)[0]

    def _left_over(
        self, nodes: Sequence[Calculation], pieces: Sequence[Piece]
    ) -> tuple[list[Calculation], list[Piece], list[Finding]]:
        """Pair off what is right. Return what is left on each side, and the pairs."""
        spare, wanted, pairs = [], list(pieces), []
        for node in nodes:
            for position, piece in enumerate(wanted):
                if (scale := self._scale(node, piece)) is not None:
                    pairs.append(Finding(0.5 if piece == 1.0 else 1, scale=scale))
                    del wanted[position]
                    break
            else:
                spare.append(node)
        return spare, wanted, pairs

    def _in_any_order(
        self, node: Calculation, rule: Formula, owner: Quantity, stage: Stage
    ) -> Finding:
        sign, has_shape = rule.sign, node.sign == rule.sign
        nodes = list(node.parts) if has_shape else [node]
        spare, wanted, found = self._left_over(nodes, rule.parts)
        wanted = [piece for piece in wanted if value_of(piece) != _NEUTRAL[sign] or spare]
        if sign == "×" and (heads := [n for n in spare if n.value == self.ledger.population]):
            spare.remove(heads[0])
            found.append(Finding(0.5, scale=heads[0].value))
        if not has_shape and not found:
            return Finding()
        if len(wanted) == 1 < len(spare):
            group = operation(sign, spare, node.term)
            if (finding := self._piece(group, wanted[0], owner, stage)).right:
                found.append(finding)
                spare, wanted = [], []
        elif len(spare) == 1 < len(wanted) and self._scale(spare[0], formula(sign, *wanted)):
            found.append(Finding(1))
            spare, wanted = [], []
        while spare and wanted:
            pairs = (
                (self._piece(each, piece, owner, stage), each, position)
                for each in spare[:_MOST_PAIRED]
                for position, piece in enumerate(wanted[:_MOST_PAIRED])
            )
            finding, each, position = max(pairs, key=lambda pair: pair[0].closeness)
            found.append(finding)
            spare.remove(each)
            del wanted[position]
        for each in spare:
            message = (messages.not_in_sum if sign == "+" else messages.not_in_product)(
                figure=each.text
            )
            found.append(Finding(0, 1, Fault(stage, owner, message)))
        for piece in wanted:
            if value_of(piece) != _NEUTRAL[sign]:
                message = self._lacking(node, rule, piece)
                found.append(Finding(0, 1, Fault(stage, owner, message)))
        return _joined(found, owner, has_shape)

    def _lacking(self, node: Calculation, rule: Formula, piece: Piece) -> Message:
        if not isinstance(piece, Quantity):
            return messages.SOMETHING_MISSING
        if rule.sign == "+":
            return messages.term_missing(missing=self.vocabulary.name(piece.term))
        missing = self.vocabulary.symbol(piece.term)
        present = [part for part in rule.parts if isinstance(part, Quantity) and part != piece]
        if node.sign != "×" and len(present) == 1:
            actual = self.vocabulary.symbol(present[0].term)
            return messages.not_multiplied(figure=node.text, actual=actual, missing=missing)
        return messages.factor_missing(missing=missing)

    def _in_order(self, node: Calculation, rule: Formula, owner: Quantity, stage: Stage) -> Finding:
        pairs = list(zip(node.parts, rule.parts, strict=True))
        top, bottom = (self._piece(each, piece, owner, stage) for each, piece in pairs)
        if top.wrong and bottom.wrong and self._has_pieces(node.parts, rule.parts):
            message = {"/": messages.UPSIDE_DOWN, "−": messages.OTHER_ORDER}.get(
                rule.sign, messages.SOMETHING_MISSING
            )
            return Finding(2, 1, Fault(stage, owner, message), has_shape=True)
        found = _joined([top, bottom], owner, has_shape=True)
        if rule.sign != "/":
            return found
        fault = found.fault
        if fault and stage is Stage.QUOTIENT:
            if not top.wrong:
                message = fault.message
                if message.code == "working.term-missing":
                    message = messages.bottom_lacks(**message.arguments)
                fault = fault._replace(message=messages.top_is_right(fault=message))
            elif not top.is_attempt:
                fault = fault._replace(stage=Stage.NUMERATOR)
            if top.wrong and not bottom.wrong:
                fault = fault._replace(message=messages.bottom_is_right(fault=fault.message))
        return found._replace(fault=fault, has_top=top.is_attempt, scale=1.0)


def _joined(pieces: Sequence[Finding], owner: Quantity, has_shape: bool) -> Finding:
    faults = [fault for piece in pieces for fault in piece.faults]
    sound = frozenset(quantity for piece in pieces for quantity in piece.sound)
    is_sound = has_shape and all(piece.is_attempt for piece in pieces)
    return Finding(
        # A piece that is only partly right counts for less than one that is right.
        right=sum(min(piece.right, 1.5) / 2 if piece.wrong else piece.right for piece in pieces),
        wrong=sum(min(piece.wrong, 1) for piece in pieces),
        fault=faults[0] if faults else None,
        sound=sound | {owner} if is_sound else sound,
        unsound=frozenset(quantity for piece in pieces for quantity in piece.unsound),
        has_shape=has_shape,
        scale=max((piece.scale for piece in pieces), default=1.0),
        others=tuple(faults[1:]),
    )
