"""Families of training scripts that many projects have copied, and that their flags give away.

OpenMMLab's `tools/train.py`, BasicSR and OpenPCDet take `--launcher`. Detectron2's `train_net.py` takes `--num-gpus`.
YOLOv5's `train.py` takes `--weights` or `--cfg` beside `--data`.
"""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.findings.wording import counted
from specc.rules.frameworks.rendezvous import MISSING_TORCHRUN
from specc.rules.programs.lone_ranks import LONE_RANKS
from specc.rules.programs.megatron import UNEVEN_SPLIT
from specc.rules.programs.run import Run
from specc.rules.topology.devices import ID_LIST, UNGRANTED_DEVICE
from specc.rules.topology.gpus import IDLE_GPUS, RANKS_EXCEED_GPUS
from specc.rules.topology.ranks import NESTED_LAUNCHER


def findings(run: Run) -> Iterator[Finding]:
    if run.command.conditional:
        return
    if finding := _named_launcher(run) or _no_launcher_named(run) or _detectron(run) or _yolo(run):
        yield finding


def is_detectron(run: Run) -> bool:
    arguments = run.line.arguments
    return "train_net" in run.line.name and arguments.value("config_file") is not None and arguments.complete


def _named_launcher(run: Run) -> Finding | None:
    named = run.line.arguments.value("launcher")
    if named is None or run.launch or run.sizes.per_node != 1 or (run.trace and run.trace.missing_variables):
        return None
    if named == "pytorch" and run.variable("RANK") is None:
        message = "`--launcher pytorch` takes its ranks from `torchrun`, and the program is started without it"
        return MISSING_TORCHRUN.at(named, message, "start it with `torchrun`, or remove the flag", severity=WARNING)
    if named == "slurm" and run.job.platform.step_launcher == "srun" and (run.gpus.value or 0) > 1:
        message = "`--launcher slurm` takes its ranks from `srun`, and the program is started without it"
        return MISSING_TORCHRUN.at(named, message, "start it with `srun`, with a task for each GPU", severity=WARNING)
    return None


def _is_openmmlab(run: Run) -> bool:
    """Its script takes a config file that is written in Python as the first argument."""
    words, script = run.line.words, run.line.script
    if not run.line.entry.endswith("tools/train.py") or not words or not words[0].endswith(".py"):
        return False
    return script is None or script.mentions("--launcher")


def _no_launcher_named(run: Run) -> Finding | None:
    arguments, gpus = run.line.arguments, run.offered_gpus
    if not _is_openmmlab(run) or not (arguments.lacks("launcher") or arguments.value("launcher") == "none"):
        return None
    if (run.world_size or 0) > 1:
        message = f"each of the {run.world_size} processes trains alone, since `{run.line.name}` has no `--launcher`"
        named = "slurm" if run.launched_by("srun") else "pytorch"
        return LONE_RANKS.at(run.line.entry, message, f"add `--launcher {named}`")
    is_alone = run.sizes.per_node == 1 and run.has_node_to_itself and arguments.lacks("gpus", "gpu_ids")
    if is_alone and gpus.value and gpus.value > 1:
        message = f"without `--launcher`, `{run.line.name}` trains on one of a node's {gpus.value} GPUs"
        advice = f"start it with `torchrun --nproc_per_node={gpus.value}`, and add `--launcher pytorch`"
        return IDLE_GPUS.at(run.line.entry, message, advice, related=[(gpus, counted(gpus.value, "GPU"))])
    return None


def _detectron(run: Run) -> Finding | None:
    if not is_detectron(run):
        return None
    arguments, gpus = run.line.arguments, run.offered_gpus
    stated, wanted = arguments.value("num_gpus"), arguments.number("num_gpus") or 0
    if stated and wanted > 1 and run.launch and (run.sizes.per_node or 0) > 1:
        message = f"`{run.launch.word}` starts {run.sizes.per_node} processes on a node, and each starts {wanted} more"
        return NESTED_LAUNCHER.at(stated, message, "start one on each node", severity=WARNING)
    # A job that reserves its GPUs has a finding of its own for this.
    if stated and gpus.value and wanted > gpus.value and not run.gpus.value:
        message = f"the program is told to use {wanted} GPUs, and sees {gpus.value}"
        return UNGRANTED_DEVICE.at(stated, message, f"write {gpus.value}", related=[(gpus, "the GPUs")])
    return None


def _is_yolo(run: Run) -> bool:
    arguments = run.line.arguments
    has_model = (arguments.value("weights") or "").endswith(".pt") or (arguments.value("cfg") or "").endswith(".yaml")
    return run.line.name.startswith("train") and has_model and (arguments.value("data") or "").endswith(".yaml")


def _yolo(run: Run) -> Finding | None:
    ranks, per_node, arguments = run.world_size, run.sizes.per_node or 0, run.line.arguments
    if not ranks or run.line.script or not run.launched_by("torchrun") or not _is_yolo(run):
        return None
    stated, devices = arguments.value("batch_size", "batch"), arguments.value("device")
    if stated and (arguments.number("batch_size", "batch") or 0) % ranks:
        message = f"this is the batch of all ranks together, and {ranks} cannot share it evenly"
        return UNEVEN_SPLIT.at(stated, message, f"use a multiple of {ranks}", severity=WARNING)
    if devices and ID_LIST.fullmatch(devices) and devices.count(",") + 1 < per_node:
        message = f"{per_node} ranks on a node see only these GPUs, and a rank needs one of its own"
        return RANKS_EXCEED_GPUS.at(devices, message, f"name {per_node}", severity=WARNING)
    return None
