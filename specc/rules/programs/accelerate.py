"""The checks that `accelerate launch` makes of its flags and its config file, and the settings that it passes over."""

from collections.abc import Iterator
from math import prod

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.findings.wording import counted, listed, near_misses, suggestion
from specc.programs.accelerate_config import MODE_FLAGS, AccelerateSettings
from specc.programs.settings_file import whole_number_in
from specc.rules.programs.engines import accelerate_of
from specc.rules.programs.megatron import UNEVEN_SPLIT
from specc.rules.programs.releases import is_held_before
from specc.rules.programs.run import Run
from specc.rules.topology.devices import ID_LIST, UNGRANTED_DEVICE
from specc.rules.topology.gpus import IDLE_GPUS, RANKS_EXCEED_GPUS
from specc.source.origin import Located
from specc.source.tree import BOOLEAN, INTEGER, Map

REFUSED_ACCELERATE_SETTING = Rule("refused-accelerate-setting", ERROR, "`accelerate launch` stops on its settings")
IGNORED_ACCELERATE_SETTING = Rule("ignored-accelerate-setting", WARNING, "`accelerate launch` passes over a setting")

_KEYS = (
    "compute_environment distributed_type mixed_precision use_cpu debug num_processes machine_rank num_machines "  # noqa: SIM905
    "gpu_ids main_process_ip main_process_port rdzv_backend same_network main_training_function enable_cpu_affinity "
    "fp8_config deepspeed_config fsdp_config parallelism_config megatron_lm_config mpirun_config downcast_bf16 "
    "tpu_name tpu_zone tpu_use_cluster tpu_use_sudo command_file commands tpu_vm tpu_env dynamo_config fp16 "
    "dynamo_backend ipex_config".split()
)
# The file takes these only inside `deepspeed_config`, and not at all beside `deepspeed_config_file`.
_DEEPSPEED_KEYS = (
    "gradient_accumulation_steps gradient_clipping zero_stage offload_optimizer_device offload_param_device "  # noqa: SIM905
    "offload_param_nvme_path offload_optimizer_nvme_path zero3_save_16bit_model".split()
)
# What people write for a key, after other launchers or after accelerate's own flags.
_OTHER_NAMES = {
    "num_gpus": "num_processes",
    "num_nodes": "num_machines",
    "nnodes": "num_machines",
    "node_rank": "machine_rank",
    "master_addr": "main_process_ip",
    "master_port": "main_process_port",
    "multi_gpu": "distributed_type",
}
_DEVICES = ("CPU", "GPU", "NPU", "MLU", "SDAA", "MUSA", "XPU", "HPU", "NEURON")
_TYPES = ("NO", "DEEPSPEED", "FSDP", "XLA", "TPU", "MEGATRON_LM", *(f"MULTI_{device}" for device in _DEVICES))
_PRECISIONS = ("no", "fp16", "bf16", "fp8")
_SECTION_OF_TYPE = {"DEEPSPEED": "deepspeed_config", "FSDP": "fsdp_config"}
_MESH = tuple(f"parallelism_config_{name}_size" for name in ("dp_replicate", "dp_shard", "tp", "cp", "sp"))


def findings(run: Run) -> Iterator[Finding]:
    settings = accelerate_of(run)
    if settings is None:
        return
    yield from _flags(run, settings)
    yield from _precision(settings)
    yield from _gpus_of_processes(run, settings)
    yield from _sharding_on_cpus(run, settings)
    config = settings.config
    if config is None or config.text("compute_environment") == "AMAZON_SAGEMAKER":
        return
    yield from _keys(config)
    yield from _type_and_processes(settings, config)
    yield from _gpu_ids(settings)
    yield from _beside_deepspeed_file(settings, config)
    yield from _fsdp(settings)
    yield from _mesh(settings)
    yield from _passed_over(settings, config)
    yield from _one_process(settings, config, run.context.compiled)


def _refuse(place: Located, message: str, advice: str, other: Located | None = None) -> Finding:
    return REFUSED_ACCELERATE_SETTING.at(place, message, advice, related=[(other, "here")])


