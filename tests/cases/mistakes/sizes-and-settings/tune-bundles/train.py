import ray
from project import trial
from ray import tune

ray.init(num_cpus=4)
tune.run(trial, resources_per_trial=tune.PlacementGroupFactory([{"CPU": 1}] * 5))
