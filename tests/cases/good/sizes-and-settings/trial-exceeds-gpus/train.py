from project import train_on_cuda
from ray import tune

tune.Tuner(tune.with_resources(train_on_cuda, {"cpu": 2, "gpu": 1})).fit()
