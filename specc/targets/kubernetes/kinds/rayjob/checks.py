"""What KubeRay and Kueue refuse in a RayJob, and what keeps its entrypoint or its GPUs from working."""

import re
import shlex
from collections.abc import Iterator
from math import ceil

from specc.documents.load import load_documents
from specc.findings.errors import Refusal
from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.findings.input_rules import BROKEN_YAML
from specc.findings.wording import counted
from specc.launchers.ray import json_object
from specc.model.counts import Count, count_in, count_of, count_or
from specc.model.quantity import parse_quantity
from specc.model.totals import totals_of
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.rules.commands.programs import endless_command
from specc.rules.topology.gpus import IDLE_GPUS, RANKS_EXCEED_GPUS
from specc.source.edits import Insert
from specc.source.origin import Source, locate
from specc.source.patterns import regex
from specc.source.tree import BOOLEAN, TEXT, Map, Scalar, scalar
from specc.targets.kubernetes.kinds.rayjob.commands import KEEPS_COMMAND
from specc.targets.kubernetes.kinds.rayjob.reading import group_size
from specc.targets.kubernetes.rules.lifecycle import WORKERS_OUTLIVE_JOB
from specc.targets.kubernetes.rules.webhooks import WEBHOOK_REFUSAL, repeated_names

RAY_NEVER_STARTS = Rule("ray-never-starts", ERROR, "A pod of a Ray cluster does not get as far as running Ray")
BROKEN_ENTRYPOINT = Rule("broken-entrypoint", ERROR, "A RayJob's entrypoint does not run on the cluster as written")
IGNORED_REPLICAS = Rule("ignored-replicas", WARNING, "A group of Ray workers gets another size than it asks for")

_RESOURCE_PARAMETERS = ("num-cpus", "num-gpus", "memory", "resources")
_RAY_OF_KUBERAY = {"1.3": (2, 41), "1.4": (2, 46)}  # the Ray of each release's samples
_QUOTED = regex(r"""\\.|"(?:\\.|[^"\\])*"|'[^']*'|\$\([^)]*\)|(?<!\S)#[^\n]*""", re.DOTALL)
_NEXT_COMMAND = regex(r"(&&|;|\n)\s*(?=[^\s;])")


def _spec(job: Workload) -> Map:
    return job.documents[0].map("spec")


def _nodes(job: Workload) -> list[tuple[Role, Map]]:
    """The head and the groups of workers, each with its section of the job."""
    return [(role, role.document) for role in job.roles if role.document is not None]


def _scales(job: Workload) -> bool:
    return _spec(job).map("rayClusterSpec").flag("enableInTreeAutoscaling")


def _refuse(holder: Map, key: str, why: str, advice: str = "remove it") -> Finding:
    return WEBHOOK_REFUSAL.at(holder.key(key), f"`{key}` is refused {why}", advice)


def _is_set(holder: Map, key: str) -> bool:
    """KubeRay takes 0 and `false` for a field that is left out."""
    return holder.has(key) and holder.text(key) not in ("0", "false")


@check
def job_has_a_cluster(job: Workload, context: Context) -> Iterator[Finding]:
    spec = _spec(job)
    selector = spec.map("clusterSelector")
    if not selector:
        if not spec.has("rayClusterSpec"):
            yield WEBHOOK_REFUSAL.at(spec, "the job has no cluster", "add `rayClusterSpec` or `clusterSelector`")
        return
    if not selector.text("ray.io/cluster"):
        yield WEBHOOK_REFUSAL.at(
            selector, "KubeRay reads only the key `ray.io/cluster` here", "name the cluster with it"
        )
    for key in ("suspend", "backoffLimit"):
        if _is_set(spec, key):
            yield _refuse(spec, key, "for a job on a cluster that exists already")


