"""A Ray cluster on the real Slurm: its driver runs once, decides the job's status, and leaves nothing behind."""

import json
import re
import subprocess

import pytest

from specc.pipeline.jobs import compile_spec
from specc.smoke.ray_nodes import CLUSTER_DESCRIPTION, PATIENCE
from specc.smoke.twin import twin_of
from tests.support import needs
from tests.support.hosts import NAMES, USER_ID
from tests.support.schedulers import wait_for
from tests.support.scripts import job_of, script_of

SIZE = {"framework": "ray", "nodes": 2, "resources": {"cpu": 2, "memory": "2Gi", "gpu": 2}}
_CRASHES = """
import json, os, ray, sys
ray.init()
print("driver saw", json.dumps([ray.cluster_resources(), sys.argv[1:], os.environ["FROM_SETUP"]]))
sys.exit(3)
"""


@pytest.fixture
def env(work):
    work.write(f"run/{CLUSTER_DESCRIPTION}", "{}")
    return needs.framework("ray").variables | PATIENCE | {"HOME": str(work.root / "run")}


def left_behind(slurm):
    listing = (
        f"ps -ww -o args= -U {USER_ID} | grep -v defunct; find /tmp /dev/shm -mindepth 1 -maxdepth 1 -iname '*ray*'"
    )
    commands = [slurm.hosts.command(host, ("sh", "-c", listing), cwd="/", as_root=True) for host in NAMES]
    return [each for command in commands for each in subprocess.check_output(command, text=True).splitlines()]


def test_the_twin_trains_with_a_rank_for_each_gpu_of_both_hosts(work, slurm, env):
    spec = job_of(work, "slurm", env={"RATE": "1.10", "HOSTNAME": ""}, **SIZE).spec
    job, _ = compile_spec(twin_of(spec))
    outcome = slurm.submit(work.write("run/job.sh", job.text.encode()), env)
    assert outcome.status == 0, outcome.log
    reports = [json.loads(text) for text in re.findall(r"specc-smoke: ({.*})", outcome.log)]
    assert sorted(report["host"] for report in reports) == sorted(NAMES * 2)
    assert outcome.log.count("of 4 passed") == 4
    assert left_behind(slurm) == []


def test_each_attempt_runs_the_driver_once_and_the_job_ends_with_its_status(work, slurm, env):
    run = ["python", "-c", _CRASHES, "a 'b' $c"]
    outcome = slurm.submit(script_of(work, "slurm", run=run, setup="export FROM_SETUP=yes", retries=1, **SIZE), env)
    assert outcome.status == 3, outcome.log
    first, second = map(json.loads, re.findall(r"(?m)^driver saw (.*)", outcome.log))
    assert first == second
    resources, arguments, from_setup = first
    assert (resources["CPU"], resources["GPU"]) == (4, 4)
    assert resources["memory"] + resources["object_store_memory"] == 4 * 2**30
    assert (arguments, from_setup) == (["a 'b' $c"], "yes")
    assert left_behind(slurm) == []


def test_the_cluster_turns_strangers_away_and_a_cancelled_job_leaves_nothing(work, slurm, env):
    run = 'echo "$RAY_ADDRESS" > address.part; mv address.part address; sleep 600'
    script = script_of(work, "slurm", run=run, **SIZE | {"nodes": 1})
    job = slurm.enqueue(script, env=env)
    wait_for((script.parent / "address").exists, "the driver")
    check = ("ray", "health-check", "--address", work.read("run/address").strip())
    without_token = slurm.run(*check, env=env)
    slurm.run("scancel", job)
    assert without_token.returncode != 0
    assert "authentication" in (without_token.stdout + without_token.stderr).lower()
    wait_for(lambda: not slurm.run("squeue", "--noheader", "--jobs", job).stdout, "the job's end")
    assert left_behind(slurm) == []
