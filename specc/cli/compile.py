import sys
from collections.abc import Sequence
from pathlib import Path

import click

from specc.cli.output import print_findings, say, with_progress
from specc.compiler import Compiler
from specc.errors import Unusable
from specc.gitops import tree
from specc.gitops.desired import artifact_of, desired_files
from specc.report.text import printable, summary
from specc.selection import existing, possible_namesakes, project_of, specs_for
from specc.source.files import shown
from specc.spec.project import Project
from specc.targets import TARGET_NAMES
from specc.verdict import Verdict
from specc.wording import counted

_LISTED = 20


@click.command("compile")
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if generated/ is stale.")
@click.option("--stdout", "to_stdout", is_flag=True, help="Print the jobs, and leave generated/ alone.")
@click.option("--target", type=click.Choice(TARGET_NAMES), help="Compile for this target. Implies --stdout.")
def command(paths: tuple[str, ...], check: bool, to_stdout: bool, target: str | None) -> int:
    """Validate specs, then bring generated/ up to date.

    If anything is wrong, nothing is written. With PATHS, the jobs of other specs are left alone.

    \b
    Examples:
      specc compile
      specc compile --check
      specc compile specs/resnet.yaml --target mpijob-v1
    """
    if check and (to_stdout or target):
        raise click.UsageError("--check compares with generated/, so it does not go with --stdout or --target")
    files = existing(paths)
    project = project_of(files)
    if to_stdout or target:
        return _print_jobs(project, files, target)
    with tree.locked(project.root):
        return _update(project, files, check)


def _print_jobs(project: Project, files: Sequence[Path], target: str | None) -> int:
    verdict = Verdict()
    artifacts = list(
        map(artifact_of, Compiler(project, verdict, target).jobs(with_progress(specs_for(project, files))))
    )
    print_findings(verdict)
    if verdict.failed():
        return 1
    for position, artifact in enumerate(artifacts):
        separator = "" if position == 0 else "---\n" if artifact.path.endswith(".yaml") else "\n"
        sys.stdout.write(separator + artifact.content.decode())
    return 0


def _update(project: Project, files: Sequence[Path], check: bool) -> int:
    specs = specs_for(project, files)
    if outside := [path for path in specs if not path.is_relative_to(project.specs)]:
        raise Unusable(f"{shown(outside[0])} is outside {shown(project.specs)}/: move it there, or use --stdout")
    verdict = Verdict()
    compiler = Compiler(project, verdict)
    wanted = desired_files(compiler.jobs(with_progress(specs)))
    compiled = {project.relative(path) for path in specs}
    if files:
        compiler.check_names_against(possible_namesakes(project, specs, compiler.names))
    print_findings(verdict)
    if verdict.failed():
        say(f"{summary(verdict)}; {shown(project.generated)}/ was not touched")
        return 1
    changes = tree.changes_for(project.generated, wanted, lambda header: not files or header.spec in compiled)
    if not check:
        tree.apply(project.generated, changes)
    _report(shown(project.generated), changes, check)
    return int(check and changes.stale)


def _report(folder: str, changes: tree.Changes, check: bool) -> None:
    verbs = ("would write", "would remove") if check else ("wrote", "removed")
    for verb, names in zip(verbs, (list(changes.write), changes.remove), strict=True):
        for name in names[:_LISTED]:
            say(printable(f"{verb} {folder}/{name}"))
        if len(names) > _LISTED:
            say(f"{verb} {len(names) - _LISTED} more")
    if check and changes.stale:
        say(f"{folder}/ is stale: run `specc compile`")
    else:
        say(f"{folder}/ is up to date: {counted(len(changes.write) + changes.unchanged, 'file')}")
