"""The registry of targets. A target's module is loaded only when a file needs it."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from specc.targets.base import Readable, Target


class Entry(NamedTuple):
    module: str
    system: str = "kubernetes"
    kind: str = ""
    api_version: str = ""
    seldom_trains: bool = False  # most objects of this kind are something else, such as backups

    @property
    def path(self) -> str:
        return f"specc.targets.{self.module}"


REGISTRY = {
    "chainerjob": Entry("kubernetes.kinds.chainerjob", kind="ChainerJob", api_version="kubeflow.org/v1alpha1"),
    "mxjob": Entry("kubernetes.kinds.mxjob", kind="MXJob", api_version="kubeflow.org/v1"),
    "mpijob": Entry("kubernetes.kinds.mpijob", kind="MPIJob", api_version="kubeflow.org/v2beta1"),
    "mpijob-v1": Entry("kubernetes.kinds.mpijob_v1", kind="MPIJob", api_version="kubeflow.org/v1"),
    "pytorchjob": Entry("kubernetes.kinds.pytorchjob", kind="PyTorchJob", api_version="kubeflow.org/v1"),
    "tfjob": Entry("kubernetes.kinds.tfjob", kind="TFJob", api_version="kubeflow.org/v1"),
    "trainjob": Entry("kubernetes.kinds.trainjob", kind="TrainJob", api_version="trainer.kubeflow.org/v1alpha1"),
    "job": Entry("kubernetes.kinds.job", kind="Job", api_version="batch/v1", seldom_trains=True),
    "jobset": Entry("kubernetes.kinds.jobset.target", kind="JobSet", api_version="jobset.x-k8s.io/v1alpha2"),
    "rayjob": Entry("kubernetes.kinds.rayjob.target", kind="RayJob", api_version="ray.io/v1"),
    "sge": Entry("sge.target", system="sge"),
    "slurm": Entry("slurm.target", system="slurm"),
    "docker": Entry("docker.target", system="docker"),
}
TARGET_NAMES = tuple(REGISTRY)

# specc checks and shows hand-written jobs of these kinds, but a spec cannot have one as its `target`.
READ_ONLY = {
    "jaxjob": Entry("kubernetes.kinds.jaxjob", kind="JAXJob", api_version="kubeflow.org/v1"),
    "cronjob": Entry("kubernetes.kinds.cronjob", kind="CronJob", api_version="batch/v1", seldom_trains=True),
    "volcano": Entry("kubernetes.kinds.volcano", kind="Job", api_version="batch.volcano.sh/v1alpha1"),
    "pbs": Entry("pbs.target", system="pbs"),
    "lsf": Entry("lsf.target", system="lsf"),
}
READABLE = REGISTRY | READ_ONLY


def system_of(target: str) -> str:
    """The type of cluster that a target is for."""
    return READABLE[target].system if target in READABLE else "kubernetes"


@cache
def load_target(name: str) -> "Target":
    target: Target = import_module(REGISTRY[name].path).TARGET
    return target


@cache
def load_readable(name: str) -> "Readable":
    """Loads a target for reading jobs, which may be one that specc cannot write."""
    target: Readable = import_module(READABLE[name].path).TARGET
    return target


def targets_for(framework: str, system: str | None = None) -> list[str]:
    names = [name for name in TARGET_NAMES if system in (None, system_of(name))]
    return [name for name in names if framework in load_target(name).frameworks]
