"""Time passing between encounters."""

from typing import Annotated, Literal

from hearthrule.campaign.actions.fields import Bonus, Member, Pick
from hearthrule.campaign.actions.offering import action, characters_only
from hearthrule.campaign.actions.own import perform
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import find_saved_target, rule_to_play, table_called
from hearthrule.campaign.sightings import foes_in, forget_sighting
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, did_you_mean, listing, plural, quote
from hearthrule.fight.combat_stats import modifier
from hearthrule.fight.ending import close_encounter
from hearthrule.fight.events import happen, pass_turns
from hearthrule.fight.field import setting
from hearthrule.fight.harm import heal
from hearthrule.fight.records import ROUNDS_IN, key_of, time_of
from hearthrule.fight.sheet import counters_of, full_slots
from hearthrule.rulebook import harm
from hearthrule.rulebook.shipped_tables import NameFrom
from hearthrule.rulebook.slots import basic_rolls, basic_slots
from hearthrule.rulebook.surprises import TERRAINS, stay_alert, turns_to_next_check

_NIGHT = 8 * ROUNDS_IN["hour"]


@action("On the way", 1)
def travel(play: Play, turns: Annotated[int, About("Ten-minute turns", 1, 144)] = 1, bonus: Bonus = 0) -> str:
    """Move on. Each turn, everyone who is keeping watch checks Wisdom to be alert."""
    news = close_encounter(play)
    world, lockout = play.world, setting(play.house, stay_alert, "lockout")
    party, keeps_watch = play.living, "alertness" not in basic_rolls(play.house)

    def walk(rounds: int) -> None:
        for one in party:
            if not (keeps_watch and one.watchful and one.can_act and world.clock >= one.next_watch):
                one.alertness = "relaxed" if one.alertness == "alert" else one.alertness
                continue
            wisdom = modifier(play.house, one.wisdom) + bonus
            watch = play.by(stay_alert, one.name, "", ("turns_alert", "stays alert"), bonus=wisdom, turns=1)
            one.alertness = "alert" if watch.turns_alert else "relaxed"
            wait = turns_to_next_check(watch.turns_alert > 0, lockout)
            one.next_watch = world.clock + wait * ROUNDS_IN["turn"]
        play.pass_time(rounds)

    passed = pass_turns(play, turns * ROUNDS_IN["turn"], walk, is_stepwise=True) // ROUNDS_IN["turn"]
    alert = [one.name for one in party if one.alertness == "alert"]
    guard = f"Alert: {listing(alert)}." if alert else "Nobody is alert."
    return " ".join(
        [f"{plural(passed, 'turn passes', 'turns pass')}.", *([guard] if keeps_watch else []), *news]
    )


@action("On the way", 7, card=characters_only)
def watch(
    play: Play,
    who: Member,
    state: Annotated[
        Literal["watchful", "relaxed", "distracted", "asleep"], "Only the watchful roll to be alert"
    ] = "watchful",
) -> str:
    """Say how much attention a character is paying."""
    one = play.character(who)
    one.watchful = state == "watchful"
    if state != "watchful" or one.alertness != "alert":
        one.alertness = "relaxed" if state == "watchful" else state
    return f"{one.name} is {state}."


