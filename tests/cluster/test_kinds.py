"""Each kind of job under its real controller: every way in which it can end, and the training of its smoke twins.

The jobs that mostly wait start together. So the tests that look at them before their timeout come first.
"""

import pytest

from specc.targets import load_target
from tests.support import recordings
from tests.support.cluster import faults
from tests.support.cluster.kinds import KINDS
from tests.support.cluster.site import image_of, running_site

NODES = 2
TIMEOUT = "150s"
NO_NODE = "didn't match Pod's node affinity/selector"
# A TrainJob has no field for them, and MXNet's workers cannot rejoin.
WITH_RETRIES = [target for target in KINDS if target not in ("trainjob", "mxjob")]

every_kind = pytest.mark.parametrize("target", KINDS, scope="module")


@pytest.fixture(scope="module")
def site(target):
    with running_site(KINDS[target].controllers, load_target(target).frameworks) as running:
        yield running


def job_on(site, target, framework=None, **settings):
    framework = framework or KINDS[target].framework
    defaults = {"framework": framework, "target": target, "image": image_of(framework), "nodes": NODES}
    return site.job(**defaults | settings)


@pytest.fixture(scope="module")
def jobs(site, target):
    def job(crashes=0, hold=False, **settings):
        return job_on(site, target, resources={"gpu": 1}, **settings).with_ranks(NODES, crashes, hold)

    found = {
        "failed-init": job(timeout=TIMEOUT),
        "no-node": job(timeout=TIMEOUT),
        "hang": job(hold=True, timeout=TIMEOUT),
        "steady": job(hold=True),
        "slow": job(),
        "crash": job(crashes=99 if target == "trainjob" else 1),
    }
    if target in WITH_RETRIES:
        found |= {"retried": job(crashes=1, retries=1), "always-crashes": job(crashes=99, retries=1)}
    last_node = KINDS[target].last_node
    faults.runs_first(found["slow"], last_node, "until [ -e /state/pulled ]; do sleep 1; done")
    faults.runs_first(found["failed-init"], last_node, "echo no space left for the data; exit 7")
    faults.fits_no_node(found["no-node"], last_node)
    if KINDS[target].is_heavy:
        return StartedOnDemand(found)
    return {name: each.start() for name, each in found.items()}


class StartedOnDemand(dict):
    def __init__(self, waiting):
        self.waiting = waiting

    def __missing__(self, name):
        self[name] = self.waiting[name].start()
        return self[name]


def ends(job, state, situation=None):
    """Returns the reason that `status` gives once no pod holds resources any more."""
    job.wait_until(state)
    job.wait_until_nothing_is_held()
    if situation:
        recordings.keep(job, situation)
    return job.status()["reason"]


@every_kind
def test_a_worker_that_fits_no_node_is_named(jobs):
    jobs["no-node"].wait_until("pending", reason=NO_NODE)
    recordings.keep(jobs["no-node"], "no-node")


@every_kind
def test_a_failed_init_container_is_named_and_its_log_shown(jobs):
    job = jobs["failed-init"]
    job.wait_until("pending", "running", "failed", reason="init container `prepare` of pod")
    assert "no space left for the data" in job.specc("logs").stdout
    recordings.keep(job, "failed-init")


@every_kind
def test_a_job_runs_and_succeeds(jobs):
    job = jobs["steady"]
    job.wait_for(lambda: job.ranks_seen() == NODES, "the ranks")
    job.wait_until("running")
    recordings.keep(job, "running", with_setup=True)
    job.release()
    ends(job, "succeeded", "succeeded")
    assert "trained" in job.specc("logs").stdout


@every_kind
def test_a_slow_worker_is_waited_for(jobs):
    job = jobs["slow"]
    job.wait_until("pending", reason="is in its init container `prepare`")
    recordings.keep(job, "slow")
    (job.state / "pulled").touch()
    ends(job, "succeeded")


@pytest.mark.parametrize("target", [target for target in KINDS if target != "trainjob"], scope="module")
def test_a_crash_fails_the_job(jobs):
    job = jobs["crash"]
    assert " exited with " in ends(job, "failed", "crash")
    assert "the loss is NaN" in job.specc("logs").stdout
    assert job.ranks_seen() == NODES


