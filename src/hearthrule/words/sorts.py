"""The sorts of value that a rule has, which are all known before anything is rolled."""

from collections.abc import Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from hearthrule.engine.rule import kinds
from hearthrule.engine.rule.parameters import Parameter


class Sort(NamedTuple):
    words: str
    options: tuple[str, ...] = ()
    """All that a text can be, if that is known."""
    fields: "Mapping[str, Sort]" = MappingProxyType({})
    record: Any = None
    """The class of an outcome with fields."""

    def __hash__(self) -> int:
        return hash(self.words)

    @property
    def is_text(self) -> bool:
        """To a rule, a creature is its name."""
        return self.words == TEXT.words or self.is_creature

    @property
    def is_creature(self) -> bool:
        return self.words in (CHARACTER.words, FOE.words, CREATURE.words)

    @property
    def is_numeric(self) -> bool:
        """Whether it can be used as a number. `ANY` is looked at when it is."""
        return self in (NUMBER, FLAG, FRACTION, HAND) or self.is_any

    @property
    def is_any(self) -> bool:
        return self.words == ANY.words


NUMBER = Sort("a number")
FRACTION = Sort("a number, perhaps not whole")
FLAG = Sort("yes or no")
TEXT = Sort("text")
HAND = Sort("a hand")
DICE = Sort("dice")
ANY = Sort("a number or text")
NOTHING = Sort("a rule with no result")
RECORD = Sort("an outcome with fields")
CHARACTER = Sort("a character")
FOE = Sort("a foe")
CREATURE = Sort("a creature")
PARTY = Sort("the party")
FOES = Sort("the foes")
AMONG = {"party": CHARACTER, "foes": FOE, "anyone": CREATURE}


def member_of(group: Sort) -> Sort:
    return CHARACTER if group == PARTY else FOE


def whole(sort: Sort) -> Sort:
    """What is left of a value once it is kept."""
    return NUMBER if sort == FRACTION else sort


def joined(one: Sort, other: Sort) -> Sort | None:
    """The sort that holds both, if there is one."""
    if one == other:
        return one
    if one.fields or other.fields:
        if one.is_any or other.is_any:
            return one if one.fields else other
        if one.fields.keys() != other.fields.keys():
            return None
        fields = {name: joined(sort, other.fields[name]) or ANY for name, sort in one.fields.items()}
        return RECORD._replace(fields=fields)
    if not all(sort.is_numeric or sort.is_text for sort in (one, other)):
        return None
    if one.is_creature and other.is_creature:
        return CREATURE
    if one.is_text and other.is_text:
        return TEXT._replace(options=_both(one, other)) if one.options and other.options else TEXT
    if any(sort.is_text or sort.is_any for sort in (one, other)):
        return ANY._replace(options=_both(one, other))
    return FRACTION if FRACTION in (one, other) else NUMBER


def _both(one: Sort, other: Sort) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one.options + other.options))


def of_setting(parameter: Parameter) -> Sort:
    kind = parameter.kind
    if among := getattr(kind, "among", ""):
        return AMONG[among]
    if isinstance(kind, kinds.OneOf):
        return TEXT._replace(options=tuple(kind.options.values()))
    by_kind = (kinds.DiceText, DICE), (kinds.FreeText, TEXT), (kinds.Flag, FLAG), (kinds.Real, FRACTION)
    return next((sort for one, sort in by_kind if isinstance(kind, one)), NUMBER)


def of_annotation(annotation: Any) -> Sort:
    """What a Python rule says that it returns."""
    if hasattr(annotation, "__struct_fields__"):
        declared = {
            name: kind for base in reversed(annotation.__mro__) for name, kind in _declared(base).items()
        }
        return RECORD._replace(
            fields={name: _of_field(kind) for name, kind in declared.items()}, record=annotation
        )
    return _of_field(annotation)


def _declared(record: type) -> dict[str, Any]:
    fields = getattr(record, "__struct_fields__", ())
    found = {name: kind for name, kind in getattr(record, "__annotations__", {}).items() if name in fields}
    for name, member in vars(record).items():
        if isinstance(member, property) and not name.startswith("_"):
            found[name] = getattr(member.fget, "__annotations__", {}).get("return")
    return found


def _of_field(annotation: Any) -> Sort:
    if get_origin(annotation) is Literal and all(type(one) is str for one in get_args(annotation)):
        return TEXT._replace(options=get_args(annotation))
    return {bool: FLAG, int: NUMBER, str: TEXT, Fraction: FRACTION}.get(annotation, ANY)


def as_annotation(sort: Sort) -> Any:
    """The other way, so that a rule in words declares its outcome as a Python one does."""
    if sort.is_text:
        return Literal[sort.options] if sort.options else str
    return sort.record or (bool if sort == FLAG else int if sort == NUMBER else Any)
