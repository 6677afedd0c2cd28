"""What a merge does in one cluster's folder of `generated/`."""

from collections.abc import Mapping

from specc.findings.finding import Finding
from specc.findings.wording import listed
from specc.fit.words import figure, words
from specc.gitops import hand_written_steps, tree
from specc.gitops.artifact import Artifact
from specc.gitops.base import Base, jobs_among
from specc.gitops.clusters import prunes
from specc.gitops.desired import Desired
from specc.gitops.differences import changes_between, objects_of
from specc.gitops.hand_written import AppliedObject, HandWritten, ObjectKey
from specc.gitops.plan import Action, Step
from specc.gitops.rules import REMOVED_IN_HANDOVER
from specc.gitops.setup import Setup, setup_in
from specc.gitops.size import Size, size_of
from specc.model.quantity import parse_quantity
from specc.model.workload import Workload
from specc.pipeline.reading import objects_in, read_objects, read_script, script_targets
from specc.source.origin import Source
from specc.source.tree import Map
from specc.spec.project import implicit_cluster
from specc.spec.sync_tools import ARGO_CD, FLUX, SyncTool
from specc.targets.kubernetes.rules.flux import is_spared_by_flux

# What Argo CD reads of one folder, unless `reposerver.max.combined.directory.manifests.size` is raised.
_FOLDER_BYTES = 10_000_000


