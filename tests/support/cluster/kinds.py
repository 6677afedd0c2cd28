"""Which real controllers run each Kubernetes target, and how its pods are named."""

from typing import NamedTuple


class Kind(NamedTuple):
    controllers: tuple[str, ...]
    framework: str  # the one with which its ways of ending are tried
    last_node: str  # what only the name of the second of two training pods holds
    is_heavy: bool = False  # one machine cannot start several of its jobs at once


KINDS = {
    "job": Kind((), "pytorch", "demo-1-"),
    "jobset": Kind(("jobset",), "pytorch", "demo-worker-0-1-"),
    "mpijob": Kind(("mpi-operator",), "mpi", "demo-worker-1"),
    "mpijob-v1": Kind(("training-operator-1.9:mpijob",), "mpi", "demo-worker-1"),
    "pytorchjob": Kind(("training-operator-1.9:pytorchjob",), "pytorch", "demo-worker-0"),
    "tfjob": Kind(("training-operator-1.9:tfjob",), "tensorflow", "demo-worker-1"),
    "mxjob": Kind(("training-operator-1.8:mxjob",), "mxnet", "demo-worker-1"),
    "trainjob": Kind(("jobset", "trainer"), "pytorch", "demo-node-0-1-"),
    "rayjob": Kind(("kuberay",), "ray", "worker-worker-", is_heavy=True),
    "chainerjob": Kind(("chainer-operator",), "chainer", "demo-workerset-worker-0"),
}
