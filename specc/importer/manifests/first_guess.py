"""The first guess: a Kubernetes job in the plain keys of a spec."""

import math
from collections.abc import Collection
from typing import NamedTuple

from specc.frameworks import FRAMEWORKS
from specc.importer.guesses import framework_of, name_of
from specc.importer.manifests.guess_commands import add_commands, add_waiting_commands, settings_from_launcher
from specc.importer.manifests.guess_pods import pod_settings
from specc.importer.manifests.original import SPEC_ROLES, Original, section_of
from specc.importer.patches import beyond, common, merged
from specc.importer.trial import Trial
from specc.model.platform import KUEUE_QUEUE, Duty
from specc.model.totals import training_nodes
from specc.model.workload import Role
from specc.source.tree import Map, as_data, mapping
from specc.spec.project import Cluster
from specc.targets.importing.outcome import Data, Difference
from specc.targets.importing.values import present, timeout_of
from specc.targets.kubernetes.write_jobs import KUEUE_PRIORITY


class Guess(NamedTuple):
    settings: Data
    rewritten: Collection[str]  # roles whose command is now specc's own
    differences: list[Difference]


def guess(original: Original, trial: Trial) -> Guess:
    settings = _size(original) | trial.placement | _shared_by_pods(original) | _queueing(original, trial.cluster)
    settings = present(**settings)
    _add_pods(settings, original, trial.cluster)
    settings = merged(settings, original.kind.settings(original.job))
    if not original.kind.pods_hold_run:
        _keep_limits_off_helpers(settings, original)
        return Guess(settings, (), [])
    idle, differences = add_waiting_commands(settings, original)
    if converted := settings_from_launcher(settings, original, trial):
        rewritten = {*idle, *original.running}
        return Guess(merged(settings, converted.settings), rewritten, differences + converted.differences)
    add_commands(settings, original)
    _keep_limits_off_helpers(settings, original)
    if FRAMEWORKS[settings["framework"]].launcher:
        settings["launch"] = "manual"
    return Guess(settings, idle, differences)


def _size(original: Original) -> Data:
    job, framework = original.job, framework_of(original.job)
    return present(
        version=1,
        name=name_of(job.name or job.documents[0].map("metadata").text_or("generateName", "")),
        framework=framework,
        target=job.target,
        namespace=job.namespace,
        nodes=sum(role.replicas.value or 1 for name, role in original.trainers.items() if name in SPEC_ROLES),
        processes_per_node=_processes_per_node(original) if FRAMEWORKS[framework].launcher else None,
        retries=_retries(original),
        timeout=timeout_of(job),
        mpi=present(implementation=job.mpi),
    )


def _processes_per_node(original: Original) -> int | None:
    first = next(iter(original.trainers.values()), None)
    if first is None:
        return None
    count = first.slots or first.declared_processes or first.processes
    return count.value if count else None


def _retries(original: Original) -> int:
    job = original.job
    limit = job.retries.value if job.retries and original.has_limit else None
    # Where each role is an object of its own, they cannot start again together.
    if not limit or (len(job.roles) > 1 and len(job.documents) > 1):
        return 0
    # Under MPI only the launcher starts again. Elsewhere the limit counts the failures of all nodes together.
    pods = 1 if job.platform.transport else training_nodes(job) or 1
    if not job.platform.restarts_need_limit:
        return math.ceil(limit / pods)
    # These operators count restarts in place, and fail the job as they reach the limit.
    if any(role.restart == "OnFailure" for role in job.roles):
        return math.ceil((limit - 1) / pods)
    return 0


