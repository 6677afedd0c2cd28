"""Findings about a synced folder that only Flux gives cause for."""

from collections.abc import Iterator, Mapping

from specc.documents.files import shown
from specc.findings.finding import Finding
from specc.gitops.folder_reading import KUSTOMIZE_FILES
from specc.gitops.hand_written import AppliedObject, HandWritten
from specc.gitops.rules import BLOCKS_SYNC, UNSYNCED_FILE
from specc.gitops.setup_writing import manifests_of, namespaces_in
from specc.source.origin import Source
from specc.spec.project import Cluster, Project
from specc.spec.rules import DUPLICATE_JOB


def check_flux_folder(
    project: Project, cluster: Cluster, folder: HandWritten, wanted: Mapping[str, bytes]
) -> Iterator[Finding]:
    for path in folder.passed_over:
        place = Source(shown(project.generated / path), "").start
        if path.partition("/")[2] in KUSTOMIZE_FILES:
            message = "this file has no effect: Flux is set to apply each manifest of this folder as it is"
            yield UNSYNCED_FILE.at(place, message, "remove it")
        else:
            message = "Flux does not apply this file: it reads only `.yaml` and `.yml` files, and follows no link"
            yield UNSYNCED_FILE.at(place, message, "put its objects into a plain `.yaml` file")
    for job in manifests_of(cluster, wanted):
        # Only a job that was pushed before the cluster was synced can lack one.
        if not namespaces_in(job):
            place = Source(shown(project.generated / job.path), "").start
            message = f"`{job.name}` is pushed without a namespace, so Flux would apply no job of this folder"
            yield BLOCKS_SYNC.at(place, message, f"`specc retire {job.stem}`, or `specc rerun {job.stem}`")


def check_flux_objects(folder: HandWritten, wanted: Mapping[str, bytes]) -> Iterator[tuple[AppliedObject, Finding]]:
    jobs = {key.name: key for key in folder.compiled_namesakes(wanted) if key.is_job}
    for each in folder.objects:
        key, metadata = each.key, each.document.map("metadata")
        for field, example in (("name", "NAME"), ("namespace", key.namespace)):
            if not metadata.text(field):
                message = f"this {key.kind} has no `{field}`, so Flux would apply no job of this folder"
                yield each, BLOCKS_SYNC.at(each.document["kind"], message, f"add `{field}: {example}` to `metadata`")
        if key.is_job and (other := jobs.setdefault(key.name, key)) != key:
            message = f"a {other.kind} in `{other.namespace}` has this name too, and Flux's health checks go by name"
            yield each, DUPLICATE_JOB.at(metadata.text_or("name", ""), message, "give it another name")
