"""An `sbatch` script to what Slurm would reserve and run."""

import re
from typing import NamedTuple

from specc.model.counts import Count, count_of, divided_up, product
from specc.model.options import Options
from specc.model.platform import Platform, Transport
from specc.model.workload import JobScript, Overrun, Workload
from specc.source.origin import Origin
from specc.source.tree import Map, Scalar, scalar
from specc.targets.scripts.directives import merged
from specc.targets.scripts.reading import Share, amounts, batch_roles, divided, platform_for, read_body
from specc.targets.slurm.directives import sbatch_directives
from specc.targets.slurm.units import slurm_bytes, slurm_seconds
from specc.targets.slurm.variables import batch_surroundings

PLATFORM = Platform(
    title="Slurm job", system="slurm", transport=Transport.SCHEDULER, step_launcher="srun", default_is_one_core=True
)
_REQUEUED = Overrun("once it has been requeued, since each run gets the whole time limit", is_meant=True)


def recognises(text: str) -> bool:
    return "SBATCH" in text and re.search(r"(?m)^[ \t]*(# ?)?SBATCH[ \t]", text) is not None


def read(text: Scalar, site: Map) -> list[Workload]:
    directives, unread = sbatch_directives(text)
    if not directives and not unread:
        return []  # its directives belong to a script that it writes
    options, at = merged(directives), (directives[0].line if directives else unread[0]).at
    # The sizes are open where a lost line was to give them, or where the job has several parts.
    lost = any(re.search(r"-(N|n|G|c)\b|-[Nn][0-9]|node|task|gres|gpu", line) for line in unread)
    if lost or not options.complete:
        unknown = Count(None, at)
        share, tasks = Share(unknown, unknown, unknown, None, {}), unknown
    else:
        share, tasks = _share(options, site, at)
    body = read_body(text, batch_surroundings(options, share, tasks, options.complete and not unread, at))
    roles = batch_roles(body, share, at, options.value("chdir", "workdir"))
    limit = options.value("time")
    return [
        Workload(
            at,
            "slurm",
            platform_for(PLATFORM, body),
            options.value("job-name"),
            roles,
            deadline=Count(slurm_seconds(limit), limit.at) if limit else None,
            overrun=_REQUEUED if options.last("requeue") else None,
            queue=options.value("partition"),
            elastic=elastic_bounds(options),
            script=JobScript(
                text,
                options,
                body.script.commands,
                directives,
                unread,
                tasks,
                bool(body.role_sizes),
                states_size=options.last("nodes", "ntasks", "ntasks-per-node") is not None,
                slots_follow_cores=_slots_follow_cores(options),
                may_get_more_cores=not options.last("cpus-per-task", "cpus-per-gpu") or bool(options.last("exclusive")),
            ),
        )
    ]


def _slots_follow_cores(options: Options) -> bool:
    states_tasks = options.last("ntasks", "ntasks-per-node", "ntasks-per-gpu")
    return not states_tasks and options.last("exclusive", "cpus-per-gpu") is not None


def count_given(options: Options, name: str) -> Count | None:
    """The count that a flag gives. A range of nodes, such as `2-4`, is unknown unless its ends are equal."""
    value = options.value(name)
    if value is None:
        return None
    least, _, most = value.partition("-")
    return count_of(value.part(0, len(least)) if name == "nodes" and least == most else value)


def elastic_bounds(options: Options) -> tuple[Count, Count] | None:
    """The fewest and the most nodes of a job that takes a range of them, and goes on when it loses one."""
    value = options.value("nodes")
    if value is None or len(value.parts("-")) != 2 or not options.last("no-kill"):
        return None
    fewest, most = map(count_of, value.parts("-"))
    return fewest, most


class GpuRequest(NamedTuple):
    gpus: Count
    model: Scalar | None = None


def gpus_given(options: Options, name: str) -> GpuRequest | None:
    """What a flag such as `--gpus=a100:4` or `--gres=gpu:4` asks for. None if it asks for no GPU."""
    value = options.value(name)
    if value is None:
        return None
    if not value.known:
        return GpuRequest(Count(None, value.at))
    entries = [_fields_of(entry) for entry in value.parts(",")]
    if name == "gres" and any(fields[0] in ("shard", "mps") for fields in entries):
        return GpuRequest(Count(None, value.at))  # shares of a GPU
    if name == "gres":
        entries = [fields[1:] for fields in entries if fields[0] in ("gpu", "gres/gpu")]
    if not entries:
        return None
    if len(entries) > 1:
        return GpuRequest(Count(None, value.at))
    return _gpu_request(entries[0], name, value.at)


def _fields_of(entry: Scalar) -> list[Scalar]:
    """Newer releases also take `=` before the count."""
    return [field for part in entry.parts(":") for field in part.parts("=")]


