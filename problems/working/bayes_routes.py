"""The routes through Bayes' rule: by products and their total, by odds, and one update at a time.

Counts and a tree are the first of these, in other units or another layout.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from problems.model import ImpossibleError
from problems.notation.terms import And, Arithmetic, Not, Odds, Probability, Term
from problems.working.plans import Piece, Quantity, Way, World, formula
from problems.working.results import Stage
from problems.working.words import Role

Ways = dict[Quantity, Way]


def both(*events: Term | None) -> Term | None:
    present = tuple([event for event in events if event is not None])
    return And(present) if len(present) > 1 else present[0] if present else None


class Bayes:
    """Hypotheses, of which one is true, and observations that make up the evidence."""

    def __init__(
        self, world: World, cases: Sequence[Term], seen: Sequence[Term], evidence: Term, of: int
    ) -> None:
        self.cases, self.seen, self.evidence, self.asked = cases, seen, evidence, cases[of]
        self.rest = cases[1 - of] if len(cases) == 2 else Not(self.asked)
        self.quantity, self.p = cache(world.quantity), cache(self._p)

    def _p(self, event: Term | None, given: Term | None = None) -> Quantity:
        return self.quantity(Probability(event or _certain(self.asked), given))

    def odds(self, given: Term | None = None) -> Quantity:
        return self.quantity(Odds(self.asked, given))

    def ratio(self, new: Term, old: Term | None = None) -> Quantity:
        top, bottom = (Probability(new, both(case, old)) for case in (self.asked, self.rest))
        return self.quantity(Arithmetic("/", top, bottom))

    def _live(self, old: Term | None = None) -> list[Term]:
        return [case for case in self.cases if self.p(both(case, old)).exact]

    # Each of these adds the ways to one quantity and to what it needs.

    def _likelihood(self, ways: Ways, case: Term) -> Quantity:
        whole = self.p(self.evidence, case)
        if len(self.seen) > 1:
            with suppress(ImpossibleError):  # An early observation rules the case out.
                ways[whole] = Way(Stage.PRODUCT, formula("×", *self._rates(case)), True)
        return whole

    def _rates(self, case: Term) -> list[Quantity]:
        return [self.p(new, both(case, *self.seen[:n])) for n, new in enumerate(self.seen)]

    def _joint(self, ways: Ways, case: Term) -> Quantity:
        joint = self.p(both(case, self.evidence))
        ways[joint] = Way(Stage.PRODUCT, formula("×", self.p(case), self._likelihood(ways, case)))
        return joint

    def _total(self, ways: Ways) -> Quantity:
        total, joints = self.p(self.evidence), [self._joint(ways, case) for case in self._live()]
        ways.setdefault(total, Way(Stage.TOTAL, formula("+", *joints)))
        return total

    def _posterior(self, ways: Ways, case: Term) -> Quantity:
        top, bottom = self.p(both(case, self.evidence)), self._total(ways)
        posterior = self.p(case, self.evidence)
        ways[posterior] = Way(Stage.QUOTIENT, formula("/", top, bottom))
        return posterior

    def _others(self, ways: Ways) -> Quantity:
        """The evidence along with any hypothesis but the one asked about."""
        others = self.p(both(self.rest, self.evidence))
        joints = [self._joint(ways, case) for case in self._live() if case != self.asked]
        if joints:
            ways.setdefault(others, Way(Stage.TOTAL, formula("+", *joints)))
        return others

    def _from_odds(self, ways: Ways) -> None:
        odds = self.odds(self.evidence)
        share = formula("/", odds, formula("+", 1.0, odds))
        ways[self.p(self.asked, self.evidence)] = Way(Stage.ODDS, share)

    def _prior_odds(self, ways: Ways) -> Quantity:
        ways[self.odds()] = Way(Stage.ODDS, formula("/", self.p(self.asked), self.p(self.rest)))
        return self.odds()

    def _ratio(self, ways: Ways, new: Term, old: Term | None = None) -> Quantity:
        top, bottom = (self.p(new, both(case, old)) for case in (self.asked, self.rest))
        ways[self.ratio(new, old)] = Way(Stage.ODDS, formula("/", top, bottom))
        return self.ratio(new, old)

    # Each of these is one route, to whichever of its quantities is asked for.

    def by_products(self, ways: Ways) -> None:
        self._total(ways)
        for case in self._live():
            self._posterior(ways, case)
        odds = formula("/", self.p(both(self.asked, self.evidence)), self._others(ways))
        ways[self.odds(self.evidence)] = Way(Stage.QUOTIENT, odds)

    def by_ratio(self, ways: Ways) -> None:
        self._likelihood(ways, self.asked)
        rate = self._likelihood(ways, self.rest)
        if len(self.cases) > 2:
            ways[rate] = Way(Stage.QUOTIENT, formula("/", self._others(ways), self.p(self.rest)))
        update = formula("×", self._prior_odds(ways), self._ratio(ways, self.evidence))
        ways[self.odds(self.evidence)] = Way(Stage.ODDS, update)
        self._from_odds(ways)

    def by_each_ratio(self, ways: Ways, seen: Sequence[Term]) -> None:
        odds = self._prior_odds(ways)
        for n, new in enumerate(seen):
            update = formula("×", odds, self._ratio(ways, new, both(*seen[:n])))
            odds = self.odds(both(*seen[: n + 1]))
            ways[odds] = Way(Stage.ODDS, update, is_minor=n + 1 < len(seen))
        self._from_odds(ways)

    def by_posterior(self, ways: Ways) -> None:
        posterior, rest = self._posterior(ways, self.asked), self.p(self.rest, self.evidence)
        ways[rest] = Way(Stage.COMPLEMENT, formula("−", 1.0, posterior), True)
        ways[self.odds(self.evidence)] = Way(Stage.ODDS, formula("/", posterior, rest))

    def by_complement(self, ways: Ways) -> None:
        self._others(ways)
        rest = self._posterior(ways, self.rest)
        ways[self.p(self.asked, self.evidence)] = Way(Stage.COMPLEMENT, formula("−", 1.0, rest))

    def by_no_evidence(self, ways: Ways) -> None:
        unseen = Not(self.evidence)
        for case in self._live():
            path = formula("×", self.p(case), self.p(unseen, case))
            ways[self.p(both(case, unseen))] = Way(Stage.PRODUCT, path)
        paths = [self.p(both(case, unseen)) for case in self._live()]
        ways[self.p(unseen)] = Way(Stage.TOTAL, formula("+", *paths))
        ways[self.p(self.evidence)] = Way(Stage.COMPLEMENT, formula("−", 1.0, self.p(unseen)))

    def by_updates(self, ways: Ways, seen: Sequence[Term]) -> None:
        for n, new in enumerate(seen):
            old = both(*seen[:n])
            live, total = self._live(old), self.p(new, old)
            paths = [self.p(both(case, new), old) for case in live]
            for case, path in zip(live, paths, strict=True):
                factors = self.p(case, old), self.p(new, both(case, old))
                ways.setdefault(path, Way(Stage.PRODUCT, formula("×", *factors)))
                updated = self.p(case, both(old, new))
                is_minor = case != self.asked
                ways[updated] = Way(Stage.QUOTIENT, formula("/", path, total), is_minor)
            ways.setdefault(total, Way(Stage.TOTAL, formula("+", *paths)))

    def by_stages(self, ways: Ways) -> None:
        """A tree with a stage for each observation."""
        self.by_products(ways)
        for case in self._live():
            for n, new in enumerate(self.seen):
                before = both(case, *self.seen[:n])
                if self.p(before).exact:
                    path = formula("×", self.p(before), self.p(new, before))
                    is_minor = n + 1 < len(self.seen)
                    ways[self.p(both(before, new))] = Way(Stage.PRODUCT, path, is_minor)

    def ways(self) -> Iterator[Ways]:
        """Yield each route's ways, as far as the model has values for them."""
        routes: list[Callable[[Ways], None]] = [self.by_products, self.by_ratio]
        if len(self.seen) > 1:
            routes.append(self.by_stages)
            for order in (self.seen, self.seen[::-1]):
                routes.append(partial(self.by_updates, seen=order))
                if len(self.cases) == 2:
                    routes.append(partial(self.by_each_ratio, seen=order))
        for add in (*routes, self.by_posterior, self.by_complement, self.by_no_evidence):
            ways: Ways = {}
            with suppress(ImpossibleError):
                add(ways)
            yield ways

    def predictions(self, coming: Term) -> Iterator[Ways]:
        """Weight each forecast by its posterior, or else go along whole paths and divide."""
        goal, live = self.p(coming, self.evidence), self._live(self.evidence)
        for ways in self.ways():
            if all(self.p(case, self.evidence) in ways for case in live):
                terms = [self.p(both(case, coming), self.evidence) for case in live]
                for case, term in zip(live, terms, strict=True):
                    factors = self.p(case, self.evidence), self.p(coming, case)
                    ways[term] = Way(Stage.PRODUCT, formula("×", *factors))
                yield ways | {goal: Way(Stage.TOTAL, formula("+", *terms))}
        ways = {}
        total, top = self._total(ways), self.p(both(self.evidence, coming))
        terms = [self.p(both(case, self.evidence, coming)) for case in live]
        for case, term in zip(live, terms, strict=True):
            factors = self.p(both(case, self.evidence)), self.p(coming, case)
            ways[term] = Way(Stage.PRODUCT, formula("×", *factors))
        ways.setdefault(top, Way(Stage.TOTAL, formula("+", *terms)))
        yield ways | {goal: Way(Stage.QUOTIENT, formula("/", top, total))}

    def backwards(self, unknown: str, under: Term) -> Iterator[Ways]:
        """From the posterior to the prior or the likelihood that gives it."""
        ways = self._back_through_odds(unknown, under)
        yield ways
        if unknown != "prior":
            ways, other = dict(ways), self.rest if under == self.asked else self.asked
            known, total = self._joint(ways, other), self.p(self.evidence)
            ways[total] = Way(Stage.OTHER, formula("/", known, self.p(other, self.evidence)))
            joint, rate = self.p(both(under, self.evidence)), self.p(self.evidence, under)
            ways[joint] = Way(Stage.OTHER, formula("−", total, known))
            ways[rate] = Way(Stage.OTHER, formula("/", joint, self.p(under)))
            yield ways

    def _back_through_odds(self, unknown: str, under: Term) -> Ways:
        ways: Ways = {}
        after, before, ratio = self.odds(self.evidence), self.odds(), self.ratio(self.evidence)
        posterior, rest = self.p(self.asked, self.evidence), self.p(self.rest, self.evidence)
        ways[rest] = Way(Stage.COMPLEMENT, formula("−", 1.0, posterior), True)
        ways[after] = Way(Stage.ODDS, formula("/", posterior, rest))
        if unknown == "prior":
            self._ratio(ways, self.evidence)
            ways[before] = Way(Stage.ODDS, formula("/", after, ratio))
            top: Piece = before if under == self.asked else 1.0
            ways[self.p(under)] = Way(Stage.ODDS, formula("/", top, formula("+", 1.0, before)))
            return ways
        self._prior_odds(ways)
        ways[ratio] = Way(Stage.ODDS, formula("/", after, before))
        sign, other = ("×", self.rest) if under == self.asked else ("/", self.asked)
        rate = self.p(self.evidence, under)
        ways[rate] = Way(Stage.ODDS, formula(sign, self.p(self.evidence, other), ratio))
        ways[self.p(Not(self.evidence), under)] = Way(Stage.COMPLEMENT, formula("−", 1.0, rate))
        return ways

    def complements(self) -> Iterator[tuple[Quantity, Way]]:
        """Yield each prior and each rate as what the others leave of 1."""
        priors = [self.p(case) for case in self.cases]
        for prior in priors if len(priors) > 1 else ():
            rest = formula("+", *(other for other in priors if other != prior))
            yield prior, Way(Stage.COMPLEMENT, formula("−", 1.0, rest), True)
        if len(priors) > 2:
            left = formula("−", 1.0, self.p(self.asked))
            yield self.p(self.rest), Way(Stage.COMPLEMENT, left, True)
        for case in self._live():
            for event in dict.fromkeys([*self.seen, self.evidence]):
                pair = self.p(event, case), self.p(Not(event), case)
                for rate, opposite in (pair, pair[::-1]):
                    yield rate, Way(Stage.COMPLEMENT, formula("−", 1.0, opposite), True)

    def table(self) -> Iterator[Quantity]:
        """Yield what a full tree or table would show, whether or not a route needs it."""
        terms: list[Term] = [Probability(_certain(self.asked))]
        for case in dict.fromkeys([*self.cases, self.rest]):
            terms += Probability(case), Odds(case), Odds(case, self.evidence)
            for seen in dict.fromkeys([self.evidence, *self.seen]):
                for event in (seen, Not(seen)):
                    terms += Probability(event), Probability(And((case, event)))
                    terms += Probability(event, case), Probability(case, event)
        for event in (self.evidence, Not(self.evidence)):
            top, bottom = Probability(event, self.asked), Probability(event, self.rest)
            terms += Arithmetic("/", top, bottom), Arithmetic("/", bottom, top)
        for term in terms:
            with suppress(ImpossibleError):
                yield self.quantity(term)

    def roles(self) -> dict[Role, Quantity]:
        finders: dict[Role, Callable[[], Quantity]] = {
            Role.EVERYONE: lambda: self.p(None),
            Role.PRIOR: lambda: self.p(self.asked),
            Role.LIKELIHOOD: lambda: self.p(self.evidence, self.asked),
            Role.TOP: lambda: self.p(both(self.asked, self.evidence)),
            Role.BOTTOM: lambda: self.p(self.evidence),
            Role.TOTAL: lambda: self.p(self.evidence),
            Role.POSTERIOR: lambda: self.p(self.asked, self.evidence),
            Role.PRIOR_ODDS: self.odds,
            Role.RATIO: lambda: self.ratio(self.evidence),
            Role.POSTERIOR_ODDS: lambda: self.odds(self.evidence),
        }
        found = {}
        for role, find in finders.items():
            with suppress(ImpossibleError):
                found[role] = find()
        return found


def _certain(event: Term) -> Term:
    return Not(And((event, Not(event))))
