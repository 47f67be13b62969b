"""Chases settled with a d20."""

import math
import re
from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.kinds import Unfit, Whole, plain_signs, slug
from hearthrule.engine.rule.parameters import About, Needs, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice, Throw
from hearthrule.errors import InputError
from hearthrule.rulebook.shipped_tables import ByName, NameFrom


class Skill(Record, frozen=True):
    """A skill or ability modifier, which may be named."""

    WANTED: ClassVar[str] = "a modifier, with a name if you like, such as +6 or Ride +6"

    bonus: int = 0
    name: str = ""

    @classmethod
    def from_input(cls, value: object) -> "Skill":
        if not isinstance(value, str):
            return cls(Whole().read(value))
        text = plain_signs(value)
        typed = re.fullmatch(r"(?P<name>\D*?)[\s:]*(?P<bonus>[-+]? ?[0-9]+)", text) or re.fullmatch(
            r"(?P<bonus>[-+]? ?[0-9]+)\s+(?P<name>\D+)", text
        )
        if not typed or re.fullmatch("[dDwW]|.*[-+.,]", typed["name"]):
            raise Unfit
        return cls(Whole().read(typed["bonus"]), typed["name"])

    def __str__(self) -> str:
        return f"{self.name} {self.bonus:+}".strip()


_NO_SKILL = Skill()


class Mount(Record, frozen=True):
    name: str
    speed: Annotated[int, house_rule(low=0)]


class Burden(Record, frozen=True):
    name: str
    speed_kept: Fraction


MOUNTS = ByName("mounts", Mount)
BURDENS = ByName("burdens", Burden)

Winner = Literal["predator", "prey"]
Speed = Annotated[int, About("Feet a round, on foot and before armour", 0, 10_000)]
Score = Annotated[int, About("The ability score", 1, 100)]
MountName = Annotated[str, NameFrom(MOUNTS, "a speed in feet"), "A rider uses the mount's speed"]
Armour = Annotated[str, NameFrom(BURDENS), "Medium or heavy armour slows a runner on foot"]
Barding = Annotated[str, NameFrom(BURDENS), "Medium or heavy barding slows the mount"]
PredatorBarding = Annotated[Barding, Needs("predator_mount", "light warhorse")]
PreyBarding = Annotated[Barding, Needs("prey_mount", "light warhorse")]
Per5ft = Annotated[int, house_rule("The bonus for each 5 ft over the base speed", 0, 1000, follows="chase")]
BaseSpeed = Annotated[int, house_rule("The speed that earns no modifier", 0, 10_000, follows="chase")]
Ties = Annotated[
    Literal["modifier", "reroll", "predator", "prey"],
    house_rule(
        "Who wins a tie. With modifier, the higher one does, and equal ones roll again", follows="chase"
    ),
]


class Chase(Record, frozen=True):
    winner: Winner

    def __str__(self) -> str:
        return "The predator catches the prey." if self.winner == "predator" else "The prey gets away."


