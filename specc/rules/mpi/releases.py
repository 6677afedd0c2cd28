"""Flags that only some releases of a launcher take. A job names its release in its image or its modules, if at all."""

from collections.abc import Iterator

from specc.findings.finding import NOTE, WARNING, Finding, Rule
from specc.launchers.mpirun import MPIRUN, is_open_mpi
from specc.launchers.torchrun import TORCHRUN
from specc.model.launch import Launch
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.source.edits import Replace
from specc.source.patterns import regex

FLAG_OF_OTHER_RELEASE = Rule("flag-of-other-release", NOTE, "Some releases of the launcher refuse a flag's spelling")

_NEED_TWO_DASHES = ("-bind-to", "-map-by", "-rank-by")
_OPEN_MPI_5 = regex(r"(?i)(open-?|\bo)mpi[-_:/]?v?5\b")
_TAKES_ONE_DASH = regex(r"(?i)mpi[-_:/]?v?5\.0\.[0-9](?![0-9])")
_PYTORCH_1 = regex(r"(?i)torch[-_:/]?v?1\.[0-9]")


def is_open_mpi_5(role: Role, launch: Launch) -> bool:
    return launch.word.endswith("prterun") or any(map(_OPEN_MPI_5.search, (launch.word, *_software(role))))


def _software(role: Role) -> list[str]:
    """The texts in which a job may name a release: its image, and the modules that it loads."""
    modules = [command for command in role.behaviour.commands if command.program in ("module", "ml")]
    return [role.pod.main.image or "", *(word for command in modules for word in command.words)]


@check
def spelling_of_flags(job: Workload, context: Context) -> Iterator[Finding]:
    for role, launch in job.launches():
        if launch.launcher is MPIRUN:
            yield from _open_mpi_dashes(job, role, launch)
        elif launch.launcher is TORCHRUN:
            yield from _torchrun_underscores(role, launch)


def _open_mpi_dashes(job: Workload, role: Role, launch: Launch) -> Iterator[Finding]:
    flags = [option.flag for option in launch.options.given if option.flag in _NEED_TWO_DASHES]
    for flag in flags:
        if is_open_mpi(job, role, launch):
            yield FLAG_OF_OTHER_RELEASE.at(
                flag,
                f"from 5.0.10 Open MPI refuses `{flag}` with one dash",
                f"write `-{flag}`, which every release takes",
                fix=Replace(flag, f"-{flag}"),
                severity=WARNING if _may_need_two_dashes(role, launch) else None,
            )


def _may_need_two_dashes(role: Role, launch: Launch) -> bool:
    return is_open_mpi_5(role, launch) and not any(map(_TAKES_ONE_DASH.search, (launch.word, *_software(role))))


def _torchrun_underscores(role: Role, launch: Launch) -> Iterator[Finding]:
    for option in launch.options.given:
        flag = option.flag.part(0, len(option.flag.partition("=")[0]))
        if "-" in flag[2:] and any(map(_PYTORCH_1.search, _software(role))):
            older = "--" + flag[2:].replace("-", "_")
            yield FLAG_OF_OTHER_RELEASE.at(
                flag,
                f"`{flag}` needs PyTorch 2, and the job names PyTorch 1",
                f"write `{older}`, which every release takes",
                fix=Replace(flag, older),
                severity=WARNING,
            )
