"""A job with a finding, and one detail after which the job is right or the finding is only advice."""

import json

import pytest

from tests.support.jobs import job, mpijob, slurm, write_job

TWO_NODES = "--nodes=2 --ntasks-per-node=1 --gres=gpu:1 --cpus-per-task=8"
PRINTS = "import torch\nprint(torch.cuda.is_available())\n"
LIGHTNING = """
import argparse
import lightning

parser = argparse.ArgumentParser()
parser.add_argument("--devices", type=int, default=1)
args = parser.parse_args()
{more}
lightning.Trainer(devices=args.devices).fit(model)
"""
LOADER = "import torch\ntorch.utils.data.DataLoader([1], num_workers=4)\n"
OWN_GPU = """
import os
import torch

rank = int(os.environ["SLURM_LOCALID"])
{before}
os.environ["CUDA_VISIBLE_DEVICES"] = str(rank)
torch.cuda.set_device(rank)
"""
OLD_FLAG = """
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--local_rank", type=int)
parser.parse_args()
"""


def severities(work, content, rule):
    found = work.findings(write_job(work, content), notes=True)
    return [finding["severity"] for finding in found if finding["rule"] == rule]


@pytest.mark.parametrize(
    ("rule", "body"),
    [
        ("shell-syntax", "Licensed (as below)\npython train.py"),
        ("broken-continuation", "python train.py --seed 1\n  --epochs 2"),
        ("ignored-directive", "module purge\n#SBATCH --mem=8G\npython train.py"),
        ("bad-launcher-flag", "GPUS={gpus}\nsrun --gres=gpu:$GPUS python train.py"),
    ],
)
@pytest.mark.parametrize("mark", ["#SBATCH --account={account}", "#SBATCH --account={{ account }}", "{# a comment #}"])
def test_the_layout_of_a_template_is_no_error(work, rule, body, mark):
    assert severities(work, slurm(body, "--gres=gpu:1"), rule) == ["error"]
    assert severities(work, slurm(f"{mark}\n{body}", "--gres=gpu:1"), rule) == ["note"]


def test_a_mark_in_angle_brackets_is_no_syntax_error(work):
    assert severities(work, slurm("MODEL=<<MODEL>>\npython train.py"), "shell-syntax") == ["note"]


def test_a_template_keeps_its_other_errors(work):
    body = "#SBATCH --account={account}\ntorchrun --nproc_per_node 4 train.py"
    assert severities(work, slurm(body, "--gres=gpu:2"), "ranks-exceed-gpus") == ["error"]


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("#SBTACH --mem=8G", "error"),
        ("#SBTACH -e errors.txt", "warning"),
        ("set -e\n#SBATCH --mem=8G", "error"),
        ("set -e\n#SBATCH --ntasks-per-core=1", "warning"),
    ],
)
def test_a_lost_directive_is_an_error_only_if_the_job_needs_it(work, line, severity):
    assert severities(work, slurm(f"{line}\npython train.py", "--gres=gpu:1"), "ignored-directive") == [severity]


def test_slurm_makes_the_folder_of_a_log(work):
    content = slurm("python train.py", "--output=$SCRATCH/logs/%j.out")
    assert severities(work, content, "variable-in-directive") == ["warning"]


def test_a_list_of_headers_repeats_no_directive(work):
    assert severities(work, slurm("python train.py", "--time=60 --time=90"), "repeated-directive") == ["warning"]
    assert severities(work, slurm("", "--time=60 --time=90"), "repeated-directive") == []


def test_a_debug_variable_needs_no_export(work):
    line = "srun python train.py"
    assert severities(work, slurm(f"NCCL_IB_DISABLE=1\n{line}", TWO_NODES), "unforwarded-variable") == ["warning"]
    assert severities(work, slurm(f"NCCL_DEBUG=INFO\n{line}", TWO_NODES), "unforwarded-variable") == ["note"]


