from tests.roles import SIGNED_IN

ALLOWED = {"/accounts/again/": SIGNED_IN}
