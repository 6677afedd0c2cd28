"""For kinds whose controller starts the clock anew for each attempt."""

from collections.abc import Iterator

from specc.findings.finding import NOTE, Finding
from specc.rules.ending import DEADLINE_NOT_ENFORCED
from specc.spec.durations import duration
from specc.spec.model import Spec


def check_timeout_of_each_attempt(spec: Spec) -> Iterator[Finding]:
    if spec.timeout and spec.retries.value:
        longest = duration(spec.timeout.value * (spec.retries.value + 1))
        said = f"on `{spec.target}` each attempt gets the whole `timeout`"
        message = f"{said}, so with its retries the job can run for {longest}"
        yield DEADLINE_NOT_ENFORCED.at(spec.timeout, message, related=[(spec.retries, "its retries")], severity=NOTE)
