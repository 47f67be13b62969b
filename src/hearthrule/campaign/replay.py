"""Plays a journal entry's action, for the first time or with something changed. It saves nothing."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from hearthrule.campaign.action_tray import ActionTray, Faces
from hearthrule.campaign.actions import find_action
from hearthrule.campaign.decisions import Decider
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.news import summed_up
from hearthrule.campaign.play import Play
from hearthrule.campaign.proceedings import not_needed
from hearthrule.campaign.rethrow import played_again
from hearthrule.campaign.store import Store
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.fight.ending import notice_the_end
from hearthrule.fight.records import key_of


class Replay(NamedTuple):
    store: Store
    guests: Mapping[str, Rule]
    draft: Entry
    """The action, its parameters and any rulings."""
    decider: Decider
    in_place_of: Entry | None = None

    def on(self, tray: ActionTray) -> Entry:
        ledger, draft, decider = ledger_before(self.store, self.in_place_of), self.draft, self.decider
        action = find_action(draft.action, ledger, self.guests)
        play = Play(ledger, tray, draft.rulings, decider)
        tray.meet([*play.party, *play.foes], [one.name for one in ledger.all("rule")])
        decider.begin(play.account)
        summary = action.function(play, *action.bind((), draft.params or {}, play.house))
        notice_the_end(play)
        spare = tray.unused()
        play.account += not_needed(spare)
        play.account += [f"Not needed: the decision {quote(one)}." for one in decider.left]
        entry = Entry(
            action=action.name,
            summary=" ".join([summary, *summed_up(play.news)]),
            decisions=decider.made,
            params=draft.params,
            rulings=draft.rulings,
            dice=tray.thrown,
            spare=spare,
            results=play.results,
        )
        return finished(entry, play)

    def again(
        self, earlier: Entry, seed: int | None = None, mended: Mapping[str, Faces | int] | None = None
    ) -> Entry:
        """On the dice that an earlier play had, but for those `mended`."""
        return played_again([*earlier.dice, *earlier.spare], self.on, seed, mended or {})


def ledger_before(store: Store, entry: Entry | None) -> Ledger:
    """As it was before the last entry, and before any that this one had replaced."""
    ledger = Ledger(store)
    while entry:
        ledger.rewind(entry.changes)
        entry = store.entry(entry.replaces) if entry.replaces else None
    return ledger


def corrected(entry: Entry, action: Rule, params: Mapping[str, Any]) -> Entry:
    merged = [*(entry.params or {}).items(), *msgspec.to_builtins(params, enc_hook=spoken).items()]
    return replace(
        entry, params={action.parameters[action.place_of(name)].name: value for name, value in merged}
    )


def overruled(entry: Entry, result: str, fields: Mapping[str, Any]) -> Entry:
    """`result` may be empty, if there is just one that the fields could belong to."""
    ruling = {key.replace("-", "_"): value for key, value in fields.items()}
    names = {key_of(one.name): one.name for one in entry.results}
    fitting = [one.name for one in entry.results if len(names) == 1 or ruling.keys() <= one.outcome.keys()]
    name = fitting[0] if len(fitting) == 1 and not result else names.get(key_of(result))
    if not name:
        raise InputError(
            f"The last action has no result {quote(result)}.{did_you_mean(result, names.values())}"
        )
    return replace(entry, rulings=entry.rulings | {name: entry.rulings.get(name, {}) | ruling})


def finished(entry: Entry, play: Play) -> Entry:
    entry.clock, entry.at = play.world.clock, datetime.now(UTC).isoformat(timespec="seconds")
    entry.account, entry.changes = play.account, play.ledger.changes()
    return entry
