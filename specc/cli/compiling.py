"""What `specc compile` does, apart from its flags, so that a commit hook can run it without a parser."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from specc.cli.locking import project_lock
from specc.cli.output import print_findings, say, with_progress
from specc.documents.files import shown
from specc.documents.repository import remembering
from specc.findings.verdict import Verdict
from specc.findings.wording import counted, printable
from specc.gitops import tree
from specc.gitops.artifact import Artifact, artifact_of
from specc.gitops.base import Bases
from specc.gitops.desired import Desired
from specc.gitops.job_files import TwinOf, compiled_twin
from specc.pipeline.batches import usable_cores
from specc.pipeline.compiler import Compiler
from specc.pipeline.selection import existing, project_of, specs_for
from specc.report.text import summary
from specc.spec.expand import Variant
from specc.spec.project import Project

_MOST_LISTED = 20


def compile_specs(
    paths: tuple[str, ...],
    *,
    check: bool = False,
    to_stdout: bool = False,
    target: str | None = None,
    base: str | None = None,
    smoke: bool = False,
) -> int:
    """Returns the exit status. The defaults are those of the flags."""
    files = existing(paths)
    project = project_of(files)
    twin_of = _twin_maker() if smoke else None
    if to_stdout or target:
        return _print_jobs(project, files, target, twin_of)
    verdict = Verdict()
    with project_lock(project.root):
        desired = Desired(project, Bases(project, base, verdict), verdict, twin_of)
        return _update(desired, files, check)


def _twin_maker() -> TwinOf:
    from specc.smoke.twin import twin_of

    return twin_of


@remembering()
def _print_jobs(project: Project, files: Sequence[Path], target: str | None, twin_of: TwinOf | None) -> int:
    verdict = Verdict()
    compiler = Compiler(project, verdict, target)
    specs = specs_for(project, files)
    variants = compiler.variants_in(with_progress(specs))
    batches = compiler.in_batches(partial(_artifacts_of, twin_of), variants, len(specs), usable_cores())
    artifacts = [artifact for batch in batches for artifact in batch]
    print_findings(verdict)
    if verdict.failed():
        return 1
    if compiler.inactive and not artifacts:
        say("nothing to print: every job here has `active: false`")
    for position, artifact in enumerate(artifacts):
        if position > 0:
            sys.stdout.write("---\n" if artifact.path.endswith(".yaml") else "\n")
        sys.stdout.write(artifact.content.decode())
    return 0


def _artifacts_of(twin_of: TwinOf | None, compiler: Compiler, variants: list[Variant]) -> list[Artifact]:
    artifacts = []
    for job in filter(None, map(compiler.finish, compiler.attempts(variants))):
        artifacts.append(artifact_of(job))
        if twin_of and (twin := compiled_twin(job, compiler, twin_of)):
            artifacts.append(artifact_of(twin))
    return artifacts


def _update(desired: Desired, files: Sequence[Path], check: bool) -> int:
    project, verdict = desired.project, desired.verdict
    desired.compile(files, with_progress)
    print_findings(verdict)
    if verdict.failed():
        say(f"{summary(verdict)}; {shown(project.generated)}/ was not touched")
        return 1
    changes = tree.changes_for(project.generated, desired.files)
    if not check:
        tree.apply(project.generated, changes)
    _report(shown(project.generated), changes, check)
    if desired.bases.synced:
        from specc.gitops.administrator import administrator_remarks

        for remark in administrator_remarks(desired.bases, desired.files):
            say(printable(f"note: {remark}"))
    return int(check and changes.stale)


def _report(folder: str, changes: tree.Changes, check: bool) -> None:
    verbs = ("would write", "would remove") if check else ("wrote", "removed")
    for verb, names in zip(verbs, (list(changes.write), changes.remove), strict=True):
        for name in names[:_MOST_LISTED]:
            say(printable(f"{verb} {folder}/{name}"))
        if len(names) > _MOST_LISTED:
            say(f"{verb} {len(names) - _MOST_LISTED} more")
    if check and changes.stale:
        say(f"{folder}/ is stale: run `specc compile`")
    else:
        say(f"{folder}/ is up to date: {counted(len(changes.write) + changes.unchanged, 'file')}")
