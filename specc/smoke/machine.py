"""What this machine gives a job in place of its image, its network and its GPUs."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from specc.findings.errors import Unusable
from specc.smoke.addresses import LOOPBACK
from specc.smoke.environments import Environment
from specc.smoke.logins import LOOPBACK_ONLY, write_program
from specc.smoke.own_world import install_probe, probe_folder
from specc.smoke.pod_network import Storage
from specc.smoke.trainers.rank_checks import NAMES_ONLY

STAND_IN_SECRET = "stand-in"
_ON_LOOPBACK = {**LOOPBACK_ONLY, "DMLC_NODE_HOST": LOOPBACK, "GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"}
# A job's values for these describe its image or its cluster, and would be wrong here.
OWN_VARIABLES = frozenset(
    {
        *_ON_LOOPBACK,
        *("OMPI_MCA_btl_tcp_if_exclude", "OMPI_MCA_oob_tcp_if_exclude", "DMLC_INTERFACE", "CUDA_VISIBLE_DEVICES"),
        *("PATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "OPAL_PREFIX", "PYTHONHOME", "HOME", "TMPDIR", "HOSTNAME"),
        *("PRTE_MCA_prte_if_include", "HYDRA_IFACE", "I_MPI_HYDRA_IFACE", "I_MPI_FABRICS", "I_MPI_OFI_PROVIDER"),
        *("I_MPI_ROOT", "FI_PROVIDER", "FI_PROVIDER_PATH", "FI_TCP_IFACE", "UCX_NET_DEVICES", "UCX_TLS"),
    }
)


class Machine(NamedTuple):
    """This machine, as set up for one run."""

    environment: Environment
    folder: Path  # this run's own
    own_command: bool = False
    gpus: Sequence[str] = ()  # to hand out
    separate_hosts: bool = False  # each has namespaces of its own; otherwise they are names for this machine
    overrides: Mapping[str, str] = {}  # variables that the framework needs on every host

    @property
    def workdir(self) -> Path:
        return Path.cwd() if self.own_command else self.folder / "work"

    @property
    def storage(self) -> Storage:
        """Separate hosts share the software and the user's folders, and none of the files that they write elsewhere."""
        variables = self.environment.variables
        search_path = f"{variables['PATH']}:{variables['LD_LIBRARY_PATH']}"
        kept = [self.environment.python, Path.cwd(), *map(Path, search_path.split(":"))]
        if self.own_command:
            kept += [Path.home(), *Path.cwd().iterdir()]  # the current folder may be /tmp itself
        return Storage([self.folder / "work", self.folder / "home"], kept)

    def prepare(self) -> None:
        """Makes the run's folders, and a `python` that starts the environment's interpreter."""
        for name in ("bin", "work", "home", "logs"):
            (self.folder / name).mkdir()
        python = shlex.quote(str(self.environment.python))
        # An interpreter of the user's own may go by another name, beside a `python` that is not it.
        for name in ("python", "python3"):
            write_program(self.folder / "bin" / name, f'#!/bin/sh\nexec {python} "$@"\n')
        if self.own_command:
            install_probe(self.folder, self.environment.python, self.environment.variables["PATH"])

    def variables(self, host: str, gpus: Sequence[str]) -> dict[str, str]:
        """Returns the variables that a login on this host starts with. Nothing else comes from the caller's shell."""
        variables = self.environment.variables
        if self.separate_hosts:
            variables["HOME"] = str(self.folder / "home")
        else:
            variables |= self._on_shared_machine(host)
        if self.own_command:
            variables["HOME"] = str(Path.home())
            variables["PYTHONPATH"] = str(probe_folder(self.folder))
        else:
            # PyTorch asks DNS for the name of 127.0.0.1. With this, glibc sends no query.
            variables["RES_OPTIONS"] = "attempts:0"
        return variables | {
            "PATH": f"{self.folder / 'bin'}:{variables['PATH']}",
            "HOSTNAME": host,
            # Open MPI takes each host for a machine of its own, and would spin on the cores that other ranks need.
            "OMPI_MCA_mpi_yield_when_idle": "1",
            "LANG": "C.UTF-8",
            "CUDA_VISIBLE_DEVICES": ",".join(gpus),
            **self.overrides,
        }

    def _on_shared_machine(self, host: str) -> dict[str, str]:
        """Returns the variables that keep a host on loopback, and its files apart from those of the other hosts."""
        scratch = self.folder / "hosts" / host
        scratch.mkdir(parents=True, exist_ok=True)
        return {**_ON_LOOPBACK, NAMES_ONLY: "1", "HOME": str(scratch), "TMPDIR": str(scratch)}


def visible_gpus() -> list[str]:
    """Returns the NVIDIA devices that this user may use, as `CUDA_VISIBLE_DEVICES` would name them."""
    if not shutil.which("nvidia-smi"):
        return []
    present = re.findall(r"^GPU \d+: .*\(UUID: (GPU-[\w-]+)\)", output_of(["nvidia-smi", "-L"]), re.MULTILINE)
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES")
    if chosen is None or not present:
        return present
    names = [name.strip() for name in chosen.split(",")]
    return [name for name in names if name.startswith(("GPU-", "MIG-")) or name in map(str, range(len(present)))]


def has_module(environment: Environment, module: str) -> bool:
    code = f"import importlib.util; print(bool(importlib.util.find_spec({module.partition('.')[0]!r})))"
    return output_of([str(environment.python), "-c", code]).strip() == "True"


def program_in(environment: Environment, name: str) -> str:
    """Returns the path of a program that an environment of the user's own has to have."""
    path = shutil.which(name, path=environment.variables["PATH"])
    if path is None:
        raise Unusable(f"there is no `{name}` beside {environment.python} or on PATH")
    return path


def output_of(command: Sequence[str], variables: Mapping[str, str] = {}) -> str:
    """Returns what a command prints, or nothing if it cannot run."""
    env = {**os.environ, **variables}
    try:
        return subprocess.run(command, env=env, capture_output=True, text=True, errors="replace", timeout=60).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
