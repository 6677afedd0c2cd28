import sys

import click

from specc.cli.connection import connection_options
from specc.cli.output import say
from specc.findings.errors import Unusable
from specc.findings.wording import listed
from specc.pipeline.selection import project_of

_NAMED = 8


@click.command("logs")
@click.argument("wanted", metavar="JOB")
@click.option("-f", "--follow", is_flag=True, help="Wait for the job to start, and print until it ends.")
@click.option("--tail", type=click.IntRange(min=0, max=2**31), metavar="LINES", help="Print only the last lines.")
@click.option("--pod", metavar="NAME", help="Print the log of this pod of the job.")
@click.option("--cluster", metavar="NAME", help="Which cluster to ask, if the job is on several.")
@connection_options
def command(
    wanted: str,
    follow: bool,
    tail: int | None,
    pod: str | None,
    cluster: str | None,
    kubeconfig: str | None,
    context: str | None,
) -> None:
    """Print a job's log.

    On Kubernetes, this is the log of the container that failed first. If none has failed, it is that of the launcher,
    the master or the first worker. On Slurm and Grid Engine, it is the output file of your latest submission.

    JOB is a job's name, with or without its revision, or the path of its spec.

    \b
    Examples:
      specc logs resnet --follow
      specc logs resnet --pod resnet-worker-3 --tail 50
    """
    from specc.live.batch.logs import batch_log_of
    from specc.live.contexts import Contexts
    from specc.live.jobs import jobs_to_ask
    from specc.live.logs import Choice, log_of

    jobs = jobs_to_ask(project_of([]), cluster, [wanted], say)
    if len(names := list(dict.fromkeys(job.name for job in jobs))) > 1:
        raise Unusable(f"`{wanted}` stands for {len(names)} jobs; name one, such as {listed(names[:_NAMED])}")
    # Of a job that is on several clusters, the one on Kubernetes is taken unless --cluster says otherwise.
    jobs = [job for job in jobs if not job.is_batch] or jobs
    if len(jobs) > 1:
        raise Unusable(f"`{wanted}` is on {listed((job.cluster.name for job in jobs), 'and')}: choose with --cluster")
    job, choice = jobs[0], Choice(pod, follow, tail)
    log = batch_log_of(job, choice, say) if job.is_batch else log_of(job, Contexts(kubeconfig, context), choice, say)
    for text in log:
        sys.stdout.write(text)
        sys.stdout.flush()
