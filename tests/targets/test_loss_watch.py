"""The program around a preemptible pod's command. Each pod is a group of processes here, and they meet on loopback."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import textwrap
import time

import pytest

from specc.targets.kubernetes import loss_watch_program
from tests.support.kube import wait_for

# It has a helper process, as a data loader would be, and crashes when the file `crash-N` appears.
TRAIN = """
    import os, pathlib, signal, subprocess, sys, time
    index, warnings = os.environ["SPECC_POD_INDEX"], []
    def note(event):
        with open("events", "a") as events:
            events.write(f"{event} {index}\\n")
    signal.signal(signal.SIGTERM, lambda *_: warnings.append(True))
    loader = subprocess.Popen(["sleep", "600"])
    note("start")
    while not warnings and not os.path.exists(f"finish-{index}"):
        if os.path.exists(f"crash-{index}"):
            os.remove(f"crash-{index}")
            note("crash")
            sys.exit(3)
        time.sleep(0.05)
    time.sleep(0.3)
    note("save" if warnings and loader.poll() is None else "finish")
    loader.kill()
"""


class Pods:
    def __init__(self, folder):
        self.folder, self.started = folder, []
        (folder / "train.py").write_text(textwrap.dedent(TRAIN))
        (folder / "events").touch()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self, index, command=(sys.executable, "train.py"), **variables):
        env = {
            "PATH": os.environ["PATH"],
            "POD_IP": "127.0.0.1",
            "SPECC_FIRST_POD": f"127.0.0.1:{self.port}",
            "SPECC_POD_INDEX": str(index),
            "SPECC_FEWEST_PODS": "2",
            "SPECC_SECONDS_TO_SAVE": "60",
        }
        words = [sys.executable, loss_watch_program.__file__, "specc-preemptible", *command]
        self.started.append(subprocess.Popen(words, cwd=self.folder, env=env | variables, start_new_session=True))
        return self.started[-1]

    def events(self):
        return (self.folder / "events").read_text()

    def wait_for(self, event, count):
        wait_for(lambda: self.events().count(event) >= count, f"{count} times `{event}`")

    def touch(self, *names):
        for name in names:
            (self.folder / name).touch()


def lose(pod):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pod.pid, signal.SIGKILL)
    pod.wait()


@pytest.fixture
def pods(tmp_path):
    found = Pods(tmp_path)
    yield found
    for pod in found.started:
        lose(pod)


def test_an_eviction_warns_the_training_processes_alone_and_a_shell_does_not_go_on(pods):
    command = ["bash", "-c", f"{sys.executable} train.py | tee log; echo evaluate >>events"]
    first, second = pods.start(0, command), pods.start(1, command)
    pods.wait_for("start", 2)
    first.terminate()
    assert first.wait(60) == 143
    pods.wait_for("save", 2)
    replacement = pods.start(0, command)
    pods.wait_for("start", 4)
    assert "evaluate" not in pods.events()
    pods.touch("finish-0", "finish-1")
    assert (replacement.wait(60), second.wait(60)) == (0, 0)


def test_a_shell_with_a_trap_is_warned(pods):
    text = "trap 'echo save >>events; exit' TERM; echo start >>events; while :; do sleep 1; done"
    alone = pods.start(0, ["sh", "-c", text], SPECC_FEWEST_PODS="1")
    pods.wait_for("start", 1)
    alone.terminate()
    assert (alone.wait(60), pods.events()) == (143, "start\nsave\n")


def test_a_crash_beside_a_lost_pod_does_not_count(pods):
    first, second = pods.start(0), pods.start(1)
    pods.wait_for("start", 2)
    os.killpg(second.pid, signal.SIGSTOP)  # a lost node says nothing at first
    pods.touch("crash-0")
    pods.wait_for("crash", 1)
    with pytest.raises(subprocess.TimeoutExpired):
        first.wait(4)
    lose(second)
    pods.start(1)
    pods.wait_for("start", 4)
    assert first.poll() is None


def test_of_two_pods_that_crash_one_fails_and_the_other_starts_again(pods):
    pods.touch("crash-0", "crash-1")
    both = [pods.start(0), pods.start(1)]
    failed = wait_for(lambda: [pod for pod in both if pod.poll() is not None], "a failure")[0]
    pods.start(both.index(failed))
    pods.wait_for("start", 4)
    assert {pod.poll() for pod in both} == {3, None}


def test_the_pod_that_fails_is_the_one_that_crashed_first(pods):
    first, second = pods.start(0), pods.start(1)
    pods.wait_for("start", 2)
    first.send_signal(signal.SIGSTOP)  # so that both have crashed by the time that it asks
    pods.touch("crash-1")
    pods.wait_for("crash", 1)
    pods.touch("crash-0")
    pods.wait_for("crash", 2)
    time.sleep(2)
    first.send_signal(signal.SIGCONT)
    assert (second.wait(60), first.poll()) == (3, None)


def test_a_pod_that_is_done_stays_for_the_others(pods):
    pods.touch("finish-0")
    first, second = pods.start(0), pods.start(1)
    pods.wait_for("finish", 1)
    lose(second)
    pods.touch("finish-1")
    replacement = pods.start(1)
    assert (first.wait(60), replacement.wait(60), pods.events().count("finish 0")) == (0, 0, 2)


def test_a_process_that_does_not_stop_is_killed_after_its_time(pods):
    deaf = ["env", "--ignore-signal=TERM", "sh", "-c", "echo start >>events; exec sleep 600"]
    alone = pods.start(0, deaf, SPECC_FEWEST_PODS="1", SPECC_SECONDS_TO_SAVE="1")
    pods.wait_for("start", 1)
    alone.terminate()
    assert alone.wait(60) == 143


def test_an_elastic_job_starts_with_its_fewest_pods_and_ends_with_its_first(pods):
    elastic = {"SPECC_FEWEST_PODS": "1", "SPECC_ELASTIC": "true"}
    first = pods.start(0, **elastic)
    pods.wait_for("start", 1)
    late = pods.start(1, **elastic)
    pods.wait_for("start", 2)
    pods.touch("finish-0")
    assert (first.wait(60), late.wait(60), pods.events().count("start")) == (0, 0, 2)
