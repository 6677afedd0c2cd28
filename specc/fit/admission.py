"""Whether one of Kueue's queues can ever admit a job, with nothing else in it or in its cohort."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from specc.findings.finding import Finding
from specc.findings.wording import listed
from specc.fit.needs import Amount, Need, needs_of
from specc.fit.profile import is_tolerated
from specc.fit.rules import NEVER_ADMITTED
from specc.fit.words import figure, words
from specc.model.quantity import Quantity
from specc.model.workload import Workload
from specc.source.origin import Located
from specc.source.tree import Scalar
from specc.spec.project import Cluster, parse_taint

_MAY_SHRINK = "kueue.x-k8s.io/job-min-parallelism"


class Quota(NamedTuple):
    most: Quantity | None  # with all that the queue can borrow; None if that is not known
    text: Scalar


class Flavor(NamedTuple):
    """One kind of node in a queue. Flavors with the same resources are alternatives to each other."""

    name: Scalar
    quotas: Mapping[str, Quota]  # by resource
    labels: Mapping[str, Scalar] = {}
    taints: Sequence[Scalar] = ()  # those that a pod must tolerate by itself


class Queue(NamedTuple):
    name: Scalar
    flavors: Sequence[Flavor]
    at: Located  # where its resources are listed


class _Demand(NamedTuple):
    """What all pods of one role ask of some alternative flavors. They must all take the same one."""

    need: Need
    amounts: Mapping[str, Quantity]
    flavors: Sequence[Flavor]  # those that suit its selector and tolerations


def check_admission(job: Workload, queue: Queue, cluster: Cluster) -> Iterator[Finding]:
    needs = needs_of(job, cluster)
    yield from _check_coverage(needs, queue, cluster)
    groups: dict[frozenset[str], list[Flavor]] = {}
    for flavor in queue.flavors:
        groups.setdefault(frozenset(flavor.quotas), []).append(flavor)
    for flavors in groups.values():
        demands = [demand for need in needs if (demand := _demand(job, need, flavors)).amounts]
        if unsuited := [demand.need for demand in demands if not demand.flavors]:
            yield _no_flavor(job, unsuited[0], flavors[0], queue, cluster)
        elif finding := _check_quotas(demands, queue):
            yield finding


def _check_coverage(needs: Sequence[Need], queue: Queue, cluster: Cluster) -> Iterator[Finding]:
    covered = {resource for flavor in queue.flavors for resource in flavor.quotas}
    ignored = tuple(cluster.settings.texts("kueue_ignores"))
    asked = {resource: amount for need in needs for resource, amount in need.amounts.items()}
    missing = [resource for resource in asked if resource not in covered and not resource.startswith(ignored)]
    if missing:
        yield NEVER_ADMITTED.at(
            asked[missing[0]],
            f"the job requests {listed(missing, 'and')}, for which the queue `{queue.name}` has no quota",
            "have its ClusterQueue cover each; if Kueue is configured to ignore one, add that to `kueue_ignores`",
            related=[(queue.at, "what it covers")],
        )


def _demand(job: Workload, need: Need, flavors: Sequence[Flavor]) -> _Demand:
    # Kueue counts an elastic job at the size that it starts with, unless the job lets Kueue shrink it.
    may_shrink = job.documents[0].map(*job.platform.job_template, "metadata", "annotations").has(_MAY_SHRINK)
    pods = 1 if may_shrink else need.role.replicas.value or 0
    amounts = {name: each.value * pods for name, each in _requests(need).items() if name in flavors[0].quotas}
    suitable = [each for each in flavors if not _other_label(need, each) and not _repelling_taint(job, need, each)]
    return _Demand(need, amounts, suitable)


def _requests(need: Need) -> dict[str, Amount]:
    """A queue can also have a quota of pods."""
    return {**need.amounts, "pods": Amount(1, need.role.replicas.at)}


def _other_label(need: Need, flavor: Flavor) -> str | None:
    """A node label that the role and the flavor both set, to different values."""
    return next((key for key, value in flavor.labels.items() if need.selector.get(key, value) != value), None)


def _repelling_taint(job: Workload, need: Need, flavor: Flavor) -> Scalar | None:
    if job.platform.partial_pods:
        return None  # its runtime may add tolerations
    tolerations = need.role.pod.spec.maps("tolerations")
    for taint in flavor.taints:
        key, value, effect = parse_taint(taint)
        if effect != "PreferNoSchedule" and not is_tolerated(tolerations, key, value, effect):
            return taint
    return None


def _check_quotas(demands: list[_Demand], queue: Queue) -> Finding | None:
    for demand in demands:
        if all(_lacking(flavor, demand) for flavor in demand.flavors):
            return _too_large(demand, queue)
    for demand in demands:
        # Roles that can take only this role's flavors share the quota of those.
        sharing = [other for other in demands if all(each in demand.flavors for each in other.flavors)]
        for resource in demand.amounts:
            if finding := _check_sum(sharing, demand.flavors, resource, queue):
                return finding
    return None


def _lacking(flavor: Flavor, demand: _Demand) -> list[str]:
    limits = ((name, flavor.quotas[name].most) for name in demand.amounts)
    return [name for name, most in limits if most is not None and demand.amounts[name] > most]


def _no_flavor(job: Workload, need: Need, flavor: Flavor, queue: Queue, cluster: Cluster) -> Finding:
    """Gives the reason for which the first flavor is ruled out."""
    if key := _other_label(need, flavor):
        return NEVER_ADMITTED.at(
            need.cite_selector(key, cluster),
            f"no flavor of the queue `{queue.name}` suits a pod that selects `{key}: {need.selector[key]}`",
            "name another queue, or remove it: Kueue adds the labels of the flavor that it chooses",
            related=[(flavor.labels[key], f"the nodes of `{flavor.name}`")],
        )
    taint = _repelling_taint(job, need, flavor) or flavor.name
    return NEVER_ADMITTED.at(
        need.role.name,
        f"no flavor of the queue `{queue.name}` suits a `{need.role.name}` pod, which does not tolerate `{taint}`",
        "add it to the pod's `tolerations`",
        spec_help="add it to `kubernetes.tolerations`",
        related=[(taint, f"the taint of `{flavor.name}`")],
    )


def _too_large(demand: _Demand, queue: Queue) -> Finding:
    """Names the resource that the nearest miss lacks."""
    fewest = min(len(_lacking(flavor, demand)) for flavor in demand.flavors)
    nearest = [flavor for flavor in demand.flavors if len(_lacking(flavor, demand)) == fewest]
    resource = _lacking(nearest[0], demand)[0]
    rivals = [flavor for flavor in nearest if resource in _lacking(flavor, demand)]
    best = max(rivals, key=lambda flavor: flavor.quotas[resource].most or 0)
    return _over_quota([demand], [best], resource, queue)


def _check_sum(demands: list[_Demand], flavors: Sequence[Flavor], resource: str, queue: Queue) -> Finding | None:
    limits = [flavor.quotas[resource].most for flavor in flavors]
    asking = [demand for demand in demands if resource in demand.amounts]
    if None in limits or sum(each.amounts[resource] for each in asking) <= sum(filter(None, limits)):
        return None
    return _over_quota(asking, flavors, resource, queue)


def _over_quota(demands: list[_Demand], flavors: Sequence[Flavor], resource: str, queue: Queue) -> Finding:
    asked = sum(demand.amounts[resource] for demand in demands)
    most = sum(flavor.quotas[resource].most or 0 for flavor in flavors)
    largest = max(demands, key=lambda demand: demand.amounts[resource]).need
    of_one_pod = _requests(largest)[resource]
    message = f"the job needs {words(resource, asked)}, and the queue `{queue.name}` admits {figure(resource, most)}"
    if sum(resource in flavor.quotas for flavor in queue.flavors) > len(flavors):
        message += f" in {listed((flavor.name for flavor in flavors), 'and')}, the best that suits it"
    return NEVER_ADMITTED.at(
        of_one_pod if of_one_pod.value > most or largest.role.replicas.value == 1 else largest.role.replicas,
        message,
        "ask for less, or name a larger queue",
        related=[(flavor.quotas[resource].text, f"the quota of `{flavor.name}`") for flavor in flavors],
    )
