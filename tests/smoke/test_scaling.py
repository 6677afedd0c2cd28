import pytest

from specc.cli.smoke import active_variants
from specc.findings.finding import ERROR
from specc.findings.verdict import Verdict
from specc.model.totals import totals_of
from specc.pipeline.compiler import Compiler
from specc.pipeline.jobs import compile_spec
from specc.pipeline.selection import project_of
from specc.smoke.scaling import scaled_down

SETS = {name: {"nodes": 4, "resources": {"gpu": 2}} for name in "abcde"}


@pytest.mark.parametrize(
    ("settings", "most", "totals"),  # pods, training nodes, GPUs, processes
    [
        ({"nodes": 3}, 4, (4, 3, 0, 3)),
        ({"nodes": 64}, 4, (5, 4, 0, 4)),
        ({"nodes": 4, "resources": {"gpu": 8}}, 4, (3, 2, 4, 4)),
        ({"nodes": 4, "resources": {"gpu": 8}}, 3, (4, 3, 3, 3)),
        ({"nodes": 4, "resources": {"gpu": 8}}, 2, (3, 2, 2, 2)),
        ({"nodes": 4, "resources": {"gpu": 8}}, 1, (2, 1, 1, 1)),
        ({"resources": {"gpu": 8}}, 4, (2, 1, 4, 4)),
        ({"nodes": 9, "roles": {"worker": {"replicas": 9, "resources": {"gpu": 4}}}}, 4, (3, 2, 4, 4)),
        ({"nodes": 2, "processes_per_node": 16}, 6, (3, 2, 0, 6)),
        ({"framework": "mxnet", "nodes": 20, "roles": {"server": {"replicas": 20}}}, 2, (5, 2, 0, 2)),
        ({"framework": "mxnet", "nodes": 2, "resources": {"gpu": 8}}, 4, (4, 2, 2, 2)),
        ({"framework": "tensorflow", "nodes": 9, "resources": {"gpu": 8}}, 4, (4, 4, 4, 4)),
        ({"framework": "chainer", "nodes": 4, "resources": {"gpu": 2}, "worker_sets": SETS}, 4, (4, 4, 4, 4)),
    ],
)
def test_scaled_job_is_valid_and_keeps_its_shape(work, settings, most, totals):
    path = work.spec(**settings)
    (variant,) = active_variants(Compiler(project_of([path]), Verdict()), [path])
    job, findings = compile_spec(scaled_down(variant, None, most))
    assert totals_of(job.workload) == totals
    assert not [finding.message for finding in findings if finding.rule.severity is ERROR]
