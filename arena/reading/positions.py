"""Who won a result, and where the viewer's own answers stand in it."""

from django.contrib.humanize.templatetags.humanize import ordinal

from arena.base.markdown_plain import plain_words
from arena.base.text import listing, shorten
from arena.process.access import Access
from arena.process.models import Contribution, Result
from arena.reading.history import history_of
from arena.spec import Answer, OwnPosition, Placing
from arena.spec.deciding import tally_of
from arena.spec.rules import Figures

MOST_WINNERS_NAMED = 5


def own_answers(access: Access, result: Result) -> list[Contribution]:
    """Those of the viewer's that it counted, without their text."""
    counted = history_of(access).counted_by(result) if access.person else []
    return [answer for answer in counted if access.member.is_viewer(answer.author_id)]


def own_position(access: Access, result: Result, figures: Figures) -> OwnPosition | None:
    if placed := _own_placings(access, figures):
        return OwnPosition(placed)
    if not (own := history_of(access).with_text(own_answers(access, result))):
        return None
    given = [Answer(c.stage.phase, c.stage.round, c.item, c.voice, c.values) for c in own]
    tally = tally_of(access.terms, given, given[-1].round, stored={})
    return access.procedure.rule(result.key).position_of(tally, figures)


def winners(access: Access, figures: Figures) -> str:
    """Each by its title and its author, as far as the viewer may know them."""
    won = [placing for placing in figures.placings if placing.wins][:MOST_WINNERS_NAMED]
    return listing(filter(None, (_described(access, placing) for placing in won)))


def _own_placings(access: Access, figures: Figures) -> str:
    placings = figures.placings if access.person else []
    ranked = sum(placing.rank is not None for placing in placings)

    def said(placing: Placing) -> str:
        shared = sum(other.rank == placing.rank for other in placings) > 1
        came = f"came {'joint ' * shared}{ordinal(placing.rank)} of {ranked}"
        who = f"Yours, {placing.name}," if placing.name else "You"
        return f"{who} {came}." if placing.rank else f"{who} went unranked."

    behind = _answers_behind(access, placings)
    return " ".join(
        said(p) for p in placings if p in behind and access.member.is_viewer(behind[p].author_id)
    )


def _described(access: Access, placing: Placing) -> str:
    if (answer := _answers_behind(access, [placing]).get(placing)) is None:
        return ""
    title = _title(access, placing, answer)
    is_known = access.visibility.sees_content(answer) and access.identities.sees_author(answer)
    author = str(answer.author) if is_known else ""
    by = f"by {author}" if author and (title or placing.name) else author
    said = ", ".join(filter(None, [f"“{shorten(title, 140)}”" * bool(title), by]))
    return f"{placing.name} is {said}" if said and placing.name else said


def _title(access: Access, placing: Placing, answer: Contribution) -> str:
    """An entry has one, and otherwise the first words of what was written stand for it."""
    if placing.item:
        entries = (one for one in access.state.exhibits if one.number == placing.item)
        return next((one.text for one in entries if access.visibility.sees_item(one)), "")
    if not (access.visibility.sees_content(answer) and access.visibility.sees_words(answer)):
        return ""
    values = access.visibility.values_of(*history_of(access).with_text([answer]))
    fields = access.visibility.fields_of(answer)
    written = next((values[f.key] for f in fields if f.type == "prose" and values.get(f.key)), "")
    return plain_words(written)


def _answers_behind(access: Access, placings: list[Placing]) -> dict[Placing, Contribution]:
    """An entry's is the one that offered it, and a voice's is its first under any pseudonym."""
    if not placings:
        return {}
    history = history_of(access)
    answers = [one for stage in history.stages for one in history.outlines_in[stage.pk]]
    answers.sort(key=lambda one: not access.procedure.phase(one.stage.phase).is_anonymous)
    by_id, by_voice = {one.pk: one for one in answers}, {one.voice: one for one in answers[::-1]}
    offered = {one.number: by_id.get(one.contribution_id or 0) for one in history.exhibits}
    found = {p: offered.get(p.item) if p.item else by_voice.get(p.voice) for p in placings}
    return {placing: answer for placing, answer in found.items() if answer}
