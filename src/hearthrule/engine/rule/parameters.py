"""Reads a function's signature for its parameters: their kinds, defaults and descriptions."""

import inspect
import re
from collections.abc import Callable, Sequence
from enum import Enum
from fractions import Fraction
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.kinds import (
    DiceText,
    Either,
    Flag,
    FreeText,
    Kind,
    LooseMany,
    Many,
    OneOf,
    Parsed,
    Real,
    Unfit,
    Whole,
)
from hearthrule.errors import InputError, RuleError, quote

REQUIRED: Any = inspect.Parameter.empty

# The options of commands and functions that also take a rule's parameters, and the keys of rows.
RESERVED = frozenset(
    {
        *("ask", "chart", "decide", "decisions", "faces", "goal", "help", "house", "json", "limits"),
        *("max_memory", "max_seconds", "measure", "odds_kind", "of", "out", "over", "seed"),
        *("value", "every_row", "vary", "interval"),
    }
)

Notation = Annotated[str, DiceText()]
"""The type of a parameter that holds dice, such as `1d8+2`."""


class About(NamedTuple):
    """Put in `Annotated` to describe a parameter, and to bound a number or a list's length."""

    text: str = ""
    low: int | None = None
    high: int | None = None
    follows: str = ""
    """A rule whose house setting of the same name applies here too."""
    is_house_rule: bool = False


def house_rule(text: str = "", low: int | None = None, high: int | None = None, follows: str = "") -> About:
    """In place of `About`, for a value that the group settles once and that play then follows.

    Any other parameter of a shipped rule is a circumstance, which play takes from the party or the scene.
    """
    return About(text, low, high, follows, is_house_rule=True)


class Needs(NamedTuple):
    """Put in `Annotated` if the parameter means nothing without another, or with `None`, beside another."""

    name: str
    value: str | None


class Spread(NamedTuple):
    """Put in `Annotated` beside a named tuple. Each of its fields is then a parameter, under this prefix."""

    prefix: str


class Parameter(NamedTuple):
    name: str
    kind: Kind
    default: Any = REQUIRED
    about: str = ""
    follows: str = ""
    is_house_rule: bool = False
    marks: tuple[Any, ...] = ()
    """All that its `Annotated` holds."""

    @property
    def needs(self) -> list[Needs]:
        return [mark for mark in self.marks if isinstance(mark, Needs)]

    def read(self, value: object) -> Any:
        try:
            return self.kind.read(value)
        except Unfit as unfit:
            hint = f" {unfit}" if str(unfit) else ""
            raise InputError(
                f"{self.name} must be {self.kind.wanted}, not {quote(value)}.{hint}", parameter=self.name
            ) from None


def fits(parameter: Parameter, value: object) -> bool:
    try:
        parameter.read(value)
    except InputError:
        return False
    return True


def setting_words(name: str, value: Any) -> str:
    """`a_hp` is side A's, and a name that ends in a number is kept clear of its value."""
    words = re.sub("^[ab]_(?=.)", lambda side: f"{side[0][0].upper()}'s ", name).replace("_", " ")
    return f"{words}{' set to ' if name[-1].isdecimal() else ' '}{spoken(value)}"


def refuse_reserved(name: str) -> None:
    if name.lower() in RESERVED:
        raise RuleError(
            f"Hearthrule uses the name {name} for something of its own. Rename it, to my_{name} for example."
        )


def parameters_of(function: Callable[..., Any], skip: int = 1) -> tuple[Parameter, ...]:
    """Every parameter after the first `skip`, which for a rule is its dice."""
    found: list[Parameter] = []
    for declared in list(inspect.signature(function).parameters.values())[skip:]:
        annotation, default = declared.annotation, declared.default
        if isinstance(annotation, str):
            annotation = _evaluated(annotation, function)
        elif annotation is REQUIRED and type(default) in (bool, int, float, str, list, tuple):
            annotation = type(default)
        marks: tuple[Any, ...] = getattr(annotation, "__metadata__", ())
        if spread := spread_of(annotation):
            found += [_under(marks[-1].prefix, field) for field in parameters_of(spread, skip=0)]
            continue
        kind, about = _kind_of(annotation)
        if default is None and not isinstance(kind, Either):
            kind = Either([kind], optional=True)
        found.append(
            Parameter(declared.name, kind, default, about.text, about.follows, about.is_house_rule, marks)
        )
    return tuple(found)


def spread_of(annotation: Any) -> Any:
    """The named tuple, if the annotation ends in `Spread`."""
    marks = getattr(annotation, "__metadata__", [None])
    return annotation.__origin__ if isinstance(marks[-1], Spread) else None


def _under(prefix: str, field: Parameter) -> Parameter:
    marks = [
        Needs(prefix + mark.name, mark.value) if isinstance(mark, Needs) else mark for mark in field.marks
    ]
    return field._replace(name=prefix + field.name, marks=tuple(marks))


def _evaluated(annotation: str, function: Callable[..., Any]) -> Any:
    """A postponed annotation. One that names a local or type-checking-only class is left unchecked."""
    try:
        return eval(annotation, inspect.unwrap(function).__globals__)  # noqa: S307 (the rule's own source)
    except NameError:
        return Any


def _kind_of(annotation: Any, outer: About | None = None) -> tuple[Kind, About]:
    about, own = outer or About(), None
    if get_origin(annotation) is Annotated:
        annotation, *extras = get_args(annotation)
        for extra in extras:
            if isinstance(extra, Kind):
                own = extra
            elif isinstance(extra, About):
                about = extra
            elif isinstance(extra, str):
                about = about._replace(text=extra)
    return own or _bare_kind(annotation, about), about


def _bare_kind(annotation: Any, about: About) -> Kind:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        kinds = [_kind_of(part, about)[0] for part in arguments if part is not NoneType]
        return Either(kinds, optional=NoneType in arguments)
    if origin is Literal:
        return OneOf(arguments)
    if arguments and (origin in (list, Sequence) or (origin is tuple and arguments[-1] is Ellipsis)):
        return Many(_kind_of(arguments[0])[0], list if origin is list else tuple, about.low or 0, about.high)
    if (container := origin or annotation) in (list, tuple):
        item = _kind_of(arguments[0])[0] if len(set(arguments)) == 1 else Kind()
        return LooseMany(item, container, len(arguments), len(arguments) or None)
    if hasattr(annotation, "from_input"):
        return Parsed(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return OneOf(annotation)
    if annotation is int:
        return Whole(about.low, about.high)
    if annotation in (float, Fraction):
        return Real(annotation)
    return Flag() if annotation is bool else FreeText() if annotation is str else Kind()
