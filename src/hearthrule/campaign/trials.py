"""A rule that changes things, tried on copies of the table for the odds that a game master wants beforehand."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, partialmethod
from typing import Any, NamedTuple

from hearthrule.budget import OverBudget
from hearthrule.campaign.roll_odds import RollOdds
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, LineError
from hearthrule.fight.arena import Arena, Situation
from hearthrule.fight.field import Saved
from hearthrule.fight.records import Creature, Encounter, Kinds, time_left
from hearthrule.words.rules import WordRule
from hearthrule.words.stage import Stage

_MOST_WAYS = 6
"""Of more than this, the rarer are told as one. If none stands out, all are."""
_DEEDS = frozenset(("hurt", "heal", "kill", "give", "cure", "wait", "meet"))
_BLIND = frozenset(("spend", "calls", "say", "turn_of", "modifier"))
"""What a rule may ask of the stage without seeing what a deed has done."""


class Topic(NamedTuple):
    """Something that goes just one way in each run."""

    whole: str
    other: str


class Fact(NamedTuple):
    words: str
    topic: Topic | None = None


_TIME = Topic("Time passes", "Any other time passes")
_SAID = Topic("It has something to say", "It says something else")


class Trial(Rule):
    """Its outcome is the rule's result, or if it gives none, the facts of what it did."""

    must_be_walked = may_run_on = is_vetted = True
    is_shipped = False

    def __init__(self, rule: WordRule, values: tuple[Any, ...], situation: Situation) -> None:
        self.name, self.about, self.section, self.aim, self.parameters = rule.name, rule.about, "", None, ()
        self._rule, self._values, self._situation = rule, values, situation
        self._keyword_only = []
        self.function = lambda dice: self._result(dice) if rule.gives_result else self._facts(dice)
        own = situation.house.own
        others = [one.rule for waiting in own.events.values() for one in waiting]  # type: ignore[attr-defined]
        self._needs_foes = "surprise" in own.instead_at_table or any(
            one.settled.use.sees_foes for one in (rule, *others)
        )

    def placed(self, error: BaseException) -> InputError | None:
        return self._rule.placed(error)

    def _stage(self, dice: Dice) -> "_Watched":
        arena = Arena(self._situation, dice)
        stage = arena.stage = _Watched(arena, self._rule)
        arena.saved = _Meetings(arena, stage, self._needs_foes)
        stage.dice = dice
        return stage

    def _result(self, dice: Dice) -> Any:
        if isinstance(dice, Roller):
            return self._stage(dice).run(self._rule, self._values)
        return self._rule.function(dice, *self._values, _Idle(self._stage(dice)))

    def _facts(self, dice: Dice) -> tuple[Fact, ...]:
        stage, before = self._stage(dice), self._situation
        present = [*stage.field.party, *stage.field.foes]
        try:
            stage.run(self._rule, self._values) if self._rule.is_at_table else self._hear(dice, stage)
        except LineError:
            return (Fact("A rule fails, so nothing is done"),)
        facts = [*stage.facts.values()]
        if stage.said:
            facts.append(Fact(" ".join(dict.fromkeys(stage.said)).rstrip("."), _SAID))
        if rounds := stage.field.world.clock - before.world.clock:
            facts.append(Fact(f"Time passes: {time_left(rounds)} in all", _TIME))
        for was, now in zip((*before.party, *before.foes), present, strict=True):
            facts += map(Fact, _befallen(was, now))
        return tuple(dict.fromkeys(facts)) or (Fact("Nothing happens"),)

    def _hear(self, dice: Dice, stage: "_Watched") -> None:
        """A rule that needs no table speaks only in an account, which takes real rolls."""
        if not isinstance(dice, Roller):
            raise OverBudget
        self._rule.perform(roller := Roller(dice.tray, dice.house), stage, self._values)
        stage.said += [step.verdict for step in roller.steps if step.kind == "say"]


