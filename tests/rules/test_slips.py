"""One slip at a time in a correct job of two nodes, and changes that only look like slips."""

import os
import subprocess

import pytest

from tests.support import jobs, needs

DIRECTIVES = "--nodes=2 --ntasks-per-node=1 --gpus-per-node=4 --cpus-per-task=32"
START = "export MASTER_ADDR=$(scontrol show hostnames $SLURM_JOB_NODELIST | head -n 1)\nexport MASTER_PORT=29500\n"
ELASTIC = START + (
    "srun torchrun --nnodes=$SLURM_NNODES --nproc_per_node=4 --rdzv_backend=c10d"
    " --rdzv_endpoint=$MASTER_ADDR:$MASTER_PORT train.py"
)
STATIC = START + (
    "srun bash -c 'torchrun --nnodes=2 --nproc_per_node=4 --node_rank=$SLURM_NODEID"
    ' --master_addr="$MASTER_ADDR" --master_port=$MASTER_PORT train.py\''
)
ACCELERATE = START + (
    "srun bash -c 'accelerate launch --multi_gpu --num_machines 2 --num_processes 8 --gpu_ids 0,1,2,3"
    " --machine_rank $SLURM_NODEID --main_process_ip $MASTER_ADDR --main_process_port $MASTER_PORT train.py'"
)
PORT = "export MASTER_PORT=29500"
SLIPS = [
    (ELASTIC, "$SLURM_NNODES", "$SLURM_NODES", "unset-job-variable"),
    (ELASTIC, "$SLURM_NNODES", "${SLURM_NUM_NODES:-2}", "unset-job-variable"),
    (ELASTIC, "$SLURM_JOB_NODELIST", '"$SLURM_JOB_NODELIS"', "unset-job-variable"),
    (ELASTIC, "$SLURM_JOB_NODELIST", "$SLURM_JOB_NODELIS", None),
    (STATIC, "$SLURM_NODEID", "$SLURM_NODE_ID", "unset-job-variable"),
    (ELASTIC, "$SLURM_NNODES", "${SLURM_NUM_NODES:-$SLURM_NNODES}", None),
    (ELASTIC, PORT, f"{PORT}; cd $SLURM_TMPDIR; echo $SLURM_NODE_ID", None),
    (ELASTIC, PORT, f"{PORT}; SLURM_NODES=2; mkdir $SLURM_NODES", None),
    (ELASTIC, " | head -n 1", "", "node-list-as-host"),
    (STATIC, " | head -n 1", "", "node-list-as-host"),
    (ELASTIC, " | head -n 1", " | sed -n 1p", None),
    (STATIC, "$SLURM_NODEID", "$SLURM_LOCALID", "same-node-rank"),
    (ACCELERATE, "$SLURM_NODEID", "$SLURMD_NODENAME", "bad-launcher-flag"),
    (STATIC, "$SLURM_NODEID", "$SLURM_PROCID", None),
    (ELASTIC, " train.py", " --node_rank=$SLURMD_NODENAME train.py", None),
    (ELASTIC, "endpoint=", "endpoint=tcp://", "unusable-setting"),
    (STATIC, '"$MASTER_ADDR"', "tcp://$MASTER_ADDR", "unusable-setting"),
    (STATIC, '"$MASTER_ADDR"', "$MASTER_ADDR:$MASTER_PORT", "unusable-setting"),
    (STATIC, '"$MASTER_ADDR"', "$MASTER_PORT", "unusable-setting"),
    (ELASTIC, " train.py", " --master_addr=$MASTER_ADDR:1234 train.py", None),
    (ELASTIC, PORT, f"{PORT} TORCH_DISTRIBUTED_DEBUG=1", "unusable-setting"),
    (ELASTIC, PORT, f"{PORT} TORCH_DISTRIBUTED_DEBUG=detail", None),
    (ELASTIC, PORT, f"{PORT} PYTORCH_CUDA_ALLOC_CONF=expandable_segments:true", "unusable-setting"),
    (ELASTIC, PORT, f"{PORT} PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True", None),
    (ELASTIC, " train.py", "", "not-a-program"),
    (ELASTIC, " train.py", "\n./train.py", "not-a-program"),
    (ELASTIC, " train.py", ' "$@"', None),
    (ACCELERATE, "0,1,2,3", "0,1,2, 3", "not-a-program"),
    (ACCELERATE, "--num_machines 2", '--num_machines "1+1"', "bad-launcher-flag"),
]


