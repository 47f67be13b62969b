"""A gallery rule has the odds of the shipped rule that it retells, or else those worked out here."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import icepool
import pytest
from icepool import d, d6, d10, d20

from hearthrule import Campaign, odds, read_rule, replay, roll
from hearthrule.words.gallery import AT_THE_TABLE, STARTERS, gallery

# The rules that act are tested at a table, in test_table_rules and test_slots.
ENTRIES = {
    entry.name: entry
    for name, shelf in gallery().items()
    if name not in (AT_THE_TABLE, STARTERS)
    for entry in shelf
}
ANSWERS = {}


def answers(name, **settings):
    """Marks a function that gives a rule's odds, or only their mean, for every mix of these settings."""

    def mark(function):
        ANSWERS[name] = (
            function,
            [dict(zip(settings, mix, strict=True)) for mix in product(*settings.values())],
        )
        return function

    return mark


def chances(die):
    return {outcome: die.probability(outcome) for outcome in die}


def either(chance, yes, no):
    return {yes: Fraction(chance), no: 1 - Fraction(chance)}


def brute_force(function, *sides):
    throws = list(product(*(range(1, one + 1) for one in sides)))
    counts = Counter(function(*throw) for throw in throws)
    return {outcome: Fraction(count, len(throws)) for outcome, count in counts.items()}


def first_to(wins, losses, chance):
    """Playing all the games out cannot change who got there first."""
    games = wins + losses - 1
    return sum(comb(games, n) * chance**n * (1 - chance) ** (games - n) for n in range(wins, games + 1))


@answers("Plain attack", bonus=(-5, 5, 20), ac=(10, 18))
def _(**settings):
    return either(odds("attack", natural_one="miss", **settings).of("hit")[True], "hit", "miss")


@answers("Miss confirmation", bonus=(0, 16, 35), ac=(13, 22), penalty=(10, 25))
def _(**settings):
    return either(odds("attack", **settings).of("hit")[True], "hit", "miss")


@answers("Flurry of blows", bonus=(6, 21), blows=(1, 4), step=(2, 5))
def _(bonus, blows, step):
    return odds("full-attack", bonuses=[bonus - step * n for n in range(blows)], ac=20).of("hits")


@answers("Iron fighter", level=(1, 5), ac=(12, 26))
def _(level, ac):
    return odds("rounds-to-kill", level=level, style="scaling", foe_ac=ac).of("rounds").mean


@answers("Toe to toe", hero=(5, 20), ogre=(9, 19))
def _(hero, ogre):
    duel = odds("duel", a_hp=hero, a_bonus=4, b_hp=ogre, b_bonus=2, b_damage="1d10")
    return either(duel.of("winner")["a"], "hero wins", "ogre wins")


@answers("Street chase", hunter=(0, 6), hunter_speed=(22, 40), prey_speed=(30, 39))
def _(hunter, hunter_speed, prey_speed):
    chase = odds(
        "chase", predator_skill=hunter, prey_skill=4, predator_speed=hunter_speed, prey_speed=prey_speed
    )
    return either(chase.of("winner")["predator"], "caught", "escaped")


@answers("Best of three", hunter=(4, 9), wins=(1, 2, 4))
def _(hunter, wins):
    chase = odds(
        "staged-chase", predator_skills=[hunter], prey_skills=[4], stages=2 * wins - 1, ties="reroll"
    )
    return either(chase.of("winner")["predator"], "caught", "escaped")


@answers("Leg it", **dict.fromkeys(("faster", "thief", "dark", "tracker", "wounded"), (False, True)))
def _(**settings):
    return odds("flee", **settings).of("result").map(lambda result: result.replace("-", " "))


@answers("Drop the loot", hit_dice=(1, 7), rate=(50, 100))
def _(hit_dice, rate):
    return odds("distract", hit_dice=[hit_dice], gold_per=rate).map(lambda bait: (bait.rations, bait.gold))


@answers("Slip away", pursuers=(1, 2, 3, 4, 30), forest=(False, True))
def _(**settings):
    return either(odds("evade", party=4, **settings).of("escaped")[True], "escaped", "found")


@answers("Who sees whom", party=(-3, 2), foes=(-1, 4), alert=(False, True), margin=(3, 5))
def _(party, foes, alert, margin):
    us = f"{party:+} {'alert' if alert else 'relaxed'}"
    return odds("surprise", party=us, foes=f"{foes:+}", margin=margin).map(
        lambda one: (one.surprised, one.distance)
    )


