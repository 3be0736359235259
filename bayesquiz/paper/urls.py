from django.urls import include, path

from bayesquiz.paper import answer_views, views

_OF_A_SET = [
    path("", views.overview, name="paper_set"),
    path("online/", views.online, name="paper_online"),
    path("<int:printing_id>/pdf/", views.download, name="paper_pdf"),
    path("<int:printing_id>/discard/", views.discard, name="paper_discard"),
    path("mark-again/", views.mark_again, name="paper_mark_again"),
    path("answers/", answer_views.answers, name="paper_answers"),
    path("template/", answer_views.template, name="paper_template"),
    path("upload/", answer_views.upload, name="paper_upload"),
]
urlpatterns = [path("sets/<int:assignment_id>/paper/", include(_OF_A_SET))]
