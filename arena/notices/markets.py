"""Those who wait for a market's jury are told why, and who can mend it."""

from arena.engine import Arena, ArenaState, reactions
from arena.markets.actions.valuing import JuryWanted, Unrated, no_jury
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.notices.reactions import seated
from arena.people.models import User
from arena.people.queries import members


@reactions.on(JuryWanted)
def jury_wanted(arena: Arena, fact: JuryWanted, by: User | None) -> None:
    people = seated(arena)
    if not arena.is_private:
        people += members().filter(is_superuser=True)
    for vacancy in no_jury(ArenaState(arena)):
        notify(people, arena, Notice.Kind.OFFICE, vacancy.words.removesuffix("."))


@reactions.on(Unrated)
def unrated(arena: Arena, fact: Unrated, by: User | None) -> None:
    text = "No jury rated the proposal, so it earns no credit"
    notify(seated(arena), arena, Notice.Kind.OUTCOME, text)