@answers("Lying in wait", stealth=(0, 9), lookouts=(1, 4))
def _(stealth, lookouts):
    return either(
        odds("ambush", party=["+1"] * lookouts, stealth=stealth).of("spotted")[True], "spotted", "ambushed"
    )


@answers("Keeping watch", wisdom=(-1, 3), turns=(1, 6, 20))
def _(wisdom, turns):
    return odds("stay-alert", bonus=wisdom, turns=turns).of("turns_alert")


@answers("Flask of oil", burn=("1d3", "2d4"), rounds=(1, 3))
def _(**settings):
    return odds("oil", **settings).of("damage")


@answers("Feat of strength", spend=(1, 3), sides=(4, 8), dc=(4, 12))
def _(spend, sides, dc):
    return odds("exert", pool=9, spend=spend, hit_die=sides, dc=dc).of("success")


@answers("First impressions", charisma=(-2, 0, 3))
def _(charisma):
    return odds("reaction", modifier=charisma).of("reaction")


@answers("Strange venom", bonus=(0, 5))
def _(bonus):
    fails = Fraction(11 - bonus, 20)
    return {"unharmed": 1 - fails, "turned Chaotic": fails / 6, "mad": fails / 3, "paralysed": fails / 2}


@answers("Death or a scar", excess=(0, 3))
def _(excess):
    ways = {0: (1, 5, 9, 15, 6), 3: (10, 11, 9, 6, 0)}[excess]
    fates = "gutted, and dead", "a hand lost", "an eye lost", "out cold", "a fine scar"
    return {fate: Fraction(way, 36) for fate, way in zip(fates, ways, strict=True)}


@answers("Usage die", sides=(4, 8, 12))
def _(sides):
    return Fraction(sum(range(4, sides + 1, 2)), 2)


@answers("Brutal criticals", ac=(2, 15, 30), sides=(4, 8))
def _(ac, sides):
    return brute_force(
        lambda die, hurt: sides + hurt if die == 20 else hurt * (die >= max(2, ac - 5)), 20, sides
    )


@answers("Death saves", dc=(10, 15))
def _(dc):
    def fate(passed, failed):
        if passed > 2 or failed > 2:
            return "stable" if passed > 2 else "dead"
        later = [fate(passed, failed + 2), fate(passed, failed + 1), fate(passed + 1, failed), "back up"]
        return icepool.Die(later, times=[1, dc - 2, 20 - dc, 1])

    return chances(fate(0, 0))


@answers("Skill challenge", bonus=(0, 4), wins=(1, 5), slips=(1, 3))
def _(bonus, wins, slips):
    return either(first_to(wins, slips, Fraction(8 + bonus, 20)), "success", "failure")


@answers("Heroic ability score", least=(3, 8, 18))
def _(least):
    return chances(d6.highest(4, 3).reroll(lambda score: score < least, depth="inf"))


@answers("Hazard die", sides=(6, 10))
def _(sides):
    events = "an encounter", "tracks or noises", "a light goes out", "rest, or tire"
    return dict.fromkeys(events, Fraction(1, sides)) | {"all quiet": Fraction(sides - 4, sides)}


@answers("Best die counts", number=(1, 2, 4))
def _(number):
    grades = {6: "success", 5: "success, at a cost", 4: "success, at a cost"}
    return brute_force(
        lambda *dice: "critical" if dice.count(6) > 1 else grades.get(max(dice), "failure"), *[6] * number
    )


@answers("Action and challenge", bonus=(0, 2, 7))
def _(bonus):
    grades = "miss", "weak hit", "strong hit"
    return brute_force(lambda die, *bars: grades[sum(min(10, die + bonus) > bar for bar in bars)], 6, 10, 10)


@answers("Wild die", sides=(4, 8), need=(4, 7))
def _(sides, need):
    def grade(*dice):
        return (
            "fumble"
            if max(dice) == 1
            else ["failure", "success", "raise"][(max(dice) >= need) + (max(dice) >= need + 4)]
        )

    return chances(icepool.map(grade, d(sides).explode(depth=3), d6.explode(depth=3)))


@answers("Hits and glitches", number=(1, 4, 5))
def _(number):
    return brute_force(
        lambda *dice: (sum(die > 4 for die in dice), 2 * dice.count(1) > number), *[6] * number
    )


