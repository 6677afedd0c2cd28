"""A launcher line whose count for each node loses against the sizes that the launcher finds in its job's variables."""

from collections.abc import Mapping, Sequence

from specc.model.counts import count_of, value_of
from specc.model.launch import Launch
from specc.shell.script import Script
from specc.source.tree import Scalar

# With one of these, the line has sizes or a job of its own.
_OWN_SIZES = ("np", "nnodes", "host", "exclude", "nodefile", "het-group")


def is_overruled_by_job(launch: Launch, variables: Mapping[str, Scalar], scripts: Sequence[Script]) -> bool:
    names, each = launch.launcher.size_variables, value_of(launch.per_node)
    if names is None or not each or launch.inside or launch.joins_other_job:
        return False
    if not launch.options.complete or launch.options.last(*_OWN_SIZES):
        return False
    if any(name not in variables or name in launch.exported for name in names):
        return False
    tasks, nodes = (count_of(variables[name]).value for name in names)
    if tasks is None or nodes is None or tasks == nodes * each:
        return False
    return not any(_is_unset(name, scripts) for name in names)


def _is_unset(name: str, scripts: Sequence[Script]) -> bool:
    removed = [word for script in scripts for words in script.declarations if words[0] == "unset" for word in words]
    return any(word == name or not word.known for word in removed)
