from transformers import HfArgumentParser, TrainingArguments
from transformers.integrations import HfDeepSpeedConfig

from loop import OwnTrainer

(arguments,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()
sharding = HfDeepSpeedConfig(arguments.deepspeed)
OwnTrainer(arguments).train()
