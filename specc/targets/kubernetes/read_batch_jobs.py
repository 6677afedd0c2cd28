"""Reads the pods of a batch Job, whether it stands alone or is a template inside another kind."""

from collections.abc import Sequence

from specc.frameworks import framework_shown_by
from specc.launchers.processes import with_launched_processes
from specc.launchers.torchrun import TORCHRUN
from specc.model.counts import Count, count_in, count_of, count_or
from specc.model.platform import HELPER_DUTIES, Duty, Platform, RoleFacts
from specc.model.workload import Role
from specc.source.tree import Map, Scalar, scalar
from specc.targets.kubernetes.read_jobs import read_role

JOB_LABEL = "specc.io/job"
ROLE_LABEL = "specc.io/role"


def read_job_role(job: Map, platform: Platform, default_restart: str = "Always") -> Role:
    spec = job.map("spec")
    template = spec.map("template")
    name = _stated_role(template) or scalar("worker", spec.at)
    facts = RoleFacts(
        HELPER_DUTIES.get(name, Duty.WORKER), default_restart=default_restart, restart_policies=("Never", "OnFailure")
    )
    role = read_role(name, spec, facts, platform)
    restart = template.map("spec").text_or("restartPolicy", default_restart)
    return with_own_processes(role._replace(replicas=pods_at_once(spec), restart=restart))


def _stated_role(template: Map) -> Scalar | None:
    if label := template.map("metadata", "labels").text(ROLE_LABEL):
        return label
    if containers := template.map("spec").maps("containers"):
        for variable in containers[0].maps("env"):
            if variable.text("name") == "DMLC_ROLE":
                return variable.text("value")
    return None


def pods_at_once(spec: Map) -> Count:
    """A Job runs `parallelism` pods, but never more than it has `completions`."""
    parallelism, completions = count_or(spec, "parallelism", 1), count_in(spec, "completions")
    if completions and completions.value and parallelism.value and completions.value < parallelism.value:
        return completions
    return parallelism


def with_own_processes(role: Role) -> Role:
    """Counts the processes of a pod that no operator gives a hostfile, so that MPI starts every rank in that pod."""
    mpi_launches = [launch for launch in role.behaviour.launches if launch.spans_nodes]
    if mpi_launches:
        return role._replace(slots=mpi_launches[-1].ranks or Count(None, role.pod.at))
    return with_launched_processes(role)


def elastic_bounds(roles: Sequence[Role]) -> tuple[Count, Count] | None:
    """The fewest and the most nodes of a Job whose `torchrun` takes a range, and which can succeed without all pods."""
    if len(roles) != 1 or roles[0].document is None or not roles[0].document.has("successPolicy"):
        return None
    for launch in roles[0].behaviour.launches:
        nodes = launch.options.value("nnodes")
        if launch.launcher is TORCHRUN and nodes and len(nodes.parts(":")) == 2:
            fewest, most = map(count_of, nodes.parts(":"))
            if most.value == roles[0].replicas.value:
                return fewest, most
    return None


def framework_of(roles: Sequence[Role]) -> str:
    variables = {name for role in roles for name in role.pod.main.env}
    return framework_shown_by(variables, [launch for role in roles for launch in role.behaviour.launches])


def looks_like_training(role: Role) -> bool:
    """Most Jobs in a repository are backups and migrations, which are none of specc's business."""
    labelled = role.pod.template is not None and ROLE_LABEL in role.pod.template.map("metadata", "labels")
    return labelled or role.pod.gpus.value != 0 or bool(role.behaviour.launches or framework_of([role]))
