"""A fight, round by round."""

from collections.abc import Sequence
from itertools import count
from typing import Annotated

from msgspec.structs import replace

from hearthrule.campaign.actions.fields import Anyone, Bonus, Enemy, Member
from hearthrule.campaign.effects import burn, hit_dice_of, hurt, pass_time, refuse_dead, special_effect
from hearthrule.campaign.figures import arms, modifier
from hearthrule.campaign.naming import C, named
from hearthrule.campaign.play import Play
from hearthrule.campaign.state import Character, Creature, Side
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, listing, plural
from hearthrule.readers.monsters.stats import Strike
from hearthrule.rulebook import attacks, basic, harm
from hearthrule.rulebook.monsters import monster

_BLOW = Strike("blow", "1d6")
_HITS = ("hit", "hits")


def initiative(play: Play, bonus: Annotated[Bonus, "Added to the party's roll"] = 0) -> str:
    """Start the next round. Any oil burns on, and each side rolls to act first."""
    encounter = play.encounter
    if encounter.escaped:
        raise InputError("The party has got away, so there is no round to fight.")
    news = pass_time(play, 1)
    bonus += play.setting(basic.initiative, "party_bonus")
    first = play.roll(basic.initiative, "", ("first=party", "the party goes first"), party_bonus=bonus)
    encounter.round += 1
    encounter.to_act = ["foes", "party"] if first.first == "foes" else ["party", "foes"]
    encounter.acted, encounter.late = encounter.late, []
    _settle_turns(play)
    return " ".join([*news, f"Round {encounter.round}. {first}"])


def attack(
    play: Play,
    who: Annotated[tuple[Member, ...], "If left out, all who have not yet acted"] = (),
    at: Annotated[Enemy | None, "If left out, the first foe standing. When it falls, the next"] = None,
    bonus: Bonus = 0,
) -> str:
    """The party attacks, in the group's fighter style and under its rule for natural 1s."""
    foes, attackers = play.foes, _attackers(play, "party", who, play.party)
    order = [_standing(named(at, foes, "No foe")), *foes] if at else foes
    hits, news = 0, []
    for one in attackers:
        to_hit, swings, damage = arms(play, one)
        for _ in range(swings):
            foe = next((foe for foe in order if not (foe.dead or foe.fled)), None)
            if foe is None and not hits:
                raise InputError("No foe is left standing.")
            if foe and play.roll(attacks.attack, one.name, _HITS, bonus=to_hit + bonus, ac=foe.ac).hit:
                hits += 1
                play.say(hurt(play, foe, play.total(damage, f"{one.name} damage", least=1)))
                news += [foe.name] * foe.dead
    _settle_turns(play)
    fallen = f" {listing(news)} {'falls' if len(news) == 1 else 'fall'}." if news else ""
    return f"{_subject(attackers, 'The party')} {_landed(hits)}.{fallen}"


def foes_attack(
    play: Play,
    who: Annotated[tuple[Enemy, ...], "If left out, all who have not yet acted"] = (),
    at: Annotated[tuple[Member, ...], "If left out, they spread out over those still standing"] = (),
    bonus: Bonus = 0,
) -> str:
    """The foes attack. Their poisons and drains take effect."""
    attackers = _attackers(play, "foes", who, play.foes)
    chosen, party = [_standing(play.character(name)) for name in at], play.living
    before = {one.name: one.hp for one in party}
    hits, news = 0, []
    has_rolls = any(strike.times for foe in attackers for strike in foe.attacks or (_BLOW,))
    for turn, foe in zip(count(play.encounter.round), attackers, strict=False):
        usual = monster(play.dice, hit_dice_of(foe)).to_hit
        if not foe.attacks:
            play.say(f"{foe.name} has no attack in the bestiary, so it strikes once for 1d6.")
        for strike in foe.attacks or (_BLOW,):
            if not strike.times:
                effects = " and ".join(filter(None, [strike.damage, strike.special])) or "see notes"
                news.append(
                    f"{foe.name}'s {strike.name} needs no roll to hit. Settle it yourself: {effects}."
                )
            for _ in range(strike.times):
                victims = [one for one in chosen if not one.dead] or [
                    one for one in party if one.hp and not one.dead
                ]
                if not victims:
                    break
                one = victims[turn % len(victims)]
                to_hit = (usual if strike.bonus is None else strike.bonus) + foe.hindrance("attack") + bonus
                if play.roll(
                    attacks.attack, foe.name, ("hit", f"hits {one.name}"), bonus=to_hit, ac=one.ac
                ).hit:
                    hits += 1
                    news += _struck(play, foe.name, strike, one)
    _settle_turns(play)
    wounds = [f"{one.name} {one.hp}/{one.max_hp}" for one in party if one.hp and one.hp != before[one.name]]
    return " ".join(
        [
            *[f"{_subject(attackers, 'The other side')} {_landed(hits)}."] * has_rolls,
            *[f"Now {listing(wounds)}."] * bool(wounds),
            *news,
        ]
    )


