"""`torchrun`, PyTorch's launcher. It is called once on each node."""

from collections.abc import Sequence
from functools import lru_cache

from specc.launchers.torchrun_faults import faults
from specc.model.launch import Launcher
from specc.model.options import Grammar
from specc.shell.commands import PYTHON
from specc.source.origin import Origin
from specc.source.tree import Scalar, scalar, stitch

_GRAMMAR = Grammar(
    "standalone module|m no-python run-path use-env virtual-local-rank",
    "nnodes npernode|nproc-per-node|nproc node-rank master-addr master-port rdzv-backend rdzv-endpoint rdzv-id "
    "rdzv-conf max-restarts monitor-interval start-method role log-dir|logdir redirects|r tee|t local-addr "
    "local-ranks-filter logs-specs event-log-handler numa-binding signals-to-handle shutdown-timeout "
    "duplicate-stdout-filters duplicate-stderr-filters",
    abbreviated=True,
)

_FURTHER_FLAGS = (
    "event-log-handler",
    "numa-binding",
    "signals-to-handle",
    "duplicate-stdout-filters",
    "shutdown-timeout",
)

# The grammar also has the names that launchers share, and a flag of `torch.distributed.launch`.
_LONG_FLAGS = [
    flag for flag in _GRAMMAR.flags if len(flag) > 1 and flag not in ("npernode", "nproc", "logdir", "use-env")
]
_LONG_SPELLINGS = sorted({f"--{each}" for flag in _LONG_FLAGS for each in (flag, flag.replace("-", "_"))})

# torchrun takes the defaults of its flags from these.
NODE_VARIABLES = ("PET_NNODES", "PET_NPROC_PER_NODE", "PET_NODE_RANK", "PET_MASTER_ADDR", "PET_MASTER_PORT")

TORCHRUN = Launcher(
    "torchrun",
    _GRAMMAR,
    modules=("torch.distributed.run", "torch.distributed.launch"),
    default_processes="1",
    runs_python=True,
    task_variables=("RANK", "LOCAL_RANK", "GROUP_RANK", "ROLE_RANK"),
    shared_variables=("WORLD_SIZE", "LOCAL_WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT"),
    variable_prefix="PET_",
    faults=faults,
    grammar_is_complete=True,
    own_flags=frozenset({"nproc-per-node", "nnodes", "standalone", "rdzv-endpoint", "rdzv-backend"}),
    nodes_flag="--nnodes",
)


def write_line(
    words: Sequence[str], nodes: Scalar | None, processes: Scalar, rendezvous: Sequence[str], at: Origin
) -> list[str]:
    """The line that runs the command `words` in each process. Without `nodes`, a variable has to give them."""
    launcher: list[str] = [scalar("torchrun", at)]
    if len(words) > 1 and PYTHON.fullmatch(words[0].rpartition("/")[2]) and _is_script(words[1:]):
        # torchrun starts its own interpreter, which must be the one that was named.
        if words[0] not in ("python", "python3"):
            launcher = [words[0], "-m", "torch.distributed.run"]
        program = list(words[1:])
    elif (words[0].endswith(".py") or words[0] == "-m") and _is_script(words):
        program = list(words)
    else:
        # With a dash in its name, this flag would need PyTorch 2.
        program = ["--no_python", *words]
    if any(map(_confuses_torchrun, program[1:])):
        program.insert(int(program[0] in ("-m", "--no_python")), "--")
    if nodes is not None:
        launcher.append(stitch(("--nnodes=", nodes), nodes.at))
    return [*launcher, stitch(("--nproc_per_node=", processes), processes.at), *rendezvous, *program]


def _confuses_torchrun(word: str) -> bool:
    """Its parser refuses even a program's argument, such as `--log`, that several of its own flags start with."""
    start = word.partition("=")[0][2:].replace("_", "-")
    return word.startswith("--") and _starts_a_flag(start)


@lru_cache(maxsize=256)
def _starts_a_flag(start: str) -> bool:
    return any(flag.startswith(start) for flag in (*_GRAMMAR.flags, *_FURTHER_FLAGS))


def flags_that_start_like(word: str) -> list[str]:
    """Those of its flags that this word may be short for, in their spellings with dashes and with underscores."""
    start = word.partition("=")[0]
    if not start.startswith("--") or len(start) < 3:
        return []
    return [] if start in _LONG_SPELLINGS else [flag for flag in _LONG_SPELLINGS if flag.startswith(start)]


def _is_script(arguments: Sequence[str]) -> bool:
    return not arguments[0].startswith("-") or (arguments[0] == "-m" and len(arguments) > 1)
