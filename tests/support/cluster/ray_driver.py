"""Runs its arguments once on each node of a Ray cluster, prints their output, and exits with their highest status."""

import subprocess
import sys

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

ray.init()
run = ray.remote(num_cpus=0, max_retries=0)(lambda words: subprocess.run(words, stdout=subprocess.PIPE, text=True))
places = [NodeAffinitySchedulingStrategy(node["NodeID"], soft=False) for node in ray.nodes()]
results = ray.get([run.options(scheduling_strategy=place).remote(sys.argv[1:]) for place in places])
print(*(result.stdout for result in results), sep="")
sys.exit(max(result.returncode for result in results))
