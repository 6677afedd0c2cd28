import json

import pytest
import yaml

from specc.live import api, jobs
from specc.live.contexts import Contexts
from specc.pipeline.project_file import load_project
from specc.targets import REGISTRY, load_target
from tests.support.live import OPERATORS, Namespace

WORKER = OPERATORS["mpijob"][2][0]
QUOTA = 'pods "demo-worker-0" is forbidden: exceeded quota: gpus, requested: requests.nvidia.com/gpu={}, '
QUOTA += "used: requests.nvidia.com/gpu=6, limited: requests.nvidia.com/gpu=8"


def states(work, options, *arguments):
    result = work.specc("status", "--format", "json", *options, *arguments)
    assert result.status == 0, result.stderr
    return {job["name"]: (job["state"], job["reason"]) for job in json.loads(result.stdout)["jobs"]}


def state(work, namespace):
    return states(work, namespace.options)["demo"]


@pytest.fixture
def job(work, namespace):
    work.spec(nodes=2)
    return namespace.sync(work)["demo"]


def test_every_kubernetes_target_is_played():
    """A kind with a status of its own has its own tests."""
    kinds = [name for name, entry in REGISTRY.items() if entry.kind]
    assert sorted(OPERATORS) == sorted(name for name in kinds if not load_target(name).own_status)


@pytest.mark.parametrize("target", OPERATORS)
def test_a_job_from_sync_to_success(work, namespace_for, target):
    framework, success, pods = OPERATORS[target]
    namespace = namespace_for(target)
    work.spec(framework=framework, target=target, nodes=2)
    work.specc("compile")
    assert state(work, namespace)[0] == "absent"
    job = namespace.sync(work)["demo"]
    assert state(work, namespace) == ("pending", "no operator has taken it up, and no event says why")
    unplaced = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "0/2 nodes"}
    pod = namespace.pod("first", pods[0], conditions=[unplaced])
    assert state(work, namespace) == ("pending", "pod `first`: Unschedulable: 0/2 nodes")
    namespace.set_status(pod, {"phase": "Running", "conditions": None})
    assert state(work, namespace) == ("running", "")
    namespace.set_conditions(job, success, false=["Failed"] * (target != "job"))
    assert state(work, namespace) == ("succeeded", "")


@pytest.mark.parametrize("target", OPERATORS)
def test_a_failure_names_the_pod_that_died_first(work, namespace_for, target):
    framework, _, pods = OPERATORS[target]
    namespace = namespace_for(target)
    work.spec(framework=framework, target=target, nodes=2)
    namespace.set_conditions(namespace.sync(work)["demo"], "Running", "Failed", message="too many\nretries")
    for name, second, code, reason in (("a", 9, 1, "Error"), ("b", 3, 137, "OOMKilled")):
        end = {"exitCode": code, "reason": reason, "finishedAt": f"2026-01-01T00:00:0{second}Z"}
        namespace.pod(name, pods[0], phase="Failed", containerStatuses=[{"name": "main", "state": {"terminated": end}}])
    assert state(work, namespace) == ("failed", "JobFailed: too many retries; pod `b` exited with 137 (OOMKilled)")


@pytest.mark.parametrize("target", OPERATORS)
def test_a_silent_refusal_shows_its_event(work, namespace_for, target):
    namespace = namespace_for(target)
    work.spec(framework=OPERATORS[target][0], target=target, nodes=2)
    namespace.warn(namespace.sync(work)["demo"], "ValidationError", "Found validation errors: no launcher")
    assert state(work, namespace) == ("refused", "ValidationError: Found validation errors: no launcher")


def test_the_event_of_an_earlier_namesake_is_not_a_refusal(work, namespace, job):
    namespace.warn(job, "ValidationError", "long ago")
    namespace.delete(job)
    namespace.sync(work)
    assert state(work, namespace)[0] == "pending"


def test_a_harmless_warning_is_not_a_refusal(work, namespace, job):
    namespace.warn(job, "SetPodTemplateRestartPolicy", "Restart policy in pod template overridden")
    assert state(work, namespace)[0] == "pending"


@pytest.mark.parametrize(("gpus", "expected"), [(4, "pending"), (16, "refused")])
def test_a_quota_refuses_only_what_can_never_fit(work, namespace, job, gpus, expected):
    namespace.warn(job, "FailedCreatePod", QUOTA.format(gpus))
    assert state(work, namespace) == (expected, f"FailedCreatePod: {QUOTA.format(gpus)}")


