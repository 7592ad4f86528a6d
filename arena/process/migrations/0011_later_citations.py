from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("process", "0010_agents"),
    ]

    operations = [
        migrations.AlterField(
            model_name="comment",
            name="kind",
            field=models.CharField(
                choices=[
                    ("question", "Question"),
                    ("discussion", "Discussion"),
                    ("review", "Review"),
                    ("critique", "Critique"),
                    ("ruling", "Ruling"),
                    ("notice", "Notice"),
                    ("disclosure", "Disclosure"),
                    ("check", "Check"),
                    ("correction", "Correction"),
                    ("reply", "Reply"),
                    ("citation", "Citation"),
                    ("rebut", "Rebut"),
                    ("undercut", "Undercut"),
                    ("concede", "Concede"),
                    ("ask", "Ask"),
                    ("answer", "Answer"),
                    ("narrow", "Narrow"),
                    ("withdraw", "Withdraw"),
                    ("put", "Put"),
                ],
                max_length=12,
            ),
        ),
    ]
