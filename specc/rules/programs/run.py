"""One training program as a job starts it: its settings, how many processes run it, and what each of them gets."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from specc.documents.named_files import JobFiles
from specc.launchers.environment import variable
from specc.launchers.surroundings import files_of
from specc.model.behaviour import Program
from specc.model.counts import Count, product
from specc.model.launch import Launch
from specc.model.workload import Role, Workload
from specc.programs.command_line import CommandLine
from specc.rules.base import Context
from specc.rules.programs.sizes import Sizes, sizes_of
from specc.rules.programs.variables import sees_all_variables
from specc.source.tree import Scalar

if TYPE_CHECKING:
    from specc.programs.entry.trace import Trace

_TRAINING_COMMANDS = (
    "axolotl",
    "fairseq-train",
    "litgpt",
    "llamafactory-cli",
    "megatron",
    "swift",
    "trl",
    "tune",
    "vllm",
    "xtuner",
)


class Traces(NamedTuple):
    """The entry script, followed as the first and as the last process of the role."""

    first: "Trace"
    last: "Trace"


class Run:
    def __init__(self, job: Workload, role: Role, program: Program, context: Context) -> None:
        self.job = job
        self.role = role
        self.context = context
        self.command = program.command
        self.launch = program.launch  # the innermost launcher
        self.container = program.container
        self.machine = program.host  # that `ssh` starts it on
        self.is_submitted = program.is_submitted
        self.starting_word = program.starting_word
        self.line = CommandLine(program, _files_of(role, context))
        self.find = self.line.find

    def launched_by(self, *names: str) -> Launch | None:
        return self.launch if self.launch and self.launch.launcher.name in names else None

    def variable(self, name: str) -> Scalar | None:
        return variable(self.job, self.role, self.command.exported, name)

    def known_variable(self, name: str) -> Scalar | None:
        value = self.variable(name)
        return value if value is not None and value.known else None

    @cached_property
    def sees_all_variables(self) -> bool:
        """Whether a variable that specc has not seen set is unset, but for the image's own."""
        return sees_all_variables(self.job, self.role)

    @cached_property
    def host(self) -> Role:
        """The role whose pods run the processes. A launcher's own pod may run none."""
        is_sent_away = self.launch is not None and not self.role.trains and bool(self.job.trainers)
        return self.job.trainers[0] if is_sent_away else self.role

    @property
    def gpus(self) -> Count:
        """Of one node."""
        return self.host.pod.gpus

    @property
    def offered_gpus(self) -> Count:
        """Those of one node that the job means it to use. A plain script can only say that with a list of them."""
        listed = self.known_variable("CUDA_VISIBLE_DEVICES") if self.job.platform.is_plain_script else None
        return Count(self.sizes.visible_gpus, listed.at) if listed else self.gpus

    @cached_property
    def sizes(self) -> Sizes:
        return sizes_of(self.job, self.host, self.command, self.launch)

    @property
    def world_size(self) -> int | None:
        return product(self.sizes.nodes, self.sizes.per_node)

    @cached_property
    def group_size(self) -> int | None:
        """The processes that train together, with those that the script starts by itself."""
        from specc.programs.entry.values import integer_in

        group = self.trace.group if self.trace else None
        return (integer_in(group.size) if group else None) or self.world_size

    @cached_property
    def has_node_to_itself(self) -> bool:
        """Whether no other command may use the GPUs that this one leaves."""
        if self.launch and self.launch.joins_other_job:
            return False
        command = self.command
        has_others = any(is_training(each) and each.command is not command for each in self.role.behaviour.programs)
        return not (has_others or command.background or command.conditional)

    @cached_property
    def traces(self) -> Traces | None:
        script = self.line.script
        if script is None:
            return None
        from specc.programs.entry.walk import trace_of
        from specc.rules.programs.processes import Start, first_and_last_process

        start = Start(self.job, self.role, self.command, self.launch, self.sizes)
        first, last = first_and_last_process(start, self.line)
        of_first = trace_of(script, first)
        is_only_process = first == last._replace(is_last=False) and not of_first.starts_processes
        return Traces(of_first, of_first if is_only_process else trace_of(script, last))

    @property
    def traces_of_first_two(self) -> Traces | None:
        """Those of the ranks 0 and 1, where the launcher's count is unknown and may be above one."""
        script, launch, sizes = self.line.script, self.launch, self.sizes
        if script is None or launch is None or self.world_size or 1 in (sizes.per_node, sizes.visible_gpus):
            return None
        from specc.programs.entry.walk import trace_of
        from specc.rules.programs.processes import Start, first_and_second_process, roles_differ

        may_start_several = launch.options.last("npernode") or launch.launcher.default_processes == "gpu"
        if launch.spans_nodes or not may_start_several or roles_differ(self.job):
            return None
        first, second = first_and_second_process(Start(self.job, self.role, self.command, launch, sizes), self.line)
        return Traces(trace_of(script, first), trace_of(script, second))

    @property
    def trace(self) -> "Trace | None":
        return self.traces.first if self.traces else None


def _files_of(role: Role, context: Context) -> JobFiles:
    # With the job's own objects at hand, this also works for a manifest from standard input.
    container = role.pod.main
    return files_of(container, context.neighbours) if container.document else role.behaviour.files


def is_training(program: Program) -> bool:
    """As opposed to `mkdir`, `pip` and the like."""
    command = program.command
    is_arguments = command.words[0].startswith("-")
    return program.is_python or program.launch is not None or is_arguments or command.program in _TRAINING_COMMANDS


def runs_of(job: Workload, context: Context) -> Iterator[Run]:
    for role in job.roles:
        for program in filter(is_training, role.behaviour.programs):
            yield Run(job, role, program, context)
