"""Debates that end in a given finding."""

from arena.evidence import library
from arena.evidence.models import Name
from arena.evidence.works import work
from arena.knowledge.queries import hypotheses
from arena.people.actions import issue_token
from arena.process.actions import comments
from arena.process.queries.answers import field_context
from tests.cast import Debate, cite
from tests.replaying import step


@step
def debated(people, theorist=None, skeptic=None, terms=None, **synthesis):
    """The Synthesizer confirms every claim that was marked."""
    debate = Debate(people, **terms or {}).play_to("theorist")
    debate.argue("theorist", **theorist or {})
    debate.argue("skeptic", **skeptic or {})
    debate.play_to("synthesizer")
    access = debate.access(people.synthesizer)
    offered = field_context(access, access.state.phase).claims
    confirmed = {claim.id: "confirmed" for claim in offered if claim.marked}
    debate.argue("synthesizer", **{"causal_claims": confirmed, **synthesis})
    return debate.play_to(None)


@step
def found_sound(*refs):
    """As PubMed would say of each."""
    library.want(refs)
    for name in Name.objects.filter(ref__in=refs):
        library.learn(name, work(refs=[name.ref]), "PubMed")


def standing(viewer, debate):
    return hypotheses.standing(viewer, debate.arena.inquiry.hypothesis_id)


def check(debate, person, verdict, ref=None, role="theorist", text="As I found it."):
    turn = debate.arena.contributions.filter(stage__phase=role).last()
    about = {"contribution": turn.key, "source": ref or cite()["ref"]}
    return debate.do(comments.check_citation, person, verdict=verdict, text=text, **about)


def bearer(person):
    token = issue_token(actor=person, account=person, label="Test", scopes=["read", "participate"])
    return {"Authorization": f"Bearer {token}"}
