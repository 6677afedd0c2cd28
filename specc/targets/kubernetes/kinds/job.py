"""Plain Indexed Jobs, one for each role, and a headless Service that gives their pods names. No operator is needed."""

from collections.abc import Iterator, Sequence
from functools import partial

from specc.findings.finding import Finding
from specc.frameworks import meetings
from specc.frameworks.base import PodNames
from specc.frameworks.mpi import MPI_FRAMEWORKS
from specc.frameworks.process import required_run
from specc.model.counts import count_in, count_or
from specc.model.platform import Platform
from specc.model.stage import Stage
from specc.model.workload import Role, Workload
from specc.source.tree import Map, as_data, stitch
from specc.spec.model import RoleSpec, Spec
from specc.spec.rules import UNSUPPORTED_SETTING
from specc.targets.base import Draft, ManifestTarget, Roles
from specc.targets.importing.hints import KindHints
from specc.targets.keys import supported
from specc.targets.kubernetes import helper_watch, preemption
from specc.targets.kubernetes.import_hints import roles_named
from specc.targets.kubernetes.read_batch_jobs import (
    JOB_LABEL,
    ROLE_LABEL,
    elastic_bounds,
    framework_of,
    looks_like_training,
    read_job_role,
)
from specc.targets.kubernetes.read_jobs import JOB_RETRIES, replicas_of, suffix_limit, workload_of
from specc.targets.kubernetes.write_batch_jobs import (
    BATCH_FRAMEWORKS,
    BATCH_ROLES,
    OWN_INDEX,
    batch_roles,
    batch_template,
    check_mpi_stays_in_one_pod,
    indexed_job,
    is_distributed,
    meeting_variables,
    own_variables,
    pod_command,
    staged_pod,
)
from specc.targets.kubernetes.write_jobs import KUBERNETES_KEYS, failures_allowed, job_object

PLATFORM = Platform(
    title="Job",
    built_in=True,
    takes_float_quantities=True,
    ttl_deletes_job=True,
    queueing=("kueue",),
    completion_mode="NonIndexed",
)


def _check(spec: Spec, roles: Roles) -> Iterator[Finding]:
    yield from check_mpi_stays_in_one_pod(spec)
    yield from preemption.check(spec, roles)
    if len(roles) > 1 and spec.retries.value:
        message = f"on `job` the `{roles[1].name}` ends with the workers, so a retry would find it gone"
        advice = (
            "use `target: jobset`, which restarts every role, or remove `retries` and start again with `specc rerun`"
        )
        yield UNSUPPORTED_SETTING.at(spec.retries, message, advice)


