"""A group's house rules as they are shown: slot by slot, setting by setting, and as a handout for the players."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape
from itertools import dropwhile
from typing import NamedTuple

from hearthrule.campaign.choosing import OWN, own_choice, own_options
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import saved_book, saved_rules
from hearthrule.campaign.set_file import settings_in
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import REQUIRED
from hearthrule.errors import LineError, plural
from hearthrule.housefile import unplayed
from hearthrule.rulebook import find_table, shipped_rules
from hearthrule.rulebook.basic_characters import saves_of
from hearthrule.rulebook.characters import save_targets
from hearthrule.rulebook.reach import tables_used
from hearthrule.rulebook.slots import SLOTS, Slot, basic_slots, idle_rules, picked
from hearthrule.views.grid import heading
from hearthrule.views.markdown import escaped, markdown_table
from hearthrule.views.plain import printable
from hearthrule.views.reference import table_grid
from hearthrule.words.sources import is_blank, sources_in


class Offer(NamedTuple):
    key: str
    title: str
    line: str
    rule: str
    """The one to read, if there is any."""
    is_picked: bool


class Setting(NamedTuple):
    heading: str
    name: str
    """Empty for a table."""
    owner: str
    words: str
    idle: str = ""
    """Why play does not follow it, if it does not."""


class OwnRule(NamedTuple):
    name: str
    about: str
    when: str
    is_on: bool
    text: str


def offers(play: Play) -> dict[str, list[Offer]]:
    """By slot."""
    about, found = {one.name: one.about for one in rules_listed(play)}, {}
    for name, own in own_options(play).items():
        slot = SLOTS[name]
        standing = own_choice(play.house, slot)
        now = None if standing else picked(play.house, slot)
        found[name] = [
            *(
                Offer(one.key, one.title, one.line, "".join(one.rules[:1]), one is now)
                for one in slot.options
            ),
            *(
                Offer(OWN + one, one, about[one] or "A rule of your own.", one, one == standing)
                for one in own
            ),
        ]
    return found


def rules_listed(play: Play) -> list[OwnRule]:
    book, found = saved_book(play.ledger), []
    for saved in saved_rules(play.ledger):
        rule, when = book.find(saved.name), "It cannot be read, and needs mending"
        with suppress(LineError):
            event, instead = rule.script.when, rule.script.instead
            slot = next((one for one in SLOTS.values() if instead and one.rule == instead.rule), None)
            when = f"When {event.event}" if event else "An action"
            when = f"In place of {slot.title.lower() if slot else instead.rule}" if instead else when
        found.append(OwnRule(saved.name, " ".join(rule.source.about.split()), when, saved.is_on, saved.text))
    return found


def settings_listed(play: Play) -> list[Setting]:
    house, found = play.saved_house, []
    idle, circumstances = idle_rules(play.house), unplayed(house)
    for section, own in settings_in(play.ledger.get("house") or {}).items():
        group, _, name = section.rpartition(".") if section.startswith("tables.") else ("", "", section)
        owner = heading(name.removeprefix("mine.").replace("-", " "))
        if group:
            found.append(Setting(section, "", owner, _table_words(play, name, own), _table_idle(play, name)))
            continue
        for key, value in own.items():
            words, why = f"{slug(key).replace('-', ' ')} is {spoken(value)}", ""
            if rule := shipped_rules().get(name):
                item = rule.parameters[rule.place_of(key.replace(" ", "_"))]
                usual = spoken(item.default) if item.default is not REQUIRED else spoken(value)
                if usual != spoken(value):
                    words += f", not {usual}"
                if item.about:
                    words += f" ({item.about[0].lower()}{item.about[1:]})"
                why = _waits_for(idle[name]) if name in idle else ""
                why = "Only the workbench uses this." if (name, item.name) in circumstances else why
            found.append(Setting(section, key, owner, words, why))
    return found


def _waits_for(slot: Slot) -> str:
    return f"Not in play, since you picked another rule for {slot.title.lower()}."


def _table_words(play: Play, name: str, own: dict[str, object]) -> str:
    if set(map(slug, own)) != {"figures"}:
        return f"your own table, of {plural(len(play.house.tables[name].rows), 'row')}"
    figures = find_table(name).flattened(*own.values())
    return "; ".join(
        f"{key.replace('.', ' ').replace('_', ' ')} is {spoken(one)}" for key, one in figures.items()
    )


def _table_idle(play: Play, name: str) -> str:
    """The post's poison reads the post's saves only while those are in play."""
    idle = idle_rules(play.house)
    if name == "saves" and "saves" in basic_slots(play.house):
        return _waits_for(SLOTS["saves"])
    users = [rule.name for rule in shipped_rules().values() if find_table(name) in tables_used(rule)]
    is_idle = users and name not in ("terrains", "weapons") and all(one in idle for one in users)
    return _waits_for(idle[users[0]]) if is_idle else ""


def slots_text(play: Play) -> str:
    lines = []
    for name, choices in offers(play).items():
        lines.append(name)
        for one in choices:
            lines.append(f"  {'*' if one.is_picked else ' '} {one.key.removeprefix(OWN):<8}  {one.line}")
    return "\n".join(lines)


def handout(play: Play, title: str = "Our house rules") -> str:
    """Markdown. It holds what play follows, but nothing that is switched off, and no random table: those are secret."""
    return "\n\n".join(_handout(play, title)) + "\n"


def _handout(play: Play, title: str) -> Iterator[str]:
    yield f"# {escaped(title)}"
    settings = [one for one in settings_listed(play) if not one.idle]
    lines = []
    for name, choices in offers(play).items():
        slot, now = SLOTS[name], next(one for one in choices if one.is_picked)
        if now.key.startswith(OWN):
            lines.append(f"- **{slot.title}.** Our own rule, *{escaped(now.title)}*, below.")
            continue
        own = [
            one
            for one in settings
            if one.heading == now.rule and (name, now.rule) != ("poison", "basic-save")
        ]
        settings = [one for one in settings if one not in own]
        but = f" **But at our table:** {escaped('; '.join(one.words for one in own))}." if own else ""
        lines.append(f"- **{slot.title}.** {escaped(now.line)}{but}")
    yield "\n".join(lines)
    if saves := _saves(play):
        yield f"## Saves\n\nReach this on a d20, with any modifier.\n\n{markdown_table(saves)}"
    if rest := [one for one in settings if one.name]:
        yield "## Other settings"
        yield "\n".join(f"- **{escaped(one.owner)}:** {escaped(one.words)}." for one in rest)
    if rules := [one for one in rules_listed(play) if one.is_on]:
        yield "## Our own rules"
    for rule in rules:
        yield f"### {escaped(rule.name)}\n\n*{escaped(rule.when)}.* {escaped(rule.about)}".rstrip()
        if body := [] if rule.about else _body(rule.text):
            yield "\n".join(f"    {printable(line)}".rstrip() for line in body)
    for one in settings:
        if not one.name:
            grid = table_grid(play.house.tables[one.heading.removeprefix("tables.")])
            if one.heading == "tables.weapons" and "weapons" in basic_slots(play.house):
                grid = [
                    [cell for cell, head in zip(row, grid[0], strict=True) if head != "to hit"]
                    for row in grid
                ]
            yield f"## Our table: {escaped(one.owner)}\n\n{markdown_table(grid)}"


def _body(text: str) -> list[str]:
    """Its lines below the heading and the description."""
    [source] = sources_in(text)
    below = (line for line in source.lines if line.number > source.heading.number)
    return [line.text for line in dropwhile(is_blank, below)]


def _saves(play: Play) -> list[list[str]]:
    """Each living character's."""
    if "save" in play.house.own.instead:
        return []
    is_basic, party = "saves" in basic_slots(play.house), [one for one in play.party if not one.dead]
    rows = [
        saves_of(play.dice, one.character_class, one.level)
        if is_basic
        else save_targets(play.dice, one.level)
        for one in party
    ]
    kinds = [kind for row in rows[:1] for kind in row.__struct_fields__ if kind != "name"]
    grid = [
        [one.name, *(str(getattr(row, kind)) for kind in kinds)] for one, row in zip(party, rows, strict=True)
    ]
    return [["Who", *map(heading, kinds)], *grid] if grid else []


def handout_html(markdown: str) -> str:
    from markdown_it import MarkdownIt

    html: str = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    return html


def handout_page(markdown: str, title: str) -> str:
    """A page that stands alone."""
    style = (
        "body{font:11pt/1.4 Georgia,serif;max-width:44em;margin:2em auto;padding:0 1em}"
        "table{border-collapse:collapse}th,td{border-bottom:1px solid #bbb;padding:2px 10px;text-align:left}"
        "pre{white-space:pre-wrap;font-size:9pt}pre,tr{break-inside:avoid}h2,h3,h3+p{break-after:avoid}"
    )
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f"<title>{escape(title)}</title><style>{style}</style>"
    return f'<!doctype html>\n<html lang="en">{head}\n{handout_html(markdown)}</html>\n'
