"""Short versions of the fault runs."""

from django.db import connection

from tests.faults import full_disk, kills, restart, two_machines
from tests.faults.load import harm
from tests.sites import Site

SMALL = {"students": 3, "problems": 12}


def test_kills_and_a_live_backup_lose_nothing_and_count_nothing_twice(site):
    result = kills.run(site, times=2, **SMALL)

    assert harm(result) == {}
    assert result["failed requests"].keys() == {"no reply"}


def test_a_full_disk_is_a_503_until_there_is_room():
    result = full_disk.run(connection.vendor, times=1, **SMALL)

    assert harm(result) == {}
    assert result["failed requests"].keys() == {503}


def test_the_site_outlasts_a_crash_of_postgresql(cluster, tmp_path):
    result = restart.run(Site(tmp_path, cluster.new_database()), cluster, times=1, **SMALL)

    assert harm(result) == {}
    assert result["failed requests"].keys() == {503}
    assert result["/healthz meanwhile"] == [503]


def test_two_machines_serve_one_quiz_and_either_can_go(cluster, tmp_path):
    size = SMALL | {"problems": 30}  # too many to finish before the kill
    result = two_machines.run(Site(tmp_path / "first", cluster.new_database()), 20, **size)

    assert harm(result) == {}
    assert min(result["requests to each before the kill"]) > 10
    assert result["quiz problems still to come at the kill"] > 0
