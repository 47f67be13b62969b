"""The tables and monsters that saved rules and tables name. No change may take one from under a rule."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from hearthrule.campaign.bestiary import find_kinds
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.saved_targets import saved_book, saved_tables, table_called
from hearthrule.campaign.sightings import monsters_named
from hearthrule.errors import InputError, LineError, quote
from hearthrule.fight.records import key_of


class _Need(NamedTuple):
    rule: str
    kind: str
    name: str
    through: str = ""
    """The table that leads to it, if the rule does not name it."""


@contextmanager
def kept_for_rules(ledger: Ledger, with_links: bool = False) -> Iterator[None]:
    """Refuse a change after which a rule lacks what it had. `with_links` counts the tables that its own lead to."""
    met = [need for need in _needs(ledger, with_links) if _is_met(ledger, need)]
    yield
    for need in met:
        if not _is_met(ledger, need):
            what = f"meets {quote(need.name)}" if need.kind == "monster" else f"rolls on {need.name}"
            through = f", by way of {need.through}" if need.through else ""
            raise InputError(
                f"Nothing was changed, since that would break {need.rule}, which {what}{through}. "
                f"Change or remove {need.through or need.rule} first."
            )


def tables_naming(ledger: Ledger, monster: str) -> list[str]:
    stems = [word[:-2] or word[0] for word in re.findall(r"\w+", monster.casefold())]

    def is_named_in(rows: Iterator[str]) -> bool:
        likely = (row for row in rows if all(stem in row.casefold() for stem in stems))
        return monster in monsters_named(ledger, likely)

    return [one.name for one in ledger.all("table") if is_named_in(row for *_, row in one.rows)]


def _needs(ledger: Ledger, with_links: bool) -> Iterator[_Need]:
    linked = {key_of(one.name): one for one in saved_tables(ledger)} if with_links else {}
    for rule in saved_book(ledger).rules.values():
        with suppress(LineError):
            use = rule.checked.use
            # A setting may hold the name.
            usual = [one.default for one in rule.taken if type(one.default) is str]
            for name in (*use.monsters, *(usual if use.meets else [])):
                yield _Need(rule.name, "monster", name)
            for name in (*use.tables, *(usual if use.rolls_tables else [])):
                yield _Need(rule.name, "table", name)
                saved = table_called(ledger, name)
                with suppress(InputError, KeyError):
                    for other in linked[key_of(saved.name if saved else name)].reach()[1:]:
                        yield _Need(rule.name, "table", other.name, name)


def _is_met(ledger: Ledger, need: _Need) -> bool:
    if need.kind == "table":
        return table_called(ledger, need.name) is not None
    with suppress(InputError):
        return bool(list(find_kinds(ledger, need.name)))
    return False
