"""What play does, and offers, when the game master says no more."""

from functools import partial

import pytest
from campaigns import who

from hearthrule import InputError
from hearthrule.campaign.advice import suggestions
from hearthrule.campaign.choosing import choose
from hearthrule.campaign.party import edit_character


def offered(campaign):
    with campaign.look() as play:
        return [one.action for one in suggestions(play)]


def edit(campaign, name, **values):
    campaign.change("edit", lambda play: edit_character(play, name, values))


@pytest.fixture
def pursued(demo):
    demo.change("house-rules", partial(choose, typed={"all": "basic"}))
    demo.play("meet", monsters="6 moor wolves", faces=[4, 4], seed=1)
    return demo


def test_drop_is_offered_beside_a_flight_that_cannot_work(pursued):
    assert offered(pursued)[1:3] == ["flee", "drop"]
    assert "try dropping goods" in pursued.forecast(trials=200).verdict
    assert "Dropped goods may yet" in pursued.play("flee").summary
    assert "drop" in offered(pursued)


def test_drop_is_not_offered_where_flight_is_rolled(demo):
    demo.play("meet", monsters="6 moor wolves", faces=[4, 4], seed=1)
    assert "drop" not in offered(demo)


@pytest.mark.parametrize(("what", "figure", "cost"), [("food", "rations", 6), ("gold", "gold", 60)])
def test_a_drop_always_costs_something(pursued, what, figure, cost):
    names = ["Hild", "Oswin", "Wren", "Tamsin"]
    before = sum(getattr(who(pursued, name), figure) for name in names)
    with pytest.raises(InputError, match="amount"):
        pursued.play("drop", what=what, amount=0)
    assert f"drops {cost} {figure}." in pursued.play("drop", what=what, faces=[6]).summary
    assert sum(getattr(who(pursued, name), figure) for name in names) == before - cost
    for name in names:
        edit(pursued, name, **{figure: "0"})
    with pytest.raises(InputError, match=f"no {figure} to drop"):
        pursued.play("drop", what=what)


def test_the_party_attacks_the_helpless_last(demo):
    demo.play("meet", monsters="3 cellar goblins", faces=[4, 4], seed=1)
    demo.play("poison", who="goblin 1", kind="poppy dart", faces=[1])
    entry = demo.play(
        "attack",
        who=["Hild", "Oswin", "Wren"],
        bonus=20,
        dice={
            "Hild": "19",
            "Hild damage": "8",
            "Oswin": "19",
            "Oswin damage": "6",
            "Wren": "19",
            "Wren damage": "6",
        },
    )
    assert "Cellar goblin 2, Cellar goblin 3 and Cellar goblin 1 fall" in entry.summary


def test_a_share_of_experience_is_rounded_once(demo):
    # 1,030 / 4 * 1.1 is 283.25.
    assert demo.play("award", xp=30, gold=1000).summary.count(" 283") == 4
    demo.save_rules("rule Flat\ninstead of award-xp\ngiven xp = 0\nresult xp + 1")
    assert demo.play("award", xp=30, gold=1000).summary.count(" 258") == 4