@pytest.mark.parametrize(
    ("rule", "content", "script", "excuse"),
    [
        (
            "expanded-too-early",
            slurm("srun python train.py --rank $SLURM_PROCID", TWO_NODES),
            PRINTS,
            f"{PRINTS}import os\nrank = os.environ['SLURM_PROCID']\n",
        ),
        (
            "idle-nodes",
            slurm("python train.py", TWO_NODES),
            PRINTS,
            "import subprocess\nsubprocess.run(['srun', 'hostname'])\n",
        ),
        (
            "ranks-exceed-gpus",
            slurm("srun python train.py", "--nodes=1 --ntasks-per-node=3 --gres=gpu:2"),
            "import torch\ntorch.distributed.init_process_group()\n",
            "import torch\ntorch.distributed.rpc.init_rpc(name)\n",
        ),
        (
            "idle-gpus",
            slurm("srun python train.py", "--nodes=1 --ntasks-per-node=1 --gres=gpu:8"),
            PRINTS,
            f"{PRINTS}import os\nos.system(f'CUDA_VISIBLE_DEVICES={{gpu}} python one.py')\n",
        ),
        (
            "ungranted-device",
            slurm("srun python train.py", "--nodes=1 --ntasks-per-node=4 --gres=gpu:4"),
            OWN_GPU.format(before=""),
            OWN_GPU.format(before="torch.cuda.is_available()"),
        ),
        (
            "lost-signal",
            slurm("python train.py", "--gres=gpu:1 --time=60 --signal=USR1@120"),
            f"{PRINTS}import signal\n",
            f"{PRINTS}assigned = sigmoid(0)\n",
        ),
        (
            "world-size-mismatch",
            slurm("torchrun --nproc_per_node 4 train.py", "--gres=gpu:4"),
            LIGHTNING.format(more=""),
            LIGHTNING.format(more="args.__dict__.update(read_settings())"),
        ),
    ],
)
def test_the_entry_script_excuses_the_job(work, rule, content, script, excuse):
    work.write("train.py", script)
    assert severities(work, content, rule) in (["error"], ["warning"])
    work.write("train.py", excuse)
    assert severities(work, content, rule) in ([], ["note"])


def test_a_line_that_its_reader_is_to_change_is_no_error(work):
    line = "python train.py --data XXX \\ # {}\n  --seed 1"
    assert severities(work, slurm(line.format("the data")), "broken-continuation") == ["error"]
    assert severities(work, slurm(line.format("change me")), "broken-continuation") == ["note"]


def test_a_notebook_that_follows_no_training_is_the_job(work):
    assert severities(work, slurm("srun python train.py\nsrun jupyter-notebook"), "job-never-ends") == ["warning"]
    assert severities(work, slurm("ip=$(srun hostname -I)\nsrun jupyter-notebook"), "job-never-ends") == []


def test_a_flag_wins_over_the_address_in_the_variable(work):
    line = "export MASTER_ADDR=$SLURM_SUBMIT_HOST\nsrun python train.py"
    assert severities(work, slurm(line, TWO_NODES), "submit-host-as-master") == ["error"]
    assert severities(work, slurm(f"{line} --master-addr=$MASTER_ADDR", TWO_NODES), "submit-host-as-master")
    assert severities(work, slurm(f"{line} --master-addr=$(hostname)", TWO_NODES), "submit-host-as-master") == []


def test_an_unseen_script_with_deepspeeds_own_flag_may_have_no_trainer(work):
    work.write("ds.json", '{"train_micro_batch_size_per_gpu": 4}')
    line = "deepspeed train.py {} ds.json --per_device_train_batch_size 12 --save_total_limit 3"
    assert severities(work, slurm(line.format("--deepspeed")), "trainer-mismatch") == ["error"]
    assert severities(work, slurm(line.format("--deepspeed_config")), "trainer-mismatch") == []


def test_a_pod_may_start_two_ranks_by_hand(work):
    def starting(line):
        return job(None, sh=f"export WORLD_SIZE=3\n{line}", gpus=1)

    assert severities(work, starting("python train.py"), "world-size-mismatch") == ["error"]
    assert severities(work, starting("python train.py 1 &\npython train.py 0"), "world-size-mismatch") == []