@pytest.mark.parametrize("target", ["trainjob"], scope="module")
def test_the_stock_runtime_restarts_a_crashed_trainjob_before_it_gives_up(jobs):
    assert "backoff limit" in ends(jobs["crash"], "failed", "no-retry-left")
    assert jobs["crash"].ranks_seen() >= 3 * NODES


@pytest.mark.parametrize("target", WITH_RETRIES, scope="module")
def test_a_retry_starts_every_rank_again_until_none_is_left(jobs):
    ends(jobs["retried"], "succeeded")
    assert jobs["retried"].ranks_seen() == 2 * NODES
    assert "backoff limit" in ends(jobs["always-crashes"], "failed", "no-retry-left")
    # A pod that restarts by itself may do so before its operator has counted.
    assert 2 * NODES <= jobs["always-crashes"].ranks_seen() <= 3 * NODES


@every_kind
def test_the_timeout_ends_a_job_that_hangs_or_never_starts(jobs):
    assert "deadline" in ends(jobs["hang"], "failed", "timeout").lower()
    reason = ends(jobs["no-node"], "failed", "no-node-timeout")
    assert "deadline" in reason.lower()
    assert NO_NODE in reason
    ends(jobs["failed-init"], "failed")


@every_kind
def test_the_smoke_twin_of_each_framework_trains(site, target):
    for framework in load_target(target).frameworks:
        # Without an operator, MPI has one node.
        spans_nodes = framework not in load_target(target).one_node_frameworks
        size = {"nodes": NODES} if spans_nodes else {"nodes": 1, "processes_per_node": 2}
        job = job_on(site, target, framework, env={"TEXT": "a 'b' $(c) $$"}, **size).start_twin()
        ends(job, "succeeded")
        assert " of 2 passed" in job.specc("logs").stdout, framework


@pytest.mark.parametrize("target", ["rayjob"], scope="module")
def test_rays_driver_gets_its_setup_and_files_and_the_finished_job_stays_as_it_is(site, target):
    run = 'cat notes.txt; echo "$WORD $(echo \'a  "b"\') \\$$"'
    job = job_on(site, target, nodes=1, setup="WORD=hello", files=["notes.txt"], run=run)
    job.work.write("notes.txt", "shipped\n")
    ends(job.start(), "succeeded")
    assert 'shipped\nhello a  "b" $$\n' in job.specc("logs").stdout
    (before,) = job.namespace.all_like(job.documents[0])
    job.cluster.kubectl("--namespace", job.namespace.name, "annotate", "rayjob", job.name, "synced=again")
    job.wait_for(lambda: job.namespace.all_like(before | {"kind": "RayCluster"}) == [], "the cluster to be gone")
    (after,) = job.namespace.all_like(job.documents[0])
    assert after["status"] == before["status"]
    assert [pod["status"]["phase"] for pod in job.pods()] == ["Succeeded"]


@pytest.mark.parametrize("target", ["job", "jobset", "tfjob"], scope="module")
def test_tensorflows_parameter_server_ends_with_the_workers(site, target):
    job = job_on(site, target, "tensorflow", roles={"ps": {"replicas": 1}}).start_twin()
    ends(job, "succeeded")


@pytest.mark.parametrize("target", ["job"], scope="module")
def test_a_crashed_server_fails_the_workers(site, target):
    script = "python -c 'import mxnet' & until [ -e /state/crash ]; do sleep 1; done; exit 9"
    crashing = {"server": {"run": ["sh", "-c", script]}}
    job = job_on(site, target, "mxnet", roles=crashing).with_ranks(NODES, hold=True).start()
    job.wait_for(lambda: job.ranks_seen() == NODES, "the ranks")
    (job.state / "crash").touch()
    assert "demo-server-0 exited with 9" in ends(job, "failed", "crashed-server")


@pytest.mark.parametrize("target", ["jobset"], scope="module")
def test_a_retry_starts_mxnets_scheduler_and_server_again_too(site, target):
    job = job_on(site, target, "mxnet", retries=1).with_ranks(NODES, crashes=1).start()
    ends(job, "succeeded")
    assert job.ranks_seen() == 2 * NODES


@pytest.mark.parametrize("target", ["mxjob"], scope="module")
def test_a_restarted_mxnet_worker_cannot_rejoin(site, target):
    """This is what the rule `cannot-rejoin` says."""
    job = job_on(site, target, retries=1, timeout=TIMEOUT).with_ranks(NODES, crashes=1).start()
    assert "deadline" in ends(job, "failed")
    assert job.ranks_seen() == NODES
