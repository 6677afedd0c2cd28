"""Turns a job's pods into processes for this machine, as the operator and the kubelet would."""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from specc.findings.errors import Unusable
from specc.model.platform import Duty, Transport
from specc.model.stage import Stage, StagedPod
from specc.model.workload import Workload, Wrapper
from specc.smoke.logins import Login, stand_in_for, write_logins, write_program
from specc.smoke.machine import STAND_IN_SECRET, Machine
from specc.smoke.names import names_of
from specc.smoke.pod_layouts import PodLayout, SeparatePods, SharedLoopback
from specc.smoke.processes import ProcessPlan, in_namespaces_of
from specc.source.tree import Map, scalar
from specc.targets.kubernetes.references import expanded
from specc.targets.scripts.stand_in import SHARED_MEMORY_FOLDER

_IDLE = ("sleep", "infinity")


def plan_pods(job: Workload, stage: Stage, machine: Machine, cleanup: ExitStack) -> list[ProcessPlan]:
    """Returns a process for each pod. Their namespaces and ports belong to this run until `cleanup` is closed."""
    layout_class = SeparatePods if machine.separate_hosts else SharedLoopback
    layout: PodLayout = layout_class(job, stage, machine, cleanup)
    transport = job.platform.transport
    free_gpus = iter(machine.gpus)
    names = _names_known_to_the_launcher(job, stage)
    plans, logins = [], []
    for pod in stage.pods:
        gpus = list(itertools.islice(free_gpus, pod.role.pod.gpus.value or 0))
        host_env = machine.variables(pod.name, gpus)
        written_env = _container_variables(job, pod, layout.address(pod))
        local_env = layout.variables(pod, written_env)
        env = host_env | local_env
        command = _command(job, pod, layout.words(_words(pod, written_env | local_env)))
        waits = transport is not None and pod.role.duty is Duty.WORKER
        if waits:
            logins.append(_login(job, pod, layout, names[pod.name], host_env, env))
        trains = not waits and (pod.role.trains or pod.role.duty is Duty.LAUNCHER)
        namespace_pid = layout.namespace_pid(pod)
        plans.append(ProcessPlan(pod.name, command, env, pod.decides, trains, waits, pod.role.name, namespace_pid))
    write_logins(machine.folder, logins, list(itertools.chain(*names.values())))
    if transport is Transport.SSH:
        write_program(machine.folder / "bin" / "ssh", stand_in_for("ssh", machine.folder))
    return plans


def _names_known_to_the_launcher(job: Workload, stage: Stage) -> dict[str, list[str]]:
    """Returns the names under which the launcher finds each pod. A job that has no launcher does not use them."""
    launcher = next((pod for pod in stage.pods if pod.decides), None)
    return {pod.name: names_of(pod, launcher or pod, stage, job.namespace or "default") for pod in stage.pods}


def _words(pod: StagedPod, variables: Mapping[str, str]) -> list[str]:
    """Returns the container's command and arguments, with each `$(NAME)` replaced."""
    container = _container(pod)
    words = [scalar(word, container.at) for word in pod.command]
    return [expanded(word, variables) for word in words or (*container.texts("command"), *container.texts("args"))]


def _command(job: Workload, pod: StagedPod, words: Sequence[str]) -> Sequence[str]:
    if _runs_sshd(job, pod):
        return _IDLE  # the stand-in for ssh needs no server
    if pod.command or _container(pod).texts("command"):
        return words
    if pod.role.duty is Duty.WORKER and job.platform.transport and job.platform.idle_command:
        return job.platform.idle_command
    raise Unusable(f"{pod.name} runs its image's entrypoint, and there is no image here: give the command in `run`")


def _runs_sshd(job: Workload, pod: StagedPod) -> bool:
    if job.platform.transport is not Transport.SSH or pod.role.duty is not Duty.WORKER:
        return False
    words = pod.role.pod.main.argv
    if not words:
        return True  # the operator starts sshd in a worker that has no command
    return any("sshd" in word for word in words)


def _login(
    job: Workload,
    pod: StagedPod,
    layout: PodLayout,
    names: Sequence[str],
    host_env: Mapping[str, str],
    container_env: Mapping[str, str],
) -> Login:
    """Describes what a command finds when the launcher starts it in this worker."""
    main = pod.role.pod.main
    env, port = dict(container_env), None
    if main.wrapper is Wrapper.SSHD:
        word_after = dict(itertools.pairwise(map(str, main.argv)))
        port = word_after.get("-p")
    elif job.platform.transport is Transport.SSH:
        # Without specc's script around it, sshd gives a login none of the container's variables.
        env = dict(host_env)
    namespace_pid = layout.namespace_pid(pod)
    if not namespace_pid:
        env[SHARED_MEMORY_FOLDER] = env["TMPDIR"]
    all_names = [*names, layout.address(pod)]
    return Login(pod.name, all_names, env, _runs_sshd(job, pod), port, in_namespaces_of(namespace_pid))


def _container(pod: StagedPod) -> Map:
    """Returns the main container as it is written.

    The Workload's own words will not do: its reader has replaced `$$` already, without the operator's variables.
    """
    return pod.role.pod.main.document or Map()


def _container_variables(job: Workload, pod: StagedPod, address: str) -> dict[str, str]:
    """Returns the variables that the kubelet would give the container, with those that the operator adds."""
    fields = {
        **dict.fromkeys(("status.podIP", "status.podIPs", "status.hostIP", "status.hostIPs"), address),
        "metadata.name": pod.name,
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
