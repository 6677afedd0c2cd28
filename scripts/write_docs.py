"""Writes the reference tables of docs/ from the schemas and the code, and the schemas' lists of names.

A page marks each with `<!-- generated: NAME -->` and `<!-- end -->`. The pages in docs/rules/ are written whole.
"""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

import click

from specc.cli.group import COMMANDS, specc
from specc.findings.catalogue import all_rules
from specc.findings.manual import pages
from specc.frameworks import FRAMEWORKS
from specc.source import limits
from specc.spec.schema.keys import resolved
from specc.spec.schema.loading import SCHEMA_FOLDER, load_schema
from specc.targets import TARGET_NAMES, load_target
from specc.targets.keys import Outcome

DOCS = Path(__file__).parent.parent / "docs"
SECTION = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
RULE_PAGE_HEAD = """\
<!-- `make docs` writes this page from the .md files beside the rules' modules. Edit those. -->
# Rules: {title}

In each example, the `-` lines fail the rule and the `+` lines pass it. [The index](../rules.md) lists all rules.
"""


class Topic(NamedTuple):
    """One page of rules. It holds those that are declared in these packages."""

    file: str
    title: str
    packages: list[str]


RULE_TOPICS = [
    Topic("rules/files.md", "Files and their syntax", ["specc"]),
    Topic("rules/specs.md", "Specs", ["specc.spec"]),
    Topic("rules/clusters.md", "Clusters and policy", ["specc.fit", "specc.live", "specc.policy"]),
    Topic("rules/gitops.md", "Pushed jobs", ["specc.gitops"]),
    Topic("rules/ranks.md", "Ranks, GPUs and roles", ["specc.rules"]),
    Topic("rules/commands.md", "Commands and shell text", ["specc.rules.commands"]),
    Topic("rules/mpi.md", "MPI", ["specc.rules.mpi"]),
    Topic("rules/nodes.md", "Images, storage and variables", ["specc.rules.nodes"]),
    Topic("rules/programs.md", "Training programs", ["specc.rules.programs"]),
    Topic("rules/kubernetes.md", "Kubernetes", ["specc.targets.kubernetes"]),
    Topic("rules/kinds.md", "Single Kubernetes kinds", ["specc.targets.kubernetes.kinds"]),
    Topic("rules/schedulers.md", "Slurm, Grid Engine and Docker", ["specc.targets"]),
]


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def keys_of(root, schema, prefix, described):
    """Each key with its description. A section that stands in several places is opened at the first."""
    schema = resolved(root, schema)
    if id(schema) in described:
        return
    described.add(id(schema))
    for name, field in schema.get("properties", {}).items():
        if not field["description"].startswith("As `"):
            yield f"`{prefix}{name}`", field["description"]
            yield from keys_of(root, field, f"{prefix}{name}.", described)
    yield from keys_of(root, schema.get("additionalProperties") or root, f"{prefix}NAME.", described)
    yield from keys_of(root, schema.get("items") or root, f"{prefix.removesuffix('.')}[].", described)


def spec_keys():
    return table(["Key", "Meaning"], keys_of(load_schema("spec"), load_schema("spec"), "", set()))


def project_keys():
    rows = keys_of(load_schema("project"), load_schema("project"), "", set())
    return table(["Key", "Meaning"], ((key.replace("clusters.NAME.", "…"), meaning) for key, meaning in rows))


def support():
    def cell(framework, target):
        if framework.name not in load_target(target).frameworks:
            return ""
        if framework.name in load_target(target).one_node_frameworks:
            return "one node"
        return "**default**" if target == framework.kind else "yes"

    rows = ([f"`{target}`", *(cell(each, target) for each in FRAMEWORKS.values())] for target in TARGET_NAMES)
    return table(["Target", *(f"`{name}`" for name in FRAMEWORKS)], rows)


def key_support():
    """Each key that some target does not support, with the targets that have the same reason in one row."""
    targets = {}
    for name in TARGET_NAMES:
        for key, handling in load_target(name).keys.items():
            if handling.outcome is not Outcome.SUPPORTED:
                targets.setdefault((key, handling.outcome, handling.why), []).append(f"`{name}`")
    rows = ([f"`{key}`", outcome, ", ".join(names), why] for (key, outcome, why), names in sorted(targets.items()))
    return table(["Key", "Is", "On", "Because"], rows)


