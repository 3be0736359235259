from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from bayesquiz.server.clock import ArrivalClock

START = datetime(2027, 3, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("read_at", "dated"),
    [
        pytest.param([0.1, 0.2, 0.6], 0.6, id="running"),
        pytest.param([0.1, 20], 0.1, id="found on waking"),
        pytest.param([0.1, 20, 20.4, 20.8], 0.1, id="found while catching up"),
        pytest.param([0.1, 20, 20.4, 20.8, 21.1], 21.1, id="caught up"),
        pytest.param([0.1, 20, 20.1, 40], 0.1, id="paused again before catching up"),
        pytest.param([20, 20.4, 20.8, 21.2, 40], 21.2, id="paused again later"),
        pytest.param([0.1, 20, -60], -60, id="set back"),
    ],
)
def test_only_what_may_have_come_during_a_pause_is_dated_to_its_start(read_at, dated):
    with time_machine.travel(START, tick=False) as wall:
        clock = ArrivalClock()
        for seconds in read_at:
            wall.move_to(START + timedelta(seconds=seconds))
            last = clock.read()

    assert last == START + timedelta(seconds=dated)
