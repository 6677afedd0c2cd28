"""The repairs that a finding can propose, each with exactly one right outcome."""

from typing import NamedTuple, TypeAlias

from specc.source.tree import Map, Scalar


class Replace(NamedTuple):
    """Give a key or a value other text."""

    old: Scalar
    new: str


class Quote(NamedTuple):
    """Make a value text, or with `quoted=False` the number or boolean that it spells."""

    value: Scalar
    quoted: bool = True


class Insert(NamedTuple):
    """Add a value below `parent`, making the mappings on the way."""

    parent: Map
    path: tuple[str, ...]
    value: str


class Move(NamedTuple):
    """Take `key` with its value out of `parent`, and put it into the mapping at `path` below `destination`."""

    parent: Map
    key: str
    destination: Map
    path: tuple[str | int, ...]


class Rewrite(NamedTuple):
    """Put text in the place of a key's whole value."""

    parent: Map
    key: str
    value: str


Fix: TypeAlias = Replace | Quote | Insert | Move | Rewrite
