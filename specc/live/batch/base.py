"""What `status` and `logs` need from each batch scheduler."""

import getpass
import os
import subprocess
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from specc.findings.errors import Unusable
from specc.live.api import Unreachable
from specc.live.progress import Progress
from specc.model.options import Options

HISTORY_DAYS = 30  # how far back the accounting is searched
_PATIENCE_SECONDS = 60
# With these a user sets filters and formats for their own calls.
_USERS_DEFAULTS = ("SQUEUE_", "SACCT_", "SINFO_")


class Submission(NamedTuple):
    """One call of `sbatch` or `qsub`, and what has become of it."""

    id: int
    name: str
    progress: Progress
    folder: Path | None = None  # from which it was submitted, where the scheduler still knows that


class Scheduler(NamedTuple):
    client: str  # a program that a machine has if it can ask this scheduler
    submit: str  # the program that submits a job
    latest: Callable[[Collection[str]], dict[str, Submission]]  # the user's latest submission of each of these names
    # Gets the directives of the job's script. A relative path starts at the folder of submission.
    log_files: Callable[[Submission, Options], list[Path]]


class CommandFailed(Unreachable):
    """A scheduler's program gave no answer."""


def user() -> str:
    return getpass.getuser()


def answer_of(command: Sequence[str]) -> str:
    """Runs one of the scheduler's programs, and returns what it prints."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(_USERS_DEFAULTS)}
    env |= {"LC_ALL": "C", "SLURM_TIME_FORMAT": "standard"}
    try:
        done = subprocess.run(
            command, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise CommandFailed(f"`{command[0]}` gave no answer in {_PATIENCE_SECONDS} s") from None
    except OSError as error:
        raise CommandFailed(f"cannot run `{command[0]}`: {error.strerror}") from None
    if done.returncode:
        complaint = " ".join(os.fsdecode(done.stderr or done.stdout).split())
        raise CommandFailed(f"`{command[0]}` failed: {complaint}")
    return os.fsdecode(done.stdout)


def unreadable(program: str) -> Unusable:
    return Unusable(f"cannot read the answer of `{program}`: this release writes it in a form that specc does not know")


def latest_by_name(submissions: Iterable[Submission]) -> dict[str, Submission]:
    """Keeps the submission with the highest number for each name. Of two with one number, the later one wins."""
    latest: dict[str, Submission] = {}
    for submission in sorted(submissions, key=lambda each: each.id):
        latest[submission.name] = submission
    return latest


def utc_time(text: str | None, pattern: str = "%Y-%m-%dT%H:%M:%S") -> str | None:
    """Turns a local time into UTC, written as Kubernetes does. A word such as `N/A` gives None."""
    try:
        return datetime.strptime(text or "", pattern).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    except ValueError:
        return None
