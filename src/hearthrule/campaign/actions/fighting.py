"""A fight, a step at a time."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from hearthrule.campaign.actions.fields import Anyone, Bonus, Enemy, Member, Target, refuse_dead
from hearthrule.campaign.actions.offering import action
from hearthrule.campaign.naming import C, all_named, named
from hearthrule.campaign.news import Item
from hearthrule.campaign.play import Play
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, listing, plural, quote
from hearthrule.fight import rounds
from hearthrule.fight.combat_stats import arms, modifier
from hearthrule.fight.field import setting
from hearthrule.fight.harm import burn, oil_rule
from hearthrule.fight.records import Character, Creature, Foe, Side, key_of
from hearthrule.rulebook import attacks
from hearthrule.rulebook.fighters import blow


@action("Fight", 1)
def initiative(play: Play, bonus: Annotated[Bonus, "Added to the party's roll"] = 0) -> str:
    """Start the next round. Any oil burns on, and each side rolls to act first."""
    if play.encounter.escaped:
        raise InputError("The party has got away, so there is no round to fight.")
    news, first = rounds.start_round(play, bonus)
    _settle_turns(play)
    return " ".join([*news, f"Round {play.encounter.round}. {first}"])


@action("Fight", 2)
def attack(
    play: Play,
    who: Annotated[tuple[Member, ...], "If left out, all who have not yet acted"] = (),
    at: Annotated[Enemy | None, "If left out, the first foe who can act. When it falls, the next"] = None,
    bonus: Bonus = 0,
    aims: Annotated[tuple[str, ...], "For those with a target of their own, each as Wren=goblin 2"] = (),
) -> str:
    """The party attacks, in the group's fighter style and under its rule for natural 1s."""
    standing = rounds.in_line(play.foes)
    attackers = _attackers(play, "party", who, play.party)
    usual = _standing(named(at, play.foes, "No foe")) if at else None
    if not standing:
        raise InputError("No foe is left standing.")
    targets = {one.name: usual or standing[0] for one in attackers} | aimed_at(play, aims)
    _expect_attacks(play, [(one.name, arms(play.house, one).attacks) for one in attackers])
    hits, fallen = rounds.party_attacks(play, attackers, targets, bonus)
    _foresee_later_targets(play, attackers, targets, standing, bonus)
    _settle_turns(play)
    news = f" {listing(fallen)} {'falls' if len(fallen) == 1 else 'fall'}." if fallen else ""
    return f"{_subject(attackers, 'The party')} {_landed(hits)}.{news}"


@action("Fight", 3)
def foes_attack(
    play: Play,
    who: Annotated[tuple[Enemy, ...], "If left out, all who have not yet acted"] = (),
    at: Annotated[tuple[Member, ...], "If left out, they spread out over those still standing"] = (),
    bonus: Bonus = 0,
) -> str:
    """The foes attack. Their poisons and drains take effect."""
    attackers, party = _attackers(play, "foes", who, play.foes), play.living
    victims = [] if _is_whole_side(at, "party", party) else [_standing(play.character(name)) for name in at]
    before = {one.name: one.hp for one in party}
    swings = [(foe.name, sum(strike.times for strike in foe.attacks or rounds.UNARMED)) for foe in attackers]
    _expect_attacks(play, swings)
    hits, news = rounds.foes_attack(play, attackers, victims, bonus)
    _settle_turns(play)
    has_rolls = any(count for _, count in swings)
    wounds = [f"{one.name} {one.hp}/{one.max_hp}" for one in party if one.hp and one.hp != before[one.name]]
    return " ".join(
        [
            *([f"{_subject(attackers, 'The other side')} {_landed(hits)}."] if has_rolls else []),
            *([f"Now {listing(wounds)}."] if wounds else []),
            *news,
        ]
    )


@action("Fight", 4)
def morale(play: Play, bonus: Annotated[int, About("Added to their morale", -10, 10)] = 0) -> str:
    """The foes check morale, each kind for itself. Those who break are out of the fight."""
    if not (verdicts := rounds.check_morale(play, bonus)):
        raise InputError("No foe is left to check.")
    _settle_turns(play)
    return " ".join(
        f"{kind}: they {'fight on' if holds else 'flee or surrender'}." for kind, holds in verdicts.items()
    )


@action("Fight", 5)
def oil(
    play: Play,
    at: Target,
    who: Annotated[Member | None, "Who throws it. If left out, it hits"] = None,
    bonus: Bonus = 0,
) -> str:
    """Burning oil. It burns at once, and again in each new round until it is spent or put out."""
    victim = _standing(play.creature(at))
    if who:
        thrower = _able(play, play.character(who))
        bare = replace(thrower, weapon="1", strength=10, magic=0)
        to_hit = arms(play.house, bare).to_hit + modifier(play.house, thrower.dexterity) + bonus
        spend_turn(play, thrower)
        if blow(play, thrower.name, to_hit, victim.ac, "") is None:
            return f"{thrower.name}'s flask misses {victim.name}."
    victim.burning = setting(play.house, oil_rule(play.house), "rounds")
    news = f"{victim.name} is alight. {burn(play, victim)}"
    _settle_turns(play)
    return news


