"""PyTorchJob v1: a master and workers, all of which train. The operator tells `torchrun` where they meet."""

from collections.abc import Iterator, Sequence

from specc.findings.finding import WARNING, Finding
from specc.frameworks.pytorch import OWN_STORE, PYTORCH, SECONDS_TO_MEET, is_elastic
from specc.launchers.processes import with_launched_processes
from specc.launchers.surroundings import counts_as_variables
from specc.model.counts import Count, count_in, count_of, count_or, product, total
from specc.model.platform import Duty, Platform, RoleFacts
from specc.model.stage import Stage, StagedPod
from specc.model.totals import training_nodes
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.frameworks.rendezvous import LOCAL_RENDEZVOUS, is_local, local_rendezvous
from specc.rules.topology.elastic import ELASTIC_BOUNDS, check_bounds
from specc.rules.topology.roles import MISSING_ROLE
from specc.source.tree import Map, Scalar, as_data, scalar
from specc.spec.model import Spec
from specc.spec.resilience import Elastic, elastic_of
from specc.spec.roles import master_and_workers, training_role
from specc.spec.rules import CONFLICTING_SETTINGS, UNSUPPORTED_SETTING
from specc.targets.base import Draft, ManifestTarget, Roles
from specc.targets.importing.hints import KindHints
from specc.targets.importing.outcome import Data
from specc.targets.keys import NO_MPI, supported
from specc.targets.kubernetes import preemption
from specc.targets.kubernetes.import_hints import RUN_POLICY_FIELDS, roles_named
from specc.targets.kubernetes.read_jobs import (
    declared_port,
    read_replica_specs,
    replicas_of,
    training_operator_workload,
)
from specc.targets.kubernetes.rules.webhooks import WEBHOOK_REFUSAL
from specc.targets.kubernetes.write_jobs import (
    KUBERNETES_KEYS,
    job_object,
    restarts_in_place,
    run_policy,
    timed_replica_spec,
)
from specc.targets.kubernetes.write_pods import pod_template

_PORT_NAME = "pytorchjob-port"
_PORT = 23456
_ALWAYS_SET = ("PET_NPROC_PER_NODE", "PET_NNODES")
_WITH_MASTER = (
    "MASTER_ADDR",
    "MASTER_PORT",
    "PET_MASTER_ADDR",
    "PET_MASTER_PORT",
    "RANK",
    "PET_NODE_RANK",
    "WORLD_SIZE",
)
_WHEN_ELASTIC = ("PET_RDZV_BACKEND", "PET_RDZV_ENDPOINT")

PLATFORM = Platform(
    title="PyTorchJob",
    framework="pytorch",
    roles={
        "Master": RoleFacts(Duty.MASTER, least=1, most=1, default_replicas=0, default_restart="OnFailure"),
        "Worker": RoleFacts(Duty.WORKER, least=1, default_restart="OnFailure"),
    },
    container="pytorch",
    reserved_variables=_ALWAYS_SET,
    restarts_need_limit=True,
    ttl_deletes_job=True,
    queueing=("kueue", "volcano"),
    optional_in_kueue=True,
)


def _roles(spec: Spec) -> Roles:
    if is_elastic(spec) and "master" not in spec.settings.map("roles"):
        return (training_role(spec, "worker", spec.nodes),)
    return master_and_workers(spec)


def _check(spec: Spec, roles: Roles) -> Iterator[Finding]:
    master, last = roles[0], roles[-1]
    if elastic_of(spec) and master.name == "master":
        message = "an elastic job has no master: its nodes are all workers, and get their ranks anew at each start"
        yield CONFLICTING_SETTINGS.at(spec.settings.map("roles").key("master"), message, "remove `roles.master`")
    if master.processes.value != last.processes.value:
        message = f"processes would be {master.processes.value} on the master and {last.processes.value} on a worker"
        advice = "a PyTorchJob has one `nprocPerNode`: give both the same GPUs, or set `processes_per_node`"
        yield UNSUPPORTED_SETTING.at(last.processes, message, advice, related=[(master.processes, "the master's")])


