"""What a rule in words can see and do at the table. To a rule, a creature is its name."""

from collections.abc import Callable
from typing import Any, Protocol

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.guard import Fault
from hearthrule.engine.rule.kinds import Kind, Whole
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.verbs import MAX_DRAWS, Dice, T
from hearthrule.errors import InputError, quote
from hearthrule.fight import harm, meeting
from hearthrule.fight.combat_stats import modifier
from hearthrule.fight.ending import close_encounter
from hearthrule.fight.events import pass_turns
from hearthrule.fight.field import Field
from hearthrule.fight.records import (
    ROUNDS_IN,
    UNKNOWN_NUMBER,
    Character,
    Condition,
    Creature,
    key_of,
    time_left,
)
from hearthrule.fight.sheet import set_figure
from hearthrule.readers.character_sheet import FIELDS
from hearthrule.words.figures import COUNTER, FIGURES, HINDRANCES, SCENE
from hearthrule.words.running import endless

MAX_SET_OFF = 20
"""How many rules may be under way at once, each set off by the one before."""
MAX_ROUNDS = 366 * ROUNDS_IN["day"]

_STEPS_AN_EFFECT = 10


class Performer(Protocol):
    """A rule, as the stage runs it."""

    name: str

    def perform(self, dice: Dice, stage: "Stage", values: tuple[Any, ...]) -> Any: ...

    def placed(self, error: BaseException) -> InputError | None: ...


def stage_of(field: Field) -> "Stage":
    if field.stage is None:
        field.stage = Stage(field)
    stage: Stage = field.stage
    return stage


