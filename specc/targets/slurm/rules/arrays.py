"""The tasks of a job array against the list from which each takes its settings."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.source.patterns import regex

TASK_BEYOND_LIST = Rule("task-beyond-list", WARNING, "A task of a job array finds no item in its list of settings")

_INDEX = "SLURM_ARRAY_TASK_ID"
_RANGE = regex(r"([0-9]{1,9})(?:-([0-9]{1,9})(?::([1-9][0-9]{0,8}))?)?")


@check
def tasks_find_their_items(job: Workload, context: Context) -> Iterator[Finding]:
    indices = job.script.options.value("array") if job.script else None
    behaviour = job.roles[0].behaviour
    # A script that tests the index may stop its surplus tasks itself.
    if indices is None or behaviour.guards(_INDEX) or (last := _last_task(indices)) is None:
        return
    for script in behaviour.scripts:
        for lookup in script.lookups:
            if lookup.variable == _INDEX and last >= lookup.length:
                items = counted(lookup.length, "item")
                message = f"task {last} gets an empty value: the list has {items}, counted from 0"
                advice = f"write `--array=0-{lookup.length - 1}`"
                yield TASK_BEYOND_LIST.at(lookup.typed, message, advice, related=[(indices, "the tasks")])
                return


def _last_task(indices: str) -> int | None:
    lasts = []
    for part in indices.partition("%")[0].split(","):
        match = _RANGE.fullmatch(part)
        if match is None:
            return None
        first, end, step = int(match[1]), int(match[2] or match[1]), int(match[3] or 1)
        lasts.append(end - (end - first) % step)
    return max(lasts)
