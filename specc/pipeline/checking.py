"""Running the checks that apply to a workload: those for every target, and its own target's."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import TypeAlias

from specc.findings.finding import ERROR, NOTE, WARNING, Finding
from specc.model.workload import Workload
from specc.rules.base import Check, Context, checks_in
from specc.spec.project import Cluster
from specc.targets import READABLE, load_readable

# Gets each workload that was checked, with its cluster.
FurtherCheck: TypeAlias = Callable[[Workload, Cluster], Iterable[Finding]]


def check_workload(job: Workload, context: Context) -> list[Finding]:
    findings = [finding for check in _checks_for(job.target) for finding in check(job, context)]
    return _with_policy_and_sorted(findings, job, context)


def check_workloads(jobs: Sequence[Workload], contexts: Sequence[Context]) -> list[list[Finding]]:
    """Like `check_workload` for each job. It is faster, since it runs one check on all of them before the next."""
    work: list[tuple[list[Finding], Workload, Context]] = [([], *pair) for pair in zip(jobs, contexts, strict=True)]
    for checks in zip_longest(*(_checks_for(job.target) for job in jobs)):
        for check, (findings, job, context) in zip(checks, work, strict=True):
            if check:
                findings += check(job, context)
    return [_with_policy_and_sorted(*each) for each in work]


def _with_policy_and_sorted(findings: list[Finding], job: Workload, context: Context) -> list[Finding]:
    if context.cluster.settings.has("policy"):
        findings += check_policy(job, context.cluster)
    return sorted(findings, key=_worst_first)


def check_policy(job: Workload, cluster: Cluster) -> list[Finding]:
    from specc.policy.jobs import check_job

    return list(check_job(job, cluster))


@cache
def _checks_for(target: str) -> list[Check]:
    places = ("specc.rules", *load_readable(target).rules, READABLE[target].path)
    return [check for place in places for check in checks_in(place)]


def _worst_first(finding: Finding) -> tuple[int, str]:
    """This decides the order of findings that share a position."""
    return (ERROR, WARNING, NOTE).index(finding.severity), finding.rule.name
