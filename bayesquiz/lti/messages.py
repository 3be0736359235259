"""The parts of a platform's messages that are used, checked and cut to what can be stored."""

import re
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat

from bayesquiz.courses.models import Role
from bayesquiz.lti.models import MAX_ID, MAX_URL
from problems.languages import nearest_language

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
VERSION = "1.3.0"
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
LINE_ITEM_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
RESULT_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_MOODLE_COLUMNS = re.compile(r"(.+/mod/lti/services\.php)/(\d+)/lineitems\?type_id=(\d+)")


def tidy(text: str, limit: int = 150) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))[:limit]


_BlankIfNull = BeforeValidator(lambda value: "" if value is None else value)
Id = Annotated[str, Field(max_length=MAX_ID, pattern=r"^[^\x00]+$")]
Url = Annotated[str, Field(max_length=MAX_URL, pattern=r"^[!-~]*$"), _BlankIfNull]
Text = Annotated[str, _BlankIfNull, AfterValidator(tidy)]
# Where it has no value, Canvas sends the name of its variable: "$Person.sourcedId".
_BlankIfUnfilled = AfterValidator(lambda text: "" if text.startswith("$") else text)
# PHP writes an empty object as [].
_EmptyIfFalse = BeforeValidator(lambda value: value or {})


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, populate_by_name=True, defer_build=True)


class Person(_Part):
    subject: Id = Field(alias="user_id")
    roles: list[Text]
    status: Text = ""
    name: Text = ""
    given_name: Text = ""
    family_name: Text = ""
    email: Text = ""
    student_id: Annotated[Text, _BlankIfUnfilled] = Field("", alias="lis_person_sourcedid")

    @property
    def role(self) -> Role | None:
        """Only a role in the course counts, not one in the institution. Moodle's may be bare."""
        held = {role.removeprefix(_MEMBERSHIP).lstrip("#/") for role in self.roles}
        if held & {"Instructor#TeachingAssistant", "TeachingAssistant"}:
            return Role.ASSISTANT  # Canvas calls an assistant an instructor as well
        if "Instructor" in held:
            return Role.TEACHER
        return Role.STUDENT if "Learner" in held else None

    @property
    def is_test_user(self) -> bool:
        return "http://purl.imsglobal.org/vocab/lti/system/person#TestUser" in self.roles

    @property
    def full_name(self) -> str:
        return self.name or tidy(f"{self.given_name} {self.family_name}")


class RosterPage(_Part):
    members: list[Person]


class Column(_Part):
    url: Url = Field(alias="id")
    resource_id: Text = Field("", alias="resourceId")


class Result(_Part):
    """One student's grade, as the LMS shows it."""

    subject: Id = Field(alias="userId")
    points: FiniteFloat | None = Field(None, alias="resultScore")
    out_of: FiniteFloat | None = Field(None, alias="resultMaximum")

    @property
    def share(self) -> Fraction | None:
        return None if self.points is None else Fraction(self.points) / Fraction(self.out_of or 1)


class _Named(_Part):
    id: Id
    title: Text = ""


class _Grades(_Part):
    lineitem: Url = ""
    lineitems: Url = ""


class _Roster(_Part):
    context_memberships_url: Url = ""


class _Custom(_Part):
    bayesquiz_set: Text = ""


class _Presentation(_Part):
    locale: Text = ""


class _DeepLinking(_Part):
    deep_link_return_url: Annotated[str, Field(pattern=r"^[!-~]+$")]
    data: Any = None


class _Request(_Part):
    """What every launch must have. Like the two kinds below, it is checked and not kept."""

    sub: Id
    version: Literal["1.3.0"] = Field(alias=f"{CLAIM}version")
    roles: list[Text] = Field(alias=f"{CLAIM}roles")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        alias=f"{CLAIM}message_type"
    )


class _LinkRequest(_Part):
    link: _Named = Field(alias=f"{CLAIM}resource_link")


def _with_links(types: list[str]) -> list[str]:
    if "ltiResourceLink" not in types:
        raise ValueError("A set can be added only as a link.")
    return types


class _Accepted(_Part):
    accept_types: Annotated[list[str], AfterValidator(_with_links)]
    accept_presentation_document_targets: list[str] = Field(min_length=1)


class _DeepLinkingRequest(_Part):
    settings: _Accepted = Field(alias=f"{DEEP_LINKING_CLAIM}deep_linking_settings")


class Message(_Part):
    """A launch."""

    person: Person
    deployment: Id = Field(alias=f"{CLAIM}deployment_id")
    context: _Named = Field(alias=f"{CLAIM}context")
    link: _Named | None = Field(None, alias=f"{CLAIM}resource_link")
    custom: Annotated[_Custom, _EmptyIfFalse] = Field(
        default_factory=_Custom, alias=f"{CLAIM}custom"
    )
    grades: Annotated[_Grades, _EmptyIfFalse] = Field(
        default_factory=_Grades, alias="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
    )
    roster: Annotated[_Roster, _EmptyIfFalse] = Field(
        default_factory=_Roster,
        alias="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice",
    )
    deep_linking: _DeepLinking | None = Field(
        None, alias=f"{DEEP_LINKING_CLAIM}deep_linking_settings"
    )

    presentation: Annotated[_Presentation, _EmptyIfFalse] = Field(
        default_factory=_Presentation, alias=f"{CLAIM}launch_presentation"
    )
    locale: Text = ""
    """OpenID's claim, which Canvas sends as well."""

    @property
    def language(self) -> str:
        """The person's language in the LMS, if it is one of ours."""
        return nearest_language(self.presentation.locale or self.locale) or ""

    @property
    def roster_url(self) -> str:
        """Moodle names its roster only once a course has an activity, so not to the teacher who
        adds the first. It serves it all the same, beside its columns."""
        if url := self.roster.context_memberships_url:
            return url
        moodle = _MOODLE_COLUMNS.fullmatch(self.grades.lineitems) if self.deep_linking else None
        return moodle.expand(r"\1/CourseSection/\2/bindings/\3/memberships") if moodle else ""

    @classmethod
    def from_claims(cls, claims: dict[str, Any]) -> "Message":
        request = _Request.model_validate(claims)
        is_link = request.kind == "LtiResourceLinkRequest"
        (_LinkRequest if is_link else _DeepLinkingRequest).model_validate(claims)
        lis = claims.get(f"{CLAIM}lis")
        person = claims | {
            "user_id": request.sub,
            "roles": request.roles,
            "lis_person_sourcedid": lis.get("person_sourcedid") if isinstance(lis, dict) else "",
        }
        return cls.model_validate(claims | {"person": person})
