"""The one operation of a squashed migration."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module

from django.apps import apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState


class CreateTables(Operation):
    """Creates an app's tables as these migrations of its own, from its first, would leave them.

    `squashmigrations` writes an operation for each model, and after each one Django builds every
    related model again. Nearly all of ours are related, so a first start took several times as
    long. Changes to rows are left out, since there are none yet.
    """

    reversible = False

    def __init__(self, replaced: Sequence[tuple[str, str]]) -> None:
        self.replaced = replaced

    def describe(self) -> str:
        return "Create the app's tables"

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        with suppress(AttributeError):
            del state.apps  # A cached property. Without it, models are built only when next needed.
        for operation in self._operations():
            operation.state_forwards(app_label, state)

    def database_forwards(
        self,
        app_label: str,
        schema_editor: BaseDatabaseSchemaEditor,
        from_state: ProjectState,
        to_state: ProjectState,
    ) -> None:
        for model in to_state.apps.get_app_config(app_label).get_models():
            schema_editor.create_model(model)

    def _operations(self) -> Iterator[Operation]:
        for label, name in self.replaced:
            package = apps.get_app_config(label).name
            yield from import_module(f"{package}.migrations.{name}").Migration.operations
