from project import epoch
from ray import train
from ray.train.torch import TorchTrainer


def loop():
    train.report({}, checkpoint=epoch())


config = train.RunConfig(storage_path="/tmp/runs")
TorchTrainer(loop, scaling_config=train.ScalingConfig(num_workers=2), run_config=config).fit()
