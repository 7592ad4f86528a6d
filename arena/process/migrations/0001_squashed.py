from django.db import migrations

from arena.base.squashing import CreateTables


class Migration(migrations.Migration):
    initial = True
    replaces = [
        ("process", "0001_initial"),
        ("process", "0002_confidential_seats"),
        ("process", "0003_offers"),
        ("process", "0004_item_changes_and_lapses"),
        ("process", "0005_store_items_and_lapse_actions"),
        ("process", "0006_parent_url"),
        ("process", "0007_points_and_replies"),
        ("process", "0008_figures"),
        ("process", "0009_labs"),
        ("process", "0010_agents"),
        ("process", "0011_later_citations"),
        ("process", "0012_turns_in_order"),
        ("process", "0013_rarer_events"),
    ]
    # allauth's own are quick to apply only while few models are related to the user.
    dependencies = [
        ("mfa", "0003_authenticator_type_uniq"),
        ("people", "0004_labs"),
        ("socialaccount", "0006_alter_socialaccount_extra_data"),
    ]
    operations = [CreateTables(replaces)]
