"""Variables whose names look like a scheduler's, and that it does not have."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from specc.findings.finding import Finding
from specc.findings.wording import near_misses
from specc.model.behaviour import Behaviour
from specc.model.workload import Workload
from specc.rules.commands.variables import UNSET_JOB_VARIABLE
from specc.shell.commands import Command
from specc.shell.values import input_named
from specc.source.origin import Span, locate
from specc.source.tree import Scalar


def _no_words(command: Command) -> Sequence[Scalar]:
    return ()


class VariableNames(NamedTuple):
    """Sites add variables of their own, so a name counts as misspelt only if it is close to a much used one."""

    scheduler: str
    prefix: str  # `much_used` and `look_alikes` leave it out, and have spaces between their names
    much_used: str
    look_alikes: str  # these exist too, although they are close to a much used one
    other_names: Mapping[str, str]  # what people write from memory, and the right name, both in full
    optional_words: Callable[[Command], Sequence[Scalar]] = _no_words  # that a command does as well without


def misspelt_variables(job: Workload, names: VariableNames) -> Iterator[Finding]:
    behaviour = job.roles[0].behaviour
    if any(script.has_unread_source for script in behaviour.scripts):
        return
    for name in sorted({name for script in behaviour.scripts for name in script.mentioned}):
        meant = _meant_variable(name, names)
        reference = _first_use(behaviour, name, names) if meant else None
        if meant and reference and not _has_fallback(behaviour, reference, meant, names.prefix):
            message = f"{names.scheduler} has no variable `{name}`"
            yield UNSET_JOB_VARIABLE.at(reference, message, f"did you mean `{meant}`?")


def _meant_variable(name: str, names: VariableNames) -> str | None:
    if name in names.other_names:
        return names.other_names[name]
    rest, much_used = name.removeprefix(names.prefix), names.much_used.split()
    if rest == name or rest in much_used or rest in names.look_alikes.split():
        return None
    misses = near_misses(rest, much_used, cutoff=0.9)
    return names.prefix + misses[0] if misses else None


def _first_use(behaviour: Behaviour, name: str, names: VariableNames) -> Scalar | None:
    """Where its value from outside goes into a command that does more than print it."""
    for script in behaviour.scripts:
        commands = [command for command in script.commands if command.program not in ("echo", "printf")]
        words = [word for command in commands for word in command.words]
        words += [word for declaration in script.declarations for word in declaration]
        harmless = [locate(word) for command in commands for word in names.optional_words(command)]
        for word in words:
            reference = input_named([name], word)
            if reference and not any(_lies_in(reference, span) for span in harmless):
                return reference
    return None


def _lies_in(reference: Scalar, span: Span) -> bool:
    place = locate(reference)
    return place.source is span.source and span.start <= place.start < span.end


def _has_fallback(behaviour: Behaviour, reference: Scalar, meant: str, prefix: str) -> bool:
    """Whether the script tries several names, as in `${SLURM_NUM_NODES:-$SLURM_NNODES}`."""
    names_another = locate(reference).text.count(prefix) > 1
    return behaviour.guards(reference) and (names_another or behaviour.mentions(meant))
