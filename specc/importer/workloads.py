"""What any workload says of its spec, whether it was a manifest or a script."""

import re
from collections.abc import Callable, Iterable

from specc.compiler import Job
from specc.errors import Refusal
from specc.importer.outcome import LOST, Draft
from specc.importer.trial import Trial
from specc.spec.expand import slug
from specc.targets import load_target
from specc.workload.model import Workload
from specc.workload.options import Option

# Words in an image's name or in a command. Horovod comes first, since it runs on top of the others.
_SIGNS = {
    "horovod": ("horovod", "hvd"),
    "chainer": ("chainer",),
    "mxnet": ("mxnet",),
    "tensorflow": ("tensorflow", "keras"),
    "pytorch": ("torch",),
}
_UNDER_MPI = ("horovod", "chainer")


def framework_of(job: Workload, text: str = "") -> str:
    """Where the job does not say, a guess from its words, among the frameworks that would start it the same way."""
    possible = load_target(job.target).frameworks
    if len(possible) == 1:
        return possible[0]
    if job.platform.framework:
        return job.platform.framework
    words = " ".join([text, *(word for role in job.roles for word in (role.pod.main.image or "", *role.pod.main.argv))])
    seen = [name for name, signs in _SIGNS.items() if any(sign in words.lower() for sign in signs)]
    families = {launch.family for _, launch in job.launches()}
    if "pytorch" not in possible or families & {"mpirun", "horovodrun"}:
        return next((name for name in seen if name in _UNDER_MPI), "mpi")
    if "torchrun" in families:
        return "pytorch"
    if sum(role.replicas.value or 1 for role in job.roles) == 1:
        return seen[0] if seen else "mpi"
    # On several nodes, any other framework would get further roles or variables.
    return next((name for name in seen if name in _UNDER_MPI), "pytorch") if job.script else "pytorch"


def name_of(name: str) -> str:
    return slug(name).strip("-") or "imported"


def duration(seconds: int) -> str:
    """In the largest unit that is exact, unless that takes more digits than a spec allows."""
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)):
        if seconds % size == 0 and seconds // size < 10**6:
            return f"{seconds // size}{unit}"
    return f"{seconds // 86400}d{seconds % 86400}s"


def has_option(options: Iterable[Option], wanted: Option) -> bool:
    return any((option.name, option.values) == (wanted.name, wanted.values) for option in options)


def words_of_option(option: Option) -> list[str]:
    """A first value may be part of the flag's own word: `--mem=4G`, `-N2`."""
    flag, first = option.flag, option.values[0] if option.values else None
    is_attached = first is not None and getattr(first.at, "text", None) is flag
    return [str(word) for word in (flag, *option.values[is_attached:])]


def spelling_of(option: Option) -> str:
    """As in a directive."""
    quoted = (re.sub(r"^(--[-\w]+=)?(.*[ #'].*|)$", r'\1"\2"', word) for word in words_of_option(option))
    return " ".join(quoted)


def best_of(
    drafts: Iterable[Draft], finished: Callable[[Draft], tuple[Draft, Job]], original: str, trial: Trial
) -> Draft:
    """One that compiles to the very script, or else the first of those that lose least."""
    results, refusals = [], []
    for draft in drafts:
        try:
            result, job = finished(draft)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        if job.text == original:
            return Draft(trial.shortest(result.settings), [])
        results.append(result)
    if not results:
        raise refusals[-1]
    best = min(results, key=lambda result: sum(difference.verb is LOST for difference in result.differences))
    return Draft(trial.shortest(best.settings), best.differences)
