import json

from bayesquiz.cli import lines
from tests.support import record


def test_a_file_shared_among_cores_comes_back_in_order_with_its_errors_in_place(run, monkeypatch):
    monkeypatch.setattr(lines, "BYTES_WORTH_SHARING", 0)
    monkeypatch.setattr(lines, "_BATCH_SIZE", 1000)
    # With equal priors and likelihoods of n and 1 in a thousand, the posterior is n / (n + 1).
    records = [record("1/2 1/2", f"{n}/1000 1/1000") | {"id": n} for n in range(1, 200)]
    texts = ["{" if n == 150 else json.dumps(line) for n, line in enumerate(records, 1)]

    status, results = run("solve", lines=texts)

    assert status == 1
    assert results.pop(149)["error"].startswith("Line 150: Not valid JSON")
    assert [r["key"] for r in results] == [f"{n}/{n + 1}" for n in range(1, 200) if n != 150]
