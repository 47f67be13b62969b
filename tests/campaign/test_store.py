import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from campaigns import conditions, snapshot, who

from hearthrule import Campaign, InputError
from hearthrule.campaign import store
from hearthrule.campaign.campaign import Guard, StaleError

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.skipif(sys.platform == "win32", reason="It needs fork and resource limits")
@pytest.mark.parametrize("mishap", ["kills", "writers", "full-disk"])
def test_no_acknowledged_action_is_lost_and_none_is_half_applied(demo, mishap):
    script = Path(__file__).with_name("mishaps.py")
    done = subprocess.run(
        [sys.executable, script, mishap, demo.path], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


def test_an_action_overtaken_while_it_waits_is_played_again_on_the_same_dice(demo):
    def ask(request):
        with Campaign(demo.path) as other:
            other.play("damage", who="Hild", amount=10)
        return 4

    assert demo.play("damage", who="Hild", amount="d6", ask=ask).faces == [4]
    assert who(demo, "Hild").hp == 12


def test_a_token_never_acts_twice_and_a_stale_view_never_acts(demo):
    first = demo.play("damage", who="Hild", amount=1, guard=Guard("tap", 1))
    assert demo.play("damage", who="Hild", amount=1, guard=Guard("tap", 1)) == first
    with pytest.raises(StaleError):
        demo.undo(guard=Guard("other tap", 1))
    assert who(demo, "Hild").hp == 25


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def garble(path):
    data = bytearray(path.read_bytes())
    data[8192:8400] = b"\xff" * 208
    path.write_bytes(data)


def foreign(path):
    path.unlink()
    sql(path, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_text("Name,HP\nPim,9\n" * 99), "not a Hearthrule campaign"),
        (lambda path: path.write_text("x"), "not a Hearthrule campaign"),
        (foreign, "not a Hearthrule campaign"),
        (lambda path: path.write_bytes(path.read_bytes()[:9_000]), "damaged"),
        (garble, "damaged"),
        (lambda path: sql(path, "UPDATE records SET data = '{\"hp\":' WHERE key = 'wren'"), "damaged"),
        (lambda path: sql(path, "DROP TABLE journal"), "damaged"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer Hearthrule"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_untouched(demo, spoil, words):
    demo.store.close()
    spoil(demo.path)
    before = demo.path.read_bytes()
    with pytest.raises(InputError, match=words), Campaign(demo.path) as campaign:
        campaign.play("damage", who="Hild", amount=1)
    assert demo.path.read_bytes() == before


def test_looking_and_failing_make_no_file(tmp_path):
    with Campaign(tmp_path / "new") as campaign:
        assert campaign.journal() == []
        for attempt in (campaign.undo, lambda: campaign.play("travel"), lambda: campaign.restore(b"{}")):
            with pytest.raises(InputError):
                attempt()
    assert not list(tmp_path.iterdir())


def test_a_migration_is_whole_or_not_at_all(demo, monkeypatch):
    before, steps = demo.path.read_bytes(), ["CREATE TABLE extra (one)", "this is not SQL"]
    monkeypatch.setattr(store, "MIGRATIONS", [*store.MIGRATIONS, steps])
    with pytest.raises(InputError):
        Campaign(demo.path)
    assert demo.path.read_bytes() == before
    steps.pop()
    with Campaign(demo.path) as migrated:
        assert snapshot(migrated) == snapshot(demo)
    sql(demo.path, "SELECT * FROM extra")


def records(campaign):
    with campaign.look() as play:
        return {kind: play.ledger.all(kind) for kind in snapshot(campaign)}


def test_a_file_and_an_export_of_format_1_open_whole(tmp_path):
    shutil.copy(DATA / "format-1.hearthrule", tmp_path / "file")
    with Campaign(tmp_path / "file") as opened, Campaign(tmp_path / "export") as restored:
        restored.restore((DATA / "format-1.json").read_bytes())
        assert records(opened) == records(restored)
        assert all(snapshot(opened).values())
        for campaign in (opened, restored):
            assert (
                who(campaign, "Wren").hp,
                conditions(campaign, "Oswin"),
                who(campaign, "toad").burning,
            ) == (4, ["mad"], 2)
            assert campaign.play("roll", what="haggle", faces=[3, 3]).summary == "Haggle: A deal"
            campaign.undo()
            assert "7" in campaign.correct(amount=2).summary
            campaign.undo(11)
            assert not any(snapshot(campaign).values())


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data.update(hearthrule_campaign=99), "newer"),
        (lambda data: data["records"]["character"]["wren"].update(hp="lots"), "not a whole"),
        (lambda data: data["records"].update(dragon={"x": {}}), "does not know"),
        (lambda data: data["journal"][0].update(number=2), "out of order"),
    ],
)
def test_a_bad_export_imports_nothing(demo, tmp_path, spoil, words):
    data = json.loads(b"".join(demo.export()))
    spoil(data)
    with Campaign(tmp_path / "new") as campaign, pytest.raises(InputError, match=words):
        campaign.restore(json.dumps(data).encode())
    assert not (tmp_path / "new").exists()


def test_an_import_never_overwrites(demo):
    with pytest.raises(InputError, match="in use"):
        demo.restore(b"".join(demo.export()))
