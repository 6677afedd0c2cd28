"""A launcher, such as `mpirun` or `torchrun`, and one line that calls it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from specc.model.counts import Count, count_of
from specc.model.options import Grammar, Option, Options
from specc.shell.commands import Place
from specc.source.edits import Fix
from specc.source.patterns import regex
from specc.source.tree import Scalar

LOOPBACK = regex(r"localhost|127(\.[0-9]+){3}|0\.0\.0\.0")


# Gives the text of the file that a command means by a name, if that is clear.
FindFile: TypeAlias = Callable[[Scalar], Scalar | None]


class Sizes(NamedTuple):
    """What a launcher line asks for. None where it does not say."""

    ranks: Count | None  # in all
    per_node: Count | None
    nodes: Count | None


def count_option(options: Options, name: str) -> Count | None:
    value = options.value(name)
    return None if value is None else count_of(value)


def stated_sizes(options: Options) -> Sizes:
    return Sizes(*(count_option(options, name) for name in ("np", "npernode", "nnodes")))


class StartFault(NamedTuple):
    """What a launcher refuses of its own line when it starts."""

    place: Scalar
    message: str
    help: str
    fix: Fix | None = None


def _no_faults(launch: "Launch") -> Iterable[StartFault]:
    return ()


def _no_settings(options: Options, find: FindFile) -> Sequence[Option]:
    return ()


def _no_variables(launch: "Launch") -> Mapping[str, Scalar]:
    return {}


class Launcher(NamedTuple):
    """What is always true of one launcher. Each file of `launchers/` states its own; rules only read it.

    A flag that several launchers have goes by one name in all of their grammars: `np`, `npernode`, `nnodes`,
    `node-rank`, `master-addr`, `master-port`, `host` and `hostfile`.
    """

    name: str
    grammar: Grammar
    sizes: Callable[[Options], Sizes] = stated_sizes
    settings_in_files: Callable[[Options, FindFile], Sequence[Option]] = _no_settings  # beside those of its line

    # How a command calls it.
    other_names: tuple[str, ...] = ()
    rare_names: tuple[str, ...] = ()  # known as a command, but not searched for in text
    subcommand: str = ""  # the word after its name, as in `accelerate launch`
    modules: tuple[str, ...] = ()  # that start it after `python -m`
    name_is_plain_english: bool = False  # so the name alone, in a text, does not show that it is called
    needs_scheduler: bool = False  # it works only inside a batch job

    # Where it starts processes, and how many.
    spans_nodes: bool = False  # one call reaches every node, as opposed to being made once on each
    spreads_ranks: bool = False  # over all nodes, as opposed to filling one node first
    can_log_in_to_nodes: bool = False  # with a hostfile, one call reaches every node after all
    lists_hosts: bool = False  # its `host` flag takes `NAME:SLOTS,...`
    needs_host_list: bool = False  # it takes no hosts from an operator's variables or from a scheduler
    reads_only_slots_hostfile: bool = False  # its hostfile must have lines of `HOST slots=N`
    # The job's variables for its ranks and nodes. On a line that gives neither, they win over its count for each node.
    size_variables: tuple[str, str] | None = None
    default_processes: str | None = None  # on a node: a number, or `gpu` for one on each GPU; None if unknown

    # What its processes get.
    starts_no_shell: bool = False  # it executes its program as it is
    runs_python: bool = False  # it hands its program to Python, unless it has the flag `no-python`
    folder_flags: tuple[str, ...] = ()  # flags that choose their working directory
    searches_working_folder: bool = False  # for its program, besides `PATH`
    passes_variables: bool = False  # those on other nodes get all of its own variables
    replaced_variables: tuple[str, ...] = ()  # whatever the caller has put into these, they get its own value or none
    export_flag: str = ""  # a flag that takes `NAME=VALUE,...` for them
    task_variables: tuple[str, ...] = ()  # that it sets, with another value for each of them
    shared_variables: tuple[str, ...] = ()  # that it sets, with one value for all
    step_variables: Callable[["Launch"], Mapping[str, Scalar]] = _no_variables  # those that follow from its line
    variable_flags: tuple[str, ...] = ()  # flags that set a variable on each rank
    variable_prefix: str = ""  # a variable with this start stands in for the flag of the same name
    leaves_meeting_to_program: bool = False  # its processes need `MASTER_ADDR` and `MASTER_PORT` from the job

    # What can be told of its flags.
    faults: Callable[["Launch"], Iterable[StartFault]] = _no_faults  # its own checks at start-up
    grammar_is_complete: bool = False  # so an unknown flag is a mistake
    unlisted_flags: tuple[str, ...] = ()  # how those start that the grammar leaves out even so
    own_flags: frozenset[str] = frozenset()  # that no training program is likely to have
    once_on_each_node: str = "one slot on each"  # how a user makes it start one process on each node
    nodes_flag: str = ""  # how a user gives it the number of nodes

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.other_names


class Launch(NamedTuple):
    launcher: Launcher
    word: Scalar  # the one that names the launcher
    words: tuple[Scalar, ...]  # the whole line
    options: Options
    exported: Mapping[str, Scalar]
    ranks: Count | None  # in all
    per_node: Count | None
    nodes: Count | None
    place: Place
    inside: "Launch | None" = None  # the launcher that starts this one, as `srun` starts `torchrun`
    folder: Scalar | None = None  # where the line itself runs, if the job has chosen that
    unknown_wrapper: Scalar | None = None  # a program before it, which may start it anywhere and any number of times

    @property
    def starts_python(self) -> bool:
        """Whether it hands its program to Python."""
        return self.launcher.runs_python and self.options.last("no-python") is None

    @property
    def conditional(self) -> bool:
        return self.place.conditional

    @property
    def spans_nodes(self) -> bool:
        """Whether one call starts processes on other nodes too, as opposed to being called once a node."""
        return self.launcher.spans_nodes

    @property
    def joins_other_job(self) -> bool:
        """Whether `srun` is given a job by its number. That job has other sizes than this script's directives."""
        number = self.options.value("jobid")
        if number is not None and number.known and number.isdigit():
            return True
        return self.inside is not None and self.inside.joins_other_job

    @property
    def program(self) -> tuple[Scalar, ...]:
        return self.options.rest

    @property
    def hosts(self) -> list[tuple[Scalar, Count | None]]:
        """Those that the line names, each with its slots if it gives any."""
        if not self.launcher.lists_hosts:
            return []
        entries = [entry.parts(":") for option in self.options.all("host") for entry in option.value.parts(",")]
        return [(entry[0], count_of(entry[1]) if len(entry) > 1 else None) for entry in entries]

    @property
    def assigned(self) -> dict[str, Scalar]:
        """Variables that the line itself sets on its ranks."""
        pairs: list[Sequence[Scalar]] = []
        for option in self.options.all(*self.launcher.variable_flags):
            pairs.append(option.values if len(option.values) == 2 else option.value.parts("=", 1))
        if listed := self.options.value(self.launcher.export_flag):
            pairs += [entry.parts("=", 1) for entry in listed.parts(",")]
        return {pair[0]: pair[1] for pair in pairs if len(pair) == 2}

    def flags_among(self, spellings: frozenset[str]) -> list[Scalar]:
        return [option.flag for option in self.options.given if option.flag.lstrip("-") in spellings]

    def mca(self, name: str) -> Scalar | None:
        settings = [option.value for option in self.options.all("mca") if option.values[:1] == (name,)]
        return settings[-1] if settings else self.exported.get(f"OMPI_MCA_{name}")
