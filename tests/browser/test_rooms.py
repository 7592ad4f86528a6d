"""A meeting on a laptop's own network: a projector, the chair's phone, two speakers and guests."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import press, sign_up
from tests.faults.sites import get
from tests.servers import Server, crux

pytestmark = pytest.mark.slow

# It is this machine too, but not the address that its owner uses.
ON_THE_NETWORK = "127.0.0.2"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
PROJECTOR = {"width": 1280, "height": 720}
CLAIM = "A nap improves the recall of word pairs"


def look(page, name):
    """It must be accessible, and on the projector it must all fit."""
    size = page.viewport_size
    if size == PROJECTOR:
        assert page.evaluate("document.querySelector('main').scrollHeight") <= size["height"], name
    assert list(barriers(page)) == [], name
    page.set_viewport_size(size), page.emulate_media(color_scheme="light")


def seconds_left(page):
    minutes, seconds = page.get_by_role("timer").inner_text().split()[-1].split(":")
    return 60 * int(minutes) + int(seconds)


def test_a_journal_club_from_a_claim_to_its_summary(new_data, visit):
    with Server("room", "--address", ON_THE_NETWORK, data=new_data) as server:
        chair = visit(server.founding_link)
        sign_up(chair, "Test Chair", "Create account")
        chair.get_by_role("link", name="Hold a debate in a room").click()
        chair.get_by_label("The claim, or a paper’s DOI").fill(CLAIM)
        chair.get_by_label("Presenter").fill("Test Presenter")
        chair.get_by_label("Skeptic").fill("Test Objector")
        press(chair, "Set up the room")

        def phone(url):
            page = with_axe(visit("about:blank", **PHONE))
            page.goto(url)
            return page

        def scanned(code, button):
            press(chair, code)
            page = phone(
                chair.get_by_role("link", name="The same, as a link").get_attribute("href")
            )
            chair.get_by_role("link", name="Done").click()
            press(page, button)
            assert urlsplit(page.url).hostname == ON_THE_NETWORK
            return page

        remote = scanned("Put the remote on my phone", "Use this phone")
        presenter = scanned("A code for Test Presenter", "This is me")
        skeptic = scanned("A code for Test Objector", "This is me")
        screen = with_axe(chair.context.new_page())
        screen.set_viewport_size(PROJECTOR)
        screen.goto(f"{chair.url}screen/")
        address, *code = screen.locator(".by-hand").inner_text().split()
        assert address == f"{ON_THE_NETWORK}:{server.port}/r"
        for path in ("/", "/accounts/login/", "/admin/", "/api/v1/arenas", "/arenas/1/"):
            assert get(f"http://{ON_THE_NETWORK}:{server.port}{path}").headers["location"] == "/r/"

        guests = [phone(f"http://{address}/{''.join(code)}/") for _ in range(3)]
        first = guests[0]
        expect(screen.get_by_text("3 here")).to_be_visible()
        look(screen, "gathering")

        def go_on(to):
            remote.get_by_role("button", name=re.compile("^(Start|Next)")).tap()
            expect(remote.locator("header h2")).to_have_text(to)

        def convince(*values):
            for guest, value in zip(guests, values, strict=True):
                expect(guest.get_by_text("How convinced are you")).to_be_visible()
                guest.get_by_label(str(value), exact=True).tap()
            expect(screen.get_by_text("3 of 3 have answered")).to_be_visible()

        go_on("Where do you stand?")
        expect(first.get_by_label("60", exact=True)).to_be_visible()
        first.context.set_offline(True)
        first.get_by_label("10", exact=True).tap()
        expect(first.get_by_text("What you sent is kept")).to_be_visible()
        first.context.set_offline(False)
        expect(first.get_by_text("Your answer is in.")).to_be_visible()
        convince(60, 70, 80)
        look(first, "poll"), look(screen, "screen-poll")

        go_on("The case for")
        guests[1].clock.set_fixed_time("2001-01-01"), guests[1].clock.set_system_time("2001-01-01")
        guests[1].reload()
        assert abs(seconds_left(guests[1]) - seconds_left(screen)) <= 2
        press(remote, "Add a minute"), press(remote, "Pause")
        expect(screen.get_by_role("timer")).to_contain_text(re.compile(r"Paused\s+1[23]:"))
        press(remote, "Resume")
        first.get_by_label("Ask a question").fill("Was the scoring blind?")
        chair.goto(f"{chair.url}phone/")
        chair.get_by_label("What they said, in a line").fill("Recall rose by a tenth")
        press(chair, "Note it")
        expect(screen.get_by_text("not yet confirmed")).to_be_visible()
        expect(presenter.get_by_label("Is this what you said?")).to_be_visible()
        look(presenter, "confirm")
        press(presenter, "Yes, confirm it")
        expect(screen.get_by_text("not yet confirmed")).to_be_hidden()
        first.reload()
        press(first, "Ask")
        guests[1].get_by_role("button", name="Vote for: Was the scoring blind?").tap()
        expect(screen.locator(".top")).to_contain_text("▲ 1 Was the scoring blind?")

        go_on("The case against")
        skeptic.get_by_label("Your point, in a line").fill(
            "The controls were kept busy, not rested"
        )
        skeptic.get_by_label("It is").select_option("P1")
        look(skeptic, "notes")
        press(skeptic, "Note it")
        expect(screen.get_by_text("Test Objector rebuts")).to_be_visible()
        look(screen, "screen-map"), look(remote, "remote"), look(guests[1], "questions")
        press(remote, "Show")
        expect(screen.get_by_text("From the room, with 1 vote")).to_be_visible()
        remote.get_by_role("button", name="Back").tap()
        expect(screen.locator("header")).to_contain_text("The case for")
        for title in ("The case against", "The response", "Discussion", "Check the notes"):
            go_on(title)

        go_on("What persuaded you?")
        for guest in guests:
            guest.get_by_label("The controls were kept busy").tap()
            press(guest, "Send")
        expect(screen.get_by_text("3 of 3 have answered")).to_be_visible()
        look(first, "persuaded")
        go_on("Name the cruxes")
        presenter.get_by_label("What could be observed").fill("Quiet rest does less than a nap")
        skeptic.get_by_label("What could be observed").fill("The gain lasts a week")
        press(presenter, "Send"), press(skeptic, "Send")
        for page, likely in ((presenter, "90"), (skeptic, "20"), (first, "40")):
            for button in ("Next crux", "Send"):
                ratings = page.locator("[data-page]:not([hidden]) fieldset")
                for number, value in enumerate((likely, "90", "10")):
                    ratings.nth(number).get_by_label(value, exact=True).tap()
                press(page, button)
        expect(screen.get_by_text("1 of 3 have answered")).to_be_visible()
        look(first, "ratings")

        go_on("Where do you stand now?")
        convince(20, 40, 80)
        remote.get_by_role("button", name="Reveal").tap()
        for page in (screen, first):
            expect(page.get_by_text("More convinced: 0. Less: 2. Unmoved: 1.")).to_be_visible()
            expect(page.get_by_text("Quiet rest does less than a nap")).to_be_visible()
        look(screen, "screen-end"), look(first, "end")
        first.get_by_role("link", name="Read the summary").click()
        expect(first.get_by_text("persuaded 3 of 3")).to_be_visible()
        assert first.pdf(format="A4").count(b"/Type /Page\n") == 1
    assert crux("verify", data=new_data).returncode == 0
