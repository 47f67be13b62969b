"""What a rule does to a party's survival: one fight, forecast under each version of the rule."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.tally import Tally
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import listing, plural
from hearthrule.fight.arena import Arena, Situation
from hearthrule.fight.flight import Way
from hearthrule.fight.records import Character, World
from hearthrule.forecast.outlook import ADVICE, fate_in
from hearthrule.forecast.plans import Plan, played_out
from hearthrule.forecast.referees import Sampler
from hearthrule.lab.measures import Measure, Reading
from hearthrule.readers.monsters.stats import Monster, Strike
from hearthrule.rulebook.surprises import TERRAINS
from hearthrule.studies.mends import Mend
from hearthrule.studies.workings import Finding, Workings

Fights = Annotated[int, About("Fights to play for each estimate of survival. 0 leaves it out", 0, 20_000)]
USUAL_FIGHTS = 1_000

_MOST_CHARACTERS = 12
_NUMBERS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 32, 40)
_SIZING_FIGHTS = 60
_MEASURES = {"someone dies": "any_dead", "all die": "wipe"}
_TYPICAL = (
    ("fighter", "plate", 16),
    ("fighter", "plate", 16),
    ("cleric", "chain", 14),
    ("thief", "leather", 12),
)


class Version(NamedTuple):
    """One way to play the fight."""

    mend: Mend | None = None
    plan: Plan = "fight"
    way: Way = "flee"
    magic: Callable[[int], int] | None = None
    """The bonus of everyone's weapon by level, in place of the sheet's."""


def foe_damage(hit_dice: int) -> str:
    """It grows, or else no monster could trouble a fighter of high level."""
    return f"1d8+{hit_dice // 2}" if hit_dice > 1 else "1d8"


def survival(
    workings: Workings,
    fights: int,
    versions: Mapping[str, Version],
    assumed: str,
    *,
    level: int = 4,
    share: float = 0.5,
    risk: float = 0.3,
    ac: int = 13,
    forest: bool = False,
) -> Iterator[Finding]:
    """`level` is that of a typical party, and the foes' Hit Dice are a `share` of the party's level.

    They are the fewest who kill someone with that `risk` in the first version, so that any party is tested.
    """
    if not fights:
        return
    party, who = _party(workings, level)
    hit_dice = max(1, round(share * fmean(one.level for one in party)))
    damage = foe_damage(hit_dice)
    foe = Monster("Foe", ac, f"{hit_dice}d8", 30, str(hit_dice), (Strike("blow", damage),), morale=9)
    world = World(terrain=TERRAINS.under(workings.house).names[0], forest=forest)
    houses = {name: workings.under(version.mend) for name, version in versions.items()}
    odds = {name: workings.odds_under(version.mend) for name, version in versions.items()}

    def forecast(name: str, number: int, trials: int) -> dict[str, Reading]:
        _, plan, way, magic = versions[name]
        armed = [replace(one, magic=magic(one.level)) for one in party] if magic else party
        situation = Situation(houses[name], armed, [], world, [(str(number), foe)])
        sampler, fate = Sampler(situation.house, 0, odds[name]), fate_in(situation)
        counts = Counter(
            fate(played_out(Arena.entered(situation, sampler), plan, way)) for _ in range(trials)
        )
        fates = Odds(Tally(counts, trials, ADVICE))
        return {words: Measure(measure).read(fates) for words, measure in _MEASURES.items()}

    first = next(iter(versions))
    enough = (n for n in _NUMBERS if forecast(first, n, _SIZING_FIGHTS)["someone dies"].value >= risk)
    number = next(enough, _NUMBERS[-1])
    rows = {name: forecast(name, number, max(2, fights)) for name in versions}
    deaths = {name: row["someone dies"] for name, row in rows.items()}
    foes = plural(number, "foe")
    figures = "; ".join(f"{name}, about {one.value:.0%}" for name, one in deaths.items())
    lows, highs = zip(*(one.interval or (0, 1) for one in deaths.values()), strict=True)
    doubt = " The forecast shows no sure difference." if len(deaths) > 1 and max(lows) <= min(highs) else ""
    yield Finding(
        "What does it do to a party's survival?",
        f"The chance that someone dies against {foes}: {figures}.{doubt}",
        workings.tabulate_rows("Chance of death", "rule", rows),
        f"{who}. They meet {foes} of {hit_dice} HD, with armour class {ac}, {damage} damage, speed 30 and morale 9. "
        f"{assumed} Each estimate is from {max(2, fights):,} fights, without spells or healing.",
    )


def _party(workings: Workings, level: int) -> tuple[Sequence[Character], str]:
    if saved := workings.characters[:_MOST_CHARACTERS]:
        rested = [
            replace(one, hp=one.max_hp, conditions=[], burning=0, wounds=0, alertness="relaxed")
            for one in saved
        ]
        whose = (
            "Your party"
            if len(saved) == len(workings.characters)
            else f"The first {len(saved)} of your party"
        )
        return rested, f"{whose}, rested: {listing(one.name for one in saved)}"
    return (
        [_typical(workings, place, level, *row) for place, row in enumerate(_TYPICAL)],
        f"A typical party of level {level}: two fighters in plate, a cleric in chain and a thief in leather, with "
        "mean hit points, Strength 13 and 1d8 damage",
    )


def _typical(workings: Workings, place: int, level: int, trade: str, armour: str, ac: int) -> Character:
    hp = int(workings.odds("hit-points", character_class=trade, level=level).mean)
    # fmt: off
    return Character(
        name=f"{trade} {place + 1}", place=place, character_class=trade, level=level, pool=level, hp=hp, max_hp=hp,
        armour=armour, ac=ac, speed=30 if armour == "leather" else 20, shield=0, weapon="1d8", magic=0,
        strength=13, dexterity=10, constitution=10, intelligence=10, wisdom=10, charisma=10,
        mount="none", barding="none", skills=(), spells=(), rations=0, gold=0, xp=0, notes="",
    )
    # fmt: on
