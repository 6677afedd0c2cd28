"""DeepSpeed's configuration: against DeepSpeed's own checks, the job's ranks, and the Trainer's arguments."""

import json
import re
from collections.abc import Iterator
from math import isclose, prod

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import counted, near_misses, suggestion
from specc.programs.arguments import Arguments, flattened
from specc.programs.deepspeed_config import DeepSpeedConfig
from specc.programs.entry.values import Known, Record, is_none
from specc.programs.settings_file import number_in, part_of, whole_number_in
from specc.programs.trainer_arguments import trainer_arguments
from specc.rules.programs.engines import accelerate_of, deepspeed_config_of
from specc.rules.programs.megatron import SHARDS
from specc.rules.programs.releases import is_held_before
from specc.rules.programs.run import Run
from specc.source.tree import TEXT, Map, Scalar

REFUSED_DEEPSPEED_CONFIG = Rule("refused-deepspeed-config", ERROR, "DeepSpeed stops on its configuration")
IGNORED_DEEPSPEED_SETTING = Rule("ignored-deepspeed-setting", WARNING, "A setting has no effect where it stands")
BATCH_SIZE_MISMATCH = Rule("batch-size-mismatch", ERROR, "DeepSpeed's batch sizes do not fit the job's ranks")
TRAINER_MISMATCH = Rule("trainer-mismatch", ERROR, "DeepSpeed's configuration and the program's arguments differ")

_WHOLE, _MICRO, _STEPS = "train_batch_size", "train_micro_batch_size_per_gpu", "gradient_accumulation_steps"
_OFFLOADS = ("offload_optimizer", "offload_param")
_ZERO_KEYS = (
    "stage contiguous_gradients reduce_scatter reduce_bucket_size use_multi_rank_bucket_allreduce allgather_partitions "  # noqa: SIM905
    "allgather_bucket_size overlap_comm load_from_fp32_weights elastic_checkpoint offload_param offload_optimizer "
    "zenflow sub_group_size cpu_offload cpu_offload_param cpu_offload_params cpu_offload_use_pin_memory "
    "stage3_gather_fp16_weights_on_model_save ignore_unused_parameters legacy_stage1 round_robin_gradients "
    "zero_hpz_partition_size zero_quantized_weights zero_quantized_nontrainable_weights zero_quantized_gradients "
    "zeropp_loco_param mics_shard_size mics_hierarchical_params_gather memory_efficient_linear leaf_module "
    "pipeline_loading_checkpoint override_module_apply log_trace_cache_warnings enable_sanity_checks".split()
)
# These may be written with or without `stage3_`.
_STAGE_3_KEYS = (
    "prefetch_bucket_size param_persistence_threshold model_persistence_threshold max_live_parameters "  # noqa: SIM905
    "max_reuse_distance gather_16bit_weights_on_model_save module_granularity_threshold allgather_sequential "
    "use_all_reduce_for_fetch_params".split()
)
_ALL_ZERO_KEYS = (*_ZERO_KEYS, *_STAGE_3_KEYS, *(f"stage3_{key}" for key in _STAGE_3_KEYS))
_TOP_KEYS = (_WHOLE, _MICRO, _STEPS, "zero_optimization", "gradient_clipping", "optimizer", "scheduler", "fp16", "bf16")
# Each setting that the Trainer compares, with its argument and that argument's default.
_TRAINER_NUMBERS = (
    (_MICRO, "per_device_train_batch_size", 8),
    (_STEPS, "gradient_accumulation_steps", 1),
    ("gradient_clipping", "max_grad_norm", 1.0),
    ("optimizer.params.lr", "learning_rate", 5e-5),
    ("optimizer.params.eps", "adam_epsilon", 1e-8),
    ("optimizer.params.weight_decay", "weight_decay", 0.0),
    ("scheduler.params.warmup_max_lr", "learning_rate", 5e-5),
)
# DeepSpeed computes with these as they stand. In `zero_optimization` it converts text, and passes over `auto`.
_PLAIN_NUMBERS = (_WHOLE, _MICRO, _STEPS, "gradient_clipping")
_NEVER_AUTO = (*_PLAIN_NUMBERS, "optimizer.", "fp16.enabled", "bf16.enabled")
# The ways to use DeepSpeed without the Trainer, and the mark of a script for a Transformers before 4.7.
_NO_COMPARISON = r"""HfDeepSpeedConfig\(|deepspeed\.initialize\(|check_min_version\(["']4\.[0-6]\."""
_SPLITS_MODEL = r"\bmpu\b|PipelineModule|mesh_param|(?i:sequence|tensor|model)_parallel|Ulysses"