def happenings(odds: Odds) -> list[RollOdds]:
    """The chance of each fact by itself. The ways that one thing can go stand together, and add up to its chance."""
    topics: dict[Topic | str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for facts, chance in odds.items():
        for words, topic in facts:
            topics[topic or words][words] += chance
    found: list[tuple[str, Fraction]] = []
    for key, ways in sorted(topics.items(), key=lambda pair: -sum(pair[1].values())):
        told, whole = sorted(ways.items(), key=lambda pair: -pair[1]), sum(ways.values(), Fraction())
        if isinstance(key, Topic) and len(told) > _MOST_WAYS:
            rest = sum((chance for _, chance in told[_MOST_WAYS - 1 :]), Fraction())
            told = [*told[: _MOST_WAYS - 1], (key.other, rest)] if 3 * rest < whole else [(key.whole, whole)]
        found += told
    return [RollOdds("", words, chance, is_estimate=bool(odds.trials)) for words, chance in found]


def _befallen(was: Creature, now: Creature) -> Iterator[str]:
    if now.dead:
        if not was.dead:
            yield (f"{now.name} dies")
        return
    if now.hp != was.hp:
        yield f"{now.name} is {'healed' if now.hp > was.hp else 'hurt' if now.hp else 'down'}"
    old, new = ([each.name for each in one.conditions] for one in (was, now))
    yield from (f"{now.name} is {name}" for name in new if name not in old)
    yield from (f"Over for {now.name}: {name}" for name in old if name not in new)


class _Watched(Stage):
    """Notes the figures that the action itself sets, and what it says. Other rules' bookkeeping is left out."""

    def __init__(self, arena: Arena, action: WordRule) -> None:
        super().__init__(arena)
        self.facts: dict[object, Fact] = {}
        self.said: list[str] = []
        self._action = action
        self._deeds = 0

    def say(self, text: str) -> None:
        if self._running == [self._action] and not self._deeds:
            self.said.append(text)

    def _quietly(self, deed: Callable[..., None], *arguments: Any) -> None:
        """What a deed did is read from the table afterwards, so its own words are not wanted."""
        self._deeds += 1
        deed(self, *arguments)
        self._deeds -= 1

    def _tell_change(self, name: str, figure: str, value: Any) -> None:
        if self._running == [self._action] or (name, figure) in self.facts:
            subject = f"{name or 'The party'}: {figure.replace('_', ' ')}"
            topic = Topic(f"{subject} changes", f"{subject} is now something else")
            self.facts[name, figure] = Fact(f"{subject} is now {spoken(value)}", topic)


for _deed in _DEEDS:
    setattr(_Watched, _deed, partialmethod(_Watched._quietly, getattr(Stage, _deed)))


class _Meetings(Saved):
    """Notes who is met. Their numbers and hit points are rolled only if a rule could look at them."""

    def __init__(self, arena: Arena, stage: _Watched, are_mustered: bool) -> None:
        self._saved, self._arena, self._stage, self._are_mustered = arena.saved, arena, stage, are_mustered

    def row(self, table: str, dice: Dice) -> str:
        return self._saved.row(table, dice)

    def foes_in(self, text: str) -> str:
        return self._saved.foes_in(text)

    def kinds(self, text: str) -> Kinds:
        kinds = self._saved.kinds(text)
        self._stage.facts["met"] = Fact("Foes are met")
        if not self._are_mustered and (not (now := self._arena.world.encounter) or now.has_ended):
            self._arena.begin(Encounter(distance=None))
        return kinds if self._are_mustered else []


class _Idle:
    """A stage that puts off each deed until something is looked at. One that cannot bear on the result is never done."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._due: list[Callable[[], None]] = []

    def __getattr__(self, name: str) -> Any:
        if name in _DEEDS:
            return lambda *arguments: self._due.append(partial(getattr(self._stage, name), *arguments))
        while self._due and name not in _BLIND:
            self._due.pop(0)()
        return getattr(self._stage, name)
