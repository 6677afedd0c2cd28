"""What an operator or a scheduler sets up around a job, so that `specc smoke` can play its part."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from specc.model.workload import Role


class StagedPod(NamedTuple):
    role: Role
    host: str  # the name under which the other pods reach it
    injected: Mapping[str, str]  # variables that the operator adds after the user's
    decides: bool = False  # the job has succeeded once every such pod has exited with 0
    fields: Mapping[str, str] = {}  # what a `fieldRef` yields, by its path
    searches: tuple[str, ...] = ()  # domains in which it looks names up, beside those that every pod has
    command: tuple[str, ...] = ()  # what the operator writes in the place of the container's own

    @property
    def name(self) -> str:
        """What `hostname` prints in it."""
        return self.host.partition(".")[0]


class Stage(NamedTuple):
    pods: tuple[StagedPod, ...]
    files: Mapping[str, str] = {}  # mounted in the launcher, by path: the hostfile
    ports: tuple[int, ...] = ()  # that the pods listen on, named in variables and commands
    has_service: bool = True  # without one, no pod can look up another's name
    kubectl: str | None = None  # where the operator puts that program in the launcher
    agents: Mapping[str, str] = {}  # the operator's scripts that call it, by path
    workers_have_agents: bool = False  # Open MPI's daemons look for their agent too, and stop without it


# What a program knows of the job: `hosts`, `folder`, `image_variables`,
# and the names of the spec's variables in `job_variables`.
State = dict[str, Any]


class Allocation(NamedTuple):
    """What a job's script asks for, laid out on this machine."""

    name: str
    job_id: int
    hosts: list[str]  # loopback addresses, so that every name resolves
    slots: int  # on each
    cores: int
    folder: Path


class StandIn(NamedTuple):
    programs: Mapping[str, Callable[[State, list[str]], None]]  # by the name under which a script calls each
    variables: Callable[[Allocation], dict[str, str]]  # that the script starts with
