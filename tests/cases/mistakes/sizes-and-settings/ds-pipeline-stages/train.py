from deepspeed.pipe import PipelineModule

PipelineModule(layers=[], num_stages=3)