def _write(spec: Spec, roles: Roles) -> list[Draft]:
    jobs = [_job(spec, role, roles) for role in roles]
    if not is_distributed(roles):
        return jobs
    metadata = {"name": spec.name, "namespace": spec.namespace, "labels": spec.settings.map("labels")}
    body = {"clusterIP": "None", "publishNotReadyAddresses": True, "selector": {JOB_LABEL: spec.name}}
    return [*jobs, {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": body}]


def _job(spec: Spec, role: RoleSpec, roles: Roles) -> Draft:
    names = PodNames(partial(_host, spec), OWN_INDEX)
    command, env = pod_command(spec, role, roles), meeting_variables(spec, role, roles, names)
    if len(roles) > 1:
        required_run(spec, role.run, "on `job` specc wraps it, to end the other roles with the workers")
        command = helper_watch.as_worker(command) if role.trains else helper_watch.as_helper(command)
        env += _watch_variables(spec, role, roles, names)
    subdomain = spec.name if is_distributed(roles) else None
    template = batch_template(spec, role, command, env, _host(spec, role, 0), subdomain, {JOB_LABEL: spec.name})
    body = indexed_job(spec, role, roles, template, failures_allowed(spec, role.replicas.value))
    return job_object(spec, body, _job_name(spec, role))


def _job_name(spec: Spec, role: RoleSpec) -> str:
    return spec.name if role.trains else stitch((spec.name, "-", role.name), spec.at)


def _host(spec: Spec, role: RoleSpec, index: int | str) -> str:
    return f"{_job_name(spec, role)}-{index}.{spec.name}"


def _watch_variables(spec: Spec, role: RoleSpec, roles: Roles, names: PodNames) -> list[Draft]:
    """Where the helpers listen for the workers that watch them."""
    if role.trains:
        helpers = [address for each in roles[1:] for address in names.addresses(each, helper_watch.PORT)]
        return [{"name": helper_watch.ADDRESSES, "value": " ".join(helpers)}]
    return [
        {"name": helper_watch.ADDRESSES, "value": f"{_host(spec, role, OWN_INDEX)}:{helper_watch.PORT}"},
        {"name": "POD_IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}},
    ]


def _read(document: Map, neighbours: Sequence[Map]) -> Workload | None:
    """Jobs whose pods share a subdomain are one workload, read at the first of them."""
    jobs, services = _objects_of_subdomain(_subdomain(document), neighbours)
    jobs = jobs or [document]
    if jobs[0] is not document:
        return None
    roles = [read_job_role(job, PLATFORM) for job in jobs]
    if not any(map(looks_like_training, roles)):
        return None
    spec, platform = document.map("spec"), PLATFORM._replace(framework=framework_of(roles))
    return workload_of(document, "job", platform, roles)._replace(
        name_limit=suffix_limit(_longest_host_suffix(jobs, roles), "the host name"),
        retries=count_or(spec, "backoffLimit", JOB_RETRIES),
        deadline=count_in(spec, "activeDeadlineSeconds"),
        ttl=count_in(spec, "ttlSecondsAfterFinished"),
        elastic=elastic_bounds(roles),
        documents=(*jobs, *services),
    )


def _objects_of_subdomain(subdomain: str | None, objects: Sequence[Map]) -> tuple[list[Map], list[Map]]:
    """The Jobs whose pods are in the subdomain, and the Services of its name."""
    if not subdomain:
        return [], []
    jobs = [each for each in objects if each.text("kind") == "Job" and _subdomain(each) == subdomain]
    services = [each for each in objects if each.text("kind") == "Service" and _name(each) == subdomain]
    return jobs, services


def _longest_host_suffix(jobs: Sequence[Map], roles: Sequence[Role]) -> str:
    """What the longest host name of a pod has after the first Job's name."""
    suffixes = [""]
    for job, role in zip(jobs, roles, strict=True):
        if job.map("spec").text("completionMode") == "Indexed" and _name(job).startswith(_name(jobs[0])):
            last_index = max((role.replicas.value or 1) - 1, 0)
            suffixes.append(f"{_name(job).removeprefix(_name(jobs[0]))}-{last_index}")
    return max(suffixes, key=len)


def _name(document: Map) -> str:
    return document.map("metadata").text_or("name", "")


def _subdomain(job: Map) -> str | None:
    return job.map("spec", "template", "spec").text("subdomain")


def _stage(job: Workload) -> Stage:
    pods = []
    for role, document in zip(job.roles, job.documents, strict=False):
        for index in replicas_of(role):
            host = f"{document.map('metadata').text('name')}-{index}.{_subdomain(document) or job.name}"
            pods.append(staged_pod(role, index, host))
    return Stage(tuple(pods), ports=(*(meeting.port for meeting in meetings()), helper_watch.PORT, preemption.PORT))


def _job_counts(job: Workload, generated: bool) -> tuple[str, ...]:
    """Without `completions`, several pods are a work queue, which an Indexed Job is not."""
    specs = [as_data(document.map("spec")) for document in job.documents[: len(job.roles)]]
    counted = all("completions" in spec or spec.get("parallelism", 1) == 1 for spec in specs)
    return ("spec.completionMode", "spec.completions", "spec.parallelism") if counted else ()


TARGET = ManifestTarget(
    name="job",
    platform=PLATFORM,
    frameworks=BATCH_FRAMEWORKS,
    one_node_frameworks=MPI_FRAMEWORKS,
    keys=KUBERNETES_KEYS | supported("launch_args", "preemptible", "elastic"),
    roles=batch_roles,
    write=_write,
    read=_read,
    stage=_stage,
    import_hints=KindHints(
        roles_named(*BATCH_ROLES),
        (),
        limit="spec.backoffLimit",
        further_additions=_job_counts,
        settings=preemption.imported_settings,
        own_variables=(*own_variables(), "POD_IP", helper_watch.ADDRESSES),
    ),
    check=_check,
    succeeded="Complete",
    log_selectors=(f"{JOB_LABEL}={{name}},{ROLE_LABEL}=worker", "batch.kubernetes.io/job-name={name}"),
    companions=(("v1", "Service"),),
)
