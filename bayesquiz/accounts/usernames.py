"""A username is the same in any letter case, in every alphabet. No database can be asked that."""

from typing import Any
from unicodedata import normalize

from django.db import models


def folded(username: str) -> str:
    """Turkish pairs I with ı and İ with i, so all four are one letter here."""
    caseless = normalize("NFKC", normalize("NFKC", username).casefold())
    return caseless.replace("i\N{COMBINING DOT ABOVE}", "i").replace("ı", "i")


class FoldedUsernameField(models.TextField):
    """Follows the row's `username`, in `bulk_create` too."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        setattr(model_instance, self.attname, value := folded(model_instance.username))
        return value
