"""An arena as text, Markdown and a table of scores, each as far as its viewer may read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from arena.base import tables
from arena.base.hooks import Hook
from arena.base.markdown_export import escaped, standard
from arena.base.refusals import NotFound
from arena.evidence.citations import Citation
from arena.process.access import Access
from arena.process.models import Contribution, Result, Stage
from arena.process.queries.answers import (
    admitted_exhibits,
    citations_by_turn,
    tally_for,
    visible_figures,
)
from arena.process.queries.rule_inputs import rule_inputs_for
from arena.reading import overview
from arena.reading.cards import Card, CommentCard, ContributionCard, NoteCard, ResultCard, author_of
from arena.reading.history import history_of
from arena.reading.outcome_status import outcome_status
from arena.reading.transcript import outcome_cards, readable, transcript
from arena.spec.comparing import described
from arena.spec.fields import Values, answers
from arena.spec.fields.base import UNABLE, FieldContext
from arena.spec.fields.rubric import Scores
from arena.spec.rules import RuleInputs, Tally

SCORE_COLUMNS = ["phase", "round", "item", "judge", "dimension", "score", "scale", "weight", "note"]


# Upper packages add blocks of Markdown, which stand before the rules.
REPORT_SECTIONS = Hook[Callable[[Access], Iterable[str]]]()


def searchable_text(access: Access) -> str:
    entries = transcript(access, whole=True) if _may_read_words(access) else []
    cards = [entry for entry in entries if isinstance(entry, ContributionCard)]
    said = [part.text for card in cards for part in card.parts]
    said += [entry.text for entry in entries if isinstance(entry, CommentCard) and entry.to]
    said += [comment.text for card in cards for comment in (*card.corrections, *card.replies)]
    return "\n".join([access.terms.question, access.terms.background, *access.terms.items, *said])


def _may_read_words(access: Access) -> bool:
    """A panel that works in private has thousands of answers, and a spectator can read none."""
    if access.person or any(map(access.visibility.is_privy_to, access.procedure.phases)):
        return True
    replies = access.arena.comments.filter(thread__has_key="to")
    return bool(access.state.exhibits) or replies.exists()


def searchable_words(access: Access, answer: Contribution) -> list[str]:
    """What one readable answer adds to that text, found without reading the others."""
    fields = access.procedure.phase(answer.stage.phase).fields
    context = FieldContext(
        rubric=access.procedure.rubric,
        exhibits=admitted_exhibits(access.state),
        citations=tuple(cited for _, cited in citations_by_turn(access.arena, [answer])),
        library=access.state.source_cache,
    )
    return [
        part.text for part in answers.show(fields, access.visibility.values_of(answer), context)
    ]


def as_markdown(access: Access) -> str:
    """People's words are quoted and escaped, so that none can pass for the report's own."""
    arena, after = access.arena, outcome_status(access)
    blocks = [
        f"# {escaped(arena.question)}",
        escaped(f"{arena.procedure.label}. {arena.notice}"),
    ]
    blocks += [f"**{escaped(after.decision)}** ({after.state})"] if after and after.decision else []
    blocks += [block for section in REPORT_SECTIONS for block in section(access)]
    blocks += [f"## Rules, version {arena.version}"]
    rules = [(label, text) for label, text in described(access.terms).items() if text]
    blocks.append("\n".join(f"- **{escaped(label)}:** {escaped(text)}" for label, text in rules))
    blocks.append("## Transcript")
    entries = (entry for entry in transcript(access, whole=True) if entry.id != "decided")
    blocks += [block for entry in entries for block in _blocks(entry)]
    if after:
        blocks.append(f"## Outcome ({after.state}): {escaped(after.decision)}")
        blocks += [block for panel in outcome_cards(access) for block in _blocks(panel)]
        blocks += [f"Held: {escaped(hold.reason)}" for hold in after.holds if not hold.released]
        live = (action for action in after.actions if not action.lapsed)
        blocks += [escaped(f"Action: {a.title} ({a.owner}, by {a.due_on})") for a in live]
    if cited := [source.citation for source in overview.evidence(access)]:
        blocks += ["## References", "\n".join(_reference(n, c) for n, c in enumerate(cited, 1))]
    return "\n\n".join(block.strip() for block in blocks) + "\n"


def scores_table(access: Access) -> str:
    rows = (
        [stage.title(access.procedure), stage.round, _item(access, item, stage), author, *score]
        for stage in access.state.stages
        for c in readable(access, stage)
        if c.turn_id not in history_of(access).set_aside
        for author in [author_of(access, c)]
        for item, values in _by_item(access, c).items()
        for score in _scores(access, c, values)
    )
    return tables.write(SCORE_COLUMNS, rows)


def tabled_result(access: Access) -> Result | None:
    """The latest result whose rule gives a long table, if the viewer may have all of it."""
    results = (
        r for r in reversed(access.state.results) if access.procedure.rule(r.key).table_label
    )
    return next(
        (
            r
            for r in results
            if access.visibility.sees_outcome and access.visibility.sees_result(r.key)
        ),
        None,
    )


def table_label(access: Access) -> str:
    result = tabled_result(access)
    return access.procedure.rule(result.key).table_label if result else ""


def long_table(access: Access) -> str:
    if (result := tabled_result(access)) is None:
        raise NotFound
    rule_inputs = RuleInputs.model_validate(result.givens)
    tally = tally_for(access.arena, result.key, result.stage, result.signals, rule_inputs)
    if access.state.stand_ins:
        tally = _under_stand_ins(access, result, tally)
    if access.arena.has_tombstones:
        tally = replace(
            tally, current_items={n: access.state.current_items[n] for n in tally.current_items}
        )
    figures = visible_figures(access, result)
    header, *rows = access.procedure.rule(result.key).long_table(tally, figures)
    return tables.write(list(map(str, header)), rows)


def _under_stand_ins(access: Access, result: Result, tally: Tally) -> Tally:
    """Nobody can then count from the table who was lost, so it says how many."""
    given = access.state.answers_in({answer.phase for answer in tally.answers})
    shown = {(a.stage.round, a.voice): access.state.shown_voice(a) for a in given}
    groups = {
        round: {shown.get((round, voice), ""): group for voice, group in voices.items()}
        for round, voices in tally.rule_inputs.groups.items()
    }
    lost = rule_inputs_for(access.arena, result.key, result.stage).lost
    return replace(
        tally,
        answers=[
            replace(answer, voice=shown[answer.round, answer.voice]) for answer in tally.answers
        ],
        rule_inputs=tally.rule_inputs.model_copy(update={"groups": groups, "lost": lost}),
    )


def _by_item(access: Access, contribution: Contribution) -> dict[int | None, Values]:
    phase = access.procedure.phase(contribution.stage.phase)
    values = access.visibility.values_of(contribution)
    return answers.unpack(phase.fields, values) if phase.is_packed else {contribution.item: values}


def _item(access: Access, item: int | None, stage: Stage) -> str:
    return access.state.title_in(stage, item) or access.arena.question


def _scores(access: Access, contribution: Contribution, values: Values) -> Iterator[list[object]]:
    """What could not be rated has an empty score, and says so in its note."""
    for field in access.procedure.phase(contribution.stage.phase).fields:
        value = values.get(field.key)
        if value is None:
            continue
        if field.type == "rubric":
            for line in Scores.of(value, access.procedure.rubric).lines:
                note = line.evidence if line.score else UNABLE
                yield [
                    line.dimension.label,
                    line.score,
                    line.dimension.scale,
                    line.dimension.weight,
                    note,
                ]
        elif field.type in ("scale", "probability", "choice", "amount", "interval"):
            said = field.describe(value, FieldContext())
            score = None if value == UNABLE or field.type == "choice" else value
            yield [
                field.label,
                score["best"] if isinstance(score, dict) else score,
                None,
                None,
                said,
            ]
        elif field.type == "ballot":
            for voice, score in sorted(value["scores"].items()):
                yield [
                    f"No. {voice}",
                    score,
                    None,
                    None,
                    "own, so dropped" * (voice in value["own"]),
                ]


def _blocks(entry: Card) -> Iterator[str]:
    if isinstance(entry, NoteCard):
        yield f"*{escaped(entry.text)}*"
    elif isinstance(entry, ResultCard):
        yield f"### {escaped(entry.title)}"
        yield "\n".join(f"- {escaped(sentence)}" for sentence in entry.figures.working)
        for voice, words in entry.figures.dissents:
            yield _labelled(f"Dissent, {escaped(entry.names.get(voice, ''))}", words)
    elif isinstance(entry, ContributionCard):
        about = "".join(
            f", {detail}" for detail in (entry.item, entry.state, *entry.marks) if detail
        )
        yield f"### {escaped(f'{entry.title}: {entry.author}{about}')}"
        for part in entry.parts:
            label = escaped(part.label + (" (confidential)" if part.confidential else ""))
            yield _quoted(part.text) if part.stands_alone else _labelled(label, part.text)
        yield from (f"*{escaped(words)}*" for words in entry.tombstones)
        for correction in entry.corrections:
            yield _labelled(
                "Correction" + f" of {correction.to}" * bool(correction.to), correction.text
            )
        for reply in entry.replies:
            said = " ".join([reply.text, *reply.tombstones]).strip()
            yield _labelled(escaped(f"[{reply.label}] {reply.deed} {reply.to}"), said)
        for asked in entry.requests:
            if asked.answer:
                yield _labelled(f"{asked.handle} answered", asked.answer.text)
    elif entry.to:
        yield _labelled(escaped(f"[{entry.label}] {entry.deed} {entry.to}"), entry.text)
    else:
        yield _labelled(f"{entry.kind.capitalize()} by {escaped(entry.author)}", entry.text)


def _reference(number: int, citation: Citation) -> str:
    marks = (mark.words.capitalize() for mark in citation.marks)
    named = [citation.label, citation.name, citation.byline]
    parts = filter(None, dict.fromkeys([*named, citation.identifier.label, *marks]))
    words = ". ".join(part.rstrip(".") for part in parts)
    return f"{number}. {escaped(words)}. <{citation.identifier.url}>"


def _quoted(prose: str) -> str:
    return "\n".join(f"> {line}" for line in standard(prose).split("\n"))


def _labelled(label: str, prose: str) -> str:
    """What is more than a line keeps its layout."""
    if "\n" in (written := standard(prose)):
        return f"**{label}:**\n\n{_quoted(prose)}"
    return f"**{label}:** {written}"
