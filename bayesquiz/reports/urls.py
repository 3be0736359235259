from django.urls import include, path

from bayesquiz.reports import explanation_views, result_views, views

_in_a_course = [
    path("grades/", views.grades, name="grades"),
    path("grades/<slug:kind>/", views.download, name="download_grades"),
    path("insight/", views.class_insight, name="insight"),
    path("projector/", views.projector, name="projector"),
    path("follow-up/", views.follow_up, name="follow_up"),
]
urlpatterns = [
    path("courses/<int:course_id>/", include(_in_a_course)),
    path("sets/<int:assignment_id>/results/", result_views.set_results, name="set_results"),
    path("sets/<int:assignment_id>/results/students/", result_views.behind, name="behind"),
    path(
        "sets/<int:assignment_id>/students/<int:member_id>/",
        views.student_work,
        name="student_work",
    ),
    path(
        "sets/<int:assignment_id>/items/<int:item_id>/explanations/",
        explanation_views.queue,
        name="explanations",
    ),
]
