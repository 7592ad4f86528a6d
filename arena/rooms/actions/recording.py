"""What a room adds to its arena's record."""

from arena.engine import facts


class RoomChanged(facts.Fact, kind="room-changed", says="{actor} {deed}."):
    deed: str


class JoinedRoom(facts.Fact, kind="joined-room", says="{actor} joined the room."):
    seen = facts.Seen.BY_CLERKS


class QuestionHeld(facts.Fact, kind="question-held", says="{actor} sent a question to the chair."):
    seen = facts.Seen.BY_CLERKS


class LineNoted(facts.Fact, kind="line-noted", says="{actor} noted a line for the {role}."):
    role: str


class LineConfirmed(
    facts.Fact, kind="line-confirmed", says="{actor} confirmed {label}, which {person} had noted."
):
    label: str
    person: int


class LineDropped(
    facts.Fact, kind="line-dropped", says="{actor} dropped a line that was noted for the {role}."
):
    role: str


class PartClaimed(facts.Fact, kind="part-claimed", says="{actor} claimed the part of {person}."):
    person: int
    seen = facts.Seen.BY_ITS_ACTOR
