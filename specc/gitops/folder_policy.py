"""Holds a file that is about to be applied to the cluster's policy, where no spec vouches for that file."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.gitops.folder_reading import ManifestFile
from specc.pipeline.reading import objects_not_in
from specc.policy.jobs import check_job
from specc.policy.objects import check_other_object
from specc.policy.rules import breach
from specc.spec.project import Cluster


def check_file_against_policy(file: ManifestFile, cluster: Cluster) -> Iterator[Finding]:
    if not cluster.settings.has("policy"):
        return
    if file.path.endswith(".jsonnet") or file.fault:
        fact = "specc cannot tell what this file would apply"
        yield breach(cluster, cluster.settings.key("policy"), file.source.start, fact, "write plain manifests")
    for workload, _ in file.readings:
        yield from check_job(workload, cluster)
    for document in objects_not_in(file.readings, file.documents):
        yield from check_other_object(document, cluster)
