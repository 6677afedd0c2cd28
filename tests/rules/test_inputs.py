"""Jobs that come as templates, streams, lists and retired versions."""

import json

import pytest
import yaml

from tests.support.jobs import mpijob, mpijob_v1, mxjob, pytorchjob, role, rules_of, slurm, tfjob, thing, write_job

TOO_MANY = "mpirun -np 8 -bind-to none python train.py"
ONE_TEMPLATE = {"containers": [{"name": "main", "image": "a:1", "command": TOO_MANY.split()}]}


def from_stdin(work, text):
    findings = json.loads(work.specc("validate", "--format", "json", "-", stdin=text).stdout)["findings"]
    return [finding["rule"] for finding in findings if finding["severity"] != "note"]


@pytest.mark.parametrize(
    ("job", "version", "current", "others"),
    [
        (mpijob_v1(TOO_MANY), "v1alpha2", "kubeflow.org/v2beta1", ["ranks-exceed-slots"]),
        (
            mpijob() | {"spec": {"replicas": 2, "template": {"spec": ONE_TEMPLATE}}},
            "v1alpha1",
            "kubeflow.org/v2beta1",
            ["ranks-exceed-slots"],
        ),
        (mxjob(Server=None), "v1beta1", "kubeflow.org/v1", ["missing-role"]),
        (pytorchjob(), "v1beta2", "kubeflow.org/v1", []),
    ],
)
def test_a_retired_version_is_named_and_still_checked(work, job, version, current, others):
    retired, *rest = work.findings(write_job(work, job | {"apiVersion": f"kubeflow.org/{version}"}))
    assert retired["rule"] == "retired-api-version"
    assert current in retired["help"]
    assert [finding["rule"] for finding in rest] == others


def test_an_empty_spec_is_an_error_only_where_it_is_about_to_be_applied(work):
    text = yaml.safe_dump(pytorchjob() | {"spec": None})
    work.write("samples/job.yaml", text)
    work.write("generated/prod/job.yaml", text)
    assert work.rules("samples", notes=True) == ["unread-job"]
    assert "missing-key" in work.rules("generated/prod/job.yaml")
    assert from_stdin(work, text) == ["missing-key"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("name: train", "name: {{ .Release.Name }}"),
        ("name: train", 'name: "{{ job_name }}"'),
        ("name: train", "name: ${JOB}"),
        ("name: train", "name: $JOB"),
        ("spec:\n", "{{- if .Values.enabled }}\nspec:\n"),
        ("spec:\n", "{% if enabled %}\nspec:\n"),
        ("replicas: 2", "replicas: {{ workers }}"),
    ],
)
def test_a_template_gets_only_a_note(work, old, new):
    path = work.write("job.yaml", yaml.safe_dump(mpijob(TOO_MANY)).replace(old, new, 1).encode())
    assert work.rules(path, notes=True) == ["template-skipped"]


def test_braces_for_the_program_make_no_template(work):
    job = mpijob(Launcher=role(sh=f"{TOO_MANY} --name '{{{{ run }}}}' --out ${{HOME}}"))
    assert rules_of(work, job) == ["ranks-exceed-slots"]


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_a_list_on_standard_input(work, dump):
    items = [thing("ConfigMap", "settings"), mpijob(TOO_MANY), tfjob(each={"name": "main"})]
    text = dump({"apiVersion": "v1", "kind": "List", "items": items})
    assert from_stdin(work, text) == ["ranks-exceed-slots", "wrong-container-name"]


def test_rendered_documents_on_standard_input(work):
    rendered = f"---\n# Source: a/empty.yaml\n---\n{yaml.safe_dump(tfjob())}---\n{yaml.safe_dump(mpijob(TOO_MANY))}"
    assert from_stdin(work, rendered) == ["ranks-exceed-slots"]


def test_a_script_on_standard_input(work):
    assert from_stdin(work, slurm(TOO_MANY)) == ["ranks-exceed-slots"]


def test_what_is_about_to_be_applied_may_hold_no_placeholder_and_no_retired_version(work):
    job = pytorchjob(spec={"runPolicy": None}, metadata={"namespace": "YOUR_NAMESPACE"})
    text = yaml.safe_dump(job | {"apiVersion": "kubeflow.org/v1beta2"})
    work.write("samples/job.yaml", text)
    work.write("generated/prod/job.yaml", text)

    def errors(path):
        return {finding["rule"] for finding in work.findings(path) if finding["severity"] == "error"}

    assert errors("samples/job.yaml") == set()
    assert errors("generated/prod/job.yaml") >= {"invalid-name", "retired-api-version"}