def findings(run: Run) -> Iterator[Finding]:
    yield from _one_configuration(run)
    config = deepspeed_config_of(run)
    if config is None:
        yield from _steps_of_launcher(run)
        return
    trainer = trainer_arguments(run.line, run.trace)
    if config.text is not None and (trainer or accelerate_of(run)):
        yield from _strict_json(config.text)
    if config.settings is None:
        return
    yield from _zero_keys(run, config.settings)
    yield from _zero_section(run, config.settings)
    yield from _combinations(config)
    yield from _offloading(config)
    yield from _pipeline(run, config)
    if _script_may_edit(run, config):
        return
    yield from _quoted_numbers(config, trainer)
    if trainer is None:
        yield from _unfilled(run, config.settings)
    elif _trainer_compares(run):
        yield from _numbers_against_trainer(config, trainer)
        yield from _precision_against_trainer(config, trainer)
    yield from _precision_of_launcher(run, config)
    if replicas := _replicas(run, config.settings):
        yield from _batch_sizes(run, config, trainer, replicas)


def _one_configuration(run: Run) -> Iterator[Finding]:
    """`deepspeed.initialize` takes its configuration from the call or from the script's arguments."""
    call = run.trace.first_certain(("deepspeed",), "initialize") if run.trace else None
    arguments = call.argument("args", 0) if call else None
    if call is None or not isinstance(arguments, Record):
        return
    named = arguments.entries.get("deepspeed_config")
    if is_none(named) and call.omits("config") and call.omits("config_params"):
        yield REFUSED_DEEPSPEED_CONFIG.at(call.at, "DeepSpeed gets no configuration", "add `--deepspeed_config FILE`")
    elif isinstance(named, Known) and named.value and isinstance(call.argument("config"), Record):
        message = "DeepSpeed gets a configuration from the script too, and refuses two"
        yield REFUSED_DEEPSPEED_CONFIG.at(named.at, message, "keep one", related=[(call.at, "the other")])


def _strict_json(text: Scalar) -> Iterator[Finding]:
    """DeepSpeed itself takes comments and trailing commas, but Hugging Face's libraries read the file first."""
    if not text.known or "$" in text or "{{" in text:
        return
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        place = part_of(text, error.pos, min(error.pos + 1, len(text)))
        advice = "JSON has no comments and no comma after the last entry, and writes `true` and `false` in lower case"
        yield REFUSED_DEEPSPEED_CONFIG.at(place, "this is not JSON, so the configuration cannot be read", advice)
    except (RecursionError, ValueError):
        return


def _zero_keys(run: Run, settings: Map) -> Iterator[Finding]:
    """A key that is near no known one may belong to a newer release."""
    zero = settings.map("zero_optimization")
    for key, _ in zero.entries():
        misses = [] if key in _ALL_ZERO_KEYS else near_misses(key, _ALL_ZERO_KEYS, cutoff=0.9)
        if misses or key in _TOP_KEYS:
            advice = f"did you mean `{misses[0]}`?" if misses else "move it to the top level"
            yield _unknown_zero_key(run, key, advice)
    for key, _ in settings.entries():
        misses = [] if key in _TOP_KEYS else near_misses(key, _TOP_KEYS, cutoff=0.9)
        if key in (*_OFFLOADS, "stage") and key not in zero:
            yield IGNORED_DEEPSPEED_SETTING.at(
                key, f"DeepSpeed ignores `{key}` here", "move it into `zero_optimization`"
            )
        elif misses and misses[0] not in settings:
            yield IGNORED_DEEPSPEED_SETTING.at(
                key, f"DeepSpeed ignores the key `{key}`", f"did you mean `{misses[0]}`?"
            )


