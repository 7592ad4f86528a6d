"""Puts a source, or a passage of it, into someone's draft."""

from arena.base.refusals import Refusal
from arena.base.text import checked, one_line
from arena.engine import Arena, Phase, answering, let_in, spec
from arena.evidence import library, texts
from arena.evidence.citations import refs_in
from arena.evidence.identifiers import Identifier
from arena.evidence.quoting import as_prose
from arena.literature.access import phase_to_cite_in
from arena.people.models import User


def cite(*, actor: User, arena: Arena, ref: str, quote: str = "", locator: str = "") -> Phase:
    """A source has one quotation of its own, so any other goes at the end of the text."""
    access = let_in(actor, arena)
    access.require(access.permissions.why_not_act())
    if (phase := phase_to_cite_in(access)) is None or (citing := phase.citations_field) is None:
        raise Refusal("no-turn", "None of your turns here takes citations.")
    limits = spec.MOST_IN_A_CITATION
    quote = checked(one_line(quote), field="quote", most=limits["quote"])
    locator = checked(one_line(locator), field="locator", most=limits["locator"])
    draft = arena.drafts.filter(author=actor, phase=phase.key).first()
    form: dict[str, str] = dict(draft.form) if draft else {}
    row, label = spec.row_name(citing.key, ref), Identifier.from_ref(ref).label
    if citing.frozen_only:
        form[f"{row}-picked"] = "on"
    elif ref not in refs_in(listed := form.get(citing.key, "")):
        form[citing.key] = f"{listed.rstrip()}\n{ref}".lstrip()
    writing = next((one.key for one in phase.fields if one.stands_alone and not one.only), "")
    if quote and form.get(f"{row}-quote", "").strip() not in ("", quote) and writing:
        said = as_prose(quote, label, locator)
        form[writing] = f"{form.get(writing, '').rstrip()}\n\n{said}".lstrip()
    elif quote:
        form |= {f"{row}-quote": quote, f"{row}-locator": locator}
    answering.save_draft(actor=actor, arena=arena, phase=phase.key, form=form)
    library.ask([ref], person=actor)
    texts.want([ref], actor)
    return phase
