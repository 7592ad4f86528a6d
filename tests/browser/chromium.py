import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

LOOKS = [("light", 1280), ("dark", 360)]
# No page lasts long enough to repay the optimising of its scripts.
FLAGS = ["--disable-gpu", "--js-flags=--no-maglev --no-turbofan"]
SERIOUS = Path(__file__).with_name("serious.js").read_text()

_paints_passed = {scheme: {} for scheme, _ in LOOKS}


@contextmanager
def launched():
    # The shell draws no window around each visitor's page, and so takes far less time.
    first = os.environ.get("CRUX_CHROMIUM", "chromium-headless-shell")
    names = [first, "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on the PATH. Install it, or set CRUX_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


def with_axe(page):
    """Every address that it then opens can be checked for `barriers`."""
    page.add_init_script(Axe().axe_script)
    return page


def barriers(page):
    """In each look, what axe finds serious with every fold open, and any sideways scrolling."""
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    for scheme, width in LOOKS:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        if page.evaluate("document.documentElement.scrollWidth") > width:
            yield f"{scheme}: scrolls sideways"
        found = page.evaluate(SERIOUS, _paints_passed[scheme])
        _paints_passed[scheme] |= found["passed"]
        yield from (f"{scheme}: {one}" for one in found["serious"])
