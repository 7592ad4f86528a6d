"""Settings of a real installation. Reading them creates nothing."""

import secrets
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from arena.base.addresses import bracketed
from arena.base.model_providers import Provider
from arena.config import environment, mail_server, sign_in

django_stubs_ext.monkeypatch()

_package = Path(__file__).resolve().parent.parent
# A wheel carries templates, static files and docs inside the package; a checkout, beside it.
_assets = _package / "_assets" if (_package / "_assets").is_dir() else _package.parent

DATA_FOLDER = environment.data_folder("crux")
BASE_URL = environment.base_url()
OPEN_SIGN_UP = environment.choice("CRUX_SIGN_UP", "invitation", "open") == "open"
GIVEN_SECRET_KEY: str = environment.env.str("CRUX_SECRET_KEY", "")

_smtp = mail_server.smtp(BASE_URL)
SENDS_EMAIL = _smtp.host != ""
EMAIL_HOST, EMAIL_PORT = _smtp.host, _smtp.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp.user, _smtp.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _smtp.scheme == "smtp+tls", _smtp.scheme == "smtps"
DEFAULT_FROM_EMAIL = _smtp.sender
EMAIL_TIMEOUT = 20
# Where phones on the local network reach this machine. `crux room` sets it.
ROOM_URL = ""

LOOKUPS = environment.choice("CRUX_LOOKUPS", "on", "off") == "on"
NCBI_KEY: str = environment.env.str("CRUX_NCBI_KEY", "").strip()
LOOKUP_URLS = {
    "pubmed": environment.address(
        "CRUX_PUBMED_URL", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils", NCBI_KEY
    ),
    "europepmc": environment.address(
        "CRUX_EUROPEPMC_URL", "https://www.ebi.ac.uk/europepmc/webservices/rest"
    ),
    "crossref": environment.address("CRUX_CROSSREF_URL", "https://api.crossref.org"),
    "datacite": environment.address("CRUX_DATACITE_URL", "https://api.datacite.org"),
    "doi": environment.address("CRUX_DOI_URL", "https://doi.org"),
}
LOOKUP_EMAIL = environment.email("CRUX_LOOKUP_EMAIL")
LOOKUP_SECONDS = 10

PROVIDERS = environment.providers()
# Whether an administrator can add more, on a page.
STORES_PROVIDERS = True
if environment.env.str("CRUX_SCRATCH_DIR", ""):  # A rehearsal calls no model.
    PROVIDERS = {"a script": Provider("scripted", "benchmarks.judges.scripted.reply")}
    STORES_PROVIDERS = False
# In millionths of a dollar.
AGENT_ARENA_CAP = round(10**6 * environment.number("CRUX_AGENT_ARENA_DOLLARS", 5, 10**6))
AGENT_DAILY_CAP = round(10**6 * environment.number("CRUX_AGENT_DAILY_DOLLARS", 50, 10**6))
AGENT_SECONDS = environment.number("CRUX_AGENT_SECONDS", 180, 3600)
AGENT_THREADS = 3

DEBUG = False
# Commands that need no installation run on a throwaway key.
SECRET_KEY = GIVEN_SECRET_KEY or DATA_FOLDER.secret_key() or secrets.token_urlsafe(50)
DATABASES = {"default": environment.database(DATA_FOLDER)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "crux_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
}

INSTALLED_APPS = [
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.usersessions",
    "django_filters",
    "django_htmx",
    "arena.config",
    "arena.base",
    "arena.people",
    "arena.ledger",
    "arena.evidence",
    "arena.process",
    "arena.catalogue",
    "arena.reading",
    "arena.records",
    "arena.web",
    "arena.setup",
    "arena.browse",
    "arena.tools",
    "arena.knowledge",
    "arena.literature",
    "arena.markets",
    "arena.challenges",
    "arena.notices",
    "arena.arguments",
    "arena.experiments",
    "arena.briefs",
    "arena.decisions",
    "arena.labs",
    "arena.rooms",
    "arena.reports",
    "arena.agents",
    "governance",
    "benchmarks.debates",
    "benchmarks.judges",
    "benchmarks.quality",
    "benchmarks.skills",
    "arena.manual",
]
# Off for the commands that work on files alone: see `startup.py`.
LOADS_PLUGINS = True
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "arena.config.middleware.api_addresses",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "arena.people.middleware.ViewerMiddleware",
    "arena.people.middleware.limit_rates",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "arena.web.middleware.GuestMiddleware",
    "arena.people.middleware.SecondFactorMiddleware",
    "arena.people.middleware.viewer_time_zone",
    "arena.base.middleware.PageMiddleware",
]
ROOT_URLCONF = "arena.config.urls"
ASGI_APPLICATION = "arena.config.asgi.application"

CONTEXT_PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "arena.people.context.account",
    "arena.browse.context.masthead",
    "arena.notices.context.unread",
    "governance.context.senate",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "arena.base.templatetags.crux",
                "arena.base.templatetags.fragments",
                "arena.web.templatetags.answers",
            ],
            "context_processors": CONTEXT_PROCESSORS,
        },
    }
]
FORM_RENDERER = "arena.base.forms.Renderer"
MEDIA_ROOT = DATA_FOLDER.uploads
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True
MANUAL_DIR = _assets / "docs"

