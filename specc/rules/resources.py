"""A container's requests and limits, as the API server and the scheduler take them."""

from collections.abc import Iterator

from specc.findings import ERROR, NOTE, WARNING, Finding, Rule
from specc.rules.amounts import check_quantity
from specc.rules.base import Context, check
from specc.source.edits import Insert, Quote, Replace
from specc.source.tree import FLOAT, Scalar, scalar
from specc.wording import counted, near_misses
from specc.workload.model import Container, Workload
from specc.workload.quantity import MEBIBYTE, format_bytes, parse_quantity
from specc.workload.totals import processes_per_node

GPU_REQUEST_MISMATCH = Rule("gpu-request-mismatch", ERROR, "A GPU request has no limit, or another one")
FRACTIONAL_GPU = Rule("fractional-gpu", ERROR, "GPUs and other devices come whole")
UNKNOWN_RESOURCE = Rule("unknown-resource", ERROR, "A resource name is misspelt, so no node has it")
REQUEST_EXCEEDS_LIMIT = Rule("request-exceeds-limit", ERROR, "A request is above its limit")
UNQUOTED_FRACTION = Rule("unquoted-fraction", ERROR, "The job's schema takes a fractional quantity only as text")
SMALL_SHARED_MEMORY = Rule("small-shared-memory", WARNING, "Several GPUs share a container's default `/dev/shm`")
SHM_EXCEEDS_MEMORY = Rule("shm-exceeds-memory", WARNING, "`/dev/shm` is larger than the memory that it counts against")
NO_RESOURCE_REQUEST = Rule("no-resource-request", NOTE, "A training pod requests no CPU or no memory")

_NATIVE = ("cpu", "memory", "ephemeral-storage")
_GPU_NAMES = ("nvidia.com/gpu", "amd.com/gpu")
_DEFAULT_SHM = 64 * MEBIBYTE


@check
def container_resources(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.system != "kubernetes":
        return
    for role in job.roles:
        for container in role.pod.containers + role.pod.init_containers:
            for name, amount in (*container.requests.items(), *container.limits.items()):
                yield from check_quantity(name, amount)
                if name not in _NATIVE:
                    yield from _check_device(name, amount, context)
                elif amount.kind is FLOAT and not job.platform.takes_float_quantities:
                    message = f"a {job.platform.title} refuses the unquoted number `{amount}`"
                    yield UNQUOTED_FRACTION.at(amount, message, f'write "{amount}", in quotes', fix=Quote(amount))
            for name, request in container.requests.items():
                yield from _check_request(container, name, request)


def _check_device(name: str, amount: Scalar, context: Context) -> Iterator[Finding]:
    if name.startswith("hugepages-"):
        return
    if finding := _misspelt(name if isinstance(name, Scalar) else scalar(name, amount.at), context):
        yield finding
    elif (value := parse_quantity(amount)) is not None and not isinstance(value, int):
        advice = "ask for a whole one; to share a GPU, use the resource name of the cluster's MIG or time-slicing setup"
        yield FRACTIONAL_GPU.at(amount, f"`{name}` comes in whole numbers, not {float(value):g}", advice)


def _misspelt(name: Scalar, context: Context) -> Finding | None:
    settings = context.cluster.settings
    declared = {settings.map("gpus", model).text("resource") for model in settings.map("gpus")}
    if name in _GPU_NAMES or name in declared or any(name in pool.map("extra") for pool in settings.maps("nodes")):
        return None
    if "/" in name:
        # Vendors have many real names near these, such as `nvidia.com/gpumem` and `nvidia.com/pgpu`.
        vendor, _, device = name.lower().partition("/")
        typo = device in ("gpu", "gpus", "gup", "gpi", "gpy", "gp", "cpu", "gpuu")
        misses = near_misses(f"{vendor}/gpu", _GPU_NAMES, cutoff=0.85) if typo else []
        if not misses:
            return None
        certain = True
    else:
        misses = near_misses(name, (*_NATIVE, *_GPU_NAMES)) if "gpu" not in name.lower() else [_GPU_NAMES[0]]
        certain = "gpu" not in name.lower() or "nvidia" in name.lower()
    advice = (
        f"did you mean `{misses[0]}`?" if misses else "a device's name starts with its vendor, as in `nvidia.com/gpu`"
    )
    fix = Replace(name, misses[0]) if misses and certain else None
    return UNKNOWN_RESOURCE.at(name, f"no node offers a resource `{name}`", advice, fix=fix)


def _check_request(container: Container, name: str, request: Scalar) -> Iterator[Finding]:
    limit = container.limits.get(name)
    asked, allowed = parse_quantity(request), parse_quantity(limit) if limit else None
    if "/" in name and limit is None and container.document is not None:
        message = f"`{name}` is requested without a limit, so the pod is refused"
        fix = Insert(container.document.map("resources"), ("limits", name), request)
        yield GPU_REQUEST_MISMATCH.at(request, message, f"add `{name}: {request}` under `limits`", fix=fix)
    elif asked is None or allowed is None or asked == allowed:
        return
    elif "/" in name:
        message = f"`{name}` has a request of {request} and a limit of {limit}, so the pod is refused"
        advice = "make them equal, or give only the limit"
        yield GPU_REQUEST_MISMATCH.at(request, message, advice, related=[(limit, "the limit")])
    elif asked > allowed and not any(check_quantity(name, limit or request)):
        message = f"the `{name}` request of {request} is above its limit of {limit}, so the pod is refused"
        yield REQUEST_EXCEEDS_LIMIT.at(
            request, message, "lower the request or raise the limit", related=[(limit, "the limit")]
        )


@check
def shared_memory(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.trainers:
        pod, size = role.pod, role.pod.shared_memory
        limit = pod.main.limits.get("memory")
        if size and size.value and limit and MEBIBYTE <= (parse_quantity(limit) or 0) < size.value:
            message = (
                f"`/dev/shm` may grow to {format_bytes(size.value)}, but it counts against a memory limit of {limit}"
            )
            yield SHM_EXCEEDS_MEMORY.at(
                size, message, "make it smaller, or raise the limit", related=[(limit, "the limit")]
            )
        if (size and (size.value is None or size.value > _DEFAULT_SHM)) or job.platform.partial_pods:
            continue
        processes = processes_per_node(job, role).value or 0
        if processes > 1 and (pod.gpus.value or 0) > 1 and "NCCL_SHM_DISABLE" not in pod.main.env:
            yield SMALL_SHARED_MEMORY.at(
                size or pod.main.name or pod.main,
                f"{counted(processes, 'rank')} on GPUs share a `/dev/shm` of at most 64 MiB, and NCCL needs more",
                "mount an `emptyDir` with `medium: Memory` at `/dev/shm`" if pod.template else "add `--shm-size 8g`",
                spec_help="raise `resources.shm_size`, or leave it out",
            )


@check
def requests_are_given(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.system != "kubernetes" or job.platform.partial_pods:
        return
    for role in job.trainers:
        main = role.pod.main
        if missing := [name for name in ("cpu", "memory") if name not in main.requests and name not in main.limits]:
            yield NO_RESOURCE_REQUEST.at(
                main,
                f"a training pod requests no {' and no '.join(missing)}, so it may be starved or evicted first",
                "add `resources.requests`",
                spec_help=f"set {' and '.join(f'`resources.{name}`' for name in missing)}",
            )
