"""What a launcher or a container is given to run, and the settings and sizes that go with it."""

import pytest

from specc.documents.files import read_source
from specc.rules.base import Context
from specc.source.tree import scalar
from specc.spec.project import implicit_cluster
from specc.targets.scripts.plain import check_plain_script, read_plain_script
from tests.support.jobs import (
    SHM,
    docker,
    each_job,
    each_mistake,
    job,
    mpijob,
    pytorchjob,
    role,
    rules_of,
    slurm,
    tfjob,
)
from tests.support.manifests import roles_of

RUN = "-bind-to none python train.py"
TENSOR, PIPELINE = "--tensor-model-parallel-size", "--pipeline-model-parallel-size"
ONE_NODE = "--nodes=1 --gres=gpu:2"
ACCELERATE = "accelerate launch --num_machines 3 --machine_rank $RANK --main_process_ip $MASTER_ADDR"


def with_env(**env):
    return pytorchjob(each={"env": env})


def with_init(*command, **fields):
    return tfjob(each={"pod": {"initContainers": [{"name": "a", "image": "a:1", "command": list(command), **fields}]}})


def mounting(source, **mount):
    mounts = [{"name": "shm", "mountPath": "/dev/shm"}, {"name": "data", "mountPath": "/data", **mount}]
    return {"volumeMounts": mounts, "pod": {"volumes": [SHM, {"name": "data", **source}]}}


def with_sidecar(job, role, **pod):
    spec = roles_of(job)[role]["template"]["spec"]
    spec["containers"].append({"name": "board", "image": "a:1", "command": ["tensorboard", "--logdir", "/logs"]})
    spec.update(pod)
    return job


def meeting(quote):
    line = "torchrun --nnodes=2 --nproc-per-node=2 --rdzv-backend=c10d --rdzv-endpoint=a --rdzv-id=$RANDOM train.py"
    return slurm(f"srun {'bash -c ' * bool(quote)}{quote}{line}{quote}", "--nodes=2 --gres=gpu:2")


CLAIM = {"persistentVolumeClaim": {"claimName": "data"}}
READ_ONLY = mounting(CLAIM, readOnly=True)

