"""What stands where a program should: a word of the shell, a broken assignment, or something that never ends."""

import re
from collections.abc import Iterator

from specc.findings import ERROR, Finding, Rule
from specc.rules.base import Context, check
from specc.source.shell import Command
from specc.wording import shortened
from specc.workload.commands import SHELLS, behaviour_of_words
from specc.workload.environment import torch_setting
from specc.workload.launchers import PYTHON, Launch
from specc.workload.model import Container, Role, Workload

NOT_A_PROGRAM = Rule("not-a-program", ERROR, "A container or a launcher is given something that it cannot start")
SPACED_ASSIGNMENT = Rule("spaced-assignment", ERROR, "A space before `=` keeps the shell from setting a variable")
ENDLESS_INIT = Rule("endless-init", ERROR, "An init container never ends, so training never starts")

_NEEDS_SHELL = re.compile(r"source|\.|export|cd|set|exec|[A-Za-z_]\w*=.*", re.DOTALL)
_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+")
_SPACED_EXPORT = re.compile(r"(?m)^[ \t]*export[ \t]+([A-Za-z_]\w*)[ \t]+=")
_ENDLESS = re.compile(
    r"sleep inf(inity)?|tail -[fF] /dev/null|tensorboard (serve )?--logdir(?!.*--inspect).*"
    r"|jupyter[- ](lab|notebook)( --(ip|port|no-browser|allow-root).*)?|sshd( .*)? -De?( .*)?"
)


@check
def programs_can_start(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for container in role.pod.containers + role.pod.init_containers if role.pod.template else ():
            word = container.command[0] if container.command else None
            # A whole line in one item has a finding of its own.
            if word and " " not in word and _NEEDS_SHELL.fullmatch(word):
                message = f"only a shell understands `{shortened(word)}`, and there is none here"
                yield NOT_A_PROGRAM.at(word, message, "put the command into one string, after `bash`, `-c`")
        for launch in role.behaviour.launches:
            if launch.program and launch.options.complete and (finding := _launched(job, role, launch)):
                yield finding


def _launched(job: Workload, role: Role, launch: Launch) -> Finding | None:
    word = launch.program[0]
    if launch.family in ("mpirun", "srun") and _NEEDS_SHELL.fullmatch(word):
        message = f"`{launch.word}` starts no shell, so it looks for a program named `{shortened(word)}`"
        return NOT_A_PROGRAM.at(word, message, "put `env` before it" if "=" in word else "start it with `bash -c`")
    if launch.spans_nodes or any(torch_setting(job, role, launch, flag) for flag in ("no-python", "module")):
        return None
    name = word.rpartition("/")[2]
    if PYTHON.fullmatch(name) or name in SHELLS or name.endswith(".sh"):
        advice = "remove it" if PYTHON.fullmatch(name) else "add `--no_python`"
        return NOT_A_PROGRAM.at(word, f"`{launch.word}` hands `{word}` to Python, as a file of its code", advice)
    return None


@check
def assignments(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        commands = (program.command.words for program in role.behaviour.programs if not role.behaviour.syntax_error)
        names = [each[0] for each in commands if each[1:] and each[1].startswith("=") and _VARIABLE.fullmatch(each[0])]
        # `export` is no command to the parser, so it is found in the text.
        for text in (job.script.text,) if job.script else role.pod.main.argv:
            if "export" in text:
                names += [text.part(*match.span(1)) for match in _SPACED_EXPORT.finditer(text)]
        for name in names:
            yield SPACED_ASSIGNMENT.at(
                name, f"with a space before `=`, this does not set `{name}`", f"write `{name}=VALUE`"
            )


@check
def init_containers_end(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for container in role.pod.init_containers:
            is_sidecar = container.document is not None and container.document.text("restartPolicy") == "Always"
            if not is_sidecar and (command := _endless_command(container)):
                yield ENDLESS_INIT.at(
                    command.words[0],
                    f"`{command.program}` never ends, and `{role.name}` starts only after its init containers have",
                    "give the init container `restartPolicy: Always`, which makes it a sidecar",
                )


def _endless_command(container: Container) -> Command | None:
    if not container.command or any("timeout" in word or "exit" in word for word in container.argv):
        return None
    behaviour = behaviour_of_words(container.argv, {})
    for command in (program.command for program in behaviour.programs if not behaviour.syntax_error):
        line = " ".join((command.program, *command.words[1:]))
        if not (command.background or command.conditional) and _ENDLESS.fullmatch(line):
            return command
    return None
