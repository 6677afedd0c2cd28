"""Findings about the hand-written files of a synced folder. One bad file there holds up every job."""

from collections.abc import Iterator, Mapping

from specc.documents.files import shown
from specc.findings.finding import WARNING, Finding
from specc.gitops.artifact import Artifact
from specc.gitops.base import Base
from specc.gitops.flux_checks import check_flux_folder, check_flux_objects
from specc.gitops.folder_policy import check_file_against_policy
from specc.gitops.folder_reading import ManifestFile
from specc.gitops.hand_written import AppliedObject, HandWritten, ObjectKey
from specc.gitops.rules import BLOCKS_SYNC, PUSHED_FILE_EDITED, PUSHED_JOB_CHANGED
from specc.gitops.setup import Setup, setup_in
from specc.pipeline.checking import check_workload
from specc.rules.base import Context
from specc.source.origin import Source
from specc.source.tree import as_text
from specc.spec.project import Cluster, Project
from specc.spec.rules import DUPLICATE_JOB
from specc.spec.sync_tools import FLUX

_MOVE_IT = "move it out of this folder, and apply it in another way"


def check_folder(
    project: Project, cluster: Cluster, folder: HandWritten, base: Base, wanted: Mapping[str, bytes]
) -> Iterator[Finding]:
    """`wanted` are the files that specc writes. What is pushed already gets only warnings, so that it holds up none."""
    if folder.tool is FLUX:
        yield from check_flux_folder(project, cluster, folder, wanted)
    if not folder.files and not folder.objects_before:
        return
    compiled = folder.compiled_namesakes(wanted)
    for file, finding in _faults(cluster, folder, wanted, compiled):
        yield finding._replace(severity=WARNING) if folder.is_pushed(file) and not folder.changes_tool else finding
    for file in folder.files:
        if not folder.is_pushed(file):
            yield from _check_jobs(file, cluster)
            yield from check_file_against_policy(file, cluster)
    yield from _check_takeovers(project, folder, base, compiled)


def _faults(
    cluster: Cluster, folder: HandWritten, wanted: Mapping[str, bytes], compiled: Mapping[ObjectKey, Artifact]
) -> Iterator[tuple[ManifestFile, Finding]]:
    setup = setup_in(wanted, cluster.name)
    assert setup is not None
    for file in folder.files:
        if file.fault:
            yield file, BLOCKS_SYNC.at(file.source.start, file.fault, _MOVE_IT)
    for each in folder.objects:
        if not each.is_unread:
            findings = [*_check_is_allowed(each, setup), *_check_is_alone(each, folder, compiled)]
            yield from ((each.file, finding) for finding in (*findings, *_check_is_unedited(each, folder)))
    if folder.tool is FLUX:
        yield from ((each.file, finding) for each, finding in check_flux_objects(folder, wanted))


def _check_is_allowed(each: AppliedObject, setup: Setup) -> Iterator[Finding]:
    key, tool = each.key, setup.tool
    refusal = f"the {tool.limiting_object} does not allow"
    if not setup.allows_kind(key.group, key.kind):
        message = f"{refusal} the kind `{key.kind}`, so {tool.name} would apply no job of this folder"
        yield BLOCKS_SYNC.at(each.document["kind"], message, _MOVE_IT)
    elif key.namespace not in setup.allowed.namespaces:
        message = f"{refusal} the namespace `{key.namespace}`, so {tool.name} would apply no job here"
        yield BLOCKS_SYNC.at(each.document.map("metadata").text_or("namespace", ""), message, _MOVE_IT)


def _check_is_alone(
    each: AppliedObject, folder: HandWritten, compiled: Mapping[ObjectKey, Artifact]
) -> Iterator[Finding]:
    key, last = each.key, folder.objects_after[each.key]
    if key not in compiled and last is each:
        return
    other = compiled[key].path if key in compiled else last.file.path
    effect = "so Flux would apply no job here" if folder.tool is FLUX else "and Argo CD applies only one of them"
    message = f"generated/{other} has the {key.kind} `{key.name}` too, {effect}"
    name = each.document.map("metadata").text_or("name", "")
    yield DUPLICATE_JOB.at(name, message, "remove one, or give it another name")


def _check_is_unedited(each: AppliedObject, folder: HandWritten) -> Iterator[Finding]:
    pushed = folder.objects_before.get(each.key)
    if each.is_job and pushed and as_text(pushed.document.map("spec")) != as_text(each.document.map("spec")):
        message = f"`{each.key.name}` is pushed, and an edit does not run it again"
        yield PUSHED_FILE_EDITED.at(each.document.map("spec"), message, "give the new run a new name")


def _check_jobs(file: ManifestFile, cluster: Cluster) -> Iterator[Finding]:
    """A job that is about to start is checked as `validate` would, which passes over `generated/`."""
    for workload, findings in file.readings:
        yield from findings
        yield from check_workload(workload, Context(cluster, file.documents))


def _check_takeovers(
    project: Project, folder: HandWritten, base: Base, compiled: Mapping[ObjectKey, Artifact]
) -> Iterator[Finding]:
    """A spec that takes the name of a pushed, hand-written job would edit that job, and start nothing."""
    for key, file in compiled.items():
        pushed, header = folder.objects_before.get(key), file.header
        if pushed and header and file.path not in base.files:
            yield PUSHED_JOB_CHANGED.at(
                Source(shown(project.root / header.spec), "").start,
                f"`{key.name}` is on {base.ref}, in generated/{pushed.file.path}, and would not run again",
                f"set `revision: {header.revision + 1}` to stop that run and start a new one; or choose another `name`",
            )
