"""One slip at a time in a correct Indexed Job of two pods."""

import pytest

JOB = """\
apiVersion: batch/v1
kind: Job
metadata: {name: demo}
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  template:
    spec:
      subdomain: peers
      restartPolicy: Never
      containers:
        - name: main
          image: example/train:1.0
          command:
            - bash
            - -c
            - torchrun --nnodes=2 --node_rank=$JOB_COMPLETION_INDEX --master_addr=demo-0.peers train.py
          resources: {limits: {nvidia.com/gpu: 1}}
"""
SERVICE = "---\napiVersion: v1\nkind: Service\nmetadata: {name: demo-0}\n"
SEARCH = "subdomain: peers\n      dnsConfig: {searches: [peers.default.svc.cluster.local]}"
VARIABLE = "name: main\n          envFrom: [{configMapRef: {name: elsewhere}}]"


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({}, []),
        ({"  parallelism: 2\n": ""}, ["world-size-mismatch"]),
        ({"parallelism: 2": "parallelism: 1"}, ["world-size-mismatch"]),
        ({"  parallelism: 2\n": "", "--nnodes=2 --node_rank=$JOB_COMPLETION_INDEX": "--standalone"}, []),
        ({"demo-0.peers": "demo-0"}, ["unresolvable-host"]),
        ({"demo-0.peers": "demo-0", "gpu: 1}}\n": f"gpu: 1}}}}\n{SERVICE}"}, []),
        ({"demo-0.peers": "demo-0", "subdomain: peers": SEARCH}, []),
        ({"$JOB_COMPLETION_INDEX": "$RANK"}, ["unset-job-variable"]),
        ({"$JOB_COMPLETION_INDEX": "$JOB_COMPLETION_IDX"}, ["unset-job-variable"]),
        ({"$JOB_COMPLETION_INDEX": "$RANK", "name: main": VARIABLE}, []),
        ({"$JOB_COMPLETION_INDEX": "$RANK", "- torchrun": "- RANK=$JOB_COMPLETION_INDEX; torchrun"}, []),
    ],
)
def test_a_slip_is_reported_and_its_look_alike_is_not(work, changes, rules):
    text = JOB
    for old, new in changes.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    work.write("job.yaml", text)
    assert work.rules("job.yaml") == rules
