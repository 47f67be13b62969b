"""A campaign as text: the state, the odds of an action, the log, and a recap."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from hearthrule.campaign.advice import Suggestion, suggestions
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.play import Play
from hearthrule.campaign.roll_odds import RollOdds
from hearthrule.campaign.spells import held_words
from hearthrule.engine.rule.house import House
from hearthrule.fight.combat_stats import arms
from hearthrule.fight.records import ROUNDS_IN, Character, Creature, World, time_left, time_of
from hearthrule.fight.sheet import counters_of, unused_figures
from hearthrule.readers.monsters.stats import Strike
from hearthrule.rulebook.slots import basic_slots
from hearthrule.views.markdown import escaped, markdown_table
from hearthrule.views.plain import aligned


def states_of(one: Creature, clock: int) -> list[str]:
    """What is wrong with someone, and for how long."""
    states = ["dead"] if one.dead else ["fled"] if getattr(one, "fled", False) else [] if one.hp else ["down"]
    if one.burning:
        states.append(f"burning ({time_left(one.burning)})")
    return states + [
        each.name + (f" ({time_left(each.until - clock)})" if each.until and not one.dead else "")
        for each in one.conditions
    ]


def alertness_of(one: Character, clock: int) -> str:
    is_locked = one.watchful and one.next_watch > clock and one.alertness == "relaxed"
    return f"relaxed ({time_left(one.next_watch - clock)})" if is_locked else one.alertness


def counter_words(house: House, holder: Character | World) -> list[str]:
    return [f"{name.replace('_', ' ')} {value}" for name, value in counters_of(house, holder).items()]


def routine_of(attacks: Iterable[Strike]) -> str:
    return ", ".join(
        " ".join(filter(None, [f"{one.times} \u00d7" if one.times > 1 else "", one.name, one.damage]))
        for one in attacks
    )


def party_grid(play: Play) -> list[list[str]]:
    clock, unused = play.world.clock, unused_figures(play.house)
    has_pool, prepares = "pool" not in unused, "casting" in basic_slots(play.house)
    spells = "Prepared" if prepares else "Slots"
    grid = [
        [
            "Name",
            "Class",
            "HP",
            "AC",
            "Attack",
            *(["Hit Dice"] if has_pool else []),
            spells,
            "Rations",
            "Gold",
            "XP",
            "State",
        ]
    ]
    for one in play.party:
        to_hit, attacks, damage = arms(play.house, one)
        states = (
            states_of(one, clock)
            + ([alertness_of(one, clock)] if one.can_act and "alertness" not in unused else [])
            + counter_words(play.house, one)
        )
        attack = (f"{attacks} \u00d7 " if attacks > 1 else "") + f"{to_hit:+} {damage}"
        figures = [
            f"{one.hp}/{one.max_hp}",
            one.ac,
            attack,
            *([f"{one.pool}/{one.level}"] if has_pool else []),
            held_words(play.house, one) if prepares else "/".join(map(str, one.slots)),
        ]
        grid.append(
            [
                one.name,
                f"{one.character_class} {one.level}",
                *map(str, figures),
                *(f"{n:,}" for n in (one.rations, one.gold, one.xp)),
                ", ".join(states),
            ]
        )
    return grid


def columns(grid: Sequence[Sequence[str]]) -> str:
    return "\n".join(
        line.rstrip() for line in aligned(list(zip(*grid, strict=True)), left=range(len(grid[0])))
    )


def status_text(play: Play) -> str:
    world = play.world
    parts = [f"{time_of(world.clock)}: {', '.join([*world.scene, *counter_words(play.house, world)])}"]
    parts.append(
        columns(party_grid(play)) if play.party else "There is no party yet. Try: hearthrule campaign demo"
    )
    if encounter := world.encounter:
        foes = [
            [one.name, f"{one.hp}/{one.max_hp}", str(one.ac), ", ".join(states_of(one, world.clock))]
            for one in play.foes
        ]
        apart = f", met at {encounter.distance} ft" if encounter.distance is not None else ""
        parts.append(f"Round {encounter.round}{apart}\n{columns([['Foe', 'HP', 'AC', 'State'], *foes])}")
    if steps := suggestions(play):
        parts.append(next_text(steps))
    return "\n\n".join(parts)


def next_text(steps: Iterable[Suggestion]) -> str:
    return f"Next: {'; '.join(f'{step.words} ({_command_for(step)})' for step in steps)}"


def _command_for(step: Suggestion) -> str:
    options = [word for name, value in step.params.items() for word in (f"--{name}", str(value))]
    return shlex.join(["play", step.action, *options])


def roll_odds_words(chance: RollOdds) -> str:
    needs = f" on {chance.needs}{'+' if chance.needs < 20 else ''}" if chance.needs else ""
    words = f"{chance.who} {chance.words}{needs}".strip()
    return f"{words[:1].upper()}{words[1:]} ({chance.percent})"


def log_text(entries: Iterable[Entry], in_full: bool) -> str:
    lines = []
    for entry in entries:
        tags = ["undone"] if entry.status in ("undone", "dropped") else []
        if entry.replaces:
            tags.append(f"corrects {entry.replaces}")
        note = f" Note: {entry.note}" if entry.note else ""
        lines.append(
            f"{entry.number:>4}  {time_of(entry.clock)}  {''.join(f'({tag}) ' for tag in tags)}{entry.summary}{note}"
        )
        lines += [f"        {line}" for line in entry.account] * in_full
    return "\n".join(lines) or "The journal is empty."


def recap(story: Iterable[Entry], play: Play) -> Iterator[str]:
    """Markdown, a line at a time: what happened day by day, then how the party stands."""
    yield "# The story so far\n"
    told = (entry for entry in story if entry.params is not None or entry.note or entry.action == "demo")
    for day, entries in groupby(told, lambda entry: entry.clock // ROUNDS_IN["day"]):
        yield f"\n## Day {day + 1}\n\n"
        for entry in entries:
            note = f" *{escaped(entry.note)}*" if entry.note else ""
            yield f"- **{time_of(entry.clock)[-5:]}** {escaped(entry.summary)}{note}\n"
    if play.party:
        yield f"\n## The party\n\n{markdown_table(party_grid(play))}\n"
