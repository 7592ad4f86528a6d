"""Meetings that are held in a room. Polls are answered, and questions voted for, as anywhere."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.engine import Access, speakers
from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer
from arena.rooms import access as policy
from arena.rooms.actions import chairing, joining, noting, questions, starting
from arena.rooms.queries import now, results
from arena.rooms.queries.lines import every_line, later_citations

operation = Operations()


class MeetingIn(In):
    claim: str = ""
    paper: str = Field(default="", description="A DOI or PMID. With no claim, its title gives one.")
    minutes: int = starting.USUAL_MINUTES
    speakers: dict[str, list[str]] = Field(
        default={}, description="Names, by the key of each role."
    )
    audience: str = Field(default="invited", description="`invited`, `lab`, `members` or `public`.")
    lab: int | None = None
    mechanism: str = starting.USUAL_MECHANISM


class RoomCodeIn(In):
    code: str


class PressIn(In):
    button: str = Field(description=", ".join(f"`{name}`" for name in chairing.BUTTONS))
    stage: int = Field(default=0, description="The open stage’s number, or 0 before the start.")
    target: str = Field(default="", description="A question’s label or key, or a seat’s id.")


class RoomQuestionIn(In):
    text: str


class NotedLineIn(In):
    text: str
    speaker: str = Field(default="", description="Their letter. By default, your own.")
    to: str = Field(default="", description="For a reply: the `id` of a line.")
    move: str = Field(
        default="", description="`rebut`, which is the default, `undercut` or `concede`."
    )


class LineAnswerIn(In):
    line: str
    confirms: bool = Field(description="If not, the line is dropped.")
    text: str | None = Field(default=None, description="Other words for it.")


class LaterCitationIn(In):
    point: str
    sources: str


class HeardLineOut(Schema):
    id: str = Field(description="Its label, or a key until it is confirmed.")
    to: str
    speaker: str
    verb: str
    words: str
    is_confirmed: bool
    added_later: list[str]


class RoomQuestionOut(Schema):
    label: str
    words: str
    votes: int


class RoomOut(Schema):
    id: int
    claim: str
    status: str
    stage: int
    phase: str
    seconds: dict[str, int] = Field(description="The timetable, by phase.")
    speakers: dict[str, str] = Field(description="Names, by letter.")
    present: int
    guests: int = Field(description="Those of them who have no account.")
    lines: list[HeardLineOut]
    questions: list[RoomQuestionOut]
    code: str | None = Field(description="For the chair, speakers and scribe.")
    held_questions: dict[str, str] = Field(description="For the chair: their words, by key.")


class ListedMeetingOut(Schema):
    id: int
    question: str
    status: str
    decision: str | None


def _room(request: HttpRequest, arena: int) -> Access:
    return policy.open_room(viewer(request), arena)


def _out(request: HttpRequest, arena: int) -> RoomOut:
    access = _room(request, arena)
    room, turnout, cited = now.room_of(access), now.turnout(access), later_citations(access)
    held = room.held_questions.values_list("key", "text") if access.member.clerks else []
    return RoomOut(
        id=arena,
        claim=access.arena.question,
        status=access.arena.status,
        stage=access.state.stage.number if access.state.stage else 0,
        phase=access.state.phase.key if access.state.phase else "",
        seconds={one.key: int(one.length.total_seconds()) for one in access.procedure.phases},
        speakers={
            letter: str(one.seat.holder or "") for letter, one in speakers(access.state).items()
        },
        present=turnout.present,
        guests=turnout.guests,
        lines=[
            HeardLineOut(**vars(line), added_later=[card.text for card in cited.get(line.id, [])])
            for line in every_line(access).values()
        ],
        questions=[RoomQuestionOut(**vars(one)) for one in now.questions_in(access, room)],
        code=room.code if policy.is_at_the_front(access) else None,
        held_questions=dict(held),
    )


def _acting(request: HttpRequest, arena: int) -> dict[str, Any]:
    return {"actor": actor(request), "arena": _room(request, arena).arena}


@operation("GET /rooms", "rooms.list", Scope.READ, Page[ListedMeetingOut])
def listed(request: HttpRequest, paging: Query[Paging], lab: int | None = None) -> dict[str, Any]:
    """The meetings that you may see, or those of one lab. The latest is first."""
    return paging.of(results.with_decisions(viewer(request), lab))


@operation("POST /rooms", "rooms.start", Scope.MANAGE, RoomOut)
def start(request: HttpRequest, given: MeetingIn) -> RoomOut:
    """Lay a meeting out, with you as its chair. It starts when you press `next`."""
    plan = starting.MeetingPlan(**given.dict())
    return _out(request, starting.start(actor=actor(request), plan=plan).pk)


@operation("POST /rooms/join", "rooms.join", Scope.PARTICIPATE, RoomOut)
def join(request: HttpRequest, given: RoomCodeIn) -> RoomOut:
    """Join the audience, by the code on the big screen."""
    return _out(request, joining.join_as_member(actor=actor(request), code=given.code).pk)


@operation("GET /rooms/{arena}", "rooms.get", Scope.READ, RoomOut)
def get(request: HttpRequest, arena: int) -> RoomOut:
    """How things stand. Its results are those of the arena with this id."""
    return _out(request, arena)


@operation("POST /rooms/{arena}/remote", "rooms.press", Scope.MANAGE, RoomOut)
def press(request: HttpRequest, arena: int, given: PressIn) -> RoomOut:
    """Press a button of the chair’s remote."""
    chairing.press(**_acting(request, arena), **given.dict())
    return _out(request, arena)


@operation("POST /rooms/{arena}/questions", "rooms.ask", Scope.PARTICIPATE, RoomOut)
def ask(request: HttpRequest, arena: int, given: RoomQuestionIn) -> RoomOut:
    """Ask a question. If the chair screens them, it is listed once it has been let through."""
    questions.ask(**_acting(request, arena), words=given.text)
    return _out(request, arena)


@operation("POST /rooms/{arena}/lines", "rooms.note", Scope.PARTICIPATE, RoomOut)
def note(request: HttpRequest, arena: int, given: NotedLineIn) -> RoomOut:
    """Note a point or a reply: your own, or as the scribe or the chair, a speaker’s."""
    noting.note(**_acting(request, arena), words=given.text, **given.dict(exclude={"text"}))
    return _out(request, arena)


@operation("POST /rooms/{arena}/lines/answer", "rooms.answer_line", Scope.PARTICIPATE, RoomOut)
def answer_line(request: HttpRequest, arena: int, given: LineAnswerIn) -> RoomOut:
    """Confirm or drop a line that was noted in your name."""
    if given.confirms:
        noting.confirm(**_acting(request, arena), line=given.line, words=given.text)
    else:
        noting.drop(**_acting(request, arena), line=given.line)
    return _out(request, arena)


@operation("POST /rooms/{arena}/citations", "rooms.cite", Scope.PARTICIPATE, RoomOut)
def cite(request: HttpRequest, arena: int, given: LaterCitationIn) -> RoomOut:
    """Add sources to a point that was made aloud. They are marked as added later."""
    noting.cite(**_acting(request, arena), point=given.point, sources=given.sources)
    return _out(request, arena)
