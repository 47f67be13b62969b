"""How the actions differ where a group has picked Basic's rule. Each variant states only that."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

from hearthrule.campaign.actions import harm
from hearthrule.campaign.actions.fields import Anyone, Bonus, Member, Pick, Several, refuse_dead
from hearthrule.campaign.actions.flight import settle, take_from
from hearthrule.campaign.actions.meeting import Monsters, Tracker, mustered
from hearthrule.campaign.actions.offering import action
from hearthrule.campaign.play import Play
from hearthrule.campaign.spells import held_words, known_spell
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.parameters import About
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, plural
from hearthrule.fight import meeting
from hearthrule.fight.ending import close_encounter
from hearthrule.fight.flight import outpaces, runners
from hearthrule.fight.harm import drain_levels
from hearthrule.fight.records import Alertness, Character, Creature, Side
from hearthrule.fight.sheet import full_slots
from hearthrule.rulebook.basic_characters import Peril
from hearthrule.rulebook.slots import SLOTS, SlotName, basic_slots


def ambush(
    play: Play,
    monsters: Monsters,
    hidden: Annotated[Side, "Who lies in wait"] = "foes",
    state: Annotated[Alertness, "How watchful the foes are, if they walk into it"] = "relaxed",
    tracker: Tracker = False,
) -> str:
    """One side lies in wait, so only the other can be surprised."""
    news = close_encounter(play)
    mustered(play, monsters)
    met = meeting.meet_by_the_book(
        play, "alert" if hidden == "foes" else state, tracker, 0, hidden == "party"
    )
    return " ".join([*news, f"{meeting.headcount(play.foes)}.", str(met)])


def save(
    play: Play,
    kind: Annotated[Peril, "Death takes in poison, and paralysis turning to stone"],
    who: Annotated[tuple[Anyone, ...], "If left out, the whole party"] = (),
    bonus: Bonus = 0,
) -> str:
    """Roll a save, by class and level."""
    return f"Save against {kind}. {harm.saved_and_failed(play, kind, who, bonus)}"


def poison(play: Play, who: Several, bonus: Bonus = 0) -> str:
    """Save or die."""
    return harm.poison(play, who, "", bonus)


def drain(play: Play, who: Member, amount: Annotated[int, About("Levels", 1, 100)] = 1) -> str:
    """Energy drain takes levels for good, with their hit points, experience and spells."""
    one = play.character(who)
    refuse_dead(one)
    return drain_levels(play, one, amount)


def drop(
    play: Play,
    what: Annotated[Literal["food", "gold", "oil"], "Food tempts beasts, and gold those who think"],
    amount: Annotated[
        int | None,
        About("Taken from each in proportion. If left out, a ration or 10 gold for each pursuer", 1, 10**9),
    ] = None,
) -> str:
    """Run, and drop something that may stop the pursuers."""
    party, foes = runners(play)
    if what == "oil":
        if amount:
            raise InputError("No sheet counts oil, so leave the amount out.", parameter="amount")
        dropped = "a flask of burning oil"
    else:
        figure, each = ("rations", 1) if what == "food" else ("gold", 10)
        if not (held := sum(getattr(one, figure) for one in party)):
            raise InputError(f"The party has no {figure} to drop.")
        if (amount := amount or min(held, each * len(foes))) > held:
            raise InputError(f"The party has only {held:,} {figure}.", parameter="amount")
        play.announce(f"The party drops {amount:,} of its {held:,} {figure}.")
        take_from(party, figure, amount)
        dropped = plural(amount, "ration") if what == "food" else f"{amount:,} gold"
    return f"The party drops {dropped}. {settle(play, outpaces(play, dropped=True))}"


def _can_prepare(play: Play, one: Creature) -> bool:
    return isinstance(one, Character) and bool(one.slots) and not play.world.encounter


@action("On the way", 6, card=_can_prepare, when=lambda house: "casting" in basic_slots(house))
def prepare(
    play: Play,
    who: Annotated[str, Pick("casters", "a character's name")],
    spells: Annotated[
        tuple[Annotated[str, Pick("spells", "a spell that the caster knows")], ...],
        About("They fill their level's slots in turn. If left out, all that are known", 0, 99),
    ] = (),
) -> str:
    """Pick the spells that a caster prepares, now and after each rest. What was cast today stays spent."""
    if "casting" not in basic_slots(play.house):
        raise InputError("Spells are prepared only under Basic's casting, which this table does not use.")
    one = play.character(who)
    refuse_dead(one)
    if play.world.encounter:
        raise InputError("There is no time to prepare spells during an encounter.")
    picks, full = [known_spell(one, spell, "spells") for spell in spells], full_slots(play.house, one)
    for level, count in Counter(level for _, level in picks).items():
        if count > (room := sum(full[level - 1 : level])):
            raise InputError(
                f"{one.name} can prepare {plural(room, 'spell')} of level {level}, not {count}.",
                parameter="spells",
            )
    one.prepared = tuple(name for name, _ in picks)
    left = held_words(play.house, one)
    play.announce(summary := f"{one.name} has {left or 'no spell'} prepared.")
    return summary + (" Spent slots fill at the next rest." if sum(one.slots) < sum(full) else "")


class BasicWording(NamedTuple):
    slot: SlotName
    action: str
    about: str = ""
    without: tuple[str, ...] = ()
    """Parameters that mean nothing here."""
    function: Callable[..., str] | None = None
    is_offered: bool = True
    unless: tuple[str, ...] = ()
    """With a stand-in for one of these rules, the action is the usual one."""
    is_of_the_roll: bool = False
    """Whether its words tell of the slot's own roll, and so are untrue of a stand-in."""


