"""GPT-NeoX's settings, which `deepy.py` merges from the files on its line and checks before it starts DeepSpeed."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.programs.arguments import Arguments, flattened
from specc.programs.settings_file import load_settings
from specc.rules.programs.deepspeed_config import BATCH_SIZE_MISMATCH, REFUSED_DEEPSPEED_CONFIG
from specc.rules.programs.megatron import UNEVEN_SPLIT, divides
from specc.rules.programs.run import Run
from specc.source.tree import Scalar, stitch

_PIPELINE, _TENSOR = "pipe_parallel_size", "model_parallel_size"


def findings(run: Run) -> Iterator[Finding]:
    settings = _settings(run) if run.line.name == "deepy.py" else None
    if settings is None:
        return
    yield from divides(settings, "num_attention_heads", _TENSOR, settings.number(_TENSOR))
    yield from divides(settings, "hidden_size", "num_attention_heads", settings.number("num_attention_heads"))
    stage = settings.value("zero_optimization.stage")
    if stage in ("2", "3") and stage and (settings.number(_PIPELINE) or 0) > 1:
        yield REFUSED_DEEPSPEED_CONFIG.at(stage, f"ZeRO stage {stage} does not work with a pipeline", "use stage 1")
    if gpus := _gpus(run, settings):
        yield from _against_gpus(settings, gpus)


def _settings(run: Run) -> Arguments | None:
    """None unless all of the files can be read."""
    folder = run.line.arguments.value("conf_dir")
    words = run.line.words
    if "-d" in words[:-1]:
        folder = words[words.index("-d") + 1]
    values: dict[str, Scalar] = {}
    for word in words:
        if word.endswith((".yml", ".yaml", ".json")):
            loaded = load_settings(run.find(stitch((folder, "/", word), word.at) if folder else word))
            if loaded is None:
                return None
            values.update(flattened(loaded))
    return Arguments(values, all(word.known for word in words))


def _gpus(run: Run, settings: Arguments) -> int | None:
    """Of all nodes. With a hostfile or a scheduler's launcher, DeepSpeed finds them by itself."""
    if stated := settings.number("global_num_gpus"):
        return stated
    if not settings.lacks("hostfile", "include", "exclude", "launcher", "deepspeed_slurm", "deepspeed_mpi"):
        return None
    each = settings.number("num_gpus") or run.offered_gpus.value
    return each * (settings.number("num_nodes") or 1) if each else None


def _against_gpus(settings: Arguments, gpus: int) -> Iterator[Finding]:
    shards = (settings.number(_PIPELINE) or 1) * (settings.number(_TENSOR) or 1)
    stated = settings.value(_PIPELINE, _TENSOR)
    if stated and gpus % shards:
        message = f"one copy of the model takes {shards} GPUs, and the job's {gpus} are no multiple of that"
        yield UNEVEN_SPLIT.at(stated, message, f"make the product of the parallel sizes divide {gpus}")
        return
    whole, micro = settings.number("train_batch_size"), settings.number("train_micro_batch_size_per_gpu")
    per_step = (micro or 1) * (settings.number("gradient_accumulation_steps") or 1) * (gpus // shards)
    if whole and whole % per_step:
        message = f"`train_batch_size` is {whole}, and on {gpus} GPUs it must be a multiple of {per_step}"
        yield BATCH_SIZE_MISMATCH.at(settings.values["train_batch_size"], message, "leave it out")
