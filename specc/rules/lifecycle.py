"""How a job restarts, ends and is cleaned up."""

from collections.abc import Iterator

from specc.findings import ERROR, NOTE, WARNING, Finding, Rule
from specc.rules.base import Context, check
from specc.wording import counted, listed
from specc.workload.counts import product, total
from specc.workload.model import Workload
from specc.workload.platform import Duty

INVALID_RESTART_POLICY = Rule("invalid-restart-policy", ERROR, "A role cannot run, or cannot finish, with this policy")
WORKERS_OUTLIVE_JOB = Rule("workers-outlive-job", WARNING, "Idle pods keep their resources after the job has ended")
ARCHIVED_OPERATOR = Rule("archived-operator", NOTE, "The job's operator is no longer maintained")
RETIRED_API_VERSION = Rule("retired-api-version", ERROR, "No current operator serves this API version")


@check
def restart_policies(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        allowed = role.facts.restart_policies
        if role.restart and role.restart not in allowed:
            message = f"`{role.name}` of a {job.platform.title} cannot run with `restartPolicy: {role.restart}`"
            yield INVALID_RESTART_POLICY.at(role.restart, message, f"write {listed(allowed)}")


@check
def clean_up(job: Workload, context: Context) -> Iterator[Finding]:
    if job.clean_up != "None" or job.clean_up is None:
        return
    # MPI workers and TensorFlow's parameter servers never exit by themselves.
    idle = job.with_duty(Duty.WORKER) if job.platform.transport else []
    idle += job.with_duty(Duty.SERVER) if job.platform.framework == "tensorflow" else []
    if idle:
        gpus = total(product(role.replicas.value, role.pod.gpus.value) for role in idle)
        held = f"their {counted(gpus, 'GPU')}" if gpus else "their resources"
        message = f"with `cleanPodPolicy` at `None`, the `{idle[0].name}` pods keep {held} after the job ends"
        yield WORKERS_OUTLIVE_JOB.at(job.clean_up, message, "set `runPolicy.cleanPodPolicy: Running`")


@check
def operator_is_maintained(job: Workload, context: Context) -> Iterator[Finding]:
    platform = job.platform
    if platform.archived:
        line = f"`target: {platform.successor}`"
        advice = f"`specc import` makes a spec of this job, and {line} in it moves the job"
        yield ARCHIVED_OPERATOR.at(job, platform.archived, advice, spec_help=f"{line} moves this job")
