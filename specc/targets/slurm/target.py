"""Slurm: an `sbatch` script. MPI gets a task for each rank, and every other framework one for each node."""

import re
from collections.abc import Iterator, Sequence

from specc.findings.finding import Finding
from specc.findings.wording import suggestion
from specc.frameworks import FRAMEWORKS
from specc.frameworks.mpi import implementation_of
from specc.model.counts import divided_up
from specc.model.stage import StandIn
from specc.source.origin import Origin
from specc.source.tree import Scalar, scalar, stitch
from specc.spec.model import RoleSpec, Spec
from specc.spec.resilience import elastic_of, is_preemptible
from specc.spec.rules import UNSUPPORTED_SETTING
from specc.targets.base import Roles, ScriptTarget
from specc.targets.importing.hints import SchedulerHints
from specc.targets.keys import supported
from specc.targets.scripts import body, checks, containers, supervision
from specc.targets.scripts.apptainer import apptainer
from specc.targets.scripts.tasks import Tasks
from specc.targets.scripts.text import Lines, line, script
from specc.targets.scripts.units import size_text
from specc.targets.slurm import elastic, preemption
from specc.targets.slurm.directives import sbatch_directive
from specc.targets.slurm.pyxis import pyxis
from specc.targets.slurm.reading import PLATFORM, read, recognises
from specc.targets.slurm.steps import with_srun
from specc.targets.slurm.units import clock_with_days

_LISTING = ['mapfile -t hosts < <(scontrol show hostnames "$SLURM_JOB_NODELIST")']
_DERIVED = ("job-name", "nodes", "ntasks", "ntasks-per-node", "gres", "gpus", "gpus-per-node", "gpus-per-task", "wrap")
_FORBIDDEN = {'"': "sbatch takes it for a quote", "\\": "sbatch takes it for an escape"}


def _check(spec: Spec, roles: Roles) -> Iterator[Finding]:
    yield from checks.check_for_schedulers(spec, roles)
    yield from preemption.check(spec, roles, _uses_srun(spec))
    mpi, models = spec.settings.map("mpi"), spec.cluster.settings.map("gpus")
    if body.is_mpi(spec) and not spec.manual and _uses_srun(spec):
        for key in mpi.keys() & {"args", "launcher"}:
            message = f"`{spec.cluster.name}` starts ranks with `srun`, so `mpi.{key}` would be lost"
            yield UNSUPPORTED_SETTING.at(mpi.key(key), message, "set `OMPI_MCA_*` variables, or use `launch: manual`")
    if model := roles[0].resources.gpu_model:
        known = spec.cluster.gpu_model(model)
        if known is None and models:
            message = f"`{spec.cluster.name}` has no GPU model `{model}`"
            yield UNSUPPORTED_SETTING.at(model, message, suggestion(model, models))
        elif known and known.map("request"):
            yield UNSUPPORTED_SETTING.at(known.key("request"), "on Slurm, `request` is one word: the type in `--gres`")


def _uses_srun(spec: Spec) -> bool:
    """Says whether `srun` starts the MPI ranks. Nothing else can start them in a container of Pyxis."""
    return spec.cluster.settings.map("slurm").text("launcher") == "srun" or containers.runtime_of(spec) == "pyxis"


def _write(spec: Spec, roles: Roles) -> Scalar:
    raw = checks.raw_directives(spec, "#SBATCH", sbatch_directive, _DERIVED)
    directives: Lines = [
        line(value.at, "#SBATCH --", name, "=", checks.in_directive(value, _FORBIDDEN))
        for name, value in _settings(spec, roles[0])
        if value
    ]
    if is_preemptible(spec):
        directives += preemption.DIRECTIVES
    elif not any("requeue" in each for each in raw):
        # After a node's failure Slurm would start the job again, whatever `retries` says.
        directives.append("#SBATCH --no-requeue")
    if elastic_of(spec):
        directives.append(elastic.DIRECTIVE)
    tasks = _tasks_of(spec, roles)
    blocks = body.batch(spec, roles, "sbatch", _hosts(tasks), _spanning, tasks)
    return script([*directives, *raw], blocks, spec.at)


def _tasks_of(spec: Spec, roles: Roles) -> Tasks:
    runtime, tasks = containers.runtime_of(spec), Tasks()
    if runtime:
        tasks = Tasks(pyxis(spec, roles) if runtime == "pyxis" else apptainer(spec, roles))
    if is_preemptible(spec):
        tasks = tasks._replace(trap=preemption.TRAP)
    # Only a step enters a container of Pyxis, and only a step is warned.
    if runtime == "pyxis" or tasks.trap:
        tasks = tasks._replace(lone_step=_srun(spec, roles[0], tasks))
    return tasks


def _hosts(tasks: Tasks) -> supervision.Hosts:
    return supervision.Hosts(with_srun(tasks.srun_flags), "SLURM_JOB_ID", _LISTING)


def _srun(spec: Spec, worker: RoleSpec, tasks: Tasks) -> list[str]:
    # Since 22.05, srun does not always take the cores of a task from the job.
    cores = f"--cpus-per-task={_cores_per_task(spec, worker)}"
    on_failure = elastic.SRUN_FLAGS if elastic_of(spec) else ("--kill-on-bad-exit=1",)
    return [scalar("srun", spec.framework.at), *on_failure, cores, *tasks.srun_flags]


