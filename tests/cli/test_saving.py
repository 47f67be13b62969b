"""No command writes over a file unasked, or leaves half of one."""

import errno
import sys
from pathlib import Path

import pytest

from hearthrule import InputError
from hearthrule.cli import destination
from hearthrule.saving import write_file

WRITERS = [
    ("odds 2d6 --out", "backup.json"),
    ("odds 2d6 --chart", "backup.json"),
    ("sweep d6+n --over n=1..2 --out", "party.csv"),
    ("solve d6+n --over n=1..2 --target 5 --out", "notes.md"),
    ("compare 2d6 d12 --out", "notes.txt"),
    ("study surprise --out", "notes.md"),
    ("card reaction --out", "map.svg"),
    ("campaign export", "house.toml"),
    ("campaign recap --out", "notes.md"),
    ("house new", "house.toml"),
    ("table convert sky.csv --out", "notes.md"),
]


@pytest.mark.parametrize(("line", "name"), WRITERS)
def test_a_file_is_replaced_only_when_asked(run, line, name):
    run("campaign demo")
    Path("sky.csv").write_text("d2,Sky\n1,rain\n2,sun\n")
    Path(name).write_text("precious")
    before = set(Path().iterdir())
    assert "To write over it, add --replace." in run(f"{line} {name}", status=2, input="y\n").stderr
    assert Path(name).read_text() == "precious"
    run(f"{line} {name} --replace")
    assert Path(name).read_text("utf-8") not in ("precious", "")
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize(("answer", "is_kept"), [("y\n", False), ("YES\n", False), ("\n", True), ("", True)])
def test_a_terminal_is_asked(run, monkeypatch, answer, is_kept):
    monkeypatch.setattr(destination, "is_attended", lambda: True)
    Path("a.md").write_text("precious")
    assert "Write over a.md" in run("odds 2d6 --out a.md", status=2 if is_kept else 0, input=answer).stderr
    assert (Path("a.md").read_text("utf-8") == "precious") == is_kept


def test_a_campaign_is_never_written_over(run):
    run("campaign demo")
    assert "another database" in run("campaign export usual.hearthrule --replace", status=2).stderr


def test_a_rule_keeps_a_parameter_called_replace(run):
    Path("urn.py").write_text("def draw(dice, replace: bool = False):\n    return 7 if replace else 3\n")
    Path("a.md").write_text("precious")
    assert "7" in run("odds urn.py:draw --replace --out b.md").stdout
    assert "--replace" not in run("odds urn.py:draw --replace --out a.md", status=2).stderr
    assert "also a parameter" in run("compare urn.py:draw d6 --replace --out a.md", status=2).stderr
    assert Path("a.md").read_text() == "precious"


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("there", [{}, {"a.json": "precious"}])
def test_a_failure_halfway_leaves_what_was_there(tmp_path, failure, there):
    def pieces():
        yield b"half"
        raise failure

    for name, text in there.items():
        (tmp_path / name).write_text(text)
    with pytest.raises((InputError, KeyboardInterrupt)):
        write_file(tmp_path / "a.json", pieces(), replace=True)
    assert {one.name: one.read_text() for one in tmp_path.iterdir()} == there


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    def pieces():
        (tmp_path / "a.json").write_text("theirs")
        yield b"ours"

    with pytest.raises(InputError, match="there already"):
        write_file(tmp_path / "a.json", pieces())
    assert [one.read_text() for one in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.skipif(sys.platform == "win32", reason="Links and modes are POSIX's")
def test_a_replaced_file_keeps_its_privacy_and_its_links(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_file(link, [b"new"], replace=True)
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


@pytest.mark.parametrize(("name", "cause"), [("nowhere/a.md", "no folder"), ("den.md", "is a folder")])
def test_a_place_that_takes_no_file(run, name, cause):
    Path("den.md").mkdir()
    assert cause in run(f"odds 2d6 --out {name} --replace", status=2).stderr
