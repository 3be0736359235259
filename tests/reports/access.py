from tests.roles import STAFF

ALLOWED = {
    f"/sets/<assignment_id>/{path}": STAFF
    for path in ("items/<item_id>/explanations/", "results/", "results/students/")
}
