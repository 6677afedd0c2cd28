"""The checks that Megatron-LM makes of its arguments before it trains."""

from collections.abc import Iterator
from math import prod

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule, Severity
from specc.programs.arguments import Arguments
from specc.programs.settings_file import number_in
from specc.rules.programs.run import Run
from specc.rules.programs.variables import sources_own_profile
from specc.shell.values import is_default
from specc.source.patterns import regex
from specc.source.tree import Scalar

UNEVEN_SPLIT = Rule("uneven-split", ERROR, "A model or a batch cannot be split evenly over the job's ranks")
REFUSED_MEGATRON_ARGUMENT = Rule("refused-megatron-argument", ERROR, "Megatron stops on a combination of arguments")

_TENSOR, _PIPELINE, _CONTEXT = "tensor_model_parallel_size", "pipeline_model_parallel_size", "context_parallel_size"
_EXPERT = "expert_model_parallel_size"
SHARDS = (_TENSOR, _PIPELINE, _CONTEXT, "ds_sequence_parallel_size")
# With an argument that has one of these in its name, the stages may have different numbers of layers.
_UNEVEN_STAGES = (
    "partition_method", "parallel_layout", "layer_list", "embedding_stage", "noop_layers", "hybrid",
    "encoder_num_layers", "split_rank", "deepspeed",
)  # fmt: skip
_ABOUT_STAGES = regex(r"pipeline|(^|_)pp_")
_EVEN_STAGES = (_PIPELINE, "num_layers_per_virtual_pipeline_stage", "no_scatter_gather_tensors_in_pipeline")
_EXCLUSIVE = (
    ("fp16", "bf16"),
    ("train_iters", "train_samples"),
    ("train_iters", "lr_decay_samples"),
    ("train_samples", "lr_decay_iters"),
    ("num_layers", "encoder_num_layers"),
    ("seq_length", "encoder_seq_length"),
    ("mock_data", "data_path"),
    ("multi_latent_attention", "group_query_attention"),
    ("num_layers_per_virtual_pipeline_stage", "num_virtual_stages_per_pipeline_rank"),
    ("use_torch_fsdp2", "use_distributed_optimizer"),
    ("use_torch_fsdp2", "fp16"),
)
# The first of each pair needs the second. `--save` is left out, since some forks do without `--save-interval`.
_NEEDS = (
    ("overlap_param_gather", "overlap_grad_reduce"),
    ("overlap_param_gather_with_optimizer_step", "overlap_param_gather"),
    ("tp_comm_overlap", "sequence_parallel"),
    ("fp16_lm_cross_entropy", "fp16"),
    ("optimizer_cpu_offload", "use_precision_aware_optimizer"),
    ("moe_use_upcycling", "save"),
)
# Each pair must not be given values above 0 together.
_WARM_UPS = (
    ("train_iters", "lr_warmup_samples"),
    ("train_samples", "lr_warmup_iters"),
    ("lr_warmup_fraction", "lr_warmup_iters"),
    ("lr_warmup_fraction", "lr_warmup_samples"),
)
_OWN_ENTRY_SCRIPT = regex(r"pretrain_(gpt|bert|t5)\.py")
_SIZES_FROM_ELSEWHERE = ("use_checkpoint_args", "yaml_cfg", "use_dataset_only")
_CONNECTIONS = "CUDA_DEVICE_MAX_CONNECTIONS"
_AT_MOST = (("seq_length", "max_position_embeddings"), ("min_lr", "lr"))


def findings(run: Run) -> Iterator[Finding]:
    given = run.line.arguments
    # NeMo and verl take the same names below a section of their Hydra settings.
    if any(f"model.{name}" in run.line.settings.values for name in SHARDS):
        yield from _ranks_and_batch(run, run.line.settings.below("model.")._replace(complete=False))
    is_megatron = (
        given.value(*SHARDS[:2]) is not None or {"micro_batch_size", "num_attention_heads"} <= given.values.keys()
    )
    if not is_megatron:
        return
    yield from _ranks_and_batch(run, given)
    yield from _layers(given)
    yield from _model_shards(given)
    # Wrappers of Megatron take its parallel sizes too, and fill in the rest from a model's own description.
    if given.value("num_attention_heads") is not None:
        yield from _combinations(given)
        yield from _missing_length(run, given)
        yield from _warm_up(given)
        yield from _connections(run, given)


def _flag(name: str) -> str:
    return f"`--{name.replace('_', '-')}`"


