"""Cuts statements into steps: at the places where paths can merge, and around what can be solved once."""

import ast
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from hearthrule.engine.program.emitting import Emitter
from hearthrule.engine.program.hoisting import Hoister
from hearthrule.engine.program.nodes import Nodes
from hearthrule.engine.program.outline import Outline
from hearthrule.engine.program.steps import (
    JOINED,
    RESULT,
    Exit,
    Phase,
    Plan,
    Program,
    ProgramStep,
    Unmergeable,
)
from hearthrule.engine.program.usage import LOOPS, Jump, Usages, is_endless

Targets = Mapping[Jump, ProgramStep]

_MADE = (ast.List, ast.ListComp, ast.Dict, ast.DictComp, ast.Set)
_LAST = (ast.Return, ast.Break, ast.Continue, ast.Raise)


class Lowering:
    """Works from the last statement to the first, so that each step knows where it leads and what is alive."""

    def __init__(
        self,
        outline: Outline,
        usages: Usages,
        emitter: Emitter,
        variables: set[str],
        plan: Plan,
        fixed: set[str],
    ) -> None:
        """No step need hand on the variables that are `fixed`."""
        self._fixed = fixed - plan.joined
        self._outline = outline
        self._usages = usages
        self._emitter = emitter
        self._variables = variables
        self._plan = plan
        self._hoister = Hoister(outline, usages, variables)
        self._numbers = count()
        self._phases: list[Phase] = []
        self._endings: dict[ProgramStep, int] = {}
        self._changing: set[str] = set()
        """What differs from turn to turn of the loops around."""
        self._items_seen: set[str] = set()
        """The items of `for` loops that look at them. Little is saved by solving once for several of those."""
        self._lists = {
            name
            for name, stores in outline.stores.items()
            if any(type(getattr(outline.parents[store], "value", None)) in _MADE for store in stores)
        }
        """Variables that are likely to be changed in place."""
        self._loops = self._branches = 0
        self.walked: Unmergeable | None = None

    def function(self, body: list[ast.stmt]) -> Program:
        ending = ProgramStep(frozenset(), (RESULT,))
        self._phases, self._endings = [Phase()], {ending: 0}
        targets: dict[Jump, ProgramStep] = {"return": ending, "next": ending}
        for far in list(self._usages.far):
            assert isinstance(far, ast.Return)
            assert far.value
            targets[far] = self._flat([Nodes(far).give(far.value)], targets)
        return Program(self._block(body, targets), self._phases[::-1], self._endings, self.walked)

    def _block(self, block: Sequence[Any], targets: Targets) -> ProgramStep:
        block = [part for statement in block for part in self._parts(statement)]
        last = next((place for place, one in enumerate(block) if isinstance(one, _LAST)), len(block))
        block, step = block[: last + 1], targets["next"]
        if not self._loops:
            return self._flat(block, targets)
        for stage in reversed(self._stages(block, targets)):
            step = self._stage(stage, {**targets, "next": step})
        return step

    def _parts(self, statement: ast.stmt) -> list[ast.stmt]:
        """A call's result is kept whole before it is unpacked, so that the call is a step of its own."""
        match statement:
            case ast.Pass():
                return []
            case ast.Assign(
                [ast.Tuple() as names], ast.Call(ast.Attribute(ast.Name(".run"), "call")) as call
            ):
                make, name = Nodes(statement), f".got{statement.lineno}.{statement.col_offset}"
                self._variables.add(name)
                return [make.assign(name, call), make.assign(names, make.name(name))]
        return [statement]

    def _stages(self, block: Sequence[Any], targets: Targets) -> list[list[Any]]:
        """Runs of statements, each as long as the values that it makes for its own use."""
        beyond = _alive(targets)
        alive = [beyond["next"]]
        for statement in reversed(block):
            alive.insert(0, self._usages.alive([statement], {**beyond, "next": alive[0]}))
        lasting = alive[0] | alive[-1]
        stages: list[list[Any]] = []
        for statement, before in zip(block, alive, strict=False):
            is_quiet = stages and not self._usages.of_all([*stages[-1], statement]).draws
            if not stages or (before <= lasting and not is_quiet):
                stages.append([])
            stages[-1].append(statement)
        return stages

    def _stage(self, stage: list[Any], targets: Targets) -> ProgramStep:
        """If a stage does not read all that changes, it is solved apart, once for each value that it does read."""
        if self._is_one_step(stage) or self._plan.deciding:
            return self._flat(stage, targets)
        alive = self._usages.alive(stage, _alive(targets))
        lasting = self._changing - self._items_seen
        before = [] if self._plan.cautious else self._hoister.hoist(stage, lasting, alive)
        reads = self._usages.of_all(stage).reads
        # Solved apart, each value that is read leads to every result, with no merging on the way.
        if any(
            not (name.startswith(".rest") and lasting & alive & reads) for name in lasting & alive - reads
        ):
            step = self._region(stage, targets)
        else:
            step = self._flat(stage, targets)
        return self._native(before, {**targets, "next": step}) if before else step

    def _flat(self, block: Sequence[Any], targets: Targets) -> ProgramStep:
        step = targets["next"]
        for group in reversed(self._groups(block)):
            onward, first = {**targets, "next": step}, group[0]
            if name := self._only_returns(first):
                step = ProgramStep(frozenset([name]), (name,), first.lineno)
                self._endings[step] = self._endings[targets["return"]]
            elif self._is_whole(group):
                step = self._native(group, onward)
            elif type(first) is ast.If:
                step = self._branch(first, onward)
            else:
                step = self._loop(first, onward)
        return step

    def _only_returns(self, statement: Any) -> str:
        """The variable of `return name`, which needs no step."""
        if type(statement) is not ast.Return or type(statement.value) is not ast.Name:
            return ""
        name = statement.value.id
        is_plain = name in self._variables - self._emitter.unsure - self._plan.joined
        return name if is_plain and statement not in self._usages.far else ""

    def _groups(self, block: Sequence[Any]) -> list[list[Any]]:
        """A statement stays with the one before if it reads a roll that was just made, or neither draws."""
        groups: list[list[Any]] = []
        for statement in block:
            usage = self._usages.of(statement)
            if groups and self._is_whole(groups[-1]):
                so_far, first = self._usages.of_all(groups[-1]), groups[-1][0]
                is_bare = type(first) is ast.Assign and self._outline.verb(first.value)
                most = 2 if is_bare and not self._plan.deciding else 1
                reads_it = usage.reads & so_far.sets and so_far.draws and so_far.draws + usage.draws <= most
                if (reads_it and not _only_calls(groups[-1])) or not (so_far.draws or usage.draws):
                    groups[-1].append(statement)
                    continue
            groups.append([statement])
        return groups

    def _is_one_step(self, block: Sequence[Any]) -> bool:
        groups = self._groups(block)
        return len(groups) == 1 and self._is_whole(groups[0])

    def _is_whole(self, group: Sequence[Any]) -> bool:
        """Whether the group is one step. A step's paths do not merge, so it must have few."""
        first = group[0]
        if len(group) > 1 or not isinstance(first, ast.If | ast.For | ast.While):
            return True
        usage = self._usages.of(first)
        if type(first) is not ast.If:
            return not self._usages.of_all(
                [getattr(first, "test", first.body[0]), *first.body, *first.orelse]
            ).draws
        if self._plan.deciding or first in self._outline.dealing:
            return not usage.draws
        inside = self._usages.of_all([*first.body, *first.orelse])
        return not usage.draws or (usage.draws <= 2 and not inside.reads & (self._changing | self._lists))

    def _branch(self, statement: ast.If, targets: Targets) -> ProgramStep:
        self._branches += 1
        yes, no = self._block(statement.body, targets), self._block(statement.orelse, targets)
        self._branches -= 1
        make = Nodes(statement)
        jump = self._jump(make)
        return self._native([make.when(statement.test, jump)], {jump: yes, "next": no})

    def _loop(self, loop: Any, targets: Targets) -> ProgramStep:
        usages, make, is_for = self._usages, Nodes(loop), type(loop) is ast.For
        turn = usages.of_all([loop.target if is_for else loop.test, *loop.body])
        alive = usages.at_head(loop, _alive(targets))
        sums = () if self._plan.deciding else tuple(sorted(turn.only_adds & alive - self._plan.joined))
        if sums and (self._loops or self._branches):
            return self._region([loop], targets)
        after = self._block(loop.orelse, targets)
        rest = f".rest{next(self._numbers)}"
        self._variables.update((rest, ".turn"))
        head = self._step(alive | {rest} if is_for else alive, loop.lineno)
        if not self._loops:
            self._phases.append(Phase(sums))
        self._phases[-1].may_not_end |= not is_for or "count" in ast.dump(loop.iter)
        self._phases[-1].loops += 1
        outer = self._changing
        self._changing = outer | turn.sets | turn.adds | {rest}
        if is_for and (item := usages.of(loop.target).sets) & usages.of_all(loop.body).reads:
            self._items_seen |= item | {rest}
        self._loops += 1
        inside = {**targets, "next": head, "continue": head, "break": targets["next"]}
        is_steady = not (turn.sets | turn.adds) & (alive - set(sums)) and turn.jumps <= {"continue"}
        is_steady = is_steady and rest not in self._plan.joined
        if is_for and sums and is_steady and usages.alive(loop.body, _alive(inside)) <= head.names:
            self._phases[-1].head = head
            body = (self._flat if self._is_one_step(loop.body) else self._region)(loop.body, inside)
        else:
            body = self._block(loop.body, inside)
        self._loops -= 1
        self._changing = outer
        leave = self._jump(make)
        guard: list[ast.stmt]
        if is_for:
            head.counts = rest
            guard = [
                make.assign(".turn", make.support("advance", make.name(rest))),
                make.when(make.negation(make.name(".turn")), leave),
                make.assign(make.unpacked([loop.target, make.stored(rest)]), make.name(".turn")),
            ]
        else:
            guard = [ast.Pass(**make.at) if is_endless(loop) else make.when(make.negation(loop.test), leave)]
        self._native(guard, {leave: after, "next": body}, head)
        if not self._loops:
            self._phases.append(Phase())
        if not is_for:
            return head
        items = self._items(loop.iter, turn.touches)
        if type(loop.target) is ast.Name and loop.target.id not in body.names:
            items = make.support("uncounted", items)
        return self._native([make.assign(rest, items)], {"next": head})

    def _items(self, items: ast.expr, touched: set[str]) -> ast.expr:
        """What a loop runs over can be listed at once, unless a turn might change it."""
        make, usage = Nodes(items), self._usages.of(items)
        named = [name for name in sorted(usage.reads) if name not in self._emitter.unsure]
        exposed = make.tuple(make.name(name) for name in named if name in touched | self._plan.joined)
        if usage.helpers or len(named) < len(usage.reads) or self._plan.cautious:
            exposed = make.tuple([make.listed()])
        view = make.constant("")
        match items:
            case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as method), [], []):
                items, view = owner, make.constant(method)
        return make.support("begin", items, view, exposed, make.tuple(map(make.name, named)))

    def _jump(self, make: Nodes) -> ast.Break:
        jump = ast.Break(**make.at)
        self._usages.far.add(jump)
        return jump

    def _native(
        self, statements: Sequence[Any], targets: Targets, step: ProgramStep | None = None
    ) -> ProgramStep:
        step, jumps = self._described(statements, targets, step)
        if self._usages.of_all(statements).draws >= LOOPS and not self.walked:
            inside = "try" if type(statements[0]) is ast.Try else "one statement"
            self.walked = Unmergeable(f"a loop that rolls dice is inside {inside}", step.line)
        step.only_calls = _only_calls(statements) and self._usages.of_all(statements).draws == 1
        self._emitter.add(step, statements, jumps)
        return step

    def _region(self, statements: Sequence[Any], targets: Targets) -> ProgramStep:
        """A step whose action is a program of its own."""
        step, jumps = self._described(statements, targets, None)
        endings = [
            ProgramStep(target.names & self._names_in(gives), gives, target.line)
            for target, gives in step.exits
        ]
        outer = self._phases, self._endings, self._loops, self._branches
        self._phases, self._loops, self._branches = [Phase()], 0, 0
        self._endings = {ending: place for place, ending in enumerate(endings)}
        inner = {"next": ProgramStep(frozenset(), ()), **dict(zip(jumps, endings, strict=True))}
        step.action = Program(self._block(statements, inner), self._phases[::-1], self._endings)
        step.reads = step.action.entry.slots
        self._phases, self._endings, self._loops, self._branches = outer
        return step

    def _described(
        self, statements: Sequence[Any], targets: Targets, step: ProgramStep | None
    ) -> tuple[ProgramStep, list[Jump]]:
        usage, joined = self._usages.of_all(statements), self._plan.joined
        jumps = [jump for jump in targets if jump in usage.jumps]
        if not isinstance(statements[-1], _LAST):
            jumps.append("next")
        beyond = {"next": frozenset[str](), **_alive(targets)}
        step = step or self._step(self._usages.alive(statements, beyond), statements[0].lineno)
        touched = usage.touches
        if touched & joined or any(targets[jump].names & joined != step.names & joined for jump in jumps):
            touched = touched | joined
        step.reads = self._slots(step.names & touched)
        for jump in jumps:
            target = targets[jump]
            gives = (RESULT,) if RESULT in target.slots else self._slots(target.names & touched - self._fixed)
            step.exits.append(Exit(target, gives))
        step.adds = tuple(sorted(usage.only_adds & step.names - joined))
        step.draws, step.phase = bool(usage.draws), self._phases[-1]
        self._phases[-1].steps.append(step)
        return step, jumps

    def _step(self, names: frozenset[str], line: int) -> ProgramStep:
        return ProgramStep(names, self._slots(names), line)

    def _slots(self, names: frozenset[str]) -> tuple[str, ...]:
        apart = sorted(names - self._plan.joined)
        return (*apart, JOINED) if len(apart) < len(names) else tuple(apart)

    def _names_in(self, slots: tuple[str, ...]) -> frozenset[str]:
        return frozenset(slots) | self._plan.joined if JOINED in slots else frozenset(slots)


def _only_calls(statements: Sequence[ast.stmt]) -> bool:
    match statements:
        case [
            ast.Assign([ast.Name()], ast.Call(ast.Attribute(ast.Name(".run"), "call" | "total" | "in_blows")))
        ]:
            return True
    return False


def _alive(targets: Targets) -> dict[Jump, frozenset[str]]:
    return {jump: step.names for jump, step in targets.items()}
