"""The variables of NCCL, Gloo and libfabric, against the network that the job is given."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from specc.findings.finding import NOTE, WARNING, Finding, Rule
from specc.findings.wording import listed
from specc.model.launch import Launch
from specc.model.totals import training_nodes
from specc.model.workload import Role
from specc.rules.commands.settings import UNUSABLE_SETTING
from specc.rules.mpi.remote import UNFORWARDED_VARIABLE
from specc.rules.programs.run import Run
from specc.source.patterns import regex
from specc.source.tree import Scalar

if TYPE_CHECKING:
    from specc.programs.entry.trace import Call, Trace

SLOW_NETWORK = Rule("slow-network", WARNING, "The ranks talk over a slower path than the job has")
ABSENT_NETWORK = Rule("absent-network", WARNING, "A variable names a network that the job's pods or nodes lack")

_FAST_DEVICE = regex(r"(?i)rdma|infiniband|mlnx|mellanox|roce|efa|sriov|hostdev|[/_]ib\d*$")
_HAS_NVLINK = regex(r"(?i)[ABHV][12]00|[AH]800")


def findings(run: Run) -> Iterator[Finding]:
    if (run.sizes.nodes or training_nodes(run.job) or 0) > 1:
        yield from _infiniband_switched_off(run)
        yield from _container_bridge(run)
        yield from _stays_on_first_host(run)
        yield from _locked_memory(run)
        if _has_only_pod_network(run):
            yield from _interface_of_node(run)
            yield from _device_not_requested(run)
    if (run.sizes.per_node or 0) > 1:
        yield from _links_switched_off(run)
    yield from _gloo_between_gpus(run)
    yield from _blocking_launches(run)


def _blocking_launches(run: Run) -> Iterator[Finding]:
    blocking = run.known_variable("CUDA_LAUNCH_BLOCKING")
    if blocking is None or blocking != "1":
        return
    if (run.sizes.visible_gpus or 0) > 1 and run.trace and run.trace.first_certain(("torch",), "DataParallel"):
        message = "with this, `DataParallel` can hang: its first GPU waits for a kernel that the next never starts"
        yield UNUSABLE_SETTING.at(blocking, message, "remove it, or debug on one GPU", severity=WARNING)
    elif (run.world_size or 0) > 1:
        message = "`CUDA_LAUNCH_BLOCKING` keeps the GPUs from computing while they communicate"
        yield SLOW_NETWORK.at(blocking, message, "remove it once you have finished debugging", severity=NOTE)


def _fast_devices(role: Role) -> list[Scalar]:
    """The amounts of the RDMA devices that a pod asks for."""
    main = role.pod.main
    return [
        amount
        for name, amount in {**main.requests, **main.limits}.items()
        if _FAST_DEVICE.search(name) and amount != "0"
    ]


def _sign_of_infiniband(run: Run) -> Scalar | None:
    devices = [amount for amount in _fast_devices(run.host) if not _uses_efa(run.host)]
    interface = run.known_variable("NCCL_SOCKET_IFNAME")
    if interface and re.match(r"=?ib", interface):
        devices.append(interface)
    constraint = run.job.script.options.value("constraint") if run.job.script else None
    if constraint and re.search(r"(?i)\b(ib|infiniband|[hen]dr)\b", constraint):
        devices.append(constraint)
    return next(iter(devices), None) or run.known_variable("NCCL_IB_HCA")


def _uses_efa(role: Role) -> bool:
    return any(name.endswith("/efa") for name in (*role.pod.main.limits, *role.pod.main.requests))


def _infiniband_switched_off(run: Run) -> Iterator[Finding]:
    disabled, network, provider = map(run.known_variable, ("NCCL_IB_DISABLE", "NCCL_NET", "FI_PROVIDER"))
    over_sockets = network if network and network.lower() == "socket" else None
    if _uses_efa(run.host) or provider == "efa":
        if setting := over_sockets or (provider if provider in ("tcp", "sockets") else None):
            yield SLOW_NETWORK.at(setting, "this sends NCCL's traffic over TCP, although the job has EFA", "remove it")
        return
    setting = disabled if disabled == "1" else over_sockets
    if not setting:
        return
    if sign := _sign_of_infiniband(run):
        message = "this sends NCCL's traffic over TCP, although the job has InfiniBand or RoCE"
        yield SLOW_NETWORK.at(setting, message, "remove it", related=[(sign, "the fast network")])
    else:
        message = "this sends NCCL's traffic over TCP, even where the nodes have InfiniBand or RoCE"
        yield SLOW_NETWORK.at(setting, message, "remove it: NCCL falls back on TCP by itself", severity=NOTE)


def _links_switched_off(run: Run) -> Iterator[Finding]:
    setting, model = run.known_variable("NCCL_P2P_DISABLE"), run.host.pod.gpu_model
    if setting == "1" and setting:
        has_nvlink = model is not None and _HAS_NVLINK.search(model) is not None
        message = "this sends the traffic between a node's GPUs through its main memory, and not over NVLink"
        advice = "remove it, unless the job hangs without it"
        severity = WARNING if has_nvlink else NOTE
        yield SLOW_NETWORK.at(setting, message, advice, related=[(model, "the GPUs")], severity=severity)


def _container_bridge(run: Run) -> Iterator[Finding]:
    for name in ("NCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME"):
        value = run.known_variable(name)
        if value and re.fullmatch(r"=?(docker|virbr|cni)\d*", value):
            message = f"`{value}` is a bridge inside each node, which reaches no other node"
            yield ABSENT_NETWORK.at(value, message, "name the network's interface, such as `eth0`")


def _stays_on_first_host(run: Run) -> Iterator[Finding]:
    """With no scheduler, Open MPI logs in to each host, and hands on only the variables that `-x` names."""
    launch = run.launched_by("mpirun") if run.job.platform.is_plain_script else None
    forwarded = _forwarded_by_open_mpi(launch) if launch else None
    if launch is None or forwarded is None:
        return
    if missed := [name for name in launch.exported if name.startswith("NCCL_") and name not in forwarded]:
        message = f"`{launch.word}` does not hand {listed(missed, 'and')} to ranks on other hosts"
        yield UNFORWARDED_VARIABLE.at(launch.exported[missed[0]], message, f"add `-x {missed[0]}` to the launcher line")


def _forwarded_by_open_mpi(launch: Launch) -> list[str] | None:
    """None unless the line is Open MPI's, and names its hosts and all that it hands on."""
    if not launch.options.complete or not launch.hosts or launch.mca("mca_base_env_list"):
        return None
    names = [option.value.partition("=")[0] for option in launch.options.all("x")]
    is_open_mpi = names or any(word in ("-H", "--host", "-mca", "--mca") for word in launch.words)
    return names if is_open_mpi and all(map(str.isidentifier, names)) else None


