"""Flags of a launcher line that make it stop, or that slow every rank down."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import near_misses
from specc.launchers.environment import variable
from specc.launchers.horovodrun import HOROVODRUN
from specc.launchers.mpirun import HYDRA_FLAGS, MPIRUN, OPEN_MPI_FLAGS, is_open_mpi
from specc.model.launch import Launch
from specc.model.options import TYPESET_DASHES, Option
from specc.model.totals import main_launch, picks_own_hosts, processes_per_node, ranks
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.source.patterns import regex
from specc.source.tree import Scalar

MPIRUN_AS_ROOT = Rule("mpirun-as-root", ERROR, "Open MPI refuses to run as root without a flag")
CORE_BINDING = Rule("core-binding", WARNING, "Open MPI pins each training process to one core")
BAD_LAUNCHER_FLAG = Rule("bad-launcher-flag", ERROR, "The launcher does not take a flag as it is written")
FLAG_AFTER_PROGRAM = Rule("flag-after-program", WARNING, "A launcher's flag stands among the program's arguments")

_BINDING_FLAGS = ("bind-to-none", "bind-to-socket", "cpus-per-proc", "cpus-per-rank", "cpu-set", "cpu-list", "rankfile")
_BINDING_UNITS = ("none", "hwthread", "core", "socket", "package", "numa", "board", "cpulist", "slot")
_HOST_AND_SLOTS = regex(r"[\w.-]+:[0-9]+")


@check
def root_is_allowed(job: Workload, context: Context) -> Iterator[Finding]:
    for role, launch in job.launches():
        user = role.pod.main.user
        if user is None or user.partition(":")[0] not in ("0", "root") or not is_open_mpi(job, role, launch):
            continue
        if launch.options.last("allow-run-as-root") or variable(job, role, launch.exported, "OMPI_ALLOW_RUN_AS_ROOT"):
            continue
        if launch.options.complete and launch.program and role.pod.main.env_complete:
            yield MPIRUN_AS_ROOT.at(
                launch.word,
                f"`{launch.word}` runs as root, which Open MPI refuses",
                "add `--allow-run-as-root`, or run as another user",
                related=[(user, "root")],
            )


@check
def ranks_are_not_pinned(job: Workload, context: Context) -> Iterator[Finding]:
    launch = main_launch(job)
    if launch is None or not launch.options.complete or launch.options.last(*_BINDING_FLAGS):
        return
    role = job.role_of(launch)
    policy = _binding_policy(job, role, launch)
    if policy is None or not is_open_mpi(job, role, launch):
        return
    # A compiled MPI program has one thread as a rule, and is meant to be pinned.
    if not any(program.is_python for program in role.behaviour.programs if program.launch):
        return
    if loss := _loss_from_pinning(job):
        why = "with two ranks or fewer, Open MPI by default binds" if policy is launch.word else "this binds"
        yield CORE_BINDING.at(policy, f"{why} each rank to one core, {loss}", "use `--bind-to none`")


def _loss_from_pinning(job: Workload) -> str | None:
    """The end of a sentence, if a rank could use more than one core."""
    for trainer in job.trainers:
        cores, sharing = trainer.pod.main.reserved("cpu"), processes_per_node(job, trainer).value
        if cores and sharing and cores >= 2 * sharing:
            return f"of the {cores // sharing} that it has"
        if cores is None and trainer.pod.gpus.value:
            return "with all of its threads and data loaders"
    return None


def _binding_policy(job: Workload, role: Role, launch: Launch) -> Scalar | None:
    """The word that makes ranks bind to a core, which for the default is the launcher's own."""
    mapping = (launch.options.value("map-by") or "").lower()
    given = launch.options.value("bind-to") or launch.mca("hwloc_base_binding_policy")
    given = given or variable(job, role, launch.exported, "OMPI_MCA_hwloc_base_binding_policy")
    if "pe=" in mapping or launch.options.last("tune", "am"):
        return None
    if given:
        return given if given.partition(":")[0] in ("core", "hwthread") else None
    maps_to_more = any(unit in mapping for unit in ("socket", "numa", "package", "cache", "$"))
    return launch.word if ranks(job, launch) in (1, 2) and not maps_to_more else None


@check
def flags_are_taken(job: Workload, context: Context) -> Iterator[Finding]:
    for role, launch in job.launches():
        yield from _misspelt_flags(launch)
        yield from _malformed_hosts(launch)
        yield from _malformed_flags(launch)
        if launch.launcher is MPIRUN:
            yield from _flags_of_another_mpi(job, launch)
        if is_open_mpi(job, role, launch):
            yield from _values_that_open_mpi_refuses(launch)
            yield from _conflicting_parameters(job, role, launch)


