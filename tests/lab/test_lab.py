from math import exp, log
from random import Random

import pytest
from django.test import Client

from bayesquiz.lab.fit import Weight, fit_weights
from bayesquiz.lab.models import Belief, Round
from bayesquiz.lab.report import weight_view
from bayesquiz.lab.rounds import deal
from bayesquiz.lab.simulation import simulate
from tests.support import model


def simulated_person(random, on_prior, on_evidence, rounds, noise):
    """States whole percentages, with an error that carries on through each round."""
    played = []
    for _ in range(rounds):
        game = deal(random)
        a, b = game.red_in_a / 10, game.red_in_b / 10
        log_odds = on_prior * log(game.prior_percent / (100 - game.prior_percent))
        beliefs = []
        for colour in game.draws:
            log_odds += on_evidence * log(a / b if colour == "R" else (1 - a) / (1 - b))
            log_odds += random.gauss(0, noise)
            beliefs.append(min(max(round(100 / (1 + exp(-log_odds))), 1), 99))
        played.append((game, beliefs))
    return played


@pytest.mark.parametrize(
    ("on_prior", "on_evidence", "reading"),
    [
        (1, 1, "much as"),
        (1, 0.4, "under-react"),
        (0.2, 1.4, "over-react"),
        (0, 0, "not follow"),
    ],
)
def test_the_fit_recovers_known_weights(on_prior, on_evidence, reading):
    fit = fit_weights(simulated_person(Random(1), on_prior, on_evidence, rounds=40, noise=0.1))

    assert fit.prior.estimate == pytest.approx(on_prior, abs=0.08)
    assert fit.evidence.estimate == pytest.approx(on_evidence, abs=0.08)
    assert reading in weight_view("evidence", fit.evidence).reading


def test_a_negative_weight_is_called_the_wrong_way_and_drawn_left_of_zero():
    view = weight_view("evidence", Weight(-1.5, -1.8, -1.2))

    assert "the wrong way" in view.reading
    assert "under-react" not in view.reading
    assert view.ticks == [("0.0%", "-2"), ("66.7%", "1"), ("100.0%", "2.5")]
    assert view.places[1] == "11.1%"  # 0.5 of 4.5


@pytest.mark.parametrize("rounds", [3, 8])
def test_the_interval_holds_the_truth_about_as_often_as_it_claims(rounds):
    random = Random(2)
    fits = [fit_weights(simulated_person(random, 0.7, 0.6, rounds, noise=0.3)) for _ in range(200)]

    assert 180 <= sum(fit.evidence.low <= 0.6 <= fit.evidence.high for fit in fits) < 200
    assert sum(fit.prior.low <= 0.7 <= fit.prior.high for fit in fits) >= 180


def test_draws_come_from_the_urn_and_the_urn_from_the_prior():
    random = Random(3)
    games = [deal(random) for _ in range(4000)]
    likely = [game for game in games if game.exact_belief(4) > 0.8]

    expected = sum(float(game.exact_belief(4)) for game in likely)
    assert sum(game.urn == "A" for game in likely) == pytest.approx(expected, rel=0.03)


def play(client, percents=(40, 50, 60, 70)):
    client.post("/lab/start/")
    game = Round.objects.latest("pk")
    for seen, percent in enumerate(percents, start=1):
        client.post(f"/lab/rounds/{game.pk}/", {"draws_seen": seen, "percent": percent})
    return game


def test_a_round_shows_one_draw_at_a_time_and_the_urn_last(client, db):
    game = play(client, [40])
    page = client.get("/lab/").text

    assert page.partition("Drawn so far")[2].count('class="ball') == 2
    assert "It was urn" not in page
    assert "<polyline" not in page
    play(client)
    assert f"It was urn {game.urn}" in client.get("/lab/").text


def test_repeats_and_skips_change_nothing(client, db):
    game = play(client, [40])
    client.post("/lab/start/")
    for seen, percent in ((1, 90), (3, 90), (2, 100), (2, "x")):
        client.post(f"/lab/rounds/{game.pk}/", {"draws_seen": seen, "percent": percent})

    assert Round.objects.count() == 1
    assert list(Belief.objects.values_list("percent", flat=True)) == [40]
    assert (
        Client().post(f"/lab/rounds/{game.pk}/", {"draws_seen": 2, "percent": 5}).status_code == 404
    )


def test_the_weights_come_after_three_rounds_and_follow_a_guest_into_an_account(client, student):
    for _ in range(3):
        assert "Weight on" not in client.get("/lab/").text
        play(client)
    client.force_login(student)
    client.post("/accounts/guest-work/", {"mine": "yes"})

    assert "Weight on the evidence" in client.get("/lab/").text
    assert Round.objects.filter(student=student).count() == 3


def test_the_simulated_frequency_approaches_the_key():
    screening = model("0.04 0.96", "0.79 0.05")
    run = simulate(screening, 0, 100_000, "seed")

    assert run.with_evidence == pytest.approx(7960, rel=0.04)
    assert run.with_both / run.with_evidence == pytest.approx(79 / 199, abs=0.02)
    assert simulate(screening, 0, 1000, "seed").with_evidence < run.with_evidence


def test_a_simulation_of_impossible_figures_goes_to_the_reason(client, db):
    response = client.get("/lab/simulate/", {"prevalence": "7"}, follow=True)

    assert "Did you mean 7%?" in response.text
