"""The rules and tables that are saved in a campaign, as targets."""

import json
import math
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from copy import copy, deepcopy
from functools import lru_cache
from typing import TypeVar

from hearthrule.campaign.bestiary import find_kinds
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.sightings import foes_in
from hearthrule.campaign.state import SavedRule, SavedTable
from hearthrule.dice.expression import Expression
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Span, Table
from hearthrule.engine.rule.verbs import Dice
from hearthrule.engine.tables.links import TableSet
from hearthrule.engine.tables.rows import may_ask
from hearthrule.engine.tables.table_rule import table_rule
from hearthrule.errors import InputError, LineError, Remedy, did_you_mean, nearest, quote
from hearthrule.fight.arena import Situation
from hearthrule.fight.field import Saved
from hearthrule.fight.records import Kinds, World, key_of
from hearthrule.housefile import for_play, house_from
from hearthrule.rulebook import shipped_rules
from hearthrule.targets import is_dice, named_target
from hearthrule.words.own import own_of
from hearthrule.words.rules import Book, WordRule
from hearthrule.words.sources import sources_in

R = TypeVar("R", bound=Rule)
_DICE_IN_NAME = re.compile(
    r"(?<=\S) ?\((?:roll )?[0-9]{0,3}[dw](?:[0-9]{1,4}|%)(?: ?[-+] ?[0-9d]{1,6})?\)$", re.IGNORECASE
)


def saved_rows(entries: Iterable[tuple[Span, str]]) -> list[tuple[int | None, int | None, str]]:
    return [(_end(low), _end(high), text) for (low, high), text in entries]


def as_table(saved: SavedTable) -> Table[str]:
    entries = [
        (Span(-math.inf if low is None else low, math.inf if high is None else high), text)
        for low, high, text in saved.rows
    ]
    return Table(
        saved.name,
        entries,
        saved.dice,
        together=saved.together,
        notes=saved.notes,
        aliases=saved.aliases or (),
        may_lack_links=saved.aliases is None,
    )


def saved_tables(ledger: Ledger) -> TableSet:
    return TableSet(map(as_table, ledger.all("table")))


def without_dice(heading: str) -> str:
    return _DICE_IN_NAME.sub("", heading)


def table_called(ledger: Ledger, name: str) -> SavedTable | None:
    """By its name, or by the heading with dice that it was brought in under."""
    saved: SavedTable | None = ledger.get("table", name)
    if saved or (bare := without_dice(name)) == name:
        return saved
    saved = ledger.get("table", bare)
    return saved if saved and key_of(name) in map(key_of, saved.aliases or ()) else None


def _saved_table(ledger: Ledger, name: str) -> Rule | None:
    if not (saved := table_called(ledger, name)):
        return None
    may_link = any(may_ask(row) for *_, row in saved.rows)
    among = saved_tables(ledger) if may_link else TableSet([as_table(saved)])
    return table_rule(next(one.table for one in among if one.name == saved.name), among)


def saved_rules(ledger: Ledger) -> list[SavedRule]:
    """In the order in which they were saved."""
    return sorted(ledger.all("rule"), key=lambda one: (one.place, key_of(one.name)))


def saved_book(ledger: Ledger) -> Book:
    return _book(tuple((one.name, one.text) for one in saved_rules(ledger)))


@lru_cache(maxsize=8)
def _book(texts: tuple[tuple[str, str], ...]) -> Book:
    return Book(source for name, text in texts for source in sources_in(text, name))


def house_of(ledger: Ledger) -> House:
    """All that the group has saved: its settings, its tables, and those of its own rules that are on."""
    are_on = tuple(key_of(one.name) for one in saved_rules(ledger) if one.is_on)
    return _house(json.dumps(ledger.get("house") or {}), saved_book(ledger), are_on)


@lru_cache(maxsize=8)
def _house(data: str, book: Book, are_on: tuple[str, ...]) -> House:
    house = house_from(json.loads(data))
    own = own_of(book.rules[key] for key in are_on)
    counters = dict(own.counters)
    # A counter of a rule that is off stays while one that is on uses it.
    for key in are_on if any((one.is_the_partys, one.name) not in counters for one in book.counters) else ():
        with suppress(LineError):
            for rule in book.rules[key].reached:
                for one in rule.checked.use.counters.values():
                    counters.setdefault((one.is_the_partys, one.name), one.start)
    return House(house.defaults, house.tables, own._replace(counters=counters))


