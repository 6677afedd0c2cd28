"""Checks what the project file says of a cluster's queues and partitions."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.findings.input_rules import INVALID_VALUE
from specc.findings.wording import suggestion
from specc.model.amounts import check_quantity
from specc.source.tree import Map
from specc.spec.project import Cluster


def check_queue_settings(cluster: Cluster) -> Iterator[Finding]:
    settings = cluster.settings
    if settings.has("queues") and settings.text("queueing") != "kueue":
        advice = "add `queueing: kueue`; Slurm's partitions go under `slurm.partitions`"
        yield INVALID_VALUE.at(settings.key("queues"), "`queues` lists the queues of Kueue", advice)
    for name in settings.map("queues"):
        yield from _check_flavors(settings.map("queues", name, "flavors"))
    yield from _check_partitions(settings)


def _check_flavors(flavors: Map) -> Iterator[Finding]:
    first_with: dict[str, str] = {}  # the first flavor that has each resource
    for name in flavors:
        quota = flavors.map(name, "quota")
        for resource, amount in quota.text_entries().items():
            yield from check_quantity(resource, amount)
        others = [first_with.setdefault(resource, name) for resource in quota]
        unlike = [other for other in others if flavors.map(other, "quota").keys() != quota.keys()]
        if unlike:
            yield INVALID_VALUE.at(
                quota,
                f"`{name}` shares some of its resources with `{unlike[0]}`, and Kueue takes only all or none",
                "list the same resources for both",
                related=[(flavors.map(unlike[0], "quota"), "the other's")],
            )


def _check_partitions(settings: Map) -> Iterator[Finding]:
    partitions = settings.map("slurm", "partitions")
    for name in (name for pool in settings.maps("nodes") for name in pool.texts("partitions")):
        if name not in partitions:
            advice = suggestion(name, partitions) if partitions else "list it there"
            yield INVALID_VALUE.at(name, f"`slurm.partitions` has no `{name}`", advice)
    defaults = [name for name in partitions if partitions.map(name).flag("default")]
    for second in defaults[1:]:
        message = f"`{defaults[0]}` is the default partition already"
        yield INVALID_VALUE.at(partitions.map(second).key("default"), message, "remove one of the two")
