from transformers import HfArgumentParser, Trainer, TrainingArguments
from transformers.utils import check_min_version

from network import build

check_min_version("4.5.0.dev0")
(arguments,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()
Trainer(build(), arguments).train()
