"""Slow, plain ways to find odds, which share no code with the exact engine."""

import itertools
import math
import operator
from collections import defaultdict
from fractions import Fraction

from hearthrule import roll


class _NeedsFace(BaseException):
    pass


def _refuse(request):
    raise _NeedsFace(request.die.faces)


def by_every_face(target, most_dice=50, **params):
    """Roll the target on every sequence of faces. Sequences past `most_dice` are left out."""
    chances = defaultdict(Fraction)
    pending = [((), Fraction(1))]
    while pending:
        faces, chance = pending.pop()
        try:
            chances[roll(target, faces=faces, ask=_refuse, **params).outcome] += chance
        except _NeedsFace as need:
            sides = need.args[0]
            if len(faces) < most_dice:
                pending += [((*faces, face), chance / len(sides)) for face in sides]
    return dict(chances)


def joint(function, *parts):
    """The odds of a function of independent values, each given as a dict of chances."""
    chances = defaultdict(Fraction)
    for picks in itertools.product(*(part.items() for part in parts)):
        chances[function(*(value for value, _ in picks))] += math.prod(chance for _, chance in picks)
    return dict(chances)


def uniform(faces):
    return joint(lambda place: faces[place], {place: Fraction(1, len(faces)) for place in range(len(faces))})


def then(first, function):
    """The odds of rolling `first`, then rolling whichever odds `function` gives for it."""
    chances = defaultdict(Fraction)
    for value, chance in first.items():
        for result, share in function(value).items():
            chances[result] += chance * share
    return dict(chances)


def absorption(rows, start):
    """Final states and mean steps of a chain {state: {state: chance}}, by Gauss-Jordan elimination."""
    states = list(rows)
    matrix = [
        [Fraction(here == there) - rows[there].get(here, 0) for there in states] + [Fraction(here == start)]
        for here in states
    ]
    for place, pivot in enumerate(matrix):
        pivot[:] = [cell / pivot[place] for cell in pivot]
        for row in matrix:
            if row is not pivot:
                row[:] = [cell - row[place] * other for cell, other in zip(row, pivot, strict=True)]
    visits = {state: row[-1] for state, row in zip(states, matrix, strict=True)}
    ends = then(visits, lambda state: {to: p for to, p in rows[state].items() if to not in rows})
    return {state: chance for state, chance in ends.items() if chance}, sum(visits.values())


COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
DIVISIONS = {"/": Fraction, "//": operator.floordiv, "%": operator.mod}
FUNCTIONS = {
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": int,
    "round": lambda x: int(x + Fraction(1, 2)) if x >= 0 else int(x - Fraction(1, 2)),
    "-": operator.neg,
}


