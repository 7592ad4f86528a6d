"""Those who tested a hypothesis, or follow it, are told what is later found of it."""

from django.db.models import Q

from arena.base.text import shorten
from arena.engine import AUDIENCE, Arena, Seat, reactions
from arena.knowledge.access import open_to, visible_artifacts
from arena.knowledge.actions.hypotheses import FindingMade
from arena.knowledge.models import Artifact, Inquiry
from arena.knowledge.news import QuestionMoved
from arena.knowledge.queries.hypotheses import same_for_anyone, standing
from arena.knowledge.queries.relations import followers
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User


@reactions.on(FindingMade)
def found(arena: Arena, news: FindingMade, by: User | None) -> None:
    """It stands outside the arena, whose clerks could otherwise read who sat in the others."""
    inquiry, hypothesis = news.inquiry, news.inquiry.hypothesis
    same = Inquiry.objects.filter(hypothesis__in=same_for_anyone(hypothesis.pk))
    earlier = same.filter(outcome__isnull=False).values("arena")
    sat = Seat.objects.exclude(role=AUDIENCE).filter(
        Q(state=Seat.State.ACCEPTED) | Q(has_spoken=True)
    )
    before, now = (
        {seat.holder.principal for seat in seats.select_related("holder") if seat.holder}
        for seats in (sat.filter(arena__in=earlier), sat.filter(arena=arena))
    )
    people = User.objects.filter(pk__in=before - now)
    what = "a new finding" if inquiry.is_shared else "one person’s own view, which changes nothing"
    notify(
        [person for person in people if open_to(person).filter(pk=arena.pk).exists()],
        None,
        Notice.Kind.OUTCOME,
        f"In arena {arena.pk}, a claim that you debated has {what}: {inquiry.summary}",
        path=hypothesis.get_absolute_url(),
        once=f"finding-{inquiry.outcome_id}",
        lab=arena.kept_in_lab,
    )


def tell_followers(moved: QuestionMoved) -> None:
    """Each has it in the words that they know it by."""
    for person in followers(moved.hypothesis, same_for_anyone(moved.hypothesis)):
        if moved.is_seen_by(person):
            known = standing(person, moved.hypothesis)
            lab = moved.lab or known.kept_in_lab
            # A notice goes with one lab, so it quotes no other's words.
            quotable = known.kept_in_lab in (None, lab)
            name = f"“{shorten(known.statement, 120)}”" if quotable else f"hypothesis {known.id}"
            text, kind = f"{moved.words}. You follow {name}", Notice.Kind.FOLLOWED
            notify([person], None, kind, text, path=known.address, once=moved.key, lab=lab)


def tell_owner(artifact: Artifact) -> None:
    text = f"An outcome’s report-writer has revised your “{shorten(artifact.title, 120)}”"
    if visible_artifacts(artifact.owner).filter(pk=artifact.pk).exists():
        notify(
            [artifact.owner],
            None,
            Notice.Kind.OUTCOME,
            text,
            path=artifact.get_absolute_url(),
            lab=artifact.lab_id,
        )
