"""Settings, all taken from the environment. docs/operators.md lists the variables."""

import os
import secrets
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from csp.constants import NONE, SELF
from django.conf import global_settings
from django.contrib.messages import constants as message_levels

env = environ.Env()

# The apps that each register a kind of question.
KIND_APPS = ["grading", "mcq", "shortanswer", "labscore"]

DEMO = env.bool("TUTORMARK_DEMO", default=False)
DATA_DIR = Path(env.str("TUTORMARK_DATA", default="") or platformdirs.user_data_dir("tutormark")).expanduser().resolve()
if DEMO:
    DATA_DIR /= "demo"
    # The demo must never reach a real site's database, queue, mail server or address.
    for name in ("DATABASE_URL", "BROKER_URL", "EMAIL_URL", "TUTORMARK_URL", "TUTORMARK_SECRET_KEY"):
        os.environ.pop(name, None)
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
FILE_UPLOAD_PERMISSIONS = 0o600


def _stored_secret() -> str:
    path = DATA_DIR / "secret-key"
    path.touch(mode=0o600)
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text()


SECRET_KEY = env.str("TUTORMARK_SECRET_KEY", default="") or _stored_secret()
SECRET_KEY_FALLBACKS = env.list("TUTORMARK_OLD_SECRET_KEYS", default=[])
DEBUG = env.bool("TUTORMARK_DEBUG", default=False)

PORT = env.int("TUTORMARK_PORT", default=8000)
SITE_URL = env.str("TUTORMARK_URL", default=f"http://127.0.0.1:{PORT}").rstrip("/")
HTTPS = SITE_URL.startswith("https://")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(SITE_URL).hostname]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if HTTPS else 0
# HSTS for subdomains, or on the browsers' preload list, is hard to undo and can shut out the owner's other hosts.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# The address whose X-Forwarded-For is believed, so that sign-ins are throttled by the visitor's own.
PROXY = env.str("TUTORMARK_PROXY", default="")

MODELS_DIR = Path(folder).expanduser() if (folder := env.str("TUTORMARK_MODELS", default="")) else None
TUNING_BASE_MODEL = env.str("TUTORMARK_BASE_MODEL", default="google-bert/bert-base-multilingual-cased")
# The institution's own language model. With no URL, nothing is sent to one.
LLM_URL = env.str("TUTORMARK_LLM_URL", default="").rstrip("/")
LLM_MODEL = env.str("TUTORMARK_LLM_MODEL", default="")
LLM_KEY = env.str("TUTORMARK_LLM_KEY", default="")
LLM_TIMEOUT = env.float("TUTORMARK_LLM_TIMEOUT", default=30)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
    "template_partials",
    "tutormark.accounts",
    "tutormark.api",
    "tutormark.courses",
    "tutormark.exchange",
    "tutormark.hosting",
    "tutormark.jobs",
    "tutormark.languages",
    "tutormark.privacy",
    "tutormark.webhooks",
    "tutormark.lti",
    *KIND_APPS,
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "tutormark.lti.frames.middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tutormark.languages.choosing.LanguageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "tutormark.accounts.middleware.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "tutormark.urls"

# A wheel holds templates/ and static/ inside the package, and a checkout holds them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "tutormark.courses.filters",
            ],
        },
    }
]
FORM_RENDERER = "tutormark.form_layout.BootstrapRenderer"
MESSAGE_TAGS = {message_levels.ERROR: "danger"}

STATIC_URL = "static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", default="")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "tutormark.sqlite3"}
}
DATABASES["default"].update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Writers queue for the lock when their transaction begins, and readers never wait for them.
    DATABASES["default"]["OPTIONS"] = {
        # What is erased is overwritten, and not left in the file's free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        # In seconds: longer than the largest import holds the lock.
        "timeout": 60,
    }
else:
    # The site may be on several hosts, which share nothing else.
    STORAGES = {**global_settings.STORAGES, "default": {"BACKEND": "tutormark.jobs.storage.DatabaseStorage"}}
MEDIA_ROOT = DATA_DIR / "tuned"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_URL = env.str("BROKER_URL", default="") or f"sqla+sqlite:///{DATA_DIR / 'broker.sqlite3'}"
BROKER_IS_SQL = BROKER_URL.startswith("sqla+sqlite")
SECONDS_OF_SILENCE = 30

MAIL_GOES_TO_FILES = not env.str("EMAIL_URL", default="")
if MAIL_GOES_TO_FILES:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = DATA_DIR / "mail"
else:
    globals().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", default="tutormark <tutormark@localhost>")

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# Version 0.1.0 stored PBKDF2 hashes. Each is replaced at its account's next sign-in.
PASSWORD_HASHERS = [
    "tutormark.accounts.passwords.Argon2PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"

# A class shares one address, so only the pair of account and address is locked out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_USERNAME_CALLABLE = "tutormark.accounts.forms.attempted_username"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["knox.auth.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["tutormark.api.parsing.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 100,
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": "3000/minute", "anon": "60/minute"},
    "NUM_PROXIES": 0,
    "COERCE_DECIMAL_TO_STRING": False,
    "DEFAULT_SCHEMA_CLASS": "tutormark.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "tutormark.api.errors.handle",
}
KNOX_TOKEN_MODEL = "knox.AuthToken"
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "tutormark",
    "VERSION": "1",
    "DESCRIPTION": "Make a token under your name → **API tokens**, and give it to **Authorize**. It acts as you.",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SORT_OPERATIONS": False,
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "defaultModelsExpandDepth": 0},
    "WEBHOOKS": ["tutormark.api.events.premarked", "tutormark.api.events.released"],
    "ENUM_NAME_OVERRIDES": {
        "AnswerState": "tutormark.courses.models.Response.State",
        "AttemptState": "tutormark.courses.models.Attempt.State",
        "DeliveryState": "tutormark.webhooks.models.Delivery.State",
        "JobState": "tutormark.jobs.models.Job.State",
    },
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "COMPONENT_SPLIT_REQUEST": True,
}
# The private addresses that webhooks may reach.
WEBHOOK_NETWORKS = [
    ip_network(each.strip(), strict=False) for each in env.list("TUTORMARK_WEBHOOK_NETWORKS", default=[])
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Room for a long test whose every answer is at its limit, in any script.
DATA_UPLOAD_MAX_MEMORY_SIZE = 25_000_000
# Each tick is a field, and Django's own limit would refuse a long exam as it is handed in.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 30_000

LANGUAGE_CODE = "en-gb"
# Each by its own name for itself. docs/languages.md says how to add one.
LANGUAGES = [(LANGUAGE_CODE, "English"), ("it", "Italiano")]
LOCALE_PATHS = [_PACKAGE / "locale"]
FORMAT_MODULE_PATH = "tutormark.locale"
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_SAMESITE = "Lax"
LANGUAGE_COOKIE_SECURE = HTTPS

TIME_ZONE = env.str("TUTORMARK_TIME_ZONE", default="UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "tutormark.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A refused request is no fault of the site's, and a failed sign-in may have a password typed as its name.
    "loggers": {
        name: {"level": "ERROR"} for name in ("django.request", "django.security.csrf", "waitress.queue", "axes")
    },
}