def _unknown_zero_key(run: Run, key: Scalar, advice: str) -> Finding:
    if is_held_before(run, "deepspeed", (0, 7)):
        message = f"DeepSpeed ignores the key `{key}` here, and refuses it from 0.7"
        return IGNORED_DEEPSPEED_SETTING.at(key, message, advice)
    return REFUSED_DEEPSPEED_CONFIG.at(key, f"`zero_optimization` has no key `{key}`", advice)


def _zero_section(run: Run, settings: Map) -> Iterator[Finding]:
    launcher = accelerate_of(run)
    if launcher and launcher.value("deepspeed_config_file") and "zero_optimization" not in settings:
        message = "accelerate needs a section `zero_optimization` in DeepSpeed's file"
        yield REFUSED_DEEPSPEED_CONFIG.at(settings, message, "add one, with `stage` 0 to shard nothing")


def _combinations(config: DeepSpeedConfig) -> Iterator[Finding]:
    half, brain, amp = (config.switch(f"{name}.enabled") for name in ("fp16", "bf16", "amp"))
    stage = config.value("zero_optimization.stage")
    if half and brain:
        message = "DeepSpeed takes only one of `fp16` and `bf16`"
        yield REFUSED_DEEPSPEED_CONFIG.at(brain, message, "switch one off", related=[(half, "here")])
    if amp and (half or brain or config.zero_stage):
        message = "`amp` works with neither ZeRO nor `fp16` and `bf16`"
        yield REFUSED_DEEPSPEED_CONFIG.at(amp, message, "switch `amp` off")
    if stage and config.zero_stage not in (None, 0, 1, 2, 3):
        yield REFUSED_DEEPSPEED_CONFIG.at(stage, f"ZeRO has no stage {stage}", "write 0, 1, 2 or 3")


def _offloading(config: DeepSpeedConfig) -> Iterator[Finding]:
    for name, least_stage in zip(_OFFLOADS, (1, 3), strict=True):
        device = config.value(f"zero_optimization.{name}.device")
        if device is None or not device.known or device in ("none", "auto"):
            continue
        if device not in ("cpu", "nvme"):
            advice = suggestion(device, ("cpu", "nvme", "none"))
            yield REFUSED_DEEPSPEED_CONFIG.at(device, f"`{name}` has no device `{device}`", advice)
        elif config.zero_stage is not None and config.zero_stage < least_stage:
            message = f"ZeRO stage {config.zero_stage} ignores `{name}`, so this stays on the GPUs"
            yield IGNORED_DEEPSPEED_SETTING.at(device, message, f"use stage {least_stage}, or remove it")
        elif device == "nvme" and config.value(f"zero_optimization.{name}.nvme_path") is None:
            yield REFUSED_DEEPSPEED_CONFIG.at(
                device, f"`{name}` does not say where on NVMe to write", "add `nvme_path`"
            )


def _pipeline(run: Run, config: DeepSpeedConfig) -> Iterator[Finding]:
    stage, given = config.value("zero_optimization.stage"), run.line.arguments
    by_flag = (given.number("pipeline_model_parallel_size") or 0) > 1 and given.lacks("no_pipeline_parallel")
    by_call = run.trace is not None and run.trace.first_certain(("deepspeed",), "PipelineModule") is not None
    if stage and config.zero_stage in (2, 3) and (by_flag or by_call):
        yield REFUSED_DEEPSPEED_CONFIG.at(stage, f"ZeRO stage {stage} does not work with a pipeline", "use stage 1")


