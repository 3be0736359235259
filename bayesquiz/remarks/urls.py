from django.urls import path

from bayesquiz.remarks import staff_views, student_views

urlpatterns = [
    path("problems/<int:attempt_id>/ask/", student_views.ask, name="ask"),
    path("courses/<int:course_id>/questions/", staff_views.queue, name="questions"),
    path("sets/<int:assignment_id>/problems/<int:attempt_id>/", staff_views.thread, name="thread"),
]
