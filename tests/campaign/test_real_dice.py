"""A typed die is never rerolled, dropped or refused for being spare, and what is announced is what is rolled."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from campaigns import next_step, who
from generated_fights import campaign_of, generated
from generated_table_rules import first_option, table_rules

from hearthrule import Campaign, InputError, odds
from hearthrule.campaign.actions import actions
from hearthrule.campaign.campaign import StaleError
from hearthrule.campaign.play import Play
from hearthrule.campaign.replay import Replay
from hearthrule.lab.measures import Measure


@pytest.fixture
def fight(demo):
    demo.play("meet", monsters="2 hedge robbers", faces=[4, 4], seed=3)
    return demo


def test_targets_do_not_shift_when_one_falls(tmp_path):
    roster = "Ann,fighter 1,1,10,sword\nBob,fighter 1,8,19,sword\nCy,fighter 1,8,10,sword"
    with campaign_of(tmp_path / "three", roster) as campaign:
        campaign.play("meet", monsters="2 hedge robbers", faces=[4, 4, 10, 10, 10, 10])
        assert [one.words for one in campaign.preview("foes-attack").roll_odds] == ["hits Ann", "hits Bob"]
        entry = campaign.play("foes-attack", faces="15,3,1,12,6")
        assert {"Hedge robber 2 misses Bob.", "Not needed: 6."} <= set(entry.account)
        assert [who(campaign, name).hp for name in ("Ann", "Bob", "Cy")] == [0, 8, 8]


@pytest.mark.parametrize(
    ("action", "params", "faces", "correction"),
    [
        ("damage", {"who": "Hild", "amount": "2d6"}, [1, 1], {"who": "Oswin"}),
        ("damage", {"who": "Hild", "amount": "2d6"}, [1, 5], {"amount": "2d8"}),
        ("save", {"who": "Hild", "kind": "will"}, [13], {"who": "Oswin"}),
        ("attack", {"who": "Wren"}, [19, 2], {"who": "Tamsin"}),
        ("attack", {"who": "Wren"}, [19, 2], {"at": "robber 2"}),
        ("oil", {"at": "robber 1", "who": "Wren"}, [19, 2], {"who": "Oswin", "at": "robber 2"}),
    ],
)
def test_a_correction_keeps_the_faces_whoever_they_now_belong_to(fight, action, params, faces, correction):
    fight.play(action, faces=faces, **params)
    entry = fight.correct(**correction)
    assert [(cast.face, cast.entered) for cast in entry.dice] == [(face, True) for face in faces]


@pytest.mark.parametrize("typed", [{"faces": [3, 2]}, {"dice": {"Wren": 3, "Wren damage": 2}}])
def test_damage_typed_for_a_miss_is_there_when_it_becomes_a_hit(fight, typed):
    assert "Not needed" in fight.play("attack", who="Wren", **typed).account[-1]
    fight.correct(bonus=1)
    assert [(cast.face, cast.entered) for cast in fight.correct(bonus=15).dice] == [(3, True), (2, True)]


@pytest.fixture
def ogre(tmp_path):
    roster = "Ann,fighter 1,30,10,1d12\nBob,fighter 1,30,10,2d6\nCy,fighter 1,30,10,2d6"
    with campaign_of(tmp_path / "three", roster) as campaign:
        campaign.play("meet", monsters="bridge ogre", seed=1)
        yield campaign


def damage_of(entry):
    return [(one.face, one.summed) for one in entry.dice if one.role == "damage" and one.entered]


@pytest.mark.parametrize("attack", [19, 2])
@pytest.mark.parametrize("by_owner", [False, True])
@pytest.mark.parametrize(("face", "kept"), [(4, [(4, 0)]), (9, [])])
def test_a_face_that_is_handed_on_is_never_read_as_a_total(ogre, attack, by_owner, face, kept):
    typed = {"dice": {"Ann": attack, "Ann damage": face}} if by_owner else {"faces": [attack, face]}
    ogre.play("attack", who="Ann", **typed)
    ogre.correct(who="Bob")
    assert damage_of(ogre.correct(bonus=20)) == kept
    assert damage_of(ogre.correct(who="Ann")) == [(face, 0)]


def test_a_total_that_is_handed_on_stays_one(ogre):
    ogre.play("attack", who="Bob", faces=[19, 9])
    assert damage_of(ogre.correct(who="Cy")) == [(5, 2), (4, 2)]


@pytest.mark.parametrize(
    ("name", "typed", "bonus", "thrown"),
    [
        ("Ann", "19,10", 0, [("", 19), ("damage", 10)]),
        ("Bob", "19,10", 0, [("", 19), ("damage", 5), ("damage", 5)]),
        ("Bob", "19,6,1", 0, [("", 19), ("damage", 6), ("damage", 1)]),
        ("Ann", "1,15,3", 20, [("", 1), ("second roll", 15), ("damage", 3)]),
        ("Ann,Ann", "19,18,2,3", 0, [("", 19), ("damage", 2), ("", 18), ("damage", 3)]),
    ],
)
def test_numbers_beyond_the_attacks_are_for_what_follows(ogre, name, typed, bonus, thrown):
    entry = ogre.play("attack", who=name, bonus=bonus, dice={name[:3]: typed})
    assert ([(one.role, one.face) for one in entry.dice], entry.spare) == (thrown, [])


def test_damage_typed_after_a_miss_waits_for_a_correction(ogre):
    assert ogre.play("attack", who="Ann", dice={"Ann": "2,10"}).account[-1] == "Not needed: Ann damage 10."
    assert ogre.correct(bonus=20).faces == [2, 10]


def test_a_foes_damage_and_that_of_a_groups_own_attack_may_follow_too(ogre):
    assert ogre.play("foes-attack", dice={"ogre": "19,2"}).spare == []
    ogre.save_rules("rule Bell\ninstead of attack\nresult 2d10 >= 11")
    assert ogre.play("attack", who="Ann", dice={"Ann": "7,8,10"}).faces == [7, 8, 10]


def test_damage_that_the_weapon_cannot_do_is_refused_at_its_box(ogre):
    with pytest.raises(InputError, match="13") as caught:
        ogre.play("attack", who="Ann", dice={"Ann": "19,13"})
    assert caught.value.parameter == "die:Ann"


def test_a_correction_is_refused_if_another_writer_acts_first(fight, monkeypatch):
    fight.play("damage", who="Hild", amount=1)
    usual = Replay.on

    def overtaken(*arguments):
        monkeypatch.undo()
        with Campaign(fight.path) as other:
            other.play("damage", who="Wren", amount=1)
        return usual(*arguments)

    monkeypatch.setattr(Replay, "on", overtaken)
    with pytest.raises(StaleError):
        fight.correct(amount=5)
    assert (who(fight, "Hild").hp, who(fight, "Wren").hp) == (25, 8)


@pytest.mark.parametrize("total", [2, 5, 6, 9, 12])
@pytest.mark.parametrize("action", ["flee", "morale"])
def test_one_number_for_two_dice_is_their_total(fight, action, total):
    entry = fight.play(action, faces=[total])
    assert (sum(entry.faces), sum(fight.correct(bonus=1).faces)) == (total, total)
    assert f"({total} in all)" in entry.account[0]
    assert entry.account[0].endswith("[typed]")


@pytest.mark.parametrize("amount", ["3d6", "2d8", "d12", "2d6+1"])
def test_a_typed_total_outlives_a_change_of_dice(fight, amount):
    fight.play("damage", who="Hild", amount="2d6", faces=[7])
    entry = fight.correct(amount=amount)
    assert (sum(entry.faces), all(cast.entered for cast in entry.dice)) == (7, True)
    assert "2d6 (7 in all)" in fight.correct(amount="2d6").account[0]


def test_a_face_that_can_only_be_a_total_becomes_one(fight):
    fight.play("roll", what="d20", faces=[9])
    assert fight.correct(what="2d6").summary == "2d6: 9"


def test_an_owner_and_a_side_may_be_named_in_short(fight):
    entry = fight.play(
        "attack",
        who="party",
        dice={"hi": [2, 2], "Os": 2, "wren": 2, "Tam": 19, "Tam damage": 1, "Os damage": 3},
    )
    assert (entry.faces, entry.account[-1]) == ([2, 2, 2, 2, 19, 1], "Not needed: Oswin damage 3.")


def test_one_of_two_dice_can_be_left_to_roll_and_is_marked(fight):
    assert fight.play("morale", faces="5,_").account[0].endswith("[5 typed]")
    assert fight.play("roll", what="2d20kh1", faces="9,_").faces[0] == 9


def test_spare_dice_are_not_refused(fight):
    fight.play("damage", who="robber 2", amount=4)
    assert (
        fight.play("attack", who="Hild", dice={"Hild": [19, 17], "Hild damage": 8}).account[-1]
        == "Not needed: Hild 17."
    )
    fight.undo()
    assert (
        fight.play("chase", stages=3, dice={"predator": [1, 1, 1], "prey": [20, 20, 20]})
        .account[-1]
        .startswith("Not needed")
    )


@pytest.mark.parametrize("typed", [{"faces": "3,x"}, {"dice": {"Wren dmg": 3}}])
def test_what_makes_no_sense_is_still_refused(fight, typed):
    with pytest.raises(InputError):
        fight.play("attack", who="Wren", seed=1, **typed)


@pytest.mark.parametrize(
    ("action", "params", "words", "chance"),
    [
        ("roll", {"what": "2d6 >= 7"}, "yes", Fraction(7, 12)),
        ("roll", {"what": "dungeon omens"}, "A boot, still warm", Fraction(1, 6)),
        ("roll", {"what": "morale", "given": "score=8"}, "yes", Fraction(13, 18)),
        ("damage", {"who": "Hild", "amount": "2d6"}, "7", Fraction(1, 6)),
        ("damage", {"who": "Hild", "amount": "d20"}, "10 or more", Fraction(11, 20)),
    ],
)
def test_any_roll_has_odds_beforehand(fight, action, params, words, chance):
    assert {one.words: one.chance for one in fight.preview(action, **params).roll_odds}[words] == chance


def test_a_reaction_has_odds_beforehand(fight):
    assert [one.chance * 36 for one in fight.preview("reaction").roll_odds].count(16) == 1


def some_action(random, campaign, monsters):
    """An action, its parameters, and a correction to them."""
    with campaign.look() as play:
        ours, theirs = ([one.name for one in side] for side in (play.party, play.foes))
    one, other, foe = random.choice(ours), random.choice(ours), random.choice(theirs or ours)
    bonus = {"bonus": random.randint(-9, 9)}
    options = {
        "attack": (
            random.choice([{}, {"who": one}, {"aims": [f"{one}={foe}"]}]),
            random.choice([bonus, {"who": other}]),
        ),
        "foes-attack": (random.choice([{}, {"at": one}]), random.choice([bonus, {"at": other}])),
        "oil": ({"who": one, "at": foe}, {"who": other}),
        "damage": ({"who": one, "amount": "2d4"}, {"who": other}),
        "heal": ({"who": "party", "amount": "d8"}, {"who": other}),
        "save": ({"who": one, "kind": "dodge"}, {"who": other}),
        "poison": ({"who": one, "kind": "leadfoot"}, {"who": foe}),
        "exert": ({"who": one}, {"who": other}),
        "roll": ({"what": "3d6"}, {"what": "d6+d6"}),
        **dict.fromkeys(("meet", "ambush", "join"), ({"monsters": monsters}, {"monsters": "2 moor wolves"})),
        **dict.fromkeys(("initiative", "morale", "flee", "chase", "travel", "reaction"), ({}, bonus)),
        **dict.fromkeys(("outrun", "evade", "rest", "end"), ({}, {})),
        "counter": ({"name": "luck", "to": 2, "who": one}, {"who": other}),
        "drop": ({"what": "nothing"}, {}),
        "drain": ({"who": one}, {"who": other}),
        "pay": ({"costs": random.choice(["slow", "slow,lost"])}, {}),
    }
    rolls_nothing = {"prepare", "watch", "scene", "note", "douse", "cast", "afflict", "cure", "award"}
    assert options.keys() | rolls_nothing | {"level-up"} == actions().keys()
    name = random.choice([*options, *[next_step(campaign)] * 20])
    return name, *options.get(name, ({}, {}))


def an_evening(seed, path, has_rules=False):
    random = Random(seed)
    campaign, monsters = generated(random, path)
    with campaign:
        if has_rules:
            campaign.save_rules(table_rules(random))
        campaign.play("meet", monsters=monsters, seed=seed)
        for _ in range(30):
            with campaign.look() as play:
                if all(one.dead for one in play.party):
                    return
            yield random, campaign, *some_action(random, campaign, monsters)


@pytest.mark.parametrize("seed", range(20))
def test_the_odds_shown_first_are_those_of_what_is_rolled(seed, tmp_path, monkeypatch):
    rolled, checked, usual = [], 0, Play.by

    def noted(play, rule, who="", role="", shown=None, /, **params):
        if shown and type(play) is Play:
            rolled.append((who, role, Measure(shown[0]).read(odds(rule, house=play.house, **params)).value))
        return usual(play, rule, who, role, shown, **params)

    monkeypatch.setattr(Play, "by", noted)
    for random, campaign, action, params, _ in an_evening(seed, tmp_path / "campaign"):
        rolled.clear()
        try:
            shown = campaign.preview(action, **params).roll_odds
            entry = campaign.play(action, seed=random.randrange(10**6), **params)
        except InputError:
            continue
        assert bool(shown) or not entry.dice
        for name, role, chance in rolled:
            # A save against a bite's poison follows from the hit, whose odds were shown.
            if not (role and action == "foes-attack"):
                assert (name, chance) in {(one.who, one.chance) for one in shown}
                checked += 1
    assert checked


@pytest.mark.parametrize("seed", range(32))
def test_no_correction_changes_a_typed_face(seed, tmp_path):
    def typed(entry):
        return Counter(cast.face for cast in (*entry.dice, *entry.spare) if cast.entered)

    checked = 0
    for random, campaign, action, params, correction in an_evening(seed, tmp_path / "campaign", seed >= 20):
        params, correction = (some | {"decide": first_option} for some in (params, correction))
        try:
            entry = campaign.play(
                action, ask=lambda request, pick=random.choice: pick(request.die.faces), **params
            )
            corrected = campaign.correct(**correction)
        except InputError:
            continue
        assert typed(corrected) == typed(entry)
        idle = {(cast.owner, cast.die) for cast in corrected.spare}
        assert not idle & {(cast.owner, cast.die) for cast in corrected.dice if not cast.entered}
        checked += 1
    assert checked


def test_a_total_that_is_too_high_is_not_blamed_on_a_face(demo):
    with pytest.raises(InputError, match=r"3d6 cannot come to 19\. Its totals are 3 to 18"):
        demo.play("roll", what="3d6", faces=[19])
