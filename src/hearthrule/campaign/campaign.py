"""`Campaign`: play on a saved party, with undo."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import msgspec

from hearthrule.campaign import archive
from hearthrule.campaign.action_tray import ActionTray, Faces
from hearthrule.campaign.actions import actions, find_action
from hearthrule.campaign.decisions import Ask, Decider
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.play import Play
from hearthrule.campaign.rehearsal import Preview, Rehearsal
from hearthrule.campaign.replay import Replay, corrected, finished, overruled
from hearthrule.campaign.saved_targets import own_rules, saved_target
from hearthrule.campaign.store import Store
from hearthrule.dice.tray import Face, Request
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, LineError, did_you_mean, listing, plural, quote, shorten
from hearthrule.fight.records import key_of
from hearthrule.targets import Target, find_target

if TYPE_CHECKING:
    from hearthrule.budget import Limits
    from hearthrule.fight.arena import Situation
    from hearthrule.forecast.difference import Difference
    from hearthrule.forecast.verdict import Forecast


class StaleError(InputError):
    """The campaign has changed since the caller looked at it."""


class Guard(NamedTuple):
    """Makes a change safe to send twice, or from a view that may be out of date."""

    token: str | None = None
    """A change with a token that is in the journal is not made again."""
    revision: int | None = None
    """The change is refused unless this is still the campaign's revision."""


_UNGUARDED = Guard()
_NONE: Mapping[str, Any] = MappingProxyType({})


def default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("hearthrule", appauthor=False) / "campaign.hearthrule"


