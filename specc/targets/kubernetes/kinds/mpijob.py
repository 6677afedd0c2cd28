"""MPIJob v2beta1, of the MPI Operator: a launcher that reaches its workers over ssh."""

from collections.abc import Iterator, Sequence

from specc.findings.finding import Finding
from specc.findings.input_rules import INVALID_VALUE
from specc.frameworks.mpi import MPI_FRAMEWORKS, implementation_of
from specc.model.counts import Count, Number, count_or
from specc.model.platform import KUEUE_QUEUE, Duty, Platform, RoleFacts, Transport
from specc.model.stage import Stage, StagedPod
from specc.model.workload import Overrun, Workload
from specc.source.tree import Map, Scalar, scalar
from specc.spec.model import Spec
from specc.targets.base import Draft, ManifestTarget, Roles
from specc.targets.importing.hints import KindHints
from specc.targets.importing.outcome import Data
from specc.targets.kubernetes.import_hints import RUN_POLICY_FIELDS, roles_named
from specc.targets.kubernetes.mpi_ssh import hosts_over_ssh, ssh_settings, sshd_command
from specc.targets.kubernetes.read_jobs import JOB_RETRIES, kubeflow_workload, read_replica_specs, replicas_of
from specc.targets.kubernetes.wrappers import wrapper_of
from specc.targets.kubernetes.write_jobs import KUBERNETES_KEYS, job_object, replica_spec, run_policy
from specc.targets.kubernetes.write_mpi import (
    MPI_VARIABLES,
    head_template,
    launcher_and_workers,
    over_ssh,
    waiting_template,
)

HOSTFILE = "/etc/mpi/hostfile"
HIDDEN_GPUS = {"NVIDIA_VISIBLE_DEVICES": "", "NVIDIA_DRIVER_CAPABILITIES": ""}
_IMPLEMENTATIONS = {"openmpi": "OpenMPI", "intel": "Intel", "mpich": "MPICH"}
_SSH_OPTIONS = "-o ConnectionAttempts=10"
# For each implementation: the variables that name the hostfile, the options of ssh and the slots.
_VARIABLES = {
    "openmpi": ("OMPI_MCA_orte_default_hostfile", "OMPI_MCA_plm_rsh_args", "OMPI_MCA_orte_set_default_slots"),
    "intel": ("I_MPI_HYDRA_HOST_FILE", "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", "I_MPI_PERHOST"),
    "mpich": ("HYDRA_HOST_FILE", "HYDRA_LAUNCH_EXTRA_ARGS"),
}
_POLICIES = ("Never", "OnFailure")
_DEADLINE_OF_NO_LAUNCHER = Overrun(
    "if a worker never gets ready: it applies to the launcher, which is created only after them",
    "remove `launcherCreationPolicy`, and let the launcher's command wait for the workers",
    "give the command in `run`, and specc waits for the workers before it",
)

PLATFORM = Platform(
    title="MPIJob v2beta1",
    roles={
        "Launcher": RoleFacts(Duty.LAUNCHER, True, 1, 1, default_restart="OnFailure", restart_policies=_POLICIES),
        "Worker": RoleFacts(Duty.WORKER, least=1, default_replicas=0, restart_policies=_POLICIES),
    },
    transport=Transport.SSH,
    hostfile=HOSTFILE,
    reserved_volumes=("ssh-auth", "mpi-job-config"),
    reserved_mounts=("/etc/mpi",),
    reserved_variables=("K_MPI_JOB_ROLE",),
    reserved_objects=(("Service", ""), ("ConfigMap", "-config"), ("Secret", "-ssh"), ("Job", "-launcher")),
    queueing=("kueue", "volcano"),
)


def _check(spec: Spec, roles: Roles) -> Iterator[Finding]:
    if (port := spec.settings.map("mpi", "ssh").text("port")) and int(port) > 65535:
        yield INVALID_VALUE.at(port, f"`port` must be at most 65535, not {port}")


def _write(spec: Spec, roles: Roles) -> list[Draft]:
    launcher, worker = roles
    ssh, implementation = ssh_settings(spec), implementation_of(spec)
    launcher, placement = over_ssh(spec, launcher, worker)
    hosts = hosts_over_ssh(spec, launcher, worker, HOSTFILE)
    head = head_template(spec, launcher, [worker], "launcher", placement, hosts)
    waiting = waiting_template(spec, worker, "worker", sshd_command(ssh), _readiness(ssh.port))
    # The deadline is the launcher's, so the launcher starts at once if it can wait for the workers by itself.
    waits_itself = _waits_for_hosts(head)
    body = {
        "slotsPerWorker": worker.processes,
        "mpiImplementation": scalar(_IMPLEMENTATIONS[implementation], implementation.at),
        "sshAuthMountPath": ssh.keys if spec.settings.map("mpi", "ssh").has("home") else None,
        "launcherCreationPolicy": None if waits_itself else "WaitForWorkersReady",
        "runPolicy": run_policy(spec, spec.retries, gang=None if waits_itself else worker.replicas.value),
        "mpiReplicaSpecs": {
            "Launcher": replica_spec(launcher, "Never", head),
            "Worker": replica_spec(worker, "Never", waiting),
        },
    }
    return [job_object(spec, body)]


