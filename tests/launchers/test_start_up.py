"""What specc says of a launcher's own line, and whether the real launcher agrees."""

import ast
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import jobs, needs

ONE_NODE = "--nodes=1 --gres=gpu:2"
TORCHRUN_TAKES = [
    "--nnodes=1:2 --rdzv_backend=c10d --rdzv_conf timeout=9,join_timeout=9 t.py",
    "--nproc-per-node auto --max-restarts 0 --monitor-interval 0.5 --start-method fork t.py",
    "--tee 3 -r 0:1,1:3 --local-ranks-filter 0,1 t.py",
    "--no_python t.sh",
    "t.py --lr 1 --log-dir a --model b --rank 0",
    "-- t.py --log a",
]
TORCHRUN_REFUSES = [
    "--nnodes=0 t.py",
    "--nnodes=1-2 t.py",
    "--nnodes=2:1 t.py",
    "--nnodes= t.py",
    "--nproc_per_node=all t.py",
    "--nproc_per_node=0,1 t.py",
    "--nproc_per_node=2.0 t.py",
    "--node_rank=first t.py",
    "--max_restarts=-1 t.py",
    "--monitor_interval=5s t.py",
    "--start_method=thread t.py",
    "--tee=4 t.py",
    "--redirects=all t.py",
    "--local_ranks_filter=0-3 t.py",
    "--rdzv_conf=timeout t.py",
    "--rdzv_backend=C10D t.py",
    "--rdzv_backend=c10 t.py",
    "--module --no_python t",
    "--use_env t.py",
    "--num_gpus=2 t.py",
    "--machine_rank=0 t.py",
    "--bf16 t.py",
    "--lr=3e-4 t.py",
    "t.py --log a",
    "t.py --r=16",
    "t.py --master a",
]
ASK_TORCHRUN = """
import json, sys
from torch.distributed.elastic.rendezvous import rendezvous_handler_registry as backends
from torch.distributed.run import config_from_args, parse_args

def takes(words):
    try:
        config = config_from_args(parse_args(words))[0]
    except (Exception, SystemExit):
        return False
    return config.rdzv_backend in backends._registry

print(json.dumps([takes(words) for words in json.load(sys.stdin)]))
"""
SRUN_TAKES = ["-N1 -n1 -lu -K1", "--cpu_bind=none --kill-on-bad-exit=1 --mem=4GB", "--ntasks-per-n=1 --time=1-2"]
SRUN_REFUSES = [
    "--nnodes=1",
    "-np 1",
    "--ntasks_per_node=1",
    "--ntask-per-node=1",
    "--gpu=1",
    "--ntasks=0",
    "--ntasks=",
    "--cpus-per-task=1.5",
    "--mem=4Gi",
    "--time=1h",
]


def rules_of(work, body, directives=ONE_NODE):
    work.write("job.sh", jobs.slurm(body, directives))
    return set(work.rules("job.sh"))


@pytest.mark.parametrize("line", TORCHRUN_TAKES + TORCHRUN_REFUSES)
def test_a_line_of_torchrun(work, line):
    refusals = rules_of(work, f"torchrun {line}") & {"bad-launcher-flag", "ambiguous-argument", "elastic-bounds"}
    assert bool(refusals) == (line in TORCHRUN_REFUSES)


def test_torchrun_itself_agrees():
    pytorch, lines = needs.framework("pytorch"), TORCHRUN_TAKES + TORCHRUN_REFUSES
    asked = json.dumps([shlex.split(line) for line in lines])
    command = [pytorch.python, "-c", ASK_TORCHRUN]
    done = subprocess.run(command, input=asked, env=pytorch.variables, capture_output=True, text=True, check=True)
    assert [line for line, is_taken in zip(lines, json.loads(done.stdout), strict=True) if is_taken] == TORCHRUN_TAKES


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("deepspeed --num_gups 2 t.py", "error"),
        ("deepspeed --deepspeed_config ds.json t.py", "warning"),
        ("accelerate launch --num_proceses 2 t.py", "error"),
        ("accelerate launch --main_port 29501 t.py", "warning"),
        ("horovodrun -np 2 --epochs=3 python t.py", "warning"),
    ],
)
def test_a_flag_that_the_launcher_lacks_is_an_error_only_if_it_is_misspelt(work, line, severity):
    work.write("job.sh", jobs.slurm(line, ONE_NODE))
    assert [each["severity"] for each in work.findings("job.sh") if each["rule"] == "bad-launcher-flag"] == [severity]


