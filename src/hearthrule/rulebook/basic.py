"""The Basic game's own procedures, which play needs and the house rules are measured against."""

from typing import Annotated, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About, Needs, Notation, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice, Throw
from hearthrule.errors import InputError, plural
from hearthrule.rulebook.characters import ABILITIES, CLASSES, Level, Score
from hearthrule.rulebook.harm import Damage, oil
from hearthrule.rulebook.running import Escape
from hearthrule.rulebook.shipped_tables import ByName, ByNumber, NameFrom


class Initiative(Record, frozen=True):
    first: Literal["party", "foes", "both"]

    @property
    def order(self) -> tuple[Literal["party", "foes"], ...]:
        return ("foes", "party") if self.first == "foes" else ("party", "foes")

    def __str__(self) -> str:
        return {"party": "The party acts first.", "foes": "The foes act first.", "both": "Both act at once."}[
            self.first
        ]


@rule
def initiative(
    dice: Dice,
    party_bonus: Annotated[int, house_rule()] = 0,
    foes_bonus: Annotated[int, house_rule()] = 0,
    ties: Annotated[
        Literal["reroll", "both"], house_rule("Roll a tie again, or let both sides act at once")
    ] = "reroll",
    die: Annotated[Notation, house_rule()] = "d6",
) -> Initiative:
    """Each round, each side rolls a d6, and the higher acts first.

    Source: The Basic rules

    Example: --faces 4,4,2,5
    """
    while True:
        lead = dice.contest(
            Throw(die, "party", {"bonus": party_bonus}), Throw(die, "foes", {"bonus": foes_bonus})
        )
        if lead:
            return Initiative("party" if lead > 0 else "foes")
        if ties == "both":
            return Initiative("both")


class Morale(Record, frozen=True):
    holds: bool

    def __str__(self) -> str:
        return "They fight on." if self.holds else "They flee or surrender."


@rule
def morale(
    dice: Dice,
    score: Annotated[int, About("The morale score", 2, 12)] = 7,
    modifier: Annotated[int, house_rule("Added to the score", -10, 10)] = 0,
) -> Morale:
    """Monsters break if 2d6 comes to more than their morale.

    Check at their first death, and again when half are down. After two passes they fight to the
    end. A score of 2 never fights and a score of 12 never checks, whatever the modifier.

    Source: The Basic rules

    Chart: --measure holds --over score=4..11

    Example: --score 8 --faces 4,5
    """
    if score in (2, 12):
        return Morale(score == 12)
    holding = score + modifier
    return Morale(dice.roll("2d6", f"morale, holding on {holding} or under") <= holding)


class Reaction(Record, frozen=True):
    reaction: str

    def __str__(self) -> str:
        return f"Their reaction: {self.reaction}."


REACTIONS = ByNumber("reactions", Reaction)


@rule
def reaction(
    dice: Dice, modifier: Annotated[int, house_rule("For Charisma or the party's manner")] = 0
) -> Reaction:
    """How monsters take to the party, on 2d6.

    Source: The Basic rules

    Chart: --measure reaction=friendly --over modifier=-2..4

    Example: --modifier 1 --faces 3,5
    """
    return dice.table(REACTIONS(dice), "reaction", {"modifier": modifier})


class HitPoints(Record, frozen=True):
    hp: int

    def __str__(self) -> str:
        return f"{plural(self.hp, 'hit point')}."


@rule
def hit_points(
    dice: Dice,
    character_class: Annotated[str, NameFrom(CLASSES)] = "fighter",
    level: Level = 1,
    constitution: Score = 10,
    from_level: Annotated[
        int, About("Roll only what is gained since this level", 0, 35), Needs("level", "5")
    ] = 0,
    last_die: Annotated[int, house_rule("The last level that brings a Hit Die", 1, 36)] = 9,
) -> HitPoints:
    """A character's hit points: a Hit Die and the Constitution modifier for each level.

    Each die gives at least 1. Past 9th level the class gains a flat amount, with no modifier.

    Source: The Basic rules

    Example: --level 2 --constitution 18 --faces 5,1
    """
    if from_level >= level:
        raise InputError(f"from_level must be less than the level, {level}.", parameter="from_level")
    found, bonus = CLASSES(dice)[character_class], ABILITIES(dice)[constitution].modifier
    count = max(0, min(level, last_die) - from_level)
    rolled = f"{count}d{found.hit_die}" + (f"min{1 - bonus}" if bonus < 0 else "")
    flat = (level - from_level - count) * found.hp_past_9
    return HitPoints(dice.roll(rolled, "Hit Dice", {"Constitution": count * bonus, "for high levels": flat}))


