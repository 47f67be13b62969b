"""Makes an exception one more way for a loop to end, so that a rule may catch it around the loop."""

from collections.abc import Callable
from functools import wraps
from types import TracebackType
from typing import Any

from hearthrule.engine.solve.freezing import UnfreezableError, freeze
from hearthrule.errors import RuleError

FAULTS = (RuleError, RecursionError)
"""What says that a rule cannot be solved, rather than how one of its paths came out."""


class Raised(tuple[Any, ...]):
    """A final state. Those of equal exceptions merge."""

    error: Exception
    traceback: TracebackType | None

    def again(self) -> Exception:
        return self.error.with_traceback(self.traceback)


def caught(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, giving a `Raised` where it would raise."""

    @wraps(function)
    def catching(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except FAULTS:
            raise
        except Exception as error:
            try:
                raised = Raised((Raised, type(error), freeze((error.args, vars(error)))))
            except UnfreezableError:
                raise error from None
            raised.error, raised.traceback = error, error.__traceback__
            return raised

    return catching
