"""What specc writes for `preemptible` and `elastic` starts one whole world."""

import pytest


@pytest.mark.parametrize("target", ["pytorchjob", "job", "jobset", "slurm"])
def test_a_large_job_with_both_keys_trains_scaled_down(smoke, target):
    smoke.spec("pytorch", target=target, nodes=8, elastic={"min_nodes": 4}, preemptible=True)
    job = smoke.passes("--max-processes", 2)
    assert [(rank["rank"], rank["world_size"]) for rank in job["ranks"]] == [(0, 2), (1, 2)]


def test_an_elastic_job_can_be_scaled_to_one_process(smoke):
    smoke.spec("pytorch", nodes=8, elastic={"min_nodes": 4})
    assert smoke.passes("--max-processes", 1)["processes"] == 1
