"""Puts the plain spec together. The sizes and flags come from the job as it was read, and the text from a replay."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from specc.findings.errors import Refusal
from specc.findings.wording import listed, shortened
from specc.importer import node_lines
from specc.importer.node_lines import StaysManual
from specc.importer.patches import merged
from specc.importer.scripts.plain.call import call_of
from specc.importer.scripts.plain.images import container_of, setup_in_container
from specc.importer.scripts.plain.preparation import preparation_of, setup_of
from specc.importer.scripts.plain.program import run_of
from specc.importer.scripts.plain.references import names_in
from specc.importer.scripts.plain.replay import Replay, Step
from specc.importer.scripts.plain.steps import place_variables, variables_for_step
from specc.importer.scripts.statements import as_block, settings_of_setup, statements_of
from specc.importer.trial import Trial
from specc.model.launch import Launch
from specc.model.options import Option
from specc.model.workload import Role, Workload
from specc.shell.values import inputs_of, is_default, value_of
from specc.targets.importing.outcome import ADDED, CHANGED, Data, Difference, Draft
from specc.targets.importing.values import present, value_or_zero, words_of_options

_FOR_EACH_NODE = ("role", "rdzv-conf")


class _Texts(NamedTuple):
    draft: Draft  # with `run`, `setup`, `env` and `workdir`
    steps: list[Step]  # the statements that stay


def has_launcher_line(job: Workload) -> bool:
    return bool(_lines_of(job))


def plain_draft(job: Workload, text: str, tasks: int, base: Data, trial: Trial) -> Draft:
    """`text` has the script's commands, and `tasks` are those of a node. Raises `StaysManual` if no plain spec fits."""
    if tasks > 1:
        raise StaysManual(f"the job has {tasks} tasks on a node, and specc would ask for one")
    lines = _lines_of(job)
    if lines[0].place.looped:
        raise StaysManual("the launcher's line stands in a loop")
    if len(lines) > 1:
        raise StaysManual("the script has several launcher lines")
    launch, worker = _without_node_flags(lines[0]), job.roles[0]
    if worker.behaviour.syntax_error:
        raise StaysManual("specc cannot read all of the script")
    container = container_of(job, lines[0], trial.cluster)
    host_setup = trial.cluster.settings.text_or("host_setup", "") if container.settings else ""
    variables = variables_for_step(job, launch)
    texts = _texts_of(text, lines[0], {statement.text for statement in statements_of(str(host_setup))}, variables)
    settings = node_lines.settings_of_line(launch, _processes_on_a_node(launch, worker))
    if container.settings:
        container.differences.extend(setup_in_container(texts.steps, texts.draft.settings))
    settings = merged({"framework": "pytorch", **settings, **container.settings}, texts.draft.settings)
    try:
        (written,) = _lines_of(trial.compile(merged(base, settings)).workload)
    except Refusal as refusal:
        raise StaysManual(str(refusal)) from None
    if written.program == launch.program and not node_lines.starts_the_same_program(launch, written):
        raise StaysManual("specc's line would not give the program `--local_rank`")
    differences = [*_line_differences(lines[0], written, variables), *container.differences]
    return Draft(settings, differences + texts.draft.differences)


def _lines_of(job: Workload) -> list[Launch]:
    return [launch for _, launch in job.launches() if launch.launcher in node_lines.NODE_LAUNCHERS]


def _without_node_flags(launch: Launch) -> Launch:
    """Scripts put the host's name into `--role`, to label the output, and tell c10d in `--rdzv_conf` who is host."""
    given = [option for option in launch.options.given if option.value.known or option.name not in _FOR_EACH_NODE]
    return launch._replace(options=launch.options._replace(given=tuple(given)))


def _processes_on_a_node(launch: Launch, worker: Role) -> int:
    nodes, per_node = value_or_zero(worker.replicas), value_or_zero(launch.per_node or worker.processes)
    if any(name.startswith("PET_") for name in launch.exported):
        raise StaysManual("the script gives the launcher settings in `PET_*` variables")
    if not per_node:
        raise StaysManual("specc cannot tell how many processes the line starts")
    stated = value_or_zero(launch.nodes) if launch.nodes else 1
    if stated != nodes or (launch.ranks and launch.ranks.value != nodes * per_node):
        raise StaysManual(f"specc cannot tell that the line is for all the job's nodes, which are {nodes}")
    if launch.options.value("rdzv-backend") not in (None, "c10d", "static"):
        raise StaysManual("the nodes meet at a server of their own")
    if nodes > 1:
        _check_address(launch)
    node_lines.check_can_be_written(launch, worker, nodes)
    return per_node


