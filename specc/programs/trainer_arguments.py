"""Hugging Face's `TrainingArguments`, from the entry script or from the command line."""

from specc.programs.arguments import Arguments
from specc.programs.command_line import CommandLine
from specc.programs.entry.trace import Trace

PACKAGES = ("transformers", "trl")
_CLASSES = ("TrainingArguments", "Seq2SeqTrainingArguments")
_TRL_CLASSES = ("SFTConfig", "DPOConfig", "GRPOConfig", "KTOConfig", "ORPOConfig", "RewardConfig", "PPOConfig")
# A subclass may have other defaults, and a script may set values after it has parsed them.
_HAS_OWN_VALUES = r"class \w+\([\w.]*(Arguments|Config)\)|args\.\w+ *=[^=]|trl"
# Scripts with a training loop of their own share many flags with the Trainer, but not these.
_TELLING = ("save_strategy", "eval_strategy", "evaluation_strategy", "save_total_limit", "fsdp", "deepspeed")


def trainer_arguments(line: CommandLine, trace: Trace | None) -> Arguments | None:
    """None unless the program uses the Trainer. They are `complete` only where the class's own defaults hold."""
    script, settings = line.script, line.settings
    call = trace.first_certain(PACKAGES, *_CLASSES, *_TRL_CLASSES) if trace else None
    if call:
        return call.settings._replace(complete=call.complete and call.function in _CLASSES)
    if script and script.mentions("HfArgumentParser|TrlParser"):
        is_plain = script.mentions("TrainingArguments") and not script.mentions(_HAS_OWN_VALUES)
        return settings._replace(complete=settings.complete and is_plain)
    if script and "argparse" in script.packages:
        return None
    return settings._replace(complete=False) if _are_the_trainers(settings) else None


def _are_the_trainers(settings: Arguments) -> bool:
    if "deepspeed_config" in settings.values:
        return False  # the Trainer has no such flag, so the script may call DeepSpeed itself
    is_telling = any(not value.is_true for name, value in settings.values.items() if name in _TELLING)
    return is_telling and "per_device_train_batch_size" in settings.values