@pytest.mark.parametrize(
    ("line", "environment", "module"),
    [
        ("torchrun", "pytorch", "torch/distributed/run.py"),
        ("deepspeed", "launchers", "deepspeed/launcher/runner.py"),
        ("accelerate launch", "launchers", "accelerate/commands/launch.py"),
        ("horovodrun", "horovod", "horovod/runner/launch.py"),
    ],
)
def test_no_flag_that_the_real_launcher_declares_is_unknown(work, line, environment, module):
    source = next(Path(needs.framework(environment).python).parents[1].glob(f"lib/*/site-packages/{module}"))
    calls = [node for node in ast.walk(ast.parse(source.read_text())) if isinstance(node, ast.Call)]
    declarations = [call for call in calls if ast.unparse(call.func).endswith(".add_argument")]
    names = [each.value for call in declarations for each in call.args if isinstance(each, ast.Constant)]
    flags = [name for name in names if name.startswith("-")]
    assert len(flags) > 20
    work.write("job.sh", jobs.slurm("\n".join(f"{line} {flag}=1 t.py" for flag in flags), ONE_NODE))
    assert [each["message"] for each in work.findings("job.sh") if "has no flag" in each["message"]] == []


@pytest.mark.parametrize("flags", SRUN_TAKES + SRUN_REFUSES)
def test_a_line_of_srun(work, flags):
    assert ("bad-launcher-flag" in rules_of(work, f"srun {flags} python t.py")) == (flags in SRUN_REFUSES)


@pytest.mark.skipif(shutil.which("srun") is None, reason="needs Slurm's `srun`")
def test_srun_itself_agrees(tmp_path):
    """It reads its flags in order, so with `--version` last it checks them and asks no server."""
    (tmp_path / "slurm.conf").write_text("ClusterName=none\nSlurmctldHost=localhost\n")
    variables = {"PATH": os.environ["PATH"], "SLURM_CONF": str(tmp_path / "slurm.conf")}

    def is_taken(flags):
        done = subprocess.run(["srun", *flags.split(), "--version"], env=variables, capture_output=True, check=False)
        return done.returncode == 0 and not done.stderr

    assert list(filter(is_taken, SRUN_TAKES + SRUN_REFUSES)) == SRUN_TAKES


@pytest.mark.parametrize(
    "flags",
    [
        "--container-image=./a.sqsh --container-mounts=/a:/b:ro+rprivate,./c,tmpfs:/d",
        "--container-image=$IMAGES/a.sqsh --container-mounts=$PWD:/b,$MORE",
        '--container-image="${IMAGE:-$(pwd)/a.sqsh}" --container-mounts="${MOUNT:=$(pwd):/b}"',
        "--container-image=nvcr.io#nvidia/pytorch:24.07-py3 --container-name=a:exec --no-container-mount-home",
    ],
)
def test_pyxis_takes_these(work, flags):
    assert "refused-container" not in rules_of(work, f"srun {flags} python t.py")


def test_a_ray_cluster_as_its_manual_starts_it_is_quiet(work):
    body = """
nodes=($(scontrol show hostnames "$SLURM_JOB_NODELIST"))
address=$(srun --nodes=1 --ntasks=1 -w "${nodes[0]}" hostname --ip-address)
srun --nodes=1 --ntasks=1 -w "${nodes[0]}" ray start --head --port=6379 --num-gpus "$SLURM_GPUS_ON_NODE" --block &
for ((i = 1; i < SLURM_JOB_NUM_NODES; i++)); do
  srun --nodes=1 --ntasks=1 -w "${nodes[$i]}" ray start --address "$address:6379" --resources='{"a": 1}' --block &
done
ray job submit --address "http://$address:8265" -- python t.py
"""
    assert rules_of(work, body, "--nodes=3 --gres=gpu:4") == set()
