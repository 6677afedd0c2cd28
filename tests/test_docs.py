"""The manual's tables are current, its examples work and its links lead somewhere."""

import os
import re
import runpy
from functools import cache

import jsonschema
import pytest

from specc.findings.catalogue import all_rules
from specc.frameworks import FRAMEWORKS
from specc.spec.schema.loading import SCHEMA_FOLDER, load_schema
from specc.targets import TARGET_NAMES
from tests.support.needs import REPOSITORY

DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.rglob("*.md"))]
FILE_BLOCK = re.compile(r"^```yaml\n(# (specs/\S+|specc\.yaml)\n.*?)^```$", re.MULTILINE | re.DOTALL)


def write_examples(work, page):
    for text, name in FILE_BLOCK.findall((REPOSITORY / page).read_text()):
        work.write(name, text.encode())


def name_of(page):
    return page.relative_to(REPOSITORY).as_posix()


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


@cache
def anchors_of(page):
    """The anchors that GitHub makes of the headings, and those that the page declares."""
    anchors = set(re.findall(r'<a id="([^"]+)"', prose_of(page)))
    for heading in re.findall(r"(?m)^#+ (.*)", prose_of(page)):
        shown = re.sub(r"\]\(.*?\)", "", heading)
        anchors.add(re.sub(r"[^\w -]", "", shown).lower().replace(" ", "-"))
    return anchors


@pytest.fixture(scope="module")
def writer():
    return runpy.run_path(REPOSITORY / "scripts/write_docs.py")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_tables_are_current(page, writer):
    assert writer["refreshed"](page.read_text()) == page.read_text(), "run `make docs`"


def test_the_pages_of_rules_are_current(writer):
    assert {page: page.read_text() for page in (DOCS / "rules").iterdir()} == writer["rule_pages"](), "run `make docs`"


def test_the_index_of_rules_has_an_anchor_for_each():
    assert all_rules().keys() <= anchors_of(DOCS / "rules.md")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose_of(page)):
        target = (page.parent / (file or page.name)).resolve()
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_index_lists_every_page():
    index = (DOCS / "README.md").read_text()
    names = [page.relative_to(DOCS).as_posix() for page in PAGES[1:] if page.parent.name != "rules"]
    assert [name for name in names if f"]({name})" not in index] == ["README.md"]


def test_the_examples_of_the_spec_page(work):
    write_examples(work, "docs/spec.md")
    assert work.findings() == []
    assert work.specc("compile").status == 0
    assert {"kubernetes/sweep-0-1-small.yaml", "kubernetes/sweep-0-01-large.yaml"} < work.generated().keys()


def test_one_spec_compiles_for_kubernetes_and_grid_engine(work):
    write_examples(work, "docs/project-file.md")
    assert work.findings() == []
    assert work.specc("compile").status == 0
    assert sorted(work.generated()) == ["campus/resnet.sh", "prod/resnet.yaml"]


def test_the_committed_examples_are_current(work):
    assert work.specc("-C", REPOSITORY, "compile", "--check", "--base", "none").status == 0


@pytest.mark.parametrize("path", sorted(SCHEMA_FOLDER.glob("*.json")), ids=lambda path: path.name)
def test_schemas_are_valid(path):
    jsonschema.Draft202012Validator.check_schema(load_schema(path.name.removesuffix(".schema.json")))


def undescribed(schema):
    if isinstance(schema, dict):
        yield from (name for name, field in schema.get("properties", {}).items() if not field.get("description"))
        for key, value in schema.items():
            for child in value.values() if key in ("properties", "$defs") else [value]:
                yield from undescribed(child)


@pytest.mark.parametrize("name", ["spec", "project"])
def test_an_editor_can_explain_every_key(name):
    assert list(undescribed(load_schema(name))) == []


def test_the_schemas_know_every_target_and_framework():
    spec, cluster = load_schema("spec")["properties"], load_schema("project")["$defs"]["cluster"]["properties"]
    assert spec["target"]["else"]["enum"] == [*cluster["targets"]["items"]["enum"], None] == [*TARGET_NAMES, None], (
        "run `make docs`"
    )
    assert spec["framework"]["else"]["enum"] == [*FRAMEWORKS, None]


def test_the_shell_completes_commands_and_rules(work):
    def completions(*words):
        variables = {
            "_SPECC_COMPLETE": "bash_complete",
            "COMP_WORDS": " ".join(words),
            "COMP_CWORD": str(len(words) - 1),
        }
        return work.spawn(env=os.environ | variables).stdout.split()

    assert completions("specc", "val") == ["plain,validate"]
    assert "plain,ranks-exceed-slots" in completions("specc", "explain", "ranks-")
