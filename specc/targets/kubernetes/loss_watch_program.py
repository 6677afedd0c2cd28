"""Runs the command in each pod of a preemptible job, and starts it again in all of them when one pod is lost.

Each pod holds a connection to the first, which asks all of them for their state every second. A command has crashed
only if every pod still answers afterwards. Then the pod whose command ended first fails, and uses up one retry.
"""

from __future__ import annotations

import contextlib
import os
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

WAIT, RUN, TELL_AGE, FAIL, FINISH = b"w", b"r", b"a", b"x", b"f"  # the first pod's orders
BUSY, DONE, CRASHED, LOST = b"b", b"d", b"c", b""  # the answers
SILENCE = 60  # seconds after which a pod counts as lost
SHELL = re.compile(r"(\S*/)?(ba|da|z)?sh ")
GO_BETWEEN = re.compile(
    r"(\S*python\S* (-\S+ )*)?(\S*/)?(torchrun|accelerate|deepspeed|mpirun|mpiexec\S*|prterun|hydra_\w+|tee"
    r"|torch.distributed.(run|launch)|accelerate.commands.launch|deepspeed.launcher.\w+) "
)


class Command:
    """One run of the pod's command."""

    def __init__(self) -> None:
        self.status: int | None = None
        self.crashed_at: float | None = None
        try:
            self.process = subprocess.Popen(sys.argv[2:])
        except OSError as error:
            sys.exit(f"specc: {error}")
        threading.Thread(target=self.wait, daemon=True).start()

    def wait(self) -> None:
        status = self.process.wait()
        if status != 0:
            self.crashed_at = time.monotonic()
        self.status = status if status >= 0 else 128 - status

    def state(self) -> bytes:
        return {None: BUSY, 0: DONE}.get(self.status, CRASHED)

    def age_of_crash(self) -> bytes:
        """In steps of 20 ms, as one byte. The clocks of two pods may differ, so they tell no times."""
        if self.crashed_at is None:
            return bytes([0])
        return bytes([min(1 + int((time.monotonic() - self.crashed_at) / 0.02), 255)])


def ask(lines: list[socket.socket], order: bytes, seconds: float = SILENCE) -> list[bytes]:
    answers, deadline = [], time.monotonic() + seconds
    for line in lines:
        with contextlib.suppress(OSError):
            line.send(order)
    for line in lines:
        try:
            line.settimeout(max(deadline - time.monotonic(), 0.01))
            answers.append(line.recv(1))
        except OSError:
            answers.append(LOST)
    return answers


def admit(door: socket.socket, lines: list[socket.socket]) -> None:
    """Pauses for a second, or until a pod hangs up, and then adds the pods that have called."""
    waiting = select.poll()
    for line in lines:
        waiting.register(line, select.POLLIN)
    waiting.poll(1000)
    with contextlib.suppress(OSError):
        while True:
            line = door.accept()[0]
            if ask([line], WAIT, 5) == [BUSY]:
                lines.append(line)


def gather(door: socket.socket, own: socket.socket) -> list[socket.socket]:
    lines = [own]
    while own in lines and len(lines) < int(os.environ["SPECC_FEWEST_PODS"]):
        admit(door, lines)
        answers = ask(lines, WAIT)
        lines = [line for index, line in enumerate(lines) if answers[index] != LOST]
    return lines


def lead(door: socket.socket, own: socket.socket) -> None:
    """Leads one attempt. Closing the connections ends it."""
    lines, crash_reports = gather(door, own), 0
    while own in lines and LOST not in (answers := ask(lines, RUN)):
        crash_reports += CRASHED in answers
        # In an elastic job, a pod may have come too late to take part.
        if set(answers) == {DONE} or (answers[0] == DONE and "SPECC_ELASTIC" in os.environ):
            ask(lines, FINISH, 0)
            break
        if crash_reports == 1:
            # The other ranks crash too when they lose the first, often before anybody has asked.
            ages = ask(lines, TELL_AGE)
            first_to_crash = lines[ages.index(max(ages))]
        elif crash_reports == 3:
            ask([first_to_crash], FAIL, 0)
            break
        admit(door, lines)
    for line in lines:
        line.close()


