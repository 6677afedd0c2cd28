"""CronJob: a batch Job that is created again and again, on a schedule."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.model.counts import count_in, count_or
from specc.model.platform import KUEUE_QUEUE, Platform
from specc.model.workload import NameLimit, Workload
from specc.rules.base import Context, check
from specc.source.tree import Map, Scalar
from specc.targets.base import ReadOnlyManifest
from specc.targets.kubernetes.read_batch_jobs import framework_of, looks_like_training, read_job_role
from specc.targets.kubernetes.read_jobs import JOB_RETRIES, workload_of

INVALID_SCHEDULE = Rule("invalid-schedule", ERROR, "The API server refuses a CronJob's schedule")
OVERLAPPING_RUNS = Rule("overlapping-runs", WARNING, "A CronJob starts a run while the last one still holds its GPUs")

PLATFORM = Platform(
    title="CronJob",
    built_in=True,
    read_only=True,
    completion_mode="NonIndexed",
    takes_float_quantities=True,
    queueing=("kueue",),
    job_template=("spec", "jobTemplate"),
)

_NAME_LIMIT = NameLimit(52, "each run's Job gets a suffix of 11 characters, and can have at most 63")
_SHORTHANDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")


class _Field(NamedTuple):
    name: str
    lowest: int
    highest: int
    words: str = ""  # that stand for its values, in order

    def number(self, text: str) -> int | None:
        """The value that this text stands for, or None if the field has no such value."""
        if text.lower() in self.words.split():
            return self.lowest + self.words.split().index(text.lower())
        if re.fullmatch("[0-9]{1,4}", text) and self.lowest <= int(text) <= self.highest:
            return int(text)
        return None

    def takes(self, entry: str) -> bool:
        """An entry is a value, a range or `*`, with an optional step."""
        span, slash, step = entry.partition("/")
        if slash and not re.fullmatch("0*[1-9][0-9]*", step):
            return False
        if span in ("*", "?"):
            return True
        first, dash, last = span.partition("-")
        start, end = self.number(first), self.number(last if dash else first)
        return start is not None and end is not None and start <= end


_FIELDS = (
    _Field("minute", 0, 59),
    _Field("hour", 0, 23),
    _Field("day of the month", 1, 31),
    _Field("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _Field("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)


def _read(document: Map, neighbours: Sequence[Map]) -> Workload | None:
    template = document.map(*PLATFORM.job_template)
    role = read_job_role(template, PLATFORM)
    if not looks_like_training(role):
        return None
    platform = PLATFORM._replace(framework=framework_of([role]))
    return workload_of(document, "cronjob", platform, [role])._replace(
        name_limit=_NAME_LIMIT,
        retries=count_or(template.map("spec"), "backoffLimit", JOB_RETRIES),
        deadline=count_in(template.map("spec"), "activeDeadlineSeconds"),
        queue=template.map("metadata", "labels").text(KUEUE_QUEUE),
    )


def _fields_of(schedule: Scalar) -> list[Scalar]:
    return [schedule.part(*match.span()) for match in re.finditer(r"\S+", schedule)]


@check
def schedule_is_taken(job: Workload, context: Context) -> Iterator[Finding]:
    schedule = job.documents[0].map("spec").text("schedule")
    if schedule is None or schedule in _SHORTHANDS or schedule.startswith("@every "):
        return
    fields = _fields_of(schedule)
    if "TZ=" in schedule:
        yield INVALID_SCHEDULE.at(schedule, "a schedule cannot name its time zone", "move the zone to `spec.timeZone`")
    elif len(fields) != len(_FIELDS):
        advice = "write the minute, hour, day of the month, month and day of the week, as in `0 2 * * *`"
        yield INVALID_SCHEDULE.at(schedule, f"a schedule has 5 fields, and this one has {len(fields)}", advice)
    else:
        for field, typed in zip(_FIELDS, fields, strict=True):
            if not all(field.takes(entry) for entry in typed.split(",") if entry):
                advice = f"write numbers from {field.lowest} to {field.highest}"
                yield INVALID_SCHEDULE.at(typed, f"`{typed}` is no {field.name}", advice)


@check
def runs_do_not_pile_up(job: Workload, context: Context) -> Iterator[Finding]:
    spec = job.documents[0].map("spec")
    schedule = spec.text("schedule")
    if schedule is None or spec.has("concurrencyPolicy") or not job.roles[0].pod.gpus.value:
        return
    fields = _fields_of(schedule)
    if len(fields) == len(_FIELDS) and fields[0] == "*" and fields[1] != "*":
        message = "with `*` as its minute, this starts 60 runs in each of those hours, and each takes its own GPUs"
        yield OVERLAPPING_RUNS.at(fields[0], message, "write `0` for one run")
    elif job.deadline is None:
        message = "if a run is slow or hangs, the next one starts beside it, on GPUs of its own"
        yield OVERLAPPING_RUNS.at(schedule, message, "set `concurrencyPolicy: Forbid`", severity=NOTE)


TARGET = ReadOnlyManifest(name="cronjob", read=_read, retired={"batch/v1beta1": _read, "batch/v2alpha1": _read})
