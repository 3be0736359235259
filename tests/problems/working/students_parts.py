"""The textbook's route through each numeric part of the bank's exercises.

Each function is named after its scenario, and takes the figures of the givens and the ask in order.
It returns a route for each numeric part: steps like `name: quantity <- sum`, with `;` between them.
The last needs only its sum, which `~` and the sum with the condition swapped may follow.
"""

from fractions import Fraction
from inspect import signature
from itertools import chain, islice, product, repeat

from tests.problems.working.students import NUMBER, Step, exactly
from tests.problems.working.students_routes import as_decimals


class _Figure(Fraction):
    def __format__(self, _):
        return exactly(self)


def route(part):
    text = part.text
    printed = as_decimals(" ".join([*text.given, text.ask]).replace("..", " "))
    figures = map(_Figure, NUMBER.findall(printed))
    numeric = [each.position for each in part.parts if each.part_kind == "number"]
    routes = globals()[part.problem.scenario.replace("-", "_")]
    # Only some asks hold a figure, and only some routes need it.
    written = routes(*islice(chain(figures, repeat(0)), len(signature(routes).parameters)))
    *steps, last = written[numeric.index(part.position)].split("; ")
    return [
        *(Step(*step.replace(": ", " <- ", 1).split(" <- ")) for step in steps),
        Step("key", text.ask, *last.split(" ~ ")),
    ]


def _total(cause, effect, prior, hit, false_alarm):
    return (
        f"a: P({cause} and {effect}) <- {prior} * {hit}; "
        f"b: P(not {cause} and {effect}) <- (1 - {prior}) * {false_alarm}"
    )


def _bayes(cause, effect, prior, hit, false_alarm):
    return f"{_total(cause, effect, prior, hit, false_alarm)}; e: P({effect}) <- a + b"


def _binomial(trials, chance, count):
    return f"choose({trials}, {count}) * {chance}^{count} * (1 - {chance})^{trials - count}"


def _rolls(first, second, fits):
    pairs = product(range(1, int(first) + 1), range(1, int(second) + 1))
    return f"{sum(fits(*pair) for pair in pairs)} / ({first} * {second})"


def _in_turn(everything, *counts):
    return " * ".join(f"{count}/{everything - drawn}" for drawn, count in enumerate(counts))


def insure_or_not(chance, repair):
    return [f"{chance} * {repair}"]


def wheel_at_the_fete(rare, common, big, small, fee):
    prize = f"{rare} * {big} + {common} * {small}"
    return [prize, f"p: E(prize) <- {prize}; p - {fee}"]


def stop_the_machine(worn, hit, false_alarm, loss):
    steps = _bayes("worn", "alarm", worn, hit, false_alarm)
    return [f"{steps}; a / e ~ a / {worn}", f"{steps}; p: P(worn | alarm) <- a / e; p * {loss}"]


def two_ways_to_the_airport(coach_late, train_late, coach, missed, train, _):
    return [f"{coach} + {coach_late} * {missed}", f"{train} + {train_late} * {missed}"]


def price_of_a_mistake(fraud, hit, false_alarm, stolen, lost, _):
    return [
        f"a: P(fraud and not blocked) <- {fraud} * (1 - {hit}); "
        f"b: P(not fraud and blocked) <- (1 - {fraud}) * {false_alarm}; a * {stolen} + b * {lost}",
        f"{fraud} * {stolen}",
    ]


def every_time(trials, chance, _):
    return [f"{chance}^{trials}", f"{trials} * {chance}^{trials - 1} * (1 - {chance})"]


def flat_batteries(good, flat):
    both = good + flat
    return [
        f"({good} - 1) / ({both} - 1)",
        _in_turn(both, good, good - 1),
        f"n: P(first = flat and second = flat) <- {_in_turn(both, flat, flat - 1)}; 1 - n",
    ]


