"""Writing an argument in the editor, and pasting one into it."""

import base64
import re

import pytest
from playwright.sync_api import expect

from arena.base.point_marks import marks_in
from tests.browser import clipboards
from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import cite, is_live, press, signed_in, submit
from tests.servers import Server, shell
from tests.web.illustrating import chart

pytestmark = pytest.mark.slow

START = """
from tests.cast import usual_people
from tests.web.illustrating import exchange
exchange(usual_people(), audience="public")
"""
SEND = """(box, {kind, html, image}) => {
    const data = new DataTransfer();
    if (html) data.setData("text/html", html);
    const bytes = image && Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0));
    if (image) data.items.add(new File([bytes], "image.png", {type: "image/png"}));
    const options = {bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data};
    box.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""
# With the caret here, what is marked.
MARKED = {
    "- One. T‸wo, e.g. In mice? Three.": "- One. ==Two, e.g. In mice?== Three.",
    "It was 0.5.[^1] So‸ it rose. ": "It was 0.5.[^1] ==So it rose==. ",
    "Done. ‸": "==Done==. ",
    "==One=={boundary}. Tw‸o.": "==One=={boundary}. ==Two==.",
    "==O‸ne=={boundary}. Two.": "One. Two.",
    "**O‸ne. Two.**": "**==One==. Two.**",
    "| a‸ b | c |": "| ==a b== | c |",
    "```\nco‸de\n```": "```\ncode\n```",
    "![a‸](figure:0)": "![a](figure:0)",
}
IMAGE = base64.b64encode(chart()).decode()


@pytest.fixture
def site(new_data):
    shell(START, data=new_data)
    with Server("serve", data=new_data) as server:
        yield server


def writing(visit, site):
    page = with_axe(signed_in(visit, site, "Test Theorist"))
    page.goto(f"{site.url}/arenas/1/")
    form = page.locator("#task-theorist")
    expect(form.get_by_role("toolbar")).to_be_visible()
    return page, form, form.get_by_label("Argument")


def is_loaded(image):
    expect(image).to_have_js_property("naturalWidth", 480)


def test_an_argument_is_written_marked_illustrated_and_submitted(site, visit):
    spectator = visit(f"{site.url}/arenas/1/")
    is_live(spectator)
    page, form, box = writing(visit, site)
    keys, shown = page.keyboard, form.locator(".reading")

    box.click()
    keys.type("Sims et al. 2023 agree. Plaque drives ")
    keys.press("Control+b")
    keys.type("tau")
    keys.press("Control+b")
    keys.type(" spread.")
    keys.press("Control+m")
    marked = "Sims et al. 2023 agree. ==Plaque drives **tau** spread==."
    expect(box).to_have_value(marked)
    expect(form.locator(".copied .point")).to_have_text("==Plaque drives **tau** spread==")
    expect(form.locator(".count")).to_have_text("1 of 12 points")
    press(form, "Mark as a point")
    expect(box).to_have_value(marked.replace("==", ""))
    keys.press("Control+z")
    expect(box).to_have_value(marked)

    keys.press("Shift+Tab")
    expect(form.get_by_label("Kind of point")).to_be_focused()
    keys.press("ArrowDown")
    keys.press("ArrowDown")
    expect(form.locator(".guiding .made")).to_contain_text(["What causes what"])
    keys.press("Tab")
    keys.press("Control+Alt+r")
    keys.type("36449413\n")
    expect(box).to_have_value(marked.replace("==.", "=={mechanism} PMID:36449413."))
    cite(form, "PMID 36449413", "supports", "randomised trial").get_by_label("Short name").fill(
        "Trial"
    )
    expect(shown.get_by_role("link", name="Trial")).to_be_visible()

    box.press("Control+End")
    keys.type("\n\nLimits")
    press(form, "Heading")
    keys.type("\n\n")
    press(form, "Bulleted list")
    keys.type("Ca")
    press(form, "Superscript")
    keys.type("2+")
    keys.press("Control+.")
    keys.type(" rises\nBy ")
    press(form, "Formula")
    keys.type("x_1")
    keys.press("End")
    keys.type("\n\nSee the protocol")
    keys.press("Control+Shift+ArrowLeft")
    keys.press("Control+k")
    keys.type("example.org/protocol\n")
    expect(box).to_have_value(re.compile(r"See the \[protocol\]\(https://example.org/protocol\)$"))
    press(form, "Quotation")
    press(form, "Table")
    keys.type("Dose")
    keys.press("Control+End")

    press(form, "Figure")
    dialog = page.get_by_role("dialog")
    file = {"name": "chart.png", "mimeType": "image/png"}
    dialog.get_by_label("Image").set_input_files(file | {"buffer": b"<svg/>"})
    expect(dialog).to_contain_text("This is not a PNG")
    dialog.get_by_label("Image").set_input_files(file | {"buffer": chart()})
    press(dialog, "Add the figure")
    expect(dialog.get_by_role("alert")).to_contain_text("Say what the image shows")
    assert list(barriers(page)) == []
    dialog.get_by_label("Alt text").fill("Three rising bars")
    dialog.get_by_label("Caption").fill("An example, with no data")
    press(dialog, "Add the figure")
    is_loaded(shown.get_by_alt_text("Three rising bars"))

    # The toolbar is one stop for Tab, and arrows move within it.
    box.press("Control+Home")
    for key in ["Control+ArrowRight", *["Shift+Tab"] * 2, "End", *["ArrowLeft"] * 3, "Enter"]:
        keys.press(key)
    keys.type("A note.")
    expect(shown.locator(".footnote")).to_have_text("[1]A note.")
    for part in ("h3", "li sup", "li msub", "blockquote a", "mark strong", "th:text('Dose')"):
        expect(shown.locator(part)).to_be_visible()
    assert list(barriers(page)) == []
    heights = form.locator(".writing > :is(textarea, .copied)").evaluate_all(
        "both => both.map(one => one.scrollHeight)"
    )
    assert heights[0] == heights[1]

    expect(form).to_contain_text("Draft saved")
    written = box.input_value()
    page.reload()
    expect(box).to_have_value(written)
    expect(form.locator(".count")).to_have_text("1 of 12 points")
    is_loaded(shown.get_by_alt_text("Three rising bars"))
    submit(page, form)

    is_loaded(spectator.get_by_alt_text("Three rising bars"))
    expect(spectator.locator("figcaption")).to_have_text("Figure 1. An example, with no data")
    fetched = spectator.evaluate("performance.getEntriesByType('resource').map(one => one.name)")
    assert [name for name in fetched if "/editor/" in name or "/vendor/" in name] == []


def test_what_is_pasted_keeps_its_formatting_and_nothing_else(site, visit):
    page, form, box = writing(visit, site)
    press(form, "Review and submit")
    form = page.locator("form[data-draft]")
    box, shown = form.get_by_label("Argument"), form.locator(".reading")
    expect(form.locator(".writer .error")).to_have_text("This is needed.")
    expect(form.get_by_role("toolbar")).to_be_visible()

    box.evaluate(SEND, {"kind": "paste", "html": clipboards.WORD, "image": IMAGE})
    expect(box).to_have_value(clipboards.FROM_WORD)
    expect(form.locator(".said")).to_contain_text("One image did not come with the text")
    expect(shown.locator("em")).to_have_text(["APOE", "post hoc"])
    expect(shown.locator("td")).to_have_text(["High dose", "1 | 2", "", "3"])
    expect(shown.locator("li li")).to_have_text("by PET")
    expect(shown).to_contain_text("the protocol, *not* this.")
    expect(form.locator(".writer .error")).to_have_count(0)
    assert page.evaluate("window.ran") is None
    page.keyboard.press("Control+z")
    expect(box).to_have_value("")

    box.evaluate(SEND, {"kind": "paste", "html": clipboards.google_docs(IMAGE)})
    is_loaded(shown.get_by_alt_text("Three bars"))
    assert box.input_value().startswith(clipboards.FROM_GOOGLE_DOCS)
    expect(shown.locator("strong em")).to_have_text("in vitro")

    for kind in ("paste", "drop"):
        box.evaluate(SEND, {"kind": kind, "image": IMAGE})
        expect(page.get_by_label("Alt text")).to_be_focused()
        page.keyboard.type(f"By {kind}\n")
        is_loaded(shown.get_by_alt_text(f"By {kind}"))

    written = box.input_value()
    assert re.findall(r"!\[(.*?)\]", written) == ["Three bars", "By paste", "By drop"], written
    box.fill(written.replace("By drop", ""))
    expect(form.locator(".note.warn:visible")).to_contain_text("Figure 3 needs alt text")

    for typed, wanted in MARKED.items():
        box.fill(typed.replace("‸", ""))
        box.evaluate("(box, at) => box.setSelectionRange(at, at)", typed.index("‸"))
        page.keyboard.press("Control+m")
        expect(box).to_have_value(wanted)
        expect(form.locator(".count")).to_have_text(f"{len(marks_in(wanted))} of 12 points")

    press(form, "Side by side")
    expect(form.locator(".writer")).to_have_css("position", "fixed")
    assert shown.bounding_box()["x"] > box.bounding_box()["x"] + box.bounding_box()["width"] > 600
    page.keyboard.press("Escape")
    expect(form.locator(".writer")).to_have_css("position", "static")

    # It follows the form that a live update puts in the place of this one.
    form.evaluate("""block => {
        block.innerHTML = '<div data-editor data-points="0"><textarea id="new"></textarea></div>';
        block.dispatchEvent(new Event("crux:added", {bubbles: true}));
    }""")
    expect(form.get_by_role("button", name="Bold")).to_be_visible()
    expect(form.get_by_role("button", name="Mark as a point")).to_have_count(0)
