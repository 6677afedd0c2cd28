"""Matrices, placeholders and job names."""

import pytest

from tests.support.manifests import container_of, env_of, pod_of, roles_of

HEAD = "version: 1\nframework: horovod\nimage: example/train:1.0\n"


def names(work):
    return [job["metadata"]["name"] for job in work.compiled()]


def test_values_keep_their_text_and_name_jobs_in_sorted_key_order(work):
    work.write(
        "specs/a.yaml",
        HEAD + "name: Sweep\nrevision: 3\nmatrix: {seed: [007], lr: [1.10, 1e-3]}\n"
        "run: python t.py --lr ${{ matrix.lr }} --seed=${{matrix.seed}}\n",
    )
    assert names(work) == ["sweep-1-10-007-r3", "sweep-1e-3-007-r3"]
    assert container_of(work.compiled()[0], "Launcher")["command"][-3:] == ["--lr", "1.10", "--seed=007"]


def test_placeholders_in_the_name_stop_values_from_being_appended(work):
    work.spec(name="net${{ matrix.depth }}-train", matrix={"depth": [18, 50]})
    assert names(work) == ["net18-train", "net50-train"]


def test_every_placeholder_is_filled_in(work):
    keys = ["name", "job", "nodes", "world_size", "gpus_per_node", "gpu_ids"]
    env = {key: "${{ " + key + " }}" for key in keys}
    volumes = {"/out/${{ job }}": {"scratch": "1Gi"}}
    work.spec(matrix={"n": [3]}, nodes="${{ matrix.n }}", revision=2, resources={"gpu": 2}, env=env, volumes=volumes)
    (job,) = work.compiled()
    assert list(env_of(job, "Worker").values()) == ["demo-3", "demo-3-r2", "3", "6", "2", "0,1"]
    assert container_of(job, "Worker")["volumeMounts"][0]["mountPath"] == "/out/demo-3-r2"


def test_a_derived_placeholder_can_size_a_helper_role(work):
    work.spec(framework="mxnet", nodes=3, roles={"server": {"replicas": "${{ nodes }}"}})
    assert roles_of(work.compiled()[0])["Server"]["replicas"] == 3


def test_a_lone_placeholder_in_a_patch_takes_its_values_type(work):
    work.write(
        "specs/a.yaml",
        HEAD + "name: a\nrun: t\nmatrix: {n: [5]}\nkubernetes:\n  pod:\n    spec:\n"
        "      terminationGracePeriodSeconds: ${{ matrix.n }}\n      nodeSelector: {pool: '${{ matrix.n }}'}\n",
    )
    pod = pod_of(work.compiled()[0], "Worker")
    assert (pod["terminationGracePeriodSeconds"], pod["nodeSelector"]) == (5, {"pool": "5"})


@pytest.mark.parametrize(
    "settings",
    [
        {"run": "t ${{ node }}"},
        {"run": "t ${{ nodes * 2 }}"},
        {"run": "t ${{ nodes"},
        {"run": "t ${{ matrix.lr }}"},
        {"nodes": "${{ world_size }}"},
        {"name": "a-${{ nodes }}"},
        {"matrix": {"a": ["${{ nodes }}"]}},
        {"framework": "chainer", "run": "t ${{ gpu_ids }}", "worker_sets": {"big": {"resources": {"gpu": 2}}}},
    ],
)
def test_a_placeholder_that_cannot_be_filled_is_refused(work, settings):
    work.spec(**settings)
    assert work.rules() == ["bad-placeholder"]


def test_a_wrong_value_is_reported_in_the_matrix(work):
    work.write("specs/a.yaml", HEAD + "name: a\nrun: t\nnodes: ${{ matrix.n }}\nmatrix:\n  n: [2, two]\n")
    (finding,) = work.findings()
    assert (finding["rule"], finding["line"], finding["column"]) == ("invalid-value", 8, 10)


@pytest.mark.parametrize("value", ["a b", "$(id)", "a;b", "it's", "*"])
def test_shell_syntax_in_a_matrix_value_is_refused_in_shell_text_only(work, value):
    matrix = {"v": [f"x{value}x"]}
    work.spec(matrix=matrix, run="python t.py ${{ matrix.v }}")
    assert work.rules() == ["unsafe-matrix-value"]
    work.spec(matrix=matrix, run=["bash", "-c", "python t.py ${{ matrix.v }}"])
    assert work.rules() == ["unsafe-matrix-value"]
    work.spec(matrix=matrix, run=["python", "t.py", "${{ matrix.v }}"])
    assert work.rules() == []


def test_a_matrix_name_that_nothing_uses_is_a_warning(work):
    work.spec(matrix={"lr": [1, 2]})
    assert work.rules() == ["unused-matrix"]


def test_values_that_give_one_name_collide(work):
    work.spec(matrix={"lr": ["0.1", "0-1"]}, run="t ${{ matrix.lr }}")
    assert work.rules() == ["duplicate-job"]


@pytest.mark.parametrize(
    "other",
    [{"name": "demo-r2"}, {"name": "Demo", "revision": 2, "active": False}, {"name": "demo", "matrix": {"a": ["r2"]}}],
)
def test_two_specs_cannot_share_a_name_even_if_only_one_is_checked(work, other):
    work.spec(revision=2)
    work.spec("specs/other.yaml", **other)
    assert work.rules() == work.rules("specs/demo.yaml") == ["duplicate-job"]
    assert work.specc("compile", "specs/demo.yaml").status == 1
    assert work.generated() == {}


def test_one_name_may_be_used_on_two_clusters(work):
    work.write("specc.yaml", {"version": 1, "clusters": {"a": {}, "b": {}}})
    work.spec("specs/a.yaml", cluster="a")
    work.spec("specs/b.yaml", cluster="b")
    assert work.specc("compile").status == 0
    assert sorted(work.generated()) == ["a/demo.yaml", "b/demo.yaml"]


@pytest.mark.parametrize(
    ("settings", "longest"),
    [
        ({"framework": "chainer", "nodes": 2}, 35),
        ({"framework": "chainer"}, 56),
        ({"framework": "mxnet", "nodes": 2}, 51),
        ({"nodes": 10}, 54),
        ({"nodes": 11}, 53),
        ({"framework": "pytorch", "nodes": 2}, 54),
        ({"framework": "tensorflow", "roles": {"evaluator": {}}}, 51),
        ({"framework": "pytorch", "target": "trainjob"}, 48),
        ({"framework": "mxnet", "target": "job", "nodes": 2}, 51),
    ],
)
def test_names_are_never_cut(work, settings, longest):
    def about_the_name(length):
        work.spec(name="n" * length, **settings)
        return [rule for rule in work.rules(notes=True) if "name" in rule or "revision" in rule]

    assert about_the_name(longest + 1) == ["name-too-long"]
    assert about_the_name(longest) == about_the_name(longest - 3) == ["no-room-for-revision"]
    assert about_the_name(longest - 4) == []


def test_the_opening_of_a_placeholder_can_be_written_as_text(work):
    work.spec(env={"A": "${{ dollar }}{{ github.sha }}"})
    assert env_of(work.compiled()[0], "Worker") == {"A": "${{ github.sha }}"}
    work.spec(retries="${{ dollar }}{{ x }}")
    assert work.rules() == ["invalid-value"]
