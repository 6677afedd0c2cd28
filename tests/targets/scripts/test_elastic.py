"""`elastic` under the real Slurm and the real `torchrun`, on two hosts."""

import re

import pytest

from specc.gitops.size import size_of
from tests.support import needs
from tests.support.hosts import NAMES
from tests.support.schedulers import wait_for
from tests.support.scripts import compiled, script_of

# It trains until it is alone after both hosts have trained. On a busy machine it may also start alone.
TRAIN = """
    import pathlib, socket, time, torch
    torch.distributed.init_process_group("gloo")
    world = torch.distributed.get_world_size()
    print("a world of", world, flush=True)
    pathlib.Path(f"up-{socket.gethostname()}").touch()
    while world == 2 or len(list(pathlib.Path().glob("up-*"))) < 2:
        torch.distributed.all_reduce(torch.ones(1))
        time.sleep(0.2)
"""
SETTINGS = {"framework": "pytorch", "run": "python train.py", "elastic": {"min_nodes": 1}}


def test_the_job_goes_on_when_a_node_goes_down(work, slurm):
    work.write("run/train.py", TRAIN)
    script = script_of(work, "slurm", nodes=2, setup="set -euo pipefail", **SETTINGS)
    job = slurm.enqueue(script, env=needs.framework("pytorch").variables)
    wait_for(lambda: len(list(work.root.glob("run/up-*"))) == 2, "the job to start")
    for state in ("down", "resume"):
        slurm.administer("scontrol", "update", f"node={NAMES[1]}", f"state={state}", "reason=test")
    status, log = slurm.outcome(job, script)
    assert (status, re.findall("a world of (.)", log)[-3:]) == (0, ["2", "2", "1"]), log


def test_slurm_takes_a_job_whose_most_nodes_it_does_not_have(work, slurm):
    assert slurm.verdict(script_of(work, "slurm", nodes=4, **SETTINGS)).returncode == 0


@pytest.mark.parametrize("preemptible", [False, True])
@pytest.mark.parametrize("container", [None, "pyxis", "apptainer"])
def test_the_script_reads_back_at_its_largest_size(work, container, preemptible):
    site, image = ({"container": container}, "example/train:1") if container else ({}, None)
    more = {"image": image, "resources": {"gpu": 2}, "retries": 1, "preemptible": preemptible}
    job, findings = compiled(work, "slurm", site, nodes=4, **more, **SETTINGS)
    assert [each.message for each in findings] == []
    assert [bound.value for bound in job.workload.elastic] == [1, 4]
    assert size_of(job.workload, job.spec.cluster).gpus == 8


def test_a_crash_fails_the_job_once_the_restarts_are_used_up(work, slurm):
    settings = SETTINGS | {"run": "sh -c 'echo crash; exit 3'", "elastic": {"min_nodes": 2, "restarts": 0}}
    outcome = slurm.submit(script_of(work, "slurm", nodes=2, **settings), env=needs.framework("pytorch").variables)
    assert outcome.status == 1
    assert "crash" in outcome.log
