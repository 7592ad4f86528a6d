"""Settings of `crux demo`, the only ones that load the account switch.

The demo never touches a shared database, calls a model or answers at a public address, whatever the
environment says.
"""

from arena.base.model_providers import Provider
from arena.config import environment, settings
from arena.config.settings import *  # noqa: F403

DATA_FOLDER = environment.data_folder("crux-demo")
DATABASES = {"default": environment.sqlite(DATA_FOLDER)}
MEDIA_ROOT = DATA_FOLDER.uploads
GIVEN_SECRET_KEY = ""
BASE_URL = ""
SENDS_EMAIL = False
PROVIDERS = {"a script": Provider("scripted", "benchmarks.judges.demo.reply")}
STORES_PROVIDERS = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1"]
SESSION_COOKIE_NAME = "crux_demo_session"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = False
SECURE_HSTS_SECONDS = 0
ISSUERS = {}
TWO_FACTOR = "optional"
# Its accounts have no password to confirm a change with.
ACCOUNT_REAUTHENTICATION_TIMEOUT = float("inf")

INSTALLED_APPS = [*settings.INSTALLED_APPS, "arena.demo"]
# Modules of upper packages, each with a `before` and an `after` for the example arenas.
DEMO_EXTENSIONS = ["governance.demo"]
# Those with only an `after`, which comes last.
DEMO_ENDINGS = [
    "governance.demo_priorities",
    *(f"benchmarks.{app}.demo" for app in ("judges", "quality", "skills")),
]
ROOT_URLCONF = "arena.config.demo_urls"
settings.CONTEXT_PROCESSORS.append("arena.demo.views.switch_bar")
