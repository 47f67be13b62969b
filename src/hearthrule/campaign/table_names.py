"""A heading such as `Gossip (d8)` names a table and its dice. The campaign calls it Gossip."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.saved_targets import refuse_taken, table_called, without_dice
from hearthrule.engine.rule.table import Table
from hearthrule.errors import InputError
from hearthrule.fight.records import key_of


def drop_dice_from_names(ledger: Ledger, tables: Sequence[Table[str]]) -> None:
    """But for a table that only its dice tell from another, or from a rule. Its whole heading still finds it."""
    claims = Counter(key_of(without_dice(one.name)) for one in tables)
    for table in tables:
        heading, name = table.name, without_dice(table.name)
        if name == heading or claims[key_of(name)] > 1 or ledger.get("table", heading):
            continue
        with suppress(InputError):
            refuse_taken(ledger, "table", name, replace=bool(table_called(ledger, heading)))
            table.name, table.aliases = name, tuple(dict.fromkeys([heading, *table.aliases]))
