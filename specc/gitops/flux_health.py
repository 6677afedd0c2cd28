"""Health checks for Flux.

Flux does not check the health of an object that it is told to leave alone, unless a Kustomization names that object.
So a second Kustomization reads the same folder, and its patches turn each job into a Kustomization that applies
nothing and names that job. No file in git lists the jobs, and a new job needs no administrator.
"""

import json
from typing import Any

from specc.gitops.health import FAILED_CONDITION
from specc.targets import REGISTRY, load_target
from specc.targets.base import ManifestTarget

KUSTOMIZATION_VERSION = "kustomize.toolkit.fluxcd.io/v1"

# It cannot be evaluated for a job with no `status` at all, so one that no operator takes up shows as not ready.
_HAS_FAILED = (
    f"has(status.conditions) && status.conditions.exists(c, c.type == '{FAILED_CONDITION}' && c.status == 'True')"
)


def health_patches(other_kinds: list[str], account: str, empty_source: str) -> list[dict[str, Any]]:
    """`other_kinds` are those that are no jobs. `account` may read the jobs."""
    patches = []
    for kind in other_kinds:
        deletion = {"$patch": "delete", "apiVersion": "v1", "kind": kind, "metadata": {"name": "any"}}
        patches.append({"target": {"kind": kind}, "patch": json.dumps(deletion)})
    # It takes every object that is left, so that no file can bring a Kustomization of its own making.
    steps = "".join(f"- {json.dumps(step)}\n" for step in _steps(account, empty_source))
    return [*patches, {"target": {"kind": ".*"}, "patch": steps}]


def _has_failed() -> str:
    """One patch serves every kind, so one expression has to."""
    targets = [load_target(name) for name, entry in REGISTRY.items() if entry.kind]
    own = [each.own_status.has_failed for each in targets if isinstance(each, ManifestTarget) and each.own_status]
    return " || ".join([_HAS_FAILED, *own])


def _steps(account: str, empty_source: str) -> list[dict[str, Any]]:
    """The JSON patch from a job to its health check."""
    settings = {
        "sourceRef": {"kind": "GitRepository", "name": empty_source},
        "serviceAccountName": account,
        "prune": False,
        "interval": "5m",
        "timeout": "30s",
        "healthChecks": [{}],
        # Flux waits for what is not yet `current`, and has few workers. So a job that waits or runs counts as ready.
        "healthCheckExprs": [{"failed": _has_failed(), "current": "true"}],
    }
    return [
        _add("/spec", {}),
        *(_add(f"/spec/{key}", value) for key, value in settings.items()),
        _copy("/apiVersion", "/spec/healthCheckExprs/0/apiVersion"),
        _copy("/kind", "/spec/healthCheckExprs/0/kind"),
        _copy("/apiVersion", "/spec/healthChecks/0/apiVersion"),
        _copy("/kind", "/spec/healthChecks/0/kind"),
        _copy("/metadata/namespace", "/spec/healthChecks/0/namespace"),
        _copy("/metadata/name", "/spec/healthChecks/0/name"),
        _add("/apiVersion", KUSTOMIZATION_VERSION),
        _add("/kind", "Kustomization"),
        _add("/metadata", {}),
        _copy("/spec/healthChecks/0/name", "/metadata/name"),
        _add("/status", {}),
    ]


def _add(path: str, value: Any) -> dict[str, Any]:
    """Sets a field, whether or not it exists."""
    return {"op": "add", "path": path, "value": value}


def _copy(source: str, path: str) -> dict[str, Any]:
    return {"op": "copy", "from": source, "path": path}
