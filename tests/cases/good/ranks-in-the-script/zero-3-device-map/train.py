from transformers import AutoModel, HfArgumentParser, Trainer, TrainingArguments

(args,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()
Trainer(AutoModel.from_pretrained("org/small", device_map="cuda"), args).train()