def test_the_event_of_the_launchers_job_counts(work, namespace, job):
    launcher = {"kind": "Job", "metadata": {"name": "demo-launcher", "namespace": namespace.name, "uid": "1"}}
    namespace.pod("demo-worker-0", WORKER, phase="Running")
    namespace.warn(launcher, "FailedCreate", "stale", time="2020-01-01T00:00:00Z")
    assert state(work, namespace) == ("running", "")
    namespace.warn(launcher, "FailedCreate", "no such service account")
    assert state(work, namespace) == ("pending", "FailedCreate: no such service account")


def test_a_pending_pod_says_what_it_waits_for(work, namespace, job):
    def waiting(reason):
        return {"containerStatuses": [{"name": "main", "state": {"waiting": {"reason": reason}}}]}

    pod = namespace.pod("demo-worker-0", WORKER, **waiting("ContainerCreating"))
    assert state(work, namespace) == ("pending", "1 of 1 pods have not started")
    namespace.warn(pod, "FailedMount", "no volume")
    assert state(work, namespace) == ("pending", "pod `demo-worker-0`: FailedMount: no volume")
    namespace.set_status(pod, waiting("ImagePullBackOff"))
    assert state(work, namespace) == ("pending", "pod `demo-worker-0`: ImagePullBackOff")


def test_an_elastic_job_runs_once_its_fewest_pods_do(work, namespace):
    work.spec(framework="pytorch", target="job", nodes=3, elastic={"min_nodes": 2})
    namespace.sync(work)
    pods = [namespace.pod(f"demo-{index}", {"specc.io/job": "demo"}) for index in range(3)]
    namespace.set_status(pods[0], {"phase": "Running"})
    assert state(work, namespace) == ("pending", "2 of 3 pods have not started")
    namespace.set_status(pods[1], {"phase": "Running"})
    assert state(work, namespace) == ("running", "1 of 3 pods have not started")


def test_a_queued_job_names_its_queue(work, namespace):
    work.cluster(namespace=namespace.name, queueing="kueue")
    work.spec(queue="research")
    namespace.set_conditions(namespace.sync(work)["demo"], "Created", "Suspended", false=["Running"])
    assert state(work, namespace) == ("suspended", "waits in queue `research`")


def test_the_table_has_each_jobs_time_and_no_control_characters(work, namespace, job):
    times = {"startTime": "2026-01-01T00:00:00Z", "completionTime": "2026-01-01T02:05:09Z"}
    namespace.set_conditions(job, "Failed", message="[red]\x1b[2J", **times)
    lines = [" ".join(line.split()) for line in work.specc("status", *namespace.options).stdout.splitlines()]
    assert lines[0] == f"prod context test, namespace {namespace.name}"
    assert lines[3:] == ["demo mpijob failed 2h05m JobFailed: [red]\ufffd[2J", "", "1 failed"]


def test_lists_are_read_to_their_last_page(work, namespace, monkeypatch):
    work.spec(matrix={"seed": list(range(7))}, run="python train.py --seed ${{ matrix.seed }}")
    for name, job in namespace.sync(work).items():
        namespace.warn(job, "Invalid", name)
    monkeypatch.setattr(api, "PAGE_SIZE", 2)
    assert states(work, namespace.options) == {f"demo-{n}": ("refused", f"Invalid: demo-{n}") for n in range(7)}


def test_jobs_are_chosen_by_name_stem_spec_or_folder(work, namespace):
    work.spec("specs/vision/a.yaml", name="a", revision=3)
    work.spec("specs/b.yaml", name="b")
    work.specc("compile")
    work.write("generated/prod/theirs.yaml", {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "x"}})
    assert list(states(work, namespace.options)) == ["a-r3", "b"]
    for word in ("a-r3", "a", "specs/vision/a.yaml", "specs/vision", "generated/prod/a-r3.yaml"):
        assert list(states(work, namespace.options, word)) == ["a-r3"]
    result = work.specc("status", "a-r2", *namespace.options)
    assert result == (2, "", "specc: generated/ has no job `a-r2` that can be asked about; did you mean `a-r3`?\n")


def test_a_project_that_was_never_compiled_is_told_so(work):
    work.spec()
    message = "specc: generated/ has no jobs that can be asked about; `specc compile` writes them\n"
    assert work.specc("status") == (2, "", message)


def test_status_works_without_the_right_to_read_events(work, namespace, job):
    namespace.allow_viewer(["get", "list"], "mpijobs", "pods")
    current, reason = states(work, namespace.viewer_options)["demo"]
    assert current == "pending"
    assert 'cannot list resource "events"' in reason


