import json
import shutil
import sqlite3
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from hearthrule import Campaign, InputError, odds, roll
from hearthrule.campaign import upkeep
from hearthrule.campaign.house_rules import set_house, use_at_table
from hearthrule.campaign.own_rules import save_rules
from hearthrule.campaign.saved_targets import saved_rules

DATA = Path(__file__).parent.parent / "data"
LEAP = "rule Leap\ngiven gap = 4  # In paces\nresult d6 >= gap\n"
TWICE = "rule Two leaps\nresult leap() + leap()\n"


def names(campaign):
    with campaign.look() as play:
        return [one.name for one in saved_rules(play.ledger)]


def test_saved_rules_call_one_another(demo):
    demo.save_rules(LEAP)
    demo.save_rules(TWICE)
    assert odds(demo.rule("two-leaps"))[2] == Fraction(1, 4)
    demo.save_rules(LEAP.replace("4", "5"), replace=True)
    assert odds(demo.rule("two-leaps"))[2] == Fraction(1, 9)


def test_renaming_leaves_one_rule_in_the_same_place(demo):
    demo.save_rules(LEAP + "rule Zed\nresult 1")
    demo.change("add-rule", partial(save_rules, text=LEAP.replace("Leap", "Zoom"), edited="Leap"))
    assert names(demo) == ["Zoom", "Zed"]
    demo.undo()
    assert names(demo) == ["Leap", "Zed"]


@pytest.mark.parametrize(
    "work",
    [
        partial(upkeep.remove, kind="rule", name="Leap"),
        partial(save_rules, text=LEAP.replace("Leap", "Jump"), edited="Leap"),
        partial(save_rules, text='rule Leap\nresult "far"', edited="Leap"),
    ],
)
def test_no_change_breaks_a_rule_that_calls_it(demo, work):
    demo.save_rules(LEAP + TWICE)
    with pytest.raises(InputError, match="would break Two leaps, at its line 2"):
        demo.change("change", work)
    assert odds(demo.rule("Two leaps"))[2] == Fraction(1, 4)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rule 2d6\nresult 1", "is dice"),
        ("rule Chase\nresult 1", "taken"),
        ("rule Travel\nresult 1", "taken"),
        ("rule leap\nresult 1", "already a rule"),
        ("rule Rare\ngiven n = 1\non d100 + n:\n  1-100: result 1", "No row covers 101"),
    ],
)
def test_a_rule_is_refused(demo, text, words):
    demo.save_rules(LEAP)
    with pytest.raises(InputError, match=words):
        demo.save_rules(text)
    assert names(demo) == ["Leap"]


def test_a_setting_used_at_the_table_is_written_into_the_text(demo):
    demo.save_rules(LEAP)
    demo.change("house-rules", partial(set_house, data={"mine": {"leap": {"gap": 2}}}))
    demo.change("house-rules", partial(use_at_table, rule=demo.rule("Leap"), settings={"gap": "6"}))
    assert demo.rule("Leap").source.text == LEAP.replace("4", "6")
    assert demo.play("roll", what="Leap", faces=[5]).summary == "Leap: no"


def test_every_command_knows_a_saved_rule(run, tmp_path):
    (tmp_path / "ours.rule").write_text(LEAP + TWICE)
    assert "Saved 2 rules" in run("campaign rules ours.rule --campaign b.hearthrule").output
    there = "--campaign b.hearthrule"
    assert "33.33%" in run(f"odds leap --gap 5 {there}").output
    assert run(f"roll {there} two leaps --faces 6,1").output.endswith("1\n")
    assert "16.67%" in run(f"sweep leap --over gap=5..6 {there}").output
    assert "gap = 3" in run(f"solve leap --over gap=1..6 --target 66% {there}").output
    assert "25.00%" in run(f"compare d2 two-leaps {there}").output
    run(f"card leap ours.rule:two-leaps --out card.svg {there}")
    assert "Two leaps" in (tmp_path / "card.svg").read_text()
    assert run(f"campaign rules {there}").output == f"{LEAP}\n{TWICE}"
    assert "Did you mean Leap?" in run(f"odds laep {there}", status=2).output
    run(f"campaign rules --remove two-leaps {there}")
    run(f"odds two-leaps {there}", status=2)


