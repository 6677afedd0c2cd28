"""What Argo CD needs besides the jobs: for each cluster an Application and its AppProject, and the health checks."""

from collections.abc import Iterator, Mapping
from typing import Any

from specc.gitops.artifact import Artifact
from specc.gitops.clusters import DEFAULT_BRANCH, default_namespace, prunes, setup_path, sync_name
from specc.gitops.health import health_checks
from specc.gitops.setup_writing import (
    as_yaml,
    job_kinds,
    keep_file,
    kinds_to_allow,
    manifests_of,
    namespaces_to_allow,
    project_artifact,
    synced_folder,
)
from specc.spec.project import Cluster, Project
from specc.spec.sync_tools import ARGO_CD

# Not `.yaml`: `kubectl apply -f generated/argocd` would put it in the place of the whole ConfigMap.
HEALTH_PATCH = "argocd/argocd-cm.patch"
_API_VERSION = "argoproj.io/v1alpha1"
_IN_CLUSTER = "https://kubernetes.default.svc"
# What the operators make of a job. Argo CD hides each object whose kind the AppProject lacks, with all below it.
_CHILD_KINDS = {("", "Pod"), ("batch", "Job"), ("apps", "StatefulSet"), ("jobset.x-k8s.io", "JobSet")}


def argocd_files(project: Project, files: Mapping[str, bytes]) -> Iterator[Artifact]:
    """Argo CD's files for a `generated/` that holds these `files`."""
    clusters = [cluster for cluster in project.clusters.values() if cluster.sync_tool is ARGO_CD]
    for cluster in clusters:
        objects = _objects(cluster, synced_folder(project, cluster), manifests_of(cluster, files))
        yield project_artifact(setup_path(cluster.name, ARGO_CD), as_yaml(objects))
        yield keep_file(cluster, ARGO_CD)
    if clusters:
        patch = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "argocd-cm"}, "data": health_checks()}
        yield project_artifact(HEALTH_PATCH, as_yaml([patch]))


def _objects(cluster: Cluster, folder: str, jobs: list[Artifact]) -> list[dict[str, Any]]:
    argocd = cluster.sync_settings
    name, repo = sync_name(cluster), argocd.text_or("repo", "")
    server, namespace = argocd.text_or("server", _IN_CLUSTER), default_namespace(cluster)
    metadata = {"name": name, "namespace": argocd.text_or("namespace", "argocd")}
    kinds = kinds_to_allow(cluster, jobs)
    project = {
        "sourceRepos": [repo],
        "destinations": [{"server": server, "namespace": each} for each in namespaces_to_allow(cluster, jobs)],
        "namespaceResourceWhitelist": [
            {"group": group, "kind": kind} for group, kind in sorted({*kinds, *_CHILD_KINDS})
        ],
    }
    application = {
        "project": name,
        "source": {"repoURL": repo, "targetRevision": argocd.text_or("branch", DEFAULT_BRANCH), "path": folder},
        "destination": {"server": server, "namespace": namespace},
        "syncPolicy": {
            "automated": {"prune": prunes(cluster), "allowEmpty": prunes(cluster), "selfHeal": False},
            "syncOptions": ["ApplyOutOfSyncOnly=true", "RespectIgnoreDifferences=true"],
            # A sync may wait days for a new AppProject. Without `refresh`, it would never take a later commit.
            "retry": {"limit": -1, "refresh": True},
        },
        # A pushed job never changes. So a difference is Kueue's or the operator's, and undoing it would stop the job.
        "ignoreDifferences": [
            {"group": group, "kind": kind, "jsonPointers": ["/spec"]}
            for group, kind in kinds
            if (group, kind) in job_kinds()
        ],
    }
    return [
        {"apiVersion": _API_VERSION, "kind": "AppProject", "metadata": metadata, "spec": project},
        {"apiVersion": _API_VERSION, "kind": "Application", "metadata": metadata, "spec": application},
    ]
