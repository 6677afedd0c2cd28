"""The frameworks: which roles each needs, and which launcher starts it."""

from specc.frameworks.base import Framework
from specc.frameworks.mpi import CHAINER, HOROVOD, MPI
from specc.frameworks.mxnet import MXNET
from specc.frameworks.pytorch import PYTORCH
from specc.frameworks.tensorflow import TENSORFLOW

FRAMEWORKS: dict[str, Framework] = {
    framework.name: framework for framework in (CHAINER, MXNET, HOROVOD, MPI, PYTORCH, TENSORFLOW)
}
