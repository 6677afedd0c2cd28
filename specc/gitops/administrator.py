"""What a change to a cluster's files for Argo CD or Flux asks of the administrator who applies them."""

import shlex
from collections.abc import Iterator, Mapping

from specc.documents.files import shown
from specc.gitops.base import Base, Bases, jobs_among
from specc.gitops.git import prefix_of
from specc.gitops.setup import Setup, setup_in
from specc.spec.project import Project
from specc.spec.sync_tools import FLUX


def administrator_remarks(bases: Bases, wanted: Mapping[str, bytes]) -> Iterator[str]:
    """One line for each thing that an administrator must do after a merge of `wanted`."""
    project = bases.project
    for cluster, base in bases.synced.items():
        old, new = setup_in(base.files, cluster), setup_in(wanted, cluster)
        assert new is not None
        if old and not old.is_replaced_by(new):
            if old.file.body != new.file.body:
                yield _remark_on_change(project, base, old, new)
            continue
        if old:
            yield _remark_on_handover(project, cluster, old, new)
        if new.tool is FLUX and (old or any(job.cluster == cluster for job in jobs_among(base.files))):
            yield _remark_on_labels(project, cluster, new)


def _remark_on_change(project: Project, base: Base, old: Setup, new: Setup) -> str:
    path = shown(project.generated / new.file.path)
    remark = f"{path} changes: after the merge, an administrator must run `kubectl apply --filename {path}`"
    if added := _beyond(new, old):
        remark += f". It now allows {_joined(added)}; until it is applied, a job that needs this holds up every job"
    if removed := _beyond(old, new):
        remark += f". It no longer allows {_joined(removed)}, so {new.tool.name} must have removed such jobs first"
    if new.tool is FLUX and old.allowed.namespaces - new.allowed.namespaces:
        remark += f". The Role and the RoleBinding `{new.name}` stay in such a namespace until someone deletes them"
    if base.prefix != prefix_of(project.root):
        remark += ". The project has moved, so no job starts or stops until then"
    if old.server and new.server and old.server != new.server:
        remark += ". It names another server, where every job then starts, finished or not"
    return remark


def _remark_on_handover(project: Project, cluster: str, old: Setup, new: Setup) -> str:
    kind = old.tool.syncing_object
    names = f"{old.name} {old.name}-health" if old.tool is FLUX else old.name
    return (
        f"the {kind} `{old.name}` hands `{cluster}` over to {new.tool.name}'s `{new.name}`: after the merge, an "
        f"administrator must run `kubectl apply --filename {shown(project.generated / new.file.path)}` and "
        f"`kubectl --namespace {old.namespace} delete {kind.lower()} {names}`. Jobs that exist stay as they are. "
        "A job that is in git and that the cluster lacks starts, finished or not"
    )


def _remark_on_labels(project: Project, cluster: str, new: Setup) -> str:
    folder = shlex.quote(shown(project.generated / cluster))
    labels = f"kustomize.toolkit.fluxcd.io/name={new.name} kustomize.toolkit.fluxcd.io/namespace={new.namespace}"
    return (
        f"Flux stops a job that it did not start only once that job has its labels: for those of `{cluster}`, an "
        f"administrator must run `kubectl label --overwrite --filename {folder} {labels}`"
    )


def _beyond(setup: Setup, other: Setup) -> list[str]:
    """Names each namespace and kind that the first allows and the other does not."""
    more, less = setup.allowed, other.allowed
    namespaces = [f"the namespace `{name}`" for name in sorted(more.namespaces - less.namespaces)]
    return namespaces + [f"the kind `{kind}`" for _, kind in sorted(more.kinds - less.kinds)]


def _joined(phrases: list[str]) -> str:
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last