def morale(play: Play, bonus: Annotated[int, About("Added to their morale", -10, 10)] = 0) -> str:
    """The foes check morale, each kind for itself. Those who break are out of the fight."""
    encounter, news = play.encounter, []
    kinds = {foe.kind: foe.morale for foe in play.foes if foe.can_act}
    if not kinds:
        raise InputError("No foe is left to check.")
    bonus += play.setting(basic.morale, "modifier")
    for kind, score in kinds.items():
        own = {"score": min(12, max(2, score))} if score else {}
        holds = play.roll(basic.morale, kind, ("holds", "holds"), modifier=bonus, **own).holds
        news.append(f"{kind}: they fight on." if holds else f"{kind}: they flee or surrender.")
        for foe in play.foes:
            foe.fled |= foe.kind == kind and foe.can_act and not holds
    encounter.morale_checks = max(encounter.morale_checks, morale_tests(play))
    encounter.morale_passes += 1
    _settle_turns(play)
    return " ".join(news)


def morale_tests(play: Play) -> int:
    """How many of the two occasions for a check have come: the first death, and half of them down."""
    foes = play.foes
    down = sum(one.dead for one in foes)
    return (down > 0) + (2 * down >= len(foes))


def oil(
    play: Play,
    at: Anyone,
    who: Annotated[Member | None, "Who throws it. If left out, it hits"] = None,
    bonus: Bonus = 0,
) -> str:
    """Burning oil. It burns at once, and again in each new round until it is spent or put out."""
    victim = _standing(play.creature(at))
    if who:
        thrower = _able(play.character(who))
        bare = replace(thrower, weapon="1", strength=10, magic=0)
        to_hit = arms(play, bare).to_hit + modifier(play, thrower.dexterity) + bonus
        spend_turn(play, thrower)
        if not play.roll(attacks.attack, thrower.name, _HITS, bonus=to_hit, ac=victim.ac).hit:
            return f"{thrower.name}'s flask misses {victim.name}."
    victim.burning = play.setting(harm.oil, "rounds")
    news = f"{victim.name} is alight. {burn(play, victim)}"
    _settle_turns(play)
    return news


def douse(play: Play, who: Anyone) -> str:
    """Put out burning oil."""
    one = play.creature(who)
    if not one.burning:
        raise InputError(f"{one.name} is not on fire.")
    one.burning = 0
    return f"The flames on {one.name} are put out."


def spend_turn(play: Play, one: Creature) -> None:
    if play.world.encounter and one.name not in play.encounter.acted:
        play.encounter.acted.append(one.name)
        _settle_turns(play)


def _settle_turns(play: Play) -> None:
    """A side's turn is over once nobody on it is left to act."""
    if encounter := play.world.encounter:
        sides: dict[Side, Sequence[Creature]] = {"party": play.party, "foes": play.foes}
        encounter.to_act = [
            side
            for side in encounter.to_act
            if any(one.can_act and one.name not in encounter.acted for one in sides[side])
        ]


def _attackers(play: Play, side: Side, names: Sequence[str], among: Sequence[C]) -> list[C]:
    """Those named may always attack: it is the game master who says whose turn it is."""
    encounter = play.encounter
    if names:
        chosen = [_able(named(name, among, "Nobody on that side")) for name in names]
    elif encounter.escaped:
        raise InputError("The party has got away. For a parting shot, name who attacks.")
    else:
        chosen = [one for one in among if one.can_act and one.name not in encounter.acted]
        if not chosen:
            raise InputError(
                f"Nobody is left to act for the {side}. Roll initiative for a new round, or name who attacks."
            )
    encounter.acted += [
        name for name in dict.fromkeys(one.name for one in chosen) if name not in encounter.acted
    ]
    return chosen


def _struck(play: Play, attacker: str, strike: Strike, one: Character) -> list[str]:
    """What is worth a place in the summary."""
    news = []
    if strike.damage:
        play.say(wound := hurt(play, one, play.total(strike.damage, f"{attacker} damage", least=1)))
        news += [wound] * (not one.hp)
    if strike.special and not one.dead:
        news.append(special_effect(play, one, strike.special))
    return news


def _able(one: C) -> C:
    if not one.can_act:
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


ACTIONS = (initiative, attack, foes_attack, morale, oil, douse)
