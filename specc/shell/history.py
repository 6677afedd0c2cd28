"""A mapping that can be seen as it was at any earlier moment, without a copy for each moment."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from specc.source.tree import Scalar


class History:
    """Each command keeps a `Moment` of the exported variables, so a script's memory grows only with its changes."""

    def __init__(self, earlier: Mapping[str, Scalar]) -> None:
        self.earlier = earlier  # what holds for a name until it is changed here
        self.times: dict[str, list[int]] = {}
        self.values: dict[str, list[Scalar | None]] = {}
        self._now = Moment(self, 0)

    def set(self, name: str, value: Scalar | None) -> None:
        """None removes the name."""
        if value is None and name not in self.times and name not in self.earlier:
            return
        self._now = Moment(self, self._now.time + 1)
        self.times.setdefault(name, []).append(self._now.time)
        self.values.setdefault(name, []).append(value)

    def now(self) -> "Moment":
        return self._now


class Moment(Mapping[str, Scalar]):
    __slots__ = ("history", "time")

    def __init__(self, history: History, time: int) -> None:
        self.history = history
        self.time = time

    def _find(self, name: str) -> Scalar | None:
        changes = bisect_right(self.history.times.get(name, ()), self.time)
        return self.history.values[name][changes - 1] if changes else self.history.earlier.get(name)

    def __getitem__(self, name: str) -> Scalar:
        value = self._find(name)
        if value is None:
            raise KeyError(name)
        return value

    def get(self, name: str, default: Any = None) -> Any:
        value = self._find(name)
        return default if value is None else value

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._find(name) is not None

    def __iter__(self) -> Iterator[str]:
        earlier = self.history.earlier
        yield from (name for name in earlier if name in self)
        for name, times in self.history.times.items():
            if times[0] > self.time:
                return
            if name not in earlier and name in self:
                yield name

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


def unseen_names(variables: Mapping[str, Scalar], seen: set[History]) -> Iterator[str]:
    """Each name that the mapping has at any moment, but for those of the histories in `seen`, which it adds to.

    Asking this of every command of a script takes time by the script's changes, and not by their square.
    """
    while isinstance(variables, Moment):
        if variables.history in seen:
            return
        seen.add(variables.history)
        yield from variables.history.times
        variables = variables.history.earlier
    yield from variables


def names_passing(variables: Mapping[str, Scalar], test: Callable[[str], object]) -> list[str]:
    """The mapping's names that pass the test. Once a script is evaluated, its commands share this search."""
    if not isinstance(variables, Moment):
        return list(filter(test, variables))
    return [name for name in _ever_passing(variables.history, test) if name in variables]


@lru_cache(maxsize=32)
def _ever_passing(history: History, test: Callable[[str], object]) -> list[str]:
    return list(dict.fromkeys([*names_passing(history.earlier, test), *filter(test, history.times)]))


def with_changes(earlier: Mapping[str, Scalar], changes: Mapping[str, Scalar | None]) -> Mapping[str, Scalar]:
    """The mapping with these values, and without the names that have None. Nothing is copied."""
    if not changes:
        return earlier
    history = History(earlier)
    for name, value in changes.items():
        history.set(name, value)
    return history.now()
