"""Generated scripts under the real `qsub` and `sbatch`, with the real frameworks, on two hosts."""

import json
import re
import sys

import pytest

from specc.pipeline.jobs import compile_spec
from specc.smoke.twin import twin_of
from tests.support import needs
from tests.support.hosts import NAMES, USER
from tests.support.scripts import AWKWARD, FRAMEWORKS, job_of, script_of

SCHEDULERS = ("sge", "slurm")
K40 = {"sge": {"gpus": {"K40": {"request": "k40=true,gpu={count}"}}}, "slurm": {}}
# Each of these gives a job the same number of slots on both hosts.
SPREAD = {"sge": {"parallel_environments": {"smp": "$pe_slots", "mpi-1": 1, "mpi-2": 2, "mpi-3": 3}}}
SITES = {"sge": SPREAD, "slurm": {}}
SRUN = {"slurm": {"launcher": "srun"}}
_WITNESS = """
import json, os, pwd, socket, sys
host, user = socket.gethostname(), pwd.getpwuid(os.getuid()).pw_name
with open(f"seen-{host}-{os.getpid()}", "w") as file:
    json.dump(dict(host=host, user=user, arguments=sys.argv[1:], env=dict(os.environ)), file)
"""
WITNESS = [sys.executable, "-c", _WITNESS]


def witnessed(work):
    """What each process that ran `WITNESS` saw, in the order of the hosts."""
    return [json.loads(path.read_text()) for path in sorted(work.root.glob("run/seen-*"))]


@pytest.mark.parametrize("target", SCHEDULERS)
@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_the_scheduler_finds_a_place_for_every_framework(request, work, target, framework):
    settings = {"timeout": "90m", "notify": "someone@example.com", "retries": 1, "nodes": 2, "framework": framework}
    resources = {"gpu": "K40:2", "cpu": 4, "memory": "2Gi"}
    done = request.getfixturevalue(target).verdict(
        script_of(work, target, K40[target], resources=resources, **settings)
    )
    assert done.returncode == 0, done.stdout + done.stderr


def hosts_that_trained(work, scheduler, target, site, framework, **shape):
    """Submits the job's twin, which fails if it trains wrongly, and returns the host of each rank."""
    # Slurm hands the first host's `HOSTNAME` to every task. Without it, a rank asks the kernel for its host's name.
    env = {"RATE": "1.10", "HOSTNAME": ""}
    job, _ = compile_spec(twin_of(job_of(work, target, site, framework=framework, env=env, **shape).spec))
    outcome = scheduler.submit(work.write("run/job.sh", job.text.encode()), needs.framework(framework).variables)
    assert outcome.status == 0, outcome.log
    reports = [json.loads(text) for text in re.findall(r"specc-smoke: ({.*})", outcome.log)]
    assert len(set(re.findall(r"rank (\d+) of \d+ passed", outcome.log))) == len(reports), outcome.log
    return sorted(report["host"] for report in reports)


@pytest.mark.parametrize("target", SCHEDULERS)
@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_job_trains_on_both_hosts(request, work, target, framework):
    scheduler, shape = request.getfixturevalue(target), {"nodes": 2}
    if framework == "mxnet":
        shape["roles"] = {"server": {"replicas": 2}}
    assert hosts_that_trained(work, scheduler, target, SITES[target], framework, **shape) == list(NAMES)


def test_jax_finds_its_peers_on_slurm_without_arguments(work, slurm):
    program = (
        "import jax; jax.distributed.initialize(); "
        "print('process %d of %d' % (jax.process_index(), jax.process_count()))"
    )
    script = script_of(work, "slurm", SITES["slurm"], framework="jax", nodes=2, run=["python", "-c", program])
    outcome = slurm.submit(script, needs.framework("jax").variables)
    assert outcome.status == 0, outcome.log
    assert sorted(re.findall(r"process \d of \d", outcome.log)) == ["process 0 of 2", "process 1 of 2"]


def test_srun_starts_mpi_ranks_where_the_site_says_so(work, slurm):
    hosts = hosts_that_trained(work, slurm, "slurm", SRUN, "mpi", nodes=2, processes_per_node=2)
    assert hosts == sorted(NAMES * 2)


@pytest.mark.parametrize("target", SCHEDULERS)
def test_the_ranks_of_one_node_stay_together(request, work, target):
    shape = {"processes_per_node": 2, "resources": {"cpu": 6}}
    first, second = hosts_that_trained(work, request.getfixturevalue(target), target, {}, "mpi", **shape)
    assert first == second


@pytest.mark.parametrize(
    ("target", "site", "framework", "each"),
    [
        ("sge", SPREAD, "mpi", 2),
        ("sge", SPREAD, "pytorch", 2),
        ("sge", SPREAD, "tensorflow", 1),
        ("sge", SPREAD, "mxnet", 1),
        ("slurm", {}, "mpi", 2),
        ("slurm", SRUN, "mpi", 2),
        ("slurm", {}, "pytorch", 2),
        ("slurm", {}, "tensorflow", 1),
        ("slurm", {}, "mxnet", 1),
    ],
)
def test_every_process_runs_as_the_user_with_its_text_and_secret(request, work, target, site, framework, each):
    env = {"GIVEN": "".join(AWKWARD), "TOKEN": {"secret": "hub", "key": "token"}}
    shape = {"framework": framework, "nodes": 2, "processes_per_node": each, "resources": {"cpu": 3}}
    if framework == "mxnet":
        shape["roles"] = {name: {"run": [*WITNESS, *AWKWARD]} for name in ("server", "scheduler")}
    script = script_of(work, target, site, run=[*WITNESS, *AWKWARD], env=env, **shape)
    launchers = needs.framework("pytorch" if framework == "pytorch" else "mpi")
    outcome = request.getfixturevalue(target).submit(script, launchers.variables | {"TOKEN": "it's $a"})
    assert outcome.status == 0, outcome.log
    seen = witnessed(work)
    assert [one["host"] for one in seen if one["env"].get("DMLC_ROLE", "worker") == "worker"] == sorted(NAMES * each)
    for one in seen:
        assert (one["user"], one["arguments"]) == (USER, AWKWARD)
        assert (one["env"]["GIVEN"], one["env"]["TOKEN"]) == (env["GIVEN"], "it's $a")
    assert "demo" in {one["env"]["JOB_NAME" if target == "sge" else "SLURM_JOB_NAME"] for one in seen}


