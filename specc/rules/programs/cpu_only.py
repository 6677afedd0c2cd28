"""Settings that keep a program off the GPUs that its job reserves."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.findings.wording import counted
from specc.programs.lightning_settings import lightning_settings
from specc.rules.programs.engines import accelerate_of
from specc.rules.programs.run import Run
from specc.rules.topology.gpus import IDLE_GPUS
from specc.source.tree import Scalar

_VARIABLES = {"CUDA_VISIBLE_DEVICES": ("", "-1"), "JAX_PLATFORMS": ("cpu",), "JAX_PLATFORM_NAME": ("cpu",)}


def findings(run: Run) -> Iterator[Finding]:
    gpus = run.gpus.value
    # Ray's driver leaves the GPUs to its workers.
    if not gpus or not run.has_node_to_itself or run.command.looped or run.job.platform.framework == "ray":
        return
    if settings := _variable(run) or _argument(run) or _launchers_setting(run):
        message = f"this keeps the program on the CPU, which leaves a node's {counted(gpus, 'GPU')} idle"
        yield IDLE_GPUS.at(settings[0], message, "remove it, or ask for no GPU", related=[(run.gpus, "asked for here")])


def _variable(run: Run) -> list[Scalar]:
    """A program that trains with another framework may keep JAX off the GPUs on purpose."""
    script = run.line.script
    uses_jax = script is None or ("jax" in script.packages and "torch" not in script.packages)
    values = {name: run.known_variable(name) for name in _VARIABLES if uses_jax or not name.startswith("JAX")}
    return [value for name, value in values.items() if value is not None and value in _VARIABLES[name]]


def _argument(run: Run) -> list[Scalar]:
    given, lightning = run.line.arguments, lightning_settings(run.line, run.trace)
    choices = [given.value("device"), lightning.value("accelerator") if lightning else None]
    switches = [given.switch("use_cpu"), given.switch("no_cuda")]
    return [value for value in choices if value and value == "cpu"] + [value for value in switches if value]


def _launchers_setting(run: Run) -> list[Scalar]:
    settings = accelerate_of(run)
    if settings is None:
        return []
    flag, configured = settings.options.last("cpu"), settings.value("use_cpu")
    if flag:
        return [flag.flag]
    return [configured] if configured and configured.is_true and settings.mode in ("NO", "MULTI_CPU") else []
