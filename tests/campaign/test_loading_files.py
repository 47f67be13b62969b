"""A campaign file is loaded as its export would be."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hearthrule import Campaign, InputError

FORMAT_1 = Path(__file__).parents[1] / "data" / "format-1.hearthrule"


def test_a_copy_loads_whole(demo, tmp_path):
    demo.play("note", text="Kept.")
    demo.undo()
    with Campaign(tmp_path / "other") as other:
        assert other.store.copy() == b""
        other.restore(demo.store.copy())
        assert list(other.export()) == list(demo.export())


def test_a_file_of_format_1_loads(tmp_path):
    (tmp_path / "old").write_bytes(FORMAT_1.read_bytes())
    with Campaign(tmp_path / "new") as new, Campaign(tmp_path / "old") as old:
        new.restore(FORMAT_1.read_bytes())
        assert list(new.store.all_entries()) == list(old.store.all_entries())
        with new.look() as loaded, old.look() as opened:
            assert loaded.party and loaded.party == opened.party


def test_another_database_or_half_a_file_changes_nothing(demo):
    before = demo.store.copy()
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE recipes (name)")
        foreign = database.serialize()
    for data, words in ((foreign, "is not a Hearthrule campaign"), (before[:9000], "is damaged")):
        with pytest.raises(InputError, match=f"^That file {words}"):
            demo.restore(data, replace=True)
    assert demo.store.copy() == before