def _check_address(launch: Launch) -> None:
    """Some sites name a node's fast network by an ending, as in `$HEAD-ib0`. specc's line uses the plain name."""
    for option in launch.options.all("master-addr", "rdzv-endpoint"):
        host = value_of(value_of(option.value).parts(":")[0])
        if not host.known and any(each and each.cause is None for each in host.pieces):
            raise StaysManual(f"the nodes meet at `{shortened(host)}`, and specc would use the first node's own name")


def _texts_of(text: str, launch: Launch, done_by_cluster: set[str], for_srun: Data) -> _Texts:
    """A variable that `setup` still needs stays a variable in `run` too, so that its value stands in one place."""
    line_words = [option.flag.partition("=")[0] for option in _options_of(launch) if option.flag.startswith("--")]
    line_words.append(launch.word)
    texts = _texts_from(Replay(text, line_words), launch, done_by_cluster, for_srun)
    still_assigned = {name for step in texts.steps for name in step.changed}
    with suppress(StaysManual):
        return _texts_from(Replay(text, line_words, kept=still_assigned), launch, done_by_cluster, for_srun)
    return texts


def _texts_from(replay: Replay, launch: Launch, done_by_cluster: set[str], for_srun: Data) -> _Texts:
    call = call_of(replay)
    if _flag_names(replay.launch) != _flag_names(launch) or not replay.launch.program:
        raise StaysManual("the launcher's flags depend on a variable or a branch")
    run = run_of(replay, call.inner_text)
    if both := call.line_variables & run.names:
        raise StaysManual(f"the line both sets and reads `${min(both)}`")
    last_lines, differences = call.last_lines, [*call.differences, *run.differences]
    if run.hidden:
        last_lines = [f"export {' '.join(run.hidden)}", *last_lines]
        differences.append(Difference(ADDED, f"`setup` exports {listed(run.hidden, 'and')}, for `run` to read"))
    preparation = preparation_of(replay, run.names | names_in("\n".join(last_lines)))
    steps = [step for step in preparation.steps if step.statement.text not in done_by_cluster]
    for_env, exports = place_variables(for_srun, steps)
    setup, changes = setup_of(steps, [*last_lines, *exports])
    settings, setup = settings_of_setup(setup)
    settings = merged(settings, present(env=for_env))
    settings |= {"run": run.setting, **present(setup=as_block(setup))}
    return _Texts(Draft(settings, [*differences, *preparation.differences, *changes]), steps)


def _flag_names(launch: Launch) -> list[str]:
    return [option.name for option in _options_of(launch)]


def _line_differences(old: Launch, new: Launch, variables: Data) -> Iterator[Difference]:
    if old.word != new.word:
        yield Difference(CHANGED, f"`{old.word}` is now `{new.word}`")
    yield from _flag_differences(old, new, variables)
    if old.inside and not new.inside:
        yield Difference(CHANGED, "the script starts the launcher itself, with no `srun`")
    if old.options.last(*node_lines.MEETING_FLAGS) and not old.options.last("standalone"):
        yield Difference(CHANGED, "specc numbers the nodes, and chooses the address and port at which they meet")
    yield from _fixed_defaults(old)
    yield from node_lines.changed_defaults(old, new)


def _flag_differences(old: Launch, new: Launch, variables: Data) -> Iterator[Difference]:
    kept = _flag_names(new)
    if added := [option for option in _options_of(new) if option.name not in (*_flag_names(old), "no-python")]:
        yield Difference(ADDED, f"`{' '.join(words_of_options(added))}` on the launcher's line")
    if gone := [option.flag.partition("=")[0] for option in _options_of(old) if option.name not in kept]:
        carried = f", and the spec sets {listed(list(variables), 'and')}" if variables else ""
        yield Difference(CHANGED, f"the line is without {listed(list(dict.fromkeys(gone)), 'and')}{carried}")


def _options_of(launch: Launch) -> list[Option]:
    outer = launch.inside.options.given if launch.inside else ()
    return [*outer, *launch.options.typed.given]


def _fixed_defaults(launch: Launch) -> Iterator[Difference]:
    """The caller of the script could change what has a default, such as `${GPUS:-8}`."""
    options = [option for option in _options_of(launch) if option.name not in node_lines.MEETING_FLAGS]
    names = inputs_of(*(option.value for option in options if is_default(option.value)))
    if settable := [name for name in names if name.isidentifier() and not name.startswith("SLURM")]:
        yield Difference(CHANGED, f"the launcher's flags no longer depend on {listed(settable, 'or')}")
