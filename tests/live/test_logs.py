import subprocess
import sys
import threading
import time

import pytest

from tests.support import needs
from tests.support.kubelet import Kubelet
from tests.support.live import OPERATORS

WORKER, LAUNCHER = OPERATORS["mpijob"][2]


@pytest.fixture
def kubelet(api_server):
    with Kubelet(api_server) as running:
        yield running


@pytest.fixture
def job(work, namespace):
    work.spec(nodes=2)
    return namespace.sync(work)["demo"]


def start(namespace, name="demo-launcher-x", labels=LAUNCHER, containers=("launcher",), **status):
    return namespace.pod(name, labels, containers, Kubelet.node, **({"phase": "Running"} | status))


@pytest.mark.parametrize("target", OPERATORS)
def test_the_log_is_that_of_the_pod_that_trains(work, namespace_for, target):
    framework, _, pods = OPERATORS[target]
    namespace = namespace_for(target)
    work.spec(framework=framework, target=target, nodes=2)
    namespace.sync(work)
    # In the middle by name and by age, and beside another job's, so that no order finds it by luck.
    start(namespace, "a", pods[0])
    start(namespace, "m", pods[-1])
    start(namespace, "theirs", {key: value.replace("demo", "demo-2") for key, value in pods[-1].items()})
    for number, labels in enumerate(pods[:-1]):
        start(namespace, f"z{number}", labels)
    with Kubelet(namespace.server):
        result = work.specc("logs", "demo", *namespace.options)
    assert result == (0, "m/launcher {}\n", "pod m, container launcher\n")


def test_an_injected_sidecar_and_an_earlier_attempt_are_passed_over(work, namespace, job, kubelet):
    start(namespace, "demo-launcher-a", phase="Failed")
    time.sleep(1.1)  # creation times are in whole seconds
    start(namespace, "demo-launcher-b", containers=("istio-proxy", "launcher"))
    result = work.specc("logs", "specs/demo.yaml", "--tail", "0", *namespace.options)
    assert result.stdout == "demo-launcher-b/launcher {'tailLines': '0'}\n"


def test_another_pod_of_the_job_can_be_named(work, namespace, job, kubelet):
    start(namespace, "demo-worker-1", WORKER, ("worker",))
    assert work.specc("logs", "demo", "--pod", "demo-worker-1", *namespace.options).stdout.startswith("demo-worker-1/")
    result = work.specc("logs", "demo", "--pod", "demo-worker-7", *namespace.options)
    assert result == (2, "", "specc: `demo` has no pod `demo-worker-7`: did you mean `demo-worker-1`?\n")


def test_a_container_in_a_crash_loop_shows_its_last_run(work, namespace, job, kubelet):
    states = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": {"terminated": {"exitCode": 1}}}
    start(namespace, containerStatuses=[{"name": "launcher", **states}])
    result = work.specc("logs", "demo", *namespace.options)
    assert result.stdout == "demo-launcher-x/launcher {'previous': 'true'}\n"


LOST_PEER = b"RuntimeError: Connection closed by peer [10.0.0.7]:4711\n"


@pytest.mark.parametrize(
    ("second_ended", "second_log", "shown"),
    [
        ("10:00:00", b"the loss is NaN\n", "demo-1"),
        ("10:00:20", b"the loss is NaN\n", "demo-1"),
        ("10:05:00", b"stopped with the job\n", "demo-0"),
        ("10:00:00", LOST_PEER, "demo-0"),
    ],
)
def test_a_rank_that_only_lost_its_peer_is_passed_over(work, namespace, job, kubelet, second_ended, second_log, shown):
    for name, ended in (("demo-0", "10:00:00"), ("demo-1", second_ended)):
        state = {"terminated": {"exitCode": 1, "finishedAt": f"2026-01-01T{ended}Z"}}
        start(
            namespace, name, WORKER, ("worker",), phase="Failed", containerStatuses=[{"name": "worker", "state": state}]
        )
    kubelet.log = lambda pod, *_: [LOST_PEER if pod == "demo-0" else second_log]
    assert work.specc("logs", "demo", *namespace.options).stderr == f"pod {shown}, container worker\n"


def test_any_bytes_are_printed(work, namespace, job, kubelet):
    start(namespace)
    kubelet.log = lambda *_: [b"loss \xe2", b"\x86\x93\r", b"\xff\n"]
    assert work.specc("logs", "demo", *namespace.options).stdout == "loss ↓\r\ufffd\n"


def test_follow_prints_each_line_as_it_comes(work, namespace, job, kubelet):
    seen = threading.Event()

    def log(pod, container, query):
        yield f"epoch 1 {query}\n".encode()
        yield b"epoch 2\n" if seen.wait(60) else b"the first line was held back\n"

    start(namespace)
    kubelet.log = log
    command = [sys.executable, "-m", "specc", "-C", work.root, "logs", "demo", "--follow", *namespace.options]
    with subprocess.Popen(command, cwd=needs.REPOSITORY, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "epoch 1 {'follow': 'true'}\n"
        seen.set()
        assert process.stdout.read() == "epoch 2\n"
    assert process.returncode == 0


def test_follow_waits_for_the_pod_to_start(work, namespace, job, kubelet, between_polls):
    pods = []
    between_polls(
        lambda: pods.append(start(namespace, phase="Pending")),
        lambda: None,
        lambda: namespace.set_status(pods[0], {"phase": "Running"}),
    )
    result = work.specc("logs", "demo", "--follow", *namespace.options)
    assert result.stdout == "demo-launcher-x/launcher {'follow': 'true'}\n"
    assert [line.partition(" ")[0] for line in result.stderr.splitlines()] == ["waiting:", "waiting:", "pod"]


@pytest.mark.parametrize("follow", [(), ("--follow",)])
def test_a_job_without_a_pod_says_why(work, namespace, job, follow):
    namespace.warn(job, "ValidationError", "no launcher")
    result = work.specc("logs", "demo", *follow, *namespace.options)
    assert result == (2, "", "specc: `demo` has no log yet: it is refused (ValidationError: no launcher)\n")
    namespace.set_conditions(job, "Succeeded")
    result = work.specc("logs", "demo", *follow, *namespace.options)
    assert result == (2, "", "specc: `demo` has succeeded, and no pod is left that holds its log\n")


def test_the_right_to_read_logs_is_named(work, namespace, job, kubelet):
    start(namespace)
    namespace.allow_viewer(["list"], "pods")
    result = work.specc("logs", "demo", *namespace.viewer_options)
    assert result.status == 2
    assert 'lacks a right: User "viewer" cannot get resource "pods/log"' in result.stderr
    namespace.allow_viewer(["get"], "pods/log")
    assert work.specc("logs", "demo", *namespace.viewer_options).status == 0


def test_a_sweep_needs_one_of_its_jobs_named(work):
    work.spec(matrix={"seed": [1, 2]}, run="python train.py ${{ matrix.seed }}")
    work.specc("compile")
    result = work.specc("logs", "specs/demo.yaml")
    assert result.stderr == "specc: `specs/demo.yaml` stands for 2 jobs; name one, such as `demo-1` or `demo-2`\n"
