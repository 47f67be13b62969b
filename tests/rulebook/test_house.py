import re
from fractions import Fraction
from pathlib import Path

import pytest
from test_properties import EXAMPLES

from hearthrule import InputError, load_house, odds, roll, rule

HOUSE = """
[chase]
per-5ft = "+3"

[Attack]
Natural_One = "confirm"

[fighter]
style = "scaling"

[mine.leap]
bonus = 2

[tables.flee]
dice = "d6"
rows = [{ range = "1–5", result = "fight" }, { range = 6, result = "clean" }]

[tables.weapons]
add = [{ name = "Flail", damage = "2d4", to_hit = 1 }, { name = "Sword", damage = "1d12" }]
"""


@pytest.fixture
def house(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE, encoding="utf-8")
    return load_house(tmp_path / "house.toml")


def test_defaults_apply_until_a_value_is_given(house):
    assert odds("chase", prey_speed=20, house=house).of("winner")["predator"] == Fraction(309, 400)
    assert odds("chase", prey_speed=20, per_5ft=2, house=house) == odds("chase", prey_speed=20)


def test_rules_that_build_on_a_rule_follow_its_settings(house):
    assert odds("staged-chase", prey_speed=20, house=house) == odds("staged-chase", prey_speed=20, per_5ft=3)
    expected = odds("rounds-to-kill", level=4, foe_ac=5, style="scaling", natural_one="confirm")
    assert (
        odds("rounds-to-kill", level=4, foe_ac=5, house=house).of("rounds").mean == expected.of("rounds").mean
    )


def test_tables_are_replaced_or_added_to(house):
    assert odds("flee", house=house).of("result")["clean"] == Fraction(1, 6)
    damage = [
        roll("fighter", level=1, weapon=name, house=house).outcome.damage
        for name in ("flail", "sword", "mace")
    ]
    assert damage == ["2d4", "1d12", "1d6"]


def test_a_users_own_rule_takes_defaults(house):
    @rule
    def leap(dice, bonus: int = 0):
        return bonus

    assert roll(leap, house=house).outcome == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_as_windows_saves_it(tmp_path, house, encoding):
    (tmp_path / "saved.toml").write_text(HOUSE, encoding=encoding, newline="\r\n")
    assert odds("flee", house=tmp_path / "saved.toml") == odds("flee", house=house)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[chase]\nper_5tf = 3", r"\[chase\].*per_5tf.*Did you mean per_5ft"),
        ("[chase]\nties = 'pray'", "ties must be.*Did you mean prey"),
        ("[chse]\nties = 'prey'", "Did you mean chase"),
        ("natural_one = 'miss'", r"under a heading, such as \[attack\]"),
        ("[chase]\nties = prey", "line 2.*quotes"),
        ("[surprise]\nterrain = 'wildernes'", "terrain.*Did you mean wilderness"),
        ("[fighter]\nweapon = 'swrod'", "weapon.*Did you mean sword"),
        ("[chase]\nprey_mount = 'lite horse'", "prey_mount.*Did you mean light horse"),
        ("[tables.flea]\nrows = []", "Did you mean flee"),
        ("[tables.flee]\nrow = []", "Did you mean rows"),
        ("[tables.flee]\nrows = [{range = '2-6', result = 'fight'}]", "no row covers 7-12"),
        ("[tables.flee]\nrows = [{range = 'low', result = 'fight'}]", "row 1: range"),
        ("[tables.weapons]\nadd = [{name = 'x', damge = 'd6'}]", "row 1.*Did you mean damage"),
        ("[tables.evasion]\nrows = [{range = '1+', pursuers_from = [2], chances = [5]}]", "rise from 1"),
    ],
)
def test_a_slip_is_named(run, text, words):
    Path("house.toml").write_text(text)
    assert re.search(words, run("roll chase --house house.toml", status=2).stderr)


def test_a_modifier_never_falls_off_a_table_silently(house):
    with pytest.raises(InputError, match="no row for 7"):
        odds("flee", dark=True, house=house)


def test_the_starter_file_with_every_line_switched_on_changes_nothing(run):
    run("house new")
    assert "changes nothing" in run("house check").stdout
    assert "there already" in run("house new", status=2).stderr
    Path("all.toml").write_text(re.sub("(?m)^# ", "", Path("house.toml").read_text("utf-8")), "utf-8")
    everything = load_house("all.toml")
    assert len(everything.tables) > 20
    for name, params in EXAMPLES.items():
        assert odds(name, house=everything, **params) == odds(name, **params)


def test_a_pasted_line_with_dice_for_a_weapon(run):
    Path("house.toml").write_text("[fighter]\nweapon\u00a0=\u00a0'2d4'", encoding="utf-8")
    assert "2d4" in run("roll fighter --level 1 --house house.toml").stdout


def test_a_level_past_the_table_is_told_where_it_ends():
    with pytest.raises(InputError, match=r"no row for 12\. Its rows end at 10"):
        roll("spell-slots", caster="elf", level=12)
