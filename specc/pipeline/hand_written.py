"""Checks a file of manifests or a job script, and says so if it holds a job that cannot be read."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specc.documents.load import load_documents
from specc.findings.errors import Refusal
from specc.findings.finding import Finding
from specc.findings.input_rules import TEMPLATE_SKIPPED
from specc.findings.verdict import Verdict
from specc.model.workload import Workload
from specc.pipeline import sniffing, unread
from specc.pipeline.checking import FurtherCheck, check_policy, check_workload
from specc.pipeline.placeholders import softened, softened_in_manifest
from specc.pipeline.reading import (
    objects_in,
    objects_not_in,
    on_unknown_cluster,
    read_objects,
    read_script,
    script_targets,
)
from specc.pipeline.saved_scripts import check_how_saved, with_line_feeds
from specc.pipeline.templates import IsTemplate, objects_of
from specc.rules.base import Context
from specc.source.origin import Source, locate
from specc.source.tree import Map, scalar
from specc.spec.project import Cluster, Project, implicit_cluster
from specc.targets.scripts.plain import check_plain_script, read_plain_script, with_stated_sizes
from specc.targets.scripts.rules.directives import WRONG_SHELL


class HandWrittenJobs(NamedTuple):
    project: Project
    verdict: Verdict
    chosen: Cluster | None  # the cluster that the command line names
    further: FurtherCheck | None
    renders: bool = False  # so a Kustomize patch is checked as part of its overlay

    def check_manifests(self, source: Source) -> None:
        """For a file, which may hold any Kubernetes objects. Broken text matters only if it is a job's."""
        if sniffing.holds_a_job(source.text):
            patch = unread.kustomize_patch(source)
            if patch is None:
                self.check_whole(source)
            elif not self.renders:
                self._report_unread([patch])
        elif unread.may_hold_unread_object(source.text):
            try:
                self._report_unread(unread.unread_objects(objects_of(source)))
            except (Refusal, IsTemplate):
                return

    def check_whole(self, source: Source) -> None:
        """For text that is meant to be whole manifests."""
        try:
            objects = objects_of(source)
        except IsTemplate as template:
            advice = "check what it renders: `specc validate --render`, or pipe it into `specc validate -`"
            note = TEMPLATE_SKIPPED.at(template.mark, "this file is a template, and was not checked", advice)
            self._report_unread([note])
            return
        except Refusal:
            self.verdict.files += 1
            raise
        jobs_before = self.verdict.jobs
        self._check_objects(objects)
        is_passed_over = self.verdict.jobs == jobs_before and source.name not in self.verdict.unread
        if is_passed_over and (without_kind := unread.job_without_kind(source)):
            self._report_unread([without_kind])

    def check_rendered(self, sources: Sequence[Source]) -> None:
        """For what Helm or Kustomize printed. The objects of all sources are applied together."""
        self._check_objects([each for source in sources for each in objects_in(load_documents(source))])

    def _check_objects(self, objects: list[Map]) -> None:
        context = Context(self._cluster_for("kubernetes"), objects)
        readings = list(read_objects(objects))
        jobs = [reading for reading in readings if not self._reported_as_scaffold(reading.workload)]
        self.verdict.files += len({locate(job.workload).source for job in jobs})
        for workload, findings in jobs:
            if context.cluster is implicit_cluster("kubernetes") and not self._must_be_whole(workload):
                findings = [on_unknown_cluster(finding, workload) for finding in findings]
            self._report_for(workload, findings)
            self._check_workload(workload, context)
        self._report_unread(unread.unread_objects(objects_not_in(readings, objects)))

    def _must_be_whole(self, workload: Workload) -> bool:
        """What is rendered, piped in or kept in `generated/` is about to be applied, and must be a whole job."""
        path = locate(workload).source.path
        return path is None or path.is_relative_to(self.project.generated)

    def _reported_as_scaffold(self, workload: Workload) -> bool:
        if self._must_be_whole(workload):
            return False
        note = unread.scaffold(workload.documents[0])
        if note:
            self._report_unread([note])
        return note is not None

    def check_script(self, source: Source) -> bool:
        """Returns whether it is a job script, even if only one that could not be read."""
        saved, source = source, with_line_feeds(source)
        jobs = self._jobs_in_script(source)
        for workload, cluster in jobs:
            self._check_workload(workload, Context(cluster))
        if jobs or self._check_plain_script(source):
            self.verdict.files += 1
            self._report(check_how_saved(saved))
            self._check_line_ends(saved)
            return True
        note = unread.unread_script(source)
        if note:
            self._report_unread([note])
        return note is not None

    def _jobs_in_script(self, source: Source) -> list[tuple[Workload, Cluster]]:
        jobs = []
        for target in script_targets(source.text):
            cluster = self._cluster_for(target.platform.system)
            jobs += [(workload, cluster) for workload in read_script(source, target, cluster.settings)]
        return jobs

    def _check_line_ends(self, saved: Source) -> None:
        """Reports what the scheduler makes of Windows line ends, and none of the faults that follow from them."""
        if "\r\n" in saved.text and sniffing.has_directives(saved.text):
            for workload, cluster in self._jobs_in_script(saved):
                findings = check_workload(workload, Context(cluster))
                self._report(finding for finding in findings if finding.rule is WRONG_SHELL)

    def _check_plain_script(self, source: Source) -> bool:
        """Returns whether it starts training, with no scheduler or container around it."""
        workload, cluster = read_plain_script(scalar(source.text, source.whole)), implicit_cluster("docker")
        if workload is None:
            return False
        self.verdict.jobs += 1
        self._report(map(softened, check_plain_script(workload, Context(cluster))))
        if self.further:
            self._report(self.further(with_stated_sizes(workload), cluster._replace(name="any host")))
        return True

    def _check_workload(self, workload: Workload, context: Context) -> None:
        self.verdict.jobs += 1
        self._report_for(workload, check_workload(workload, context))
        if context.cluster is implicit_cluster(context.cluster.system):
            self._check_every_policy(workload, context.cluster.system)
        if self.further:
            self._report(self.further(workload, context.cluster))

    def _check_every_policy(self, workload: Workload, system: str) -> None:
        """For a job that may be meant for any of several clusters. It is wrong if none of them would take it."""
        clusters = [cluster for cluster in self.project.clusters.values() if cluster.system == system]
        if all(cluster.settings.has("policy") for cluster in clusters):
            breaches = [check_policy(workload, cluster) for cluster in clusters]
            if all(breaches):
                self._report(finding for findings in breaches for finding in findings)

    def _report_for(self, workload: Workload, findings: Iterable[Finding]) -> None:
        if workload.script:
            findings = map(softened, findings)
        elif not self._must_be_whole(workload):
            findings = map(softened_in_manifest, findings)
        self._report(findings)

    def _report(self, findings: Iterable[Finding]) -> None:
        self.verdict.add(findings, self.project.severities)

    def _report_unread(self, notes: Iterable[Finding]) -> None:
        for note in notes:
            self.verdict.unread.add(note.span.source.name)
            self._report([note])

    def _cluster_for(self, system: str) -> Cluster:
        """A hand-written job names no cluster: it gets the chosen, the default or the only one of its type."""
        for cluster in (self.chosen, self.project.default_cluster):
            if cluster and cluster.system == system:
                return cluster
        of_type = [cluster for cluster in self.project.clusters.values() if cluster.system == system]
        return of_type[0] if len(of_type) == 1 else implicit_cluster(system)
