"""A scheduler's script to a spec. What no key can say stays a raw directive, or stays in `run`."""

import re
from collections.abc import Iterator, Mapping, Sequence

from specc.findings.errors import Refusal
from specc.frameworks import FRAMEWORKS
from specc.importer import launchers
from specc.importer.elastic_lines import settings_of_elastic_line
from specc.importer.guesses import framework_of, name_of, renaming
from specc.importer.node_lines import StaysManual
from specc.importer.patches import merged
from specc.importer.scripts.plain.draft import has_launcher_line, plain_draft
from specc.importer.scripts.plain.references import names_in
from specc.importer.scripts.statements import Body, as_block, body_of, commands_of, without_header
from specc.importer.trial import Trial
from specc.importer.words import literal_words
from specc.launchers.mpirun import has_open_mpi_flags
from specc.model.counts import product
from specc.model.launch import Launch
from specc.model.quantity import MEBIBYTE
from specc.model.workload import Workload
from specc.pipeline.jobs import Job
from specc.targets.importing.hints import Request, SchedulerHints
from specc.targets.importing.outcome import ADDED, CHANGED, KEPT, LOST, CannotImport, Data, Difference, Draft
from specc.targets.importing.values import has_option, present, spelling_of, value_or_zero

_ALL_SLOTS = re.compile(r"(\s--?np?[ =])\"?\$\{?(?:NSLOTS|SLURM_NTASKS|SLURM_NPROCS)\b\}?\"?")
_LOGIN_SHELL = re.compile(r"#!.*sh( +\S+)*? +(-[a-z]*l[a-z]*|--login)\s")
_MEMORY = "bytes on a node"


def draft_of_batch(job: Workload, trial: Trial, file_stem: str, scheduler: SchedulerHints) -> Draft:
    assert job.script is not None
    for directive in job.script.directives:
        if directive.options.rest:
            raise CannotImport(f"specc cannot read all of `{directive.line}`: if it has a placeholder, fill that in")
    request = scheduler.request(job, job.script, trial.cluster)
    text = re.sub(scheduler.preamble, "", commands_of(job.script))
    body = body_of(text)
    name = name_of(job.name or file_stem)
    base = {"version": 1, "name": name, "target": job.target, **trial.placement, **request.settings}

    def finished(draft: Draft) -> tuple[Draft, Job]:
        """Adds the directives that the plain keys do not give, and compares the result with the original."""
        settings = merged(base, draft.settings)
        settings = merged(settings, present(env=_still_read(request.variables, settings)))
        bare = trial.compile(settings).workload.script
        written = scheduler.options(bare.options) if bare else []
        if raw := [spelling_of(option) for option in request.others if not has_option(written, option)]:
            settings = merged(settings, {job.target: {"directives": raw}})
        compiled = trial.compile(settings)
        differences = [*renaming(job, name), *request.differences, *draft.differences]
        if len(compiled.roles) > 1:
            differences.append(Difference(LOST, "specc would start further roles"))
        differences += _compare_sizes(job, compiled.workload)
        differences += _compare_directives(job, compiled.workload, scheduler.size_flags)
        return Draft(settings, differences), compiled

    drafts, reasons = [], []
    if has_launcher_line(job):
        try:
            drafts.append(plain_draft(job, text, request.tasks, base, trial))
        except StaysManual as reason:
            reasons.append(Difference(KEPT, f"`launch: manual`, since {reason}"))
    for draft in _ways_to_run(job, merged(base, body.settings), request, body, trial):
        drafts.append(Draft(merged(body.settings, draft.settings), draft.differences + reasons))
    if elastic := settings_of_elastic_line(job):
        # This one wins only where it gives the very same script.
        drafts.append(Draft(merged(body.settings, elastic), [Difference(LOST, "the commands around `torchrun`")]))
    return trial.best_of(drafts, finished, without_header(job.script.text))


def _still_read(variables: Mapping[str, int | str], settings: Data) -> Data:
    names = names_in(f"{settings.get('setup')} {settings['run']}")
    return {name: value for name, value in variables.items() if name in names}


def _ways_to_run(job: Workload, base: Data, request: Request, body: Body, trial: Trial) -> Iterator[Draft]:
    """The settings that could run the script's commands, from the shortest to those that keep every line."""
    guessed = framework_of(job, body.text)
    mpi_framework = guessed if FRAMEWORKS[guessed].uses_mpi else "mpi"
    framework = mpi_framework if _needs_mpi_layout(job, request) else guessed
    worker = job.roles[0]
    processes = worker.processes.value if worker.processes and framework == "pytorch" else request.tasks
    manual = {"framework": framework, "launch": "manual", "processes_per_node": processes or 1}
    if body.run:
        setup = present(setup=as_block(body.setup))
        notes = []
        if body.loses_errexit:
            notes.append(Difference(CHANGED, "inside `setup`, only a failure of the last command ends the job"))
        if converted := _settings_from_mpirun(job, {**base, "framework": framework, **setup}, body, trial):
            yield Draft({"framework": framework} | setup | converted.settings, notes + converted.differences)
        yield Draft(manual | setup | {"run": as_block(body.run)}, notes)
    whole = {"run": as_block(body.text)}
    yield Draft(manual | whole, [])
    yield Draft(manual | whole | {"framework": mpi_framework, "processes_per_node": request.tasks}, [])


