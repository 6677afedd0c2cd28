"""What a shell finds around it: on a node with GPUs, and as one of a launcher's tasks."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from specc.documents.named_files import JobFiles, files_beside
from specc.documents.neighbours import mounted_files
from specc.model.counts import Count
from specc.model.launch import Launch
from specc.model.workload import Container
from specc.shell.commands import PYTHON, Command
from specc.shell.script import Surroundings
from specc.shell.values import Cause, Reason, Value, concatenated, known, unknown
from specc.source.origin import Origin
from specc.source.patterns import regex
from specc.source.tree import Map, Scalar

# What one of the system's own tools prints, or None.
Tool: TypeAlias = Callable[[Command], Scalar | None]

_MOST_LINES = 1024
_LISTS_GPUS = regex(
    r"-L|--list-gpus|--query-gpu=((gpu_)?name|[\w.,]*(index|uuid)[\w.,]*) --format=csv,(nounits,)?noheader(,nounits)?"
)
_COUNTS_GPUS = regex(r"-c import torch ?[;\n] ?print\(torch\.cuda\.device_count\(\)\);?")
# Each node has its own.
_OF_A_NODE = ("HOSTNAME", "RANDOM", "SRANDOM")


def words_set_later(names: Iterable[str], at: Origin, reason: Reason = Reason.RUN_TIME) -> dict[str, Scalar]:
    """Variables that will each hold one word."""
    cause = Cause(reason, at, is_word=True)
    return {name: unknown(f"${name}", cause) for name in names}


def not_set(names: Iterable[str], at: Origin) -> dict[str, Scalar]:
    """Variables that certainly nothing sets, although their names start like those that the system does set."""
    return {name: unknown(f"${name}", Cause(Reason.NOT_SET, at)) for name in names}


def counts_as_variables(**counts: Count | None) -> dict[str, Scalar]:
    """A count that is unknown here is still one word when the job runs."""
    variables: dict[str, Scalar] = {}
    for name, count in counts.items():
        if count is not None and count.value is None:
            variables |= words_set_later([name], count.at)
        elif count is not None:
            variables[name] = known(str(count.value), count.at)
    return variables


def lines_of_names(count: int | None, command: Command, repeats: int = 1) -> Value | None:
    """Output that lists `count` unknown names, such as those of hosts, each on `repeats` lines."""
    if not count or not repeats or count * repeats > _MOST_LINES:
        return None
    at = command.words[0].at
    cause = Cause(Reason.OUTPUT, at, commands=(command.words,), is_word=True)
    lines: list[Value] = []
    for _ in range(count):
        lines += [unknown(f"$({command.program} …)", cause)] * repeats
    return concatenated([*lines, known("", at)], at, "\n")


def gpu_counting(gpus: Count) -> Tool:
    """Answers the usual ways in which a script counts its node's GPUs."""

    def output_of(command: Command) -> Scalar | None:
        if not gpus.value:
            return None
        line = " ".join(command.words[1:])
        if command.program == "nvidia-smi" and _LISTS_GPUS.fullmatch(line):
            is_distinct = "=name " not in line and "=gpu_name " not in line
            return lines_of_names(gpus.value, command) if is_distinct else lines_of_names(1, command, gpus.value)
        sees_all = "CUDA_VISIBLE_DEVICES" not in command.exported
        if PYTHON.fullmatch(command.program) and sees_all and _COUNTS_GPUS.fullmatch(line):
            return known(f"{gpus.value}\n", gpus.at)
        return None

    return output_of


def in_container(container: Container, gpus: Count) -> Surroundings:
    """The variables of the image are unknown, and are taken to be none of those that a job's commands turn on."""
    variables = {}
    for name, (place, value) in container.env.items():
        variables[name] = unknown(f"${name}", Cause(Reason.RUN_TIME, place.at)) if value is None else value
    return Surroundings(
        variables,
        run_time_prefixes=("NVIDIA_", "KUBERNETES_") if container.env_complete else ("",),
        output_of=gpu_counting(gpus),
        files=files_of(container),
        started_by=Command((), folder=container.workdir),
    )


def files_of(container: Container, neighbours: Sequence[Map] = ()) -> JobFiles:
    """The repository's files, and those of the ConfigMaps that the container mounts."""
    volumes = [mount.volume for mount in container.mounts if "configMap" in mount.volume or "projected" in mount.volume]
    mounted = mounted_files(container.document, volumes, neighbours) if container.document and volumes else {}
    return files_beside(container, mounted)


def on_each_node(surroundings: Surroundings, at: Origin) -> Surroundings:
    """For a shell of which several run, so that each has its own host name and draws its own random numbers."""

    def output_of(command: Command) -> Scalar | None:
        if command.program not in ("hostname", "shuf"):
            return surroundings.output_of(command)
        word = command.words[0]
        return unknown(f"$({word})", Cause(Reason.EACH_TASK, word.at, commands=(command.words,)))

    own = words_set_later(_OF_A_NODE, at, Reason.EACH_TASK)
    return surroundings._replace(output_of=output_of, task_variables={**surroundings.task_variables, **own})


def of_tasks(surroundings: Surroundings, launch: Launch) -> Surroundings:
    """For a shell that this launcher line starts."""
    launcher, at = launch.launcher, launch.word.at
    variables = {
        **surroundings.task_variables,
        **words_set_later(launcher.shared_variables, at),
        **words_set_later(launcher.task_variables, at, Reason.EACH_TASK),
        **launcher.step_variables(launch),
    }
    surroundings = surroundings._replace(task_variables=variables)
    if not launch.spans_nodes:
        return surroundings
    if not launcher.passes_variables:
        # On another node, the task has whatever a login there gives it.
        surroundings = elsewhere(surroundings)._replace(task_variables=variables | launch.assigned, inherits=False)
    return on_each_node(surroundings, at)


def elsewhere(surroundings: Surroundings) -> Surroundings:
    """For a shell that gets none of the job's variables, and of which it is unknown what it gets."""
    return surroundings._replace(variables={}, task_variables={}, run_time_prefixes=("",))