def _flags_of_another_mpi(job: Workload, launch: Launch) -> Iterator[Finding]:
    # With hosts of its own, the line needs nothing from the implementation that the job declares.
    if not job.mpi or picks_own_hosts(job, launch):
        return
    if job.mpi == "openmpi":
        owner, flags = "Intel MPI and MPICH", launch.flags_among(HYDRA_FLAGS)
    else:
        owner, flags = "Open MPI", launch.flags_among(OPEN_MPI_FLAGS)
    if flags:
        yield BAD_LAUNCHER_FLAG.at(
            flags[0],
            f"`{flags[0]}` is a flag of {owner}, and the job's hosts are set up for `{job.mpi}`",
            "use that implementation's flags, or set `mpiImplementation` to the one in the image",
            spec_help="use that implementation's flags, or set `mpi.implementation` to the one in the image",
        )


def _misspelt_flags(launch: Launch) -> Iterator[Finding]:
    flags = launch.launcher.grammar.flags
    for option in launch.options.given:
        words = option.name.split()
        if " " in option.name and words and words[0] in flags:
            message = f"`{option.flag}` reaches `{launch.word}` as one word"
            yield BAD_LAUNCHER_FLAG.at(option.flag, message, "make the flag and its value two items of the list")
        elif _is_unknown(launch, option):
            yield from _unknown_flag(launch, option)


def _is_unknown(launch: Launch, option: Option) -> bool:
    launcher, name = launch.launcher, option.name
    if not launcher.grammar_is_complete or name in launcher.grammar.flags or name.startswith(launcher.unlisted_flags):
        return False
    return option.flag.known and not option.is_from_file and name not in ("help", "h")


def _unknown_flag(launch: Launch, option: Option) -> Iterator[Finding]:
    if any(fault.place is option.flag for fault in launch.launcher.faults(launch)):
        return  # the launcher's own checks know more about it
    if any(each.value.endswith(".py") for each in launch.options.given if each is not option):
        return  # a flag that lacks its value has taken the script, so this one is the script's
    flag = option.flag.partition("=")[0]
    misses = near_misses(option.name, [each for each in launch.launcher.grammar.flags if len(each) > 4], cutoff=0.88)
    if misses and not option.name.startswith("no-"):
        yield BAD_LAUNCHER_FLAG.at(
            option.flag, f"`{launch.word}` has no flag `{flag}`", f"did you mean `--{misses[0]}`?"
        )
    elif launch.unknown_wrapper is None:
        message = f"`{launch.word}` has no flag `{flag}` in any release that specc knows"
        advice = "if it is the program's, move it after the program's name"
        yield BAD_LAUNCHER_FLAG.at(option.flag, message, advice, severity=WARNING)


def _malformed_flags(launch: Launch) -> Iterator[Finding]:
    flags = launch.launcher.grammar.flags
    if launch.program and launch.program[0].startswith(TYPESET_DASHES):
        word = launch.program[0]
        message = f"`{word}` starts with a typeset dash, so `{launch.word}` takes it for the program"
        yield BAD_LAUNCHER_FLAG.at(word, message, "type the hyphens again")
    for option in launch.options.given:
        if not option.values or "=" in option.flag or not option.value.startswith("-"):
            continue
        # Some values are flags for another program, such as ssh.
        hands_on = any("args" in word or "opt" in word for word in (option.name, *option.values[:-1]))
        if not hands_on and option.name != "genv" and option.value.lstrip("-").replace("_", "-") in flags:
            message = f"`{option.flag}` lacks a value, and takes `{option.value}` for it"
            yield BAD_LAUNCHER_FLAG.at(option.flag, message, "give it one, or remove it")


def _malformed_hosts(launch: Launch) -> Iterator[Finding]:
    if not launch.launcher.lists_hosts:
        return
    for option in launch.options.all("host"):
        if option.values:
            yield from _check_host_list(launch, option.value)


