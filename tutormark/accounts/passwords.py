"""Keeping password hashing from delaying other requests."""

from collections.abc import Callable
from typing import TypeVar

from django.contrib.auth import hashers

View = TypeVar("View", bound=Callable)


class Argon2PasswordHasher(hashers.Argon2PasswordHasher):
    """Argon2id with OWASP's parameters. Django's take 100 MB and 8 threads for each hash."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1


def hashes_password(view: View) -> View:
    """Mark a view whose POST hashes a password, so that `hosting.dispatching` runs it on separate threads.

    The view must hash outside any transaction: on SQLite a transaction holds the write lock.
    """
    view.hashes_password = True  # type: ignore[attr-defined]
    return view
