"""The checks that Hugging Face's `TrainingArguments` and `Trainer` make before they train."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import suggestion
from specc.programs.arguments import Arguments
from specc.programs.settings_file import number_in
from specc.programs.trainer_arguments import trainer_arguments
from specc.rules.programs.engines import accelerate_of, zero_stage_of
from specc.rules.programs.run import Run
from specc.source.tree import Scalar

if TYPE_CHECKING:
    from specc.programs.entry.trace import Trace

REFUSED_TRAINER_ARGUMENT = Rule("refused-trainer-argument", ERROR, "Hugging Face's Trainer stops on its arguments")

_STRATEGIES = {
    "eval_strategy": ("no", "steps", "epoch"),
    "evaluation_strategy": ("no", "steps", "epoch"),
    "logging_strategy": ("no", "steps", "epoch"),
    "save_strategy": ("no", "steps", "epoch", "best"),
}
_BEFORE_AMPERE = ("V100", "T4", "P100", "P40", "K80", "2080", "1080")


def findings(run: Run) -> Iterator[Finding]:
    given = trainer_arguments(run.line, run.trace)
    if given is None:
        return
    yield from _precision(run, given)
    yield from _strategies(given)
    yield from _best_model(given)
    yield from _loader(given)
    yield from _sharding(run, given)
    if run.trace and _trains_with_plain_ddp(run, given):
        yield from _checkpointing(run, run.trace, given)


def _refuse(value: Scalar, message: str, advice: str, other: Scalar | None = None) -> Finding:
    return REFUSED_TRAINER_ARGUMENT.at(value, message, advice, related=[(other, "here")])


def _precision(run: Run, given: Arguments) -> Iterator[Finding]:
    for half, brain in (("fp16", "bf16"), ("fp16_full_eval", "bf16_full_eval")):
        if given.switch(half) and given.switch(brain):
            message = f"the Trainer takes only one of `{half}` and `{brain}`"
            yield _refuse(given.values[brain], message, "remove one", given.values[half])
    model = run.host.pod.gpu_model
    if not model or not any(old in model.upper() for old in _BEFORE_AMPERE):
        return
    if switch := given.switch("tf32"):
        message = f"`tf32` needs an Ampere or newer GPU, and the job asks for `{model}`"
        yield _refuse(switch, message, "remove it", model)
    if switch := given.switch("bf16"):
        message = f"`{model}` has no `bf16`, so PyTorch emulates it many times slower, or in older releases stops"
        yield _refuse(switch, message, "use `fp16`", model)._replace(severity=WARNING)


def _strategies(given: Arguments) -> Iterator[Finding]:
    for name, choices in _STRATEGIES.items():
        value = given.value(name)
        if value is not None and value.known and value not in choices and value.lower() != "false":
            yield _refuse(value, f"`{name}` has no value `{value}`", suggestion(value, choices))
    if given.number("logging_steps") == 0 and _strategy(given, "steps", "logging_strategy") == "steps":
        yield _refuse(
            given.values["logging_steps"], "`logging_steps` must not be 0", "write `logging_strategy` as `no`"
        )
    scheduler = given.value("lr_scheduler_type")
    if scheduler == "reduce_lr_on_plateau" and scheduler and _evaluation(given) == "no":
        yield _refuse(scheduler, "this scheduler needs evaluations", "set `eval_strategy`")


def _strategy(given: Arguments, default: str, *names: str) -> str | None:
    value = given.value(*names)
    if value is None:
        return default if given.complete else None
    return value if value in ("no", "steps", "epoch", "best") else None


def _evaluation(given: Arguments) -> str | None:
    return _strategy(given, "no", "eval_strategy", "evaluation_strategy")


def _best_model(given: Arguments) -> Iterator[Finding]:
    switch = given.switch("load_best_model_at_end")
    evaluation, saving = _evaluation(given), _strategy(given, "steps", "save_strategy")
    if switch is None or evaluation is None or saving in (None, "best"):
        return
    if evaluation != saving:
        message = f"`load_best_model_at_end` cannot evaluate by `{evaluation}` and save by `{saving}`"
        yield _refuse(switch, message, "make `eval_strategy` and `save_strategy` agree", given.value("save_strategy"))
        return
    saves, evaluates = given.number_or("save_steps", 500), given.number("eval_steps")
    if saving == "steps" and saves and evaluates and saves % evaluates:
        message = f"`load_best_model_at_end` needs `save_steps`, {saves}, to be a multiple of `eval_steps`, {evaluates}"
        yield _refuse(given.value("save_steps") or switch, message, "change one of the two", given.value("eval_steps"))


def _loader(given: Arguments) -> Iterator[Finding]:
    if given.number_or("dataloader_num_workers", 0) != 0:
        return
    for name in ("dataloader_prefetch_factor", "dataloader_persistent_workers"):
        value = given.value(name)
        if value is not None and (number_in(value) or value.is_true):
            yield _refuse(value, f"`{name}` needs loader workers, and there are none", "set `dataloader_num_workers`")


def _sharding(run: Run, given: Arguments) -> Iterator[Finding]:
    fsdp, deepspeed = _typed(given, "fsdp"), _typed(given, "deepspeed")
    if fsdp and deepspeed:
        yield _refuse(fsdp, "the Trainer takes only one of `fsdp` and `deepspeed`", "remove one", deepspeed)
    elif fsdp and _has_no_launcher(run):
        yield _refuse(fsdp, "`fsdp` works only in processes that a launcher has started", "start it with `torchrun`")
    best, search = given.switch("load_best_model_at_end"), given.switch("auto_find_batch_size")
    if (fsdp or deepspeed) and best and given.switch("save_only_model"):
        message = "with DeepSpeed or FSDP, the Trainer cannot load the best model if it saves only the model"
        yield _refuse(best, message, "remove `save_only_model`", given.values["save_only_model"])
    if search and zero_stage_of(run) == 3:
        yield _refuse(search, "`auto_find_batch_size` does not work with ZeRO stage 3", "set the batch size yourself")


def _trains_with_plain_ddp(run: Run, given: Arguments) -> bool:
    settings = accelerate_of(run)
    if settings is not None and settings.mode != "MULTI_GPU":
        return False
    return (run.world_size or 0) > 1 and given.value("fsdp", "deepspeed") is None and run.line.settings.complete


def _checkpointing(run: Run, trace: "Trace", given: Arguments) -> Iterator[Finding]:
    """The Trainer has DDP look for unused parameters in any model that PEFT has wrapped, unless it is told not to."""
    switch, script = given.switch("gradient_checkpointing"), run.line.script
    if switch is None or script is None or script.mentions("use_reentrant|static_graph"):
        return
    if any(name.startswith("gradient_checkpointing_kwargs") for name in given.values):
        return
    is_wrapped = trace.first_certain(("peft",), "get_peft_model") and not script.mentions("find_unused|trl")
    if given.switch("ddp_find_unused_parameters") or (is_wrapped and given.value("ddp_find_unused_parameters") is None):
        message = "DDP looks for unused parameters here, which fails with the checkpointing of Transformers 4"
        yield _refuse(switch, message, "set `ddp_find_unused_parameters` to false")._replace(severity=WARNING)


def _has_no_launcher(run: Run) -> bool:
    trace = run.trace
    return trace is not None and "LOCAL_RANK" in trace.absent_variables and not trace.written_variables


def _typed(given: Arguments, name: str) -> Scalar | None:
    value = given.value(name)
    return value if value and value.known and value.lower() not in ("false", "none", "[]") else None
