"""Whether specc sees all the variables that a job gives its programs."""

from specc.model.platform import Transport
from specc.model.workload import Role, Workload
from specc.rules.job_text import without_comments
from specc.source.patterns import regex
from specc.source.recent import remembers_recent

_SETS_UP_SOFTWARE = regex(r"activate|conda|mamba|bashrc|profile|modules?\b|spack|venv")
_OWN_PROFILE = regex(r"\.(bashrc|bash_profile|profile)$")
_EXPECTS_A_LAUNCHER = regex(
    r"\$\{?(\w*RANK|WORLD_SIZE)|SLURM|OMPI_|PMI_|PBS_|PET_|\beval |(source|\.) +(?!\S*(activate|conda))\S"
)


@remembers_recent
def is_started_by_hand(job: Workload) -> bool:
    """A plain script that never asks for a rank or a scheduler's variable is taken to run once, on its own."""
    if not job.platform.is_plain_script or job.script is None:
        return False
    return not _EXPECTS_A_LAUNCHER.search(without_comments(job.script.text))


def sees_all_variables(job: Workload, role: Role) -> bool:
    """A batch job also gets those of the shell that submits it, but nobody keeps a job's own settings there."""
    if job.platform.partial_pods or not (role.pod.main.env_complete or job.platform.transport is Transport.SCHEDULER):
        return False
    if role.behaviour.syntax_error:
        return False
    return all(map(_SETS_UP_SOFTWARE.search, _sourced_unseen(role)))


@remembers_recent
def tasks_run_unseen_text(role: Role) -> bool:
    """Whether a shell below the job's own runs such text, which may give each task its rank and its GPU."""
    return any(script.has_unread_source for script in role.behaviour.scripts[1:])


def sources_own_profile(role: Role) -> bool:
    """People keep there what all their jobs need, such as settings of CUDA."""
    return any(map(_OWN_PROFILE.search, _sourced_unseen(role)))


@remembers_recent  # rules ask once for each program, and a script can have thousands of those
def _sourced_unseen(role: Role) -> list[str]:
    commands = [program.command for program in role.behaviour.programs]
    return [each.words[-1] for each in commands if each.program in ("source", ".", "eval")]
