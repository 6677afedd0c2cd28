"""Runs the text of a trial to its end, and works out what went wrong."""

import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from specc.documents.load import load_documents
from specc.findings.errors import Unusable
from specc.findings.finding import ERROR
from specc.model.workload import Workload
from specc.pipeline.checking import check_workload
from specc.pipeline.reading import objects_in, read_objects, read_script
from specc.rules.base import Context
from specc.shell.quoting import INERT
from specc.smoke.machine import STAND_IN_SECRET
from specc.smoke.own_world import World, world_of
from specc.smoke.pod_network import Host, pod_network
from specc.smoke.pods import plan_pods
from specc.smoke.processes import Process, ProcessPlan, last_lines, private_network, running
from specc.smoke.rank_reports import Report, reports_in, without_reports
from specc.smoke.schedulers import stand_in
from specc.smoke.trainers import rank_checks
from specc.smoke.trial import Trial
from specc.smoke.watching import wait_for_job
from specc.source.origin import Source
from specc.source.tree import scalar
from specc.spec.model import SecretValue
from specc.targets.base import ManifestTarget


class ProcessResult(NamedTuple):
    """How one pod or job script ended."""

    name: str
    status: int | None  # None if it was still running, and specc stopped it
    last_lines: list[str]
    is_suspect: bool  # it failed or, where no process did, the job was waiting for it


class Outcome(NamedTuple):
    """All that is known of a run once it has ended."""

    trial: Trial
    faults: dict[str, list[str]]  # by the name of the check; the job passed if there are none
    ranks: list[Report]
    results: list[ProcessResult]
    causes: list[str]  # the errors that the rules find in the text of a run that failed
    isolated: bool  # the run had a network of its own
    seconds: float
    own_world: World  # empty unless the user's own command ran

    @property
    def notes(self) -> list[str]:
        return [*self.trial.notes, *self.own_world.notes]


@contextmanager
def run_folder() -> Iterator[Path]:
    """Makes a temporary folder for one run."""
    parent = tempfile.gettempdir()
    # Open MPI splits the path of its remote shell at spaces and colons.
    if ":" in parent or not INERT.fullmatch(parent):
        parent = "/tmp"
    with tempfile.TemporaryDirectory(prefix="specc-smoke-", dir=parent) as folder:
        yield Path(folder)


@contextmanager
def started(trial: Trial) -> Iterator[tuple[list[Process], bool]]:
    """Starts the job. Yields its processes, and whether they have a network of their own."""
    machine = trial.machine
    with ExitStack() as cleanup:
        plans = _plan_processes(trial, cleanup)
        network_pid = 0
        # Separate hosts have their network already, and a user's own command may need the machine's.
        if not machine.separate_hosts and not machine.own_command:
            network_pid = cleanup.enter_context(private_network())
        processes = cleanup.enter_context(running(plans, machine.workdir, machine.folder / "logs", network_pid))
        yield processes, machine.separate_hosts or bool(network_pid)


def run(trial: Trial, timeout: float) -> Outcome:
    """Runs the job until it ends, or for `timeout` seconds, and checks what its ranks reported."""
    start = time.monotonic()
    world_size = None
    if trial.expected and not trial.machine.own_command:
        world_size = trial.expected["world_size"]
    with started(trial) as (processes, isolated):
        failures = wait_for_job(processes, timeout, world_size)
        # These are read before the remaining processes are stopped, which makes them print and fail too.
        statuses = [process.status for process in processes]
        outputs = [process.output() for process in processes]
    plans = [process.plan for process in processes]
    ranks = sorted(reports_in("\n".join(outputs)), key=lambda report: report["rank"])
    faults = {}
    if failures:
        faults["outcome"] = failures
    world = World()
    if trial.expected and trial.machine.own_command:
        world = world_of(trial.machine.folder, trial.job.spec.framework, _with_named_pods(trial.expected, plans))
        faults.update(world.faults)
    elif trial.expected:
        faults.update(rank_checks.faults(ranks, _with_named_pods(trial.expected, plans)))
    # Where a user's own command ended well in the wrong world, its output would only bury that finding.
    shows_output = bool(failures if trial.machine.own_command else faults)
    results = _results(plans, statuses, outputs, job_failed=shows_output)
    causes = _causes(trial) if faults else []
    return Outcome(trial, faults, ranks, results, causes, isolated, time.monotonic() - start, world)


