"""Pseudonyms that last from one secret stage to the next, and so could be followed."""

from collections import defaultdict
from collections.abc import Iterable

from arena.base.digests import digest
from arena.process.models import Arena, Stage, Turn
from arena.spec import Identity


def stand_ins(arena: Arena, stages: Iterable[Stage]) -> dict[tuple[int, str], str]:
    """By stage id and voice, what is shown in its place. Empty where following one tells nothing.

    It tells something once anyone has missed a stage, since whoever presides knows who that was.
    """
    secret = {
        stage.pk: stage.number
        for stage in stages
        if stage.closed_at and arena.procedure.phase(stage.phase).identity == Identity.PSEUDONYM
    }
    if len(secret) < 2:
        return {}
    given = arena.contributions.filter(stage__in=secret).exclude(turn__state=Turn.State.STRUCK)
    voices = defaultdict[int, set[str]](set)
    for stage, voice in given.values_list("stage", "voice"):
        voices[stage].add(voice)
    sizes, everyone = [len(one) for one in voices.values()], len(set().union(*voices.values()))
    if sum(sizes) == everyone or min(sizes) == everyone:
        return {}

    def shuffled(stage: int) -> list[str]:
        return sorted(voices[stage], key=lambda v: digest([arena.blinding_seed, "shown", stage, v]))

    return {
        (stage, voice): f"{secret[stage]}-{place:03}"
        for stage in voices
        for place, voice in enumerate(shuffled(stage), 1)
    }