def _write(spec: Spec, roles: Roles) -> list[Draft]:
    restart, backoff_limit = restarts_in_place(spec, spec.nodes.value)
    ports = {"ports": [{"name": _PORT_NAME, "containerPort": _PORT}]}
    replicas = {}
    elastic, first_host = elastic_of(spec), f"{spec.name}-{roles[0].name}-0"
    for role in roles:
        index_field = preemption.REPLICA_INDEX_FIELD if role is roles[0] else None
        command, env, fields = preemption.watched(spec, role, PYTORCH.node_command(spec, role), first_host, index_field)
        if elastic and OWN_STORE not in role.env:
            env.append({"name": OWN_STORE, "value": "1"})
        template = pod_template(
            spec, role, "pytorch", command, args=role.args, env=env, container_fields=ports, pod_fields=fields
        )
        replicas[role.name.title()] = timed_replica_spec(spec, role, restart, template)
    processes = roles[0].processes
    body = {
        "nprocPerNode": scalar(str(processes.value), processes.at),
        "runPolicy": run_policy(spec, backoff_limit, elastic.min_nodes.value if elastic else None),
        "pytorchReplicaSpecs": replicas,
    }
    if elastic:
        body["elasticPolicy"] = _policy_for(spec, elastic)
    return [job_object(spec, body)]


def _policy_for(spec: Spec, elastic: Elastic) -> Draft:
    return {
        "rdzvBackend": "c10d",
        "rdzvConf": [{"key": "read_timeout", "value": str(SECONDS_TO_MEET)}],
        "minReplicas": elastic.min_nodes,
        "maxReplicas": spec.nodes,
        "maxRestarts": elastic.restarts,
    }


def _read(document: Map, neighbours: Sequence[Map]) -> Workload:
    spec = document.map("spec")
    specs, policy = spec.map("pytorchReplicaSpecs"), spec.map("elasticPolicy")
    injected: tuple[str, ...] = _ALWAYS_SET
    if specs.has("Master"):
        injected += _WITH_MASTER
    if spec.has("elasticPolicy"):
        injected += _WHEN_ELASTIC
    platform = PLATFORM._replace(reserved_variables=injected)
    declared = spec.text("nprocPerNode") or policy.text("nProcPerNode")
    given = {} if spec.has("elasticPolicy") else _sizes_as_variables(specs, declared)
    roles = [
        with_launched_processes(role, declared, "auto") for role in read_replica_specs(specs, platform, given=given)
    ]
    job = training_operator_workload(document, "pytorchjob", platform, roles)
    if not spec.has("elasticPolicy"):
        return job
    fewest, most = count_in(policy, "minReplicas"), count_in(policy, "maxReplicas")
    workers = next((role.replicas for role in job.with_duty(Duty.WORKER)), Count(None, policy.at))
    return job._replace(elastic=(fewest or most or workers, most or fewest or workers))


def _sizes_as_variables(specs: Map, declared: Scalar | None) -> dict[str, Scalar]:
    """The operator's variables that are the same in every pod. Without a declared number, each pod counts once."""
    counts = [count_or(specs.map(name), "replicas", 1) for name, _ in specs.entries()]
    if not counts:
        return {}
    nodes = Count(total(count.value for count in counts), counts[-1].at)
    variables = counts_as_variables(PET_NNODES=nodes)
    if declared:
        variables["PET_NPROC_PER_NODE"] = declared
    if specs.has("Master"):
        per_node = count_of(declared).value if declared and declared.isdigit() else 1
        variables |= counts_as_variables(WORLD_SIZE=Count(product(nodes.value, per_node), nodes.at))
    return variables


def _stage(job: Workload) -> Stage:
    spec = job.documents[0].map("spec")
    nodes, per_node = training_nodes(job) or 0, spec.text_or("nprocPerNode", "auto")
    master = next(iter(job.with_duty(Duty.MASTER)), None)
    port = declared_port(master or job.roles[0], _PORT_NAME, _PORT)
    common = {"PYTHONUNBUFFERED": "1", "PET_NPROC_PER_NODE": str(per_node), "PET_NNODES": str(nodes)}
    if job.elastic:
        common["PET_NNODES"] = ":".join(str(bound.value) for bound in job.elastic)
        common["PET_RDZV_BACKEND"] = spec.map("elasticPolicy").text_or("rdzvBackend", "c10d")
        common["PET_RDZV_ENDPOINT"] = f"{job.name}-worker-0:{port}"
    pods = []
    for role in job.trainers:
        for index in replicas_of(role):
            injected = dict(common)
            if master:
                address, rank = f"{job.name}-master-0", 0 if role is master else index + 1
                world_size = nodes * (int(per_node) if per_node.isdigit() else 1)
                values = address, port, address, port, rank, rank, world_size
                injected |= dict(zip(_WITH_MASTER, map(str, values), strict=True))
            host = f"{job.name}-{role.name.lower()}-{index}"
            fields = {preemption.REPLICA_INDEX_FIELD: str(index)}
            pods.append(StagedPod(role, host, injected, master is None or role is master, fields))
    return Stage(tuple(pods), ports=(port, preemption.PORT))


