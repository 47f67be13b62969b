"""Fills a record from named values, as they come from a settings file or a row of a sheet."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import REQUIRED, Parameter, parameters_of
from hearthrule.errors import InputError, did_you_mean, listing, quote

R = TypeVar("R")


@cache
def record_parameters(record: Any) -> dict[str, Parameter]:
    return {slug(parameter.name): parameter for parameter in parameters_of(record, skip=0)}


def read_record(record: Callable[..., R], values: Mapping[str, Any]) -> R:
    parameters = record_parameters(record)
    read = {}
    for key, value in values.items():
        parameter = parameters.get(slug(key))
        if parameter is None:
            names = [known.name for known in parameters.values()]
            raise InputError(f"{quote(key)} is not a key here.{did_you_mean(key, names)}")
        if parameter.name in read:
            raise InputError(f"{parameter.name} is given twice.")
        read[parameter.name] = parameter.read(value)
    if missing := [
        item.name for item in parameters.values() if item.default is REQUIRED and item.name not in read
    ]:
        raise InputError(f"It needs a value for {listing(missing)}.")
    return record(**read)
