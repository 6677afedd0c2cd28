from project import loop
from ray.train import ScalingConfig
from ray.train.torch import TorchTrainer

TorchTrainer(loop, scaling_config=ScalingConfig(num_workers=8)).fit()
