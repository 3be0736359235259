from tests.roles import STAFF

ALLOWED = {
    f"/sets/<assignment_id>/students/<member_id>/items/<item_id>/{action}/": STAFF
    for action in ("mark", "accept")
}
