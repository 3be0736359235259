"""The browser gets nothing early, and nobody gets another's work."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from bayesquiz.accounts.models import User
from bayesquiz.attempts.models import Attempt, Policy
from tests.support import SCREENING_STEPS

KEY = re.compile(r"199|39\.7|0\.397")


def without_tokens(page):
    return re.sub(r'value="\w{64}"|data-\w+-at="[^"]+"|/(problems|after)/\d+/', "", page)


def tomorrow():
    return timezone.now() + timedelta(days=1)


def test_no_key_seed_or_step_is_in_the_first_page(desk):
    for page in map(without_tokens, (desk.page(), desk.answer("79%"))):
        assert not KEY.search(page)
        assert str(desk.attempt.seed) not in page
        assert "10,000" not in page


def test_each_count_appears_only_once_its_step_is_settled(desk):
    hidden = {"group-0": "400", "joint-0": "316", "joint-1": "480", "total": "796", "answer": "199"}
    page = desk.post("hint", step="asked").text
    for step in SCREENING_STEPS:
        shown = without_tokens(page + desk.page())
        assert [figure for figure in hidden.values() if figure in shown] == []
        page = desk.post("reveal", step=step).text
        assert hidden.pop(step, "Revealed") in page


@pytest.mark.parametrize("action", ["hint", "reveal", "answer"])
@pytest.mark.parametrize("step", ["total", "no-such-step"])
def test_a_step_cannot_be_reached_out_of_turn(desk, action, step):
    desk.post("hint", step="asked")

    assert desk.post(action, step=step, answer="796").status_code == 403
    assert desk.stored("action") == ["hint"]


def test_a_policy_without_hints_gives_none(sit):
    desk = sit(support="none")

    assert desk.post("hint", step="asked").status_code == 403
    assert desk.post("reveal", step="answer").status_code == 403
    assert desk.post("example").status_code == 403
    assert ">Hint<" not in desk.page()


def test_the_last_step_is_no_way_round_the_tries_or_the_key(sit):
    desk = sit(tries=1, key_from=tomorrow())
    desk.post("hint", step="asked")
    for step in list(SCREENING_STEPS)[:8]:
        desk.post("reveal", step=step)

    assert desk.post("reveal", step="answer").status_code == 403
    assert desk.post("solution").status_code == 403
    desk.answer("0.9", step="answer")
    assert "Correct" not in desk.answer("0.40", step="answer")
    assert desk.outcome == "unsolved"
    assert not KEY.search(without_tokens(desk.page()))


def test_a_held_key_is_not_shown_even_after_a_right_answer(sit):
    desk = sit(key_from=tomorrow())

    assert not KEY.search(without_tokens(desk.answer("0.40")))
    with time_machine.travel(tomorrow()):
        assert KEY.search(without_tokens(desk.post("solution").text))


def test_held_verdicts_look_the_same_on_every_page(sit):
    seen = set()
    for text in ("0.397", "0.402", "0.790"):
        Attempt.objects.all().delete()
        desk = sit(tries=2, support="none", verdicts_from=tomorrow())
        pages = [desk.answer(text), desk.page(), desk.client.get("/progress/").text]
        pages.append(str(desk.post("solution").status_code))
        seen.add(without_tokens("".join(pages)).replace(text, ""))

    assert len(seen) == 1
    with time_machine.travel(tomorrow()):
        assert "Reversing the condition" in desk.page()
        assert "Reversing the condition" in desk.client.get("/progress/").text


def test_while_verdicts_are_held_a_right_answer_stands_but_does_not_end_the_tries(sit):
    desk = sit(support="none", verdicts_from=tomorrow())
    desk.answer("0.40")
    desk.answer("0.79")

    assert desk.stored("too_late") == [False, False]
    assert desk.outcome == "unaided"


def test_hints_cannot_be_combined_with_held_verdicts():
    with pytest.raises(ValueError, match="Hint steps give verdicts"):
        Policy(verdicts_from=tomorrow())


def test_seeds_are_too_large_to_guess(sit):
    seeds = {sit().attempt.seed for _ in range(8)}

    assert len(seeds) == 8
    assert max(seeds) > 2**55


@pytest.mark.parametrize("who", ["visitor", "guest", "user"])
def test_nobody_can_open_or_answer_anothers_problem(desk, who):
    desk.post("hint", step="asked")
    outsider = Client()
    if who == "guest":
        outsider.get("/practice/")
    if who == "user":
        outsider.force_login(User.objects.create(username="outsider"))
    urls = [
        f"{desk.url}{action}/"
        for action in ("answer", "hint", "reveal", "solution", "example", "guess")
    ]
    urls.append(f"/practice/after/{desk.attempt.pk}/")

    assert outsider.get(desk.url).status_code == 404
    assert {
        outsider.post(url, {"answer": "1", "step": "asked", "guess": "5"}).status_code
        for url in urls
    } == {404}
    assert desk.url not in outsider.get("/progress/").text
    assert desk.stored("action") == ["hint"]


def test_pages_carry_a_strict_content_policy_and_are_not_cached(desk):
    response = desk.client.get(desk.url)

    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "no-store" in response["Cache-Control"]
