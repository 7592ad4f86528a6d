"""Where an argument has got to: the crux, what is accepted, and what is not."""

from dataclasses import dataclass
from fractions import Fraction

from arena.arguments.fields.choices import OfferedStatement, OnOffer
from arena.arguments.fields.ratings import CruxRatings
from arena.arguments.queries.offering import cruxes_called, observations, offered, readable_claims
from arena.arguments.queries.reading import argument_of
from arena.arguments.queries.statements import POINT, SENTENCE, ArgumentStatement, ArgumentView
from arena.arguments.rules.ranking import CruxFigures, CruxRanking, RankedCrux, RaterFigures
from arena.arguments.rules.shortlist import Shortlist, ShortlistFigures
from arena.base.text import listing
from arena.engine import Access, Figures, Phase, Rule, answers, speakers
from arena.methods.arguments import OBJECTIONS, Move, PointStatus

NONE_NOMINATED = "Nobody named anything that would change their mind, so no crux was found."


@dataclass(frozen=True)
class WordedCrux:
    said: OfferedStatement
    figures: RankedCrux
    # The point that falls if it fails.
    about: str

    @property
    def label(self) -> str:
        return self.said.label

    def would(self, holds: bool, *, only_furthest: bool = False) -> str:
        """Such as "the Skeptic would go from 20% to 65%"."""

        def then(rater: RaterFigures) -> str:
            return rater.if_true if holds else rater.if_false

        def goes(rater: RaterFigures) -> str:
            if then(rater) == rater.belief:
                return f"{called(rater)} would stay at {rater.belief}%"
            return f"{called(rater)} would go from {rater.belief}% to {then(rater)}%"

        sides = [rater for rater in self.figures.raters if rater.is_side]
        sides.sort(key=lambda rater: -abs(Fraction(then(rater)) - Fraction(rater.belief)))
        return listing(map(goes, sides[:1] if only_furthest else sides))

    @property
    def in_words(self) -> str:
        if not self.would(True):
            return ""
        holds, fails = (self.would(way, only_furthest=True) for way in (True, False))
        return f"If this were shown, {holds}. If it were refuted, {fails}."


@dataclass(frozen=True)
class CruxReport:
    summary: str
    best: WordedCrux | None = None
    ranked: tuple[WordedCrux, ...] = ()
    cut: tuple[OfferedStatement, ...] = ()
    about_the_audience: str = ""
    state: str = "too_few"
    # What the claim was, if not the question, and when they were rated, if not last.
    notes: str = ""

    @property
    def others(self) -> list[WordedCrux]:
        return [crux for crux in self.ranked if crux is not self.best]


@dataclass(frozen=True)
class AgreementLine:
    said: OfferedStatement
    note: str = ""


@dataclass(frozen=True)
class Agreement:
    accepted: tuple[AgreementLine, ...]
    # Conceded by someone, or given up, but not by both sides.
    given_way: tuple[AgreementLine, ...]
    disputed: tuple[AgreementLine, ...]
    unanswered: tuple[AgreementLine, ...]


def called(rater: RaterFigures) -> str:
    """One of several seats has a letter, which is name enough."""
    return rater.name if len(rater.name.rpartition(" ")[2]) == 1 else f"the {rater.name}"


def latest_figures(access: Access, kind: type[Rule]) -> Figures | None:
    keys = (key for key, rule in access.procedure.results.items() if isinstance(rule, kind))
    result = next(filter(None, map(access.state.latest, keys)), None)
    return answers.visible_figures(access, result) if result else None


