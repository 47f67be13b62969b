"""Wounds, cures, saves and spells."""

from collections.abc import Sequence
from typing import Annotated, Literal

from hearthrule.campaign.actions.fields import Anyone, Bonus, Member, Pick, Several, refuse_dead
from hearthrule.campaign.actions.fighting import spend_turn
from hearthrule.campaign.actions.offering import action, characters_only, everyone
from hearthrule.campaign.play import Play
from hearthrule.campaign.spells import held, held_words, known_spell
from hearthrule.engine.rule.kinds import plain_signs
from hearthrule.engine.rule.parameters import About, Notation
from hearthrule.errors import InputError, concerning, did_you_mean, listing, quote
from hearthrule.fight import harm as effects
from hearthrule.fight.events import happen
from hearthrule.fight.records import ROUNDS_IN, Character, Condition, Creature, key_of, time_left
from hearthrule.fight.saves import saves
from hearthrule.rulebook import casting, characters, harm
from hearthrule.rulebook.basic_characters import basic_cast
from hearthrule.rulebook.shipped_tables import NameFrom
from hearthrule.rulebook.slots import basic_rolls, basic_slots

Amount = Annotated[Notation, "Hit points"]


@action("Harm", 1)
def damage(play: Play, who: Several, amount: Amount) -> str:
    """Take hit points. One roll serves for all. A character who reaches 0 rolls a grievous injury."""
    victims = _alive(play, who)
    total = _amount(play, amount, victims, "damage")
    return " ".join(effects.hurt(play, one, total) for one in victims)


@action("Harm", 2)
def heal(
    play: Play, who: Several, amount: Amount, revive: Annotated[bool, "Bring back the dead"] = False
) -> str:
    """Give back hit points. One roll serves for all."""
    for one in play.creatures(who):
        if revive and one.dead:
            effects.revive(play, one)
    patients = _alive(play, who)
    total = _amount(play, amount, patients, "healing")
    healed = [effects.heal(one, total) for one in patients]
    for one in patients:
        if not (one.hp or isinstance(one, Character)):
            raise InputError(f"{one.name} needs at least 1 hit point to live.", parameter="amount")
    return " ".join(healed)


@action("Harm", 3, card=everyone)
def save(
    play: Play,
    kind: Literal["might", "fortitude", "dodge", "deflect", "will"],
    who: Annotated[tuple[Anyone, ...], "If left out, the whole party"] = (),
    bonus: Bonus = 0,
) -> str:
    """Roll one of the five saves."""
    return f"{kind.capitalize()} save. {saved_and_failed(play, kind, who, bonus)}"


def saved_and_failed(play: Play, kind: str, who: Sequence[str], bonus: int) -> str:
    verdicts: dict[str, list[str]] = {"Saved": [], "Failed": []}
    for one in _alive(play, who) if who else play.living:
        verdicts["Saved" if saves(play, one, kind, bonus, "", ("saved", "saves")) else "Failed"].append(
            one.name
        )
    return " ".join(f"{word}: {listing(names)}." for word, names in verdicts.items() if names)


@action("Harm", 4, card=everyone)
def poison(play: Play, who: Several, kind: Annotated[str, NameFrom(harm.POISONS)], bonus: Bonus = 0) -> str:
    """A dose of poison. If the save fails, it lasts by the clock."""
    return " ".join(effects.envenom(play, one, kind, bonus) for one in _alive(play, who))


@action("Harm", 5, card=characters_only)
def drain(
    play: Play,
    who: Member,
    amount: Annotated[int | None, About("Hit Dice. If left out, the usual number", 1, 100)] = None,
) -> str:
    """Energy drain takes dice from the Hit Dice pool."""
    one = play.character(who)
    refuse_dead(one)
    return effects.drain(play, one, amount)


