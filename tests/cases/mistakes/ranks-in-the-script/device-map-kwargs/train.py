from transformers import AutoModelForCausalLM
from trl import SFTTrainer

kwargs = dict(torch_dtype="auto", device_map="auto")  # noqa: C408
SFTTrainer(model=AutoModelForCausalLM.from_pretrained("org/m", **kwargs)).train()
