"""The error protocol of the public functions."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from mega_brain_dagster.api.arguments import argument_check, blame_registry
from mega_brain_dagster.core.errors import MegaBrainError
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
    """As `logged`, for a function that returns a dict: a missing file gives a result with the status `failure`."""
    inner = logged(function)

    @wraps(function)
    def call(*arguments: _P.args, **options: _P.kwargs) -> dict[str, Any]:
        try:
            return inner(*arguments, **options)
        except FileNotFoundError as error:
            return {"status": "failure", "error": str(error)}

    return call
