"""The cores and GPUs that the Ray cluster of a job has, where the job or its script states them."""

from typing import NamedTuple

from specc.launchers.ray import start_options
from specc.model.counts import Count, count_of, product, total
from specc.model.quantity import parse_quantity
from specc.model.totals import totals_of, training_nodes
from specc.model.workload import Role
from specc.programs.entry.values import Known, integer_in
from specc.rules.programs.run import Run


class Capacity(NamedTuple):
    in_all: int
    largest_node: Count
    is_certain: bool = True  # false if further nodes may join


def capacity_of(run: Run, resource: str) -> Capacity | None:
    """`resource` is `CPU` or `GPU`. None if it is unknown."""
    if run.job.elastic or run.job.platform.adds_nodes:
        return None
    stated = _of_init(run, resource) or _of_lone_head(run, resource)
    if stated or _may_reach_other_cluster(run):
        return stated
    return _reserved_gpus(run) if resource == "GPU" else _cores_of_pods(run)


def _of_init(run: Run, resource: str) -> Capacity | None:
    """`ray.init` takes these numbers only for a cluster that it starts by itself."""
    call = run.trace.first_certain(("ray",), "init") if run.trace else None
    given = call.keywords.get(f"num_{resource.lower()}s") if call else None
    number = integer_in(given)
    if not isinstance(given, Known) or number is None or run.job.platform.framework == "ray":
        return None
    return Capacity(number, Count(number, given.at))


def _of_lone_head(run: Run, resource: str) -> Capacity | None:
    starts = [(each, options) for each in run.role.behaviour.programs if (options := start_options(each.command))]
    if len(starts) != 1 or not run.job.script or (training_nodes(run.job) or 1) > 1:
        return None
    program, options = starts[0]
    stated = options.value(f"num-{resource.lower()}s")
    if stated is None or not options.last("head") or program.command.conditional:
        return None
    count = count_of(stated)
    return None if count.value is None else Capacity(count.value, count, run.job.platform.transport is not None)


def _may_reach_other_cluster(run: Run) -> bool:
    """One pod or container may be only the driver, or one node of several."""
    is_whole = run.job.platform.roles or run.job.platform.transport or run.job.platform.framework == "ray"
    spans_nodes = run.variable("RAY_ADDRESS") is not None or any("ray" in word for word in run.line.words)
    has_ray_command = any(each.command.program == "ray" for each in run.role.behaviour.programs)
    return not is_whole and (spans_nodes or has_ray_command or not run.offered_gpus.value)


def _reserved_gpus(run: Run) -> Capacity | None:
    if run.job.platform.is_plain_script:
        gpus = run.offered_gpus
        return Capacity(gpus.value, gpus, is_certain=False) if gpus.value else None
    reserved = totals_of(run.job).gpus
    # A batch queue may hand out whole nodes, with GPUs that the job has not asked for.
    if reserved is None or (not reserved and run.job.script):
        return None
    return Capacity(reserved, max((role.pod.gpus for role in run.job.roles), key=lambda gpus: gpus.value or 0))


def _cores_of_pods(run: Run) -> Capacity | None:
    """Elsewhere Ray counts all cores of a machine, whatever the job has reserved."""
    nodes = [role for role in run.job.roles if role.document is not None]
    if run.job.platform.framework != "ray" or run.job.script or not nodes:
        return None
    cores = list(map(_cores_of_pod, nodes))
    in_all = total(product(role.replicas.value, each.value) for role, each in zip(nodes, cores, strict=True))
    return None if in_all is None else Capacity(in_all, max(cores, key=lambda each: each.value or 0))


def _cores_of_pod(role: Role) -> Count:
    stated = role.document.map("rayStartParams").text("num-cpus") if role.document else None
    if stated is not None:
        return count_of(stated)
    limit = role.pod.main.limits.get("cpu")
    cores = parse_quantity(limit) if limit else None
    return Count(None if cores is None else -(-cores // 1), limit.at if limit else role.pod.at)