@answers("Percentile degrees", skill=(4, 55, 99))
def _(skill):
    ways = skill // 5, skill // 2 - skill // 5, skill - skill // 2, 100 - skill
    return {
        grade: Fraction(way, 100)
        for grade, way in zip(("extreme", "hard", "success", "failure"), ways, strict=True)
    }


@answers("Fate ladder", skill=(2, 3))
def _(skill):
    ways = {2: (31, 19, 26, 5), 3: (15, 16, 35, 15)}[skill]
    grades = "failure", "tie", "success", "success with style"
    return {grade: Fraction(way, 81) for grade, way in zip(grades, ways, strict=True)}


@answers("Widest set", number=(1, 6, 9))
def _(number):
    return chances(d10.pool(number).largest_count())


@answers("Clash of armies", attackers=(1, 8), defenders=(1, 6))
def _(attackers, defenders):
    @cache
    def clash(ours, theirs):
        def losses(*dice):
            pairs = zip(sorted(dice[:ours])[::-1], sorted(dice[ours:])[::-1], strict=False)
            return sum(one <= other for one, other in pairs)

        return [
            (lost, min(ours, theirs) - lost, chance)
            for lost, chance in brute_force(losses, *[6] * (ours + theirs)).items()
        ]

    @cache
    def taken(us, them):
        if not (us and them):
            return us > 0
        return sum(
            chance * taken(us - lost, them - won) for lost, won, chance in clash(min(3, us), min(2, them))
        )

    return either(taken(attackers, defenders), "taken", "held")


@answers("Luck of the draw", cards=(2, 5))
def _(cards):
    grades = {1: "nothing", 2: "a pair or two", 3: "three of a kind", 4: "four of a kind"}
    return chances(icepool.Deck(range(13), times=4).deal(cards).largest_count().map(grades))


@answers("One more room", rooms=(1, 8, 12))
def _(rooms):
    @cache
    def worth(gold, left):
        return (
            max(gold, Fraction(sum(worth(gold + die, left - 1) for die in range(2, 7)), 6)) if left else gold
        )

    return worth(0, rooms)


@answers("Power attack", ac=(12, 15, 24))
def _(ac):
    return max((d20 + 7 >= ac).mean() * 7, (d20 + 2 >= ac).mean() * 17)


@answers("Second chance", die=("1d6", "1d20"))
def _(die):
    return {"1d6": Fraction(17, 4), "1d20": Fraction(13)}[die]


@answers("Twenty-one", limit=(9, 21), sides=(6, 10))
def _(limit, sides):
    @cache
    def worth(total):
        return (
            0
            if total > limit
            else max(total, Fraction(sum(worth(total + 1 + n) for n in range(sides)), sides))
        )

    return Fraction(worth(0))


@pytest.mark.parametrize("name", ENTRIES)
def test_a_gallery_rule_has_the_right_odds(name):
    rule, (answer, mixes) = read_rule(ENTRIES[name].text), ANSWERS[name]
    for settings in mixes:
        found, right = odds(rule, **settings), answer(**settings)
        if isinstance(right, Fraction):
            assert (found.mean, found.mean_kind) == (right, "exact"), settings
            continue
        if fields := found.fields:
            found = found.map(lambda outcome, fields=fields: tuple(getattr(outcome, one) for one in fields))
        assert found.kind == "exact" or name == "Wild die"
        assert found.remainder < 1e-9
        assert all(0 <= right.get(one, 0) - found[one] <= found.remainder for one in {*right, *found}), (
            settings
        )


@pytest.mark.parametrize("name", ENTRIES)
def test_a_gallery_rule_is_described_fits_a_phone_and_rolls(name):
    entry = ENTRIES[name]
    rule = read_rule(entry.text)
    assert entry.about.endswith(".")
    assert all(parameter.about for parameter in rule.parameters)
    assert max(map(len, entry.text.splitlines())) <= 40
    if not rule.aim:
        rolled = roll(rule, seed=1)
        assert replay(rule, rolled.faces).outcome == rolled.outcome


def test_the_whole_gallery_can_be_saved_as_it_stands(tmp_path):
    entries = [entry for shelf in gallery().values() for entry in shelf]
    assert len({entry.name for entry in entries}) == len(entries)
    with Campaign(tmp_path / "ours.hearthrule") as campaign:
        for entry in entries:
            campaign.save_rules(entry.text)
            assert campaign.rule(entry.name).source.text == entry.text
