"""Ranks, slots, GPUs and launcher lines: each kind of mistake in other kinds, launchers and spellings."""

import pytest

from tests.support.jobs import (
    chainerjob,
    claiming,
    docker,
    each_job,
    each_mistake,
    job,
    mpijob,
    mpijob_v1,
    mxjob,
    pytorchjob,
    role,
    rules_of,
    sge,
    slurm,
    tfjob,
    trainjob,
)

RUN = "-bind-to none python train.py"
HOSTS = "--hostfile /etc/mpi/hostfile"
ROOT, USER = {"runAsUser": 0}, {"runAsUser": 1000}
INTEL = {"mpiImplementation": "Intel"}
NCCL = {"NCCL_DEBUG": "INFO"}
ONE_SLOT = {"spec": {"slotsPerWorker": 1}, "Worker": role(replicas=2, gpus=1)}


def launcher(line=f"mpirun -np 4 {RUN}", kind=mpijob, **settings):
    return kind(Launcher=role(line, **settings))


def worker(line=None, kind=mpijob, **settings):
    return kind(Worker=role(line, **{"replicas": 2, "gpus": 2, **settings}))


WRONG = {
    "ranks-exceed-slots": [
        mpijob_v1(f"mpiexec -n 5 {RUN}"),
        chainerjob(f"mpiexec --np 6 {RUN}"),
        mpijob(f"horovodrun --num-proc=8 {HOSTS} python train.py"),
        mpijob("mpirun -n 8 -ppn 2 python train.py", spec=INTEL),
        mpijob(f"mpirun -np 4 -npernode 1 {RUN}", Worker=role(replicas=2)),
        mpijob("mpirun -np 3 a : -np 3 b"),
        launcher(sh=f"set -e\ncd /app\nexec /usr/bin/mpirun \\\n  -np $((NODES * 4)) {RUN}", env={"NODES": "2"}),
        launcher(f"mpirun -np $(RANKS) {RUN}", env={"RANKS": "16"}),
        launcher(sh=f"set -o pipefail; conda run -n train timeout 1h mpirun -np 8 {RUN} 2>&1 | tee log"),
        mpijob("horovodrun -np 6 -H train-worker-0:2,train-worker-1:2 python train.py"),
        slurm(f"mpirun -np 8 {RUN}"),
        slurm("srun -n8 python train.py"),
        sge(f"mpirun -np 64 {RUN}", "-pe mpi 48"),
        docker(f"mpirun --allow-run-as-root -np 2 -H localhost {RUN}"),
    ],
    "unused-slots": [
        mpijob(f"mpirun -np 2 {RUN}", Worker=role(replicas=4, gpus=2)),
        chainerjob(f"mpiexec -n 2 {RUN}"),
        mpijob("horovodrun -np 4 python train.py"),
        mpijob(f"mpirun -np 4 -H localhost:4 {RUN}"),
        slurm("horovodrun -np 4 python train.py"),
    ],
    "no-launcher": [
        mpijob("python train.py"),
        chainerjob("python3 -u train.py"),
        mpijob(Launcher=role("deepspeed train.py", volumeMounts=None)),
        mpijob("torchrun --nproc-per-node=2 train.py"),
    ],
    "ranks-exceed-gpus": [
        mpijob(f"mpirun -np 8 --oversubscribe {RUN}"),
        mpijob(f"mpirun -np 4 -x CUDA_VISIBLE_DEVICES=0 {RUN}"),
        pytorchjob("torchrun --nproc_per_node 4 train.py"),
        pytorchjob("python -u -m torch.distributed.launch --nproc_per=4 train.py"),
        pytorchjob(spec={"nprocPerNode": "8"}),
        pytorchjob("accelerate launch --num_machines 3 --num_processes 12 --config_file /shared/a.yaml train.py"),
        pytorchjob(each={"env": {"CUDA_VISIBLE_DEVICES": "0"}}),
        trainjob(numProcPerNode=4),
        job("deepspeed --num_gpus=4 train.py", pods=1),
        job("horovodrun -np 4 python train.py", pods=1),
        slurm("srun python train.py", "--nodes=2 --ntasks-per-node=8 --gpus-per-node=4"),
        slurm("singularity exec --nv a.sif torchrun --nproc-per-node=8 train.py", "--gres=gpu:4"),
        docker("horovodrun -np 4 -H localhost:4 python train.py"),
        docker("torchrun --standalone --nproc-per-node=4 train.py"),
    ],
    "idle-gpus": [
        mpijob(f"mpirun {RUN}", spec={"slotsPerWorker": None}),
        pytorchjob(spec={"nprocPerNode": "1"}),
        trainjob("torchrun --nproc-per-node=1 train.py"),
        job("torchrun --standalone train.py", pods=1),
        mxjob(Worker=role("python train.py --gpus 0,1", replicas=2, gpus=4)),
        slurm("srun python train.py", "--nodes=2 --gres=gpu:4"),
        docker("mpirun -np 1 -bind-to none python train.py"),
    ],
    "gpu-on-idle-role": [mxjob(Server=role("python train.py", replicas=2, gpus=1)), tfjob(PS=role(gpus=1))],
    "others-gpus": [
        tfjob(each={"env": {"NVIDIA_VISIBLE_DEVICES": "all"}}),
        sge("CUDA_VISIBLE_DEVICES=0 python train.py", "-l gpu=1"),
    ],
    "too-many-threads": [
        pytorchjob(each={"env": {"OMP_NUM_THREADS": "8"}}),
        slurm("export OMP_NUM_THREADS=8\npython train.py", "--gres=gpu:1 --cpus-per-task=2"),
    ],
    "images-differ": [worker(image="example/train:1.1")],
    "missing-gpu": [
        chainerjob(f"mpiexec -n 3 {RUN}", master=role(f"mpiexec -n 3 {RUN}")),
        mpijob(f"mpirun -np 6 {RUN}", spec={"runLauncherAsWorker": True}),
        mpijob(f"mpirun -np 4 {RUN} --communicator pure_nccl --gpu", Worker=role(replicas=2)),
        pytorchjob(Master=role("torchrun train.py")),
        pytorchjob("python train.py --backend=nccl", each={"gpus": 0}),
        mxjob(Worker=role("python train.py --gpus 0,1", replicas=2)),
        mxjob(Worker=role("python train.py --gpus 0", replicas=2)),
        tfjob(each={"gpus": 0, "env": {"CUDA_VISIBLE_DEVICES": "0"}}),
        slurm("python train.py --device cuda", "--nodes=1"),
        docker("python train.py --cuda", "--shm-size 8g"),
    ],
    "ungranted-device": [
        mxjob("python train.py --gpus=1,2"),
        mxjob("python train.py --num-gpus 4"),
        tfjob("python train.py --device cuda:1"),
        tfjob(each={"env": {"CUDA_VISIBLE_DEVICES": "3"}}),
        mpijob(f"mpirun -np 4 {RUN} --gpu-ids 0,1,2"),
        job("python train.py --gpus 4", pods=1),
        docker("python train.py --gpus 2,3"),
    ],
    "mpirun-as-root": [
        launcher(securityContext=ROOT),
        launcher(sh=f"cd /app && mpiexec -n 4 {RUN}", pod={"securityContext": ROOT}, kind=mpijob_v1),
        docker("mpirun -np 2 -x PATH -bind-to none python train.py", "--gpus 2 --ipc=host --user root"),
    ],
    "core-binding": [
        mpijob_v1("mpirun python train.py", **ONE_SLOT),
        mpijob("mpirun -np 4 --bind-to core python train.py"),
        slurm("module load openmpi/4.1\nmpirun python train.py", "--nodes=2 --gres=gpu:1 --cpus-per-task=8"),
        sge("mpirun -np 2 -x PATH python train.py", "-pe smp 16"),
    ],
    "bad-launcher-flag": [
        mpijob("mpirun -n 4 -genv A b python train.py"),
        mpijob("mpirun -n 4 --allow-run-as-root python train.py", spec=INTEL),
        mpijob(f"mpirun -np=4 {RUN}"),
        mpijob(f"mpirun '-np 4' {RUN}"),
        mpijob(f"mpirun -np 4 -mca pml ob1 --mca pml ucx {RUN}"),
        chainerjob(f"mpirun -np 4 -mca btl_tcp_if_include eth0 {RUN}"),
        pytorchjob("torchrun --nprocs_per_node=2 train.py"),
    ],
    "flag-after-program": [
        mpijob(f"mpirun {RUN} -np 4"),
        pytorchjob("torchrun train.py --nproc_per_node=2"),
    ],
    "unforwarded-variable": [
        launcher(env={"PYTHONPATH": "/app"}, kind=mpijob_v1),
        launcher(env={"DATA_DIR": "/data"}),
        launcher(env={"PATH": "/opt/conda/bin:/usr/bin"}),
        launcher(sh=f"export NCCL_DEBUG=INFO\nmpirun -np 4 {RUN}"),
        launcher(sh=f"NCCL_DEBUG=INFO mpirun -np 4 {RUN}"),
        worker(env=NCCL),
        mpijob("mpirun -n 4 python train.py", spec=INTEL, Worker=role(replicas=2, gpus=2, env=NCCL)),
        chainerjob(master=role(f"mpiexec -n 4 {RUN}", gpus=2, env=NCCL)),
    ],
    "volume-only-on-launcher": [
        launcher("mpirun -np 4 -bind-to none python /data/train.py", **claiming("code")),
        chainerjob(master=role(f"mpiexec -n 4 {RUN} --out=/data/run", gpus=2, **claiming("out"))),
    ],
    "ssh-mismatch": [
        worker(securityContext=USER),
        mpijob(spec={"sshAuthMountPath": "/home/a/.ssh"}, Worker=role(replicas=2, gpus=2, securityContext=USER)),
        mpijob(f"mpirun -np 4 -mca plm_rsh_args '-p 2222' {RUN}", Worker=role("sshd -De -p 22", replicas=2, gpus=2)),
    ],
    "worker-does-not-idle": [
        worker("sleep infinity"),
        worker("/usr/sbin/sshd"),
        worker(args=["--epochs", "3"]),
        worker("python train.py", kind=mpijob_v1),
        worker("sleep 30", kind=mpijob_v1),
        chainerjob(workers=role(gpus=2)),
        chainerjob(workers=role("/bin/bash", gpus=2)),
        chainerjob(workers=role(sh="echo ready", gpus=2)),
    ],
    "dropped-field": [worker(args=["--epochs", "3"], kind=mpijob_v1)],
    "server-never-starts": [mxjob(Server=role(sh="echo up; tail -f /dev/null")), mxjob(Scheduler=role("python3"))],
    "kvstore-mismatch": [
        mxjob("python train.py --kvstore=local"),
        mxjob(Scheduler=None, Server=None, Worker=role("python train.py --kv-store dist_async", gpus=1)),
        job("python train.py --kv-store dist_sync", pods=1),
        mpijob(f"mpirun -np 4 {RUN} --kv-store dist_device_sync"),
        slurm("srun python train.py --kv_store=dist_sync"),
        docker("python train.py --kv-store dist_sync"),
    ],
}

