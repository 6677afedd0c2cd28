from peft import get_peft_model
from project import adapter, model
from transformers import HfArgumentParser, Trainer, TrainingArguments

(args,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()
Trainer(get_peft_model(model, adapter), args).train()
