"""What a launcher checks of its own line when it starts, and how the nodes of a Ray cluster are started."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.launchers import ray
from specc.launchers.registry import wrapper_of
from specc.launchers.torchrun import TORCHRUN, flags_that_start_like
from specc.launchers.wrappers.misplaced import flag_after_image
from specc.model.behaviour import Program
from specc.model.counts import count_of
from specc.model.launch import Launch, StartFault
from specc.model.options import Options
from specc.model.totals import ranks
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.rules.frameworks.rendezvous import is_local, local_rendezvous
from specc.rules.mpi.flags import BAD_LAUNCHER_FLAG
from specc.shell.values import sole_cause
from specc.source.tree import Scalar

AMBIGUOUS_ARGUMENT = Rule("ambiguous-argument", WARNING, "`torchrun` takes a program's argument for a flag of its own")
FLAG_AFTER_IMAGE = Rule("flag-after-image", ERROR, "A flag for Docker or Apptainer stands after the image")
BROKEN_RAY_START = Rule("broken-ray-start", ERROR, "`ray start` does not give the cluster that the job needs")


def finding_of(rule: Rule, fault: StartFault) -> Finding:
    return rule.at(fault.place, fault.message, fault.help, fix=fault.fix)


@check
def launchers_take_their_lines(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        for fault in launch.launcher.faults(launch):
            yield finding_of(BAD_LAUNCHER_FLAG, fault)
        for option in launch.options.typed.all("np", "nnodes"):
            if file := _file_counted_by_name(option.value):
                message = "`wc` prints the file's name after its count, so the launcher gets both"
                yield BAD_LAUNCHER_FLAG.at(file, message, "put `<` before the file", related=[(option.flag, "here")])


def _file_counted_by_name(count: Scalar) -> Scalar | None:
    """The file of a count that is the output of `wc -l FILE`."""
    cause = sole_cause(count)
    words = cause.commands[-1] if cause and cause.commands else ()
    return words[2] if len(words) == 3 and words[:2] == ("wc", "-l") and words[2] != "-" else None


@check
def containers_get_their_flags(job: Workload, context: Context) -> Iterator[Finding]:
    for command in (command for role in job.roles for command in role.behaviour.commands):
        wrapper, start = wrapper_of(command)
        if word := flag_after_image(wrapper, command, start):
            message = (
                f"`{word.partition('=')[0]}` comes after the image, so `{command.program}` takes it for the command"
            )
            yield FLAG_AFTER_IMAGE.at(word, message, "move it before the image")


@check
def arguments_pass_torchrun(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        if launch.launcher is not TORCHRUN or not launch.options.complete or "--" in launch.words:
            continue
        for word in launch.program[1:]:
            candidates = flags_that_start_like(word)
            if len(candidates) > 1:
                flag = word.partition("=")[0]
                message = f"`{launch.word}` stops on `{flag}`, which may be short for its own `{candidates[0]}`"
                yield AMBIGUOUS_ARGUMENT.at(word, message, f"put `--` before `{launch.program[0]}`")


@check
def ray_nodes_start(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for position, program in enumerate(role.behaviour.programs):
            options = ray.start_options(program.command)
            if options is None:
                continue
            for fault in ray.start_faults(program.command, options):
                yield finding_of(BROKEN_RAY_START, fault)
            yield from _gpus_of_node(role, options)
            yield from _blocking(role, position, options)
            yield from _as_step(job, program, options)


def _gpus_of_node(role: Role, options: Options) -> Iterator[Finding]:
    stated, gpus = options.value("num-gpus"), role.pod.gpus
    if stated and gpus.value and (count_of(stated).value or 0) > gpus.value:
        message = f"Ray would hand out {stated} GPUs on a node that has {gpus.value}"
        yield BROKEN_RAY_START.at(stated, message, f"write {gpus.value}", related=[(gpus, counted(gpus.value, "GPU"))])


def _blocking(role: Role, position: int, options: Options) -> Iterator[Finding]:
    block, command = options.last("block"), role.behaviour.programs[position].command
    if block is None or command.background or command.conditional or not options.last("head"):
        return
    later = next((each for each in role.behaviour.programs[position + 1 :] if each.is_python), None)
    if later and not later.command.conditional:
        message = "with `--block` this line never returns, so training never starts"
        yield BROKEN_RAY_START.at(
            block.flag, message, "end it with `&`", related=[(later.command.words[0], "training")]
        )


def _as_step(job: Workload, program: Program, options: Options) -> Iterator[Finding]:
    """For a `ray start` that is the whole program of a scheduler's tasks."""
    step, command = program.launch, program.command
    if step is None or not step.launcher.needs_scheduler or not options.complete or command.conditional:
        return
    yield from _meeting_of_steps(job, step, program, options)
    if not options.last("block") and step.program[-1] is command.words[-1]:
        message = f"this returns at once, and the scheduler then ends all that `{step.word}` has started"
        yield BROKEN_RAY_START.at(command.words[1], message, "add `--block`, and end the line with `&`")


def _meeting_of_steps(job: Workload, step: Launch, program: Program, options: Options) -> Iterator[Finding]:
    tasks, address = ranks(job, step) or 0, options.value("address")
    if options.last("head") and tasks > 1 and not step.options.last("host"):
        message = f"`{step.word}` starts {tasks} heads, so each node is a cluster of its own"
        yield BROKEN_RAY_START.at(program.command.words[1], message, "start the head with `--nodes=1 --ntasks=1`")
    elif address and is_local(address) and (job.roles[0].replicas.value or 0) > 1:
        yield local_rendezvous(address)
