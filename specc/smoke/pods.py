"""The part of an operator and the kubelet: a stage's pods as processes on this machine."""

import itertools
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import PurePosixPath

from specc.errors import Unusable
from specc.smoke.addresses import LOOPBACK, Addresses
from specc.smoke.hosts import simulated_hosts
from specc.smoke.machine import OWN_VARIABLES, STAND_IN_SECRET, Machine
from specc.smoke.processes import Part
from specc.source.tree import Map
from specc.targets.kubernetes.references import expanded
from specc.workload.model import Workload
from specc.workload.platform import Duty, Transport
from specc.workload.stage import Stage, StagedPod

_IDLE = ("sleep", "infinity")


def parts_of(job: Workload, stage: Stage, machine: Machine, claims: ExitStack) -> list[Part]:
    transport = job.platform.transport
    # A launcher keeps its hosts' names, and reaches them through a remote shell.
    addresses = Addresses([] if transport else [pod.host for pod in stage.pods], stage.ports, claims)
    files, devices = _mounted_files(stage, machine), iter(machine.gpus)
    parts: list[Part] = []
    hosts: dict[str, Mapping[str, str] | None] = {}
    for pod in stage.pods:
        name = pod.host.partition(".")[0]
        login = machine.variables(name, list(itertools.islice(devices, pod.role.pod.gpus.value or 0)))
        own = addresses.in_variables(_container_variables(job, pod))
        env = login | {key: _moved(value, files) for key, value in own.items() if key not in OWN_VARIABLES}
        container = _container(pod)
        words = [expanded(word, own) for word in (*container.texts("command"), *container.texts("args"))]
        command = [_moved(word, files) for word in addresses.in_words(words)] if words else []
        waits = transport is not None and pod.role.duty is Duty.WORKER
        if waits and transport is Transport.SSH:
            runs_sshd = not command or any("sshd" in word for word in command)
            hosts[pod.host], command = (login, list(_IDLE)) if runs_sshd else (None, command)
        elif waits:
            hosts[pod.host] = env
            command = command if container.has("command") else list(job.platform.idle_command)
        elif not container.has("command"):
            command = []
        if not command:
            raise Unusable(f"{name} runs its image's entrypoint, and there is no image here: give the command in `run`")
        reports = not waits and (pod.role.trains or pod.role.duty is Duty.LAUNCHER)
        parts.append(Part(name, command, env, pod.decides, reports, waits, pod.role.name))
    shell = simulated_hosts(machine.folder, hosts) if transport else {}
    return [part if part.waits else part._replace(env={**part.env, **shell}) for part in parts]


def _container(pod: StagedPod) -> Map:
    """As written. The reader has replaced `$$` already, and could not know the operator's variables."""
    return pod.role.pod.main.document or Map()


def _container_variables(job: Workload, pod: StagedPod) -> dict[str, str]:
    fields = {
        **dict.fromkeys(("status.podIP", "status.podIPs", "status.hostIP", "status.hostIPs"), LOOPBACK),
        "metadata.name": pod.host.partition(".")[0],
        "metadata.namespace": job.namespace or "default",
        **pod.fields,
    }
    variables: dict[str, str] = {}
    for entry in _container(pod).maps("env"):
        name, source = entry.text_or("name", ""), entry.map("valueFrom")
        if source.has("resourceFieldRef"):
            variables[name] = "1"
        elif source:
            variables[name] = fields.get(source.map("fieldRef").text_or("fieldPath", ""), STAND_IN_SECRET)
        else:
            variables[name] = expanded(entry.text_or("value", ""), variables)
    return variables | dict(pod.injected)


def _mounted_files(stage: Stage, machine: Machine) -> dict[str, str]:
    """Where each file is here. Open MPI knows its own node by the host name, which here is no pod's."""
    own_hosts = {pod.host for pod in stage.pods if pod.decides}
    places = {}
    for path, text in stage.files.items():
        lines = (line.partition(" ") for line in text.splitlines())
        place = machine.folder / PurePosixPath(path).name
        place.write_text("".join(f"{'localhost' if host in own_hosts else host} {rest}\n" for host, _, rest in lines))
        places[path] = str(place)
    return places


def _moved(text: str, files: Mapping[str, str]) -> str:
    for path, place in files.items():
        text = text.replace(path, place)
    return text
