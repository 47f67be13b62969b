"""Refuses lines that are each sound, but that together would not do what they read as."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from hearthrule.dice.arithmetic import OPERATORS
from hearthrule.dice.syntax import COMPARISONS, Call, Chain, Constant, Name, Pool, shape_of
from hearthrule.errors import LineError
from hearthrule.words.syntax import (
    Block,
    If,
    Keep,
    Line,
    Result,
    Script,
    Stop,
    Term,
    blocks_of,
    statements_in,
    terms_of,
    within,
)


def refuse_misreadings_between(script: Script) -> None:
    _refuse_idle_rolls(script)
    for run in _runs_of_ifs(script.body):
        _refuse_second_rolls(script, run)
        for one, other in pairwise(run):
            _refuse_shared_otherwise(one, other)


def _runs_of_ifs(block: Block) -> Iterator[list[If]]:
    for _, run in groupby(block, type):
        yield [one for one in run if isinstance(one, If)]
    for statement in block:
        for inner in blocks_of(statement):
            yield from _runs_of_ifs(inner)


def _error(line: Line, at: int, problem: str, *offers: tuple[str, str]) -> LineError:
    return LineError(line.origin, line.number, line.text, at, problem, offers)


def _refuse_second_rolls(script: Script, run: list[If]) -> None:
    """`if d20 = 20` and then `otherwise if d20 = 1` read as one roll. The same test twice is two chances."""
    for one, other in pairwise(branch for each in run for branch in each.branches):
        if (dice := _tested_dice(other.test)) and shape_of(one.test) != shape_of(other.test):
            refuse_second_roll(script, one.line, one.test, other.line, dice)


def refuse_second_roll(script: Script, above: Line, test: Term, line: Line, dice: Pool) -> None:
    """If the `test` above is of these same dice, as they stand or under a name."""
    subject = test.arguments[0] if isinstance(test, Call) and test.function in ("and", "or") else test
    if not (isinstance(subject, Chain) and subject.rest[0][0] in COMPARISONS):
        return
    kept = {one.name.key: one for one in statements_in(script.body) if isinstance(one, Keep)}
    named = kept.get(subject.first.key) if isinstance(subject.first, Name) else None
    if shape_of(named.value if named else subject.first) != shape_of(dice):
        return
    typed, offers = line.text[slice(*dice.span)], []
    for_one = f"put die = {typed} above line {above.number}, and test die in both places"
    if named:
        for_one = f"test {(name := named.line.text[slice(*named.name.span)])}"
        offers.append(line.replaced(dice.span, name, f"to test the roll of line {named.line.number}"))
    problem = (
        f"This would roll {typed} a second time. For one roll, {for_one}. For two rolls, give each a name."
    )
    raise _error(line, dice.span[0], problem, *offers)


def _refuse_idle_rolls(script: Script) -> None:
    """So do `total = d6` and then `if d6 > 4`."""
    statements = list(statements_in(script.body))
    read = {
        term.key
        for one in statements
        for root in terms_of(one)
        for term in within(root)
        if isinstance(term, Name)
    }
    idle: dict[object, Keep] = {}
    for one in statements:
        if isinstance(one, Keep) and _is_plain(one.value) and one.name.key not in read:
            idle[shape_of(one.value)] = one
        for line, test, _ in one.branches if isinstance(one, If) else ():
            if (dice := _tested_dice(test)) and (kept := idle.get(shape_of(dice))):
                name = kept.line.text[slice(*kept.name.span)]
                problem = (
                    f"This would roll again, and {name}, from line {kept.line.number}, would never be used."
                )
                raise _error(line, dice.span[0], problem, line.replaced(dice.span, name, "to test that roll"))


def _is_plain(term: Term) -> bool:
    return isinstance(term, Pool) and isinstance(term.size, Constant) and not term.modifiers


def _tested_dice(test: Term) -> Pool | None:
    """Plain dice that are compared with a plain number."""
    match test:
        case Chain(Pool() as dice, [(mark, Constant(), _)]) if mark in COMPARISONS and _is_plain(dice):
            return dice
    return None


def _refuse_shared_otherwise(one: If, other: If) -> None:
    """After `if die = 1` and `if die = 6`, an `otherwise` reads as neither, but would follow a 1 too."""
    going_on = [test for _, test, body in one.branches if not isinstance(body[-1], Result | Stop)]
    *tested, last = other.branches
    if one.branches[-1].test is None or last.test is not None or not going_on:
        return
    if all(_exclude_each_other(test, branch.test) for test in going_on for branch in tested):
        line = other.line.text.strip()
        raise _error(
            other.line,
            other.line.text.index(line),
            f"The otherwise on line {last.line.number} belongs to this if alone, so it would happen as well as line"
            f" {one.line.number}.",
            (f"otherwise {line}", "so that just one of them happens"),
            (f"nothing\n{line}", "to let both happen"),
        )


def _exclude_each_other(one: Term, other: Term) -> bool:
    """Whether both compare the same name with plain numbers, and no value passes both."""
    terms = [*within(one), *within(other)]
    if len({term.key for term in terms if isinstance(term, Name)}) != 1:
        return False
    values = {term.value + step for term in terms if isinstance(term, Constant) for step in (-1, 0, 1)}
    found = [(_passes(one, value), _passes(other, value)) for value in values]
    return bool(found) and all(None not in pair and not all(pair) for pair in found)


def _passes(test: Term, value: Term) -> bool | None:
    match test:
        case Chain(Name(), [(mark, Constant(bar), _)]) if mark in COMPARISONS:
            return bool(OPERATORS[mark](value, bar))
        case Call("and" | "or" as word, parts):
            found = [_passes(part, value) for part in parts]
            return None if None in found else all(found) if word == "and" else any(found)
    return None
