"""Programs that need a GPU and get none: the job asks for none, or its container is not given them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specc.findings.finding import Finding
from specc.findings.wording import counted
from specc.model.behaviour import ContainerCall
from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import text_in
from specc.programs.lightning_settings import lightning_settings
from specc.rules.job_text import without_comments
from specc.rules.programs.placements import placements
from specc.rules.programs.run import Run
from specc.rules.topology.devices import MISSING_GPU, may_see_host_gpus
from specc.source.origin import Origin, locate
from specc.source.patterns import regex

_CUDA = regex(r"cuda(:[0-9]+)?")
_TAKES_A_GPU_IF_ANY = (
    r"cuda\.is_available|(import|from) (tensorflow|keras|jax|accelerate|deepspeed|(pytorch_)?lightning)\b|\bTrainer\("
)
_ASKS_CUDA = ("torch.cuda.get_device_name", "torch.cuda.current_device")
_GPU_QUEUE = regex(r"(?i)gpu|dgx|[avh][12]00")
# AMD's GPUs need no flag where the image has their libraries. A variable or a mount may stand in for the flag, too.
_NEEDS_NO_FLAG = (
    r"(?i)rocm|rocr|rccl|miopen|\bhip|lumi|amd|mi[23]\d\d|xpu|hpu|habana|ITY_NV|NER_NV|libcuda|/dev/nvidia|alias "
    r"|module (load|add) [^\n/]*(singularity|apptainer)-[a-z]"  # a site's module that sets up the runtime's mounts
)
_GPU_FLAGS = ("nv", "nvccli", "rocm", "gpus", "runtime", "device", "privileged")


class _Need(NamedTuple):
    at: Origin
    subject: str  # completes "... needs a GPU"


def findings(run: Run) -> Iterator[Finding]:
    if run.command.conditional:
        return
    if run.gpus.value == 0 and not may_see_host_gpus(run.job, run.host):
        finding = _not_requested(run) or _falls_back_to_cpu(run)
    else:
        finding = _not_passed_in(run, run.container) if run.container else None
    if finding:
        yield finding


def _not_requested(run: Run) -> Finding | None:
    need = _need(run)
    # Ray's driver names the device for its workers.
    if need is None or (run.job.platform.framework == "ray" and any(role.pod.gpus.value for role in run.job.roles)):
        return None
    message = f"{need.subject} needs a GPU, and `{run.host.name}` asks for none"
    related = [(run.line.entry, "it is started here")]
    return MISSING_GPU.at(need.at, message, "request GPUs for it", spec_help="set `resources.gpu`", related=related)


def _falls_back_to_cpu(run: Run) -> Finding | None:
    """Only the name of the queue shows that such a job is meant for a GPU."""
    queue, script = run.job.queue, run.line.script
    if run.job.script is None or queue is None or not queue.known or not _GPU_QUEUE.search(queue):
        return None
    if script is None or not script.mentions(_TAKES_A_GPU_IF_ANY) or "cpu" in (*run.line.words, *queue.split(",")):
        return None
    message = f"the queue `{queue}` gives a GPU only to a job that asks for one, so `{run.line.name}` runs on the CPU"
    return MISSING_GPU.at(queue, message, "request GPUs for it", spec_help="set `resources.gpu`")


def _need(run: Run) -> _Need | None:
    if run.trace and (call := _call_that_needs_gpu(run.trace)):
        return _Need(call.at, f"this call in `{run.line.name}`")
    lightning = lightning_settings(run.line, run.trace)
    accelerator = lightning.value("accelerator") if lightning else None
    # The same flag on the line has a finding of its own.
    if accelerator and accelerator in ("gpu", "cuda") and run.line.arguments.value("accelerator") is None:
        return _Need(accelerator.at, "Lightning's `accelerator`")
    return None


def _call_that_needs_gpu(trace: Trace) -> Call | None:
    calls = [each.call for each in placements(trace) if each.gpu is not None and each.gpu >= 0]
    if trace.group and text_in(trace.group.call.argument("backend", 0)) == "nccl":
        calls.insert(0, trace.group.call)
    calls += filter(_names_a_gpu, trace.calls)
    return next((call for call in calls if call.certain), None)


def _names_a_gpu(call: Call) -> bool:
    devices = [text_in(call.keywords.get(name)) or "" for name in ("device", "device_map", "map_location")]
    return any(map(_CUDA.fullmatch, devices)) or call.name in _ASKS_CUDA


def _not_passed_in(run: Run, container: ContainerCall) -> Finding | None:
    options, gpus = container.options, run.gpus.value
    if (
        not options.complete
        or options.last(*_GPU_FLAGS)
        or "nvidia" in container.word
        or not _image_is_clear(container)
    ):
        return None
    text = without_comments(locate(container.word).source.text)
    if re.search(_NEEDS_NO_FLAG, text) or not _is_meant_for_gpu(run):
        return None
    flag = "--gpus all" if container.is_engine else "--nv"
    message = f"without `{flag}`, `{run.line.name}` finds no GPU in its container"
    related = [(run.gpus, counted(gpus, "GPU"))] if gpus else []
    return MISSING_GPU.at(container.word, message, f"add `{flag}` before the image", related=related)


def _image_is_clear(container: ContainerCall) -> bool:
    """A computed word in its place may hold further flags."""
    image = container.options.rest[0]
    return image.known or re.search(r"(?i)sif|sim?g|image|img|container", image) is not None


def _is_meant_for_gpu(run: Run) -> bool:
    if _need(run):
        return True
    if not run.gpus.value or not run.has_node_to_itself:
        return False
    if run.launched_by("torchrun", "accelerate", "deepspeed", "horovodrun"):
        return True
    script = run.line.script
    return script.mentions(_TAKES_A_GPU_IF_ANY) if script else "train" in run.line.name
