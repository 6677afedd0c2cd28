"""The real tools judge: specc reports an error for an example if, and only if, the tool's own checks refuse it."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import needs
from tests.support.workspace import Workspace


class Example(NamedTuple):
    tool: str  # a function of ask_tools.py
    text: str  # what that function gets
    line: str  # of the job
    files: dict
    reason: str | None  # a part of the tool's refusal
    directives: str = "--nodes=1 --gpus-per-node=4"
    variables: dict = {}  # noqa: RUF012


def accelerate(flags, config, reason=None):
    text = f"--config_file launch.yaml {flags}"
    files = {"launch.yaml": config.replace("; ", "\n"), "ds.json": '{"zero_optimization": {"stage": 2}}'}
    files["bare.json"] = '{"train_batch_size": "auto"}'
    return Example("accelerate", text, f"accelerate launch {text} train.py", files, reason)


def on_two_nodes(example):
    return example._replace(line=f"srun {example.line}", directives="--nodes=2 --gpus-per-node=4")


def launcher(flags, reason=None, hosts="gpu-a slots=4\ngpu-b slots=4\n"):
    return Example("deepspeed_launcher", flags, f"deepspeed {flags} train.py", {"hosts": hosts}, reason)


def deepspeed(settings, reason=None):
    script = "import deepspeed\nfrom project import args\ndeepspeed.initialize(args=args)\n"
    files = {"ds.json": json.dumps(settings), "train.py": script}
    return Example("deepspeed_config", "", "deepspeed train.py --deepspeed_config ds.json", files, reason)


def trainer(flags, reason=None, config="{}"):
    script = "from transformers import HfArgumentParser, TrainingArguments\nHfArgumentParser(TrainingArguments)\n"
    line = f"torchrun --standalone --nproc-per-node=4 train.py {flags}"
    return Example("trainer", flags, line, {"ds.json": config, "train.py": script}, reason)


def lightning(settings, nodes, tasks_on_node, reason=None, flag="--ntasks-per-node"):
    script = f"import lightning\nlightning.Trainer(**{settings})\n"
    variables = {"SLURM_NNODES": nodes, "SLURM_NTASKS": nodes * tasks_on_node, "SLURM_JOB_NAME": "train"}
    variables |= dict.fromkeys(("SLURM_NODEID", "SLURM_PROCID", "SLURM_LOCALID"), 0)
    if flag == "--ntasks-per-node":
        variables["SLURM_NTASKS_PER_NODE"] = tasks_on_node
    directives = f"--nodes={nodes} {flag}={tasks_on_node} --gpus-per-node=4"
    files = {"train.py": script}
    return Example("lightning", json.dumps(settings), "srun python train.py", files, reason, directives, variables)


def lightning_alone(node_rank, reason=None):
    script = "import lightning\nlightning.Trainer(devices=4)\n"
    line, variables = f"NODE_RANK={node_rank} python train.py", {"NODE_RANK": node_rank}
    return Example("lightning", '{"devices": 4}', line, {"train.py": script}, reason, variables=variables)


def process_group(arguments, variables, reason=None):
    script = f"import torch\ntorch.distributed.init_process_group('gloo', **{arguments})\n"
    line = " ".join([*(f"{name}={value}" for name, value in variables.items()), "python train.py"])
    return Example("process_group", json.dumps(arguments), line, {"train.py": script}, reason, variables=variables)


GPUS = "distributed_type: MULTI_GPU; num_processes: 4"
MACHINES = "distributed_type: MULTI_GPU; num_processes: 8; num_machines: 2; main_process_ip: gpu-a"
ZERO = "distributed_type: DEEPSPEED; num_processes: 4"
FSDP = "distributed_type: FSDP; num_processes: 4; fsdp_config: {fsdp_cpu_ram_efficient_loading: true, "
MICRO = {"train_micro_batch_size_per_gpu": 2}
BEST = "--load_best_model_at_end --eval_strategy steps"
MEETING = {"MASTER_ADDR": "gpu-a", "MASTER_PORT": "29500"}
EXAMPLES = [
    accelerate("", GPUS),
    accelerate("--multi_gpu --use_fsdp", GPUS, "only use one of"),
    accelerate("--multi_gpu --num_processes 1", GPUS, "at least 2 processes"),
    accelerate("--module --no_python", GPUS, "cannot be used together"),
    accelerate("", f"{GPUS}; gpu_ids: '0'", "Less than two GPU ids"),
    accelerate("", f"{GPUS}; gpu_ids: 0,1,2,3"),
    accelerate("", "distributed_type: 'NO'; gpu_ids: '0'"),
    accelerate("", "distributed_type: 'NO'; gpu_ids: 0", "has no attribute 'split'"),
    accelerate("", f"{GPUS}; mixed_precision: no", "has no attribute 'lower'"),
    accelerate("", f"{GPUS}; mixed_precision: 'no'"),
    accelerate("", f"{GPUS}; mixed_precision: float16", "Unknown mixed_precision"),
    accelerate("", f"{GPUS}; num_machine: 1", "unknown keys"),
    accelerate("", f"{GPUS}; zero_stage: 3", "unknown keys"),
    accelerate("", "num_processes: 4", "must be specified"),
    accelerate("", "distributed_type: MULTIGPU; num_processes: 4", "not a valid DistributedType"),
    accelerate("", "distributed_type: MULTI_GPU", "manually pass in"),
    accelerate("", "distributed_type: NO", "manually pass in"),
    accelerate("--num_processes 4", "distributed_type: MULTI_GPU"),
    accelerate("", ZERO + "; deepspeed_config: {deepspeed_config_file: ds.json}"),
    accelerate("", ZERO + "; deepspeed_config: {deepspeed_config_file: ds.json, zero_stage: 2}", "will be ignored"),
    accelerate(
        "", ZERO + "; mixed_precision: bf16; deepspeed_config: {deepspeed_config_file: ds.json}", "will be ignored"
    ),
    accelerate("", ZERO + "; deepspeed_config: {deepspeed_config_file: bare.json}", "specify the ZeRO"),
    accelerate("", FSDP + "fsdp_sync_module_states: true}"),
    accelerate("", FSDP + "fsdp_sync_module_states: false}", "fsdp_sync_module_states"),
    on_two_nodes(accelerate("", f"{MACHINES}; rdzv_backend: c10d", "as rank 0")),
    on_two_nodes(accelerate("--rdzv_backend c10d", MACHINES)),
    launcher("--num_gpus 4"),
    launcher("--hostfile hosts --include gpu-a:0,1"),
    launcher("--include localhost:0,1 --num_gpus 2", "Cannot specify"),
    launcher("--hostfile hosts --include gpu-a --exclude gpu-b", "mutually exclusive"),
    launcher("--hostfile hosts --include gpu-c", "not found in hostfile"),
    launcher("--include gpu-a:0", "not found in hostfile"),
    launcher("--num_nodes 2", "no extra nodes"),
    launcher("--hostfile hosts --launcher mpi", "Unknown launcher"),
    launcher("--hostfile hosts --launcher openmpi --num_gpus 2", "does not support limiting"),
    launcher("--hostfile hosts --no_ssh", "node_rank is not set"),
    launcher("--hostfile hosts", "bad entry", hosts="gpu-a:4\n"),
    launcher("--hostfile hosts", "multiple entries", hosts="gpu-a slots=4\ngpu-a slots=4\n"),
    launcher("--hostfile hosts", "empty", hosts="# none\n"),
    deepspeed({"train_batch_size": 16, "gradient_accumulation_steps": 2} | MICRO),
    deepspeed({"train_batch_size": 32, "gradient_accumulation_steps": 2} | MICRO, "is not equal"),
    deepspeed({"train_batch_size": 24} | MICRO),
    deepspeed({"train_batch_size": 12} | MICRO, "is not equal"),
    deepspeed({"train_batch_size": 2}, "greater than 0"),
    deepspeed({}, "needs to be provided"),
    deepspeed({"train_micro_batch_size_per_gpu": "auto"}, "TypeError"),
    deepspeed(MICRO | {"fp16": {"enabled": True}, "bf16": {"enabled": True}}, "simultaneously"),
    deepspeed(MICRO | {"zero_optimization": {"stage": 4}}, "stage"),
    deepspeed(MICRO | {"zero_optimization": {"stage": 2, "overlap_com": True}}, "Extra inputs"),
    deepspeed(MICRO | {"zero_optimization": {"stage": 2, "offload_optimizer": {"device": "CPU"}}}, "'cpu'"),
    deepspeed(MICRO | {"zero_optimization": {"stage": 3, "stage3_max_live_parameters": 1e9}}),
    trainer("--bf16"),
    trainer("--fp16 --bf16", "At most one"),
    trainer("--fp16 False --bf16"),
    trainer("--save_strategy step", "SystemExit"),
    trainer("--logging_steps 0", "non-zero"),
    trainer("--lr_scheduler_type reduce_lr_on_plateau", "requires an eval strategy"),
    trainer("--load_best_model_at_end", "strategy to match"),
    trainer(f"{BEST} --eval_steps 250"),
    trainer(f"{BEST} --eval_steps 300", "round multiple"),
    trainer("--dataloader_prefetch_factor 2", "can only be set"),
    trainer("--deepspeed ds.json --bf16", None, '{"bf16": {"enabled": true}, "train_batch_size": 32}'),
    trainer("--deepspeed ds.json", "mismatch", '{"bf16": {"enabled": true}}'),
    trainer("--deepspeed ds.json", "mismatch", '{"train_batch_size": 16}'),
    trainer("--deepspeed ds.json --max_grad_norm 0.5", "mismatch", '{"gradient_clipping": 1.0}'),
    trainer("--deepspeed ds.json --max_grad_norm 0.5", None, '{"gradient_clipping": "auto"}'),
    trainer("--deepspeed ds.json", "JSONDecodeError", '{"gradient_clipping": "auto",}'),
    lightning({"devices": 4, "num_nodes": 2}, 2, 4),
    lightning({"devices": 4}, 2, 4, "num_nodes=1"),
    lightning({"devices": 4}, 1, 1, "devices=4"),
    lightning({"devices": 4}, 1, 4, "is not supported", flag="--ntasks"),
    lightning_alone(0),
    lightning_alone(1, "waits for a rank 0"),
    process_group({}, MEETING, "RANK expected"),
    process_group({"rank": 0, "world_size": 1}, {}, "MASTER_ADDR expected"),
    process_group({"rank": 0, "world_size": 1}, MEETING),
]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    made = []
    for example in EXAMPLES:
        work = Workspace(tmp_path_factory.mktemp("example"))
        job = f"#!/bin/bash\n#SBATCH {example.directives} --time=60\n{example.line}\n"
        for name, text in {**example.files, "job.sh": job}.items():
            work.write(name, text)
        made.append(work)
    return made


@pytest.fixture(scope="module")
def refusals(folders, tmp_path_factory):
    """One process asks about all examples, since importing the tools takes most of the time."""
    tools, pytorch = needs.trainers(), needs.framework("pytorch")
    home = str(tmp_path_factory.mktemp("home"))
    variables = pytorch.variables | {
        "PYTHONPATH": str(tools),
        "HOME": home,
        "HF_HUB_OFFLINE": "1",
        "DS_ACCELERATOR": "cpu",
    }
    asked = [
        {
            "tool": example.tool,
            "text": example.text,
            "folder": str(work.root),
            "variables": {name: str(value) for name, value in example.variables.items()},
        }
        for example, work in zip(EXAMPLES, folders, strict=True)
    ]
    command = [pytorch.python, Path(__file__).with_name("ask_tools.py")]
    done = subprocess.run(command, input=json.dumps(asked), env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


EACH_EXAMPLE = pytest.mark.parametrize("position", range(len(EXAMPLES)), ids=lambda at: f"{EXAMPLES[at].tool}-{at}")


@EACH_EXAMPLE
def test_the_tool_refuses_for_the_stated_reason(refusals, position):
    reason, refusal = EXAMPLES[position].reason, refusals[position]
    if reason is None:
        assert refusal is None
    else:
        assert reason in (refusal or "nothing")


@EACH_EXAMPLE
def test_specc_reports_an_error_where_the_tool_refuses(folders, position):
    errors = [finding for finding in folders[position].findings("job.sh") if finding["severity"] == "error"]
    assert bool(errors) == (EXAMPLES[position].reason is not None), errors
