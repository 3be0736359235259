from tests.roles import OWN_WORK

ALLOWED = {f"/problems/<attempt_id>/{action}/": OWN_WORK for action in ("route", "twin")}
