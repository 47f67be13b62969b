"""Saving and removing a group's own rules. No change may break a rule that worked."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from hearthrule.budget import Limits, OverBudget
from hearthrule.campaign.actions import actions
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import SavedIn, refuse_taken, saved_book, saved_rules
from hearthrule.campaign.state import SavedRule
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError, LineError, listing, plural, shorten
from hearthrule.fight.records import key_of
from hearthrule.fight.sheet import start_counters
from hearthrule.words.rules import WordRule, read_rules
from hearthrule.words.syntax import MAX_RULES

_SECONDS_TO_TRY = 1.0


def save_rules(play: Play, text: str, replacing: bool = False, edited: str = "", origin: str = "") -> str:
    """Save each rule in the text. If they are an edit of a saved rule, `edited` is its name, and they take its place."""
    ledger, working = play.ledger, _working(play)
    old = ledger.get("rule", edited)
    others = {key: rule for key, rule in saved_book(ledger).rules.items() if not old or rule.name != old.name}
    rules = list(read_rules(text, origin, others).rules.values())
    is_renamed = old and key_of(old.name) not in {key_of(rule.name) for rule in rules}
    last = max((one.place for one in ledger.all("rule")), default=0)
    if is_renamed:
        ledger.put("rule", old.name, None)
    for number, rule in enumerate(rules, 1):
        before = ledger.get("rule", rule.name)
        is_meant = replacing or (before is not None and (before is old or before.text == rule.source.text))
        refuse_taken(ledger, "rule", rule.name, is_meant)
        _refuse_an_actions_name(play, rule.name)
        _try(play, rule, _SECONDS_TO_TRY / len(rules))
        if before and before is not old and before.text != rule.source.text:
            play.say(f"Replaced {rule.name}.")
        earlier = before or (old if is_renamed and number == 1 else None)
        place = earlier.place if earlier else last + number
        ledger.put(
            "rule",
            rule.name,
            SavedRule(name=rule.name, text=rule.source.text, place=place, is_on=not earlier or earlier.is_on),
        )
    _refuse_too_many(play)
    _refuse_to_break(play, working)
    for rule in rules:
        if not ledger.get("rule", rule.name).is_on:
            play.say(f"{rule.name} is switched off.")
        _take_effect(play, rule.name)
    names = shorten(listing(rule.name for rule in rules), 300)
    saved = f"Saved the rule {names}" if len(rules) == 1 else f"Saved {plural(len(rules), 'rule')}: {names}"
    return f"{saved}, in place of {old.name}." if is_renamed else f"{saved}."


def keep_rules(play: Play, rules: Sequence[SavedRule]) -> None:
    """In this order after any others, each on or off as it says, and in place of any of the same name."""
    ledger, working = play.ledger, _working(play)
    names = [key_of(one.name) for one in rules]
    last = max((one.place for one in ledger.all("rule") if key_of(one.name) not in names), default=0)
    for number, rule in enumerate(rules, 1):
        refuse_taken(ledger, "rule", rule.name, replace=True)
        _refuse_an_actions_name(play, rule.name)
        ledger.put("rule", rule.name, replace(rule, place=last + number))
    _refuse_too_many(play)
    play.reread_house()
    for rule in rules:
        if rule.is_on:
            _try(play, saved_book(ledger).find(rule.name).verified(), _SECONDS_TO_TRY / len(rules))
    _refuse_to_break(play, working)
    for rule in rules:
        if rule.is_on:
            switch_rule(play, rule.name, True)


def _saved(play: Play, name: str) -> SavedRule:
    found: SavedRule | None = play.ledger.get("rule", name)
    if not found:
        raise InputError(f"There is no rule called {name}.")
    return found


def _refuse_too_many(play: Play) -> None:
    if len(play.ledger.all("rule")) > MAX_RULES:
        raise InputError(f"That is past the limit of {MAX_RULES} saved rules.")


def _refuse_an_actions_name(play: Play, name: str) -> None:
    if not play.ledger.get("rule", name) and key_of(name) in (*actions(), "forecast"):
        raise InputError(f"The name {name} is taken by an action. Choose another.", parameter="name")


def switch_rule(play: Play, name: str, is_on: bool) -> str:
    found = _saved(play, name)
    found.is_on = is_on
    _take_effect(play, found.name)
    return f"{found.name} is switched {'on' if is_on else 'off'}."


def _take_effect(play: Play, name: str) -> None:
    book = saved_book(play.ledger)
    if play.ledger.get("rule", name).is_on and (instead := book.find(name).verified().script.instead):
        for other in saved_rules(play.ledger):
            with suppress(LineError):
                theirs = book.find(other.name).script.instead
                if other.is_on and other.name != name and theirs and theirs.rule == instead.rule:
                    other.is_on = False
                    play.say(f"{other.name} is switched off, since {name} now stands in for {instead.rule}.")
    play.reread_house()
    if play.house.own.counters:
        start_counters(play.house, play.world, *play.party)


def remove_rule(play: Play, name: str) -> str:
    found = _saved(play, name)
    working = _working(play)
    play.ledger.put("rule", name, None)
    _refuse_to_break(play, working)
    return f"Removed {found.name}."


def _try(play: Play, rule: WordRule, seconds: float) -> None:
    """Its odds find a fault that only some rolls would meet. Those that are slow are let be.

    What a rule at the table meets depends on the party of the day, and what it names may be saved later.
    """
    if rule.is_at_table:
        use, saved = rule.checked.use, SavedIn(play.ledger)
        for find, text in [
            *((saved.table, one) for one in use.tables),
            *((saved.kinds, one) for one in use.monsters),
        ]:
            try:
                find(text)
            except InputError as error:
                play.say(f"{rule.name} will fail until this is mended. {error}")
        return
    with suppress(OverBudget):
        Solver(Limits(seconds), play.house).vet(rule)


def _working(play: Play) -> list[str]:
    found = []
    for key, rule in saved_book(play.ledger).rules.items():
        with suppress(LineError):
            rule.verified()
            found.append(key)
    return found


def _refuse_to_break(play: Play, keys: Iterable[str]) -> None:
    rules = saved_book(play.ledger).rules
    for rule in [rules[key] for key in keys if key in rules]:
        try:
            rule.verified()
        except LineError as error:
            raise InputError(
                f"Nothing was changed, since that would break {error.origin}, at its line {error.line}. "
                f"{error.problem} Change or remove {error.origin} first."
            ) from None
