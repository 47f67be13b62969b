"""Corners of play that one evening does not reach."""

from functools import partial

import pytest

from hearthrule.campaign import upkeep


@pytest.mark.parametrize(
    ("house", "action", "params", "same_as"),
    [
        ({"flee": {"bonus": 2}}, "flee", {"bonus": 1}, {"bonus": 3}),
        ({"staged-chase": {"stages": 5}}, "chase", {}, {"stages": 5}),
        ({"open-chase": {"cover": False}}, "outrun", {}, {"cover": False}),
        ({"initiative": {"party_bonus": 2}}, "initiative", {}, {"bonus": 2}),
        ({"morale": {"modifier": 2}}, "morale", {}, {"bonus": 2}),
        ({"reaction": {"modifier": 2}}, "reaction", {}, {"bonus": 2}),
        ({"save": {"bonus": 2}}, "save", {"kind": "will"}, {"bonus": 2}),
        ({"poison": {"bonus": 2}}, "poison", {"who": "Hild", "kind": "leadfoot"}, {"bonus": 2}),
        ({"energy-drain": {"drain": 2}}, "drain", {"who": "Hild"}, {"amount": 2}),
        (
            {"exert": {"dc": 8, "spend": 2, "bonus": 1}},
            "exert",
            {"who": "Hild"},
            {"dc": 8, "spend": 2, "bonus": 1},
        ),
        ({"stay-alert": {"bonus": 2}}, "travel", {}, {"bonus": 2}),
        ({"ambush": {"preparation": 4}}, "ambush", {"monsters": "moor wolf"}, {"preparation": 4}),
    ],
)
def test_a_house_setting_reaches_play(demo, house, action, params, same_as):
    if action not in ("travel", "ambush"):
        demo.play("meet", monsters="moor wolf", seed=1)
    expected = str(demo.play(action, seed=1, **params | same_as))
    demo.undo()
    demo.change("house-rules", partial(upkeep.set_house, data=house))
    assert str(demo.play(action, seed=1, **params)) == expected
