"""Runs the checks of `rules/programs/`. Most jobs need few of them, so each module is loaded only when it is needed."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType

from specc.findings.finding import Finding, Related
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.programs.run import Run, runs_of
from specc.shell.history import History, unseen_names
from specc.source.origin import locate
from specc.source.patterns import regex

# Each module, with the words that show that it may have something to say. They are looked for in the launch line,
# the program's line, the names of its settings and variables, and its entry script.
_TOPICS = {
    "accelerate": regex(r"\baccelerate\b"),
    "batches": regex(r"micro.(train.)?batch|ppo_mini_batch|tensor.(model.)?parallel.size"),
    "checkpoints": regex(r"torch\.(save|load)\("),
    "collectives": regex(r"\bdistributed\b|horovod|accelerate|transformers|trl|deepspeed|lightning|mpi4py|multihost"),
    "cpu_only": regex(r"--device|accelerator|use.cpu|no.cuda|CUDA_VISIBLE_DEVICES|JAX_PLATFORM|\baccelerate\b"),
    "data_loaders": regex(r"DataLoader|num.workers"),
    "deepspeed_config": regex(r"(?i)deepspeed|\baccelerate\b"),
    "deepspeed_launcher": regex(r"\bdeepspeed\b"),
    "device_list": regex(r"(?m)^CUDA_VISIBLE_DEVICES$"),
    "devices": regex(r"(import|from) [\w, ]*\b(torch|horovod|accelerate|deepspeed|transformers)"),
    "flags": regex(r"argparse|hydra|\bassert\b|\braise\b"),
    "generation": regex(r"use_vllm"),
    "gpu_access": regex(r"\bimport\b|accelerator|singularity|apptainer|docker|podman"),
    "group": regex(r"\benviron\b|getenv|\bdistributed\b|\bspawn\("),
    "hand_started": regex(r"(?m)^(TF_CONFIG|WORLD_SIZE)$|init_process_group|distributed\.initialize|TF_CONFIG"),
    "hostfiles": regex(r"hostfile|machinefile"),
    "init_order": regex(r"\bdistributed\b|Distributed|horovod"),
    "jax": regex(r"\bjax\b"),
    "late_variables": regex(r"environ\[.(TF_CONFIG|CUDA_VISIBLE_DEVICES|MASTER_)"),
    "lightning": regex(r"lightning|trainer\.|strategy"),
    "lightning_hooks": regex(r"is_global_zero|rank_zero_only|self\.[\w.]*_rank == 0"),
    "lone_ranks": regex(r"\bimport\b"),
    "machines": regex(r"\b(accelerate|deepspeed)\b"),
    "megatron": regex(r"model.parallel.size|num.attention.heads|micro.batch.size"),
    "meshes": regex(
        r"_mesh|parallel.degree|parallelism\.dp|ParallelPlugin|PipelineModule|num_generations|n_gpus_per_node|distributed.world.size"
    ),
    "misspelt_files": regex(r"\.(json|ya?ml|toml)$|hostfile"),
    "model_loading": regex(r"device_map|low_cpu_mem_usage"),
    "neox": regex(r"deepy\.py"),
    "network": regex(r"NCCL(?!_DEBUG)|GLOO|gloo|FI_PROVIDER|CUDA_LAUNCH|rdma"),
    "optimizers": regex(r"deepspeed\.initialize|\.prepare\("),
    "prepared": regex(r"\.prepare\("),
    "ray": regex(r"\bray\b|vllm|_gpus_per_node"),
    "samplers": regex(r"DataLoader|DistributedSampler"),
    "shared_memory": regex(r"\bspawn\("),
    "spawning": regex(r"\bspawn\("),
    "stray_words": regex(r"(?m)^[^-\s]+--[A-Za-z]|^--config.file|HfArgumentParser"),
    "tensorflow": regex(r"(import|from) (tensorflow|keras)"),
    "toolboxes": regex(r"--launcher|tools/train\.py|train_net|--weights|--cfg"),
    "trainer": regex(r"transformers|\btrl\b|per_device_train_batch_size"),
    "variable_slips": regex(r"(?im)^(nccl(?!_debug)|ncl|gloo|fi_|cuda|omp|master|pytorch)\w*$"),
}


@check
def program_settings(job: Workload, context: Context) -> Iterator[Finding]:
    # A long script has many variables and many programs, so each variable's name is searched only once.
    in_containers: dict[str, frozenset[str]] = {}
    seen: set[History] = set()
    in_variables: frozenset[str] = frozenset()
    for run in runs_of(job, context):
        in_variables |= _topics_in("\n".join(unseen_names(run.command.exported, seen)))
        if run.role.name not in in_containers:
            container = run.role.pod.main
            in_containers[run.role.name] = _topics_in("\n".join([*container.env, *container.limits]))
        script = run.line.script
        shown = in_variables | in_containers[run.role.name]
        shown = shown.union(*map(_topics_in_word, _all_words(run)), _topics_in(str(script.text) if script else ""))
        for topic in sorted(shown | _topics_by_place(run)):
            for finding in _module_of(topic).findings(run):
                yield _citing_the_job(finding, run)


def _topics_by_place(run: Run) -> set[str]:
    """Those that no word shows."""
    topics, script = set(), run.job.script
    if run.command.background or (script and script.options.last("array")):
        topics.add("ports")
    if run.launch and (run.job.platform.is_plain_script or run.command.background):
        topics.add("node_lines")
    if run.line.script_path and run.line.script is None:
        topics.add("misspelt_files")
    if len(run.role.behaviour.scripts) > 1 and script:
        topics.add("stray_words")
    return topics.union(*map(_topics_in, run.trace.modules)) if run.trace else topics


@lru_cache(maxsize=32)
def _topics_in(text: str) -> frozenset[str]:
    return frozenset(topic for topic, sign in _TOPICS.items() if sign.search(text))


@lru_cache(maxsize=1024)
def _topics_in_word(word: str) -> frozenset[str]:
    """Two jobs seldom have the same line, but they have most of its words in common."""
    return _topics_in.__wrapped__(word)


@cache
def _module_of(topic: str) -> ModuleType:
    return import_module(f"specc.rules.programs.{topic}")


def _citing_the_job(finding: Finding, run: Run) -> Finding:
    """Several jobs may name one file, so a finding there says which job it is about."""
    start = locate(run.starting_word)
    if finding.span.source.name == start.source.name or any(each.span == start for each in finding.related):
        return finding
    return finding._replace(related=(*finding.related, Related(start, "in this job")))


def _all_words(run: Run) -> list[str]:
    words = [*run.command.words, *run.line.settings.values]
    if run.launch:
        words += run.launch.words
    if run.container:
        words.append(run.container.word)
    return words
