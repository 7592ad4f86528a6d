"""What a person does in the browser."""

from playwright.sync_api import expect

from tests.cast import PASSWORD


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def sign_up(page, name, button):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Email").fill(f"{name.split()[-1].lower()}@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, button)
    is_signed_in(page, name)


def is_signed_in(page, name):
    expect(page.get_by_role("button", name=f"Your menu: {name}")).to_be_visible()


def from_menu(page, menu, name):
    """The masthead has two: "More" and "Your menu"."""
    masthead = page.get_by_role("navigation", name="Site")
    masthead.get_by_role("button", name=menu).click()
    masthead.get_by_role("link", name=name).click()


def become(page, role):
    press(page, f"Demo {role}")
    expect(page.get_by_role("button", name=f"Demo {role}", pressed=True)).to_be_visible()
    return page


def is_live(page):
    expect(page.locator("#connection")).to_contain_text("● Live")


def cite(form, source, stance, design):
    row = form.get_by_role("group", name=source)
    row.get_by_label("Stance").select_option(label=stance)
    row.get_by_label("Study design").select_option(label=design)
    return row


def submit(page, form):
    press(form, "Review and submit")
    press(page, "Submit for good")
    expect(page.get_by_text("your answer is in")).to_be_visible()


def accept_seat(page, *, judging=False):
    page.get_by_role("link", name="Read the rules and accept").click()
    if judging:
        page.get_by_label("No, none").check()
    press(page, "Accept the seat")
    expect(page.locator("#seats")).to_contain_text("You")


def score(form, value):
    for box in form.locator(".line input.number").all():
        box.fill(str(value))


def signed_in(visit, site, name, **options):
    """As one of the accounts that `tests.cast` makes."""
    page = visit(f"{site.url}/accounts/login/", **options)
    page.get_by_label("Email").fill(f"me@{name.lower().replace(' ', '-')}.example")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    is_signed_in(page, name)
    return page


def advance(chair, phase):
    expect(chair.locator("[aria-current=step]")).to_contain_text(phase)
    # The steps are pushed, and the controls fetched afterwards.
    name = f"Advance: close “{phase}” now"
    chair.locator("details", has_text=name).get_by_text("Skip or advance").click()
    press(chair, name)


def nominate_nothing(*pages):
    for page in pages:
        submit(page, page.locator("#task-nominations"))
