"""MPIJob v2beta1, of the MPI Operator: a launcher that reaches its workers over ssh."""

from collections.abc import Iterator, Sequence

from specc.findings import Finding
from specc.frameworks.mpi import MPI_FRAMEWORKS, implementation_of
from specc.rules.inputs import INVALID_VALUE
from specc.source.tree import Map, Scalar, scalar, stitch
from specc.spec.model import Spec
from specc.targets.base import Draft, ManifestTarget, Roles
from specc.targets.kubernetes.read_jobs import JOB_RETRIES, kubeflow_workload, read_replica_specs, replicas_of
from specc.targets.kubernetes.write_jobs import job_object, replica_spec, run_policy
from specc.targets.kubernetes.write_mpi import head_template, launcher_and_workers, over_ssh, waiting_template
from specc.workload.counts import Count, Number, count_or
from specc.workload.model import Workload
from specc.workload.platform import Duty, Platform, RoleFacts, Transport
from specc.workload.stage import Stage, StagedPod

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

PLATFORM = Platform(
    title="MPIJob v2beta1",
    roles={
        "Launcher": RoleFacts(Duty.LAUNCHER, True, 1, 1, default_restart="OnFailure", restart_policies=_POLICIES),
        "Worker": RoleFacts(Duty.WORKER, least=1, default_replicas=0, restart_policies=_POLICIES),
    },
    transport=Transport.SSH,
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
    ssh, implementation = spec.settings.map("mpi", "ssh"), implementation_of(spec)
    home, port, config = ssh.text("home"), ssh.text("port"), ssh.text("config")
    launcher, placement = over_ssh(spec, launcher, worker)
    # The operator's variables win over the container's, so another port has to be set in the command.
    prefix = ("env", f"{_VARIABLES[implementation][1]}={_SSH_OPTIONS} -p {port}") if port else ()
    sshd = [*(("-f", config) if config else ()), *(("-p", port) if port else ())]
    probe = {"readinessProbe": {"tcpSocket": {"port": Number(int(port), port.at)}, "periodSeconds": 2}} if port else {}
    head = head_template(spec, launcher, [worker], "launcher", placement, prefix)
    waiting = waiting_template(spec, worker, "worker", ["/usr/sbin/sshd", "-De", *sshd] if sshd else (), probe)
    body = {
        "slotsPerWorker": worker.processes,
        "mpiImplementation": scalar(_IMPLEMENTATIONS[implementation], implementation.at),
        "sshAuthMountPath": stitch((home.rstrip("/"), "/.ssh"), home.at) if home else None,
        # A launcher that starts while the workers still pull their image would fail, and use up a retry.
        "launcherCreationPolicy": "WaitForWorkersReady",
        "runPolicy": run_policy(spec, spec.retries, gang=worker.replicas.value),
        "mpiReplicaSpecs": {
            "Launcher": replica_spec(launcher, "Never", head),
            "Worker": replica_spec(worker, "Never", waiting),
        },
    }
    return [job_object(spec, body)]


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
    return job._replace(mpi=implementation, retries=job.retries or Count(JOB_RETRIES, spec.at))


def _implementation(spec: Map) -> Scalar:
    written = spec.text_or("mpiImplementation", "OpenMPI")
    return scalar(written.lower(), written.at)


def _stage(job: Workload) -> Stage:
    implementation = job.mpi or "openmpi"
    domain = f"{job.name}.{job.namespace or 'default'}.svc"
    slots = next((role.slots.value for role in job.roles if role.slots), 1)
    injected = dict(zip(_VARIABLES[implementation], (HOSTFILE, _SSH_OPTIONS, str(slots)), strict=False))
    injected["K_MPI_JOB_ROLE"] = "launcher"
    if implementation == "openmpi":
        injected["OMPI_MCA_orte_keep_fqdn_hostnames"] = "true"
    pods = [
        StagedPod(role, 0, f"{job.name}-launcher.{domain}", injected | ({} if role.trains else HIDDEN_GPUS), True)
        for role in job.with_duty(Duty.LAUNCHER)
    ]
    pods += [
        StagedPod(role, index, f"{job.name}-worker-{index}.{domain}", {"K_MPI_JOB_ROLE": "worker"})
        for role in job.with_duty(Duty.WORKER)
        for index in replicas_of(role)
    ]
    line = "{} slots={}\n" if implementation == "openmpi" else "{}:{}\n"
    return Stage(tuple(pods), {HOSTFILE: "".join(line.format(pod.host, slots) for pod in pods if pod.role.trains)})


TARGET = ManifestTarget(
    name="mpijob",
    platform=PLATFORM,
    frameworks=MPI_FRAMEWORKS,
    roles=launcher_and_workers,
    write=_write,
    read=_read,
    stage=_stage,
    check=_check,
    succeeded="Succeeded",
    log_selectors=("training.kubeflow.org/job-name={name},training.kubeflow.org/job-role=launcher",),
)
