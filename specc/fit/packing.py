"""Whether pods of a few shapes can all be placed at once on nodes of a few sizes.

This is bin packing, so an answer is either proved or withheld. Equal pods and equal nodes are
handled as one, which makes the cost independent of how many there are.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

Amounts: TypeAlias = tuple[int, ...]  # one for each resource, in an order that the caller picks

_SEARCH_STEPS = 100_000


class Nodes(NamedTuple):
    number: int
    capacity: Amounts


class Pods(NamedTuple):
    number: int
    demand: Amounts  # not all zero
    allowed: frozenset[int]  # positions in the list of `Nodes`


def room_for(pods: Pods, nodes: Sequence[Nodes]) -> int:
    """How many such pods the nodes hold, with nothing else on them."""
    return sum(nodes[place].number * _times(pods.demand, nodes[place].capacity) for place in pods.allowed)


@lru_cache(maxsize=256)
def packs(pods: tuple[Pods, ...], nodes: tuple[Nodes, ...]) -> bool | None:
    """None where neither a placement nor a proof that there is none was found in time."""
    if not all(_within_bounds(shape, pods, nodes) for shape in pods):
        return False
    return _first_fit(pods, nodes) or _search(pods, nodes)


def _times(demand: Amounts, free: Amounts) -> int:
    return min(have // need for need, have in zip(demand, free, strict=True) if need)


def _after(free: Amounts, demand: Amounts, times: int) -> Amounts:
    return tuple(have - need * times for have, need in zip(free, demand, strict=True))


def _within_bounds(shape: Pods, pods: Sequence[Pods], nodes: Sequence[Nodes]) -> bool:
    """Pods confined to this shape's nodes share their resources, and each that is as large takes one of its places."""
    confined = [other for other in pods if other.allowed <= shape.allowed]
    if sum(other.number * _times(shape.demand, other.demand) for other in confined) > room_for(shape, nodes):
        return False
    return all(
        sum(other.number * other.demand[resource] for other in confined)
        <= sum(nodes[place].number * nodes[place].capacity[resource] for place in shape.allowed)
        for resource in range(len(shape.demand))
    )


def _first_fit(pods: Sequence[Pods], nodes: Sequence[Nodes]) -> bool:
    """Fills node after node, the pods with the fewest places first. It settles nearly every job that fits."""
    groups = [(place, each.number, each.capacity) for place, each in enumerate(nodes)]
    for shape in sorted(pods, key=lambda shape: room_for(shape, nodes)):
        left, regrouped = shape.number, []
        for place, number, free in groups:
            each = _times(shape.demand, free) if place in shape.allowed else 0
            full = min(number, left // each) if each else 0
            rest = left - full * each if each and full < number else 0
            left -= full * each + rest
            parts = (full, each), (int(rest > 0), rest), (number - full - (rest > 0), 0)
            regrouped += [(place, some, _after(free, shape.demand, taken)) for some, taken in parts if some]
        if left:
            return False
        groups = regrouped
    return True


def _search(pods: Sequence[Pods], nodes: Sequence[Nodes]) -> bool | None:
    """Exact. Deals the rarer shapes out node by node, at the least cost in places for the commonest one."""
    *rare, common = sorted(pods, key=lambda shape: shape.number)
    wanted = tuple(shape.number for shape in rare)
    if math.prod(number + 1 for number in wanted) > _SEARCH_STEPS // 10:
        return None
    spare = room_for(common, nodes) - common.number
    lost = {wanted: 0}  # the fewest places given up, by the rare pods that are still to place
    steps = 0
    for place, (number, capacity) in enumerate(nodes):
        before = _times(common.demand, capacity)
        loads = [
            (load, before - _times(common.demand, free) if place in common.allowed else 0)
            for load, free in _loads(rare, place, capacity)
        ]
        steps += len(loads)
        for _ in range(min(number, sum(wanted))):
            if (steps := steps + len(lost) * len(loads)) > _SEARCH_STEPS:
                return None
            previous = dict(lost)
            for left, cost in previous.items():
                for load, more in loads:
                    still = tuple(max(waiting - taken, 0) for waiting, taken in zip(left, load, strict=True))
                    if cost + more < lost.get(still, spare + 1):
                        lost[still] = cost + more
            if (0,) * len(wanted) in lost:
                return True
            if lost == previous:
                break
    return False


def _loads(shapes: Sequence[Pods], place: int, free: Amounts) -> Iterator[tuple[tuple[int, ...], Amounts]]:
    """Every mix of these shapes that one node holds, with what it then has left."""
    if not shapes:
        yield (), free
        return
    first, *others = shapes
    most = min(first.number, _times(first.demand, free)) if place in first.allowed else 0
    for taken in range(most + 1):
        for load, left in _loads(others, place, _after(free, first.demand, taken)):
            yield (taken, *load), left
