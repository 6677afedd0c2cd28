"""The frameworks: which roles each needs, and which launcher starts it."""

from collections.abc import Container, Iterable

from specc.frameworks.base import Framework, Habits, Meeting
from specc.frameworks.jax import JAX
from specc.frameworks.mpi import CHAINER, HOROVOD, MPI
from specc.frameworks.mxnet import MXNET
from specc.frameworks.plain import PLAIN
from specc.frameworks.pytorch import PYTORCH
from specc.frameworks.ray import RAY
from specc.frameworks.tensorflow import TENSORFLOW
from specc.model.launch import Launch
from specc.model.workload import Workload

FRAMEWORKS: dict[str, Framework] = {
    framework.name: framework for framework in (CHAINER, MXNET, HOROVOD, MPI, PYTORCH, TENSORFLOW, JAX, RAY, PLAIN)
}


def framework_shown_by(variables: Container[str], launches: Iterable[Launch]) -> str:
    """The framework that a job's variables or launcher lines give away. Empty if they do not."""
    for framework in FRAMEWORKS.values():
        if framework.telling_variable and framework.telling_variable in variables:
            return framework.name
    launchers = [launch.launcher for launch in launches]
    for framework in FRAMEWORKS.values():
        if framework.node_launch and framework.launcher in launchers:
            return framework.name
    return ""


def habits_of(job: Workload) -> Habits:
    """The habits of the job's framework. A job that shows no framework has none."""
    framework = FRAMEWORKS.get(job.platform.framework)
    return framework.habits if framework else Habits()


def meetings() -> list[Meeting]:
    return [framework.meeting for framework in FRAMEWORKS.values() if framework.meeting]
