from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0015_split_long_replays"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="kept_session_hash",
            field=models.CharField(db_default="", default="", editable=False, max_length=129),
        ),
    ]
