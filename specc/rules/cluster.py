"""Whether a job can ever start on the cluster that the project file describes."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.findings.wording import listed
from specc.fit.rules import KIND_NOT_INSTALLED
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.spec.project import PROJECT_FILE


@check
def kind_is_installed(job: Workload, context: Context) -> Iterator[Finding]:
    cluster = context.cluster
    if not cluster.targets or job.target in cluster.targets or job.platform.read_only:
        return
    # Every cluster runs plain Jobs. `targets` only keeps specs from using them, as Argo CD may not be allowed to.
    if not context.compiled and job.platform.built_in:
        return
    installed, addition = listed(cluster.targets, "and"), f"add `{job.target}` to `targets` in {PROJECT_FILE}"
    yield KIND_NOT_INSTALLED.at(
        job,
        f"this job needs `{job.target}`, and `{cluster.name}` has only {installed}",
        f"{addition} once it is installed, or move the job with `specc import`",
        spec_help=f"leave `target` out, or {addition} once it is installed",
        related=[(cluster.settings.key("targets"), "installed there")],
    )


@check
def job_fits(job: Workload, context: Context) -> list[Finding]:
    if not context.cluster.has_profile:
        return []
    from specc.fit.check import place

    return place(job, context.cluster).findings
