from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0002_footing_and_wording")]

    # The table keeps its name.
    operations = [
        migrations.AlterModelTable("link", "knowledge_link"),
        migrations.RenameModel("Link", "ArtifactLink"),
    ]
