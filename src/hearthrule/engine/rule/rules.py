"""`@rule`: a function of its dice and arguments, and what is known about it."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from types import ModuleType
from typing import TYPE_CHECKING, Any, Concatenate, NoReturn, ParamSpec, TypeVar, overload

from hearthrule.engine.rule.guard import never_ends
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.parameters import REQUIRED, Parameter, parameters_of, refuse_reserved, spread_of
from hearthrule.engine.rule.trust import is_ours
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, NotationError, RuleError, did_you_mean, listing, shorten

if TYPE_CHECKING:
    from hearthrule.engine.rule.aims import Aim
    from hearthrule.engine.rule.table import Table

P = ParamSpec("P")
T = TypeVar("T")


class Rule:
    notes: tuple[str, ...] = ()
    """What had to be assumed in reading the rule from a user's file."""
    outcomes: tuple[str, ...] = ()
    """Its results in the order that they were written, if they are the rows of a table."""
    table: "Table[str] | None" = None
    """The random table that it is, if it is no more than one."""
    with_verdict: "Rule | None" = None
    """For a table: the same roll, which gives its outcome and also its finished text."""
    may_run_on = False
    """Whether a trial roll should come before its odds, to refuse at once what passes a roll's limits."""
    must_be_walked = False
    """Whether each path through it must be run whole, since it changes what it is handed."""
    only_advises = False
    """Whether it rolls nothing, and is so slow that a roll should ask it each question only once."""
    spreads: tuple[tuple[int, Any], ...] = ()
    """The place and the named tuple of each argument that is made from several parameters."""
    own_odds: Callable[[tuple[Any, ...], House, Any], Any] | None = None
    """Given the values, the house and the limits, if it knows a better way to its odds than the engine does."""

    def __init__(self, function: Callable[..., Any], aim: "Aim | None" = None) -> None:
        if not inspect.isfunction(function):
            raise RuleError(
                f"A rule is a function whose first parameter is its dice, not {shorten(repr(function))}."
            )
        self.function: Any = function
        self.aim = aim
        self.about = inspect.getdoc(function) or ""
        self.name = function.__name__.strip("_").replace("_", "-")
        self.is_shipped = is_ours(function)
        """How it is presented. The engine's work never depends on this."""
        self.is_vetted = self.is_shipped
        """Whether it is sure to be a function of its dice. If not, it is scanned for outside chance, watched for
        endless loops, given copies of its values, and replayed wherever it is run whole."""
        is_in_the_book = (function.__module__ or "").startswith("hearthrule.rulebook.")
        self.section = self.name if is_in_the_book else "" if self.is_shipped else f"mine.{self.name.lower()}"
        """Where a house-rules file sets its defaults. A table or an action that shares a rule's name has none."""
        declared = list(inspect.signature(function).parameters.values())
        if not declared or any(item.kind in (item.VAR_POSITIONAL, item.VAR_KEYWORD) for item in declared):
            raise RuleError(f"{self.name} must take its dice first, then parameters that each have a name.")
        for item in declared[1:]:
            refuse_reserved(item.name)
        self._keyword_only = [item.name for item in declared if item.kind is item.KEYWORD_ONLY]
        records = enumerate(spread_of(item.annotation) for item in declared[1:])
        self.spreads = tuple((place, record) for place, record in records if record)

    def __repr__(self) -> str:
        return f"<rule {self.name}>"

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return parameters_of(self.function)

    @property
    def calls(self) -> "list[tuple[Rule, frozenset[str]]]":
        """Each call of another rule and the parameters that it passes, if its function does not show them."""
        return []

    @property
    def house_rules(self) -> list[Parameter]:
        """What a group can save for its table. Of a user's own rule, that is every parameter."""
        return [item for item in self.parameters if item.is_house_rule or self.section.startswith("mine.")]

    @cached_property
    def run(self) -> Any:
        """The function, once it is known to have no chance but its dice."""
        if not self.is_vetted:
            from hearthrule.engine.rule.purity import refuse_outside_chance

            refuse_outside_chance(self.function, self.name)
            if inspect.isgeneratorfunction(self.function) or inspect.iscoroutinefunction(self.function):
                raise RuleError(f"{self.name} must return its outcome, with no yield or async.")
        return self.function

    def applied(self, dice: Dice, values: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
        """The function, its arguments and its keywords, for the values that `bind` gave."""
        for place, record in self.spreads:
            end = place + len(record._fields)
            values = (*values[:place], record(*values[place:end]), *values[end:])
        if not (names := self._keyword_only):
            return self.run, (dice, *values), {}
        return self.run, (dice, *values[: -len(names)]), dict(zip(names, values[-len(names) :], strict=True))

    def placed(self, error: BaseException) -> InputError | None:
        """The error at its line, for a rule that was not written in Python."""
        return None

    @cached_property
    def _places(self) -> dict[str, int]:
        return {parameter.name: place for place, parameter in enumerate(self.parameters)}

    def place_of(self, name: str) -> int:
        """Where a parameter stands, under any spelling of its name."""
        for known, place in self._places.items():
            if known.lower() == name.lower().replace("-", "_"):
                return place
        raise InputError(f"{self.name} has no parameter {shorten(name)}.{did_you_mean(name, self._places)}")

    def defaults(self, house: House) -> list[Any]:
        """Each parameter's default under the group's settings."""
        if self not in house.defaults_of:
            own = {self.place_of(name): value for name, value in house.defaults.get(self.section, {}).items()}
            values = []
            for place, parameter in enumerate(self.parameters):
                value = own.get(
                    place, house.defaults.get(parameter.follows, {}).get(parameter.name, REQUIRED)
                )
                values.append(parameter.default if value is REQUIRED else parameter.read(value))
            house.defaults_of[self] = values
        found: list[Any] = house.defaults_of[self]
        return found

    def setting(self, name: str, house: House) -> Any:
        return self.defaults(house)[self.place_of(name)]

    def bind(self, arguments: tuple[Any, ...], keywords: Mapping[str, Any], house: House) -> tuple[Any, ...]:
        """A checked value for every parameter, in order."""
        parameters, places = self.parameters, self._places
        if len(arguments) > len(parameters):
            raise RuleError(
                f"{self.name} was given {len(arguments)} values for {len(parameters)} parameters."
            )
        given = dict(enumerate(arguments))
        for name, value in keywords.items():
            place = places[name] if name in places else self.place_of(name)
            if place in given:
                raise InputError(f"{self.name} was given two values for {parameters[place].name}.")
            given[place] = value
        values = self.defaults(house).copy()
        for place, value in given.items():
            values[place] = parameters[place].read(value)
        if missing := [parameters[place].name for place in self._required if values[place] is REQUIRED]:
            raise InputError(f"{self.name} needs a value for {listing(missing)}.", parameter=missing[0])
        return tuple(values)

    @cached_property
    def _required(self) -> list[int]:
        return [place for place, parameter in enumerate(self.parameters) if parameter.default is REQUIRED]


@overload
def rule(function: Callable[Concatenate[Dice, P], T], /) -> Callable[Concatenate[Dice, P], T]: ...
@overload
def rule(
    *, aim: str | Callable[[Any], Any]
) -> Callable[[Callable[Concatenate[Dice, P], T]], Callable[Concatenate[Dice, P], T]]: ...
def rule(function: Any = None, /, *, aim: str | Callable[[Any], Any] | None = None) -> Any:
    """Make a function a rule. Its first parameter is its dice, and its only source of chance.

    With an `aim`, such as `"most gold"`, its odds are those of the best play.
    """
    wanted = None
    if aim is not None:
        from hearthrule.engine.rule.aims import Aim

        wanted = Aim(aim)
    if function is None:
        return lambda function: _callable(Rule(function, wanted))
    return _callable(Rule(function, wanted))


def _callable(described: Rule) -> Callable[..., Any]:
    @wraps(described.function)
    def called(dice: Dice, /, *arguments: Any, **keywords: Any) -> Any:
        try:
            call = dice.call
        except AttributeError:
            raise _needs_dice(described) from None
        return call(described, arguments, keywords)

    called.__dict__["rule"] = described
    return called


def as_function(described: Rule) -> Callable[..., Any]:
    """For a rule that is not written in Python, what `@rule` would have made."""

    def called(dice: Dice, /, **keywords: Any) -> Any:
        return dice.call(described, (), keywords)

    called.__dict__["rule"] = described
    return called


def as_rule(function: Callable[..., Any]) -> Rule:
    found = getattr(function, "rule", None)
    return found if isinstance(found, Rule) else Rule(function)


def rules_in(module: ModuleType) -> dict[str, Rule]:
    """The public rules that a module defines, by name."""
    return {
        value.rule.name.lower(): value.rule
        for name, value in vars(module).items()
        if inspect.isfunction(value) and hasattr(value, "rule")
        if value.__module__ == module.__name__ and not name.startswith("_")
    }


def _needs_dice(described: Rule) -> RuleError:
    name = described.function.__name__
    return RuleError(
        f"{name} takes the dice first. Inside a rule write {name}(dice, ...); outside, roll({name}, ...)."
    )


def blame(described: Rule, error: Exception | SystemExit) -> NoReturn:
    """Raise a failure in a rule's own code as an error that says where it happened."""
    if placed := described.placed(error):
        raise placed from None
    file = described.function.__code__.co_filename
    if (
        type(error) in (RuleError, NotationError)
        and not described.is_shipped
        and (where := _place(error, file)[0])
    ):
        raise RuleError(f"{described.name} failed{where}: {error}") from None
    if isinstance(error, InputError):
        raise error
    if isinstance(error, RecursionError):
        raise never_ends(f"{described.name} calls itself deeper than Python allows") from None
    raise RuleError(f"{described.name} failed{failure(error, file)}") from error


def failure(error: BaseException, file: str) -> str:
    """The words after "failed": the last line of `file` that the error passed through, and why."""
    where, source = _place(error, file)
    return f"{where}: {type(error).__name__}: {error}{source}"


def _place(error: BaseException, file: str) -> tuple[str, str]:
    from pathlib import Path
    from traceback import extract_tb

    lines = [frame for frame in extract_tb(error.__traceback__) if frame.filename == file]
    where = f" at line {lines[-1].lineno} of {Path(file).name}" if lines else ""
    source = f"\n  {lines[-1].line}" if lines and lines[-1].line else ""
    return where, source
