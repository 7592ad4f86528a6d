from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("skills", "0001_initial")]

    # The table keeps its name.
    operations = [
        migrations.AlterModelTable("regime", "skills_regime"),
        migrations.RenameModel("Regime", "CreditPolicy"),
    ]
