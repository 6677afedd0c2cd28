"""Settings under which Flux runs a job again, or never applies it. The rules are those that Argo CD has too."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.source.tree import Map, Scalar
from specc.spec.sync_tools import FLUX
from specc.targets.kubernetes.rules.argocd import NOT_APPLIED, check_ttl

_PREFIX = "kustomize.toolkit.fluxcd.io/"


@check
def under_flux(job: Workload, context: Context) -> Iterator[Finding]:
    if context.cluster.sync_tool is not FLUX:
        return
    yield from check_ttl(job, FLUX)
    document = job.documents[0]
    metadata = document.map("metadata")
    if job.name is None and metadata.has("generateName"):
        yield NOT_APPLIED.at(metadata.key("generateName"), "Flux applies only objects with a `name`", "write `name`")
    if context.compiled and job.name is not None and job.name == "kustomization":
        yield NOT_APPLIED.at(job.name, "Flux takes no `kustomization.yaml` for a job", "give the job another name")
    for key, value in ((f"{_PREFIX}reconcile", "disabled"), (f"{_PREFIX}ssa", "ignore")):
        if mark := _mark(document, key, value):
            yield NOT_APPLIED.at(mark, f"Flux does not apply an object with `{key}: {mark}`", "remove it")
    local = metadata.map("annotations").text("config.kubernetes.io/local-config")
    if local is not None and local != "false":
        yield NOT_APPLIED.at(local, "Flux does not apply an object that is marked as local", "remove the annotation")


def is_spared_by_flux(document: Map) -> bool:
    """Whether Flux leaves this object on the cluster when it goes from git."""
    return _mark(document, f"{_PREFIX}prune", "disabled") is not None


def _mark(document: Map, key: str, value: str) -> Scalar | None:
    """Flux takes its settings from a label or an annotation, in any case of letters."""
    for holder in ("labels", "annotations"):
        given = document.map("metadata", holder).text(key)
        if given is not None and given.lower() == value:
            return given
    return None