def _flags(run: Run, settings: AccelerateSettings) -> Iterator[Finding]:
    options = settings.options
    modes = [option.flag for name in MODE_FLAGS if name != "use-megatron-lm" and (option := options.last(name))]
    if len(modes) > 1:
        yield _refuse(modes[-1], f"accelerate takes only one of {listed(modes, 'and')}", "remove one", modes[0])
    processes = settings.flag("num_processes")
    is_alone = options.last("multi-gpu") and whole_number_in(processes) in (0, 1)
    if processes and is_alone and not is_held_before(run, "accelerate", (0, 16)):
        yield _refuse(processes, "`--multi_gpu` needs at least 2 processes", "start more, or remove `--multi_gpu`")
    module, no_python = options.last("module"), options.last("no-python")
    if module and no_python:
        yield _refuse(no_python.flag, "accelerate takes only one of `--module` and `--no_python`", "remove one")


def _precision(settings: AccelerateSettings) -> Iterator[Finding]:
    precision = settings.value("mixed_precision")
    if precision is None or not precision.known:
        return
    if precision.kind is BOOLEAN:
        yield _refuse(
            precision, f"YAML reads `{precision}` as a truth value, and accelerate needs a text", "write `'no'`"
        )
    elif precision.lower() not in _PRECISIONS and precision:
        yield _refuse(precision, f"accelerate has no precision `{precision}`", suggestion(precision, _PRECISIONS))


def _sharding_on_cpus(run: Run, settings: AccelerateSettings) -> Iterator[Finding]:
    mode, on_cpus = settings.mode, run.known_variable("ACCELERATE_USE_CPU")
    if mode and mode in _SECTION_OF_TYPE and on_cpus and on_cpus.lower() in ("true", "1"):
        message = f"with `ACCELERATE_USE_CPU`, accelerate passes over `{mode}`, and each process holds the whole model"
        yield IGNORED_ACCELERATE_SETTING.at(
            mode,
            message,
            "train on GPUs, and remove the variable",
            spec_help="specc sets that variable for a job without GPUs: set `resources.gpu` to shard the model",
            severity=NOTE,
        )


def _keys(config: Map) -> Iterator[Finding]:
    """A key that is like no known one may belong to a newer release."""
    for key in map(config.key, config):
        if key in _KEYS:
            continue
        misses = [_OTHER_NAMES[key]] if key in _OTHER_NAMES else near_misses(key, _KEYS, cutoff=0.85)
        if key in _DEEPSPEED_KEYS or key.startswith(("deepspeed_", "zero3_")):
            yield _refuse(key, f"accelerate's config file has no key `{key}` here", "move it into `deepspeed_config`")
        elif key.startswith("fsdp_"):
            yield _refuse(key, f"accelerate's config file has no key `{key}` here", "move it into `fsdp_config`")
        elif misses:
            yield _refuse(key, f"accelerate's config file has no key `{key}`", f"did you mean `{misses[0]}`?")


def _type_and_processes(settings: AccelerateSettings, config: Map) -> Iterator[Finding]:
    kind = config.text("distributed_type")
    if "distributed_type" not in config:
        yield _refuse(config, "accelerate's config file needs a `distributed_type`", "add one, such as `MULTI_GPU`")
    if kind is None or not kind.known:
        return
    is_counted = "num_processes" in config or settings.flag("num_processes") is not None
    has_default = kind == "NO" and kind.kind is not BOOLEAN
    if kind.kind is not BOOLEAN and kind not in _TYPES:
        yield _refuse(kind, f"accelerate has no `distributed_type` `{kind}`", suggestion(kind, _TYPES))
    elif not (is_counted or has_default) and settings.options.complete:
        message = "neither this file nor the launch line gives `num_processes`"
        yield _refuse(kind, message, "add the number of processes on all machines together")


def _gpu_ids(settings: AccelerateSettings) -> Iterator[Finding]:
    ids, mode = settings.value("gpu_ids"), settings.mode
    if ids is None or not ids.known:
        return
    if ids.kind is INTEGER and settings.flag("gpu_ids") is None:
        yield _refuse(ids, f"YAML reads `{ids}` as a number, and accelerate needs a text", f"write `'{ids}'`")
    elif mode == "MULTI_GPU" and ids != "all" and "," not in ids and settings.value("num_machines") in (None, "1"):
        advice = "name at least two, or write `distributed_type: 'NO'`"
        yield _refuse(ids, "accelerate refuses to train on several GPUs with one GPU id", advice, mode)