def _settings(spec: Spec, worker: RoleSpec) -> Iterator[tuple[str, Scalar | None]]:
    resources, own = worker.resources, spec.settings.map("slurm")
    yield "job-name", spec.name
    yield "partition", checks.queue_of(spec)
    yield "account", checks.own_or_site(spec, "account")
    if priority := spec.settings.text("priority"):
        yield _priority(priority)
    if bounds := elastic_of(spec):
        yield "nodes", elastic.range_of_nodes(spec, bounds)
    else:
        yield "nodes", _number(spec.nodes.value, spec.nodes.at)
        yield "ntasks-per-node", _number(_tasks_per_node(spec, worker), worker.processes.at)
    cores = resources.cpu.request or resources.cpu.limit or worker.processes
    yield "cpus-per-task", _number(_cores_per_task(spec, worker), cores.at)
    yield from _devices(spec, worker)
    if size := resources.memory.most:
        yield "mem", scalar(size_text(checks.memory_of(worker) or 0), size.at)
    if spec.timeout:
        yield "time", scalar(clock_with_days(spec.timeout.value), spec.timeout.at)
    yield "output", own.text("output") or scalar("%x-%j.out", spec.at)
    yield "error", own.text("error")
    if address := spec.settings.text("notify"):
        yield "mail-user", address
        yield "mail-type", scalar("END,FAIL", address.at)


def _priority(value: Scalar) -> tuple[str, Scalar]:
    """As on Grid Engine, 0 is the usual priority, and anyone may ask for less."""
    if re.fullmatch(r"-[0-9]+|\+?0+", value):
        return "nice", scalar(value.lstrip("+-"), value.at)
    if re.fullmatch(r"\+?[0-9]+", value):
        return "priority", value
    return "qos", value


def _number(value: int, at: Origin) -> Scalar:
    return scalar(str(value), at)


def _tasks_per_node(spec: Spec, worker: RoleSpec) -> int:
    return worker.processes.value if body.is_mpi(spec) else 1


def _cores_per_task(spec: Spec, worker: RoleSpec) -> int:
    return divided_up(checks.cores_of(worker) or worker.processes.value, _tasks_per_node(spec, worker))


def _devices(spec: Spec, worker: RoleSpec) -> Iterator[tuple[str, Scalar | None]]:
    gpus, model = worker.resources.gpus, worker.resources.gpu_model
    known = spec.cluster.gpu_model(model) if model else None
    kind, feature = (known.text("request"), known.text("constraint")) if known else (None, None)
    if model and not kind and not feature:
        kind = scalar(model.lower(), model.at)
    wanted = []
    if gpus.value:
        wanted.append(line(gpus.at, f"gpu:{kind}:{gpus.value}" if kind else f"gpu:{gpus.value}"))
    wanted += [line(amount.at, name, ":", amount) for name, amount in worker.resources.extra.items()]
    yield "gres", stitch(wanted, gpus.at, ",")
    yield "constraint", feature


def _spanning(spec: Spec, worker: RoleSpec, tasks: Tasks) -> tuple[Lines, Sequence[str]] | None:
    """The lines that must come first, and the command that starts training on all nodes, if there is one."""
    srun = _srun(spec, worker, tasks)
    if body.is_mpi(spec) and _uses_srun(spec):
        plugin = checks.own_or_site(spec, "mpi") or ("pmix" if implementation_of(spec) == "openmpi" else "pmi2")
        return [], [*srun, f"--mpi={plugin}", *tasks.command(spec, worker, body.task_words(spec, worker))]
    if body.is_mpi(spec):
        return [], body.mpirun_on_nodes(spec, worker, tasks)
    framework = FRAMEWORKS[spec.framework]
    before = [*_LISTING, supervision.port_line(_hosts(tasks))]
    if driver := framework.driver:
        words = driver.node_words(worker, _cores_per_task(spec, worker), body.task_words(spec, worker))
        return [*before, *driver.script_lines(spec)], [*srun, *tasks.command(spec, worker, words)]
    if framework.meeting and framework.meeting.rank_variable:
        before += framework.meeting.script_lines(spec, [worker], True)
        numbering = f'{framework.meeting.rank_variable}="$SLURM_NODEID"'
        return before, [*srun, *tasks.command(spec, worker, body.task_words(spec, worker), numbering)]
    launch = framework.node_launch
    if launch is None or spec.manual:
        return None
    # A fixed rendezvous, unless the job is elastic: with c10d, a node can fail when the store's own finishes first.
    words = launch.line(spec, worker, rank_variable="SLURM_NODEID")
    before.append(launch.first_node_line)
    if elastic_of(spec):
        task = tasks.command(spec, worker, elastic.reporting_success(spec, words))
        return [*before, elastic.BEFORE_SRUN], [*srun, *task, elastic.AFTER_SRUN]
    return before, [*srun, *tasks.command(spec, worker, words)]


def _import_hints() -> SchedulerHints:
    from specc.targets.slurm.importing import HINTS

    return HINTS


def _stand_in() -> StandIn:
    from specc.targets.slurm.stand_in import STAND_IN

    return STAND_IN


TARGET = ScriptTarget(
    name="slurm",
    platform=PLATFORM,
    frameworks=("chainer", "mxnet", "horovod", "mpi", "pytorch", "tensorflow", "jax", "ray", "plain"),
    keys=checks.SCHEDULER_KEYS | supported("slurm", "preemptible", "elastic"),
    roles=body.roles,
    write=_write,
    recognises=recognises,
    read=read,
    rules=("specc.targets.scripts.rules", "specc.targets.slurm.rules"),
    check=_check,
    import_hints=_import_hints,
    stand_in=_stand_in,
)
