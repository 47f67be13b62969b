"""A typed total never stands for faces that matter, and a mistyped die can be mended."""

import pytest
from campaigns import conditions, who

from hearthrule import InputError

BONES = """rule Three bones
instead of grievous-injury
hand = pool(3d6)
if count(hand = 6) > 0: heal who by 1
otherwise if count(hand = 1) > 0: kill who
"""


@pytest.fixture
def fight(demo):
    demo.play("meet", monsters="2 bridge ogres", faces=[4, 4], seed=3)
    return demo


def faces(entry, owner):
    return [one.face for one in entry.dice if one.owner == owner]


@pytest.mark.parametrize("total", [5, 10])
def test_a_total_does_not_decide_an_injury_that_counts_faces(demo, total):
    demo.save_rules(BONES)
    hurt = {"who": "Wren", "amount": who(demo, "Wren").hp}
    with pytest.raises(InputError, match="Give all 3 faces") as caught:
        demo.play("damage", hurt, dice={"Wren injury": total})
    assert caught.value.parameter == "die:Wren injury"
    demo.play("damage", hurt, dice={"Wren injury": "6,3,1"})
    assert who(demo, "Wren").hp == 1


@pytest.mark.parametrize("total", [5, 10])
@pytest.mark.parametrize(
    "what",
    [
        "3d6kh2",
        "3d6dl1",
        "3d6ro1",
        "3d6rr1",
        "3d6!",
        "3d6x",
        "3d6min2",
        "3d6max4",
        "count(3d6 >= 5)",
        "pool(3d6, d8)kh2",
    ],
)
def test_a_total_is_refused_wherever_faces_matter(demo, what, total):
    with pytest.raises(InputError, match="Give all 3 faces"):
        demo.play("roll", what=what, faces=[total])
    assert demo.play("roll", what=what, faces=[5, "_"]).faces[0] == 5
    demo.play("roll", what="3d6", faces=[total])
    with pytest.raises(InputError, match="Give all 3 faces"):
        demo.correct(what=what)


def test_a_total_is_refused_for_cards(demo):
    demo.save_rules("rule Draw\nhand = deal(3, d13, 4)\nresult max(hand)")
    with pytest.raises(InputError, match="3 cards"):
        demo.play("draw", faces=[10])
    assert demo.play("draw", faces=[10, 2, 3]).faces == [10, 2, 3]


@pytest.mark.parametrize(
    ("what", "outcome"),
    [("3d6 * 10", 100), ("max(3d6, 12)", 12), ("{3d6, 11}kl1", 10), ("3d6 [fire] + 1", 11)],
)
def test_a_total_serves_wherever_dice_are_only_summed(demo, what, outcome):
    assert demo.play("roll", what=what, faces=[10]).summary.endswith(f": {outcome}")


def test_a_mistyped_die_is_mended_and_the_rest_stay(fight):
    first = fight.play("attack", dice={"Wren": 4}, seed=1)
    mended = fight.correct(dice={"wren": "19", "Wren damage": 3})
    assert (faces(mended, "Wren"), faces(mended, "Wren damage")) == ([19], [3])
    assert [one for one in mended.dice if one.who != "Wren"] == [
        one for one in first.dice if one.who != "Wren"
    ]
    assert "Not needed: Wren damage 3." in fight.correct(dice={"Wren": 4}).account
    fight.correct(dice={"Wren damage": 2})
    assert faces(fight.correct(dice={"Wren": 19}), "Wren damage") == [2]


@pytest.mark.parametrize(
    ("first", "mend", "total"),
    [("1,2,3", "_,6", 10), ("1,2,3", "15", 15), ("10", "12", 12), ("10", "6,6,1", 13), ("10", "_", 10)],
)
def test_faces_and_totals_mend_one_another(demo, first, mend, total):
    owner = demo.play("roll", what="3d6", faces=first).dice[0].owner
    entry = demo.correct(dice={owner: mend})
    assert (entry.summary, entry.spare) == (f"3d6: {total}", [])


@pytest.mark.parametrize(("dice", "words"), [({"Wren": 21}, "no face 21"), ({"Nobody": 3}, "No die")])
def test_a_mend_that_makes_no_sense_is_refused(fight, dice, words):
    fight.play("attack", dice={"Wren": 4})
    with pytest.raises(InputError, match=words):
        fight.correct(dice=dice)


@pytest.mark.parametrize(("saved", "face", "after"), [("yes", 1, 0), ("no", 20, 1)])
def test_the_posts_poison_is_resisted_by_the_groups_own_save(demo, saved, face, after):
    demo.save_rules(f"rule Fate\ninstead of save\nresult {saved}")
    demo.play("poison", who="Wren", kind="stillwater", faces=[face])
    assert len(conditions(demo, "Wren")) == after