def _needs_mpi_layout(job: Workload, request: Request) -> bool:
    """Only under MPI does a spec ask for several tasks on a node, and run its text just once."""
    has_several_nodes = value_or_zero(job.roles[0].replicas) > 1
    reaches_them = any(launch.spans_nodes for _, launch in job.launches())
    return request.tasks > 1 or len(job.roles) > 1 or (has_several_nodes and not reaches_them)


def _settings_from_mpirun(job: Workload, base: Data, body: Body, trial: Trial) -> Draft | None:
    """The settings with which specc writes the `mpirun` line itself. None if its line would not do the same."""
    assert job.script is not None
    worker = job.roles[0]
    nodes, slots = value_or_zero(worker.replicas), value_or_zero(job.script.slots)
    launch = _literal_launch(_ALL_SLOTS.sub(rf"\g<1>{slots}", body.run))
    if launch is None or not launch.spans_nodes or not nodes or not slots:
        return None
    ranks = _ranks_of(launch, nodes, slots)
    if ranks is None:
        return None
    if not _is_even_open_mpi_line(launch, body, is_full=nodes == 1 or ranks == slots):
        return None
    size = {"processes_per_node": ranks // nodes}
    line_for = _line_writer(launch, base | size, trial)
    converted = launchers.settings_from_mpirun(launch, ranks // nodes, ranks, line_for, lambda _: True)
    return converted and Draft(size | converted.settings, converted.differences)


def _literal_launch(text: str) -> Launch | None:
    launch = launchers.launch_of(literal_words(text) or ())
    if launch is None or re.search(r"[$`]", " ".join(launch.words)):
        return None
    return launch


def _ranks_of(launch: Launch, nodes: int, slots: int) -> int | None:
    """How many ranks the line starts. None if that is unknown, or is not the same on every node."""
    if launch.ranks:
        ranks = launch.ranks.value
    elif launch.per_node:
        ranks = product(nodes, launch.per_node.value)
    else:
        ranks = slots
    return ranks if ranks and ranks % nodes == 0 else None


def _is_even_open_mpi_line(launch: Launch, body: Body, is_full: bool) -> bool:
    # With fewer ranks than slots, a line that does not say how many go on a node fills the first nodes only.
    if not is_full and launch.per_node is None:
        return False
    return has_open_mpi_flags(launch) or re.search(r"(?i)open-?mpi", body.setup) is not None


def _line_writer(original: Launch, base: Data, trial: Trial) -> launchers.LineFor:
    def line_for(more: Data) -> Launch | None:
        try:
            compiled = trial.compile(merged(base, more)).workload
        except Refusal:
            return None
        return next((each for _, each in compiled.launches() if each.launcher is original.launcher), None)

    return line_for


def _compare_sizes(original: Workload, compiled: Workload) -> Iterator[Difference]:
    if original.elastic and not compiled.elastic:
        yield Difference(LOST, "the range of nodes, of which the spec asks for the most: set `elastic`")
    new_sizes = _sizes(compiled)
    for what, old in _sizes(original).items():
        new = new_sizes[what] or 0
        # A size is written in whole mebibytes, for each slot.
        margin = MEBIBYTE * (new_sizes["cores on a node"] or 1) if what == _MEMORY else 0
        if old is not None and not old <= new <= old + margin:
            yield Difference(LOST, f"it asks for {old} {what}, and the spec for {new or 'no'}")


def _sizes(job: Workload) -> dict[str, int | None]:
    """What the job reserves, by the words in which a difference is reported."""
    assert job.script is not None
    worker = job.roles[0]

    def reserved(resource: str) -> int | None:
        amount = worker.pod.main.reserved(resource)
        return None if amount is None else int(amount)

    return {
        "nodes": worker.replicas.value,
        "slots or tasks": job.script.slots.value if job.script.slots else None,
        "cores on a node": reserved("cpu"),
        "GPUs on a node": reserved("nvidia.com/gpu"),
        _MEMORY: reserved("memory"),
        "seconds": value_or_zero(job.deadline) or None,
    }


def _compare_directives(original: Workload, compiled: Workload, size_flags: Sequence[str]) -> Iterator[Difference]:
    assert original.script is not None and compiled.script is not None
    if _LOGIN_SHELL.match(original.script.text):
        yield Difference(LOST, "the login shell: put what the job needs of its profile into `setup`")
    compared = {*size_flags, *(option.name for option in original.script.options.given)}
    if added := [option for option in compiled.script.options.given if option.name not in compared]:
        yield Difference(ADDED, f"the directives `{' '.join(map(spelling_of, added))}`")
