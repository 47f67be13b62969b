"""Surprise by Perception, ambushes, and staying alert."""

import re
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.kinds import Unfit, Whole, plain_signs
from hearthrule.engine.rule.parameters import About, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice, Throw
from hearthrule.errors import did_you_mean, plural
from hearthrule.rulebook.shipped_tables import ByName, NameFrom

_STATES = {
    "alert": "alert",
    "relaxed": "relaxed",
    "distracted": "distracted",
    "asleep": "asleep",
    "sleeping": "asleep",
    "unconscious": "asleep",
}
_DICE = {"alert": "2d20kh1", "relaxed": "d20", "distracted": "2d20kl1"}
_COUNTED = re.compile(r"(.*[^\s,])\s+[x\u00d7] ?([1-9][0-9]{0,2})", re.IGNORECASE)
_ENTRY = re.compile(
    r"(?:(?P<name>.*?)[\s:]*(?P<signed>[-+] ?[0-9]+)|"
    r"(?:(?P<plain_name>\D*?)[\s:]+)?(?P<plain>[0-9]+))(?P<state>\D*)"
)


class Watcher(Record, frozen=True):
    """One creature, or a group of monsters."""

    WANTED: ClassVar[str] = (
        "a Perception modifier, with a name, a state and a group's size if you like: Pim +5 alert, orcs +0 x4"
    )

    bonus: int
    state: str = "relaxed"
    name: str = ""
    count: int = 1

    @classmethod
    def from_input(cls, value: object) -> "Watcher":
        if not isinstance(value, str):
            return cls(Whole().read(value))
        counted = _COUNTED.fullmatch(value[:200].strip())
        entry, count = counted.groups() if counted else (value[:200], "1")
        typed = _ENTRY.fullmatch(plain_signs(entry))
        if not typed or len(value) > 200:
            raise Unfit
        name, state = typed["name"] or typed["plain_name"] or "", typed["state"].strip(" ()").lower()
        if re.search("[-+] ?[0-9]", name):
            raise Unfit("Put a comma between creatures.")
        first, _, last = name.rpartition(" ")
        if not state and last.lower() in _STATES:
            name, state = first, last.lower()
        if state and state not in _STATES:
            raise Unfit(f"{state!r} is not a state.{did_you_mean(state, _STATES)}")
        return cls(
            Whole().read(typed["signed"] or typed["plain"]), _STATES[state or "relaxed"], name, int(count)
        )

    def __str__(self) -> str:
        one = f"{self.name} {self.bonus:+} {'' if self.state == 'relaxed' else self.state}".strip()
        return one if self.count == 1 else f"{one} x{self.count}"


class Terrain(Record, frozen=True):
    name: str
    feet: Annotated[int, house_rule(low=0)]


TERRAINS = ByName("terrains", Terrain)

Surprised = Literal["party", "foes", "nobody"]
Side = Annotated[tuple[Watcher, ...], About("One entry for each creature or group", 1, 500)]
Ground = Annotated[str, NameFrom(TERRAINS), About("It sets the distance", follows="surprise")]
GroupRolls = Annotated[
    int,
    house_rule(
        "A group rolls once for each member, up to this many, and keeps the best", 1, 20, follows="surprise"
    ),
]


class Surprise(Record, frozen=True):
    surprised: Surprised
    distance: int | None
    party_surprised: int
    """How many entries lose the first round, sleepers among them."""
    foes_surprised: int

    FOLLOWS: ClassVar = {"surprised": {"party_surprised": 0, "foes_surprised": 0}}
    """What a ruling on one field does to others that it leaves alone."""

    def __str__(self) -> str:
        apart = "" if self.distance is None else f", {self.distance} ft apart"
        if self.surprised != "nobody":
            loser, winner = (
                ("party is", "foes get") if self.surprised == "party" else ("foes are", "party gets")
            )
            return f"The {loser} surprised{apart}. The {winner} one free round, then roll initiative."
        if self.party_surprised or self.foes_surprised:
            some = f"{self.party_surprised} of the party and {self.foes_surprised} of the foes"
            return f"Neither side is surprised as a whole{apart}, but {some} lose the first round."
        return f"Nobody is surprised{apart}. Roll initiative."