class Generated:
    """Makes random expressions as (text, chances), working out the chances by brute force."""

    def __init__(self, random):
        self.random = random

    def expression(self, depth=2):
        pick = self.random.choice
        if depth == 0:
            return pick([self.pool, self.pool, self.number, self.count, self.mixed])()
        form = pick(
            ["math", "math", "divide", "compare", "function", "best", "if", "logic", "group", "nested"]
        )
        (a, first), (b, second) = self.expression(depth - 1), self.expression(0)
        if form == "math":
            mark = pick(list(ARITHMETIC))
            return f"({a}) {mark} ({b})", joint(ARITHMETIC[mark], first, second)
        if form == "divide":
            mark = pick(list(DIVISIONS))
            return f"({a}) {mark} (d3 + 1)", joint(DIVISIONS[mark], first, uniform([2, 3, 4]))
        if form == "compare":
            mark = pick(list(COMPARISONS))
            return f"({a}) {mark} ({b})", joint(COMPARISONS[mark], first, second)
        if form == "function":
            name = pick(list(FUNCTIONS))
            return f"{name}({a})", joint(FUNCTIONS[name], first)
        if form == "best":
            function = pick([min, max])
            return f"{function.__name__}({a}, {b})", joint(function, first, second)
        if form == "if":
            return f"if({b}, {a}, d2)", joint(lambda t, x, y: x if t else y, second, first, uniform([1, 2]))
        if form == "logic":
            word, function = pick([("and", all), ("or", any)])
            return f"({a}) {word} not ({b})", joint(lambda x, y: function([x, not y]), first, second)
        if form == "group":
            suffix, keep = self.keep()
            kept = joint(lambda *totals: sum(keep(sorted(totals))), first, second, uniform([1, 2, 3]))
            return f"{{{a}, {b}, d3}}{suffix}", kept
        name, die = self.die(spreading=False)
        suffix, keep = self.keep()
        nested = then(
            uniform([0, 1, 2]), lambda n: joint(lambda *h: sum(keep(sorted(sum(h, ())))), *[die] * n)
        )
        return f"(d3 - 1){name}{suffix}", nested

    def number(self):
        value = self.random.randint(-2, 5)
        return str(value), {value: Fraction(1)}

    def pool(self):
        text, hands = self.hands()
        return text, joint(sum, hands)

    def count(self):
        text, hands = self.random.choice([self.hands, self.mixed_hands])()
        mark, bar = self.random.choice(list(COMPARISONS)), self.random.randint(1, 3)
        passing = joint(lambda hand: sum(COMPARISONS[mark](value, bar) for value in hand), hands)
        return f"count({text} {mark} {bar})", passing

    def mixed(self):
        text, hands = self.mixed_hands()
        return text, joint(sum, hands)

    def mixed_hands(self):
        (one, first), (other, second) = self.die(spreading=False), self.die(spreading=False)
        suffix, keep = self.keep()
        hands = joint(lambda *h: tuple(keep(sorted(sum(h, ())))), first, first, second)
        return f"pool(2{one}, {other}){suffix}", hands

    def hands(self):
        suffix, keep = self.keep()
        name, die = self.die(spreading=not suffix)
        size = self.random.randint(0, 3)
        return f"{size}{name}{suffix}", joint(lambda *h: tuple(keep(sorted(sum(h, ())))), *[die] * size)

    def keep(self):
        n = self.random.randint(0, 3)
        return self.random.choice(
            [
                ("", list),
                ("", list),
                (f"kh{n}", lambda hand: hand[::-1][:n][::-1]),
                (f"kl{n}", lambda hand: hand[:n]),
                (f"dl{n}", lambda hand: hand[n:]),
                (f"dh{n}", lambda hand: hand[::-1][n:][::-1]),
                ("dh1dl1", lambda hand: hand[1:-1]),
            ]
        )

    def die(self, spreading):
        """One die as its notation, and the chances of the tuple of values that it adds to a pool."""
        pick = self.random.choice
        name, faces = pick(
            [("d2", [1, 2]), ("d3", [1, 2, 3]), ("d4", [1, 2, 3, 4]), ("d{-2,1,1,4}", [-2, 1, 1, 4])]
        )
        face = plain = uniform(faces)
        if pick([True, False, False]):
            name += "ro<=1"
            face = then(plain, lambda value: plain if value <= 1 else {value: 1})
        style = pick(["", "", "", "!!depth1", *(["xo", "!pdepth2"] if spreading else [])])

        def chain(left, penalty):
            def more(value):
                rest = chain(left - 1, int(style == "!pdepth2")) if value == faces[-1] and left else {(): 1}
                return joint(lambda tail: (value - penalty, *tail), rest)

            return then(face, more)

        hand = chain({"": 0, "!pdepth2": 2}.get(style, 1), 0)
        if style == "!!depth1":
            hand = joint(lambda values: (sum(values),), hand)
        suffix, clamp = pick(
            [("", int), ("", int), ("min2", lambda v: max(v, 2)), ("max3", lambda v: min(v, 3))]
        )
        return name + style + suffix, joint(lambda values: tuple(map(clamp, values)), hand)
