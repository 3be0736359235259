from django.urls import include, path

from bayesquiz.assignments import (
    bank_views,
    building_views,
    change_views,
    student_views,
)

_in_a_set = [
    path("", student_views.take, name="set"),
    path("start/", student_views.start, name="start_set"),
    path("items/<int:item_id>/", student_views.open_item, name="open_item"),
    path("after/<int:attempt_id>/", student_views.open_next, name="open_next"),
    path("restart/", student_views.restart_trial, name="restart_trial"),
    path("manage/", building_views.manage, name="manage_set"),
    path("arrange/", building_views.arrange, name="arrange_set"),
    path("bank/", bank_views.browse_bank, name="browse_bank"),
    path("items/<int:item_id>/preview/", bank_views.preview_item, name="preview_item"),
    path("settings/", change_views.set_settings, name="set_settings"),
    path("items/<int:item_id>/change/", change_views.change_item, name="change_item"),
    path("extend/", change_views.extend, name="extend"),
    path("students/<int:member_id>/override/", change_views.override, name="override"),
    path(
        "students/<int:member_id>/withdraw/",
        change_views.withdraw_extension,
        name="withdraw_extension",
    ),
    path(
        "students/<int:member_id>/items/<int:item_id>/mark/",
        change_views.change_mark,
        name="change_mark",
    ),
    path(
        "students/<int:member_id>/items/<int:item_id>/accept/",
        change_views.accept_late,
        name="accept_late",
    ),
    path("log/<int:change_id>/undo/", change_views.undo, name="undo"),
]
urlpatterns = [
    path("classes/", student_views.classes, name="classes"),
    path("arrive/", student_views.arrive, name="arrive"),
    path("courses/<int:course_id>/", building_views.course, name="course"),
    path("courses/<int:course_id>/sets/new/", building_views.new_set, name="new_set"),
    path(
        "courses/<int:course_id>/people/standing/",
        change_views.change_standing,
        name="change_standing",
    ),
    path(
        "courses/<int:course_id>/log/<int:change_id>/undo/",
        change_views.undo_in_course,
        name="undo_in_course",
    ),
    path("courses/<int:course_id>/copy/", building_views.copy_course, name="copy_course"),
    path("courses/<int:course_id>/preview/<slug:scenario>/", bank_views.preview, name="preview"),
    path("sets/<int:assignment_id>/", include(_in_a_set)),
]
