"""Settings that a target cannot express. None is dropped in silence."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.findings.wording import listed
from specc.frameworks import FRAMEWORKS
from specc.frameworks.launch_settings import check_elastic, check_launch_settings
from specc.frameworks.pytorch import PYTORCH
from specc.model.workload import Workload, Wrapper
from specc.rules.commands.run import check_for_launcher, check_run, check_setup
from specc.rules.commands.words import UNEXPANDED_VARIABLE
from specc.source.patterns import regex
from specc.source.tree import Scalar
from specc.spec.model import Spec
from specc.spec.rules import CONFLICTING_SETTINGS, IGNORED_SETTING, UNSUPPORTED_SETTING
from specc.targets import load_target, targets_for
from specc.targets.base import Roles, Target
from specc.targets.keys import Outcome, is_for_other_system, keys_to_declare

_STARTS_IN_THE_SHELL = regex(r"(~|\$[A-Z_]{2,}|\$\{[A-Z_]{2,}\})(?=/)")


def unsupported_setting(spec: Spec, key: Scalar, why: str, advice: str = "remove it") -> Finding:
    """For a key without which the job would differ."""
    return UNSUPPORTED_SETTING.at(key, f"`{spec.target}` cannot take `{key}`: {why}", advice)


def _ignored_setting(spec: Spec, key: Scalar, why: str) -> Finding:
    return IGNORED_SETTING.at(key, f"`{key}` has no effect on `{spec.target}`: {why}")


def check_keys(spec: Spec, target: Target) -> Iterator[Finding]:
    """Holds the spec's keys against the target's declarations."""
    for name, key in keys_to_declare(spec.settings):
        handling = target.keys.get(name)
        if handling is None:
            if not is_for_other_system(name, target.platform.system):
                yield unsupported_setting(spec, key, "the target does not know this key")
        elif handling.standard_finding and handling.outcome is Outcome.IGNORED:
            yield _ignored_setting(spec, key, handling.why)
        elif name == "elastic" and handling.outcome is Outcome.SUPPORTED:
            yield from check_elastic(spec)
        elif handling.standard_finding and handling.outcome is Outcome.REFUSED:
            yield unsupported_setting(spec, key, handling.why, _way_around(spec, name))


def _way_around(spec: Spec, key: str) -> str:
    """Names the targets that run this job's framework on its nodes, and take the key."""
    able = []
    for name in targets_for(spec.framework):
        other = load_target(name)
        has_room = spec.nodes.value == 1 or spec.framework not in other.one_node_frameworks
        if has_room and key in other.keys and other.keys[key].outcome is Outcome.SUPPORTED:
            able.append(name)
    if not able or (key == "elastic" and spec.framework != PYTORCH.name):
        return "remove it"
    return f"remove it, or use a target that takes it: {listed(able, 'or')}"


def check_for_any_target(spec: Spec, roles: Roles) -> Iterator[Finding]:
    yield from _settings_of_absent_roles(spec, roles)
    yield from _unused_mpi_settings(spec)
    yield from FRAMEWORKS[spec.framework].check(spec)
    if spec.settings.has("launch") or spec.settings.has("launch_args"):
        yield from check_launch_settings(spec)
    if spec.run and not spec.manual and FRAMEWORKS[spec.framework].launcher:
        yield from check_for_launcher(spec.run)
    yield from _check_unexpanded(spec, roles)
    for run in dict.fromkeys(role.run for role in roles if role.run):
        yield from check_run(run)
    if spec.setup:
        yield from check_setup(spec.setup)


def _settings_of_absent_roles(spec: Spec, roles: Roles) -> Iterator[Finding]:
    settings, names = spec.settings, [role.name for role in roles]
    for name, _ in settings.map("roles").entries():
        if name not in names:
            message = f"this job has no `{name}` on `{spec.target}`, so these settings would be lost"
            advice = f"its roles are {listed(names, 'and')}"
            if name == "worker":
                advice = "set `nodes`, which counts the master too"
            yield UNSUPPORTED_SETTING.at(name, message, advice)
    for name, _ in settings.map("worker_sets").entries():
        if not any(role.settings is settings.map("worker_sets", name) for role in roles):
            message = f"`{spec.target}` has one group of training nodes, so `{name}` would be lost"
            yield UNSUPPORTED_SETTING.at(name, message, "only `chainerjob` takes `worker_sets`")


def _unused_mpi_settings(spec: Spec) -> Iterator[Finding]:
    settings = spec.settings
    if not FRAMEWORKS[spec.framework].uses_mpi:
        if "mpi" in settings:
            yield _ignored_setting(spec, settings.key("mpi"), f"`{spec.framework}` is not started by an MPI launcher")
    elif spec.manual:
        for key in settings.map("mpi").keys() & {"args", "launcher"}:
            message = f"with `launch: manual` specc writes no launcher line, so `mpi.{key}` would be lost"
            yield CONFLICTING_SETTINGS.at(settings.map("mpi").key(key), message, "put it into `run`")


def check_start_timeout(spec: Spec, written: Workload) -> Iterator[Finding]:
    """`mpi.start_timeout` applies only where specc's own script waits for the workers, so the written job decides."""
    mpi = spec.settings.map("mpi")
    if not mpi.has("start_timeout") or not FRAMEWORKS[spec.framework].uses_mpi:
        return
    if not any(role.pod.main.wrapper is Wrapper.LAUNCHER for role in written.roles):
        message = f"`mpi.start_timeout` has no effect here: on `{spec.target}` nothing of this job waits for workers"
        if len(written.roles) > 1 and written.platform.transport:
            message = "`mpi.start_timeout` has no effect here: specc can wait for the workers only before a `run`"
        yield IGNORED_SETTING.at(mpi.key("start_timeout"), message, "`timeout` limits the whole job")


def _check_unexpanded(spec: Spec, roles: Roles) -> Iterator[Finding]:
    """A spec's values stay text, so a path cannot start at `~` or `$SCRATCH`."""
    typed = {"cd {}": spec.workdir} if spec.workdir else {}
    for role in roles:
        # Search paths have a finding of their own.
        values = ((name, value) for name, value in role.env.items() if not name.endswith("PATH"))
        typed |= {f"export {name}={{}}": value for name, value in values if isinstance(value, Scalar)}
    for line, value in typed.items():
        if match := _STARTS_IN_THE_SHELL.match(value):
            message = f"no shell reads this value, so `{match[0]}` stays as it is"
            yield UNEXPANDED_VARIABLE.at(value, message, f"write the whole path, or `{line.format(value)}` in `setup`")
