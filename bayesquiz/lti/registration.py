"""What a platform is told of this tool: by hand, as Canvas's JSON, or by dynamic registration."""

from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from bayesquiz.accounts import invitations
from bayesquiz.accounts.signed_in import public_url
from bayesquiz.lti import errors, messages
from bayesquiz.lti.addresses import origin
from bayesquiz.lti.errors import CallError, RefusalError
from bayesquiz.lti.forms import PlatformForm
from bayesquiz.lti.models import Platform

CHOOSING = "?choose=set"
"""Ends the target of a deep-linking launch, which is the one kind that stays in its frame."""
_SCOPES = [
    messages.SCORE_SCOPE,
    messages.LINE_ITEM_SCOPE,
    messages.RESULT_SCOPE,
    messages.ROSTER_SCOPE,
]
_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_ABOUT = "Problem sets on Bayes’ rule, with fresh numbers for each student"


class Tool(NamedTuple):
    login: str
    launch: str
    keys: str

    @classmethod
    def at(cls, request: HttpRequest) -> "Tool":
        names = ("lti_login", "lti_launch", "lti_jwks")
        return cls(*(public_url(request, reverse(name)) for name in names))

    @property
    def choose(self) -> str:
        return self.launch + CHOOSING

    @property
    def domain(self) -> str:
        return urlsplit(self.launch).netloc


def canvas_json(tool: Tool) -> dict[str, Any]:
    choosing = {"message_type": "LtiDeepLinkingRequest", "target_link_uri": tool.choose}
    size = {"selection_width": 700, "selection_height": 700}
    placements = [
        {"placement": name, **choosing, **size}
        for name in ("assignment_selection", "link_selection")
    ]
    return {
        "title": "bayesquiz",
        "description": _ABOUT,
        "oidc_initiation_url": tool.login,
        "target_link_uri": tool.launch,
        "public_jwk_url": tool.keys,
        "scopes": _SCOPES,
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": tool.domain,
                "privacy_level": "public",
                "settings": {"text": "bayesquiz", "placements": placements},
            }
        ],
    }


def _application(tool: Tool) -> dict[str, Any]:
    return {
        "application_type": "web",
        "client_name": "bayesquiz",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": tool.login,
        "redirect_uris": [tool.launch],
        "jwks_uri": tool.keys,
        "scope": " ".join(_SCOPES),
        _TOOL: {
            "domain": tool.domain,
            "description": _ABOUT,
            "target_link_uri": tool.launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [{"type": "LtiDeepLinkingRequest", "target_link_uri": tool.choose}],
        },
    }


def invite(address: str, now: datetime) -> str:
    """Return the path of a link with which the LMS at this address can register itself, once."""
    token = invitations.invite(invitations.LMS, now, origin=origin(address)).split("/")[-2]
    return reverse("lti_register", args=[token])


def register(token: str, about_url: str, pass_: str, tool: Tool, now: datetime) -> Platform:
    from bayesquiz.lti import transport

    invitation = invitations.valid(token, now).filter(grant=invitations.LMS).first()
    if invitation is None:
        raise RefusalError(_("This registration link has been used, or is over a week old."), 404)
    home = invitation.arguments["origin"]
    if origin(about_url) != home:
        raise RefusalError(
            _("This link is for pasting into the LMS at {home}, and no other.").format(home=home),
            400,
        )
    try:
        with transport.reading(), transport.PlatformSession([home]) as session:
            about = session.get(about_url, headers={"Accept": "application/json"}).json()
            if origin(about["issuer"]) != home:
                raise CallError(errors.OTHER_ISSUER())
            headers = {"Authorization": f"Bearer {pass_}"} if pass_ else {}
            reply = session.post(
                about["registration_endpoint"], json=_application(tool), headers=headers
            ).json()
            form = PlatformForm(
                {
                    "name": urlsplit(home).netloc[:100],
                    "issuer": about["issuer"],
                    "client_id": reply["client_id"],
                    "deployments": reply.get(_TOOL, {}).get("deployment_id", ""),
                    "login_url": about["authorization_endpoint"],
                    "token_url": about["token_endpoint"],
                    "keys_url": about["jwks_uri"],
                    "audience": about.get("authorization_server", ""),
                    "enabled": True,
                }
            )
        # Moodle can update a tool that it has already, and then gives the same client ID.
        same = {name: str(form.data[name]) for name in ("issuer", "client_id")}
        known = Platform.objects.filter(**same).first()
        if not (known or form.is_valid()):
            raise CallError(errors.BAD_DETAILS(fields=", ".join(form.errors)))
    except CallError as error:
        raise RefusalError(
            _("The LMS could not be registered. {cause}").format(cause=error), 400
        ) from None
    invitation.delete()
    platform: Platform = known or form.save()
    return platform
