"""How a job restarts, ends and is cleaned up."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.findings.wording import counted, listed
from specc.frameworks import habits_of
from specc.model.counts import product, total
from specc.model.platform import Duty
from specc.model.workload import Role, Workload, decides_outcome
from specc.rules.base import Context, check
from specc.rules.commands.programs import endless_command
from specc.source.edits import Insert, Move, Replace

INVALID_RESTART_POLICY = Rule("invalid-restart-policy", ERROR, "A role cannot run, or cannot finish, with this policy")
IGNORED_RESTART_POLICY = Rule("ignored-restart-policy", WARNING, "A pod's restart policy gives way to its role's")
UNBOUNDED_RESTARTS = Rule("unbounded-restarts", NOTE, "A failing job restarts for ever, and keeps its GPUs")
WORKERS_OUTLIVE_JOB = Rule("workers-outlive-job", WARNING, "Idle pods keep their resources after the job has ended")
ARCHIVED_OPERATOR = Rule("archived-operator", NOTE, "The job's operator is no longer maintained")
MISSING_OPERATOR_IMAGE = Rule("missing-operator-image", NOTE, "The stock operator needs an image that is gone")
RETIRED_API_VERSION = Rule("retired-api-version", ERROR, "No current operator serves this API version")

_MANY_CORES = 8


@check
def restart_policies(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        allowed, restart = role.facts.restart_policies, role.restart
        if restart is None:
            continue
        if restart not in allowed:
            message = f"`{role.name}` of {job.platform.one} cannot run with `restartPolicy: {restart}`"
            fix = Replace(restart, allowed[0]) if len(allowed) == 1 else None
            yield INVALID_RESTART_POLICY.at(restart, message, f"set it to {listed(allowed)}", fix=fix)
        elif restart == "Always" and decides_outcome(job, role):
            message = f"`{role.name}` starts again after it has succeeded, so the job never ends"
            yield INVALID_RESTART_POLICY.at(restart, message, "write `Never` or `OnFailure`")


@check
def restart_policy_is_on_the_role(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        pod = role.pod.spec
        inner = pod.text("restartPolicy")
        if inner and role.restart is not None and inner != role.restart and role.document is not None:
            movable = inner in role.facts.restart_policies and role.leaves_out("restartPolicy")
            yield IGNORED_RESTART_POLICY.at(
                inner,
                f"the operator replaces this with the role's own `restartPolicy`, which is `{role.restart}`",
                "move it beside `replicas`" if movable else "remove it",
                spec_help="remove it, and set `retries`",
                # Moving any other policy would make the job restart where it never has.
                fix=Move(pod, "restartPolicy", role.document, ()) if movable and inner == "Never" else None,
                # A worker that only waits for a launcher runs the same under either policy.
                severity=NOTE if job.platform.transport and role.duty is Duty.WORKER else None,
            )


@check
def restarts_are_bounded(job: Workload, context: Context) -> Iterator[Finding]:
    if not job.platform.restarts_need_limit or job.retries is not None:
        return
    # Workers that only wait for a launcher do not fail when training does.
    for role in job.with_duty(Duty.LAUNCHER) or job.roles:
        if role.restart is not None and role.restart == "OnFailure":
            place, when = role.restart, "on failure"
            if role.leaves_out("restartPolicy"):
                place, when = role.name, "on failure by default"
            yield UNBOUNDED_RESTARTS.at(
                place,
                f"`{role.name}` restarts {when}, and with no `backoffLimit` for ever",
                "set `runPolicy.backoffLimit`, or `restartPolicy: Never`",
                spec_help="leave `backoffLimit` to specc, and set `retries`",
            )
            return


@check
def clean_up(job: Workload, context: Context) -> Iterator[Finding]:
    # A job that deletes itself takes its pods along.
    if job.clean_up is None or job.clean_up != "None" or (job.ttl and job.platform.ttl_deletes_job):
        return
    if idle := _roles_that_never_exit(job):
        gpus = total(product(role.replicas.value, role.pod.gpus.value) for role in idle)
        held = f"their {counted(gpus, 'GPU')}" if gpus else "their resources"
        message = f"with `cleanPodPolicy` at `None`, the `{idle[0].name}` pods keep {held} after the job ends"
        spec = job.documents[0].map("spec")
        # A `None` that was typed may be meant, and a policy in the wrong place has a fix of its own.
        is_default = "cleanPodPolicy" not in spec and "cleanPodPolicy" not in spec.map("runPolicy")
        is_chosen = "None" in (spec.text("cleanPodPolicy"), spec.map("runPolicy").text("cleanPodPolicy"))
        fix = Insert(spec, ("runPolicy", "cleanPodPolicy"), "Running") if is_default else None
        advice = "set `runPolicy.cleanPodPolicy: Running`"
        severity = WARNING if _hold_much(idle) and not is_chosen else NOTE
        yield WORKERS_OUTLIVE_JOB.at(job.clean_up, message, advice, fix=fix, severity=severity)


def _hold_much(roles: list[Role]) -> bool:
    """Whether their pods hold GPUs, or enough cores for someone to miss them."""
    cores = sum((role.replicas.value or 1) * (role.pod.main.reserved("cpu") or 0) for role in roles)
    return cores >= _MANY_CORES or any(role.pod.gpus.value != 0 for role in roles)


def _roles_that_never_exit(job: Workload) -> list[Role]:
    if job.platform.transport:
        return job.with_duty(Duty.WORKER)  # they only wait for the launcher
    if habits_of(job).servers_never_exit:
        return [role for role in job.with_duty(Duty.SERVER) if not _ends_by_itself(role)]
    return []


def _ends_by_itself(role: Role) -> bool:
    """Whether its whole command is known, and starts nothing that could serve."""
    main, commands = role.pod.main, role.behaviour.commands
    if not main.command or not commands or endless_command(main):
        return False
    return all(command.program in ("sleep", "echo", "true", "exit") and not command.looped for command in commands)


@check
def operator_is_maintained(job: Workload, context: Context) -> Iterator[Finding]:
    platform = job.platform
    if platform.archived:
        line = f"`target: {platform.successor}`"
        advice = f"`specc import` makes a spec of this job, and {line} in it moves the job"
        yield ARCHIVED_OPERATOR.at(job, platform.archived, advice, spec_help=f"{line} moves this job")
    if platform.missing_image:
        message = f"the stock operator starts each pod with `{platform.missing_image}`, which its registry has no more"
        yield MISSING_OPERATOR_IMAGE.at(job, message, "give the cluster the replacement in specc's `deploy/` folder")
