"""A fight, round by round: whose turn it is, the blows of each side, and morale."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from hearthrule.fight.combat_stats import arms, foe_to_hit
from hearthrule.fight.events import happen
from hearthrule.fight.field import Field, setting
from hearthrule.fight.harm import hurt, pass_time, special_effect
from hearthrule.fight.records import Character, Creature, Encounter, Foe, Side
from hearthrule.readers.monsters.stats import Strike
from hearthrule.rulebook.basic import Initiative, initiative, morale
from hearthrule.rulebook.fighters import blow

C = TypeVar("C", bound=Creature)
Step = Literal["escaped", "won", "lost", "morale", "party", "foes", "initiative"]

LONG = 30
"""Whoever is helpless for more rounds than this is out of the fight."""
UNARMED = (Strike("blow", "1d6"),)


class Blows(NamedTuple):
    hits: int
    news: list[str]


def next_step(field: Field, with_morale: bool = True) -> Step:
    encounter, clock = field.encounter, field.world.clock
    if encounter.escaped:
        return "escaped"
    party, foes = field.party, field.foes
    is_won, is_lost = are_beaten(foes, clock), are_beaten(party, clock)
    turn: Side | None = None
    for side in encounter.to_act:
        if not (is_won if side == "party" else is_lost) and _any_ready(
            encounter, party if side == "party" else foes
        ):
            turn = side
            break
    if turn and encounter.owed:
        return turn
    if is_won or is_lost:
        return "won" if is_won else "lost"
    is_shaken = with_morale and encounter.morale_passes < 2 and morale_tests(foes) > encounter.morale_checks
    if is_shaken and any(foe.can_act for foe in foes):
        return "morale"
    return turn or "initiative"


def are_beaten(side: Sequence[Creature], clock: int) -> bool:
    for one in reversed(side):  # noqa: SIM110 (a forecast's busiest loop)
        if one.can_act or (one.conditions and _is_held_briefly(one, clock)):
            return False
    return True


def _is_held_briefly(one: Creature, clock: int) -> bool:
    ends = (each.until for each in one.conditions if each.helpless)
    is_there = one.hp and not (one.dead or getattr(one, "fled", False))
    return bool(is_there) and all(until is not None and until - clock <= LONG for until in ends)


def ready(encounter: Encounter, side: Sequence[C]) -> list[C]:
    """Those who have yet to act in this round, and can."""
    acted, owed = encounter.acted, encounter.owed
    return [one for one in side if (one.can_act or one.name in owed) and one.name not in acted]


def _any_ready(encounter: Encounter, side: Sequence[Creature]) -> bool:
    last = side[-1] if side else None
    return bool((last and last.can_act and last.name not in encounter.acted) or ready(encounter, side))


def take_turn(encounter: Encounter, name: Side, side: Sequence[C]) -> list[C]:
    """All of a side who are ready. Its turn is then over."""
    attackers = ready(encounter, side)
    encounter.acted += [one.name for one in attackers]
    if name in encounter.to_act:
        encounter.to_act.remove(name)
    return attackers


def start_round(field: Field, bonus: int = 0) -> tuple[list[str], Initiative]:
    encounter, news = field.encounter, pass_time(field, 1)
    bonus += setting(field.house, initiative, "party_bonus")
    found = field.by(initiative, "", "", ("first=party", "the party goes first"), party_bonus=bonus)
    encounter.round += 1
    encounter.to_act, encounter.acted, encounter.late = list(found.order), encounter.late, []
    encounter.owed = (
        [one.name for one in (*field.party, *field.foes) if one.can_act] if found.first == "both" else []
    )
    happen(field, "a round starts")
    return news, found


def usual_targets(foes: Sequence[Foe]) -> Iterator[Foe]:
    """Those who can act, and then any still standing. Each is looked at only when its turn comes."""
    for foe in foes:
        if foe.can_act:
            yield foe
    yield from (foe for foe in foes if foe.is_standing)


def in_line(foes: Sequence[Foe]) -> list[Foe]:
    """The standing foes, in the order in which they are the usual target."""
    return list({foe.name: foe for foe in usual_targets(foes)}.values())


def party_attacks(
    field: Field, attackers: Sequence[Character], aims: Mapping[str, Foe], bonus: int = 0
) -> Blows:
    """Each attacks the foe that they aim at. With none, or once it falls, they turn to the usual target."""
    house, hits = field.house, 0
    is_watched = "a foe is hit" in house.own.events
    fallen: list[str] = []
    standing = usual_targets(field.foes)
    first = next(standing, None)
    for one in attackers:
        to_hit, swings, damage = arms(house, one)
        foe = aims.get(one.name) if aims else None
        while swings:
            swings -= 1
            if not foe or foe.dead or foe.fled:
                foe = first = next(standing, None) if first and (first.dead or first.fled) else first
            if not foe:
                return Blows(hits, fallen)
            dealt = blow(field, one.name, to_hit + bonus, foe.ac, damage)
            if dealt is None:
                field.say(f"{one.name} misses {foe.name}.")
                continue
            hits += 1
            if is_watched:
                dealt = happen(field, "a foe is hit", foe.name, one.name, dealt)
                if not (one.can_act or one.name in field.encounter.owed):
                    swings = 0
            if not foe.dead:
                field.say(hurt(field, foe, dealt))
            if foe.dead:
                fallen.append(foe.name)
    return Blows(hits, fallen)


def foes_attack(
    field: Field, attackers: Sequence[Foe], at: Sequence[Character] = (), bonus: int = 0
) -> Blows:
    """Targets are shared out first, and never change. Nobody who has fallen is struck, unless they are in `at`."""
    victims = at or [one for one in field.party if one.hp and not one.dead]
    house, hits, news = field.house, 0, []
    is_watched = "a character is hit" in house.own.events
    wounded: set[str] = set()
    for turn, foe in enumerate(attackers if victims else (), field.encounter.round):
        one = victims[turn % len(victims)]
        edge = bonus + foe.hindrance("attack") if foe.conditions else bonus
        if not foe.attacks:
            field.say(f"{foe.name} has no attack in the bestiary, so it strikes once for 1d6.")
        for strike in foe.attacks or UNARMED:
            if not strike.times:
                effects = " and ".join(filter(None, [strike.damage, strike.special]))
                news.append(
                    f"{foe.name}'s {strike.name} needs no roll to hit. Settle it yourself: {effects}."
                    if effects
                    else f"{foe.name}'s {strike.name} is for you to settle: see its notes."
                )
            to_hit = edge + (foe_to_hit(house, foe) if strike.bonus is None else strike.bonus)
            for _ in range(strike.times):
                if house.own.events and not (foe.can_act or foe.name in field.encounter.owed):
                    break
                if one.dead or not (one.hp or at):
                    field.say(f"{foe.name} holds its {strike.name}, since {one.name} has fallen.")
                    break
                dealt = blow(field, foe.name, to_hit, one.ac, strike.damage, ("hit", f"hits {one.name}"))
                if dealt is None:
                    field.say(f"{foe.name} misses {one.name}.")
                    continue
                hits += 1
                if is_watched and strike.damage:
                    dealt = happen(field, "a character is hit", one.name, foe.name, dealt)
                if strike.damage and not one.dead:
                    stays_up = dealt < one.hp
                    field.say(wound := hurt(field, one, dealt))
                    if stays_up:
                        wounded.add(one.name)
                    else:
                        news.append(f"After an earlier hit, {wound}" if one.name in wounded else wound)
                if strike.special and not one.dead:
                    news.append(special_effect(field, one, strike.special))
    return Blows(hits, news)


def morale_tests(foes: Sequence[Foe]) -> int:
    """How many of the two occasions for a check have come: the first death, and half of them down."""
    down = [one.dead for one in foes].count(True)
    return (down > 0) + (2 * down >= len(foes))


def check_morale(field: Field, bonus: int = 0) -> dict[str, bool]:
    """Whether each kind holds. Those who break are out of the fight."""
    encounter, foes, verdicts = field.encounter, field.foes, {}
    able = [foe for foe in foes if foe.can_act]
    bonus += setting(field.house, morale, "modifier")
    for kind, score in {foe.kind: foe.morale for foe in able}.items():
        score = min(12, max(2, score)) if score else setting(field.house, morale, "score")
        verdicts[kind] = field.by(morale, kind, "", ("holds", "holds"), score=score, modifier=bonus).holds
    for foe in able:
        foe.fled = not verdicts[foe.kind]
        if foe.fled and foe.name in encounter.owed:
            encounter.owed.remove(foe.name)
    encounter.morale_checks = max(encounter.morale_checks, morale_tests(foes))
    encounter.morale_passes += 1
    return verdicts