def _gpus_of_processes(run: Run, settings: AccelerateSettings) -> Iterator[Finding]:
    """accelerate writes `gpu_ids` into `CUDA_VISIBLE_DEVICES`."""
    ids, gpus, processes = settings.value("gpu_ids"), run.gpus.value, run.sizes.per_node or 0
    if ids is None or not ids.known or "," not in ids or not ID_LIST.fullmatch(ids):
        return
    numbers = set(map(int, ids.split(",")))
    if gpus and max(numbers) >= gpus:
        message = f"device {max(numbers)} does not exist: a node has {counted(gpus, 'GPU')}, counted from 0"
        yield UNGRANTED_DEVICE.at(ids, message, "write `all`", related=[(run.gpus, counted(gpus, "GPU"))])
    elif len(numbers) < processes:
        message = f"{processes} ranks on a node see only {len(numbers)} GPUs, and a rank needs one of its own"
        yield RANKS_EXCEED_GPUS.at(ids, message, "write `all`")
    elif not gpus and len(numbers) == run.world_size != processes:
        message = (
            f"`num_processes` counts those of all machines, so each starts {processes} for these {len(numbers)} GPUs"
        )
        yield IDLE_GPUS.at(ids, message, "write the machines times the GPUs of each there")


def _beside_deepspeed_file(settings: AccelerateSettings, config: Map) -> Iterator[Finding]:
    file = settings.value("deepspeed_config_file")
    if settings.mode != "DEEPSPEED" or file is None or file == "none":
        return
    section = config.map("deepspeed_config")
    keys = [section.key(name) for name in _DEEPSPEED_KEYS if name in section]
    if config.has("mixed_precision") and settings.flag("mixed_precision") is None and settings.options.complete:
        keys.append(config.key("mixed_precision"))
    for key in keys:
        advice = "remove it, and set it in DeepSpeed's file"
        yield _refuse(key, f"accelerate refuses `{key}` beside a `deepspeed_config_file`", advice, file)


def _fsdp(settings: AccelerateSettings) -> Iterator[Finding]:
    loads_once, syncs = settings.configured("fsdp_cpu_ram_efficient_loading"), settings.value("fsdp_sync_module_states")
    is_off = syncs is not None and syncs.kind is BOOLEAN and not syncs.is_true
    if settings.mode == "FSDP" and syncs and is_off and (loads_once is None or loads_once.is_true):
        message = "`fsdp_cpu_ram_efficient_loading` is on, and needs `fsdp_sync_module_states`"
        yield _refuse(syncs, message, "write `true`, or set `fsdp_cpu_ram_efficient_loading: false`", loads_once)


def _mesh(settings: AccelerateSettings) -> Iterator[Finding]:
    stated = [value for name in _MESH if (value := settings.value(name)) is not None]
    sizes = [whole_number_in(value) for value in stated]
    processes = settings.value("num_processes")
    wanted, started = prod(size or 0 for size in sizes), whole_number_in(processes)
    if settings.mode == "FSDP" and wanted > 1 and started and wanted != started:
        message = f"the sizes of `parallelism_config` need {wanted} processes, and accelerate starts {started}"
        yield UNEVEN_SPLIT.at(stated[-1], message, "make the two agree", related=[(processes, "the processes")])


def _passed_over(settings: AccelerateSettings, config: Map) -> Iterator[Finding]:
    mode, configured = settings.mode, config.text_or("distributed_type", "")
    if mode == "MULTI_GPU" and mode and configured in _SECTION_OF_TYPE:
        message = f"`--multi_gpu` replaces the config file's `{configured}`, so each GPU holds the whole model"
        yield IGNORED_ACCELERATE_SETTING.at(mode, message, "remove `--multi_gpu`", related=[(configured, "here")])
        return
    for kind, name in _SECTION_OF_TYPE.items():
        if config.map(name) and mode in ("MULTI_GPU", "NO") and configured == mode:
            message = f"`{name}` has no effect, since `distributed_type` is `{mode}`"
            yield IGNORED_ACCELERATE_SETTING.at(config.key(name), message, f"write `distributed_type: {kind}`")


def _one_process(settings: AccelerateSettings, config: Map, is_from_spec: bool) -> Iterator[Finding]:
    """A spec has stated how many processes train, so there a lone one is an error."""
    mode, processes = settings.mode, settings.value("num_processes")
    if not processes or (whole_number_in(processes) or 0) < 2 or settings.options.last("cpu"):
        return
    has_mpirun = config.has("mpirun_config") or settings.flag("mpirun_hostfile") is not None
    if mode == "NO" or (mode == "MULTI_CPU" and is_from_spec and not has_mpirun):
        message = f"with `distributed_type: '{mode}'`, accelerate starts one process, and not {processes}"
        advice = "write `distributed_type: MULTI_GPU`"
        severity = ERROR if is_from_spec else WARNING
        yield IGNORED_ACCELERATE_SETTING.at(processes, message, advice, related=[(mode, "here")], severity=severity)
