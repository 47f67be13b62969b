import json
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

ANDER = "chase --predator-speed 40 --predator-skill 6 --prey-skill 4"
RULE_FILE = """
from __future__ import annotations
from dataclasses import dataclass
from hearthrule import Dice, rule

@dataclass(frozen=True)
class Leap:
    feet: int
    fell: bool

@rule
def long_jump(dice: Dice, bonuses: tuple[int, ...] = (), armoured: bool = True) -> Leap:
    '''Jump a pit.'''
    feet = dice.roll("d4") + sum(bonuses) - armoured
    return Leap(feet, feet < 2)
"""


def test_anders_chase(run):
    assert "22 against 20\nThe predator catches the prey." in run(f"roll {ANDER} --faces 12,16").stdout
    assert "predator  77.25%   309/400" in run(f"odds {ANDER}").stdout


def test_roll_json(run):
    data = json.loads(run(f"roll --json {ANDER} --faces 12,16").stdout)
    first = data["steps"][0]
    assert data["outcome"] == {"winner": "predator"}
    assert (first["label"], first["total"], first["dice"][0]["face"]) == ("predator", 22, 12)
    assert first["modifiers"] == [{"name": "speed", "value": 4}, {"name": "skill", "value": 6}]


def test_odds_json(run):
    data = json.loads(run("odds attack --bonus 16 --ac 13 --of hit --json").stdout)
    assert data["kind"] == "exact"
    assert data["outcomes"][1] == {"outcome": True, "probability": 0.985, "fraction": "197/200"}


def test_json_fractions_may_pass_pythons_digit_limit(run):
    data = json.loads(run("odds 6000d6kh1 --json").stdout)
    assert len(data["outcomes"][0]["fraction"]) == len("1/") + 4669


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("roll -1d4+5 --faces 2", "= 3"),
        ("roll --faces 2 -- -d4", "= -2"),
        ("roll 1d20 + 5 adv --faces '3 9'", "= 14"),
        ("roll d20+bonus --bonus +4 --faces 3", "= 7"),
        ("roll d20+my_bonus --My_Bonus=-4 --faces 3", "= -1"),
        ("roll 2dF --faces -1,-1", "= -2"),
        ("roll Chase --prey_skill -2 --faces 5,6", "5 against 4"),
        ("roll chase --help", "--predator-speed N"),
        ("odds 3d6", "At least  At most"),
        ("odds 3d6", "Mean 10.5 (exactly 21/2)"),
        ("odds 3d6", "5%: 6   25%: 8   50%: 10"),
        ("odds d6!", "Bounded"),
        ("odds 100d6", "501 outcomes are grouped"),
        ("odds '8d6 = 48'", "<0.01%"),
        ("odds 1000d1000000 --max-seconds 0.1", "Estimated from"),
        ("rules", "attack"),
        ("rules chase", "22 against 20"),
        ("completion bash", "_HEARTHRULE_COMPLETE"),
    ],
)
def test_shows(run, line, shown):
    assert shown in run(line).stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rol d6", "Did you mean roll"),
        ("roll", "A target is needed"),
        ("roll ''", "empty"),
        ("roll chace", "Did you mean chase"),
        ("roll chase --predator-sped 4", "--predator-speed"),
        ("roll chase --prey-speed fast", "--prey-speed must be a whole number"),
        ("roll chase --prey-speed 20 --prey-speed 25", "given twice"),
        ("roll chase --prey-speed 20 25", "extra argument"),
        ("roll d6 --faces 1 --faces 2", "given twice"),
        ("roll attack --bonus 1", "needs a value for ac"),
        ("roll d6 --ask", "input ended"),
        ("roll missing.py:jump", "no file missing.py"),
        ("odds chase --of loser", "no field"),
        ("odds d6 --max-seconds nan", "more than 0"),
        ("rules 2d6", "not a rule"),
    ],
)
def test_bad_input_is_status_2(run, line, words):
    result = run(line, status=2)
    assert words in result.stderr
    assert not result.stdout


def test_ask_names_each_die_and_asks_again_after_a_slip(run):
    result = run(f"roll {ANDER} --ask --json", input="21\n12\n16\n")
    assert json.loads(result.stdout)["faces"] == [12, 16]
    assert "predator: d20? " in result.stderr
    assert "no face 21" in result.stderr


