"""Taking up specc in a repository that has old findings: `exclude`, the baseline and ignore comments."""

import json

import pytest

HEAD = "#!/bin/bash\n#SBATCH --gres=gpu:4 --time=10\n"
FAULT = "torchrun --nproc_per_node=8 train.py\n"
GOOD = "torchrun --nproc_per_node=4 train.py\n"
BASELINE = ".specc/baseline.json"


def project(work, **settings):
    work.write("specc.yaml", {"version": 1, **settings})


def recorded(work):
    return [(each["path"], each["rule"]) for each in json.loads(work.read(BASELINE))["findings"]]


@pytest.mark.parametrize("pattern", ["vendor", "vendor/", "./vendor/a", "*/job.sh", "vendor/**/*.sh"])
def test_an_excluded_file_is_passed_over_even_when_named(work, pattern):
    project(work, exclude=[pattern])
    work.write("vendor/a/job.sh", HEAD + FAULT)
    work.write("vendored.sh", HEAD + FAULT)
    assert work.rules("vendor/a/job.sh") == []
    assert [each["path"] for each in work.findings(".")] == ["vendored.sh"]


def test_an_excluded_folder_may_hold_a_project_of_its_own(work):
    project(work, exclude=["vendor"])
    work.write("vendor/specc.yaml", "version: 7\n")
    assert work.rules(".") == work.rules("vendor/specc.yaml") == []


def test_no_pattern_excludes_a_spec(work):
    project(work, exclude=["*.yaml"])
    work.spec(nodez=1)
    assert work.rules() == work.rules("specc.yaml") == ["unknown-key"]


@pytest.mark.parametrize(
    "settings",
    [{"exclude": [path]} for path in ("/etc", "../other", "specs/old/", ".", "a\\b")]
    + [{"baseline": path} for path in ("/tmp/a.json", "a/../../a.json", "specs/a.json")]
    + [{"exclude": "vendor"}],
)
def test_a_bad_path_in_the_project_file_is_named(work, settings):
    project(work, **settings)
    assert [(each["path"], each["rule"]) for each in work.findings(".")] == [("specc.yaml", "invalid-value")]


@pytest.fixture
def adopted(work):
    work.write("old.sh", HEAD + FAULT)
    work.write("job.yaml", "apiVersion: kubeflow.org/v1\nkind: TFJob\nspec: [\n")
    work.write("legacy.yaml", "apiVersion: kubeflow.org/v1\nkind: TFJob\n# caf\xe9\n".encode("latin-1"))
    assert work.specc("validate", ".").status == 1
    assert work.specc("validate", ".", "--write-baseline").status == 0
    return work


def test_old_findings_no_longer_fail(adopted):
    result = adopted.specc("validate", ".", "--strict")
    assert (result.status, result.stdout) == (0, "")
    assert result.stderr.endswith("no new findings; 3 findings in the baseline\n")


def test_the_baseline_survives_moved_lines_and_other_line_ends(adopted):
    adopted.write("old.sh", HEAD + "echo start\n\n   " + FAULT)
    assert adopted.rules(".", notes=True) == []


@pytest.mark.parametrize(("name", "text"), [("new.sh", HEAD + FAULT), ("old.sh", HEAD + FAULT.replace("8", "16"))])
def test_a_new_finding_fails(adopted, name, text):
    adopted.write(name, text)
    assert adopted.rules(".") == ["ranks-exceed-gpus"]


def test_an_entry_covers_only_as_many_findings_as_there_were(work):
    line = "docker run --gpus device=0,1 --ipc host example/train:1 python train.py\n"
    work.write("a.sh", line)
    work.specc("validate", ".", "--write-baseline")
    work.write("a.sh", line * 2)
    assert [each["line"] for each in work.findings(".")] == [2]


@pytest.mark.parametrize("mend", [lambda path: path.write_text(HEAD + GOOD), lambda path: path.unlink()])
def test_an_entry_that_is_gone_is_reported_until_the_baseline_is_written_anew(adopted, mend):
    mend(adopted.root / "old.sh")
    (note,) = adopted.findings(".", notes=True)
    assert (note["rule"], note["message"]) == ("stale-baseline", "`ranks-exceed-gpus` in old.sh is gone")
    assert "old.sh" in adopted.read(BASELINE).splitlines()[note["line"] - 1]
    adopted.specc("validate", ".", "--write-baseline")
    assert adopted.rules(".", notes=True) == []