def test_what_ray_runs_elsewhere_needs_no_shared_memory_here(work):
    def starting(line):
        return job(line, pods=1, gpus=1, volumeMounts=[], pod={"volumes": []})

    work.write("train.py", LOADER)
    assert severities(work, starting("python train.py"), "small-shared-memory") == ["warning"]
    assert severities(work, starting("ray job submit -- python train.py"), "small-shared-memory") == []


def test_workers_may_be_kept_on_purpose(work):
    def with_policy(policy):
        return mpijob(spec={"runPolicy": {"cleanPodPolicy": policy}})

    assert severities(work, with_policy(None), "workers-outlive-job") == ["warning"]
    assert severities(work, with_policy("None"), "workers-outlive-job") == ["note"]


def test_too_many_ranks_are_not_also_too_many_threads(work):
    body = "export OMP_NUM_THREADS=8\ntorchrun --nproc_per_node 4 train.py"
    assert severities(work, slurm(body, "--gres=gpu:4 --cpus-per-task=8"), "too-many-threads") == ["warning"]
    assert work.rules(write_job(work, slurm(body, "--gres=gpu:1 --cpus-per-task=8"))) == ["ranks-exceed-gpus"]


def test_an_environment_file_of_any_name_shows_an_old_release(work):
    work.write("train.py", OLD_FLAG)
    content = slurm("python -m torch.distributed.launch --nproc_per_node 2 train.py", "--gres=gpu:2")
    assert severities(work, content, "refused-argument") == ["warning"]
    work.write("vision_env.yml", "dependencies:\n  - pytorch=1.7.0\n")
    assert severities(work, content, "refused-argument") == ["note"]


def test_an_import_shows_an_old_release(work):
    content = slurm("python -m torch.distributed.launch --nproc_per_node 2 train.py", "--gres=gpu:2")
    work.write("train.py", f"from torch._six import inf\n{OLD_FLAG}")
    assert severities(work, content, "refused-argument") == ["note"]


def test_a_site_may_give_mpirun_whole_nodes(work):
    line = "mpirun -np 8 ./solver"
    assert severities(work, slurm(line, "--nodes=2 --ntasks-per-node=1"), "ranks-exceed-slots") == ["error"]
    assert severities(work, slurm(line, "--nodes=2"), "ranks-exceed-slots") == ["warning"]


def test_saved_events_are_no_job(work):
    event = json.dumps(
        {"reason": "Started", "involvedObject": {"apiVersion": "batch/v1", "kind": "Job", "name": "gpu"}}
    )
    work.write("events.json", f"{event}\n{event}\n")
    assert work.findings(".", notes=True) == []
    manifest = json.dumps(job("python train.py"))
    work.write("events.json", f"{manifest}\n{manifest}\n")
    assert work.rules(".") == ["broken-yaml"]


def test_a_binding_of_chainsaw_makes_a_template(work):
    assert work.rules(write_job(work, job("python train.py", gpus="($gpus)")), notes=True) == ["template-skipped"]


@pytest.mark.parametrize(
    ("value", "line", "expected"),
    [
        ("$SLURM_LOCALID", "srun python train.py", ["warning"]),
        ("0,1", "srun python train.py", ["note"]),
        ("0,1", "python train.py", []),
    ],
)
def test_srun_replaces_the_list_of_gpus(work, value, line, expected):
    content = slurm(f"export CUDA_VISIBLE_DEVICES={value}\n{line}")
    assert severities(work, content, "unforwarded-variable") == expected


def test_deepspeed_needs_its_hostfile_before_the_program(work):
    assert severities(work, slurm("deepspeed train.py --hostfile=hosts"), "flag-after-program") == ["warning"]
    assert severities(work, slurm("deepspeed -H hosts train.py --hostfile=hosts"), "flag-after-program") == []
