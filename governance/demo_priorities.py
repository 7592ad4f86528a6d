"""The demo's research priorities. They come last, since they need its experiments."""

from datetime import timedelta

from arena.base import clock
from arena.demo.accounts import user
from arena.demo.panels.decision import REPLICATION
from arena.experiments.models import Experiment
from governance.actions import proposals, voting
from governance.actions.proposals import Motion
from governance.demo import LABEL
from governance.models import Proposal


def after() -> None:
    """One that the Senate has adopted, and a change to it that needs a sponsor."""
    senators = [user(f"senator_{number}") for number in range(1, 6)]
    with clock.set_to(clock.now() - timedelta(days=3)):
        title = "Make replication of ego depletion a research priority"
        adopted = _propose(title, budget=800)
        proposals.sponsor(actor=senators[3], proposal=adopted, at_once=True)
        assert adopted.arena is not None
        for senator, choice in zip(senators, ("yes", "yes", "no", "yes", "yes"), strict=True):
            voting.cast(actor=senator, arena=adopted.arena, ballot={"choice": choice})
    _propose("Raise the budget for replicating ego depletion", budget=1500)


def _propose(title: str, budget: int) -> Proposal:
    planned = Experiment.objects.get(title=REPLICATION)
    effect = {"experiment": planned.pk, "budget": budget}
    motion = Motion(title=title, text=LABEL.strip(), kind="priority", effect=effect, public=True)
    return proposals.propose(actor=user("spectator"), motion=motion)