def _gpu_request(fields: list[Scalar], flag: str, at: Origin) -> GpuRequest:
    """`fields` are the model and the count. `--gres` may leave out either, and then the count is 1."""
    if not fields:
        return GpuRequest(Count(1, at))
    if len(fields) > 1:
        return GpuRequest(count_of(fields[-1]), fields[0])
    if flag == "gres" and fields[0][:1].isalpha():
        return GpuRequest(Count(1, at), fields[0])
    return GpuRequest(count_of(fields[0]))


def _share(options: Options, site: Map, at: Origin) -> tuple[Share, Count]:
    """One node's share, and the tasks of all nodes."""
    nodes, tasks, per_node = (count_given(options, name) for name in ("nodes", "ntasks", "ntasks-per-node"))
    if bounds := elastic_bounds(options):
        nodes = bounds[1]
    if nodes is None:
        nodes = _implied_nodes(options, tasks, per_node, at)
    if tasks is None:
        per_node = per_node or _implied_tasks(options, nodes)
        tasks = Count(product(nodes.value, per_node.value), per_node.at)
    elif per_node is None or (nodes.value and product(nodes.value, per_node.value) != tasks.value):
        per_node = divided(tasks, nodes)
    gpus, model = _gpus(options, nodes, per_node, at)
    cpu = _cores(options, per_node, gpus)
    requests = amounts(cpu=cpu, memory=_memory(options, cpu, gpus), gpu=gpus)
    return Share(nodes, per_node, gpus, _model(model, options, site) if gpus.value else None, requests), tasks


def _implied_tasks(options: Options, nodes: Count) -> Count:
    """Those of one node, for a job that has neither `--ntasks` nor `--ntasks-per-node`."""
    unknown, per_gpu = Count(None, nodes.at), count_given(options, "ntasks-per-gpu")
    # Several tasks for each GPU share it on purpose, and so are no ranks with a GPU each.
    if per_gpu and per_gpu.value == 1:
        return Count(_gpus(options, nodes, unknown, nodes.at).gpus.value or None, per_gpu.at)
    if per_gpu or options.last("ntasks-per-socket", "ntasks-per-core", "gpus-per-task"):
        return unknown
    return Count(1, nodes.at)


def _implied_nodes(options: Options, tasks: Count | None, per_node: Count | None, at: Origin) -> Count:
    """The nodes of a job that has no `--nodes`."""
    if tasks and per_node and tasks.value and per_node.value:
        return Count(divided_up(tasks.value, per_node.value), tasks.at)
    if named := options.last("nodelist", "nodefile"):
        return Count(None, named.value.at)
    in_all = gpus_given(options, "gpus")
    if tasks:
        # Each node of a job gets at least one of its GPUs.
        is_one = tasks.value == 1 or (in_all is not None and in_all.gpus.value == 1)
        return Count(1 if is_one else None, tasks.at)
    return Count(None if in_all and in_all.gpus.value != 1 else 1, at)


def _gpus(options: Options, nodes: Count, tasks: Count, at: Origin) -> GpuRequest:
    """The GPUs of one node, whichever flag asks for them."""
    if on_node := gpus_given(options, "gpus-per-node") or gpus_given(options, "gres"):
        return on_node
    if in_all := gpus_given(options, "gpus"):
        return GpuRequest(divided(in_all.gpus, nodes), in_all.model)
    if each := gpus_given(options, "gpus-per-task"):
        return GpuRequest(Count(product(each.gpus.value, tasks.value), each.gpus.at), each.model)
    return GpuRequest(Count(None if options.last("gpus-per-socket", "tres-per-task", "exclusive") else 0, at))


def _cores(options: Options, tasks: Count, gpus: Count) -> Count:
    if per_gpu := count_given(options, "cpus-per-gpu"):
        return Count(product(per_gpu.value, gpus.value), per_gpu.at)
    per_task = count_given(options, "cpus-per-task") or Count(1, tasks.at)
    return Count(product(per_task.value, tasks.value), per_task.at)


def _memory(options: Options, cores: Count, gpus: Count) -> Count:
    for name, times in (("mem", 1), ("mem-per-cpu", cores.value), ("mem-per-gpu", gpus.value)):
        if size := options.value(name):
            return Count(product(slurm_bytes(size), times), size.at)
    return Count(None, cores.at)


def _model(kind: Scalar | None, options: Options, site: Map) -> Scalar | None:
    """The model's name in the project file, where that has one for this type or feature."""
    feature = options.value("constraint")
    for name in site.map("gpus"):
        known = site.map("gpus", name)
        if kind and kind == (known.text("request") or name.lower()):
            return scalar(name, kind.at)
        if feature and not kind and feature == known.text("constraint"):
            return scalar(name, feature.at)
    return kind
