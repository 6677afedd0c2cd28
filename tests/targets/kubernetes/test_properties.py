"""For any valid spec, the written text reads back with the spec's totals, and no rule objects to it."""

import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from specc.frameworks import FRAMEWORKS
from specc.targets import load_target, targets_for

CELLS = [(framework, target) for framework in FRAMEWORKS for target in targets_for(framework, "kubernetes")]
PIECES = [*"$()'\"\\ \n\t#:;&|*{}[],-=yé😀", "$(A)", "$$", "1e3", "on", "--mca", "+argocd:skip-file-rendering"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=5).map("".join).filter(lambda text: "${{" not in text)
# In a manifest that is read as hand-written, a lone shell operator among the arguments is rightly a finding.
ARGUMENT = TEXT.filter(lambda text: text not in ("|", "||", "&&"))
GPUS = st.sampled_from([0, 0, 1, 2, 8])


@st.composite
def specs(draw, framework, target):
    """A spec's settings, and the totals that follow from them."""
    launcher = FRAMEWORKS[framework].launcher
    nodes = 1 if framework in load_target(target).one_node_frameworks else draw(st.integers(1, 12))
    gpus = draw(GPUS)
    per_node = (gpus or draw(st.integers(1, 4))) if launcher else 1
    totals = {"replicas": nodes + target.startswith("mpijob"), "gpus": nodes * gpus, "processes": nodes * per_node}
    if target == "rayjob":
        # It has a submitter, and only the program knows its number of processes.
        totals = {"replicas": nodes + 1, "gpus": nodes * gpus}
    spec = {"framework": framework, "target": target, "nodes": nodes, "resources": {"gpu": gpus}}
    spec["run"] = draw(
        st.sampled_from(["python train.py", "cd /app && python train.py $FLAGS"])
        | st.lists(ARGUMENT, max_size=3).map(lambda words: ["python", "train.py", *words])
    )
    spec["env"] = draw(st.dictionaries(st.sampled_from("ABC"), TEXT | st.just({"secret": "s", "key": "k"})))
    optional = {
        "setup": st.just("source /env/activate"),
        "workdir": st.just("/app"),
        "timeout": st.just("2d"),
        "revision": st.integers(1, 99),
    }
    spec |= draw(st.fixed_dictionaries({}, optional=optional))
    if launcher and not gpus:
        spec["processes_per_node"] = per_node
    if framework in ("mxnet", "tensorflow") and (
        servers := draw(st.integers(int(framework == "mxnet" and nodes > 1), 3))
    ):
        spec["roles"] = {"server" if framework == "mxnet" else "ps": {"replicas": servers}}
        totals["replicas"] += servers + (framework == "mxnet")
    elif target != "trainjob":
        spec["retries"] = draw(st.integers(0, 3))
    if target == "chainerjob" and draw(st.booleans()):
        more, their_gpus = draw(st.integers(1, 3)), draw(st.sampled_from([1, 4]) if gpus else st.just(0))
        spec["worker_sets"] = {"more": {"nodes": more, "resources": {"gpu": their_gpus}}}
        added = {"replicas": more, "gpus": more * their_gpus, "processes": more * (their_gpus or 1)}
        totals = {name: totals[name] + added[name] for name in totals}
    return spec, totals


def values_in(node):
    yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from values_in(child)


def as_the_kubelet_would(text):
    return re.sub(r"\$\$|\$\([^)]*\)", lambda match: "$" if match[0] == "$$" else "<expanded>", text)


@pytest.mark.parametrize(("framework", "target"), CELLS)
@settings(max_examples=settings().max_examples // 4)
@given(data=st.data())
def test_the_output_reads_back_as_the_spec(work, framework, target, data):
    spec, totals = data.draw(specs(framework, target))
    work.spec(**spec, expect=totals)
    result = work.specc("compile", "--stdout")
    assert result.status == 0, result.stderr
    assert ": warning: " not in result.stderr

    work.write("written.yaml", result.stdout)
    assert work.findings("written.yaml") == []
    (job,) = json.loads(work.specc("show", "written.yaml", "--format", "json").stdout)["jobs"]
    assert {name: job["totals"][name] for name in totals} == totals

    nodes = list(values_in(list(yaml.safe_load_all(result.stdout))))
    assert not any(node in ({}, [], None) for node in nodes)
    for variable in (node for node in nodes if isinstance(node, dict) and node.get("name") in spec["env"]):
        if "valueFrom" not in variable:
            assert as_the_kubelet_would(variable.get("value", "")) == spec["env"][variable["name"]]
