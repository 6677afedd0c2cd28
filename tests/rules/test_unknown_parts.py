"""Jobs that are right because of something that specc cannot see or decide."""

import pytest

from tests.support.jobs import slurm

NEEDS_GPU = "import torch\ntorch.nn.Linear(4, 4).cuda()\n"
FIRST_RANK_LOGS_SETTINGS = """
import argparse
import torch.distributed as dist

parser = argparse.ArgumentParser()
parser.add_argument("--resume")
args = parser.parse_args()
dist.init_process_group("gloo")
if dist.get_rank() == 0:
    print(vars(args))
if args.resume:
    dist.barrier()
"""


@pytest.mark.parametrize(
    ("directives", "line"),
    [
        ("--gres=shard:2", "python train.py"),
        ("--constraint=gpu", "python train.py"),
        ("--gpus=1", "module load singularity-bindings\nsingularity exec train.sif python train.py"),
    ],
)
def test_a_site_may_give_a_gpu_in_a_way_of_its_own(work, directives, line):
    work.write("train.py", NEEDS_GPU)
    work.write("job.sh", slurm(line, directives))
    assert work.rules("job.sh") == []


def test_a_feature_gives_no_gpu_on_a_shared_node(work):
    work.write("train.py", NEEDS_GPU)
    work.write("job.sh", slurm("python train.py", "--constraint=gpu --mem=16G"))
    assert work.rules("job.sh") == ["missing-gpu"]


def test_a_folder_of_images_is_no_module_of_the_site(work):
    work.write("train.py", NEEDS_GPU)
    work.write("job.sh", slurm("singularity exec /apps/singularity-images/a.sif python train.py", "--gpus=1"))
    assert work.rules("job.sh") == ["missing-gpu"]


def test_a_condition_that_only_one_walk_decides_is_no_condition_on_the_rank(work):
    work.write("train.py", FIRST_RANK_LOGS_SETTINGS)
    work.write("run.sh", "torchrun --nproc_per_node 2 train.py\n")
    assert work.rules("run.sh") == []


def test_a_script_of_the_jobs_own_name_in_another_folder_is_not_the_job(work):
    work.write("jobs/vision/base.sh", slurm("cd /home/ada/runs\nsrun bash vision/base.sh"))
    assert work.rules("jobs") == []


def test_a_loop_over_unknown_hosts_may_start_a_step_on_each(work):
    line = "torchrun --nnodes 2 --nproc_per_node 2 --rdzv_backend c10d --rdzv_endpoint $(hostname) train.py"
    loop = f"for host in $(list-hosts); do\n  srun -N 1 -n 1 -w $host {line} &\ndone\nwait"
    work.write("job.sh", slurm(loop, "--nodes=2 --gres=gpu:2"))
    assert work.rules("job.sh") == []


def test_a_variable_inside_braces_is_a_placeholder(work):
    work.write("job.sh", slurm("python train.py", "--output={$results}/log.txt"))
    assert work.rules("job.sh") == []


def test_a_script_of_the_jobs_own_name_is_not_the_job_where_the_folder_is_unknown(work):
    work.write("jobs/vision/base.sh", slurm("source ~/.bashrc\nsrun bash vision/base.sh"))
    assert work.rules("jobs") == []


def test_a_program_that_is_told_its_number_of_devices_may_use_them_all(work):
    work.write("job.sh", slurm("srun python train.py --num-devices 4", "--nodes=2 --gres=gpu:4"))
    assert work.rules("job.sh") == []


def test_a_port_on_the_command_line_needs_no_export(work):
    work.write("job.sh", slurm("MASTER_PORT=1234\nsrun python train.py --master_port 4321", "--nodes=2 --gres=gpu:1"))
    assert work.rules("job.sh") == []


def test_a_loop_over_missing_devices_is_one_finding(work):
    loop = "for i in {0..7}; do\n  CUDA_VISIBLE_DEVICES=$i python score.py &\ndone\nwait"
    work.write("job.sh", slurm(loop, "--gres=gpu:4"))
    assert work.rules("job.sh") == ["ungranted-device"]
