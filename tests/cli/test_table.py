import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from hearthrule import odds, replay, roll

FILES = {
    "mood.csv": "2d6,Mood\n5 or less,Cross\n6-8,Cool\n9+,Kind",
    "road.csv": "d4,Road\n1,2d6 wolves\n2-3,Rain\n4,1d4 x 1000 gp and 1d4 +1 arrows",
    "gap.md": "| d20 | Sky |\n|-|-|\n| 1-10 | Sun |\n| 10-16 | Rain |\n| 18-19 | Fog |",
    "two.md": "# Beasts\n|d2|x|\n|-|-|\n|1|Rat|\n|2|Owl|\n^wild\n\n# Bad Moods\n|d2|x|\n|-|-|\n|1-2|Angry|",
    "digits.csv": "d66,x\n11-36,a\n41-66,b",
    "loot.json": json.dumps(
        {
            "name": "Loot",
            "formula": "1d4",
            "results": [{"range": [1, 4], "text": "Coins"}, {"range": [4, 4], "text": "Gem"}],
        }
    ),
}


@pytest.fixture(autouse=True)
def files(run):
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def test_a_file_is_a_target(run):
    assert (
        run("roll mood.csv --faces 3,4 --modifier +2").stdout == "Mood: 2d6 (3, 4) + 2 modifier = 9\nKind\n"
    )
    assert dict(odds("mood.csv")) == {
        "Cross": Fraction(5, 18),
        "Cool": Fraction(4, 9),
        "Kind": Fraction(5, 18),
    }
    assert odds("mood.csv", modifier=-3)["Cross"] == Fraction(13, 18)
    assert "--modifier" in run("roll mood.csv --help").stdout


def test_a_modifier_past_a_closed_end_takes_the_end_row():
    assert odds("road.csv", modifier=-2)["2d6 wolves"] == Fraction(3, 4)
    assert "its last row applies" in str(roll("road.csv", faces=[4], modifier=1))


def test_a_modifier_cannot_land_between_rows(run):
    assert "no row covers 37. A modifier of +1" in run("odds digits.csv --modifier 1", 2).stderr


def test_dice_in_a_result_are_in_the_account_only():
    rolled = replay("road.csv", [1, 5, 6])
    assert (rolled.outcome, rolled.steps[1].total) == ("2d6 wolves", 11)
    assert [step.total for step in replay("road.csv", [4, 3, 2]).steps] == [4, 3000, 2]
    Path("big.csv").write_text("d2,x\n1,9000d9000 and 9000d9000 bees\n2,20000d6 ants")
    assert (odds("big.csv").kind, len(odds("big.csv"))) == ("exact", 2)
    assert "20000d6 in the result is not rolled" in str(roll("big.csv", faces=[2]))


@pytest.mark.parametrize("line", ["roll gap.md --faces 1", "odds gap.md", "table check gap.md"])
def test_each_flaw_is_named(run, line):
    message = run(line, 2).stderr
    for words in ("10 is in more than one row (1-10 and 10-16)", "no row covers 17", "no row covers 20"):
        assert words in message


def test_a_table_without_dice_is_not_rolled(run):
    Path("a.csv").write_text("6 or less,a\n7+,b")
    for line in ("roll a.csv", "table check a.csv", "table convert a.csv --out a.json"):
        assert "names no dice" in run(line, 2).stderr


def test_foundry_overlaps_give_every_result(run):
    assert dict(odds("loot.json")) == {"Coins": Fraction(3, 4), "Coins; Gem": Fraction(1, 4)}
    assert "4 is in more than one row (1-4 and 4), and gives all" in run("table check loot.json").stdout


def test_choosing_a_table(run):
    assert "#1  Beasts\n  #2  Bad Moods" in run("roll two.md", 2).stderr
    assert "Did you mean Beasts?" in run("roll two.md#beats", 2).stderr
    for name, outcome in (("2", "Angry"), ("bad moods", "Angry"), ("^wild", "Rat")):
        assert run(f"roll two.md#{name} --faces 1").stdout.endswith(f"{outcome}\n")
    assert "Cannot read none.csv" in run("roll none.csv", 2).stderr


def test_a_table_named_like_a_rule_ignores_that_rules_settings():
    Path("a.csv").write_text("d2,Chase\n1-2,a")
    assert roll("a.csv", house={"chase": {"per_5ft": 3}}).outcome == "a"


def test_show(run):
    lines = run("table show mood.csv").stdout.splitlines()
    assert lines[0] == "Mood (2d6, 3 rows)"
    assert lines[3].split()[::2] == ["6-8", "Cool"]
    assert "44.4" in lines[3]
    assert "Gap: no row covers 17." in run("table show gap.md").stdout


def test_convert(run):
    run("table convert mood.csv --out mood.JSON")
    run("table convert mood.JSON --out mood.md")
    assert dict(odds("mood.md", modifier=5)) == dict(odds("mood.csv", modifier=5))
    assert "--replace" in run("table convert two.md --out mood.md", 2).stderr
    assert "2 tables" in run("table convert two.md --out mood.md --replace").stdout
    assert "Choose one" in run("table convert two.md --out two.json", 2).stderr
    assert "must end in .md" in run("table convert mood.csv --out mood.pdf", 2).stderr
    assert "no row covers 17" in run("table convert gap.md --out gap.json").stderr


def test_rolling_dice_loads_no_table_code():
    code = "import sys, hearthrule; hearthrule.roll('2d6'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "hearthrule.targets" in loaded
    assert "hearthrule.readers" not in loaded
    assert "table_rule" not in loaded


@pytest.mark.parametrize(
    "command",
    [
        "odds mood.csv --out mood.csv",
        "odds mood.csv#1 --chart ./mood.csv",
        "sweep mood.csv --over modifier=0..2 --measure result=Kind --out mood.csv",
        "compare road.csv mood.csv --out mood.csv",
    ],
)
def test_a_result_is_not_saved_over_its_table(run, command):
    assert "the table that is being read" in run(command, status=2).stderr
    assert Path("mood.csv").read_text() == FILES["mood.csv"]
