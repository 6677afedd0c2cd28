"""A program's data loaders against the cores and the shared memory of its job."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.model.counts import Count
from specc.model.quantity import parse_quantity
from specc.programs.entry.values import Known, integer_in
from specc.programs.settings_file import whole_number_in
from specc.rules.nodes.storage import SMALL_SHARED_MEMORY
from specc.rules.programs.run import Run
from specc.rules.programs.shared_memory import is_unreported
from specc.rules.programs.sizes import slurm_setting
from specc.rules.topology.devices import asks_for_part_of_node

STARVED_LOADER = Rule("starved-loader", WARNING, "A node's data loaders have far more workers than it has cores")


def findings(run: Run) -> Iterator[Finding]:
    workers = _loader_workers(run)
    if workers and workers.value:
        yield from _cores(run, workers)
        yield from _shared_memory(run, workers)


def _loader_workers(run: Run) -> Count | None:
    loaders = run.trace.called("DataLoader") if run.trace else []
    for call in loaders:
        given = call.argument("num_workers", 5)
        if call.certain and call.package in ("torch", "torch_geometric", "monai") and isinstance(given, Known):
            return Count(integer_in(given), given.at)
    # A bare `--num_workers` may as well count the workers of the whole job.
    setting = run.line.settings.value("dataloader_num_workers", "data.num_workers", "datamodule.num_workers")
    return None if setting is None else Count(whole_number_in(setting), setting.at)


def _cores(run: Run, workers: Count) -> Iterator[Finding]:
    container, script = run.host.pod.main, run.job.script
    # A pod may use its node's idle cores up to its limit, and a batch job gets only what it asks for.
    stated = container.requests.get("cpu") if script else container.limits.get("cpu")
    if stated is None or (script and script.may_get_more_cores and not _gets_only_its_cores(run)):
        return
    cores, in_all = parse_quantity(stated), (workers.value or 0) * (run.sizes.per_node or 1)
    if cores and in_all > 2 * max(cores, 1):
        message = f"a node's loaders start {in_all} workers on {stated} of its cores, so the GPUs wait for data"
        advice = f"ask for {counted(in_all, 'core')} on each node, or start fewer workers"
        yield STARVED_LOADER.at(workers, message, advice, related=[(stated, "the cores")])


def _gets_only_its_cores(run: Run) -> bool:
    """On a shared node, Slurm and PBS give a task one core unless the job asks for more."""
    if not run.job.platform.default_is_one_core or slurm_setting(run.job, run.launch, "cpus-per-task"):
        return False
    return asks_for_part_of_node(run.job, run.host)


def _shared_memory(run: Run, workers: Count) -> Iterator[Finding]:
    pod = run.host.pod
    if pod.shared_memory is None and is_unreported(run):
        yield SMALL_SHARED_MEMORY.at(
            pod.main.name or pod.main,
            f"the data loader of `{run.line.name}` needs more than this `/dev/shm` of 64 MiB",
            "mount an `emptyDir` with `medium: Memory` at `/dev/shm`" if pod.template else "add `--shm-size 8g`",
            spec_help="set `resources.shm_size`",
            related=[(workers, "the workers")],
        )
