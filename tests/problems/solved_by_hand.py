"""The bank's exercises, solved as a student would: from the printed figures, with no model.

Each function is named after its scenario. It takes the figures in the order that they are printed,
and returns an answer for each part: a number, a yes or no, the first words of the right option,
the inner cells of a table, the whole paths of a tree, or None for an explanation.
"""

from fractions import Fraction
from itertools import product
from math import comb, prod


def _paths(first, if_so, if_not):
    return [first * if_so, first * (1 - if_so), (1 - first) * if_not, (1 - first) * (1 - if_not)]


def _inner(whole, row, column, both):
    return [both, row - both, column - both, whole - row - column + both]


def _rolls(dice, fits):
    pairs = list(product(*(range(1, int(sides) + 1) for sides in dice)))
    return Fraction(sum(fits(*pair) for pair in pairs), len(pairs))


def _binomial(trials, chance, count):
    return comb(int(trials), int(count)) * chance**count * (1 - chance) ** (trials - count)


def _hand(wanted, others, size, count):
    wanted, others, size = int(wanted), int(others), int(size)
    return Fraction(comb(wanted, count) * comb(others, size - count), comb(wanted + others, size))


def _orders(wanted, others, size):
    """Every order of one hand is as likely as any other."""
    counts = map(sum, product((True, False), repeat=size))
    return [_hand(wanted, others, size, count) / comb(size, count) for count in counts]


def _post_test(before, ratio):
    odds = before / (1 - before) * ratio
    return [odds, odds / (1 + odds)]


def one_or_the_other(a, b, both):
    return [a + b - both, a - both]


def where_is_the_parcel(locker, neighbour, depot):
    return [1 - depot, locker + neighbour, 1 - locker - neighbour - depot]


def museum_visitors(everyone, tour, cafe, both):
    table = _inner(everyone, tour, cafe, both)
    return [table, (tour + cafe - both) / everyone, (cafe - both) / everyone]


def cloakroom_tickets(_one, last, _first, low, start, end):
    return [(end - start + 1) / last, (low - start + 1) / last, end / last]


def two_faults(a, b, neither):
    return [1 - neither, a + b + neither == 1]


def language_classes(a, b, either):
    both = a + b - either
    return [both, _inner(1, a, b, both), either - both]


def out_of_the_dungeon(_one, sides, _first, other, target, *_):
    dice = sides, other
    return [
        _rolls(dice, lambda a, b: a + b >= target),
        _rolls(dice, lambda a, b: a + b >= target and a == b),
        _rolls(dice, lambda a, b: a + b >= target or a == b),
    ]


def keep_the_higher(_one, sides, _first, other, needed, _):
    over = 1 - (needed - 1) ** 2 / (sides * other)
    return [over, (1 - (needed - 1) / sides) / over]


def two_alarms(a, b):
    return [a * b, 1 - (1 - a) * (1 - b)]


def listening_habits(a, b, both):
    return [a + b - both, both == a * b]


def morning_orders(everyone, coffee, both, alone):
    table = _inner(everyone, coffee, both + alone, both)
    return [table, (both + alone) / everyone, both / coffee == alone / (everyone - coffee)]


def exclusive_or_independent(a, b, either):
    verdicts = {0: "They are exclusive", a * b: "They are independent"}
    return [1 - either, verdicts.get(a + b - either, "They are neither"), None]


def first_die_and_total(_one, sides, low, total):
    theo = _rolls((sides, sides), lambda a, b: a + b == total)
    both = _rolls((sides, sides), lambda a, b: a + b == total and a <= low)
    return [theo, both, both == theo * low / sides]


def cellar_pumps(power, main, spare):
    pump = 1 - (1 - main) * (1 - spare)
    return [pump, power * pump, (1 - power) / (1 - power * pump)]


def second_proofreader(ada, either):
    return [1 - either, (either - ada) / (1 - ada)]


def ferry_and_wind(windy, late, overall, days):
    table = [days * cell for cell in _inner(1, windy, overall, windy * late)]
    return [windy * late, table, late == overall]


def two_in_the_dark(black, white):
    both = _hand(black, white, 2, 2)
    return [_orders(black, white, 2), both, both + _hand(black, white, 2, 0)]


def flat_batteries(good, flat):
    both = _hand(good, flat, 2, 2)
    return [(good - 1) / (good + flat - 1), both, 1 - _hand(good, flat, 2, 0)]


def shuffle_or_repeat(fast, slow):
    return [_hand(fast, slow, 2, 1), _binomial(2, fast / (fast + slow), 1), None]


def three_dumplings(mild, spicy):
    return [_orders(spicy, mild, 3), 1 - _hand(spicy, mild, 3, 0), _hand(spicy, mild, 3, 1)]


