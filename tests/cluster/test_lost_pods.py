"""`preemptible` and `elastic` under the real controllers: a pod is evicted in mid-run, or its process crashes."""

import re
from pathlib import Path

import pytest

from tests.support.cluster import faults
from tests.support.cluster.kinds import KINDS
from tests.support.cluster.site import image_of, running_site

HOSTS = {
    "job": ("demo-0", "demo-1"),
    "jobset": ("demo-worker-0-0", "demo-worker-0-1"),
    "pytorchjob": ("demo-master-0", "demo-worker-0"),
}
ELASTIC_HOSTS = HOSTS | {"pytorchjob": ("demo-worker-0", "demo-worker-1")}


@pytest.fixture(scope="module")
def site(target):
    environments = ("pytorch", "launchers") if target == "pytorchjob" else ("pytorch",)
    with running_site(KINDS[target].controllers, environments) as running:
        yield running


def started(site, target, image="pytorch", **settings):
    """Returns the job once both of its ranks train."""
    job = site.job(framework="pytorch", target=target, image=image_of(image), nodes=2, **settings)
    job.state.mkdir()
    (job.state / "events").touch()
    job.work.write("train.py", Path(faults.__file__).with_name("resuming.py").read_text())
    own = {"run": "python train.py", "files": ["train.py"], "volumes": {"/state": {"host": str(job.state)}}}
    job.settings = own | job.settings
    job.start()
    wait_for_events(job, 2, "starts .* of 2$")
    return job


def events(job, pattern):
    return re.findall(pattern, (job.state / "events").read_text(), re.MULTILINE)


def wait_for_events(job, count, pattern):
    def are_there():
        assert job.status()["state"] not in ("succeeded", "failed"), "the job has ended"
        return len(events(job, pattern)) >= count

    job.wait_for(are_there, f"{count} times `{pattern}`", seconds=300)


def finish(job):
    (job.state / "finish").touch()
    job.wait_until("succeeded")
    job.wait_until_nothing_is_held()


@pytest.mark.parametrize("target", HOSTS, scope="module")
def test_after_an_eviction_every_rank_saves_and_resumes(site, target):
    job = started(site, target, preemptible=True)
    for attempt, host in enumerate(reversed(HOSTS[target]), 1):
        job.evict(host)
        wait_for_events(job, 2 * attempt, "starts at step [1-9]")
        assert len(events(job, "saved")) == 2 * attempt
    finish(job)
    assert len(events(job, "finished")) == 2


@pytest.mark.parametrize("target", HOSTS, scope="module")
def test_a_crash_still_fails_a_preemptible_job(site, target):
    job = started(site, target, preemptible=True)
    # On a busy machine, the launcher of the rank that loses its peer could otherwise be the first to end.
    (job.state / "slow-to-notice").touch()
    (job.state / f"crash-{HOSTS[target][1]}").touch()
    job.wait_until("failed")
    job.wait_until_nothing_is_held()
    if target in ("job", "jobset"):
        assert "the loss is NaN" in job.specc("logs").stdout


@pytest.mark.parametrize("target", ["jobset", "pytorchjob"], scope="module")
def test_each_crash_uses_up_one_retry_and_an_eviction_none(site, target):
    job = started(site, target, preemptible=True, retries=1)
    first, second = HOSTS[target]
    (job.state / f"crash-{first}").touch()
    wait_for_events(job, 4, "starts")
    job.evict(second)
    wait_for_events(job, 6, "starts")
    (job.state / f"crash-{first}").touch()
    job.wait_until("failed")


@pytest.mark.parametrize("launch", ["accelerate", "deepspeed"])
@pytest.mark.parametrize("target", ["pytorchjob"], scope="module")
def test_the_ranks_save_under_the_other_launchers(site, target, launch):
    job = started(site, target, image="launchers", launch=launch, preemptible=True)
    job.evict(HOSTS[target][1])
    wait_for_events(job, 2, "starts at step [1-9]")
    finish(job)


@pytest.mark.parametrize("target", HOSTS, scope="module")
def test_an_elastic_job_goes_on_without_a_worker_that_finds_no_node_again(site, target):
    job = started(site, target, elastic={"min_nodes": 1})
    second = ELASTIC_HOSTS[target][1]
    faults.fits_no_node(job, second)
    job.evict(second)
    wait_for_events(job, 1, "saved(?s:.*)in a world of 1")
    finish(job)


@pytest.mark.parametrize("target", ["jobset", "pytorchjob"], scope="module")
def test_an_elastic_job_takes_its_new_worker_in(site, target):
    job = started(site, target, elastic={"min_nodes": 1})
    job.evict(ELASTIC_HOSTS[target][1])
    wait_for_events(job, 4, "in a world of 2")
    finish(job)


@pytest.mark.parametrize("target", ["jobset", "pytorchjob"], scope="module")
def test_an_elastic_job_fails_once_its_restarts_are_used_up(site, target):
    job = started(site, target, elastic={"min_nodes": 1, "restarts": 0})
    (job.state / f"crash-{ELASTIC_HOSTS[target][1]}").touch()
    job.wait_until("failed")


@pytest.mark.parametrize("target", ["jobset", "pytorchjob"], scope="module")
def test_an_elastic_job_that_is_preemptible_outlives_its_first_pod_too(site, target):
    job = started(site, target, elastic={"min_nodes": 1, "restarts": 0}, preemptible=True)
    first, second = ELASTIC_HOSTS[target]
    job.evict(first)
    wait_for_events(job, 2, "starts at step [1-9].* of 2")
    alone = len(events(job, "in a world of 1"))
    faults.fits_no_node(job, second)
    job.evict(second)
    wait_for_events(job, alone + 1, "in a world of 1")
    finish(job)
