import deepspeed
from project import model

optimizer = deepspeed.ops.adam.DeepSpeedCPUAdam(model.parameters())
deepspeed.initialize(model=model, optimizer=optimizer, config="ds.json")
