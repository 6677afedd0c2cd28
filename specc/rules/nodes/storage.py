"""Volumes that the pods of a job share, and the shared memory of each."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.frameworks import habits_of
from specc.launchers.environment import typed_values
from specc.model.counts import total
from specc.model.quantity import DEFAULT_SHM, MEBIBYTE, format_bytes, parse_quantity
from specc.model.totals import processes_per_node
from specc.model.workload import Mount, Pod, Role, Workload
from specc.rules.base import Context, check
from specc.source.edits import Insert
from specc.source.patterns import regex
from specc.source.tree import Map, Scalar

SINGLE_NODE_CLAIM = Rule("single-node-claim", WARNING, "Several pods mount a claim that only one node can attach")
SMALL_SHARED_MEMORY = Rule("small-shared-memory", WARNING, "Several processes share a container's default `/dev/shm`")
SHM_EXCEEDS_MEMORY = Rule("shm-exceeds-memory", WARNING, "`/dev/shm` is larger than the memory that it counts against")
SHM_ON_DISK = Rule("shm-on-disk", WARNING, "The volume at `/dev/shm` is a folder on the node's disk")
READ_ONLY_OUTPUT = Rule("read-only-output", WARNING, "The program is told to write to a read-only volume")

_HOSTNAME = "kubernetes.io/hostname"
_OUTPUT_FLAGS = (
    *(f"--{stem}{joint}{kind}" for stem in ("output", "out", "save") for joint in "-_" for kind in ("dir", "path")),
    "--output",
    "--outdir",
    "--save",
)
_SIGN_OF_NCCL = regex(r"(?i)[nr]ccl|_perf\b|torch|horovod|tensorflow|deepspeed|nemo|train")
_LOADER_FLAGS = ("--num-workers", "--num_workers", "--workers", "--dataloader_num_workers", "--dataloader-num-workers")


@check
def shared_claims(job: Workload, context: Context) -> Iterator[Finding]:
    for claim, roles in sorted(_roles_by_claim(job).items()):
        pods, modes = total(role.replicas.value for role in roles) or 0, _access_modes(claim, context)
        if pods > 1 and modes and all(mode.startswith("ReadWriteOnce") for mode in modes):
            yield from _check_single_node_claim(claim, modes[0], roles, pods, context)


def _roles_by_claim(job: Workload) -> dict[Scalar, list[Role]]:
    users: dict[Scalar, list[Role]] = {}
    for role in job.roles:
        claims = {mount.volume.map("persistentVolumeClaim").text("claimName") for mount in role.pod.main.mounts}
        for claim in claims:
            if claim and role.replicas.value:
                users.setdefault(claim, []).append(role)
    return users


def _access_modes(claim: str, context: Context) -> list[Scalar]:
    """From the claim itself if it is in the job's file, and otherwise from the project file."""
    if declared := context.named("PersistentVolumeClaim", claim):
        return declared.map("spec").texts("accessModes")
    return context.cluster.settings.map("claims").texts(claim)


def _check_single_node_claim(
    claim: Scalar, mode: Scalar, roles: list[Role], pods: int, context: Context
) -> Iterator[Finding]:
    serves = "pod" if mode.endswith("Pod") else "node"
    is_certain = serves == "pod" or any(_has_affinity(role, "podAntiAffinity") for role in roles)
    share_a_node = all(map(_stays_on_one_node, roles)) or _has_one_node(context)
    if is_certain or not share_a_node:
        yield SINGLE_NODE_CLAIM.at(
            claim,
            f"{pods} pods mount `{claim}`, and as `{mode}` it serves one {serves}",
            "use a `ReadWriteMany` claim, or `ReadOnlyMany` for data that is only read",
            related=[(mode, "its access mode")],
            severity=ERROR if is_certain else None,
        )


def _has_affinity(role: Role, kind: str) -> bool:
    terms = role.pod.spec.map("affinity", kind).maps("requiredDuringSchedulingIgnoredDuringExecution")
    return any(term.text("topologyKey") == _HOSTNAME for term in terms)


def _stays_on_one_node(role: Role) -> bool:
    pod = role.pod.spec
    return pod.has("nodeName") or pod.map("nodeSelector").has(_HOSTNAME) or _has_affinity(role, "podAffinity")


def _has_one_node(context: Context) -> bool:
    return [pool.text_or("count", "1") for pool in context.cluster.settings.maps("nodes")] == ["1"]


