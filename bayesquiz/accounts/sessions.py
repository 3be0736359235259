from datetime import datetime, timedelta
from typing import Any

from django.contrib.sessions.backends import db
from django.utils import timezone

_UNREMEMBERED = timedelta(hours=12)


class SessionStore(db.SessionStore):
    def get_expiry_date(self, **kwargs: Any) -> datetime:
        """Browsers restore their tabs, so "until it closes" needs an end here too."""
        if self.get_expire_at_browser_close():
            return timezone.now() + _UNREMEMBERED
        return super().get_expiry_date(**kwargs)
