"""What the command line says of the monsters and tables that it imports."""

from pathlib import Path

HOG = "Moor hog: AC 13, HD 3, Att 1 tusk (2d4 + poison), MV 50' (10'), ML 9, XP 145\n"
HOUND = "Fen hound: AC 7 [12], HD 2, Att 1 × bite (1d6), MV 120' (40')\n"
WILDS = "d2,Finds\n1,Rope\ntwo,Key\n\nd2,Weather\n1,Sun\n2,Rain\n"


def test_an_import_prints_what_it_saved_and_the_option_that_settles_the_rest(run):
    Path("den.txt").write_text(HOG + HOUND, "utf-8")
    first = run("bestiary import den.txt").stdout
    assert "Not read: Moor hog" in first
    assert "--game basic-fantasy" in first
    second = " ".join(run("bestiary import den.txt --game basic-fantasy").stdout.split())
    assert "Moor hog 13 3d8 3 50 ft 9 145 +0 +0 1 × tusk, to hit by HD: 2d4 and poison" in second
    assert second.endswith("Saved 1 monster. 1 was there already.")


def test_an_import_of_nothing_names_the_option_too(run):
    Path("den.txt").write_text(HOG, "utf-8")
    assert "--game basic-fantasy" in run("bestiary import den.txt", status=2).stderr


def test_a_bad_table_is_named_and_the_other_is_kept(run):
    Path("wilds.csv").write_text(WILDS, "utf-8")
    checked = run("table check wilds.csv", status=2)
    assert "#2 Weather (d2, 2 rows): ready to roll" in checked.stdout
    assert "#1 Finds (not read)" in checked.stderr
    assert "Rain" in run("roll wilds.csv#2 --faces 2").stdout
    kept = run("campaign tables wilds.csv").stdout
    assert "Not read: Finds: At row 3" in kept
    assert "Saved 1 table: Weather (d2, 2 rows)" in kept


def test_a_starter_is_replaced_only_when_asked(run):
    Path("den.txt").write_text(HOUND.replace("Fen hound", "Moor wolf"), "utf-8")
    assert "Saved as Moor wolf (2), since there is a different" in run("bestiary import den.txt").stdout
    assert "1 was there already" in run("bestiary import den.txt").stdout
    assert "Replaced Moor wolf." in run("bestiary import den.txt --replace").stdout


def test_figures_that_play_does_not_take_are_named(run):
    text = HOUND.replace("HD 2", "HD 2, hp 7/12").replace("bite (1d6)", "pike +1 (1d6+1)")
    Path("den.txt").write_text(text, "utf-8")
    said = run("bestiary import den.txt").stdout
    assert "Fen hound: Not used: HP 7/12" in said
    assert "Fen hound: Not used: the plus of its pike +1" in said
