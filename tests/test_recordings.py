"""Holds the smoke stand-ins, `status` and Argo CD's health checks to what the real controllers did.

See tests/recordings/README.md.
"""

import json

import lupa
import pytest

from specc.gitops.health import health_checks
from specc.live.jobs import generated_jobs
from specc.live.progress import manifest_target, progress_of
from specc.pipeline.project_file import load_project
from specc.targets import REGISTRY
from specc.targets.kubernetes.kinds.rayjob.stand_in import CLUSTER_SUFFIX
from tests.support import recordings
from tests.support.cluster.kinds import KINDS

NO_NODE = "didn't match Pod's node affinity/selector"
# By situation: the states that `status` may give, and words of its reason.
EXPECTED = {
    "running": (["running"], ""),
    "succeeded": (["succeeded"], ""),
    "crash": (["failed"], " exited with "),
    "crashed-server": (["failed"], "demo-server-0 exited with 9"),
    "no-retry-left": (["failed"], "backoff limit"),
    "timeout": (["failed"], "deadline"),
    "slow": (["pending"], "is in its init container `prepare`"),
    "failed-init": (["pending", "running", "failed"], "init container `prepare` of pod"),
    "no-node": (["pending"], NO_NODE),
    "no-node-timeout": (["failed"], NO_NODE),
    "queued": (["suspended"], "waits in queue `research`: couldn't assign flavors"),
    "too-large-for-queue": (["suspended"], "can never be admitted by queue `research`"),
    "outside-queue": (["running"], "outside queue `research`"),
}
HEALTH = {"succeeded": "Healthy", "failed": "Degraded", "suspended": "Suspended"}
WITH_FIXED_NAMES = [target for target in KINDS if not manifest_target(target).own_status]


def compiled_job(work, recording):
    """Today's output for the recorded spec."""
    queueing = {"queueing": "kueue"} if "queue" in recording["spec"] else {}
    work.cluster(namespace=recording["namespace"], **queueing)
    work.spec(**recording["spec"])
    assert work.specc("compile", "--base", "none").status == 0
    project = load_project(work.root)
    (job,) = generated_jobs(project, list(project.clusters.values()))
    return job


def progress_in(recording, job):
    (progress,) = progress_of(recordings.Replay(recording), recording["namespace"], [job.deployed()])
    return progress


def test_every_kubernetes_target_is_recorded():
    assert sorted(KINDS) == sorted(name for name, entry in REGISTRY.items() if entry.kind)
    for target in KINDS:
        assert {f"{target}/{each}" for each in ("running", "succeeded", "timeout")} <= set(recordings.names())


@pytest.mark.parametrize("name", recordings.names())
def test_status_gives_the_state_and_the_reason(work, name):
    recording = recordings.load(name)
    states, words = EXPECTED[name.partition("/")[2]]
    progress = progress_in(recording, compiled_job(work, recording))
    assert progress.state in states
    assert words in progress.reason.replace("Deadline", "deadline")
    assert words or not progress.reason


@pytest.mark.parametrize("name", [name for name in recordings.names() if not name.startswith("job/")])
def test_argo_cds_health_agrees_with_status(work, name):
    recording = recordings.load(name)
    live = recording["objects"][0]
    script = health_checks()[f"resource.customizations.health.{live['apiVersion'].partition('/')[0]}_{live['kind']}"]
    lua = lupa.LuaRuntime()
    lua.globals().obj = lua.table_from(live, recursive=True)
    state = progress_in(recording, compiled_job(work, recording)).state
    assert lua.execute(script).status == HEALTH.get(state, "Progressing")


def staged_and_real_pods(work, target):
    recording = recordings.load(f"{target}/running")
    stage = manifest_target(target).stage(compiled_job(work, recording).workload())
    real = [each for each in recording["objects"] if each["kind"] == "Pod"]
    assert len(stage.pods) == len(real)
    by_name = {pod["metadata"].get("generateName", pod["metadata"]["name"]).rstrip("-"): pod for pod in real}
    by_name |= {pod["metadata"]["name"]: pod for pod in real}
    return recording, stage, [(staged, by_name[staged.name]) for staged in stage.pods]


def parsed(value):
    """The order of a JSON object's keys means nothing."""
    return json.loads(value) if value.startswith("{") else value


@pytest.mark.parametrize("target", WITH_FIXED_NAMES)
def test_the_stand_in_sets_the_operators_variables(work, target):
    for staged, pod in staged_and_real_pods(work, target)[2]:
        main = staged.role.pod.main
        (container,) = [each for each in pod["spec"]["containers"] if each["name"] == main.name]
        index = pod["metadata"]["labels"].get("batch.kubernetes.io/job-completion-index")
        real = {
            each["name"]: index if "valueFrom" in each else each.get("value", "") for each in container.get("env", [])
        }
        added = {name: parsed(value) for name, value in real.items() if name in staged.injected or name not in main.env}
        assert {name: parsed(value) for name, value in staged.injected.items()} == added


def test_the_stand_in_starts_ray_as_kuberay_does(work):
    """KubeRay sets further variables, for its autoscaler and for usage statistics."""
    recording = recordings.load("rayjob/running")
    job = compiled_job(work, recording)
    cluster = recording["objects"][0]["status"]["rayClusterName"]
    pods = [each for each in recording["objects"] if each["kind"] == "Pod"]
    real = {pod["metadata"]["labels"]["specc.io/role"]: pod for pod in pods}
    staged = manifest_target("rayjob").stage(job.workload()).pods
    assert len(staged) == len(real)
    for pod in staged:
        role = pod.role.pod.template["metadata"]["labels"]["specc.io/role"]
        variables = real[role]["spec"]["containers"][0]["env"]
        values = {each["name"]: each.get("value", "").replace(cluster, job.name + CLUSTER_SUFFIX) for each in variables}
        for name, value in pod.injected.items():
            assert value.split() == values[name].split()


@pytest.mark.parametrize("target", [target for target in KINDS if manifest_target(target).platform.transport])
def test_the_stand_in_writes_the_operators_hostfile(work, target):
    recording, stage, pods = staged_and_real_pods(work, target)
    hostfile = recording["hostfile"]
    for staged, pod in pods:
        hostfile = hostfile.replace(pod["metadata"]["name"], staged.name)
    assert stage.files[manifest_target(target).platform.hostfile] == hostfile


@pytest.mark.parametrize("target", WITH_FIXED_NAMES)
def test_the_stand_in_names_pods_as_dns_does(work, target):
    for staged, pod in staged_and_real_pods(work, target)[2]:
        if "subdomain" in pod["spec"]:
            assert staged.name == pod["spec"]["hostname"]
            assert staged.host.split(".")[1:2] in ([], [pod["spec"]["subdomain"]])
