import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from hearthrule.readers.sheets import read_sheets
from hearthrule.rulebook import shipped_rules

NASTY = '=1+1 <b>"x"</b> |'
RULE_FILE = (
    f"def echo(dice, word: str = '', n: int = 0):\n    return {NASTY!r} if dice.check('d4', n) else 'no'\n"
)


def words_in(svg):
    return " ".join(ElementTree.parse(svg).getroot().itertext())


def test_solve_answers_and_says_when_it_cannot(run):
    line = "solve chase --prey-speed 20 --measure winner=predator --target 75% --over per-5ft=0.."
    assert json.loads(run(f"{line}10 --json").stdout)[0] == {
        "per_5ft": 3,
        "value": 0.7725,
        "odds_kind": "exact",
    }
    assert "Every value in this range gives less than 75%" in run(f"{line}2").stdout


@pytest.mark.parametrize(
    ("line", "mark", "words"),
    [
        ("sweep 'd20+bonus >= ac' --over bonus=0..10 --over ac=10..20", "mark-rect", ["Bonus", "AC", "55%"]),
        (
            "sweep attack --ac 13 --over natural-one --over bonus=0..10",
            "mark-line",
            ["Bonus", "confirm", "10"],
        ),
        ("sweep flee --over dark --measure escaped --measure costs", "mark-rect", ["72.22%", "Mean costs"]),
        ("sweep attack --over bonus=0..6 --over ac=9..15 --over natural-one", "mark-rect", ["shift"]),
        ("odds 4d6kh3", "mark-line", ["Chance of this or more", "keeping the highest 3"]),
        ("odds ambush --party +1", "mark-rect", ["Spotted", "Distance"]),
        ("compare 2d6 'oil --rounds 4'", "mark-line", ["2d6", "oil, rounds: 4"]),
        ("solve d6+n --over n=0..5 --target 6.2", "mark-rule", ["goal"]),
    ],
)
def test_the_chart_fits_the_data(run, line, mark, words):
    run(f"{line} --out chart.svg")
    assert f'class="{mark} role-mark' in Path("chart.svg").read_text("utf-8")
    assert all(word in words_in("chart.svg") for word in words)


@pytest.mark.parametrize(("ending", "magic"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_pictures(run, ending, magic):
    for command in ("odds 2d6 --chart", "card chase --out"):
        run(f"{command} file.{ending} --replace")
        assert Path(f"file.{ending}").read_bytes().startswith(magic)


def test_users_text_stays_text_in_every_format(run):
    Path("mine.py").write_text(RULE_FILE)
    for ending in ("csv", "xlsx", "html", "md", "svg", "json"):
        run(f"odds mine.py:echo --n 2 --out odds.{ending}")
    rows = list(csv.reader(Path("odds.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1] == [f"'{NASTY}", "0.75", "exact", "'3/4", "With n 2. Exact odds."]
    assert read_sheets(Path("odds.xlsx").read_bytes(), "odds.xlsx")[0].rows[1][:2] == [NASTY, "0.75"]
    assert "=1+1 &lt;b&gt;&quot;x&quot;&lt;/b&gt; |" in Path("odds.html").read_text("utf-8")
    assert '=1+1 \\<b>"x"\\</b> \\|' in Path("odds.md").read_text("utf-8")
    assert NASTY in words_in("odds.svg")
    assert json.loads(Path("odds.json").read_text())["outcomes"][0]["outcome"] == NASTY


def test_a_card_shows_the_groups_settings_and_their_odds(run):
    Path("house.toml").write_text("[chase]\nper_5ft = 3")
    run("card chase flee --house house.toml --title '<Ours>' --out card.svg")
    assert all(words in words_in("card.svg") for words in ("<Ours>", "per 5ft is 3", "77%", "two-costs"))


@pytest.mark.parametrize("name", shipped_rules())
def test_every_rule_has_a_card(run, name):
    run(f"card {name} --out card.svg")
    assert name.replace("-", " ") in words_in("card.svg").lower()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("sweep d6+n --over n=1..3 --out chart.gif", "must end in .svg"),
        ("sweep d6+n --over n=1..3 --out nowhere/chart.md", "Cannot write"),
        ("sweep d6+n --over n=1..3 --n 2", "cannot be given again"),
        ("sweep d6+a+b+c+e --over a=1,2 --over b=1,2 --over c=1,2 --over e=1,2 --out x.svg", "three things"),
        ("compare 2d6", "from 2 to 8"),
        ("study chasses", "Did you mean chases"),
        (f"card {' '.join(['grievous-injury'] * 5)} --out card.pdf", "do not fit on one page"),
    ],
)
def test_refusals(run, line, words):
    assert words in run(line, status=2).stderr


def test_a_study_as_json(run):
    findings = json.loads(run("study surprise --size 1 --json").stdout)
    assert findings[0]["rows"][0]["values"]["relaxed"] == {"value": 0.3, "odds_kind": "exact"}
    assert "iron-heroes" in run("study").stdout


def test_a_card_says_how_long_each_poison_lasts(run):
    run("card poison weapon --out card.svg")
    card = Path("card.svg").read_text("utf-8")
    assert ">paralysed for 1 week.<" in card
    assert ">1d8 damage, +0 to hit.<" in card
