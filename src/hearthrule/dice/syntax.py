"""The tree that an expression parses into, and the limits on its size."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

MAX_LENGTH = 1_000
MAX_DEPTH = 50
MAX_DICE = 10_000
MAX_SIDES = 1_000_000

Number: TypeAlias = int | Fraction
Span: TypeAlias = tuple[int, int]


class Constant(NamedTuple):
    value: Number


class Name(NamedTuple):
    """A parameter. Letter case does not tell names apart, so `key` is lower case."""

    key: str
    span: Span
    is_settled: bool = False
    """Whether it is written `same(name)` or `fresh(name)`, which says how often any dice in it are rolled."""


class Labelled(NamedTuple):
    inner: "Node"
    label: str


class Chain(NamedTuple):
    """Operators of equal precedence, applied left to right, each with its place in the text."""

    first: "Node"
    rest: tuple[tuple[str, "Node", int], ...]


class Call(NamedTuple):
    """A function, unary minus (`neg`), or one of `if`, `and`, `or` and `not`."""

    function: str
    arguments: tuple["Node", ...]


class Modifier(NamedTuple):
    """A suffix such as `kh3` or `ro<=2`, under its canonical spelling."""

    kind: str
    comparison: str
    argument: "Node | None"
    span: Span


class Pool(NamedTuple):
    """Some dice of one kind. Fate, percentile and custom dice have `faces` in place of `sides`."""

    size: "Node"
    sides: "Node | None"
    faces: Sequence[int]
    die_name: str
    modifiers: tuple[Modifier, ...]
    span: Span


class Group(NamedTuple):
    """`{a, b}kh1` keeps among totals. `pool(a, b)kh1` is `mixed`: it keeps among single dice."""

    items: tuple["Node", ...]
    mixed: bool
    modifiers: tuple[Modifier, ...]
    span: Span


class Count(NamedTuple):
    dice: "Node"
    comparison: str
    threshold: "Node"


class Same(NamedTuple):
    """`same(...)`: one roll, which stands for every `same(...)` with that number."""

    number: int
    inner: "Node"


class Sharing(NamedTuple):
    """The root of an expression that has `same(...)` in it. The shared rolls are made first, in order."""

    rolls: tuple[Same, ...]
    body: "Node"


Node: TypeAlias = Constant | Name | Labelled | Chain | Call | Pool | Group | Count | Same | Sharing


class Tree(NamedTuple):
    root: Node
    uses: list[Name]
    sizes: list[tuple[Node, int]]
    """Each number of dice that is not itself rolled, with its place in the text."""


COMPARISONS = ("<=", ">=", "!=", "<", ">", "=")
REROLLS = ("ro", "rr")
EXPLOSIONS = ("!", "!!", "!p", "!!p", "xo")
CLAMPS = ("min", "max")
KEEPS = ("kh", "kl", "dh", "dl")


def unlabelled(node: Node) -> Node:
    while isinstance(node, Labelled):
        node = node.inner
    return node


def arguments_of(node: Pool | Group) -> list[Node]:
    """The numbers that shape a pool or group, in the order that they are worked out."""
    shape = [node.size, node.sides] if isinstance(node, Pool) else []
    return [part for part in [*shape, *(m.argument for m in node.modifiers)] if part is not None]


def parts_of(node: Node) -> Sequence[Node]:
    match node:
        case Labelled(inner) | Same(_, inner) | Sharing(_, inner):
            return [inner]
        case Chain(first, rest):
            return [first, *(operand for _, operand, _ in rest)]
        case Call(_, arguments):
            return arguments
        case Count(dice, _, threshold):
            return [dice, threshold]
        case Pool():
            return arguments_of(node)
        case Group(items):
            return [*items, *arguments_of(node)]
        case _:
            return []


def shape_of(node: Node) -> tuple[object, ...]:
    """Equal for nodes that say the same thing, however and wherever they are spelled."""
    own: object = None
    match node:
        case Constant(own) | Name(own) | Call(own) | Count(_, own):
            pass
        case Labelled(_, label):
            own = label.lower()
        case Chain(_, rest):
            own = tuple(mark for mark, _, _ in rest)
        case Pool() | Group():
            modifiers = tuple((m.kind, m.comparison, m.argument is None) for m in node.modifiers)
            own = modifiers, node.faces if isinstance(node, Pool) else node.mixed
    return type(node), own, *map(shape_of, parts_of(node))


def list_compared_with(node: Node) -> Group | None:
    """The list in a test such as `d6 = {5, 6}`. It is added up, though its writer meant any one of them."""
    is_comparison = isinstance(node, Count) or (isinstance(node, Chain) and node.rest[0][0] in COMPARISONS)
    bar = parts_of(node)[-1] if is_comparison else None
    return bar if isinstance(bar, Group) and len(bar.items) > 1 and not (bar.mixed or bar.modifiers) else None


def is_test(node: Node) -> bool:
    """Whether the result is yes or no rather than a number."""
    node = unlabelled(node)
    if isinstance(node, Same | Sharing):
        return is_test(*parts_of(node))
    if isinstance(node, Chain):
        return node.rest[0][0] in COMPARISONS
    if isinstance(node, Call) and node.function == "if":
        return all(map(is_test, node.arguments[1:]))
    return isinstance(node, Call) and node.function in ("and", "or", "not")