@action("Harm", 9)
def douse(play: Play, who: Anyone) -> str:
    """Put out burning oil."""
    one = play.creature(who)
    if not one.burning:
        raise InputError(f"{one.name} is not on fire.")
    one.burning = 0
    return f"The flames on {one.name} are put out."


def spend_turn(play: Play, one: Creature) -> None:
    if play.world.encounter:
        _mark_acted(play, [one])
        _settle_turns(play)


def _mark_acted(play: Play, actors: Sequence[Creature]) -> None:
    """A second go in one round is the game master's to allow, so it is only remarked on."""
    encounter, names = play.encounter, dict.fromkeys(one.name for one in actors)
    if (again := [name for name in names if name in encounter.acted]) and not encounter.has_ended:
        remark = f"This is an extra action for {listing(again)}, with no turn left in the round."
        play.announce(remark)
        play.news.append(Item(remark, is_in_account=False))
    encounter.acted = list(dict.fromkeys([*encounter.acted, *names]))


def _expect_attacks(play: Play, swings: Sequence[tuple[str, int]]) -> None:
    """An attack of the group's own may take any number of dice, so none can be set aside from a series of them."""
    is_own, turns = "attack" in play.house.own.instead, Counter(name for name, _ in swings)
    for name, count in swings:
        if not is_own or count * turns[name] == 1:
            play.tray.expect_attacks(name, count)


def _settle_turns(play: Play) -> None:
    """A side's turn is over once nobody on it is left to act."""
    if encounter := play.world.encounter:
        sides: dict[Side, Sequence[Creature]] = {"party": play.party, "foes": play.foes}
        encounter.to_act = [side for side in encounter.to_act if rounds.ready(encounter, sides[side])]


def _attackers(play: Play, side: Side, names: Sequence[str], among: Sequence[C]) -> list[C]:
    """Those named may always attack: it is the game master who says whose turn it is."""
    encounter = play.encounter
    if names and not _is_whole_side(names, side, among):
        chosen = [
            _able(play, one) for one in all_named(names, among, (), "Nobody on that side", repeats=True)
        ]
        _mark_acted(play, chosen)
        return chosen
    if encounter.escaped:
        raise InputError("The party has got away. For a parting shot, name who attacks.")
    if not (chosen := rounds.take_turn(encounter, side, among)):
        raise InputError(
            f"Nobody is left to act for the {side}. Roll initiative for a new round, or name who attacks."
        )
    return chosen


def _is_whole_side(names: Sequence[str], side: Side, among: Sequence[Creature]) -> bool:
    return list(map(key_of, names)) == [side] and all(key_of(one.name) != side for one in among)


def aimed_at(play: Play, aims: Sequence[str]) -> dict[str, Foe]:
    targets = {}
    for aim in aims:
        who, _, foe = aim.rpartition("=")
        if not (who.strip() and foe.strip()):
            raise InputError(f"Give each aim as Wren=goblin 2, not {quote(aim)}.", parameter="aims")
        targets[play.character(who).name] = _standing(named(foe, play.foes, "No foe"))
    return targets


def _foresee_later_targets(
    play: Play, attackers: Sequence[Character], targets: dict[str, Foe], standing: Sequence[Foe], bonus: int
) -> None:
    """Whoever's target falls first turns to another, whose odds must have been shown too."""
    by_armour, aimed = {foe.ac: foe for foe in reversed(standing)}, set()
    for one in attackers:
        to_hit, swings, _ = arms(play.house, one)
        target = targets[one.name]
        for foe in reversed(by_armour.values()) if swings > 1 or target.name in aimed else ():
            if foe.ac != target.ac:
                words = "hit", f"hits any {foe.kind} after it"
                play.foresee(attacks.attack, one.name, words, bonus=to_hit + bonus, ac=foe.ac)
        aimed |= {target.name, *(foe.name for foe in standing if swings > 1 or target.name in aimed)}


def _able(play: Play, one: C) -> C:
    encounter = play.world.encounter
    if not (one.can_act or (encounter and rounds.ready(encounter, [one]))):
        raise InputError(f"{one.name} cannot act.")
    return one


def _standing(one: C) -> C:
    refuse_dead(one)
    if getattr(one, "fled", False):
        raise InputError(f"{one.name} is out of the fight.")
    return one


def _subject(attackers: Sequence[Creature], several: str) -> str:
    return attackers[0].name if len(attackers) == 1 else several


def _landed(hits: int) -> str:
    return f"lands {plural(hits, 'hit')}" if hits else "misses"
