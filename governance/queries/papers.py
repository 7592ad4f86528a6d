"""The papers of a vote: its minutes, its roll call and its minority report."""

from arena.base import tables
from arena.base.markdown_export import escaped
from arena.base.refusals import NotFound
from arena.base.times import in_words
from arena.engine import Access, spec
from arena.reading import overview
from arena.reading.cards import ContributionCard, ResultCard
from arena.reading.reports import as_markdown
from arena.reading.transcript import outcome_cards, transcript
from governance.models import Proposal

MINORITY_PHASE = "minority_report"


def minutes(access: Access, proposal: Proposal) -> str:
    seats = (f"- {escaped(line.role)}: {escaped(line.name)}" for line in overview.seats(access))
    facts = {
        "Proposed": f"{in_words(proposal.proposed_at)}, by {proposal.proposer or 'Crux'}",
        "Sponsor": str(proposal.sponsor or "none"),
        "State": f"{proposal.get_state_display()}. {proposal.note}",
        "Took effect": in_words(proposal.took_effect_at) if proposal.took_effect_at else "no",
    }
    about = (f"- **{label}:** {escaped(words)}" for label, words in facts.items())
    head = [f"# Minutes of proposal {proposal.pk}", "\n".join(about), "## Seats", "\n".join(seats)]
    return "\n\n".join([*head, f"#{as_markdown(access)}"])


def roll_call(access: Access) -> str:
    """Of a secret ballot, there is none."""
    panel, figures = _counted(access)
    rows = [
        [
            panel.names.get(c.voice, ""),
            c.vote.lower() if c.vote in ("Yes", "No", "Abstain") else c.vote,
            c.reasons,
        ]
        for c in figures.roll_call
    ]
    voted = {row[0] for row in rows}
    phase = access.procedure.phase(access.procedure.outcome_rules[0].roll_in or "")
    if phase.is_secret:
        raise NotFound
    absent = (str(seat.holder) for seat in access.state.roll(phase))
    rows += [[name, "", "Did not vote."] for name in absent if name not in voted]
    return tables.write(["voter", "choice", "reason"], sorted(rows))


def minority_report(access: Access) -> str:
    panel, figures = _counted(access)
    said = [(panel.names.get(voice, ""), words) for voice, words in figures.dissents]
    label = next((p.label for p in access.procedure.phases if p.key == MINORITY_PHASE), None)
    reports = (
        entry
        for entry in transcript(access)
        if isinstance(entry, ContributionCard) and entry.title == label
    )
    said += [(report.author, part.text) for report in reports for part in report.parts]
    blocks = [f"## {escaped(name)}\n\n{escaped(words)}" for name, words in said]
    head = [
        f"# Minority report: {escaped(access.arena.question)}",
        escaped(" ".join(figures.working)),
    ]
    return "\n\n".join([*head, *(blocks or ["No dissent was recorded."])]) + "\n"


def _counted(access: Access) -> tuple[ResultCard, spec.BallotFigures]:
    for panel in outcome_cards(access):
        if isinstance(panel.figures, spec.BallotFigures):
            return panel, panel.figures
    raise NotFound
