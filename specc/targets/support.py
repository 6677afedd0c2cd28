"""Settings that a target cannot express. None is dropped in silence."""

import re
from collections.abc import Iterator

from specc.findings import Finding
from specc.frameworks import FRAMEWORKS
from specc.rules.specs import CONFLICTING_SETTINGS, IGNORED_SETTING, LAUNCHER_IN_RUN, UNSUPPORTED_SETTING
from specc.source.shell import parse_shell
from specc.source.tree import Scalar
from specc.spec.model import Run, Spec
from specc.targets.base import Roles
from specc.wording import listed
from specc.workload.commands import behaviour_of_script, behaviour_of_words

_MAY_LAUNCH = re.compile(r"mpirun|mpiexec|[op]rterun|horovodrun|torchrun|torch\.distributed|srun|deepspeed")


def unsupported(spec: Spec, key: str, why: str, advice: str = "remove it") -> Iterator[Finding]:
    """An error if the spec has `key`, without which the job would differ."""
    if key in spec.settings:
        yield UNSUPPORTED_SETTING.at(spec.settings.key(key), f"`{spec.target}` cannot take `{key}`: {why}", advice)


def ignored(spec: Spec, key: str, why: str) -> Iterator[Finding]:
    """A note if the spec has `key`, without which the job is the same."""
    if key in spec.settings:
        yield IGNORED_SETTING.at(spec.settings.key(key), f"`{key}` has no effect on `{spec.target}`: {why}")


def check_for_any_target(spec: Spec, roles: Roles) -> Iterator[Finding]:
    settings, names = spec.settings, [role.name for role in roles]
    for name, _ in settings.map("roles").entries():
        if name not in names:
            message = f"this job has no `{name}` on `{spec.target}`, so these settings would be lost"
            yield UNSUPPORTED_SETTING.at(name, message, f"its roles are {listed(names, 'and')}")
    for name, _ in settings.map("worker_sets").entries():
        if not any(role.settings is settings.map("worker_sets", name) for role in roles):
            message = f"`{spec.target}` has one group of training nodes, so `{name}` would be lost"
            yield UNSUPPORTED_SETTING.at(name, message, "only `chainerjob` takes `worker_sets`")
    if FRAMEWORKS[spec.framework].launcher != "mpirun":
        yield from ignored(spec, "mpi", f"`{spec.framework}` is not started by an MPI launcher")
    elif spec.manual:
        for key in settings.map("mpi").keys() & {"args", "launcher"}:
            message = f"with `launch: manual` specc writes no launcher line, so `mpi.{key}` would be lost"
            yield CONFLICTING_SETTINGS.at(settings.map("mpi").key(key), message, "put it into `run`")
    if spec.run and not spec.manual and FRAMEWORKS[spec.framework].launcher:
        yield from _launcher_in(spec.run)


def _launcher_in(run: Run) -> Iterator[Finding]:
    if not _MAY_LAUNCH.search(run if isinstance(run, Scalar) else " ".join(run)):
        return
    behaviour = behaviour_of_script(parse_shell(run), {}) if isinstance(run, Scalar) else behaviour_of_words(run, {})
    for launch in behaviour.launches[:1]:
        program = f": `{' '.join(launch.program)}`" if launch.program and launch.spans_nodes else ""
        yield LAUNCHER_IN_RUN.at(
            launch.word,
            f"`run` is the command of one process, so each would start `{launch.word}` again",
            f"write only the program{program}; or keep your line with `launch: manual`",
        )
