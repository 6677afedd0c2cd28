"""Device meshes and batches that a program lays over the job's ranks, outside Megatron."""

from collections.abc import Iterator
from math import prod

from specc.findings.finding import ERROR, NOTE, Finding, Severity
from specc.model.counts import product
from specc.programs.arguments import Arguments
from specc.programs.entry.trace import Call
from specc.programs.entry.values import Items, integer_in
from specc.programs.trainer_arguments import trainer_arguments
from specc.rules.frameworks.rendezvous import WORLD_SIZE_MISMATCH
from specc.rules.programs.megatron import UNEVEN_SPLIT, severity_for
from specc.rules.programs.releases import is_held_before
from specc.rules.programs.run import Run

_PARALLEL_SIZES = {"HybridParallelPlugin": ("tp_size", "pp_size"), "PipelineModule": ("num_stages",)}
_OWN_GRPO_TRAINER = r"\wGRPO\w*Trainer|GRPO\w+Trainer"
_TITAN_DEGREES = (
    "data_parallel_replicate",
    "data_parallel_shard",
    "context_parallel",
    "tensor_parallel",
    "pipeline_parallel",
)


def findings(run: Run) -> Iterator[Finding]:
    settings = run.line.settings
    yield from _verl(settings)
    yield from _fairseq(run, settings)
    if run.world_size and not run.command.conditional:
        yield from _torch_mesh(run, run.world_size)
        yield from _jax_mesh(run)
        yield from _torchtitan(settings.below("parallelism."), run.world_size)
        yield from _model_parallel_calls(run, run.world_size)
        yield from _nanotron(settings.below("parallelism."), run.world_size)
        yield from _generations(run, run.world_size)


def _mesh_size(call: Call, keyword: str, position: int) -> int | None:
    shape = call.argument(keyword, position)
    sizes = [integer_in(size) or 0 for size in shape.values] if isinstance(shape, Items) else [0]
    return prod(sizes) if sizes and min(sizes) > 0 else None


def _torch_mesh(run: Run, ranks: int) -> Iterator[Finding]:
    call = run.trace.first_certain(("torch",), "init_device_mesh") if run.trace and run.launch else None
    size = _mesh_size(call, "mesh_shape", 1) if call else None
    if call and size and size > ranks and run.trace and not run.trace.called("spawn"):
        message = f"this mesh takes {size} ranks, and the job starts {ranks}"
        yield UNEVEN_SPLIT.at(call.at, message, "work out its shape from `WORLD_SIZE`, or start more")


def _jax_mesh(run: Run) -> Iterator[Finding]:
    call = run.trace.first_certain(("jax",), "make_mesh", "create_device_mesh") if run.trace else None
    gpus = product(run.sizes.nodes, run.gpus.value)
    size = _mesh_size(call, "axis_shapes", 0) if call and call.omits("devices") else None
    if call and size and gpus and size > gpus:
        message = f"this mesh takes {size} devices, and the job has {gpus} GPUs"
        yield UNEVEN_SPLIT.at(call.at, message, "work out its shape from `jax.device_count()`, or reserve more")


def _torchtitan(settings: Arguments, ranks: int) -> Iterator[Finding]:
    names = [f"{name}_degree" for name in _TITAN_DEGREES]
    stated = [name for name in names if (settings.number(name) or 0) > 1]
    wanted = prod(settings.number(name) or 1 for name in stated)
    if stated and ranks % wanted:
        message = f"the parallel degrees multiply to {wanted}, and the job's {ranks} ranks are no multiple of that"
        yield UNEVEN_SPLIT.at(settings.values[stated[-1]], message, f"make their product divide {ranks}")


def _model_parallel_calls(run: Run, ranks: int) -> Iterator[Finding]:
    if run.trace is None or run.launch is None:
        return
    for function, names in _PARALLEL_SIZES.items():
        call = run.trace.first_certain(("colossalai", "deepspeed"), function)
        shards = prod(integer_in(call.keywords.get(name)) or 1 for name in names) if call else 1
        if call and ranks % shards:
            message = f"one copy of the model takes {shards} ranks, and the job's {ranks} are no multiple of that"
            yield UNEVEN_SPLIT.at(call.at, message, f"make the product of the parallel sizes divide {ranks}")


def _nanotron(settings: Arguments, ranks: int) -> Iterator[Finding]:
    sizes = [settings.number(name) or 0 for name in ("dp", "pp", "tp")]
    wanted = prod(sizes) * prod(settings.number(f"{name}_parallel_size") or 1 for name in ("expert", "context"))
    if wanted and wanted != ranks:
        message = f"the parallel sizes multiply to {wanted}, and the job starts {ranks} ranks"
        yield UNEVEN_SPLIT.at(settings.values["dp"], message, "make the two agree")


def _generations(run: Run, ranks: int) -> Iterator[Finding]:
    """TRL keeps all completions of one prompt in one batch."""
    given = trainer_arguments(run.line, run.trace) or run.line.settings
    generations, each = given.number("num_generations"), given.number("per_device_train_batch_size")
    steps = given.number("steps_per_generation", "gradient_accumulation_steps")
    script = run.line.script
    if script and not script.mentions("accumulation") and run.line.settings.lacks("gradient_accumulation_steps"):
        steps = steps or 1
    if not (generations and each and steps and run.launch) or "generation_batch_size" in given.values:
        return
    if (batch := ranks * each * steps) % generations:
        message = f"a batch of {batch} on {ranks} ranks does not divide into groups of {generations} generations"
        advice = f"use a divisor of {batch}"
        yield UNEVEN_SPLIT.at(given.values["num_generations"], message, advice, severity=_severity_of_groups(run))


def _severity_of_groups(run: Run) -> Severity:
    """Many projects have a trainer of their own, or a TRL before 0.15. Those make all completions on one rank."""
    script = run.line.script
    if is_held_before(run, "trl", (0, 15)):
        return NOTE
    if script is None:
        return NOTE if run.line.entry.endswith(".py") else ERROR
    return NOTE if script.mentions(_OWN_GRPO_TRAINER) or "trl" not in script.packages else ERROR


def _verl(settings: Arguments) -> Iterator[Finding]:
    gpus = product(settings.number("trainer.nnodes"), settings.number("trainer.n_gpus_per_node"))
    name = "actor_rollout_ref.rollout.tensor_model_parallel_size"
    size = settings.number(name)
    # A rollout with nodes of its own has another number of GPUs.
    if gpus and size and gpus % size and not any(each.endswith("rollout.nnodes") for each in settings.values):
        message = f"one copy of the rollout takes {size} GPUs, and the trainer's {gpus} are no multiple of that"
        severity = severity_for(settings.value("trainer.nnodes"), gpus, size)
        yield UNEVEN_SPLIT.at(settings.values[name], message, f"use a divisor of {gpus}", severity=severity)


def _fairseq(run: Run, settings: Arguments) -> Iterator[Finding]:
    names = ("distributed_world_size", "distributed_training.distributed_world_size")
    stated, wanted = settings.value(*names), settings.number(*names)
    gpus = product(run.sizes.nodes, run.gpus.value)
    if stated and wanted and gpus and wanted > gpus:
        message = f"fairseq waits for {wanted} processes, and this command reaches {gpus} GPUs"
        yield WORLD_SIZE_MISMATCH.at(stated, message, "write the number of all GPUs, and start it on every node")
