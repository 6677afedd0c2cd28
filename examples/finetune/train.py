"""Fine-tunes the language model $MODEL on the lines of a text file, and saves the result in $OUTPUT."""

import argparse
import os
from pathlib import Path

import torch
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DataCollatorForLanguageModeling,
    Trainer,
    TrainingArguments,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, required=True, help="a file with one sample on each line")
    parser.add_argument("--steps", type=int, required=True)
    options = parser.parse_args()

    settings = TrainingArguments(
        output_dir=os.environ["OUTPUT"],
        max_steps=options.steps,
        per_device_train_batch_size=4,
        bf16=torch.cuda.is_available(),
        logging_steps=1,
        save_strategy="no",
        disable_tqdm=True,
        report_to="none",
    )
    # On nodes without GPUs, this variable has joined the processes by now. If it stayed, it would turn DeepSpeed off.
    os.environ.pop("ACCELERATE_USE_CPU", None)

    tokenizer = AutoTokenizer.from_pretrained(os.environ["MODEL"])
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    samples = [tokenizer(line, truncation=True, max_length=512) for line in options.text.read_text().splitlines()]

    trainer = Trainer(
        model=AutoModelForCausalLM.from_pretrained(os.environ["MODEL"]),
        args=settings,
        train_dataset=samples,
        data_collator=DataCollatorForLanguageModeling(tokenizer, mlm=False),
        processing_class=tokenizer,
    )
    trainer.accelerator.print(
        f"{settings.world_size} processes train with {trainer.accelerator.distributed_type.value}"
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
