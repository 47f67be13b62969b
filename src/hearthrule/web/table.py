"""The game master's screen."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, request

from hearthrule.campaign.actions import actions, offered
from hearthrule.campaign.advice import Suggestion, suggestions
from hearthrule.campaign.bestiary import completions
from hearthrule.campaign.demo import start_demo
from hearthrule.campaign.play import Play
from hearthrule.campaign.proceedings import not_needed
from hearthrule.campaign.rehearsal import Preview, Rehearsal
from hearthrule.campaign.roll_odds import RollOdds
from hearthrule.campaign.spells import castable, held_words
from hearthrule.engine.rule.parameters import REQUIRED
from hearthrule.errors import InputError, plural
from hearthrule.fight.combat_stats import arms
from hearthrule.fight.ending import STILL_ON, is_still_on
from hearthrule.fight.records import key_of
from hearthrule.fight.rounds import next_step
from hearthrule.fight.sheet import counters_of, unused_figures
from hearthrule.forecast.plans import RESULTS
from hearthrule.rulebook.slots import basic_slots
from hearthrule.views.campaign_text import roll_odds_words
from hearthrule.views.reference import describe
from hearthrule.web.dice_fields import (
    ATTACKS,
    MOST_FIELDS,
    aim_fields,
    dice_fields,
    typed_aims,
    typed_dice,
)
from hearthrule.web.forms import Form, FormField, Typed, usual_values
from hearthrule.web.own_actions import own_actions
from hearthrule.web.pages import Page, page, seed_of_request, submit
from hearthrule.web.picks import action_form, among, drop_strangers
from hearthrule.web.resources import resources
from hearthrule.web.short_names import short_names

routes = Blueprint("table", __name__)

_FORESEEN = ("monsters", "state", "tracker", "bonus")
_MEETINGS = ("meet", "ambush")
_BACK_ON_THE_BENCH = re.compile("/(workbench|card|make(/edit|/dice)?|studies(/[a-z-]+)?)")
_BACK = ("/", "/journal", "/party", "/bestiary", "/tables", "/campaign", "/house", "/rulebook")


class Button(NamedTuple):
    action: str
    words: str
    params: Mapping[str, Any]
    odds: str
    needs_form: bool
    dice: Form
    aims: Mapping[str, FormField]


@routes.get("/")
def screen() -> Page:
    return _screen(Form())


@routes.post("/demo")
def demo() -> Page:
    form = Form()
    return submit(form, lambda guard: resources().campaign.change("demo", start_demo, guard), "/") or _screen(
        form
    )


@routes.post("/<any(undo, redo):way>")
def step(way: str) -> Page:
    form, back = Form(), _way_back(request.form.get("back", "/"))
    move = resources().campaign.undo if way == "undo" else resources().campaign.redo
    return submit(form, lambda guard: move(1, guard), back) or _screen(form)


@routes.route("/do/<path:name>", methods=["GET", "POST"])
def act(name: str) -> Page:
    campaign, action = resources().campaign, resources().campaign.action(name)
    typed = request.form if request.method == "POST" else request.args
    parameters = [item for item in action.parameters if (name, item.name) != ("attack", "aims")]
    with campaign.look() as play:
        now = usual_values(action, play.house)
        if action.name == "scene":
            now = {item.name: getattr(play.world, item.name) for item in parameters}
        form = action_form(play, parameters, now, typed.get("who", "")).fill(typed)
        present = {key_of(one.name) for one in (*play.party, *play.foes)}
    params = form.params()
    if request.method == "GET":
        for one in form:
            one.error = one.error if one.value else ""
            drop_strangers(one, present)
        params = {
            name: value
            for name, value in params.items()
            if form.named(name).value and not form.named(name).error
        }
    if aims := typed_aims(typed):
        params["aims"] = aims
    dice = typed_dice(typed)
    form += Form(FormField(f"die:{owner}", owner, "die") for owner in dice).fill(typed)
    played = partial(
        campaign.play,
        action.name,
        params,
        dice=dice,
        seed=seed_of_request(),
        decisions=typed.getlist("decide"),
    )
    if done := submit(form, lambda guard: played(guard=guard), "/"):
        return done
    with campaign.look() as play:
        chosen = {
            one.parameter.name: one.options[0]
            for one in form
            if one.parameter and one.widget == "select" and one.blank is None
        }
        preview, obstacle = Preview(), ""
        may_join = action.name in _MEETINGS and is_still_on(play)
        try:
            preview = campaign.preview(action.name, **(chosen | params))
        except InputError as error:
            obstacle = _obstacle(form, error)
        wanted = dice_fields(preview, play, action.name in ATTACKS).fill(typed)
        own = {one.name: one for one in form if one.widget == "die"}
        for one in wanted:
            one.error = own.pop(one.name, one).error
        remarks, has_monsters = preview.notes, "monsters" in map(among, parameters)
        if action.name == "pay" and play.world.encounter:
            remarks = [f"Pick {plural(play.encounter.costs, 'cost')}."]
        return page(
            "action.html",
            form,
            action=action,
            title=getattr(action, "rule", action).name,
            about=describe(action),
            odds=[*remarks, *map(roll_odds_words, preview.roll_odds[:MOST_FIELDS])],
            dice=[*wanted, *own.values()],
            aims=_aims(play, action.name, preview, typed),
            obstacle=f"{STILL_ON} Or these foes can join it." if may_join else obstacle,
            may_join=may_join,
            meant=[
                (words, {one.name: one.value for one in form} | {"monsters": words})
                for words in (completions(play.ledger, params.get("monsters", "")) if has_monsters else ())
            ],
            quick=_recent_monsters(play) if has_monsters else (),
            is_meeting=action.name in _MEETINGS,
            foreseen={key: params[key] for key in _FORESEEN if key in params} if preview.thrown else {},
        )


def _obstacle(form: Form, error: InputError) -> str:
    """Why the action could not be taken as the form stands. A fault in what is typed goes beside its field."""
    if field := form.culprit(error):
        field.error = field.error or (form.explained(error) if field.value else "")
    return "" if field or error.parameter else str(error)


def _aims(play: Play, action: str, preview: Preview, typed: Typed) -> dict[str, FormField]:
    attackers = {one.who for one in preview.hopes if action == "attack"}
    fields = aim_fields(Rehearsal(play.ledger), attackers, typed.get("at", "")) if attackers else {}
    Form(fields.values()).fill(typed)
    return fields


def _way_back(address: str) -> str:
    """The query is kept, since it holds the workbench's settings."""
    path, _, query = address.partition("?")
    kept = urlencode([pair for pair in parse_qsl(query, True) if pair[0] not in ("done", "format")])
    if path == "/" or not (path in _BACK or _BACK_ON_THE_BENCH.fullmatch(path)):
        return "/"
    return f"{path}?{kept}" if kept else path


