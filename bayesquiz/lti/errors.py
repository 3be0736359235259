"""Refusing a request, and the ways in which a call to a platform fails."""

from typing import Any

from django.utils.functional import Promise

from problems.messages import Message, define

OUR_FAULT = define("lti-our-fault", "Something went wrong on our side.")
EMPTY_ROSTER = define("lti-empty-roster", "The LMS sent an empty list.")
NO_TOKEN = define("lti-no-token", "The LMS gave no access token. {cause}")
ENDLESS_LIST = define("lti-endless-list", "The LMS’s list has no last page.")
KEYS_UNKNOWN = define("lti-keys-unknown", "Try again in a minute.")
OTHER_ISSUER = define("lti-other-issuer", "It names another site as its issuer.")
BAD_DETAILS = define("lti-bad-details", "Its details cannot be used: {fields}.")
TOO_LONG = define("lti-too-long", "The reply from {origin} was too long or too slow.")
INSECURE = define("lti-insecure", "No secure connection could be made to {origin}.")
NO_ANSWER = define("lti-no-answer", "There was no answer from {origin}.")
COMPLAINT = define("lti-complaint", "The LMS said “{said}” (error {status}).")
STATUS = define("lti-status", "The LMS answered {status}.")
UNREADABLE = define("lti-unreadable", "The LMS’s reply could not be read.")
NOT_REGISTERED = define(
    "lti-not-registered",
    "The LMS gave an address at {origin}, which is not one of its registered addresses. "
    "This site’s owner can add it on the LMS’s page here.",
)


class RefusalError(Exception):
    """A request that is turned away. The message is fit to show whoever made it."""

    def __init__(self, message: str | Promise, status: int = 403) -> None:
        super().__init__(message)
        self.status = status


class CallError(Exception):
    """A call to a platform that failed. Its fault is stored, and shown to a teacher later."""

    def __init__(self, fault: Message, status: int | None = None) -> None:
        super().__init__(fault)
        self.fault, self.status = fault, status


def in_words(stored_fault: dict[str, Any]) -> str:
    return str(Message.from_json(stored_fault, any_language=True)) if stored_fault else ""