@rule
def surprise(
    dice: Dice,
    party: Side,
    foes: Side,
    margin: Annotated[int, house_rule("The lead that surprises the other side", 1, 100)] = 5,
    terrain: Ground = "dungeon",
    alone: Annotated[
        bool, house_rule("Judge each creature by its own total against the other side's best")
    ] = False,
    group_rolls: GroupRolls = 1,
) -> Surprise:
    """When two sides meet in the open, Perception decides who is surprised and how far apart they are.

    Everyone rolls Perception: with advantage if alert, with disadvantage if distracted. A side
    that leads by 5 gets a free round. The highest total, times 5 ft indoors or 30 ft in the wild,
    is the distance. A group of four is written x4.

    Source: "D&D Next: Surprise"

    Reading: Each side's best total is compared.

    Reading: The post puts a lead of exactly 5 on both sides of the line. We let it surprise.

    Reading: Sleepers do not roll, and are surprised whatever their side does. If everyone sleeps,
    nobody gets a free round and there is no distance.

    Reading: The highest total counts as at least 1.

    Ours: A group rolls once, as the post allows, which favours a party whose members each roll. With
    group_rolls it rolls more often.

    Chart: --measure surprised=party --over party=+0,;0,0;0,0,0,0 --over "foes=-2 x4,+0 x4,+2 x4,+4 x4,+6 x4,+8 x4"

    Card tables: terrains

    Example: --party "Pim +2 alert, Brand +0" --foes "goblins -1" --faces 4,13,9,11
    """
    feet = TERRAINS(dice)[terrain].feet
    if all(one.state == "asleep" for one in party + foes):
        return Surprise("nobody", None, len(party), len(foes))
    ours, theirs = _looks(party, "party", group_rolls), _looks(foes, "foe", group_rolls)
    side, highest, party_ready, foes_ready = _meeting(dice, ours, theirs, margin, alone)
    return Surprise(side, _distance(highest, feet), len(party) - party_ready, len(foes) - foes_ready)


@rule
def _meeting(
    dice: Dice, party: Sequence[Throw], foes: Sequence[Throw], margin: int, alone: bool
) -> tuple[Surprised, int, int, int]:
    """Which side is surprised, the highest total, and how many on each side are ready to act."""
    if not foes:
        return "foes", dice.best(party, "party"), len(party), 0
    if not party:
        return "party", dice.best(foes, "foes"), 0, len(foes)
    ours, theirs = dice.group(party, "party"), dice.group(foes, "foes")
    lead = ours.best - theirs.best
    party_ready = 0 if lead <= -margin else len(party)
    foes_ready = 0 if lead >= margin else len(foes)
    if alone and party_ready:
        party_ready -= ours.under(theirs.best - margin + 1, "Surprised in the party")
    if alone and foes_ready:
        foes_ready -= theirs.under(ours.best - margin + 1, "Surprised among the foes")
    side: Surprised = "party" if not party_ready else "foes" if not foes_ready else "nobody"
    return side, ours.best if lead > 0 else theirs.best, party_ready, foes_ready


class Ambush(Record, frozen=True):
    spotted: bool
    distance: int | None

    def __str__(self) -> str:
        if self.spotted:
            return f"The ambush is spotted at {self.distance} ft. Roll initiative."
        return "The ambush is sprung at a distance of the ambushers' choosing. They get one free round."


