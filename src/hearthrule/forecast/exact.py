"""One against one has few enough states to be solved: each tap of the big button is a move in a graph."""

from fractions import Fraction
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from hearthrule.budget import Budget
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.solve.flow import Exits, Flow, StuckError
from hearthrule.engine.solve.graph import Growing
from hearthrule.engine.solve.walker import Walker
from hearthrule.fight.arena import Arena, Situation
from hearthrule.fight.events import IN_A_FIGHT
from hearthrule.fight.flight import flight_roll
from hearthrule.fight.harm import known_special
from hearthrule.fight.records import ROUNDS_IN, Condition
from hearthrule.fight.rounds import Step, next_step
from hearthrule.forecast.plans import RESULTS, Ending, Plan, ending, may_run, run, stalemate, take
from hearthrule.forecast.referees import Forking

_KEY = msgspec.msgpack.Encoder().encode


class Solved(NamedTuple):
    weights: dict[Ending, int]
    total: int
    rounds: Fraction


def is_one_against_one(situation: Situation) -> bool:
    """A rule of the group's own that sees the table could tell apart what the graph takes as one."""
    own = situation.house.own
    if any(event in own.events for event in IN_A_FIGHT) or own.instead_at_table:
        return False
    numbers = [number.lstrip("0") or "1" for number, _ in situation.kinds]
    standing = ["1" for foe in situation.foes if foe.is_standing]
    return len(situation.party) == 1 and numbers + standing == ["1"]


def solved(situation: Situation, budget: Budget) -> dict[Plan, Solved]:
    """When the one character has fallen it is too late to run, so two of the plans are just the fight."""
    graph = _Taps(situation, budget)
    sources = [graph.source(will_run) for will_run in (False, True)]
    while not graph.explore(10**6, 10**9):
        pass
    try:
        fight, run_now = map(graph.followed, sources)
    except StuckError:
        raise stalemate() from None
    return {"fight": fight, "run-now": run_now, "run-when-one-falls": fight, "run-at-half": fight}


class _Place(NamedTuple):
    rest: int
    """Stands for all of the arena but the two hit points."""
    ours: int | None
    theirs: int | None
    will_run: bool


class _Taps(Growing):
    """A place is an `Ending` or a `_Place`. A tap is played once for all the hit points that it does not touch."""

    def __init__(self, situation: Situation, budget: Budget) -> None:
        super().__init__(budget)
        self._situation = situation
        self._foe = next((at for at, foe in enumerate(situation.foes) if foe.is_standing), 0)
        self._walker = Walker(budget, Fraction(0))
        self._referee = Forking(situation.house, self._walker)
        self._numbers: dict[Any, int] = {}
        self._rests: dict[bytes, int] = {}
        self._arenas: list[tuple[Arena, Step, bool]] = []
        self._taps: dict[_Place, Branches] = {}
        self._rounds: dict[int, int] = {}

    def source(self, will_run: bool) -> Exits:
        def enter() -> int:
            return self._number(self._place(Arena.entered(self._situation, self._referee), will_run))

        return Exits(*self._walker.walk(enter))

    def followed(self, source: Exits) -> Solved:
        flow = Flow(self.rows, self.budget, [self._rounds]).run(source)
        weights = {self.places[number]: weight for number, weight in flow.mass.items()}
        return Solved(weights, flow.total, Fraction(sum(flow.moments[0].values()), flow.total))

    def _row(self, place: Any) -> Exits | None:
        if type(place) is Ending:
            return None
        rest, ours, theirs, will_run = place
        arena, step, can_run = self._arenas[rest]
        runs = will_run and can_run
        if step == "initiative" and not runs:
            self._rounds[len(self.rows)] = 1
        touches_ours = runs or step == "foes" or arena.party[0].burning
        touches_theirs = step == "party" or arena.foes[self._foe].burning
        seen = _Place(rest, ours if touches_ours else None, theirs if touches_theirs else None, will_run)
        if seen not in self._taps:
            self._taps[seen] = self._walker.walk(lambda: self._tap(seen, runs))
        onward, weights, total = self._taps[seen]
        targets = [
            self._number(
                one
                if type(one) is Ending
                else (
                    one.rest,
                    one.ours if touches_ours else ours,
                    one.theirs if touches_theirs else theirs,
                    one.will_run,
                )
            )
            for one in onward
        ]
        return Exits(targets, weights, total)

    def _tap(self, place: _Place, runs: bool) -> Ending | _Place:
        before, step, _ = self._arenas[place.rest]
        arena = Arena(before, self._referee)
        for one, hp in (arena.party[0], place.ours), (arena.foes[self._foe], place.theirs):
            one.hp = one.hp if hp is None else hp
        if runs:
            run(arena, flight_roll(arena))
        else:
            take(arena, step)
        return self._place(arena, place.will_run and not runs)

    def _place(self, arena: Arena, will_run: bool) -> Ending | _Place:
        step, ours, theirs = next_step(arena), arena.party[0], arena.foes[self._foe]
        if step in RESULTS:
            return ending(arena, RESULTS[step])
        hit_points = ours.hp, theirs.hp
        ours.hp, theirs.hp = min(1, ours.hp), min(1, theirs.hp)
        _forget_what_cannot_matter(arena, will_run)
        rest = self._rests.setdefault(_KEY((arena.party, arena.foes, arena.encounter)), len(self._rests))
        if rest == len(self._arenas):
            self._arenas.append((arena, step, may_run(arena, step, at_once=True)))
            self.budget.held += 1_500
        return _Place(rest, *hit_points, will_run)

    def _number(self, place: Any) -> int:
        if place not in self._numbers:
            self._numbers[place] = len(self.places)
            self.places.append(place)
        return self._numbers[place]


def _forget_what_cannot_matter(arena: Arena, will_run: bool) -> None:
    """What lasts a turn or more is taken to outlast the fight."""
    encounter, clock = arena.encounter, arena.world.clock
    encounter.round, encounter.distance, arena.world.clock = min(1, encounter.round), None, 0
    if not encounter.to_act:
        encounter.acted, encounter.owed = [], []
    for foe in arena.foes:
        foe.xp, foe.max_hp = 0, 0 if foe.hit_dice else foe.max_hp
    for one in (*arena.party, *arena.foes):
        if not one.conditions:
            continue
        timed = [replace(each, until=_left(each, clock)) for each in one.conditions]
        one.conditions = [each for each in timed if each.kind != "injury" or each.until is not None]
        if len(one.conditions) < len(timed):
            lasting = [each for each in timed if each not in one.conditions]
            one.conditions.insert(0, _as_one(lasting, will_run, _has_poison(arena)))


def _left(condition: Condition, clock: int) -> int | None:
    return (
        None
        if condition.until is None or condition.until - clock >= ROUNDS_IN["turn"]
        else condition.until - clock
    )


def _has_poison(arena: Arena) -> bool:
    return any(
        type(known_special(arena.house, one.special)) is str for foe in arena.foes for one in foe.attacks
    )


def _as_one(injuries: list[Condition], will_run: bool, will_save: bool) -> Condition:
    return Condition(
        name="",
        kind="injury",
        attack=sum(one.attack for one in injuries),
        saves=sum(one.saves for one in injuries) * will_save,
        speed=min(one.speed for one in injuries) if will_run else 100,
        helpless=any(one.helpless for one in injuries),
    )
