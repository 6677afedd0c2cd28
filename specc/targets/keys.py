"""How a target declares what it does with each key of a spec. A key that it does not declare is refused."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from specc.source.tree import Map, Scalar
from specc.spec.project import cluster_types


class Outcome(StrEnum):
    SUPPORTED = "supported"
    IGNORED = "ignored"  # the job is the same without it
    REFUSED = "refused"  # the job would differ from what the spec asks


class Handling(NamedTuple):
    outcome: Outcome
    why: str = ""  # completes the finding, and stands in the manual
    standard_finding: bool = True  # false where the target's own check decides when to speak, and in which words


# By a key of the top level, or by `resources.KEY`.
Keys: TypeAlias = Mapping[str, Handling]

# These decide which jobs there are and what they are called. No target has a say in them.
COMPILER_KEYS = (
    "version",
    "name",
    "framework",
    "cluster",
    "target",
    "revision",
    "active",
    "extends",
    "matrix",
    "overrides",
    "expect",
)
# With the value `false` these ask for nothing, so every target can take them.
_SWITCHES = ("preemptible",)


def supported(*keys: str) -> dict[str, Handling]:
    return dict.fromkeys(keys, Handling(Outcome.SUPPORTED))


def ignored(why: str, *, standard_finding: bool = True) -> Handling:
    return Handling(Outcome.IGNORED, why, standard_finding)


def refused(why: str, *, standard_finding: bool = True) -> Handling:
    return Handling(Outcome.REFUSED, why, standard_finding)


ONE_GROUP_OF_NODES = refused("it has one group of training nodes", standard_finding=False)
NO_PREEMPTION = refused("specc cannot have a job restarted there when it loses a node")
NO_ELASTICITY = refused("its number of nodes is fixed")
NOTHING_TO_LAUNCH = ignored("its framework has no launcher", standard_finding=False)
NO_MPI = ignored("its framework is not started by an MPI launcher", standard_finding=False)
NO_PYTORCH = refused("they are for the launchers of PyTorch, which it does not run", standard_finding=False)
ONE_PROCESS = refused("its framework runs one process on each node, so only 1 is taken", standard_finding=False)


def keys_to_declare(settings: Map) -> Iterator[tuple[str, Scalar]]:
    """The keys in these settings that a target has to know, each by its name in a declaration."""
    for key, _ in settings.entries():
        if key == "resources":
            yield from ((f"resources.{name}", name) for name, _ in settings.map(key).entries())
        elif key not in COMPILER_KEYS and (key not in _SWITCHES or settings.flag(key)):
            yield str(key), key


def is_for_other_system(key: str, system: str) -> bool:
    """A section such as `slurm` is for one type of cluster, so that one spec can serve several."""
    return key != system and key in cluster_types()
