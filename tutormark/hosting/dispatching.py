"""A waitress task dispatcher with a separate thread pool for the requests that hash a password."""

from django.urls import Resolver404, resolve
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ThreadedTaskDispatcher

# More would only slow each other, and whichever of them holds the database's lock.
PAGE_THREAD_COUNT = 4
# Hashing releases the GIL, so each of these can use a core.
PASSWORD_THREAD_COUNT = 2


class TaskDispatcher(ThreadedTaskDispatcher):
    """A queued sign-in holds only its socket. A semaphore in the view would instead block a page thread."""

    def __init__(self) -> None:
        super().__init__()
        self.set_thread_count(PAGE_THREAD_COUNT)
        self._password_pool = ThreadedTaskDispatcher()
        self._password_pool.set_thread_count(PASSWORD_THREAD_COUNT)

    def add_task(self, task: HTTPChannel) -> None:
        if _is_password_request(task.requests[0]):
            self._password_pool.add_task(task)
        else:
            super().add_task(task)

    def shutdown(self, cancel_pending: bool = True, timeout: int = 5) -> bool:
        self._password_pool.shutdown(cancel_pending, timeout)
        return super().shutdown(cancel_pending, timeout)


def _is_password_request(request: HTTPRequestParser) -> bool:
    if request.error or request.command.upper() in ("GET", "HEAD"):
        return False
    try:
        # Waitress also collapses leading slashes before it calls the application.
        return getattr(resolve("/" + request.path.lstrip("/")).func, "hashes_password", False)
    except Resolver404:
        return False
