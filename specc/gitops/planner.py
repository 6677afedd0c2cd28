"""Makes a plan, by comparing `generated/` at the base with what it should hold."""

from specc.findings.verdict import Verdict
from specc.gitops import tree
from specc.gitops.administrator import administrator_remarks
from specc.gitops.argocd import HEALTH_PATCH
from specc.gitops.base import Base, Bases
from specc.gitops.desired import Desired
from specc.gitops.folder_plan import FolderPlan
from specc.gitops.plan import Plan
from specc.gitops.staleness import StalenessCheck
from specc.pipeline.selection import Progress
from specc.spec.sync_tools import SETUP_FOLDERS


def make_plan(bases: Bases, verdict: Verdict, progress: Progress = iter) -> Plan | None:
    """Returns None where a compile would refuse."""
    project = bases.project
    on_disk = dict(tree.own_files(project.generated))
    desired = Desired(project, bases, verdict, on_disk=Base(files=on_disk))
    desired.compile(progress=progress)
    if verdict.failed():
        return None
    tree.changes_for(project.generated, desired.files)  # refuses where a compile would
    base_of = {cluster: bases.protecting(cluster) or bases.general for cluster in _clusters(desired)}
    folders = [FolderPlan(desired, cluster, base) for cluster, base in base_of.items()]
    for folder in folders:
        verdict.add(folder.findings, project.severities)
    staleness = StalenessCheck(desired, on_disk)
    for cluster, base in bases.synced.items():
        staleness.check(cluster, base)
    verdict.add(staleness.findings, project.severities)
    used = [base for base in dict.fromkeys(base_of.values()) if base.commit]
    plan = Plan([base.ref for base in used], [], sum(folder.kept for folder in folders), [])
    for folder in folders:
        plan.steps.extend(folder.steps)
        plan.remarks.extend(folder.remarks)
    plan.remarks.extend([*staleness.remarks, *_general_remarks(desired, used)])
    return plan


def _clusters(desired: Desired) -> list[str]:
    """Every cluster that has a folder before or after the merge."""
    paths = (*desired.files, *desired.bases.general.files)
    return sorted({path.partition("/")[0] for path in paths if "/" in path} - set(SETUP_FOLDERS))


def _general_remarks(desired: Desired, used: list[Base]) -> list[str]:
    bases, wanted = desired.bases, desired.files
    behind = [base for base in used if bases.branch_start(base)]
    remarks = [f"{base.ref} has commits that this branch lacks: merge it for an exact plan" for base in behind]
    remarks += administrator_remarks(bases, wanted)
    if HEALTH_PATCH in wanted and wanted[HEALTH_PATCH] != bases.general.files.get(HEALTH_PATCH):
        remarks.append(f"generated/{HEALTH_PATCH} is new or changes: an administrator must apply it")
    return remarks
