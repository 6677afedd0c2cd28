from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
GRID = {"type": "sge", "sge": {"gpu_per": "job"}, "nodes": [{"cpu": 64, "memory": "256Gi", "gpu": 4}]}
# The rule, a text on the line that it points at, and what the project file must say of the cluster.
EXPECTED = {
    "np-exceeds-slots": ("ranks-exceed-slots", '"8"', {}),
    "slots-exceed-gpus": ("ranks-exceed-gpus", "slotsPerWorker", {}),
    "slurm-missing-srun": ("idle-nodes", "python", {}),
    "sge-memory-per-slot": ("charged-per-slot", "h_vmem", GRID),
    "directives-after-command": ("ignored-directive", "#SBATCH", {}),
    "variable-in-sbatch-directive": ("variable-in-directive", "$PROJECT", {}),
    "sge-shell-not-set": ("wrong-shell", "#", {"type": "sge", "sge": {"shell": "/bin/csh", "gpu_per": "job"}}),
    "launcher-holds-gpu": ("gpu-on-idle-role", "nvidia.com/gpu: 1", {}),
    "device-list-exceeds-gpus": ("ungranted-device", "0,1,2,3", {}),
    "no-shm-volume": ("small-shared-memory", "name: worker", {}),
    "docker-no-shm-size": ("small-shared-memory", "docker run", {}),
    "name-too-long": ("name-too-long", "name: rank-train", {}),
    "name-starts-with-digit": ("invalid-name", "7b-text", {}),
    "clean-pod-policy-misplaced": ("unknown-key", "cleanPodPolicy", {}),
    "retired-api-version": ("retired-api-version", "v1beta2", {}),
    "env-value-boolean": ("invalid-value", "value: true", {}),
    "gpu-request-differs-from-limit": ("gpu-request-mismatch", "nvidia.com/gpu: 1", {}),
    "memory-in-millibytes": ("tiny-memory", "2048m", {}),
    "wrong-container-name": ("wrong-container-name", "name: trainer", {}),
    "mxjob-zero-schedulers": ("missing-role", "replicas: 0", {}),
    "dist-kvstore-without-scheduler": ("kvstore-mismatch", "dist_sync", {}),
    "rendezvous-on-localhost": ("local-rendezvous", "localhost", {}),
    "env-not-forwarded": ("unforwarded-variable", "name: LD_LIBRARY_PATH", {}),
    "mpiexec-as-root": ("mpirun-as-root", "mpiexec", {}),
    "default-core-binding": ("core-binding", "mpirun", {}),
    "workers-outlive-job": ("workers-outlive-job", "runPolicy", {}),
    "ttl-under-argo-cd": ("ttl-reruns-job", "ttlSeconds", {"argocd": {"repo": "https://git.example.com/jobs.git"}}),
    "istio-sidecar-injected": ("sidecar-injected", "template:", {"sidecar_injection": "istio"}),
    "single-node-volume-shared": ("single-node-claim", "claimName", {}),
}
CONSEQUENCES = {"sge-memory-per-slot": ["node-too-small"]}


def findings_of(work, case, side):
    (path,) = CASES.glob(f"{case}.{side}.*")
    if cluster := EXPECTED[case][2]:
        work.cluster(**cluster)
    return work.findings(work.write(path.name, path.read_bytes())), path.read_text().splitlines()


def test_every_case_is_listed():
    assert {path.name.partition(".")[0] for path in CASES.glob("*.*.*")} == set(EXPECTED)


@pytest.mark.parametrize("case", EXPECTED)
def test_the_mistake_is_reported_on_its_line_and_nothing_else_is(work, case):
    rule, text, _ = EXPECTED[case]
    findings, lines = findings_of(work, case, "bad")
    assert {finding["rule"] for finding in findings} == {rule, *CONSEQUENCES.get(case, ())}
    assert text in lines[next(each["line"] for each in findings if each["rule"] == rule) - 1]


@pytest.mark.parametrize("case", EXPECTED)
def test_the_mended_file_is_clean(work, case):
    assert findings_of(work, case, "good")[0] == []