def topic_of(page):
    """The topic with the longest package that holds the rule's module."""
    packages = {package: topic for topic in RULE_TOPICS for package in topic.packages}
    holding = [package for package in packages if f"{page.module}.".startswith(f"{package}.")]
    return packages[max(holding, key=len)]


def rules_in(topic):
    return {name: page for name, page in pages().items() if topic_of(page) is topic}


def rules():
    """The index. It has a line for each rule and no totals, so that two new rules seldom conflict in a merge."""
    text = ""
    for topic in RULE_TOPICS:
        rows = []
        for name in rules_in(topic):
            rule = all_rules()[name]
            rows.append([f'<a id="{name}"></a>[`{name}`]({topic.file}#{name})', rule.severity, rule.summary])
        text += f"\n## [{topic.title}]({topic.file})\n\n{table(['Rule', 'Severity', 'Reported when'], rows)}"
    return text


def rule_page(topic):
    text = RULE_PAGE_HEAD.format(title=topic.title)
    heading = None
    for name, page in rules_in(topic).items():
        if page.topic != heading:
            heading = page.topic
            text += f"\n## {heading}\n"
        rule = all_rules()[name]
        text += f"\n### {name}\n\n**{rule.severity.capitalize()}.** {rule.summary}.\n\n{page.why}\n"
        text += "".join(f"\n`{file}`\n```diff\n{diff}```\n" for file, diff in page.diffs.items())
    return text


def rule_pages():
    return {DOCS / topic.file: rule_page(topic) for topic in RULE_TOPICS}


def commands():
    text, parent = "", click.Context(specc, info_name="specc", terminal_width=100, **specc.context_settings)
    for name in COMMANDS:
        command = specc.get_command(parent, name)
        text += f"\n### {name}\n\n```text\n{command.get_help(click.Context(command, parent, info_name=name))}\n```\n"
    return text


def limit_values():
    return table(
        ["What", "At most"],
        [
            ("A file", f"{limits.FILE_BYTES // 2**20} MiB"),
            ("Nesting", f"{limits.NESTING_DEPTH} levels"),
            ("Values in a file, with aliases expanded", f"{limits.VALUES_PER_FILE:,}"),
            ("Keys in one mapping", f"{limits.KEYS_PER_MAPPING:,}"),
            ("Text in a file, with aliases or placeholders filled in", f"{limits.EXPANDED_CHARACTERS // 2**20} MiB"),
            ("Bases under one spec", limits.EXTENDS_DEPTH),
            ("Jobs in a matrix", f"{limits.JOBS_PER_MATRIX:,}"),
            ("Nodes in a job", f"{limits.NODES_PER_JOB:,}"),
            ("Processes on a node", f"{limits.PROCESSES_PER_NODE:,}"),
        ],
    )


def tested():
    """The README's summary of docs/tested.md: the programs of its table, and its whole list of what was not tested."""
    ran, _, did_not_run = (DOCS / "tested.md").read_text(encoding="utf-8").partition("## What was not tested\n")
    _head, *programs = dict.fromkeys(re.findall(r"(?m)^\| (.*?) \|", ran))
    summary = f"The tests give specc's output to these real programs, all on one machine: {', '.join(programs)}."
    from_the_root = re.sub(r"\]\((?!https?:)", "](docs/", did_not_run)
    return f"{textwrap.fill(summary, 120)}\n\nThis was not tested:\n{from_the_root}"


SECTIONS = {
    each.__name__: each
    for each in (spec_keys, project_keys, support, key_support, rules, commands, limit_values, tested)
}


def refreshed(text):
    return SECTION.sub(lambda match: f"{match[1]}{SECTIONS[match[2]]()}{match[3]}", text)


def with_names(schema):
    """A schema's text, with its lists of targets and frameworks taken from their registries."""
    for names in (TARGET_NAMES, tuple(FRAMEWORKS)):
        listed = ", ".join(f'"{name}"' for name in names)
        schema = re.sub(rf'(?<="enum": \[)"{names[0]}"(, "[-\w]+")*', listed, schema)
    return schema


if __name__ == "__main__":
    for path in (SCHEMA_FOLDER / "spec.schema.json", SCHEMA_FOLDER / "project.schema.json"):
        path.write_text(with_names(path.read_text(encoding="utf-8")), encoding="utf-8")
    for path in (DOCS.parent / "README.md", *DOCS.glob("*.md")):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
    for path, text in rule_pages().items():
        path.write_text(text, encoding="utf-8")