def _check_host_list(launch: Launch, hosts: Scalar) -> Iterator[Finding]:
    if hosts.endswith(",") and launch.program and _HOST_AND_SLOTS.match(launch.program[0]):
        message = f"the list of hosts ends at the space, so `{launch.program[0]}` is taken for the program"
        yield BAD_LAUNCHER_FLAG.at(hosts, message, "remove the space after the comma")
    elif launch.launcher is HOROVODRUN and hosts.known and "$" not in hosts:
        malformed = [entry for entry in hosts.parts(",") if not _HOST_AND_SLOTS.fullmatch(entry.strip())]
        if malformed:
            message = f"`{launch.word}` takes each host as `NAME:SLOTS`, not as `{malformed[0]}`"
            yield BAD_LAUNCHER_FLAG.at(malformed[0] or hosts, message, "write the list as `node1:4,node2:4`")


def _values_that_open_mpi_refuses(launch: Launch) -> Iterator[Finding]:
    unit = launch.options.value("bind-to")
    # The start of a name may be enough for Open MPI.
    if unit and unit.isalpha() and not any(name.startswith(unit.lower()) for name in _BINDING_UNITS):
        yield BAD_LAUNCHER_FLAG.at(unit, f"Open MPI cannot bind to `{unit}`", "write `none`, `core` or `numa`")
    for framework in ("btl", "pml", "mtl", "coll", "osc"):
        if (components := launch.mca(framework)) and components.known and "^" in components.lstrip("^"):
            message = f"`^` negates the whole list of `{framework}`, so Open MPI takes it only at the start"
            yield BAD_LAUNCHER_FLAG.at(components, message, "list what to use, or after one `^` what to avoid")
    for option in launch.options.all("np"):
        if "=" in option.flag and not option.flag.startswith("--"):
            message = f"Open MPI takes no `=` in `{option.flag}`"
            yield BAD_LAUNCHER_FLAG.at(option.flag, message, f"write `-np {option.value}`, as two words")


def _conflicting_parameters(job: Workload, role: Role, launch: Launch) -> Iterator[Finding]:
    """Finds `--mca` parameters that Open MPI does not take together."""
    parameters: dict[str, Scalar] = {}
    for option in launch.options.all("mca"):
        if not option.values or not option.values[0].known:
            continue
        name = option.values[0]
        if name in parameters:
            message = f"Open MPI refuses a line that sets `{name}` twice"
            yield BAD_LAUNCHER_FLAG.at(name, message, "keep one", related=[(parameters[name], "first here")])
        parameters[name] = name
    include, exclude = "btl_tcp_if_include", "btl_tcp_if_exclude"
    if include in parameters and (exclude in parameters or variable(job, role, launch.exported, f"OMPI_MCA_{exclude}")):
        message, advice = f"Open MPI refuses `{include}` together with `{exclude}`", "keep one"
        if f"OMPI_MCA_{exclude}" in job.platform.reserved_variables:
            message += ", which the operator sets"
            advice = f"name the interfaces to avoid with `{exclude}` alone"
        yield BAD_LAUNCHER_FLAG.at(parameters[include], message, advice)


@check
def flags_come_first(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for program in role.behaviour.programs:
            launch = program.launch
            if launch is None or not program.is_python or ":" in launch.program:
                continue
            for word in program.command.words[1:]:
                if _is_meant_for_launcher(job, launch, word):
                    message = f"`{word}` comes after the program, so `{launch.word}` never sees it"
                    yield FLAG_AFTER_PROGRAM.at(word, message, f"move it before `{launch.program[0]}`")


def _is_meant_for_launcher(job: Workload, launch: Launch, word: str) -> bool:
    """Whether the word is a flag that only the launcher would have, and that the launcher is not given."""
    flag = word.partition("=")[0]
    spelling = flag.lstrip("-").replace("_", "-")
    # `-np` is the launcher's, but `--np` may be anything.
    if not flag.startswith("-") or flag == "--np" or spelling not in launch.launcher.own_flags:
        return False
    if spelling == "nnodes" and "PET_NNODES" in job.platform.reserved_variables:
        return False
    name, _ = launch.launcher.grammar.flags[spelling]
    return launch.options.last(name) is None


@check
def hostfile_is_readable(job: Workload, context: Context) -> Iterator[Finding]:
    for role, launch in job.launches():
        path = launch.options.value("hostfile")
        if path is None:
            continue
        folder, _, name = path.rpartition("/")
        is_operators = path.known and f"{folder}/hostfile" == job.platform.hostfile
        if is_operators and name != "hostfile" and not any(each.path == path for each in role.pod.main.mounts):
            yield BAD_LAUNCHER_FLAG.at(path, f"the operator writes no hostfile `{name}`", f"write `{folder}/hostfile`")
