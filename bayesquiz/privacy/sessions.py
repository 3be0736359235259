"""Which browsers are whose. A session's row does not say, so each has to be read."""

from collections import defaultdict
from collections.abc import Iterable

from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session

from bayesquiz.accounts.students import people_in
from bayesquiz.privacy.batches import in_batches


def sessions_by_person() -> dict[int, list[str]]:
    found, decode = defaultdict(list), SessionStore().decode
    for key, stored in Session.objects.values_list("pk", "session_data").iterator():
        for person in people_in(decode(stored)):
            found[person].append(key)
    return found


def end_sessions(user_ids: Iterable[int]) -> None:
    sessions = sessions_by_person()
    for keys in in_batches(key for user_id in user_ids for key in sessions[user_id]):
        Session.objects.filter(pk__in=keys).delete()
