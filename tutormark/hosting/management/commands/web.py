import gc
import sys
from typing import Any

import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management.base import BaseCommand, CommandParser
from django.core.wsgi import get_wsgi_application

from tutormark.files.grids import MOST_BYTES
from tutormark.hosting import addresses, check_ups
from tutormark.hosting.dispatching import TaskDispatcher
from tutormark.hosting.supervisor import end_with_supervisor
from tutormark.jobs import secret


class Command(BaseCommand):
    help = "Run the web server alone. `tutormark serve` runs this for you."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=settings.PORT)
        parser.add_argument("--host", default="127.0.0.1")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        end_with_supervisor()
        addresses.check_free(host, port)
        check_ups.up_to_date()
        secret.check()
        # A thread gives up the interpreter at each query. At the default 5 ms to get it back, one long page would
        # stretch every save, and with it the time that the database stays locked.
        sys.setswitchinterval(0.0005)
        waitress.serve(
            _loaded_site(),
            host=host,
            port=port,
            url_scheme="https" if settings.HTTPS else "http",
            trusted_proxy=settings.PROXY or None,
            trusted_proxy_headers="x-forwarded-for" if settings.PROXY else "",
            _dispatcher=TaskDispatcher(),
            connection_limit=_most_connections(),
            asyncore_use_poll=True,
            # Room for two files somewhat past their limit, so that the form can say which one is too large.
            max_request_body_size=3 * MOST_BYTES,
        )


def _loaded_site() -> WSGIHandler:
    """Frozen, or each full search for garbage would stop every page to go through all of Django."""
    site = get_wsgi_application()
    gc.collect()
    gc.freeze()
    return site


def _most_connections() -> int:
    if sys.platform == "win32":
        # It has no poll(), and its select() watches at most 512 sockets.
        return 500
    import resource

    # A Mac lets a process open 256 files, unless it asks for more.
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(ceiling, 4096)), ceiling))
    return 900