def crux_report(access: Access) -> CruxReport | None:
    """None until the ratings have closed."""
    figures = latest_figures(access, CruxRanking)
    if not isinstance(figures, CruxFigures) or not access.visibility.sees_outcome:
        return None
    shortlist = latest_figures(access, Shortlist)
    listed = shortlist if isinstance(shortlist, ShortlistFigures) else None
    if not (figures.cruxes or (listed and listed.kept)):
        return CruxReport(NONE_NOMINATED, state="none_nominated")
    observed, rated = observations(access), {crux.crux: crux for crux in figures.cruxes}
    ranked = {
        one.label: WordedCrux(one, rated[one.label], observed.get(one.label, ("", one.label))[1])
        for one in cruxes_called(access, rated, figures.round)
    }
    unrated = [n for n in (*listed.kept, *listed.cut) if n not in rated] if listed else []
    return CruxReport(
        summary=figures.summary,
        best=ranked[figures.best.crux] if figures.best else None,
        ranked=tuple(ranked.values()),
        cut=tuple(cruxes_called(access, unrated, access.state.round)),
        about_the_audience=figures.about_the_audience,
        state=figures.state,
        notes=_notes(access, figures),
    )


def _notes(access: Access, figures: CruxFigures) -> str:
    fields = (field for field in access.procedure.places.values() if isinstance(field, CruxRatings))
    notes = [f"The claim: {field.claim}." for field in fields if field.claim]
    rated = [
        s.round for s in access.state.stages if access.procedure.phase(s.phase).asks and s.closed_at
    ]
    if figures.round < max(rated, default=0):
        notes.append(
            f"As rated in {access.procedure.words.round} {figures.round}, the last with two sides."
        )
    return " ".join(notes)


def agreement(access: Access) -> Agreement:
    argument, known = argument_of(access), speakers(access.state)
    parties = {letter for letter, speaker in known.items() if speaker.role.is_party}
    sides = parties or {letter for letter, speaker in known.items() if speaker.seat.has_spoken}
    accepted, given_way, disputed, unanswered = (list[AgreementLine]() for _ in range(4))

    def line(statement: ArgumentStatement, note: str = "") -> AgreementLine:
        return AgreementLine(offered(access, statement), note)

    for point in (one for one in argument.roots if not one.is_sealed):
        for _, one in argument.walk(point):
            if one.is_gone:
                continue
            conceded = argument.threads.conceded_by(one.label)
            who = listing(f"the {known[letter].name}" for letter in conceded)
            if one.status == PointStatus.CONCEDED:
                group = accepted if sides <= {one.speaker, *conceded} else given_way
                heard = {reply.speaker for reply in argument.under(one.label)} - {one.speaker}
                # An ally's agreement does not hide that the other side said nothing.
                if group is given_way and one.speaker in sides and not heard & sides:
                    group = unanswered
                group.append(line(one, f"conceded by {who}"))
            elif one.status == PointStatus.WITHDRAWN and one is point:
                given_way.append(line(one, "withdrawn"))
            elif one.status == PointStatus.CONTESTED and one is point:
                against = (known[o.speaker].name for o in argument.threads.objections(one.label))
                by = listing(f"the {name}" for name in dict.fromkeys(against))
                disputed.append(line(one, f"contested by {by}"))
            elif one.status == PointStatus.UNANSWERED and _wanted_an_answer(argument, one):
                unanswered.append(line(one, "" if not one.to else f"in reply to {one.to}"))
    unanswered.sort(key=lambda one: "." in one.said.label)
    return Agreement(*map(tuple, (accepted, given_way, disputed, unanswered)))


def to_link(access: Access, phase: Phase) -> OnOffer:
    """What a judge may link scores to."""
    return OnOffer(
        statements=tuple(offered(access, one) for one in readable_claims(access)),
        ignored=tuple(line.said.label for line in agreement(access).unanswered),
    )


def _wanted_an_answer(argument: ArgumentView, statement: ArgumentStatement) -> bool:
    if statement.move == Move.QUESTION:
        return any(reply.put_to for reply in argument.under(statement.label))
    if statement.to and argument.statements[statement.to].status == PointStatus.WITHDRAWN:
        return False
    return statement.move in (POINT, SENTENCE, *OBJECTIONS, Move.ASK)
