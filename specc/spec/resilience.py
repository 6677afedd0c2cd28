"""What a spec asks to happen when its job loses a node: `preemptible` and `elastic`."""

from typing import NamedTuple

from specc.model.counts import Number
from specc.spec.model import Spec

DEFAULT_RESTARTS = 3


class Elastic(NamedTuple):
    min_nodes: Number
    restarts: Number


def is_preemptible(spec: Spec) -> bool:
    return spec.settings.flag("preemptible")


def elastic_of(spec: Spec) -> Elastic | None:
    section = spec.settings.map("elastic")
    fewest, restarts = section.text("min_nodes"), section.text_or("restarts", str(DEFAULT_RESTARTS))
    if fewest is None:
        return None
    return Elastic(Number(int(fewest), fewest.at), Number(int(restarts), restarts.at))


def outlives_lost_pods(spec: Spec) -> bool:
    return is_preemptible(spec) or elastic_of(spec) is not None
