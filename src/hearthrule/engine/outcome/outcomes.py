"""Looks inside an outcome, whichever kind of record a rule's author chose."""

from enum import Enum
from fractions import Fraction
from numbers import Real
from typing import Any

from hearthrule.errors import InputError, RuleError, did_you_mean, quote


def fields_of(outcome: object) -> tuple[str, ...]:
    """The field names of a `Record`, a named tuple or a dataclass. Anything else has none."""
    kind = type(outcome)
    for attribute in ("__struct_fields__", "_fields", "__dataclass_fields__"):
        if (names := getattr(kind, attribute, None)) is not None:
            return tuple(names)
    return ()


def field_value(outcome: Any, field: str | int) -> Any:
    """A field or property by name, or an item of a tuple by its place from 0."""
    name = str(field).strip().replace("-", "_")
    if name.isdecimal() and issubclass(type(outcome), tuple) and int(name) < len(outcome):
        return outcome[int(name)]
    fields = fields_of(outcome)
    for spelling in (name, name.lower()):
        if spelling in fields or isinstance(getattr(type(outcome), spelling, None), property):
            try:
                return getattr(outcome, spelling)
            except Exception as error:
                raise _failed(outcome, spelling, error) from error
    if not fields:
        raise InputError(f"There is no field {quote(field)}: this outcome is a plain value.")
    raise InputError(f"The outcome has no field {quote(field)}.{did_you_mean(name, fields)}")


def spoken(value: object) -> str:
    """A value as one would say it at the table."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "none"
    if isinstance(value, float) or (isinstance(value, Fraction) and _reads_better_as_decimal(value)):
        number = float(value)
        short = f"{number:.3g}" if -1 < number < 1 else f"{round(number, 2):.15g}"
        return short if float(short) == number else f"about {short}"
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name.lower()
    fields = fields_of(value)
    if fields and type(value).__str__ is object.__str__:
        return ", ".join(f"{name.replace('_', ' ')}: {spoken(getattr(value, name))}" for name in fields)
    if isinstance(value, tuple | list | frozenset) and not fields:
        items = sorted(value, key=order) if isinstance(value, frozenset) else value
        return (
            ", ".join(f"({spoken(item)})" if isinstance(item, tuple) else spoken(item) for item in items)
            or "none"
        )
    try:
        return str(value)
    except Exception as error:
        raise _failed(value, "__str__", error) from error


def _failed(outcome: object, name: str, error: Exception) -> RuleError:
    return RuleError(f"{type(outcome).__name__}.{name} failed: {type(error).__name__}: {error}")


def _reads_better_as_decimal(value: Fraction) -> bool:
    return value.denominator > 1 and -1e15 < value < 1e15 and (value.denominator > 12 or not -1 < value < 1)


def order(value: Any) -> tuple[Any, ...]:
    """A key that sorts any outcomes: numbers rising, then words, then records field by field."""
    if isinstance(value, Real):
        return 0, value
    if isinstance(value, Enum):
        return 1, list(type(value)).index(value)
    if fields := fields_of(value):
        return 3, [order(getattr(value, name)) for name in fields]
    if isinstance(value, tuple):
        return 3, [order(item) for item in value]
    return (-1,) if value is None else (2, spoken(value))
