"""Small trainers, one self-contained file each. They run in a framework's environment, never in specc's.

Each has `train(arguments)`, which returns its rank's report and a function that sums an array over all ranks.
They keep to the syntax of Python 3.6, since a twin runs them in the job's own image.
"""

from pathlib import Path
from typing import NamedTuple


class Trainer(NamedTuple):
    file: str
    module: str  # what it cannot do without


TRAINERS = {
    "chainer": Trainer("train_chainer.py", "chainermn"),
    "mxnet": Trainer("train_mxnet.py", "mxnet"),
    "horovod": Trainer("train_horovod.py", "horovod.tensorflow"),
    "mpi": Trainer("train_mpi.py", "mpi4py"),
    "pytorch": Trainer("train_pytorch.py", "torch"),
    "tensorflow": Trainer("train_tensorflow.py", "tensorflow"),
    "jax": Trainer("train_jax.py", "jax"),
    "ray": Trainer("train_ray.py", "ray"),
    "plain": Trainer("train_plain.py", "numpy"),
}
# A twin's manifest holds this file's text, and a trainer's. Any edit to them changes what `compile --smoke` writes.
RANK_CHECKS = Path(__file__).with_name("rank_checks.py")


def trainer_path(framework: str) -> Path:
    return Path(__file__).with_name(TRAINERS[framework].file)
