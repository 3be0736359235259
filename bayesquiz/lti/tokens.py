"""The signed messages: checking a platform's, and making ours."""

import secrets
import time
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.core.cache import cache
from django.utils import timezone
from django.utils.translation import gettext as _
from jwt.algorithms import RSAAlgorithm
from pydantic import ValidationError

from bayesquiz.lti import errors
from bayesquiz.lti.errors import CallError, RefusalError
from bayesquiz.lti.messages import CLAIM, DEEP_LINKING_CLAIM, VERSION, Message
from bayesquiz.lti.models import Platform, SigningKey
from bayesquiz.lti.transport import PlatformSession, reading

_KEYS_KEPT_SECONDS, _KEYS_REREAD_SECONDS = 3600, 10
_CLOCKS_DIFFER_SECONDS = 5


def new_key() -> SigningKey:
    pair = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    numbers = RSAAlgorithm.to_jwk(pair.public_key(), as_dict=True)
    key = SigningKey.objects.create(
        private_pem=pair.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        ).decode(),
        public_jwk={name: numbers[name] for name in ("kty", "n", "e")}
        | {"kid": secrets.token_urlsafe(32), "alg": "RS256", "use": "sig"},
        made_at=timezone.now(),
    )
    SigningKey.objects.filter(pk__in=[old.pk for old in SigningKey.objects.all()[2:]]).delete()
    return key


def _signed(platform: Platform, claims: dict[str, Any], seconds: int) -> str:
    key, now = SigningKey.objects.first() or new_key(), int(time.time())
    ours = {"iss": platform.client_id, "iat": now - _CLOCKS_DIFFER_SECONDS, "exp": now + seconds}
    return jwt.encode(ours | claims, key.private_pem, "RS256", {"kid": key.public_jwk["kid"]})


def client_assertion(platform: Platform) -> str:
    """Return what a platform gives an access token for."""
    audience = platform.audience or platform.token_url
    claims = {"sub": platform.client_id, "aud": audience, "jti": secrets.token_hex(16)}
    return _signed(platform, claims, seconds=60)


def deep_link_reply(platform: Platform, message: Message, item: dict[str, Any]) -> str:
    assert message.deep_linking
    claims = {
        "sub": platform.client_id,  # Blackboard finds the tool by it
        "aud": [platform.issuer],
        "nonce": secrets.token_hex(24),
        f"{CLAIM}deployment_id": message.deployment,
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": VERSION,
        f"{DEEP_LINKING_CLAIM}content_items": [item],
    }
    if message.deep_linking.data is not None:
        claims[f"{DEEP_LINKING_CLAIM}data"] = message.deep_linking.data
    return _signed(platform, claims, seconds=600)


def _platform_key(platform: Platform, key_id: str) -> jwt.PyJWK:
    """An unknown key may be a new one, but a stranger cannot have us ask for it often."""
    name = f"lti-keys:{platform.pk}"
    url, read_at, keys = cache.get(name, ("", 0, []))
    if url != platform.keys_url:
        read_at, keys = 0, []
    is_known = any(key.get("kid") == key_id for key in keys)
    if not is_known and time.time() >= read_at + _KEYS_REREAD_SECONDS:
        try:
            with reading(), PlatformSession(platform.origins) as session:
                keys = [dict(key) for key in session.get(platform.keys_url).json()["keys"]]
        finally:  # a failure counts too, or every launch would wait for it
            cache.set(name, (platform.keys_url, time.time(), keys), _KEYS_KEPT_SECONDS)
    if not keys:
        raise CallError(errors.KEYS_UNKNOWN())
    return jwt.PyJWKSet(keys)[key_id]


def read_launch(platform: Platform, token: str, nonce: str) -> Message:
    """A token must have an expiry. Its time of issue is not checked, as clocks differ."""
    try:
        claims = jwt.decode(
            token,
            _platform_key(platform, jwt.get_unverified_header(token)["kid"]).key,
            algorithms=["RS256"],
            issuer=[platform.issuer],
            audience=platform.client_id,
            leeway=_CLOCKS_DIFFER_SECONDS,
            options={"require": ["exp"], "verify_iat": False},
        )
        if claims.get("azp", platform.client_id) != platform.client_id:
            raise jwt.InvalidAudienceError
    except CallError as error:
        raise RefusalError(
            _("The LMS’s keys could not be fetched. {cause}").format(cause=error), 502
        ) from None
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        raise RefusalError(
            _("The LMS’s message has expired, or a server’s clock is wrong.")
        ) from None
    except (jwt.InvalidAudienceError, jwt.InvalidIssuerError):
        raise RefusalError(_("The message is for another tool, or from another LMS.")) from None
    except jwt.MissingRequiredClaimError as error:
        raise RefusalError(
            _("The LMS’s message has no “{claim}”.").format(claim=error.claim), 400
        ) from None
    except (jwt.PyJWTError, KeyError, TypeError, UnicodeError):
        raise RefusalError(_("The message does not bear the LMS’s signature.")) from None
    if claims.get("nonce") != nonce:
        raise RefusalError(_("The message belongs to another launch."))
    try:
        return Message.from_claims(claims)
    except ValidationError as error:
        part = str(error.errors()[0]["loc"][-1]).rpartition("/")[2]
        raise RefusalError(
            _("The LMS’s message has no usable “{part}”.").format(part=part), 400
        ) from None
