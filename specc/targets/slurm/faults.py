"""Which flags and values `sbatch` and `srun` refuse."""

import re
from collections.abc import Iterator

from specc.launchers.srun import SRUN
from specc.model.options import Option
from specc.targets.scripts.faults import Fault, Form, flag_faults, like, list_of, read_by, value_faults
from specc.targets.slurm.flags import SBATCH
from specc.targets.slurm.units import slurm_bytes, slurm_seconds


def _number_within(least: int, most: int, expected: str) -> Form:
    """sbatch reads the digits that a value starts with, and takes other text for 0."""

    def accepts(text: str) -> bool:
        digits = re.match(r"[-+]?[0-9]{1,30}", text)
        return digits is None or least <= int(digits[0]) <= most

    return Form(accepts, expected)


_WHOLE = like(r"\+?0*[1-9][0-9]*", "a whole number, 1 or more")

_SLURM_SIZE = read_by(slurm_bytes, "a whole number with `M`, `G` or `T`, as in `64G`", is_size=True)

_SLURM_TIME = read_by(slurm_seconds, "`hours:minutes:seconds` or `days-hours`", "unlimited", "infinite", "-1")

# A type with a slash is a Kubernetes resource, in a script for `kjob`.
_TYPED_GPUS = list_of(r"(?!gpus?:)[\w./-]+:[0-9]+|[0-9]+|[a-z][\w.-]*", "a count, or `type:count` as in `a100:4`")

_SBATCH_FORMS = {
    **dict.fromkeys(("ntasks", "ntasks-per-node", "ntasks-per-gpu", "cpus-per-task", "cpus-per-gpu"), _WHOLE),
    **dict.fromkeys(("mem", "mem-per-cpu", "mem-per-gpu", "tmp"), _SLURM_SIZE),
    **dict.fromkeys(("time", "time-min"), _SLURM_TIME),
    **dict.fromkeys(("gpus", "gpus-per-node", "gpus-per-task"), _TYPED_GPUS),
    "nodes": like(r"[0-9]+k?([-,:][0-9]+k?)*", "a whole number, or a range such as `2-4`"),
    "gres": list_of(
        r"(?!gpus\b|gpu:[0-9]+:[a-z]|gpu:[0-9]*\.[0-9]+(,|$))[a-z][\w/-]*(:[\w.-]+){0,3}(=[0-9]+)?",
        "`gpu:count` or `gpu:type:count`",
    ),
    "mail-type": list_of(
        r"none|begin|end|fail|requeue|all|invalid_depend|stage_out|time_limit(_[589]0)?|array_tasks",
        "some of `BEGIN,END,FAIL,REQUEUE,TIME_LIMIT,ALL`",
    ),
    "priority": _number_within(0, 4294967293, "a number from 0 to 4294967293; `--nice=N` lowers a priority"),
    "nice": _number_within(-2147483645, 2147483645, "a number from 0 to 2147483645"),
    "array": like(r"\[?[0-9][-0-9,:]*\]?(%[0-9]+)?", "indices such as `0-9` or `1,3,5`, with an optional `%limit`"),
}

# What people write for these flags, from other tools or from memory.
_OTHER_SPELLINGS = {
    "memory": "mem",
    "mem-per-node": "mem",
    "gpu": "gpus",
    "ngpus": "gpus",
    "name": "job-name",
    "queue": "partition",
    "walltime": "time",
    "node": "nodes",
    "nnodes": "nodes",
    "tasks": "ntasks",
    "cpus": "cpus-per-task",
    "cpus-per-node": "cpus-per-task",
    "email": "mail-user",
    "project": "account",
    "include": "nodelist",
}


def sbatch_faults(option: Option) -> Iterator[Fault]:
    misspelt = flag_faults("sbatch", SBATCH, option, _OTHER_SPELLINGS)
    yield from misspelt or value_faults("sbatch", SBATCH, option, _SBATCH_FORMS)


# `srun` has the same forms, under the names that all launchers share.
_SRUN_FORMS = _SBATCH_FORMS | {"np": _WHOLE, "npernode": _WHOLE, "nnodes": _SBATCH_FORMS["nodes"]}
_NAMES_OF_OTHER_LAUNCHERS = {"--nnodes": "--nodes", "--npernode": "--ntasks-per-node", "--np": "--ntasks", "-np": "-n"}


def srun_faults(option: Option) -> Iterator[Fault]:
    typed = option.flag.part(0, len(option.flag.partition("=")[0]))
    meant = _NAMES_OF_OTHER_LAUNCHERS.get(typed)
    # Of the old spellings with an underscore, only this one is left.
    if "_" in typed and typed.startswith("--") and typed != "--cpu_bind" and option.name in SRUN.grammar.flags:
        meant = typed.replace("_", "-")
    if meant:
        yield Fault(typed, f"srun has no flag `{typed}`", f"did you mean `{meant}`?")
    elif option.name not in SRUN.grammar.flags and typed.known and typed.startswith("--"):
        yield from flag_faults("srun", SRUN.grammar, option, _OTHER_SPELLINGS)
    elif not option.value.startswith("--") or not option.values:
        yield from value_faults("srun", SRUN.grammar, option, _SRUN_FORMS)