def _readiness(port: Scalar | None) -> Draft:
    if port is None:
        return {}
    return {"readinessProbe": {"tcpSocket": {"port": Number(int(port), port.at)}, "periodSeconds": 2}}


def _waits_for_hosts(template: Draft) -> bool:
    """It does not if it runs the image's entrypoint, or a command from a patch."""
    try:
        return wrapper_of(template["spec"]["containers"][0]["command"]) is not None
    except (LookupError, TypeError):  # a patch may have put anything there
        return False


def _read(document: Map, neighbours: Sequence[Map]) -> Workload:
    spec = document.map("spec")
    slots, implementation = count_or(spec, "slotsPerWorker", 1), _implementation(spec)
    platform = PLATFORM._replace(
        reserved_mounts=(*PLATFORM.reserved_mounts, spec.text("sshAuthMountPath") or "/root/.ssh"),
        reserved_variables=(*PLATFORM.reserved_variables, *_VARIABLES.get(implementation, ())),
    )
    roles = [
        role._replace(slots=slots, trains=True)
        if role.trains or (role.duty is Duty.LAUNCHER and spec.flag("runLauncherAsWorker"))
        else role
        for role in read_replica_specs(spec.map("mpiReplicaSpecs"), platform)
    ]
    job = kubeflow_workload(document, "mpijob", platform, roles)
    waits = spec.text_or("launcherCreationPolicy", "AtStartup") != "AtStartup"
    # Kueue creates a job suspended, and the operator then makes the launcher at once.
    starts_last = waits and bool(job.with_duty(Duty.WORKER)) and KUEUE_QUEUE not in document.map("metadata", "labels")
    return job._replace(
        mpi=implementation,
        retries=job.retries or Count(JOB_RETRIES, spec.at),
        overrun=_DEADLINE_OF_NO_LAUNCHER if starts_last else None,
        launcher_starts_last=starts_last,
    )


def _implementation(spec: Map) -> Scalar:
    written = spec.text_or("mpiImplementation", "OpenMPI")
    return scalar(written.lower(), written.at)


def _launchers_variables(implementation: str, slots: int | None) -> dict[str, str]:
    variables = dict(zip(_VARIABLES[implementation], (HOSTFILE, _SSH_OPTIONS, str(slots)), strict=False))
    variables["K_MPI_JOB_ROLE"] = "launcher"
    if implementation == "openmpi":
        variables["OMPI_MCA_orte_keep_fqdn_hostnames"] = "true"
    return variables


def _stage(job: Workload) -> Stage:
    implementation = job.mpi or "openmpi"
    domain = f"{job.name}.{job.namespace or 'default'}.svc"
    slots = next((role.slots.value for role in job.roles if role.slots), 1)
    injected = _launchers_variables(implementation, slots)
    pods = [
        StagedPod(role, f"{job.name}-launcher.{domain}", injected | ({} if role.trains else HIDDEN_GPUS), True)
        for role in job.with_duty(Duty.LAUNCHER)
    ]
    pods += [
        StagedPod(role, f"{job.name}-worker-{index}.{domain}", {"K_MPI_JOB_ROLE": "worker"}, searches=(domain,))
        for role in job.with_duty(Duty.WORKER)
        for index in replicas_of(role)
    ]
    line = "{} slots={}\n" if implementation == "openmpi" else "{}:{}\n"
    return Stage(tuple(pods), {HOSTFILE: "".join(line.format(pod.host, slots) for pod in pods if pod.role.trains)})


def _ssh_home(job: Workload) -> Data:
    path = job.documents[0].map("spec").text_or("sshAuthMountPath", "")
    return {"mpi": {"ssh": {"home": path.removesuffix("/.ssh")}}} if path.endswith("/.ssh") and path[1:-4] else {}


TARGET = ManifestTarget(
    name="mpijob",
    platform=PLATFORM,
    frameworks=MPI_FRAMEWORKS,
    keys=KUBERNETES_KEYS,
    roles=launcher_and_workers,
    write=_write,
    read=_read,
    stage=_stage,
    import_hints=KindHints(
        roles_named("launcher", "worker"),
        (*RUN_POLICY_FIELDS, "spec.slotsPerWorker", "spec.mpiImplementation", "spec.launcherCreationPolicy"),
        settings=_ssh_home,
        own_variables=MPI_VARIABLES,
        defaults={"spec.sshAuthMountPath": "/root/.ssh", "spec.runLauncherAsWorker": "false"},
    ),
    check=_check,
    succeeded="Succeeded",
    log_selectors=("training.kubeflow.org/job-name={name},training.kubeflow.org/job-role=launcher",),
)
