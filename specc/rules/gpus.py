"""GPUs against the processes that would use them."""

import re
from collections.abc import Iterator

from specc.findings import ERROR, WARNING, Finding, Rule
from specc.rules.base import Context, check
from specc.source.tree import Scalar
from specc.wording import counted
from specc.workload.counts import product
from specc.workload.model import Role, Workload
from specc.workload.platform import Duty
from specc.workload.totals import main_launch, processes_per_node

RANKS_EXCEED_GPUS = Rule("ranks-exceed-gpus", ERROR, "A node runs more ranks than it has GPUs")
IDLE_GPUS = Rule("idle-gpus", WARNING, "A node has more GPUs than ranks")
GPU_ON_IDLE_ROLE = Rule("gpu-on-idle-role", WARNING, "A role that does not train holds GPUs")
UNGRANTED_DEVICE = Rule("ungranted-device", ERROR, "The command names a GPU that the job is not given")

_DEVICE_LISTS = ("--gpus", "--gpu-ids", "--gpu_ids", "--devices", "--device-ids", "--device_ids", "--gpu")
# With one of these, a process may well drive several GPUs.
_GPU_COUNTS = (*_DEVICE_LISTS, "-g", "--ngpus", "--num-gpus", "--num_gpus", "--tensor-parallel-size")
_ID_LIST = re.compile(r"[0-9]{1,4}(,[0-9]{1,4})*")


@check
def ranks_against_gpus(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.trainers:
        gpus, ranks = role.pod.gpus, processes_per_node(job, role)
        if not gpus.value or not ranks.value or ranks.value == gpus.value:
            continue
        said = f"each `{role.name}` runs {counted(ranks.value, 'rank')} on {counted(gpus.value, 'GPU')}"
        if ranks.value > gpus.value:
            yield RANKS_EXCEED_GPUS.at(
                ranks,
                f"{said}, and a rank needs a GPU of its own",
                f"run {gpus.value} on each node, or ask for {ranks.value} GPUs",
                spec_help=f"remove `processes_per_node`, or set `resources.gpu` to {ranks.value}",
                related=[(gpus, counted(gpus.value, "GPU"))],
            )
        elif _one_gpu_for_each_rank(job, role):
            idle = product(gpus.value - ranks.value, role.replicas.value) or gpus.value - ranks.value
            yield IDLE_GPUS.at(
                ranks,
                f"{said}, which leaves {counted(idle, 'GPU')} idle",
                f"run {gpus.value} on each node, or ask for {counted(ranks.value, 'GPU')}",
                spec_help=f"remove `processes_per_node`, or set `resources.gpu` to {ranks.value}",
                related=[(gpus, counted(gpus.value, "GPU"))],
            )


def _one_gpu_for_each_rank(job: Workload, role: Role) -> bool:
    """Whether a launcher starts a program that shows no sign of using several GPUs, or of launching more."""
    behaviours = [other.behaviour for other in job.roles] if main_launch(job) else [role.behaviour]
    launched = [program.command for behaviour in behaviours for program in behaviour.programs if program.launch]
    if not launched or any(
        command.program.endswith(".sh") or command.program in ("sh", "bash") for command in launched
    ):
        return False
    return not any(next(behaviour.flag_values(*_GPU_COUNTS), None) for behaviour in behaviours)


@check
def gpus_on_idle_roles(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.with_duty(Duty.LAUNCHER, Duty.SCHEDULER, Duty.SERVER):
        # A TensorFlow parameter server can keep its variables on a GPU, and a lone launcher may train.
        may_use_them = role.trains or not job.trainers or job.platform.framework == "tensorflow"
        if not may_use_them and (wasted := product(role.pod.gpus.value, role.replicas.value)):
            yield GPU_ON_IDLE_ROLE.at(
                role.pod.gpus,
                f"`{role.name}` holds {counted(wasted, 'GPU')} but does not train",
                "remove the GPU from this role",
            )


@check
def device_ids(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.partial_pods:
        return
    for role in job.roles:
        runs_on = job.trainers if main_launch(job) else [role] if role.trains else []
        granted = [other.pod.gpus.value for other in runs_on]
        if not granted or None in granted:
            continue
        fewest = min(runs_on, key=lambda other: other.pod.gpus.value or 0).pod.gpus
        # Without a request, a job may still see the host's GPUs.
        for ids in _device_lists(role) if fewest.value else ():
            if fewest.value and (highest := max(map(int, ids.split(",")))) >= fewest.value:
                right = ",".join(map(str, range(fewest.value)))
                yield UNGRANTED_DEVICE.at(
                    ids,
                    f"device {highest} does not exist: a node has {counted(fewest.value, 'GPU')}, counted from 0",
                    f"write `{right}`",
                    spec_help="write `${{ gpu_ids }}`, which follows `resources.gpu`",
                    related=[(fewest, counted(fewest.value, "GPU"))],
                )


def _device_lists(role: Role) -> Iterator[Scalar]:
    for _, value in role.behaviour.flag_values(*_DEVICE_LISTS):
        # A lone number may be a count of GPUs.
        if "," in value and value.known and _ID_LIST.fullmatch(value):
            yield value
    variable = role.pod.main.env.get("CUDA_VISIBLE_DEVICES")
    exported = [program.command.exported.get("CUDA_VISIBLE_DEVICES") for program in role.behaviour.programs]
    for ids in (variable.value if variable else None, *exported):
        if ids and ids.known and _ID_LIST.fullmatch(ids):
            yield ids
