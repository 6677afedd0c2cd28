"""Batches that OpenRLHF, verl and their like split over all GPUs, and the heads that tensor parallelism splits."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.model.counts import product
from specc.programs.arguments import Arguments
from specc.programs.settings_file import load_settings, whole_number_in
from specc.rules.programs.deepspeed_config import BATCH_SIZE_MISMATCH
from specc.rules.programs.megatron import UNEVEN_SPLIT
from specc.rules.programs.run import Run
from specc.source.tree import Scalar, stitch

# The batch of all ranks, and that of one rank in one step.
_BATCH_NAMES = (
    ("train_batch_size", "micro_train_batch_size"),
    ("train.batch_size", "train.micro_batch_size"),
    ("data.train_batch_size", "data.micro_batch_size_per_gpu"),
)
_TENSOR_SIZES = (
    "tensor_model_parallel_size",
    "tensor_parallel_size",
    "actor_rollout_ref.rollout.tensor_model_parallel_size",
)
_MODEL_NAMES = ("model", "model_name_or_path", "actor_rollout_ref.model.path")


def findings(run: Run) -> Iterator[Finding]:
    settings = run.line.settings
    yield from _over_ranks(run, settings)
    yield from _verl(settings)
    yield from _heads(run, settings)


def _splits_model(settings: Arguments) -> bool:
    signs = ("parallel", "ring_attn", "dynamic_batch")
    return any(sign in name and value != "1" for name, value in settings.values.items() for sign in signs)


def _over_ranks(run: Run, settings: Arguments) -> Iterator[Finding]:
    ranks = run.world_size
    if not ranks or run.launch is None or not run.line.arguments.complete or _splits_model(settings):
        return
    for whole_name, micro_name in _BATCH_NAMES:
        whole, micro = settings.number(whole_name), settings.number(micro_name)
        if whole and micro and whole % (micro * ranks):
            message = f"a batch of {whole} does not split into micro-batches of {micro} on {ranks} ranks"
            related = [(run.starting_word, "they are started here")]
            yield BATCH_SIZE_MISMATCH.at(
                settings.values[whole_name], message, f"use a multiple of {micro * ranks}", related=related
            )


def _verl(settings: Arguments) -> Iterator[Finding]:
    actor = settings.below("actor_rollout_ref.actor.")
    prompts, mini = settings.number("data.train_batch_size"), actor.number("ppo_mini_batch_size")
    is_dynamic = actor.value("use_dynamic_bsz")
    if not prompts or not settings.complete or (is_dynamic is not None and is_dynamic.lower() != "false"):
        return
    stated = settings.values["data.train_batch_size"]
    if mini and prompts < mini:
        message = f"a step has {prompts} prompts, which is less than one mini-batch of {mini}"
        related = [(actor.values["ppo_mini_batch_size"], "the mini-batch")]
        yield BATCH_SIZE_MISMATCH.at(stated, message, f"write at least {mini}", related=related)
    elif not any("megatron" in name or "megatron" in value for name, value in settings.values.items()):
        yield from _verl_on_gpus(settings, stated, prompts)


def _verl_on_gpus(settings: Arguments, stated: Scalar, prompts: int) -> Iterator[Finding]:
    gpus = product(settings.number("trainer.nnodes"), settings.number("trainer.n_gpus_per_node"))
    samples = product(prompts, settings.number("actor_rollout_ref.rollout.n"))
    if gpus and samples and samples % gpus:
        message = f"a step's {samples} samples do not split evenly over the trainer's {gpus} GPUs"
        yield UNEVEN_SPLIT.at(stated, message, f"make it, times `rollout.n`, a multiple of {gpus}")


def _heads(run: Run, settings: Arguments) -> Iterator[Finding]:
    """For a model whose folder is in the repository."""
    stated, size, model = settings.value(*_TENSOR_SIZES), settings.number(*_TENSOR_SIZES), settings.value(*_MODEL_NAMES)
    if stated is None or not size or model is None or not model.known or model.startswith("/"):
        return
    config = load_settings(run.find(stitch((model, "/config.json"), model.at)))
    if config is None:
        return
    heads = config.text("num_attention_heads")
    if (whole_number_in(heads) or 0) % size:
        message = f"the model's {heads} attention heads do not split over {size} GPUs"
        yield UNEVEN_SPLIT.at(stated, message, f"use a divisor of {heads}", related=[(heads, "the heads")])
