"""Makes a new database's tables straight from the models.

Replaying the migrations gives the same tables, but Django then takes time in proportion to the
square of the number of models, which is most of a first start.
"""

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def create_if_empty() -> None:
    if connection.introspection.table_names():
        return
    recorder = MigrationRecorder(connection)
    with connection.schema_editor() as editor:  # In one transaction.
        for model in (one for one in apps.get_models() if not one._meta.proxy):
            editor.create_model(model)
        editor.create_model(recorder.Migration)
        call_command("createcachetable", verbosity=0)
        for app, name in MigrationLoader(None).graph.nodes:
            recorder.record_applied(app, name)
