"""The fields for real dice and for each player's target, made from a rehearsal of the action."""

from collections import Counter
from collections.abc import Container, Iterable
from itertools import islice

from hearthrule.campaign.journal import Entry, ThrownDie, owner_of
from hearthrule.campaign.play import Play
from hearthrule.campaign.rehearsal import Preview, Rehearsal
from hearthrule.fight.combat_stats import arms
from hearthrule.fight.records import Creature
from hearthrule.fight.rounds import in_line
from hearthrule.rulebook.attacks import attack
from hearthrule.web.forms import Form, FormField, Typed
from hearthrule.web.short_names import short_names, target_names

MOST_FIELDS = 24
ATTACKS = ("attack", "foes-attack")

_GAP = "\u2003" * 8
"""Wider than the 6.5rem that a closed list shows, so that no figure after the name is cut in two."""
_GAME_MASTERS = ("hit points", "number", "second roll")
"""Roles whose dice get no field."""


def dice_fields(preview: Preview, play: Play, with_damage: bool = False) -> Form:
    """`with_damage` adds the dice that are thrown only after a hit."""
    hopes = preview.first_hopes
    short, foes = short_names(play), {foe.name for foe in play.foes}
    thrown: dict[tuple[str, str], list[str]] = {}
    for throw in preview.thrown:
        if throw.role not in _GAME_MASTERS:
            thrown.setdefault((throw.owner, throw.who), []).append(throw.die)
    fields = Form()
    for (owner, who), dice in thrown.items():
        hope = hopes.get(who)
        hint = (
            f"{hope.needs}+"
            if hope and hope.needs
            else "+".join(f"{count if count > 1 else ''}{die}" for die, count in Counter(dice).items())
        )
        label = f"{short[owner]} {hope.words}?" if owner in foes and hope else short.get(owner, owner)
        fields.append(FormField(f"die:{owner}", label, "die", about=hint))
    if with_damage:
        fields += [
            FormField(f"die:{who} damage", f"{short.get(who, who)} damage", "die")
            for who in reversed(hopes)
            if who
        ]
    return Form(fields if len(fields) <= MOST_FIELDS else ())


def fallen_dice(entry: Entry) -> Form:
    """A field for each owner's dice as they fell, and for the damage that a mended attack may need."""
    owned: dict[str, list[ThrownDie]] = {}
    for throw in entry.dice:
        owned.setdefault(throw.owner, []).append(throw)
        if entry.action in ATTACKS and not throw.role:
            owned.setdefault(owner_of(throw.owner, "damage"), [])
    typed = {throw.owner for throw in entry.dice if throw.entered}
    return Form(
        FormField(f"die:{owner}", owner, "die", _as_typed(thrown))
        for place, (owner, thrown) in enumerate(owned.items())
        if owner in typed or (place < 2 * MOST_FIELDS and len(thrown) <= MOST_FIELDS)
    )


def _as_typed(thrown: Iterable[ThrownDie]) -> str:
    left = iter(thrown)
    return ",".join(
        str(sum(one.face for one in (first, *islice(left, max(0, first.summed - 1))))) for first in left
    )


def aim_fields(play: Rehearsal, attackers: Container[str], at: str) -> dict[str, FormField]:
    """For each character's die, a choice of target. The empty one is the party's: `at`, or the usual one."""
    foes = sorted(in_line(play.foes), key=lambda foe: foe.name != at)
    short, fields = target_names(play, is_narrow=sum(one.name in attackers for one in play.party) > 4), {}
    for one in play.party if len(foes) > 1 else ():
        if one.name not in attackers:
            continue
        to_hit, titles = arms(play.house, one).to_hit, {}
        hopes = {
            ac: play.odds_of(attack, "hit", one.name, bonus=to_hit, ac=ac)[0]
            for ac in {foe.ac for foe in foes}
        }
        for foe in foes:
            hope = hopes[foe.ac]
            words = f"{short[foe.name]}{_GAP}{foe.hp} hp, {hope.percent}{helpless_mark(foe)}"
            titles[foe.name if foe is not foes[0] else ""] = words, f"{hope.needs}+" if hope.needs else "d20"
        label = f"{one.name}'s target"
        fields[f"die:{one.name}"] = FormField(
            f"aim:{one.name}", label, "aim", options=list(titles), titles=titles
        )
    return fields


def helpless_mark(one: Creature) -> str:
    """What follows a name in a list of targets, such as ` (asleep)`."""
    return next((f" ({each.name})" for each in one.conditions if each.helpless), "")


def typed_dice(typed: Typed) -> dict[str, str]:
    return {who: value.replace(".", ",") for who, value in _prefixed(typed, "die:").items()}


def typed_aims(typed: Typed) -> list[str]:
    return [f"{who}={foe}" for who, foe in _prefixed(typed, "aim:").items()]


def _prefixed(typed: Typed, prefix: str) -> dict[str, str]:
    return {
        key.removeprefix(prefix): value
        for key, value in typed.items()
        if key.startswith(prefix) and value.strip()
    }