@check
def submission_mode_agrees(job: Workload, context: Context) -> Iterator[Finding]:
    spec = _spec(job)
    mode = spec.text_or("submissionMode", "K8sJobMode")
    refused = {
        "SidecarMode": ("clusterSelector", "submitterPodTemplate", "submitterConfig"),
        "InteractiveMode": ("backoffLimit",),
    }
    for key in refused.get(mode, ()):
        if _is_set(spec, key):
            yield _refuse(spec, key, f"in `{mode}`")
    if mode != "InteractiveMode" and not spec.text("entrypoint") and not _has_own_submitter(job):
        yield BROKEN_ENTRYPOINT.at(spec, "the job has nothing to run", "add `entrypoint`")


def _has_own_submitter(job: Workload) -> bool:
    return any(role.document is None and role.pod.main.command for role in job.roles)


@check
def clean_up_agrees(job: Workload, context: Context) -> Iterator[Finding]:
    spec = _spec(job)
    if spec.flag("shutdownAfterJobFinishes"):
        if spec.map("deletionStrategy").has("deletionRules"):
            yield _refuse(spec, "shutdownAfterJobFinishes", "together with `deletionRules`")
        return
    advice = "set `shutdownAfterJobFinishes: true`"
    refusals = [key for key in ("suspend", "ttlSecondsAfterFinished") if _is_set(spec, key)]
    for key in refusals:
        finding = _refuse(spec, key, "for a job that keeps its cluster", advice)
        yield finding if key == "suspend" else _from_release(finding, spec, "1.4")
    if not refusals and spec.has("rayClusterSpec") and not spec.has("clusterSelector"):
        yield from _check_kept_cluster(job, spec, advice)


def _from_release(finding: Finding, spec: Map, kuberay: str) -> Finding:
    """For what older operators take. A job whose Ray is older than this release may be meant for one of them."""
    version = re.match(r"(\d{1,3})\.(\d{1,3})", spec.map("rayClusterSpec").text_or("rayVersion", ""))
    if version is None or (int(version[1]), int(version[2])) >= _RAY_OF_KUBERAY[kuberay]:
        return finding
    return finding._replace(message=f"from KubeRay {kuberay}, {finding.message}", severity=WARNING)


def _check_kept_cluster(job: Workload, spec: Map, advice: str) -> Iterator[Finding]:
    fix = None if spec.has("shutdownAfterJobFinishes") else Insert(spec, ("shutdownAfterJobFinishes",), _true(spec))
    if job.queue:
        yield WEBHOOK_REFUSAL.at(job.queue, "Kueue refuses a RayJob that keeps its cluster", advice, fix=fix)
    elif fix and not spec.has("deletionStrategy"):
        gpus = totals_of(job).gpus
        held = f"its {counted(gpus, 'GPU')}" if gpus else "its resources"
        message = f"the Ray cluster keeps {held} after the job ends"
        yield WORKERS_OUTLIVE_JOB.at(job, message, advice, fix=fix, severity=None if gpus else NOTE)


def _true(spec: Map) -> Scalar:
    return scalar("true", spec.at, BOOLEAN)


@check
def kueue_takes_the_cluster(job: Workload, context: Context) -> Iterator[Finding]:
    cluster = _spec(job).map("rayClusterSpec")
    if job.queue is None:
        return
    if _scales(job) and not job.documents[0].map("metadata", "annotations").flag("kueue.x-k8s.io/elastic-job"):
        advice = 'remove it, or add the annotation `kueue.x-k8s.io/elastic-job: "true"`'
        yield _refuse(cluster, "enableInTreeAutoscaling", "by Kueue, which admits a fixed size", advice)
    for group in cluster.maps("workerGroupSpecs"):
        if group.text("groupName") == "head":
            yield WEBHOOK_REFUSAL.at(group["groupName"], "Kueue keeps this name for the head", "choose another")


