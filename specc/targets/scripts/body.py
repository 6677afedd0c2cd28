"""The commands of a job script: variables, `setup`, the training itself and its retries."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from specc.frameworks import FRAMEWORKS
from specc.frameworks.mpi import launcher_line, rank_words
from specc.frameworks.process import SHELL, guarded_setup, process_words, required_run, words_of
from specc.launchers.mpirun import Placement
from specc.launchers.registry import SPANNING, name_pattern
from specc.source.patterns import regex
from specc.source.tree import Scalar, scalar
from specc.spec.model import RoleSpec, Run, SecretValue, Spec
from specc.spec.roles import training_role
from specc.targets.base import Roles
from specc.targets.scripts import containers, supervision
from specc.targets.scripts.code import enter_own_folder
from specc.targets.scripts.tasks import Tasks
from specc.targets.scripts.text import UNSAFE, Lines, assignment, command, indented, line, quote

# The lines that must come first, and the words that start training on all nodes at once.
# None where the script itself has to start a process on each node.
Spanning: TypeAlias = Callable[[Spec, RoleSpec, Tasks], tuple[Lines, Sequence[str]] | None]

_SPANS_NODES = regex(rf"(?<![\w.-])({name_pattern(SPANNING)}|qrsh)(?![\w-])")
_USED_VARIABLE = regex(r"\$\{?([A-Za-z_]\w*)")
_PLAIN_ASSIGNMENT = regex(r"(?m)(?:^|[;&|)]|\b(?:then|else|do)\b)[ \t]*([A-Za-z_]\w*)=")
# Variables that start like this are read by a launcher, which runs on the node even if its tasks are in containers.
_FOR_LAUNCHERS = ("OMPI_", "PRTE_", "PMIX_", "I_MPI_", "HYDRA_", "SLURM_")


def roles(spec: Spec) -> Roles:
    return training_role(spec, "worker", spec.nodes), *FRAMEWORKS[spec.framework].helpers(spec)


def is_mpi(spec: Spec) -> bool:
    return FRAMEWORKS[spec.framework].uses_mpi


def needs_mpirun(spec: Spec, worker: RoleSpec) -> bool:
    """One process starts by itself, unless the spec has something to say to the launcher."""
    several = spec.nodes.value * worker.processes.value > 1
    return (
        is_mpi(spec) and not spec.manual and (several or bool(spec.settings.map("mpi").keys() & {"args", "launcher"}))
    )


def mpirun_words(spec: Spec, worker: RoleSpec, placement: Placement) -> list[str]:
    """The ranks take the effect of `setup` and the working directory from the launcher."""
    return launcher_line(spec._replace(run=worker.run, setup=None, workdir=None), [worker], placement)


def mpirun_on_nodes(spec: Spec, worker: RoleSpec, tasks: Tasks) -> list[str]:
    """Returns the `mpirun` line of a batch job. The launcher stays on the node, and each rank enters the container."""
    if tasks.container is None:
        return mpirun_words(spec, worker, Placement(forwarded=list(worker.env), per_node=True))
    on_node = [name for name, value in worker.env.items() if isinstance(value, SecretValue) or _is_for_launcher(name)]
    placement = Placement(forwarded=[*on_node, *tasks.container.forwarded], per_node=True)
    inner = tasks.inner_command(spec, worker, task_words(spec, worker))
    run = tuple(word if isinstance(word, Scalar) else scalar(word, spec.at) for word in inner)
    words = mpirun_words(spec, worker._replace(run=run), placement)
    ranks_start = len(words) - len(rank_words(spec._replace(run=run, setup=None)))
    return [*words[:ranks_start], *tasks.container.command, *words[ranks_start:]]


def task_words(spec: Spec, role: RoleSpec) -> list[str]:
    """Returns a role's `run` as words, without `setup`."""
    return process_words(spec._replace(setup=None), _required_run(spec, role))


def _required_run(spec: Spec, role: RoleSpec) -> Run:
    if containers.runtime_of(spec):
        return required_run(spec, role.run, "a batch job does not start its image's entrypoint")
    return required_run(spec, role.run, "no container runs here whose entrypoint could stand in")


def _is_for_launcher(variable: str) -> bool:
    return variable.startswith(_FOR_LAUNCHERS)


def shared_variables(roles: Roles) -> dict[str, Scalar]:
    return {
        name: value
        for name, value in roles[0].env.items()
        if isinstance(value, Scalar) and all(role.env.get(name) == value for role in roles)
    }


def secrets(roles: Roles) -> dict[str, SecretValue]:
    return {name: value for role in roles for name, value in role.env.items() if isinstance(value, SecretValue)}


def secret_checks(roles: Roles, how: str) -> Lines:
    return [
        line(value.at, ': "${', name, f':?export it before {how}: it is the key {value.key} of {value.secret}}}"')
        for name, value in secrets(roles).items()
    ]


