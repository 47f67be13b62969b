"""What a character's scores, class and weapon are worth."""

from typing import Annotated, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About, Needs, Notation, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, listing
from hearthrule.rulebook.shipped_tables import ByName, ByNumber, NameFrom

Score = Annotated[int, About("An ability score", 3, 18)]
Level = Annotated[int, About("The character's level", 1, 36)]
AnyLevel = Annotated[int, About("The character's level, or 0 for a hireling", 0, 36)]
Prime = Literal["strength", "intelligence", "wisdom", "dexterity"]


class Ability(Record, frozen=True):
    modifier: Annotated[int, house_rule()]

    def __str__(self) -> str:
        return f"The modifier is {self.modifier:+}."


class Weapon(Record, frozen=True):
    name: str
    damage: Annotated[Notation, house_rule()]
    to_hit: Annotated[int, house_rule()] = 0
    hands: Annotated[int, About(low=1, high=2)] = 1
    range: Annotated[int, About(low=0)] = 0
    traits: tuple[str, ...] = ()

    def __str__(self) -> str:
        extras = ["two hands"] if self.hands == 2 else []
        if self.range > 0:
            extras.append(f"range {self.range} ft")
        return (
            ", ".join(
                [f"{self.name}: {self.damage} damage", f"{self.to_hit:+} to hit", *extras, *self.traits]
            )
            + "."
        )


class CharacterClass(Record, frozen=True):
    name: str
    primes: Annotated[tuple[Prime, ...], About(low=1, high=2)]
    hit_die: Annotated[int, house_rule(low=1, high=20)]
    hp_past_9: int
    xp: tuple[int, ...]
    """What each level from the second takes. The class ends where the list does."""
    to_hit: Annotated[tuple[int, ...], About(low=1, high=36)] = (0,)
    """By level, from the first. A class that `fights` uses the fighter rule instead."""
    fights: bool = False
    casts: Literal["cleric", "magic-user", "elf"] | None = None


class Armour(Record, frozen=True):
    name: str
    ac: int
    speed: Annotated[int, About(low=0)]


class Adjustment(Record, frozen=True):
    percent: Annotated[int, house_rule(low=-100)]


class PrimePair(Record, frozen=True):
    name: str
    character_class: str
    first: int
    second: int
    percent: int


class SaveTargets(Record, frozen=True):
    might: Annotated[int, house_rule()]
    fortitude: Annotated[int, house_rule()]
    dodge: Annotated[int, house_rule()]
    deflect: Annotated[int, house_rule()]
    will: Annotated[int, house_rule()]


ABILITIES = ByNumber("abilities", Ability)
WEAPONS = ByName("weapons", Weapon)
ARMOURS = ByName("armours", Armour)
CLASSES = ByName("classes", CharacterClass)
XP_ADJUSTMENTS = ByNumber("xp-adjustments", Adjustment)
PRIME_PAIRS = ByName("prime-pairs", PrimePair)
SAVES = ByNumber("saves", SaveTargets)

HIRELING_TO_HIT = -1
HIRELING_HIT_DIE = 4
HIRELING_XP = 500
"""What takes a character of level 0 to level 1."""


def save_targets(dice: Dice, level: int) -> SaveTargets:
    """Level 0 needs 2 more than level 1, as Basic's normal human does beside its fighter."""
    row = SAVES(dice)[max(1, level)]
    return row if level else SaveTargets(*(getattr(row, kind) + 2 for kind in row.__struct_fields__))


@rule
def weapon(dice: Dice, name: Annotated[str, NameFrom(WEAPONS)]) -> Weapon:
    """Each weapon has its own damage die and its own bonus to hit.

    Source: "Top Ten Troll Question Part Two"

    Reading: The damage dice are Basic's variable ones.

    Ours: The bonuses, hands, ranges and traits. Light weapons hit more often, so they do best
    against heavy armour, and heavy ones against light.

    Card tables: weapons

    Example: --name dagger
    """
    return WEAPONS(dice)[name]


class Award(Record, frozen=True):
    xp: int

    def __str__(self) -> str:
        return f"{self.xp:,} XP."


