"""The public Python names, and what they return, as plain data."""

import inspect
from datetime import date

import looseends


def signatures():
    """A record is for reading and not for constructing, so only functions have one."""
    found = {name: getattr(looseends, name) for name in looseends.__all__}
    return {name: _signature(one) if inspect.isroutine(one) else {} for name, one in found.items()}


def _signature(function):
    described = {}
    for position, one in enumerate(inspect.signature(function).parameters.values()):
        described[one.name] = {"by_name": one.kind is not one.POSITIONAL_ONLY}
        if one.kind is not one.KEYWORD_ONLY:
            described[one.name]["position"] = position
        if one.default is not one.empty:
            described[one.name]["default"] = repr(one.default)
    return described


def evaluate(expression):
    try:
        return _as_data(eval(expression, {"looseends": looseends, "date": date}))
    except looseends.LooseEndsError:
        return {"raises": "LooseEndsError"}


def _as_data(value):
    if isinstance(value, str):
        return str.__str__(value)  # kinds, stages and reasons compare equal to their strings
    if isinstance(value, date):
        return {"date": value.isoformat()}
    if isinstance(value, tuple):
        return [_as_data(one) for one in value]
    if isinstance(value, dict):
        return {key: _as_data(one) for key, one in value.items()}
    classes = [name for name in looseends.__all__ if type(value) is getattr(looseends, name)]
    if not classes:
        return "<method>" if callable(value) else value
    return {"class": classes} | {
        name: _as_data(getattr(value, name)) for name in dir(value) if name[0] != "_"
    }
