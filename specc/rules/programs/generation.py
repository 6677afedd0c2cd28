"""The GPUs on which vLLM generates for a trainer, which must be others than those that train."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.rules.programs.devices import SHARED_GPU
from specc.rules.programs.run import Run
from specc.rules.topology.devices import ID_LIST
from specc.source.tree import Scalar


def findings(run: Run) -> Iterator[Finding]:
    settings, ranks = run.line.settings, run.sizes.per_node
    if run.launch is None or not ranks or not settings.switch("use_vllm") or settings.value("vllm_mode") == "colocate":
        return
    device = settings.value("vllm_device")
    if device is not None and device in [f"cuda:{index}" for index in range(min(ranks, 64))]:
        message = f"vLLM takes this GPU for itself, and one of a node's {ranks} ranks trains on it"
        yield SHARED_GPU.at(device, message, "start one rank fewer, and give vLLM the last GPU", severity=WARNING)
    elif served := _gpus_of_server(run):
        yield from _against_server(run, served, ranks)


def _gpus_of_server(run: Run) -> Scalar | None:
    """The list of GPUs of a server that the script starts beside the trainer, on the same machine."""
    for program in run.role.behaviour.programs:
        is_server = program.command.background and program.command.words[1:2] in (("vllm-serve",), ("rollout",))
        if (
            is_server
            and program.launch is None
            and program.host == run.machine
            and run.launch
            and not run.launch.inside
        ):
            return program.command.exported.get("CUDA_VISIBLE_DEVICES")
    return None


def _against_server(run: Run, served: Scalar, ranks: int) -> Iterator[Finding]:
    own = run.known_variable("CUDA_VISIBLE_DEVICES")
    if own and ID_LIST.fullmatch(served) and served.split(",")[0] in own.split(",")[:ranks]:
        message = f"the vLLM server and a rank of the trainer both take GPU {served.split(',')[0]}"
        advice = "give the two different GPUs"
        yield SHARED_GPU.at(own, message, advice, related=[(served, "the server's")], severity=WARNING)
