"""A container's requests and limits, as the API server and the scheduler take them."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.findings.wording import near_misses
from specc.model.amounts import check_quantity
from specc.model.quantity import MEBIBYTE, parse_quantity
from specc.model.workload import Container, Role, Workload
from specc.rules.base import Context, check
from specc.rules.topology.devices import ID_LIST, OTHERS_GPUS
from specc.source.edits import Insert, Quote, Replace
from specc.source.patterns import regex
from specc.source.tree import FLOAT, Map, Scalar, scalar

GPU_REQUEST_MISMATCH = Rule("gpu-request-mismatch", ERROR, "A GPU request has no limit, or another one")
FRACTIONAL_GPU = Rule("fractional-gpu", ERROR, "GPUs and other devices come whole")
UNKNOWN_RESOURCE = Rule("unknown-resource", ERROR, "A resource name is misspelt, so no node has it")
REQUEST_EXCEEDS_LIMIT = Rule("request-exceeds-limit", ERROR, "A request is above its limit")
UNQUOTED_FRACTION = Rule("unquoted-fraction", ERROR, "The job's schema takes a fractional quantity only as text")
IMPLAUSIBLE_AMOUNT = Rule("implausible-amount", WARNING, "A quantity is valid, but off by a factor of a thousand")
NO_RESOURCE_REQUEST = Rule("no-resource-request", NOTE, "A training pod requests no CPU or no memory")

_NATIVE = ("cpu", "memory", "ephemeral-storage")
_GPU_NAMES = ("nvidia.com/gpu", "amd.com/gpu")
_RETIRED_NAME = "alpha.kubernetes.io/nvidia-gpu"
_ONLY_WAITS = regex(r"(^|/)(sleep|pause|busybox|agnhost)([:@]|$)")
_MOST_CORES = 1000
_LEAST_MEMORY = 129 * MEBIBYTE


@check
def container_resources(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for volume in role.pod.spec.maps("volumes"):
            if size := volume.map("emptyDir").text("sizeLimit"):
                yield from check_quantity("memory", size)
        for container in role.pod.all_containers:
            for name, amount in (*container.requests.items(), *container.limits.items()):
                yield from check_quantity(name, amount)
                if name not in _NATIVE:
                    yield from _check_device(name, amount, context)
                elif amount.kind is FLOAT and not job.platform.takes_float_quantities:
                    message = f"{job.platform.one} refuses the unquoted number `{amount}`"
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
    if name in _GPU_NAMES or _is_declared(name, context.cluster.settings):
        return None
    message = f"no node offers a resource `{name}`"
    if "/" in name:
        meant = _meant_gpu_name(name)
        if meant is None:
            return None
    elif "gpu" in name.lower():
        meant = _GPU_NAMES[0]
        if "nvidia" not in name.lower():
            return UNKNOWN_RESOURCE.at(name, message, f"did you mean `{meant}`?")  # it may be another vendor's
    elif misses := near_misses(name, (*_NATIVE, *_GPU_NAMES)):
        meant = misses[0]
    else:
        return UNKNOWN_RESOURCE.at(name, message, "a device's name starts with its vendor, as in `nvidia.com/gpu`")
    return UNKNOWN_RESOURCE.at(name, message, f"did you mean `{meant}`?", fix=Replace(name, meant))


def _is_declared(name: str, cluster: Map) -> bool:
    """Whether the project file says that the cluster has this resource."""
    if any(cluster.map("gpus", model).text("resource") == name for model in cluster.map("gpus")):
        return True
    return any(name in pool.map("extra") for pool in cluster.maps("nodes"))


def _meant_gpu_name(name: str) -> str | None:
    """Only plain slips count, since vendors have many real names such as `nvidia.com/gpumem`."""
    if name == _RETIRED_NAME:
        return _GPU_NAMES[0]
    vendor, _, device = name.lower().partition("/")
    if device not in ("gpu", "gpus", "gup", "gpi", "gpy", "gp", "cpu", "gpuu"):
        return None
    if vendor.startswith("nvidia"):
        return _GPU_NAMES[0]
    misses = near_misses(f"{vendor}/gpu", _GPU_NAMES, cutoff=0.85)
    return misses[0] if misses else None


def _check_request(container: Container, name: str, request: Scalar) -> Iterator[Finding]:
    """Holds a request against its limit. For a device, the two must be equal."""
    limit = container.limits.get(name)
    is_device = "/" in name or name.startswith("hugepages-")
    if limit is None:
        if is_device and container.document is not None:
            message = f"`{name}` is requested without a limit, so the pod is refused"
            fix = Insert(container.document.map("resources"), ("limits", name), request)
            yield GPU_REQUEST_MISMATCH.at(request, message, f"add `{name}: {request}` under `limits`", fix=fix)
        return
    asked, allowed = parse_quantity(request), parse_quantity(limit)
    if asked is None or allowed is None or asked == allowed:
        return
    related = [(limit, "the limit")]
    if is_device:
        message = f"`{name}` has a request of {request} and a limit of {limit}, so the pod is refused"
        yield GPU_REQUEST_MISMATCH.at(request, message, "make them equal, or give only the limit", related=related)
    elif asked > allowed and not any(check_quantity(name, limit)):
        message = f"the `{name}` request of {request} is above its limit of {limit}, so the pod is refused"
        yield REQUEST_EXCEEDS_LIMIT.at(request, message, "lower the request or raise the limit", related=related)


@check
def amounts_are_plausible(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        main = role.pod.main
        cores, memory = main.requests.get("cpu") or main.limits.get("cpu"), main.limits.get("memory")
        if cores and cores.isdigit() and (parse_quantity(cores) or 0) >= _MOST_CORES:
            yield IMPLAUSIBLE_AMOUNT.at(cores, f"no node has {cores} cores", f"for thousandths, write `{cores}m`")
        if memory and _may_use_gpu(role) and MEBIBYTE <= (parse_quantity(memory) or 0) < _LEAST_MEMORY:
            message = f"a process that uses a GPU cannot start in {memory} of memory"
            yield IMPLAUSIBLE_AMOUNT.at(memory, message, "check the unit: `Gi`, not `Mi`")


def _may_use_gpu(role: Role) -> bool:
    """A job that tries out a queue holds a GPU and only waits."""
    main = role.pod.main
    only_waits = _ONLY_WAITS.search(main.image or "") or main.command[:1] == ("sleep",)
    return bool(role.pod.gpus.value) and not only_waits


@check
def requests_are_given(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.partial_pods:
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


@check
def gpus_are_the_kubelets_choice(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.trainers:
        entry = role.pod.main.env.get("NVIDIA_VISIBLE_DEVICES")
        if role.pod.gpus.value and entry and entry.value and (entry.value == "all" or ID_LIST.fullmatch(entry.value)):
            message = "this replaces the GPUs that Kubernetes chose, so the pod may use those of other pods"
            yield OTHERS_GPUS.at(entry.name, message, "remove it")
