"""Sets up stand-ins for a scheduler or a container engine, so that a job's script runs unchanged on this machine."""

import json
import random
import shlex
import socket
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from specc.findings.errors import Unusable
from specc.model.platform import Transport
from specc.model.stage import Allocation, State
from specc.pipeline.jobs import Job
from specc.smoke.logins import LOOPBACK_ONLY, write_program
from specc.targets.base import ScriptTarget
from specc.targets.scripts.stand_in import remote_shell

_PROGRAM_RUNNER = Path(__file__).with_name("stand_in_program.py")
_PORTS_OF_A_JOB = 10


class Submission(NamedTuple):
    """How to run a job's script under the stand-ins."""

    command: list[str]  # one process, whose exit status is the job's
    env: dict[str, str]  # `PATH` holds only the folder of the stand-in programs


def stand_in(job: Job, folder: Path, image_variables: Mapping[str, str] = {}) -> Submission:
    """Writes the script and its scheduler's stand-in programs into `folder`.

    `image_variables` are those that a container would get from its image.
    """
    if not isinstance(job.target, ScriptTarget) or job.target.stand_in is None:
        raise Unusable(f"`specc smoke` has no stand-in for `{job.target.name}`")
    folder = folder.absolute() / "scheduler"
    folder.mkdir(parents=True, exist_ok=True)
    allocation = _allocation(job, folder)
    scheduler = job.target.stand_in()
    programs, variables = dict(scheduler.programs), scheduler.variables(allocation)
    if job.target.platform.transport is Transport.SCHEDULER:
        programs["remote-shell"] = remote_shell
        variables = _open_mpi_variables(allocation) | variables
    state = {
        "hosts": allocation.hosts,
        "folder": str(folder),
        "image_variables": dict(image_variables),
        "job_variables": [name for role in job.roles for name in role.env],
    }
    _write_programs(programs, state, folder)
    (folder / "job.sh").write_text(job.text, encoding="utf-8")
    # Without `PET_LOCAL_ADDR`, torchrun would hand the other nodes this machine's own name, which need not resolve.
    env = {"PATH": str(folder / "bin"), "PET_LOCAL_ADDR": allocation.hosts[0], **variables}
    return Submission(["bash", str(folder / "job.sh")], env)


def _allocation(job: Job, folder: Path) -> Allocation:
    """Lays out the nodes that the script's directives ask for, each on a loopback address of its own."""
    worker = job.workload.trainers[0]
    nodes = worker.replicas.value or job.spec.nodes.value
    hosts = [f"127.0.{node // 250}.{node % 250 + 1}" for node in range(nodes)]
    slots = 1
    if worker.slots and worker.slots.value:
        slots = worker.slots.value
    cores = int(worker.pod.main.reserved("cpu") or 1)
    return Allocation(job.spec.name, _free_job_id(), hosts, slots, cores, folder)


def _write_programs(programs: Mapping[str, Callable[[State, list[str]], None]], state: State, folder: Path) -> None:
    state_file = folder / "state.json"
    state_file.write_text(json.dumps(state))
    for name, function in programs.items():
        call = (sys.executable, "-I", str(_PROGRAM_RUNNER), str(state_file), function.__module__, function.__name__)
        write_program(folder / "bin" / name, f'#!/bin/sh\nexec {shlex.join(call)} "$@"\n')


def _free_job_id() -> int:
    """Picks a job number whose ports are free. A script derives its ports from that number."""
    candidates = random.sample(range(1000), 50)
    return 1000 + next(filter(_ports_are_free, candidates), candidates[0])


def _ports_are_free(job_id: int) -> bool:
    first_port = 20000 + job_id * _PORTS_OF_A_JOB
    with ExitStack() as servers:
        try:
            for port in range(first_port, first_port + _PORTS_OF_A_JOB):
                servers.enter_context(socket.create_server(("127.0.0.1", port)))
        except OSError:
            return False
    return True


def _open_mpi_variables(allocation: Allocation) -> dict[str, str]:
    """Open MPI asks a real scheduler for its hosts. Here it gets them in a file, and starts ranks through a shell."""
    names = ["localhost", *(f"node-{node}" for node in range(1, len(allocation.hosts)))]
    hostfile = allocation.folder / "hostfile"
    hostfile.write_text("".join(f"{name} slots={allocation.slots}\n" for name in names))
    return LOOPBACK_ONLY | {
        "HOSTNAME": "node-0",
        "OMPI_MCA_orte_default_hostfile": str(hostfile),
        "OMPI_MCA_plm_rsh_agent": str(allocation.folder / "bin" / "remote-shell"),
        "OMPI_MCA_plm": "rsh",
        "OMPI_MCA_ras": "^slurm,gridengine",
        "OMPI_MCA_schizo": "^slurm",
    }
