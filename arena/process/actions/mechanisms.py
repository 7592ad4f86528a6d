"""Makes mechanisms available to proposers."""

from typing import Any

from django.db import connection

from arena.base.refusals import Refusal
from arena.process.models import Mechanism
from arena.process.procedure import Procedure, built_in


def install(procedure: Procedure) -> Mechanism:
    """A version never changes, so installing it again does nothing."""
    mechanism, _ = Mechanism.objects.get_or_create(
        slug=procedure.slug, version=procedure.version, defaults={"rules": procedure.as_json()}
    )
    if mechanism.procedure.as_json() != procedure.as_json():
        message = f"Version {procedure.version} of {procedure.slug} exists. Raise the version."
        raise Refusal("version-exists", message)
    return mechanism


def install_built_in(**_: Any) -> None:
    """Runs after every migrate."""
    if Mechanism._meta.db_table not in connection.introspection.table_names():
        return
    installed = set(Mechanism.objects.values_list("slug", "version"))
    for procedure in built_in().values():
        if (procedure.slug, procedure.version) not in installed:
            install(procedure)
