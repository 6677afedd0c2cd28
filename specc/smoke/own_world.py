"""Checks the world that the ranks of a user's own command formed, from what `world_probe.py` noted in them."""

import itertools
import json
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from specc.findings.wording import listed
from specc.frameworks import FRAMEWORKS
from specc.smoke import world_probe
from specc.smoke.logins import write_program
from specc.smoke.rank_reports import Report
from specc.smoke.trainers import rank_checks

_PYTHON_LAUNCHERS = ("torchrun", "accelerate", "deepspeed")
_NOT_CHECKED = "the world was not checked"


class World(NamedTuple):
    """What is known of the world of a user's own command."""

    members: Sequence[Report] = ()  # each with its `source`, `rank`, `world_size` and `host`
    faults: Mapping[str, list[str]] = {}
    is_whole: bool = False  # every rank was seen to join one world of the expected size
    notes: Sequence[str] = ()


def probe_folder(run_folder: Path) -> Path:
    """Returns the folder that has to be on the `PYTHONPATH` of the job's processes."""
    return run_folder / "probe"


def install_probe(run_folder: Path, python: Path, search_path: str) -> None:
    """Copies the probe into the run's folder, and wraps the programs that start Python.

    A job often sets `PYTHONPATH` itself, so each wrapper puts the probe back on it.
    """
    folder = probe_folder(run_folder)
    folder.mkdir()
    shutil.copyfile(world_probe.__file__, folder / "sitecustomize.py")
    programs = {name: shutil.which(name, path=search_path) for name in _PYTHON_LAUNCHERS}
    programs |= {"python": str(python), "python3": str(python)}
    with_probe = f'export PYTHONPATH={shlex.quote(str(folder))}"${{PYTHONPATH:+:$PYTHONPATH}}"'
    for name, path in programs.items():
        if path:
            write_program(run_folder / "bin" / name, f'#!/bin/sh\n{with_probe}\nexec {shlex.quote(path)} "$@"\n')


def world_of(run_folder: Path, framework: str, expected: dict[str, Any]) -> World:
    """Judges what the probe noted. Each library that the ranks used has to have formed the expected world."""
    if FRAMEWORKS[framework].driver:
        return World(notes=[f"{_NOT_CHECKED}: under `{framework}` the program decides how many workers it starts"])
    by_source = _by_source(_members(run_folder), framework)
    members = list(itertools.chain(*by_source.values()))
    faults: dict[str, list[str]] = {}
    for source, group in by_source.items():
        faults = _faults(source, group, expected) | faults
    if faults:
        return World(members, faults)
    size = expected["world_size"]
    some_joined = bool(members) and world_probe.LAUNCHER not in by_source
    has_every_rank = bool(members) and all(_has_every_rank(group, size) for group in by_source.values())
    if some_joined and has_every_rank:
        return World(members, is_whole=True, notes=[f"the world was read from {' and '.join(by_source)}"])
    return World(members, notes=_why_unchecked(some_joined, has_every_rank, size))


def _by_source(members: Sequence[Report], framework: str) -> dict[str, list[Report]]:
    """Groups the members by their library. What the launcher told them counts only if they used none."""
    groups: dict[str, list[Report]] = {}
    for member in members:
        if _counts_for(member["source"], framework):
            groups.setdefault(member["source"], []).append(member)
    if len(groups) > 1:
        groups.pop(world_probe.LAUNCHER, None)
    return groups


def _members(run_folder: Path) -> list[Report]:
    """Reads the probe's lines. A rank's child processes repeat its line, and so does a second launch."""
    path = probe_folder(run_folder) / world_probe.SEEN
    if not path.exists():
        return []
    members = [json.loads(line) for line in set(path.read_text().splitlines())]
    return sorted(members, key=lambda member: (member["source"], member["world_size"], member["rank"], member["host"]))


def _counts_for(source: str, framework: str) -> bool:
    """Other frameworks import these two in passing, and each process is then a world of its own in them."""
    if source == "mpi4py":
        return FRAMEWORKS[framework].uses_mpi
    if source == "MXNet":
        return framework == "mxnet"
    return True


def _has_every_rank(members: Sequence[Report], size: int) -> bool:
    return {member["rank"] for member in members if member["world_size"] == size} == set(range(size))


def _faults(source: str, members: Sequence[Report], expected: dict[str, Any]) -> dict[str, list[str]]:
    size = expected["world_size"]
    if not _has_every_rank(members, size):
        wrong_sizes = sorted({member["world_size"] for member in members} - {size})
        found = {"world_size": [_wrong_size(source, members, wrong, size) for wrong in wrong_sizes]}
    else:
        # A smaller world beside the whole one is a step of its own, such as one that prepares the data.
        whole = [member for member in members if member["world_size"] == size]
        found = {
            "ranks": list(rank_checks.check_ranks(whole, expected)),
            "hosts": rank_checks.check_hosts(whole, expected) if len(whole) == size else [],
        }
    return {check: texts for check, texts in found.items() if texts}


def _wrong_size(source: str, members: Sequence[Report], wrong: int, size: int) -> str:
    misled = [member for member in members if member["world_size"] == wrong]
    ranks = rank_checks.ranks(member["rank"] for member in misled)
    hosts = listed(sorted({member["host"] for member in misled}), "and")
    return f"{source} gave {ranks} on {hosts} a world size of {wrong}, not {size}"


def _why_unchecked(some_joined: bool, has_every_rank: bool, size: int) -> list[str]:
    if size == 1:
        return []
    if some_joined:
        return [f"{_NOT_CHECKED}: only some of the {size} ranks were seen to join it"]
    if has_every_rank:
        return [f"{_NOT_CHECKED}: the launcher numbered all {size} ranks rightly, but none was seen to join the others"]
    libraries = "torch.distributed, mpi4py, Horovod, JAX, MXNet or TensorFlow"
    return [f"{_NOT_CHECKED}: no process was seen to join one through {libraries}"]
