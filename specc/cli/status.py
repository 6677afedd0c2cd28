import json
from typing import TYPE_CHECKING

import click

from specc.cli.connection import connection_options
from specc.cli.output import console, say
from specc.documents.files import shown
from specc.findings.errors import Unusable
from specc.findings.wording import counted, printable
from specc.pipeline.selection import project_of

if TYPE_CHECKING:
    from specc.live.jobs import Report


@click.command("status")
@click.argument("wanted", metavar="[JOB|PATH]...", nargs=-1)
@click.option("--cluster", metavar="NAME", help="Only this cluster of the project file.")
@click.option("--wait", is_flag=True, help="Wait until every job has ended; exit with 1 unless all succeeded.")
@click.option(
    "--timeout", type=click.FloatRange(min=0), metavar="SECONDS", help="With --wait, give up after this time."
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="How to print the jobs.")
@connection_options
def command(
    wanted: tuple[str, ...],
    cluster: str | None,
    wait: bool,
    timeout: float | None,
    form: str,
    kubeconfig: str | None,
    context: str | None,
) -> int:
    """Say how each job is doing on its cluster, and why.

    Without arguments, this covers every job in generated/.

    \b
    Examples:
      specc status
      specc status resnet --wait --timeout 7200
      specc status specs/sweep.yaml --format json
    """
    from specc.live import jobs
    from specc.live.contexts import Contexts
    from specc.live.progress import State
    from specc.live.table import described, status_tables

    if timeout is not None and not wait:
        raise click.UsageError("--timeout goes with --wait")
    project = project_of([])
    chosen = jobs.jobs_to_ask(project, cluster, wanted, say)
    if not chosen:
        raise Unusable(f"{shown(project.generated)}/ has no jobs that can be asked about; `specc compile` writes them")
    contexts = Contexts(kubeconfig, context)
    reports = jobs.wait(chosen, contexts, timeout, _tell) if wait else jobs.reports(chosen, contexts)
    if form == "json":
        print(json.dumps({"jobs": list(map(described, reports))}, indent=2))
    else:
        with (terminal := console()).capture() as table:
            terminal.print(status_tables(reports))
        # One long reason would pad every row to its length.
        print("\n".join(line.rstrip() for line in table.get().splitlines()))
    if wait and (unfinished := sum(not report.progress.state.is_final for report in reports)):
        say(f"gave up after {timeout:g} s: {counted(unfinished, 'job')} had not ended")
    return int(wait and any(report.progress.state is not State.SUCCEEDED for report in reports))


def _tell(report: "Report") -> None:
    state, reason = report.progress[:2]
    say(printable(f"{report.job.name}: {state}{f' ({reason})' if reason else ''}"))