def unseen_first_card(*kinds):
    deck = sum(kinds)
    return [sum(_hand(kind, deck - kind, 2, 2) for kind in kinds), kinds[0] / (deck - 1)]


def spot_check(valid, dodgers, checked):
    none, one = (_hand(dodgers, valid, checked, count) for count in (0, 1))
    return [none, one, 1 - none - one]


def two_shots(hit):
    return [_paths(hit, hit, hit), (1 - hit) ** 2, 2 * hit * (1 - hit)]


def every_time(number, chance, _):
    return [chance**number, _binomial(number, 1 - chance, 1)]


def three_crossings(*stops):
    none = prod(1 - stop for stop in stops)
    return [prod(stops), 1 - none, sum(none * stop / (1 - stop) for stop in stops)]


def stickers_in_packets(chance, packets, wanted):
    return [1 - (1 - chance) ** packets, _binomial(packets, chance, wanted), packets * chance]


def one_booking_too_many(seats, booked, chance, _):
    full = _binomial(booked, chance, seats)
    return [chance**booked, full, 1 - chance**booked - full]


def old_seed_packet(old, poor, good, sown, seen, *_):
    if_old, if_fresh = _binomial(sown, poor, seen), _binomial(sown, good, seen)
    overall = old * if_old + (1 - old) * if_fresh
    return [if_old, overall, old * if_old / overall]


def how_good_is_the_test(tp, fp, fn, tn):
    return [tp / (tp + fn), tn / (tn + fp), (tp + tn) / (tp + fp + fn + tn)]


def what_a_result_is_worth(tp, fp, fn, tn):
    return [(tp + fn) / (tp + fp + fn + tn), tp / (tp + fp), tn / (tn + fn)]


def from_abstract_to_table(everyone, ill, positive, found):
    table = tp, fp, fn, tn = _inner(everyone, positive, ill, found)
    return [table, tp / ill, tn / (tn + fp), tp / positive, tn / (tn + fn)]


def planning_a_screening_day(everyone, prevalence, sensitivity, specificity):
    tp, fn, fp, tn = (everyone * p for p in _paths(prevalence, sensitivity, 1 - specificity))
    return [[tp, fp, fn, tn], tp / (tp + fp), tn / (tn + fn)]


def same_test_new_place(sensitivity, specificity, ward, pharmacy):
    values = [_post_test(p, sensitivity / (1 - specificity))[1] for p in (ward, pharmacy)]
    return [_paths(ward, sensitivity, 1 - specificity), *values, None]


def accurate_but_useless(sensitivity, specificity, prevalence):
    accuracy = prevalence * sensitivity + (1 - prevalence) * specificity
    return [accuracy, "The real" if accuracy > 1 - prevalence else "The fake", None]


def before_and_after_the_test(before, ratio):
    return [before / (1 - before), *_post_test(before, ratio)]


def two_likelihood_ratios(sensitivity, specificity):
    return [sensitivity / (1 - specificity), (1 - sensitivity) / specificity]


def safe_to_go_home(before, ratio, limit):
    odds, after = _post_test(before, ratio)
    return [odds, after, "No scan" if after < limit else "A scan"]


def ratio_from_a_study(found, torn, false_alarms, sound, before):
    ratio = found * sound / (torn * false_alarms)
    return [ratio, *_post_test(before, ratio)]


def tests_in_series(prevalence, swab_finds, swab_clears, scan_finds, scan_clears):
    true, false = swab_finds * scan_finds, (1 - swab_clears) * (1 - scan_clears)
    return [true, false, true / false, _post_test(prevalence, true / false)[1]]


def insure_or_not(chance, repair, fee):
    return [chance * repair, "Paying" if fee < chance * repair else "Going without"]


def wheel_at_the_fete(price, big, rare, small, common):
    prize = big * rare + small * common
    return [prize, prize - price]


def two_ways_to_the_airport(coach, coach_risk, train, train_risk, missed):
    coach, train = coach + coach_risk * missed, train + train_risk * missed
    return [coach, train, "The coach" if coach < train else "The train", None]


def stop_the_machine(worn, hit, false_alarm, damage, service):
    after = _post_test(worn, hit / false_alarm)[1]
    best = "Stopping" if service < after * damage else "Running"
    return [_paths(worn, hit, false_alarm), after, after * damage, best]


def price_of_a_mistake(fraud, hit, false_alarm, stolen, lost, orders):
    table = _, missed, turned_away, _ = [orders * p for p in _paths(fraud, hit, false_alarm)]
    cost = (missed * stolen + turned_away * lost) / orders
    best = "Using the filter" if cost < fraud * stolen else "Using no"
    return [table, cost, fraud * stolen, best]