class BasicTerrain(Record, frozen=True):
    name: str
    feet: Notation
    feet_if_surprised: Notation


BASIC_DISTANCES = ByName("basic-distances", BasicTerrain)


class BasicSurprise(Record, frozen=True):
    surprised: Literal["party", "foes", "both", "nobody"]
    distance: int

    def __str__(self) -> str:
        who = {
            "party": "The party is",
            "foes": "The foes are",
            "both": "Both sides are",
            "nobody": "Nobody is",
        }
        even = " Neither gains by it." if self.surprised == "both" else ""
        return f"{who[self.surprised]} surprised, {self.distance} ft apart.{even}"


@rule
def basic_surprise(
    dice: Dice,
    party_in_6: Annotated[int, house_rule("The party's chance in 6 of being surprised", 0, 6)] = 2,
    foes_in_6: Annotated[int, house_rule("The foes' chance in 6 of being surprised", 0, 6)] = 2,
    terrain: Annotated[str, NameFrom(BASIC_DISTANCES)] = "dungeon",
) -> BasicSurprise:
    """Basic's surprise: each side loses a round on 1 or 2 on a d6.

    The distance is 2d6 tens of feet in a dungeon. In the wilderness it is 4d6 tens of yards, or
    1d4 if anyone is surprised.

    Source: The Basic rules

    Reading: A town counts as a dungeon.

    Reading: In play, a side that lies in wait or is ready for the other is never surprised, and one
    that is all asleep always is.

    Ours: In play, distracted foes have 1 more chance in 6. With the post's alertness, a party in which
    anyone is alert has 1 less.

    Example: --faces 2,5,3,4
    """
    party = not dice.check("d6", party_in_6 + 1, "party keeps its wits")
    foes = not dice.check("d6", foes_in_6 + 1, "foes keep their wits")
    ground = BASIC_DISTANCES(dice)[terrain]
    distance = dice.roll(ground.feet_if_surprised if party or foes else ground.feet, "distance")
    return BasicSurprise(
        "both" if party and foes else "party" if party else "foes" if foes else "nobody", distance
    )


@rule
def basic_oil(
    dice: Dice,
    rounds: Annotated[int, house_rule("Rounds that it burns", 1, 100)] = 2,
    burn: Annotated[Notation, house_rule("Damage each round")] = "1d8",
) -> Damage:
    """Basic's burning oil: 1d8 a round for two rounds.

    Source: The Basic rules

    Example: --faces 7,2
    """
    return oil(dice, rounds, burn, None)


@rule
def basic_flee(
    dice: Dice,
    party_speed: Annotated[int, About("That of its slowest member", 0)] = 30,
    pursuer_speed: Annotated[int, About("That of the fastest pursuer", 0)] = 30,
    dropped: Annotated[bool, "The party drops something that the pursuers want"] = False,
    stop_in_6: Annotated[int, house_rule("The chance in 6 that they stop for it", 0, 6)] = 3,
) -> Escape:
    """Basic's flight in a dungeon: a faster party gets away, and dropped goods stop a pursuit 3 times in 6.

    Treasure tempts thinking monsters, and food the others. In the wilderness, use evade.

    Source: The Basic rules

    Reading: The book runs any other pursuit round by round, with no odds. We count the party as
    caught. If it gets out of sight, overrule that.

    Ours: Burning oil has the same chance as goods.

    Chart: --measure escaped --over party-speed=20..40:10 --over dropped

    Example: --party-speed 20 --dropped yes --faces 3
    """
    if party_speed > pursuer_speed:
        dice.note(f"At {party_speed} ft against {pursuer_speed}, the party is faster.")
        return Escape(True)
    if not dropped:
        dice.note(f"At {party_speed} ft against {pursuer_speed}, the party cannot pull away.")
        return Escape(False)
    return Escape(dice.roll("d6", f"pursuers stop on {stop_in_6} or under") <= stop_in_6)
