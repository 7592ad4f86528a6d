"""How far a viewer sees, in a few words that their open page can hold, and why that has shrunk."""

from arena.process.access.policy import Access

SIGNED_OUT = "You have been signed out. Sign in to come back to it, and to whatever you typed."
GONE = "This is no longer open to you: your seat or office here has ended."
GONE_WITH_THE_LAB = "This is no longer open to you: you are no longer in its lab."
LOSSES = {
    "seat": "You no longer hold the seat that this page was for.",
    "office": "You no longer hold the office that this page was for.",
}
GAINS = {
    "item": "You are recused from an item here, so what this page showed of it is closed to you.",
    "phase": "You know who was recused, so answers that would show which was theirs are closed.",
}


def extent(access: Access) -> str:
    """Empty for a spectator. A seat or an office counts only where it shows more than that."""
    if access.member.bar:
        return "barred"
    procedure = access.procedure
    privy = procedure.has_secrets or any(field.only for field in procedure.places.values())
    return " ".join(
        [
            *["seat"]
            * (privy and bool(access.member.own_roles) and not access.visibility.is_spectator),
            *["office"] * (privy and access.member.is_officer),
            *(f"item:{item}" for item in sorted(filter(None, access.member.barred_items))),
            *(f"phase:{key}" for key in sorted(access.visibility.phases_that_would_unmask)),
        ]
    )


def why_narrowed(access: Access, before: str) -> str:
    """Why a page that was drawn with that extent must be cleared. Empty if it need not be."""
    had, has = set(before.split()), set(extent(access).split())
    if refusal := access.permissions.why_shut_out():
        return "" if "barred" in had and access.visibility.sees_arena else refusal.message
    if access.member.has_left_lab:
        return GONE_WITH_THE_LAB
    if access.person is None and (had & LOSSES.keys() or not access.visibility.sees_arena):
        return SIGNED_OUT
    if not access.visibility.sees_arena:
        return GONE
    lost = (why for word, why in LOSSES.items() if word in had - has)
    gained = (GAINS[word.partition(":")[0]] for word in sorted(has - had) if ":" in word)
    return next(lost, "") or next(gained, "")
