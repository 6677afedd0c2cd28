import json

import click

from specc.cli.output import console, print_findings, say, with_progress
from specc.findings.finding import Finding
from specc.findings.verdict import Verdict
from specc.fit.check import describe_fit
from specc.model.workload import Workload
from specc.pipeline.selection import existing
from specc.pipeline.validator import Validator
from specc.report.topology import topology, topology_table
from specc.spec.project import Cluster


@click.command("show")
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="How to print the jobs.")
def command(paths: tuple[str, ...], form: str) -> int:
    """Show each job's roles, totals, launcher line and fit.

    PATHS may be specs, manifests or job scripts. Slots, processes and resources are those of one replica.
    For each total that is unknown, it says why and where.

    \b
    Examples:
      specc show specs/resnet.yaml
      specc show --format json | jq '.jobs[].totals.gpus'
    """
    verdict, jobs = Verdict(), []

    def describe(job: Workload, cluster: Cluster) -> list[Finding]:
        jobs.append(topology(job, cluster.name) | {"fit": describe_fit(job, cluster)})
        return []

    Validator(verdict, further=describe, progress=with_progress).check_paths(existing(paths))
    if form == "json":
        print(json.dumps({"jobs": jobs}, indent=2))
    else:
        console().print(*map(topology_table, jobs), end="")
    if verdict.failed():
        print_findings(verdict)
    elif not jobs:
        say("there is no active job here")
    return int(verdict.failed())
