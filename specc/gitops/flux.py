"""What Flux needs besides the jobs: for each cluster a source, a Kustomization, its permissions and health checks."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from specc.gitops.artifact import Artifact
from specc.gitops.clusters import DEFAULT_BRANCH, prunes, setup_path, sync_name
from specc.gitops.flux_health import KUSTOMIZATION_VERSION, health_patches
from specc.gitops.folder_reading import FLUX_SUFFIXES, KUSTOMIZE_FILES
from specc.gitops.health import group_of
from specc.gitops.setup_writing import (
    KEEP_FILE,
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
from specc.spec.sync_tools import FLUX

_RBAC = "rbac.authorization.k8s.io"
_VERBS = ["get", "list", "create", "patch", "delete"]
_SOON = "1m"
_A_YEAR = "8760h"  # Flux needs an interval. With this one it acts only on a new commit, or when it restarts.


def flux_files(project: Project, files: Mapping[str, bytes]) -> Iterator[Artifact]:
    """Flux's files for a `generated/` that holds these `files`."""
    for cluster in project.clusters.values():
        if cluster.sync_tool is FLUX:
            setup = _Setup(cluster, synced_folder(project, cluster), manifests_of(cluster, files))
            yield project_artifact(setup_path(cluster.name, FLUX), as_yaml(setup.objects()))
            yield keep_file(cluster, FLUX)


def resource_of(kind: str) -> str:
    """The name under which a Role knows a kind."""
    return f"{kind.lower()}s"


class _Setup:
    """The objects of one cluster."""

    def __init__(self, cluster: Cluster, folder: str, jobs: list[Artifact]) -> None:
        self._cluster = cluster
        self._settings = cluster.sync_settings
        self._folder = folder
        self._name = sync_name(cluster)
        self._health_name = f"{self._name}-health"
        self._namespace = self._settings.text_or("namespace", self._name)
        self._job_namespaces = namespaces_to_allow(cluster, jobs)
        # Every cluster runs plain Jobs, so a hand-written one is allowed whatever `targets` lists.
        self._kinds = sorted({*kinds_to_allow(cluster, jobs), ("batch", "Job")})

    def objects(self) -> Iterator[dict[str, Any]]:
        if not self._settings.has("namespace"):
            yield {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self._namespace}}
        yield from self._account(self._name, self._job_namespaces, self._kinds)
        yield self._source(self._name, _SOON, _only_manifests_in(self._folder))
        yield self._kustomization_of_jobs()
        # Whoever may make a Kustomization may do anything, so the account that applies the jobs must not be this one.
        kustomizations = [(group_of(KUSTOMIZATION_VERSION), "Kustomization")]
        yield from self._account(self._health_name, [self._namespace], kustomizations)
        yield self._source(self._health_name, _A_YEAR, "/*\n")
        yield self._kustomization_of_health_checks()

    def _account(self, name: str, namespaces: list[str], kinds: list[tuple[str, str]]) -> Iterator[dict[str, Any]]:
        """A service account that may apply these kinds in these namespaces, and nothing else."""
        yield self._object("v1", "ServiceAccount", name)
        rules = [{"apiGroups": [group], "resources": [resource_of(kind)], "verbs": _VERBS} for group, kind in kinds]
        binding = {
            "roleRef": {"apiGroup": _RBAC, "kind": "Role", "name": name},
            "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": self._namespace}],
        }
        for namespace in namespaces:
            metadata = {"name": name, "namespace": namespace}
            yield {"apiVersion": f"{_RBAC}/v1", "kind": "Role", "metadata": metadata, "rules": rules}
            yield {"apiVersion": f"{_RBAC}/v1", "kind": "RoleBinding", "metadata": metadata, **binding}

    def _source(self, name: str, interval: str, ignore: str) -> dict[str, Any]:
        spec = {
            "url": self._settings.text_or("repo", ""),
            "ref": {"branch": self._settings.text_or("branch", DEFAULT_BRANCH).removeprefix("refs/heads/")},
            "interval": interval,
            "ignore": ignore,
        }
        if secret := self._settings.text("secret"):
            spec["secretRef"] = {"name": secret}
        return self._object("source.toolkit.fluxcd.io/v1", "GitRepository", name) | {"spec": spec}

    def _kustomization_of_jobs(self) -> dict[str, Any]:
        """It has no `postBuild`, so `${NAME}` stays as it is, and no `wait`, so a running job holds up no commit."""
        settings = {
            "prune": prunes(self._cluster),
            "deletionPolicy": "Orphan",
            # Flux would otherwise undo what Kueue changes in a job, or stop at the API server's refusal to undo it.
            "commonMetadata": {"annotations": {"kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent"}},
        }
        return self._kustomization(self._name, settings)

    def _kustomization_of_health_checks(self) -> dict[str, Any]:
        other_kinds = [kind for group, kind in self._kinds if (group, kind) not in job_kinds()]
        settings = {
            "prune": True,
            "dependsOn": [{"name": self._name}],
            "targetNamespace": self._namespace,
            "namePrefix": f"{self._name}-job-",
            "patches": health_patches(other_kinds, account=self._name, empty_source=self._health_name),
        }
        return self._kustomization(self._health_name, settings)

    def _kustomization(self, name: str, settings: dict[str, Any]) -> dict[str, Any]:
        spec = {
            "sourceRef": {"kind": "GitRepository", "name": self._name},
            "path": f"./{self._folder}",
            "serviceAccountName": name,
            "interval": _A_YEAR,
            "retryInterval": _SOON,
            "timeout": "10m",
        }
        return self._object(KUSTOMIZATION_VERSION, "Kustomization", name) | {"spec": spec | settings}

    def _object(self, version: str, kind: str, name: str) -> dict[str, Any]:
        return {"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": self._namespace}}


def _only_manifests_in(folder: str) -> str:
    """Patterns that hide everything from Flux but the manifests that lie directly in the folder.

    They come after those of any `.sourceignore`, and the last match counts. So no such file can make Flux prune a job.
    """
    path = "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", folder)
    patterns = ["/*", f"!{path}/{KEEP_FILE}", *(f"!{path}/*{suffix}" for suffix in FLUX_SUFFIXES), f"{path}/*/"]
    patterns += [f"{path}/{name}" for name in KUSTOMIZE_FILES if name.endswith(FLUX_SUFFIXES)]
    return "".join(f"{pattern}\n" for pattern in patterns)
