"""Lightning's `devices` and `num_nodes`, which must repeat what the job starts."""

from collections.abc import Iterator
from typing import NamedTuple

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.model.counts import count_of, product
from specc.programs.arguments import Arguments
from specc.programs.lightning_settings import device_ids, lightning_settings
from specc.rules.frameworks.rendezvous import WORLD_SIZE_MISMATCH
from specc.rules.programs.run import Run
from specc.rules.programs.shared_memory import shared_memory_of_ranks
from specc.rules.programs.sizes import slurm_setting
from specc.rules.programs.variables import is_started_by_hand
from specc.rules.topology.devices import UNGRANTED_DEVICE
from specc.rules.topology.gpus import IDLE_GPUS
from specc.source.tree import Scalar

LIGHTNING_NEEDS_TASKS = Rule("lightning-needs-tasks", ERROR, "Lightning expects Slurm to start a task for each GPU")


class _Trainer(NamedTuple):
    settings: Arguments
    devices: Scalar | None
    device_count: int | None
    nodes: int | None


def findings(run: Run) -> Iterator[Finding]:
    settings = lightning_settings(run.line, run.trace)
    if settings is None or run.command.conditional or settings.value("accelerator") in ("cpu", "tpu", "mps"):
        return
    trainer = _trainer(run, settings)
    finding = _more_than_visible(run, trainer) or _against_starter(run, trainer) or _fewer_than_reserved(run, trainer)
    if finding:
        yield finding
    if _has_process_for_each_gpu(trainer):
        yield from shared_memory_of_ranks(run, trainer.device_count or 0)


def _trainer(run: Run, settings: Arguments) -> _Trainer:
    devices = settings.value("devices", "gpus")
    ids = device_ids(devices) if devices is not None else None
    takes_all = devices in ("auto", "-1") or settings.lacks("devices", "gpus")
    count = run.sizes.visible_gpus if takes_all else len(ids or ()) or None
    return _Trainer(settings, devices, count, settings.number_or("num_nodes", 1))


def _more_than_visible(run: Run, trainer: _Trainer) -> Finding | None:
    ids, visible = device_ids(trainer.devices) if trainer.devices else None, run.sizes.visible_gpus
    if trainer.devices is None or not ids or visible is None or max(ids) < visible:
        return None
    message = f"Lightning's `devices` is {trainer.devices}, and each process sees {counted(visible, 'GPU')}"
    if run.sizes.binding is not None:
        advice = "ask with `--gpus-per-node`: Lightning needs each task to see all of its node's GPUs"
        return UNGRANTED_DEVICE.at(trainer.devices, message, advice, related=[(run.sizes.binding, "hides the others")])
    advice = f"write {visible}: it counts the GPUs of one node"
    return UNGRANTED_DEVICE.at(trainer.devices, message, advice, related=[(run.gpus, counted(visible, "GPU"))])


def _against_starter(run: Run, trainer: _Trainer) -> Finding | None:
    if run.job.elastic or _chooses_own_environment(run, trainer) or _early_release_starts_processes(run, trainer):
        return None
    if run.launched_by("torchrun", "mpirun"):
        return _nodes(run, trainer) or _devices(run, trainer, "process")
    if run.launched_by("srun"):
        return _tasks_per_node_is_stated(run, trainer) or _nodes(run, trainer) or _devices(run, trainer, "task")
    return _without_launcher(run, trainer) if run.launch is None else None


def _without_launcher(run: Run, trainer: _Trainer) -> Finding | None:
    if finding := _node_rank_beyond_nodes(run, trainer):
        return finding
    if run.job.platform.step_launcher == "srun":
        return _srun_is_there(run, trainer)
    if is_started_by_hand(run.job):
        return _has_no_other_nodes(run, trainer)
    return _nodes(run, trainer) if run.job.platform.roles else None


def _has_process_for_each_gpu(trainer: _Trainer) -> bool:
    """Whether there are several on a node."""
    strategy = trainer.settings.value("strategy") or ""
    is_distributed = trainer.settings.lacks("strategy") or strategy.startswith(("auto", "ddp", "fsdp", "deepspeed"))
    return is_distributed and (trainer.device_count or 0) > 1


def _reads_node_rank(run: Run) -> bool:
    """Lightning does so only if nothing else starts its processes, such as Slurm or an operator."""
    job_script, entry = run.job.script, run.line.script
    if job_script is None or job_script.options.last("ntasks", "ntasks-per-node", "ntasks-per-gpu"):
        return False
    return run.sizes.per_node == 1 and entry is not None and not entry.mentions("NODE_RANK|Environment|submitit")


def _node_rank_beyond_nodes(run: Run, trainer: _Trainer) -> Finding | None:
    rank, nodes = run.known_variable("NODE_RANK"), trainer.nodes
    if rank is None or not nodes or (count_of(rank).value or 0) < nodes:
        return None
    if not _has_process_for_each_gpu(trainer) or not _reads_node_rank(run):
        return None
    message = f"Lightning takes this machine for node {rank} of {nodes}, counted from 0, and waits for ever"
    advice = "remove `NODE_RANK`" if nodes == 1 else "give the first node 0"
    return WORLD_SIZE_MISMATCH.at(rank, message, advice)


def _has_no_other_nodes(run: Run, trainer: _Trainer) -> Finding | None:
    stated, script = trainer.settings.value("num_nodes"), run.line.script
    if stated is None or (trainer.nodes or 0) < 2 or run.variable("MASTER_ADDR") is not None:
        return None
    if script is None or script.mentions("MASTER_ADDR|Environment|submitit"):
        return None
    message = f"Lightning waits for {stated} nodes, and nothing tells it where they meet"
    advice = "write 1: it counts machines, and `devices` the GPUs of each; or set `MASTER_ADDR` and `NODE_RANK`"
    return WORLD_SIZE_MISMATCH.at(stated, message, advice, severity=WARNING)


