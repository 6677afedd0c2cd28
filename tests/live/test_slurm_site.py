"""`specc cluster` on a real Slurm, and the fit check with that profile against `sbatch --test-only`."""

import random
from collections import Counter

import pytest
import yaml

from specc.live.batch.slurm_survey import site_of
from tests.support.schedulers import Slurm

CASES = 150
FIT_RULES = ("unknown-queue", "node-too-small", "no-matching-node", "too-few-nodes", "over-time-limit")


class MixedSlurm(Slurm):
    """Besides the two hosts it has nodes that are powered down, as in a cloud. No job is sent to them."""

    more_settings = (
        "GresTypes=gpu,nvme",
        "PrivateData=cloud",
        "SuspendTime=600",
        "SuspendProgram=/bin/true",
        "ResumeProgram=/bin/true",
        "SuspendExcParts=gpu",
        "NodeName=big[1-3] State=CLOUD CPUs=32 RealMemory=256000 Gres=gpu:A100:8,nvme:2",
        "NodeName=small[1-4] State=CLOUD CPUs=4 RealMemory=8000",
        "PartitionName=large Nodes=big[1-3] MaxTime=2-0 MaxNodes=2",
        "PartitionName=short Nodes=small[1-4],big1 MaxTime=90 Hidden=YES",
    )


@pytest.fixture(scope="module")
def slurm():
    with MixedSlurm() as scheduler:
        yield scheduler


@pytest.fixture
def surveyed(work, slurm):
    done = slurm.specc("cluster", "campus", "--type", "slurm", "-o", "specc.yaml", cwd=work.root)
    assert done.returncode == 0, done.stderr
    return work


def test_the_profile_has_the_nodes_and_partitions(surveyed, slurm):
    big = {"gpu": "A100:8", "cpu": 32, "memory": "250Gi", "extra": {"nvme": 2}}
    assert yaml.safe_load(surveyed.read("specc.yaml"))["clusters"]["campus"] == {
        "type": "slurm",
        "nodes": [
            {"count": 2, **big, "partitions": ["large"]},
            {"count": 2, "gpu": "k40:4", "cpu": 8, "memory": "16000Mi", "extra": {}, "partitions": ["gpu", "urgent"]},
            {"count": 1, **big, "partitions": ["large", "short"]},
            {"count": 4, "cpu": 4, "memory": "8000Mi", "extra": {}, "partitions": ["short"]},
        ],
        "gpus": {"A100": {"request": "A100"}, "k40": {}},
        "slurm": {
            "partitions": {
                "gpu": {"default": True},
                "urgent": {},
                "large": {"time_limit": "2d", "max_nodes": 2},
                "short": {"time_limit": "90m"},
            }
        },
    }
    assert slurm.specc("cluster", cwd=surveyed.root).stdout == surveyed.read("specc.yaml")


def random_script(chance):
    flags = {
        "partition": ["gpu", "large", "large", "short", "short", "lagre", None],
        "nodes": [1, 1, 1, 2, 2, 3, 5],
        "cpus-per-task": [None, None, 2, 4, 8, 16, 33],
        "mem": [None, None, "4G", "8000M", "8001M", "200G", "251G"],
        "gres": [None, None, None, "gpu:1", "gpu:4", "gpu:8", "gpu:k40:2", "gpu:A100:2", "nvme:2", "gpu:1,nvme:3"],
        "time": [None, None, "10", "1:30:00", "1:30:01", "2-0", "3-0"],
    }
    chosen = {name: chance.choice(values) for name, values in flags.items()}
    return "\n".join(
        ["#!/bin/bash", *(f"#SBATCH --{name}={value}" for name, value in chosen.items() if value), "true\n"]
    )


def test_specc_objects_to_just_the_scripts_that_sbatch_refuses(surveyed, slurm):
    chance = random.Random(16)
    scripts = [surveyed.write(f"jobs/{number}.sh", random_script(chance)) for number in range(CASES)]
    objected = {each["path"] for each in surveyed.findings("jobs") if each["rule"] in FIT_RULES}
    outcomes = Counter()
    for script in scripts:
        verdict = slurm.run("sbatch", "--test-only", script)
        is_refused = verdict.returncode != 0
        assert is_refused == (f"jobs/{script.name}" in objected), script.read_text() + verdict.stderr
        outcomes[is_refused] += 1
    print(outcomes)
    assert min(outcomes[True], outcomes[False]) > CASES / 8


@pytest.mark.parametrize(
    ("settings", "rules"),
    [
        ({"queue": "large", "nodes": 2, "resources": {"gpu": "A100:8"}, "timeout": "2d"}, []),
        ({"queue": "large", "nodes": 3, "resources": {"gpu": "A100:8"}}, ["too-few-nodes"]),
        ({"queue": "large", "resources": {"gpu": "K40:1"}}, ["no-matching-node"]),
        ({"queue": "short", "timeout": "2h"}, ["over-time-limit"]),
        ({"queue": "long"}, ["unknown-queue"]),
        ({"resources": {"gpu": "K40:4"}}, []),
    ],
)
def test_a_spec_is_held_to_its_partition(surveyed, slurm, settings, rules):
    surveyed.spec(framework="pytorch", image=None, **settings)
    assert surveyed.rules() == rules
    profile = yaml.safe_load(surveyed.read("specc.yaml"))
    surveyed.write("specc.yaml", profile | {"rules": dict.fromkeys(FIT_RULES, "off")})
    script = surveyed.write("job.sh", surveyed.specc("compile", "--stdout").stdout.encode())
    assert (slurm.run("sbatch", "--test-only", script).returncode == 0) == (not rules)


def test_an_exclusive_job_gets_every_gpu_of_its_node(work, slurm):
    """A policy's `max_gpus` relies on this."""
    lines = ["#!/bin/bash", "#SBATCH --exclusive --gres=gpu:1", "echo $SLURM_JOB_GPUS"]
    assert slurm.submit(work.write("job.sh", "\n".join(lines))) == (0, "0,1,2,3\n")


@pytest.mark.parametrize(
    ("gres", "gpu", "extra"),
    [
        ("(null)", None, None),
        ("gpu:4(S:0-1)", 4, None),
        ("gpu:h100:4(S:0,2),shard:h100:32(S:0,2)", "h100:4", {"shard": 32}),
        ("gpu:a100:2,gpu:1g.5gb:7", 9, None),
        ("gpu:2080ti:8,scratch:no_consume:2K,fpga", "2080ti:8", {"fpga": 1, "scratch": 2048}),
    ],
)
def test_the_forms_of_generic_resources(gres, gpu, extra):
    (pool,) = site_of([], [["n1", "all", "8", "1000", gres]])["nodes"]
    assert (pool.get("gpu"), pool.get("extra")) == (gpu, extra)


def test_a_cluster_that_cannot_be_read_is_told_so(work, monkeypatch, tmp_path):
    work.cluster("campus", type="sge")
    assert "can read only Kubernetes and Slurm" in work.specc("cluster", "campus").stderr
    assert "do not go with --type slurm" in work.specc("cluster", "--type", "slurm", "-n", "ml").stderr
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert "this machine has no `sinfo`" in work.specc("cluster", "--type", "slurm").stderr
