"""`elastic` on Slurm: the job takes a range of nodes, and outlives the loss of any but its first.

`srun` reports a lost node's task as killed, whatever the others exit with. So the first task says in its output that
the training has succeeded. Unlike a file, that reaches the script from inside any container.
"""

from collections.abc import Sequence

from specc.source.tree import Scalar, scalar, stitch
from specc.spec.model import Spec
from specc.spec.resilience import Elastic
from specc.targets.scripts.text import Code

_TRAINED = "specc: the training has succeeded"
DIRECTIVE = "#SBATCH --no-kill"
# As a directive, `--ntasks-per-node` would fix the number of tasks, and the job would get only its fewest nodes.
SRUN_FLAGS = ("--ntasks-per-node=1", "--no-kill", "--kill-on-bad-exit=0", "--wait=0")
BEFORE_SRUN = f"""\
# Copies the output to the log, and succeeds if the first node has. After the loss of a node, srun fails either way.
succeeded() {{
  local line status=1
  while IFS= read -r line || [[ $line ]]; do
    printf '%s\\n' "$line"
    if [[ $line == *"{_TRAINED}" ]]; then status=0; fi
  done
  return "$status"
}}
set +o pipefail"""
AFTER_SRUN = Code("| succeeded")


def range_of_nodes(spec: Spec, elastic: Elastic) -> Scalar:
    fewest, most = (scalar(str(each.value), each.at) for each in (elastic.min_nodes, spec.nodes))
    return stitch((fewest, "-", most), most.at)


def reporting_success(spec: Spec, words: Sequence[str]) -> list[str]:
    """Takes the launcher's command, which is a shell and its text."""
    text = stitch(("(", words[-1], f') || exit\n((SLURM_NODEID > 0)) || echo "{_TRAINED}"'), spec.at)
    return [*words[:-1], text]
