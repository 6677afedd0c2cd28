import json
import subprocess
from unittest import mock

import jsonschema
import pytest
import yaml

from tests.support import needs
from tests.support.team import Clone

WORKFLOW = ".github/workflows/specc.yml"


def everything(work):
    return {path: path.read_bytes() for path in work.root.rglob("*") if path.is_file()}


def test_in_an_empty_folder_the_result_is_clean_and_compiles(work):
    result = work.specc("init")
    assert "fill in `argocd`" in result.stderr
    assert "replace OWNER/specc@REVISION" in result.stderr
    assert work.findings(".", notes=True) == []
    assert work.specc("compile").status == 0
    assert list(work.generated()) == ["prod/hello.yaml"]


@pytest.mark.parametrize("name", ["specc.yaml", "specs/hello.yaml"])
def test_an_editor_finds_the_schema(work, name):
    work.specc("init")
    text = work.read(name)
    schema = (work.root / name).parent / text.partition("$schema=")[2].partition("\n")[0]
    jsonschema.validate(yaml.safe_load(text), json.loads(schema.read_text()))


def test_nothing_is_overwritten(work):
    work.write(".pre-commit-config.yaml", "repos: []\n")
    work.write(".gitattributes", "*.png binary\n")
    (work.root / "specc.yaml").symlink_to("nowhere")
    result = work.specc("init")
    assert (work.read(".pre-commit-config.yaml"), work.read(".gitattributes")) == ("repos: []\n", "*.png binary\n")
    assert not (work.root / "nowhere").exists()
    assert "id: specc-validate" in result.stderr
    assert "/generated/** -text" in result.stderr
    before = everything(work)
    assert ("wrote" in work.specc("init").stderr, everything(work)) == (False, before)


def test_among_existing_specs_no_job_starts_or_moves(work):
    work.spec()
    work.specc("compile")
    work.specc("init", "--repo", "https://git.example.com/a.git")
    assert work.specc("compile", "--check").status == 0


def test_the_remote_is_taken_without_its_token(remote):
    clone = remote.clone("clone")
    clone.git("remote", "set-url", "origin", "https://me:token@git.example.com/ml/jobs.git")
    clone.git("checkout", "-b", "trunk")
    clone.specc("init")
    argocd = yaml.safe_load(clone.read("specc.yaml"))["clusters"]["prod"]["argocd"]
    assert argocd == {"repo": "https://git.example.com/ml/jobs.git", "branch": "trunk"}


def test_in_a_subfolder_the_hook_and_the_workflow_go_to_the_top(remote):
    top = remote.clone("clone")
    (top.root / "ml/jobs").mkdir(parents=True)
    Clone(top.root / "ml/jobs").specc("init")
    assert "directory: ml/jobs\n" in top.read(".github/workflows/specc-ml-jobs.yml")
    assert top.findings(".pre-commit-config.yaml", "ml/jobs/specs/hello.yaml") == []


@pytest.mark.parametrize(
    ("source", "uses"),
    [
        (None, "OWNER/specc@REVISION"),
        ("git+https://github.com/example/specc.git@v1.0", "example/specc@v1.0"),
        ("git@git.example.com:tools/specc.git@1234567", "./.specc-action"),
    ],
)
def test_the_workflow_passes_actionlint(work, source, uses):
    assert work.specc("init", "--branch", "1.0+x", *(["--from", source] if source else [])).status == 0
    assert f"- uses: {uses}\n" in work.read(WORKFLOW)
    done = subprocess.run([needs.program("actionlint", "conda-forge's actionlint"), WORKFLOW], capture_output=True)
    assert done.returncode == 0, done.stdout
    (hook,) = yaml.safe_load(work.read(".pre-commit-config.yaml"))["repos"]
    assert hook.get("rev") == (source and source.rpartition("@")[2])


def test_an_installation_from_git_says_where_specc_comes_from(work):
    origin = {"url": "https://token@github.com/example/specc", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}
    with mock.patch("importlib.metadata.PathDistribution.read_text", return_value=json.dumps(origin)):
        work.specc("init")
    assert "repo: https://github.com/example/specc\n    rev: abc123\n" in work.read(".pre-commit-config.yaml")


@pytest.mark.parametrize("source", ["https://github.com/example/specc", "git@github.com:example/specc", "a/b@$(id)"])
def test_a_source_without_a_revision_writes_nothing(work, source):
    assert (work.specc("init", "--from", source).status, everything(work)) == (2, {})


def test_the_local_hook_looks_at_the_same_files_as_the_published_one(work):
    work.specc("init")
    (local,) = yaml.safe_load(work.read(".pre-commit-config.yaml"))["repos"][0]["hooks"]
    published = yaml.safe_load((needs.REPOSITORY / ".pre-commit-hooks.yaml").read_text())[0]
    assert local.items() - published.items() == {("language", "system")}


def test_the_chainerjob_crd_is_printed(work):
    result = work.specc("init", "--chainerjob-crd")
    assert (result.stdout, everything(work)) == ((needs.REPOSITORY / "deploy/chainerjob-crd.yaml").read_text(), {})
