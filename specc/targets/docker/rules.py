"""A `docker run` line: what the client refuses, and what it takes otherwise than was meant."""

import re
from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule, Severity
from specc.findings.wording import listed
from specc.launchers.environment import typed_values
from specc.launchers.wrappers.misplaced import is_dockers_flag
from specc.model.options import Option, Options
from specc.model.workload import Container, JobScript, Role, Workload
from specc.rules.base import Context, check
from specc.rules.commands.exports import LIBRARY_SETTING
from specc.rules.commands.launch_lines import FLAG_AFTER_IMAGE
from specc.rules.frameworks.rendezvous import is_local
from specc.rules.mpi.remote import UNFORWARDED_VARIABLE
from specc.source.edits import Replace
from specc.source.origin import Located, locate
from specc.source.patterns import regex
from specc.source.tree import Scalar
from specc.targets.docker.faults import docker_faults
from specc.targets.docker.reading import GPU_DEVICE
from specc.targets.docker.units import docker_bytes
from specc.targets.scripts.rules.directives import MISSING_UNIT

INVALID_DOCKER_FLAG = Rule("invalid-docker-flag", ERROR, "Docker refuses a flag of `docker run`")
SPLIT_GPU_LIST = Rule("split-gpu-list", ERROR, "Docker splits a list of GPUs that has no quotes of its own")
MISSING_DEVICE = Rule("missing-device", ERROR, "A container lacks a device that its GPUs or its network need")
UNREACHABLE_CONTAINER = Rule("unreachable-container", ERROR, "The other nodes cannot reach this container")

_RDMA_SETTINGS = {
    "NCCL_IB_HCA": ".",
    "NCCL_NET": "(?i)ib",
    "UCX_NET_DEVICES": "mlx",
    "FI_PROVIDER": "efa",
    "NCCL_IB_DISABLE": "0",
}
_NUMERIC_ADDRESS = regex(r"[0-9]+(\.[0-9]+){3}")
_CONTROL_DEVICES = ("/dev/nvidiactl", "/dev/nvidia-uvm")


_FOR_CONTAINER = regex(rf"{LIBRARY_SETTING}|CUDA_VISIBLE_DEVICES")


def _flags(job: Workload) -> Options | None:
    """The flags of `docker run`, if all of them are known."""
    return job.script.options if job.script and job.script.options.complete else None


