"""What specc says of the slots and GPUs of a job step is what the real Slurm does."""

import json
import re
from collections import Counter

import pytest

from tests.support import jobs

JOB = "#!/bin/bash\n#SBATCH --nodes=1\n#SBATCH --ntasks-per-node=1\n#SBATCH --cpus-per-task=2\n"


@pytest.mark.parametrize(
    ("flags", "fits"),
    [
        ("--ntasks=2 --ntasks-per-node=2 --cpus-per-task=1", True),
        ("--ntasks=2 --cpus-per-task=1", True),
        ("--ntasks=2 --cpus-per-task=2", False),
        ("--ntasks=3 --cpus-per-task=1", False),
    ],
)
def test_a_step_may_divide_the_cores_of_its_job(work, slurm, flags, fits):
    script = work.write("job.sbatch", f"{JOB}srun {flags} true\n")
    assert ("ranks-exceed-slots" not in work.rules(script)) == fits
    assert (slurm.submit(script).status == 0) == fits


@pytest.mark.parametrize(
    "directives",
    ["--nodes=2", "--nodes=2 --exclusive", "--nodes=2 --exclusive --ntasks-per-node=1", "--gpus=1 --cpus-per-gpu=4"],
)
def test_mpirun_has_the_slots_that_slurm_tells_it(work, slurm, directives):
    told = slurm.submit(work.write("look.sh", jobs.slurm("echo $SLURM_TASKS_PER_NODE", directives))).log
    each, nodes = re.fullmatch(r"(\d+)(?:\(x(\d+)\))?\n", told).groups("1")
    script = work.write("job.sh", jobs.slurm("mpirun -np 4 ./solver", directives))
    assert ("ranks-exceed-slots" not in work.rules(script)) == (int(each) * int(nodes) >= 4)


@pytest.mark.parametrize(
    ("line", "reaches_program"),
    [
        ("export CUDA_VISIBLE_DEVICES=0\n{program}", True),
        ("export CUDA_VISIBLE_DEVICES=0\nsrun {program}", False),
        ("srun --export=ALL,CUDA_VISIBLE_DEVICES=0 {program}", False),
        ("srun env CUDA_VISIBLE_DEVICES=0 {program}", True),
    ],
)
def test_a_step_gets_slurms_own_list_of_gpus(work, slurm, line, reaches_program):
    def job(program):
        return work.write("job.sh", jobs.slurm(line.format(program=program), "--nodes=1 --ntasks=1 --gres=gpu:2"))

    assert slurm.submit(job("printenv CUDA_VISIBLE_DEVICES")).log == ("0\n" if reaches_program else "0,1\n")
    assert ("ranks-exceed-gpus" in work.rules(job("torchrun --nproc_per_node 2 train.py"))) == reaches_program


@pytest.mark.parametrize(
    ("directives", "line"),
    [
        ("--ntasks-per-node=4", "srun --ntasks-per-node=1"),
        ("--ntasks=8", "srun --ntasks-per-node=1"),
        ("--ntasks-per-node=1 --cpus-per-task=2", "srun --ntasks-per-node=2 -c1"),
        ("--ntasks-per-node=4", "srun --ntasks-per-node=4"),
        ("--ntasks-per-node=4", "srun --ntasks=2 --ntasks-per-node=1"),
        ("--ntasks-per-node=4", "unset SLURM_NTASKS SLURM_NPROCS\nsrun --ntasks-per-node=1"),
        ("--cpus-per-task=4", "srun --ntasks-per-node=1"),
    ],
)
def test_a_step_has_the_tasks_that_the_real_srun_starts(work, slurm, directives, line):
    def job(program):
        return work.write("job.sh", jobs.slurm(f"{line} {program}", f"--nodes=2 {directives}"))

    started = slurm.submit(job("echo started")).log.count("started\n")
    script = job("python train.py")
    (shown,) = json.loads(work.specc("show", "--format", "json", script).stdout)["jobs"]
    assert shown["totals"]["processes"] == started
    asked = 2 * int(re.search(r"per-node=(\d)", line)[1])
    assert ("ignored-task-count" in work.rules(script)) == (started != asked)


@pytest.mark.parametrize("flags", ["", "--gres=gpu:1", "--gres=gpu:2", "--gpus-per-task=1", "--gpus-per-task=2"])
def test_a_launcher_has_the_gpus_of_its_step(work, slurm, flags):
    def job(program):
        return work.write("job.sh", jobs.slurm(f"srun {flags} {program}", "--nodes=1 --ntasks=1 --gpus=2"))

    seen = slurm.submit(job("printenv CUDA_VISIBLE_DEVICES")).log.split(",")
    assert work.rules(job("torchrun --nproc_per_node 2 train.py")) == ([] if len(seen) == 2 else ["ranks-exceed-gpus"])


@pytest.mark.parametrize("tasks", [2, 3, 4])
def test_a_small_step_is_spread_over_the_nodes(work, slurm, tasks):
    def job(program):
        directives = "--nodes=2 --ntasks-per-node=4 --gres=gpu:1"
        return work.write("job.sh", jobs.slurm(f"srun --ntasks={tasks} {program}", directives))

    most_on_a_node = max(Counter(slurm.submit(job("printenv SLURM_NODEID")).log.split()).values())
    assert ("ranks-exceed-gpus" in work.rules(job("python train.py"))) == (most_on_a_node > 1)


@pytest.mark.parametrize(
    ("line", "is_found"), [("srun node.sh", True), ("srun env node.sh", False), ("node.sh", False)]
)
def test_only_srun_itself_finds_a_script_in_the_working_directory(work, slurm, line, is_found):
    work.write("run/node.sh", "#!/bin/bash\nOUT = logs\ntrue\n").chmod(0o755)
    script = work.write("run/job.sbatch", f"{JOB}{line}\n")
    assert (slurm.submit(script).status == 0) == is_found
    assert ("spaced-assignment" in work.rules(script)) == is_found
