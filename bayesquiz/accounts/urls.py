from django.urls import path

from bayesquiz.accounts import views
from bayesquiz.accounts.signed_in import signed_in

urlpatterns = [
    path("", signed_in("GET", "POST")(views.Account.as_view()), name="account_change_password"),
    path("signup/", views.SignUp.as_view(), name="account_signup"),
    path("login/", views.SignIn.as_view(), name="account_login"),
    path("logout/", views.SignOut.as_view(), name="account_logout"),
    path("invitation/<str:token>/", views.invitation, name="invitation"),
    path("teachers/", views.teachers, name="teachers"),
    path(
        "own-password/", signed_in("GET", "POST")(views.OwnPassword.as_view()), name="own_password"
    ),
    path("guest-work/", views.guest_work, name="guest_work"),
    path("email/", views.set_email, name="set_email"),
    path("reset/", views.ask_for_reset, name="ask_for_reset"),
    path("reset/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="choose_password"),
]