@check
def docker_flags(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    for option in job.script.options.given:
        if option.name == "gpus" and re.fullmatch(r"(device=)?[0-9]+(,[0-9]+)+", option.value):
            yield _split_gpu_list(option)
        else:
            yield from _check_option(option)
    yield from _conflicting_flags(job.script.options)
    yield from _terminal_in_batch_job(job.script)


def _split_gpu_list(option: Option) -> Finding:
    value = option.value
    right = f"'\"device={value.removeprefix('device=')}\"'"
    fix = Replace(value, right) if option.flag == "--gpus" and _is_typed_after_flag(option) else None
    message = f"Docker splits `{value}` at the comma, and takes what follows for a count"
    return SPLIT_GPU_LIST.at(value, message, f"write `{right}`, with both pairs of quotes", fix=fix)


def _is_typed_after_flag(option: Option) -> bool:
    """Whether the value stands right there without quotes, and does not come from a function's argument."""
    flag, value = locate(option.flag), locate(option.value)
    between = value.source.text[flag.end : value.start]
    return value.text == option.value and between.replace("\\\n", " ").isspace()


def _check_option(option: Option) -> Iterator[Finding]:
    value = option.value
    for place, message, advice, right in docker_faults(option):
        yield INVALID_DOCKER_FLAG.at(place, message, advice, fix=Replace(place, right) if right else None)
    if option.name in ("shm-size", "memory") and re.fullmatch(r"[1-9][0-9]{0,4}", value):
        unit = "g" if len(value) < 4 else "m"
        yield MISSING_UNIT.at(value, f"`{value}` is bytes", f"write `{value}{unit}`", severity=ERROR)
    elif option.name == "volume" and option.values:
        yield from _check_volume(value)


def _conflicting_flags(options: Options) -> Iterator[Finding]:
    restart = options.value("restart")
    if restart and restart.known and restart != "no" and options.last("rm"):
        yield INVALID_DOCKER_FLAG.at(restart, "`--restart` and `--rm` exclude each other", "keep one")
    swap, memory = options.value("memory-swap"), options.value("memory")
    if swap and memory and 0 < (docker_bytes(swap) or 0) < (docker_bytes(memory) or 0):
        message = f"`--memory-swap` includes the memory, so it cannot be below `{memory}`"
        yield INVALID_DOCKER_FLAG.at(swap, message, f"write `{memory}` for no swap", related=[(memory, "the memory")])


def _terminal_in_batch_job(script: JobScript) -> Iterator[Finding]:
    terminal = script.options.last("tty")
    needs_terminal = script.options.last("interactive") and not script.options.last("detach")
    if terminal and needs_terminal and re.search(r"(?m)^#(SBATCH|\$) +-", script.text):
        yield INVALID_DOCKER_FLAG.at(terminal.flag, "`-it` needs a terminal, and a batch job has none", "remove it")


def _check_volume(value: Scalar) -> Iterator[Finding]:
    if not value.known or ":" not in value or re.match(r"[A-Za-z]:[\\/].*:", value):
        return
    source, target, *_ = value.parts(":")
    if source.startswith("~"):
        yield INVALID_DOCKER_FLAG.at(value, "inside quotes, no shell expands `~`", "write `$HOME`, in double quotes")
    elif "/" in source and not source.startswith(("/", ".")):
        message = f"Docker takes `{source}` for the name of a volume, which cannot hold `/`"
        yield INVALID_DOCKER_FLAG.at(value, message, f'write `"$PWD"/{source}`')
    elif not target.startswith("/"):
        yield INVALID_DOCKER_FLAG.at(value, f"`{target}` is no absolute path in the container", "start it with `/`")


@check
def flags_come_first(job: Workload, context: Context) -> Iterator[Finding]:
    options = _flags(job)
    if options is None or context.compiled:
        return
    words = options.rest[1:]
    for position, word in enumerate(words):
        flag, _, attached = word.partition("=")
        value = attached or "".join(words[position + 1 : position + 2])
        if severity := _severity_after_image(flag, value, is_first=position == 0):
            message = f"`{flag}` comes after the image, so Docker hands it to the program"
            yield FLAG_AFTER_IMAGE.at(word, message, f"move it before `{options.rest[0]}`", severity=severity)
            return


def _severity_after_image(flag: str, value: str, is_first: bool) -> Severity | None:
    """Only what stands right after the image is certainly Docker's: later, the program may have such a flag itself."""
    is_mount = flag in ("-v", "--volume") and ":/" in value
    if is_first and is_dockers_flag(flag, value):
        return ERROR
    if is_mount or flag in ("--shm-size", "--ipc"):
        return WARNING
    return None


@check
def gpus_reach_the_container(job: Workload, context: Context) -> Iterator[Finding]:
    options = _flags(job)
    if options is None or options.last("privileged", "runtime", "gpus"):
        return
    devices = [option.value for option in options.all("device")]
    gpu = next(filter(GPU_DEVICE.match, devices), None)
    given = {device.partition(":")[0] for device in devices}
    missing = [name for name in _CONTROL_DEVICES if name not in given]
    if gpu and missing and all(device.known for device in devices):
        message = f"CUDA cannot start on this GPU without {listed(missing, 'and')}"
        advice = f"add `{' '.join(f'--device {name}' for name in missing)}`"
        yield MISSING_DEVICE.at(gpu, message, advice)


@check
def fast_network_reaches_the_container(job: Workload, context: Context) -> Iterator[Finding]:
    options, node = _flags(job), job.roles[0]
    if options is None or options.last("privileged") or node.replicas.value == 1:
        return
    setting = _setting_for_rdma(job, node)
    if setting and not _may_get_rdma_devices(options, node.pod.main):
        yield MISSING_DEVICE.at(
            setting,
            "this is a setting for RDMA, but the container gets no such device, so NCCL falls back on TCP or stops",
            "add `--device /dev/infiniband`, with `--ulimit memlock=-1`",
            severity=WARNING,
        )


@check
def container_may_lock_memory(job: Workload, context: Context) -> Iterator[Finding]:
    options = _flags(job)
    if options is None or options.last("privileged") or job.roles[0].replicas.value == 1:
        return
    device = next((option.value for option in options.all("device") if "infiniband" in option.value), None)
    allowances = [option.value for option in options.all("ulimit", "cap-add")]
    if device and all(each.known and not re.search("memlock|IPC_LOCK|ALL", each) for each in allowances):
        message = "RDMA needs to lock memory, which a container may do only up to Docker's small default"
        yield MISSING_DEVICE.at(device, message, "add `--ulimit memlock=-1`", severity=WARNING)


def _setting_for_rdma(job: Workload, node: Role) -> Scalar | None:
    """A value which shows that the ranks are meant to talk over InfiniBand, RoCE or EFA."""
    if "1" in typed_values(job, node, "NCCL_IB_DISABLE") and "efa" not in typed_values(job, node, "FI_PROVIDER"):
        return None
    for name, pattern in _RDMA_SETTINGS.items():
        for value in typed_values(job, node, name):
            if re.match(pattern, value):
                return value
    return None


def _may_get_rdma_devices(options: Options, main: Container) -> bool:
    if "NVIDIA_MOFED" in main.env or not main.env_complete:
        return True  # with that variable, NVIDIA's runtime adds them
    if any(re.match(r"/dev(/infiniband|/?$)", mount.path) for mount in main.mounts):
        return True
    devices = [option.value for option in options.all("device")]
    return any(not device.known or re.search("infiniband|rdma|mofed", device) for device in devices)


@check
def container_can_be_reached(job: Workload, context: Context) -> Iterator[Finding]:
    options = _flags(job)
    if options is None or options.value("network") not in (None, "bridge"):
        return
    published = options.last("publish", "publish-all")
    for place, nodes, host in _meetings_with_other_hosts(job):
        # Containers on one host's bridge reach each other by these addresses.
        if (host or "").startswith("172.17."):
            continue
        message = f"this container is one of {nodes}, on a network that ends at its host"
        if published:
            message += ": a published port lets the ranks meet, but they then connect on others"
        # An address that only the running script knows may be such a one.
        severity = ERROR if host and host.known and not published else WARNING
        yield UNREACHABLE_CONTAINER.at(place, message, "add `--network host`", severity=severity)


def _meetings_with_other_hosts(job: Workload) -> Iterator[tuple[Located, str, Scalar | None]]:
    """Each place that shows further hosts, with their number in words and the address at which they meet."""
    node = job.roles[0]
    for _, launch in job.launches():
        if launch.nodes and (launch.nodes.value or 0) > 1:
            yield launch.nodes, f"{launch.nodes.value} nodes", launch.options.value("master-addr", "rdzv-endpoint")
        elif len({host for host, _ in launch.hosts}) > 1:
            yield launch.hosts[-1][0], f"{len(launch.hosts)} nodes", None
    if not node.behaviour.launches:
        for address in _addresses_of_other_hosts(job, node):
            yield address, "several that meet at this address", None


def _addresses_of_other_hosts(job: Workload, node: Role) -> list[Scalar]:
    given = [word.parts("tcp://")[-1] for word in node.pod.main.argv if "tcp://" in word]
    given += typed_values(job, node, "MASTER_ADDR")
    return [each for each in given if _NUMERIC_ADDRESS.match(each) and not is_local(each) and each[:7] != "172.17."]


@check
def variables_enter_the_container(job: Workload, context: Context) -> Iterator[Finding]:
    script = job.script
    if script is None or context.compiled or not job.roles[0].pod.main.env_complete:
        return
    line, *on_host = script.commands
    if on_host or script.host.syntax_error:
        return  # the variable may be meant for a program on the host
    given = job.roles[0].pod.main.env
    for name, value in line.exported.items():
        if _FOR_CONTAINER.fullmatch(name) and name not in given and not script.host.mentions(name):
            advice = "choose the GPUs with `--gpus`" if name.startswith("CUDA") else f"add `-e {name}`"
            yield UNFORWARDED_VARIABLE.at(value, f"a container does not get the host's `{name}`", advice)
