"""A container's `command`, `args` and `env`: words split wrongly, and shell syntax where there is no shell."""

import re
from collections.abc import Iterator
from itertools import pairwise

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import shortened
from specc.model.workload import Container, Role, Workload
from specc.rules.base import Context, check
from specc.rules.commands.words import UNEXPANDED_VARIABLE, is_whole_line
from specc.shell.commands import SHELLS
from specc.source.edits import Replace
from specc.source.patterns import regex
from specc.source.tree import Scalar

MISSPLIT_COMMAND = Rule("missplit-command", ERROR, "A container's command is split into words at the wrong places")

_OPERATORS = frozenset({"&&", "||", "|", ">", ">>", "2>&1"})

_USES_ARGUMENTS = regex(r"\$\{?[0-9@*]")

_FLAG_AND_VALUE = regex(r"--[a-z][-\w]* +[^ =]+( +--?[a-z].*)?")

_SHELL_REFERENCE = regex(r"(?:[-\w]+=)?(\$([A-Z_][A-Z0-9_]+)|\$\{([A-Z_][A-Z0-9_]+)\})(?:[/:][\w/.:-]*)?")

_KUBELET_REFERENCE = regex(r"\$\(([A-Z_][A-Z0-9_]+)\)")

_SET_BY_OTHERS = regex(r"KUBERNETES_.*|.*_SERVICE_(HOST|PORT).*|JOB_COMPLETION_INDEX|PET_.*|PYTHONUNBUFFERED")


def _may_have_shell(container: Container) -> bool:
    """Whether a shell may read the container's words. An entrypoint or a script can do anything with them."""
    names = (word.rpartition("/")[2] for word in container.argv)
    return not container.command or any(name in SHELLS or name.endswith(".sh") for name in names)


def _is_joined(job: Workload, role: Role, container: Container) -> bool:
    """KubeRay runs a node's command in a shell before `ray start`, unless the command has that line itself."""
    is_node = role.document is not None and container is role.pod.main
    return job.platform.joins_command and is_node and "ray start" not in " ".join(container.argv)


@check
def words_of_containers(job: Workload, context: Context) -> Iterator[Finding]:
    # A spec's words are the user's own, by contract, and its shell text gets a shell.
    if context.compiled:
        return
    for role in job.roles:
        for container in role.pod.all_containers:
            if container.command and not _is_joined(job, role, container) and (finding := _missplit(container)):
                yield finding


@check
def arguments_from_patches(job: Workload, context: Context) -> Iterator[Finding]:
    if not context.compiled:
        return
    for role in job.roles:
        main = role.pod.main
        if not main.args or len(main.command) < 3 or main.command[-2] != "-c":
            continue
        if main.command[-3].rpartition("/")[2] in SHELLS and not _USES_ARGUMENTS.search(main.command[-1]):
            message = f"`{role.name}` runs its command as shell text, and the shell drops these `args`"
            yield MISSPLIT_COMMAND.at(main.args[0], message, "put the arguments into `run`")


def _missplit(container: Container) -> Finding | None:
    first, *rest = container.argv
    if " " in first and is_whole_line(first):
        message = f"the container looks for a program named `{shortened(first)}`"
        return MISSPLIT_COMMAND.at(first, message, "make each word an item of the list, or start with `sh`, `-c`")
    if first.rpartition("/")[2] in SHELLS and len(rest) > 2 and re.fullmatch(r"-\w*c\w*", rest[0]):
        script, extra = rest[1:3]
        if _USES_ARGUMENTS.search(script) or script.startswith("-") or extra == "--":
            return None
        message = f"`{first} {rest[0]}` runs only `{shortened(script, 30)}`, and drops the words after it"
        return MISSPLIT_COMMAND.at(extra, message, "join the whole command into one string")
    return None if _may_have_shell(container) else _word_that_needs_shell(container.argv)


def _word_that_needs_shell(words: tuple[Scalar, ...]) -> Finding | None:
    for before, word in pairwise(words):
        if word in _OPERATORS:
            message = f"there is no shell here, so `{word}` is just an argument of `{words[0]}`"
            return MISSPLIT_COMMAND.at(word, message, "put the command into one string, after `sh`, `-c`")
        if _FLAG_AND_VALUE.fullmatch(word) and not _holds_more_flags(before):
            message = f"`{shortened(word)}` reaches the program as one word, which is no flag that it knows"
            advice = "make the flag and its value two items of the list"
            return MISSPLIT_COMMAND.at(word, message, advice, severity=WARNING)
    return None


def _holds_more_flags(flag: str) -> bool:
    """Whether the flag's value is a line of flags for another program, as that of `--mpi-args` is."""
    return re.fullmatch(r"-\S*(args|opts|options|flags)", flag) is not None


@check
def references(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        main = role.pod.main
        for name, value in main.env.values():
            if value and "$" in value and (finding := _check_variable(job, main, name, value)):
                yield finding
        if context.compiled or _may_have_shell(main) or _is_joined(job, role, main):
            continue
        for word in main.argv:
            if "$" in word:
                yield from _check_word(job, main, word)


def _check_word(job: Workload, main: Container, word: Scalar) -> Iterator[Finding]:
    given = (*main.env, *job.platform.reserved_variables)
    # A word that was typed with `$$` is meant as text.
    typed = (*main.document.texts("command"), *main.document.texts("args")) if main.document else ()
    if word in typed and (match := _SHELL_REFERENCE.fullmatch(word)):
        name, reference = match[2] or match[3], word.part(*match.span(1))
        yield UNEXPANDED_VARIABLE.at(
            reference,
            f"there is no shell here, so the program gets the text `{reference}`",
            f"write `$({name})`" if name in given else "run the command through `sh`, `-c`",
            fix=Replace(word, word.replace(reference, f"$({name})")) if name in given else None,
        )
    for name in _references_left_open(job, main, word):
        if name not in given:
            message = f"the container has no variable `{name}`, so `$({name})` stays as it is"
            yield UNEXPANDED_VARIABLE.at(word, message, "add it under `env`; the image's own do not count")


def _references_left_open(job: Workload, container: Container, text: Scalar) -> list[str]:
    """The names in each `$(NAME)` of the text that nothing but the container's own `env` could fill in."""
    if text.known or not container.env_complete or job.platform.partial_pods:
        return []
    return [name for name in _KUBELET_REFERENCE.findall(text) if not _SET_BY_OTHERS.fullmatch(name)]


def _check_variable(job: Workload, main: Container, name: Scalar, value: Scalar) -> Finding | None:
    if name.endswith("PATH") and (match := re.search(r"\$\{?[A-Z_]+\b\}?", value)):
        return UNEXPANDED_VARIABLE.at(
            value.part(*match.span()),
            f"no shell reads this value, so `{name}` holds the text `{match[0]}` and loses what the image set",
            "write the whole list of folders, or extend it in the command, with `export`",
            spec_help="extend it in `setup`, with `export`",
        )
    earlier = list(main.env)[: list(main.env).index(name)]
    for other in _references_left_open(job, main, value):
        if other not in earlier:
            late = other != name and (other in main.env or other in job.platform.reserved_variables)
            why = f"`{other}` is set only after `{name}`" if late else f"no earlier entry of `env` sets `{other}`"
            advice = "refer to it in `command` or `args`" if late else "the image's own variables do not count"
            return UNEXPANDED_VARIABLE.at(value, f"{why}, so `$({other})` stays as it is", advice)
    return None