def test_a_run_over_some_files_leaves_the_other_entries_alone(adopted):
    before = recorded(adopted)
    adopted.write("new.sh", HEAD + FAULT)
    assert adopted.rules("old.sh", notes=True) == []
    adopted.specc("validate", "new.sh", "--write-baseline")
    assert recorded(adopted) == sorted([*before, ("new.sh", "ranks-exceed-gpus")])


def test_the_baseline_is_where_the_project_file_says_from_any_folder(work):
    project(work, baseline="ci/known.json")
    work.write("jobs/old.sh", HEAD + FAULT)
    assert work.specc("-C", "jobs", "validate", ".", "--write-baseline").status == 0
    assert '"jobs/old.sh"' in work.read("ci/known.json")
    assert work.specc("validate", "jobs").status == 0


def test_the_baseline_holds_no_credential(work):
    work.spec(env={"HF_TOKEN": "s3cr3t-t0ken"})
    work.specc("validate", "--write-baseline")
    assert "credential-in-env" in work.read(BASELINE)
    assert "s3cr3t" not in work.read(BASELINE)


def test_the_baseline_neither_hides_an_empty_project_nor_lets_a_faulty_spec_compile(work):
    assert work.specc("validate", "--write-baseline").status == 1
    work.spec(expect={"gpus": 1})
    assert work.specc("validate", "--write-baseline").status == 0
    assert work.specc("compile").status == 1


def test_a_breach_of_policy_is_never_recorded(work):
    work.cluster(type="slurm", policy={"max_gpus": 2})
    work.write("a.sh", HEAD + GOOD)
    assert work.rules(".", "--write-baseline") == work.rules(".") == ["policy-breach"]


@pytest.mark.parametrize("text", ["", "<<<<<<<", "[]", '{"name": "mine"}', '{"version": 1, "findings": [{"path": 1}]}'])
def test_a_file_that_is_no_baseline_is_an_error_and_is_not_overwritten(work, text):
    work.write(BASELINE, text)
    assert work.rules(".") == work.rules(".", "--write-baseline") == ["broken-baseline"]
    assert work.read(BASELINE) == text


@pytest.mark.parametrize(
    "comment",
    [
        "specc: ignore[rank-exceed-gpus]",
        "specc: ignore ranks-exceed-gpus",
        "specc ignore[ranks-exceed-gpus]",
        "specc: ingore[ranks-exceed-gpus]",
        "specc: disable=ranks-exceed-gpus",
        "spec: ignore[ranks-exceed-gpus]",
        "specc: ignore[ranks-exceed-gpus",
        "specc: ignore[]",
        "specc: ignore",
        "specc: ignore[unknown-key]",
    ],
)
def test_a_misspelt_comment_is_a_finding(work, comment):
    work.write("a.sh", f"{HEAD}# {comment}\n{FAULT}")
    assert work.rules(".") == ["bad-ignore", "ranks-exceed-gpus"]


@pytest.mark.parametrize("comment", ["specc ignores this line", "spec: see the wiki", "specc skips templates"])
def test_prose_is_no_comment(work, comment):
    work.write("a.sh", f"{HEAD}# {comment}\n{GOOD}")
    assert work.rules(".", notes=True) == []


def test_each_rule_of_a_comment_must_be_used(work):
    work.write("a.sh", f"{HEAD}# specc: ignore[idle-gpus, ranks-exceed-gpus, server-refusal]\n{FAULT}")
    (note,) = work.findings(".", notes=True)
    assert (note["rule"], note["line"], note["column"]) == ("unused-ignore", 3, 17)


@pytest.mark.parametrize(
    ("more", "is_unused"),
    [("", True), ("active: false\n", False), ("nodez: 1\n", False), ("extends: gone.yaml\n", False)],
)
def test_a_comment_is_unused_only_in_a_spec_that_was_fully_checked(work, more, is_unused):
    work.write("specs/demo.yaml", work.spec().read_text() + "retries: 1  # specc: ignore[idle-gpus]\n" + more)
    assert ("unused-ignore" in work.rules(notes=True)) == is_unused


def test_a_comment_in_a_base_may_be_for_a_later_spec_but_must_be_spelt_right(work):
    work.write("specs/_base.yaml", "retries: 1  # specc: ignore[idle-gpus, idle-gpu]\n")
    work.spec(extends="_base.yaml", resources={"cpu": 1, "memory": "1Gi"})
    assert work.rules(notes=True) == ["bad-ignore"]