def _screen(form: Form) -> Page:
    campaign = resources().campaign
    with campaign.look() as play:
        fighting = play.world.encounter is not None
        able = [one for one in play.party if one.can_act]
        swings = (
            _preview("attack", {"who": [one.name for one in able]}).first_hopes if fighting and able else {}
        )
        groups = offered(play.house)
        on_cards = [(name, one.card) for group in groups.values() for name, one in group.items() if one.card]
        return page(
            "table.html",
            form,
            world=play.world,
            party=play.party,
            foes=play.foes,
            arms={one.name: arms(play.house, one) for one in play.party},
            spells={one.name: castable(play.house, one) for one in able},
            prepared=partial(held_words, play.house) if "casting" in basic_slots(play.house) else None,
            unused=unused_figures(play.house),
            groups=groups,
            cards={
                one.name: [name for name, suits in on_cards if suits(play, one)]
                for one in (*play.party, *play.foes)
            },
            swings={who: f"{one.needs}+ \u00b7 {one.percent}" for who, one in swings.items()},
            own=own_actions(play, campaign.guests),
            counters=partial(counters_of, play.house),
            buttons=[_button(play, one) for one in suggestions(play)],
            short=short_names(play),
            is_on=fighting and any(not one.dead for one in play.party) and next_step(play) not in RESULTS,
            last=(last := next(iter(campaign.journal(1)), None)),
            spare=list(not_needed(last.spare)) if last else [],
        )


def _button(play: Play, suggestion: Suggestion) -> Button:
    name, words, params = suggestion
    needs_form = suggestion.is_open or any(
        item.default is REQUIRED and item.name not in params for item in actions()[name].parameters
    )
    # A longer journey has the same odds at each turn.
    preview = (
        Preview() if needs_form else _preview(name, params | {"turns": 1} if name == "travel" else params)
    )
    dice = dice_fields(preview, play)
    aims = _aims(play, name, preview, Typed())
    odds = _odds_words(list(preview.first_hopes.values()) if aims else preview.hopes)
    if odds and params.get("turns", 1) > 1:
        odds += ", each turn"
    return Button(name, words, params, odds, needs_form, dice, aims)


def _preview(action: str, params: Mapping[str, Any]) -> Preview:
    """A button that cannot be used has no odds. Its form says why."""
    try:
        return resources().campaign.preview(action, **params)
    except InputError:
        return Preview()


def _odds_words(roll_odds: list[RollOdds]) -> str:
    if len(roll_odds) < 2:
        return "".join(map(roll_odds_words, roll_odds))
    least, *_, most = sorted(roll_odds, key=lambda one: one.chance)
    spread = " to ".join(dict.fromkeys((least.percent, most.percent)))
    verb = roll_odds[0].words if len({one.words for one in roll_odds}) == 1 else roll_odds[0].words.split()[0]
    return f"Each {verb}: {spread}"


def _recent_monsters(play: Play) -> list[str]:
    """Those lately met, then the group's own, then some starters."""
    own = [one.name for one in play.ledger.all("monster")]
    met = [
        entry.params["monsters"]
        for entry in resources().campaign.journal(200)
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
    return list(dict.fromkeys([*met, *own, *usual]))[:8]
