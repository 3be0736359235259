from tests.roles import OWN_WORK, STAFF

ALLOWED = {
    "/problems/<attempt_id>/ask/": OWN_WORK,
    "/courses/<course_id>/questions/": STAFF,
    "/sets/<assignment_id>/problems/<attempt_id>/": STAFF,
}