def _changes_slurms_variables(run: Run) -> bool:
    if any(name in run.command.exported for name in ("SLURM_JOB_NAME", "SLURM_NTASKS", "SLURM_NTASKS_PER_NODE")):
        return True
    removed = (word for words in run.role.behaviour.declarations if words[0] == "unset" for word in words)
    return any("SLURM" in word for word in removed)


def _chooses_own_environment(run: Run, trainer: _Trainer) -> bool:
    """These are the ways to make Lightning overlook Slurm, and start its processes by itself."""
    if run.job.platform.step_launcher != "srun" or run.job.script is None or run.launched_by("torchrun"):
        return False
    if run.job.name in ("bash", "interactive") or _changes_slurms_variables(run):
        return True
    script = run.line.script
    return script is not None and script.mentions(r"LightningEnvironment|SLURM_JOB_NAME|\.detect\b|(del |pop\().*SLURM")


def _early_release_starts_processes(run: Run, trainer: _Trainer) -> bool:
    """Only Lightning 1 has `gpus`. Its earlier releases overlook Slurm unless there is a task for each device."""
    if run.job.platform.step_launcher != "srun" or trainer.settings.value("gpus") is None or trainer.nodes != 1:
        return False
    if run.launch is not None:
        return run.launched_by("srun") is not None and run.world_size == 1
    return _tasks_of_job(run) != trainer.device_count


def _tasks_of_job(run: Run) -> int | None:
    if run.job.script is None:
        return None
    if in_all := run.job.script.options.value("ntasks"):
        return count_of(in_all).value
    on_each = run.job.script.options.value("ntasks-per-node")
    return product(run.role.replicas.value, count_of(on_each).value) if on_each else None


def _nodes(run: Run, trainer: _Trainer) -> Finding | None:
    nodes = run.sizes.nodes
    if nodes is None or trainer.nodes in (None, 0, nodes):
        return None
    stated = trainer.settings.value("num_nodes")
    said = f"is {stated}" if stated else "is not set, and so is 1"
    message = f"Lightning's `num_nodes` {said}, and the job has {counted(nodes, 'node')}"
    return WORLD_SIZE_MISMATCH.at(stated or trainer.devices or run.line.entry, message, "make the two agree")


def _devices(run: Run, trainer: _Trainer, noun: str) -> Finding | None:
    started = run.sizes.per_node
    if started is None or trainer.device_count in (None, started):
        return None
    said = (
        f"is {trainer.devices}"
        if device_ids(trainer.devices or run.line.entry)
        else f"takes all {trainer.device_count} GPUs"
    )
    has = f"{started} processes" if noun == "process" and started > 1 else counted(started, noun)
    message = f"Lightning's `devices` {said}, and the job has {has} on each node"
    return WORLD_SIZE_MISMATCH.at(trainer.devices or run.line.entry, message, "make the two agree")


def _tasks_per_node_is_stated(run: Run, trainer: _Trainer) -> Finding | None:
    if trainer.settings.value("gpus") is not None:
        return None  # only Lightning 1 has that setting, and its earlier releases take such a job
    if run.launch is None or not run.launch.options.complete or (run.world_size or 0) < 2:
        return None
    if slurm_setting(run.job, run.launch, "npernode", "ntasks-per-node") is not None:
        return None
    place = slurm_setting(run.job, run.launch, "np", "ntasks") or run.launch.word
    message = f"Lightning refuses a job of {run.world_size} tasks that does not state `--ntasks-per-node`"
    return LIGHTNING_NEEDS_TASKS.at(place, message, f"write `--ntasks-per-node={run.sizes.per_node}`")


def _srun_is_there(run: Run, trainer: _Trainer) -> Finding | None:
    """A job that states its tasks has `SLURM_NTASKS`, and Lightning then leaves all starting to Slurm."""
    tasks = run.job.script.options.last("ntasks", "ntasks-per-node") if run.job.script else None
    wanted = (trainer.device_count or 1) * (trainer.nodes or 1)
    if tasks is None or wanted < 2:
        return None
    return LIGHTNING_NEEDS_TASKS.at(
        run.line.entry,
        f"Lightning needs {wanted} processes, and starts none by itself in a job that states its tasks",
        f"start it with `srun`, and write `--ntasks-per-node={trainer.device_count or 1}`",
        related=[(tasks.value, "the tasks")],
    )


def _fewer_than_reserved(run: Run, trainer: _Trainer) -> Finding | None:
    gpus, used = run.gpus.value or 0, trainer.device_count
    if trainer.devices is None or used is None or used >= gpus or run.sizes.per_node not in (1, used):
        return None
    if _runs_trials_side_by_side(run) or not run.has_node_to_itself or run.sizes.visible_gpus != gpus:
        return None
    message = f"Lightning's `devices` is {trainer.devices}, which leaves {gpus - used} of a node's {gpus} GPUs idle"
    if "multirun" in run.line.arguments.values or "-m" in run.line.words:
        message += ": Hydra runs its trials one after another"
    advice = f"write {gpus}, or ask for {counted(used, 'GPU')}"
    return IDLE_GPUS.at(trainer.devices, message, advice, related=[(run.gpus, counted(gpus, "GPU"))])


def _runs_trials_side_by_side(run: Run) -> bool:
    """Hydra does that only with a launcher plug-in."""
    return any(name.startswith("hydra") and "launcher" in name for name in run.line.settings.values)
