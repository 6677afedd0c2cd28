import json

import deepspeed
from project import model

with open("ds.json") as file:  # noqa: PTH123
    config = json.load(file)
deepspeed.initialize(model=model, config=config)
