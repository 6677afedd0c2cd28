"""Jobs whose size may change while they run."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, Finding, Rule
from specc.findings.wording import counted
from specc.launchers.horovodrun import HOROVODRUN
from specc.launchers.torchrun import TORCHRUN
from specc.model.counts import Count, count_of
from specc.model.launch import Launch
from specc.model.totals import slots
from specc.model.workload import Workload
from specc.rules.base import Context, check

ELASTIC_BOUNDS = Rule("elastic-bounds", ERROR, "An elastic job's size is outside its bounds, or they are reversed")


@check
def elastic_launchers(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        bounds = launch.options.value("nnodes") if launch.launcher is TORCHRUN else None
        if bounds and len(bounds.parts(":")) == 2:
            fewest, most = map(count_of, bounds.parts(":"))
            yield from check_bounds(fewest, most, None, "node")
        elif launch.launcher is HOROVODRUN and launch.ranks:
            yield from _check_horovod(job, launch, launch.ranks)


def _check_horovod(job: Workload, launch: Launch, start: Count) -> Iterator[Finding]:
    least, greatest = launch.options.value("min-np"), launch.options.value("max-np")
    fewest = count_of(least) if least else start
    most = count_of(greatest) if greatest else Count(None, start.at)
    findings = list(check_bounds(fewest, most, start, "rank"))
    yield from findings
    discovers = job.platform.is_beside_hostfile(launch.options.value("host-discovery-script") or "")
    offered = slots(job) if discovers and not launch.options.last("slots") and job.trainers else None
    if not findings and offered is not None and start.value and start.value > offered:
        message = f"`{launch.word}` waits for {start.value} slots before it starts, and the job has {offered}"
        yield ELASTIC_BOUNDS.at(start, message, f"ask for {offered}, or add workers")


def check_bounds(fewest: Count, most: Count, size: Count | None, unit: str) -> Iterator[Finding]:
    """Finds bounds that are reversed, or a size outside them. `unit` is what they count."""
    if fewest.value and most.value and fewest.value > most.value:
        message = f"the minimum of {counted(fewest.value, unit)} is above the maximum of {most.value}"
        yield ELASTIC_BOUNDS.at(fewest, message, "swap them", related=[(most, "the maximum")])
    elif size and size.value and fewest.value and size.value < fewest.value:
        message = f"training starts once {counted(fewest.value, unit)} have joined, and there are only {size.value}"
        yield ELASTIC_BOUNDS.at(size, message, "raise this, or lower the minimum", related=[(fewest, "the minimum")])
    elif size and size.value and most.value and size.value > most.value:
        message = f"at most {counted(most.value, unit)} can join, and there are {size.value}"
        yield ELASTIC_BOUNDS.at(size, message, "lower this, or raise the maximum", related=[(most, "the maximum")])