def test_a_users_rule_gets_its_options(run):
    Path("mine.py").write_text(RULE_FILE)
    assert (
        "feet: 7, fell: no"
        in run("roll mine.py:long_jump --bonuses 1,2 --bonuses 1 --no-armoured --faces 3").stdout
    )
    assert "feet: 2" in run("roll mine.py --armoured --faces 3").stdout
    assert "Jump a pit." in run("rules mine.py:long-jump").stdout
    data = json.loads(run("odds mine.py --armoured no --of fell --json").stdout)
    assert Fraction(data["outcomes"][1]["fraction"]) == Fraction(1, 4)


@pytest.mark.parametrize(("source", "words"), [("def f(:", "SyntaxError"), ("\n1/0", "line 2 of mine.py")])
def test_a_broken_rule_file_is_explained(run, source, words):
    Path("mine.py").write_text(source)
    assert words in run("roll mine.py:f", status=2).stderr


def test_control_characters_never_reach_the_terminal(run):
    assert "\x1b" not in run("roll 'd6[\x1bc]'", color=True).stdout


@pytest.mark.parametrize(
    ("words", "offered"),
    [("roll ch", "chase"), ("odds chase --prey-sp", "--prey-speed"), ("roll chase --ties rer", "reroll")],
)
def test_completion(run, words, offered):
    env = {
        "_HEARTHRULE_COMPLETE": "bash_complete",
        "COMP_WORDS": f"hearthrule {words}",
        "COMP_CWORD": str(len(words.split())),
    }
    assert run("", env=env).stdout.split() == [f"plain,{offered}"]


def test_rolling_an_expression_loads_nothing_heavy():
    code = "import sys; from hearthrule.__main__ import main; sys.argv[1:] = ['roll', 'd20+5']; main()"
    code += "; print(*sys.modules)"
    loaded = set(
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout.split()
    )
    assert "hearthrule.dice.rolling" in loaded
    assert not loaded & {
        "click",
        "flint",
        "rich",
        "msgspec",
        "psutil",
        "hearthrule.rulebook",
        "hearthrule.engine.solver",
    }


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_is_clean():
    command = [sys.executable, "-m", "hearthrule", "roll", "d6", "--ask"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.read(4) == b"d6? "
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 130
        assert process.stderr.read().strip() == b"Stopped."


ODD_OUTCOMES = """
from typing import NamedTuple

class Haul(NamedTuple):
    thieves: int

    @property
    def share(self):
        return 6 // (self.thieves - 1)

    def __str__(self):
        return f"{self.share} each"

def haul(dice):
    return Haul(dice.roll("d3"))

def siege(dice, days=3):
    return float("inf") if dice.check("d4", 4) else days

def wait(dice, dc=6):
    return dice.repeat_and_count(lambda dice, _: dice.check("d6", dc), False, until=bool)
"""


def test_odd_outcomes_give_no_traceback(run):
    Path("odd.py").write_text(ODD_OUTCOMES)
    assert "Haul.share failed: ZeroDivisionError" in run("odds odd.py:haul --of share", status=2).stderr
    assert "Haul.__str__ failed" in run("roll odd.py:haul --faces 1", status=2).stderr
    assert "inf     25.00%" in run("odds odd.py:siege").stdout
    assert "not always a number" in run("sweep odd.py:siege --over days=1..2", status=2).stderr


def test_an_item_of_a_plain_tuple_is_a_measure(run):
    Path("odd.py").write_text(ODD_OUTCOMES)
    rows = json.loads(run("sweep odd.py:wait --over dc=4,6 --measure 1 --json").stdout)
    assert [row["value"] for row in rows] == [2, 6]


def test_compare_reads_options_as_odds_does(run):
    def chances(line):
        return next(row for row in run(line).stdout.splitlines() if row.startswith("prey ")).split()[1:3]

    assert chances("compare open-chase 'open-chase --no-cover' --prey-speed 40") == ["100%", "50.00%"]
    assert "cannot be given again" in run("compare attack --vary bonus=1,2 --bonus 7 --ac 9", status=2).stderr


def test_a_long_list_of_fractions_is_compact_or_refused(run):
    text = run("odds d20000 --json").stdout
    assert text.count("\n") == 1
    assert json.loads(text)["outcomes"][-1] == {"outcome": 20000, "probability": 5e-5, "fraction": "1/20000"}
    for option in ("--json", "--out all.csv"):
        assert "limit of 100 MB" in run(f"odds 600d100 {option}", status=2).stderr
    assert "limit of 100,000 rows" in run("odds d100001 --every-row", status=2).stderr
    assert "limit of 100,000 rows" in run("compare d100001 d6", status=2).stderr
