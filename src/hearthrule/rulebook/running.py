"""Running away: the 2d6 move, paying to be let go, and evasion by numbers."""

import math
from bisect import bisect_right
from typing import Annotated, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice, Referee, Shown
from hearthrule.errors import InputError, listing, plural
from hearthrule.rulebook.monsters import HitDice
from hearthrule.rulebook.shipped_tables import ByName, ByNumber

Party = Annotated[int, About("How many are fleeing", 1, 10_000)]
Pursuers = Annotated[int, About("How many are chasing", 1, 10_000)]
Forest = Annotated[bool, "Whether dense woods help the party"]
Pace = Annotated[Literal["even", "party-twice", "pursuers-twice"], "Whether one side is twice as fast"]


class Flight(Record, frozen=True):
    result: Literal["surprised", "fight", "two-costs", "one-cost", "clean"]

    @property
    def escaped(self) -> bool:
        return self.result not in ("surprised", "fight")

    @property
    def costs(self) -> int:
        return {"two-costs": 2, "one-cost": 1}.get(self.result, 0)

    def __str__(self) -> str:
        return {
            "surprised": "Outwitted: the pursuers get a free round, and then it is a fight.",
            "fight": "Caught: turn and fight.",
            "two-costs": "A hard escape: the players pick two costs.",
            "one-cost": "An escape: the players pick one cost.",
            "clean": "A clean escape.",
        }[self.result]


class Circumstance(Record, frozen=True):
    name: str
    modifier: Annotated[int, house_rule()]


class Cost(Record, frozen=True):
    name: str
    text: str


class EvasionRow(Record, frozen=True):
    pursuers_from: Annotated[tuple[int, ...], About(low=1, high=100)]
    chances: Annotated[tuple[int, ...], About(low=1, high=100)]

    def __post_init__(self) -> None:
        starts = list(self.pursuers_from)
        if len(starts) != len(self.chances) or starts != sorted(set(starts)) or starts[0] != 1:
            raise InputError("pursuers_from must rise from 1, with one of the chances for each.")


FLEE = ByNumber("flee", Flight)
FLEE_MODIFIERS = ByName("flee-modifiers", Circumstance)
FLEE_COSTS = ByName("flee-costs", Cost)
EVASION = ByNumber("evasion", EvasionRow)
EVASION_MODIFIERS = ByName("evasion-modifiers", Circumstance)


@rule
def flee(
    dice: Dice,
    party: Party = 4,
    pursuers: Pursuers = 4,
    faster: Annotated[bool, "The party moves faster"] = False,
    thief: Annotated[bool, "The party has a thief"] = False,
    rain: Annotated[bool, "It is raining"] = False,
    dark: Annotated[bool, "It is dark"] = False,
    tracker: Annotated[bool, "An elf or a ranger is on the trail"] = False,
    wounded: Annotated[bool, "The party has wounded"] = False,
    snow: Annotated[bool, "Snow lies on the ground"] = False,
    bonus: Annotated[int, house_rule("Anything else that helps or hinders")] = 0,
    crowd: Annotated[int, house_rule("Pursuers this many times the party get in their own way", 1, 100)] = 2,
) -> Flight:
    """One roll of 2d6 tells whether the party gets away, and what it costs.

    A 2 is an ambush and 3 to 6 a fight. On 7 to 9 the party escapes at two costs, on 10 or 11 at
    one, and on 12 at none. Each circumstance moves the roll by 1.

    Source: Alex Schroeder's chase rule from Halberds & Helmets, with its comments

    Reading: "Twice as many" means at least twice as many.

    Reading: A total under 2 or over 12 takes the end band.

    Reading: Being surprised is a free round for the pursuers and then a fight, as the author's
    rewording has it.

    Chart: --measure escaped --over bonus=-3..4

    Card tables: flee-modifiers, flee-costs

    Example: --pursuers 8 --thief yes --wounded yes --faces 3,4
    """
    present = {
        "outnumbered": pursuers >= crowd * party,
        "faster": faster,
        "thief": thief,
        "rain": rain,
        "dark": dark,
        "tracker": tracker,
        "wounded": wounded,
        "snow": snow,
    }
    plus = {name: FLEE_MODIFIERS(dice)[name].modifier for name, applies in present.items() if applies}
    flight = dice.table(FLEE(dice), "fleeing", plus | {"bonus": bonus})
    if flight.costs:
        dice.note(f"The costs to pick from: {listing((cost.text for cost in FLEE_COSTS(dice).rows), 'or')}.")
    return flight


class Bait(Record, frozen=True):
    rations: int
    gold: int

    def __str__(self) -> str:
        return f"Drop {plural(self.rations, 'ration')} or {self.gold:,} gold."