USE_I18N = False
TIME_ZONE = "UTC"

AUTH_USER_MODEL = "people.User"
AUTHENTICATION_BACKENDS = ["arena.people.sessions.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "arena.people.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "change_password": "arena.people.forms.PasswordChangeForm",
    "reset_password": "arena.people.forms.ForgottenPasswordForm",
    "confirm_email_verification_code": "arena.people.forms.AddressCodeForm",
}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
# With a code, an added address is stored only once it is confirmed. allauth offers that only as
# "mandatory", and the adapter leaves out the step that would then bar the unconfirmed.
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = ACCOUNT_PASSWORD_RESET_BY_CODE_ENABLED = True
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_TIMEOUT = ACCOUNT_PASSWORD_RESET_BY_CODE_TIMEOUT = 900
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_MAX_EMAIL_ADDRESSES = 5
# Not a code by email: a browser that was left signed in often has the mail open too.
ACCOUNT_REAUTHENTICATION_METHODS = {"password", "mfa"}
ACCOUNT_SESSION_REMEMBER = True
# A lecture hall shares one address, so the limits per address are generous.
ACCOUNT_RATE_LIMITS = {
    "login": "300/m/ip",
    "login_failed": "60/m/ip,5/5m/key",
    "signup": "100/m/ip",
    "reset_password": "60/m/ip,5/h/key",
    "reset_password_from_key": "60/m/ip",
    "address_code": "10/h/user,5/h/key",
    # Once this is used up, by anyone, allauth bars an unconfirmed account from signing in.
    "confirm_email": None,
}
ISSUERS = sign_in.issuers()
SOCIALACCOUNT_ADAPTER = "arena.people.adapter.ProviderAdapter"
SOCIALACCOUNT_REQUESTS_TIMEOUT = 5
TWO_FACTOR = environment.choice("CRUX_TWO_FACTOR", "optional", "officers", "everyone")
IS_OFFICER = "arena.process.access.scopes.has_admin"
MFA_ADAPTER = "arena.people.adapter.SecondFactorAdapter"
MFA_SUPPORTED_TYPES = ["totp", "webauthn", "recovery_codes"]
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_RECOVERY_CODES_SHOW_ONCE = True
# The code before and the code after count too, for a slow typist or a clock that is off.
MFA_TOTP_TOLERANCE = 1
ALLAUTH_TRUSTED_PROXY_COUNT = int(environment.choice("CRUX_PROXIES", "0", "1", "2", "3"))

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if BASE_URL:
    ALLOWED_HOSTS.append(bracketed(urlsplit(BASE_URL).hostname or ""))
    CSRF_TRUSTED_ORIGINS = [BASE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BASE_URL.startswith("https://")
if ALLAUTH_TRUSTED_PROXY_COUNT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
# Only a proxy can say that a request came over TLS. Without its word, a redirect would never end.
if ALLAUTH_TRUSTED_PROXY_COUNT and BASE_URL.startswith("https://"):
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, urlsplit(BASE_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = round(86_400 * environment.number("CRUX_HSTS_DAYS", 365, 730))
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Browsers share cookies between ports, so ours are named apart from other Django sites'.
SESSION_ENGINE = "arena.people.sessions"
SESSION_COOKIE_NAME = "crux_session"
CSRF_COOKIE_NAME = "crux_csrf"
CSRF_FAILURE_VIEW = "arena.base.views.stale_form"
COUNTS_REQUESTS = True
# One file of the largest size, and the form around it.
MOST_REQUEST_BYTES = 55_000_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000
DATA_UPLOAD_MAX_NUMBER_FILES = 501
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

environment.keep_local_calls_local(
    [BASE_URL, *LOOKUP_URLS.values(), *(one.url for one in PROVIDERS.values())]
    + [issuer.url for issuer in ISSUERS.values()]
)
_keys = [
    *(SECRET_KEY, EMAIL_HOST_PASSWORD, NCBI_KEY, DATABASES["default"].get("PASSWORD") or ""),
    *(provider.key for provider in PROVIDERS.values()),
    *(issuer.secret for issuer in ISSUERS.values()),
]
_formatters = {
    "json": {"()": "arena.base.logs.JsonLines"},
    "text": {
        "()": "arena.base.logs.WithoutSecrets",
        "layout": "%(asctime)s %(levelname)s %(name)s %(message)s",
    },
}
_formatter = _formatters[environment.choice("CRUX_LOG_FORMAT", *_formatters)]
LOGGING_CONFIG = "arena.base.logs.configure"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"chosen": {**_formatter, "keys": _keys}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "chosen"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # Any stranger could fill the log with these, and the page already gives the cause.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "arena.requests": {"level": "INFO"},
    },
}
if environment.choice("CRUX_LOG_REQUESTS", "off", "on") == "on":
    MIDDLEWARE.insert(0, "arena.base.logs.each_request")
