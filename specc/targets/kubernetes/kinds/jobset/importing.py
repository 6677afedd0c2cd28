"""What `specc import` must know of a JobSet. A spec has one Job for each role, and trains in `worker`."""

import re

from specc.model.workload import Workload
from specc.source.tree import TEXT, Map, Node, Scalar, Seq, scalar
from specc.spec.durations import duration
from specc.targets.importing.hints import KindHints
from specc.targets.importing.outcome import CHANGED, CannotImport, Data, Difference
from specc.targets.kubernetes import preemption
from specc.targets.kubernetes.import_hints import roles_named
from specc.targets.kubernetes.kinds.jobset.reading import attempt_deadline
from specc.targets.kubernetes.write_batch_jobs import BATCH_ROLES, own_variables

_JOB = "spec.replicatedJobs.*.template.spec"
_JOB_FIELDS = ("completionMode", "completions", "parallelism", "backoffLimit")
_NAMES_A_JOB = ("replicatedJob", "targetReplicatedJobs")


def _prepare(document: Map) -> list[Difference]:
    """Renames the replicated job that trains, wherever the JobSet names it or one of its pods."""
    spec = document.map("spec")
    entries = spec.maps("replicatedJobs")
    for entry in entries:
        if entry.text("replicas") not in (None, "1"):
            raise CannotImport(f"a spec has one Job for each role, and `{entry.text('name')}` has {entry['replicas']}")
        entry.pop("replicas", None)
    trainers = [entry for entry in entries if entry.text("name") not in BATCH_ROLES[1:]]
    if len(trainers) != 1:
        raise CannotImport(f"a spec has one group of training pods, and this JobSet has {len(trainers)} groups")
    old = trainers[0].text_or("name", "")
    if old == "worker":
        return []
    trainers[0]["name"] = scalar("worker", old.at)
    _rename(spec, document.map("metadata").text_or("name", ""), old)
    return [Difference(CHANGED, f"`{old}` is now `worker`, also in its pods' host names")]


def _rename(node: Node, jobset: str, old: str, key: str = "") -> Node:
    if isinstance(node, Map):
        node.update({name: _rename(value, jobset, old, name) for name, value in node.items()})
    elif isinstance(node, Seq):
        node[:] = [_rename(item, jobset, old, key) for item in node]
    elif key in _NAMES_A_JOB and node == old:
        return scalar("worker", node.at)
    elif isinstance(node, Scalar) and node.kind is TEXT:
        # The JobSet's own name may come from a variable.
        renamed = re.sub(rf"({re.escape(jobset)}|[)}}])-{re.escape(old)}-0-", r"\1-worker-0-", node)
        return node if renamed == node else scalar(renamed, node.at)
    return node


def _attempts(job: Workload) -> Data:
    """`maxRestarts` counts restarts of the whole job, and each of them gets the Job's deadline anew."""
    restarts = job.documents[0].map("spec", "failurePolicy").text_or("maxRestarts", "0")
    settings: Data = {"retries": int(restarts)} if restarts.isdigit() and int(restarts) else {}
    deadline = attempt_deadline(job.roles)
    if deadline and deadline.value:
        settings["timeout"] = duration(deadline.value)
    return preemption.imported_settings(job) | settings


def _without_pods(jobset: Data) -> None:
    for entry in jobset["spec"].get("replicatedJobs", []):
        entry["template"]["spec"].pop("template", None)


HINTS = KindHints(
    roles_named(*BATCH_ROLES),
    additions=(
        *(f"{_JOB}.{field}" for field in _JOB_FIELDS),
        "spec.failurePolicy.rules",
        "spec.failurePolicy.restartStrategy",
    ),
    limit="spec.failurePolicy.maxRestarts",
    settings=_attempts,
    own_variables=own_variables(),
    prepare=_prepare,
    without_pods=_without_pods,
)
