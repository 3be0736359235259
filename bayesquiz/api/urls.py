from django.urls import path
from django.views.generic import RedirectView

from bayesquiz.api import root, views

urlpatterns = [
    path("accounts/tokens/", views.tokens, name="tokens"),
    path("accounts/exam/", views.exam, name="exam"),
    path("api/", RedirectView.as_view(pattern_name="api:openapi-view")),
    path("api/", root.api.urls),
    path("api/<path:rest>", root.no_operation),
]
