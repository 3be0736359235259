from tests.roles import STAFF

ALLOWED = {"/sets/<assignment_id>/items/<item_id>/explanations/": STAFF}
