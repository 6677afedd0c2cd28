"""What the readers of the Kubeflow kinds share: the job's metadata, its roles and its run policy."""

from collections.abc import Mapping, Sequence

from specc.model.counts import Count, count_in, count_or
from specc.model.platform import KUEUE_QUEUE, Duty, Platform, RoleFacts
from specc.model.workload import NameLimit, Overrun, Role, Workload
from specc.source.tree import Map, Scalar, scalar
from specc.targets.kubernetes.read_pods import behaviour_of, read_pod

LABEL_LENGTH = 63
JOB_RETRIES = 6  # of a batch Job without `backoffLimit`
_UNKNOWN_ROLE = RoleFacts(Duty.UNKNOWN)
_UNWATCHED_DEADLINE = Overrun(
    "while its pods run quietly: the operator looks at it only when one of them changes",
    "give each role's pod the same `activeDeadlineSeconds`",
    "set `timeout`, which gives each pod the deadline too",
)


def read_role(
    name: Scalar,
    entry: Map,
    facts: RoleFacts,
    platform: Platform,
    main: str | None = None,
    given: Mapping[str, Scalar] | None = None,
) -> Role:
    pod = read_pod(entry.map("template"), platform, main)
    return Role(
        name=name,
        facts=facts,
        trains=facts.duty in (Duty.MASTER, Duty.WORKER),
        replicas=count_or(entry, "replicas", facts.default_replicas),
        pod=pod,
        behaviour=behaviour_of(pod.main, platform, given),
        restart=entry.text("restartPolicy") or scalar(facts.default_restart, entry.at),
        document=entry,
    )


def read_replica_specs(
    specs: Map, platform: Platform, main: str | None = None, given: Mapping[str, Scalar] | None = None
) -> list[Role]:
    return [
        read_role(name, specs.map(name), platform.facts_of(name) or _UNKNOWN_ROLE, platform, main, given)
        for name, _ in specs.entries()
    ]


def workload_of(document: Map, target: str, platform: Platform, roles: Sequence[Role]) -> Workload:
    metadata = document.map("metadata")
    return Workload(
        at=(document.text("kind") or document).at,
        target=target,
        platform=platform,
        name=metadata.text("name"),
        roles=tuple(roles),
        namespace=metadata.text("namespace"),
        queue=metadata.map("labels").text(KUEUE_QUEUE),
        documents=(document,),
    )


def kubeflow_workload(document: Map, target: str, platform: Platform, roles: Sequence[Role]) -> Workload:
    """For the kinds with a `runPolicy` and pods named `<job>-<role>-<index>`."""
    spec = document.map("spec")
    policy = spec.map("runPolicy")
    job = workload_of(document, target, platform, roles)
    return job._replace(
        name_limit=_pod_name_limit(roles),
        retries=count_in(policy, "backoffLimit"),
        deadline=count_in(policy, "activeDeadlineSeconds"),
        ttl=count_in(policy, "ttlSecondsAfterFinished"),
        clean_up=policy.text("cleanPodPolicy") or spec.text("cleanPodPolicy") or scalar("None", policy.at),
        queue=job.queue or policy.map("schedulingPolicy").text("queue"),
    )


def training_operator_workload(document: Map, target: str, platform: Platform, roles: Sequence[Role]) -> Workload:
    job = kubeflow_workload(document, target, platform, roles)
    pods = (role.pod.template.map("spec") for role in roles if role.pod.template)
    if all(_ends_in_time(pod, job.deadline) for pod in pods):
        return job
    return job._replace(overrun=_UNWATCHED_DEADLINE)


def _ends_in_time(pod: Map, deadline: Count | None) -> bool:
    """Whether the pod has a deadline of its own that is not known to be later than the job's."""
    own = count_in(pod, "activeDeadlineSeconds")
    if own is None or own.value is None or deadline is None or deadline.value is None:
        return own is not None
    return own.value <= deadline.value


def suffix_limit(suffix: str, what: str, longest: int = LABEL_LENGTH) -> NameLimit:
    return NameLimit(longest - len(suffix), f"{what} `<name>{suffix}` can have at most {longest}")


def _pod_name_limit(roles: Sequence[Role]) -> NameLimit:
    suffixes = [
        "-launcher" if role.duty is Duty.LAUNCHER else f"-{role.name.lower()}-{max((role.replicas.value or 1) - 1, 0)}"
        for role in roles
        if role.duty is not Duty.UNKNOWN
    ]
    return suffix_limit(max(suffixes, key=len, default=""), "the host name")


def declared_port(role: Role, name: str, default: int) -> int:
    """A port that carries the operator's name for it takes the place of the default number."""
    ports = role.pod.main.document.maps("ports") if role.pod.main.document else []
    return next(
        (count_or(port, "containerPort", 0).value or default for port in ports if port.text("name") == name), default
    )


def replicas_of(role: Role) -> range:
    return range(role.replicas.value or 0)
