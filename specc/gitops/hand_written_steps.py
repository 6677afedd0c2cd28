"""What a merge does to the hand-written objects of a synced folder."""

from collections.abc import Iterator, Mapping

from specc.gitops.hand_written import AppliedObject, ObjectKey
from specc.gitops.plan import Action, Step
from specc.gitops.size import Size, size_of
from specc.model.workload import Workload
from specc.source.tree import as_text
from specc.spec.project import Cluster
from specc.spec.sync_tools import FLUX, SyncTool

_VERBS = {Action.START: "creates", Action.STOP: "deletes", Action.LEAVE: "leaves in place"}


def steps_for(action: Action, cluster: Cluster, objects: list[AppliedObject]) -> Iterator[Step]:
    """A step for each job among objects that all arrive, or all go."""
    for each, workload in _jobs_among(objects):
        size = size_of(workload, cluster) if workload else Size()
        yield Step(action, cluster.name, each.key.name, None, size, _reason(action, each))


def count_jobs(objects: list[AppliedObject]) -> int:
    return len(_jobs_among(objects))


def _jobs_among(objects: list[AppliedObject]) -> list[tuple[AppliedObject, Workload | None]]:
    """Each object that makes pods, with its workload if it trains. A job of several objects is listed once."""
    documents = {id(each.document) for each in objects}
    workloads, further_parts = {}, set()
    for file in {each.file for each in objects}:
        for workload, _ in file.readings:
            first, *others = workload.documents
            if id(first) in documents:
                workloads[id(first)] = workload
                further_parts |= {id(document) for document in others}
    jobs = [each for each in objects if each.is_job and id(each.document) not in further_parts]
    return [(each, workloads.get(id(each.document))) for each in jobs]


def _reason(action: Action, each: AppliedObject) -> str:
    if each.is_unread:
        return "Jsonnet, which specc cannot evaluate"
    if action is Action.START:
        return f"hand-written in generated/{each.file.path}"
    return f"removed from generated/{each.file.path}"


def remarks_for(tool: SyncTool, action: Action, objects: list[AppliedObject]) -> Iterator[str]:
    """A remark for each object that is no job, such as a Service."""
    for each in objects:
        if not each.is_job:
            yield f"{tool.name} {_VERBS[action]} {_described(each)}"


def remarks_on_edits(
    tool: SyncTool, before: Mapping[ObjectKey, AppliedObject], kept: list[AppliedObject]
) -> Iterator[str]:
    for each in kept:
        if not each.is_job and as_text(each.document) != as_text(before[each.key].document):
            if tool is FLUX:
                yield f"Flux changes no object that exists, so {_described(each)} needs a new name for its edit"
            else:
                yield f"Argo CD changes {_described(each)}"


def _described(each: AppliedObject) -> str:
    return f"the {each.key.kind} `{each.key.name}` of generated/{each.file.path}"
