import os
import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

LOOKS = [("light", 1280), ("dark", 360)]


@contextmanager
def launched():
    names = [os.environ.get("CRUX_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on the PATH. Install it, or set CRUX_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def barriers(page):
    """What axe finds serious, with every fold open, and any sideways scrolling."""
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        yield "scrolls sideways"
    for found in Axe().run(page).response["violations"]:
        if found["impact"] in ("serious", "critical"):
            yield f"{found['id']}: {found['nodes'][0]['html']}"
