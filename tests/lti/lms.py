"""A learning platform on loopback.

lti1p3platform makes and checks every message and token. The courses, the gradebook and the habits
of Canvas and Moodle are filled in here.
"""

import json
import threading
import time
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import (
    AssignmentsGradesService,
    NamesRoleProvisioningService,
)

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = f"{MEMBERSHIP}#Learner", f"{MEMBERSHIP}#Instructor"
RESULT_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
PAGE = 50


@cache
def key_pair(name):
    pair = JWK.generate(kty="RSA", size=2048)
    return pair.export_to_pem(True, None).decode(), pair.export_to_pem().decode()


class Server:
    """Answers with `answer(request)`, a (status, body, headers), and remembers who asked."""

    def __init__(self, answer):
        self.requests = asked = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                is_json = "json" in self.headers.get("Content-Type", "")
                request = SimpleNamespace(
                    method=self.command,
                    path=address.path,
                    headers=self.headers,
                    get_data=dict(parse_qsl(address.query)),
                    form_data={} if is_json else dict(parse_qsl(body)),
                    json=json.loads(body) if is_json else None,
                )
                asked.append(request)
                status, reply, headers = answer(request)
                if status is None:  # the line goes dead
                    return
                self.send_response(status)
                is_page = isinstance(reply, str)
                self.send_header("Content-Type", "text/html" if is_page else "application/json")
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write((reply if is_page else json.dumps(reply)).encode())

            do_POST = do_GET

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **kwargs):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **kwargs):
        return launch_data


class _Grades(AssignmentsGradesService):
    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self, **kwargs):
        return {"content": self.lms.columns, "has_next": False}

    def update_score(self, line_item_id, score):
        """As Moodle: whole seconds must move on, and only a fully graded score is kept."""
        lms, key = self.lms, (line_item_id, score["userId"])
        second = int(datetime.fromisoformat(score["timestamp"]).timestamp())
        if second <= lms.graded_at.get(key, 0):
            return UpdateScoreStatus.OLD_TIMESTAMP
        lms.graded_at[key] = second
        lms.scores.append(score)
        counts = "scoreGiven" in score and score["gradingProgress"] == "FullyGraded"
        lms.gradebook[key] = (score["scoreGiven"], score["scoreMaximum"]) if counts else None
        return UpdateScoreStatus.SUCCESS


class _Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context("course-1", "P101", "Probability")

    def get_member_data_page(self, Page="Pg0"):
        start = int(Page.removeprefix("Pg"))
        self.next = start + PAGE < len(self.lms.members) and f"Pg{start + PAGE}"
        return {"content": self.lms.members[start : start + PAGE], "has_next": False}


