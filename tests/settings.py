"""Tests never touch a real installation, whatever the environment says."""

import gc
import os
import tempfile
from pathlib import Path

# Collecting less often takes a tenth off the run, for a little memory.
gc.set_threshold(50_000, 20, 20)

for name in ("CRUX_BASE_URL", "CRUX_SIGN_UP", "CRUX_PROXIES", "CRUX_SECRET_KEY", "CRUX_SMTP_URL"):
    os.environ.pop(name, None)
for name in list(os.environ):
    if name.startswith(("CRUX_OIDC_", "CRUX_TWO_FACTOR", "CRUX_LOG_")):
        del os.environ[name]
os.environ["CRUX_LOOKUPS"] = "off"
os.environ["CRUX_DATA_DIR"] = str(Path(tempfile.gettempdir()) / "crux-tests-never-created")
os.environ["CRUX_DATABASE_URL"] = os.environ.get("CRUX_TEST_DATABASE_URL", "")

from arena.base.model_providers import Provider  # noqa: E402
from arena.config.settings import *  # noqa: E402, F403
from arena.config.settings import DATABASES  # noqa: E402

if not os.environ["CRUX_DATABASE_URL"]:
    DATABASES["default"]["NAME"] = ":memory:"
PROVIDERS = {"a script": Provider("scripted", "benchmarks.judges.demo.reply")}
STORES_PROVIDERS = False
DEMO_EXTENSIONS = ["governance.demo"]
DEMO_ENDINGS = [
    "governance.demo_priorities",
    *(f"benchmarks.{app}.demo" for app in ("judges", "quality", "skills")),
]
# Nothing listens here, so a test that forgets its stand-in still calls no service.
LOOKUP_URLS = dict.fromkeys(["pubmed", "crossref", "datacite", "doi"], "http://127.0.0.1:9")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
# Tests ask far faster than people, and often while the clock stands still.
COUNTS_REQUESTS = False