def test_steps_on_one_node_do_not_wait_for_each_others_memory_and_gpus(work, slurm):
    # Each of the five processes ends only when all have started.
    work.write(
        "run/meet.sh",
        """
        echo "$DMLC_ROLE $(hostname) $CUDA_VISIBLE_DEVICES" >>started
        timeout 60 sh -c 'until [ $(wc -l <started) = 5 ]; do sleep 0.2; done'
        """,
    )
    roles = {"server": {"replicas": 2, "run": "sh meet.sh"}, "scheduler": {"run": "sh meet.sh"}}
    resources = {"gpu": 2, "cpu": 2, "memory": "1Gi"}
    script = script_of(work, "slurm", framework="mxnet", nodes=2, run="sh meet.sh", roles=roles, resources=resources)
    outcome = slurm.submit(script)
    assert outcome.status == 0, outcome.log
    helpers = ["scheduler node1 ", "server node1 ", "server node2 "]
    assert sorted(work.read("run/started").splitlines()) == [*helpers, "worker node1 0,1", "worker node2 0,1"]


def test_a_host_with_the_slots_of_two_nodes_stands_for_both(work, sge):
    outcome = sge.submit(script_of(work, "sge", framework="tensorflow", nodes=2, run=WITNESS))
    assert outcome.status == 0, outcome.log
    first, second = witnessed(work)
    assert first["host"] == second["host"]


@pytest.mark.parametrize("target", SCHEDULERS)
def test_a_failed_worker_fails_the_job_and_ends_the_servers(request, work, target):
    work.write("run/serve.sh", "exec sleep 250")
    roles = {name: {"run": "sh serve.sh"} for name in ("server", "scheduler")}
    script = script_of(work, target, SITES[target], framework="mxnet", nodes=2, run="exit 7", roles=roles)
    assert request.getfixturevalue(target).submit(script).status == 7


@pytest.mark.parametrize("target", SCHEDULERS)
def test_a_retry_finds_the_other_node_free_again(request, work, target):
    # In the first attempt the second worker hangs with the lock, and the first one fails.
    worker = """
        case $TF_CONFIG in
          *'"index": 0'*) [ -e again ] && exit; until [ -e hung ]; do sleep 0.2; done; touch again; exit 7 ;;
          *) exec 9>lock; flock -w 20 9 || exit 8; [ -e again ] && exit; touch hung; exec sleep 100 ;;
        esac
    """
    work.write("run/worker.sh", worker)
    script = script_of(work, target, SITES[target], framework="tensorflow", nodes=2, run="sh worker.sh", retries=1)
    outcome = request.getfixturevalue(target).submit(script)
    assert (outcome.status, outcome.log.count("attempt")) == (0, 1), outcome.log


@pytest.mark.parametrize("target", SCHEDULERS)
def test_a_crash_on_another_node_fails_the_job(request, work, target):
    work.write("run/worker.sh", """case $TF_CONFIG in *'"index": 1'*) kill -KILL $$ ;; esac; exec sleep 100""")
    outcome = request.getfixturevalue(target).submit(
        script_of(work, target, SITES[target], framework="tensorflow", nodes=2, run="sh worker.sh")
    )
    assert outcome.status == 137, outcome.log


def test_grid_engine_does_not_run_the_job_again_after_status_99(work, sge):
    assert sge.submit(script_of(work, "sge", run="echo >>attempts; exit 99")).status == 1
    assert work.read("run/attempts") == "\n"


def test_grid_engine_passes_only_the_secrets_without_inherit_env(work, sge):
    env = {"TOKEN": {"secret": "hub", "key": "token"}}
    script = script_of(work, "sge", run='echo "[$TOKEN$OTHER]"', env=env, sge={"inherit_env": False})
    assert sge.submit(script, {"TOKEN": "here", "OTHER": "too"}) == (0, "[here]\n")


def test_a_share_of_gpus_for_each_slot_fits_where_the_whole_would_not(work, sge):
    resources, site = {"gpu": 4, "cpu": 12}, {"gpu_resource": "slot_gpu"}
    assert sge.verdict(script_of(work, "sge", {"sge": site | {"gpu_per": "slot"}}, resources=resources)).returncode == 0
    assert sge.verdict(script_of(work, "sge", {"sge": site | {"gpu_per": "job"}}, resources=resources)).returncode == 1


def test_slurm_reserves_what_the_spec_asks(work, slurm):
    own = {"account": "vision", "output": "it's #1.log", "directives": ["--comment=hello"]}
    resources = {"gpu": "K40:2", "cpu": 6, "memory": "1.5Gi"}
    script = script_of(work, "slurm", nodes=2, resources=resources, timeout="1d90m", queue="gpu", slurm=own)
    shown = slurm.waiting(script)
    expected = "NumTasks=4 CPUs/Task=3 MinMemoryNode=1.50G TimeLimit=1-01:30:00 Account=vision Requeue=0 Comment=hello"
    assert set(expected.split()) <= set(shown.split())
    assert "gpu:k40:2" in shown
    assert "/it's #1.log\n" in shown