def _has_only_pod_network(run: Run) -> bool:
    """Whether the pod has nothing but `eth0`, as far as its manifest says."""
    pod = run.host.pod
    if pod.template is None or run.job.platform.partial_pods or pod.spec.flag("hostNetwork"):
        return False
    annotations = pod.template.map("metadata", "annotations")
    is_attached = any(re.search(r"(?i)network|interface|rdma|cni", key) for key in annotations)
    return not (is_attached or _fast_devices(run.host) or pod.spec.has("resourceClaims"))


def _interface_of_node(run: Run) -> Iterator[Finding]:
    for name in ("NCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME"):
        value = run.known_variable(name)
        if value and re.fullmatch(r"=?((ib|bond|en[osp]|hsn)\w*,?)+", value):
            message = f"`{value}` is an interface of the node, and a pod has only `eth0`"
            yield ABSENT_NETWORK.at(value, message, "write `eth0`, or attach the node's network to the pods")


def _device_not_requested(run: Run) -> Iterator[Finding]:
    main = run.host.pod.main
    is_privileged = main.document is not None and main.document.map("securityContext").flag("privileged")
    if is_privileged or any("infiniband" in mount.path for mount in main.mounts):
        return
    if (provider := run.known_variable("FI_PROVIDER")) and provider == "efa":
        yield ABSENT_NETWORK.at(
            provider, "the pods ask for no EFA device", "add `vpc.amazonaws.com/efa` to their limits"
        )
    elif adapters := _wanted_adapters(run):
        message = "the pods ask for no RDMA device, so NCCL finds no adapter and falls back on TCP"
        yield ABSENT_NETWORK.at(adapters, message, "add the cluster's RDMA resource to their limits")


def _wanted_adapters(run: Run) -> Scalar | None:
    """Naming an Ethernet interface there is a way to do without adapters."""
    adapters = run.known_variable("NCCL_IB_HCA")
    if not adapters or adapters.startswith("eth") or run.variable("NCCL_IB_DISABLE") == "1":
        return None
    return adapters


def _locked_memory(run: Run) -> Iterator[Finding]:
    main = run.host.pod.main
    devices = [amount for name, amount in main.limits.items() if name.startswith("rdma/") and amount != "0"]
    if not devices or main.document is None or run.job.platform.partial_pods:
        return
    security = main.document.map("securityContext")
    if not security.flag("privileged") and {"IPC_LOCK", "CAP_IPC_LOCK", "ALL"}.isdisjoint(
        security.map("capabilities").texts("add")
    ):
        message = "RDMA needs to lock memory, which a container may do only up to its runtime's limit"
        # An MPI program may use the adapter for small messages only, and get by.
        uses_nccl = run.launched_by("torchrun", "accelerate", "deepspeed") or any("NCCL" in name for name in main.env)
        severity = WARNING if uses_nccl else NOTE
        yield ABSENT_NETWORK.at(devices[0], message, "add the capability `IPC_LOCK`", severity=severity)


def _gloo_between_gpus(run: Run) -> Iterator[Finding]:
    trace = run.trace
    # Ranks that share a GPU cannot use NCCL.
    has_own_gpu = 0 < (run.sizes.per_node or 0) <= (run.gpus.value or 0)
    if trace is None or trace.group is None or not has_own_gpu or run.world_size == 1:
        return
    from specc.programs.entry.values import Known  # only a job with an entry script loads it

    backend, wrapper = trace.group.call.argument("backend", 0), _wrapper_on_gpus(trace)
    if isinstance(backend, Known) and backend.value == "gloo" and wrapper:
        message = "Gloo copies every gradient from the GPU to main memory and sends it over TCP"
        yield SLOW_NETWORK.at(backend.at, message, "write `nccl`", related=[(wrapper.at, "the model is on GPUs")])


def _wrapper_on_gpus(trace: "Trace") -> "Call | None":
    wrapper = trace.first_certain(("torch",), "DistributedDataParallel")
    is_on_gpus = wrapper and (trace.called("cuda", "set_device") or not wrapper.omits("device_ids", 1))
    return wrapper if is_on_gpus else None