@rule
def ambush(
    dice: Dice,
    party: Annotated[Side, "Those who walk into it, whichever side they are on"],
    stealth: Annotated[int, "The hidden side's Stealth modifier"] = 0,
    preparation: Annotated[int, "A bonus for blinds, camouflage or magic"] = 0,
    terrain: Ground = "dungeon",
    group_rolls: GroupRolls = 1,
) -> Ambush:
    """A hidden side rolls Stealth against the Perception of those who approach.

    If anyone beats the Stealth total, the ambush is spotted, at a distance set by the best total.
    If not, they are all surprised, and the ambushers pick the distance.

    Source: "D&D Next: Surprise"

    Reading: The hidden side makes one Stealth roll, and one spotter warns everyone.

    Reading: A tie leaves the ambush hidden.

    Chart: --measure spotted --over party=+0,;0,0;0,0,0,0 --over stealth=0..10:2

    Example: --party "Pim +5 alert, Brand +0" --stealth 4 --preparation 2 --faces 7,15,3,12
    """
    feet = TERRAINS(dice)[terrain].feet
    if all(one.state == "asleep" for one in party):
        dice.note("Nobody is awake to look.")
        return Ambush(False, None)
    best = dice.best(_looks(party, "lookout", group_rolls), "Perception")
    if dice.check("d20", best, "staying hidden", {"Stealth": stealth, "preparation": preparation}):
        return Ambush(False, None)
    return Ambush(True, _distance(best, feet))


class Distance(Record, frozen=True):
    distance: int

    def __str__(self) -> str:
        return f"{self.distance} ft apart."


@rule
def encounter_distance(
    dice: Dice, perception: Annotated[int, "The highest Perception total"], terrain: Ground = "dungeon"
) -> Distance:
    """How far apart two sides start, from a Perception total that is already rolled.

    It is 5 ft for each point in a dungeon or a town, and 30 ft in the wilderness.

    Source: "D&D Next: Surprise"

    Reading: The total counts as at least 1.

    Example: --perception 17 --terrain wilderness
    """
    return Distance(_distance(perception, TERRAINS(dice)[terrain].feet))


class Vigil(Record, frozen=True):
    turns_alert: int

    def __str__(self) -> str:
        return f"Alert for {plural(self.turns_alert, 'turn')}."


@rule
def stay_alert(
    dice: Dice,
    bonus: Annotated[int, "The Wisdom modifier"] = 0,
    dc: Annotated[int, house_rule("The total that keeps one alert")] = 10,
    turns: Annotated[int, About("Ten-minute turns", 1, 288)] = 6,
    lockout: Annotated[int, house_rule("Turns from a failed check to the next try", 1, 288)] = 6,
) -> Vigil:
    """Staying alert takes a Wisdom check every turn, and one lapse costs an hour.

    Source: "D&D Next: Surprise"

    Reading: The check comes at the start of the turn. After a failure the character is relaxed for
    six turns, that one included, and may then try again.

    Chart: --measure turns_alert --over bonus=-2..4

    Example: --bonus 1 --faces 12,9,5
    """
    turn = alert = 0
    while turn < turns:
        passed = dice.check(
            "d20", dc, f"turn {turn + 1}" if turns > 1 else "staying alert", {"Wisdom": bonus}
        )
        alert += passed
        turn += turns_to_next_check(passed, lockout)
    return Vigil(alert)


def turns_to_next_check(passed: bool, lockout: int) -> int:
    return 1 if passed else lockout


def _looks(side: Sequence[Watcher], who: str, group_rolls: int) -> Sequence[Throw]:
    return [
        Throw(
            _best_of(min(one.count, group_rolls), one.state),
            one.name or f"{who} {number}",
            {"Perception": one.bonus},
        )
        for number, one in enumerate(side, 1)
        if one.state != "asleep"
    ]


def _best_of(rolls: int, state: str) -> str:
    if rolls == 1:
        return _DICE[state]
    if state == "distracted":
        return f"max({', '.join([_DICE[state]] * rolls)})"
    return f"{2 * rolls if state == 'alert' else rolls}d20kh1"


def _distance(highest: int, feet: int) -> int:
    return max(1, highest) * feet
