from django.urls import include, path

from bayesquiz.accounts.signed_in import signed_in_again
from bayesquiz.accounts.switching import switch
from bayesquiz.common import pages

urlpatterns = [
    path("", include("bayesquiz.answering.urls")),
    path("", include("bayesquiz.practice.urls")),
    path("", include("bayesquiz.learn.urls")),
    path("jobs/", include("bayesquiz.jobs.urls")),
    path("lab/", include("bayesquiz.lab.urls")),
    path("", include("bayesquiz.courses.urls")),
    path("", include("bayesquiz.assignments.urls")),
    path("", include("bayesquiz.reports.urls")),
    path("", include("bayesquiz.remarks.urls")),
    path("scenarios/", include("bayesquiz.authoring.urls")),
    path("", include("bayesquiz.exports.urls")),
    path("", include("bayesquiz.paper.urls")),
    path("", include("bayesquiz.api.urls")),
    path("", include("bayesquiz.lti.urls")),
    path("", include("bayesquiz.privacy.urls")),
    path("accounts/again/", signed_in_again, name="signed_in_again"),
    path("accounts/", include("bayesquiz.accounts.urls")),
    path("", pages.home, name="home"),
    path("language/", switch, name="language"),
    path("healthz", pages.health),
    path("robots.txt", pages.robots),
]

handler400 = "bayesquiz.common.errors.bad_request"
handler403 = "bayesquiz.common.errors.refused"
handler404 = "bayesquiz.common.errors.not_found"
handler500 = "bayesquiz.common.errors.server_error"
