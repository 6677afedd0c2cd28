"""Every module of this package is a topic, so adding a rule takes no registration."""

from functools import cache
from importlib import import_module
from pathlib import Path

from specc.findings import DECLARED, Finding, Rule
from specc.rules.base import CHECKS, Context
from specc.workload.model import Workload


@cache
def all_rules() -> dict[str, Rule]:
    for module in sorted(Path(__file__).parent.glob("[!_]*.py")):
        import_module(f"specc.rules.{module.stem}")
    return dict(sorted(DECLARED.items()))


def check_workload(job: Workload, context: Context) -> list[Finding]:
    all_rules()
    findings: list[Finding] = []
    for check in CHECKS:
        findings += check(job, context)
    return findings
