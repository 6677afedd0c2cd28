"""Every framework trains from its script for Grid Engine, Slurm and Docker."""

import pytest

from specc.frameworks import FRAMEWORKS
from specc.targets import load_target

CELLS = [(each, target) for target in ("sge", "slurm", "docker") for each in load_target(target).frameworks]
ENV = {"AWKWARD": "a 'b' \"c\" $(HOME),\n#$ -N x", "EMPTY": "", "TOKEN": {"secret": "tokens", "key": "hub"}}


@pytest.mark.parametrize(("framework", "target"), CELLS)
def test_cell_trains(smoke, framework, target):
    if target != "docker":
        shape, ranks = {"nodes": 2}, 2
    elif FRAMEWORKS[framework].launcher:
        shape, ranks = {"processes_per_node": 2}, 2
    elif framework not in ("mxnet", "tensorflow"):
        shape, ranks = {}, 1
    else:
        shape, ranks = {"roles": {"server" if framework == "mxnet" else "ps": {"replicas": 1}}}, 1
    smoke.spec(framework, target=target, env=ENV, **shape)
    job = smoke.passes()
    assert [(rank["rank"], rank["world_size"]) for rank in job["ranks"]] == [(rank, ranks) for rank in range(ranks)]
    assert len({rank["host"] for rank in job["ranks"]}) == shape.get("nodes", 1)


@pytest.mark.parametrize(
    ("site", "nodes"),
    [({"type": "slurm", "slurm": {"launcher": "srun"}}, 2), ({"type": "docker", "docker": {"mode": "qnap"}}, 1)],
)
def test_a_sites_own_way_trains(smoke, site, nodes):
    smoke.work.cluster(**site)
    smoke.spec("mpi", nodes=nodes, resources={"gpu": 2})
    assert len(smoke.passes()["ranks"]) == 2 * nodes


@pytest.mark.parametrize(("target", "container"), [("slurm", "pyxis"), ("slurm", "apptainer"), ("sge", "apptainer")])
def test_a_job_for_a_container_trains_without_it(smoke, target, container):
    smoke.work.cluster(type=target, container=container, host_setup="module load containers")
    smoke.spec("mpi", nodes=2, env=ENV, workdir="/app")
    assert any(note.startswith("no container ran") for note in smoke.passes()["notes"])


@pytest.mark.parametrize(
    ("target", "nodes", "right", "wrong"),
    [
        ("slurm", 2, "--nodes=2", "--nodes=1"),
        ("sge", 2, "-pe mpi 2", "-pe smp 2"),
        ("docker", 1, "--env TOKEN", "--env OTHER"),
    ],
)
def test_a_mistake_in_the_script_fails_the_run(smoke, target, nodes, right, wrong):
    smoke.spec("mpi", target=target, nodes=nodes, env=ENV)
    assert not smoke.with_mistake(lambda text: text.replace(right, wrong))["passed"]