@check
def process_count_is_given_once(job: Workload, context: Context) -> Iterator[Finding]:
    spec = job.documents[0].map("spec")
    if spec.has("nprocPerNode") and (policy := spec.map("elasticPolicy")).has("nProcPerNode"):
        message = "`nProcPerNode` is deprecated, and refused together with `nprocPerNode`"
        yield WEBHOOK_REFUSAL.at(policy.key("nProcPerNode"), message, "keep only `spec.nprocPerNode`")


@check
def elastic_meeting_place(job: Workload, context: Context) -> Iterator[Finding]:
    if job.elastic is None or (training_nodes(job) or 0) < 2:
        return
    policy = job.documents[0].map("spec", "elasticPolicy")
    if (host := policy.text("rdzvHost")) and is_local(host):
        yield local_rendezvous(host)._replace(help="remove it: the default is the first worker")
    elif policy.flag("standalone"):
        message = "with `standalone`, each node meets only itself"
        yield LOCAL_RENDEZVOUS.at(policy.key("standalone"), message, "remove it")


def _imported_settings(job: Workload) -> Data:
    """An elastic policy decides which roles specc writes, so it cannot wait for the comparison."""
    policy = as_data(job.documents[0].map("spec", "elasticPolicy"))
    settings = preemption.imported_settings(job)
    # `elastic` brings this variable. A job without it keeps its own policy, and so stays the same job.
    if "minReplicas" in policy and all(OWN_STORE in role.pod.main.env for role in job.roles):
        settings["elastic"] = {"min_nodes": policy["minReplicas"], "restarts": policy.get("maxRestarts", 0)}
    elif policy:
        settings["kubernetes"] = {"job": {"spec": {"elasticPolicy": policy}}}
    return settings


def _process_count(job: Workload, generated: bool) -> tuple[str, ...]:
    """`nprocPerNode` also multiplies `WORLD_SIZE`, which a hand-written command may take for the number of nodes."""
    single = all(
        role.processes.value == 1 if role.processes else role.pod.gpus.value in (0, 1) for role in job.trainers
    )
    deprecated = job.documents[0].map("spec", "elasticPolicy").has("nProcPerNode")
    return ("spec.nprocPerNode",) if generated or (single and not deprecated) else ()


TARGET = ManifestTarget(
    name="pytorchjob",
    platform=PLATFORM,
    frameworks=("pytorch",),
    keys=KUBERNETES_KEYS | supported("launch_args", "preemptible", "elastic") | {"mpi": NO_MPI},
    roles=_roles,
    write=_write,
    read=_read,
    stage=_stage,
    import_hints=KindHints(
        roles_named("master", "worker"),
        RUN_POLICY_FIELDS,
        further_additions=_process_count,
        settings=_imported_settings,
        own_variables=preemption.VARIABLES,
        fillers={"spec.elasticPolicy": ("rdzvBackend", "c10d")},
    ),
    check=_check,
    succeeded="Succeeded",
    log_selectors=tuple(
        f"training.kubeflow.org/job-name={{name}},training.kubeflow.org/replica-type={role}"
        for role in ("master", "worker")
    ),
    retired=dict.fromkeys(("kubeflow.org/v1beta2", "kubeflow.org/v1beta1", "kubeflow.org/v1alpha2"), _read),
)


@check
def elastic_policy(job: Workload, context: Context) -> Iterator[Finding]:
    if job.elastic is None:
        return
    fewest, most = job.elastic
    if not job.with_duty(Duty.WORKER, Duty.UNKNOWN):
        yield MISSING_ROLE.at(fewest, "an `elasticPolicy` needs a `Worker`", "add one, or remove the policy")
    elif workers := job.with_duty(Duty.WORKER):
        size = workers[0].replicas
        # Where no bound is written, both are the number of workers, which leaves a master out.
        if fewest is not size:
            size = Count(training_nodes(job), size.at)
        elif size.value and (masters := job.with_duty(Duty.MASTER)):
            message = f"this policy admits as many nodes as there are workers, {size.value}, and the master is one more"
            advice = "remove the `Master`, which an elastic job does not need, or write the policy's bounds"
            yield ELASTIC_BOUNDS.at(masters[0].name, message, advice, related=[(size, "the workers")], severity=WARNING)
        is_autoscaled = job.documents[0].map("spec", "elasticPolicy").has("metrics")
        yield from check_bounds(fewest, most, None if is_autoscaled else size, "node")
