from django.urls import path

from bayesquiz.answering import views

urlpatterns = [
    path("practice/", views.practice, name="practice"),
    path("problems/<int:attempt_id>/", views.attempt, name="attempt"),
    path("problems/<int:attempt_id>/answer/", views.answer, name="answer"),
    path("problems/<int:attempt_id>/hint/", views.hint, name="hint"),
    path("problems/<int:attempt_id>/reveal/", views.reveal, name="reveal"),
    path("problems/<int:attempt_id>/solution/", views.solution, name="solution"),
    path("problems/<int:attempt_id>/example/", views.example, name="example"),
    path("problems/<int:attempt_id>/route/", views.route, name="route"),
    path("problems/<int:attempt_id>/twin/", views.twin, name="twin"),
    path("problems/<int:attempt_id>/guess/", views.guess, name="guess"),
    path("problems/<int:attempt_id>/draft/", views.draft, name="draft"),
    path("problems/<int:attempt_id>/language/", views.language, name="problem_language"),
    path("reading/<slug:form>/", views.reading, name="reading"),
]
