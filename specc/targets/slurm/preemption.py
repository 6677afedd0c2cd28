"""`preemptible` on Slurm: the job is requeued when it loses its nodes, and its tasks get the time to save.

Slurm warns a job with SIGTERM to every process of its steps, and ends it when the partition's `GraceTime` is over.
The batch script and what it starts by itself get no warning, so every task has to be a step.
"""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.spec.model import Spec
from specc.spec.resilience import is_preemptible
from specc.spec.rules import CONFLICTING_SETTINGS, UNSUPPORTED_SETTING
from specc.targets.base import Roles
from specc.targets.scripts import body

# Without `--open-mode`, each run would overwrite the log of the one before.
DIRECTIVES = ("#SBATCH --requeue", "#SBATCH --open-mode=append")
# A task that has been warned stays until Slurm ends the job. If it ended first, `srun` would kill the tasks that
# are still saving, and the script would take that for a failure. The hour is for a signal that nothing follows.
# Slurm's last SIGTERM ends that first `sleep`, and during the second it reaches the script too.
TRAP = 'trap "trap : TERM; sleep 3600; sleep 5; exit 143" TERM'


def check(spec: Spec, roles: Roles, ranks_are_steps: bool) -> Iterator[Finding]:
    """`ranks_are_steps` says whether `srun` starts the MPI ranks on this cluster."""
    if not is_preemptible(spec):
        return
    key = spec.settings.key("preemptible")
    if body.reaches_nodes_by_itself(spec, roles):
        message = "`run` starts the job's processes itself, so specc cannot give them the time to save"
        advice = "remove `launch: manual` and the launcher, or use `slurm: {directives: [--requeue]}` instead"
        yield UNSUPPORTED_SETTING.at(key, message, advice)
    elif body.is_mpi(spec) and not ranks_are_steps:
        message = "`mpirun` would end its ranks at Slurm's warning, before they could save"
        yield UNSUPPORTED_SETTING.at(key, message, "set `slurm.launcher: srun` for the cluster")
    for section in (spec.cluster.settings.map("slurm"), spec.settings.map("slurm")):
        for directive in section.texts("directives"):
            if "--no-requeue" in directive.split():
                message = "`--no-requeue` would end the job for good when it is preempted"
                yield CONFLICTING_SETTINGS.at(
                    directive, message, "remove one of the two", related=[(key, "asks for it to be requeued")]
                )
