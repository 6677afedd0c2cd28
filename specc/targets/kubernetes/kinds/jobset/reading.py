"""A JobSet to the pods that its controller would create."""

from collections.abc import Sequence

from specc.model.counts import Count, count_in, count_or, product
from specc.model.platform import HELPER_DUTIES, Duty, Platform
from specc.model.workload import NameLimit, Overrun, Role, Workload
from specc.source.tree import Map
from specc.targets.kubernetes.free_roles import may_train_apart, with_duties, with_duty
from specc.targets.kubernetes.read_batch_jobs import elastic_bounds, read_job_role
from specc.targets.kubernetes.read_jobs import JOB_RETRIES, LABEL_LENGTH, suffix_limit, workload_of

PLATFORM = Platform(
    title="JobSet",
    completion_mode="Indexed",
    has_service=True,
    reserved_objects=(("Job", "-worker-0"),),  # of a JobSet that specc wrote
    ttl_deletes_job=True,
    queueing=("kueue",),
)

_ENDLESS_RESTARTS = Overrun(
    "when a rule restarts it without counting: each restart gets the whole time again",
    "let `maxRestarts` count every restart",
    "leave `failurePolicy` to specc",
)
_RANDOM_SUFFIX = len("-abcde")


def read(document: Map, neighbours: Sequence[Map]) -> Workload:
    spec = document.map("spec")
    entries = spec.maps("replicatedJobs")
    roles = _with_stages([_read_role(entry) for entry in entries], entries)
    claims = tuple(name for template in claim_templates(spec) if (name := template.map("metadata").text("name")))
    first_jobs = tuple(("Job", f"-{role.name}-0") for role in roles)
    roles, platform = with_duties(roles, PLATFORM._replace(reserved_volumes=claims, reserved_objects=first_jobs))
    job = workload_of(document, "jobset", platform, roles)._replace(
        name_limit=_name_limit(spec),
        retries=_retries(spec, roles),
        deadline=_deadline(spec, roles),
        overrun=_ENDLESS_RESTARTS if _restarts_without_limit(spec) else None,
        ttl=count_in(spec, "ttlSecondsAfterFinished"),
        elastic=elastic_bounds(roles),
        launcher_starts_last=starts_in_order(spec) or any(entry.has("dependsOn") for entry in entries),
    )
    return job._replace(is_one_world=False) if may_train_apart(job) else job


def _read_role(entry: Map) -> Role:
    role = read_job_role(entry.map("template"), PLATFORM, default_restart="OnFailure")
    jobs, pods = count_or(entry, "replicas", 1), role.replicas
    cited = pods if jobs.value == 1 else jobs
    role = role._replace(name=entry.text_or("name", ""), replicas=Count(product(jobs.value, pods.value), cited.at))
    if role.name in HELPER_DUTIES and "TF_CONFIG" in role.pod.main.env:
        return with_duty(role, HELPER_DUTIES[role.name])
    return role


def claim_templates(spec: Map) -> list[Map]:
    return [template for policy in spec.maps("volumeClaimPolicies") for template in policy.maps("templates")]


def starts_in_order(spec: Map) -> bool:
    return spec.map("startupPolicy").text("startupPolicyOrder") == "InOrder"


def _with_stages(roles: list[Role], entries: Sequence[Map]) -> list[Role]:
    """Takes the largest role for the training, and sets apart those that end before it or wait for its end."""
    ended_before: dict[str, set[str]] = {}
    for role, entry in zip(roles, entries, strict=True):
        ended = ended_before[role.name] = set()
        for dependency in entry.maps("dependsOn"):
            name = dependency.text_or("name", "")
            ended |= ended_before.get(name, set())
            if dependency.text("status") == "Complete":
                ended.add(name)
    if not roles:
        return roles
    largest = max(reversed(roles), key=_size).name
    staged = []
    for role in roles:
        is_apart = role.name in ended_before[largest] or largest in ended_before[role.name]
        staged.append(with_duty(role, Duty.OTHER)._replace(is_other_stage=True) if is_apart else role)
    return staged


def _size(role: Role) -> tuple[int, bool, int]:
    return (
        product(role.replicas.value, role.pod.gpus.value) or 0,
        bool(role.behaviour.launches),
        role.replicas.value or 0,
    )


def _name_limit(spec: Map) -> NameLimit:
    limits = [suffix_limit("", "the Service's name")]
    for entry in spec.maps("replicatedJobs"):
        job_spec = entry.map("template", "spec")
        job_suffix = f"-{entry.text_or('name', '')}-{_last_index(count_or(entry, 'replicas', 1))}"
        limits.append(suffix_limit(job_suffix, "the Job's name"))
        if is_indexed(job_spec) and (completions := count_in(job_spec, "completions")):
            pod_suffix = f"{job_suffix}-{_last_index(completions)}"
            limits.append(suffix_limit(pod_suffix, "JobSet's pod name", LABEL_LENGTH - _RANDOM_SUFFIX))
    return min(limits)


def _last_index(count: Count) -> int:
    return max((count.value or 1) - 1, 0)


def is_indexed(job_spec: Map) -> bool:
    return job_spec.text("completionMode") in (None, "Indexed")


def _retries(spec: Map, roles: Sequence[Role]) -> Count | None:
    """The restarts of the whole JobSet, or else those of the Job that leads it."""
    restarts = count_in(spec.map("failurePolicy"), "maxRestarts")
    if restarts and restarts.value != 0:
        return restarts
    leaders = [role for role in roles if role.duty in (Duty.LAUNCHER, Duty.MASTER)] or roles
    if not leaders or leaders[0].document is None:
        return None
    return count_or(leaders[0].document, "backoffLimit", JOB_RETRIES)


def attempt_deadline(roles: Sequence[Role]) -> Count | None:
    """A JobSet has no deadline of its own. That of the Job that trains starts again with each restart."""
    for role in roles:
        if role.trains and role.document is not None and role.document.has("activeDeadlineSeconds"):
            return count_in(role.document, "activeDeadlineSeconds")
    return None


def _deadline(spec: Map, roles: Sequence[Role]) -> Count | None:
    """The time that all attempts can take together."""
    each, restarts = attempt_deadline(roles), count_or(spec.map("failurePolicy"), "maxRestarts", 0).value
    if each is None:
        return None
    return Count(None if restarts is None else product(each.value, restarts + 1), each.at)


def _restarts_without_limit(spec: Map) -> bool:
    return any("IgnoreMaxRestarts" in rule.text_or("action", "") for rule in spec.map("failurePolicy").maps("rules"))
