from project import fit
from ray import tune


def trial(config):
    fit(config)


tune.Tuner(trial).fit()
