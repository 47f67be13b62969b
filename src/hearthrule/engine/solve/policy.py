"""Finds the best option at each decision of a graph, by working each state's worth backward from the ends."""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from hearthrule.budget import Budget
from hearthrule.engine.solve.flow import Exits, Rows, StuckError, components, is_cycle, solve_cycle

Worths = dict[int, Fraction]
Policy = dict[int, int]
"""The place, among its row's targets, of the option taken at each decision."""


def best_play(
    rows: Rows, decisions: Collection[int], ends: Mapping[int, Fraction], budget: Budget
) -> tuple[Worths, Policy]:
    """`ends` has the worth of each state at rest. Of equal options the first is taken, if play then ends."""
    worths = dict(ends)
    policy: Policy = {}
    for component in components([0], rows, budget):
        budget.hold(200)
        number, row = component[0], rows[component[0]]
        assert row
        if is_cycle(component, rows):
            _settle_cycle(component, rows, decisions, worths, policy, budget)
        elif number in decisions:
            options = [worths[target] for target in row.targets]
            worths[number] = max(options)
            policy[number] = options.index(worths[number])
        else:
            worths[number] = _average(row, worths)
    return worths, policy


def following(rows: Rows, policy: Policy) -> list[Exits | None]:
    """The graph with only the options taken."""
    return [
        Exits([row.targets[policy[number]]], (1,), 1) if row and number in policy else row
        for number, row in enumerate(rows)
    ]


def _average(row: Exits, worths: Worths) -> Fraction:
    if row.total == 1 and row.targets:
        return worths[row.targets[0]]
    scale = lcm(*(worths[target].denominator for target in row.targets))
    weighted = sum(
        weight * worths[target].numerator * (scale // worths[target].denominator)
        for target, weight in zip(row.targets, row.weights, strict=True)
    )
    return Fraction(weighted, scale * row.total)


def _settle_cycle(
    component: list[int],
    rows: Any,
    decisions: Collection[int],
    worths: Worths,
    policy: Policy,
    budget: Budget,
) -> None:
    """Policy iteration. It starts from play that ends, and a strictly better option never makes it endless."""
    numbers = list(
        dict.fromkeys([*component, *(target for number in component for target in rows[number].targets)])
    )
    places = {number: place for place, number in enumerate(numbers)}
    own = [
        rows[number]._replace(targets=[places[target] for target in rows[number].targets])
        for number in component
    ]
    local: list[Any] = own + [None] * (len(numbers) - len(own))
    worth = {place: worths[numbers[place]] for place in range(len(own), len(numbers))}
    options = {
        place: list(range(len(own[place].targets)))
        for place in range(len(own))
        if numbers[place] in decisions
    }
    try:
        taken = _play_that_ends(local, options)
    except StuckError as stuck:
        raise StuckError(numbers[stuck.args[0]]) from None
    while True:
        _evaluate(following(local, taken), len(own), worth, budget)
        for place in options:
            worths_there = [worth[target] for target in own[place].targets]
            options[place] = [at for at, one in enumerate(worths_there) if one == max(worths_there)]
        better = {place: best[0] for place, best in options.items() if taken[place] not in best}
        if not better:
            break
        taken |= better
    worths.update((numbers[place], worth[place]) for place in range(len(own)))
    policy.update((numbers[place], at) for place, at in _play_that_ends(local, options).items())


def _evaluate(rows: list[Any], size: int, worth: Worths, budget: Budget) -> None:
    for component in components(range(size), rows, budget):
        budget.check()
        if not is_cycle(component, rows):
            worth[component[0]] = _average(rows[component[0]], worth)
            continue
        inside, own = set(component), [rows[place] for place in component]
        leaving = [
            sum(
                (
                    weight * worth[target]
                    for target, weight in zip(*row[:2], strict=True)
                    if target not in inside
                ),
                Fraction(),
            )
            for row in own
        ]
        scale = lcm(*(part.denominator for part in leaving))
        found, divisor = solve_cycle(
            component, own, [int(part * scale) for part in leaving], budget, backward=True
        )
        worth.update(
            (place, Fraction(part, divisor * scale)) for place, part in zip(component, found, strict=True)
        )


def _play_that_ends(rows: Rows, options: Mapping[int, Sequence[int]]) -> Policy:
    """Each decision takes the first of its `options`, unless only a later one can lead out."""
    sources: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for place, row in enumerate(rows):
        for at, target in enumerate(row.targets if row else ()):
            if place not in options or at in options[place]:
                sources[target].append((place, at))
    taken: Policy = {}
    ways = deque((place, 0) for place, row in enumerate(rows) if not row)
    while ways:
        place, at = ways.popleft()
        if place not in taken:
            taken[place] = at
            for source, option in sources[place]:
                is_first = source not in options or option == options[source][0]
                (ways.appendleft if is_first else ways.append)((source, option))
    for place in range(len(rows)):
        if place not in taken:
            raise StuckError(place)
    return {place: taken[place] for place in options}
