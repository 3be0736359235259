from tests.roles import ANYONE, MEMBERS, SIGNED_IN, TEACHER

ALLOWED = {
    **dict.fromkeys(["/your-data/", "/your-data/download/", "/your-data/delete/"], ANYONE),
    **dict.fromkeys(["/courses/<course_id>/archive/", "/courses/<course_id>/delete/"], TEACHER),
    **dict.fromkeys(["/accounts/own-password/", "/accounts/guest-work/"], SIGNED_IN),
    "/courses/<course_id>/details/": MEMBERS,
    "/courses/<course_id>/people/reset/": TEACHER,
    "/courses/<course_id>/people/<member_id>/erase/": TEACHER,
}
