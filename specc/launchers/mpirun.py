"""`mpirun`, of Open MPI, and of Intel MPI and MPICH, which share the Hydra launcher."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from specc.model.counts import Count, count_of, total
from specc.model.launch import Launch, Launcher, Sizes, count_option, stated_sizes
from specc.model.options import Grammar, Options
from specc.model.platform import Transport
from specc.model.workload import Role, Workload
from specc.source.origin import Origin
from specc.source.recent import remembers_recent
from specc.source.tree import Scalar, stitch

_GRAMMAR = Grammar(
    "allow-run-as-root oversubscribe nooversubscribe display-map display-allocation display-devel-map display-topo "
    "report-bindings tag-output timestamp-output merge-stderr-to-stdout pernode bynode byslot bycore nolocal "
    "use-hwthread-cpus bind-to-core bind-to-socket bind-to-none noprefix verbose|v quiet|q debug-daemons "
    "leave-session-attached enable-recovery version|V help|h genvall genvnone envall envnone prepend-rank|l "
    "print-rank-map print-all-exitcodes ordered-output rr show-progress continuous|continue "
    "xml no-daemonize report-child-jobs-separately disable-recovery do-not-launch display-devel-allocation",
    "np|n|c npernode|N|ppn|perhost|grr npersocket host|H|hosts hostfile|machinefile|f|default-hostfile|machine x "
    "wdir|wd|gwdir bind-to map-by rank-by prefix path output-filename output timeout rankfile|rf cpus-per-proc "
    "cpus-per-rank cpu-set cpu-list slot-list app|configfile am tune stdin launch-agent max-restarts display "
    "genvlist|envlist launcher|bootstrap launcher-exec|bootstrap-exec bootstrap-exec-args iface rmk membind binding "
    "localhost outfile-pattern errfile-pattern prepend-pattern",
    "mca|gmca|prtemca|pmixmca|omca genv|env",
)

# Flags that tell one `mpirun` from the other: Intel MPI and MPICH share the Hydra launcher.
OPEN_MPI_FLAGS = frozenset({"allow-run-as-root", "x", "mca", "npernode", "oversubscribe", "tag-output", "display-map"})

HYDRA_FLAGS = frozenset({"genv", "genvall", "genvlist", "genvnone", "envall", "ppn", "perhost", "bootstrap"})

# A login shell on another node would not have what the image or `setup` put into these.
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH")

# mpirun acts on these words even among the program's arguments.
_TAKEN_BY_MPIRUN = frozenset({"", ":", "-mca", "--mca", "-gmca", "--gmca", "-am", "--am", "-tune", "--tune"})

_OPEN_MPI_ONLY = ("allow-run-as-root", "mca", "x", "oversubscribe", "tag-output", "display-map")


def _sizes(options: Options) -> Sizes:
    stated = stated_sizes(options)
    ranks = _ranks_of_all_programs(options) if ":" in options.rest else stated.ranks
    return Sizes(ranks, _mapped_per_node(options) or stated.per_node, stated.nodes)


def _mapped_per_node(options: Options) -> Count | None:
    if switch := options.last("pernode"):
        return Count(1, switch.flag.at)
    if per_socket := options.last("npersocket"):
        return Count(None, per_socket.value.at)
    mapping = options.value("map-by")
    if mapping is None or not mapping.startswith("ppr:"):
        return None
    _, count, *unit = mapping.parts(":")
    return count_of(count) if unit[:1] == ["node"] else Count(None, mapping.at)


def _ranks_of_all_programs(options: Options) -> Count:
    """`mpirun -np 1 a : -np 3 b` starts four ranks."""
    words = options.rest
    later = [_GRAMMAR.parse(words[index + 1 : index + 64]) for index, word in enumerate(words) if word == ":"]
    counts = [count_option(segment, "np") for segment in (options, *later)]
    return Count(total(count.value if count else None for count in counts), (counts[0] or words[0]).at)


MPIRUN = Launcher(
    "mpirun",
    _GRAMMAR,
    sizes=_sizes,
    other_names=("mpiexec",),
    rare_names=("orterun", "prterun"),
    spans_nodes=True,
    lists_hosts=True,
    starts_no_shell=True,
    folder_flags=("wdir",),
    searches_working_folder=True,
    task_variables=("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "PMI_RANK", "PMIX_RANK", "MPI_LOCALRANKID"),
    variable_flags=("x", "genv"),
    own_flags=frozenset({"np", "allow-run-as-root", "bind-to", "map-by", "npernode", "oversubscribe"}),
)


def is_open_mpi(job: Workload, role: Role, launch: Launch) -> bool:
    """Whether this `mpirun` is certainly Open MPI's."""
    if launch.launcher is not MPIRUN or launch.flags_among(HYDRA_FLAGS):
        return False
    if job.mpi:
        return job.mpi == "openmpi"
    if launch.flags_among(OPEN_MPI_FLAGS) or "openmpi" in launch.word:
        return True
    if job.platform.transport is Transport.EXEC:
        return not any(name.startswith(("I_MPI_", "HYDRA_")) for name in (*role.pod.main.env, *launch.exported))
    return _loads_open_mpi(role)


