"""Hand-written scripts: what the readers make of them, and which get a finding."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specc.pipeline.reading import read_script, script_targets
from specc.source.origin import Source
from specc.source.tree import mapping
from tests.support import needs


def sbatch(*directives, run="srun python train.py"):
    return "#!/bin/bash\n" + "".join(f"#SBATCH {each}\n" for each in directives) + f"{run}\n"


def qsub(*directives, run="python train.py"):
    return "#!/bin/bash\n#$ -S /bin/bash\n" + "".join(f"#$ {each}\n" for each in directives) + f"{run}\n"


def docker(flags, command="python train.py"):
    return f"#!/bin/bash\ndocker run {flags} example/train:1.0 {command}\n"


def rules_of(work, text):
    work.write("job.sh", text.encode())
    return sorted(set(work.rules("job.sh")))


SBATCH_LINES = [
    "--mem=4gb", "--mem=4MiB", "--mem=4Gi", "--mem=1.5G", "--mem 4 G", "--mem 4G", "--mem=", "--mem=0", "-mem=4G",
    "--nodes = 2", "-nodes=2", "--node=1", "--part=gpu", "--ntasks_per_node=2", "--cpu-per-task=2", "--memory=4G",
    "--time=1h", "--time=1:2:3:4", "--time=UNLIMITED", "-t 1-12", "-t30", "--time=1.5", "--output", "-c 0",
    "-n 2.0", "--gres=gpu:k40", "--gres=gpus:2", "--gres=2", "--gres=gpu:2:k40", "--gres=gpu:0.5",
    "--gpu=1", "--gres gpu:k40:1", "--gpus=gpu:2", "--gpus=k40:1", "--gpus=1 -N2", "--gpus=2 --gres=gpu:4 -N1",
    "-N1-2", "--gpus=4 --gpus-per-node=4 -N2", "--gres=gpu:2 --gpus-per-task=1 -n4 -N1",
    "--gpus-per-task=1 -N2", "--gpus-per-task=1 -N2 -c2", "--gpus-per-task=1 -N2 -c2 --ntasks-per-node=2",
    "--gpus-per-task=2 -G4", "--gpus-per-task=2 -G3", "--gpus-per-task=1 -G2 -n3", "--gpus-per-task=1 -G3 -n3",
    "--gpus-per-task=1 -G2 -N2 --ntasks-per-node=2", "--gpus-per-task=1 -n4 -N1",
    "--mem=1G --mem-per-cpu=1G", "--cpus-per-gpu=1 -c2 -G1",
    "-N2 -n8 --ntasks-per-node=2", "-N2 -n4 --tasks-per-node=2", "--mail-type=FINISH", "--mail-type=end,fail",
    "--mail-type=END, FAIL", "--array=1..5", "--array=1-5%2", "--job-name=a b", "--job-name='a b' # why",
    "--job-name=it's", "--exclusive user", "--exclusive=user", "\u2013-nodes=1",
    "--priority=100", "--priority=0", "--priority=TOP", "--priority=high", "--priority=-5", "--priority=5000000000",
    "--partion=gpu", "--nodez=1", "--outpuz=log", "--arrey=1-2", "--acount=lab", "--include=node1",
    "--nice", "--nice=5", "--nice=0", "--nice=-0", "--nice=-5", "--nice=3000000000",
]  # fmt: skip
QSUB_LINES = [
    "-l h_rt=24:00", "-l h_rt=24h", "-l h_rt=1-00:00:00", "-l h_rt=1:90:00", "-l h_rt=::300", "-l walltime=1:00:00",
    "-l h_vmem=1.5G", "-l h_vmem=4GB", "-l h_vmem=4Gi", "-l h_vmem=4G h_rt=600", "-l h_vmem=4G, h_rt=600",
    "-l gpu:1", "-l h_vmem=4g,h_rt=600", "-l nodes=1:ppn=4", "-pe smp", "-pe 4", "-pe smp=4", "-pe smp 2-4",
    "-pe smp 0", "-pe smp four", "-j oe", "-j yes", "-j", "-m abe", "-m ALL", "-m e a", "-t 0-9", "-t 1-9:2",
    "-t 1-9%2", "-p 2000", "-N 1abc", "-N a:b", "-N all", "-N a.b-c_d", "-cwd /tmp", "--cwd", "-cwd  # here",
    "-o a b", '-o "a b"', "", "-hold_jid a", "-binding pe linear:2", "-o $HOME/$JOB_ID.log", "-v A=x,B",
    "hello there",
]  # fmt: skip


@pytest.mark.parametrize(("scheduler", "lines", "script"), [("slurm", SBATCH_LINES, sbatch), ("sge", QSUB_LINES, qsub)])
def test_errors_are_exactly_what_the_scheduler_refuses(request, work, scheduler, lines, script):
    real, disagreements = request.getfixturevalue(scheduler), []
    for line in lines:
        path = work.write("job.sh", script(line, run="true").encode())
        errors = [each["message"] for each in work.findings("job.sh") if each["severity"] == "error"]
        if bool(errors) != bool(real.verdict(path).returncode):
            disagreements.append((line, errors))
    assert disagreements == []


def test_only_newer_slurm_takes_an_equals_sign_in_gres(work, slurm):
    script = work.write("job.sh", sbatch("--gres=gpu=2", run="echo $SLURM_GPUS_ON_NODE"))
    if slurm.verdict(script).returncode == 0:
        assert slurm.submit(script).log == "2\n"
    work.write("job.sh", sbatch("--gres=gpu=2", run="torchrun --nproc_per_node 4 train.py"))
    found = [(each["rule"], each["severity"]) for each in work.findings("job.sh")]
    assert found == [("invalid-directive", "warning"), ("ranks-exceed-gpus", "error")]


@pytest.mark.parametrize("flag", ["--gpfs=yes", "--mps", "--image=lab/train", "--module=gpu", "--quotatype=spot"])
def test_a_flag_that_a_site_may_add_is_no_misspelling(work, flag):
    assert rules_of(work, sbatch(flag, run="true")) == []


def test_no_variable_that_the_real_slurm_sets_is_taken_for_a_misspelt_one(work, slurm):
    directives = ("--nodes=2 --ntasks-per-node=1 --cpus-per-task=1 --gpus-per-node=1",)
    outcome = slurm.submit(work.write("look.sh", sbatch(*directives, run="env; srun env")))
    names = sorted(set(re.findall(r"(?m)^(SLURM\w+)=", outcome.log)))
    assert len(names) > 40
    work.write("job.sh", sbatch(*directives, run="touch " + " ".join(f"${name}" for name in [*names, "SLURM_NODE_ID"])))
    assert [each["message"] for each in work.findings("job.sh")] == ["Slurm has no variable `SLURM_NODE_ID`"]


def test_a_typeset_dash_is_the_one_finding_about_its_launcher(work):
    line = "srun torchrun \u2013nproc_per_node 4 --nnodes 2 --rdzv_backend c10d --rdzv_endpoint $HEAD fit.py"
    assert rules_of(work, sbatch("-N2 --gpus-per-node=4 --ntasks-per-node=1", run=line)) == ["bad-launcher-flag"]


def test_errors_are_exactly_what_the_docker_client_refuses(work, engine):
    flags = [
        "-m 4Gi", "-m 4GiB", "-m4g", "--shm-size=1.5g", "--shm_size 8g", "--shm-size 8Gb", "--gpus 0.5", "--gpu 1",
        "-rm", "--gpus=all", "--gpus 'all,capabilities=utility'", "--gpus '\"device=0,1\"'", "--cpus 2x",
        "--rm --restart always", "--restart on-failure:3", "--ulimit memlock=unlimited", "--ulimit memlock=-1:-1",
        "-de A=1", "--net=host", "-gpus all",
    ]  # fmt: skip
    disagreements = []
    for flag in flags:
        path = work.write("job.sh", docker(flag))
        errors = [each["message"] for each in work.findings("job.sh") if each["severity"] == "error"]
        if bool(errors) == bool(engine.run(path)[0]):
            disagreements.append((flag, errors))
    assert disagreements == []


TWO = ("--nodes=2", "--ntasks-per-node=1", "--gres=gpu:4")
TORCHRUN = "torchrun --nnodes=2 --nproc_per_node=4 --rdzv_backend=c10d --rdzv_endpoint=$HEAD:29500 train.py"


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("ignored-directive", sbatch("-N1", run="module load cuda\n#SBATCH --mem=4G\npython train.py")),
        ("ignored-directive", sbatch("-N1", run="  #SBATCH --mem=4G\npython train.py")),
        ("ignored-directive", sbatch("-N1", run="#SBTACH --gres=gpu:1\npython train.py")),
        ("ignored-directive", sbatch("-N1", run="#sbatch --gres=gpu:1\npython train.py")),
        ("ignored-directive", "#!/bin/bash\n# SBATCH --nodes=2\n# SBATCH --gres=gpu:1\nsrun python train.py\n"),
        ("ignored-directive", qsub(run=" #$ -pe smp 4\nmpirun -np 4 python train.py")),
        ("cut-directive", sbatch("--job-name=run#2")),
        ("cut-directive", qsub('-o "run#2.log"')),
        ("cut-directive", qsub("-v IDS=0,1")),
        ("variable-in-directive", sbatch("--nodes=${NODES}")),
        ("variable-in-directive", sbatch("--output=~/logs/%j.out")),
        ("variable-in-directive", sbatch("--job-name=run-$(date +%F)")),
        ("variable-in-directive", qsub("-t 1-4", "-o log.$SGE_TASK_ID")),
        ("variable-in-directive", qsub("-pe smp $CORES")),
        ("invalid-directive", qsub(run="#$HOME/bin/prepare\npython train.py")),
        ("repeated-directive", sbatch("--nodes=2", "-N 1")),
        ("repeated-directive", qsub("-pe smp 4", "-pe smp 8")),
        ("missing-unit", sbatch("--time=48:00")),
        ("missing-unit", qsub("-l h_vmem=8")),
        ("missing-unit", qsub("-l h_rt=48")),
        ("missing-unit", docker("--shm-size=8")),
        ("wrong-shell", sbatch("-N1").replace("\n", "\r\n")),
        ("wrong-shell", "#SBATCH -N1\nsrun python train.py\n"),
        ("contradictory-request", sbatch("--nodes=4", "--ntasks=1")),
        ("contradictory-request", sbatch("--nodes=2", "--ntasks=4", "--ntasks-per-node=4")),
        ("world-size-mismatch", sbatch(*TWO, run=f"module load cuda\n{TORCHRUN}")),
        ("idle-nodes", sbatch("-N 4", run="cd $SLURM_SUBMIT_DIR\ntime python -u train.py | tee log")),
        ("idle-nodes", sbatch("--ntasks-per-node=4", "--gres=gpu:4", run="python fit.py --strategy ddp")),
        ("step-exceeds-job", sbatch("--gres=gpu:1", run="srun --gres=gpu:2 python train.py")),
        ("step-exceeds-job", sbatch("-c 4", run="srun -c 8 python train.py")),
        ("expanded-too-early", sbatch("-n 8", run="export RANK=$SLURM_PROCID\nsrun python train.py")),
        ("expanded-too-early", sbatch("-n 8", run='N=$SLURM_PROCID\nsrun python train.py --rank "$N"')),
        (
            "expanded-too-early",
            sbatch("-N 2", run='srun bash -c "accelerate launch --machine_rank $SLURM_NODEID a.py"'),
        ),
        ("node-list-as-host", sbatch(*TWO, run=f"srun {TORCHRUN}".replace("$HEAD", "$SLURM_NODELIST"))),
        ("unset-job-variable", sbatch("-n 4", run="mpirun -np $NSLOTS python train.py")),
        ("unset-job-variable", qsub("-pe mpi 4", run="mpirun -machinefile $PBS_NODEFILE python train.py")),
        ("ranks-exceed-slots", qsub("-pe mpi 48", run="mpirun -np 64 python train.py")),
        ("ranks-exceed-slots", sbatch("--ntasks=8", run="srun -n 16 python train.py")),
        ("ranks-exceed-gpus", sbatch("-N2", "--ntasks-per-node=4", "--gpus=4")),
        ("ungranted-device", docker("--gpus '\"device=2,3\"' --ipc=host -e CUDA_VISIBLE_DEVICES=2,3")),
        ("credential-in-env", sbatch("-N1", run="export WANDB_API_KEY=0a1b2c3d4e5f6a7b\npython train.py")),
        ("invalid-docker-flag", docker("-v data/train:/data")),
        ("invalid-docker-flag", docker('-v "~/data:/data"')),
        ("invalid-docker-flag", docker("-v /data:data")),
        ("invalid-docker-flag", sbatch("-N1", run="docker run -it example/train:1.0 python train.py")),
        ("idle-nodes", qsub("-pe mpi 16")),
        ("missing-gpu", docker("--rm", "python train.py --device cuda")),
        ("flag-after-image", docker("--gpus 1", "python train.py --shm-size 8g")),
        ("split-gpu-list", docker('--ipc=host --gpus "device=0,1"')),
        ("missing-device", docker("--device /dev/nvidia0 --device /dev/nvidiactl")),
    ],
)
def test_a_mistake_gets_its_rule(work, rule, text):
    assert rule in rules_of(work, text)


@pytest.mark.parametrize(
    "text",
    [
        sbatch("-N2", run="##SBATCH -N4\n# SBATCH -N8\n#!SBATCH -N9\nsrun python train.py"),
        sbatch(
            "-N1", run="python train.py\nsbatch <<EOF\n#!/bin/bash\n#SBATCH --job-name=$NEXT\nEOF\nsbatch --wait a.sh"
        ),
        sbatch("--nodes={{ nodes }}", "--account=<your account>", "--time=%(time)s", "--mem=__MEM__"),
        sbatch("--constraint='[a|b]'", "--comment='costs $5'", "--site-flag value"),
        sbatch("-N1 --mem=4G", "hetjob", "-N4 --mem=8G", run="srun --het-group=0,1 -N4 python train.py"),
        sbatch("--nodes=1-4", "--ntasks=8", "--gpus-per-task=1"),
        sbatch("--ntasks=8", "--gres=gpu:1", run="python train.py --workers 8"),
        sbatch("--ntasks-per-node=4", "--gres=gpu:4", run="python train.py --world-size 4"),
        sbatch("-N2", run="./start_everywhere.sh\npython train.py"),
        sbatch("-N2", run="python -m mytool.launch train.py"),
        sbatch("-N2", run='for h in $(scontrol show hostnames); do ssh "$h" python train.py & done; wait'),
        sbatch("-N2", run="srun bash -c 'python train.py --rank $SLURM_PROCID'"),
        sbatch("-N2", run='srun bash -c "python train.py --rank \\$SLURM_PROCID --of $SLURM_NNODES"'),
        sbatch("-N2", run='CMD="python a.py --rank \\$SLURM_PROCID"\nsrun bash -c "$CMD"'),
        sbatch("--array=0-9", "--output=%A_%a.out", "--time=30:00", "--mem=4000"),
        sbatch(*TWO, run=f"HEAD=$(hostname)\nsrun {TORCHRUN}"),
        qsub("-pe mpi* 16-64", "-l mem=2G,tmpfs=10G", "-M $USER@mail", run='mpirun -np "$NSLOTS" python train.py'),
        qsub("-pe smp 4", "-l gpu=1", run="python train.py --gpus 0,1,2,3"),
        qsub("-l rt_F=2", "-ac allow=L", run="mpirun -np 8 -bind-to none python train.py"),
        qsub("-cwd", run="# $Id: job.sh 12 $\n# $ -l gpu=1\npython train.py"),
        docker('-itd --rm $EXTRA_ARGS -v "$PWD":/w -v ${DATA:-/data}:/data -w /w --gpus "$GPUS" --ipc host'),
        docker("--gpus all -v cache:/cache -v ~/data:/data:ro", "python train.py --gpus 0,1 -v"),
    ],
)
def test_a_correct_script_gets_no_alarm(work, text):
    assert rules_of(work, text) == []
    assert json.loads(work.specc("show", "--format", "json", "job.sh").stdout)


@pytest.mark.parametrize(
    "text",
    [
        "#!/bin/sh\ndocker run -d -p 5432:5432 postgres\ndocker run --rm -v $PWD:/src golang:1.22 go build\n",
        "docker run --gpus all nvidia/cuda:12.4.0-base-ubuntu22.04 nvidia-smi\n",
        "docker run --gpus all -p 8888:8888 tensorflow/tensorflow:latest-gpu-jupyter\n",
        "docker run python:3.11 python setup.py --constraints c.txt\necho docker run --gpus all train\n",
        "#!/bin/bash\nfor rate in 1 2; do\nsbatch <<EOF\n#!/bin/bash\n#SBATCH -J run-$rate\npython a.py\nEOF\ndone\n",
        "#!/bin/bash\ncat >job.sh <<EOF\n#$ -N $1\nEOF\nqsub job.sh\n",
        "#!/bin/bash\n#$1 is the folder\n# SBATCH is not used here\nls $1\n",
    ],
)
def test_other_scripts_hold_no_job(text):
    source = Source("job.sh", text)
    assert [job for target in script_targets(text) for job in read_script(source, target, mapping(source.start))] == []


@pytest.mark.parametrize(
    ("text", "site", "expected"),
    [
        (sbatch("-N 2", "-n 8", "-c 3", "--gpus=8", "--mem-per-cpu=2G"), {}, (2, 4, 4, "12", "24Gi")),
        (
            sbatch("--ntasks=6", "--ntasks-per-node=2", "--gpus-per-task=a100:2", "--mem=500"),
            {},
            (3, 2, 4, "2", "500Mi"),
        ),
        (sbatch("--gres=gpu:2,tmp:9G", "--cpus-per-gpu=4", "--mem-per-gpu=1G"), {}, (1, 1, 2, "8", "2Gi")),
        (sbatch("--ntasks=16"), {}, (None, None, 0, None, None)),
        (qsub("-pe smp 8", "-l h_vmem=2g,gpu=1"), {}, (1, 8, None, "8", "15625000Ki")),
        (qsub("-pe smp 8", "-l h_vmem=2G,gpu=1"), {"gpu_per": "slot", "memory_per": "job"}, (1, 8, 8, "8", "2Gi")),
        (qsub("-pe x 48", "-soft -l gpu=1"), {"parallel_environments": {"x": 12}}, (4, 12, 0, "12", None)),
    ],
)
def test_a_nodes_share(work, text, site, expected):
    work.cluster(type="sge", sge=site)
    work.write("job.sh", text)
    shown = json.loads(work.specc("show", "--format", "json", "job.sh").stdout)
    (role,) = (shown["jobs"] if isinstance(shown, dict) else shown)[0]["roles"]
    assert tuple(role[key] for key in ("replicas", "slots", "gpus", "cpu", "memory")) == expected


def test_a_log_folder_that_the_script_makes_gets_a_note(work):
    work.write("job.sh", sbatch("--output=logs/%j.out", run="mkdir -p logs/\npython train.py"))
    assert (work.rules("job.sh"), work.rules("job.sh", notes=True)) == ([], ["missing-folder"])


def test_gpus_that_are_charged_for_each_slot(work):
    work.cluster(type="sge", sge={"gpu_per": "slot"}, nodes=[{"gpu": 4}])
    assert "charged-per-slot" in rules_of(work, qsub("-pe smp 8", "-l gpu=2"))
    assert rules_of(work, qsub("-pe smp 8", "-l gpu=0.25")) == []


def test_fix_mends_what_has_one_right_answer(work):
    wrong = sbatch("--mem=64Gi  # all of it", "--ntasks_per_node=2", run="#SBTACH -N2\nsrun python train.py")
    work.write("job.sh", wrong)
    work.write("box.sh", docker("--gpus device=0,1 --shm_size 8g"))
    assert work.specc("validate", "--fix", "job.sh", "box.sh").status == 0
    assert work.read("job.sh") == sbatch("--mem=64G  # all of it", "--ntasks-per-node=2", "-N2")
    assert work.read("box.sh") == docker("--gpus '\"device=0,1\"' --shm-size 8g")


def test_the_tutorial_scripts_are_read(work):
    scripts = sorted((needs.corpus() / "tutorials").glob("*.sh"))
    assert work.rules(*scripts) == []
    assert "3 jobs in 3 files" in "".join(work.specc("validate", *scripts)[1:])


PIECES = [
    *" =,:-#'\"$\\\n0",
    "-l",
    "-pe",
    "-N",
    "-v",
    "--gres",
    "gpu",
    "--gpus",
    "--mount",
    "h_vmem",
    "-n",
    "--nodes",
    "²",
]
scraps = st.lists(st.sampled_from([*PIECES, " ", " ", "9" * 30, "1.", "-e", "-it"]), max_size=10).map("".join)


@given(st.sampled_from([sbatch, qsub, docker]), scraps, scraps)
def test_no_damaged_line_crashes_a_reader(work, script, first, second):
    work.write("job.sh", script(first, second).encode())
    assert work.specc("validate", "job.sh").status in (0, 1)
