"""Which edits are noticed."""

import os

from config.tools.dev.watch import Watcher


def test_source_files_count_when_they_change_come_or_go(tmp_path):
    old, gone, new = tmp_path / "old.css", tmp_path / "words.txt", tmp_path / "static" / "new.js"
    old.touch()
    gone.touch()
    watcher = Watcher([tmp_path])
    os.utime(old, (1, 1))  # as when an older copy is put back
    gone.unlink()
    for name in (new, ".venv/a.py", "node_modules/a.js", "rules.py~", ".#rules.py", "debug.log"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert watcher.edited() == {old: False, gone: True, new: False}
    assert watcher.edited() == {}