def rules_of(work, body):
    work.write("job.sh", jobs.slurm(body, DIRECTIVES))
    return work.rules("job.sh")


@pytest.mark.parametrize("body", [ELASTIC, STATIC, ACCELERATE])
def test_the_correct_job_is_quiet(work, body):
    assert rules_of(work, body) == []


@pytest.mark.parametrize(("body", "old", "new", "rule"), SLIPS, ids=[f"{at}-{row[3]}" for at, row in enumerate(SLIPS)])
def test_a_slip_is_reported_and_its_look_alike_is_not(work, body, old, new, rule):
    assert body.count(old) == 1
    found = rules_of(work, body.replace(old, new))
    assert rule in found if rule else found == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("SIZE=$((NODES * 4))", None),
        ("SIZE=$(expr $NODES \\* 4)", None),
        ("SIZE=$(expr $NODES '*' 4)", None),
        ("set -f; SIZE=$(expr $NODES * 4)", None),
        ("export EMPTY= SIZE=8", None),
        ("SIZE=$(expr $NODES * 4)", "broken-arithmetic"),
        ("SIZE=$($NODES * 4)", "broken-arithmetic"),
        ("SIZE=$(NODES + 6)", "broken-arithmetic"),
        ("SIZE=$($NODES+6)", "broken-arithmetic"),
        ("SIZE= 8", "spaced-assignment"),
        ("export SIZE= 8", "spaced-assignment"),
    ],
)
def test_a_number_is_reported_exactly_where_bash_loses_it(work, text, rule):
    found = rules_of(work, f'NODES=2\n{text}\necho "$SIZE"')
    variables = {"PATH": os.environ["PATH"]}
    done = subprocess.run(["bash", "job.sh"], cwd=work.root, env=variables, capture_output=True, text=True)
    assert (done.stdout, found) == (("\n", [rule]) if rule else ("8\n", []))


def test_pytorch_itself_refuses_the_scheme_and_the_level():
    pytorch = needs.framework("pytorch")

    def complaint(code, **variables):
        done = subprocess.run([pytorch.python, "-c", code], env=pytorch.variables | variables, capture_output=True)
        return done.stderr.decode()

    parse = "from torch.distributed.elastic.rendezvous.utils import *; parse_rendezvous_endpoint('tcp://head:29500', 1)"
    assert "hostname of the rendezvous endpoint" in complaint(parse, TORCH_DISTRIBUTED_DEBUG="detail")
    assert "must be OFF, INFO, or DETAIL" in complaint("import torch", TORCH_DISTRIBUTED_DEBUG="1")


@pytest.mark.parametrize(
    ("directive", "right", "wrong"),
    [
        ("#PBS -l walltime=1:00:00", "PBS_O_WORKDIR", "PBS_0_WORKDIR"),
        ("#PBS -l walltime=1:00:00", "PBS_O_WORKDIR", "PBS_WORKDIR"),
        ("#PBS -l walltime=1:00:00", "PBS_NODEFILE", "PBS_NODE_FILE"),
        ("#BSUB -W 60", "LSB_JOBID", "LSB_JOB_ID"),
        ("#$ -S /bin/bash", "SGE_O_WORKDIR", "SGE_WORKDIR"),
    ],
)
def test_a_misspelt_variable_of_another_scheduler(work, directive, right, wrong):
    work.write("job.sh", f"#!/bin/bash\n{directive}\ncd /data\npython train.py ${right} ${wrong}\n")
    found = [each for each in work.findings("job.sh") if each["rule"] == "unset-job-variable"]
    assert [(wrong in each["message"], each["help"]) for each in found] == [(True, f"did you mean `{right}`?")]


