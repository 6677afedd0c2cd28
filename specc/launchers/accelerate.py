"""`accelerate launch`, of Hugging Face. Its config file gives whatever the line leaves out."""

from collections.abc import Sequence

from specc.launchers.counts import count_faults
from specc.launchers.lines import Nodes, flag_with, python_command
from specc.model.counts import Count
from specc.model.launch import FindFile, Launcher, Sizes, stated_sizes
from specc.model.options import Grammar, Option, Options
from specc.source.origin import Origin
from specc.source.tree import Scalar, scalar, stitch

_MODULE = "accelerate.commands.launch"
_GRAMMAR = Grammar(
    "multi-gpu cpu tpu use-deepspeed use-fsdp use-megatron-lm use-parallelism-config same-network module|m "
    "no-python debug quiet|q enable-cpu-affinity dynamo-use-fullgraph dynamo-use-dynamic "
    "dynamo-use-regional-compilation downcast-bf16 tpu-cluster no-tpu-cluster tpu-use-sudo",
    "np|num-processes nnodes|num-machines node-rank|machine-rank master-addr|main-process-ip "
    "master-port|main-process-port config-file mixed-precision dynamo-backend dynamo-mode gpu-ids rdzv-backend "
    "rdzv-conf max-restarts monitor-interval num-cpu-threads-per-process role tee|t log-dir main-training-function "
    "mpirun-hostfile gradient-accumulation-steps gradient-clipping zero-stage zero3-init-flag "
    "zero3-save-16bit-model offload-optimizer-device offload-param-device offload-optimizer-nvme-path "
    "offload-param-nvme-path deepspeed-config-file deepspeed-hostfile deepspeed-multinode-launcher "
    "deepspeed-exclusion-filter deepspeed-inclusion-filter deepspeed-moe-layer-cls-names fsdp-version "
    "fsdp-offload-params fsdp-min-num-params fsdp-sharding-strategy fsdp-reshard-after-forward "
    "fsdp-auto-wrap-policy fsdp-transformer-layer-cls-to-wrap fsdp-backward-prefetch fsdp-state-dict-type "
    "fsdp-forward-prefetch fsdp-use-orig-params fsdp-cpu-ram-efficient-loading fsdp-sync-module-states "
    "fsdp-activation-checkpointing parallelism-config-dp-replicate-size parallelism-config-dp-shard-size "
    "parallelism-config-tp-size parallelism-config-cp-size parallelism-config-sp-size vm env",
    abbreviated=True,
)


def _settings_in_files(options: Options, find: FindFile) -> list[Option]:
    if not options.last("config-file"):
        return []
    from specc.programs.accelerate_config import accelerate_settings

    return accelerate_settings(options, find).as_options()


def _sizes(options: Options) -> Sizes:
    """Its count of processes is for all machines together."""
    ranks, per_node, nodes = stated_sizes(options)
    if ranks and ranks.value and nodes and nodes.value:
        per_node = Count(ranks.value // nodes.value, ranks.at)
    return Sizes(ranks, per_node, nodes)


ACCELERATE = Launcher(
    "accelerate",
    _GRAMMAR,
    runs_python=True,
    task_variables=("RANK", "LOCAL_RANK"),
    shared_variables=("WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT"),
    sizes=_sizes,
    settings_in_files=_settings_in_files,
    subcommand="launch",
    modules=(_MODULE,),
    name_is_plain_english=True,
    nodes_flag="--num_machines",
    faults=count_faults,
    grammar_is_complete=True,
    unlisted_flags=("fsdp-", "megatron-lm-", "fp8-", "parallelism-config-", "aws-"),
)


def write_line(words: Sequence[str], nodes: Nodes, flags: Sequence[Scalar], on_cpus: bool, at: Origin) -> list[str]:
    """The line that runs the command `words` in each process. Its flags win over any config file."""
    line: list[str] = [scalar("accelerate", at), "launch"]
    command = python_command(words)
    if command and command.interpreter:
        line = [command.interpreter, "-m", scalar(_MODULE, at)]
    if on_cpus:
        # Without this, each process would train alone. The flag `--cpu` would start only one of them.
        line = ["env", "ACCELERATE_USE_CPU=true", *line]
    line += _size_flags(nodes, _GRAMMAR.parse(flags).given)
    if command is None:
        return [*line, *flags, "--no_python", *words]
    if command.is_module:
        return [*line, *flags, "--module", *command.program]
    return [*line, *flags, *command.program]


def _size_flags(nodes: Nodes, given: Sequence[Option]) -> list[str]:
    names = {option.name for option in given}
    values = nodes.values
    flags: list[str] = [
        stitch(("--num_machines=", nodes.number), nodes.number.at),
        scalar(f"--num_processes={nodes.world_size}", nodes.processes.at),
    ]
    if nodes.are_several:
        flags += [flag_with("--machine_rank", values.node_rank), flag_with("--main_process_ip", values.master_addr)]
    if nodes.world_size > 1:
        flags.append(flag_with("--main_process_port", values.master_port))
    # With no way of training named, accelerate starts one process wherever it sees fewer than two GPUs.
    ways = {"config-file", "multi-gpu", "use-deepspeed", "use-fsdp", "use-megatron-lm", "tpu"}
    if nodes.world_size > 1 and names.isdisjoint(ways):
        flags.append("--multi_gpu")
    if nodes.are_several and names & {"config-file", "use-deepspeed"}:
        flags.append("--deepspeed_multinode_launcher=standard")  # any other one logs in to the nodes
    return flags
