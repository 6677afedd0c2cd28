import os

import ray
import torch
import torch.nn.functional as F
from ray import tune
from torch.utils.data import DataLoader, TensorDataset

DATA = os.path.abspath("data/glyphs.pt")


def trial(config):
    loader = DataLoader(TensorDataset(*torch.load(DATA)), batch_size=128, shuffle=True)
    model = torch.nn.Sequential(torch.nn.Linear(784, 512), torch.nn.ReLU(), torch.nn.Linear(512, 47)).cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=config["lr"], momentum=0.9)
    for _ in range(10):
        for x, y in loader:
            loss = F.cross_entropy(model(x.cuda()), y.cuda())
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        tune.report({"loss": loss.item()})


if __name__ == "__main__":
    ray.init(num_cpus=8, num_gpus=2)
    tuner = tune.Tuner(
        tune.with_resources(trial, {"cpu": 4}),
        param_space={"lr": tune.loguniform(1e-4, 1e-1)},
        tune_config=tune.TuneConfig(metric="loss", mode="min", num_samples=16),
    )
    print(tuner.fit().get_best_result().config)
