import click

from specc.cli.base_option import base_option
from specc.cli.locking import project_lock
from specc.cli.output import print_findings, say
from specc.findings.verdict import Verdict
from specc.findings.wording import printable
from specc.gitops.base import Bases
from specc.gitops.choosing import choose, project_for
from specc.gitops.run_state import RunState, set_run_states
from specc.gitops.runs import reruns


@click.command("rerun")
@click.argument("arguments", metavar="PATH|JOB...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--cluster", metavar="NAME", help="Only the jobs on this cluster.")
@base_option
def command(arguments: tuple[str, ...], cluster: str | None, base: str | None) -> int:
    """Give jobs a new run, by raising `revision` in their specs.

    The new revision is the pushed one plus 1. For one job of a matrix, specc adds to `overrides`. A retired job
    becomes active again. Once this is pushed, the old run stops and the new one starts.

    \b
    Examples:
      specc rerun specs/resnet.yaml
      specc rerun sweep-0-01
    """
    project, verdict = project_for(arguments), Verdict()
    with project_lock(project.root):
        changes = list(reruns(choose(project, arguments, cluster), Bases(project, base, verdict)))
        print_findings(verdict)
        if verdict.failed():
            return 1
        set_run_states(project, changes)
    for job, state in changes:
        name = job._replace(revision=job.revision._replace(value=state.revision)).name
        outcome = "is a new run already" if state == RunState.of(job) else f"becomes `{name}`"
        say(printable(f"{job.spec}: `{job.name}` on `{job.cluster}` {outcome}"))
    say("`specc plan` shows what this starts and stops")
    return 0
