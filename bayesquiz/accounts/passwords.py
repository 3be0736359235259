import logging
from typing import Any

from django.contrib.auth.hashers import Argon2PasswordHasher, make_password
from django.db.models.signals import post_save
from django.dispatch import Signal, receiver

from bayesquiz.accounts import limits
from bayesquiz.accounts.models import User

password_replaced = Signal()
"""Sent with `user`, however it was changed or reset."""


class Argon2idHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's minimum. Django's 100 MiB a hash would stall a class signing in."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1


class _StarterHasher(Argon2PasswordHasher):
    time_cost = 1
    memory_cost = 64
    parallelism = 1


def hash_random_password(password: str) -> str:
    """Hash a password that we made at random, cheaply enough to do a whole roster at once.

    Its own 59 bits protect it, and Django hashes it again at full cost on the first sign-in.
    """
    return make_password(password, hasher=_StarterHasher())


def reset_to_random_password(user: User, password: str) -> None:
    user.password, user.has_new_password = hash_random_password(password), True
    user.save(update_fields=["password"])


@receiver(post_save, sender=User)
def _announce(instance: User, created: bool, **kwargs: Any) -> None:
    is_new, instance.has_new_password = instance.has_new_password, False
    if is_new and not created:
        logging.getLogger("bayesquiz.security").info("A password was changed or reset")
        limits.WRONG_PASSWORDS.forget(instance.pk)
        password_replaced.send(User, user=instance)
