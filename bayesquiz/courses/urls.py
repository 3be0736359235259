from django.urls import include, path

from bayesquiz.courses import people_views, roster_views, views

_in_a_course = [
    path("settings/", views.course_settings, name="course_settings"),
    path("invite/", views.invite_students, name="invite_students"),
    path("details/", views.own_details, name="own_details"),
    path("lab/", views.class_lab, name="class_lab"),
    path("people/", people_views.people, name="people"),
    path("people/change/", people_views.change_people, name="change_people"),
    path("people/<int:member_id>/", people_views.student_details, name="student_details"),
    path("slips/", people_views.sign_in_slips, name="slips"),
    path("roster/", roster_views.roster, name="roster"),
]
urlpatterns = [
    path("courses/new/", views.new_course, name="new_course"),
    path("courses/<int:course_id>/", include(_in_a_course)),
    path("join/", views.join_by_code, name="join_by_code"),
    path("join/<slug:code>/", views.join, name="join"),
]
