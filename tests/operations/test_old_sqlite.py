from tests.sites import ROOT


def test_no_sql_of_ours_needs_returning_which_the_sqlite_of_rhel_9_lacks():
    sources = list((ROOT / "bayesquiz").rglob("*.py"))

    assert sources
    assert [path.name for path in sources if "RETURNING" in path.read_text("utf-8")] == []