_VARIANTS = (
    BasicWording(
        "surprise", "meet", "Meet foes in the open. Each side rolls a d6 for surprise.", unless=("surprise",)
    ),
    BasicWording("surprise", "ambush", function=ambush, unless=("ambush",)),
    BasicWording("saves", "save", function=save, is_of_the_roll=True),
    BasicWording("poison", "poison", function=poison, is_of_the_roll=True),
    BasicWording(
        "zero-hp",
        "damage",
        "Take hit points. One roll serves for all. Whoever reaches 0 is dead.",
        unless=("grievous-injury",),
    ),
    BasicWording("drain", "drain", function=drain, is_of_the_roll=True),
    BasicWording("drain", "exert", is_offered=False, unless=("exert",)),
    BasicWording(
        "drain", "rest", "Sleep. Each night takes a ration, and gives back spells and a few hit points."
    ),
    BasicWording("drain", "level-up", "Gain a level that has been earned: hit points, and any new spells."),
    BasicWording("casting", "cast", "Cast a prepared spell, which is then gone until the next rest."),
    BasicWording(
        "running-away",
        "flee",
        "Run. A faster party gets away, and in the wilderness any may.",
        ("bonus",),
        unless=("flee",),
    ),
    BasicWording("running-away", "drop", function=drop, unless=("distract", "quick-escape")),
    BasicWording("running-away", "chase", is_offered=False, unless=("staged-chase",)),
    BasicWording("running-away", "outrun", is_offered=False, unless=("open-chase",)),
    BasicWording("running-away", "meet", without=("tracker",), unless=("flee",)),
    BasicWording("running-away", "ambush", without=("tracker",), unless=("flee",)),
    BasicWording(
        "alertness", "travel", "Move on, and let the clock run.", ("bonus",), unless=("stay-alert",)
    ),
    BasicWording("alertness", "watch", is_offered=False, unless=("stay-alert",)),
)


def _variants(house: House) -> list[BasicWording]:
    basic, own = basic_slots(house), house.own.instead.keys()
    return [one for one in _VARIANTS if one.slot in basic and own.isdisjoint(one.unless)]


def unoffered(house: House) -> set[str]:
    """The actions that belong to rules which this table does not use."""
    return {one.action for one in _variants(house) if not one.is_offered}


@lru_cache(maxsize=256)
def fitted(usual: Rule, house: House) -> Rule:
    """The action as this table has it."""
    for variant in _variants(house):
        if variant.action == usual.name:
            usual = Rule(variant.function) if variant.function else _varied(usual, variant)
            if variant.is_of_the_roll and (stand_in := house.own.instead.get(SLOTS[variant.slot].rule)):
                usual.about = f"By your own rule, {stand_in.rule.name}."
    return usual


def _varied(usual: Rule, variant: BasicWording) -> Rule:
    varied, function = Rule(usual.function), usual.function
    varied.name, varied.about = usual.name, variant.about or usual.about
    varied.parameters = tuple(one for one in usual.parameters if one.name not in variant.without)

    def without_the_rest(play: Play, *values: Any) -> Any:
        given = {one.name: value for one, value in zip(varied.parameters, values, strict=True)}
        return function(play, *(given.get(one.name, one.default) for one in usual.parameters))

    varied.function = without_the_rest if variant.without else function
    return varied
