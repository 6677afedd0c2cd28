import json
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from specc.cli.output import console, print_findings, say
from specc.findings.errors import Unusable
from specc.findings.verdict import Verdict
from specc.findings.wording import counted, printable, suggestion
from specc.pipeline.compiler import Compiler
from specc.pipeline.placement import clusters_for
from specc.pipeline.selection import existing, project_of, specs_for
from specc.report.text import summary
from specc.spec.expand import Variant, variants_of
from specc.targets import TARGET_NAMES


@click.command("smoke")
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--target", type=click.Choice(TARGET_NAMES), help="Compile for this target.")
@click.option("--job", "names", multiple=True, metavar="NAME", help="Run only this job of a matrix. Repeatable.")
@click.option("--own-command", is_flag=True, help="Run the spec's own `setup` and `run`, from this folder.")
@click.option(
    "--max-processes", type=click.IntRange(1, 256), default=4, metavar="N", help="Scale down to N ranks. Default: 4."
)
@click.option(
    "--timeout", type=click.IntRange(1), default=180, metavar="SECONDS", help="End a job after this time. Default: 180."
)
@click.option("--python", metavar="PATH", help="An interpreter or environment that has the framework.")
@click.option("--open-mpi", type=click.IntRange(4, 5), metavar="4|5", help="Which Open MPI to use. Default: 4.")
@click.option("--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep each pod's output in this folder.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="How to print the runs.")
def command(
    paths: tuple[str, ...],
    target: str | None,
    names: tuple[str, ...],
    own_command: bool,
    max_processes: int,
    timeout: int,
    python: str | None,
    open_mpi: int | None,
    logs: Path | None,
    form: str,
) -> int:
    """Run each compiled job on this machine, with the real framework.

    A small trainer takes the place of `run`, and specc plays the operator's or scheduler's part. The first run of a
    framework installs it in your cache folder.

    \b
    Examples:
      specc smoke specs/resnet.yaml
      specc smoke specs/resnet.yaml --target mpijob-v1 --format json
      specc smoke specs/resnet.yaml --open-mpi 5
      specc smoke specs/resnet.yaml --own-command --python .venv
    """
    from specc.smoke import report, runner, trial

    files, verdict = existing(paths), Verdict()
    compiler = Compiler(project_of(files), verdict, target)
    specs = specs_for(compiler.project, files)
    list(compiler.jobs(specs))  # compiling them puts their findings into the verdict
    if verdict.failed():
        print_findings(verdict)
        say(f"{summary(verdict)}; nothing was run")
        return 1
    options = trial.Options(target, own_command, max_processes, python, open_mpi)
    outcomes = []
    for variant in _named(active_variants(compiler, specs), names):
        with _sigterm_as_interrupt(), runner.run_folder() as folder:
            prepared = trial.trial_of(variant, options, folder)
            say(printable(f"running {variant.identity.name} as {prepared.job.spec.target}"))
            outcomes.append(runner.run(prepared, timeout))
            if logs:
                runner.keep_logs(prepared, logs)
        if form == "text":
            console().print(report.rendered(outcomes[-1]))
    failed = sum(bool(outcome.faults) for outcome in outcomes)
    if form == "json":
        print(json.dumps({"passed": not failed, "jobs": list(map(report.described, outcomes))}, indent=2))
    if len(outcomes) > 1:
        say(f"{len(outcomes) - failed} of {counted(len(outcomes), 'job')} passed")
    return int(failed > 0)


def active_variants(compiler: Compiler, specs: Sequence[Path]) -> list[Variant]:
    project = compiler.project
    clusters = partial(clusters_for, project=project, target=compiler.target)
    return [
        variant
        for path in specs
        for variant in variants_of(compiler.reader.read(path), project.relative(path), project, clusters)
        if variant.identity.active
    ]


def _named(variants: Sequence[Variant], names: Sequence[str]) -> list[Variant]:
    """Returns the jobs that `--job` names, or all of them if it names none."""
    if not variants:
        raise Unusable("there is nothing to run: every job here has `active: false`")
    known = dict.fromkeys(variant.identity.name for variant in variants)
    for name in names:
        if name not in known:
            raise Unusable(f"there is no active job `{name}`: {suggestion(name, known)}")
    return [variant for variant in variants if not names or variant.identity.name in names]


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """Treats SIGTERM like Ctrl-C, so that a CI job that is cancelled cleans up too."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
