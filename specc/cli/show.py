import json

import click

from specc.cli.output import console, print_findings
from specc.report.topology import topology, topology_table
from specc.selection import existing
from specc.validator import Validator
from specc.verdict import Verdict


@click.command("show")
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="How to print the jobs.")
def command(paths: tuple[str, ...], form: str) -> int:
    """Show each job's roles, totals and launcher line.

    PATHS may be specs, manifests or job scripts. Slots, processes and resources are those of one replica.

    \b
    Examples:
      specc show specs/resnet.yaml
      specc show --format json | jq '.jobs[].totals.gpus'
    """
    verdict, jobs = Verdict(), []
    validator = Validator(verdict, observer=lambda job, cluster, _: jobs.append(topology(job, cluster.name)))
    validator.check_paths(existing(paths))
    if form == "json":
        print(json.dumps({"jobs": jobs}, indent=2))
    else:
        console().print(*map(topology_table, jobs), end="")
    if verdict.failed():
        print_findings(verdict)
    return int(verdict.failed())
