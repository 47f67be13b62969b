"""The journal, and correcting or overruling what is in it."""

from functools import partial
from typing import Any

from flask import Blueprint, abort, request

from hearthrule.campaign.actions.fighting import aimed_at
from hearthrule.campaign.actions.own import field_like
from hearthrule.campaign.journal import Entry, NamedResult
from hearthrule.campaign.naming import named
from hearthrule.campaign.party import edit_character
from hearthrule.campaign.play import RULED_TOTAL, Play
from hearthrule.campaign.rehearsal import Rehearsal
from hearthrule.campaign.replay import ledger_before
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.readers.records import record_parameters
from hearthrule.rulebook import find_rule
from hearthrule.web.dice_fields import aim_fields, fallen_dice, typed_aims, typed_dice
from hearthrule.web.forms import Form, FormField, form_for, typed_text, usual_values
from hearthrule.web.pages import Page, page, seed_of_request, submit
from hearthrule.web.picks import action_form, picks
from hearthrule.web.resources import resources

routes = Blueprint("journal", __name__, url_prefix="/journal")

_PAGE = 30


@routes.get("")
def entries() -> Page:
    campaign = resources().campaign
    with campaign.look():
        listed = campaign.journal(_PAGE + 1, request.args.get("before", type=int))
        later = campaign.journal(_PAGE, listed[0].number + _PAGE + 1) if listed else []
        corrected = {one.replaces: one.number for one in (*later, *listed) if one.status == "done"}
        return page("journal.html", entries=listed[:_PAGE], has_more=len(listed) > _PAGE, corrected=corrected)


@routes.route("/correct", methods=["GET", "POST"])
def correct() -> Page:
    campaign = resources().campaign
    with campaign.look():
        last = campaign.store.to_undo()
        if last is None or last.params is None:
            abort(404, "The last entry is not an action in play, so there is nothing to correct.")
        action = campaign.action(last.action)
        parameters = [item for item in action.parameters if (action.name, item.name) != ("attack", "aims")]
        # Whoever the action felled or cured is still among its choices.
        play = Rehearsal(ledger_before(campaign.store, last))
        values = usual_values(action, play.house) | last.params
        form = action_form(play, parameters, values, str(values.get("who", "")))
        aims = _aims_taken(play, action, last) if action.name == "attack" else {}
    asked = [
        FormField(f"decision {place}", one.question, "select", one.chosen, one.options)
        for place, one in enumerate(last.decisions)
    ]
    form += [*asked, *fallen_dice(last), *aims.values()]
    was = {one.name: one.meaning for one in form}
    form.append(FormField("note", "Note", blank=""))
    params = form.fill(request.form).params()
    changed = {
        item.name: params.get(item.name, item.default)
        for item in parameters
        if form.named(item.name).meaning != was[item.name]
    }
    if any(one.value != was[one.name] for one in aims.values()):
        changed["aims"] = typed_aims(request.form)
    note = form.named("note").value
    is_redecided = any(one.value != was[one.name] for one in asked)
    decisions = request.form.getlist("decide") or ([one.value for one in asked] if is_redecided else None)
    dice = {
        owner: faces for owner, faces in typed_dice(request.form).items() if faces != was.get(f"die:{owner}")
    }
    corrected = partial(
        campaign.correct, changed, dice=dice, note=note, decisions=decisions, seed=seed_of_request()
    )
    if done := submit(form, lambda guard: corrected(guard=guard), "/"):
        return done
    with campaign.look():
        return page(
            "revise.html",
            form,
            entry=last,
            aims=aims,
            heading="Correct",
            lead="Change what was wrong. The other dice stay as they fell.",
        )


@routes.route("/overrule", methods=["GET", "POST"])
def overrule() -> Page:
    campaign = resources().campaign
    with campaign.look() as play:
        last = campaign.store.to_undo()
        if last is None or not last.results:
            abort(404, "The last entry has no result to overrule.")
        result = next(
            (one for one in last.results if one.name == request.values.get("result")), last.results[0]
        )
        form = form_for(_fields_of(result), result.outcome, play.house)
    form.append(FormField("note", "Why"))
    params = form.fill(request.form).params()
    changed: dict[str, Any] = {
        name: params.get(name)
        for name, value in result.outcome.items()
        if params.get(name, "") != typed_text(value)
    }
    note = form.named("note").value
    changed |= {"decisions": request.form.getlist("decide") or None, "seed": seed_of_request()}
    if done := submit(form, lambda guard: campaign.overrule(result.name, note, guard=guard, **changed), "/"):
        return done
    with campaign.look():
        lead = "Say what happened instead, and the rest follows from it."
        return page("revise.html", form, entry=last, heading="Overrule", lead=lead, result=result)


@routes.route("/<int:number>/overrule", methods=["GET", "POST"])
def overrule_earlier(number: int) -> Page:
    """Later play has built on an earlier entry, so the ruling changes how things stand now."""
    campaign = resources().campaign
    with campaign.look() as play:
        entry = campaign.store.entry(min(number, 2**62)) or abort(404, "There is no such entry.")
        names = picks(play)["party"]
    form = Form(
        [
            FormField("note", "The ruling"),
            FormField("who", "Who it changes", "select", options=names, blank="Nobody"),
            FormField("hp", "Their hit points now", "number", blank=""),
        ]
    ).fill(request.form)
    note, who, hp = (one.value.strip() for one in form)
    if request.method == "POST":
        form.named("note").error = "" if note else "Say what the ruling is."
        form.named("hp").error = (
            "" if bool(who) == bool(hp) else "Give both a character and their hit points, or neither."
        )

    def rule_on(play: Play) -> str:
        return " ".join(
            [f"Overruled entry {number}.", *([edit_character(play, who, {"hp": hp})] if who else [])]
        )

    if done := submit(form, partial(campaign.change, "overrule", rule_on, note=note), "/journal"):
        return done
    with campaign.look():
        lead = "Play has moved on since this, so the ruling applies from now. To replay it instead, undo back to it."
        return page("revise.html", form, entry=entry, heading="Overrule", lead=lead)


def _aims_taken(play: Rehearsal, attack: Rule, entry: Entry) -> dict[str, FormField]:
    """Each attacker's menu of targets, on the one that they had."""
    values = attack.bind((), entry.params or {}, play.house)
    at, aims = (values[attack.place_of(name)] for name in ("at", "aims"))
    usual = named(at, play.foes, "No foe").name if at else ""
    fields = aim_fields(play, {throw.who for throw in entry.dice}, usual)
    for who, foe in aimed_at(play, aims).items():
        if (field := fields.get(f"die:{who}")) and foe.name in field.options:
            field.value = foe.name
    return fields


def _fields_of(result: NamedResult) -> list[Parameter]:
    if not result.rule:
        return [
            RULED_TOTAL if name == "total" else field_like(name, value)
            for name, value in result.outcome.items()
        ]
    return list(record_parameters(find_rule(result.rule).function.__annotations__["return"]).values())
