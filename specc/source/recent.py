"""Remembers results by the identity of an argument, for arguments that `functools.lru_cache` cannot hash."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Argument = TypeVar("Argument")
Result = TypeVar("Result")

_MOST = 64  # more than the jobs that are checked together


def remembers_recent(function: Callable[[Argument], Result]) -> Callable[[Argument], Result]:
    # Each entry holds on to its argument, so that no other object can get the same id.
    entries: dict[int, tuple[Argument, Result]] = {}

    @wraps(function)
    def remembering(argument: Argument) -> Result:
        entry = entries.get(id(argument))
        if entry is None:
            if len(entries) >= _MOST:
                entries.clear()
            entry = entries[id(argument)] = argument, function(argument)
        return entry[1]

    return remembering
