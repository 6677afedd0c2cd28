"""A `docker run` line to a spec. Flags that no key stands for are kept in `docker.flags`."""

import re
from collections.abc import Iterator

from specc.findings.errors import Refusal
from specc.findings.wording import shortened
from specc.frameworks import FRAMEWORKS
from specc.importer import launchers
from specc.importer.guesses import framework_of, name_of, renaming
from specc.importer.patches import merged
from specc.importer.scripts.statements import secret_in, sets_options, statements_of, without_header
from specc.importer.trial import Trial
from specc.importer.words import run_setting
from specc.launchers.mpirun import has_open_mpi_flags
from specc.model.launch import Launch
from specc.model.options import Option
from specc.model.workload import JobScript, Role, Workload
from specc.pipeline.jobs import Job
from specc.spec.durations import duration
from specc.targets.importing.hints import ContainerHints
from specc.targets.importing.outcome import ADDED, CHANGED, LOST, CannotImport, Data, Difference, Draft
from specc.targets.importing.values import has_option, present, value_or_zero, words_of_option, words_of_options

# The loop that specc itself writes for `retries`, with the `timeout` inside it.
_RETRY_LOOP = re.compile(
    r"(?m)^for \(\(attempt = 1; attempt <= (?P<attempts>[0-9]+);"
    r"(?:.*\n.*\n *timeout \"\$\(\((?P<seconds>[0-9]+) -)?"
)
_LITERAL_ASSIGNMENT = re.compile(r"\w+=[^\s$`;]*|\w+=\"[^$`\"]*\"")


def draft_of_container(job: Workload, trial: Trial, file_stem: str, hints: ContainerHints) -> Draft:
    script, main = job.script, job.roles[0].pod.main
    assert script is not None
    if main.image is None or not main.image.known:
        raise CannotImport(f"its image `{main.image}` is known only when the script runs")
    name = name_of(job.name if job.name and job.name.known else file_stem)
    if len(name) == 1:
        name = f"job-{name}"  # Docker takes no shorter name
    base = {"version": 1, "name": name, "target": job.target, **trial.placement, "image": main.image}
    differences = renaming(job, name)
    base = merged(base, _host_settings(script, hints, differences))
    base, other_flags = _with_flags(base, job, hints, differences)
    if "retries" in base and script.options.last("restart"):
        other_flags = _for_retry_loop(other_flags, differences)
    differences += [Difference(LOST, f"the shell's value of `{word}`") for word in main.argv if not word.known]

    def finished(draft: Draft) -> tuple[Draft, Job]:
        """Adds the flags that the plain keys do not give, and compares the result with the original."""
        settings = merged(base, draft.settings)
        bare = trial.compile(settings).workload.script
        written = bare.options.given if bare else ()
        if missing := [option for option in other_flags if not has_option(written, option)]:
            settings = merged(settings, {job.target: {"flags": words_of_options(missing)}})
        compiled = trial.compile(settings)
        return Draft(settings, [*differences, *draft.differences, *_compared(job, compiled.workload)]), compiled

    return trial.best_of(_ways_to_run(job, base, trial), finished, without_header(script.text))


def _with_flags(
    settings: Data, job: Workload, hints: ContainerHints, differences: list[Difference]
) -> tuple[Data, list[Option]]:
    """Returns the settings with the keys that the line's flags stand for, and the flags that have no key."""
    assert job.script is not None
    others = []
    for option in job.script.options.given:
        keys = hints.setting(option, job, settings)
        if keys is not None:
            settings = merged(settings, keys)
        elif literal := hints.literal(option, differences):
            others.append(literal)
    if not job.script.options.complete:
        differences.append(Difference(LOST, "flags that specc does not know, or that a variable holds, need a look"))
    return settings, others


def _for_retry_loop(flags: list[Option], differences: list[Difference]) -> list[Option]:
    """The script has to see the container end, so it cannot leave it in the background."""
    differences.append(Difference(CHANGED, "the script starts the container again, in place of `--restart`"))
    kept = [option for option in flags if option.name != "detach"]
    if len(kept) < len(flags):
        differences.append(Difference(CHANGED, "the script waits for the container, so `--detach` is left out"))
    return kept


