"""Every rule has a page, and the page's examples do what it says.

An example is run with `specc validate .`. For a rule that needs more, such as a compile, git or a server, define a
function in a file of `ways/`, named like the rule with `_` for `-`. It gets the workspace, with the
example's files written, and any other fixtures that it names. It returns the `Result` of a command that prints
the findings as text.
"""

import inspect
import re
import runpy
from functools import cache
from pathlib import Path

import pytest

from specc.findings.catalogue import all_rules
from specc.findings.manual import pages


@cache
def ways():
    found = {}
    for path in (Path(__file__).parent / "ways").glob("*.py"):
        found |= runpy.run_path(str(path))
    return found


def validate(work):
    return work.specc("validate", ".")


def reported(request, work, rule, files):
    """The severity and the rule of each finding."""
    for name, text in files.items():
        work.write(name, text.encode())
    way = ways().get(rule.replace("-", "_"), validate)
    result = way(*map(request.getfixturevalue, inspect.signature(way).parameters))
    assert result.status in (0, 1), result.stderr
    return re.findall(r"(?m): (error|warning|note): .* \[([-a-z0-9]+)\]$", result.stdout + result.stderr)


def test_the_pages_are_those_of_the_rules():
    assert sorted(pages()) == sorted(all_rules())
    assert [name for name, page in pages().items() if not page.why or page.failing == page.passing] == []


@pytest.mark.parametrize("rule", pages())
def test_the_failing_example_reports_the_rule(request, work, rule):
    assert rule in [name for _, name in reported(request, work, rule, pages()[rule].failing)]


@pytest.mark.parametrize("rule", pages())
def test_the_passing_example_is_clean(request, work, rule):
    found = reported(request, work, rule, pages()[rule].passing)
    assert [name for severity, name in found if severity != "note" or name == rule] == []


def test_explain_prints_the_reason_and_both_examples(work):
    text = work.specc("explain", "ranks-exceed-slots").stdout
    assert text.startswith("ranks-exceed-slots (error): ")
    assert text.index("A slot is") < text.index("-np 8") < text.index("Passes") < text.index("world_size")
    assert text.endswith("# specc: ignore[ranks-exceed-slots]\n")


def test_explain_prints_an_unchanged_file_once(work):
    assert work.specc("explain", "unknown-cluster").stdout.count("type: kubernetes") == 1


def test_explain_lists_every_rule(work):
    assert [line.split()[0] for line in work.specc("explain").stdout.splitlines()] == list(all_rules())


def test_explain_suggests_the_nearest_rule(work):
    result = work.specc("explain", "rank-exceeds-slots")
    assert result.status == 2
    assert "did you mean `ranks-exceed-slots`?" in result.stderr