def _script_may_edit(run: Run, config: DeepSpeedConfig) -> bool:
    script = run.line.script
    return (
        config.text is not None
        and script is not None
        and script.mentions(rf"""["']({_WHOLE}|{_MICRO}|bf16|fp16)["']\]""")
    )


def _trainer_compares(run: Run) -> bool:
    """A script's own loop may take `TrainingArguments` too, and the Trainer compares them only from 4.7."""
    if run.line.script and run.line.script.mentions(_NO_COMPARISON):
        return False
    return not is_held_before(run, "transformers", (4, 7))


def _quoted_numbers(config: DeepSpeedConfig, trainer: Arguments | None) -> Iterator[Finding]:
    compared = [path for path, _, _ in _TRAINER_NUMBERS] if trainer else []
    for path in dict.fromkeys((*_PLAIN_NUMBERS, *compared)):
        value = config.value(path)
        if value is None or value.kind is not TEXT or number_in(value) is None:
            continue
        # In a file, `1e-4` without quotes may be read as text too.
        quoted = rf'"{path.rpartition(".")[2]}"\s*:\s*"{re.escape(value)}"'
        if config.text is None or re.search(quoted, config.text):
            yield REFUSED_DEEPSPEED_CONFIG.at(value, f"`{path}` is a text, and must be a number", "remove the quotes")


def _steps_of_launcher(run: Run) -> Iterator[Finding]:
    """Without a file for DeepSpeed, accelerate makes the configuration from its own settings."""
    settings = accelerate_of(run)
    if settings is None or settings.mode != "DEEPSPEED" or settings.value("deepspeed_config_file"):
        return
    trainer = trainer_arguments(run.line, run.trace)
    if trainer is None or trainer.value("deepspeed"):
        return
    configured, given = settings.value(_STEPS), trainer.value(_STEPS)
    one, other = whole_number_in(configured), whole_number_in(given)
    if configured and one and other and one != other:
        # Some releases stop on this, and others go on with one of the two.
        message = f"accelerate's `{_STEPS}` is {one}, and the Trainer's is {other}"
        yield TRAINER_MISMATCH.at(configured, message, f"write {other}", related=[(given, "here")], severity=WARNING)


def _unfilled(run: Run, settings: Map) -> Iterator[Finding]:
    """Only Hugging Face's libraries replace `auto`."""
    call = run.trace.first_certain(("deepspeed",), "initialize") if run.trace else None
    if call is None or run.line.script is None or run.line.script.mentions(r"""["']auto["']|HfDeepSpeed|HfTrainer"""):
        return
    related = [(call.at, "it is handed to DeepSpeed here")]
    for name, value in flattened(settings).items():
        if value == "auto" and name.startswith(_NEVER_AUTO):
            message = f"`{name}` is `auto`, which only Hugging Face's Trainer and accelerate fill in"
            yield REFUSED_DEEPSPEED_CONFIG.at(value, message, "write the value", related=related)
            return
    if not any(key in settings for key in (_WHOLE, _MICRO, "elasticity")) and not run.line.script.mentions(
        "batch_size"
    ):
        message = f"DeepSpeed needs `{_WHOLE}` or `{_MICRO}`"
        yield REFUSED_DEEPSPEED_CONFIG.at(settings, message, "add one", related=related)


def _numbers_against_trainer(config: DeepSpeedConfig, trainer: Arguments) -> Iterator[Finding]:
    for path, name, default in _TRAINER_NUMBERS:
        if path == _MICRO and trainer.switch("auto_find_batch_size"):
            continue
        configured, given = config.value(path), trainer.value(name)
        one = number_in(configured)
        other = default if trainer.lacks(name) else number_in(given)
        if configured and one is not None and other is not None and not isclose(one, other):
            yield _mismatch(configured, path, name, given, f"{other:g}")