RIGHT = [
    mpijob(),
    mpijob_v1(),
    chainerjob(),
    mxjob(),
    mpijob(f"mpirun {RUN}"),
    launcher(sh=f"mpirun -np $(wc -l < /etc/mpi/hostfile) {RUN}"),
    launcher(sh=f'if [ -n "$BIG" ]; then N=64; else N=4; fi\nmpirun -np $N {RUN}'),
    launcher(sh=f"mpirun -np 4 {RUN}\nmpirun -np 2 -npernode 1 rm -rf /tmp/cache"),
    mpijob(f"mpirun -np 64 --hostfile /work/hosts {RUN}"),
    mpijob(f"horovodrun -np 4 {HOSTS} python train.py"),
    mpijob("horovodrun -np 4 -H train-worker-0:2,train-worker-1:2 python train.py"),
    mpijob("mpirun -n 4 -ppn 2 -genv A b python train.py", spec=INTEL),
    mpijob(f"deepspeed {HOSTS} train.py"),
    mpijob(f"mpirun -np 2 -npernode 1 {RUN} --gpus 2"),
    mpijob("mpirun -np 2 -npernode 1 -bind-to none ./start.sh"),
    mpijob("mpirun -np 2 ./solver", **ONE_SLOT),
    mpijob("mpirun -np 2 --map-by slot:PE=8 python train.py", **ONE_SLOT),
    mpijob(f"mpirun -np 6 {RUN}", spec={"runLauncherAsWorker": True}, Launcher=role(f"mpirun -np 6 {RUN}", gpus=2)),
    launcher(f"mpirun --allow-run-as-root -np 4 {RUN}", securityContext=ROOT),
    launcher(securityContext=ROOT, env={"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}),
    launcher(f"mpirun -np 4 -x NCCL_DEBUG {RUN}", env=NCCL),
    launcher(f"mpirun -np 4 -mca mca_base_env_list 'A=1;NCCL_DEBUG' {RUN}", env=NCCL),
    launcher(f"horovodrun -np 4 {HOSTS} python train.py", env=NCCL),
    launcher(f"mpirun -np 4 {RUN} --epochs $(EPOCHS)", env={"EPOCHS": "3"}),
    launcher(sh=f"aws s3 sync s3://a /b\nmpirun -np 4 {RUN}", env={"AWS_REGION": "eu-west-1"}),
    launcher(sh=f"mpirun -np 4 $FLAGS {RUN}", env=NCCL),
    mpijob_v1(Launcher=role(f"mpirun -np 4 {RUN}", env=NCCL), Worker=role(replicas=2, gpus=2, env=NCCL)),
    worker(sh="env >> /etc/environment; /usr/sbin/sshd -De", env=NCCL),
    worker(sh="/usr/sbin/sshd; sleep infinity"),
    chainerjob(workers=role(sh="while true; do sleep 1 & wait; done", gpus=2)),
    launcher(**claiming("logs")),
    worker(image="example/train:1.0-gpu"),
    pytorchjob(each={"env": {"OMP_NUM_THREADS": "4"}}),
    slurm("CUDA_VISIBLE_DEVICES=0 python a.py &\nCUDA_VISIBLE_DEVICES=1 python b.py &\nwait", "--gres=gpu:2"),
    mxjob("python train.py --gpus 0,1"),
    tfjob("python train.py --gpus 1", Chief=role("python train.py --gpus 1")),
    tfjob("python train.py --gpu -1 --num-gpus 0", each={"gpus": 0}),
    tfjob("python train.py --cuda", each={"gpus": 0, "pod": {"runtimeClassName": "nvidia"}}),
    slurm("srun python train.py"),
    slurm("srun python train.py --gpus 4"),
    slurm("python train.py --device cuda", "--partition=gpu"),
    slurm("srun bash -c '$LAUNCHER train.py'", "--nodes=2 --gres=gpu:4"),
    slurm("srun -N1 -n1 python head.py &\nsrun -N1 -n1 python rest.py\nwait", "--nodes=2 --gres=gpu:1"),
    slurm("python tools/launch.py -n 2 --launcher local python train.py --kv-store dist_sync", "--nodes=1"),
    sge(f"mpirun -np 4 {RUN}", "-pe mpi 48"),
    docker("horovodrun -np 2 python train.py"),
    docker(f"mpirun -np 4 -H a:2,b:2 -x PATH {RUN}", "--gpus 2 --ipc=host --network=host"),
]


@each_mistake(WRONG)
def test_a_mistake_gets_its_rule_alone(work, rule, content):
    assert rules_of(work, content) == [rule]


@each_job(RIGHT)
def test_a_correct_job_is_clean(work, content):
    assert rules_of(work, content) == []


@pytest.mark.parametrize("gap", [" ", "\t ", "\n  "])
def test_a_flag_and_its_value_in_one_word_are_an_error(work, gap):
    path = work.write("job.sh", f'#!/bin/bash\ntorchrun "--nnodes{gap}1" train.py\n'.encode())
    (finding,) = work.findings(path)
    assert finding["severity"] == "error"
    assert finding["message"].endswith("reaches `torchrun` as one word")
