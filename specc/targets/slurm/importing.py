"""What Slurm's directives say, in the keys of a spec."""

import re
from collections.abc import Iterator

from specc.model.options import Option, Options
from specc.model.workload import JobScript, Workload
from specc.source.tree import scalar
from specc.spec.project import Cluster
from specc.targets.importing.hints import Request, SchedulerHints
from specc.targets.importing.outcome import ADDED, CHANGED, LOST, CannotImport, Data, Difference
from specc.targets.importing.values import counted_or_text, present, spelling_of, value_or_zero
from specc.targets.scripts.importing import MAIL_ADDRESS, common_settings
from specc.targets.slurm.flags import sbatch_options
from specc.targets.slurm.reading import count_given, gpus_given
from specc.targets.slurm.variables import GPU_FLAG_OF

_GPU_FLAGS = ("gres", "gpus", "gpus-per-node", "gpus-per-task")
_SIZE_FLAGS = ("nodes", "ntasks", "ntasks-per-node", "ntasks-per-gpu", "cpus-per-task", "cpus-per-gpu", *_GPU_FLAGS)
_OWN_KEYS = ("account", "output", "error")
# The flags that a key stands for, where the settings have that key.
_FLAGS_BY_KEY = {"timeout": ("time",), "memory": ("mem",), "priority": ("qos",), "notify": ("mail-user", "mail-type")}


def _request(job: Workload, script: JobScript, cluster: Cluster) -> Request:
    options, differences = script.options, []
    tasks, nodes_are_open = _tasks_on_a_node(job, script)
    if nodes_are_open:
        differences.append(
            Difference(LOST, f"Slurm chose the nodes for {tasks} tasks, and the spec says 1: set `nodes`")
        )
    settings = common_settings(job, _cores_on_a_node(job, options, tasks))
    resources = settings["resources"]
    if options.last("mem-per-cpu", "mem-per-gpu"):
        resources.pop("memory", None)
    gpus = options.value(*_GPU_FLAGS)
    if gpus is not None and job.roles[0].pod.gpus.value is None:
        count = re.fullmatch(r"(?:gpu:)?([0-9]+)", gpus)
        if nodes_are_open and count:
            resources["gpu"] = int(count[1])
        else:
            differences.append(Difference(LOST, f"the GPUs `{gpus}`: a spec needs one count for each node"))
    resources |= present(extra=_generic_resources(options))
    settings |= _mail_and_priority(options)
    settings |= present(slurm=present(**{key: options.value(key) for key in _OWN_KEYS}))
    differences += [*_respelt_flags(options), *_added_cores(options)]
    return Request(settings, tasks, _flags_without_a_key(options, settings), differences, _gpu_variables(options))


def _gpu_variables(options: Options) -> Data:
    """specc asks for GPUs with `--gres`, for which Slurm sets none of these."""
    given = {name: options.value(flag) for name, flag in GPU_FLAG_OF.items()}
    return {name: counted_or_text(value) for name, value in given.items() if value}


def _tasks_on_a_node(job: Workload, script: JobScript) -> tuple[int, bool]:
    """Returns the count, and whether the script left the number of nodes to Slurm, so that all go on one."""
    worker, in_all = job.roles[0], value_or_zero(script.slots)
    if script.options.last("ntasks-per-gpu") and not worker.pod.gpus.value:
        raise CannotImport("it does not say how many GPUs a node has: give `--nodes` and `--gpus-per-node`")
    if worker.replicas.value is None and in_all and not script.options.last("nodes"):
        return in_all, True
    if not value_or_zero(worker.slots) or not worker.replicas.value:
        raise CannotImport("it does not say how many nodes and tasks there are: give `--nodes` and `--ntasks-per-node`")
    return value_or_zero(worker.slots), False


def _cores_on_a_node(job: Workload, options: Options, tasks: int) -> int:
    if reserved := job.roles[0].pod.main.reserved("cpu"):
        return int(reserved)
    per_task = value_or_zero(count_given(options, "cpus-per-task"))
    return tasks * (per_task or 1)


def _generic_resources(options: Options) -> Data:
    """What `--gres` asks for besides GPUs."""
    found = {}
    for entry in (options.value("gres") or "").split(","):
        name, count = entry.rsplit(":", 1) if ":" in entry else (entry, "1")
        if name and not re.match(r"(gres/)?gpu\b", name):
            found[name] = counted_or_text(count)
    return found


def _mail_and_priority(options: Options) -> Data:
    settings: Data = {}
    if (qos := options.value("qos")) and not qos.isdigit():
        settings["priority"] = qos
    address, events = options.value("mail-user") or "", options.value("mail-type") or ""
    if MAIL_ADDRESS.fullmatch(address) and set(events.upper().split(",")) == {"END", "FAIL"}:
        settings["notify"] = address
    return settings


def _respelt_flags(options: Options) -> Iterator[Difference]:
    for option in options.all("wrap"):
        yield Difference(LOST, f"`{spelling_of(option)}`")
    for option in options.all("ntasks", "ntasks-per-gpu", "gpus", "gpus-per-task", "cpus-per-gpu"):
        yield Difference(CHANGED, f"`{spelling_of(option)}` is now counted for each node")


def _added_cores(options: Options) -> Iterator[Difference]:
    """specc always says how many cores a task gets."""
    if options.last("cpus-per-task", "cpus-per-gpu"):
        return
    if options.last("exclusive"):
        yield Difference(LOST, "the node's other cores, since specc adds `--cpus-per-task=1`: set `resources.cpu`")
    else:
        yield Difference(ADDED, "`--cpus-per-task=1`, in place of the site's default")


def _flags_without_a_key(options: Options, settings: Data) -> list[Option]:
    covered = {"job-name", "partition", "wrap", *_OWN_KEYS, *_SIZE_FLAGS}
    for key in (*settings, *settings["resources"]):
        covered.update(_FLAGS_BY_KEY.get(key, ()))
    others = [option for option in options.given if option.name not in covered]
    if per_task := gpus_given(options, "gpus-per-task"):
        # That flag also hides the other tasks' GPUs.
        count = per_task[0]
        return [*sbatch_options([scalar(f"--gpu-bind=per_task:{count.value}", count.at)]).given, *others]
    if (sharing := options.value("ntasks-per-gpu")) and not options.last("gpu-bind", "tres-bind"):
        return [*sbatch_options([scalar(f"--gpu-bind=single:{sharing}", sharing.at)]).given, *others]
    return others


HINTS = SchedulerHints(
    _request,
    options=lambda options: list(options.given),
    size_flags=("nodes", "ntasks-per-node", "cpus-per-task", "gres", "mem", "time"),
)
