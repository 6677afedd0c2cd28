"""`preemptible` under the real Slurm: a job of a higher partition takes the nodes in mid-run."""

import re
import shutil
import subprocess
import sys
from functools import partial

import pytest

from specc.gitops.size import size_of
from specc.model.totals import totals_of
from tests.support import needs
from tests.support.hosts import NAMES
from tests.support.schedulers import wait_for
from tests.support.scripts import FRAMEWORKS, compiled, job_of, script_of

SRUN = {"slurm": {"launcher": "srun"}}
# The process on the first host is slow to save, and the other exits with an error as soon as it has saved.
TRAIN = """
    import os, pathlib, signal, socket, sys, time
    host, warned = socket.gethostname(), []
    if os.environ.get("SLURM_RESTART_COUNT"):
        print("resumed from", *sorted(path.name for path in pathlib.Path().glob("saved-*")), flush=True)
        sys.exit(0)
    signal.signal(signal.SIGTERM, lambda *_: warned.append(True))
    print("first run", flush=True)
    pathlib.Path(f"up-{host}").touch()
    while not warned:
        time.sleep(0.1)
    time.sleep(4 if host == "node1" else 0)
    pathlib.Path(f"saved-{host}").touch()
    sys.exit(1)
"""


def started(work, slurm, framework, nodes, site=None, **settings):
    """Submits the job, and waits until it trains on all of its nodes."""
    work.write("run/train.py", TRAIN)
    run = "python train.py" if framework == "pytorch" else [sys.executable, "train.py"]
    script = script_of(work, "slurm", site, framework=framework, nodes=nodes, run=run, preemptible=True, **settings)
    job = slurm.enqueue(script, env=needs.framework("pytorch").variables if framework == "pytorch" else {})
    wait_for(lambda: len(list(work.root.glob("run/up-*"))) == nodes, "the job to start")
    return job, script


def resumed(slurm, job, script, restarts=1):
    def state_after(restart):
        """Once the job has left its nodes for that restart."""
        shown = slurm.run("scontrol", "show", "job", job).stdout
        return re.search(rf"(?s)JobState=(FAILED|COMPLETED|PENDING(?=.* Restarts={restart} ))", shown)

    for restart in range(1, restarts + 1):
        assert wait_for(partial(state_after, restart), "the requeue")[1] == "PENDING"
        slurm.run("scontrol", "update", f"job={job}", "StartTime=now+10")  # Slurm would hold it back for two minutes
    return slurm.outcome(job, script)


@pytest.mark.parametrize(
    ("framework", "nodes", "site", "retries"),
    [("pytorch", 2, {}, 0), ("mpi", 2, SRUN, 1), ("tensorflow", 2, {}, 1), ("mxnet", 1, {}, 0)],
)
def test_every_process_saves_and_the_job_resumes(work, slurm, framework, nodes, site, retries):
    job, script = started(work, slurm, framework, nodes, site, retries=retries)
    slurm.enqueue(work.write("run/urgent.sh", "#!/bin/sh\n"), "--partition=urgent", "--nodes=2", "--exclusive")
    # From 24.05 on, Slurm takes the end of the next run for a preemption too (docs/schedulers.md).
    restarts = 2 if slurm.run("sbatch", "--version").stdout.split()[-1] >= "24.05" else 1
    status, log = resumed(slurm, job, script, restarts)
    saved = " ".join(path.name.replace("up-", "saved-") for path in sorted(work.root.glob("run/up-*")))
    assert (status, log.count("first run")) == (0, nodes), log
    assert log.count(f"resumed from {saved}\n") == nodes * restarts, log
    assert "attempt" not in log


def test_a_job_whose_node_goes_down_is_requeued(work, slurm):
    job, script = started(work, slurm, "mpi", 2, SRUN)
    for state in ("down", "resume"):
        slurm.administer("scontrol", "update", f"node={NAMES[1]}", f"state={state}", "reason=test")
    status, log = resumed(slurm, job, script)
    assert (status, log.count("resumed from")) == (0, 2), log


def test_a_failure_of_the_jobs_own_is_not_requeued(work, slurm):
    outcome = slurm.submit(script_of(work, "slurm", framework="mxnet", run="exit 7", preemptible=True, retries=1))
    assert (outcome.status, outcome.log.count("attempt")) == (7, 2), outcome.log


@pytest.mark.parametrize("container", [None, "pyxis", "apptainer"])
@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_the_script_reads_back_as_the_same_job(work, framework, container):
    settings = {"framework": framework, "nodes": 2, "resources": {"gpu": 2}, "timeout": "1h"}
    site = SRUN | ({"container": container} if container else {})
    settings |= {"image": "example/train:1"} if container else {}
    plain = job_of(work, "slurm", SRUN, **settings | {"image": None})
    job, findings = compiled(work, "slurm", site, preemptible=True, **settings)
    assert [each.message for each in findings] == []
    assert totals_of(job.workload) == totals_of(plain.workload)
    assert [size_of(each.workload, each.spec.cluster).gpu_hours for each in (plain, job)] == [4, None]
    if shutil.which("shellcheck"):
        done = subprocess.run(["shellcheck", "-"], input=job.text, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("target", ["sge", "slurm", "mpijob"])
def test_false_asks_for_nothing(work, target):
    work.spec(target=target, preemptible=False, **({"image": None} if target in ("slurm", "sge") else {}))
    assert work.rules() == []