class Lms(Server):
    def __init__(self, tool, tool_keys=None):
        super().__init__(self._answer)
        self.tool, self.tool_keys, self.key_name = tool, tool_keys, "first"
        self.client_id, self.deployment = "client-1", "deployment-1"
        self.members, self.columns, self.items, self.scores = [], [], [], []
        self.gradebook, self.graded_at, self.clicks = {}, {}, {}
        self.typed = {}
        """Grades that a teacher entered in the LMS. As in Moodle, they hide a tool's scores."""
        self.trouble = lambda request: None

    @property
    def details(self):
        """What the site's owner types in."""
        return {
            "name": "Campus",
            "issuer": self.url,
            "client_id": self.client_id,
            "deployments": self.deployment,
            "login_url": f"{self.url}/auth",
            "token_url": f"{self.url}/token",
            "keys_url": f"{self.url}/keys",
            "enabled": True,
        }

    @property
    def config(self):
        private, public = key_pair(self.key_name)
        registration = (
            Registration()
            .set_iss(self.url)
            .set_client_id(self.client_id)
            .set_deployment_id(self.deployment)
            .set_oidc_login_url(f"{self.tool}/lti/login/")
            .set_launch_url(f"{self.tool}/lti/launch/")
            .set_deeplink_launch_url(f"{self.tool}/lti/launch/?choose=set")
            .set_platform_public_key(public)
            .set_platform_private_key(private)
            .set_tool_key_set_url(f"{self.tool}/lti/jwks/")
            .set_tool_key_set(self.tool_keys)
        )
        return _Config(registration=registration)

    def enrol(self, subject, name="", roles=(LEARNER,), **more):
        self.members.append({"user_id": subject, "name": name, "roles": list(roles), **more})

    def unenrol(self, subject):
        self.members = [member for member in self.members if member["user_id"] != subject]

    def click(self, subject, link=None, course="course-1", **claims):
        """Return where a click leads: on the link of this number, or else on "choose content"."""
        hint = f"Hint{len(self.requests)}-{time.perf_counter_ns()}"
        self.clicks[hint] = (link, course, claims)
        login = _Login(None, self.config)
        login.set_lti_message_hint(hint)
        return (login.set_deeplinking_launch_url() if link is None else login).initiate_login(
            subject
        )

    def authorise(self, query):
        """Return the launch's form. As in Moodle, a hint works once."""
        wanted = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
        assert wanted.items() <= query.items()
        assert query["redirect_uri"] == f"{self.tool}/lti/launch/"
        link, course, claims = self.clicks.pop(query["lti_message_hint"])
        member = next(m for m in self.members if m["user_id"] == query["login_hint"])
        launch = _Launch(SimpleNamespace(get_data=query), self.config)
        launch.set_user_data(
            member["user_id"], member["roles"], member["name"], member.get("email")
        )
        launch.set_launch_context_claim(course, context_title="Probability")
        launch.set_nrps(f"{self.url}/members")
        if link is None:
            launch.set_dl(f"{self.url}/return", extra_data={"opaque": "Echo me"})
            launch.set_ags(f"{self.url}/lineitems", allow_creating_lineitems=False)
        else:
            launch.set_resource_link_claim(f"link-{link}")
            if link < len(self.items):
                launch.set_custom_parameters_claim(self.items[link]["custom"])
            launch.set_ags(f"{self.url}/lineitems", self._column_url(link), False)
        launch.set_extra_claims(claims)
        return launch.set_id_token_expiration(60).lti_launch()

    def _column_url(self, link):
        return f"{self.url}/lineitems/{link}/lineitem?type_id=7"

    def accept(self, form):
        for item in self.config.validate_deeplinking_resp(form):
            self.columns.append({"id": self._column_url(len(self.items)), **item["lineItem"]})
            self.items.append(item)

    def grade(self, subject, link=0):
        return self.gradebook.get((str(link), subject), "nothing sent")

    def _answer(self, request):
        return self.trouble(request) or self.serve(request)

    def serve(self, request):
        match request.path.strip("/").split("/"):
            case ["keys"]:
                return 200, self.config.get_jwks(), {}
            case ["token"]:
                return 200, self.config.get_access_token(request.form_data), {}
            case ["course"]:
                frame = escape(request.get_data["frame"])
                return 200, f'<iframe src="{frame}" width="340" height="680"></iframe>', {}
            case ["auth"]:
                form = self.authorise(request.get_data)
                fields = "".join(f'<input name="{n}" value="{form[n]}">' for n in form)
                page = f'<form method="post" action="{form["launch_url"]}">{fields}</form>'
                return 200, f"{page}<script>document.forms[0].submit()</script>", {}
            case ["return"]:
                self.accept(request.form_data)
                return 200, "<p>Added to the course</p>", {}
            case ["members"]:
                service = self._service(_Roster, request)
                reply = service.handle_resp(service.handle_get_members)
                link = generate_next_link(f"{self.url}/members?Page={service.next}")
                return reply.code, reply.result, {"Link": link} if service.next else {}
            case ["lineitems"]:
                service = self._service(_Grades, request)
                return 200, service.handle_get_lineitems().result["content"], {}
            case ["lineitems", number, "lineitem", "scores"] if "type_id" in request.get_data:
                assert request.headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
                service = self._service(_Grades, request)
                reply = service.handle_resp(service.handle_update_score, line_item_id=number)
                return reply.code, {"message": reply.message}, {}
            case ["lineitems", number, "lineitem", "results"] if "type_id" in request.get_data:
                token = request.headers["Authorization"].removeprefix("Bearer ")
                assert self.config.validate_token(token, [RESULT_SCOPE])
                names = ("resultScore", "resultMaximum")
                results = [
                    {"userId": subject, **dict(zip(names, grade or (), strict=False))}
                    for (column, subject), grade in (self.gradebook | self.typed).items()
                    if column == number
                ]
                return 200, results, {}
        return 404, "<p>Not found</p>", {}

    def _service(self, kind, request):
        options = {"allow_creating_lineitems": False} if kind is _Grades else {}
        service = kind(request, self.config, self.url, **options)
        service.lms = self
        return service
