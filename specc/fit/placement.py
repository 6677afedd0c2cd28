"""Matches a job's needs with a profile, and says which limit the job meets."""

import math
from collections.abc import Iterator, Sequence

from specc.findings.finding import ERROR, Finding
from specc.findings.wording import counted, listed
from specc.fit.needs import ANY_GPU, Need, needs_of
from specc.fit.packing import Nodes, Pods, packs, room_for
from specc.fit.profile import Pool, has_other_model, profile_of, untolerated_taint
from specc.fit.rules import NO_MATCHING_NODE, NODE_TOO_SMALL, QUOTA_EXCEEDED, TOO_FEW_NODES
from specc.fit.scripts import check_script
from specc.fit.words import figure, words
from specc.model.platform import Duty
from specc.model.quantity import Quantity, parse_quantity
from specc.model.workload import Workload
from specc.spec.project import PROJECT_FILE, Cluster

_UNLIMITED = 10**60
_POD_SLOTS = "pods"


class Placement:
    """One job on one cluster. It has no `findings` unless they are certain."""

    def __init__(self, job: Workload, cluster: Cluster, partition: str | None = None) -> None:
        self.job, self.cluster = job, cluster
        self.profile = profile_of(cluster, partition)
        self.needs = needs_of(job, cluster)
        self.resources = list(dict.fromkeys(name for need in self.needs for name in need.amounts if name != _POD_SLOTS))
        # Batch schedulers count hosts, so there each replica takes a node of its own.
        self.shares_nodes = job.platform.system == "kubernetes"
        self.proved: bool | None = True
        self.findings = [*self._check_nodes(), *self._check_quota()]
        if job.script and self.profile.pools:
            self.findings += check_script(job, self.profile)

    @property
    def never_starts(self) -> bool:
        return any(finding.severity is ERROR for finding in self.findings)

    def _check_nodes(self) -> Iterator[Finding]:
        pools = self.profile.pools
        if not pools or not self.needs:
            return
        nodes = tuple(Nodes(pool.number, self._capacities(pool)) for pool in pools)
        shapes = tuple(map(self._shape, self.needs))
        rooms = [room_for(shape, nodes) for shape in shapes]
        for need, shape, room in zip(self.needs, shapes, rooms, strict=True):
            if room < need.pods:
                yield self._too_few(need, shape, room) if room else self._nowhere(need)
        if all(room >= need.pods for need, room in zip(self.needs, rooms, strict=True)):
            self.proved = packs(shapes, nodes)
            if self.proved is False:
                yield self._not_together()

    def _check_quota(self) -> Iterator[Finding]:
        for name, limit in self._quota().items():
            allowed, asked = parse_quantity(limit) or 0, self._total(name)
            if asked > allowed:
                most = max(self.needs, key=lambda need: need.pods * self._per_pod(need, name))
                first = next(amount for each, amount in most.amounts.items() if self._counts(each, name))
                terms = " + ".join(
                    f"{need.pods} × {figure(name, each)}" for need in self.needs if (each := self._per_pod(need, name))
                )
                yield QUOTA_EXCEEDED.at(
                    first if most.pods == 1 or self._per_pod(most, name) > allowed else most.role.replicas,
                    f"the job needs {words(name, asked)} ({terms}), "
                    f"and the quota on `{self.cluster.name}` is {figure(name, allowed)}",
                    "ask for fewer nodes, or for less on each",
                    related=[(first, "on each"), (self.cluster.settings.map("quota")[name], "the quota")],
                )

    def quota_use(self) -> dict[str, Quantity]:
        return {name: self._total(name) for name in self._quota()}

    def summary(self) -> str | None:
        """One line that says whether the job fits, how much it takes, and what was not checked."""
        if self.findings:
            first = min(self.findings, key=lambda finding: finding.severity is not ERROR)
            return f"{'never starts, since' if first.severity is ERROR else 'may start, but'} {first.message}"
        if not self.profile.pools and not self._quota():
            return None
        text = "fits" if self.profile.pools else "within the quota"
        if not self.proved:
            text = "may fit"
        if shares := list(self._shares()):
            text += f", with {' and '.join(shares)}"
        if unchecked := dict.fromkeys(self._unchecked()):
            text += f" (not checked: {', '.join(unchecked)})"
        return text

    def _shares(self) -> Iterator[str]:
        """How much of the cluster's GPUs, and of each quota, the job takes."""
        offered = sum(
            pool.number * amount
            for pool in self.profile.pools
            for name, amount in pool.offers.items()
            if self.profile.counts_as_gpu(name)
        )
        gpus = self._total(ANY_GPU)
        if gpus and offered:
            yield f"{gpus} of {counted(int(offered), 'GPU')}"
        for name, limit in self._quota().items():
            if asked := self._total(name):
                yield f"{figure(name, asked)} of a quota of {words(name, parse_quantity(limit) or 0)}"

    def _unchecked(self) -> Iterator[str]:
        if any(role.replicas.value is None and role.duty is not Duty.UNKNOWN for role in self.job.roles):
            yield "the number of nodes"
        if self.job.script and self.job.script.options.last("constraint", "nodelist"):
            yield "the choice of nodes by feature or name"
        if self.proved is None:
            yield "whether all roles pack together"
        if self.profile.pools:
            for need in self.needs:
                yield from self._unchecked_of(need)

    def _unchecked_of(self, need: Need) -> Iterator[str]:
        pools = self._allowed_pools(need)
        yield from need.unchecked
        for name in need.amounts:
            if any(self.profile.capacity(pool, name) is None for pool in pools):
                yield name
        for key, value in need.selector.items():
            if not any(self.profile.has_label(pool, key, value) for pool in pools):
                yield f"label `{key}`"
        if need.tolerations is None and any(pool.taints for pool in pools):
            yield "taints"

    def _allowed_pools(self, need: Need) -> list[Pool]:
        return [pool for pool in self.profile.pools if not self._keeps_out(pool, need)]

    def _capacities(self, pool: Pool) -> tuple[int, ...]:
        slots = self.profile.capacity(pool, _POD_SLOTS) if self.shares_nodes else 1
        amounts = (slots, *(self.profile.capacity(pool, name) for name in self.resources))
        return tuple(_UNLIMITED if amount is None else _thousandths(amount) for amount in amounts)

    def _shape(self, need: Need) -> Pods:
        amounts = (1, *(need.amounts[name].value if name in need.amounts else 0 for name in self.resources))
        allowed = (place for place, pool in enumerate(self.profile.pools) if not self._keeps_out(pool, need))
        return Pods(need.pods, tuple(map(_thousandths, amounts)), frozenset(allowed))

    def _keeps_out(self, pool: Pool, need: Need) -> bool:
        unmet = self.profile.unmet_label(pool, need.selector)
        return unmet is not None or has_other_model(pool, need) or untolerated_taint(pool, need) is not None

    def _lacking(self, pool: Pool, need: Need) -> list[str]:
        capacities = ((name, self.profile.capacity(pool, name)) for name in need.amounts)
        return [name for name, capacity in capacities if capacity is not None and capacity < need.amounts[name].value]

    def _nowhere(self, need: Need) -> Finding:
        """Not one pod can be placed. Nodes that are too small are the cause only if no larger one was ruled out."""
        pools, allowed = self.profile.pools, self._allowed_pools(need)
        large = [pool for pool in pools if not self._lacking(pool, need)]
        if finding := self._tainted(need, large):
            return finding
        near = [pool for pool in allowed if self._has_some_of_each(pool, need)]
        if near or (allowed and not large):
            return self._too_small(need, near or allowed, narrowed=len(allowed) < len(pools))
        candidates = large or pools
        return self._other_model(need, candidates) or self._unmatched(need, candidates)

    def _has_some_of_each(self, pool: Pool, need: Need) -> bool:
        """Nodes without any of a device are no near miss."""
        return all(self.profile.capacity(pool, name) != 0 for name in need.amounts)

    def _tainted(self, need: Need, pools: Sequence[Pool]) -> Finding | None:
        for pool in pools:
            taint = untolerated_taint(pool, need)
            if taint and self.profile.unmet_label(pool, need.selector) is None:
                return NO_MATCHING_NODE.at(
                    need.role.pod.gpus if need.role.pod.gpus.value else need.role.name,
                    f"the nodes of {self.profile.title} that could hold {self._one_pod(need)} have the taint `{taint}`",
                    "add it to the pod's `tolerations`",
                    spec_help="add it to `kubernetes.tolerations`, or name a GPU model whose `taints` list it",
                    related=[(taint, "not tolerated")],
                )
        return None

    def _other_model(self, need: Need, pools: Sequence[Pool]) -> Finding | None:
        model = need.role.pod.gpu_model
        if not model or not any(has_other_model(pool, need) for pool in pools):
            return None
        models = (pool.entry.text_or("gpu", "").rpartition(":")[0] for pool in self.profile.pools if pool.model)
        return NO_MATCHING_NODE.at(
            model,
            f"no node of {self.profile.title} has `{model}` GPUs",
            f"it has {listed(dict.fromkeys(models), 'and')}",
            related=[(self.cluster.settings.key("nodes"), "its nodes")],
        )

    def _unmatched(self, need: Need, pools: Sequence[Pool]) -> Finding:
        """Names the labels of the pod's selector that these nodes lack."""
        title, nodes = self.profile.title, self.cluster.settings.key("nodes")
        keys = [key for pool in pools if (key := self.profile.unmet_label(pool, need.selector)) is not None]
        if not keys:
            return self._too_small(need, pools, narrowed=False)
        unmet = {key: need.selector[key] for key in keys}
        values = dict.fromkeys(pool.labels[keys[0]] for pool in pools if keys[0] in pool.labels)
        labels = listed((f"{key}={value}" for key, value in unmet.items()), "and")
        noun = "labels" if len(unmet) > 1 else "label"
        return NO_MATCHING_NODE.at(
            need.cite_selector(keys[0], self.cluster),
            f"no node of {title} that could hold {self._one_pod(need)} has the {noun} {labels}",
            f"there `{keys[0]}` is {listed(values)}" if values else f"change it, or correct `nodes` in {PROJECT_FILE}",
            related=[(unmet[keys[0]], "the model's label"), (nodes, "its nodes")],
        )

    def _too_small(self, need: Need, pools: Sequence[Pool], narrowed: bool) -> Finding:
        """Names the resource that the nearest miss lacks."""
        fewest = min(len(self._lacking(pool, need)) for pool in pools)
        nearest = [pool for pool in pools if len(self._lacking(pool, need)) == fewest]
        if not fewest:
            return NODE_TOO_SMALL.at(need.role.name, f"the nodes of {self.profile.title} take no pods")
        name = self._lacking(nearest[0], need)[0]
        rivals = [pool for pool in nearest if name in self._lacking(pool, need)]
        best = max(rivals, key=lambda pool: self.profile.capacity(pool, name) or 0)
        return self._lacks_resource(need, name, best, narrowed)

    def _lacks_resource(self, need: Need, name: str, best: Pool, narrowed: bool) -> Finding:
        """`best` has the most of the resource. `narrowed` says that some nodes were ruled out for another reason."""
        most, asked = self.profile.capacity(best, name) or 0, need.amounts[name]
        larger = any((self.profile.capacity(pool, name) or 0) > most for pool in self.profile.pools)
        which = "that suits it otherwise " if larger or (narrowed and not most) else ""
        if most:
            offer, advice = f"more than {figure(name, most)}", f"ask for at most {figure(name, most)} on each node"
        else:
            offer, advice = "any", f"remove it, or correct `nodes` in {PROJECT_FILE}"
        return NODE_TOO_SMALL.at(
            asked,
            f"{self._one_pod(need)} needs {words(name, asked.value)}, and no node of {self.profile.title} "
            f"{which}has {offer}",
            advice,
            related=[(best.cite(name), "the most on one node")],
        )

    def _too_few(self, need: Need, shape: Pods, room: int) -> Finding:
        pools = self.profile.pools
        shut_out = [pool for place, pool in enumerate(pools) if place not in shape.allowed]
        others = sum(pool.number for pool in shut_out if not self._lacking(pool, need))
        advice = "ask for fewer, or for less on each"
        if others:
            advice += f"; the GPU model, a selector or a taint rules out {counted(others, 'more node')}"
        useful = [pool for pool in pools if pool not in shut_out and not self._lacking(pool, need)]
        return TOO_FEW_NODES.at(
            need.role.replicas,
            f"the job needs {self._all_pods(need)} at once, and {self.profile.title} has room for {room}",
            advice,
            related=[(pool.entry.text("count") or pool.entry, counted(pool.number, "node")) for pool in useful[:3]],
        )

    def _not_together(self) -> Finding:
        largest = max(self.needs, key=lambda need: (need.role.trains, need.pods))
        roles = " and ".join(map(self._all_pods, self.needs))
        advice = "ask for fewer nodes"
        if not all(need.role.trains for need in self.needs):
            advice += ", or leave some CPU and memory on them for the other roles"
        return TOO_FEW_NODES.at(
            largest.role.replicas,
            f"{self.profile.title} has room for each role alone, but not at once for {roles}",
            advice,
            related=[(self.cluster.settings.key("nodes"), "its nodes")],
        )

    def _quota(self) -> dict[str, str]:
        """A quota belongs to the cluster's own namespace."""
        if not self.cluster.is_home_of(self.job.namespace):
            return {}
        return dict(self.cluster.settings.map("quota").text_entries())

    def _counts(self, resource: str, towards: str) -> bool:
        return resource == towards or (towards == ANY_GPU and self.profile.counts_as_gpu(resource))

    def _per_pod(self, need: Need, name: str) -> Quantity:
        return sum(amount.value for resource, amount in need.amounts.items() if self._counts(resource, name))

    def _total(self, name: str) -> Quantity:
        return sum(need.pods * self._per_pod(need, name) for need in self.needs)

    def _one_pod(self, need: Need) -> str:
        return f"a `{need.role.name}` pod" if self.shares_nodes else "one node's part of the job"

    def _all_pods(self, need: Need) -> str:
        sizes = ", ".join(words(name, amount.value) for name, amount in need.amounts.items())
        number = counted(need.pods, f"`{need.role.name}` pod" if self.shares_nodes else "node")
        if not sizes:
            return number
        return f"{number} ({sizes} each)" if need.pods > 1 else f"{number} ({sizes})"


def _thousandths(value: Quantity) -> int:
    """Kubernetes' own finest unit."""
    return math.ceil(value * 1000)


def quota_use(job: Workload, cluster: Cluster) -> dict[str, Quantity]:
    """What the job needs at once of each resource that has a quota."""
    return Placement(job, cluster).quota_use() if cluster.settings.map("quota") else {}