@rule
def award_xp(
    dice: Dice,
    xp: Annotated[int, About("Before the adjustment", 0)],
    prime: Annotated[
        Score | None, "The prime requisite, if no class is given", Needs("character_class", None)
    ] = None,
    character_class: Annotated[
        str | None, NameFrom(CLASSES), "It picks the prime requisites from the scores", Needs("prime", None)
    ] = None,
    strength: Score = 10,
    intelligence: Score = 10,
    wisdom: Score = 10,
    dexterity: Score = 10,
    shares: Annotated[int, About("How many share it equally", 1)] = 1,
) -> Award:
    """A high prime requisite earns more experience, and a low one less.

    Source: "Top Ten Troll Question Part Two"

    Reading: The adjustment is Basic's. A share is rounded down once, after it. Elves and
    halflings have two prime requisites, and no penalty.

    Chart: --measure xp --xp 100 --over prime=3,6,9,13,16

    Example: --xp 1250 --prime 16
    """
    if (prime is None) == (character_class is None):
        raise InputError("award-xp needs either prime, or character_class with its scores.")
    primes = [prime or 0]
    if character_class is not None:
        scores = {
            "strength": strength,
            "intelligence": intelligence,
            "wisdom": wisdom,
            "dexterity": dexterity,
        }
        found = CLASSES(dice)[character_class]
        character_class, primes = found.name, [scores[name] for name in found.primes]
    if len(primes) == 1:
        percent = XP_ADJUSTMENTS(dice)[primes[0]].percent
    else:
        pairs = [pair for pair in PRIME_PAIRS(dice).rows if pair.character_class == character_class]
        percent = max(
            (pair.percent for pair in pairs if primes[0] >= pair.first and primes[1] >= pair.second),
            default=0,
        )
    dice.note(f"A prime requisite of {listing(primes)} gives {percent:+}%.")
    return Award(xp * (100 + percent) // (100 * shares))


@rule
def ability(dice: Dice, score: Score) -> Ability:
    """The modifier for an ability score, by the Basic book.

    It runs from -3 to +3, so Constitution 18 adds 3 to each Hit Die.

    Source: "Top Ten Troll Question Part Two"

    Chart: --measure modifier --over score=3,4,6,9,13,16,18

    Example: --score 18
    """
    return ABILITIES(dice)[score]


class Save(Record, frozen=True):
    saved: bool

    def __str__(self) -> str:
        return "Saved." if self.saved else "The save fails."


SAVE_SCORES = {"might": "Strength", "fortitude": "Constitution", "dodge": "Dexterity", "will": "Wisdom"}


@rule
def save(
    dice: Dice,
    kind: Literal["might", "fortitude", "dodge", "deflect", "will"],
    level: AnyLevel = 1,
    score: Annotated[Score, "The score that goes with the save. Deflect has none"] = 10,
    shield: Annotated[int, About("The shield's bonus to armour class, for Deflect", 0, 20)] = 0,
    bonus: Annotated[int, house_rule("Anything else that helps or hinders")] = 0,
) -> Save:
    """Five saves: Might, Fortitude, Dodge, Deflect and Will.

    Roll a d20 to reach the target for the character's level. Deflect adds the shield's bonus, and
    never a score.

    Source: "Top Ten Troll Question Part Two"

    Reading: Might adds Strength, Fortitude Constitution, Dodge Dexterity and Will Wisdom.

    Ours: The targets. They are a Basic fighter's, against paralysis, poison, breath, wands and
    spells in that order, and serve every class. A hireling of level 0 needs 2 more than at level 1.

    Chart: --measure saved --over kind --over level=1..13:3

    Example: --kind deflect --level 4 --shield 1 --faces 10
    """
    plus = {"shield": shield} if kind == "deflect" else {SAVE_SCORES[kind]: ABILITIES(dice)[score].modifier}
    target = getattr(save_targets(dice, level), kind)
    return Save(dice.check("d20", target, kind.capitalize(), plus | {"bonus": bonus}))