@check
def groups_get_their_size(job: Workload, context: Context) -> Iterator[Finding]:
    groups = _spec(job).map("rayClusterSpec").maps("workerGroupSpecs")
    yield from repeated_names([group.text("groupName") for group in groups], "group")
    for group in groups:
        least, most = count_or(group, "minReplicas", 0), count_or(group, "maxReplicas", None)
        asked, size = count_in(group, "replicas"), group_size(group)
        if most.value is not None and (least.value or 0) > most.value:
            message = f"`minReplicas` is {least.value}, and `maxReplicas` only {most.value}"
            yield WEBHOOK_REFUSAL.at(least, message, "swap them", related=[(most, "the most")])
        elif not _scales(job):
            yield from _check_fixed_size(group, asked, size)


def _check_fixed_size(group: Map, asked: Count | None, size: Count) -> Iterator[Finding]:
    if asked and size.value is not None and asked.value != size.value:
        message = f"the group's bounds replace this, so it gets {counted(size.value, 'worker')}"
        yield IGNORED_REPLICAS.at(asked, message, "make the two agree", related=[(size, "the bound")])
    elif asked is None and size.value == 0:
        message = "this group has no `replicas`, and without the autoscaler it never gets a worker"
        advice = "set `replicas`, or `enableInTreeAutoscaling: true`"
        yield IGNORED_REPLICAS.at(group.text("groupName") or group, message, advice)


@check
def nodes_start_ray(job: Workload, context: Context) -> Iterator[Finding]:
    for role, group in _nodes(job):
        parameters = group.map("rayStartParams")
        if group.map("resources"):
            for key in filter(parameters.has, _RESOURCE_PARAMETERS):
                yield _refuse(parameters, key, "beside the group's `resources`", "keep one of the two")
        resources = parameters.text("resources")
        if resources and "$" not in resources and _custom_resources(resources) is None:
            message = "a shell reads this value, and `ray start` gets no JSON object from it"
            yield RAY_NEVER_STARTS.at(resources, message, """quote it twice, as in `'"{\\"name\\": 1}"'`""")
        main = role.pod.main
        command = None if _starts_ray_itself(job, role) else endless_command(main._replace(command=main.argv, args=()))
        if command:
            message = f"KubeRay runs `ray start` after this command, and `{command.program}` never ends"
            yield RAY_NEVER_STARTS.at(command.words[0], message, "remove the command")


def _starts_ray_itself(job: Workload, role: Role) -> bool:
    holders = (job.documents[0], role.pod.template or Map())
    annotated = any(each and each.map("metadata", "annotations").flag(KEEPS_COMMAND) for each in holders)
    return annotated or "ray start" in " ".join(role.pod.main.argv)


def _custom_resources(text: str) -> dict[str, object] | None:
    """What `ray start` makes of the parameter `resources`, once a shell has read it."""
    try:
        words = shlex.split(text)
    except ValueError:
        return None
    return json_object(words[0]) if len(words) == 1 else None


@check
def restart_policies_are_taken(job: Workload, context: Context) -> Iterator[Finding]:
    spec = _spec(job)
    under_v2 = _scales(job) and spec.map("rayClusterSpec", "autoscalerOptions").text("version") == "v2"
    for role, group in _nodes(job):
        is_sidecars_head = spec.text("submissionMode") == "SidecarMode" and not group.has("groupName")
        restart = role.pod.spec.text("restartPolicy")
        if restart and restart != "Never" and (under_v2 or is_sidecars_head):
            cause = "version 2 of the autoscaler" if under_v2 else "`SidecarMode`"
            yield WEBHOOK_REFUSAL.at(restart, f"{cause} takes only `restartPolicy: Never` here", "remove it")


@check
def ray_sees_the_gpus(job: Workload, context: Context) -> Iterator[Finding]:
    for role, group in _nodes(job):
        text, gpus = group.map("rayStartParams").text("num-gpus"), role.pod.gpus
        stated = count_of(text).value if text else None
        # With no GPU in the pod, a number here is how people try a job out on CPUs.
        if text is None or stated is None or not gpus.value or stated == gpus.value:
            continue
        message = f"Ray is told of {counted(stated, 'GPU')}, and each pod of `{role.name}` has {gpus.value}"
        advice, related = "remove it: KubeRay takes the number from the pod's limit", [(gpus, "the limit")]
        if stated < gpus.value:
            yield IDLE_GPUS.at(text, message, advice, related=related)
        else:
            # This may be meant, to let tasks share a GPU.
            yield RANKS_EXCEED_GPUS.at(text, message, advice, related=related, severity=WARNING)


