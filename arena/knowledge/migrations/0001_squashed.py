from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("knowledge", "0001_initial"),
        ("knowledge", "0002_footing_and_wording"),
        ("knowledge", "0003_artifact_link"),
        ("knowledge", "0004_texts_and_quotations"),
        ("knowledge", "0005_written_and_related"),
        ("knowledge", "0006_index_subjects"),
        ("knowledge", "0007_merged_names"),
        ("knowledge", "0008_adoption"),
        ("knowledge", "0009_agents_findings"),
    ]
    dependencies = [("people", "0004_labs"), ("process", "0010_agents")]
    operations = [CreateTables(replaces)]
