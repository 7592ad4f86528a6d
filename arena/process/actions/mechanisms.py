"""Mechanisms and policies. A change makes a new version, and running arenas keep theirs."""

from collections.abc import Mapping
from typing import Any

from django.db import connection, transaction
from pydantic import ValidationError

from arena.base import text
from arena.base.refusals import NotFound, Refusal
from arena.people.access import administrator
from arena.people.actions import install_usual_groups
from arena.people.models import User
from arena.process.models import Mechanism, Policy
from arena.process.procedure import parse
from arena.process.procedure.files import MOST_BYTES, built_in_sources
from arena.process.procedure.policies import POLICIES
from arena.process.queries.catalogue import policies


def publish(*, actor: User, source: str) -> Mechanism:
    if len(source.encode(errors="replace")) > MOST_BYTES:
        raise Refusal("too-big", f"A mechanism file is at most {MOST_BYTES:,} bytes.")
    return install(text.plain(source), by=administrator(actor))


@transaction.atomic
def install(source: str, *, by: User | None = None, shipped: bool = False) -> Mechanism:
    """The file gets the next version, unless it says the same as the latest."""
    procedure = parse(source)
    earlier = Mechanism.objects.filter(slug=procedure.slug).order_by("version").last()
    if earlier and not shipped:
        renumbered = procedure.model_copy(update={"version": earlier.version})
        if renumbered.as_json() == earlier.procedure.as_json():
            return earlier
    version = max(procedure.version, earlier.version + 1 if earlier else 1)
    return Mechanism.objects.create(
        slug=procedure.slug,
        version=version,
        rules=procedure.model_copy(update={"version": version}).as_json(),
        source=source,
        shipped_as=procedure.version if shipped else None,
        installed_by=by,
    )


def install_built_in(**_: Any) -> None:
    """Runs after every migrate."""
    if Mechanism._meta.db_table not in connection.introspection.table_names():
        return
    installed = set(Mechanism.objects.values_list("slug", "shipped_as"))
    for source in built_in_sources():
        procedure = parse(source)
        if (procedure.slug, procedure.version) not in installed:
            install(source, shipped=True)
    install_usual_groups()


@transaction.atomic
def set_policy(*, actor: User, name: str, values: Mapping[str, Any]) -> None:
    administrator(actor)
    if name not in POLICIES:
        raise NotFound
    current = policies()[name]
    try:
        setting = POLICIES[name].model_validate({**current.setting.model_dump(), **values})
    except ValidationError as error:
        fields = {str(detail["loc"][0]): f"{detail['msg']}." for detail in error.errors()}
        raise Refusal("invalid", " ".join(fields.values()), fields) from None
    if setting != current.setting:
        stored = setting.model_dump(mode="json")
        Policy.objects.create(name=name, version=current.version + 1, values=stored, set_by=actor)