def test_a_saved_rule_follows_its_campaigns_house_rules(run, tmp_path):
    (tmp_path / "ours.rule").write_text("rule Sure thing\nresult attack(bonus: 30, ac: 10).hit")
    (tmp_path / "ours.toml").write_text('[attack]\nnatural_one = "miss"')
    run("campaign rules ours.rule")
    assert "99.75%" in run("odds sure-thing").output
    run("campaign house ours.toml")
    assert "95.00%" in run("odds sure-thing").output


OLD_RULES = [
    ({"dice": "a + a", "defaults": {"a": "d2"}}, {2: "1/4", 3: "1/2", 4: "1/4"}),
    ({"dice": "same(a) + same(a)", "defaults": {"a": "d2"}}, {2: "1/2", 4: "1/2"}),
    ({"dice": "a * 2", "defaults": {"a": "d2/2"}}, {1: "1/2", 2: "1/2"}),
    ({"dice": "d2 * a + b", "defaults": {"a": "1.5", "b": "1,000"}}, {1001: "1/2", 1003: "1/2"}),
    (
        {"dice": "d4 + Yes >= result + _x", "defaults": {"yes": "1", "result": "+4", "_x": "0"}},
        {False: "1/2", True: "1/2"},
    ),
    ({"dice": "d20", "rows": [[None, None, "success"]], "name": "2d6"}, {"success": "1"}),
    (
        {
            "dice": "d2",
            "rows": [[None, 1, 'a "b" {c} #d'], [2, 5, "2d6 wolves"], [4, None, "x"]],
            "name": 'Hit #2: "go"',
            "about": "x\ny " * 400,
        },
        {'a "b" {c} #d': "1/2", "2d6 wolves": "1/2"},
    ),
    (
        {"dice": "d4-3", "rows": [[None, -2, "a"], [-1, 0, "b"], [1, None, "c"]]},
        {"a": "1/4", "b": "1/2", "c": "1/4"},
    ),
]


@pytest.mark.parametrize("way", ["file", "export"])
@pytest.mark.parametrize(("fields", "right"), OLD_RULES)
def test_a_rule_of_format_1_becomes_text_with_the_same_odds(tmp_path, fields, right, way):
    export = json.loads((DATA / "format-1.json").read_text())
    old = {"name": "Old", "rows": [], "together": False, "notes": [], "defaults": {}, "about": ""} | fields
    key, number = old["name"].lower().replace(" ", "-"), len(export["journal"]) + 1
    entry = {
        "action": "add-rule",
        "summary": "Saved.",
        "number": number,
        "changes": [["rule", key, None, json.dumps(old)]],
    }
    export["records"]["rule"][key] = old
    for one in export["journal"]:
        one["status"] = one["status"].replace("undone", "dropped")
    export["journal"].append(entry)
    if way == "file":
        shutil.copy(DATA / "format-1.hearthrule", tmp_path / "old")
        with sqlite3.connect(tmp_path / "old") as file:
            file.execute("UPDATE journal SET status = 'dropped' WHERE status = 'undone'")
            file.execute("INSERT INTO records VALUES ('rule', ?, ?)", (key, json.dumps(old)))
            file.execute(
                "INSERT INTO journal VALUES (?, 'done', NULL, ?)",
                (number, json.dumps(entry, separators=",:")),
            )
        file.close()
    with Campaign(tmp_path / "old") as campaign:
        if way == "export":
            campaign.restore(json.dumps(export).encode())
        [name] = set(names(campaign)) - {"Haggle"}
        assert name == ("2d6 (a rule)" if key == "2d6" else old["name"])
        campaign.undo()
        assert names(campaign) == ["Haggle"]
        campaign.redo()
        assert odds(campaign.rule(name)) == {outcome: Fraction(chance) for outcome, chance in right.items()}
        if "2d6 wolves" in right:
            assert "2d6 comes to 7." in str(roll(campaign.rule(name), faces=[2, 3, 4]))
        with Campaign(tmp_path / "copy") as copy:
            copy.restore(b"".join(campaign.export()))
            assert copy.rule(name).source.text == campaign.rule(name).source.text