def _host_settings(script: JobScript, hints: ContainerHints, differences: list[Difference]) -> Data:
    """Reads what the script does around `docker run`. A spec has no place for most of it."""
    settings: Data = {}
    for statement in statements_of(script.text):
        start = hints.start.match(statement.text)
        if secret := secret_in(statement):
            settings = merged(settings, {"env": secret})
        elif start and statement.is_simple:
            settings |= _timeout_setting(start["seconds"])
            differences += _engine_differences(start["sudo"] or "", start["engine"])
        elif start:
            differences.append(Difference(LOST, "what follows `docker run` on its line, such as a redirection"))
        elif not sets_options(statement) and not _LITERAL_ASSIGNMENT.fullmatch(statement.text):
            differences.append(Difference(LOST, f"what the host does in `{shortened(statement.text)}`"))
    if loop := _RETRY_LOOP.search(script.text):
        settings |= present(retries=int(loop["attempts"]) - 1) | _timeout_setting(loop["seconds"])
    return settings


def _timeout_setting(seconds: str | None) -> Data:
    return {"timeout": duration(int(seconds))} if seconds and int(seconds) else {}


def _engine_differences(sudo: str, engine: str) -> list[Difference]:
    if engine == "docker" and not sudo:
        return []
    verb = LOST if engine == "nvidia-docker" else CHANGED
    return [Difference(verb, f"`{sudo}{engine}`: specc starts `docker`")]


def _ways_to_run(job: Workload, base: Data, trial: Trial) -> Iterator[Draft]:
    """The settings that could run the container's command, the shortest first."""
    assert job.script is not None
    worker, framework = job.roles[0], framework_of(job)
    words = worker.pod.main.argv
    # An empty entrypoint is how a command is run without the image's.
    if words and job.script.options.last("entrypoint"):
        command: Data = {"run": run_setting(words)}
        if converted := _settings_from_launcher(worker, framework, base, trial):
            yield converted
    else:
        command = present(args=[str(word) for word in words])
    processes = value_or_zero(worker.processes) if framework == "pytorch" else 1
    if processes:
        yield Draft({"framework": framework, "launch": "manual", "processes_per_node": processes, **command}, [])
    if not FRAMEWORKS[framework].uses_mpi:
        yield Draft({"framework": "mpi", "launch": "manual", **command}, [])


def _settings_from_launcher(worker: Role, framework: str, base: Data, trial: Trial) -> Draft | None:
    """The settings with which specc writes the launcher line itself. None if its line would not do the same."""
    launch = launchers.launch_of(worker.pod.main.argv)
    if launch is None or worker.replicas.value != 1:
        return None
    ranks = value_or_zero(launch.ranks)
    size = {"framework": framework, **present(processes_per_node=ranks)}

    def line_for(more: Data) -> Launch | None:
        try:
            return launchers.launch_of(trial.compile(merged(base | size, more)).workload.roles[0].pod.main.argv)
        except Refusal:
            return None

    if ranks and has_open_mpi_flags(launch):
        converted = launchers.settings_from_mpirun(launch, ranks, ranks, line_for, lambda _: True)
    else:
        converted = launchers.settings_from_node_line(launch, worker, 1, line_for)
    return converted and Draft(size | converted.settings, converted.differences)


def _compared(original: Workload, compiled: Workload) -> Iterator[Difference]:
    assert original.script is not None and compiled.script is not None
    old, new = original.roles[0].pod, compiled.roles[0].pod
    if old.gpus.value not in (None, new.gpus.value):
        yield Difference(LOST, f"it has {old.gpus.value} GPUs, and the spec {new.gpus.value}")
    given = {option.name for option in original.script.options.given}
    for option in compiled.script.options.given:
        is_new_variable = option.name == "env" and option.value.partition("=")[0] not in old.main.env
        if is_new_variable or option.name not in {*given, "entrypoint", "env"}:
            yield Difference(ADDED, f"`{' '.join(words_of_option(option))}`")
