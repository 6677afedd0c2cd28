"""The network interfaces over which the nodes of a job talk."""

import re
from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.launchers.environment import typed_values
from specc.model.platform import Transport
from specc.model.totals import main_launch, training_nodes
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.job_text import without_comments
from specc.source.tree import Scalar

LOOPBACK_INTERFACE = Rule("loopback-interface", WARNING, "Traffic between nodes may be sent over the loopback")


@check
def interfaces(job: Workload, context: Context) -> Iterator[Finding]:
    if (training_nodes(job) or _nodes_of_container(job)) < 2:
        return
    launch = main_launch(job)
    excluded = launch.mca("btl_tcp_if_exclude") if launch else None
    if excluded and excluded.known and not _names_loopback(excluded):
        message = "this list replaces Open MPI's own, which is what kept the loopback out"
        yield LOOPBACK_INTERFACE.at(excluded, message, f"write `lo,{excluded}`")
    for name, value in _chosen_interfaces(job):
        if value.lstrip("=") == "lo":
            message = f"`{name}` names only the loopback, which reaches no other node"
            yield LOOPBACK_INTERFACE.at(value, message, "name the network's interface, such as `eth0`", severity=ERROR)
        elif name.startswith("NCCL") and value.startswith("^") and not _names_loopback(value):
            message = "this list replaces NCCL's own, which is what kept the loopback out"
            yield LOOPBACK_INTERFACE.at(value, message, f"write `{value},lo`")


def _nodes_of_container(job: Workload) -> int:
    """A container with a launcher for several nodes runs on each of them, unless the script starts the others too."""
    if not job.platform.script_stays_outside or job.script is None:
        return 0
    nodes = max((launch.nodes.value or 0 for _, launch in job.launches() if launch.nodes), default=0)
    if nodes and without_comments(job.script.text).count(" run ") > 1:
        return 0
    return nodes


def _chosen_interfaces(job: Workload) -> Iterator[tuple[str, Scalar]]:
    """Each variable or flag that chooses interfaces, with its value."""
    for role in job.roles:
        if role.trains or job.platform.transport is not Transport.SCHEDULER:
            for name in ("NCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME", "DMLC_INTERFACE"):
                for value in typed_values(job, role, name):
                    yield name, value
    if launch := main_launch(job):
        if included := launch.mca("btl_tcp_if_include"):
            yield "btl_tcp_if_include", included
        if named := launch.options.value("network-interface"):
            yield "--network-interface", named


def _names_loopback(names: str) -> bool:
    return any(name in ("lo", "lo0") or name.startswith("127.") for name in re.split(r"[,^=]", names))
