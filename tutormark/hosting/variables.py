"""Checking the environment before the settings read it, so that a slip gets one message and changes nothing."""

import os
import re
from collections.abc import Callable, Iterator
from email.utils import parseaddr
from ipaddress import ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ

ESCAPE = "In a password, write characters such as / # and ? as %2F, %23 and %3F"


def _is_folder(value: str) -> bool:
    """Or can become one."""
    path = Path(value).expanduser().absolute()
    return next(each for each in (path, *path.parents) if each.exists()).is_dir()


def _is_site(value: str) -> bool:
    return _has_host(value, "http", "https") and urlsplit(value)[2:] in (("", "", ""), ("/", "", ""))


def _is_database(value: str) -> bool:
    if "://" not in value:
        return False
    given = environ.Env.db_url_config(value)
    return given["ENGINE"].endswith((".postgresql", ".sqlite3")) and given["NAME"] not in ("", ":memory:")


def _is_broker(value: str) -> bool:
    is_redis = _has_host(value, "redis", "rediss") and (urlsplit(value).path.strip("/") or "0").isdecimal()
    return is_redis or value.startswith(("redis+socket://", "sqla+sqlite"))


def _is_llm_url(value: str) -> bool:
    parts = urlsplit(value)
    has_extra_parts = parts.query or parts.fragment or "@" in parts.netloc or parts.path.endswith("/completions")
    is_one_word = value.isprintable() and " " not in value
    return (
        _has_host(value, "http", "https")
        and is_one_word
        and not has_extra_parts
        and "TUTORMARK_LLM_MODEL" in os.environ
    )


def _has_host(value: str, *schemes: str) -> bool:
    parts = urlsplit(value)
    return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0


# What tells a good value, by raising or by being false, and what to give instead.
RULES: dict[str, tuple[Callable[[str], object], str]] = {
    "TUTORMARK_DATA": (_is_folder, "a folder, not a file"),
    "TUTORMARK_MODELS": (_is_folder, "a folder, not a file"),
    "TUTORMARK_PORT": (lambda value: 0 < int(value) < 65536, "a number from 1 to 65535"),
    "TUTORMARK_URL": (_is_site, "an address with no path, such as https://marks.example.org"),
    "TUTORMARK_TIME_ZONE": (ZoneInfo, "a zone's name, such as Europe/Rome"),
    "TUTORMARK_WEBHOOK_NETWORKS": (
        lambda value: [ip_network(each.strip(), strict=False) for each in value.split(",") if each],
        "addresses or networks, such as 127.0.0.1,10.20.0.0/16",
    ),
    "TUTORMARK_PROXY": (lambda value: value == "*" or ip_address(value), "the proxy's address, such as 127.0.0.1"),
    "TUTORMARK_LLM_URL": (
        _is_llm_url,
        "a base URL with no password or query, such as http://127.0.0.1:8080/v1, and TUTORMARK_LLM_MODEL must be set",
    ),
    "TUTORMARK_LLM_MODEL": (lambda value: len(value) <= 200, "the model's name, of at most 200 characters"),
    "TUTORMARK_LLM_KEY": (lambda value: re.fullmatch("[!-~]+", value), "an API key in ASCII, with no spaces"),
    # A worker that waits 60 seconds without progress is reported as stalled.
    "TUTORMARK_LLM_TIMEOUT": (lambda value: 1 <= float(value) <= 50, "a number of seconds from 1 to 50"),
    "EMAIL_FROM": (lambda value: "@" in parseaddr(value)[1], "an e-mail address, such as marks@example.org"),
    "EMAIL_URL": (
        # Not smtps, which means TLS from the start to most people, and STARTTLS to django-environ.
        lambda value: _has_host(value, "smtp", "smtp+tls", "smtp+ssl"),
        f"a mail server, such as smtp+tls://USER:PASSWORD@mail.example.org:587, or smtp+ssl:// for port 465. {ESCAPE}",
    ),
    "DATABASE_URL": (_is_database, f"a database, such as postgres://USER:PASSWORD@HOST/NAME. {ESCAPE}"),
    "BROKER_URL": (_is_broker, f"a broker, such as redis://:PASSWORD@HOST/0. {ESCAPE}"),
}


def drop_empty() -> None:
    """An empty variable, as a Compose file or a service's settings may pass on, means the default."""
    for name in RULES:
        if os.environ.get(name) == "":
            del os.environ[name]


def mistakes() -> Iterator[str]:
    """The values are not repeated, since they may hold passwords."""
    for name, (is_good, wanted) in RULES.items():
        try:
            if name not in os.environ or is_good(os.environ[name]):
                continue
        except (ValueError, LookupError, OSError):
            pass
        yield f"{name} can't be used as it is set. It must be {wanted}."