WRONG = {
    "unclosed-quote": [slurm("srun python train.py --name Bob's"), tfjob(each={"sh": 'python train.py --name "a'})],
    "joined-commands": [
        tfjob(each={"sh": "cd /app python train.py"}),
        tfjob(each={"sh": "export A=1 B=2 python train.py --lr 1"}),
        tfjob(each={"sh": "pip install deepspeed python train.py"}),
    ],
    "job-never-ends": [
        pytorchjob(each={"sh": "torchrun train.py; tail -f /dev/null"}),
        with_sidecar(mpijob(), "Launcher"),
        with_sidecar(pytorchjob(), "Master"),
    ],
    "no-rendezvous": [meeting("'")],
    "not-a-program": [
        tfjob("bash 'python train.py'"),
        tfjob("sh train.py"),
        tfjob("python -m train.py"),
        pytorchjob("torchrun /usr/bin/python3 train.py"),
        pytorchjob("python -m torch.distributed.run train.sh"),
        tfjob("source /opt/env.sh"),
        job("NCCL_DEBUG=INFO python train.py"),
        slurm("srun NCCL_DEBUG=INFO python train.py"),
        docker("deepspeed --num_gpus 2 python train.py"),
    ],
    "spaced-assignment": [
        slurm("export NCCL_DEBUG = INFO\nsrun python train.py"),
        slurm("EPOCHS = 3\nsrun python train.py"),
        tfjob(each={"sh": "export EPOCHS =3\npython train.py"}),
    ],
    "endless-init": [
        with_init("tensorboard", "--logdir=/logs"),
        with_init("sh", "-c", "cp -r /a /b && sleep infinity"),
        with_init("/usr/sbin/sshd", "-De"),
    ],
    "unusable-setting": [
        with_env(OMP_NUM_THREADS="500m"),
        with_env(CUDA_VISIBLE_DEVICES="[0,1]"),
        pytorchjob("torchrun --rdzv-backend=nccl --rdzv-endpoint=train-master-0 train.py"),
        with_env(GLOO_SOCKET_IFNAME="192.168.1.4"),
        with_env(PYTORCH_CUDA_ALLOC_CONF="expandable_segments=True"),
        mpijob(f"mpirun -np 4 -x NCCL_SOCKET_IFNAME=10.0.0.0/8 {RUN}"),
        slurm("export MASTER_PORT=123456\nsrun python train.py"),
        slurm("export MASTER_ADDR=tcp://gpu01\nsrun python train.py"),
        slurm("torchrun --nproc-per-node=2 --rdzv-endpoint=$HEAD:295000 train.py", ONE_NODE),
        slurm("export TF_CONFIG=\"{'task': 1}\"\nsrun python train.py"),
    ],
    "uneven-split": [
        pytorchjob(f"torchrun train.py {TENSOR} 4"),
        pytorchjob(f"torchrun train.py {TENSOR} 2 --micro-batch-size 4 --global-batch-size 32"),
        mpijob(f"mpirun -np 4 {RUN} {TENSOR}=2 {PIPELINE}=4"),
        slurm(f"srun python train.py {PIPELINE} 3"),
    ],
    "world-size-mismatch": [
        pytorchjob(each={"sh": f"{ACCELERATE} --num_processes 2 train.py"}),
        slurm("torchrun --nnodes=1 --node-rank=1 --nproc-per-node=2 train.py", ONE_NODE),
    ],
    "bad-launcher-flag": [
        mpijob(f"mpirun \u2013np 4 {RUN}"),
        mpijob(f"mpirun -np 4 -mca btl {RUN}"),
        mpijob("mpirun -np 4 -bind-to nothing python train.py"),
        mpijob(f"mpirun -np 4 -mca btl self,^openib {RUN}"),
        mpijob(f"mpirun -np 4 -mca btl ^openib,^vader {RUN}"),
        docker("horovodrun -np 2 -H localhost:gpu2:2 python train.py"),
    ],
    "read-only-output": [
        pytorchjob("torchrun train.py --output_dir=/data/run", each=READ_ONLY),
        tfjob("python train.py --save-dir /data", each=mounting({"configMap": {"name": "data"}})),
        mpijob(f"mpirun -np 4 {RUN} --save /data/run", Worker=role(replicas=2, gpus=2, **READ_ONLY)),
    ],
}
RIGHT = [
    meeting(""),
    meeting('"'),
    with_sidecar(mpijob(), "Worker"),
    with_sidecar(tfjob(), "Worker"),
    with_sidecar(mpijob(), "Launcher", shareProcessNamespace=True),
    pytorchjob(each={"sh": "torchrun train.py || sleep infinity"}),
    slurm("# it's fine\nsrun python train.py --name \"Bob's\""),
    tfjob(each={"sh": 'pip install deepspeed accelerate; set -- python train.py; "$@"'}),
    tfjob(each={"sh": "export A=1; python -m tools.train"}),
    mpijob(f"mpirun -np 4 -mca plm_rsh_args -q {RUN}"),
    pytorchjob("torchrun --no-python python train.py"),
    pytorchjob("torchrun -m tools.sh"),
    pytorchjob("torchrun train.sh", each={"env": {"PET_NO_PYTHON": "1"}}),
    slurm("srun env NCCL_DEBUG=INFO python train.py"),
    slurm("python - <<EOF\nEPOCHS = 3\nEOF\nsrun python train.py"),
    with_init("tensorboard", "--logdir=/logs", restartPolicy="Always"),
    with_init("timeout", "60", "tail", "-f", "/dev/null"),
    with_init("sh", "-c", "test -d /data || sleep infinity"),
    with_init("jupyter", "lab", "build"),
    with_env(NCCL_SOCKET_IFNAME="=eth0.100", PYTORCH_CUDA_ALLOC_CONF="max_split_size_mb:128"),
    slurm("export MASTER_PORT=$((10000 + SLURM_JOB_ID % 1000))\nsrun python train.py"),
    slurm("export MASTER_ADDR=a:1\ntorchrun --nproc-per-node=2 --rdzv-endpoint=$MASTER_ADDR train.py", ONE_NODE),
    pytorchjob(f"torchrun train.py {TENSOR} 2 --micro-batch-size 4 --global-batch-size 36"),
    slurm(f"srun python train.py {TENSOR} 2 $MORE --micro-batch-size 1 --global-batch-size 1"),
    pytorchjob(each={"sh": f"{ACCELERATE} --num_processes 6 train.py"}),
    mpijob(f"mpirun -np 4 -mca btl ^openib,vader {RUN}"),
    pytorchjob("torchrun train.py --data /data --output_dir /database", each=READ_ONLY),
    pytorchjob("torchrun train.py --output_dir /data/run", each=mounting(CLAIM)),
]


@each_mistake(WRONG)
def test_a_mistake_gets_its_rule_alone(work, rule, content):
    assert rules_of(work, content) == [rule]


@each_job(RIGHT)
def test_a_correct_job_is_clean(work, content):
    assert rules_of(work, content) == []


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("horovodrun -np 16 -H a:4,b:4 python train.py", ["ranks-exceed-slots"]),
        ("horovodrun -np 8 -H a:4, b:4 python train.py", ["bad-launcher-flag"]),
        ("mpirun -np 8 -H a:4, b:4 python train.py", ["bad-launcher-flag"]),
        ("torchrun --nnodes=2 --node_rank=2 --master_addr=a train.py", ["world-size-mismatch"]),
        ("torchrun train.py --nproc_per_node=4", ["flag-after-program"]),
        ("torchrun --nproc_per_node=4 train.py\n  --lr 0.1", ["broken-continuation"]),
        (f"torchrun --nnodes=1 --nproc_per_node=8 train.py {TENSOR} 3", ["uneven-split"]),
        (f"torchrun --nnodes=$N --nproc_per_node=4 train.py {TENSOR} 8", []),
        ("horovodrun -np 8 -H a:4,b:4 python train.py &", []),
        ("torchrun --nnodes=2 --node_rank=0 --master_addr=gpu-a train.py", []),
        ("pip install deepspeed", None),
        ("#!/usr/bin/env python\ntorchrun = 1", None),
    ],
)
def test_a_plain_script_is_held_against_itself(work, text, rules):
    source = read_source(work.write("run.sh", f"{text}\n".encode()))
    job = read_plain_script(scalar(source.text, source.whole))
    findings = job and check_plain_script(job, Context(implicit_cluster("docker")))
    assert (findings and [finding.rule.name for finding in findings]) == rules