@action("Harm", 6, card=characters_only)
def exert(
    play: Play,
    who: Member,
    spend: Annotated[int, About("Hit Dice to roll", 1, 100)] = 1,
    dc: Annotated[
        int,
        About("4 to force a door, 8 to hold a portcullis, 12 for a feat of legend", follows="exert"),
    ] = 4,
    bonus: Bonus = 0,
) -> str:
    """Spend Hit Dice from the pool on something hard."""
    one = play.character(who)
    refuse_dead(one)
    hit_die = characters.CLASSES(play.dice)[one.character_class].hit_die
    effort = play.by(
        harm.exert,
        one.name,
        "",
        ("success", "manages it"),
        pool=min(100, one.pool),
        spend=spend,
        dc=dc,
        hit_die=hit_die,
        bonus=bonus,
    )
    one.pool = max(0, effort.pool)
    return f"{one.name} strains. {effort}"


@action("Fight", 6)
def cast(
    play: Play,
    who: Annotated[str, Pick("casters", "a character's name")],
    spell: Annotated[str, Pick("spells", "a spell that the caster knows")],
) -> str:
    """Cast a known spell from the lowest slot that will do."""
    one = play.character(who)
    name, level = known_spell(one, spell, "spell")
    if not one.can_act:
        raise InputError(f"{one.name} cannot act.")
    is_prepared = "casting" in basic_slots(play.house)
    if is_prepared and name not in held(play.house, one):
        left = held_words(play.house, one)
        raise InputError(
            f"{one.name} has no {name} prepared{f', only {left}' if left else ''}.", parameter="spell"
        )
    if is_prepared:
        one.cast += (name,)
    done: casting.Casting | None = play.by(
        basic_cast if "casting" in basic_rolls(play.house) else casting.cast,
        one.name,
        slots=one.slots,
        spell_level=level,
    )
    one.slots = done.slots if done else one.slots
    happen(play, "a spell is cast", one.name, name)
    spend_turn(play, one)
    if is_prepared:
        return f"{one.name} casts {name}. Still prepared: {held_words(play.house, one) or 'nothing'}."
    return f"{one.name} casts {name}. {done if done and done.slot else ''}".rstrip()


@action("Harm", 7, card=everyone)
def afflict(
    play: Play,
    who: Several,
    condition: Annotated[str, "Any word, such as prone or blessed"],
    lasts: Annotated[int | None, About("If left out, until it is cured", 1, 10_000)] = None,
    unit: Literal["round", "turn", "hour", "day", "week"] = "round",
    attack: Annotated[int, About("Added to attacks meanwhile", -100, 100)] = 0,
    helpless: bool = False,
) -> str:
    """Put a condition of your own on one or several."""
    victims = play.creatures(who)
    with concerning("condition"):
        name = effects.condition_name(condition)
    rounds = lasts * ROUNDS_IN[unit] if lasts else None
    until = rounds and play.world.clock + rounds
    for one in victims:
        one.conditions.append(Condition(name=name, until=until, attack=attack, helpless=helpless))
    subject = f"{listing(one.name for one in victims)} {'is' if len(victims) == 1 else 'are'}"
    return f"{subject} {name}" + (f" for {time_left(rounds)}." if rounds else ".")


@action("Harm", 8, card=lambda _, one: bool(one.conditions))
def cure(
    play: Play,
    who: Annotated[str, Pick("afflicted", "a character's or a foe's name")],
    condition: Annotated[str, Pick("conditions", "a condition that they have")],
) -> str:
    """End a poison, an injury or any other condition."""
    one = play.creature(who)
    found = next((each for each in one.conditions if key_of(each.name) == key_of(condition)), None)
    if found is None:
        raise InputError(
            f"{one.name} has no condition {quote(condition)}.{did_you_mean(condition, (each.name for each in one.conditions))}",
            parameter="condition",
        )
    one.conditions.remove(found)
    return f"Over for {one.name}: {found.name}."


def _alive(play: Play, names: Sequence[str]) -> list[Creature]:
    found = play.creatures(names)
    for one in found:
        refuse_dead(one)
    return found


def _amount(play: Play, notation: str, among: Sequence[Creature], role: str) -> int:
    if plain_signs(notation).startswith("-"):
        raise InputError(
            "The amount cannot be negative. Use heal to give hit points, and damage to take them.",
            parameter="amount",
        )
    return play.total(notation, among[0].name if len(among) == 1 else "", role)