@rule
def distract(
    dice: Dice,
    hit_dice: Annotated[tuple[HitDice, ...], About("Each pursuer's Hit Dice", 1, 500)],
    squared: Annotated[
        Literal["total", "each"], house_rule("Square the pursuers' total, or each one's own")
    ] = "total",
    copies: Annotated[int, About("How many there are of each pursuer listed", 1, 10_000)] = 1,
    rations_per: Annotated[int, house_rule("Rations for each squared Hit Die", 0, 10_000)] = 1,
    gold_per: Annotated[int, house_rule("Gold for each squared Hit Die", 0, 1_000_000)] = 100,
) -> Bait:
    """Buy an escape with dropped food or gold, at a price set by the pursuers' Hit Dice.

    Square the Hit Dice. That many days of rations will do, or a hundred times as much gold.

    Source: Alex Schroeder's chase rule from Halberds & Helmets, with its comments

    Reading: It is the pursuers' total that is squared. Squaring each one's own is far cheaper
    against a mob, so the account shows both.

    Reading: A plus or minus on the Hit Dice is not counted, and the price rounds up.

    Chart: --measure rations --over hit-dice=1,2,4 --over copies=1..6

    Example: --hit-dice 1,1,2
    """
    sizes = [pursuer.dice for pursuer in hit_dice]
    squares = {"total": (sum(sizes) * copies) ** 2, "each": sum(size**2 for size in sizes) * copies}
    prices = {
        way: Bait(math.ceil(size * rations_per), math.ceil(size * gold_per)) for way, size in squares.items()
    }
    dice.note(f"With the total squared: {prices['total']}")
    dice.note(f"With each squared: {prices['each']}")
    return prices[squared]


class Escape(Record, frozen=True):
    escaped: bool

    def __str__(self) -> str:
        return "They get away." if self.escaped else "They are caught."


@rule
def quick_escape(
    dice: Dice,
    dropped: Annotated[Literal["nothing", "food", "gold", "oil"], "What the party leaves behind"] = "nothing",
    plate: Annotated[bool, "Whether anyone wears plate"] = False,
) -> Escape:
    """Settle a flight with no dice, and get on to the next scene.

    A party that throws down food, gold or burning oil gets away. One that does not is caught if
    anyone wears plate.

    Source: Alex Schroeder's chase rule from Halberds & Helmets, with its comments

    Reading: Dropping something works even in plate.

    Reading: With nothing dropped and no plate, they escape.

    Example: --plate yes --dropped oil
    """
    if dropped != "nothing":
        dice.note(f"The {dropped} holds up the pursuers.")
    elif plate:
        dice.note("Plate is too slow.")
    return Escape(dropped != "nothing" or not plate)


@rule
def evade(
    dice: Dice,
    party: Party,
    pursuers: Pursuers,
    forest: Forest = False,
    speed: Pace = "even",
    least: Annotated[int, house_rule("The lowest chance, in per cent", 0, 100)] = 5,
) -> Escape:
    """Wilderness evasion by the sizes of the two sides: few slip away easily from many.

    Find the chance in the table and roll it or under on d100. Dense woods add 25, and being twice
    as fast moves it by 25.

    Source: Alex Schroeder's chase rule from Halberds & Helmets, with its comments

    Reading: The table, from the 1981 Expert rules, gives the chance to escape.

    Reading: The post's copy lacks one cell. We take it from the rules: 5 to 12 fleeing from 9 or
    more have 70%.

    Reading: The chance is kept between 5% and 100%.

    Chart: --measure escaped --over party=1,5,13,25 --over pursuers=1,2,4,7,9,11,17,31

    Example: --party 6 --pursuers 12 --faces 70
    """
    row = EVASION(dice)[party]
    chance = row.chances[bisect_right(row.pursuers_from, pursuers) - 1]
    if forest:
        chance += EVASION_MODIFIERS(dice)["forest"].modifier
    if speed != "even":
        chance += EVASION_MODIFIERS(dice)[speed].modifier
    chance = min(100, max(least, chance))
    return Escape(dice.band("d%", [chance + 1], f"{party} evading {pursuers}, on {chance} or under") == 0)


class Catch(Record, frozen=True):
    caught: int

    def __str__(self) -> str:
        return f"{self.caught} caught." if self.caught else "Everyone gets away."


@rule
def split_evade(
    dice: Dice,
    groups: Annotated[tuple[Party, ...], About("The size of each fleeing group", 1, 100)],
    bands: Annotated[
        tuple[Annotated[int, About("", 0, 10_000)], ...], About("The pursuers on each group's trail", 1, 100)
    ],
    forest: Forest = False,
    speed: Pace = "even",
) -> Catch:
    """Evasion for a party that has split up, with a band of pursuers after each group.

    Source: Alex Schroeder's chase rule from Halberds & Helmets, with its comments

    Reading: Each group rolls apart. A band of 0 follows nobody, so its group gets away.

    Chart: --measure caught --groups 4,2 --over bands=12,0;10,2;8,4;6,6

    Example: --groups 4,2 --bands 8,4 --faces 35,95
    """
    if len(groups) != len(bands):
        raise InputError(
            f"groups lists {len(groups)} and bands {len(bands)}. Give a band, or 0, for each group.",
            parameter="groups",
        )
    caught = 0
    for group, band in zip(groups, bands, strict=True):
        if is_caught(dice, "", None, group, band, forest, speed):
            caught += group
    return Catch(caught)


def is_caught(dice: Referee, who: str, shown: Shown, group: int, band: int, forest: bool, speed: str) -> bool:
    return (
        band > 0
        and not dice.by(evade, who, "", shown, party=group, pursuers=band, forest=forest, speed=speed).escaped
    )