@action("On the way", 5)
def rest(play: Play, days: Annotated[int, About("1 is a night's sleep", 1, 60)] = 1) -> str:
    """Sleep. Each night takes a ration, and gives back spell slots, Hit Dice and a few hit points.

    Without a ration only the slots come back.
    """
    news = close_encounter(play)
    hungry: dict[str, None] = {}
    has_pool = "drain" not in basic_slots(play.house)
    play.world.sighted = None
    for day in range(days):
        if day:
            play.pass_time(ROUNDS_IN["day"] - _NIGHT)
        happen(play, "the party rests")
        if play.world.is_held_up:
            return " ".join([f"The party's rest is broken, at {time_of(play.world.clock)}.", *news])
        play.pass_time(_NIGHT)
        for one in [one for one in play.party if not one.dead] if day or play.news else play.living:
            one.slots, one.cast, one.next_watch = full_slots(play.house, one), (), 0
            one.alertness = "distracted" if one.alertness == "distracted" else "relaxed"
            if not one.rations:
                hungry[one.name] = None
                if has_pool:
                    continue
            if has_pool or "rest" in play.house.own.instead:
                rested = play.by(harm.rest, one.name, level=one.level, pool=min(100, one.pool))
                one.pool, healed = rested.pool, rested.healed
            else:
                healed = play.total(setting(play.house, harm.rest, "healing"), one.name, "healing")
            one.rations = max(0, one.rations - 1)
            heal(one, healed)
    if hungry:
        news.append(f"No food{', and so no healing,' if has_pool else ''} for {listing(hungry)}.")
    return " ".join([f"The party rests until {time_of(play.world.clock)}.", *news])


@action("On the way", 8)
def scene(
    play: Play,
    terrain: Annotated[str | None, NameFrom(TERRAINS)] = None,
    rain: bool | None = None,
    dark: bool | None = None,
    snow: bool | None = None,
    forest: bool | None = None,
    lost: bool | None = None,
    separated: bool | None = None,
) -> str:
    """Set the ground and the weather, which the rules then take into account."""
    if terrain is not None:
        play.world.terrain = TERRAINS(play.dice)[terrain].name
    flags = {"rain": rain, "dark": dark, "snow": snow, "forest": forest, "lost": lost, "separated": separated}
    for name, value in flags.items():
        if value is not None:
            setattr(play.world, name, value)
    return f"The scene: {', '.join(play.world.scene)}."


@action("Other", 3)
def roll(
    play: Play,
    what: Annotated[
        str,
        Pick("saved", "dice, or the name of a rule or table"),
        "Dice, a rule, or a table or rule saved in the campaign",
    ],
    given: Annotated[tuple[str, ...], "Its parameters, each as name=value"] = (),
) -> str:
    """Roll anything, and keep it in the journal."""
    params = {name.strip(): value for name, _, value in (pair.partition("=") for pair in given)}
    if len(params) < len(given) or "" in params.values():
        raise InputError("Give each parameter once, as name=value.", parameter="given")
    if play.ledger.get("rule", what):
        return perform(play, rule_to_play(play.ledger, what), params)
    found = find_saved_target(play.ledger, what)
    verdict = play.thrown(found, params).verdict
    if table_called(play.ledger, what):
        forget_sighting(play.world, found.name)
        if foes := foes_in(play.ledger, verdict):
            play.world.sighted, play.world.sighted_on = (play.world.clock, foes), found.name
    return f"{found.name}: {verdict}"


@action(None)
def counter(
    play: Play,
    name: Annotated[str, Pick("counters", "a counter that one of your rules keeps")],
    to: Annotated[int, About("Its new value", -(10**9), 10**9)],
    who: Annotated[Member | None, "Whose it is, unless it is the whole party's"] = None,
) -> str:
    """Set a counter that one of your own rules keeps."""
    holder, key = play.character(who) if who else play.world, key_of(name).replace("-", "_")
    if key not in (known := counters_of(play.house, holder)):
        if (bool(who), key) in play.house.own.counters:
            problem = f"{key} is the whole party's, so name nobody." if who else f"Say whose {key} it is."
            raise InputError(problem, parameter="who")
        raise InputError(
            f"No rule keeps a counter called {quote(name)}.{did_you_mean(key, known)}", parameter="name"
        )
    holder.counters = holder.counters | {key: to}
    return f"{getattr(holder, 'name', 'The party')}: {key.replace('_', ' ')} is now {to}."


@action("Other", 4)
def note(play: Play, text: str) -> str:
    """Write something in the journal."""
    if not text.strip():
        raise InputError("The note is empty.", parameter="text")
    return text.strip()
