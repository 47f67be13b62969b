"""The one place that says which code the engine takes on trust. It is told by the module that it was written in.

A rule of ours skips the checks that `Rule.is_vetted` lists, and its lines are neither counted nor blamed. Pure code is
also not looked into or watched when a call is proved. This guards against slips, and is no sandbox.
"""

from types import FunctionType
from typing import Any

_PACKAGE = "hearthrule."
_PURE = tuple(_PACKAGE + part for part in ("engine.", "rulebook.", "dice.", "words.", "errors"))


def is_ours(code: Any) -> bool:
    """Of a function, a class, or the globals of running code."""
    return _is_from(code, _PACKAGE)


def is_pure(code: Any) -> bool:
    """Whether it is from where functions depend on their arguments alone, and objects do not change."""
    return _is_from(code, _PURE)


def _is_from(code: Any, homes: str | tuple[str, ...]) -> bool:
    module = code.get("__name__") if type(code) is dict else code.__module__
    if not (isinstance(module, str) and module.startswith(homes)):
        return False
    # `functools.wraps` gives a function another's module, but not its globals.
    return type(code) is not FunctionType or _is_from(code.__globals__, homes)
