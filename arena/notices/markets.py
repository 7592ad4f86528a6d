"""Traders hear of each synthesis of their claim, and those who wait for a jury are told why."""

from arena.base.text import shorten
from arena.engine import Arena, ArenaState, reactions
from arena.knowledge.news import QuestionMoved
from arena.knowledge.queries.hypotheses import same_for_anyone
from arena.markets.actions.valuing import JuryWanted, Unrated, no_jury
from arena.markets.queries import claims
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


def tell_traders(moved: QuestionMoved) -> None:
    """The notice stands outside the market, whose clerks could otherwise read who trades."""
    if moved.kind != "finding":
        return
    linked = claims.linked_to(same_for_anyone(moved.hypothesis))
    for market in linked.exclude(arena__status__in=Arena.OVER):
        arena, traders = market.arena, User.objects.filter(pk__in=market.trades.values("trader"))
        informed = filter(moved.is_seen_by, traders)
        notify(
            (one for one in informed if claims.is_known_to_be_on(arena, moved.hypothesis, one)),
            None,
            Notice.Kind.FOLLOWED,
            f"{moved.words}. You have traded on “{shorten(arena.question, 120)}”",
            path=f"{arena.get_absolute_url()}#its-hypothesis",
            once=f"{moved.key}-market-{arena.pk}",
            lab=moved.lab or arena.kept_in_lab,
        )
