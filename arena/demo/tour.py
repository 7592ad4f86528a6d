"""A short path through the demo: who to be at each stop, where to go, and what to try."""

from dataclasses import dataclass

from django.urls import reverse

from arena.engine import Arena


@dataclass(frozen=True)
class Stop:
    account: str
    says: str
    # What picks out an arena. Without it, the stop is the docket.
    arena: dict[str, str] | None = None

    @property
    def address(self) -> str:
        if self.arena is None:
            return reverse("admin:index")
        return Arena.objects.filter(**self.arena).earliest("pk").get_absolute_url()


STOPS = [
    Stop(
        "spectator",
        "This debate is over. Read its crux, then choose T1 to see the exchange that led to it.",
        {"request_key": "1_amyloid"},
    ),
    Stop(
        "expert",
        "This one is waiting for you, the Domain Expert. Write a line, cite pmid:30415629 in it, "
        "and submit. Then come back up here for the next stop.",
        {"request_key": "2_vitamin_d"},
    ),
    Stop(
        "senator_1",
        "Now you are a senator. The others have voted, in secret so far. Yours closes the ballot.",
        {"mechanism__slug": "senate_vote", "question__contains": "2,000 tokens"},
    ),
    Stop(
        "clerk",
        "Now you are the clerk. The docket lists whatever is stuck, with the way to move it on.",
    ),
]