class Campaign:
    """Every change is one journal entry, saved with its dice in one transaction, or not at all."""

    def __init__(self, path: str | Path | None = None, rules: Iterable[Target] = ()) -> None:
        """`rules` can be played too, under their own names. They are not saved, since they may be code."""
        self.guests: dict[str, Rule] = {}
        for target in rules:
            self.invite(target)
        self.path = default_path() if path is None else Path(path).expanduser()
        self.store = Store(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def invite(self, target: Target) -> str:
        """Let a rule that is not saved be played. It gives the name to play it by."""
        if not isinstance(rule := find_target(target), Rule):
            raise InputError(f"{rule.name} is dice, not a rule.")
        if key_of(rule.name) in actions():
            raise InputError(f"The name {rule.name} is taken by an action. Rename the rule.")
        self.guests[key_of(rule.name)] = rule
        return key_of(rule.name)

    def action(self, name: str) -> Rule:
        with self.store.transaction(writing=False):
            return find_action(name, Ledger(self.store), self.guests)

    @contextmanager
    def look(self) -> Iterator[Play]:
        """The state at one moment. Nothing done to it is saved."""
        with self.store.transaction(writing=False):
            yield Play(Ledger(self.store), ActionTray(), {})

    def play(
        self,
        action: str,
        settings: Mapping[str, Any] = _NONE,
        /,
        *,
        faces: Faces = (),
        dice: Mapping[str, Faces | int] | None = None,
        ask: Callable[[Request], Face] | None = None,
        seed: int | None = None,
        decisions: Iterable[str] = (),
        decide: Ask | None = None,
        guard: Guard = _UNGUARDED,
        **params: Any,
    ) -> Entry:
        """Play an action. `faces` are real dice in order, and `dice` real dice by whose they are.

        A question that no one of `decisions` answers goes to `decide`, or else raises `UndecidedError`.
        `settings` holds any parameters that share a name with these.
        """
        found, params, decider = self.action(action), {**settings, **params}, Decider(decisions, decide)
        draft = Entry(action=found.name, summary="", params=msgspec.to_builtins(params, enc_hook=spoken))
        replay, first = Replay(self.store, self.guests, draft, decider), list[Entry]()

        def attempt() -> Entry:
            # If another writer gets in first, the action is played again, on the same dice.
            if first:
                return replay.again(first[0])
            first.append(replay.on(ActionTray(faces, dice, ask, seed)))
            return first[0]

        return self._commit(attempt, guard)

    def preview(self, action: str, /, **params: Any) -> Preview:
        """The odds of an action's rolls, and the dice that it will want."""
        found = self.action(action)
        # A rule that fails on these dice may not on the real ones.
        with self.store.transaction(writing=False), suppress(LineError):
            play = Rehearsal(Ledger(self.store))
            found.function(play, *found.bind((), params, play.house))
        return play.preview

    def forecast(
        self,
        monsters: str | None = None,
        *,
        trials: int | None = None,
        seed: int | None = None,
        limits: "Limits | None" = None,
    ) -> "Forecast":
        """How a meeting with `monsters` is likely to end, or with none, the encounter as it stands."""
        from hearthrule.forecast.verdict import forecast

        return forecast(self.situation(monsters or ""), trials, seed or 0, limits)

    def save_rules(
        self, text: str, *, replace: bool = False, origin: str = "", guard: Guard = _UNGUARDED
    ) -> Entry:
        """Keep each rule in words that the text holds. `origin` names the text in an error."""
        from hearthrule.campaign.own_rules import save_rules

        return self.change(
            "add-rule", partial(save_rules, text=text, replacing=replace, origin=origin), guard
        )

    def rule(self, name: str) -> Rule:
        """A saved rule or table, as a target."""
        with self.look() as play:
            if found := saved_target(play.ledger, name):
                return found
            names = [rule.name for rule in own_rules(play.ledger).values()]
        raise InputError(f"No rule called {quote(name)} is saved.{did_you_mean(name, names)}")

    def change_in_chances(
        self, entry: Entry, limits: "Limits | None" = None, *, usual: int = 2_000
    ) -> "list[Difference]":
        """What an entry that changed the rules does to the party's chances against a few typical foes.

        Each figure is from as many of the `usual` number of fights as the limits allow.
        """
        from hearthrule.budget import Limits
        from hearthrule.campaign.forecasting import change_in_chances

        return change_in_chances(self.store, entry, limits or Limits(seconds=1), usual)

    def forecast_rule(self) -> Rule:
        """The forecast as a target for `sweep`, `solve` and `compare`."""
        from hearthrule.forecast.target import forecast_rule

        return forecast_rule(self.situation)

    def situation(self, monsters: str = "") -> "Situation":
        from hearthrule.campaign.forecasting import situation_of

        with self.look() as play:
            return situation_of(play, monsters)

    def change(
        self, action: str, work: Callable[[Play], str], guard: Guard = _UNGUARDED, note: str = ""
    ) -> Entry:
        """Make a change that rolls no dice. `work` is usually a function of `upkeep`."""

        def attempt() -> Entry:
            play = Play(Ledger(self.store), ActionTray(), {})
            return finished(Entry(action=action, summary=work(play), note=note), play)

        return self._commit(attempt, guard)

    def correct(
        self,
        settings: Mapping[str, Any] = _NONE,
        /,
        *,
        dice: Mapping[str, Faces | int] | None = None,
        note: str = "",
        decisions: Iterable[str] | None = None,
        decide: Ask | None = None,
        seed: int | None = None,
        guard: Guard = _UNGUARDED,
        **params: Any,
    ) -> Entry:
        """Play the last action again with some parameters, `dice` or `decisions` changed.

        Its other dice stay as they fell, and so does any that is given as `_`.
        """
        if not ((params := {**settings, **params}) or decisions or dice):
            raise InputError("Say what to correct, such as bonus 2.")

        def revise(last: Entry) -> Entry:
            return corrected(last, self.action(last.action), params)

        return self._revised(revise, note, guard, decisions, decide, seed, dice)

    def overrule(
        self,
        result: str,
        /,
        note: str,
        *,
        decisions: Iterable[str] | None = None,
        decide: Ask | None = None,
        seed: int | None = None,
        guard: Guard = _UNGUARDED,
        **fields: Any,
    ) -> Entry:
        """Set one of the last action's results by decree, and let the rest follow from it."""
        if not fields:
            raise InputError("Nothing differs from what was rolled. Say what the result is instead.")
        if not note.strip():
            raise InputError("To overrule, say why in a note.", parameter="note")
        revise = partial(overruled, result=result, fields=fields)
        return self._revised(revise, note.strip(), guard, decisions, decide, seed)

    def undo(self, steps: int = 1, guard: Guard = _UNGUARDED) -> Entry:
        return self._step("undo", steps, guard)

    def redo(self, steps: int = 1, guard: Guard = _UNGUARDED) -> Entry:
        return self._step("redo", steps, guard)

    def journal(self, count: int = 20, before: int | None = None) -> list[Entry]:
        """The latest entries first."""
        return self.store.latest(min(count, 2**62), max(0, min(before or 2**62, 2**62)))

    def story(self) -> Iterator[Entry]:
        """The entries that stand, in order: none that was undone or corrected."""
        held = None
        for entry in self.store.all_entries():
            if entry.status == "done":
                if held and entry.replaces != held.number:
                    yield held
                held = entry
        yield from [held] if held else []

    def export(self) -> Iterator[bytes]:
        return archive.exported(self.store)

    def restore(self, data: bytes, replace: bool = False) -> int:
        return archive.restore(self.store, data, replace)

    def _revised(
        self,
        revise: Callable[[Entry], Entry],
        note: str,
        guard: Guard,
        decisions: Iterable[str] | None,
        decide: Ask | None,
        seed: int | None,
        dice: Mapping[str, Faces | int] | None = None,
    ) -> Entry:
        """If another writer acts meanwhile, the last action is no longer the one that was meant."""

        def attempt() -> Entry:
            last = self.store.to_undo()
            if last is None or last.params is None:
                raise InputError(
                    "The last entry is not an action in play, so there is nothing to correct. Undo it instead."
                )
            chosen = [one.chosen for one in last.decisions] if decisions is None else decisions
            entry = Replay(self.store, self.guests, revise(last), Decider(chosen, decide), last).again(
                last, seed, dice
            )
            entry.replaces, entry.note = last.number, " ".join(filter(None, (last.note, note)))
            return entry

        revision = self.store.revision() if guard.revision is None else guard.revision
        return self._commit(attempt, guard._replace(revision=revision))

    def _commit(self, attempt: Callable[[], Entry], guard: Guard) -> Entry:
        """The action is played before the file is locked, since it may wait for a player's dice."""
        store = self.store
        seen = store.revision()
        if done := self._guarded(guard):
            return done
        entry = attempt()
        with store.transaction(writing=True):
            if store.revision() != seen:
                if done := self._guarded(guard):
                    return done
                entry = attempt()
            entry.token = guard.token
            store.drop_undone()
            store.apply(entry.changes)
            store.append(entry)
        return entry

    def _guarded(self, guard: Guard) -> Entry | None:
        with self.store.transaction(writing=False):
            if guard.token and (done := self.store.entry_with(guard.token)):
                return done
            if guard.revision is not None and guard.revision != self.store.revision():
                latest = "".join(f" The latest: {shorten(one.summary, 90)}" for one in self.journal(1))
                raise StaleError(
                    f"The campaign has changed since this was shown, so nothing was done.{latest}\n"
                    "If you still want it, do it again."
                )
        return None

    def _step(self, way: str, steps: int, guard: Guard) -> Entry:
        store = self.store
        if type(steps) is not int or steps < 1:
            raise InputError(f"The number of steps to {way} must be 1 or more.")
        with store.transaction(writing=bool(store.revision())):
            if done := self._guarded(guard):
                return done
            taken: list[str] = []
            for _ in range(steps):
                if not (entry := store.to_undo() if way == "undo" else store.to_redo()):
                    raise InputError(
                        f"There {'is nothing' if not taken else 'are only ' + plural(len(taken), 'step')} to {way}."
                    )
                store.apply(entry.changes, backwards=way == "undo")
                store.mark(entry, "undone" if way == "undo" else "done")
                taken.append(
                    f"the correction that gave this: {entry.summary}" if entry.replaces else entry.summary
                )
            what = listing(taken) if steps == 1 else f"{steps:,} steps, to: {taken[-1]}"
            mark = Entry(
                action=way,
                summary=f"{'Undid' if way == 'undo' else 'Redid'}: {what}",
                status="mark",
                token=guard.token,
            )
            finished(mark, Play(Ledger(store), ActionTray(), {})).changes.clear()
            store.append(mark)
        return mark