class FolderPlan:
    """Works out `steps`, `findings`, `remarks` and the number of jobs that are `kept`."""

    def __init__(self, desired: Desired, cluster: str, base: Base) -> None:
        self._desired = desired
        self._project = desired.project
        self._cluster = self._project.clusters.get(cluster) or implicit_cluster(cluster)
        self._base = base
        self._before = _jobs_of(cluster, base.files)
        self._after = _jobs_of(cluster, desired.files)
        self._old_setup = setup_in(base.files, cluster)
        self._new_setup = setup_in(desired.files, cluster)
        self.findings: list[Finding] = []
        self.steps: list[Step] = []
        self.remarks: list[str] = []
        self.kept = 0
        self._on_arrival, self._on_removal = self._actions()
        if self._on_arrival is Action.START:
            self._plan_applied_folder(desired.hand_written(cluster, base))
            self._check_quota()
            self._check_handover()
        else:
            self._plan_compiled_jobs([file for file in self._unwanted() if self._is_gone(file)])

    def _actions(self) -> tuple[Action, Action]:
        """What happens to a job that comes into the folder, and to one that goes."""
        name, old, new = self._cluster.name, self._old_setup, self._new_setup
        if new:
            if old is None or old.tool is not new.tool:
                self.remarks.append(f"generated/{new.file.path} is new: an administrator must apply it")
            if new.tool is ARGO_CD and sum(len(job.content) for job in self._after.values()) > _FOLDER_BYTES:
                self.remarks.append(f"generated/{name} passes Argo CD's default limit of 10 MB: retire old jobs")
            return Action.START, Action.STOP if prunes(self._cluster) else Action.LEAVE
        if old is None:
            return Action.WRITE, Action.LEAVE
        return Action.START, self._removal_once_unsynced(old)

    def _removal_once_unsynced(self, old: Setup) -> Action:
        """The cluster is no longer synced in the project file, while its tool still follows the folder."""
        remark = f"generated/{old.file.path} goes; until its {old.tool.syncing_object} is deleted, {old.tool.name}"
        if old.tool is FLUX:
            others = bool(self._desired.hand_written(self._cluster.name, self._base).files)  # it sees no other file
        else:
            others = bool(tree.other_names(self._project.generated, self._cluster.name, self._desired.files))
        if not self._after and not others:
            self.remarks.append(f"{remark} finds no folder, and stops nothing")
            return Action.LEAVE
        self.remarks.append(f"{remark} still applies that folder, with no guard on pushed jobs")
        return Action.STOP if old.prunes else Action.LEAVE

    def _check_handover(self) -> None:
        """Whether a job that goes in this merge stops would depend on the order of the administrator's steps."""
        old, new = self._old_setup, self._new_setup
        removed = [step.job for step in self.steps if step.action in (Action.STOP, Action.LEAVE)]
        if old and new and removed and old.is_replaced_by(new):
            message = (
                f"{new.tool.name} would never learn of {listed(removed, 'and')}, which the same merge removes, "
                f"so only the old {old.tool.syncing_object} could stop that"
            )
            place = self._cluster.settings.key(new.tool.key)
            self.findings.append(REMOVED_IN_HANDOVER.at(place, message, "merge the two changes one after the other"))

    def _unwanted(self) -> list[Artifact]:
        return [file for path, file in self._before.items() if path not in self._after]

    def _is_gone(self, file: Artifact) -> bool:
        """A compile removes its own files, and leaves other people's where they are."""
        return file.header is not None or not (self._project.generated / file.path).exists()

    def _plan_applied_folder(self, folder: HandWritten) -> None:
        """The tools follow objects and not files, so a job that only moves to another file stays as it is."""
        removed = []
        taken_over: set[ObjectKey] = set()  # compiled before, and hand-written after
        for file in self._unwanted():
            if not file.is_compiled_job:
                continue
            keys = folder.keys_in(file) if folder.objects_after else []
            taken_over.update(key for key in keys if key in folder.objects_after)
            if not keys or keys[0] not in folder.objects_after:
                removed.append(file)
        self._plan_compiled_jobs(removed)
        self._plan_hand_written(folder, taken_over)

    def _plan_hand_written(self, folder: HandWritten, taken_over: set[ObjectKey]) -> None:
        before, after = folder.objects_before, folder.objects_after
        compiled = folder.compiled_namesakes(self._desired.files)
        arriving = [each for key, each in after.items() if key not in before and key not in taken_over]
        leaving = [each for key, each in before.items() if key not in after and key not in compiled]
        staying = [each for key, each in after.items() if key in before and key not in compiled]
        self._note_hand_written(folder.tool, self._on_arrival, arriving)
        self._remove_hand_written(folder.tool, leaving)
        self.remarks += hand_written_steps.remarks_on_edits(folder.tool, before, staying)
        self.kept += hand_written_steps.count_jobs([*staying, *(after[key] for key in taken_over)])

    def _remove_hand_written(self, tool: SyncTool, objects: list[AppliedObject]) -> None:
        self._note_hand_written(
            tool, self._on_removal, [each for each in objects if not self._is_spared(each.document)]
        )
        self._note_hand_written(tool, Action.LEAVE, [each for each in objects if self._is_spared(each.document)])

    def _note_hand_written(self, tool: SyncTool, action: Action, objects: list[AppliedObject]) -> None:
        self.steps += hand_written_steps.steps_for(action, self._cluster, objects)
        self.remarks += hand_written_steps.remarks_for(tool, action, objects)

    def _check_quota(self) -> None:
        """Each job fits the quota alone. Without a queue, all of them start at once, and each may get only a part."""
        uses = [step.size.quota_use for step in self.steps if step.action is Action.START]
        for resource, limit in self._cluster.settings.map("quota").text_entries().items():
            amounts = [use[resource] for use in uses if use.get(resource)]
            allowed = parse_quantity(limit) or 0
            if len(amounts) > 1 and sum(amounts) > allowed:
                self.remarks.append(
                    f"{len(amounts)} jobs that no queue holds need {words(resource, sum(amounts))} together, and the "
                    f"quota on `{self._cluster.name}` is {figure(resource, allowed)}. Several may get only some of "
                    "their pods, and wait for each other: set `queue`, or merge fewer at a time"
                )

    def _plan_compiled_jobs(self, removed: list[Artifact]) -> None:
        earlier_runs = {file.stem: file for file in removed}
        for path, file in self._after.items():
            if path not in self._before:
                old = earlier_runs.get(file.stem)
                self._add_step(self._on_arrival, file, f"replaces {old.name}" if old else "new", old)
            elif file.content != self._before[path].content:
                self._add_step(Action.WRITE, file, "changed", self._before[path])
            else:
                self.kept += 1
        if removed:
            self._plan_removals(removed)

    def _plan_removals(self, removed: list[Artifact]) -> None:
        later_runs = {file.stem: file for file in self._after.values()}
        for file in removed:
            action = Action.LEAVE if self._is_job_spared(file) else self._on_removal
            if new := later_runs.get(file.stem):
                self._add_step(action, file, f"replaced by {new.name}")
            elif reason := self._why_removed(file):
                self._add_step(action, file, reason)

    def _is_job_spared(self, file: Artifact) -> bool:
        # The search for the text saves reading each file twice.
        return b"fluxcd.io/prune" in file.content and any(map(self._is_spared, objects_in(objects_of(file))))

    def _is_spared(self, document: Map) -> bool:
        return self._old_setup is not None and self._old_setup.tool is FLUX and is_spared_by_flux(document)

    def _why_removed(self, file: Artifact) -> str | None:
        """Returns None for a job that others have pushed since this branch began. A merge keeps it."""
        header = file.header
        if header is None:
            return "its file is removed"
        if (file.cluster, header.job) in self._desired.retired:
            return "retired"
        if (self._project.root / header.spec).exists():
            return "no longer in its spec"
        start = self._desired.bases.branch_start(self._base)
        if start and header.spec not in start.specs and file.path not in start.files:
            return None
        return "its spec is removed"

    def _add_step(self, action: Action, file: Artifact, reason: str, old: Artifact | None = None) -> None:
        job, header = self._workload(file), file.header
        size = size_of(job, self._cluster) if job else Size()
        changes = changes_between(old, file) if old else ()
        self.steps.append(Step(action, file.cluster, file.name, header.spec if header else None, size, reason, changes))

    def _workload(self, file: Artifact) -> Workload | None:
        if file.path.endswith(".yaml"):
            return next((reading.workload for reading in read_objects(objects_in(objects_of(file)))), None)
        source, settings = Source(file.path, file.body), self._cluster.settings
        jobs = (job for target in script_targets(source.text) for job in read_script(source, target, settings))
        return next(jobs, None)


def _jobs_of(cluster: str, files: Mapping[str, bytes]) -> dict[str, Artifact]:
    return {file.path: file for file in sorted(jobs_among(files)) if file.cluster == cluster}