def two_in_the_dark(black, white):
    blacks, whites = (_in_turn(black + white, count, count - 1) for count in (black, white))
    return [
        blacks,
        f"a: P(first = black and second = black) <- {blacks}; "
        f"b: P(first = white and second = white) <- {whites}; a + b",
    ]


def two_shots(hit):
    return [
        f"m: P(first = miss) <- 1 - {hit}; m * m",
        f"m: P(first = miss) <- 1 - {hit}; a: P(first = hit and second = miss) <- {hit} * m; "
        f"b: P(first = miss and second = hit) <- m * {hit}; a + b",
    ]


def one_booking_too_many(booked, chance):
    over, full = f"{chance}^{booked}", _binomial(booked, chance, booked - 1)
    return [
        over,
        full,
        f"a: P(come = {booked}) <- {over}; b: P(come = {booked - 1}) <- {full}; 1 - a - b",
    ]


def shuffle_or_repeat(fast, slow):
    songs = fast + slow
    steps = (
        "a: P(first = fast and second = slow) <- {}; b: P(first = slow and second = fast) <- {}; "
        "a + b"
    )
    return [
        steps.format(_in_turn(songs, fast, slow), _in_turn(songs, slow, fast)),
        steps.format(f"{fast}/{songs} * {slow}/{songs}", f"{slow}/{songs} * {fast}/{songs}"),
    ]


def stickers_in_packets(packets, chance, wanted):
    return [
        f"n: P(shiny = 0) <- (1 - {chance})^{packets}; 1 - n",
        _binomial(packets, chance, wanted),
        f"{packets} * {chance}",
    ]


def three_crossings(a, b, c):
    return [
        f"{a} * {b} * {c}",
        f"n: P(count(stop) = 0) <- (1 - {a}) * (1 - {b}) * (1 - {c}); 1 - n",
        f"x: P(first = stop and second = go and third = go) <- {a} * (1 - {b}) * (1 - {c}); "
        f"y: P(first = go and second = stop and third = go) <- (1 - {a}) * {b} * (1 - {c}); "
        f"z: P(first = go and second = go and third = stop) <- (1 - {a}) * (1 - {b}) * {c}; "
        "x + y + z",
    ]


def three_dumplings(spicy, mild):
    plate = spicy + mild
    return [
        f"n: P(count(spicy) = 0) <- {_in_turn(plate, mild, mild - 1, mild - 2)}; 1 - n",
        "x: P(first = spicy and second = mild and third = mild) <- "
        f"{_in_turn(plate, spicy, mild, mild - 1)}; 3 * x",
    ]


def old_seed_packet(old, sown, poor, _, good, seen):
    if_old, if_fresh = _binomial(sown, poor, seen), _binomial(sown, good, seen)
    steps = (
        f"x: P(sprouts = {seen} | old) <- {if_old}; "
        f"y: P(sprouts = {seen} | not old) <- {if_fresh}; "
        + _total("old", f"sprouts = {seen}", old, "x", "y")
    )
    return [if_old, f"{steps}; a + b", f"{steps}; e: P(sprouts = {seen}) <- a + b; a / e ~ x"]


def spot_check(checked, dodgers, valid):
    hands = f"choose({dodgers + valid}, {checked})"
    none = f"choose({valid}, {checked}) / {hands}"
    one = f"{dodgers} * choose({valid}, {checked - 1}) / {hands}"
    return [none, one, f"a: P(caught = 0) <- {none}; b: P(caught = 1) <- {one}; 1 - a - b"]


def unseen_first_card(forest, river, desert):
    deck, kinds = forest + river + desert, {"forest": forest, "river": river, "desert": desert}
    pairs = "; ".join(
        f"{kind}: P(first = {kind} and second = {kind}) <- {_in_turn(deck, count, count - 1)}"
        for kind, count in kinds.items()
    )
    return [
        f"{pairs}; forest + river + desert",
        f"a: P(first = forest and second = river) <- {_in_turn(deck, forest, river)}; "
        f"e: P(second = river) <- {river}/{deck}; a / e ~ a / ({forest}/{deck})",
    ]