@rule
def open_chase(
    dice: Dice,
    predator_speed: Speed = 30,
    prey_speed: Speed = 30,
    cover: Annotated[bool, "Whether the prey has somewhere to hide"] = True,
    predator_con: Score = 10,
    prey_con: Score = 10,
    predator_dex: Score = 10,
    prey_dex: Score = 10,
) -> Chase:
    """A chase over open ground, where speed settles a sprint and stamina a marathon.

    A faster predator always closes the gap. Faster prey escapes if there is cover to vanish into.
    With nowhere to hide, the higher Constitution lasts longer and wins.

    Source: "Follow That NPC!"

    Reading: With cover and equal speeds, each side makes a Dexterity check, as in the d20 system.

    Reading: With no cover and equal Constitution, it is an even opposed check.

    Chart: --measure winner=predator --over prey-dex=6..18:2

    Example: --prey-dex 14 --faces 11,10
    """
    if predator_speed > prey_speed:
        dice.note("The predator is faster.")
        return Chase("predator")
    if cover and prey_speed > predator_speed:
        dice.note("The prey is faster, and finds cover.")
        return Chase("prey")
    if cover:
        predator, prey = ({"Dexterity": (score - 10) // 2} for score in (predator_dex, prey_dex))
        return Chase(_opposed(dice, predator, prey, "modifier"))
    if predator_con == prey_con:
        return Chase(_opposed(dice, {}, {}, "reroll"))
    dice.note(f"With nowhere to hide, it is Constitution {predator_con} against {prey_con}.")
    return Chase("predator" if predator_con > prey_con else "prey")


@rule
def chase(
    dice: Dice,
    predator_speed: Speed = 30,
    prey_speed: Speed = 30,
    predator_skill: Annotated[Skill, "Any skill or ability that the game master allows"] = _NO_SKILL,
    prey_skill: Annotated[Skill, "It need not match the predator's"] = _NO_SKILL,
    per_5ft: Per5ft = 2,
    ties: Ties = "modifier",
    predator_mount: MountName = "none",
    prey_mount: MountName = "none",
    predator_barding: PredatorBarding = "none",
    prey_barding: PreyBarding = "none",
    predator_armour: Armour = "none",
    prey_armour: Armour = "none",
    base_speed: BaseSpeed = 30,
) -> Chase:
    """One opposed check decides a chase, with speed as an edge rather than a certainty.

    Each side rolls a d20, adds any skill that fits the scene, and adds 2 for every 5 ft of speed
    over 30, or takes off 2 for every 5 ft under. The higher total wins.

    Source: "Follow That NPC!"

    Reading: Only whole steps of 5 ft count.

    Reading: A natural 1 or 20 means nothing, as in any skill check.

    Reading: The post is silent on ties, so they go as in the d20 system.

    Reading: Armour and barding slow as in the d20 system. A rider's own armour does not slow the
    mount. Armour does not slow a dwarf, so give none.

    Chart: --measure winner=predator --over predator-speed=20,30,40,60 --over predator-skill=-4..8:2

    Example: --predator-mount "light warhorse" --predator-barding medium --predator-skill "Ride +6"
    --prey-armour leather --prey-skill "Knowledge +4" --faces 12,16
    """

    def modifiers(speed: int, skill: Skill) -> dict[str, int]:
        steps = int((speed - base_speed) / 5)
        return {"speed": steps * per_5ft, "skill" if skill.name in ("", "speed") else skill.name: skill.bonus}

    predator = modifiers(
        running_speed(dice, "predator", predator_speed, predator_mount, predator_barding, predator_armour),
        predator_skill,
    )
    prey = modifiers(
        running_speed(dice, "prey", prey_speed, prey_mount, prey_barding, prey_armour), prey_skill
    )
    return Chase(_opposed(dice, predator, prey, ties))


@rule
def staged_chase(
    dice: Dice,
    predator_speed: Speed = 30,
    prey_speed: Speed = 30,
    predator_skills: Annotated[tuple[Skill, ...], About("One skill, or one for each stage", 1, 99)] = (
        _NO_SKILL,
    ),
    prey_skills: Annotated[tuple[Skill, ...], About("One skill, or one for each stage", 1, 99)] = (Skill(),),
    stages: Annotated[int, house_rule("An odd number, fixed before any die is rolled", 1, 99)] = 3,
    reuse: Annotated[
        bool, house_rule("Whether a skill may serve twice. If not, a lone one counts in the first stage only")
    ] = True,
    per_5ft: Per5ft = 2,
    ties: Ties = "modifier",
    predator_mount: MountName = "none",
    prey_mount: MountName = "none",
    predator_barding: PredatorBarding = "none",
    prey_barding: PreyBarding = "none",
    predator_armour: Armour = "none",
    prey_armour: Armour = "none",
    base_speed: BaseSpeed = 30,
) -> Chase:
    """A long chase is several opposed checks, and whoever wins most of them wins the chase.

    Agree on the number of stages first, so that nobody is made to roll until they fail. With reuse
    off, a lone skill counts in the first stage, and the rest are rolled at +0.

    Source: "Follow That NPC!"

    Reading: The post leaves the scoring open. We take the majority of an odd number of stages, and
    stop as soon as it is decided.

    Reading: The post asks whether a skill may be used twice. It may, unless reuse is turned off.
    Modifiers that are listed with no names are different skills, so +5, +5, +5 is an all-rounder.

    Chart: --measure winner=predator --over stages=1,3,5 --over predator-skills=-4..8:2

    Example: --predator-skills "Jump +5, Climb +2, Survival +3" --prey-skills +4 --faces 14,9,3,12,17,8
    """
    if stages % 2 == 0:
        raise InputError(
            f"stages must be odd, so that one side wins most of them: try {stages - 1} or {stages + 1}.",
            parameter="stages",
        )
    hunting = staged_skills("predator_skills", predator_skills, stages, reuse)
    fleeing = staged_skills("prey_skills", prey_skills, stages, reuse)
    predator = running_speed(
        dice, "predator", predator_speed, predator_mount, predator_barding, predator_armour
    )
    prey = running_speed(dice, "prey", prey_speed, prey_mount, prey_barding, prey_armour)
    caught = escaped = 0
    while max(caught, escaped) <= stages // 2:
        at = caught + escaped
        dice.heading(f"Stage {at + 1}")
        # The speeds are final by now, so nothing that the house sets for a chase may slow them again.
        winner = chase(
            dice, predator, prey, hunting[at], fleeing[at], per_5ft, ties, *_UNBURDENED, base_speed=base_speed
        ).winner
        dice.note(f"The {winner} takes the stage.")
        if winner == "predator":
            caught += 1
        else:
            escaped += 1
    return Chase("predator" if caught > escaped else "prey")


_UNBURDENED = ("none", "none", "none", "none", "none", "none")


def staged_skills(name: str, skills: tuple[Skill, ...], stages: int, reuse: bool) -> tuple[Skill, ...]:
    """The skill that a side uses at each stage."""
    if len(skills) not in (1, stages):
        raise InputError(
            f"{name} has {len(skills)} skills. Give one for all {stages} stages, or one for each.",
            parameter=name,
        )
    staged = skills + (skills[0] if reuse else _NO_SKILL,) * (stages - len(skills))
    named = [slug(skill.name) for skill in staged if skill.name]
    for skill in staged:
        if not reuse and named.count(slug(skill.name)) > 1:
            raise InputError(f"{name} uses {skill.name} more than once, and reuse is off.", parameter=name)
    return staged


def running_speed(dice: Dice, side: str, speed: int, mount: str, barding: str, armour: str) -> int:
    """The speed that counts: the mount's after its barding, or the runner's own after armour."""
    on_foot, barded = (
        1 if slug(worn) == "none" else BURDENS(dice)[worn].speed_kept for worn in (armour, barding)
    )
    riding = slug(mount) not in ("", "none")
    if not riding and slug(barding) != "none":
        raise InputError(f"{side}_barding needs a mount: give {side}_mount too.", parameter=f"{side}_barding")
    if riding:
        speed = int(mount) if re.fullmatch("[0-9]{1,4}", mount) else MOUNTS(dice)[mount].speed
    kept = barded if riding else on_foot
    pace = speed if kept == 1 else min(speed, math.ceil(Fraction(speed * kept, 5)) * 5)
    if riding or pace != speed:
        slowed = f", slowed from {speed} ft by {'barding' if riding else 'armour'}" if pace != speed else ""
        dice.note(f"The {side} {'rides' if riding else 'runs'} at {pace} ft{slowed}.")
    return pace


def _opposed(dice: Dice, predator: dict[str, int], prey: dict[str, int], ties: str) -> Winner:
    edge = sum(predator.values()) - sum(prey.values())
    while True:
        margin = dice.contest(Throw("d20", "predator", predator), Throw("d20", "prey", prey))
        if margin:
            return "predator" if margin > 0 else "prey"
        if ties == "modifier" and edge:
            dice.note("A tie goes to the higher modifier.")
            return "predator" if edge > 0 else "prey"
        if ties in ("predator", "prey"):
            dice.note(f"A tie goes to the {ties}.")
            return "predator" if ties == "predator" else "prey"
        dice.note("A tie: both roll again.")
