"""What only the entry script shows: the processes that it starts by itself, and the GPU that each task takes."""

import pytest

SPAWNS = """
    import torch
    def work(rank):
        torch.distributed.init_process_group("nccl", init_method="tcp://localhost:1234", rank=rank, world_size=4)
        torch.cuda.set_device(rank)
    if __name__ == "__main__":
        torch.multiprocessing.spawn(work, nprocs=4)
"""
LIGHTNING = "import lightning\nlightning.Trainer(devices=4).fit(model)\n"
LOADER = "import torch\ntorch.nn.DataParallel(model)\ntorch.utils.data.DataLoader(data, num_workers=8)\n"


def rules_for(work, job, script):
    work.write("job.sh", f"#!/bin/bash\n{job}\n")
    work.write("train.py", script)
    return work.rules("job.sh")


def in_docker(flags, command="python train.py"):
    return f"docker run --gpus 4 {flags} example/train:1.0 {command}"


@pytest.mark.parametrize("script", [SPAWNS, LIGHTNING, LOADER], ids=["spawn", "lightning", "loader"])
def test_the_script_s_own_processes_need_shared_memory(work, script):
    assert rules_for(work, in_docker(""), script) == ["small-shared-memory"]
    assert rules_for(work, in_docker("--shm-size 8g"), script) == []


@pytest.mark.parametrize(
    ("flags", "script"),
    [
        ("", SPAWNS.replace("nccl", "gloo")),
        ("-e NCCL_SHM_DISABLE=1", SPAWNS),
        ("", LIGHTNING.replace("4", "4, strategy='dp'")),
    ],
)
def test_processes_that_do_without_shared_memory(work, flags, script):
    assert rules_for(work, in_docker(flags), script) == []


def test_a_launcher_and_its_loaders_get_one_finding(work):
    line = in_docker("", "torchrun --standalone --nproc-per-node 4 train.py")
    assert rules_for(work, line, LOADER).count("small-shared-memory") == 1


@pytest.mark.parametrize(
    ("job", "rules"),
    [
        ("export NODE_RANK=1\npython train.py", ["world-size-mismatch"]),
        ("#SBATCH --gres=gpu:4\nNODE_RANK=2 python train.py", ["world-size-mismatch"]),
        (in_docker("--ipc host -e NODE_RANK=1 --entrypoint python", "train.py"), ["world-size-mismatch"]),
        ("export NODE_RANK=0\npython train.py", []),
        ("export NODE_RANK=$1\npython train.py", []),
        # Under Slurm's tasks, Lightning takes `SLURM_NODEID`.
        ("#SBATCH -N 1 --gres=gpu:4 --ntasks-per-node=4\nexport NODE_RANK=1\nsrun python train.py", []),
    ],
)
def test_lightning_s_node_must_be_one_of_its_nodes(work, job, rules):
    assert rules_for(work, job, LIGHTNING) == rules


@pytest.mark.parametrize("local_rank", ["int(os.environ['SLURM_LOCALID'])", "ignite.distributed.get_local_rank()"])
@pytest.mark.parametrize(
    ("directives", "rules"),
    [
        ("--gpus-per-node=4 --ntasks-per-gpu=1", ["ungranted-device"]),
        ("--gpus=8 --ntasks-per-gpu=1", ["ungranted-device"]),
        ("--ntasks-per-node=4 --gpus-per-task=1", ["ungranted-device"]),
        ("--gpus-per-node=4 --ntasks-per-gpu=1 --gpu-bind=none", []),
        ("--gpus-per-node=1 --ntasks-per-gpu=1", []),
        ("--gpus-per-node=4 --ntasks-per-node=4", []),
    ],
)
def test_a_task_that_is_bound_to_a_gpu_sees_no_other(work, directives, rules, local_rank):
    script = f"import os, torch, ignite\ntorch.cuda.set_device({local_rank})\n"
    assert rules_for(work, f"#SBATCH --nodes=2 {directives}\nsrun python train.py", script) == rules


def test_accelerate_s_two_worlds_are_an_error_in_a_spec_s_image(work):
    line = "accelerate launch --use_deepspeed --num_machines 2 --num_processes 4 --machine_rank ${{ node_rank }}"
    meeting = "--main_process_ip ${{ master_addr }} --main_process_port ${{ master_port }}"
    work.spec(framework="pytorch", launch="manual", nodes=2, resources={"gpu": 2}, run=f"{line} {meeting} train.py")
    assert [(each["severity"], each["rule"]) for each in work.findings()] == [("error", "world-size-mismatch")]