class Stage:
    __slots__ = ("_known", "_rows", "_running", "_steps", "amount", "calls", "dice", "field")

    dice: Dice

    def __init__(self, field: Field) -> None:
        self.field = field
        self._known: dict[str, Any] = {}
        self._rows: set[str] = set()
        self._running: list[Performer] = []
        self._steps = self.calls = self.amount = 0
        self.dice = None  # type: ignore[assignment]  # until a rule runs

    def run(self, rule: Performer, values: tuple[Any, ...], who: str = "", role: str = "") -> Any:
        """`values` are its settings, and then what it is handed."""
        running, field, outer = self._running, self.field, self.dice
        if not running:
            self._steps = 0
        elif len(running) >= MAX_SET_OFF:
            circle = (
                " sets off ".join(one.name for one in [*running[-running[::-1].index(rule) - 1 :], rule])
                if rule in running
                else rule.name
            )
            raise InputError(f"This does not end: {circle}, again and again. Nothing was changed.")
        dice = self.dice = field.dice_for(rule.name, who, role)
        running.append(rule)
        try:
            outcome = rule.perform(dice, self, values)
        except (Exception, Fault) as error:
            cause = error.error if isinstance(error, Fault) else error
            raise rule.placed(cause) or cause from None
        finally:
            running.pop()
            self.dice = outer
        field.keep_up(dice)
        return outcome

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_DRAWS:
            endless()

    def call(self, rule: Any, arguments: tuple[Any, ...], settings: dict[str, Any]) -> Any:
        if not getattr(rule, "is_at_table", False):
            return self.dice.call(rule, arguments, settings)
        return rule.perform(self.dice, self, rule.handed(settings, self.field.house))

    def landing(self, outcome: Any, damage: int) -> Any:
        self.amount = max(0, damage)
        return outcome

    def creature(self, name: str) -> Any:
        if name not in self._known:
            self._known = {one.name: one for one in (*self.field.party, *self.field.foes)}
            if name not in self._known:
                raise InputError(f"Nobody here is called {quote(name)}.")
        return self._known[name]

    def party(self) -> tuple[str, ...]:
        return tuple([one.name for one in self.field.party if not one.dead])

    def foes(self) -> tuple[str, ...]:
        return tuple([one.name for one in self.field.foes if not (one.dead or one.fled)])

    def turn_of(self, name: str) -> None:
        """The dice that follow are this creature's."""
        self.field.keep_up(self.dice, name)

    def read(self, name: str, figure: str) -> Any:
        one = self._known.get(name) or self.creature(name)
        try:
            return FIGURES[type(one)][figure].read(self.field.house, one)
        except KeyError:
            raise _lacks(one, figure) from None

    def scene(self, figure: str) -> Any:
        return SCENE[figure].read(self.field.house, self.field.world)

    def count(self, name: str, counter: str, start: int) -> int:
        """With no name, the party's."""
        found: int = self._holder(name, counter).counters.get(counter, start)
        return found

    def modifier(self, score: int) -> int:
        return modifier(self.field.house, score)

    def has(self, name: str, condition: str) -> bool:
        conditions = self.creature(name).conditions
        return bool(conditions) and key_of(condition) in [key_of(one.name) for one in conditions]

    def set(self, name: str, figure: str, value: Any) -> None:
        one: Any = self.creature(name) if name else self.field.world
        known = FIGURES[type(one)].get(figure) if name else SCENE[figure]
        if not (known and known.kind):
            raise _lacks(one, figure)
        value = _read(known.kind, name, figure, value)
        if type(one) is Character and figure in FIELDS:
            set_figure(self.field.house, one, figure, value)
        else:
            setattr(one, figure, value)
            if figure == "max_hp":
                one.hp = min(one.hp, value)
        self._tell_change(name, figure, value)

    def set_count(self, name: str, counter: str, value: int) -> None:
        holder = self._holder(name, counter)
        # A copy of the holder may share the old counters.
        holder.counters = holder.counters | {counter: _read(COUNTER, name, counter, value)}
        self._tell_change(name, counter, value)

    def say(self, text: str) -> None:
        self.field.keep_up(self.dice)
        self.field.report(text)

    def hurt(self, name: str, amount: int) -> None:
        if not (one := self.creature(name)).dead:
            self.say(self._aside(harm.hurt, one, max(0, amount)))

    def heal(self, name: str, amount: int) -> None:
        if not (one := self.creature(name)).dead:
            self.say(harm.heal(one, max(0, amount)))

    def kill(self, name: str) -> None:
        if not (one := self.creature(name)).dead:
            self.say(harm.slay(one, "dies"))

    def give(self, name: str, condition: str, rounds: int | None, effects: dict[str, Any]) -> None:
        one, clock = self.creature(name), self.field.world.clock
        condition = harm.condition_name(condition)
        if rounds is not None and _rounds(rounds) == 0:
            return
        read: dict[str, Any] = {
            key: bool(value) if key == "helpless" else _read(HINDRANCES[key], "", key, value)
            for key, value in effects.items()
        }
        until = harm.impose(one, Condition(name=condition, until=rounds and clock + rounds, **read))
        self.say(f"{name} is {condition}{f' for {time_left(until - clock)}' if until else ''}.")

    def cure(self, name: str, condition: str) -> None:
        if self.has(name, condition):
            one = self.creature(name)
            one.conditions = [each for each in one.conditions if key_of(each.name) != key_of(condition)]
            self.say(f"Over for {name}: {condition}.")

    def wait(self, rounds: int) -> None:
        def spend(step: int) -> None:
            for news in self._aside(harm.pass_time, step):
                self.say(news)

        start = self.field.world.clock
        self._aside(pass_turns, _rounds(rounds), spend)
        if passed := self.field.world.clock - start:
            self.say(f"Time passes: {time_left(passed)}.")

    def meet(self, monsters: str) -> None:
        """They join a fight that is on. A table's result is told whole, and need not name any."""
        field = self.field
        if monsters in self._rows:
            self.say(monsters if monsters.endswith((".", "!", "?")) else f"{monsters}.")
            monsters = field.saved.foes_in(monsters)
            if UNKNOWN_NUMBER in monsters:
                field.world.sighted = field.world.clock, monsters
            if not monsters or UNKNOWN_NUMBER in monsters:
                return
        if not (kinds := field.saved.kinds(monsters)):
            return
        if (encounter := field.world.encounter) and not encounter.has_ended:
            self.say(self._aside(meeting.join, kinds))
            return
        news = close_encounter(field)
        met = self._aside(meeting.meet, kinds)
        self._known = {}
        self.say(" ".join([*news, f"{meeting.headcount(field.foes)}.", str(met)]))

    def table(self, name: str) -> str:
        self.spend(_STEPS_AN_EFFECT)
        self._rows.add(row := self.field.saved.row(name, self.dice))
        return row

    def _aside(self, work: Callable[..., T], *arguments: Any) -> T:
        """Something that rolls and tells for itself, in the middle of a rule."""
        self.spend(_STEPS_AN_EFFECT)
        self.field.keep_up(self.dice)
        done = work(self.field, *arguments)
        self.field.keep_up(self.dice)
        return done

    def _holder(self, name: str, counter: str) -> Any:
        holder: Any = self.creature(name) if name else self.field.world
        if name and type(holder) is not Character:
            raise _lacks(holder, counter)
        return holder

    def _tell_change(self, name: str, figure: str, value: Any) -> None:
        if not self.field.is_heard:
            return
        self.field.keep_up(self.dice)
        self.field.report_change(f"{name or 'The party'}: {figure.replace('_', ' ')} is now {spoken(value)}.")


def _lacks(one: Creature, figure: str) -> InputError:
    side = "a character" if type(one) is Character else "a foe"
    return InputError(f"{one.name} is {side}, and has no {figure} to use here. Test is_foe first.")


def _read(kind: Kind, name: str, figure: str, value: Any) -> Any:
    if type(value) is int and type(kind) is Whole and kind.low <= value <= kind.high:
        return value
    return Parameter(f"{name}'s {figure}" if name else figure, kind).read(value)


def _rounds(rounds: int) -> int:
    if rounds > MAX_ROUNDS:
        raise InputError("That is past the limit of a year.")
    return max(0, rounds)
