from tests.roles import ANYONE, SIGNED_IN, TEACHER

ALLOWED = {
    **dict.fromkeys(["/your-data/", "/your-data/download/", "/your-data/delete/"], ANYONE),
    **dict.fromkeys(["/courses/<course_id>/archive/", "/courses/<course_id>/delete/"], TEACHER),
    **dict.fromkeys(["/accounts/own-password/", "/accounts/guest-work/"], SIGNED_IN),
}
