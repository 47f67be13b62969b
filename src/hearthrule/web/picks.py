"""The campaign's names that a form offers."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from hearthrule.campaign.actions.fields import People
from hearthrule.campaign.bestiary import monster_names
from hearthrule.campaign.play import Play
from hearthrule.campaign.spells import spell_of
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.errors import quote
from hearthrule.fight.records import Creature, key_of
from hearthrule.rulebook.chases import Skill
from hearthrule.rulebook.shipped_tables import NameFrom
from hearthrule.views.grid import heading
from hearthrule.web.dice_fields import helpless_mark
from hearthrule.web.forms import Form, FormField, form_for


def among(parameter: Parameter | None) -> str:
    return getattr(_item(parameter), "among", "")


def _item(parameter: Parameter | None) -> object:
    kind = parameter and parameter.kind.alternatives[0]
    return getattr(kind, "item", kind)


def action_form(play: Play, parameters: Sequence[Parameter], values: Mapping[str, Any], who: str) -> Form:
    """With a menu wherever the campaign knows the names, and words for those that would be bare."""
    form = form_for(parameters, values, play.house, picks(play, parameters, who))
    for field in form:
        kind = _item(field.parameter)
        if among(field.parameter) in ("foes", "targets"):
            field.words = {one.name: one.name + mark for one in play.foes if (mark := helpless_mark(one))}
        elif isinstance(kind, NameFrom):
            rows = kind.table.under(play.house).rows
            field.words = {
                row.name: f"{heading(row.name)}: {row.text}" for row in rows if hasattr(row, "text")
            }
    return form


def picks(play: Play, parameters: Sequence[Parameter] = (), who: str = "") -> dict[str, Sequence[str]]:
    """Spells, skills and conditions are those of `who`, or of whomever the form opens on."""
    party, foes = play.party, [one for one in play.foes if one.is_standing]
    everyone: Sequence[Creature] = [*party, *play.foes]
    wanted = set(map(among, parameters))
    people: dict[str, Sequence[Creature]] = {
        "party": party,
        "foes": foes,
        "anyone": everyone,
        "targets": [*foes, *(one for one in party if not one.dead)],
        "casters": [one for one in party if one.spells and one.can_act] or party,
        "afflicted": [one for one in everyone if one.conditions] or everyone,
    }
    first = next((people[kind][:1] for kind in ("casters", "afflicted") if kind in wanted), everyone)
    subjects = [one for one in everyone if one.name == who] or first
    characters = [one for one in party if one in subjects]
    return {kind: [one.name for one in listed] for kind, listed in people.items()} | {
        "spells": sorted({spell_of(entry)[0] for one in characters for entry in one.spells}),
        "skills": sorted({Skill.from_input(entry).name for one in characters for entry in one.skills}),
        "conditions": sorted({each.name for one in subjects for each in one.conditions}),
        "saved": [
            one.name for kind in ("rule", "table") if "saved" in wanted for one in play.ledger.all(kind)
        ],
        "counters": list(dict.fromkeys(name for _, name in play.house.own.counters)),
        "monsters": monster_names(play.ledger)[:2_000] if "monsters" in wanted else (),
    }


def drop_strangers(field: FormField, present: set[str]) -> None:
    """An old link may name someone who has gone. Left in the form, Ann would be taken as short for Annabel."""
    kind = among(field.parameter)
    if kind in ("spells", "conditions") and field.options and field.value not in field.options:
        field.value = ""
    if kind in get_args(People) and (gone := [name for name in field.checked if key_of(name) not in present]):
        field.error = f"Nobody here is called {quote(gone[0])} now."
        field.value, field.checked = "", [name for name in field.checked if name not in gone]
