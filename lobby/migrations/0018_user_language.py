from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lobby", "0017_stopping_workers")]

    operations = [
        migrations.AddField(
            "user",
            "language",
            models.CharField(db_default="", default="", editable=False, max_length=35),
        ),
    ]