SEEDS = "SEEDS=(1 2 3 4)\n"
LOOKUP = "echo ${SEEDS[$SLURM_ARRAY_TASK_ID]}"


@pytest.mark.parametrize(
    ("tasks", "last", "text"),
    [
        ("0-3", 3, SEEDS + LOOKUP),
        ("1-4", 4, SEEDS + LOOKUP),
        ("0,2,7%2", 7, SEEDS + LOOKUP),
        ("0-4:3", 3, SEEDS + LOOKUP),
        ("0-4", 4, f"{SEEDS}SEEDS+=(5)\n{LOOKUP}"),
        ("0-4", 4, f"SEEDS=($(seq 1 5))\n{LOOKUP}"),
        ("1-2", 2, f"SEEDS=([1]=7 [2]=8)\n{LOOKUP}"),
        ("0-4", 4, SEEDS + "TASK=$SLURM_ARRAY_TASK_ID; echo ${SEEDS[$TASK]}"),
        ("1-4", 4, SEEDS + "echo ${SEEDS[$SLURM_ARRAY_TASK_ID-1]}"),
        ("1-4", 4, SEEDS + "TASK=$((SLURM_ARRAY_TASK_ID - 1)); echo ${SEEDS[$TASK]}"),
        ("0-7", 7, SEEDS + "echo ${SEEDS[$((SLURM_ARRAY_TASK_ID % 4))]}"),
        ("0-7", 7, SEEDS + "echo ${SEEDS[$SLURM_ARRAY_TASK_ID]:-9}"),
        ("0-7", 7, f"{SEEDS}[ $SLURM_ARRAY_TASK_ID -lt 4 ] || {{ echo done; exit; }}\n{LOOKUP}"),
    ],
)
def test_a_task_is_reported_exactly_where_bash_gives_it_no_item(work, tasks, last, text):
    work.write("job.sh", jobs.slurm(text, f"--array={tasks}"))
    variables = {"PATH": os.environ["PATH"], "SLURM_ARRAY_TASK_ID": str(last)}
    done = subprocess.run(["bash", "job.sh"], cwd=work.root, env=variables, capture_output=True, text=True)
    assert work.rules("job.sh") == (["task-beyond-list"] if done.stdout == "\n" else [])


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("docker run --gpus all --shm-size 8g lab/image:1 cd /work && torchrun --standalone fit.py", "not-a-program"),
        ("apptainer exec --nv image.sif source env.sh; torchrun --standalone fit.py", "not-a-program"),
        ("apptainer exec --nv image.sif bash -c 'cd /work && torchrun --standalone fit.py'", None),
        ("N=$(wc -l hosts)\nmpirun -np $N python fit.py", "bad-launcher-flag"),
        ("N=$(wc -l < hosts)\nmpirun -np $N python fit.py", None),
        ("N=$(wc -l hosts)\nmpirun -np ${N%% *} python fit.py", None),
        ("N=($(wc -l hosts))\nmpirun -np ${N[0]} python fit.py", None),
        ("mpirun -np $(wc -l hosts | cut -d' ' -f1) python fit.py", None),
    ],
)
def test_slips_around_a_launcher(work, line, rule):
    assert jobs.rules_of(work, f"#!/bin/bash\n{line}\n") == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("resources", "meant"),
    [
        ("select=1:ncpus=8:ngpu=1", "ngpus"),
        ("select=1:ncpu=8", "ncpus"),
        ("waltime=1:00:00", "walltime"),
        ("select=1:ncpus=8:ngpus=1:gpu_type=a100:mpiprocs=1", None),
        ("nodes=1:ppn=8:gpus=1,filesystems=home,place=scatter", None),
    ],
)
def test_a_misspelt_resource_of_pbs(work, resources, meant):
    work.write("job.pbs", f"#!/bin/bash\n#PBS -l {resources}\ncd $PBS_O_WORKDIR\npython fit.py\n")
    assert [each["help"] for each in work.findings("job.pbs")] == ([f"did you mean `{meant}`?"] if meant else [])
