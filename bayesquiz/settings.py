import gc
from pathlib import Path

import environ
from csp.constants import NONE, SELF
from django.conf.locale import LANG_INFO

from bayesquiz.config.addresses import THIS_MACHINE, proxy_networks, public_origin
from bayesquiz.config.databases import database
from bayesquiz.config.datadir import data_dir, secret_key
from bayesquiz.config.logs import worth_logging
from problems.languages import ENGLISH, languages

# At Python's usual 700, a third of a large report's time goes on seeking garbage among its rows.
gc.set_threshold(20_000)

env = environ.Env()
PACKAGE = Path(__file__).parent
DATA_DIR = data_dir()

SECRET_KEY = secret_key(DATA_DIR)

# Links in e-mail use PUBLIC_URL, never the Host header, which a stranger can set.
PUBLIC_URL, _host = public_origin(env.str("BAYESQUIZ_PUBLIC_URL", default=""))
_other_hosts = env.list("BAYESQUIZ_ALLOWED_HOSTS", default=[])
ALLOWED_HOSTS = [host.strip() for host in (_host, *THIS_MACHINE, *_other_hosts) if host]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
TRUSTED_PROXY = proxy_networks(env.list("BAYESQUIZ_TRUSTED_PROXY", default=[]))
if PUBLIC_URL.startswith("https:"):
    TRUSTED_PROXY = TRUSTED_PROXY or proxy_networks(["127.0.0.1", "::1"])
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Joining browsers' preload list binds a whole domain for years, so is for its owner to do.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

DEBUG = env.bool("BAYESQUIZ_DEBUG", default=False) and not PUBLIC_URL
ROOT_URLCONF = "bayesquiz.urls"
TIME_ZONE = "UTC"
LANGUAGE_CODE = ENGLISH
LANGUAGES = [(code, LANG_INFO[code]["name_local"]) for code in languages()]
LANGUAGE_COOKIE_NAME, LANGUAGE_COOKIE_AGE = "language", 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE / "locale"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "django_tasks_db",
    "ninja",
    "template_partials",
    "bayesquiz.sending",
    "bayesquiz.accounts",
    "bayesquiz.jobs",
    "bayesquiz.attempts",
    "bayesquiz.lab",
    "bayesquiz.courses",
    "bayesquiz.authoring",
    "bayesquiz.assignments",
    "bayesquiz.paper",
    "bayesquiz.remarks",
    "bayesquiz.api",
    "bayesquiz.lti",
    "bayesquiz.operations",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "bayesquiz.common.languages.middleware",
    "bayesquiz.sending.once.middleware",  # above all that add cookies or headers to a reply
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {"default": database(env.str("DATABASE_URL", default=""), DATA_DIR)}
# Every worker must share it.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The first is where a wheel puts them, the second where a checkout has them.
        "DIRS": [PACKAGE / "templates", PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": ["django.template.context_processors.request"],
            "libraries": {
                "dates": "bayesquiz.common.dates",
                "languages": "bayesquiz.common.language_tags",
                "maths": "bayesquiz.common.maths_tags",
                "fragments": "bayesquiz.attempts.fragment_tags",
                "explanations": "bayesquiz.reports.explanation_tags",
                "remarks": "bayesquiz.remarks.tags",
            },
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
CSRF_FAILURE_VIEW = "bayesquiz.common.errors.stale_form"
SESSION_ENGINE = "bayesquiz.accounts.sessions"
# Browsers restore their tabs, so a session that lasts "until it closes" needs an end here too.
SESSION_COOKIE_AGE = 12 * 3600
REMEMBERED_SESSION_AGE = 30 * 24 * 3600

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["bayesquiz.accounts.backend.Backend"]
PASSWORD_HASHERS = ["bayesquiz.accounts.passwords.Argon2idHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "arrive"
ACCOUNT_ADAPTER = "bayesquiz.accounts.adapter.Adapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_RATE_LIMITS = False  # `accounts.limits` counts, as allauth's cost several commits each

SENDS_EMAIL = bool(PUBLIC_URL and env.str("BAYESQUIZ_EMAIL_URL", default=""))
if SENDS_EMAIL:
    vars().update(env.email_url("BAYESQUIZ_EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("BAYESQUIZ_EMAIL_FROM", default=f"bayesquiz@{_host}")
EMAIL_TIMEOUT = 10
PASSWORD_RESET_TIMEOUT = 3600

DEMO = env.bool("BAYESQUIZ_DEMO", default=False)
if DEMO:  # cookies ignore ports, so the demo would otherwise sign you out of a real site
    SESSION_COOKIE_NAME = "demo_session"
# Room for a tick beside every student of a large class, and for a roster in a form.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 25_000
# `server.body_limits` refuses a larger request unread, so an upload never needs the disk.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"worth": {"()": "django.utils.log.CallbackFilter", "callback": worth_logging}},
    "formatters": {"private": {"()": "bayesquiz.config.logs.Formatter"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "private", "filters": ["worth"]}
    },
    "root": {"handlers": ["stderr"]},
    "loggers": {"bayesquiz": {"level": "INFO"}},
}