def _shared_by_pods(original: Original) -> Data:
    """A label that only the job has stays off its pods, where it could make a Service select them."""
    pods = []
    for role in original.roles.values():
        template = role.pod.template or mapping(role.pod.at)
        metadata = {key: as_data(template.map("metadata", key)) for key in ("labels", "annotations")}
        pods.append(
            present(workdir=role.pod.main.workdir, priority=template.map("spec").text("priorityClassName"), **metadata)
        )
    shared = common(pods)
    for key in ("labels", "annotations"):
        on_job = original.job.documents[0].map("metadata", key)
        entries = shared.get(key, {}).items()
        shared[key] = {name: value for name, value in entries if _can_be_on_job_too(name, value, on_job)}
    return present(**shared)


def _can_be_on_job_too(name: str, value: str, on_job: Map) -> bool:
    """A spec puts its labels and annotations on the job as well as on the pods."""
    if name.startswith("specc.io/"):
        return False
    if name in on_job:
        return on_job[name] == value
    return not name.startswith("kueue.")  # on the job, that would queue it


def _queueing(original: Original, cluster: Cluster) -> Data:
    """Without a cluster that says what queues its jobs, the queue and the priority stay in a patch."""
    job, system = original.job, cluster.settings.text("queueing")
    labels = job.documents[0].map("metadata", "labels")
    is_supported = system in job.platform.queueing
    if system == "kueue" and is_supported:
        return {"queue": labels.text(KUEUE_QUEUE), "priority": labels.text(KUEUE_PRIORITY)}
    if system == "kueue":
        return {"priority": None}
    if is_supported and KUEUE_QUEUE not in labels:
        return present(queue=job.queue)
    return {}


def _add_pods(settings: Data, original: Original, cluster: Cluster) -> None:
    """What all roles share goes to the top level. The rest is spelt out for each role, to be pruned later."""
    pods = {name: pod_settings(role, cluster, original.kind.own_variables) for name, role in original.roles.items()}
    training = [pods[name] for name in original.trainers]
    for_all = {key: common([pod.get(key, {}) for pod in pods.values()], 0) for key in ("env", "volumes", "kubernetes")}
    # The top-level selector reaches only the roles that train.
    for_all["kubernetes"].pop("node_selector", None)
    selector = common([pod.get("kubernetes", {}).get("node_selector", {}) for pod in training])
    for_trainers = for_all | {"kubernetes": present(node_selector=selector) | for_all["kubernetes"]}
    settings |= present(image=_first_image(original), resources=_shared_resources(training), **for_trainers)
    for name, role in original.roles.items():
        inherited = for_trainers if name in original.trainers else for_all
        own = beyond(pods[name], present(**inherited)) | _own_counts(name, role)
        # A kind may call the first of its workers the master, and then has no `worker` to address.
        if len(pods) > 1 or role.duty is not Duty.WORKER:
            section_of(settings, name).update(own)


def _first_image(original: Original) -> str | None:
    images = (role.pod.main.image for role in (*original.trainers.values(), *original.job.roles))
    return next(filter(None, images), None)


def _shared_resources(training_pods: list[Data]) -> Data:
    """The first pod's amounts, of the resources that every training pod asks for."""
    sizes = [pod.get("resources", {}) for pod in training_pods]
    if not sizes:
        return {}
    shared = {key: value for key, value in sizes[0].items() if all(key in other for other in sizes)}
    shared["extra"] = common([each.get("extra", {}) for each in sizes])
    return present(**shared)


def _own_counts(name: str, role: Role) -> Data:
    if name not in SPEC_ROLES:  # a worker set
        return present(nodes=role.replicas.value, processes_per_node=role.slots.value if role.slots else None)
    if role.duty is Duty.SERVER:
        return {"replicas": role.replicas.value}
    return {}


def _keep_limits_off_helpers(settings: Data, original: Original) -> None:
    """A role with a command of its own must not inherit a limit on CPU or memory that it did not have."""
    helpers = [section_of(settings, name) for name in original.roles if name not in original.trainers]
    for key in ("cpu", "memory"):
        if any(key not in helper.get("resources", {}) for helper in helpers):
            settings.get("resources", {}).pop(key, None)
