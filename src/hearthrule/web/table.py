"""The game master's screen."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, request

from hearthrule.campaign.actions import find_action
from hearthrule.campaign.advice import Suggestion, suggestions
from hearthrule.campaign.bestiary import monster_names
from hearthrule.campaign.campaign import Preview
from hearthrule.campaign.demo import start_demo
from hearthrule.campaign.figures import arms, spell_of
from hearthrule.campaign.ledger import key_of
from hearthrule.campaign.play import Play
from hearthrule.engine.outcome.figures import brief_percent
from hearthrule.engine.rule.parameters import REQUIRED
from hearthrule.errors import InputError, quote
from hearthrule.rulebook.chases import Skill
from hearthrule.views.campaign_text import prospect_words
from hearthrule.views.reference import describe
from hearthrule.web.forms import Field, Form, form_for, usual_values
from hearthrule.web.site import Page, page, site, submit

routes = Blueprint("table", __name__)

_MOST_DICE_FIELDS = 24
_MEETINGS = ("meet", "ambush")
_BACK = ("/", "/journal", "/party", "/bestiary", "/tables", "/campaign", "/workbench", "/rulebook")


class Button(NamedTuple):
    action: str
    words: str
    params: Mapping[str, Any]
    odds: str
    needs_form: bool
    dice: Form


@routes.get("/")
def screen() -> Page:
    return _screen(Form())


@routes.post("/demo")
def demo() -> Page:
    form = Form()
    return submit(form, lambda guard: site().campaign.change("demo", start_demo, guard), "/") or _screen(form)


@routes.post("/<any(undo, redo):way>")
def step(way: str) -> Page:
    form, back = Form(), _way_back(request.form.get("back", "/"))
    move = site().campaign.undo if way == "undo" else site().campaign.redo
    return submit(form, lambda guard: move(1, guard), back) or _screen(form)


@routes.route("/do/<name>", methods=["GET", "POST"])
def act(name: str) -> Page:
    campaign, action = site().campaign, find_action(name)
    typed = request.form if request.method == "POST" else request.args
    with campaign.look() as play:
        now = (
            {item.name: getattr(play.world, item.name) for item in action.parameters}
            if name == "scene"
            else usual_values(action, play.house)
        )
        form = form_for(action.parameters, now, play.house, picks(play, typed.get("who", ""), name)).fill(
            typed
        )
        present = {key_of(one.name) for one in (*play.party, *play.foes)}
    params = form.params()
    if request.method == "GET":
        for one in form:
            one.error = one.error if one.value else ""
            _drop_strangers(one, present)
        params = {name: value for name, value in params.items() if not form.named(name).error}
    dice = {
        key[4:]: value.replace(".", ",")
        for key, value in typed.items()
        if key.startswith("die:") and value.strip()
    }
    form += Form(Field(f"die:{owner}", owner, "die") for owner in dice).fill(typed)
    if done := submit(form, lambda guard: campaign.play(action.name, dice=dice, guard=guard, **params), "/"):
        return done
    with campaign.look() as play:
        chosen = {
            one.parameter.name: one.options[0]
            for one in form
            if one.parameter and one.widget == "select" and one.blank is None
        }
        preview = _preview(action.name, chosen | params)
        wanted = _dice_fields(preview, action.name, following=True)
        typed_dice = [one for one in form if one.widget == "die"]
        rows = [next((own for own in typed_dice if own.name == one.name), one) for one in wanted]
        return page(
            "action.html",
            form,
            action=action,
            about=describe(action),
            odds=list(map(prospect_words, preview.prospects[:_MOST_DICE_FIELDS])),
            dice=rows + [one for one in typed_dice if one not in rows],
            quick=_recent_monsters() if name in _MEETINGS else (),
        )


def picks(play: Play, who: str = "", action: str = "") -> dict[str, Sequence[str]]:
    party, foes = play.party, [one for one in play.foes if not (one.dead or one.fled)]
    subjects = [one for one in (*party, *foes) if one.name == who] or [*party, *foes]
    casters = [one for one in party if one in subjects]
    return {
        "party": [one.name for one in party],
        "foes": [one.name for one in foes],
        "anyone": [one.name for one in (*party, *foes)],
        "spells": sorted({spell_of(entry)[0] for one in casters for entry in one.spells}),
        "skills": sorted({Skill.from_input(entry).name for one in casters for entry in one.skills}),
        "conditions": sorted({each.name for one in subjects for each in one.conditions}),
        "saved": [one.name for kind in ("rule", "table") for one in play.ledger.all(kind)]
        if action == "roll"
        else (),
        "monsters": monster_names(play.ledger)[:2_000] if action in _MEETINGS else (),
    }


def _drop_strangers(field: Field, present: set[str]) -> None:
    """An old link may name someone who has gone. Left in the form, Ann would be taken as short for Annabel."""
    kind = field.parameter and field.parameter.kind.alternatives[0]
    if getattr(getattr(kind, "item", kind), "among", "") not in ("party", "foes", "anyone"):
        return
    if gone := [name for name in field.checked if key_of(name) not in present]:
        field.error = f"Nobody here is called {quote(gone[0])} now."
        field.value, field.checked = "", [name for name in field.checked if name not in gone]


def _way_back(address: str) -> str:
    """The query is kept, since it holds the workbench's settings."""
    path, _, query = address.partition("?")
    kept = urlencode([pair for pair in parse_qsl(query, True) if pair[0] not in ("done", "format")])
    if path == "/" or path not in _BACK:
        return "/"
    return f"{path}?{kept}" if kept else path


