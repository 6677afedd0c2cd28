"""Running a command, and taking its wall time, its CPU time and its peak memory."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

RUNS = int(os.environ.get("SPECC_BENCH_RUNS", "7"))
SPECC = [str(Path(sys.executable).with_name("specc"))]
# Linux starts a child's peak memory at its parent's, so a bare interpreter starts the command.
_MEASURE = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(status, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the command and all its workers
    megabytes: float  # of the largest of these processes

    def __str__(self):
        return f"{self.wall:.2f} s, {self.cpu:.2f} s CPU, {self.megabytes:.0f} MB"


class Side(NamedTuple):
    """A command to measure."""

    command: list
    folder: Path
    statuses: tuple[int, ...] = (0,)  # with which it may end


def once(side):
    if "compile" in side.command:
        shutil.rmtree(side.folder / "generated", ignore_errors=True)  # every compile starts from nothing
    words = [str(word) for word in side.command]
    answer = subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *words], cwd=side.folder, text=True)
    status, wall, cpu, kibibytes = answer.split()
    if os.waitstatus_to_exitcode(int(status)) not in side.statuses:
        sys.exit(f"{' '.join(words[:4])} failed in {side.folder}")
    return Cost(float(wall), float(cpu), int(kibibytes) * 1024 / 1e6)


def in_turns(*sides, runs=RUNS):
    """The cost of each side. Noise only adds time, so the shortest times count, with the highest memory."""
    rounds = [[once(side) for side in sides] for _ in range(runs)]
    best = []
    for costs in zip(*rounds, strict=True):
        walls, cpus, megabytes = zip(*costs, strict=True)
        best.append(Cost(min(walls), min(cpus), max(megabytes)))
    return best
