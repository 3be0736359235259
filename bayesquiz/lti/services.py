"""A platform's roster and gradebook."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.utils import timezone

from bayesquiz.lti import errors, messages, tokens
from bayesquiz.lti.errors import CallError
from bayesquiz.lti.messages import Column, Person, Result, RosterPage
from bayesquiz.lti.models import Platform
from bayesquiz.lti.transport import PlatformSession, reading

MAX_PAGES = 1000
_NO_NEW_ATTEMPT = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}


def _under(column_url: str, part: str) -> str:
    """It goes before the query, which Moodle's columns have."""
    path, mark, query = column_url.partition("?")
    return f"{path.removesuffix('/')}/{part}{mark}{query}"


class Services:
    """Make one for each job: it keeps its access tokens for good."""

    def __init__(self, platform: Platform) -> None:
        self._platform, self._session = platform, PlatformSession(platform.origins)
        self._access: dict[str, str] = {}

    def _authorised(self, scope: str) -> dict[str, str]:
        if scope not in self._access:
            form = {
                "grant_type": "client_credentials",
                "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
                "client_assertion": tokens.client_assertion(self._platform),
                "scope": scope,
            }
            try:
                with reading():
                    reply = self._session.post(self._platform.token_url, form).json()
                    self._access[scope] = "Bearer " + reply["access_token"]
            except CallError as error:
                raise CallError(errors.NO_TOKEN(cause=error.fault)) from None
        return {"Authorization": self._access[scope]}

    def _pages(self, url: str, scope: str, kind: str) -> Iterator[Any]:
        headers = self._authorised(scope) | {"Accept": f"application/{kind}+json"}
        seen: set[str] = set()
        while url:
            if url in seen or len(seen) == MAX_PAGES:
                raise CallError(errors.ENDLESS_LIST())
            seen.add(url)
            page = self._session.get(url, headers=headers)
            yield page.json()
            url = page.links.get("next", {}).get("url", "")

    def roster(self, url: str) -> list[Person]:
        pages = self._pages(url, messages.ROSTER_SCOPE, "vnd.ims.lti-nrps.v2.membershipcontainer")
        with reading():
            return [person for page in pages for person in RosterPage.model_validate(page).members]

    def columns(self, url: str) -> list[Column]:
        pages = self._pages(url, messages.LINE_ITEM_SCOPE, "vnd.ims.lis.v2.lineitemcontainer")
        with reading():
            return [Column.model_validate(column) for page in pages for column in page]

    def results(self, url: str) -> list[Result]:
        kind = "vnd.ims.lis.v2.resultcontainer"
        pages = self._pages(_under(url, "results"), messages.RESULT_SCOPE, kind)
        with reading():
            return [Result.model_validate(result) for page in pages for result in page]

    def send_score(
        self,
        url: str,
        subject: str,
        points: Decimal | None,
        out_of: Decimal,
        submitted_at: datetime | None,
        comment: str = "",
    ) -> None:
        """With no points, the LMS clears the score."""
        score: dict[str, Any] = {
            "userId": subject,
            "timestamp": timezone.now().isoformat(timespec="milliseconds"),
        }
        if points is None:
            score |= {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
        else:
            score |= {"scoreGiven": float(points), "scoreMaximum": float(out_of)}
            # Moodle keeps no score that is less than fully graded.
            score |= {"activityProgress": "Submitted", "gradingProgress": "FullyGraded"}
            if comment:
                score["comment"] = comment
            if submitted_at:
                at = submitted_at.isoformat(timespec="milliseconds")
                score["submission"] = {"submittedAt": at}
        try:
            self._post_score(url, score)
        except CallError as error:
            if error.status != 422:
                raise
            # Canvas counts each score as an attempt, and its teacher may have allowed only one.
            self._post_score(url, score | _NO_NEW_ATTEMPT)

    def _post_score(self, url: str, score: dict[str, Any]) -> None:
        headers = self._authorised(messages.SCORE_SCOPE) | {
            "Content-Type": "application/vnd.ims.lis.v1.score+json",
            "Accept": "application/json",
        }
        with reading():
            self._session.post(_under(url, "scores"), json=score, headers=headers)
