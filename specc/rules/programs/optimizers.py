"""The optimizer and the scheduler that a script makes, against those of DeepSpeed's configuration."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.programs.deepspeed_config import DeepSpeedConfig
from specc.programs.entry.trace import Call
from specc.programs.entry.values import Outside, Value
from specc.rules.programs.deepspeed_config import REFUSED_DEEPSPEED_CONFIG
from specc.rules.programs.engines import deepspeed_config_of
from specc.rules.programs.run import Run
from specc.source.patterns import regex
from specc.source.tree import Map

_MADE_BY_SCRIPT = {
    "optimizer": regex(r"torch\.optim\.[A-Z]\w*\(\)|(transformers\.AdamW|apex\.optimizers\.\w+|[\w.]*FusedAdam)\(\)"),
    "scheduler": regex(r"torch\.optim\.lr_scheduler\.\w+\(\)|(transformers|diffusers)[\w.]*\.get_\w*schedule\w*\(\)"),
}
_STAND_INS = {"optimizer": "DummyOptim", "scheduler": "DummyScheduler"}


def findings(run: Run) -> Iterator[Finding]:
    config, trace, script = deepspeed_config_of(run), run.trace, run.line.script
    if config is None or config.settings is None or trace is None or script is None:
        return
    if config.text is not None and script.mentions(r"""["'](optimizer|scheduler|zero_\w+)["']"""):
        return  # it looks into the configuration, and may change it
    if call := trace.first_certain(("deepspeed",), "initialize"):
        yield from _handed_to_deepspeed(config, config.settings, call)
    elif call := trace.first_certain(("accelerate",), "prepare"):
        yield from _handed_to_accelerate(config.settings, call)


def _is_made(kind: str, value: Value) -> bool:
    return isinstance(value, Outside) and _MADE_BY_SCRIPT[kind].fullmatch(value.name) is not None


def _handed_to_deepspeed(config: DeepSpeedConfig, settings: Map, call: Call) -> Iterator[Finding]:
    optimizer, device = call.argument("optimizer", 2), config.value("zero_optimization.offload_optimizer.device")
    is_allowed = settings.has("zero_force_ds_cpu_optimizer")
    if (
        device
        and device in ("cpu", "nvme")
        and config.zero_stage
        and _is_made("optimizer", optimizer)
        and not is_allowed
    ):
        message = "with the optimizer offloaded, DeepSpeed refuses the one that the script hands to it"
        advice = "use `DeepSpeedCPUAdam`, or set `zero_force_ds_cpu_optimizer` to false"
        yield REFUSED_DEEPSPEED_CONFIG.at(device, message, advice, related=[(call.at, "it is handed over here")])


def _handed_to_accelerate(settings: Map, call: Call) -> Iterator[Finding]:
    for kind, stand_in in _STAND_INS.items():
        if kind in settings and any(_is_made(kind, value) for value in call.positional):
            message = f"the script makes its own {kind}, and accelerate refuses another one here"
            advice = f"remove this section, or make a `{stand_in}` in the script"
            yield REFUSED_DEEPSPEED_CONFIG.at(settings.key(kind), message, advice, related=[(call.at, "its own")])