def _with_named_pods(expected: dict[str, Any], plans: Sequence[ProcessPlan]) -> dict[str, Any]:
    """Adds the number of ranks that each pod has to run. Here, unlike on a cluster, every pod's name is known."""
    named_hosts = dict(expected["named_hosts"])
    for plan in plans:
        if role := expected["roles"].get(plan.role.lower()):
            named_hosts[plan.name] = role["per_host"]
    return expected | {"named_hosts": named_hosts}


def _results(
    plans: Sequence[ProcessPlan], statuses: Sequence[int | None], outputs: Sequence[str], job_failed: bool
) -> list[ProcessResult]:
    some_crashed = any(statuses)
    results = []
    for plan, status, output in zip(plans, statuses, outputs, strict=True):
        is_suspect = bool(status)
        if job_failed and not some_crashed:
            is_suspect = _kept_the_job_waiting(plan, status, output)
        results.append(ProcessResult(plan.name, status, last_lines(without_reports(output)), is_suspect))
    return results


def _kept_the_job_waiting(plan: ProcessPlan, status: int | None, output: str) -> bool:
    if plan.waits:
        return False
    if plan.decides and status is None:
        return True
    return not reports_in(output)


def keep_logs(trial: Trial, folder: Path) -> None:
    """Copies each pod's output and the text that ran into `folder`."""
    place = folder / trial.job.spec.identity.cluster / trial.job.spec.name
    try:
        shutil.copytree(trial.machine.folder / "logs", place, dirs_exist_ok=True)
        (place / f"job{trial.job.target.suffix}").write_text(trial.text)
    except OSError as error:
        raise Unusable(f"cannot write the logs to {place}: {error}") from None


def _read_back(trial: Trial) -> Workload:
    """Reads the text as if someone had written it by hand, so that the run depends on the text alone."""
    target, spec = trial.job.target, trial.job.spec
    source = Source(f"{spec.name}{target.suffix}", trial.text)
    if isinstance(target, ManifestTarget):
        return next(read_objects(objects_in(load_documents(source)))).workload
    return read_script(source, target, spec.cluster.settings)[0]


def _plan_processes(trial: Trial, cleanup: ExitStack) -> list[ProcessPlan]:
    target, workload = trial.job.target, _read_back(trial)
    if isinstance(target, ManifestTarget):
        return plan_pods(workload, target.stage(workload), trial.machine, cleanup)
    return [_plan_script(trial, workload, cleanup)]


def _plan_script(trial: Trial, workload: Workload, cleanup: ExitStack) -> ProcessPlan:
    job, machine, name = trial.job, trial.machine, trial.job.spec.name
    as_written = job._replace(output=scalar(trial.text, job.spec.at), workload=workload)
    submission = stand_in(as_written, machine.folder, machine.environment.variables)
    env = machine.variables(name, machine.gpus)
    for role in job.roles:
        for variable, value in role.env.items():
            if isinstance(value, SecretValue):
                env[variable] = STAND_IN_SECRET
    search_path = f"{submission.env['PATH']}:{env['PATH']}"
    env = {**env, **submission.env, "PATH": search_path}
    namespace_pid = 0
    if machine.separate_hosts:  # the script gets one host, and a scheduler's nodes are names for that
        if job.spec.nodes.value > 1:
            env[rank_checks.NAMES_ONLY] = "1"
        (namespace_pid,) = cleanup.enter_context(pod_network([Host(name, [[name]])], machine.folder, machine.storage))
    return ProcessPlan(name, submission.command, env, namespace_pid=namespace_pid)


def _causes(trial: Trial) -> list[str]:
    workload = _read_back(trial)
    findings = check_workload(workload, Context(trial.job.spec.cluster, workload.documents, compiled=True))
    causes = [f"{finding.message} [{finding.rule.name}]" for finding in findings if finding.rule.severity is ERROR]
    return list(dict.fromkeys(causes))  # several roles often share one
