from django.urls import path

from bayesquiz.practice import views

urlpatterns = [
    path("practice/after/<int:attempt_id>/", views.another, name="another"),
    path("topics/", views.topics, name="topics"),
    path("progress/", views.progress, name="progress"),
]