def _precision_against_trainer(config: DeepSpeedConfig, trainer: Arguments) -> Iterator[Finding]:
    for name in ("fp16", "bf16"):
        configured, given = config.value(f"{name}.enabled"), trainer.value(name, f"{name}_full_eval")
        is_known = trainer.complete if given is None else given.known
        is_on = trainer.switch(name) is not None or trainer.switch(f"{name}_full_eval") is not None
        if configured and configured.lower() in ("true", "false") and is_known and configured.is_true != is_on:
            yield _mismatch(configured, f"{name}.enabled", name, given, "on" if is_on else "off")


def _mismatch(configured: Scalar, path: str, name: str, given: Scalar | None, value: str) -> Finding:
    said = value if given is not None else f"{value} by default"
    message = f"`{path}` is {configured}, and the Trainer's `{name}` is {said}"
    return TRAINER_MISMATCH.at(configured, message, 'write `"auto"`', related=[(given, "here")])


def _precision_of_launcher(run: Run, config: DeepSpeedConfig) -> Iterator[Finding]:
    settings = accelerate_of(run)
    precision = settings.flag("mixed_precision") if settings else None
    other = {"fp16": "bf16", "bf16": "fp16"}.get(precision or "")
    if other and (configured := config.switch(f"{other}.enabled")):
        message = f"`{other}.enabled` is {configured}, and accelerate's `--mixed_precision` is {precision}"
        yield TRAINER_MISMATCH.at(configured, message, 'write `"auto"`', related=[(precision, "here")])


def _replicas(run: Run, settings: Map) -> int | None:
    """The number of copies of the model, which is what DeepSpeed multiplies by."""
    shards = _ranks_of_one_copy(run)
    if not shards or not run.world_size or any("parallel" in key or key == "elasticity" for key in settings):
        return None
    return None if run.world_size % shards else run.world_size // shards


def _ranks_of_one_copy(run: Run) -> int | None:
    given, script = run.line.arguments, run.line.script
    if given.value(*SHARDS) is not None:
        return prod(given.number_or(name, 1) or 0 for name in SHARDS) or None
    is_split = any("parallel" in name or "stages" in name for name in given.values)
    return None if is_split or (script and script.mentions(f"{_SPLITS_MODEL}|spawn")) else 1


def _batch_of_one_rank(config: DeepSpeedConfig, trainer: Arguments | None) -> tuple[int | None, int | None]:
    """The samples of a micro-batch, and the accumulation steps. The Trainer fills in those that are `auto`."""
    micro, steps = whole_number_in(config.value(_MICRO)), whole_number_in(config.value(_STEPS))
    if trainer is None:
        return micro, steps
    return micro or trainer.number_or("per_device_train_batch_size", 8), steps or trainer.number_or(_STEPS, 1)


def _batch_sizes(run: Run, config: DeepSpeedConfig, trainer: Arguments | None, replicas: int) -> Iterator[Finding]:
    stated = config.value(_WHOLE)
    whole = whole_number_in(stated)
    if stated is None or whole is None:
        return
    micro, steps = _batch_of_one_rank(config, trainer)
    per_step = (micro or 1) * (steps or 1) * replicas
    ranks = counted(replicas, "rank")
    related = [(run.starting_word, f"starts {ranks}")]
    if micro and steps and whole != per_step:
        factors = f"{ranks} × {counted(micro, 'sample')} × {counted(steps, 'accumulation step')}"
        message = f"`{_WHOLE}` is {whole}, and {factors} make {per_step}"
        yield BATCH_SIZE_MISMATCH.at(stated, message, f"write {per_step}, or leave it out", related=related)
    elif whole % per_step:
        message = f"`{_WHOLE}` is {whole}, and on {ranks} it must be a multiple of {per_step}"
        yield BATCH_SIZE_MISMATCH.at(stated, message, f"set only `{_MICRO}` and `{_STEPS}`", related=related)
