"""Checks a spec's `launch` and `launch_args`. What a launcher makes of its flags is checked on the written line."""

from collections.abc import Iterator, Sequence

from specc.findings.finding import Finding
from specc.frameworks import FRAMEWORKS
from specc.frameworks.pytorch import PYTORCH, has_operators_range, is_elastic, launcher_of
from specc.launchers.torchrun import TORCHRUN
from specc.model.launch import Launcher
from specc.model.options import Option
from specc.source.tree import Scalar
from specc.spec.model import Spec
from specc.spec.resilience import elastic_of
from specc.spec.rules import CONFLICTING_SETTINGS, UNSUPPORTED_SETTING

_FROM_NODES = "set `nodes` and `processes_per_node`"
_FROM_RUN = "write the whole command in `run`"
_MEETING = "specc tells each node its number and the meeting place"
_NO_LOGINS = "specc starts the launcher on each node, with no ssh"
_RENDEZVOUS_FLAGS = ("node-rank", "master-addr", "master-port", "rdzv-backend", "rdzv-endpoint", "standalone")
ELASTIC_FLAGS = ("max-restarts", "rdzv-conf")
_HOST_FLAGS = (
    *("hostfile", "no-ssh", "force-multi", "launcher", "launcher-args", "ssh-port", "mpirun-hostfile"),
    *("deepspeed-hostfile", "deepspeed-multinode-launcher", "deepspeed-inclusion-filter", "deepspeed-exclusion-filter"),
)
# The flags that specc derives, by their names in the launchers' grammars, each with what takes its place.
DERIVED_FLAGS = {
    **dict.fromkeys(("np", "npernode", "nnodes", "include", "exclude"), _FROM_NODES),
    **dict.fromkeys(("module", "no-python"), _FROM_RUN),
    **dict.fromkeys(_RENDEZVOUS_FLAGS, _MEETING),
    **dict.fromkeys(_HOST_FLAGS, _NO_LOGINS),
    "cpu": "a job without `resources.gpu` trains on CPUs",
}


def check_launch_settings(spec: Spec) -> Iterator[Finding]:
    settings, launcher = spec.settings, launcher_of(spec)
    launch, flags = settings.text_or("launch", ""), settings.texts("launch_args")
    if launcher is not TORCHRUN and spec.framework != PYTORCH.name:
        message = f"`{launch}` starts PyTorch programs, and this job's framework is `{spec.framework}`"
        yield UNSUPPORTED_SETTING.at(launch, message, "write `framework: pytorch`, or remove `launch`")
    elif launcher is not TORCHRUN and is_elastic(spec):
        message = f"`{launch}` needs a fixed number of nodes, and this job is elastic"
        yield CONFLICTING_SETTINGS.at(launch, message, "remove `launch`: `torchrun` takes a range of nodes")
    elif flags and spec.framework != PYTORCH.name:
        message = f"`launch_args` are for PyTorch's launchers, so under `{spec.framework}` they would be lost"
        advice = "move them to `mpi.args`" if FRAMEWORKS[spec.framework].uses_mpi else "remove them"
        yield UNSUPPORTED_SETTING.at(settings.key("launch_args"), message, advice)
    elif flags and spec.manual:
        message = "with `launch: manual` specc writes no launcher line, so `launch_args` would be lost"
        yield CONFLICTING_SETTINGS.at(settings.key("launch_args"), message, "put them into `run`")
    else:
        yield from _check_flags(launcher, flags)


def check_elastic(spec: Spec) -> Iterator[Finding]:
    """For a target that takes `elastic`. Its bounds are checked on the written job."""
    if elastic_of(spec) is None:
        return
    key = spec.settings.key("elastic")
    if spec.framework != PYTORCH.name:
        message = f"only `torchrun` takes a range of nodes, and this job's framework is `{spec.framework}`"
        yield UNSUPPORTED_SETTING.at(key, message, "remove it: `preemptible` restarts a job at its full size")
    elif spec.nodes.value == 1:
        advice = "set `nodes` to the most that the job may use, or remove `elastic`"
        yield CONFLICTING_SETTINGS.at(key, "a job of one node cannot go on with fewer", advice)
    elif spec.manual and not has_operators_range(spec):
        message = f"on `{spec.target}` specc makes a job elastic through its own `torchrun` line"
        yield CONFLICTING_SETTINGS.at(spec.settings.text_or("launch", ""), message, "remove `launch: manual`")
    for option in TORCHRUN.grammar.parse(spec.settings.texts("launch_args")).given:
        if option.name in ELASTIC_FLAGS and not has_operators_range(spec):
            message = f"specc decides `{option.flag.partition('=')[0]}` for an elastic job"
            yield CONFLICTING_SETTINGS.at(option.flag, message, "remove it", related=[(key, "asks for that")])


def _check_flags(launcher: Launcher, words: Sequence[Scalar]) -> Iterator[Finding]:
    for word in words:
        if word == "--" or (word.startswith("-") and " " in word.partition("=")[0]):
            message = f"`{word}` is not one flag of `{launcher.name}`"
            yield UNSUPPORTED_SETTING.at(word, message, "list each flag and each value by itself")
            return
    while words:
        options = launcher.grammar.parse(words)
        for option in options.given:
            yield from _check_option(launcher, option)
        if options.rest and not (options.given and _may_await_value(launcher, options.given[-1])):
            message = f"`{launcher.name}` would take `{options.rest[0]}` for the program"
            yield UNSUPPORTED_SETTING.at(options.rest[0], message, "list only flags and their values")
            return
        words = options.rest[1:]


def _may_await_value(launcher: Launcher, option: Option) -> bool:
    """A flag that specc does not know may be a newer one that takes the next word."""
    return option.name not in launcher.grammar.flags and not option.is_attached


def _check_option(launcher: Launcher, option: Option) -> Iterator[Finding]:
    flag = option.flag.partition("=")[0]
    if option.name in DERIVED_FLAGS:
        message = f"specc decides `{flag}` from the spec"
        yield CONFLICTING_SETTINGS.at(option.flag, message, f"remove it: {DERIVED_FLAGS[option.name]}")
    elif launcher.grammar.takes_value(option.name) and not option.values:
        yield UNSUPPORTED_SETTING.at(option.flag, f"`{flag}` has no value, so it would take the next word of the line")
