import pytest
from playwright.sync_api import expect

from tests.browser.chromium import launched
from tests.servers import Server

expect.set_options(timeout=20_000)


# Playwright runs an event loop, under which Django refuses to work, so it lasts only as long as
# this package, in which no test uses the database itself.
@pytest.fixture(scope="package")
def browser():
    with launched() as chromium:
        yield chromium


@pytest.fixture
def visit(browser):
    """Opens a page as a new visitor. A script error or a breach of the policy fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"timezone_id": "Europe/Berlin", **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def site(new_data):
    with Server("serve", data=new_data) as server:
        yield server


@pytest.fixture
def demo(demo_data):
    with Server("demo", data=demo_data) as server:
        yield server
