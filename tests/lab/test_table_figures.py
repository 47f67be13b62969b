from fractions import Fraction
from functools import partial

import pytest

from hearthrule import InputError, odds, roll, solve, sweep
from hearthrule.campaign.house_rules import use_at_table
from hearthrule.fight.combat_stats import arms
from hearthrule.rulebook import find_rule


def test_a_figure_sweeps_like_a_parameter():
    rows = sweep(
        "strike", "damage", over={"weapons.sword.to-hit": "0..2", "ac": [11, 21]}, bonus=0, damage="sword"
    )
    assert [row["value"] for row in rows] == [Fraction(9, 2) * hits / 20 for hits in (10, 1, 11, 1, 12, 2)]
    assert rows[0]["weapons.sword.to_hit"] == 0


def test_the_fighters_multiple_is_solved_and_kept_in_a_house_file():
    fighter = {"level": 15, "style": "scaling"}
    [best, *_] = solve("fighter", "attacks", over={"fighter-multiples.15": "1..8"}, goal=2, **fighter)
    assert best["fighter-multiples.13-15"] == 2
    house = {"tables": {"fighter-multiples": {"figures": {"13-15": 2}}}}
    assert roll("fighter", house=house, **fighter).outcome.attacks == 2
    assert roll("fighter", house=house, level=12, style="scaling").outcome.attacks == 4


def test_a_swept_figure_leaves_the_rest_of_the_house_alone():
    house = {"chase": {"per_5ft": 3}, "tables": {"mounts": {"figures": {"heavy horse": 35}}}}
    riders = {"predator_mount": "light horse", "prey_mount": "heavy horse"}
    [row] = sweep("chase", "winner=prey", over={"mounts.light-horse": [45]}, house=house, **riders)
    assert row["value"] == odds("chase", predator_speed=45, prey_speed=35, per_5ft=3).of("winner")["prey"]


def test_the_command_takes_a_figure(run):
    said = run(
        "solve fighter --level 15 --style scaling --over fighter-multiples.15=1..8 --measure attacks --goal 2"
    )
    assert "fighter multiples (13-15) to 2" in said.stdout


def test_a_figure_is_saved_for_the_table_and_taken_back(demo):
    def attacks_with(multiple):
        settings = {"fighter-multiples.4": multiple}
        demo.change("house-rules", partial(use_at_table, rule=find_rule("fighter"), settings=settings))
        with demo.look() as play:
            return arms(play.house, play.character("Hild")).attacks, list(play.house.tables)

    assert attacks_with(5) == (5, ["fighter-multiples"])
    assert attacks_with("3") == (3, ["fighter-multiples"])
    assert attacks_with(2) == (2, [])


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("fighter-multipls.4", [1], "Did you mean fighter-multiples"),
        ("mounts.pony", [1], "fighter uses no table called 'mounts'"),
        ("fighter-multiples.4-9", [1], "no row '4-9'"),
        ("fighter-multiples.4", [0], "from 1 to 20"),
        ("weapons.sword", [1], "Name a column"),
        ("weapons.swrod.damage", [1], "Did you mean sword"),
    ],
)
def test_a_slip_is_named(name, values, words):
    with pytest.raises(InputError, match=words):
        sweep("fighter", "attacks", over={name: values}, level=4)
