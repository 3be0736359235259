from django.urls import path

from bayesquiz.privacy import course_views, views

urlpatterns = [
    path("your-data/", views.your_data, name="your_data"),
    path("your-data/download/", views.download, name="download_data"),
    path("your-data/delete/", views.delete_account, name="delete_account"),
    path("courses/<int:course_id>/archive/", course_views.archive, name="archive_course"),
    path("courses/<int:course_id>/delete/", course_views.delete, name="delete_course"),
    path(
        "courses/<int:course_id>/people/reset/",
        course_views.reset_passwords,
        name="reset_passwords",
    ),
    path(
        "courses/<int:course_id>/people/<int:member_id>/erase/",
        course_views.erase_work,
        name="erase_work",
    ),
]
