"""`playhall move`: takes a stopped SQLite site to an empty PostgreSQL database."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import BaseCommand, CommandError
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.db.utils import ConnectionHandler

from config.process import data_folder_lock
from config.sqlite_files import is_site, set_aside
from lobby.cluster import heartbeats
from lobby.cluster.migration_lock import migrated
from lobby.models import Process, SetupSeed, Worker

OLD = "sqlite"  # This is the alias of the database that the site leaves.
IN_AN_UNUSED_SITE = {ContentType, Permission, Worker, Process, SetupSeed}


class Command(BaseCommand):
    help = "Moves the data folder's SQLite site to the empty database at PLAYHALL_DATABASE_URL."

    def handle(self, *args: str, **options: Any) -> None:
        if settings.PLAYHALL_ON_SQLITE:
            raise CommandError("Set PLAYHALL_DATABASE_URL to the PostgreSQL database to move to.")
        file = settings.PLAYHALL_SQLITE_FILE
        if not is_site(file):
            raise CommandError(f"There is no SQLite site in {settings.PLAYHALL_DATA_DIR} to move.")
        sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": file}
        connections[OLD] = ConnectionHandler({"default": {}, OLD: sqlite})[OLD]
        with data_folder_lock(shared=False), migrated():
            _check_versions()
            try:
                with transaction.atomic(OLD), transaction.atomic():
                    rows = _copy_site()
            except (DataError, IntegrityError) as error:
                raise CommandError(f"Nothing was moved, as PostgreSQL refused: {error}") from None
            connections[OLD].close()
            # Otherwise a start without the variable would run the old site beside the new one.
            aside = set_aside(file, "moved")
        self.stdout.write(f"Moved {rows} rows to PostgreSQL. The SQLite database is now {aside}")


def _check_versions() -> None:
    old, new = (MigrationRecorder(each) for each in (connections[OLD], connection))
    if old.applied_migrations().keys() != new.applied_migrations().keys():
        raise CommandError(
            "The SQLite site is of another version of Playhall. If it is older, first run "
            "`playhall migrate` without PLAYHALL_DATABASE_URL."
        )


def _copy_site() -> int:
    models = apps.get_models(include_auto_created=True)
    tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute(f"LOCK TABLE {tables}")
        _check_unused(models)
        cursor.execute(f"TRUNCATE {tables}")  # Even permissions must keep their old IDs.
    rows = sum(_copy_table(model) for model in models if model is not Process)
    _copy_sequences(models)
    return rows


def _check_unused(models: list[type[Model]]) -> None:
    if heartbeats.alive().exists():
        raise CommandError("A server is using the PostgreSQL database. Stop it first.")
    for model in models:
        if model not in IN_AN_UNUSED_SITE and model._base_manager.exists():
            raise CommandError(
                f"The PostgreSQL database is not empty: {model._meta.db_table} has rows. "
                "Move to a new one."
            )


def _copy_table(model: type[Model]) -> int:
    """Copy without the models, which would send signals and stamp rows with the present time."""
    fields, quote = model._meta.concrete_fields, connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    rows = model._base_manager.using(OLD).values_list(*(field.attname for field in fields))
    with connection.cursor() as cursor, connection.wrap_database_errors:
        with cursor.copy(f"COPY {quote(model._meta.db_table)} ({columns}) FROM STDIN") as copy:
            for row in rows.iterator(chunk_size=200):
                pairs = zip(fields, row, strict=True)
                copy.write_row([field.get_db_prep_save(each, connection) for field, each in pairs])
        return int(cursor.rowcount)


def _copy_sequences(models: list[type[Model]]) -> None:
    """The highest ID will not do, as journals and the admin log still use deleted accounts' IDs."""
    keys = {model._meta.db_table: model._meta.pk.column for model in models}
    with connections[OLD].cursor() as old, connection.cursor() as new:
        old.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")
        for table, last in old.fetchall():
            if table in keys:
                sequence = "pg_get_serial_sequence(%s, %s)"
                new.execute(f"SELECT setval({sequence}, %s)", [table, keys[table], last])