def batch(
    spec: Spec, roles: Roles, submit: str, hosts: supervision.Hosts, spanning: Spanning, tasks: Tasks
) -> list[Lines]:
    """The blocks of a batch script that follow its directives. `submit` is the program that submits it."""
    shared = shared_variables(roles)
    setup, workdir, container_lines = spec.setup, spec.workdir, []
    if tasks.container:
        # The spec's own variables and `setup` are for the inside of the container.
        shared = {name: value for name, value in shared.items() if _is_for_launcher(name)}
        setup, container_lines = spec.cluster.settings.text("host_setup"), tasks.container.lines
        if containers.workdir_in_image(spec):
            workdir = None
    exports = [line(value.at, "export ", assignment(name, value, value.at)) for name, value in shared.items()]
    definitions, training = _training(spec, roles, hosts, spanning, shared, tasks)
    if setup and (spec.retries.value or any(supervision.is_in(block[0]) for block in definitions)):
        definitions.insert(0, ["set +eu  # whatever the setup has switched on"])
    return [
        [*secret_checks(roles, submit), *exports],
        enter_own_folder(spec, f"${hosts.job_id}"),
        [*_change_directory(workdir), *_setup_lines(setup), *_exports_for_run(setup, roles, training)],
        container_lines,
        *definitions,
        retried(spec, training),
    ]


def _change_directory(folder: Scalar | None) -> Iterator[str]:
    if folder:
        yield line(folder.at, "cd ", "./" if folder.startswith("-") else "", quote(folder), " || exit")


def _setup_lines(setup: Scalar | None) -> Lines:
    if setup is None:
        return []
    lines: Lines = []
    if re.match(r"(\s*#.*\n)*\s*module\s", setup):
        lines += ["# shellcheck source=/dev/null", "type module &>/dev/null || source /etc/profile.d/modules.sh"]
    if re.search(r"(?m)(^|[\s;&])(source|\.)\s", setup):
        lines.append("# shellcheck source=/dev/null")
    if UNSAFE.search(setup):
        return [*lines, line(setup.at, "eval ", quote(setup), " || exit")]
    return [*lines, guarded_setup(setup)]


def _exports_for_run(setup: Scalar | None, roles: Roles, training: Lines) -> Lines:
    """On Kubernetes one shell runs both `setup` and `run`. Here `run` may get another, which sees only exports."""
    if setup is None:
        return []
    runs = [role.run for role in roles if isinstance(role.run, Scalar) and role.run.rstrip("\n") not in training]
    used = {name for run in runs for name in _USED_VARIABLE.findall(run)}
    names = sorted(used.intersection(_PLAIN_ASSIGNMENT.findall(setup)))
    return [line(setup.at, "export ", " ".join(names))] if names else []


def _training(
    spec: Spec, roles: Roles, hosts: supervision.Hosts, spanning: Spanning, shared: Mapping[str, Scalar], tasks: Tasks
) -> tuple[list[Lines], Lines]:
    """The blocks that prepare training, and the lines that run one attempt."""
    worker = roles[0]
    run = _required_run(spec, worker)
    if reaches_nodes_by_itself(spec, roles):
        return [], _inline(spec, run)
    is_alone = sum(role.replicas.value for role in roles) == 1
    # In a step of Slurm's, even one MPI process expects its launcher.
    needs_launcher = needs_mpirun(spec, worker) or (is_mpi(spec) and bool(tasks.lone_step))
    if is_alone and not needs_launcher and not FRAMEWORKS[spec.framework].driver:
        return _lone_task(spec, worker, tasks)
    if found := spanning(spec, worker, tasks):
        before, words = found
        return [before] if before else [], command(words, spec.at)
    if spec.nodes.value == 1 and not tasks.lone_step:
        hosts = supervision.Hosts(supervision.LOCALLY, hosts.job_id)
    return supervision.write(spec, roles, hosts, shared, tasks)


def _lone_task(spec: Spec, worker: RoleSpec, tasks: Tasks) -> tuple[list[Lines], Lines]:
    """Starts a job that is one process, or one call of `torchrun`."""
    launch = FRAMEWORKS[spec.framework].node_launch
    definitions: list[Lines] = []
    words = task_words(spec, worker)
    if launch and not spec.manual:
        words = launch.line(spec, worker, alone=True)
    elif launch:
        definitions.append([f"export {launch.processes_variable}={worker.processes.value}"])
    if not tasks.are_plain:
        return definitions, command([*tasks.lone_step, *tasks.command(spec, worker, words)], spec.at)
    if launch and not spec.manual:
        return definitions, command(words, spec.at)
    return definitions, _inline(spec, _required_run(spec, worker))


def reaches_nodes_by_itself(spec: Spec, roles: Roles) -> bool:
    """Whether the user's own line starts the processes of all nodes, so that the script runs it only once."""
    run = roles[0].run
    if not spec.manual or len(roles) > 1 or run is None:
        return False
    return is_mpi(spec) or _SPANS_NODES.search(_as_text(run)) is not None


def _as_text(run: Run) -> str:
    return run if isinstance(run, Scalar) else " ".join(run)


def _inline(spec: Spec, run: Run) -> Lines:
    if not isinstance(run, Scalar):
        return command(run, spec.at)
    if words_of(run) is None and (UNSAFE.search(run) or spec.retries.value):
        return command([*SHELL, run], spec.at)
    return [run.part(0, len(run.rstrip("\n")))]


def retried(spec: Spec, training: Lines, also: str = "") -> Lines:
    """`also` is a further condition for another attempt."""
    if not spec.retries.value:
        return training
    attempts = spec.retries.value + 1
    return [
        f"for ((attempt = 1; attempt <= {attempts}; attempt++)); do",
        "  (",
        *indented(indented(training, spec.at), spec.at),
        "  )",
        "  status=$?",
        f"  ((status != 0{also})) || break",
        f'  echo "attempt $attempt of {attempts} failed with status $status" >&2',
        "done",
        'exit "$status"',
    ]