def children() -> dict[int, list[int]]:
    """The living processes, by their parents."""
    found: dict[int, list[int]] = {}
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, parent = (path / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                found.setdefault(int(parent), []).append(int(path.name))
    return found


def below(parent: int, tree: dict[int, list[int]]) -> list[int]:
    return [pid for child in tree.get(parent, []) for pid in (child, *below(child, tree))]


def warn(parent: int, tree: dict[int, list[int]]) -> list[int]:
    """Sends SIGTERM to the training processes themselves. A launcher would kill them, or their data loaders."""
    warned = []
    for pid in tree.get(parent, []):
        with contextlib.suppress(OSError):
            words = Path(f"/proc/{pid}/cmdline").read_text(errors="replace").replace("\0", " ")
            caught = int(Path(f"/proc/{pid}/status").read_bytes().split(b"SigCgt:")[1].split()[0], 16)
            if SHELL.match(words) and not caught >> (signal.SIGTERM - 1) & 1:
                os.kill(pid, signal.SIGSTOP)  # or it would go on to its next command
            elif not GO_BETWEEN.match(words):
                os.kill(pid, signal.SIGTERM)
                warned.append(pid)
            if SHELL.match(words) or GO_BETWEEN.match(words):
                warned += warn(pid, tree)
    return warned


def stop() -> None:
    """Gives the training processes the time to save, and then ends every process."""
    deadline = time.monotonic() + int(os.environ["SPECC_SECONDS_TO_SAVE"])
    saving = set(warn(os.getpid(), children()))
    while living := below(os.getpid(), children()):
        if saving.isdisjoint(living) or time.monotonic() > deadline:
            for pid in living:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
        time.sleep(0.2)


def follow(line: socket.socket) -> int | None:
    """Takes part in one attempt. Returns the status with which the pod has to exit, if it has to."""
    command, order = None, LOST
    line.settimeout(SILENCE + 10)
    with line:
        try:
            while (order := line.recv(1)) in (WAIT, RUN, TELL_AGE):
                if order == WAIT:
                    line.send(BUSY)
                    continue
                command = command or Command()
                line.send(command.state() if order == RUN else command.age_of_crash())
        except OSError:
            order = LOST
    if order == FINISH:
        return 0
    if command and order == FAIL:
        return command.status
    if command:
        print("specc: a pod of this job is ending, so the training stops and starts again", file=sys.stderr, flush=True)
        stop()
    return None


def main() -> int:
    host, port = os.environ["SPECC_FIRST_POD"].rsplit(":", 1)
    line, door, leader, is_evicted = socket.socket(), None, None, threading.Event()

    def on_sigterm(*_: object) -> None:
        is_evicted.set()
        with contextlib.suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)

    signal.signal(signal.SIGTERM, on_sigterm)
    if os.environ.get("SPECC_POD_INDEX") == "0":
        own_address = os.environ["POD_IP"]
        family = socket.AF_INET6 if ":" in own_address else socket.AF_INET
        door = socket.create_server((own_address, int(port)), family=family, backlog=4096)
        door.setblocking(False)
    print(f"specc: waiting for {os.environ['SPECC_FEWEST_PODS']} of the job's pods", file=sys.stderr, flush=True)
    while not is_evicted.is_set():
        if door:
            line, other_end = socket.socketpair()
            leader = threading.Thread(target=lead, args=(door, other_end), daemon=True)
            leader.start()
        else:
            try:
                line = socket.create_connection((host, int(port)), 5)
            except OSError:
                time.sleep(1)
                continue
        if is_evicted.is_set():
            break
        status = follow(line)
        if leader and not is_evicted.is_set():
            leader.join()
        if status is not None:
            return status
    return 143


if __name__ == "__main__":
    sys.exit(main())
