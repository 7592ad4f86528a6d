"""What each item's owner is told: the decision on it, and its feedback without any name."""

from collections.abc import Collection
from dataclasses import dataclass

from django.urls import reverse

from arena.base import tables
from arena.base.digests import digest
from arena.base.refusals import or_not_found
from arena.base.signatures import signed_key, unsigned_key
from arena.process.access import Access, ArenaState
from arena.process.models import Arena, Outcome
from arena.process.queries.names import Redactor
from arena.spec import AUDIENCE
from arena.spec.current_items import itemised
from arena.spec.rules import Answer, Figures

COLUMNS = ["item", "title", "name", "email", "decision", "feedback", "link", "standing"]


@dataclass(frozen=True)
class Letter:
    item: int
    question: str
    title: str
    name: str
    decision: str
    standing: str
    feedback: list[str]
    provisional: bool
    address: str
    # It opens this letter, and nothing else, for whoever has it.
    path: str


def letters(access: Access) -> list[Letter]:
    access.require(access.items.why_no_letters())
    return [
        letter for letter in _written(access.state) if letter.item not in access.member.barred_items
    ]


def letter_behind(secret: str) -> Letter:
    """Holding the link is what entitles someone to it."""
    arena, _, item = unsigned_key("letter", secret).partition("-")
    found = Arena.objects.filter(pk=arena, status=Arena.Status.DECIDED).first() if item else None
    written = _written(ArenaState(found), [int(item)]) if found else []
    return or_not_found(next(iter(written), None))


def to_send(arena: Arena) -> list[tuple[str, str]]:
    """Each address and path. After a new outcome, only those whose decision has changed."""
    if arena.procedure.letters is None:
        return []
    before = (
        _figures(arena, outcome)
        if (outcome := arena.outcomes.order_by("-pk")[1:2].first())
        else None
    )
    changed = (
        one
        for one in _written(ArenaState(arena), with_feedback=False)
        if not before or before.notice(one.item) != one.decision
    )
    return [(letter.address, letter.path) for letter in changed if letter.address]


def as_table(written: list[Letter], site: str) -> str:
    rows = (
        [
            one.item,
            one.title,
            one.name,
            one.address,
            one.decision,
            "\n\n".join(one.feedback),
            site + one.path,
            one.standing,
        ]
        for one in written
    )
    return tables.write(COLUMNS, rows)


def _figures(arena: Arena, outcome: Outcome) -> Figures:
    key = arena.procedure.letters.result if arena.procedure.letters else ""
    return arena.procedure.rule(key).figures.model_validate(outcome.results.get(key=key).figures)


def _written(
    state: ArenaState, only: Collection[int] = (), *, with_feedback: bool = True
) -> list[Letter]:
    arena, rules, outcome = state.arena, state.procedure.letters, state.outcome
    if rules is None or outcome is None:
        return []
    places = [*(rules.feedback if with_feedback else ()), rules.address or ""]
    given = (
        Answer(c.stage.phase, 1, c.item, str(c.author_id), c.values)
        for c in state.answers_in({place.partition(".")[0] for place in places})
        if not state.is_withheld(c) and (not only or c.item in (None, *only))
    )
    panel = {str(s.holder_id): s.holder for s in state.seats if s.holder and s.role != AUDIENCE}
    unnamed = Redactor(panel.values() if with_feedback else [], "[a panel member]")
    said: dict[tuple[str, int | None], list[tuple[str, str]]] = {}
    for answer in itemised(state.procedure, given):
        for key, value in answer.values.items():
            if value and f"{answer.phase}.{key}" in places:
                said.setdefault((f"{answer.phase}.{key}", answer.item), []).append(
                    (value, answer.voice)
                )
    figures = _figures(arena, outcome)

    def feedback(item: int) -> list[str]:
        """In an order that says nothing of who wrote which, in this letter or across letters."""
        about = " ".join(
            map(str, [state.current_items[item].text, *state.current_items[item].details.values()])
        )
        each = (
            [unnamed(text, panel.get(voice), about) for text, voice in said.get((place, item), [])]
            for place in rules.feedback
        )
        return [
            text
            for texts in each
            for text in sorted(texts, key=lambda t: digest([arena.blinding_seed, t]))
        ]

    return [
        Letter(
            item=item,
            question=arena.question,
            title=entry.text,
            name=entry.details.get(rules.name or "", ""),
            decision=figures.notice(item),
            standing=figures.standing(item),
            feedback=feedback(item),
            provisional=outcome.state != Outcome.State.FINAL,
            address=next((to for to, _ in said.get((rules.address or "", item), [])), ""),
            path=reverse("letter", args=[signed_key("letter", f"{arena.pk}-{item}")]),
        )
        for item, entry in state.current_items.items()
        if not only or item in only
    ]
