"""What KubeRay makes of a RayJob's pods, for `specc smoke`."""

import shlex
from math import ceil

from specc.model.quantity import parse_quantity
from specc.model.stage import Stage, StagedPod
from specc.model.workload import Role, Workload
from specc.source.tree import Map
from specc.targets.kubernetes.kinds.rayjob.commands import KEEPS_COMMAND, START_VARIABLE
from specc.targets.kubernetes.read_jobs import replicas_of

CLUSTER_SUFFIX = "-local"  # where KubeRay has five random characters
_PORT, _DASHBOARD_PORT, _AGENT_PORT = "6379", "8265", "52365"
# KubeRay creates the submitter once each pod passes its readiness probe, which asks the same addresses.
_WAIT_UNTIL_READY = """\
import sys, time, urllib.request
for address in sys.argv[1:]:
    while True:
        try:
            urllib.request.urlopen(address, timeout=5)
            break
        except OSError:
            time.sleep(0.5)
"""


def stage(job: Workload) -> Stage:
    cluster = f"{job.name}{CLUSTER_SUFFIX}"
    service = f"{cluster}-head-svc"
    head = f"{service}.{job.namespace or 'default'}.svc.cluster.local"
    nodes = []
    for role in job.roles:
        if role.document is None:
            continue
        if not role.document.has("groupName"):
            nodes.append(_node(role, service, "127.0.0.1", ["--head"], {"dashboard-host": "0.0.0.0"}))
            continue
        for index in replicas_of(role):
            worker = _node(role, f"{cluster}-{role.name}-{index}", head, [], {"address": f"{head}:{_PORT}"})
            # KubeRay has an init container for this.
            wait = ("bash", "-c", f'{_wait_for([_probe_of(head)])} && exec "$@"', "wait")
            nodes.append(worker._replace(command=(*wait, *worker.command)))
    submitters = [_submitter(job, role, head, nodes) for role in job.roles if role.document is None]
    return Stage((*nodes, *submitters))


def _node(role: Role, host: str, head: str, first_flags: list[str], own_parameters: dict[str, str]) -> StagedPod:
    start = " ".join(["ray", "start", *first_flags, *_flags(role, own_parameters)])
    variables = {START_VARIABLE: start, "RAY_PORT": _PORT, "RAY_ADDRESS": f"{head}:{_PORT}"}
    container = role.pod.main.document or Map()
    words = (*container.texts("command"), *container.texts("args"))
    annotations = (role.pod.template or Map()).map("metadata", "annotations")
    if annotations.flag(KEEPS_COMMAND) or "ray start" in " ".join(words):
        return StagedPod(role, host, variables, command=words)
    line = f"ulimit -n 65536; {start}"
    if words:
        line = f"{' '.join(words)} && {line}"
    return StagedPod(role, host, variables, command=("bash", "-c", "--", line))


def _flags(role: Role, own_parameters: dict[str, str]) -> list[str]:
    """The group's `rayStartParams` win over what KubeRay takes from the pod."""
    assert role.document is not None
    main = role.pod.main
    parameters = own_parameters | {"metrics-export-port": "8080", "dashboard-agent-listen-port": _AGENT_PORT}
    amounts = {"num-cpus": main.limits.get("cpu") or main.requests.get("cpu"), "memory": main.limits.get("memory")}
    for name, text in amounts.items():
        if text:
            parameters[name] = str(ceil(parse_quantity(text) or 0))
    if role.pod.gpus.value:
        parameters["num-gpus"] = str(role.pod.gpus.value)
    parameters |= {**role.document.map("rayStartParams").text_entries(), "block": "true"}
    flags = []
    for name, value in sorted(parameters.items()):
        if value not in ("true", "false") or name in ("log-color", "include-dashboard"):
            flags.append(f"--{name}={value}")
        elif value == "true":
            flags.append(f"--{name}")
    return flags


def _probe_of(host: str) -> str:
    return f"http://{host}:{_AGENT_PORT}/api/local_raylet_healthz"


def _wait_for(addresses: list[str]) -> str:
    return shlex.join(["python3", "-c", _WAIT_UNTIL_READY, *addresses])


def _submitter(job: Workload, role: Role, head: str, nodes: list[StagedPod]) -> StagedPod:
    """KubeRay asks Ray how the driver has ended. Here the submitter waits for that, and ends in the same way."""
    spec, dashboard = job.documents[0].map("spec"), f"{head}:{_DASHBOARD_PORT}"
    wait = _wait_for([f"http://{dashboard}/api/gcs_healthz", *(_probe_of(node.host) for node in nodes)])
    submit = f"ray job submit --address http://{dashboard} -- {spec.text_or('entrypoint', '').strip()}"
    variables = {"PYTHONUNBUFFERED": "1", "RAY_DASHBOARD_ADDRESS": dashboard}
    return StagedPod(role, str(job.name), variables, decides=True, command=("bash", "-ce", "--", f"{wait}; {submit}"))
