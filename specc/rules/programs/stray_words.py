"""Words of a training command that end up elsewhere than their author meant."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding, Rule
from specc.programs.settings_file import load_settings
from specc.rules.commands.words import BROKEN_CONTINUATION
from specc.rules.mpi.flags import FLAG_AFTER_PROGRAM
from specc.rules.programs.run import Run
from specc.shell.script import Script
from specc.source.origin import locate
from specc.source.patterns import regex
from specc.source.tree import Scalar

SPLIT_ARGUMENT = Rule("split-argument", WARNING, "An argument with a space falls apart on its way to the program")

_PATH_WITH_SPACE = regex(r"[^-\s]*/\S*( [^-\s/=][^\s=]*)+")
_GLUED_FLAG = regex(r"[^-\s=]+(--[A-Za-z][\w-]*)")
# Programs may have these too, so they count only where the script does not name them.
_LAUNCHERS_FLAGS = {
    "accelerate": ("num_processes", "num_machines", "machine_rank", "main_process_port", "multi_gpu", "gpu_ids"),
    "deepspeed": ("num_gpus", "num_nodes", "include", "master_port"),
    "torchrun": ("master_port", "master_addr", "node_rank"),
}


def findings(run: Run) -> Iterator[Finding]:
    yield from _glued_flags(run)
    yield from _split_arguments(run)
    if run.launch and run.launch.options.complete and not (run.trace and run.trace.refused_arguments):
        yield from _config_after_script(run)
        yield from _flags_after_script(run)


def _glued_flags(run: Run) -> Iterator[Finding]:
    for word in run.line.words:
        match = _GLUED_FLAG.search(word)
        if match and f"\\\n{match[1]}" in locate(word).text:
            message = f"no space stands around this line's end, so `{match[1]}` becomes part of the word before it"
            yield BROKEN_CONTINUATION.at(word, message, "put a space before the backslash")


def _split_arguments(run: Run) -> Iterator[Finding]:
    """Finds a path that the job hands to a script of its own in one piece, and that the program gets in several."""
    scripts, words = run.role.behaviour.scripts, run.line.words
    if len(scripts) < 2:
        return
    for path in _paths_with_spaces(scripts[0]):
        parts = tuple(path.split())
        if any(tuple(words[start : start + len(parts)]) == parts for start in range(len(words))):
            message = f"the script hands this on without quotes, so `{run.line.name}` gets {len(parts)} words"
            advice = 'write `"$@"` or `"$1"` there, with the quotes'
            yield SPLIT_ARGUMENT.at(path, message, advice)


def _paths_with_spaces(script: Script) -> list[Scalar]:
    """Among the arguments of the other scripts that it calls."""
    calls = [each for each in script.commands if any(word.endswith(".sh") for word in each.words[:2])]
    return [word for call in calls for word in call.words[1:] if _PATH_WITH_SPACE.fullmatch(word)]


def _config_after_script(run: Run) -> Iterator[Finding]:
    launch, name = run.launched_by("accelerate"), run.line.arguments.value("config_file")
    if launch is None or name is None or launch.options.last("config-file"):
        return
    settings = load_settings(run.find(name))
    if settings is not None and "distributed_type" in settings:
        message = "accelerate's config file comes after the program, so `accelerate` never sees it"
        yield FLAG_AFTER_PROGRAM.at(name, message, f"move `--config_file` before `{run.line.entry}`")


def _flags_after_script(run: Run) -> Iterator[Finding]:
    """For a script whose flags are all the Trainer's, or the fields of its own classes."""
    script, launch = run.line.script, run.launch
    if (
        script is None
        or launch is None
        or not script.mentions(r"HfArgumentParser\(\W*TrainingArguments\W*\)|@dataclass")
    ):
        return
    for name in _LAUNCHERS_FLAGS.get(launch.launcher.name, ()):
        value = run.line.arguments.value(name)
        if value is not None and script.mentions("HfArgumentParser") and not script.mentions(name):
            message = f"`--{name}` comes after the program, so `{launch.word}` never sees it"
            yield FLAG_AFTER_PROGRAM.at(value, message, f"move it before `{run.line.entry}`", severity=WARNING)