def _screen(form: Form) -> Page:
    campaign = site().campaign
    with campaign.look() as play:
        fighting = play.world.encounter is not None
        able = [one for one in play.party if one.can_act]
        swings = (
            _preview("attack", {"who": [one.name for one in able]}).prospects if fighting and able else []
        )
        return page(
            "table.html",
            form,
            world=play.world,
            party=play.party,
            foes=play.foes,
            arms={one.name: arms(play, one) for one in play.party},
            spells={
                one.name: [name for name, level in map(spell_of, one.spells) if any(one.slots[level - 1 :])]
                for one in able
            },
            swings={one.who: f"{one.needs}+ \u00b7 {brief_percent(one.chance)}" for one in reversed(swings)},
            buttons=list(map(_button, suggestions(play))),
            last=next(iter(campaign.journal(1)), None),
        )


def _button(suggestion: Suggestion) -> Button:
    name, words, params = suggestion
    needs_form = any(
        item.default is REQUIRED and item.name not in params for item in find_action(name).parameters
    )
    # A longer journey has the same odds at each turn.
    preview = (
        Preview([], {})
        if needs_form
        else _preview(name, params | {"turns": 1} if name == "travel" else params)
    )
    return Button(name, words, params, _odds_words(preview), needs_form, _dice_fields(preview, name))


def _preview(action: str, params: Mapping[str, Any]) -> Preview:
    """Nothing, while the action lacks something or cannot be done. Trying it gives the reason."""
    try:
        return site().campaign.preview(action, **params)
    except InputError:
        return Preview([], {})


def _odds_words(preview: Preview) -> str:
    prospects = preview.prospects
    if len(prospects) < 2:
        return "".join(map(prospect_words, prospects))
    chances: list[Fraction | float] = sorted(one.chance for one in prospects)
    spread = " to ".join(dict.fromkeys(map(brief_percent, (chances[0], chances[-1]))))
    verb = prospects[0].words if len({one.words for one in prospects}) == 1 else prospects[0].words.split()[0]
    return f"Each {verb}: {spread}"


def _dice_fields(preview: Preview, action: str, following: bool = False) -> Form:
    """`following` adds the dice that are thrown only after a hit."""
    needs = {one.who: one.needs for one in reversed(preview.prospects)}
    fields = Form()
    for owner, dice in preview.dice.items():
        if not owner.endswith((" hit points", " second roll")) and not owner.startswith("number of "):
            count = len(dice) if action not in ("attack", "foes-attack") else 0
            # Shown as 2d6, a pair would invite its total, which would be taken for the first die.
            thrown = ".".join(dice) if count == 2 else f"{count if count > 1 else ''}{dice[0]}"
            hint = f"{needs[owner]}+" if needs.get(owner) else thrown
            fields.append(Field(f"die:{owner}", owner, "die", about=hint))
    if following and action in ("attack", "foes-attack"):
        fields += [
            Field(f"{one.name} damage", f"{one.label} damage", "die") for one in fields if one.label in needs
        ]
    return Form(fields if len(fields) <= _MOST_DICE_FIELDS else ())


def _recent_monsters() -> list[str]:
    met = [
        entry.params["monsters"]
        for entry in site().campaign.journal(200)
        if entry.params and "monsters" in entry.params
    ]
    usual = [
        "1d6 Cellar goblin",
        "1d4 Hedge robber",
        "1d3 Moor wolf",
        "Lantern spider",
        "Cairn sleeper",
        "Bridge ogre",
    ]
    return list(dict.fromkeys([*met, *usual]))[:8]
