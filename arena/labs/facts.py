"""The steps of a publication, as they stand in the arena's record."""

from arena.engine import facts


class PublicationAsked(
    facts.Fact, kind="publication-asked", says="{actor} asked to open this to {readers}."
):
    readers: str


class PublicationAnswered(
    facts.Fact, kind="publication-answered", says="{actor} {answer} to its publication."
):
    """Who was asked would show who took part unnamed."""

    answer: str
    seen = facts.Seen.BY_ITS_ACTOR


class PublicationDropped(
    facts.Reasoned, kind="publication-dropped", says="It was not published."
): ...


class LabPublished(
    facts.Fact,
    kind="published",
    says="With the consent of everyone who took part, the lab opened this to {readers}.",
):
    readers: str