def test_wait_follows_a_job_from_before_its_sync(work, namespace, between_polls):
    work.spec()
    job = namespace.sync(work)["demo"]
    namespace.delete(job)
    left = between_polls(
        lambda: namespace.add(work.compiled()[0]),
        lambda: namespace.set_conditions(job, "Running"),
        lambda: None,
        lambda: namespace.set_conditions(job, "Succeeded", false=["Running"]),
    )
    result = work.specc("status", "--wait", *namespace.options)
    assert (result.status, left) == (0, [])
    assert [line.split()[1] for line in result.stderr.splitlines()] == ["absent", "pending", "running", "succeeded"]
    assert result.stdout.endswith("1 succeeded\n")


@pytest.mark.parametrize("ending", ["failed", "refused", "deleted"])
def test_wait_ends_with_1_on_any_other_ending(work, namespace, job, between_polls, ending):
    steps = {
        "failed": lambda: namespace.set_conditions(job, "Failed"),
        "refused": lambda: namespace.warn(job, "ValidationError", "no launcher"),
        "deleted": lambda: namespace.delete(job),
    }
    between_polls(steps[ending], lambda: None)
    result = work.specc("status", "--wait", *namespace.options)
    assert result.status == 1
    assert result.stdout.endswith(f"1 {ending}\n")


def test_wait_gives_the_operator_a_second_try(work, namespace, job, between_polls):
    namespace.warn(job, "FailedCreatePod", "the object has been modified")
    between_polls(lambda: namespace.pod("demo-worker-0", WORKER), lambda: namespace.set_conditions(job, "Succeeded"))
    assert work.specc("status", "--wait", *namespace.options).status == 0


def test_wait_outlasts_a_short_outage_but_not_a_long_one(work, namespace, job, between_polls, monkeypatch):
    reachable = api.Api._open

    def down(*_):
        raise api.Unreachable("cannot reach it")

    def reach(way):
        return lambda: monkeypatch.setattr(api.Api, "_open", way)

    between_polls(reach(down), reach(reachable), lambda: namespace.set_conditions(job, "Succeeded"))
    assert work.specc("status", "--wait", *namespace.options).status == 0
    namespace.set_conditions(job, "Running")
    monkeypatch.setattr(jobs, "OUTAGE_SECONDS", 0)
    between_polls(reach(down))
    assert work.specc("status", "--wait", *namespace.options) == (2, "", "demo: running\nspecc: cannot reach it\n")


def test_wait_gives_up_at_its_timeout(work, namespace, job):
    result = work.specc("status", "--wait", "--timeout", "0.2", *namespace.options)
    assert result.status == 1
    assert result.stderr.endswith("gave up after 0.2 s: 1 job had not ended\n")


def test_finished_jobs_are_those_that_had_their_run(work, namespace):
    work.spec(matrix={"end": ["good", "bad", "busy", "refused", "gone"]}, run="python ${{ matrix.end }}.py")
    live = namespace.sync(work)
    for name, condition in (("good", "Succeeded"), ("bad", "Failed"), ("busy", "Running")):
        namespace.set_conditions(live[f"demo-{name}"], condition)
    namespace.warn(live["demo-refused"], "ValidationError", "no launcher")
    namespace.delete(live["demo-gone"])
    found = jobs.finished(load_project(work.root), Contexts(str(namespace.server.kubeconfig), None), None, print)
    assert [(each.job.name, each.progress.state) for each in found] == [
        ("demo-bad", "failed"),
        ("demo-good", "succeeded"),
    ]


def test_each_cluster_is_asked_through_the_context_of_its_name(work, api_server):
    spaces = {"east": Namespace(api_server), "west": Namespace(api_server)}
    work.write("specc.yaml", {"version": 1, "clusters": {"east": {}, "west": {}}})
    work.spec(cluster=["east", "west"])
    spaces["east"].set_conditions(spaces["east"].sync(work)["demo"], "Succeeded")
    shared = work.specc("status", *spaces["east"].options)
    assert shared.status == 2
    assert "`east` and `west` would both be looked up in context `test`" in shared.stderr
    config = yaml.safe_load(api_server.kubeconfig.read_text())
    config["contexts"] += [
        {"name": name, "context": {"cluster": "test", "user": "admin", "namespace": space.name}}
        for name, space in spaces.items()
    ]
    options = "--kubeconfig", work.write("both.kubeconfig", config)
    found = json.loads(work.specc("status", "--format", "json", *options).stdout)["jobs"]
    assert [(job["cluster"], job["context"], job["state"]) for job in found] == [
        ("east", "east", "succeeded"),
        ("west", "west", "absent"),
    ]
    assert states(work, options, "--cluster", "west", "--context", "east") == {"demo": ("succeeded", "")}
