import click

from specc.cli.connection import connection_options
from specc.cli.locking import project_lock
from specc.cli.output import say
from specc.findings.wording import printable
from specc.gitops.choosing import active_jobs, choose, project_for
from specc.gitops.run_state import set_run_states
from specc.gitops.runs import retirements
from specc.spec.model import Identity
from specc.spec.project import Project


@click.command("retire")
@click.argument("arguments", metavar="[PATH|JOB]...", nargs=-1, type=click.Path(readable=False))
@click.option("--finished", is_flag=True, help="Only the jobs that have succeeded or failed on their cluster.")
@click.option("--cluster", metavar="NAME", help="Only the jobs on this cluster.")
@connection_options
def command(
    arguments: tuple[str, ...], finished: bool, cluster: str | None, kubeconfig: str | None, context: str | None
) -> None:
    """Take jobs out of generated/ at the next compile.

    This sets `active: false` in their specs. For one job of a matrix, specc adds to `overrides`. Once this is pushed,
    Argo CD or Flux deletes each job with its logs, even while it runs.

    \b
    Examples:
      specc retire specs/resnet.yaml
      specc retire sweep-0-01
      specc retire --finished
    """
    if not arguments and not finished:
        raise click.UsageError("name the specs or the jobs, or give --finished")
    if (kubeconfig or context) and not finished:
        raise click.UsageError("--kubeconfig and --context go with --finished; without it, running jobs retire too")
    project = project_for(arguments)
    with project_lock(project.root):
        jobs = choose(project, arguments, cluster) if arguments else active_jobs(project)
        outcomes = {}
        if finished:
            outcomes = _outcomes(project, kubeconfig, context, cluster)
            jobs = [job for job in jobs if (job.cluster, job.name) in outcomes]
        set_run_states(project, list(retirements(jobs)))
    _report(jobs, outcomes)


def _outcomes(
    project: Project, kubeconfig: str | None, context: str | None, cluster: str | None
) -> dict[tuple[str, str], str]:
    """How each finished job ended, by cluster and full name, so that the end of one run does not retire the next."""
    from specc.live import jobs as live
    from specc.live.contexts import Contexts

    reports = live.finished(project, Contexts(kubeconfig, context), cluster, say)
    return {(report.job.cluster.name, report.job.name): report.progress.state for report in reports}


def _report(jobs: list[Identity], outcomes: dict[tuple[str, str], str]) -> None:
    for job in jobs:
        news = "is retired" if job.active else "is retired already"
        if outcome := outcomes.get((job.cluster, job.name)):
            news = f"{outcome} and {news}"
        say(printable(f"{job.spec}: `{job.name}` on `{job.cluster}` {news}"))
    say("`specc plan` shows what this stops" if jobs else "no active job has finished")
