from tests.roles import OWN_WORK

ACCESS = {f"/problems/<attempt_id>/{action}/": OWN_WORK for action in ("route", "twin")}
