from dataclasses import dataclass

from datasets import load_from_disk
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DataCollatorForLanguageModeling,
    HfArgumentParser,
    Trainer,
    TrainingArguments,
)


@dataclass
class RunArguments:
    model_name_or_path: str
    dataset_dir: str


def main():
    run, training = HfArgumentParser((RunArguments, TrainingArguments)).parse_args_into_dataclasses()
    tokenizer = AutoTokenizer.from_pretrained(run.model_name_or_path)
    model = AutoModelForCausalLM.from_pretrained(run.model_name_or_path)
    trainer = Trainer(
        model=model,
        args=training,
        train_dataset=load_from_disk(run.dataset_dir),
        data_collator=DataCollatorForLanguageModeling(tokenizer, mlm=False),
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
