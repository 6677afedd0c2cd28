"""The checks that DeepSpeed's launcher makes of its flags and hosts."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.findings.wording import counted, listed
from specc.model.counts import count_of
from specc.model.launch import Launch
from specc.model.options import Option
from specc.programs.deepspeed_hosts import Choice, choices_in
from specc.programs.hostfile import Host, read_hostfile
from specc.rules.programs.run import Run
from specc.rules.programs.variables import is_started_by_hand
from specc.rules.topology.devices import UNGRANTED_DEVICE

REFUSED_DEEPSPEED_LAUNCH = Rule("refused-deepspeed-launch", ERROR, "DeepSpeed's launcher stops on its flags")
IGNORED_DEVICE_LIST = Rule("ignored-device-list", WARNING, "DeepSpeed's launcher passes over `CUDA_VISIBLE_DEVICES`")

_MPI_BACKENDS = ("openmpi", "mpich", "impi", "mvapich")


def findings(run: Run) -> Iterator[Finding]:
    launch = run.launched_by("deepspeed")
    if launch is None:
        return
    launch = launch._replace(options=launch.options.typed)
    filters, counts = launch.options.all("include", "exclude"), launch.options.all("nnodes", "npernode")
    refused = _exclusive_flags(filters, counts) or _backend(launch, [*filters, *counts]) or _without_ssh(launch)
    if refused:
        yield refused
        return
    hostfile = launch.options.value("hostfile")
    if hostfile is None and launch.options.complete:
        yield from _without_hostfile(run, launch)
        yield from _visible_devices(run, launch)
        yield from _included_beside_list(run, launch)
    elif hostfile is not None and (hosts := read_hostfile(run.find(hostfile))) and all(host.slots for host in hosts):
        yield from _against_hostfile(launch, hosts)


def _flag(option: Option) -> str:
    return option.flag.partition("=")[0]


def _exclusive_flags(filters: list[Option], counts: list[Option]) -> Finding | None:
    given = {option.name: option for option in (*filters, *counts) if option.value not in ("", "-1")}
    chosen = [option for option in given.values() if option.name in ("include", "exclude")]
    others = [option for option in given.values() if chosen and option is not chosen[0]]
    if not others:
        return None
    message = f"DeepSpeed takes only one of `{_flag(chosen[0])}` and `{_flag(others[0])}`"
    return REFUSED_DEEPSPEED_LAUNCH.at(others[0].flag, message, "remove one", related=[(chosen[0].flag, "here")])


def _backend(launch: Launch, limiting: list[Option]) -> Finding | None:
    backend = launch.options.value("launcher")
    if backend is None or not backend.known:
        return None
    if backend.lower() not in (*_MPI_BACKENDS, "pdsh", "slurm"):
        advice = f"write {listed(('pdsh', 'slurm', *_MPI_BACKENDS))}"
        return REFUSED_DEEPSPEED_LAUNCH.at(backend, f"DeepSpeed has no launcher `{backend}`", advice)
    if backend.lower() in _MPI_BACKENDS and limiting and launch.options.last("hostfile"):
        message = f"through `{backend}`, DeepSpeed uses the whole hostfile and refuses `{_flag(limiting[0])}`"
        return REFUSED_DEEPSPEED_LAUNCH.at(limiting[0].flag, message, "remove it", related=[(backend, "here")])
    return None


def _without_ssh(launch: Launch) -> Finding | None:
    option = launch.options.last("no-ssh")
    if option and launch.options.complete and not launch.options.last("node-rank"):
        return REFUSED_DEEPSPEED_LAUNCH.at(option.flag, "`--no_ssh` needs `--node_rank`", "give each node its number")
    return None


def may_have_default_hostfile(run: Run) -> bool:
    """Some platforms put a hostfile at `/job/hostfile`, where DeepSpeed looks by itself."""
    if run.job.script:
        return run.job.platform.transport is None or any(name.startswith("/job") for name in run.command.written)
    main = run.role.pod.main
    is_mounted = any(mount.path.startswith("/job") for mount in main.mounts)
    return is_mounted or run.job.platform.partial_pods or any("/job" in word for word in main.argv)


def _without_hostfile(run: Run, launch: Launch) -> Iterator[Finding]:
    included = launch.options.value("include")
    choices = choices_in(included) if included and included.known else []
    yield from _local_gpus(run, [choice for choice in choices if choice.host == "localhost"])
    if not may_have_default_hostfile(run):
        yield from _other_hosts(launch, choices)
    elif is_started_by_hand(run.job) and not launch.options.last("launcher"):
        yield from map(_unless_platform_has_one, _other_hosts(launch, choices))


def _unless_platform_has_one(finding: Finding) -> Finding:
    """Only a note, since those who start several nodes by hand as a rule keep a hostfile there."""
    return finding._replace(severity=NOTE, help=f"{finding.help}, unless the machine has `/job/hostfile`")


def _other_hosts(launch: Launch, choices: list[Choice]) -> Iterator[Finding]:
    advice = "add `--hostfile`, or start the program with `torchrun` on each node"
    if launch.nodes and (launch.nodes.value or 0) > 1:
        message = f"without a hostfile, DeepSpeed knows only the node that it runs on, and refuses {launch.nodes.value}"
        yield REFUSED_DEEPSPEED_LAUNCH.at(launch.nodes, message, advice)
    for choice in choices:
        if choice.host != "localhost":
            message = f"without a hostfile, DeepSpeed knows only `localhost`, and not `{choice.host}`"
            yield REFUSED_DEEPSPEED_LAUNCH.at(choice.host, message, "write `localhost`, or add `--hostfile`")


def _included_beside_list(run: Run, launch: Launch) -> Iterator[Finding]:
    chosen, included = run.known_variable("CUDA_VISIBLE_DEVICES"), launch.options.value("include")
    if not chosen or included is None or not included.known or not included.startswith("localhost:"):
        return
    if not set(included.partition(":")[2].split(",")) <= set(chosen.split(",")):
        message = "with `--include`, DeepSpeed ignores this list, and counts the GPUs as the machine does"
        yield IGNORED_DEVICE_LIST.at(chosen, message, "keep only `--include`", related=[(included, "here")])


def _local_gpus(run: Run, choices: list[Choice]) -> Iterator[Finding]:
    gpus = run.gpus.value
    for slot in (slot for choice in choices for slot in choice.slots):
        if gpus and (count_of(slot).value or 0) >= gpus:
            message = f"device {slot} does not exist: a node has {counted(gpus, 'GPU')}, counted from 0"
            yield UNGRANTED_DEVICE.at(slot, message, "remove `--include`", related=[(run.gpus, counted(gpus, "GPU"))])
            return


def _visible_devices(run: Run, launch: Launch) -> Iterator[Finding]:
    chosen, count = run.known_variable("CUDA_VISIBLE_DEVICES"), launch.options.last("npernode")
    processes = count_of(count.value).value if count else None
    if not chosen or count is None or not processes or processes > 64:
        return
    taken = [str(number) for number in range(processes)]
    if not set(taken) <= set(chosen.replace(" ", "").split(",")):
        message = f"with `{_flag(count)}`, DeepSpeed ignores this list and takes the first GPUs: {','.join(taken)}"
        advice = f"write `--include localhost:{chosen}` in place of both"
        yield IGNORED_DEVICE_LIST.at(chosen, message, advice, related=[(count.flag, "here")])


def _against_hostfile(launch: Launch, hosts: list[Host]) -> Iterator[Finding]:
    by_name = {str(host.name): host for host in hosts}
    for option in launch.options.all("include", "exclude"):
        if option.value.known and option.value:
            yield from filter(None, (_wrong_choice(choice, by_name) for choice in choices_in(option.value)))
    yield from _counts_against_hosts(launch, hosts)


def _counts_against_hosts(launch: Launch, hosts: list[Host]) -> Iterator[Finding]:
    each = launch.options.value("npernode")
    slots = max((host.slots.value or 0 for host in hosts if host.slots), default=0)
    if each and (count_of(each).value or 0) > slots > 1:
        message = f"DeepSpeed starts {each} processes on each host, and the hostfile gives none more than {slots} GPUs"
        related = [(hosts[0].line, "its hosts")]
        yield REFUSED_DEEPSPEED_LAUNCH.at(each, message, "remove the flag", related=related, severity=WARNING)
    nodes = launch.options.value("nnodes")
    if nodes and (count_of(nodes).value or 0) > len(hosts):
        message = f"the hostfile has {counted(len(hosts), 'host')}, so DeepSpeed starts on no more than that"
        related = [(hosts[-1].line, "its last")]
        yield REFUSED_DEEPSPEED_LAUNCH.at(nodes, message, "add the other hosts", related=related, severity=WARNING)


def _wrong_choice(choice: Choice, hosts: dict[str, Host]) -> Finding | None:
    host = hosts.get(choice.host)
    if host is None:
        return REFUSED_DEEPSPEED_LAUNCH.at(
            choice.host, f"the hostfile has no host `{choice.host}`", f"write {listed(list(hosts)[:8])}"
        )
    slots = host.slots.value if host.slots else None
    beyond = next((slot for slot in choice.slots if slots and (count_of(slot).value or 0) >= slots), None)
    if beyond is None:
        return None
    # Newer releases take an included slot on trust.
    return REFUSED_DEEPSPEED_LAUNCH.at(
        beyond,
        f"`{host.name}` has no slot {beyond}: the hostfile gives it {slots}, counted from 0",
        "give the host as many slots as it has GPUs",
        related=[(host.slots, "its slots")],
        severity=WARNING,
    )
