"""What has happened since an outcome, which a reader must know before they cite it."""

from collections.abc import Iterator

from arena.base.markdown_plain import plain_words
from arena.base.text import sentence, shorten
from arena.engine import Access, Comment, Hold, Outcome
from arena.evidence.works import SourceStanding
from arena.reading.cards import comment_card
from arena.reading.history import history_of
from arena.reports.document import Line, TextRun, day, line, linked, strong
from arena.reports.queries.references import ReferenceList

MOST_CORRECTION = 500
HELD = {
    Hold.Kind.APPEAL: ("Under appeal.", "An appeal against this outcome is being heard."),
    Hold.Kind.DISPUTE: ("Disputed.", "A dispute about this outcome has yet to be settled."),
    Hold.Kind.RECUSAL: ("To be judged again.", "Someone who judged it has since been recused."),
}


def of_the_outcome(access: Access, outcome: Outcome, later: str) -> Iterator[Line]:
    """`later` is the address of the latest version, if this is not it."""
    if later:
        yield line(strong("Superseded. "), "A later version replaces this one: ", linked(later))
        return
    if outcome.state == Outcome.State.VOID:
        yield line(strong("Void. "), "This outcome no longer stands.")
    elif outcome.state == Outcome.State.SUPERSEDED:
        yield line(strong("Sent back. "), "It is being judged again.")
    if outcome.on_appeal:
        yield line(strong("Appeal. "), sentence(outcome.on_appeal))
    held = {hold.kind for hold in access.state.holds if not hold.released_at}
    yield from (line(strong(HELD[kind][0]), " ", HELD[kind][1]) for kind in HELD if kind in held)
    if outcome.state == Outcome.State.PROVISIONAL:
        yield line(strong("Provisional. "), f"It is not final before {day(outcome.final_at)}.")


def of_corrections(access: Access, outcome: Outcome) -> Iterator[Line]:
    """An anonymous one has no date, so it is shown whenever it was made."""
    every = (one for group in history_of(access).comments_on.values() for one in group)
    for comment in (one for one in every if one.kind == Comment.Kind.CORRECTION):
        if not access.visibility.sees_comment(comment):
            continue
        card = comment_card(access, comment)
        if card.text and (card.at is None or card.at >= outcome.at):
            by = ", ".join(filter(None, [card.author, day(card.at) if card.at else ""]))
            words = shorten(plain_words(card.text), MOST_CORRECTION)
            yield line(strong("Correction. "), f"{by}: “{words}”")


def of_sources(references: ReferenceList) -> Iterator[Line]:
    said = {
        SourceStanding.RETRACTED: ("Source retracted. ", "has been retracted"),
        SourceStanding.PARTLY_RETRACTED: ("Source retracted. ", "has been partly retracted"),
        SourceStanding.CONCERN: ("Source in doubt. ", "is under an expression of concern"),
    }
    for number, cited in enumerate(references.citations, 1):
        if news := said.get(SourceStanding(cited.work.standing)):
            name = cited.short_name or cited.name
            mark = TextRun(f"[{number}]", cites=number)
            yield line(strong(news[0]), f"{name} ", mark, f", which was cited here, {news[1]}.")
