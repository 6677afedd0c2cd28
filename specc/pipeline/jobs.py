"""A Spec to its job: write it, read the result back, and check that like any other manifest or script."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specc.documents.dump import dump_documents
from specc.findings.errors import Refusal
from specc.findings.finding import Finding
from specc.findings.input_rules import LIMIT_EXCEEDED
from specc.findings.wording import counted
from specc.model.totals import totals_of
from specc.model.workload import Workload
from specc.pipeline.checking import check_workloads
from specc.pipeline.spec_help import with_spec_help
from specc.rules.base import Context
from specc.source import limits
from specc.source.tree import Map, Scalar, scalar
from specc.spec.model import Spec
from specc.spec.rules import UNEXPECTED_TOTAL, UNSUPPORTED_SETTING
from specc.spec.schema.check import check_manifest
from specc.targets import load_target
from specc.targets.base import ManifestTarget, Roles, Target
from specc.targets.kubernetes.drafts import finished
from specc.targets.kubernetes.write_code import config_maps
from specc.targets.kubernetes.write_jobs import check_for_kubernetes
from specc.targets.support import check_for_any_target, check_keys, check_start_timeout


class Job(NamedTuple):
    spec: Spec
    target: Target
    roles: Roles
    output: tuple[Map, ...] | Scalar  # Kubernetes objects, or a script
    workload: Workload  # as read back from the output

    @property
    def text(self) -> str:
        return str(self.output) if isinstance(self.output, Scalar) else dump_documents(self.output)


class Compiled(NamedTuple):
    job: Job
    findings: list[Finding]


def compile_spec(spec: Spec) -> Compiled:
    """Raises `Refusal` if the job cannot be written at all."""
    return compile_together([spec])[0]


def compile_together(specs: Sequence[Spec]) -> list[Compiled]:
    """Takes each step for all the jobs before the next one. Raises `Refusal` if any of them cannot be written.

    Python runs code faster if it has just run it, so this takes a fifth less time than one job after the other.
    """
    unfinished = [_Unfinished(spec) for spec in specs]
    for each in unfinished:
        each.check_spec()
    for each in unfinished:
        each.write()
    for each in unfinished:
        each.check_schemas()
    results = [each.read_back() for each in unfinished]
    contexts = [Context(each.spec.cluster, each.objects, compiled=True) for each in unfinished]
    checked = check_workloads([job.workload for job, _ in results], contexts)
    for (job, findings), of_rules in zip(results, checked, strict=True):
        findings += check_start_timeout(job.spec, job.workload)
        findings += [with_spec_help(finding, job.spec) for finding in of_rules]
    return results


class _Unfinished:
    """A job between the steps of `compile_together`."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.target = load_target(spec.target)
        self.roles = self.target.roles(spec)
        self.findings: list[Finding] = []
        self.objects: tuple[Map, ...] = ()  # on Kubernetes
        self.script = scalar("", spec.at)  # on the other systems

    def check_spec(self) -> None:
        """Checks that the target can express the spec."""
        spec, target, roles = self.spec, self.target, self.roles
        nodes = sum(role.replicas.value for role in roles if role.name != "launcher")
        if nodes > limits.NODES_PER_JOB:
            largest = max(roles, key=lambda role: role.replicas.value)
            message = f"{nodes:,} nodes are more than the limit of {limits.NODES_PER_JOB:,}"
            raise Refusal(LIMIT_EXCEEDED.at(largest.replicas, message))
        self.findings += [*check_keys(spec, target), *check_for_any_target(spec, roles), *target.check(spec, roles)]
        if isinstance(target, ManifestTarget):
            self.findings += check_for_kubernetes(spec, roles, target.platform)
        if any(finding.rule.fatal for finding in self.findings):
            raise Refusal(*self.findings)

    def write(self) -> None:
        if isinstance(self.target, ManifestTarget):
            drafts = [*self.target.write(self.spec, self.roles), *config_maps(self.spec)]
            self.objects = tuple(finished(draft, self.spec.target.at) for draft in drafts)
        else:
            self.script = self.target.write(self.spec, self.roles)

    def check_schemas(self) -> None:
        """Checks the objects of the job's own kind, which are those that a patch can change."""
        for document in self.objects:
            if document["kind"] == self.objects[0]["kind"]:
                self.findings += check_manifest(self.target.name, document)

    def read_back(self) -> Compiled:
        if isinstance(self.target, ManifestTarget):
            workload = self.target.read(self.objects[0], self.objects)
        else:
            workload = next(iter(self.target.read(self.script, self.spec.cluster.settings)), None)
        if workload is None:
            message = "with these patches, the result is no training job"
            raise Refusal(*self.findings, UNSUPPORTED_SETTING.at(self.spec, message))
        return Compiled(Job(self.spec, self.target, self.roles, self.objects or self.script, workload), self.findings)


def check_expectations(job: Job, with_replicas: bool) -> Iterator[Finding]:
    """Compares the totals that the spec asserts under `expect` with those of the written job."""
    expected = job.spec.settings.map("expect").text_entries()
    if not expected:
        return
    totals = totals_of(job.workload)._asdict()
    for name, asserted in expected.items():
        if totals[name] in (None, int(asserted)) or (name == "replicas" and not with_replicas):
            continue
        message = f"`expect.{name}` is {asserted}, but the job has {totals[name]}: {_sum_in_words(job.roles, name)}"
        advice = f"write {totals[name]} if that is what you meant"
        nodes = job.spec.nodes
        yield UNEXPECTED_TOTAL.at(asserted, message, advice, related=[(nodes, counted(nodes.value, "node"))])


def _sum_in_words(roles: Roles, total: str) -> str:
    """Shows how a total comes about, as in `1 master × 8 + 3 worker × 8`."""
    if total == "replicas":
        return " + ".join(f"{role.replicas.value} {role.name}" for role in roles)
    terms = []
    for role in roles:
        if total == "processes" and not role.trains:
            continue
        per_pod = role.resources.gpus.value if total == "gpus" else role.processes.value
        if per_pod:
            terms.append(f"{role.replicas.value} {role.name} × {per_pod}")
    return " + ".join(terms) or "no role asks for any"
