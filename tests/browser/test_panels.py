"""A Delphi and a grant round, each from a spreadsheet to its results, on a real server."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import accept_seat, press, score, signed_in
from tests.servers import crux, shell

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 740}}
REVIEWERS = ["Test Ash", "Test Birch", "Test Cedar"]


def accounts(site, *names):
    script = f"from tests.cast import account; [account(name) for name in {names!r}]"
    shell(script, data=site.data)


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def confirm(page):
    press(page, "Review and submit")
    press(page, "Submit for good")
    expect(page.get_by_text("your answer is in")).to_be_visible()


def invite(page, people):
    page.get_by_role("link", name="Invite a list of people").click()
    page.get_by_label("Paste a list").fill(people)
    page.get_by_label("Reason").fill("They know the field.")
    page.get_by_role("button", name="Preview").click()
    page.locator("button[name=confirm]").click()


def fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_delphi_is_answered_on_phones_by_personal_links(site, visit):
    accounts(site, "Test Chair")
    chair, arena = signed_in(visit, site, "Test Chair"), f"{site.url}/arenas/1/"
    chair.goto(f"{site.url}/arenas/new/delphi/")
    chair.get_by_label("Title").fill("Core outcomes for migraine trials")
    sheet = (
        "Section,Statement,Unit\nPain,Report pain at two hours,\n"
        "Pain,Report mood,\nCost,Relapse rate,%\n"
    )
    chair.get_by_label("Or a CSV or Excel file").set_input_files(file("statements.csv", sheet))
    press(chair, "Propose the Delphi")
    invite(
        chair,
        "email,group\na@one.example,Doctors\nb@two.example,Patients\nc@three.example,Patients",
    )
    links = [
        row["link"] for row in csv.DictReader(io.StringIO(chair.locator("textarea").input_value()))
    ]

    phones = [visit(link, **PHONE) for link in links]
    for phone in phones:
        phone.get_by_label("I consent").check()
        press(phone, "Take part")
    chair.goto(arena)
    press(chair, "Begin now")

    def item(page, name):
        return page.get_by_role("group", name=name)

    for phone, mood in zip(phones, "259", strict=True):
        phone.get_by_role("link", name="Begin", exact=True).click()
        item(phone, "Report pain").get_by_label("8", exact=True).check()
        item(phone, "Report mood").get_by_label(mood, exact=True).check()
        for label, number in (("Lowest", "30"), ("Best", "20"), ("Highest", "50")):
            phone.get_by_label(label).fill(number)
        expect(phone.get_by_text("Draft saved")).to_be_in_viewport()
        phone.wait_for_function("() => !document.body.innerText.includes('Saving')")
        phone.reload()
        expect(item(phone, "Report mood").get_by_label(mood, exact=True)).to_be_checked()
        press(phone, "Review and submit")
        expect(item(phone, "Relapse rate")).to_contain_text("lowest ≤ best ≤ highest")
        fits(phone)
        phone.get_by_label("Lowest").fill("10")
        confirm(phone)

    chair.get_by_role("link", name="Begin", exact=True).click()
    expect(item(chair, "Report pain").get_by_label("Retire")).to_be_checked()
    item(chair, "Relapse rate").get_by_label("Retire").check()
    item(chair, "Report mood").get_by_text("Optional").click()
    item(chair, "Report mood").get_by_label("New wording").fill("Report mood on a validated scale")
    chair.get_by_label("Run another round").check()
    confirm(chair)

    for phone, link, mood in zip(phones, links, "259", strict=True):
        phone.context.clear_cookies(name=re.compile("session"))
        phone.goto(link)
        press(phone, "Go to my seat")
        expect(item(phone, "on a validated scale")).to_contain_text(f"You gave {mood}")
        expect(phone.get_by_role("img", name="1 gave 2, 1 gave 5, 1 gave 9")).to_be_visible()
        phone.get_by_label("7", exact=True).check()
        confirm(phone)
    chair.get_by_role("link", name="Begin", exact=True).click()
    chair.get_by_label("Conclude now").check()
    confirm(chair)
    expect(phone.locator("#outcome")).to_contain_text("In: 2 · Estimated: 1")
    fits(phone)
    with chair.expect_download() as download:
        chair.get_by_role("link", name="long-format CSV").click()
    assert (
        '"verdict": "in"' in crux("tally", "delphi", download.value.path(), data=site.data).stdout
    )


def test_a_grant_round_runs_from_a_spreadsheet_to_its_letters(site, visit):
    accounts(site, "Test Chair", *REVIEWERS)
    chair, arena = signed_in(visit, site, "Test Chair"), f"{site.url}/arenas/1/"
    sheet = file(
        "call.csv",
        'Title,Applicant,Amount,Email\nTau,Lab 1,"€60,000",a@x.example\n'
        "Sleep,Lab 2,50000,b@x.example\n",
    )
    chair.goto(f"{site.url}/arenas/new/grant_panel/")
    chair.get_by_label("Name of the call").fill("Seed grants for dementia")
    chair.get_by_label("Or a CSV or Excel file").set_input_files(sheet)
    chair.get_by_label("Budget", exact=True).fill("100000")
    chair.get_by_label("Reviews of each").fill("2")
    press(chair, "Propose the grant panel")
    invite(chair, "\n".join(f"me@{name.lower().replace(' ', '-')}.example" for name in REVIEWERS))
    reviewers = [signed_in(visit, site, name) for name in REVIEWERS]
    for reviewer in reviewers:
        reviewer.goto(arena)
        accept_seat(reviewer, judging=True)
    chair.goto(arena)
    press(chair, "Begin now")

    def begin(page):
        page.goto(arena)
        page.get_by_role("link", name="Begin", exact=True).click()

    chair.get_by_role("link", name="Fill in many at once").click()
    chair.get_by_label("A CSV or Excel file").set_input_files(sheet)
    chair.get_by_label("The files").set_input_files(
        [file("tau.pdf", "On tau."), file("2.pdf", "On sleep.")]
    )
    press(chair, "Continue")
    expect(chair.get_by_text("1. Tau. Matched by its title.")).to_be_visible()
    press(chair, "Fill in my draft")
    press(chair, "Submit for good")
    begin(chair)
    confirm(chair)
    for page in (*reviewers, chair):
        begin(page)
        if page is reviewers[0]:
            page.get_by_role("group", name="1. Tau").get_by_label("A conflict").check()
        confirm(page)

    for reviewer in reviewers:
        reviewer.goto(arena)
        reviewer.locator("#tasks li a").first.click()
        while "/items/" in reviewer.url:
            expect(reviewer.get_by_role("link", name=".pdf")).to_be_visible()
            score(reviewer, 9 if "/items/1/" in reviewer.url else 7)
            reviewer.get_by_label("For the applicant").fill(
                f"Sound work, number {reviewer.url[-2]}."
            )
            reviewer.get_by_label("For the panel only").fill("Between ourselves.")
            confirm(reviewer)

    expect(reviewers[0].locator("#step")).to_contain_text("leave the room")
    chair.locator("#step").get_by_role("link", name="Tau").click()
    confirm(chair)
    expect(reviewers[0].locator("#step")).to_contain_text("Sleep")
    confirm(chair)
    chair.get_by_text("Skip or advance").click()
    chair.get_by_role("button", name="Advance: close").click()
    expect(chair.get_by_role("group", name="Funding line")).to_contain_text("Reserve 1")
    begin(chair)
    confirm(chair)
    chair.get_by_label("Release the results").check()
    confirm(chair)
    expect(chair.locator("#outcome")).to_contain_text("1 of 2 funded, with 60,000 of 100,000")

    chair.get_by_role("link", name="Applications", exact=True).click()
    chair.get_by_role("link", name="Record a declined award").click()
    chair.get_by_label("Which").select_option(label="Tau")
    chair.get_by_label("When and how").fill("By email, today.")
    press(chair, "Record a declined award")
    chair.goto(f"{arena}letters/")
    letter = visit(
        chair.get_by_role("link", name="The applicant’s link").last.get_attribute("href")
    )
    expect(letter.locator("article")).to_contain_text("Your application is funded, with 50,000")
    expect(letter.locator("blockquote")).to_have_text(["Sound work, number 2."] * 2)
