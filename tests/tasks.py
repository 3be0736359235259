"""Running queued jobs in the test's own thread and transaction."""

from unittest.mock import patch

from django_tasks_db.management.commands import db_worker

from bayesquiz.jobs import queue


def run_tasks():
    """Run every job that is due by the test's clock, and return how many there were."""
    with patch.object(db_worker, "close_old_connections"):  # it would end the transaction
        count = 0
        while queue.run_next("tests"):
            count += 1
    return count


def awaited(client, response):
    """Return the response or, if it was put off, what the browser ends up with."""
    if not response.get("Location", "").startswith("/jobs/"):
        return response
    run_tasks()
    page = client.get(response.url)
    return client.get(f"{response.url}file/") if "Refresh" in page else page
