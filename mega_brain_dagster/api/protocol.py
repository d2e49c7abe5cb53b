"""The decorators that give the public functions their argument checks and their handling of errors."""

import inspect
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import wraps
from numbers import Integral
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error

_P = ParamSpec("_P")
_R = TypeVar("_R")


def logged(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Check the arguments' types. Log any error with its stack trace, and raise it."""
    check = argument_check(function)

    @wraps(function)
    def call(*arguments: _P.args, **options: _P.kwargs) -> _R:
        try:
            check(*arguments, **options)
            return function(*arguments, **options)
        except Exception as error:
            log_error(Home.locate(), error, during=function.__name__)
            if not isinstance(error, MegaBrainError | OSError):
                blame_registry(function, arguments, options)
            raise

    return call


def reported(function: Callable[_P, dict[str, Any]]) -> Callable[_P, dict[str, Any]]:
    """Wrap a function as `logged` does, and turn a missing file into a result with the status `failure`."""
    inner = logged(function)

    @wraps(function)
    def call(*arguments: _P.args, **options: _P.kwargs) -> dict[str, Any]:
        try:
            return inner(*arguments, **options)
        except FileNotFoundError as error:
            return {"status": "failure", "error": str(error)}

    return call


_CALLED: Mapping[type, str] = {
    str: "a string",
    int: "a whole number",
    bool: "True or False",
    dict: "a dict",
    date: "a date",
    os.PathLike: "a path",
    Iterable: "a list",
    Sequence: "a list",
    NoneType: "None",
}


def argument_check(function: Callable[..., Any]) -> Callable[..., None]:
    """Return a function with the same parameters, which raises `UsageError` for an argument of a wrong type.

    A parameter with any type but the plain ones of `_CALLED` is left to the function itself.
    """
    parameters = inspect.signature(function).parameters
    annotated = {name: _classes(parameter.annotation) for name, parameter in parameters.items()}
    allowed = {name: kinds for name, kinds in annotated.items() if _CALLED.keys() >= set(kinds)}

    def check(*arguments: object, **options: object) -> None:
        for name, value in (*zip(parameters, arguments, strict=False), *options.items()):
            if name in allowed and not any(_is_a(value, kind) for kind in allowed[name]):
                wanted = " or ".join(_CALLED[kind] for kind in allowed[name])
                found = "None" if value is None else f"{reprlib.repr(value)} ({type(value).__name__})"
                remedy = _remedy(name, value, allowed[name])
                raise UsageError(f"{function.__name__}: {name} is {found}, but it must be {wanted}.{remedy}")

    return check


def blame_registry(function: Callable[..., Any], arguments: Sequence[object], options: Mapping[str, object]) -> None:
    """Raise `UsageError` if a failed call's `registry` is misshapen. Checking before each call would be slow."""
    given = dict(zip(inspect.signature(function).parameters, arguments, strict=False), **options)
    if isinstance(registry := given.get("registry"), dict):
        from mega_brain_dagster.exchange.registry_file import registry_faults

        if faults := registry_faults(registry):
            raise UsageError(
                f"{function.__name__}: in registry, {faults[0]} Mend it, or start from load_registry() or {{}}."
            )


def _classes(annotation: Any) -> tuple[type, ...]:
    """Return the classes that an annotation allows."""
    choices = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    return tuple(get_origin(choice) or choice for choice in choices)


def _is_a(value: object, kind: type) -> bool:
    """Tell whether a value is of a type. Numbers and truth values may be numpy's, and "no" is no truth value."""
    if kind is bool:
        return value is None or ((isinstance(value, int) or type(value).__name__ == "bool") and value in (0, 1))
    if kind is int:
        return isinstance(value, Integral) and not isinstance(value, bool)
    return isinstance(value, kind) and not (kind in (Iterable, Sequence) and isinstance(value, bytes))


def _remedy(name: str, value: object, allowed: Sequence[type]) -> str:
    """Return a hint on what to pass in place of a value of the wrong type."""
    if str in allowed and isinstance(value, bytes):
        return f" Pass {name}.decode()."
    if str in allowed and isinstance(value, os.PathLike):
        return f" Pass str({name}) for the path, or {name}.read_text() for what the file holds."
    if str in allowed and isinstance(value, Integral) and not isinstance(value, bool):
        return f" Pass {str(value)!r}."
    if str in allowed and isinstance(value, Iterable) and not isinstance(value, Mapping):
        return " Call the function once for each item."
    return " Pass {} for an empty one." if dict in allowed else ""
