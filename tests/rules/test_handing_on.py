"""Sizes and variables that a job must hand on to its program, and the status that comes back."""

import pytest

from tests.support.jobs import (
    docker,
    each_job,
    each_mistake,
    mpijob,
    mpijob_v1,
    mxjob,
    pytorchjob,
    rules_of,
    sge,
    slurm,
    tfjob,
)

TRAIN = "python train.py"
DIST = f"{TRAIN} --kv-store dist_sync"
ROOT = "DMLC_PS_ROOT_URI=10.0.0.5 DMLC_PS_ROOT_PORT=9091"
LAUNCH = "python tools/launch.py -n 2 --launcher local"
MPIRUN = "mpirun -np 4 -bind-to none"
TASK_A_NODE = "--nodes=2 --ntasks-per-node=1 --gres=gpu:2"


def by_hand(*roles, workers=2, more=""):
    lines = "".join(f"DMLC_ROLE={role} {DIST} &\n" for role in roles)
    return sge(f"export {ROOT} DMLC_NUM_SERVER=1 DMLC_NUM_WORKER={workers}\n{lines}{more}\nwait")


def in_docker(variables, flags=""):
    return docker(DIST, " ".join(["--gpus 1 --network host", flags, *(f"-e {each}" for each in variables.split())]))


def on_host(assignment, flags=""):
    return docker(TRAIN, f"--gpus 1 {flags}").replace("docker run", f"{assignment} docker run")


WRONG = {
    "world-size-mismatch": [
        by_hand("scheduler", "server", "worker"),
        by_hand("scheduler", "worker", "worker"),
        pytorchjob(f"{TRAIN} --world-size 2", each={"gpus": 1}),
        slurm(f"srun {TRAIN} --world_size=8"),
        slurm(f"srun {TRAIN} --trainer.devices=2 --trainer.num_nodes=1"),
        slurm(f"srun {TRAIN} trainer.devices=2 +trainer.num_nodes=2", TASK_A_NODE),
        slurm(f"srun {TRAIN} --devices 2 --num_nodes 2 --strategy ddp", TASK_A_NODE),
        pytorchjob("torchrun train.py --trainer.num_nodes 2"),
    ],
    "kvstore-mismatch": [
        mxjob(f"{TRAIN} --kv-store dsit_sync"),
        sge(f"{LAUNCH} {TRAIN} --kv-store device"),
        in_docker(f"DMLC_ROLE=worker {ROOT} DMLC_NUM_WORKER=2"),
    ],
    "unforwarded-variable": [
        slurm(f"MASTER_ADDR=$(scontrol show hostnames | head -n 1)\nsrun {TRAIN}"),
        tfjob(each={"sh": f"NCCL_IB_DISABLE=1\n{TRAIN}"}),
        on_host("NCCL_DEBUG=INFO"),
        on_host("export CUDA_VISIBLE_DEVICES=1;"),
    ],
    "unset-job-variable": [
        sge(f"export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK\n{TRAIN}"),
        slurm(f"srun {TRAIN} --seed=$SGE_TASK_ID"),
        slurm(f'cd "$PBS_O_WORKDIR"\nsrun {TRAIN}'),
    ],
    "bad-launcher-flag": [
        mpijob_v1(f"{MPIRUN} --hostfile /etc/mpi/hosts {TRAIN}"),
        sge(f"horovodrun -np 4 --hostfile $PE_HOSTFILE {TRAIN}", "-pe mpi 4"),
    ],
    "hidden-failure": [pytorchjob(each={"sh": "torchrun train.py 2>&1 | tee log"})],
}
RIGHT = [
    by_hand("scheduler", "server", "worker", "worker"),
    by_hand("scheduler", "server", "worker", workers=3, more=f"for i in 1 2; do DMLC_ROLE=worker {DIST} & done"),
    by_hand("scheduler", "server", "worker", more="DMLC_ROLE=worker ./worker.sh &"),
    by_hand("worker"),
    pytorchjob(f"{TRAIN} --world-size 3", each={"gpus": 1}),
    slurm(f"srun {TRAIN} --world-size 2"),
    slurm(f"srun {TRAIN} --trainer.devices=2 --trainer.num_nodes=2"),
    slurm(f"srun {TRAIN} trainer.devices=-1 trainer.num_nodes=$SLURM_NNODES"),
    slurm(f"srun {TRAIN} --num_nodes 500"),
    slurm(f"{TRAIN} --trainer.devices=2", "--gres=gpu:2"),
    mxjob(f"{TRAIN} --kv-store dist-sync"),
    sge(f"{LAUNCH} {DIST}"),
    in_docker(f"DMLC_ROLE=worker {ROOT} DMLC_NUM_WORKER=2 DMLC_NUM_SERVER=1"),
    in_docker(f"DMLC_ROLE=worker {ROOT}", "--env-file sizes"),
    slurm(f"MASTER_ADDR=$(hostname)\nexport MASTER_ADDR\nsrun {TRAIN}"),
    slurm(f"set -a\nNCCL_DEBUG=INFO\nsrun {TRAIN}"),
    slurm(f"NCCL_DEBUG=INFO \\\n  srun {TRAIN}"),
    slurm(f"cat > settings <<EOF\nNCCL_DEBUG=INFO\nEOF\nsrun {TRAIN}"),
    tfjob(each={"sh": f"NCCL_DEBUG=INFO\n{TRAIN}", "env": {"NCCL_DEBUG": "WARN"}}),
    on_host("NCCL_DEBUG=INFO", "-e NCCL_DEBUG"),
    sge(f"{TRAIN} --workers ${{SLURM_CPUS_PER_TASK:-$NSLOTS}}"),
    slurm(f'[ -n "$PBS_O_WORKDIR" ] && cd "$PBS_O_WORKDIR"\nsrun {TRAIN}'),
    mpijob(f"{MPIRUN} --hostfile /etc/mpi/hostfile {TRAIN}"),
    pytorchjob(each={"sh": "set -o pipefail; torchrun train.py | tee log"}),
]


@each_mistake(WRONG)
def test_a_mistake_gets_its_rule_alone(work, rule, content):
    assert rules_of(work, content) == [rule]


@each_job(RIGHT)
def test_a_correct_job_is_clean(work, content):
    assert rules_of(work, content) == []


@pytest.mark.parametrize(
    ("asked", "rules"),
    [
        ("mpi4 8", []),
        ("mpi* 6", []),
        ("mpi4 4-8", []),
        ("mpi4 6", ["contradictory-request"]),
        ("orte 8", ["invalid-directive"]),
    ],
)
def test_a_parallel_environment_is_held_against_the_site(work, asked, rules):
    site = {"type": "sge", "sge": {"parallel_environments": {"mpi4": 4}}}
    work.write("specc.yaml", {"version": 1, "clusters": {"campus": site}})
    assert rules_of(work, sge(f"mpirun -bind-to none {TRAIN}", f"-pe {asked}")) == rules
