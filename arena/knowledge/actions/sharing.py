"""Choosing who sees a hypothesis, an artifact or an experiment, and withholding one."""

from arena.base.refusals import Invalid
from arena.base.text import listing, reason_given
from arena.engine import Access, subjects
from arena.evidence import library
from arena.evidence.citations import refs_in
from arena.evidence.models import Name
from arena.knowledge import access as policy
from arena.knowledge.models import Shared
from arena.people.models import User

MOST_LOOKED_UP = 100


def set_audience(actor: User, row: Shared, key: str) -> None:
    """The caller saves the row."""
    if row.pk and key == row.audience_key:
        return
    if key not in (offered := policy.audiences_for(actor)):
        raise Invalid("audience", f"Choose {listing(offered, 'or')}.")
    if row.lab and not policy.leads(actor, row.lab_id):
        raise Invalid("audience", f"Only a lead of {row.lab.name} can take it out of the lab.")
    row.audience = key.partition(":")[0]
    row.lab_id = next(iter(subjects.ids_of("lab", [key])), None)


def withhold(actor: User, row: Shared, reason: str) -> None:
    """Only its owner can see it afterwards, with the reason."""
    Access.require(policy.why_not_withhold(actor))
    row.withheld = reason_given(reason, missing="Give your reason. Its owner will read it.")
    row.save(update_fields=["withheld"])


def look_up_sources(text: str, owner: User) -> None:
    """Whatever it cites is watched for retractions."""
    library.want(refs := set(refs_in(text)[:MOST_LOOKED_UP]), watch=True)
    known = Name.objects.filter(ref__in=refs, source__in=policy.known_sources(owner))
    library.ask(refs - set(known.values_list("ref", flat=True)), person=owner)
