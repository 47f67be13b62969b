"""Compiles a tree into a function that rolls it on a tray."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from hearthrule.dice.arithmetic import OPERATORS, UNARY
from hearthrule.dice.die import Die, Handful, Keep, check_size, kept_window, meets, resolve, resolve_keep
from hearthrule.dice.syntax import (
    Call,
    Chain,
    Constant,
    Count,
    Group,
    Labelled,
    Name,
    Node,
    Number,
    Pool,
    Same,
    Sharing,
    arguments_of,
)
from hearthrule.dice.terms import literal_numbers
from hearthrule.dice.tray import Term, Thrown, Tray
from hearthrule.errors import NotationError

Rolls: TypeAlias = Callable[[Tray], Number]
RollsValues: TypeAlias = Callable[[Tray], Sequence[Number]]


class Compiler:
    def __init__(self, text: str, values: Mapping[str, Number]) -> None:
        self._text = text
        self._values = values

    def total(self, node: Node, label: str = "") -> Rolls:
        match node:
            case Constant(value):
                return lambda tray: value
            case Name(key):
                return self.total(Constant(self._values[key]))
            case Labelled(inner, label):
                return self.total(inner, label)
            case Same(number):
                return lambda tray: tray.shared[number]
            case Sharing():
                return self._sharing(node)
            case Chain():
                return self._chain(node, label)
            case Call():
                return self._call(node, label)
            case Count(dice, comparison, threshold):
                values, bar, passes = self.values(dice, label), self.total(threshold), OPERATORS[comparison]

                def count(tray: Tray) -> int:
                    rolled, needed = values(tray), bar(tray)
                    return len([value for value in rolled if passes(value, needed)])

                return count
            case Pool(modifiers=()):
                faces = self._pool(node, label, is_summed=True)
                return lambda tray: sum(faces(tray))
            case _:
                kept = self.values(node, label)
                return lambda tray: sum(kept(tray))

    def values(self, node: Node, label: str = "") -> RollsValues:
        """Roll a pool or a group for the values that it keeps."""
        if isinstance(node, Labelled):
            return self.values(node.inner, node.label)
        if isinstance(node, Pool):
            return self._pool(node, label)
        assert isinstance(node, Group)
        return self._mixed(node, label) if node.mixed else self._group(node, label)

    def _sharing(self, node: Sharing) -> Rolls:
        rolls, body = [(same.number, self.total(same.inner)) for same in node.rolls], self.total(node.body)

        def sharing(tray: Tray) -> Number:
            for number, roll in rolls:
                tray.shared[number] = roll(tray)
            return body(tray)

        return sharing

    def _chain(self, node: Chain, label: str) -> Rolls:
        text, first = self._text, self.total(node.first, label)
        rest = [(OPERATORS[mark], self.total(operand, label), at) for mark, operand, at in node.rest]

        def chain(tray: Tray) -> Number:
            value = first(tray)
            for apply, operand, at in rest:
                try:
                    value = apply(value, operand(tray))
                except ZeroDivisionError:
                    raise NotationError(text, at, "This is a division by zero.") from None
            return value

        return chain

    def _call(self, node: Call, label: str) -> Rolls:
        parts = [self.total(argument, label) for argument in node.arguments]
        if node.function == "if":
            test, then, otherwise = parts
            return lambda tray: then(tray) if test(tray) else otherwise(tray)
        if node.function in UNARY:
            apply, only = UNARY[node.function], parts[0]
            return lambda tray: apply(only(tray))
        gather: Callable[..., Number] = _GATHERERS[node.function]
        return lambda tray: gather(part(tray) for part in parts)

    def _handful(self, pool: Pool, is_summed: bool = False) -> Callable[[Tray], Handful]:
        def resolved(numbers: Sequence[Number]) -> Handful:
            size, die, keep = resolve(self._text, pool, numbers)
            return Handful(size, die._replace(is_summed=True) if is_summed else die, keep)

        if numbers := literal_numbers(pool):
            fixed = resolved(numbers)
            return lambda tray: fixed
        parts = [self.total(part) for part in arguments_of(pool)]
        return lambda tray: resolved([part(tray) for part in parts])

    def _keep(self, group: Group) -> Callable[[Tray], Keep]:
        parts = [self.total(part) for part in arguments_of(group)]
        return lambda tray: resolve_keep(self._text, group, [part(tray) for part in parts])

    def _pool(self, pool: Pool, label: str, is_summed: bool = False) -> RollsValues:
        handful, notation, span = self._handful(pool, is_summed), self._text[slice(*pool.span)], pool.span

        def kept(tray: Tray) -> Sequence[Number]:
            size, die, keep = handful(tray)
            if tray.terms is None:
                values = (
                    _throw(tray, size, die, label, None) if pool.modifiers else tray.throw(die, size, label)
                )
                return sorted(values)[slice(*kept_window(size, keep))] if keep else values
            histories: list[list[Thrown]] = []
            values = _throw(tray, size, die, label, histories)
            dropped = _dropped(values, keep)
            tray.terms.append(Term(notation, label, _fates(histories, dropped), span))
            return [value for index, value in enumerate(values) if index not in dropped]

        return kept

    def _group(self, group: Group, label: str) -> RollsValues:
        items, keep = [self.total(item, label) for item in group.items], self._keep(group)

        def kept(tray: Tray) -> Sequence[Number]:
            terms = [] if tray.terms is None else tray.terms
            values, starts = [], [len(terms)]
            for item in items:
                values.append(item(tray))
                starts.append(len(terms))
            dropped = _dropped(values, keep(tray))
            for index in dropped:
                for place in range(starts[index], starts[index + 1]):
                    terms[place] = terms[place]._replace(dice=_fates([terms[place].dice], {0}))
            return [value for index, value in enumerate(values) if index not in dropped]

        return kept

    def _mixed(self, group: Group, label: str) -> RollsValues:
        pools = []
        for item in group.items:
            item_label = label
            while isinstance(item, Labelled):
                item, item_label = item
            assert isinstance(item, Pool)
            pools.append((self._handful(item), item_label, item.span))
        text, keep = self._text, self._keep(group)

        def kept(tray: Tray) -> Sequence[Number]:
            values: list[int] = []
            thrown = []
            for handful, pool_label, span in pools:
                size, die, _ = handful(tray)
                check_size(text, span[0], len(values) + size)
                histories: list[list[Thrown]] = []
                thrown.append((pool_label, span, len(values), histories))
                values += _throw(tray, size, die, pool_label, None if tray.terms is None else histories)
            dropped = _dropped(values, keep(tray))
            if tray.terms is not None:
                for pool_label, span, offset, histories in thrown:
                    dice = _fates(histories, {index - offset for index in dropped})
                    tray.terms.append(Term(text[slice(*span)], pool_label, dice, span))
            return [value for index, value in enumerate(values) if index not in dropped]

        return kept


_GATHERERS: dict[str, Callable[..., Number]] = {"min": min, "max": max, "and": all, "or": any}


def _throw(tray: Tray, size: int, die: Die, label: str, histories: list[list[Thrown]] | None) -> list[int]:
    """The value of each die, and into `histories` the physical dice behind each value.

    Dice are thrown as a hand throws them: all together, then the rerolls, then the explosions.
    """
    if histories is None and die.is_plain:
        return tray.throw(die, size, label)
    values: list[int] = []
    owners: Sequence[int] = range(size)
    wave = 0
    while owners:
        if wave == 0 or not die.compound:
            owners = range(len(values), len(values) + len(owners))
            values += [0] * len(owners)
            if histories is not None:
                histories += [[] for _ in owners]
        exploding = []
        use = ", ".join(filter(None, (label, "explosion"))) if wave else label
        for owner, face, position in _standing_faces(tray, die, use, owners, histories):
            value = face - die.penalty if wave else face
            value = value if die.compound else die.clamp(value)
            values[owner] += value
            explodes = wave != die.depth and meets(face, die.explode)
            if explodes:
                exploding.append(owner)
            if histories is not None:
                histories[owner].append(
                    Thrown(die.name, face, value, "kept", explodes, tray.was_entered(position))
                )
        owners = exploding
        wave += 1
    if not die.compound:
        return values
    for history, value in zip(histories or (), values, strict=False):
        history[-1] = history[-1]._replace(value=history[-1].value + die.clamp(value) - value)
    return [die.clamp(value) for value in values]


def _standing_faces(
    tray: Tray, die: Die, label: str, owners: Sequence[int], histories: list[list[Thrown]] | None
) -> list[tuple[int, int, int]]:
    """Each owner with the face that stands after rerolls, and that face's place on the tray."""
    standing = []
    rerolls = 0
    while owners:
        tray.check_length()
        start = len(tray.faces)
        faces = tray.throw(die, len(owners), ", ".join(filter(None, (label, "reroll"))) if rerolls else label)
        again = []
        for position, (owner, face) in enumerate(zip(owners, faces, strict=True), start):
            if die.reroll and not (rerolls and die.reroll_once) and meets(face, die.reroll):
                again.append(owner)
                if histories is not None:
                    histories[owner].append(
                        Thrown(die.name, face, face, "rerolled", False, tray.was_entered(position))
                    )
            else:
                standing.append((owner, face, position))
        owners = again
        rerolls += 1
    return sorted(standing)


def _dropped(values: Sequence[Number], keep: Keep) -> set[int]:
    if not keep:
        return set()
    order = sorted(range(len(values)), key=values.__getitem__)
    start, stop = kept_window(len(values), keep)
    return {*order[:start], *order[stop:]}


def _fates(histories: Sequence[Sequence[Thrown]], dropped: set[int]) -> tuple[Thrown, ...]:
    return tuple(
        thrown._replace(fate="dropped") if index in dropped and thrown.fate == "kept" else thrown
        for index, history in enumerate(histories)
        for thrown in history
    )
