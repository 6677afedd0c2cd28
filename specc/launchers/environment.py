"""What a training process gets from its surroundings: variables, and the settings that a launcher reads from them."""

from collections.abc import Iterable, Mapping

from specc.model.behaviour import Program
from specc.model.launch import Launch
from specc.model.workload import Role, Workload
from specc.source.tree import COMPUTED, Scalar, scalar


def variable(job: Workload, role: Role, exported: Mapping[str, Scalar], name: str) -> Scalar | None:
    """The value for a command with these exports. One that an operator or a Secret gives is not `known`."""
    if name in exported:
        return exported[name]
    entry = role.pod.main.env.get(name)
    if name in job.platform.reserved_variables or (entry and entry.value is None):
        return scalar(f"${name}", role.pod.main.at, COMPUTED)
    if entry is None or any(name in each.launcher.replaced_variables for each in role.behaviour.launches):
        return None
    return entry.value


def typed_values(job: Workload, role: Role, name: str) -> list[Scalar]:
    """The known values that the role's training programs get."""
    programs = role.behaviour.programs
    if name not in role.pod.main.env and not _is_exported(name, programs):
        return []
    exports = [each.command.exported for each in programs if each.launch or each.is_python]
    found = {}
    for exported in exports or [{}]:
        value = variable(job, role, exported, name)
        if value is not None and value.known:
            found[id(value)] = value
    return list(found.values())


def _is_exported(name: str, programs: Iterable[Program]) -> bool:
    # Rules ask this some fifty times for each job, and a loop takes a third of the time of `any`.
    for program in programs:  # noqa: SIM110
        if name in program.command.exported:
            return True
    return False


def launcher_setting(job: Workload, role: Role, launch: Launch, flag: str) -> Scalar | None:
    """A flag of the launcher, or the variable that stands in for it."""
    given = launch.options.value(flag)
    if given is not None or not launch.launcher.variable_prefix:
        return given
    return variable(job, role, launch.exported, launch.launcher.variable_prefix + flag.upper().replace("-", "_"))
