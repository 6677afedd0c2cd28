"""Where a RayJob holds a spec's `run` and `setup`, and how they are read back.

KubeRay pastes the entrypoint into a shell line, and Ray joins that line's words for a second shell, in a way that
differs between its releases. Only plain words survive both, so any other command waits in a variable of the head.
"""

from specc.frameworks.process import SHELL, guarded_setup, words_of
from specc.model.workload import Container
from specc.shell import quoting
from specc.source.origin import Origin
from specc.source.tree import Scalar, scalar, stitch
from specc.spec.model import Run

RUN_VARIABLE = "SPECC_RUN"
AUTH_VARIABLE = "RAY_AUTH_MODE"
START_VARIABLE = "KUBERAY_GEN_RAY_START_CMD"  # KubeRay's own `ray start` line for the pod
KEEPS_COMMAND = "ray.io/overwrite-container-cmd"  # an annotation: KubeRay adds nothing to the container's command

_FROM_VARIABLE = f"bash -c 'source <(printenv {RUN_VARIABLE})'"
# The driver and the tasks are children of `ray start`, so they see only what `setup` exports.
_BEFORE_SETUP = "set -a\n"
_AFTER_SETUP = f'\nulimit -n 65536 || true\neval "exec ${START_VARIABLE}"'


def entrypoint_for(run: Run, at: Origin) -> tuple[Scalar, Scalar | None]:
    """Returns the entrypoint, and the value of the head's variable if it needs one."""
    words = words_of(run)
    if words and all(quoting.INERT.fullmatch(word) for word in words) and "=" not in words[0]:
        return quoting.join(words, at), None
    return scalar(_FROM_VARIABLE, at), run if isinstance(run, Scalar) else quoting.join(run, at)


def run_in(entrypoint: Scalar, head: Container) -> Scalar:
    """The shell text that the driver runs."""
    variable = head.env.get(RUN_VARIABLE)
    if entrypoint == _FROM_VARIABLE and variable and variable.value:
        return variable.value
    return entrypoint


def start_after(setup: Scalar) -> list[str]:
    """The command of a node that runs `setup` before it starts Ray."""
    return [*SHELL, stitch((_BEFORE_SETUP, guarded_setup(setup), _AFTER_SETUP), setup.at)]


def setup_in(node: Container) -> Scalar | None:
    """What `start_after` has put before Ray, if this container has such a command."""
    if node.argv[:-1] != SHELL or not node.argv[-1].endswith(_AFTER_SETUP):
        return None
    text = node.argv[-1]
    return text.part(0, len(text) - len(_AFTER_SETUP))


def typed_setup_in(node: Container) -> Scalar | None:
    """The `setup` from which `start_after` writes exactly this container's command, if there is one."""
    written = setup_in(node)
    if written is None:
        return None
    text = written.removeprefix(_BEFORE_SETUP).removesuffix(" || exit").removeprefix("{\n").removesuffix("\n}")
    setup = scalar(text, written.at)
    return setup if tuple(start_after(setup)) == node.argv else None
