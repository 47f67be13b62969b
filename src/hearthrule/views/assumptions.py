"""Says what an answer rests on: its settings, whether given, saved or usual, and the group's own tables."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import REQUIRED, setting_words
from hearthrule.engine.rule.rules import Rule
from hearthrule.housefile import for_play
from hearthrule.lab.comparing import Side
from hearthrule.rulebook import shipped_tables
from hearthrule.rulebook.reach import settings_beneath, tables_used
from hearthrule.rulebook.shipped_tables import Shelved
from hearthrule.rulebook.table_figures import TableFigure, figure_words

_MOST_FIGURES = 4


def assumptions(
    target: Rule | Expression,
    params: Mapping[str, Any],
    house: House,
    varied: Collection[str] = (),
    usual_too: bool = True,
) -> list[str]:
    """A clause for each, but for those that are `varied`, and a shipped rule's usual none or no."""
    given, skipped = {slug(name): value for name, value in params.items()}, set(map(slug, varied))
    from_sheets = _from_sheets(target, given, house, skipped)
    if isinstance(target, Expression):
        return [setting_words(name, value) for name, value in params.items() if slug(name) not in skipped]
    clauses, valued = [], []
    for item, saved in zip(target.parameters, target.defaults(house), strict=True):
        is_given = slug(item.name) in given
        value = item.read(given[slug(item.name)]) if is_given else saved
        if slug(item.name) in skipped or value is not None:
            valued.append(item.name)
        if slug(item.name) in skipped or value is REQUIRED:
            continue
        if item.name in from_sheets and value == item.default:
            if usual_too:
                clauses.append(setting_words(item.name, from_sheets[item.name]))
            continue
        is_worth_naming = spoken(value) not in (("none", "no", "") if target.is_shipped else ("",))
        if value != item.default:
            clauses.append(setting_words(item.name, value) + (" (saved)" if value == saved else ""))
        elif value != saved or (is_worth_naming if usual_too else is_given):
            clauses.append(setting_words(item.name, value))
    return [*clauses, *saved_elsewhere(target, house, valued), *own_tables(target, house, varied)]


def _from_sheets(
    target: Any, given: Mapping[str, Any], house: House, varied: Collection[str]
) -> dict[str, Any]:
    """The figures that a rule at the table reads of those whom it is tried on."""
    if not getattr(target, "is_at_table", False):
        return {}
    return {
        name: "from the sheet" if slug(owner) in varied and slug(owner) not in given else value
        for name, owner, value in target.figures_used(target.bind((), given, house))
    }


def saved_elsewhere(rule: Rule, house: House, given: Collection[str] | None = None) -> Iterator[str]:
    """Saved settings of the rules that this one builds on, but for any that its `given` parameters override."""
    if rule.own_odds:
        own = {(item.follows, item.name) for item in rule.parameters}
        # A whole fight may use any house rule.
        for section, settings in for_play(house).defaults.items():
            for name, value in settings.items():
                if (section, name) not in own and not section.startswith("mine."):
                    yield f"{section}'s {setting_words(name, value)} (saved)"
    elif any(house.defaults.values()):
        for called, item in settings_beneath(rule, given, house):
            if (value := called.setting(item.name, house)) != item.default:
                yield f"{called.name}'s {setting_words(item.name, value)} (saved)"


def own_tables(rule: Rule, house: House, varied: Collection[str] = ()) -> Iterator[str]:
    if house.tables:
        for table in shipped_tables().values() if rule.own_odds else tables_used(rule):
            if table.name in house.tables:
                yield from _changes(table, house, varied)


def sentence(clauses: Sequence[str]) -> str:
    return f"With {'; '.join(clauses)}." if clauses else ""


def of_sides(sides: Sequence[Side], swept: Collection[str]) -> str:
    """What all the sides of a comparison share, and then what each has to itself."""
    each = [
        assumptions(side.target, side.params, side.house, [*side.named, *side.among(swept)]) for side in sides
    ]
    shared = [clause for clause in next(iter(each), ()) if all(clause in clauses for clauses in each)]
    rests = [[clause for clause in clauses if clause not in shared] for clauses in each]
    own = {}
    for side, rest in zip(sides, rests, strict=True):
        kin = [other for one, other in zip(sides, rests, strict=True) if one.target is side.target]
        if rest:
            name = side.target.name if all(other == rest for other in kin) else side.name
            own[name] = f"For {name}: {'; '.join(rest)}."
    return " ".join([sentence(shared), *own.values()]).strip()


def _changes(table: Shelved[Any], house: House, varied: Collection[str]) -> list[str]:
    """Each changed figure, if there are few and nothing else differs."""
    ours, theirs = table.under(house), table.shipped
    whole = [f"your own {table.name.replace('-', ' ')} table"]
    if table.row_names(ours) != table.row_names(theirs) or getattr(ours, "dice", "") != getattr(
        theirs, "dice", ""
    ):
        return whole
    columns, clauses = {item.name: item for item in table.columns}, []
    for name, row, printed in zip(table.row_names(ours), ours.rows, theirs.rows, strict=True):
        for field in row.__struct_fields__:
            if (value := getattr(row, field)) == (usual := getattr(printed, field)):
                continue
            if field not in columns:
                return whole
            if (figure := TableFigure(table, name, columns[field]).name) not in varied:
                clauses.append(f"{figure_words(figure)} {spoken(value)}, not {spoken(usual)}")
    return clauses if len(clauses) <= _MOST_FIGURES else whole