@remembers_recent
def _loads_open_mpi(role: Role) -> bool:
    modules = (each.command.words for each in role.behaviour.programs if each.command.program in ("module", "ml"))
    return any("openmpi" in word.lower() for words in modules for word in words)


def has_open_mpi_flags(launch: Launch) -> bool:
    """Whether the flags alone show that the line is Open MPI's."""
    return launch.options.last(*_OPEN_MPI_ONLY) is not None


class Placement(NamedTuple):
    """What a target adds to the launcher line."""

    forwarded: Sequence[str] = ()  # variables that the ranks take from the launcher
    assigned: Mapping[str, Scalar] = {}  # variables whose value on the ranks is not the launcher's
    hosts: Sequence[str] = ()  # flags that name the hosts, unless `mpi.args` does
    flags: Sequence[str] = ()
    per_node: bool = False  # the hosts offer more slots than ranks, so say how many go on each
    as_root: bool = True


def open_mpi_flags(ranks: str, per_node: str, placement: Placement, given: Options, at: Origin) -> list[str]:
    """What specc writes for Open MPI. `given` are the user's own flags, which take the place of specc's."""
    flags = [*(["--allow-run-as-root"] if placement.as_root else []), "-np", ranks]
    # From 5.0.10, Open MPI takes these two only with two dashes.
    if not given.last("bind-to", "bind-to-core", "bind-to-socket", "bind-to-none"):
        flags += ["--bind-to", "none"]
    if not given.last("map-by", "npernode", "npersocket", "pernode", "bynode", "rankfile"):
        flags += ["--map-by", stitch(("ppr:", per_node, ":node"), at) if placement.per_node else "slot"]
    for name in dict.fromkeys((*_SEARCH_PATHS, *placement.forwarded)):
        if name not in placement.assigned:
            flags += ["-x", name]
    for name, value in placement.assigned.items():
        flags += ["-x", stitch((name, "=", value), value.at)]
    return flags


def hydra_flags(
    ranks: str, per_node: str, placement: Placement, given: Options, is_intel: bool, variables: Iterable[str]
) -> list[str]:
    """What specc writes for Intel MPI and MPICH. `variables` are the names that the job sets."""
    flags = ["-n", ranks, *(() if given.last("npernode") else ("-ppn", per_node)), "-genvall"]
    if is_intel:
        if not any(word.startswith("I_MPI_PIN") for word in (*variables, *_values(given))):
            flags += ["-genv", "I_MPI_PIN", "off"]
    elif not given.last("bind-to"):
        flags += ["-bind-to", "none"]
    for name, value in placement.assigned.items():
        flags += ["-genv", name, value]
    return flags


def passes_on_unchanged(program: Sequence[str]) -> bool:
    """Whether `mpirun` hands these words to its ranks as they are."""
    return _TAKEN_BY_MPIRUN.isdisjoint(program) and not program[0].startswith("-")


def _values(options: Options) -> list[Scalar]:
    return [value for option in options.given for value in option.values]
