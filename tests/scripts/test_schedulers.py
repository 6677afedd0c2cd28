"""Generated scripts under the real `qsub` and `sbatch`, with the real frameworks."""

import re

import pytest

from specc.compiler import compile_spec
from specc.smoke.twin import twin_of
from tests.support import needs
from tests.support.scripts import AWKWARD, FRAMEWORKS, REPORT, job_of, reports, script_of

SCHEDULERS = ("sge", "slurm")
K40 = {"sge": {"gpus": {"K40": {"request": "k40=true,gpu={count}"}}}, "slurm": {}}
ON_ONE_HOST = {"GLOO_SOCKET_IFNAME": "lo", "DMLC_NODE_HOST": "127.0.0.1", "OMPI_MCA_btl": "self,tcp"}


@pytest.mark.parametrize("target", SCHEDULERS)
@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_the_scheduler_finds_a_place_for_every_framework(request, work, target, framework):
    settings = {"timeout": "90m", "notify": "someone@example.com", "retries": 1, "nodes": 2, "framework": framework}
    resources = {"gpu": "K40:2", "cpu": 4, "memory": "2Gi"}
    done = request.getfixturevalue(target).verdict(
        script_of(work, target, K40[target], resources=resources, **settings)
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("target", "framework", "shape"),
    [
        ("sge", "chainer", {"processes_per_node": 2}),
        ("sge", "horovod", {"processes_per_node": 2, "resources": {"cpu": 6}}),
        ("sge", "mxnet", {"nodes": 2, "roles": {"server": {"replicas": 2}}}),
        ("sge", "pytorch", {"nodes": 2}),
        ("slurm", "chainer", {"nodes": 2}),
        ("slurm", "horovod", {"processes_per_node": 2}),
        ("slurm", "mxnet", {"nodes": 2}),
        ("slurm", "pytorch", {"nodes": 2}),
        ("slurm", "tensorflow", {"nodes": 2}),
    ],
)
def test_a_submitted_script_trains(request, work, target, framework, shape):
    scheduler = request.getfixturevalue(target)
    job, _ = compile_spec(twin_of(job_of(work, target, framework=framework, env={"RATE": "1.10"}, **shape).spec))
    variables = needs.framework(framework).variables | ON_ONE_HOST
    outcome = scheduler.submit(work.write("run/job.sh", job.text.encode()), variables)
    assert outcome.status == 0, outcome.log
    assert len(set(re.findall(r"rank (\d+) of 2 passed", outcome.log))) == 2


def test_srun_starts_mpi_ranks_where_the_site_says_so(work, slurm):
    spec = job_of(work, "slurm", {"slurm": {"launcher": "srun"}}, framework="chainer", processes_per_node=2).spec
    script = work.write("run/job.sh", compile_spec(twin_of(spec))[0].text.encode())
    outcome = slurm.submit(script, needs.framework("chainer").variables | ON_ONE_HOST)
    assert (outcome.status, outcome.log.count("of 2 passed")) == (0, 2), outcome.log


@pytest.mark.parametrize(
    ("target", "site", "shape", "processes"),
    [
        ("sge", {}, {"framework": "mpi", "processes_per_node": 2, "resources": {"cpu": 6}}, 2),
        ("sge", {}, {"framework": "tensorflow", "nodes": 2}, 2),
        ("slurm", {}, {"framework": "mpi", "processes_per_node": 2}, 2),
        ("slurm", {"slurm": {"launcher": "srun"}}, {"framework": "mpi", "processes_per_node": 2}, 2),
        ("slurm", {}, {"framework": "tensorflow", "nodes": 2}, 2),
        ("slurm", {}, {"framework": "pytorch", "nodes": 2}, 2),
    ],
)
def test_awkward_text_and_a_secret_reach_every_process(request, work, target, site, shape, processes):
    env = {"GIVEN": "".join(AWKWARD), "REPORTS": str(work.root), "TOKEN": {"secret": "hub", "key": "token"}}
    script = script_of(work, target, site, run=[*REPORT, *AWKWARD], env=env, **shape)
    launchers = needs.framework("pytorch" if shape["framework"] == "pytorch" else "mpi")
    outcome = request.getfixturevalue(target).submit(script, launchers.variables | {"TOKEN": "it's $a"})
    assert outcome.status == 0, outcome.log
    found = [(each["arguments"], each["env"]["GIVEN"], each["env"]["TOKEN"]) for each in reports(work.root)]
    assert found == [(AWKWARD, env["GIVEN"], "it's $a")] * processes
    names = {each["env"].get("JOB_NAME") or each["env"]["SLURM_JOB_NAME"] for each in reports(work.root)}
    assert names == {"demo"}


@pytest.mark.parametrize("target", SCHEDULERS)
def test_a_failed_worker_fails_the_job_and_ends_the_servers(request, work, target):
    work.write("run/serve.sh", "exec sleep 250")
    roles = {name: {"run": "sh serve.sh"} for name in ("server", "scheduler")}
    script = script_of(work, target, framework="mxnet", nodes=2, run="exit 7", roles=roles)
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
    script = script_of(work, target, framework="tensorflow", nodes=2, run="sh worker.sh", retries=1)
    outcome = request.getfixturevalue(target).submit(script)
    assert (outcome.status, outcome.log.count("attempt")) == (0, 1), outcome.log


@pytest.mark.parametrize("target", SCHEDULERS)
def test_a_crash_on_another_node_fails_the_job(request, work, target):
    work.write("run/worker.sh", """case $TF_CONFIG in *'"index": 1'*) kill -KILL $$ ;; esac; exec sleep 100""")
    outcome = request.getfixturevalue(target).submit(
        script_of(work, target, framework="tensorflow", nodes=2, run="sh worker.sh")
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
    shown = slurm.held(script)
    expected = "NumTasks=4 CPUs/Task=3 MinMemoryNode=1.50G TimeLimit=1-01:30:00 Account=vision Requeue=0 Comment=hello"
    assert set(expected.split()) <= set(shown.split())
    assert "gpu:k40:2" in shown
    assert "/it's #1.log\n" in shown
