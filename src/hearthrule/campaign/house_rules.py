"""Changing the rules that a campaign is played by."""

from collections.abc import Mapping
from typing import Any

from hearthrule.campaign.actions import actions
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import saved_book, seated
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, inside, listing
from hearthrule.fight.sheet import check, slots_after
from hearthrule.housefile import PLAYED_AS, fill_slots, house_from, unplayed_words
from hearthrule.rulebook import shipped_rules
from hearthrule.rulebook.basic import BASIC_DISTANCES
from hearthrule.rulebook.running import FLEE_COSTS
from hearthrule.rulebook.slots import SECTION, SLOTS, basic_slots, idle_rules, picked
from hearthrule.rulebook.surprises import TERRAINS
from hearthrule.rulebook.table_figures import TableFigure, find_figure, is_figure


def set_house(play: Play, data: Mapping[str, Any], before: House | None = None) -> str:
    """In place of any house rules before, which are `before` if the ledger has them no longer."""
    house, before = house_from(data), before or play.house
    play.ledger.put("house", "", dict(data) or None)
    play.reread_house()
    with inside("These house rules do not fit the campaign"):
        TERRAINS(play.dice)[play.world.terrain]
        for terrain in TERRAINS(play.dice).names if "surprise" in basic_slots(play.house) else ():
            BASIC_DISTANCES(play.dice)[terrain]
        if any("," in name or ";" in name for name in FLEE_COSTS(play.dice).names):
            raise InputError(
                "A cost's name can have no comma or semicolon, since costs are picked as a list."
            )
        for one in play.party:
            with inside(one.name):
                check(play.house, one)
            if picked(before, SLOTS["casting"]) != picked(house, SLOTS["casting"]):
                one.slots = slots_after(play.house, one, one, before)
    changed = [f"Basic's {name}" for name in house.defaults.get(SECTION, ())]
    changed += [name for name, settings in play.house.defaults.items() if settings and name != SECTION]
    changed += [f"the {name} table" for name in house.tables]
    covered = (
        f"House rules now cover {listing(changed)}." if changed else "Play follows the rules as written."
    )
    return f"{covered} {unplayed_words(house)}".strip()


def use_at_table(play: Play, rule: Rule, settings: Mapping[str, Any]) -> str:
    """Make these the group's own, beside those that it has. Each is a house rule of `rule`, or a table's figure."""
    if not settings:
        raise InputError("Tick at least one setting to use at your table.")
    data = by_section(play.ledger.get("house") or {})
    said = []
    figures: dict[str, dict[str, list[TableFigure]]] = {}
    for name, value in settings.items():
        if is_figure(name):
            figure = find_figure(rule, name, play.house)
            parameter = figure.parameter(play.house)
        else:
            figure, parameter = None, rule.parameters[rule.place_of(name)]
        if not (parameter.is_house_rule or parameter in rule.house_rules):
            raise InputError(f"Play does not take {name.replace('_', ' ')} from the house rules.")
        read = parameter.read(value)
        stored = read if type(read) in (int, bool, str) else value if isinstance(value, str) else spoken(read)
        if figure:
            _store_figure(data, figure, stored)
            figures.setdefault(figure.table.name, {}).setdefault(spoken(read), []).append(figure)
            continue
        if saved := play.ledger.get("rule", rule.name):
            # Its own text is the one place for its usual values.
            saved.text = saved_book(play.ledger).find(saved.name).with_usual({parameter.name: read})
            rule = seated(play.ledger, saved_book(play.ledger).find(saved.name))
        _store_setting(data, rule, parameter, stored)
        owner = parameter.follows or rule.name
        said.append(f"{owner} now has {parameter.name.replace('_', ' ')} {spoken(read)}")
    said += [_figures_said(table, rows) for table, rows in figures.items()]
    set_house(play, as_a_file(data))
    homes = {
        rule.parameters[rule.place_of(name)].follows or rule.name for name in settings if not is_figure(name)
    }
    idle = idle_rules(play.house)
    waiting = [
        f" Play does not use {name} until you pick it for {idle[name].title.lower()} in the house rules."
        for name in sorted(homes or {rule.name})
        if name in idle
    ]
    return f"At this table, {listing(said)}.{''.join(waiting)}"


def _figures_said(table: str, by_value: Mapping[str, list[TableFigure]]) -> str:
    """A table is named once, and so is each value."""
    parts = [
        f"{value} for {', '.join(one.key.replace('.', ' ').replace('_', ' ') for one in figures)}"
        for value, figures in by_value.items()
    ]
    return f"the {table.replace('-', ' ')} table now has {'; '.join(parts)}"


def in_play(rule: Rule, parameter: Parameter, house: House) -> Any:
    """The value that play gives one of a rule's house rules."""
    home = parameter.follows or rule.section
    sharing = _sharing(home, parameter.name)
    steps = [one for one in sharing if not one.section]
    played = [one for one in sharing if one.section == PLAYED_AS.get(home, home)]
    return [*steps, *played, rule][0].setting(parameter.name, house)


def _sharing(home: str, name: str) -> list[Rule]:
    """The shipped rules and the actions that have this one house rule."""
    return [
        one
        for one in (*shipped_rules().values(), *actions().values())
        if home
        and any(item.name == name and (item.follows or one.section) == home for item in one.parameters)
    ]


def _store_setting(data: dict[str, dict[str, Any]], rule: Rule, parameter: Parameter, value: Any) -> None:
    """It is kept once, under the rule that it belongs to, so that no older setting can hide it."""
    name, home = parameter.name, parameter.follows or rule.section
    sharing = _sharing(home, name) or [rule]
    for one in sharing:
        own = data.get(_key(one.section), {})
        for key in [key for key in own if slug(key) == slug(name)]:
            del own[key]
    if any(one.parameters[one.place_of(name)].default != parameter.read(value) for one in sharing):
        data.setdefault(_key(home), {})[name] = value


def _store_figure(data: dict[str, dict[str, Any]], figure: TableFigure, value: Any) -> None:
    section = data.setdefault(f"tables.{figure.table.name}", {})
    own = {slug(key): item for key, item in section.items()}
    figures = own.pop("figures", {})
    table, under = figure.table, figure.table.build(own)
    place = table.locate(under, figure.key)
    kept = {key: item for key, item in table.flattened(figures).items() if table.locate(under, key) != place}
    if getattr(under.rows[place[0]], figure.column.name) != figure.column.read(value):
        kept[figure.key] = value
    section.clear()
    section.update(own | ({"figures": kept} if kept else {}))


def _key(section: str) -> str:
    group, dot, name = section.partition(".")
    return f"{group}{dot}{slug(name)}"


def by_section(data: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """A copy, with one spelling for each heading: `chase`, `mine.leap` or `tables.flee`."""
    sections: dict[str, dict[str, Any]] = {}
    for key, value in data.items():
        if slug(key) in ("rules", "mine", "tables"):
            prefix = "" if slug(key) == "rules" else f"{slug(key)}."
            sections |= {prefix + slug(name): dict(section) for name, section in value.items()}
        else:
            sections[slug(key)] = dict(value)
    fill_slots(sections, sections.pop(SECTION, {}))
    return sections


def as_a_file(sections: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for heading, section in sections.items():
        group, _, name = heading.partition(".")
        if section and name:
            data.setdefault(group, {})[name] = section
        elif section:
            data[group] = section
    return data