def cloakroom_tickets(_, last, low, start, end):
    cake, both = f"{end - start + 1}/{last}", f"{low - start + 1}/{last}"
    return [
        cake,
        both,
        f"a: P(drink) <- {low}/{last}; b: P(cake) <- {cake}; c: P(drink and cake) <- {both}; "
        "a + b - c",
    ]


def listening_habits(a, b, both):
    return [f"{a} + {b} - {both}"]


def museum_visitors(everyone, tour, cafe, both):
    return [
        f"n: N(tour or cafe) <- {tour} + {cafe} - {both}; n / {everyone}",
        f"n: N(cafe and not tour) <- {cafe} - {both}; n / {everyone}",
    ]


def one_or_the_other(a, b, both):
    return [f"{a} + {b} - {both}", f"{a} - {both}"]


def two_alarms(a, b):
    return [f"{a} * {b}", f"x: P(first and second) <- {a} * {b}; {a} + {b} - x"]


def where_is_the_parcel(locker, neighbour, depot):
    return [f"1 - {depot}", f"{locker} + {neighbour}", f"1 - {locker} - {neighbour} - {depot}"]


def exclusive_or_independent(_a, _b, either):
    return [f"1 - {either}"]


def ferry_and_wind(windy, late, _):
    return [f"{windy} * {late}"]


def language_classes(a, b, either):
    both = f"{a} + {b} - {either}"
    return [both, f"x: P(language and craft) <- {both}; {either} - x"]


def morning_orders(everyone, _, both, alone):
    return [f"n: N(pastry) <- {both} + {alone}; n / {everyone}"]


def two_faults(_a, _b, neither):
    return [f"1 - {neither}"]


def cellar_pumps(power, main, spare):
    neither = f"n: P(not main and not spare) <- (1 - {main}) * (1 - {spare})"
    pump = f"{neither}; p: P(main or spare) <- 1 - n"
    return [
        f"{neither}; 1 - n",
        f"{pump}; {power} * p",
        f"{pump}; d: P(dry) <- {power} * p; w: P(not dry) <- 1 - d; (1 - {power}) / w",
    ]


def second_proofreader(ada, either):
    return [
        f"1 - {either}",
        f"n: P(not Ada and not Bo) <- 1 - {either}; b: P(not Bo) <- n / (1 - {ada}); 1 - b",
    ]


def first_die_and_total(_, sides, low, total):
    return [
        _rolls(sides, sides, lambda a, b: a + b == total),
        _rolls(sides, sides, lambda a, b: a + b == total and a <= low),
    ]


def out_of_the_dungeon(_one, sides, _first, other, target):
    high = _rolls(sides, other, lambda a, b: a + b >= target)
    double = _rolls(sides, other, lambda a, b: a == b)
    both = _rolls(sides, other, lambda a, b: a + b >= target and a == b)
    return [
        high,
        both,
        f"a: P(high) <- {high}; b: P(double) <- {double}; c: P(high and double) <- {both}; "
        "a + b - c",
    ]


def keep_the_higher(_one, sides, _first, other, needed, _):
    under = f"n: P(not over) <- {needed - 1}/{sides} * {needed - 1}/{other}"
    return [
        f"{under}; 1 - n",
        f"{under}; e: P(over) <- 1 - n; a: P(first >= {needed}) <- {sides - needed + 1}/{sides}; "
        "a / e",
    ]


def before_and_after_the_test(before, ratio):
    odds = f"o: odds(ill) <- {before} / (1 - {before})"
    return [
        f"{before} / (1 - {before})",
        f"{odds}; o * {ratio}",
        f"{odds}; a: odds(ill | positive) <- o * {ratio}; a / (1 + a)",
    ]


def how_good_is_the_test(tp, fp, fn, tn):
    return [
        f"n: N(ill) <- {tp} + {fn}; {tp} / n ~ {tp} / ({tp} + {fp})",
        f"n: N(not ill) <- {tn} + {fp}; {tn} / n ~ {tn} / ({tn} + {fn})",
        f"r: N(right) <- {tp} + {tn}; n: N(all) <- {tp} + {fp} + {fn} + {tn}; r / n",
    ]