@check
def shared_memory_fits_the_limit(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.trainers:
        size, limit = role.pod.shared_memory, role.pod.main.limits.get("memory")
        if size and size.value and limit and MEBIBYTE <= (parse_quantity(limit) or 0) < size.value:
            yield SHM_EXCEEDS_MEMORY.at(
                size,
                f"`/dev/shm` may grow to {format_bytes(size.value)}, but it counts against a memory limit of {limit}",
                "make it smaller, or raise the limit",
                related=[(limit, "the limit")],
            )


@check
def shared_memory_is_enough(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.partial_pods:
        return
    for role in job.trainers:
        if has_small_shared_memory(role.pod) and (who_needs := need_of_shared_memory(job, role)):
            yield small_shared_memory(role.pod, who_needs)


def has_small_shared_memory(pod: Pod) -> bool:
    size = pod.shared_memory
    return size is None or (size.value is not None and size.value <= DEFAULT_SHM)


def need_of_shared_memory(job: Workload, role: Role) -> str | None:
    """The start of a sentence, if the job shows a need even without its entry script."""
    return _need_of_gpus(job, role) or _need_of_loaders(job, role)


def small_shared_memory(pod: Pod, who_needs: str) -> Finding:
    return SMALL_SHARED_MEMORY.at(
        pod.shared_memory or pod.main.name or pod.main,
        f"{who_needs} more than this `/dev/shm` of at most 64 MiB",
        "mount an `emptyDir` with `medium: Memory` at `/dev/shm`" if pod.template else "add `--shm-size 8g`",
        spec_help="raise `resources.shm_size`, or leave it out",
    )


def _need_of_gpus(job: Workload, role: Role) -> str | None:
    """The start of a sentence, if the GPUs of a node talk through shared memory."""
    processes, gpus = processes_per_node(job, role).value or 0, role.pod.gpus.value
    # Processes that a launcher starts on an unknown number of GPUs, as with `--gpus all`, have one each.
    if processes > 1 and (gpus is None or gpus > 1):
        is_disabled = any("1" in typed_values(job, other, "NCCL_SHM_DISABLE") for other in job.roles)
        return f"{processes} ranks on GPUs need" if _may_use_nccl(job) and not is_disabled else None
    if _launches_for_each_gpu(job, role):
        return "ranks on several GPUs need"
    if habits_of(job).gpus_need_shared_memory and (gpus or 0) > 1:
        return f"PyTorch on {gpus} GPUs needs"
    return None


def _launches_for_each_gpu(job: Workload, role: Role) -> bool:
    """Whether a container that gets all GPUs of its host starts a launcher, which has no use on only one."""
    gets_all = job.script is not None and job.script.options.value("gpus") == "all"
    is_unknown = role.pod.gpus.value is None and processes_per_node(job, role).value is None
    return gets_all and is_unknown and any(launch.launcher.runs_python for launch in role.behaviour.launches)


def _may_use_nccl(job: Workload) -> bool:
    """A compiled MPI program needs no NCCL, unless some word of the job points to it."""
    if job.platform.framework:
        return True
    for role in job.roles:
        if any(program.is_python for program in role.behaviour.programs):
            return True
        main = role.pod.main
        if any(map(_SIGN_OF_NCCL.search, (main.image or "", *main.env, *main.argv))):
            return True
    return False


def _need_of_loaders(job: Workload, role: Role) -> str | None:
    """The start of a sentence, if the program is told to load its data in several processes."""
    if not habits_of(job).loaders_need_shared_memory and "torch" not in (role.pod.main.image or ""):
        return None
    for other in job.roles:
        for _, loaders in other.behaviour.flag_values(*_LOADER_FLAGS):
            if re.fullmatch(r"[0-9]{1,4}", loaders) and int(loaders) > 1:
                return f"{counted(int(loaders), 'data loader')} need"
    return None


@check
def shared_memory_is_in_memory(job: Workload, context: Context) -> Iterator[Finding]:
    if context.compiled or not job.documents:
        return
    for role in job.trainers:
        for mount in role.pod.main.mounts:
            folder = mount.volume.get("emptyDir")
            if mount.path.rstrip("/") == "/dev/shm" and isinstance(folder, Map) and not folder.text("medium"):
                yield SHM_ON_DISK.at(
                    folder,
                    "without `medium: Memory`, what the processes share is written to disk",
                    "add `medium: Memory`",
                    fix=None if "medium" in folder else Insert(folder, ("medium",), "Memory"),
                )


@check
def outputs_are_writable(job: Workload, context: Context) -> Iterator[Finding]:
    if not any(_is_read_only(mount) for role in job.roles for mount in role.pod.main.mounts):
        return
    for role in job.roles:
        for program, flag, path in role.behaviour.flags(*_OUTPUT_FLAGS):
            hosts = job.trainers if program.launch and program.launch.spans_nodes else [role]
            if path.known and (mount := _read_only_everywhere(hosts, path)):
                yield READ_ONLY_OUTPUT.at(
                    path,
                    f"`{flag}` lies in `{mount.path}`, which is mounted read-only",
                    "write to another volume, or mount this one writable",
                    related=[(mount.path, "read-only")],
                )


def _read_only_everywhere(roles: list[Role], path: str) -> Mount | None:
    """The first mount that holds the path, unless some role can write there. As a rule only one rank writes."""
    mounts = [_mount_holding(role, path) for role in roles]
    if mounts and all(mount and _is_read_only(mount) for mount in mounts):
        return mounts[0]
    return None


def _is_read_only(mount: Mount) -> bool:
    volume = mount.volume
    return (
        mount.read_only
        or volume.map("persistentVolumeClaim").flag("readOnly")
        or "configMap" in volume
        or "secret" in volume
    )


def _mount_holding(role: Role, path: str) -> Mount | None:
    above = (mount for mount in role.pod.main.mounts if PurePosixPath(path).is_relative_to(mount.path))
    return None if ".." in path else max(above, key=lambda mount: len(mount.path), default=None)
