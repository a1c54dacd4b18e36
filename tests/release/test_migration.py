"""Sites have applied the released migration, so a change to the models needs a new one."""

from hashlib import sha256

from tests.site import ROOT

RELEASED = "47f7e5f740b245bfd13dffbead9c3c057049ac14b1718fd21ba7a8c2f03c4063"


def test_the_first_migration_is_byte_for_byte_the_released_one():
    migration = ROOT / "lobby/migrations/0001_initial.py"
    assert sha256(migration.read_bytes()).hexdigest() == RELEASED