def two_likelihood_ratios(sensitivity, specificity):
    return [
        f"f: P(positive | not ill) <- 1 - {specificity}; {sensitivity} / f",
        f"m: P(not positive | ill) <- 1 - {sensitivity}; m / {specificity}",
    ]


def what_a_result_is_worth(tp, fp, fn, tn):
    return [
        f"i: N(ill) <- {tp} + {fn}; n: N(all) <- {tp} + {fp} + {fn} + {tn}; i / n",
        f"n: N(positive) <- {tp} + {fp}; {tp} / n ~ {tp} / ({tp} + {fn})",
        f"n: N(not positive) <- {tn} + {fn}; {tn} / n ~ {tn} / ({tn} + {fp})",
    ]


def from_abstract_to_table(everyone, ill, positive, found):
    cleared = (
        f"w: N(not ill) <- {everyone} - {ill}; f: N(not ill and positive) <- {positive} - {found}; "
        "t: N(not ill and not positive) <- w - f"
    )
    return [
        f"{found} / {ill} ~ {found} / {positive}",
        f"{cleared}; t / w ~ t / ({everyone} - {positive})",
        f"{found} / {positive} ~ {found} / {ill}",
        f"{cleared}; n: N(not positive) <- {everyone} - {positive}; t / n ~ t / w",
    ]


def planning_a_screening_day(everyone, prevalence, sensitivity, specificity):
    groups = f"i: N(ill) <- {everyone} * {prevalence}; w: N(not ill) <- {everyone} - i"
    return [
        f"{groups}; a: N(ill and positive) <- i * {sensitivity}; "
        f"b: N(not ill and positive) <- w * (1 - {specificity}); n: N(positive) <- a + b; "
        "a / n ~ a / i",
        f"{groups}; a: N(not ill and not positive) <- w * {specificity}; "
        f"b: N(ill and not positive) <- i * (1 - {sensitivity}); n: N(not positive) <- a + b; "
        "a / n ~ a / w",
    ]


def _by_odds(cause, effect, before, ratio):
    odds = f"o: odds({cause}) <- {before} / (1 - {before})"
    return [
        f"{odds}; o * {ratio}",
        f"{odds}; a: odds({cause} | {effect}) <- o * {ratio}; a / (1 + a)",
    ]


def ratio_from_a_study(found, torn, false_alarms, sound, before):
    ratio = f"({found}/{torn}) / ({false_alarms}/{sound})"
    step = f"r: P(positive | torn) / P(positive | not torn) <- {ratio}"
    return [ratio, *(f"{step}; {rest}" for rest in _by_odds("torn", "positive", before, "r"))]


def safe_to_go_home(before, ratio):
    return _by_odds("clot", "negative", before, ratio)


def same_test_new_place(prevalence, sensitivity, specificity):
    steps = _bayes("ill", "positive", prevalence, sensitivity, f"(1 - {specificity})")
    return [f"{steps}; a / e ~ a / {prevalence}"] * 2


def accurate_but_useless(prevalence, sensitivity, specificity):
    return [
        f"a: P(ill and positive) <- {prevalence} * {sensitivity}; "
        f"b: P(not ill and not positive) <- (1 - {prevalence}) * {specificity}; a + b"
    ]


def tests_in_series(prevalence, swab_finds, swab_clears, scan_finds, scan_clears):
    true, false = f"{swab_finds} * {scan_finds}", f"(1 - {swab_clears}) * (1 - {scan_clears})"
    rates = f"x: P(swab and scan | ill) <- {true}; y: P(swab and scan | not ill) <- {false}"
    steps = _bayes("ill", "swab and scan", prevalence, "x", "y")
    return [true, false, f"{rates}; x / y", f"{rates}; {steps}; a / e ~ x"]
