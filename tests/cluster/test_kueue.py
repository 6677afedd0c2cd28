"""Jobs in the queues of the real Kueue."""

import pytest

from tests.support import recordings
from tests.support.cluster.node import STOCK_IMAGE
from tests.support.cluster.queues import add_queue
from tests.support.cluster.site import image_of, running_site

CONTROLLERS = ("mpi-operator", "training-operator-1.9:tfjob", "jobset", "kuberay", "kueue")
RUNS = 20


@pytest.fixture(scope="module")
def site():
    with running_site(CONTROLLERS, ["ray"]) as running:
        yield running


def queued_job(site, queue, gpus=1, **settings):
    defaults = {"framework": "mpi", "target": "mpijob", "image": STOCK_IMAGE, "nodes": 2, "queue": "research"}
    job = site.job({"queueing": "kueue"}, resources={"gpu": gpus}, **defaults | settings)
    job.namespace.create("LocalQueue", "research", "kueue.x-k8s.io/v1beta2", spec={"clusterQueue": queue})
    return job


def test_an_mpijob_starts_every_time(site):
    """Kueue lets the launcher go together with the workers, whose names DNS does not know yet."""
    queue = add_queue(site.cluster, gpus=14)
    jobs = [queued_job(site, queue).with_ranks(2).start() for _ in range(RUNS)]
    for job in jobs:
        job.wait_until("succeeded")
        log = job.specc("logs").stdout
        assert "attempt 0 on demo-worker-0" in log
        assert "attempt 0 on demo-worker-1" in log


def test_a_job_waits_for_quota_that_another_holds(site):
    queue = add_queue(site.cluster, gpus=2)
    first = queued_job(site, queue).with_ranks(2, hold=True).start()
    assert first.wait_until("running")["reason"] == ""
    second = queued_job(site, queue).with_ranks(2).start()
    second.wait_until("suspended", reason="waits in queue `research`: couldn't assign flavors")
    recordings.keep(second, "queued")
    first.release()
    second.wait_until("succeeded")


def test_a_jobset_is_admitted_whole(site):
    """Its parameter server needs no GPU, and still waits until the workers can have theirs."""
    queue = add_queue(site.cluster, gpus=2)
    first = queued_job(site, queue, framework="plain", target="jobset").with_ranks(2, hold=True).start()
    first.wait_until("running")
    helper = {"ps": {"run": "sleep 600"}}
    second = queued_job(site, queue, framework="tensorflow", target="jobset", roles=helper).with_ranks(2).start()
    second.wait_until("suspended", reason="waits in queue `research`")
    assert second.pods() == []
    first.release()
    second.wait_until("succeeded")
    second.wait_until_nothing_is_held()


def test_a_rayjob_waits_for_its_quota_and_gives_it_back(site):
    queue = add_queue(site.cluster, gpus=2)
    first = queued_job(site, queue, framework="plain", target="jobset").with_ranks(2, hold=True).start()
    first.wait_until("running")
    second = queued_job(site, queue, framework="ray", target="rayjob", image=image_of("ray")).with_ranks(2).start()
    second.wait_until("suspended", reason="waits in queue `research`: couldn't assign flavors")
    assert second.pods() == []
    recordings.keep(second, "queued")
    first.release()
    second.wait_until("succeeded")
    queued_job(site, queue, framework="plain", target="jobset").with_ranks(2).start().wait_until("succeeded")


def test_a_job_larger_than_its_queue_is_told_so(site):
    job = queued_job(site, add_queue(site.cluster, gpus=2), gpus=4).start()
    job.wait_until("suspended", reason="can never be admitted by queue `research`")
    recordings.keep(job, "too-large-for-queue")


def test_a_kind_that_kueue_does_not_hold_is_told_so(site):
    job = queued_job(site, add_queue(site.cluster, gpus=2), framework="tensorflow", target="tfjob")
    job.with_ranks(2, hold=True).start()
    job.wait_until("running", reason="outside queue `research`: Kueue does not hold the kind TFJob")
    recordings.keep(job, "outside-queue")
    job.release()
