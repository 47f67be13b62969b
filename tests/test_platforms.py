"""What Windows, macOS, SQLite and the libraries really do."""

import mimetypes
import os
import shutil
import sqlite3
import subprocess
import sys
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import click
import pytest
import xlsxwriter
from campaigns import who
from workbooks import xlsx

from hearthrule import Campaign, InputError
from hearthrule.cli import commands
from hearthrule.readers.sheets import read_sheets
from hearthrule.web.app import create_app

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot move an open file")


def hearthrule(*words, cwd=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "hearthrule", *words],
        env=os.environ | environment,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
    )


def test_the_script_keeps_its_type_whatever_the_registry_says(tmp_path):
    for ending in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", ending)
    client = create_app(tmp_path / "campaign").test_client()
    types = [
        client.head(f"/static/{name}", buffered=True).mimetype for name in ("page.js", "page.css", "icon.svg")
    ]
    assert types == ["text/javascript", "text/css", "image/svg+xml"]


@pytest.fixture
def on_windows(run, monkeypatch, capsys):
    """Runs a command line as click takes it from a shell that expands nothing."""
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))

    def typed(line):
        monkeypatch.setattr(sys, "argv", ["hearthrule", *line.split()])
        commands.main(prog_name="hearthrule", standalone_mode=False)
        return capsys.readouterr().out

    return typed


def test_on_windows_a_star_multiplies_dice_and_still_finds_monsters(on_windows, tmp_path):
    (tmp_path / "den.txt").write_text("Mud toad: AC 7 [12], HD 2, Att 1 x bite (1d4), MV 60' (20'), ML 6")
    assert "120" in on_windows("odds 2d6 * 10")
    on_windows("bestiary import *.txt")
    assert "Mud toad" in on_windows("bestiary list toad")


@pytest.mark.parametrize("more", [(), ("--seed", "1")])
def test_redirected_output_keeps_every_letter(more):
    assert "Łucja" in hearthrule("roll", "d20[Łucja]", *more, PYTHONIOENCODING="cp1252").stdout


@pytest.mark.parametrize("words", [("roll", "d20"), ("roll", "d20", "--seed", "1"), ("odds", "d20")])
def test_a_missing_house_file_is_named_by_every_command(tmp_path, words):
    done = hearthrule(*words, HEARTHRULE_HOUSE=str(tmp_path / "gone.toml"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "HEARTHRULE_HOUSE: Cannot read" in done.stderr


@pytest.mark.parametrize(
    "line", ["odds a.csv --out a.png", "compare a.csv a.csv --out a.svg", "card a.csv --out a.pdf"]
)
def test_a_character_that_xml_forbids_can_be_charted(tmp_path, line):
    (tmp_path / "a.csv").write_text("d2,Sky\uffff\n1,rain\ufffe\n2,sun\x01\n", "utf-8")
    done = hearthrule(*line.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, f"Wrote {line.split()[-1]}.\n")


def test_commits_reach_the_disk_on_macos(tmp_path, monkeypatch):
    made, connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: made.append(connect(*a, **k)) or made[-1])
    with Campaign(tmp_path / "campaign") as campaign:
        campaign.play("note", text="Kept.")
        assert made[-1].execute("PRAGMA fullfsync").fetchone() == (1,)


@posix_only
@pytest.mark.parametrize("put_back", [os.replace, shutil.copyfile])
def test_a_backup_put_over_an_open_campaign_is_the_campaign(demo, tmp_path, put_back):
    backup = shutil.copy(demo.path, tmp_path / "backup")
    # As many changes in each, which is all that SQLite looks at.
    with Campaign(backup) as other:
        other.play("damage", who="Hild", amount=1)
    demo.play("damage", who="Hild", amount=5)
    assert who(demo, "Hild").hp == 21
    put_back(backup, demo.path)
    assert who(demo, "Hild").hp == 25
    demo.play("damage", who="Hild", amount=2)
    with Campaign(demo.path) as again:
        assert who(again, "Hild").hp == 23


@posix_only
def test_a_file_swapped_during_a_change_does_not_blame_the_disk(demo, tmp_path):
    backup = shutil.copy(demo.path, tmp_path / "backup")
    with pytest.raises(InputError, match="moved or replaced"), demo.store.transaction(writing=True):
        backup.replace(demo.path)
        demo.store.mark(demo.store.to_undo(), "undone")


@posix_only
def test_another_kind_of_file_put_over_an_open_campaign_is_left_alone(demo):
    demo.path.write_text("A shopping list, and no campaign at all.")
    with pytest.raises(InputError, match="not a Hearthrule campaign"):
        demo.play("note", text="Lost?")


def test_a_crash_of_the_worker_is_not_called_slowness(tmp_path):
    (tmp_path / "own.py").write_text(
        "import os\nfrom hearthrule import rule\n\n@rule\ndef fatal(dice):\n    os._exit(9)\n"
    )
    app = create_app(tmp_path / "campaign", [str(tmp_path / "own.py")])
    try:
        shown = app.test_client().get("/workbench?rule=fatal").text
        assert "ended suddenly (exit code 9)" in shown
        assert "50.00%" in app.test_client().get("/workbench?rule=chase").text
    finally:
        app.extensions["hearthrule"].close()


def zipped(parts):
    out = BytesIO()
    with ZipFile(out, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return out.getvalue()


def endless_duration():
    out = BytesIO()
    with xlsxwriter.Workbook(out) as book:
        book.add_worksheet().write(0, 0, 1e300, book.add_format({"num_format": "[h]:mm"}))
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xlsx(A=[["a"]])[:300], "is damaged"),
        (zipped({"word/document.xml": "<a/>"}), "not a spreadsheet"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "not a spreadsheet"),
        (zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "has a password"),
        (endless_duration(), r"could not be read \(days="),
    ],
    ids=["cut short", "docx", "odt", "locked ods", "a cell out of range"],
)
def test_a_workbook_is_refused_for_its_true_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_sheets(data, "a.xlsx")
