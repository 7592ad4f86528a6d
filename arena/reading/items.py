"""The items of a panel: all of them in a list, and each with what has been said about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from arena.catalogue.fields.screening import Screened
from arena.catalogue.fields.studies import study_data
from arena.process.access import Access
from arena.process.models import Contribution
from arena.process.queries.answers import visible_figures
from arena.reading.cards import ContributionCard, author_of, contribution_card
from arena.reading.history import history_of
from arena.spec import Phase
from arena.spec.fields import answers
from arena.spec.rules import CurrentItem, Figures


@dataclass(frozen=True)
class Beside:
    """What one result says about one item."""

    title: str
    template: str
    about: Any
    # The viewer's own last answer about it, and what each voice is called.
    own: Any
    names: dict[str, str] = field(repr=False)


@dataclass(frozen=True)
class ItemLine:
    number: int
    text: str
    details: list[tuple[str, str]]
    barred: bool
    # What has become of it, and what the viewer has to do about it.
    state: str
    task: str
    earlier: list[str]
    parent: int | None


@dataclass(frozen=True)
class ItemInHand:
    """Where a phase that takes the items in order has got to."""

    label: str
    position: int
    total: int
    # None for someone who is recused from the current item.
    line: ItemLine | None
    presider: str


class Feedback:
    """These results and the comments that were passed on, as far as the viewer may see them."""

    def __init__(self, access: Access, keys: Iterable[str]) -> None:
        self.access, state = access, history_of(access)
        results = (result for key in keys if (result := state.latest(key)))
        visible = {result.key: visible_figures(access, result) for result in results}
        self.figures: dict[str, Figures] = {key: f for key, f in visible.items() if f is not None}

    def beside(self, item: int) -> list[Beside]:
        def shown(key: str, about: Any) -> Beside:
            rule = self.access.procedure.rule(key)
            given = (self._own.get((place, item)) for place in rule.inputs())
            last = next(filter(None, given), None) if hasattr(about, "marked") else None
            marked = last and about.marked(last)
            return Beside(rule.label, rule.item_template, about, marked, self._names(item))

        found = ((key, figures.about(item)) for key, figures in self.figures.items())
        return [shown(key, about) for key, about in found if about]

    @cached_property
    def comments(self) -> dict[int, list[str]]:
        """Those of the latest screening of each item."""
        access, passed = self.access, dict[int, list[str]]()
        for phase in access.procedure.phases:
            for screened in (one for one in phase.fields if isinstance(one, Screened)):
                for answer in sorted(access.state.answers_in([phase.key]), key=lambda a: a.pk):
                    passed |= _passed_on(access, answer, screened)
        return passed

    @cached_property
    def _own(self) -> dict[tuple[str, int | None], Any]:
        access, own = self.access, dict[tuple[str, int | None], Any]()
        packed = [phase.key for phase in access.procedure.phases if phase.is_packed]
        for answer in access.state.answers_in(packed) if access.person else []:
            if access.member.is_viewer(answer.author_id):
                phase = access.procedure.phase(answer.stage.phase)
                for item, values in answers.unpack(phase.fields, answer.values).items():
                    own |= {(f"{phase.key}.{key}", item): value for key, value in values.items()}
        return own

    def _names(self, item: int) -> dict[str, str]:
        access, history = self.access, history_of(self.access)
        closed = (stage for stage in history.stages if stage.closed_at)
        paced = [
            stage for stage in closed if access.procedure.phase(stage.phase).pace != "together"
        ]
        given = filter(access.visibility.sees_content, history.outlines(paced, item=item))
        voices = {answer.voice: answer for answer in given}
        return {voice: author_of(access, answer) for voice, answer in voices.items()}


def lines(access: Access, only: Iterable[int] | None = None) -> list[ItemLine]:
    entries = history_of(access).current_items
    tasks = {
        t.item: "to do" if t.is_open else "done" * t.is_answered for t in access.member.own_turns
    }
    return [
        _line(access, entries[n], tasks.get(n, "")) for n in (entries if only is None else only)
    ]


def said_about(access: Access, item: int) -> list[ContributionCard]:
    """Anonymous answers over all items are read in their result, and not one by one."""
    history = history_of(access)
    phases = {stage: access.procedure.phase(stage.phase) for stage in history.stages}
    given = [
        *history.outlines((s for s, phase in phases.items() if not phase.is_packed), item=item),
        *history.outlines(s for s, p in phases.items() if p.is_packed and not p.is_anonymous),
    ]
    given.sort(key=lambda answer: answer.stage.number)
    read = history.with_text(list(filter(access.visibility.sees_content, given)))
    about = (one for one in read if one.item or history.tombstones or _mentions(access, one, item))
    found = (contribution_card(access, answer, about=[item]) for answer in about)
    return [said for said in found if said.parts or said.tombstones]


def _mentions(access: Access, packed: Contribution, item: int) -> bool:
    fields = access.procedure.phase(packed.stage.phase).fields
    return any(str(item) in (packed.values.get(one.key) or ()) for one in fields if not one.once)


def phase_to_answer(access: Access, item: int) -> Phase | None:
    """The open phase, or failing that the next, if the viewer is asked about this item in it."""
    state = access.state
    ahead = [phase for phase in state.upcoming[:1] if phase.assigned_in]
    paced = (phase for phase in (state.phase, *ahead) if phase and phase.pace != "together")
    return next((phase for phase in paced if item in access.turns.asked_items(phase)), None)


def step(access: Access) -> ItemInHand | None:
    state = access.state
    if not (
        state.phase
        and state.phase.pace == "in_order"
        and access.visibility.is_privy_to(state.phase)
    ):
        return None
    agenda = state.asked_about(state.phase)
    owed = sorted((turn for turn in state.turns if turn.is_open), key=lambda turn: turn.item or 0)
    if not owed or (item := owed[0].item) is None:
        return None
    seat, shut = owed[0].seat, item in access.member.barred_items
    presider = str(seat.holder) if access.identities.sees_seat(seat) and not shut else ""
    line = None if shut else _line(access, state.current_items[item], "")
    return ItemInHand(state.phase.label, agenda.index(item) + 1, len(agenda), line, presider)


def details_of(access: Access, item: int | None) -> list[tuple[str, str]]:
    details, listed = access.state.details_of(item), access.procedure.items
    if listed is None:
        return [("Data", study_data(details))] if details else []
    given = ((column, details.get(column.key)) for column in listed.columns)
    return [(column.label, column.shown(v)) for column, v in given if v is not None]


def _line(access: Access, entry: CurrentItem, task: str) -> ItemLine:
    barred = entry.number in access.member.barred_items
    phase = access.procedure.phase(entry.dropped_in) if entry.dropped_in else None
    known = phase and not barred and access.visibility.is_privy_to(phase)
    return ItemLine(
        number=entry.number,
        text=entry.text,
        details=details_of(access, entry.number),
        barred=barred,
        state=f"off the list since {phase.label.lower()}" if phase and known else "",
        task="" if barred else task,
        earlier=[text for _, text in entry.wordings[:-1]],
        parent=entry.parent,
    )


def _passed_on(access: Access, screening: Contribution, field: Screened) -> dict[int, list[str]]:
    """By item, the confidential comments of its round that a screening has opened to all."""
    chosen = (
        access.visibility.values_of(screening).get(field.key, {})
        if access.visibility.sees_content(screening)
        else {}
    )
    phase, key = field.source.split(".")
    comments = {
        answer.voice: answer.values.get(key) or {}
        for answer in (access.state.answers_in([phase]) if chosen else [])
        if answer.stage.round == screening.stage.round and not access.state.is_withheld(answer)
    }
    return {
        int(item): sorted(filter(None, (comments.get(v, {}).get(item) for v in voices)))
        for item, voices in chosen.items()
    }