def _ranks_and_batch(run: Run, given: Arguments) -> Iterator[Finding]:
    world, stated = run.world_size, [given.values[name] for name in SHARDS if name in given.values]
    # An encoder with ranks of its own changes the sum.
    if not world or any(name.startswith("encoder_") and "parallel" in name for name in given.values):
        return
    sizes = [given.number_or(name, 1) for name in SHARDS]
    shards = prod(size or 1 for size in sizes)
    if world % shards:
        message = f"one copy of the model takes {shards} ranks, and the job's {world} are no multiple of that"
        advice = f"make the product of the parallel sizes divide {world}"
        yield UNEVEN_SPLIT.at(stated[-1], message, advice, severity=severity_for(_nodes_of(run), world, shards))
    elif None not in sizes:
        yield from _batch(given, world // shards)
        yield from _expert_ranks(run, given, world)


def _nodes_of(run: Run) -> Scalar | None:
    """As a plain script gives them to its launcher. Under a scheduler the directives decide."""
    return run.launch.options.value("nnodes") if run.launch and run.job.platform.is_plain_script else None


def severity_for(nodes: Scalar | None, ranks: int, needed: int) -> Severity:
    """A script for a large model may have `${NODES:-1}`, and count on its caller for the real number."""
    return NOTE if nodes == "1" and nodes and is_default(nodes) and needed > ranks else ERROR


def _batch(given: Arguments, copies: int) -> Iterator[Finding]:
    micro, whole = given.number("micro_batch_size"), given.number("global_batch_size")
    if micro and whole and whole % (micro * copies) and given.lacks("decrease_batch_size_if_needed"):
        message = f"a batch of {whole} does not split into micro-batches of {micro} on {copies} replicas"
        related = [(given.values["micro_batch_size"], "the micro-batch")]
        advice = f"use a multiple of {micro * copies}"
        yield UNEVEN_SPLIT.at(given.values["global_batch_size"], message, advice, related=related)


def _expert_ranks(run: Run, given: Arguments, world: int) -> Iterator[Finding]:
    experts = given.number(_EXPERT)
    # Megatron splits the experts' tensors like the others. A tool around it, such as ms-swift, may not split them.
    default = given.number(_TENSOR) if run.line.name.endswith(".py") else None
    tensor = given.number_or("expert_tensor_parallel_size", default or 1)
    if experts and tensor and world % (needed := experts * tensor * (given.number(_PIPELINE) or 1)):
        message = f"one copy of the experts takes {needed} ranks, and the job's {world} are no multiple of that"
        advice = f"make the product of the expert, expert tensor and pipeline sizes divide {world}"
        severity = severity_for(_nodes_of(run), world, needed)
        yield UNEVEN_SPLIT.at(given.values[_EXPERT], message, advice, severity=severity)


def _layers(given: Arguments) -> Iterator[Finding]:
    layers, stages = given.number("num_layers"), given.number(_PIPELINE)
    if not layers or not stages or not given.complete:
        return
    if any(map(_may_split_unevenly, given.values)):
        return
    virtual = given.number("num_layers_per_virtual_pipeline_stage")
    if layers % stages:
        message = f"{layers} layers do not divide into {stages} pipeline stages"
        advice = f"use a multiple of {stages}, or set `--decoder-last-pipeline-num-layers`"
        yield UNEVEN_SPLIT.at(
            given.values["num_layers"], message, advice, related=[(given.values[_PIPELINE], "the stages")]
        )
    elif virtual and (layers // stages) % virtual:
        message = f"a stage's {layers // stages} layers do not divide into virtual stages of {virtual}"
        yield UNEVEN_SPLIT.at(
            given.values["num_layers_per_virtual_pipeline_stage"], message, f"use a divisor of {layers // stages}"
        )


def _may_split_unevenly(name: str) -> bool:
    """Forks add flags of their own for this, so any unknown one about the pipeline counts."""
    is_unknown = _ABOUT_STAGES.search(name) is not None and name not in _EVEN_STAGES
    return is_unknown or any(sign in name for sign in _UNEVEN_STAGES)


def _model_shards(given: Arguments) -> Iterator[Finding]:
    pairs = [("num_attention_heads", _TENSOR), ("ffn_hidden_size", _TENSOR), ("num_experts", _EXPERT)]
    if given.lacks("kv_channels"):
        pairs.append(("hidden_size", "num_attention_heads"))
    if given.switch("group_query_attention"):
        pairs.append(("num_attention_heads", "num_query_groups"))
        # Newer releases also share one group between several ranks.
        if (given.number(_TENSOR) or 0) % (given.number("num_query_groups") or 1):
            pairs.append(("num_query_groups", _TENSOR))
    for whole, part in pairs:
        yield from divides(given, whole, part, given.number(part))
    if (given.number(_CONTEXT) or 0) > 1:
        yield from divides(given, "seq_length", _CONTEXT, 2 * (given.number(_CONTEXT) or 0))


def divides(given: Arguments, whole: str, part: str, divisor: int | None) -> Iterator[Finding]:
    number = given.number(whole)
    if number and divisor and number % divisor:
        message = f"{_flag(whole)} is {number}, and {_flag(part)} needs a multiple of {divisor}"
        yield UNEVEN_SPLIT.at(
            given.values[whole], message, "change one of the two", related=[(given.values[part], "here")]
        )


def _combinations(given: Arguments) -> Iterator[Finding]:
    refused = [pair for pair in _EXCLUSIVE if all(name in given.values for name in pair)]
    refused += [pair for pair in _WARM_UPS if all(number_in(given.value(name)) for name in pair)]
    for one, other in refused:
        message = f"Megatron takes only one of {_flag(one)} and {_flag(other)}"
        yield REFUSED_MEGATRON_ARGUMENT.at(
            given.values[other], message, "remove one", related=[(given.values[one], "here")]
        )
    for one, other in _needed(given):
        if one in given.values and given.lacks(other):
            yield REFUSED_MEGATRON_ARGUMENT.at(given.values[one], f"{_flag(one)} needs {_flag(other)}", "add it")
    yield from _bounds(given)


def _missing_length(run: Run, given: Arguments) -> Iterator[Finding]:
    """Only for Megatron's own entry scripts, since another one may have defaults."""
    if not _OWN_ENTRY_SCRIPT.fullmatch(run.line.name) or not all(map(given.lacks, _SIZES_FROM_ELSEWHERE)):
        return
    # A line without the other sizes is for a fork that knows them.
    has_sizes = {"hidden_size", "num_layers", "max_position_embeddings"} <= given.values.keys()
    if has_sizes and given.lacks("seq_length") and given.lacks("encoder_seq_length"):
        yield REFUSED_MEGATRON_ARGUMENT.at(run.line.entry, "Megatron needs `--seq-length`", "add it")


def _needed(given: Arguments) -> list[tuple[str, str]]:
    pairs = list(_NEEDS)
    if (given.number(_EXPERT) or 0) > 1:
        pairs.append((_EXPERT, "num_experts"))
    if given.value("recompute_granularity") == "full":
        pairs.append(("recompute_granularity", "recompute_method"))
    return pairs


def _bounds(given: Arguments) -> Iterator[Finding]:
    for lower, upper in _AT_MOST:
        low, high = number_in(given.value(lower)), number_in(given.value(upper))
        if low is not None and high is not None and low > high:
            message = f"{_flag(lower)} is {given.values[lower]}, which is above {_flag(upper)}"
            related = [(given.values[upper], "here")]
            yield REFUSED_MEGATRON_ARGUMENT.at(given.values[lower], message, "change one of the two", related=related)
    virtual = given.value("num_layers_per_virtual_pipeline_stage")
    if virtual is not None and given.number_or(_PIPELINE, 1) == 1 and given.number("num_layers") != number_in(virtual):
        advice = f"remove it, or raise {_flag(_PIPELINE)}"
        yield REFUSED_MEGATRON_ARGUMENT.at(virtual, "virtual stages need a pipeline of several stages", advice)


def _warm_up(given: Arguments) -> Iterator[Finding]:
    """The warm-up must end before the decay does, which by default lasts for the whole run."""
    if any(name in given.values for name in ("skip_train", "lr_warmup_tokens", "lr_decay_tokens")):
        return
    for unit in ("iters", "samples"):
        warm_up = f"lr_warmup_{unit}"
        decay = f"train_{unit}" if given.lacks(f"lr_decay_{unit}") else f"lr_decay_{unit}"
        length, end = given.number(warm_up), given.number(decay)
        if length and end and length >= end:
            message = f"{_flag(warm_up)} is {length}, and must be below {_flag(decay)}, which is {end}"
            related = [(given.values[decay], "here")]
            yield REFUSED_MEGATRON_ARGUMENT.at(given.values[warm_up], message, "shorten the warm-up", related=related)


def _connections(run: Run, given: Arguments) -> Iterator[Finding]:
    """Before the Blackwell GPUs, Megatron needs its kernels to start in the order of their calls."""
    split = next((given.values[size] for size in (_TENSOR, _CONTEXT) if (given.number(size) or 0) > 1), None)
    if split is None or _may_open_more_connections(run, given):
        return
    value = run.variable(_CONNECTIONS)
    message = f"with tensor or context parallelism Megatron needs `{_CONNECTIONS}=1`, except on Blackwell GPUs"
    if value is not None and value.known and value != "1":
        yield REFUSED_MEGATRON_ARGUMENT.at(value, message, "write 1", severity=WARNING)
    elif value is None and run.sees_all_variables:
        severity = NOTE if sources_own_profile(run.role) else WARNING
        yield REFUSED_MEGATRON_ARGUMENT.at(split, message, "export it for every rank", severity=severity)


def _may_open_more_connections(run: Run, given: Arguments) -> bool:
    is_exempt = any("fsdp" in name or name.startswith(("deepspeed", "overlap_moe")) for name in given.values)
    # Blackwell does without the variable, and AMD's GPUs do not know it.
    is_other_gpu = (run.host.pod.gpu_model or "").upper().startswith(("B", "GB", "MI"))
    return is_exempt or is_other_gpu or not given.complete
