"""The files that the release wrote, and the ways in which a host brings them to a new version."""

import gzip
import json
import lzma
from pathlib import Path

import psycopg

STORED = Path(__file__).parent / "stored"


def shown():
    """Returns what the release showed of the site, with the credentials of its people."""
    return json.loads(gzip.decompress((STORED / "shown.json.gz").read_bytes()))


def copy_data_folder(site):
    _copy_secret_key(site)
    for file in (STORED / "data-folder").iterdir():
        _unpack(file, site.data)


def restore_backup(site):
    _copy_secret_key(site)
    site.command("restore", _unpack(STORED / "backup.sqlite3.xz", site.folder))


def load_dump(site, url):
    _copy_secret_key(site)
    with psycopg.connect(url) as database:
        database.execute(lzma.decompress((STORED / "postgresql.sql.xz").read_bytes()))
    site.variables["PLAYHALL_DATABASE_URL"] = url


def migrate_and_move(site, url):
    copy_data_folder(site)
    site.command("migrate")
    site.variables["PLAYHALL_DATABASE_URL"] = url
    site.command("move")


def _copy_secret_key(site):
    site.data.mkdir(mode=0o700)
    (site.data / "secret-key").write_bytes((STORED / "secret-key").read_bytes())


def _unpack(file, folder):
    unpacked = folder / file.stem
    unpacked.write_bytes(lzma.decompress(file.read_bytes()))
    return unpacked
