"""A rule of the group's own changes a slot's roll, and leaves the rest of the side that was picked."""

from fractions import Fraction

import pytest
from campaigns import pick, who

from hearthrule import InputError
from hearthrule.campaign.actions import offered
from hearthrule.fight.sheet import unused_figures
from hearthrule.rulebook.slots import SLOTS
from hearthrule.words.gallery import starter_for


def test_a_groups_own_saves_keep_basics_names(demo):
    pick(demo, all="basic")
    demo.save_rules(
        'rule Luck\ninstead of save\ngiven kind = "death"\nresult d20 >= if(kind = "wands", 6, 16)'
    )
    chances = [
        demo.preview("save", kind=kind, who=["Hild"]).roll_odds[0].chance for kind in ("wands", "death")
    ]
    assert chances == [Fraction(3, 4), Fraction(1, 4)]
    for kind, verdict in (("wands", "Saved"), ("death", "Failed")):
        assert verdict in demo.play("save", kind=kind, who=["Hild"], faces=[10]).summary


def face_of_the_table(campaign):
    """Each action that is offered with its parameters, and the figures that no sheet shows."""
    with campaign.look() as play:
        names, unused = (
            [name for group in offered(play.house).values() for name in group],
            unused_figures(play.house),
        )
    return {name: [one.name for one in campaign.action(name).parameters] for name in names}, unused


@pytest.mark.parametrize("side", ["post", "basic"])
@pytest.mark.parametrize("name", [name for name in SLOTS if name not in ("alertness", "running-away")])
def test_a_stand_in_keeps_the_picked_sides_actions_and_sheet(demo, name, side):
    pick(demo, all="basic")
    if side == "post":
        pick(demo, all=side)
    before = face_of_the_table(demo)
    demo.save_rules(starter_for(SLOTS[name].rule).text)
    assert face_of_the_table(demo) == before


def test_a_stand_in_for_flight_leaves_basics_other_ways_out(basic):
    basic.save_rules(starter_for("flee").text)
    buttons, _ = face_of_the_table(basic)
    assert ("chase" in buttons, buttons["drop"]) == (False, ["what", "amount"])


def test_a_figure_that_a_stand_in_reads_is_shown(basic):
    basic.save_rules(
        'rule Sharp\ninstead of surprise\nfor each one in party:\n  if one.perception > 3: result "foes"\nresult "nobody"'
    )
    assert face_of_the_table(basic)[1] == {"pool", "alertness"}


@pytest.mark.parametrize(("face", "level", "hp"), [(6, 4, 26), (1, 2, 13)])
def test_on_basics_path_a_groups_own_drain_takes_levels(basic, face, level, hp):
    basic.save_rules(
        "rule Grip\ninstead of energy-drain\ngiven pool = 1\ngiven drain = 1\nresult pool - if(d6 = 6, 0, 2 * drain)"
    )
    basic.play("drain", who="Hild", faces=[face])
    assert (who(basic, "Hild").level, who(basic, "Hild").max_hp) == (level, hp)


@pytest.mark.parametrize(
    ("result", "summary"),
    [
        ("yes", "Wren shakes off the poison."),
        ("no", "Wren dies of the poison."),
        ('saved: no, effect: "sick", duration: 2, unit: "day"', "Wren is sick for 2 days."),
    ],
)
def test_on_basics_path_a_groups_own_poison_is_the_save(basic, result, summary):
    basic.save_rules(f"rule Venom\ninstead of poison\nresult {result}")
    assert basic.play("poison", who="Wren").summary == summary


def test_on_basics_path_a_groups_own_oil_has_basics_die_and_rounds(basic):
    basic.save_rules("rule Flame\ninstead of oil\ngiven burn = 1d4\nresult roll burn + 1")
    basic.play("oil", at="Hild", faces=[8])
    assert (who(basic, "Hild").hp, who(basic, "Hild").burning) == (17, 1)


def test_on_basics_path_a_groups_own_casting_still_prepares(basic):
    basic.save_rules(starter_for("cast").text)
    basic.play("prepare", who="Tamsin", spells="Sleep")
    with pytest.raises(InputError, match="no Charm prepared"):
        basic.play("cast", who="Tamsin", spell="Charm")
    basic.play("cast", who="Tamsin", spell="Sleep", faces=[1])
    assert who(basic, "Tamsin").slots == (1,)