def _offered(role: Role, group: Map, resource: str) -> int | None:
    """How many CPUs or GPUs one node offers to Ray."""
    stated = group.map("rayStartParams").text(f"num-{resource}s") or group.map("resources").text(resource.upper())
    main = role.pod.main
    if group.map("resources") and stated is None:
        return None
    if stated is None and resource == "gpu":
        return role.pod.gpus.value
    text = stated or main.limits.get("cpu") or main.requests.get("cpu")
    amount = parse_quantity(text) if text else None
    return None if amount is None else ceil(amount)


def _largest_offer(job: Workload, resource: str) -> int | None:
    offers = []
    for role, group in _nodes(job):
        if role.replicas.value != 0 or _scales(job):
            offer = _offered(role, group, resource)
            if offer is None:
                return None
            offers.append(offer)
    return max(offers, default=None)


@check
def entrypoint_finds_a_node(job: Workload, context: Context) -> Iterator[Finding]:
    spec = _spec(job)
    for resource in ("gpu", "cpu"):
        asked = spec.text(f"entrypointNum{resource.title()}s")
        amount = parse_quantity(asked) if asked else None
        largest = _largest_offer(job, resource)
        if asked and amount and largest is not None and amount > largest:
            message = (
                f"the entrypoint waits for one node with {asked} {resource.upper()}s, and the largest has {largest}"
            )
            advice = "remove it: this reserves them for the driver, and tasks and actors ask for their own"
            yield BROKEN_ENTRYPOINT.at(asked, message, advice)


@check
def entrypoint_is_one_command(job: Workload, context: Context) -> Iterator[Finding]:
    """KubeRay pastes the entrypoint, without quotes, behind `ray job submit --` in the submitter's shell."""
    spec = _spec(job)
    entrypoint = spec.text("entrypoint")
    if not entrypoint or spec.text("submissionMode") in ("HTTPMode", "InteractiveMode") or _has_own_submitter(job):
        return
    masked = _QUOTED.sub(lambda match: "_" * len(match[0]), entrypoint)
    separator = _NEXT_COMMAND.search(masked, len(masked) - len(masked.lstrip()))
    if separator and "<<" not in masked:
        rest = entrypoint.part(separator.end(), len(entrypoint.rstrip()))
        message = "only the first command is submitted to Ray, and this one runs in the submitter's container"
        finding = BROKEN_ENTRYPOINT.at(rest.parts("\n")[0], message, "put all of it into `bash -c '...'`")
        yield _from_release(finding, spec, "1.3")


@check
def entrypoint_settings_are_readable(job: Workload, context: Context) -> Iterator[Finding]:
    spec = _spec(job)
    resources, environment = spec.text("entrypointResources"), spec.text("runtimeEnvYAML")
    if resources and json_object(resources) is None:
        yield BROKEN_ENTRYPOINT.at(resources, "this is no JSON object", """write it like `'{"name": 1}'`""")
    if not environment:
        return
    try:
        documents = load_documents(Source("runtimeEnvYAML", str(environment)))
    except Refusal as refusal:
        fault = refusal.findings[0]
        if fault.rule is BROKEN_YAML:
            yield WEBHOOK_REFUSAL.at(environment, fault.message, fault.help)
        return
    if documents and isinstance(documents[0], Map):
        for name, value in documents[0].map("env_vars").text_entries().items():
            if value.kind is not TEXT:
                span = locate(value)
                message = f"Ray takes only text in `env_vars`, and refuses the job for `{name}`"
                yield BROKEN_ENTRYPOINT.at(
                    environment.part(span.start, span.end), message, f'write "{value}", in quotes'
                )
