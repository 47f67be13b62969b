"""Brings what an earlier format stored up to date. A file's migration and an export's import both use it."""

import math

import msgspec

from hearthrule.campaign.journal import Change, Entry
from hearthrule.campaign.state import SavedRule, SavedTable
from hearthrule.engine.rule.table import Span
from hearthrule.fight.records import key_of
from hearthrule.targets import is_dice
from hearthrule.words.writing import simple_rule, taken_literally


class _RollAndTable(SavedTable, kw_only=True):
    """A rule as formats 1 and 2 held it."""

    defaults: dict[str, str] = msgspec.field(default_factory=dict)
    about: str = ""


def upgraded_change(change: Change) -> Change:
    if change.kind != "rule":
        return change
    before, after = (_as_text(data) if data else None for data in (change.before, change.after))
    named = after or before
    texts = (msgspec.json.encode(rule).decode() if rule else None for rule in (before, after))
    return Change("rule", key_of(named.name) if named else change.key, *texts)


def upgraded_entry(entry: Entry) -> Entry:
    return msgspec.structs.replace(entry, changes=list(map(upgraded_change, entry.changes)))


def _as_text(data: str) -> SavedRule:
    old = msgspec.json.decode(data, type=_RollAndTable)
    name = " ".join((f"{old.name[:90]} (a rule)" if is_dice(old.name) else old.name).split())
    rows, covered = [], -math.inf
    for low, high, result in old.rows:
        # Rows could overlap where the usual roll never came.
        span = Span(max(covered + 1, -math.inf if low is None else low), math.inf if high is None else high)
        if span.low <= span.high and covered < math.inf:
            rows.append((str(span), result))
            covered = span.high
    text = simple_rule(name, old.dice, old.defaults, rows, old.about)
    return SavedRule(name=name, text=taken_literally(text))
