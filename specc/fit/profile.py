"""A cluster's `nodes`, read for what they prove. What the project file leaves out may be anything."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from specc.fit.needs import ANY_GPU, Need
from specc.model.quantity import Quantity, parse_quantity
from specc.model.workload import is_gpu
from specc.source.tree import Map, Scalar
from specc.spec.project import Cluster, gpu_resource, parse_taint


class Pool(NamedTuple):
    """Equal nodes."""

    entry: Map
    number: int
    model: str  # in lower case; empty if the GPUs have no name
    gpu_resource: str
    offers: Mapping[str, Quantity]
    labels: Mapping[str, Scalar]  # with those of its GPU model
    taints: tuple[Scalar, ...]  # likewise, and only those that keep pods away

    def cite(self, resource: str) -> Scalar | Map:
        key = "gpu" if resource == self.gpu_resource else resource
        return self.entry.map("extra").text(resource) or self.entry.text(key) or self.entry


class Profile:
    def __init__(self, cluster: Cluster, partition: str | None = None) -> None:
        """With a partition of Slurm, it has only the nodes that are in that."""
        self.cluster = cluster
        self.title = f"the partition `{partition}`" if partition else f"`{cluster.name}`"
        entries, models = cluster.settings.maps("nodes"), cluster.settings.map("gpus")
        self.pools = [_pool(entry, cluster) for entry in entries if _may_be_in(entry, partition)]
        self._model_labels = {name.lower(): models.map(name, "labels").text_entries() for name in models}
        self._gpus = {pool.gpu_resource for pool in self.pools} | {_resource(cluster, name) for name in models}
        self._listed_labels = {key for entry in entries for key in entry.map("labels")}
        self._listed_devices = _devices_in(entries, cluster)

    def counts_as_gpu(self, resource: str) -> bool:
        return resource == ANY_GPU or resource in self._gpus or is_gpu(resource)

    def capacity(self, pool: Pool, resource: str) -> Quantity | None:
        """Of one node; None if the profile does not say."""
        if resource in pool.offers:
            return pool.offers[resource]
        if resource in self._gpus or (resource in self._listed_devices and pool.entry.has("extra")):
            return 0
        if is_gpu(resource):
            other_vendor = resource.partition("/")[0] != pool.gpu_resource.partition("/")[0]
            if not pool.offers[pool.gpu_resource] or (other_vendor and pool.model in self._model_labels):
                return 0
        return None

    def has_label(self, pool: Pool, key: str, value: str) -> bool | None:
        if key in pool.labels:
            return pool.labels[key] == value
        return False if key in self._listed_labels and pool.entry.has("labels") else None

    def unmet_label(self, pool: Pool, selector: Mapping[str, Scalar]) -> str | None:
        """The key of a selector that rules these nodes out."""
        for key, value in selector.items():
            if self.has_label(pool, key, value) is False:
                return key
        # A model's labels select that model, so nodes with another lack at least one of them.
        for model, labels in self._model_labels.items():
            if pool.model not in ("", model) and labels.items() <= selector.items():
                for key in labels.keys() - pool.labels.keys():
                    return key
        return None


_PROFILES: dict[tuple[int, str | None], Profile] = {}


def profile_of(cluster: Cluster, partition: str | None = None) -> Profile:
    """Read once for all jobs. A profile holds on to its settings, so their id is not used again."""
    key = id(cluster.settings), partition
    if key not in _PROFILES:
        _PROFILES[key] = Profile(cluster, partition)
    return _PROFILES[key]


def _devices_in(entries: Iterable[Map], cluster: Cluster) -> set[str]:
    """On Kubernetes a name without a `/`, such as `pods`, is something that every node has."""
    names = {name for entry in entries for name in entry.map("extra")}
    return {name for name in names if "/" in name or cluster.system == "slurm"}


def _may_be_in(entry: Map, partition: str | None) -> bool:
    return partition is None or not entry.has("partitions") or partition in entry.texts("partitions")


def has_other_model(pool: Pool, need: Need) -> bool:
    wanted = need.role.pod.gpu_model
    return bool(wanted and wanted.known and pool.model and pool.model != wanted.lower())


def untolerated_taint(pool: Pool, need: Need) -> Scalar | None:
    if need.tolerations is None:
        return None
    for taint in pool.taints:
        key, value, effect = parse_taint(taint)
        # Many clusters admit a pod with a toleration for each device that it requests.
        if not (key in need.amounts and effect == "NoSchedule") and not is_tolerated(
            need.tolerations, key, value, effect
        ):
            return taint
    return None


def is_tolerated(tolerations: Iterable[Map], key: str, value: str, effect: str) -> bool:
    return any(
        (each.text("key") or key) == key
        and (each.text("effect") or effect) == effect
        and ((each.text("operator") or "Equal") != "Equal" or (each.text("value") or "") == value)
        for each in tolerations
    )


def _resource(cluster: Cluster, model: str | None) -> str:
    return gpu_resource(cluster, model) if cluster.system == "kubernetes" else ANY_GPU


def _pool(entry: Map, cluster: Cluster) -> Pool:
    model, _, gpus = entry.text_or("gpu", "0").rpartition(":")
    resource = _resource(cluster, model or None)
    offers = {resource: int(gpus), **_other_offers(entry)}
    of_model = cluster.gpu_model(model) if model else None
    sources = [of_model, entry] if of_model else [entry]
    labels = {key: value for section in sources for key, value in section.map("labels").text_entries().items()}
    taints = (taint for section in sources for taint in section.texts("taints"))
    repelling = tuple(taint for taint in taints if parse_taint(taint)[2] in ("NoSchedule", "NoExecute"))
    return Pool(entry, int(entry.text_or("count", "1")), model.lower(), resource, offers, labels, repelling)


def _other_offers(entry: Map) -> dict[str, Quantity]:
    """What a node has besides its GPUs."""
    sizes = {name: size for name in ("cpu", "memory") if (size := entry.text(name))}
    return {name: parse_quantity(size) or 0 for name, size in (sizes | entry.map("extra").text_entries()).items()}