def rule_to_play(ledger: Ledger, name: str) -> WordRule:
    """A saved rule as an action. One that is off can only be called by another."""
    if not (saved := ledger.get("rule", name)).is_on:
        raise InputError(
            f"{saved.name} is switched off among your house rules, so nothing was done.",
            remedy=Remedy("To switch it on", command=f"campaign rules --on {shlex.quote(saved.name)}"),
        )
    return saved_book(ledger).find(saved.name).verified()


class SavedIn(Saved):
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._tables: dict[str, Rule] = {}
        self._foes: dict[str, str] = {}

    def kinds(self, text: str) -> Kinds:
        return list(find_kinds(self._ledger, text))

    def foes_in(self, text: str) -> str:
        if text not in self._foes:
            self._foes[text] = foes_in(self._ledger, text)
        return self._foes[text]

    def table(self, name: str) -> Rule:
        if name not in self._tables:
            if not (rule := _saved_table(self._ledger, name)):
                hint = did_you_mean(name, (one.name for one in self._ledger.all("table")))
                raise InputError(f"No table called {quote(name)} is saved.{hint}")
            self._tables[name] = rule
        return self._tables[name]

    def row(self, table: str, dice: Dice) -> str:
        """Rolled to the end, on any dice: its links are followed, and its chances and numbers rolled."""
        return str(dice.call(self.table(table).with_verdict, (), {})[1])


def seated(ledger: Ledger, rule: R) -> R:
    """If it needs the table, it is tried on copies of this one, as it stands now."""
    if not (isinstance(rule, WordRule) and rule.verified().is_at_table):
        return rule
    return rule.seated(as_it_stands(ledger))


def as_it_stands(ledger: Ledger) -> Situation:
    """A copy of the table."""
    party, foes = (
        sorted(map(copy, ledger.all(kind)), key=lambda one: one.place) for kind in ("character", "foe")
    )
    world = deepcopy(ledger.get("world") or World())
    return Situation(for_play(house_of(ledger)), party, foes, world, saved=SavedIn(ledger))


def own_rules(ledger: Ledger) -> dict[str, Rule]:
    among = saved_tables(ledger)
    saved = [*(table_rule(one.table, among) for one in among), *saved_book(ledger).rules.values()]
    return {key_of(rule.name): rule for rule in saved}


def saved_target(ledger: Ledger, name: str) -> Rule | None:
    if rule := ledger.get("rule", name):
        return seated(ledger, saved_book(ledger).find(rule.name))
    return _saved_table(ledger, name)


def find_saved_target(ledger: Ledger, text: str) -> Rule | Expression:
    """A saved rule or table, a shipped rule, or dice. It is never a file."""
    try:
        found = saved_target(ledger, text) or named_target(text)
    except InputError:
        names = [one.name for kind in ("rule", "table") for one in ledger.all(kind)]
        if text not in names and (close := nearest(text, names, 0.75)) and key_of(close) != key_of(text):
            raise InputError(
                f"There is no rule called {quote(text)}. Did you mean {close}?", value=text
            ) from None
        raise
    if not found:
        raise InputError(
            f"{quote(text)} looks like a file. Save it in the campaign to use it here.", value=text
        )
    return found


def refuse_taken(ledger: Ledger, kind: str, name: str, replace: bool) -> None:
    if not key_of(name).strip("-") or len(name) > 100:
        raise InputError("It needs a name, of at most 100 characters.", parameter="name")
    if is_dice(name) and not ledger.get(kind, name):
        raise InputError(f"{name} is dice, so it cannot be a name. Choose another.", parameter="name")
    if key_of(name) in (*shipped_rules(), "tables", "rules", "mine") or ledger.get(
        "rule" if kind == "table" else "table", name
    ):
        raise InputError(
            f"The name {name} is taken by another rule or table. Choose another.", parameter="name"
        )
    if ledger.get(kind, name) and not replace:
        raise InputError(
            f"There is already a {kind} called {name}. Choose another name.",
            parameter="name",
            remedy=Remedy("Or, to replace it", "replace"),
        )


def _end(edge: float) -> int | None:
    return int(edge) if math.isfinite(edge) else None
