from project import fit
from ray import tune


def trial(config):
    fit(config)


tune.Tuner(tune.with_resources(trial, {"gpu": 1})).fit()
