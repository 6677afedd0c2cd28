"""What stands where a program should: a word of the shell, the wrong kind of file, or something endless."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import shortened
from specc.launchers.behaviour import behaviour_of_words
from specc.launchers.environment import launcher_setting
from specc.launchers.registry import UNMISTAKABLE, name_pattern
from specc.model.behaviour import Behaviour, ContainerCall
from specc.model.launch import Launch
from specc.model.totals import is_chore
from specc.model.workload import Container, Pod, Role, Workload, decides_outcome
from specc.rules.base import Context, check
from specc.rules.commands.run import HIDDEN_FAILURE
from specc.shell.commands import PYTHON, SHELLS, Command
from specc.shell.values import is_default, may_split
from specc.source.patterns import regex
from specc.source.tree import Scalar

NOT_A_PROGRAM = Rule("not-a-program", ERROR, "A container or a launcher is given something that it cannot start")
ENDLESS_INIT = Rule("endless-init", ERROR, "An init container never ends, so training never starts")
JOB_NEVER_ENDS = Rule("job-never-ends", WARNING, "Something keeps running after training, and the job with it")
ONE_LOGIN = Rule("one-login", WARNING, "`sshd` runs in its debug mode, and ends after the first login")

_SETTINGS_FILE = regex(r".*\.(ya?ml|json|txt)|[\w.-]*host_?file[\w-]*|hosts")
_NEEDS_SHELL = regex(r"source|\.|export|cd|set|exec|[A-Za-z_]\w*=.*", re.DOTALL)
_STARTS_TRAINING = regex(rf"({PYTHON.pattern}|{name_pattern(UNMISTAKABLE)}|cd|export|set) ")
_NUMBERS = regex(r"[0-9][0-9,]*")
_PYTHON_FILE = regex(r"([\w./-]*/)?[\w-]+\.py")
_ENDLESS = regex(
    r"sleep inf(inity)?|tail -[fF] /dev/null|tensorboard (serve )?--logdir(?!.*--inspect).*"
    r"|jupyter[- ](lab|notebook)( --(ip|port|no-browser|allow-root).*)?|sshd( .*)? -De?( .*)?"
)


@check
def programs_can_start(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        if role.pod.template:
            yield from _shell_words_as_programs(role.pod)
        for container in filter(None, (program.container for program in role.behaviour.programs)):
            yield from _shell_word_after_image(container)
        for launch in role.behaviour.launches:
            if launch.program and launch.options.complete:
                yield from _check_launched_program(job, role, launch)
            elif job.script and _lacks_program(role, launch):
                message = f"this line of `{launch.word}` ends with its flags, and names no script"
                yield NOT_A_PROGRAM.at(launch.word, message, "add the script, or a backslash if it is on the next line")
        for command in role.behaviour.commands:
            if len(command.words) > 1:
                yield from _check_interpreted_file(command)
                yield from _check_launchers_name(command)


def _lacks_program(role: Role, launch: Launch) -> bool:
    options, behaviour = launch.options, role.behaviour
    if not launch.launcher.runs_python or not options.complete or not options.typed.given or launch.unknown_wrapper:
        return False
    if launch.words[-1].endswith(".py"):
        return False  # a flag that lacks its value has taken the script
    # A line that ends too early has a finding of its own, and an unknown value may hold the script too.
    is_broken = behaviour.stray_backslash or any(command.words[0].startswith("-") for command in behaviour.commands)
    return not (is_broken or behaviour.syntax_error or any(map(may_split, launch.words)))


def _shell_words_as_programs(pod: Pod) -> Iterator[Finding]:
    for container in pod.all_containers:
        if not container.command:
            continue
        word = container.command[0]
        # A whole line in one item has a finding of its own.
        if " " not in word and _NEEDS_SHELL.fullmatch(word):
            message = f"only a shell understands `{shortened(word)}`, and there is none here"
            yield NOT_A_PROGRAM.at(word, message, "put the command into one string, after `bash`, `-c`")


def _shell_word_after_image(container: ContainerCall) -> Iterator[Finding]:
    """Only a warning, since a rare image hands its arguments to a shell."""
    for word in container.options.rest[1:2]:
        if word in ("cd", "source", "export") and not container.options.last("entrypoint"):
            message = (
                f"`{container.word}` starts no shell for `{word}`, and any next command runs outside the container"
            )
            yield NOT_A_PROGRAM.at(word, message, "put all of it into `bash -c '…'`", severity=WARNING)


def _check_interpreted_file(command: Command) -> Iterator[Finding]:
    """Finds a shell or Python that is given something other than what it reads."""
    interpreter, first, *rest = command.words
    if command.program in SHELLS and first.known:
        if _STARTS_TRAINING.match(first):
            message = f"without `-c`, `{interpreter}` looks for a file named `{shortened(first)}`"
            yield NOT_A_PROGRAM.at(first, message, "put `-c` before it")
        elif first.endswith(".py"):
            yield NOT_A_PROGRAM.at(first, f"`{interpreter}` reads `{first}` as shell text", "start it with `python`")
    elif first in ("-m", "-c") and rest and PYTHON.fullmatch(command.program) and _PYTHON_FILE.fullmatch(rest[0]):
        wanted = "the name of a module" if first == "-m" else "code"
        yield NOT_A_PROGRAM.at(rest[0], f"`{first}` takes {wanted}, and `{rest[0]}` is a file", f"remove `{first}`")


def _check_launchers_name(command: Command) -> Iterator[Finding]:
    """Finds a line that is meant for a launcher, and does not call it."""
    first, second = command.words[1], command.words[2] if len(command.words) > 2 else ""
    if command.program == "accelerate" and (
        first.endswith(".py") or first.startswith(("--num", "--config", "--multi"))
    ):
        yield NOT_A_PROGRAM.at(
            first, f"`accelerate` takes a subcommand here, and not `{first}`", "put `launch` before it"
        )
    if not PYTHON.fullmatch(command.program):
        return
    if first in ("torch.distributed.run", "torch.distributed.launch"):
        yield NOT_A_PROGRAM.at(first, f"without `-m`, Python looks for a file named `{first}`", "put `-m` before it")
    elif _hands_torchrun_to_python(command.words[0], first, second):
        yield NOT_A_PROGRAM.at(first, "`torchrun` is a program, and no file or module for Python", "call it directly")
    elif first.startswith(("--nproc", "--nnodes")):
        yield NOT_A_PROGRAM.at(first, f"`{first}` is a flag of `torchrun`, and Python refuses it", "call `torchrun`")


def _hands_torchrun_to_python(python: Scalar, first: str, second: str) -> bool:
    """Where `python` is only a default, the script's caller may put a container's line in its place."""
    return (first == "torchrun" and not is_default(python)) or (first, second) == ("-m", "torchrun")


def _check_launched_program(job: Workload, role: Role, launch: Launch) -> Iterator[Finding]:
    """Finds a launcher that is given something which it cannot start."""
    word = launch.program[0]
    if launch.launcher.starts_no_shell and _NEEDS_SHELL.fullmatch(word):
        message = f"`{launch.word}` starts no shell, so it looks for a program named `{shortened(word)}`"
        yield NOT_A_PROGRAM.at(word, message, "put `env` before it" if "=" in word else "start it with `bash -c`")
    elif launch.options.last("module") and _PYTHON_FILE.fullmatch(word):
        yield NOT_A_PROGRAM.at(
            word, f"`--module` takes the name of a module, and `{word}` is a file", "remove the flag"
        )
    elif not launch.spans_nodes and not any(
        launcher_setting(job, role, launch, each) for each in ("no-python", "module")
    ):
        yield from _check_script(launch, word)


def _check_script(launch: Launch, word: Scalar) -> Iterator[Finding]:
    name = word.rpartition("/")[2]
    if PYTHON.fullmatch(name) or name in SHELLS or name.endswith(".sh"):
        advice = "remove it" if PYTHON.fullmatch(name) else "add `--no_python`"
        yield NOT_A_PROGRAM.at(word, f"`{launch.word}` hands `{word}` to Python, as a file of its code", advice)
    elif _NUMBERS.fullmatch(word):
        message = f"`{launch.word}` takes `{word}` for the script, since the flag before it has only one value"
        yield NOT_A_PROGRAM.at(word, message, "write a list with commas and no spaces")
    elif _SETTINGS_FILE.fullmatch(name) and launch.starts_python:
        flag = {"accelerate": "--config_file", "deepspeed": "--hostfile"}.get(launch.launcher.name)
        advice = f"put `{flag}` before it" if flag else "name the script first"
        yield NOT_A_PROGRAM.at(word, f"`{launch.word}` takes `{word}` for the script, and hands it to Python", advice)


@check
def logins_are_served(job: Workload, context: Context) -> Iterator[Finding]:
    commands = [command for role in job.roles for command in role.behaviour.commands]
    if job.script and job.script.is_first_in_file:
        commands += job.script.host.commands
    for flag in filter(None, map(_debug_flag_of_sshd, commands)):
        message = "in this mode `sshd` serves one login and then ends, and a launcher logs in several times"
        yield ONE_LOGIN.at(flag, message, "write `-D -e`, which stays in the foreground and logs there")


def _debug_flag_of_sshd(command: Command) -> Scalar | None:
    if command.program not in ("sshd", "docker"):
        return None
    from_sshd_on = dropwhile(lambda word: not word.endswith("sshd"), command.words)
    return next((word for word in from_sshd_on if word in ("-d", "-dd", "-ddd")), None)


@check
def init_containers_end(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for container in role.pod.init_containers:
            is_sidecar = container.document is not None and container.document.text("restartPolicy") == "Always"
            if not is_sidecar and (command := endless_command(container)):
                yield ENDLESS_INIT.at(
                    command.words[0],
                    f"`{command.program}` never ends, and `{role.name}` starts only after its init containers have",
                    "give the init container `restartPolicy: Always`, which makes it a sidecar",
                )


@check
def script_ends_after_training(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        programs = role.behaviour.programs
        launches = [each.launch for each in programs[:-1] if each.launch and not each.command.background]
        has_trained = not all(map(is_chore, launches))
        if has_trained and _is_endless(programs[-1].command) and not role.behaviour.syntax_error:
            last = programs[-1].command
            message = f"`{last.program}` goes on after training, so the job keeps its resources"
            yield JOB_NEVER_ENDS.at(last.words[0], message, "remove it")


@check
def other_containers_end(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.ends_with_main_container:
        return
    for role in job.roles:
        pod = role.pod
        # With shared processes, the main container can end the others.
        if len(pod.containers) < 2 or not decides_outcome(job, role) or pod.spec.flag("shareProcessNamespace"):
            continue
        for container in pod.containers:
            if container is not pod.main and (command := endless_command(container)):
                yield JOB_NEVER_ENDS.at(
                    command.words[0],
                    f"`{command.program}` never ends, and `{role.name}` succeeds only once all its containers have",
                    "move the container to `initContainers`, with `restartPolicy: Always`",
                    severity=ERROR,
                )


def endless_command(container: Container) -> Command | None:
    """The first command of a container that certainly never ends."""
    behaviour = behaviour_of_words(container.argv) if container.command else Behaviour()
    # `timeout` is a wrapper and so no program, which is why it is looked for among the commands as they were typed.
    started = [container.argv, *(command.words for script in behaviour.scripts for command in script.commands)]
    if behaviour.syntax_error or any(words and words[0] in ("timeout", "exit") for words in started):
        return None
    return next(filter(_is_endless, behaviour.commands), None)


def _is_endless(command: Command) -> bool:
    line = " ".join((command.program, *command.words[1:]))
    return not (command.background or command.conditional) and _ENDLESS.fullmatch(line) is not None


@check
def failure_reaches_the_operator(job: Workload, context: Context) -> Iterator[Finding]:
    if not job.documents or context.compiled:
        return  # a spec's `run` has a check of its own
    for role in job.roles:
        if _pipes_training_into_tee(role) and decides_outcome(job, role) and not _may_notice_failure(role):
            message = "a pipeline ends with its last command's status, so the job succeeds even if training fails"
            yield HIDDEN_FAILURE.at(role.behaviour.commands[-1].words[0], message, "use `bash`, with `set -o pipefail`")


def _pipes_training_into_tee(role: Role) -> bool:
    """Whether the role's command ends with `TRAINING | tee`."""
    programs = role.behaviour.programs
    if len(programs) < 2 or programs[-1].command.program != "tee":
        return False
    before = programs[-2]
    is_training = before.is_python or before.launch is not None
    return is_training and before.command.place.piped and not before.command.background


def _may_notice_failure(role: Role) -> bool:
    return "SHELLOPTS" in role.pod.main.env or role.behaviour.mentions("PIPESTATUS")
